// Debug information that is already there stays, so a label's scope is the
// function's own subprogram. A function that has none is given one, in a unit
// that emits nothing.
#include "ir/label.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

typedef struct labeller {
  wf_arena *arena;
  const char *text;
  size_t copied;
  wf_text out, metadata, replaced;
  long unit, next_number; // of metadata
  const char *scope;      // of the function: "!7"
  wf_labelled_ir result;
} labeller;

static void copy_to(labeller *l, size_t end) {
  wf_append_bytes(&l->out, l->text + l->copied, end - l->copied);
  l->copied = end;
}

// "!7", or NULL for a node that is written out in place.
static const char *attached_node(const labeller *l, const wf_ir_piece *piece) {
  size_t start = piece->debug_end;
  while (start && isdigit((unsigned char)l->text[start - 1]))
    start--;
  return start && start < piece->debug_end && l->text[start - 1] == '!'
             ? wf_copy_text(l->arena, l->text + start - 1,
                            piece->debug_end - start + 1)
             : NULL;
}

// Keeps the newlines of what it replaces.
static void attach(labeller *l, const wf_ir_piece *piece, const char *joint,
                   const char *node) {
  copy_to(l, piece->debug_end ? piece->debug_start : piece->end);
  wf_appendf(&l->out, "%s!dbg %s ", piece->debug_end ? "" : joint, node);
  for (; l->copied < piece->debug_end; l->copied++)
    if (l->text[l->copied] == '\n')
      wf_append(&l->out, "\n");
}

static void label_function(labeller *l, const wf_ir_piece *piece) {
  *WF_PUSH(l->arena, &l->result.function_lines) = piece->line;
  l->scope = attached_node(l, piece);
  if (l->scope)
    return;
  l->scope = wf_format(l->arena, "!%ld", l->next_number++);
  wf_appendf(&l->metadata,
             "%s = distinct !DISubprogram(name: \"f\", file: !%ld, type: !%ld, "
             "spFlags: DISPFlagDefinition, unit: !%ld)\n",
             l->scope, l->unit + 1, l->unit + 2, l->unit);
  attach(l, piece, " ", l->scope);
}

static bool takes_label(const labeller *l, const wf_ir_piece *piece) {
  static const char *const opcodes[] = {
      "load", "store", "atomicrmw", "cmpxchg", "fence", "call", "ret"};
  static const char debug_call[] = "@llvm.dbg.";
  for (int i = 0; i < WF_COUNT(opcodes); i++)
    if (wf_piece_is(piece, opcodes[i]))
      return !memmem(l->text + piece->start, piece->end - piece->start,
                     debug_call, strlen(debug_call));
  return false;
}

static void label_instruction(labeller *l, const wf_ir_piece *piece) {
  const char *old = attached_node(l, piece);
  if (old) {
    wf_appendf(&l->replaced, "%s%s", l->replaced.length ? ", " : "", old);
    *WF_PUSH(l->arena, &l->result.replaced_lines) = piece->line;
  }
  attach(l, piece, ", ",
         wf_format(l->arena, "!DILocation(line: %d, column: %d, scope: %s)",
                   piece->line, WF_LABEL_COLUMN, l->scope));
}

wf_labelled_ir wf_label_ir(wf_arena *arena, const char *text,
                           const wf_ir_layout *layout) {
  labeller l = {.arena = arena,
                .text = text,
                .out = {.arena = arena},
                .metadata = {.arena = arena},
                .replaced = {.arena = arena},
                .unit = layout->highest_metadata + 1,
                .next_number = layout->highest_metadata + 5};
  for (int i = 0; i < layout->pieces.count; i++) {
    const wf_ir_piece *piece = &layout->pieces.items[i];
    if (piece->kind == WF_PIECE_DEFINE)
      label_function(&l, piece);
    else if (takes_label(&l, piece))
      label_instruction(&l, piece);
  }
  copy_to(&l, strlen(text));
  wf_appendf(&l.out,
             "\n%s!llvm.dbg.cu = !{!%ld}\n"
             "!%ld = distinct !DICompileUnit(language: DW_LANG_C, file: !%ld, "
             "emissionKind: NoDebug)\n"
             "!%ld = !DIFile(filename: \"label\", directory: \"\")\n"
             "!%ld = !DISubroutineType(types: !{})\n"
             "!" WF_REPLACED_LOCATIONS " = !{%s}\n",
             wf_text_string(&l.metadata), l.unit, l.unit, l.unit + 1,
             l.unit + 1, l.unit + 2, wf_text_string(&l.replaced));
  if (!strstr(text, "!\"Debug Info Version\""))
    wf_appendf(&l.out,
               "!llvm.module.flags = !{!%ld}\n"
               "!%ld = !{i32 2, !\"Debug Info Version\", i32 3}\n",
               l.unit + 3, l.unit + 3);
  l.result.text = l.out.data;
  return l.result;
}
