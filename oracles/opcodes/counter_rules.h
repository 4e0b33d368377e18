// The rules of the counters that go beyond "a wait completes the oldest of a
// queue". A family lists those that it has.
#ifndef WF_OPCODES_COUNTER_RULES_H
#define WF_OPCODES_COUNTER_RULES_H

#include "verdict/assumptions.h"

typedef enum wf_counter_rule {
  // ---- What a wait does.
  // No counter exceeds a field of all ones, so s_waitcnt bounds all three.
  WF_COUNTER_ALL_ONES_IS_A_BOUND,
  // The counters are split, and the old s_waitcnt waits for all of them.
  WF_COUNTER_WAITCNT_AWAITS_ALL,
  // An interpolation waits on expcnt, for the count in its wait_exp.
  WF_COUNTER_INTERPOLATION_WAITS,
  // A barrier cannot be passed before its own signal is complete.
  WF_COUNTER_BARRIER_AWAITS_SIGNAL,
  // An access does not issue while its counter is full.
  WF_COUNTER_FULL_STALLS,
  WF_COUNTER_FULL_EXPCNT_STALLS,

  // ---- The order of completion.
  // Flat instructions serve for global pointers too, and are taken for that.
  WF_COUNTER_FLAT_IS_GLOBAL,
  // A flat access keeps its place in the queue of the space that it misses.
  WF_COUNTER_FLAT_COUNTS_IN_ORDER,
  // GDS accesses, and exports of one kind, complete in order.
  WF_COUNTER_EXPORTS_IN_ORDER,

  // ---- Two accesses to one register.
  // Vector results of one class (plain, sampler, BVH) are written in order.
  WF_COUNTER_VECTOR_RESULTS_IN_ORDER,
  WF_COUNTER_PARAMETER_RESULTS_IN_ORDER,
  // A flat load's result is written before a later image instruction's.
  WF_COUNTER_FLAT_RESULTS_IN_ORDER,
  // A sample that turns out to be a point sample takes the plain path.
  WF_COUNTER_POINT_SAMPLES_OVERTAKE,
  // A 16-bit load or store holds only the half that its name says.
  WF_COUNTER_HALVES_ARE_APART,
  // But to the vector ALU, a pending half is the whole register.
  WF_COUNTER_ALU_FEELS_BOTH_HALVES,
  // And so it is to another load.
  WF_COUNTER_LOADS_FEEL_BOTH_HALVES,

  // ---- Address translation, which xcnt counts.
  // An access whose address faults is replayed with those after it, which an
  // atomic or a volatile access must not be.
  WF_COUNTER_ATOMICS_AWAIT_XCNT,
  // But a read-modify-write may follow another.
  WF_COUNTER_ATOMIC_RUNS_ARE_SAFE,
  WF_COUNTER_NEVER_REPLAYED,
  // A wait for N vector accesses is one for N translations too.
  WF_COUNTER_WAITS_LOWER_XCNT,
  // Jumps, calls, barriers and messages wait for xcnt.
  WF_COUNTER_JUMPS_DRAIN_XCNT,
  // So does a conditional branch, even one that is not taken.
  WF_COUNTER_BRANCHES_DRAIN_XCNT,
  // So does going from scalar to vector accesses, or back.
  WF_COUNTER_CHANGE_OF_UNIT_DRAINS_XCNT,
  // A vector access may overwrite the sources of an earlier one, which then
  // counts as waited for.
  WF_COUNTER_OVERWRITE_AWAITS_XCNT,
  // An asynchronous copy holds no source until its address is translated.
  WF_COUNTER_COPIES_NOT_REPLAYED,
  // Until a wave sets MODE.REPLAY_MODE, only a run of accesses with nothing
  // between them is replayed together.
  WF_COUNTER_REPLAYS_ONE_GROUP,

  // ---- In expert scheduling mode, only s_wait_alu guards a VGPR between the
  // vector ALU and a memory instruction.
  WF_COUNTER_HAS_EXPERT_MODE,
  WF_COUNTER_FULL_VA_VDST_STALLS,

  // ---- A wave at s_barrier cannot leave it to handle a memory fault, so it
  // must have no access in flight.
  WF_COUNTER_NO_BARRIER_BACK_OFF,

  // ---- MSG_DEALLOC_VGPRS frees the wave's VGPRs and scratch at once, though
  // its stores may still be in flight.
  WF_COUNTER_MESSAGE_FREES_VGPRS,
  WF_COUNTER_RULE_COUNT
} wf_counter_rule;

// A bit for each wf_counter_rule.
typedef uint32_t wf_counter_rules;

typedef struct wf_counter_rule_row {
  const char *source;
  // A rule that is in doubt holds only while its assumption does.
  bool in_doubt;
  wf_assumption assumption;
} wf_counter_rule_row;

extern const wf_counter_rule_row wf_counter_rule_rows[];

#endif
