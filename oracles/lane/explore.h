// The search through one thread's runs. Private to this room.
#ifndef WF_LANE_EXPLORE_H
#define WF_LANE_EXPLORE_H

#include "lane/machine.h"
#include "lane/values.h"

enum {
  WF_MAX_FORKS = 256, // in one run
  WF_MAX_THREAD_RUNS = 1 << 14,
  WF_MAX_EXECUTED = 1 << 20,   // instructions in one run
  WF_MAX_TRACE_WORK = 1 << 23, // and in all runs of one program
};

// What a run has done to memory so far. A fork saves it.
typedef struct wf_progress {
  int16_t last_write[WF_MAX_LOCATIONS]; // a step, or -1
  uint64_t read, read_past_queue;       // sets of locations
  int computed[WF_CHAIN_GROUPS];        // writes
  int failed_swaps;                     // since the last write
  bool strayed; // it read other than the last value of a location of its own
  int forks;
} wf_progress;

typedef struct wf_snapshot {
  wf_machine_state state;
  wf_progress progress;
  wf_cell *cells;
  int capacity;
} wf_snapshot;

typedef struct wf_explored_thread {
  wf_kernel kernel;
  uint64_t read; // locations, in any run
  bool frugal;   // see access.c
  bool stale;    // its reads may have more values to try
  bool cut_chain;
  int run_count;
  WF_LIST(uint64_t) path_hashes;
} wf_explored_thread;

typedef struct wf_explorer {
  const wf_layout *layout;
  wf_explored_thread *threads, *thread;
  wf_value_sets sets;
  wf_progress progress;
  int64_t work; // instructions run, and steps recorded, for this program
  wf_snapshot forks[WF_MAX_FORKS], loop;
  // For each step of the current run.
  uint32_t read[WF_MAX_STEPS], written[WF_MAX_STEPS];
  wf_history history[WF_MAX_STEPS];     // of what it wrote
  int16_t previous_write[WF_MAX_STEPS]; // to the same location
  wf_lane_machine machine;
} wf_explorer;

// Runs the thread once to learn its LDS addresses.
bool wf_scout_thread(wf_explorer *explorer);
// Replaces the paths of explorer->thread, and marks the threads that its writes
// make stale.
bool wf_explore_thread(wf_explorer *explorer);

// ---- access.c

// What the pending access may read. The first is what a sequential run reads.
// Returns whether no other thread writes the location.
bool wf_list_candidates(const wf_explorer *explorer, wf_candidates *candidates);
// Performs the pending access. False if the run need not be followed further,
// or the machine failed.
bool wf_perform_access(wf_explorer *explorer, wf_word read);

#endif
