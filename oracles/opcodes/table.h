// The table of opcode classes: all that the oracles know of an instruction from
// its mnemonic. classes.h looks an instruction up in it.
#ifndef WF_OPCODES_TABLE_H
#define WF_OPCODES_TABLE_H

#include "opcodes/queues.h"
#include "opcodes/shape.h"

// Registers that an instruction can use without naming them.
enum {
  WF_IMPLICIT_VCC = 1 << 0,
  WF_IMPLICIT_SCC = 1 << 1,
  WF_IMPLICIT_EXEC = 1 << 2,
  WF_IMPLICIT_M0 = 1 << 3,
};

// Operands are numbered as written, and those that are no results are read.
typedef struct wf_roles {
  uint8_t results;       // a bit for each operand that is written
  uint8_t updates;       // those of the results that are read as well
  uint8_t reads, writes; // implicit registers
} wf_roles;

typedef enum wf_control {
  WF_CONTROL_UNEXPLAINED, // the function is not checked
  WF_CONTROL_NEXT,
  WF_CONTROL_BRANCH, // to its last operand, or on
  WF_CONTROL_JUMP,   // to its last operand
  WF_CONTROL_JUMP_TO_REGISTER,
  WF_CONTROL_CALL,
  WF_CONTROL_TRAP, // it comes back, unless it is llvm.trap's
  WF_CONTROL_END,
} wf_control;

enum {
  // ---- Memory.
  WF_CLASS_READS_MEMORY = 1 << 0,
  WF_CLASS_WRITES_MEMORY = 1 << 1,
  WF_CLASS_ACTS_ON_CACHE = 1 << 2,
  // It has results only with glc, sc0 or a RETURN hint.
  WF_CLASS_RETURNS_IF_ASKED = 1 << 3,
  // With `lds` it is a DMA, and has no result.
  WF_CLASS_TAKES_LDS_BIT = 1 << 4,
  // Its data is one half of a register.
  WF_CLASS_LOW_HALF = 1 << 5,
  WF_CLASS_HIGH_HALF = 1 << 6,
  WF_CLASS_MAY_POINT_SAMPLE = 1 << 7,
  WF_CLASS_UNREPLAYABLE = 1 << 8,

  // ---- LDS addresses. Without these, that of a ds instruction is its first
  // source plus the offset, and that of a DMA is M0 plus the offset.
  WF_CLASS_TWO_ADDRESSES = 1 << 9,       // offsets count elements
  WF_CLASS_STRIDE_64 = 1 << 10,          // or 64 elements
  WF_CLASS_LDS_ADDRESS_FIRST = 1 << 11,  // a DMA's is its first operand
  WF_CLASS_LDS_ADDRESS_HIDDEN = 1 << 12, // no operand gives it

  // ---- Waits.
  WF_CLASS_JOINT_WAIT = 1 << 13, // s_waitcnt, with its three fields
  WF_CLASS_HAS_WAIT_EXP = 1 << 14,
  WF_CLASS_DRAINS_XCNT = 1 << 15,

  // ---- Registers other than those named.
  WF_CLASS_INDEXES_RESULT = 1 << 16, // it writes any of its result's file
  WF_CLASS_INDEXES_SOURCE = 1 << 17,
  WF_CLASS_RENUMBERS_VGPRS = 1 << 18, // in the instructions after it
  WF_CLASS_SETS_BANKS = 1 << 19,      // s_set_vgpr_msb
  // v_cmpx, which in some families writes no mask but EXEC.
  WF_CLASS_COMPARES_TO_EXEC = 1 << 20,

  // ---- It adds the number of lower lanes in this half of a mask.
  WF_CLASS_COUNTS_LOW_LANES = 1 << 21,
  WF_CLASS_COUNTS_HIGH_LANES = 1 << 22,
  // ---- Expert scheduling mode.
  WF_CLASS_ALU_WAIT = 1 << 23,
  WF_CLASS_COUNTS_TWICE = 1 << 24, // on va_vdst
  // ---- Arithmetic that has no meaning for the lane executor.
  WF_CLASS_SWAPS = 1 << 25,
  WF_CLASS_SHIFTS_AND_ADDS = 1 << 26, // by the number in its name
};

typedef struct wf_opcode_class {
  // Mnemonics without their encoding: alternatives for fnmatch's FNM_EXTMATCH,
  // separated by '|'. The first row that matches decides.
  const char *names;
  wf_control control;
  wf_roles roles;
  // The roles when it has just `short_count` operands, if that is not 0.
  wf_roles short_roles;
  int short_count;
  wf_traffic traffic; // before its bits and operands are looked at
  unsigned traits;
  wf_meaning meaning; // with no type where each name ends in its own
} wf_opcode_class;

// Row 0 has no names, and stands for whatever no other row explains.
extern const wf_opcode_class wf_opcode_classes[];
extern const int wf_opcode_class_count;

#endif
