// Listing a kernel's edits by its lines, and making them.
#include "kernels/edit.h"

#include "kernels/tidy.h"
#include "llc/flags.h"

#include <string.h>

typedef struct lister {
  wf_kernel_lines lines;
  wf_kernel_edits edits;
} lister;

static void offer(lister *l, unsigned kind, int line, const char *words) {
  *WF_PUSH(l->lines.arena, &l->edits) = (wf_kernel_edit){kind, line, words};
}

static const char *name_at(const lister *l, const char *sigil) {
  return wf_copy_text(l->lines.arena, sigil, 1 + wf_name_length(sigil + 1));
}

static bool ends_function(const char *line) {
  return strstr(line, "S_ENDPGM") || strstr(line, "_return") ||
         strstr(line, "RETURN");
}

static void list_coarse(lister *l, int at) {
  const char *line = l->lines.items[at], *opcode = wf_opcode_of_line(line);
  const char *result = wf_defined_value(l->lines.arena, line);
  if (wf_starts_with(opcode, "br i1")) {
    for (const char *to = line; (to = strstr(to, "label %")); to++)
      offer(l, WF_CUT_BRANCH, at, name_at(l, to + strlen("label ")));
  } else if (!wf_is_pure_line(line) && !strstr(line, "label %") &&
             !wf_starts_with(opcode, "ret") &&
             !wf_starts_with(opcode, "unreachable") &&
             !(result && wf_is_used_as_pointer(&l->lines, at, result))) {
    offer(l, WF_CUT_INSTRUCTION, at, NULL);
  }
}

static void list_words(lister *l, int at) {
  static const char *const words[] = {"volatile ", "noalias ", "readonly ",
                                      "tail ", "sideeffect "};
  const char *line = l->lines.items[at];
  for (int i = 0; i < WF_COUNT(words); i++)
    if (strstr(line, words[i]) && !strstr(line, "!noalias"))
      offer(l, WF_CUT_WORDS, at, words[i]);
  for (const char *note = line; (note = strstr(note, ", !")); note++)
    offer(l, WF_CUT_WORDS, at,
          wf_copy_text(l->lines.arena, note, 1 + strcspn(note + 1, ",")));
  const char *attribute =
      wf_starts_with(line, "define") ? strstr(line, " \"") : NULL;
  if (attribute)
    offer(l, WF_CUT_WORDS, at,
          wf_copy_text(l->lines.arena, attribute,
                       1 + strcspn(attribute + 1, " ")));
}

static void list_fine(lister *l, int at) {
  const char *line = l->lines.items[at];
  const char *result = wf_defined_value(l->lines.arena, line);
  list_words(l, at);
  if (!result || !wf_is_pure_line(line))
    return;
  if (!wf_is_used_as_pointer(&l->lines, at, result))
    offer(l, WF_CUT_INSTRUCTION, at, NULL);
  int operands = 0;
  for (const char *use = wf_opcode_of_line(line);
       operands < 3 && (use = strpbrk(use, "%@")); use++, operands++)
    offer(l, WF_CUT_INSTRUCTION, at, name_at(l, use));
}

wf_kernel_edits wf_list_kernel_edits(wf_arena *arena,
                                     const wf_kernel_text *kernel, bool fine) {
  lister l = {.lines = wf_split_kernel(arena, kernel)};
  const char *first = strstr(kernel->text, "\ndefine");
  bool has_several = first && strstr(first + 1, "\ndefine");
  bool in_body = !kernel->is_mir;
  for (int at = 0; at < l.lines.count; at++) {
    const char *line = l.lines.items[at];
    if (kernel->is_mir && *line != ' ')
      in_body = wf_starts_with(line, "body:");
    if (wf_starts_with(line, "define") && fine)
      list_words(&l, at);
    else if (wf_starts_with(line, "define") && has_several)
      offer(&l, WF_CUT_FUNCTION, at, NULL);
    else if (!in_body || !wf_is_instruction_line(kernel->is_mir, line))
      continue;
    else if (!kernel->is_mir)
      (fine ? list_fine : list_coarse)(&l, at);
    else if (!fine && !ends_function(line))
      offer(&l, WF_CUT_INSTRUCTION, at, NULL);
  }
  wf_strings flags = {0};
  wf_error ignored;
  wf_split_words(arena, kernel->flags, &flags, &ignored);
  for (int i = 0; !fine && i < flags.count; i++)
    offer(&l, WF_CUT_FLAG, 0, flags.items[i]);
  return l.edits;
}

static const char *without(wf_arena *arena, const char *text,
                           const char *words) {
  const char *at = strstr(text, words);
  return at ? wf_format(arena, "%.*s%s", (int)(at - text), text,
                        at + strlen(words))
            : text;
}

static const char *without_flag(wf_arena *arena, const char *flags,
                                const char *flag) {
  const char *padded = wf_format(arena, " %s ", flags);
  const char *at = strstr(padded, wf_format(arena, " %s ", flag));
  if (!at)
    return flags;
  const char *rest = wf_format(arena, "%.*s%s", (int)(at - padded), padded,
                               at + 1 + strlen(flag));
  return rest[1] ? wf_copy_text(arena, rest + 1, strlen(rest) - 2) : "";
}

static void cut_instruction(wf_kernel_lines *lines, wf_kernel_edit edit) {
  const char *line = lines->items[edit.line];
  const char *result =
      lines->is_mir ? NULL : wf_defined_value(lines->arena, line);
  if (edit.words && !wf_find_whole_name(line, edit.words))
    return;
  lines->items[edit.line] = "";
  if (result)
    wf_replace_value(lines, edit.line, result, edit.words);
}

wf_kernel_text wf_edit_kernel(wf_arena *arena, const wf_kernel_text *kernel,
                              const wf_kernel_edit *edits, int count) {
  wf_kernel_lines lines = wf_split_kernel(arena, kernel);
  const char *flags = kernel->flags;
  for (const wf_kernel_edit *edit = edits; edit < edits + count; edit++) {
    const char **line = &lines.items[edit->line];
    int first, last;
    switch (edit->kind) {
    case WF_CUT_FUNCTION:
      wf_function_around(&lines, edit->line, &first, &last);
      while (first <= last)
        lines.items[first++] = "";
      break;
    case WF_CUT_INSTRUCTION:
      cut_instruction(&lines, *edit);
      break;
    case WF_CUT_BRANCH:
      if (strstr(*line, "br i1"))
        *line = wf_format(arena, "  br label %s", edit->words);
      break;
    case WF_CUT_WORDS:
      *line = without(arena, *line, edit->words);
      break;
    case WF_CUT_FLAG:
      flags = without_flag(arena, flags, edit->words);
      break;
    }
  }
  wf_tidy_lines(&lines);
  return (wf_kernel_text){kernel->is_mir, wf_join_lines(&lines), flags};
}
