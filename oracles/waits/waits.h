// The wait checker: over all paths of a function, no register is touched while
// an access to it is in flight.
#ifndef WF_WAITS_WAITS_H
#define WF_WAITS_WAITS_H

#include "verdict/assumptions.h"
#include "verdict/hazard.h"

void wf_check_waits(wf_arena *arena, const wf_device *device,
                    const wf_function *function, wf_wait_report *report);

// What the text of a memory instruction does not say.
typedef struct wf_access_facts {
  bool
      reaches_lds; // before gfx9, a flat access is otherwise taken to be global
  bool unreplayable; // an atomic store or a volatile access
} wf_access_facts;

// The same without LDS DMA, for a caller that knows the addresses. `facts` is
// NULL or has an entry for each instruction.
void wf_check_register_waits(wf_arena *arena, const wf_device *device,
                             const wf_function *function,
                             const wf_access_facts *facts,
                             wf_wait_report *report);

// The most that a wait completes on any path.
typedef enum wf_wait_effect {
  WF_WAIT_IS_IDLE, // nothing that it covers can be in flight
  WF_WAIT_FREES_SOURCES,
  WF_WAIT_ORDERS_MEMORY, // accesses that write no register
  WF_WAIT_BRINGS_RESULTS,
} wf_wait_effect;

wf_wait_effect wf_effect_of_wait(wf_arena *arena, const wf_device *device,
                                 const wf_function *function, int at);

#endif
