// What the parts of the wait checker share while they work on one function.
#ifndef WF_WAITS_CHECKER_H
#define WF_WAITS_CHECKER_H

#include "waits/facts.h"
#include "waits/pending.h"
#include "waits/unfold.h"

// The modes that a wave may be in, on some path.
enum {
  WF_MODE_EXPERT = 1 << 0,
  WF_MODE_REPLAYS_MANY_GROUPS = 1 << 1,
};

typedef struct wf_block_state {
  wf_pending pending; // on entry
  // The same. Above the byte of s_set_vgpr_msb are the bits that paths differ
  // in.
  unsigned banks, modes;
  bool visited, has_hazard;
} wf_block_state;

// One wave of the workgroup, whose addresses in LDS are followed.
typedef struct wf_wave_run {
  wf_unfolding unfolding;
  wf_pending *in_flight; // at each site that signals the barrier
  bool exists;           // in every launch
} wf_wave_run;

typedef struct wf_checker {
  wf_arena *arena;
  const wf_device *device;
  const wf_target *target; // the device's
  const wf_function *function;
  const wf_instruction *code;
  bool registers_only;
  // The code has no source, so what only may be wrong is of interest too.
  bool audits;
  const wf_access_facts *facts; // of each instruction, or NULL
  wf_overlap_source overlaps;   // or all zeros
  wf_wait_flow flow;
  bool frees_vgprs;       // somewhere in the function
  bool points_to_scratch; // so its flat accesses may reach it
  bool must_drain;        // it has a barrier that cannot be backed off
  bool starts_wave;
  bool polls_lds; // it has a barrier in LDS at which copies arrive
  wf_block_state *states;
  // A pass follows either all claims with no addresses, or those on LDS with
  // the
  // addresses of one wave.
  bool needs_addresses;
  wf_wave_run *wave; // or NULL
  const wf_lds_reaches *reaches;
  // The state at the instruction being visited.
  wf_pending pending;
  unsigned banks, modes;
  int block, site;
  bool reporting; // the fixed point is reached
  wf_wait_report *report;
  wf_map *noted;               // the index of each hazard in the report, plus 1
  const wf_instruction *probe; // the wait whose effect is asked for, or NULL
  wf_wait_effect effect;
} wf_checker;

#endif
