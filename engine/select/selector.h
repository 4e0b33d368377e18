// What the parts of instruction selection share.
#ifndef WF_SELECT_SELECTOR_H
#define WF_SELECT_SELECTOR_H

#include "program/abi.h"
#include "select/lowering.h"
#include "select/machine.h"
#include "select/spelling.h"

enum { WF_LDS_ARRAY_BYTES = 256 };
enum { WF_RETURN_SGPRS = 30 }; // the pair with a call's return address

// Registers past a program's own, for what one statement becomes.
enum {
  WF_OLD_REGISTER = WF_MAX_REGISTERS,
  WF_EXPECTED_REGISTER,
  WF_NEW_REGISTER,
  WF_SPARE_REGISTER,
  WF_REGISTER_COUNT
};

// An `if` or a loop that is not yet closed.
typedef struct wf_unclosed_block {
  const wf_statement *statement;
  int index;
  int sgpr;       // the saved EXEC, or the trip
  int outer_trip; // to go back to
  int block;      // that ends with the forward branch, or that starts the loop
  int label;      // of that branch
} wf_unclosed_block;

// A statement may become a block of its own.
typedef struct wf_nesting {
  wf_unclosed_block open[WF_MAX_NESTING + 1];
  int sgprs[WF_MAX_NESTING + 1]; // a pair for each depth
  int depth, labels;
} wf_nesting;

typedef struct wf_selector {
  const wf_lowering *lowering;
  const wf_select_spelling *spelling;
  wf_family family;
  const wf_engine_family *believed;
  wf_arena *arena;
  const wf_program *program;
  const wf_thread *body;
  int thread, index; // of the statement being selected
  wf_machine_function *function;
  wf_facts facts; // of the function that has the statements
  bool calls;     // the statements are in a function of their own
  int loops;      // around the statement
  wf_kernel_arguments arguments;
  int *argument_sgprs; // 0 for one that is loaded at each use
  int sgprs, vgprs;    // the first free ones
  // Registers set aside when first needed, or 0.
  int spare_sgprs, temporary_vgprs, address_vgprs, ray_vgprs;
  int offset_vgprs, wide_vgprs, lds_vgpr, lane_vgpr;
  wf_nesting flow;
  int temporaries;                      // how many have been taken
  int trip_sgpr;                        // of the innermost loop
  uint16_t vgpr_of[WF_REGISTER_COUNT];  // 0 if the thread has no such register
  uint8_t array_of[WF_MAX_LOCATIONS];   // from 1, in order of first use
  uint8_t locals[WF_MAX_LOCATIONS + 1]; // the reverse
  int array_count;
} wf_selector;

// v0 is what each pointer adds for its lane (program/abi.h), and v1 is 0.
enum { WF_LANE_OFFSET_VGPR, WF_ZERO_VGPR };

static inline wf_operand wf_sgprs(int first, int width) {
  return (wf_operand){
      .kind = WF_OPERAND_SGPR, .width = (uint8_t)width, .number = first};
}

static inline wf_operand wf_vgprs(int first, int width) {
  return (wf_operand){
      .kind = WF_OPERAND_VGPR, .width = (uint8_t)width, .number = first};
}

static inline wf_operand wf_constant(uint32_t word) {
  // The assembler takes -16 to -1 inline, and prints them so.
  return (wf_operand){.kind = WF_OPERAND_NUMBER,
                      .number = word >= (uint32_t)-16 ? (int64_t)(int32_t)word
                                                      : (int64_t)word};
}

// Appends to the last block. The first `writes` operands are written, and the
// others read.
wf_machine_instruction *wf_emit(wf_selector *s, wf_machine_kind kind,
                                const wf_opcode *opcode, int writes,
                                const wf_operand *operands, int count);
#define WF_EMIT(s, kind, op, writes, ...)                                      \
  wf_emit(s, kind, (s)->spelling->ops[op], writes,                             \
          (const wf_operand[]){__VA_ARGS__},                                   \
          WF_COUNT(((const wf_operand[]){__VA_ARGS__})))

// The first of `width` new registers, aligned as instructions want them.
int wf_take_sgprs(wf_selector *s, int width);
int wf_take_vgprs(wf_selector *s, int width);
// `*first`, which is set to new ones if it is 0.
int wf_reserve_vgprs(wf_selector *s, int *first, int width);
// VCC, EXEC or a saved EXEC, as wide as the wave.
wf_operand wf_mask(const wf_selector *s, int first);
wf_operand wf_value_operand(const wf_selector *s, wf_program_value value);
void wf_emit_move(wf_selector *s, int vgpr, wf_operand source);
// `second` is a VGPR. A carry goes to VCC.
void wf_emit_binary(wf_selector *s, wf_op op, int vgpr, wf_operand first,
                    wf_operand second);
// One of two pairs, taken in turn, so that stores overwrite each other's data.
int wf_temporary_pair(wf_selector *s);
wf_operand wf_value_in_vgpr(wf_selector *s, wf_program_value value);
// One of those past the program's own.
wf_program_value wf_work_register(wf_selector *s, int number);

void wf_load_arguments(wf_selector *s);
// The SGPRs that hold the argument, after loading it if need be.
wf_operand wf_argument_operand(wf_selector *s, const wf_argument *argument);
const wf_argument *wf_current_argument(const wf_selector *s);
// SGPRs that hold the address of a global's symbol; on gfx6, a descriptor.
wf_operand wf_symbol_operand(wf_selector *s, int location);
// SGPRs that hold the address of any symbol.
wf_operand wf_address_of(wf_selector *s, const char *prefix, const char *name);
// An SGPR that any statement may overwrite.
int wf_spare_sgpr(wf_selector *s);

// ---- flow.c

void wf_start_block(wf_selector *s, bool falls_through);
// The statement must last until its end.
void wf_select_opening(wf_selector *s, const wf_statement *statement);
void wf_select_else(wf_selector *s);
void wf_select_end(wf_selector *s);
// The named ones, as program/abi.h says.
void wf_set_up_barriers(wf_selector *s);
void wf_select_barrier(wf_selector *s, const wf_statement *statement);

// ---- address.c

// What an access adds to its base, in bytes.
typedef struct wf_access_offset {
  int vgpr; // on gfx6, the first of a pair
  int constant;
} wf_access_offset;

// The LDS array of a local, from 1.
int wf_lds_array(wf_selector *s, int location);
uint32_t wf_lds_address(wf_selector *s, int location);
// Unless the instruction `folds` a constant, that is added to the VGPR.
wf_access_offset wf_select_offset(wf_selector *s, const wf_statement *statement,
                                  bool folds);
wf_operand wf_base_operand(wf_selector *s, const wf_statement *statement);
wf_operand wf_flat_address(wf_selector *s, const wf_statement *statement,
                           wf_access_offset offset);
// The LDS side of a copy: in M0, or in the VGPR that this returns.
void wf_set_copy_m0(wf_selector *s, const wf_statement *statement);
wf_operand wf_copy_lds_operand(wf_selector *s, const wf_statement *statement);

// ---- memory.c

int wf_result_width(const wf_statement *statement); // in VGPRs
bool wf_reads_zero_vgpr(const wf_statement *statement);
// Whether the family does all of the access in one instruction.
bool wf_is_one_instruction(const wf_selector *s, const wf_statement *statement);
// Such an access, or a fence.
void wf_select_instruction(wf_selector *s, const wf_statement *statement);

// ---- expand.c

// Any access, or a fence.
void wf_select_memory(wf_selector *s, const wf_statement *statement);
void wf_select_arithmetic(wf_selector *s, const wf_statement *statement);

#endif
