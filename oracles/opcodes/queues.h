// The queues behind the wait counters, and the kinds of request that join them.
//
// A queue is the part of a counter's traffic that completes in order. If an
// access is not complete, neither are the younger ones in its queue, so a wait
// for "at most N" completes it once N younger ones have joined.
#ifndef WF_OPCODES_QUEUES_H
#define WF_OPCODES_QUEUES_H

#include "isa/instruction.h"

typedef enum wf_queue {
  WF_QUEUE_LOAD, // and those of the next three that a family lacks
  WF_QUEUE_STORE,
  WF_QUEUE_SAMPLE,
  WF_QUEUE_BVH,
  WF_QUEUE_LDS,
  WF_QUEUE_GDS,
  WF_QUEUE_SCALAR, // barrier results too
  WF_QUEUE_MESSAGE,
  WF_QUEUE_PARAMETER_LOAD,
  WF_QUEUE_ASYNC_LOAD,
  WF_QUEUE_ASYNC_STORE,
  WF_QUEUE_TENSOR,
  // The rest say only that an instruction has read its source registers.
  WF_QUEUE_STORE_DATA,
  WF_QUEUE_GDS_DATA,
  WF_QUEUE_EXPORT_COLOUR,
  WF_QUEUE_EXPORT_POSITION,
  WF_QUEUE_EXPORT_PARAMETER,
  WF_QUEUE_VECTOR_ADDRESS,
  WF_QUEUE_SCALAR_ADDRESS,
  // Only in expert scheduling mode: the readers of VGPRs that vm_vsrc counts,
  // and the pipes of the vector ALU, which va_vdst counts.
  WF_QUEUE_LDS_SOURCES,
  WF_QUEUE_FLAT_SOURCES,   // global and scratch too
  WF_QUEUE_BUFFER_SOURCES, // images too
  WF_QUEUE_CORE_ALU,
  WF_QUEUE_DOUBLE_ALU,
  WF_QUEUE_TRANSCENDENTAL_ALU,
  WF_QUEUE_MATRIX_ALU,
  WF_QUEUE_COUNT
} wf_queue;

// A bit for each wf_queue.
typedef uint32_t wf_queues;
#define WF_IN(queue) ((wf_queues)1 << WF_QUEUE_##queue)
#define WF_EXPORT_QUEUES                                                       \
  (WF_IN(EXPORT_COLOUR) | WF_IN(EXPORT_POSITION) | WF_IN(EXPORT_PARAMETER))
#define WF_ADDRESS_QUEUES (WF_IN(VECTOR_ADDRESS) | WF_IN(SCALAR_ADDRESS))
#define WF_SOURCE_QUEUES                                                       \
  (WF_IN(LDS_SOURCES) | WF_IN(FLAT_SOURCES) | WF_IN(BUFFER_SOURCES))
#define WF_ALU_QUEUES                                                          \
  (WF_IN(CORE_ALU) | WF_IN(DOUBLE_ALU) | WF_IN(TRANSCENDENTAL_ALU) |           \
   WF_IN(MATRIX_ALU))
enum { WF_COMPLETION_QUEUES = (1 << WF_QUEUE_STORE_DATA) - 1 };

typedef struct wf_queue_row {
  wf_counter joint, split; // its counter, in the two generations of names
  bool unordered;          // only a wait for 0 completes any of it
} wf_queue_row;

extern const wf_queue_row wf_queue_rows[];

// The kind of request that an instruction makes.
typedef enum wf_traffic {
  WF_TRAFFIC_NONE,
  WF_TRAFFIC_LOAD,
  WF_TRAFFIC_STORE,
  WF_TRAFFIC_ATOMIC,
  WF_TRAFFIC_RETURNING_ATOMIC,
  WF_TRAFFIC_SAMPLE,
  WF_TRAFFIC_BVH,
  WF_TRAFFIC_INVALIDATE,
  WF_TRAFFIC_WRITE_BACK,
  WF_TRAFFIC_DMA_LOAD,
  WF_TRAFFIC_DMA_STORE,
  WF_TRAFFIC_ASYNC_LOAD,
  WF_TRAFFIC_ASYNC_STORE,
  WF_TRAFFIC_TENSOR,
  WF_TRAFFIC_LDS,
  WF_TRAFFIC_ASYNC_ARRIVE,
  WF_TRAFFIC_GDS,
  WF_TRAFFIC_SCALAR,
  WF_TRAFFIC_MESSAGE,
  WF_TRAFFIC_BARRIER,
  WF_TRAFFIC_PARAMETER_LOAD,
  WF_TRAFFIC_EXPORT_COLOUR,
  WF_TRAFFIC_EXPORT_POSITION,
  WF_TRAFFIC_EXPORT_PARAMETER,
  WF_TRAFFIC_COUNT
} wf_traffic;

typedef struct wf_traffic_row {
  const char *word; // stable: it is in reports and in the names of causes
  wf_queues own;
  wf_queues otherwise; // in a family that lacks `own`
  wf_queues sources;   // as well, where the family has them
  bool is_dma;         // it moves data between memory and LDS, either way
} wf_traffic_row;

extern const wf_traffic_row wf_traffic_rows[];

#endif
