// What the parts of instruction selection share.
#ifndef WF_SELECT_SELECTOR_H
#define WF_SELECT_SELECTOR_H

#include "program/abi.h"
#include "select/lowering.h"
#include "select/machine.h"
#include "select/spelling.h"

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

int wf_result_width(const wf_statement *statement); // in VGPRs
bool wf_reads_zero_vgpr(const wf_statement *statement);
// A statement that has a `location`, or a fence.
void wf_select_memory(wf_selector *s, const wf_statement *statement);

#endif
