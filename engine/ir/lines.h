// Finding functions and instructions in the text of LLVM IR, so that it can be
// edited. What they mean is left to LLVM's own reader.
#ifndef WF_IR_LINES_H
#define WF_IR_LINES_H

#include "base/arena.h"

// Offsets are into the text.
typedef struct wf_ir_piece {
  enum {
    WF_PIECE_DEFINE,      // it ends just before the brace of its body
    WF_PIECE_INSTRUCTION, // it ends before any comment
  } kind;
  size_t start, end;
  int line;
  const char *opcode; // in the text, and not terminated
  // From the name of its !dbg attachment to the end of the value, or both 0.
  size_t debug_start, debug_end;
} wf_ir_piece;

typedef struct wf_ir_layout {
  WF_LIST(wf_ir_piece) pieces;
  long highest_metadata; // the N of a "!N"
  bool has_opaque_pointers, has_typed_pointers;
} wf_ir_layout;

wf_ir_layout wf_find_ir_layout(wf_arena *arena, const char *text);
bool wf_piece_is(const wf_ir_piece *piece, const char *opcode);

#endif
