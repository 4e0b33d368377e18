// The traits of a program that tell one cause from another.
#ifndef WF_REDUCE_TRAITS_H
#define WF_REDUCE_TRAITS_H

#include "program/program.h"

typedef enum wf_trait {
  WF_TRAIT_RELAY, // three threads or more
  WF_TRAIT_BRANCH,
  WF_TRAIT_LOOP,
  WF_TRAIT_LANES,
  WF_TRAIT_ARRAY,
  WF_TRAIT_TAG,
  WF_TRAIT_ONE_AS,
  WF_TRAIT_VOLATILE,
  WF_TRAIT_NONTEMPORAL,
  WF_TRAIT_WIDTH,
  WF_TRAIT_AV, // av, or av(none)
  WF_TRAIT_FLAT,
  WF_TRAIT_BUFFER,
  WF_TRAIT_UNIFORM,
  // These count only in the thread with the fault. Elsewhere they are a way to
  // observe it, which no step can turn into another.
  WF_TRAIT_DMA,
  WF_TRAIT_SAMPLE,
  WF_TRAIT_BVH,
  WF_TRAIT_ASYNC_COPY,
  WF_TRAIT_COUNT
} wf_trait;

typedef uint32_t wf_traits; // a bit for each

// Traits that a test may need just to show a fault: another thread to see it,
// or a volatile access to drain the counters first.
enum { WF_INCIDENTAL_TRAITS = 1 << WF_TRAIT_RELAY | 1 << WF_TRAIT_VOLATILE };

wf_traits wf_traits_of(const wf_program *program, int faulty_thread);
const char *wf_trait_name(wf_trait trait);
// Leaves out `else` and `end`.
int wf_count_statements(const wf_program *program);

#endif
