// Between the two ends, only what waits, acts on a cache or steers is shown,
// and of a long path only the start and the finish.
#include "validate/excerpt.h"

#include "reports/code.h"

enum { SHOWN_AT_EACH_END = 8 };

typedef struct excerpt {
  wf_arena *arena;
  const wf_function *code;
  const wf_edits *repair;
  wf_strings *lines;
} excerpt;

static bool is_edited(const excerpt *e, int at) {
  for (int i = 0; i < e->repair->count; i++)
    if (e->repair->items[i].place.instruction == at)
      return true;
  return false;
}

static bool matters(const excerpt *e, int at, int before) {
  const wf_opcode *opcode = e->code->instructions.items[at].opcode;
  if (opcode->unit == WF_UNIT_LABEL)
    return at != before + 1 &&
           e->code->instructions.items[before].opcode->unit == WF_UNIT_CONTROL;
  return opcode->unit == WF_UNIT_WAIT || opcode->unit == WF_UNIT_CONTROL ||
         opcode->verb == WF_VERB_CACHE;
}

static void add_edits(const excerpt *e, int at, unsigned kind) {
  for (int i = 0; i < e->repair->count; i++)
    if (e->repair->items[i].place.instruction == at &&
        e->repair->items[i].kind == kind)
      *WF_PUSH(e->arena, e->lines) = wf_format(
          e->arena, "+   %s",
          wf_instruction_text(e->arena, &e->repair->items[i].instruction));
}

static void add_instruction(const excerpt *e, int at, bool with_edits,
                            bool offends) {
  if (with_edits)
    add_edits(e, at, WF_EDIT_INSERT_BEFORE);
  if (at == e->code->instructions.count)
    return;
  const wf_instruction *instruction = &e->code->instructions.items[at];
  int index = e->lines->count;
  *WF_PUSH(e->arena, e->lines) = NULL;
  if (with_edits)
    add_edits(e, at, WF_EDIT_REPLACE);
  e->lines->items[index] = wf_format(
      e->arena, "%c %s%s%s", e->lines->count > index + 1 ? '-' : ' ',
      instruction->opcode->unit == WF_UNIT_LABEL ? "" : "  ",
      wf_instruction_text(e->arena, instruction), offends ? "  " WF_MARK : "");
}

// Whether instructions that are not shown lie between two that are.
static bool has_gap(const wf_function *code, int from, int to) {
  const wf_instruction *all = code->instructions.items;
  if (to < code->instructions.count && all[to].opcode->unit == WF_UNIT_LABEL)
    return false; // A branch leads there.
  from++;
  while (from < to && all[from].opcode->unit == WF_UNIT_LABEL)
    from++;
  return from != to;
}

static void describe_repair(const excerpt *e, wf_strings *sentences) {
  for (int i = 0; i < e->repair->count; i++) {
    const wf_edit *edit = &e->repair->items[i];
    const char *added = wf_instruction_text(e->arena, &edit->instruction);
    const char *there =
        edit->place.instruction < e->code->instructions.count
            ? wf_instruction_text(
                  e->arena,
                  &e->code->instructions.items[edit->place.instruction])
            : "the end";
    *WF_PUSH(e->arena, sentences) =
        edit->kind == WF_EDIT_REPLACE
            ? wf_format(e->arena, "Replace `%s` with `%s`.", there, added)
            : wf_format(e->arena, "Insert `%s` before `%s`.", added, there);
  }
}

void wf_excerpt_fault(wf_arena *arena, const wf_function *code,
                      const wf_indexes *path, const wf_edits *repair,
                      wf_function_fault *fault) {
  excerpt e = {arena, code, repair, &fault->listing};
  wf_indexes shown = {0};
  for (int i = 0; i < path->count; i++)
    if (i == 0 || i == path->count - 1 || is_edited(&e, path->items[i]) ||
        matters(&e, path->items[i], path->items[i - 1]))
      *WF_PUSH(arena, &shown) = path->items[i];
  for (int i = 0, last = -1; i < shown.count; i++) {
    int at = shown.items[i];
    if (i >= SHOWN_AT_EACH_END && i < shown.count - SHOWN_AT_EACH_END &&
        !is_edited(&e, at))
      continue;
    if (last >= 0 && (last != i - 1 || has_gap(code, shown.items[last], at)))
      *WF_PUSH(arena, &fault->listing) = "    ...";
    bool comes_again =
        i == 0 && shown.count > 1 && at == shown.items[shown.count - 1];
    add_instruction(&e, at, !comes_again, i == shown.count - 1);
    last = i;
  }
  describe_repair(&e, &fault->repair);
}
