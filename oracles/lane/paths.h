// The paths that each thread's wave can take, and the values along them.
#ifndef WF_LANE_PATHS_H
#define WF_LANE_PATHS_H

#include "isa/assembly.h"
#include "verdict/obligation.h"

typedef enum wf_lane_step_kind {
  WF_STEP_LOAD, // samples and BVH reads too
  WF_STEP_STORE,
  WF_STEP_ATOMIC,
  WF_STEP_DMA,
  // A memory instruction that touches no cell: an argument
  // load, a spill, a vector access with EXEC = 0.
  WF_STEP_PRIVATE,
  WF_STEP_CACHE, // an invalidate or a write-back
  WF_STEP_WAIT,
  WF_STEP_SIGNAL, // s_barrier gives a signal and then a leave
  WF_STEP_LEAVE,
} wf_lane_step_kind;

typedef struct wf_step {
  wf_lane_step_kind kind;
  int function, instruction; // in the thread's wf_code
  int cell;                  // or WF_NO_CELL; a DMA's source
  int destination;           // that a DMA writes, or WF_NO_CELL
  bool writes;   // false for a load and for a compare-and-swap that fails
  bool inactive; // EXEC was 0
  // A further access of the instruction in the step before: another word, or
  // another lane. All of them count once on a counter.
  bool second;
  bool untorn;     // it is done at one time with the word in the step before
  uint8_t lane;    // that makes the access; 0 for a scalar one
  bool scalar;     // or else one load for several lanes
  uint8_t barrier; // of a signal or a leave, numbered as in graph.h
} wf_step;

// One run along a path.
typedef struct wf_lane_run {
  const uint32_t *read, *written; // for each step
  const uint32_t *slots;          // the thread's part of the outcome
  // Both are NULL unless it has open reads. Nothing but slots depends on such a
  // read, so the run stands for one with each value, and has a made-up one.
  const bool *open; // for each step
  const int *shown; // for each slot, the open read that it shows, or -1
} wf_lane_run;

// The runs that take the same steps, and differ only in values.
typedef struct wf_path {
  WF_LIST(wf_step) steps;
  WF_LIST(wf_lane_run) runs;
  // Its runs have no end and no outcome: they stop after a trip that changed
  // nothing, and go round for as long as they read the same.
  bool spins;
  int trip_start; // the first step of that trip
  bool cut; // they stop instead after too many trips that changed something
} wf_path;

typedef WF_LIST(wf_path) wf_paths;

typedef struct wf_traces {
  enum {
    WF_TRACED,
    WF_TRACE_INCONCLUSIVE, // an unknown instruction, or a bound was passed
    WF_TRACE_WRONG_CODE,   // a wild address, an endless loop, a missing `out`
  } status;
  const char *reason;        // unless traced; with the place below
  wf_obligation_kind broken; // by wrong code
  int thread, function, instruction;
  wf_paths threads[WF_MAX_THREADS];
} wf_traces;

#endif
