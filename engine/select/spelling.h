// A family's opcodes, by what they do, looked up once.
#ifndef WF_SELECT_SPELLING_H
#define WF_SELECT_SPELLING_H

#include "graph/memory.h"
#include "isa/instruction.h"

typedef enum wf_op {
#define WF_OP(enumerator, ...) enumerator,
#define WF_RENAMED(...)
#include "select/opcodes.inc"
  WF_OP_COUNT
} wf_op;

// The memory opcodes of a unit: each wf_rmw, then these. Loads and stores come
// in five widths, from a byte up.
enum {
  WF_OP_CMPXCHG = WF_RMW_COUNT,
  WF_OP_LOADS,
  WF_OP_STORES = WF_OP_LOADS + 5,
  WF_MEMORY_OPS = WF_OP_STORES + 5
};

typedef struct wf_select_spelling {
  const wf_opcode *ops[WF_OP_COUNT];
  // By unit, operation, and whether an atomic returns. NULL if there is none.
  const wf_opcode *memory[WF_UNIT_DS + 1][WF_MEMORY_OPS][2];
} wf_select_spelling;

const wf_select_spelling *wf_new_spelling(wf_arena *arena, wf_family family);

#endif
