// Judging the functions of a file of machine IR. Private to this room.
#ifndef WF_VALIDATE_MIR_UNIT_H
#define WF_VALIDATE_MIR_UNIT_H

#include "validate/unit.h"

void wf_judge_mir_unit(wf_unit_of_code *unit);

// Both leave out the passes before the legalizer.
typedef enum wf_mir_variant {
  WF_MIR_FROM_LEGALIZER,
  WF_MIR_WITH_HARD_WAITS
} wf_mir_variant;

void wf_judge_mir_variant(wf_unit_of_code *unit, wf_mir_variant variant);

// The unit's text, compiled from the legalizer to the end with these flags, so
// that other code can be judged in place of llc's. NULL if llc failed.
typedef struct wf_listed_mir wf_listed_mir;

wf_strings wf_flags_from_legalizer(const wf_unit_of_code *unit);
wf_listed_mir *wf_list_mir(wf_unit_of_code *unit);
wf_function_result wf_judge_listed_mir(wf_unit_of_code *unit,
                                       wf_listed_mir *listed, const char *name,
                                       const wf_function *code);

// Whether the legalizer is among the passes that are run.
bool wf_mir_is_legalized(const wf_unit_of_code *unit);
// The one pass that the flags name before the legalizer; "" if there are more,
// and NULL if there is none.
const char *wf_early_mir_pass(const wf_unit_of_code *unit);

#endif
