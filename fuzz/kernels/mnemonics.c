// The names are those that the assembler takes.
#include "kernels/mnemonics.h"

static const struct {
  const char *name;
  unsigned families;
} mnemonics[] = {
#include "isa/mnemonics.inc"
};

const wf_strings *wf_mnemonics_by_row(wf_arena *arena, wf_family family) {
  wf_strings *rows = WF_NEW(arena, wf_strings, wf_opcode_class_count);
  wf_arena *scratch = wf_arena_new();
  for (int i = 0; i < WF_COUNT(mnemonics); i++) {
    if (!(mnemonics[i].families >> family & 1))
      continue;
    const wf_opcode *opcode = wf_opcode_named(scratch, mnemonics[i].name);
    wf_strings *row = &rows[wf_class_of(opcode) - wf_opcode_classes];
    *WF_PUSH(arena, row) = mnemonics[i].name;
  }
  wf_arena_free(scratch);
  return rows;
}
