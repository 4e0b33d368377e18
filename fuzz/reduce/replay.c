// What a finding's record says of how it was made.
#include "reduce/replay.h"

#include "program/litmus.h"
#include "reports/record_json.h"

bool wf_read_replay(wf_arena *arena, const char *path, wf_replay *replay,
                    wf_error *error) {
  wf_record record;
  if (!wf_read_record(arena, path, &record, error))
    return false;
  *replay =
      (wf_replay){.target = record.target,
                  .origin = record.origin,
                  .assumptions = record.assumptions,
                  .program = wf_read_litmus(arena, path, record.litmus, error)};
  wf_error why;
  if (!replay->program)
    return false;
  if (!wf_parse_cause(arena, record.cause ? record.cause : record.signature,
                      &replay->cause, &why))
    return wf_fail_at(error, path, 0, 0, "%s", why.message);
  replay->cause.blame = record.blame;
  return true;
}
