// Finding names in the lines of IR. Only as much is read as an edit needs, and
// LLVM's verifier has the last word on what comes of it.
#include "kernels/lines.h"

#include <ctype.h>
#include <string.h>

wf_kernel_lines wf_split_kernel(wf_arena *arena, const wf_kernel_text *kernel) {
  wf_strings lines = wf_split_lines(arena, kernel->text);
  return (wf_kernel_lines){arena, kernel->is_mir, lines.items, lines.count};
}

const char *wf_join_lines(const wf_kernel_lines *lines) {
  wf_text text = {.arena = lines->arena};
  for (int i = 0; i < lines->count; i++) {
    wf_append(&text, lines->items[i]);
    wf_append(&text, *lines->items[i] ? "\n" : "");
  }
  return wf_text_string(&text);
}

void wf_function_around(const wf_kernel_lines *lines, int at, int *first,
                        int *last) {
  *first = *last = at;
  while (*first > 0 && !wf_starts_with(lines->items[*first], "define"))
    --*first;
  while (*last + 1 < lines->count && *lines->items[*last] != '}')
    ++*last;
}

const char *wf_find_whole_name(const char *text, const char *name) {
  size_t length = strlen(name);
  const char *at = text;
  while ((at = strstr(at, name)) && wf_name_length(at + length))
    at += length;
  return at;
}

const char *wf_defined_value(wf_arena *arena, const char *line) {
  line += strspn(line, " \t");
  size_t length = *line == '%' ? 1 + wf_name_length(line + 1) : 0;
  return length > 1 && wf_starts_with(line + length, " = ")
             ? wf_copy_text(arena, line, length)
             : NULL;
}

const char *wf_opcode_of_line(const char *line) {
  line += strspn(line, " \t");
  const char *sign = *line == '%' ? strstr(line, " = ") : NULL;
  return sign ? sign + strlen(" = ") : line;
}

bool wf_is_pure_line(const char *line) {
  static const char *const effects[] = {"load", "atomicrmw", "cmpxchg", "call",
                                        "tail", "musttail",  "invoke"};
  const char *opcode = wf_opcode_of_line(line);
  for (int i = 0; i < WF_COUNT(effects); i++)
    if (wf_starts_with(opcode, effects[i]))
      return strstr(opcode, ".id.x()");
  return line[strspn(line, " \t")] == '%';
}

// The zero of the last type that the line names before `at`; NULL for that of a
// pointer.
static const char *zero_before(const char *line, const char *at) {
  while (at-- > line) {
    bool starts = at == line || strchr(" (", at[-1]);
    if (*at == '>' || *at == '}')
      break;
    if (starts && wf_starts_with(at, "ptr"))
      return NULL;
    if (starts && *at == 'i' && isdigit((unsigned char)at[1]) &&
        at[wf_name_length(at)] == ' ')
      return "0";
    if (starts &&
        (wf_starts_with(at, "float ") || wf_starts_with(at, "half ") ||
         wf_starts_with(at, "double ")))
      return "0.0";
  }
  return "zeroinitializer";
}

void wf_replace_value(wf_kernel_lines *lines, int at, const char *name,
                      const char *replacement) {
  int first, last;
  wf_function_around(lines, at, &first, &last);
  for (int i = first + 1; i < last; i++) {
    const char *line = lines->items[i];
    for (size_t done = 0; wf_find_whole_name(line + done, name);) {
      const char *use = wf_find_whole_name(line + done, name);
      const char *value = replacement ? replacement : zero_before(line, use);
      value = value ? value : "null";
      done = (size_t)(use - line) + strlen(value);
      line = wf_format(lines->arena, "%.*s%s%s", (int)(use - line), line, value,
                       use + strlen(name));
    }
    lines->items[i] = line;
  }
}

bool wf_is_used_as_pointer(const wf_kernel_lines *lines, int at,
                           const char *name) {
  int first, last;
  wf_function_around(lines, at, &first, &last);
  for (int i = first + 1; i < last; i++) {
    const char *use =
        i == at ? NULL : wf_find_whole_name(lines->items[i], name);
    if (use && !zero_before(lines->items[i], use))
      return true;
  }
  return false;
}
