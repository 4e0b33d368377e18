// What a program uses: the columns of a campaign's coverage table, of which the
// first few also tell causes apart.
#ifndef WF_REDUCE_TRAITS_H
#define WF_REDUCE_TRAITS_H

#include "program/program.h"

typedef enum wf_trait {
  WF_TRAIT_RELAY, // three threads or more
  WF_TRAIT_BRANCH,
  WF_TRAIT_LOOP,
  WF_TRAIT_TAG,
  WF_TRAIT_ONE_AS,
  WF_TRAIT_VOLATILE,
  WF_TRAIT_NONTEMPORAL,
  WF_TRAIT_FLAT,
  WF_TRAIT_BUFFER,
  WF_TRAIT_UNIFORM,
  WF_CAUSE_TRAIT_COUNT,
  WF_TRAIT_LDS = WF_CAUSE_TRAIT_COUNT,
  WF_TRAIT_FENCE,
  WF_TRAIT_ATOMICRMW,
  WF_TRAIT_CMPXCHG,
  WF_TRAIT_BARRIER,
  WF_TRAIT_DMA,
  WF_TRAIT_SAMPLE,
  WF_TRAIT_BVH,
  WF_TRAIT_SEQ_CST,
  WF_TRAIT_WORKGROUP,
  WF_TRAIT_CLUSTER,
  WF_TRAIT_AGENT,
  WF_TRAIT_SYSTEM,
  WF_TRAIT_IR_FORM,
  WF_TRAIT_OPTIMIZATION_LEVEL,
  WF_TRAIT_GLOBAL_ISEL,
  WF_TRAIT_COUNT
} wf_trait;

typedef uint32_t wf_traits; // a bit for each

// Those of one thread's statements, and of the program as a whole.
wf_traits wf_thread_traits(const wf_program *program, int thread);
wf_traits wf_program_traits(const wf_program *program);
// Those that a program for this target can have.
wf_traits wf_possible_traits(const wf_target *target, bool for_llc);
const char *wf_trait_name(wf_trait trait);
// Leaves out `else` and `end`.
int wf_count_statements(const wf_program *program);

#endif
