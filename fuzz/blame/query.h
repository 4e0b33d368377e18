// What a search for the passes at fault is given.
#ifndef WF_BLAME_QUERY_H
#define WF_BLAME_QUERY_H

#include "blame/cure.h"
#include "blame/inspection.h"
#include "blame/variants.h"

typedef enum wf_presence { WF_UNDECIDED, WF_PRESENT, WF_ABSENT } wf_presence;

// A deed in the code of one of the kernels.
typedef struct wf_kernel_deed {
  int kernel; // or -1, for any
  wf_deed deed;
} wf_kernel_deed;

typedef WF_LIST(wf_kernel_deed) wf_kernel_deeds;

// Code to be judged.
typedef struct wf_attempt {
  const wf_code *code; // of each kernel
  wf_strings flags;    // that llc made it with, before any steps were put in
  // To be judged as if the source had been written so. Each drops an ordering
  // or a volatile.
  wf_kernel_deeds excused;
} wf_attempt;

typedef struct wf_blame_query {
  const wf_llc *llc;
  wf_target target;
  wf_strings flags; // all that decide the code
  const char *ir;
  wf_strings kernels; // the functions to look at, each with those that it calls
  // What llc made of each, under the names of `ir`, and its symptoms.
  const wf_code *code;
  wf_symptoms symptoms;

  wf_symptoms (*judge)(void *context, wf_arena *arena,
                       const wf_attempt *attempt);
  // Whether the deed could bear on the symptoms. NULL takes every deed.
  bool (*concerns)(void *context, const wf_kernel_deed *deed);
  wf_indexes lines; // in `ir`, of the two ends of the one symptom, or none
  void *context;

  // These save time, and may be NULL: the variants of llvm-22, and a quick
  // inspection of a module that has these functions, each name after `prefix`.
  wf_variants *variants;
  const wf_inspection *inspection;
  wf_stops *stops; // of that module
  const char *prefix;
  bool starts_late; // `ir` is MIR, and no pass before the legalizer runs
  bool hurried;     // evidence that changes no fault is not gathered
} wf_blame_query;

#endif
