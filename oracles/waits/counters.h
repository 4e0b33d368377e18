// What each instruction does to the wait counters: the queues that it joins,
// and what it waits for.
//
// A queue is the part of a counter's traffic that completes in order. If an
// access is not complete, neither are the younger ones in its queue, so a wait
// for "at most N" completes it once N younger ones have joined.
#ifndef WF_WAITS_COUNTERS_H
#define WF_WAITS_COUNTERS_H

#include "isa/instruction.h"
#include "verdict/assumptions.h"

typedef enum wf_queue {
  WF_QUEUE_LOAD,   // up to gfx942 stores too; up to gfx11 samples and BVH too
  WF_QUEUE_STORE,  // from gfx10
  WF_QUEUE_SAMPLE, // gfx12
  WF_QUEUE_BVH,    // gfx12
  WF_QUEUE_LDS,
  WF_QUEUE_GDS,
  WF_QUEUE_SCALAR, // in no order; messages and barrier results too
  WF_QUEUE_PARAMETER_LOAD,
  WF_QUEUE_ASYNC_LOAD, // gfx1250, as are the next two
  WF_QUEUE_ASYNC_STORE,
  WF_QUEUE_TENSOR,
  // The rest say only that an instruction has read its source registers.
  WF_QUEUE_STORE_DATA, // gfx6
  WF_QUEUE_GDS_DATA,
  WF_QUEUE_EXPORT_COLOUR,
  WF_QUEUE_EXPORT_POSITION,
  WF_QUEUE_EXPORT_PARAMETER,
  WF_QUEUE_VECTOR_ADDRESS, // gfx1250
  WF_QUEUE_SCALAR_ADDRESS, // gfx1250; in no order
  WF_QUEUE_COUNT
} wf_queue;

// A bit for each wf_queue.
typedef uint32_t wf_queues;
#define WF_IN(queue) ((wf_queues)1 << WF_QUEUE_##queue)
enum { WF_COMPLETION_QUEUES = (1 << WF_QUEUE_STORE_DATA) - 1 };

// The space that a flat access really reaches. Ignored for other instructions.
typedef enum wf_flat_space {
  WF_FLAT_UNKNOWN,
  WF_FLAT_GLOBAL, // or scratch
  WF_FLAT_LDS,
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
wf_counter wf_queue_counter(wf_family family, wf_queue queue);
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

// Whether the instruction moves data between memory and LDS, either way.
bool wf_is_lds_dma(const wf_instruction *instruction);
// Whether a memory instruction writes a result to its first operand.
bool wf_returns_value(const wf_instruction *instruction);
// Whether it goes through the sampler, as image_msaa_load does.
bool wf_uses_sampler(const wf_opcode *opcode);

#endif
