// What the parts of the wait checker share while they work on one function.
#ifndef WF_WAITS_CHECKER_H
#define WF_WAITS_CHECKER_H

#include "waits/lds.h"
#include "waits/pending.h"
#include "waits/waits.h"

typedef struct wf_block_state {
  wf_pending pending; // on entry
  unsigned banks;     // the same
  bool visited, has_hazard;
} wf_block_state;

typedef struct wf_checker {
  wf_arena *arena;
  const wf_device *device;
  const wf_target *target; // the device's
  const wf_function *function;
  const wf_instruction *code;
  bool registers_only;
  const wf_access_facts *facts; // of each instruction, or NULL
  wf_flow flow;
  wf_block_state *states;
  const wf_lds_reach *reaches; // found when the first DMA needs them
  // The state at the instruction being visited.
  wf_pending pending;
  unsigned banks;
  int block;
  bool reporting; // the fixed point is reached
  wf_wait_report *report;
  const wf_instruction *probe; // the wait whose effect is asked for, or NULL
  wf_wait_effect effect;
} wf_checker;

// Takes the checker's state across one instruction.
void wf_step_checker(wf_checker *checker, int at);
// Takes it across what a block's last instruction does to leave the block.
void wf_leave_block(wf_checker *checker, const wf_block *block);
// What a caller may leave in flight.
void wf_claim_for_caller(wf_checker *checker);

// Notes that instruction `consumer` runs into `claim`.
void wf_note_hazard(wf_checker *checker, const wf_claim *claim, int consumer,
                    wf_hazard_kind kind, wf_halves halves);

#endif
