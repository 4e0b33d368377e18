// IR and MIR are boiled down to the same few words for each operation, so that
// the states on either side of instruction selection can be compared.
#include "llc/history.h"

#include "base/text.h"
#include "program/program.h"
#include <string.h>

// The first row whose sign is in a line applies.
static const struct {
  const char *sign, *operation; // NULL is none of the program's
} line_kinds[] = {
    {"invariant", NULL},
    {"addrspace(4)", NULL},
    {"addrspace 4)", NULL},
    {"addrspace 5)", NULL},
    {"BUNDLE", NULL},
    {"  fence ", "fence"},
    {"_FENCE ", "fence"},
    {".load.lds(", "dma"},
    {"_LDS_", "dma"},
    {" atomicrmw ", "atomic"},
    {" cmpxchg ", "atomic"},
    {".buffer.atomic.", "atomic"},
    {"load store ", "atomic"},
    {"S_LOAD_", "scalar load"},
    {" = load ", "load"},
    {".buffer.load.", "load"},
    {".image.", "load"},
    {"  store ", "store"},
    {".buffer.store.", "store"},
};

static const char *operation_of(const char *line) {
  for (int i = 0; i < WF_COUNT(line_kinds); i++)
    if (strstr(line, line_kinds[i].sign))
      return line_kinds[i].operation;
  const char *memory = strstr(line, " :: ");
  if (!memory)
    return NULL;
  return strstr(memory, "load ") ? "load" : "store";
}

// MIR gives a fence's ordering as a number, so a fence is shown without it.
static const char *describe(wf_arena *arena, const char *line) {
  const char *operation = operation_of(line);
  if (!operation)
    return NULL;
  if (strcmp(operation, "fence") == 0)
    return strstr(line, "mmra") ? "tagged fence" : operation;
  const char *ordering = "";
  const char *earliest = line + strlen(line);
  for (int i = WF_UNORDERED; i < WF_ORDERING_COUNT; i++) {
    const char *word =
        wf_format(arena, " %s", wf_ordering_name((wf_ordering)i));
    const char *at = strstr(line, word);
    if (at && at < earliest) {
      earliest = at;
      ordering = word;
    }
  }
  // A buffer intrinsic says it with bit 31 of its last operand. Some releases
  // mark every DMA volatile.
  bool is_volatile =
      (strstr(line, "volatile ") ||
       (strstr(line, ".buffer.") && strstr(line, "i32 -21474836"))) &&
      strcmp(operation, "dma") != 0;
  return wf_format(arena, "%s%s%s", is_volatile ? "volatile " : "", operation,
                   ordering);
}

// False if the text from `at` to `end` does not hold the function.
static bool read_operations(wf_arena *arena, const char *at, const char *end,
                            const char *function, wf_strings *operations) {
  const char *defined = wf_format(arena, " @%s(", function);
  const char *machine =
      wf_format(arena, "# Machine code for function %s:", function);
  bool inside = false;
  for (size_t length = 0; at < end; at += length + 1) {
    length = strcspn(at, "\n");
    const char *line = wf_copy_text(arena, at, length);
    if (inside &&
        (line[0] == '}' || wf_starts_with(line, "# End machine code")))
      return true;
    const char *operation = inside ? describe(arena, line) : NULL;
    if (operation)
      *WF_PUSH(arena, operations) = operation;
    inside |= wf_starts_with(line, machine) ||
              (wf_starts_with(line, "define ") && strstr(line, defined));
  }
  return false;
}

static int count_of(const wf_strings *operations, const char *operation) {
  int count = 0;
  for (int i = 0; i < operations->count; i++)
    count += strcmp(operations->items[i], operation) == 0;
  return count;
}

static void add_if_changed(wf_arena *arena, wf_pass_history *history,
                           wf_pass_state state) {
  const wf_strings *before = &history->items[history->count - 1].operations;
  bool changed = before->count != state.operations.count;
  for (int i = 0; i < before->count; i++) {
    const char *operation = before->items[i];
    changed = changed || strcmp(operation, state.operations.items[i]) != 0;
    bool plain = strcmp(operation, "load") == 0 ||
                 strcmp(operation, "store") == 0 ||
                 strcmp(operation, "scalar load") == 0;
    state.weakens |= !plain && count_of(&state.operations, operation) <
                                   count_of(before, operation);
  }
  state.scalarizes = count_of(&state.operations, "scalar load") >
                     count_of(before, "scalar load");
  if (changed)
    *WF_PUSH(arena, history) = state;
}

wf_pass_history wf_read_pass_history(wf_arena *arena, const char *ir,
                                     const char *dumps, const char *function) {
  wf_pass_history history = {0};
  wf_pass_state input = {0};
  read_operations(arena, ir, ir + strlen(ir), function, &input.operations);
  *WF_PUSH(arena, &history) = input;
  // "*** IR Dump After Code sinking (sink) ***"
  const char *heading = "*** IR Dump After ";
  for (const char *at = strstr(dumps, heading), *next; at; at = next) {
    next = strstr(at + 1, heading);
    const char *name = memrchr(at, '(', strcspn(at, "\n"));
    if (!name)
      continue;
    wf_pass_state state = {
        .pass = wf_copy_text(arena, name + 1, strcspn(name + 1, ")\n"))};
    if (read_operations(arena, at, next ? next : at + strlen(at), function,
                        &state.operations))
      add_if_changed(arena, &history, state);
  }
  return history;
}
