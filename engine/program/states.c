// Projects outcomes on the condition, and words them.
#include "program/states.h"

#include <stdlib.h>
#include <string.h>

typedef struct column {
  const char *label;
  int slot;   // or -1 for a register that is never assigned
  int thread; // WF_MAX_THREADS for memory, which comes last
} column;

typedef WF_LIST(column) columns;

static const int64_t undefined_value = INT64_MAX;

static void add_column(wf_arena *arena, columns *list, column added) {
  for (int i = 0; i < list->count; i++)
    if (!strcmp(list->items[i].label, added.label))
      return;
  *WF_PUSH(arena, list) = added;
}

static column slot_column(wf_arena *arena, const wf_launch *launch, int index) {
  const wf_slot *slot = &launch->slots.items[index];
  wf_text label = {.arena = arena};
  wf_print_slot(&label, launch, index);
  return (column){wf_text_string(&label), index,
                  slot->kind == WF_SLOT_MEMORY ? WF_MAX_THREADS : slot->thread};
}

static int compare_columns(const void *a, const void *b) {
  const column *first = a;
  const column *second = b;
  if (first->thread != second->thread)
    return first->thread - second->thread;
  return strverscmp(first->label, second->label);
}

static columns choose_columns(wf_arena *arena, const wf_program *program,
                              const wf_launch *launch) {
  columns list = {0};
  const wf_condition *condition = program->condition;
  for (int i = 0; !condition && i < launch->slots.count; i++)
    *WF_PUSH(arena, &list) = slot_column(arena, launch, i);
  for (int i = 0; condition && i < condition->terms.count; i++) {
    const wf_term *term = &condition->terms.items[i];
    int slot = wf_term_slot(launch, term);
    if (term->kind == WF_TERM_MEMORY)
      add_column(arena, &list, slot_column(arena, launch, slot));
    if (term->kind != WF_TERM_REGISTER)
      continue;
    wf_text label = {.arena = arena};
    wf_print_term_owner(&label, program, term);
    wf_append(&label,
              term->name ? term->name : wf_format(arena, "r%d", term->index));
    add_column(arena, &list, (column){label.data, slot, term->thread});
  }
  if (list.count)
    qsort(list.items, (size_t)list.count, sizeof *list.items, compare_columns);
  return list;
}

// A row starts with its length.
static int compare_rows(const void *a, const void *b) {
  const int64_t *first = a;
  const int64_t *second = b;
  for (int64_t i = 1; i <= first[0]; i++)
    if (first[i] != second[i])
      return first[i] < second[i] ? -1 : 1;
  return 0;
}

static void fill_row(int64_t *row, const columns *shown, wf_outcome outcome) {
  *row++ = shown->count;
  for (int i = 0; i < shown->count; i++) {
    int slot = shown->items[i].slot;
    if (slot >= 0)
      row[i] = outcome.undefined && outcome.undefined[slot]
                   ? undefined_value
                   : (int32_t)outcome.values[slot];
  }
}

static const char *word_row(wf_arena *arena, const columns *shown,
                            const int64_t *values) {
  wf_text line = {.arena = arena};
  for (int i = 0; i < shown->count; i++) {
    wf_appendf(&line, "%s%s=", i ? " " : "", shown->items[i].label);
    if (values[i] == undefined_value)
      wf_append(&line, "undef;");
    else
      wf_appendf(&line, "%d;", (int)values[i]);
  }
  return wf_text_string(&line);
}

wf_strings wf_list_states(wf_arena *arena, const wf_program *program,
                          const wf_launch *launch,
                          const wf_outcomes *outcomes) {
  columns shown = choose_columns(arena, program, launch);
  size_t width = (size_t)shown.count + 1;
  size_t count = (size_t)outcomes->count;
  int64_t *rows = WF_NEW(arena, int64_t, count *width);
  for (size_t i = 0; i < count; i++)
    fill_row(&rows[i * width], &shown, outcomes->items[i]);
  qsort(rows, count, width * sizeof *rows, compare_rows);
  wf_strings lines = {0};
  for (const int64_t *row = rows; row < rows + count * width; row += width)
    if (row == rows || compare_rows(row - width, row))
      *WF_PUSH(arena, &lines) = word_row(arena, &shown, row + 1);
  return lines;
}
