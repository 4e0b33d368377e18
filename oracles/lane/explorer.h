// The state of the search through the threads' runs. Private to this room.
#ifndef WF_LANE_EXPLORER_H
#define WF_LANE_EXPLORER_H

#include "lane/liveness.h"
#include "lane/values.h"

enum {
  WF_MAX_FORKS = 256, // in one run
  WF_MAX_THREAD_RUNS = 1 << 14,
  WF_MAX_EXECUTED = 1 << 20,   // instructions in one run
  WF_MAX_TRACE_WORK = 1 << 23, // and in all runs of one program
};

// What a run has done so far. A fork saves it.
typedef struct wf_progress {
  int computed[WF_CHAIN_GROUPS]; // writes
  int failed_swaps;              // since the last write
  bool strayed; // it read other than the last value of a cell of its own
  int forks;
} wf_progress;

typedef struct wf_snapshot {
  wf_machine_state state;
  wf_progress progress;
  wf_lane_register *registers;
  uint16_t *settled; // of the machine's liveness
  int capacity;
  wf_pending_access pending[WF_MAX_PENDING];
  uint32_t outputs[WF_MAX_LANES][WF_MAX_OUTPUTS];
} wf_snapshot;

// The registers with which a run came to the start of a loop.
typedef struct wf_checkpoint {
  wf_lane_register *registers;
  int capacity, register_count, step_count;
} wf_checkpoint;

typedef struct wf_explored_thread {
  wf_kernel kernel;
  bool *read;          // for each cell, in any run
  bool *only_output;   // for each cell; NULL until open reads are tried
  double own_failures; // how often its own compare-and-swaps can fail
  bool in_order;       // see access.c
  bool stale;          // its reads may have more values to try
  bool cut_chain;
  wf_liveness *liveness; // NULL unless it spins
  int most_trips;        // of one loop in one run, if it spins
  int run_count;
  WF_LIST(uint64_t) path_hashes;
} wf_explored_thread;

// What the current run has done to a cell. Each is a step plus 1, or 0.
typedef struct wf_cell_history {
  int last_write, first_read, first_read_past_queue;
} wf_cell_history;

typedef struct wf_explorer {
  wf_cell_history *cells;
  wf_explored_thread *threads, *thread;
  wf_value_sets sets;
  wf_progress progress;
  int64_t work; // instructions run, and steps recorded, for this program
  wf_snapshot forks[WF_MAX_FORKS], loop;
  wf_checkpoint checkpoints[WF_MAX_CHECKPOINTS];
  // For each step of the current run.
  uint32_t read[WF_MAX_STEPS], written[WF_MAX_STEPS];
  bool open[WF_MAX_STEPS];
  wf_history history[WF_MAX_STEPS]; // of what it wrote
  int previous_write[WF_MAX_STEPS]; // to the same cell, plus 1
  wf_lane_machine machine;
} wf_explorer;

#endif
