// A step of the build: matches every known mnemonic against the table's rows,
// and writes the index as C to the file that it is given.
#include "opcodes/index.h"
#include "opcodes/table.h"

#include "base/text.h"

#include <assert.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

static const struct {
  const char *name;
  unsigned families;
} mnemonics[] = {
    // No instructions, but opcodes all the same.
    {WF_LABEL_OPCODE, 0}, {"out", 0}, {"use", 0}, {"lds", 0}, {"pin", 0},
#include "isa/mnemonics.inc"
};

static_assert(2 * WF_COUNT(mnemonics) < WF_INDEX_SLOTS, "probes stay short");

static int first_match(const char *const *patterns, const char *name) {
  for (int row = 1; row < wf_opcode_class_count; row++)
    if (fnmatch(patterns[row], name, FNM_EXTMATCH) == 0)
      return row;
  return 0;
}

// The pipes of the vector ALU, which complete in no order with each other
// (#170319). llc 22 shows the members of each by the counts that it waits for.
static wf_queue pipe_of(const char *name) {
  static const struct {
    const char *names;
    wf_queue pipe;
  } pipes[] = {
      {"v_wmma_@(ld_scale*|f32_16x16x4_f32)", WF_QUEUE_CORE_ALU},
      {"v_@(wmma|swmmac|dot[248])_*", WF_QUEUE_MATRIX_ALU},
      {"v_?(s_)@(exp|log|rcp|rsq|sqrt|sin|cos|tanh)_*",
       WF_QUEUE_TRANSCENDENTAL_ALU},
      {"v_*_f64*", WF_QUEUE_DOUBLE_ALU},
  };
  for (int i = 0; i < WF_COUNT(pipes); i++)
    if (fnmatch(pipes[i].names, name, FNM_EXTMATCH) == 0)
      return pipes[i].pipe;
  return WF_QUEUE_CORE_ALU;
}

static void write_index(wf_arena *arena, FILE *file) {
  const char **patterns = WF_NEW(arena, const char *, wf_opcode_class_count);
  for (int row = 0; row < wf_opcode_class_count; row++)
    patterns[row] = wf_format(arena, "@(%s)", wf_opcode_classes[row].names);
  wf_index_slot *index = WF_NEW(arena, wf_index_slot, WF_INDEX_SLOTS);
  fputs("#include \"opcodes/index.h\"\n"
        "const wf_index_slot wf_opcode_index[WF_INDEX_SLOTS] = {\n",
        file);
  for (int i = 0; i < WF_COUNT(mnemonics); i++) {
    const wf_opcode *opcode = wf_opcode_named(arena, mnemonics[i].name);
    int row = first_match(patterns, opcode->stem);
    if (!row)
      continue;
    unsigned slot = wf_find_index_slot(index, opcode->hash);
    assert(!index[slot].row); // No two mnemonics have one hash.
    index[slot] =
        (wf_index_slot){opcode->hash, row, (int)pipe_of(opcode->stem)};
    fprintf(file, "    [%u] = {0x%016" PRIx64 ", %d, %d}, // %s\n", slot,
            opcode->hash, row, index[slot].pipe, opcode->stem);
  }
  fputs("};\n", file);
}

int main(int count, char **arguments) {
  assert(count == 2);
  const char *path = arguments[count - 1];
  FILE *file = fopen(path, "w");
  if (file) {
    wf_arena *arena = wf_arena_new();
    write_index(arena, file);
    wf_arena_free(arena);
  }
  if (file && fclose(file) == 0)
    return 0;
  perror(path);
  return 1;
}
