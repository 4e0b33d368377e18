// What a finding's record says of how it was made.
#include "reduce/saved.h"

#include "program/litmus.h"
#include "reports/record.h"

bool wf_read_saved_finding(wf_arena *arena, const char *path,
                           wf_saved_finding *saved, wf_error *error) {
  wf_record record;
  if (!wf_read_record(arena, path, &record, error))
    return false;
  *saved = (wf_saved_finding){
      .target = record.target,
      .origin = record.origin,
      .assumptions = record.assumptions,
      .program = wf_read_litmus(arena, path, record.litmus, error)};
  wf_error why;
  return saved->program &&
         (wf_parse_cause(arena, record.cause ? record.cause : record.signature,
                         &saved->cause, &why) ||
          wf_fail_at(error, path, 0, 0, "%s", why.message));
}
