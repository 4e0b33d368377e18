// What each instruction does to the wait counters: the queues that it joins,
// and what it waits for.
#ifndef WF_WAITS_COUNTERS_H
#define WF_WAITS_COUNTERS_H

#include "opcodes/classes.h"
#include "opcodes/families.h"

// The space that a flat access really reaches. Ignored for other instructions.
typedef enum wf_flat_space {
  WF_FLAT_UNKNOWN,
  WF_FLAT_GLOBAL, // or scratch
  WF_FLAT_LDS,
  WF_FLAT_EITHER, // unknown, and not to be taken for global on any family
} wf_flat_space;

typedef struct wf_counting {
  // The access is complete once it has left all of these that are among
  // WF_COMPLETION_QUEUES.
  wf_queues joins;
  // Those in which it surely counts as a younger access.
  wf_queues ages;
} wf_counting;

wf_counting wf_counting_of(const wf_device *device,
                           const wf_instruction *instruction,
                           wf_flat_space space);
// What the instruction waits for before it issues, spelt out or implied. A call
// is not included: the callee's own instructions wait.
wf_wait wf_awaited_by(const wf_device *device,
                      const wf_instruction *instruction);
// Whether an access has left `queue` after `wait`, given that `younger` later
// instructions age that queue. With an empty wait, it says whether the
// counter's capacity alone has forced the access out.
bool wf_has_left(const wf_device *device, wf_queue queue, int younger,
                 wf_wait wait);
// Whether it must have left before another access can join `queue`, be that
// one that ages it or not.
bool wf_makes_room(const wf_device *device, wf_queue queue, int younger);
// The weakest wait after which wf_has_left holds.
wf_wait wf_wait_to_leave(wf_family family, wf_queue queue, int younger);
// The wait that does what both do.
wf_wait wf_both_waits(wf_wait a, wf_wait b);

#endif
