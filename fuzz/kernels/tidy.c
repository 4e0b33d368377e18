// Blocks that are not reached go, then the phis that they fed, the labels that
// only one block falls into, and all that nothing names.
#include "kernels/tidy.h"

#include "base/map.h"
#include "reports/prose.h"

#include <string.h>

typedef struct text_block {
  const char *name; // with its sigil
  int label, end;   // lines
  bool reached;
  wf_strings predecessors;
} text_block;

typedef WF_LIST(text_block) text_blocks;

// "%name" of the line "name:", or NULL.
static const char *label_of(const wf_kernel_lines *lines, int at) {
  const char *line = lines->items[at] + strspn(lines->items[at], " ");
  size_t length = wf_name_length(line);
  return length && line[length] == ':' && !line[length + 1] &&
                 (!lines->is_mir || wf_starts_with(line, "bb."))
             ? wf_format(lines->arena, "%%%.*s", (int)length, line)
             : NULL;
}

static void reach(const wf_kernel_lines *lines, text_blocks *blocks,
                  text_block *from) {
  from->reached = true;
  for (int i = from->label; i < from->end; i++)
    for (int b = 0; strstr(lines->items[i], "label %") && b < blocks->count;
         b++) {
      text_block *to = &blocks->items[b];
      if (!wf_find_whole_name(lines->items[i], to->name))
        continue;
      *WF_PUSH(lines->arena, &to->predecessors) = from->name;
      if (!to->reached)
        reach(lines, blocks, to);
    }
}

static bool tidy_phi(wf_kernel_lines *lines, int at, const text_block *block) {
  wf_arena *arena = lines->arena;
  const char *line = lines->items[at], *first = strstr(line, " [ ");
  const char *name = wf_defined_value(arena, line), *only = NULL;
  wf_strings kept = {0};
  bool differs = false;
  for (const char *pair = first; pair; pair = strstr(pair + 1, " [ ")) {
    const char *close = strstr(pair, " ]");
    const char *from =
        close ? memrchr(pair, '%', (size_t)(close - pair)) : NULL;
    if (!from || from < pair + 5 ||
        !wf_has_word(&block->predecessors,
                     wf_copy_text(arena, from, (size_t)(close - from))))
      continue;
    *WF_PUSH(arena, &kept) =
        wf_copy_text(arena, pair, (size_t)(close + 2 - pair));
    const char *value =
        wf_copy_text(arena, pair + 3, (size_t)(from - pair - 5));
    if (!name || strcmp(value, name) == 0)
      continue;
    differs |= only && strcmp(only, value) != 0;
    only = value;
  }
  if (!only)
    return false;
  lines->items[at] = differs ? wf_format(arena, "%.*s%s", (int)(first - line),
                                         line, wf_joined(arena, &kept, ","))
                             : "";
  if (!differs)
    wf_replace_value(lines, at, name, only);
  return !differs;
}

// The line before `at` that has not been cut.
static int line_before(const wf_kernel_lines *lines, int at) {
  for (at--; at > 0 && !*lines->items[at]; at--)
    ;
  return at;
}

static bool tidy_blocks(wf_kernel_lines *lines, int first, int last) {
  text_blocks blocks = {0};
  for (int i = first + 1; i < last; i++) {
    if (label_of(lines, i))
      *WF_PUSH(lines->arena, &blocks) =
          (text_block){.name = label_of(lines, i), .label = i};
    if (blocks.count)
      blocks.items[blocks.count - 1].end = i + 1;
  }
  if (!blocks.count || line_before(lines, blocks.items->label) != first)
    return false;
  reach(lines, &blocks, blocks.items);
  bool changed = false;
  for (text_block *each = blocks.items; each < blocks.items + blocks.count;
       each++)
    for (int i = each->label; i < each->end; i++)
      if (!each->reached)
        lines->items[i] = "";
      else if (wf_starts_with(wf_opcode_of_line(lines->items[i]), "phi "))
        changed |= tidy_phi(lines, i, each);
  for (int b = blocks.count - 1; b > 0; b--) {
    const text_block *each = &blocks.items[b];
    int jump = line_before(lines, each->label);
    if (each->predecessors.count != 1 ||
        strcmp(wf_opcode_of_line(lines->items[jump]),
               wf_format(lines->arena, "br label %s", each->name)) != 0)
      continue;
    lines->items[jump] = lines->items[each->label] = "";
    wf_replace_value(lines, jump, each->name, each->predecessors.items[0]);
    changed = true;
  }
  return changed;
}

// How many lines have each name that starts with one of the sigils.
static wf_map count_names(const wf_kernel_lines *lines, int first, int last,
                          const char *sigils) {
  typedef struct mention {
    int lines, last_line;
  } mention;
  wf_map counts = {0};
  for (int i = first; i <= last; i++)
    for (const char *at = lines->items[i]; (at = strpbrk(at, sigils)); at++) {
      mention *seen = WF_MAP_GET(lines->arena, &counts, at,
                                 1 + wf_name_length(at + 1), mention);
      seen->lines += !seen->lines || seen->last_line != i;
      seen->last_line = i;
    }
  return counts;
}

static bool is_unused(const wf_map *counts, const char *name) {
  const int *count = wf_map_find(counts, name, 1 + wf_name_length(name + 1));
  return count && *count == 1;
}

static bool drop_values(wf_kernel_lines *lines, int first, int last) {
  wf_map counts = count_names(lines, first, last, "%");
  bool changed = false;
  for (int i = first + 1; i < last; i++)
    if (wf_is_pure_line(lines->items[i]) &&
        is_unused(&counts, strchr(lines->items[i], '%'))) {
      lines->items[i] = "";
      changed = true;
    }
  return changed;
}

static void drop_arguments(wf_kernel_lines *lines, int first, int last) {
  wf_map counts = count_names(lines, first, last, "%");
  const char *line = lines->items[first];
  const char *open = strchr(strchr(line, '@'), '('), *start = open, *at = open;
  wf_strings kept = {0};
  for (int depth = 0; at && *at; at++) {
    depth += (strchr("([{<", *at) != NULL) - (strchr(")]}>", *at) != NULL);
    if (depth > 1 || (depth == 1 && *at != ','))
      continue;
    start += strspn(start, "(, ");
    const char *name = memrchr(start, '%', (size_t)(at - start));
    if (!name || !is_unused(&counts, name))
      *WF_PUSH(lines->arena, &kept) =
          wf_copy_text(lines->arena, start, (size_t)(at - start));
    start = at;
    if (!depth)
      break;
  }
  if (at && *at)
    lines->items[first] =
        wf_format(lines->arena, "%.*s(%s%s", (int)(open - line), line,
                  wf_joined(lines->arena, &kept, ", "), at);
}

// Declarations, variables, metadata and attribute groups.
static bool drop_globals(wf_kernel_lines *lines) {
  wf_map counts = count_names(lines, 0, lines->count - 1, "@!#");
  bool changed = false;
  for (int i = 0; i < lines->count; i++) {
    const char *line = lines->items[i];
    const char *name = wf_starts_with(line, "declare")      ? strchr(line, '@')
                       : wf_starts_with(line, "attributes") ? strchr(line, '#')
                       : *line == '@' || (*line == '!' && line[1] <= '9')
                           ? line
                           : NULL;
    if (name && is_unused(&counts, name)) {
      lines->items[i] = "";
      changed = true;
    }
  }
  return changed;
}

static bool falls_through(const char *line) {
  return !strstr(line, "S_BRANCH") && !strstr(line, "S_ENDPGM") &&
         !strstr(line, "_return") && !strstr(line, "RETURN");
}

// Whether some line that is reached, as `live` has it, names the label.
static bool is_branched_to(const wf_kernel_lines *lines, const bool *live,
                           const char *name) {
  for (int i = 0; i < lines->count; i++)
    if (live[i] && wf_find_whole_name(lines->items[i], name))
      return true;
  return false;
}

// A label that no branch names goes if control falls into it, and otherwise its
// block goes too.
static void tidy_machine(wf_kernel_lines *lines) {
  bool *live = WF_NEW(lines->arena, bool, lines->count);
  for (bool changed = true, flows = true; changed;) {
    changed = false;
    for (int i = 0; i < lines->count; i++) {
      const char *line = lines->items[i], *name = label_of(lines, i);
      flows |= (*line && *line != ' ') ||
               (wf_starts_with(line, "  bb.") &&
                (!name || is_branched_to(lines, live, name)));
      changed |= flows && !live[i];
      live[i] = flows;
      flows &= falls_through(line);
    }
  }
  for (int i = 1; i < lines->count; i++) {
    const char *name = label_of(lines, i),
               *before = lines->items[line_before(lines, i)];
    if (!live[i] || (name && !is_branched_to(lines, live, name) &&
                     !strstr(before, "BRANCH") && !strstr(before, "body:")))
      lines->items[i] = "";
  }
}

void wf_tidy_lines(wf_kernel_lines *lines) {
  if (lines->is_mir) {
    tidy_machine(lines);
    return;
  }
  wf_map counts = count_names(lines, 0, lines->count - 1, "@");
  for (int i = 0, first, last; i < lines->count; i++) {
    const char *line = lines->items[i];
    if (!wf_starts_with(line, "define") || !wf_ends_with(line, "{") ||
        !strchr(line, '@'))
      continue;
    wf_function_around(lines, i, &first, &last);
    while (tidy_blocks(lines, first, last) || drop_values(lines, first, last))
      ;
    if (is_unused(&counts, strchr(line, '@')))
      drop_arguments(lines, first, last);
  }
  while (drop_globals(lines))
    ;
}
