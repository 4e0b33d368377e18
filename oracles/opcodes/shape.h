// What an opcode does to one lane's registers and to control: a shape, which is
// a pattern of operands, and the functions that fill it.
#ifndef WF_OPCODES_SHAPE_H
#define WF_OPCODES_SHAPE_H

#include "opcodes/word.h"

typedef enum wf_shape {
  WF_SHAPE_UNKNOWN,
  WF_SHAPE_NOTHING,

  WF_SHAPE_MOVE,
  WF_SHAPE_PACKED_MOVE,
  WF_SHAPE_SELECT,
  WF_SHAPE_COMPUTE, // d = second(first(a, b), c)
  WF_SHAPE_UPDATE,  // d = first(d, a)
  WF_SHAPE_SUM,     // with a carry out, and perhaps one in
  WF_SHAPE_WIDE_MULTIPLY_ADD,
  WF_SHAPE_FIELD,
  WF_SHAPE_TRUTH_TABLE,
  WF_SHAPE_COMPARE,
  WF_SHAPE_COMPARE_TO_EXEC,
  WF_SHAPE_SAVE_EXEC,
  WF_SHAPE_READ_LANE,
  WF_SHAPE_WRITE_LANE,
  WF_SHAPE_GET_PC,
  WF_SHAPE_GET_REGISTER,

  WF_SHAPE_BRANCH, // if first(`tested`, 0), or always
  WF_SHAPE_JUMP,   // to an address
  WF_SHAPE_CALL,
  WF_SHAPE_END,
  WF_SHAPE_BARRIER,
  WF_SHAPE_SIGNAL,
  WF_SHAPE_LEAVE,
  WF_SHAPE_INIT_BARRIER, // these two, of a named one
  WF_SHAPE_JOIN_BARRIER,
  WF_SHAPE_WAIT,
  WF_SHAPE_CACHE,
  WF_SHAPE_MESSAGE,
  WF_SHAPE_SET_REGISTER,
  WF_SHAPE_OUT,
  WF_SHAPE_LDS_ADDRESS,

  WF_SHAPE_LOAD,
  WF_SHAPE_STORE,
  WF_SHAPE_ATOMIC, // writes first(old, data)
  WF_SHAPE_COMPARE_SWAP,
  WF_SHAPE_DMA,
} wf_shape;

enum {
  WF_TRAIT_SWAPPED = 1 << 0,   // operands come in the other order
  WF_TRAIT_SETS_SCC = 1 << 1,  // to whether the result is not 0
  WF_TRAIT_JUNKS_SCC = 1 << 2, // sets it in a way that is not followed
  WF_TRAIT_CARRY_IN = 1 << 3,
  WF_TRAIT_SHORT = 1 << 4, // the last operand is a 16-bit immediate
  WF_TRAIT_PAIR = 1 << 5,  // two LDS accesses
  WF_TRAIT_STRIDE_64 = 1 << 6,
  WF_TRAIT_DESCRIPTOR = 1 << 7,    // a scalar load through one
  WF_TRAIT_ASYNC = 1 << 8,         // a DMA whose LDS address is an operand
  WF_TRAIT_OUTWARD = 1 << 9,       // a DMA from LDS
  WF_TRAIT_EXTENDS_SIGN = 1 << 10, // a narrow load
  WF_TRAIT_IS_FIRST = 1 << 11, // a signal sets SCC if it is the barrier's first
  WF_TRAIT_TENSOR = 1 << 12,   // a DMA whose operands are a descriptor
};

typedef struct wf_meaning {
  wf_shape shape;
  wf_alu first, second;
  unsigned traits;
  int tested; // the SGPR that a branch tests
  wf_type type;
} wf_meaning;

#endif
