// What the engine believes of the hardware: which counters an instruction
// counts on, and what it must wait for. The oracles keep their own account.
#ifndef WF_WAITCNT_HARDWARE_H
#define WF_WAITCNT_HARDWARE_H

#include "select/select.h"
#include "waitcnt/scoreboard.h"

// A target's counters, under a design.
typedef struct wf_waitcnt_counting {
  const wf_lowering *lowering;
  const wf_engine_family *believed;
  wf_counter load, store, sample, bvh, lds, scalar;
  unsigned vector_results; // the counters of load, sample and bvh
  unsigned all;
  uint8_t limit[WF_COUNTER_COUNT];
} wf_waitcnt_counting;

wf_waitcnt_counting wf_new_counting(const wf_lowering *lowering);

// False if the operand is no register.
bool wf_operand_holds(const wf_operand *operand, wf_held *held);
bool wf_uses_vector_memory(const wf_machine_instruction *instruction);

// Each tightens `wait`: to what the instruction's operands need; and to what
// retires the traffic, before `instruction` if that is not NULL.
void wf_need_operands(const wf_waitcnt_counting *counting,
                      const wf_scoreboard *board,
                      const wf_machine_instruction *instruction, wf_wait *wait);
void wf_need_traffic(const wf_waitcnt_counting *counting,
                     const wf_scoreboard *board, unsigned traffic,
                     const wf_machine_instruction *instruction, wf_wait *wait);
// Relaxes `soft` and adds it to `needed`, but for a count on xcnt that is
// implied by the other counts or by the instruction, which may be NULL.
void wf_settle_translations(const wf_waitcnt_counting *counting,
                            wf_scoreboard *board,
                            const wf_machine_instruction *instruction,
                            wf_wait *needed, wf_wait *soft);
// A wait for loads clears xcnt only if no store is in flight, so with a wait
// for both it matters which is credited first. Either is safe, and this is
// llc's choice, given the counters from `earlier` visits and those `requested`
// now.
bool wf_credits_stores_first(const wf_wait *wait, unsigned earlier,
                             unsigned requested);

void wf_pass_wait(const wf_waitcnt_counting *counting, wf_scoreboard *board,
                  const wf_wait *wait);
void wf_issue(const wf_waitcnt_counting *counting, wf_arena *arena,
              wf_scoreboard *board, const wf_machine_instruction *instruction);

// The calling convention (AMDGPUUsage): at a function's entry, at its return
// and after a call, all counters are zero but the one that only stores use. A
// counter is left out of the entry's wait if rules `leave` all of its traffic.
wf_wait wf_entry_wait(const wf_waitcnt_counting *counting, unsigned leaves);
void wf_cross_call(const wf_waitcnt_counting *counting, wf_arena *arena,
                   wf_scoreboard *board);
// For `full-count-retires`: an s_waitcnt that is asked for on any counter is
// taken to wait for its all-ones vmcnt field too.
void wf_credit_full_count(const wf_waitcnt_counting *counting,
                          wf_scoreboard *board, unsigned requested);

#endif
