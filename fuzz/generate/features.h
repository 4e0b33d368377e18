// The features of a program: what a swarm turns on and off, and what a
// campaign's coverage table counts.
#ifndef WF_GENERATE_FEATURES_H
#define WF_GENERATE_FEATURES_H

#include "program/program.h"

typedef enum wf_feature {
  WF_FEATURE_ONE_THREAD,
  WF_FEATURE_TWO_THREADS,
  WF_FEATURE_THREE_THREADS,
  WF_FEATURE_FOUR_THREADS, // or more
  WF_FEATURE_MIXED_SCOPES,
  WF_FEATURE_NARROW_SCOPE, // singlethread or wavefront
  WF_FEATURE_CLUSTER,
  WF_FEATURE_ONE_AS,
  WF_FEATURE_TAG,
  WF_FEATURE_UNORDERED,
  WF_FEATURE_SEQ_CST,
  WF_FEATURE_FENCE,
  WF_FEATURE_BARRIER,
  WF_FEATURE_RMW,
  WF_FEATURE_SILENT_RMW, // its result is dropped
  WF_FEATURE_CMPXCHG,
  WF_FEATURE_LDS,
  WF_FEATURE_MANY_ARRAYS, // a thread reaches more than four locals
  WF_FEATURE_DMA,
  WF_FEATURE_SAMPLE,
  WF_FEATURE_BVH,
  WF_FEATURE_FLAT,
  WF_FEATURE_BUFFER,
  WF_FEATURE_UNIFORM,
  WF_FEATURE_VOLATILE,
  WF_FEATURE_NONTEMPORAL,
  WF_FEATURE_CHOICE,
  WF_FEATURE_VALUE_BRANCH,
  WF_FEATURE_LOOP,
  WF_FEATURE_UNRELATED,  // one of several threads has a location to itself
  WF_FEATURE_SATURATION, // a run of accesses that fills the narrowest counter
  WF_FEATURE_SOFTWAIT,
  WF_FEATURE_FORM, // the first of WF_FORM_COUNT, in the order of their bits
  WF_FEATURE_O0 = WF_FEATURE_FORM + WF_FORM_COUNT,
  WF_FEATURE_O1,
  WF_FEATURE_O3,
  WF_FEATURE_GLOBAL_ISEL,
  WF_FEATURE_COUNT
} wf_feature;

#define WF_FEATURE_BIT(feature) ((uint64_t)1 << (feature))

// A WF_FEATURE_BIT for each feature that the program uses.
uint64_t wf_program_features(const wf_program *program);
const char *wf_feature_name(wf_feature feature);

#endif
