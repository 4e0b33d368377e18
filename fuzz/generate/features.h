// The features of a program: what a swarm turns on and off, and what a
// campaign's coverage table counts.
#ifndef WF_GENERATE_FEATURES_H
#define WF_GENERATE_FEATURES_H

#include "program/program.h"

typedef enum wf_feature {

#define WF_FEATURE(enumerator, ...) enumerator,
#define WF_OPERATION_FEATURE(enumerator, ...) enumerator,
#include "generate/features.inc"
  WF_FEATURE_FORM, // the first of WF_FORM_COUNT, in the order of their bits
  WF_FEATURE_O0 = WF_FEATURE_FORM + WF_FORM_COUNT,
  WF_FEATURE_O1,
  WF_FEATURE_O3,
  WF_FEATURE_GLOBAL_ISEL,
  WF_FEATURE_COUNT
} wf_feature;

static_assert(WF_FEATURE_COUNT <= 64, "a set of them is one word");
#define WF_FEATURE_BIT(feature) ((uint64_t)1 << (feature))

// A WF_FEATURE_BIT for each feature that the program uses.
uint64_t wf_program_features(const wf_program *program);
const char *wf_feature_name(wf_feature feature);

#endif
