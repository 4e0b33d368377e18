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

// The memory opcodes of a unit: each wf_rmw, then these.
enum {
  WF_OP_CMPXCHG = WF_BASIC_RMW_COUNT,
  WF_OP_LOAD,
  WF_OP_STORE,
  WF_MEMORY_OPS
};

typedef struct wf_select_spelling {
  const wf_opcode *ops[WF_OP_COUNT];
  // By unit, operation, and whether an atomic returns.
  const wf_opcode *memory[WF_UNIT_DS + 1][WF_MEMORY_OPS][2];
} wf_select_spelling;

const wf_select_spelling *wf_new_spelling(wf_arena *arena, wf_family family);

#endif
