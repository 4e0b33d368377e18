// A litmus test is in its finding's record, and a kernel is beside it.
#include "search/stored_case.h"

#include "program/litmus.h"
#include "reports/record_json.h"
#include "search/litmus_case.h"

bool wf_read_case(wf_arena *arena, const char *path, wf_kernel_judge *judge,
                  wf_case *subject, wf_target *target, wf_error *error) {
  wf_kernel_text kernel;
  if (target)
    *target = (wf_target){0};
  if (!wf_names_kernel(path)) {
    const wf_program *program = wf_read_litmus_file(arena, path, error);
    if (program)
      *subject = wf_litmus_case(program);
    return program != NULL;
  }
  if (!wf_read_kernel(arena, path, &kernel, target, error))
    return false;
  *subject = wf_kernel_case(arena, kernel, judge);
  return true;
}

bool wf_equip_case(wf_arena *arena, wf_case *subject,
                   const wf_judge_options *options, wf_kernel_judge **judge,
                   wf_error *error) {
  const wf_kernel_text *kernel = wf_case_kernel(*subject);
  *judge = kernel ? wf_new_kernel_judge(options, error) : NULL;
  if (*judge)
    *subject = wf_kernel_case(arena, *kernel, *judge);
  return !kernel || *judge;
}

bool wf_read_replay(wf_arena *arena, const char *path, wf_kernel_judge *judge,
                    wf_replay *replay, wf_error *error) {
  wf_record record;
  if (!wf_read_record(arena, path, &record, error))
    return false;
  *replay = (wf_replay){.target = record.target,
                        .origin = record.origin,
                        .assumptions = record.assumptions};
  if (record.test_file) {
    replay->origin.llc_args = NULL; // They are in its RUN line.
    if (!wf_read_case(arena, wf_beside_record(arena, path, record.test_file),
                      judge, &replay->subject, NULL, error))
      return false;
  } else {
    const wf_program *program =
        wf_read_litmus(arena, path, record.litmus, error);
    if (!program)
      return false;
    replay->subject = wf_litmus_case(program);
  }
  wf_error why;
  if (!wf_parse_cause(arena, record.cause ? record.cause : record.signature,
                      &replay->cause, &why))
    return wf_fail_at(error, path, 0, 0, "%s", why.message);
  replay->cause.blame = record.blame;
  return true;
}
