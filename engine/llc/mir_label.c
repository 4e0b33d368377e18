// A location must be a numbered node of the file's IR module to outlast a round
// trip through text. A file that has no module is given one.
#include "llc/mir_label.h"

#include "base/map.h"
#include "base/text.h"
#include "ir/label.h"

#include <string.h>

// Above the number of any node that a test has.
enum { FIRST_NODE = 1 << 28 };

static void add_nodes(wf_text *out, const char *indent, const wf_map *lines) {
  wf_appendf(out, "%s!%d = distinct !DISubprogram(name: \"f\")\n", indent,
             FIRST_NODE);
  for (const int *line = NULL; (line = wf_map_next(lines, line));)
    wf_appendf(out,
               "%s!%d = !DILocation(line: %d, column: %d, scope: "
               "!%d)\n%s!labels = !{!%d}\n",
               indent, FIRST_NODE + *line, *line, WF_LABEL_COLUMN, FIRST_NODE,
               indent, FIRST_NODE + *line);
}

static void add_module(wf_text *out, const wf_open_functions *functions,
                       const wf_map *lines) {
  wf_append(out, "--- |\n");
  for (int f = 0; f < functions->count; f++)
    wf_appendf(out, "  define void @\"%s\"() { unreachable }\n",
               functions->items[f].name);
  add_nodes(out, "  ", lines);
  wf_append(out, "...\n");
}

// It goes last among the operands, in place of any that is there.
static void add_labelled(wf_text *out, const char *line, int number) {
  const char *memory = strstr(line, "::"),
             *old = strstr(line, "debug-location");
  size_t end = strcspn(line, ";");
  end = memory && (size_t)(memory - line) < end ? (size_t)(memory - line) : end;
  size_t kept = old && (size_t)(old - line) < end ? (size_t)(old - line) : end;
  while (kept && strchr(" \t,", line[kept - 1]))
    kept--;
  size_t indent = strspn(line, " \t");
  bool has_operands = indent + strcspn(line + indent, " \t") < kept;
  wf_appendf(out, "%.*s%s debug-location !%d %s\n", (int)kept, line,
             has_operands ? "," : "", FIRST_NODE + number, line + end);
}

const char *wf_label_mir(wf_arena *arena, const char *mir,
                         const wf_open_functions *functions) {
  wf_map lines = {0};
  for (const wf_open_function *each = functions->items;
       each < functions->items + functions->count; each++)
    for (int e = 0; e < each->effects.count; e++)
      if (each->effects.items[e].label)
        *WF_MAP_GET(arena, &lines, &each->effects.items[e].line, sizeof(int),
                    int) = each->effects.items[e].line;
  wf_text out = {.arena = arena};
  bool has_module = wf_starts_with(mir, "--- |") || strstr(mir, "\n--- |"),
       in_module = false;
  if (!has_module)
    add_module(&out, functions, &lines);
  for (int number = 1; *mir; number++) {
    const char *line = wf_copy_text(arena, mir, strcspn(mir, "\n"));
    size_t indent = strspn(line, " ");
    mir += strlen(line) + (mir[strlen(line)] == '\n');
    if (in_module && line[indent])
      add_nodes(&out, wf_copy_text(arena, line, indent), &lines);
    in_module = wf_starts_with(line, "--- |") || (in_module && !line[indent]);
    if (wf_map_find(&lines, &number, sizeof number))
      add_labelled(&out, line, number);
    else
      wf_appendf(&out, "%s\n", line);
  }
  return wf_text_string(&out);
}
