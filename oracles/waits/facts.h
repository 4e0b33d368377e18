// What a caller may tell the wait checker, and ask of it, beyond hazards.
#ifndef WF_WAITS_FACTS_H
#define WF_WAITS_FACTS_H

#include <stdbool.h>

// What the text of a memory instruction does not say.
typedef struct wf_access_facts {
  // Where flat instructions serve for global pointers, one is otherwise global.
  bool reaches_lds;
  bool never_lds;    // on any run, by its pointer's type
  bool unreplayable; // an atomic store or a volatile access
} wf_access_facts;

typedef enum wf_overlap {
  WF_OVERLAP_NEVER,
  WF_OVERLAP_POSSIBLE,
  WF_OVERLAP_CERTAIN,
} wf_overlap;

// A caller that has the source has the last word on whether the instructions
// `dma` and `access` must keep their order. `seen` is what the code shows.
typedef struct wf_overlap_source {
  wf_overlap (*ask)(void *context, int dma, int access, wf_overlap seen);
  void *context;
} wf_overlap_source;

// The most that a wait completes on any path.
typedef enum wf_wait_effect {
  WF_WAIT_IS_IDLE, // nothing that it covers can be in flight
  WF_WAIT_FREES_SOURCES,
  WF_WAIT_ORDERS_MEMORY, // accesses that write no register
  WF_WAIT_BRINGS_RESULTS,
} wf_wait_effect;

#endif
