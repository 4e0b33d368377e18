// The machine that runs lane 0 of one wave. It knows nothing of memory
// contents: it stops at each access to a location, and its driver supplies the
// value. Private to this room.
#ifndef WF_LANE_MACHINE_H
#define WF_LANE_MACHINE_H

#include "lane/trace.h"
#include "opcodes/meaning.h"
#include "program/abi.h"

enum {
  WF_LANES = 64,
  WF_MAX_VGPRS = 256,
  WF_MAX_SCRATCH_WORDS = 8192,
  WF_MAX_CELLS = WF_SGPR_COUNT + 2 * WF_MAX_VGPRS + WF_MAX_SCRATCH_WORDS,
  WF_MAX_STEPS = 30000, // of one run
};

// A register or a word of scratch. All zeros is junk in every lane.
typedef struct wf_cell {
  uint32_t bits, known;
  wf_history history;
  // Scalars are spilled to the other lanes of vector registers. This is 0, or
  // one more than an index into the machine's `lanes`.
  uint16_t other_lanes;
} wf_cell;

typedef struct wf_lane_set {
  wf_cell cells[WF_LANES];
} wf_lane_set;

typedef struct wf_decoded {
  const wf_instruction *instruction; // NULL just past a function's end
  const wf_meaning *meaning, *dual;
  int function, index;
  int target; // of a branch, among the decoded instructions
} wf_decoded;

// An access to a location that has been issued and awaits its value.
typedef struct wf_pending_access {
  wf_step step;
  const wf_meaning *meaning;
  wf_word data, expected;
  int result; // the cell that gets what is read, or -1
  // It does not queue behind the wave's other accesses to the location.
  bool bypasses_queue;
} wf_pending_access;

// With the first `cell_count` cells, all that a fork must save.
typedef struct wf_machine_state {
  int next; // instruction
  int cell_count, lane_set_count, step_count, executed;
  wf_pending_access pending[2];
  int pending_count;
  bool skipping;    // EXEC has been 0 since an s_cbranch_execz was taken
  int missed_spill; // one more than the first spill or reload lost that way
  uint64_t reported[WF_MAX_REGISTERS / 64]; // registers that had their `out`
  uint32_t outputs[WF_MAX_REGISTERS];
} wf_machine_state;

// One thread's code, made ready to run.
typedef struct wf_kernel {
  const wf_code *code;
  int thread;
  wf_decoded *instructions;
  int *entries;                  // of each function, and then their end
  int first_agpr, first_scratch; // cells
  unsigned wave_size;
  bool has_lds_markers;
  wf_kernel_arguments arguments;
  // The LDS addresses that the markers gave.
  uint64_t placed_locals;
  uint32_t lds_address[WF_MAX_LOCATIONS];
} wf_kernel;

typedef struct wf_lane_machine {
  wf_arena *arena;
  const wf_program *program;
  wf_family family;
  wf_traces *traces; // where a failure is reported
  wf_kernel *kernel;
  unsigned choices; // a bit for each `if choice`
  // A run only to reach the `lds` markers: LDS addresses mean nothing yet.
  bool scouting;
  const wf_decoded *current;
  wf_machine_state state;

  WF_LIST(wf_lane_set) lanes; // never changed once made
  wf_step steps[WF_MAX_STEPS];
  wf_cell cells[WF_MAX_CELLS]; // SGPRs, VGPRs, AGPRs, scratch
} wf_lane_machine;

// ---- decode.c

// Remembers wf_meaning_of between programs.
typedef struct wf_dictionary {
  struct {
    uint64_t hash;
    wf_meaning meaning;
  } entries[2048];
  int count;
} wf_dictionary;

// Fills in machine->kernel, whose code and thread are set.
bool wf_decode_kernel(wf_lane_machine *machine, wf_dictionary *dictionary);

// ---- machine.c

typedef enum wf_pause {
  WF_PAUSE_ACCESS, // see state.pending
  WF_PAUSE_LOOP,   // it has just jumped backwards
  WF_PAUSE_END,
  WF_PAUSE_FAILED,
} wf_pause;

wf_pause wf_run_machine(wf_lane_machine *machine);
bool wf_add_step(wf_lane_machine *machine, wf_step step);
// A step of the current instruction that has no location.
wf_step wf_plain_step(const wf_lane_machine *machine, wf_step_kind kind);

// These end the tracing at the current instruction, and return false.
bool wf_give_up(wf_lane_machine *machine, const char *format, ...)
    WF_PRINTF(2, 3);
bool wf_wrong_code(wf_lane_machine *machine, const char *format, ...)
    WF_PRINTF(2, 3);
bool wf_not_followed(wf_lane_machine *machine);
// Whether all of `word` is known. If not, it gives up, naming `what`.
bool wf_require_known(wf_lane_machine *machine, wf_word word, const char *what);

static inline bool wf_failed(const wf_lane_machine *machine) {
  return machine->traces->status != WF_TRACED;
}

// ---- registers.c

bool wf_is_vector(const wf_operand *operand);
// The cell of a register's `word`th part, or -1 for other operands.
int wf_cell_of(const wf_lane_machine *machine, const wf_operand *operand,
               int word);
wf_word wf_cell_word(wf_cell cell);
// Sets lane 0, whatever EXEC is.
void wf_set_cell(wf_cell *cell, wf_word word);
wf_word wf_read_sgprs(const wf_lane_machine *machine, int first,
                      unsigned width);
void wf_write_sgprs(wf_lane_machine *machine, int first, unsigned width,
                    wf_word word);
wf_word wf_exec(const wf_lane_machine *machine);
bool wf_lane_is_active(const wf_lane_machine *machine);
wf_word wf_read_operand(wf_lane_machine *machine, const wf_operand *operand,
                        unsigned width);
// A vector register changes only in the lanes that EXEC names.
void wf_write_operand(wf_lane_machine *machine, const wf_operand *operand,
                      unsigned width, wf_word word);
void wf_move_active_lanes(wf_lane_machine *machine, wf_cell *to, wf_cell from);
wf_cell wf_read_lane(const wf_lane_machine *machine, wf_cell cell,
                     unsigned lane);
void wf_write_lane(wf_lane_machine *machine, wf_cell *cell, unsigned lane,
                   wf_word word);

// ---- arithmetic.c and memory.c

bool wf_execute_arithmetic(wf_lane_machine *machine,
                           const wf_instruction *instruction,
                           const wf_meaning *meaning);
bool wf_execute_memory(wf_lane_machine *machine);

// ---- launch.c

// Addresses are told apart by their high word.
typedef enum wf_region {
  WF_REGION_ARGUMENTS = 0x1000,
  WF_REGION_GLOBALS = 0x2000,
  WF_REGION_SCRATCH = 0x3000,
  WF_REGION_QUEUE = 0x4000,
  WF_REGION_OFFSET_TABLE = 0x5000,
  WF_REGION_CODE = 0x6000,
  WF_REGION_LDS_APERTURE = 0x10000,
  WF_REGION_SCRATCH_APERTURE = 0x20000,
} wf_region;

static inline uint64_t wf_address_in(wf_region region, uint32_t offset) {
  return (uint64_t)region << 32 | offset;
}

// Puts the machine at the kernel's entry.
void wf_launch(wf_lane_machine *machine);
bool wf_symbol_value(const wf_lane_machine *machine, const char *text,
                     uint64_t *value);
int wf_location_named(const wf_program *program, const char *name,
                      size_t length);
// The location at a global address or at one in the LDS aperture, or -1.
int wf_location_at(const wf_lane_machine *machine, uint64_t address);
// False if the address is not in the arguments or another constant region.
bool wf_read_constant(const wf_lane_machine *machine, uint64_t address,
                      wf_word *word);

#endif
