// What the parts of instruction selection share.
#ifndef WF_SELECT_SELECTOR_H
#define WF_SELECT_SELECTOR_H

#include "program/abi.h"
#include "select/select.h"

// Opcodes by what they do. A MASK is as wide as the wave.
typedef enum wf_op {
  WF_OP_LABEL,
  WF_OP_OUT,
  WF_OP_USE,
  WF_OP_LDS,
  WF_OP_PIN,
  WF_OP_S_MOV,
  WF_OP_S_ADD,
  WF_OP_S_ADD_CARRY,
  WF_OP_S_ADD_64,
  WF_OP_S_SIGN_EXTEND,
  WF_OP_S_GET_PC,
  WF_OP_S_EQUAL,
  WF_OP_S_UNEQUAL,
  WF_OP_MASK_MOV,
  WF_OP_MASK_XOR,
  WF_OP_MASK_SAVE_EXEC,
  WF_OP_BRANCH,
  WF_OP_BRANCH_SCC,
  WF_OP_BRANCH_NO_LANES,
  WF_OP_END,
  WF_OP_BARRIER,
  WF_OP_BARRIER_LEAVE,
  WF_OP_V_MOV,
  WF_OP_V_SHIFT,
  WF_OP_V_ADD,
  WF_OP_V_ADD_CARRY,
  WF_OP_V_EQUAL,
  WF_OP_V_UNEQUAL,
  WF_OP_S_LOAD, // then 2, 4 and 8 words
  WF_OP_GLOBAL_DMA = WF_OP_S_LOAD + 4,
  WF_OP_SAMPLE,
  WF_OP_BVH,
  WF_OP_COUNT
} wf_op;

// The memory opcodes of a unit: each wf_rmw, then these.
enum { WF_OP_CMPXCHG = WF_RMW_COUNT, WF_OP_LOAD, WF_OP_STORE, WF_MEMORY_OPS };

struct wf_select_spelling {
  const wf_opcode *ops[WF_OP_COUNT];
  // By unit, operation, and whether an atomic returns.
  const wf_opcode *memory[WF_UNIT_DS + 1][WF_MEMORY_OPS][2];
};

enum { WF_LDS_ARRAY_BYTES = 256 };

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
  wf_kernel_arguments arguments;
  int *argument_sgprs; // 0 for one that is loaded at each use
  int sgprs, vgprs;    // the first free ones
  // Registers set aside when first needed, or 0.
  int spare_sgprs, temporary_vgprs, address_vgprs, ray_vgprs;
  int temporaries;                      // how many have been taken
  int trip_sgpr;                        // of the innermost loop
  uint16_t vgpr_of[WF_MAX_REGISTERS];   // 0 if the thread has no such register
  uint8_t array_of[WF_MAX_LOCATIONS];   // from 1, in order of first use
  uint8_t locals[WF_MAX_LOCATIONS + 1]; // the reverse
  int array_count;
} wf_selector;

// v0 is four times the lane's number, and v1 is 0.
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
// VCC, EXEC or a saved EXEC, as wide as the wave.
wf_operand wf_mask(const wf_selector *s, int first);
wf_operand wf_value_operand(const wf_selector *s, wf_program_value value);
void wf_emit_move(wf_selector *s, int vgpr, wf_operand source);

void wf_load_arguments(wf_selector *s);
// The SGPRs that hold the argument, after loading it if need be.
wf_operand wf_argument_operand(wf_selector *s, const wf_argument *argument);
const wf_argument *wf_current_argument(const wf_selector *s);
// SGPRs that hold the address of a global's symbol; on gfx6, a descriptor.
wf_operand wf_symbol_operand(wf_selector *s, int location);
// An SGPR that any statement may overwrite.
int wf_spare_sgpr(wf_selector *s);

// A statement that has a `location`, or a fence.
void wf_select_memory(wf_selector *s, const wf_statement *statement);

#endif
