// The state of one search for the passes at fault. Private to this room.
#ifndef WF_BLAME_INQUIRY_H
#define WF_BLAME_INQUIRY_H

#include "base/map.h"
#include "blame/overlay.h"
#include "blame/query.h"

typedef struct wf_laid_function {
  int kernel, function;
  wf_overlay overlay;
} wf_laid_function;

// What llc makes of the kernels with some flags.
typedef struct wf_build {
  wf_strings flags;
  const char *ir;
  const wf_code *code;
  WF_LIST(wf_laid_function) functions; // those whose machine IR could be read
} wf_build;

typedef struct wf_pass_inquiry {
  wf_arena *arena;   // of the diagnoses
  wf_arena *scratch; // of all else
  const wf_blame_query *query;
  wf_variants *variants;
  const wf_design_differences *differences;
  wf_build build;
  wf_kernel_deeds excused;
  wf_symptoms left; // to be blamed
  wf_diagnoses diagnoses;
  wf_map verdicts;
  bool cut_short; // by the deadline, or by a system that starts no llc
} wf_pass_inquiry;

// Notes a status that says nothing of llc, and returns whether llc finished.
bool wf_heed_status(wf_pass_inquiry *inquiry, wf_llc_status status);
// Its code is NULL if llc gave none.
wf_build wf_build_with(wf_pass_inquiry *inquiry, const wf_strings *flags,
                       const char *ir);
void wf_lay_build(wf_pass_inquiry *inquiry, wf_build *build,
                  const wf_inspection *inspection, const char *prefix);
const char *wf_laid_name(const wf_build *build, const wf_laid_function *laid);

// What the build lacks of llvm-22 with these differences undone. The places of
// the edits are whole.
wf_missing_steps wf_steps_lacking(wf_pass_inquiry *inquiry,
                                  const wf_build *build, uint64_t undone);
// With the steps put in, and with the inquiry's deeds excused.
wf_symptoms wf_judge_build(wf_pass_inquiry *inquiry, const wf_build *build,
                           const wf_missing_steps *steps);
// The same with every step of a sound design.
wf_symptoms wf_judge_mended(wf_pass_inquiry *inquiry, const wf_build *build);

#endif
