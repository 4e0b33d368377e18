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
    index[slot] = (wf_index_slot){opcode->hash, row};
    fprintf(file, "    [%u] = {0x%016" PRIx64 ", %d}, // %s\n", slot,
            opcode->hash, row, opcode->stem);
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
