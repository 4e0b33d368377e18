// The state of the machine that runs the first lanes of one wave. It knows
// nothing of memory contents: it stops at each access to a cell, and its driver
// supplies the value. Private to this room.
#ifndef WF_LANE_STATE_H
#define WF_LANE_STATE_H

#include "lane/paths.h"
#include "opcodes/meaning.h"

enum {
  WF_LANES = 64,
  WF_NO_LDS_ADDRESS = INT32_MAX,
  WF_MAX_VGPRS = 256,
  WF_MAX_SCRATCH_WORDS = 8192,
  WF_MAX_LANE_REGISTERS =
      WF_SGPR_COUNT + 2 * WF_MAX_VGPRS + WF_MAX_SCRATCH_WORDS,
  WF_MAX_STEPS = 30000, // of one run
  WF_MAX_PENDING = 16,  // words that one instruction accesses
};

// A register or a word of scratch. All zeros is junk in every lane.
typedef struct wf_lane_register {
  uint32_t bits, known;
  wf_history history;
  // For the lanes after lane 0, where scalars are spilled too. This is 0, or
  // one more than an index into the machine's `lanes`.
  uint16_t other_lanes;
} wf_lane_register;

typedef struct wf_lane_set {
  wf_lane_register registers[WF_LANES];
} wf_lane_set;

typedef struct wf_decoded {
  const wf_instruction *instruction; // NULL just past a function's end
  const wf_meaning *meaning, *dual;
  int function, index;
  int target; // of a branch, among the decoded instructions
  int loop;   // in a kernel that spins, 1 more than the loop that starts here
} wf_decoded;

// An access to a cell that has been issued and awaits its value.
typedef struct wf_pending_access {
  wf_step step;
  const wf_meaning *meaning;
  wf_word data, expected;
  int result; // the register that gets what is read, or -1
  // Of an access to a part of the word: its size and its place, in bits, and
  // the half of `result` that it fills.
  uint8_t bits, shift;
  wf_half half;
  uint8_t more_lanes; // a bit for each other lane that gets what is read
  // It does not queue behind the wave's other accesses to the cell.
  bool bypasses_queue;
} wf_pending_access;

// With the first `register_count` registers, the pending accesses and the
// outputs, all that a fork must save.
typedef struct wf_machine_state {
  int next; // instruction
  int register_count, lane_set_count, step_count, executed;
  int served, pending_count;
  bool skipping;    // EXEC has been 0 since an s_cbranch_execz was taken
  int missed_spill; // one more than the first spill or reload lost that way
  uint64_t reported[WF_MAX_OUTPUTS / 64]; // registers that had their `out`
  bool at_loop; // it has paused for the loop that starts at `next`
  // To get past a spin loop while `finding_lds`: this many conditional branches
  // from now, one goes the other way.
  int defied_branch, defiances;
  int checkpoints; // see liveness.h
  // Named barriers, numbered as in graph.h: a bit for each that the wave has
  // initialized, and the one that it joined last, or 0.
  unsigned initialized_barriers;
  int joined_barrier;
} wf_machine_state;

// One thread's code, made ready to run.
typedef struct wf_kernel {
  const wf_code *code;
  int thread;
  wf_decoded *instructions;
  int *entries;                  // of each function, and then their end
  int first_agpr, first_scratch; // registers
  unsigned wave_size;
  unsigned lanes;      // that the launch starts
  int loops;           // 0 unless the source spins
  bool has_open_reads; // so that an output may be junk
  bool has_lds_markers;
  // Of each object, as the markers gave it, or WF_NO_LDS_ADDRESS.
  uint32_t *lds_address;
  bool has_placed_locals;
} wf_kernel;

typedef struct wf_lane_machine {
  wf_arena *arena;
  const wf_launch *launch;
  wf_family family;
  wf_traces *traces; // where a failure is reported
  wf_kernel *kernel;
  unsigned choices; // a bit for each of the thread's choices
  // A run only to reach the `lds` markers: LDS addresses mean nothing yet.
  bool finding_lds;
  const wf_decoded *current;
  unsigned lane; // whose operands are read and written; 0 between instructions
  wf_machine_state state;
  wf_pending_access pending[WF_MAX_PENDING];
  uint32_t outputs[WF_MAX_LANES][WF_MAX_OUTPUTS];
  bool junk_outputs[WF_MAX_LANES][WF_MAX_OUTPUTS]; // no fork saves these
  struct wf_liveness *liveness; // NULL unless the kernel has `loops`

  WF_LIST(wf_lane_set) lanes; // never changed once made
  wf_step steps[WF_MAX_STEPS];
  wf_lane_register
      registers[WF_MAX_LANE_REGISTERS]; // SGPRs, VGPRs, AGPRs, scratch
} wf_lane_machine;

static inline wf_pending_access *wf_next_pending(wf_lane_machine *machine) {
  return &machine->pending[machine->state.served];
}

bool wf_add_step(wf_lane_machine *machine, wf_step step);
// A step of the current instruction that has no cell.
wf_step wf_plain_step(const wf_lane_machine *machine, wf_lane_step_kind kind);

// These end the tracing at the current instruction, and return false.
bool wf_give_up(wf_lane_machine *machine, const char *format, ...)
    WF_PRINTF(2, 3);
bool wf_wrong_code(wf_lane_machine *machine, wf_obligation_kind broken,
                   const char *format, ...) WF_PRINTF(3, 4);
bool wf_not_followed(wf_lane_machine *machine);
// Whether all of `word` is known. If not, it gives up, naming `what`.
bool wf_require_known(wf_lane_machine *machine, wf_word word, const char *what);

static inline bool wf_failed(const wf_lane_machine *machine) {
  return machine->traces->status != WF_TRACED;
}

#endif
