// Both edits work on lines, and leave all others as they are.
#include "llc/mir_edit.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text.h"

#include <string.h>

static void take_memory(wf_arena *arena, const wf_listing *own,
                        const wf_listing *printed, wf_strings *lines) {
  for (int i = 0; own->instructions.count == printed->instructions.count &&
                  i < own->instructions.count;
       i++) {
    const char **line = &lines->items[own->instructions.items[i].line - 1];
    if (*own->instructions.items[i].memory)
      *line = wf_format(arena, "%.*s::%s", (int)(strstr(*line, "::") - *line),
                        *line, printed->instructions.items[i].memory);
  }
}

const char *wf_with_printed_memory(wf_arena *arena, const char *mir,
                                   const char *printed) {
  wf_listing_texts own = wf_split_mir(arena, mir),
                   theirs = wf_split_mir(arena, printed);
  wf_strings lines = wf_split_lines(arena, mir);
  wf_map by_name = {0};
  for (const wf_listing_text *each = theirs.items;
       each < theirs.items + theirs.count; each++)
    *WF_MAP_GET(arena, &by_name, each->name, strlen(each->name), wf_listing) =
        wf_read_listing(arena, each);
  for (const wf_listing_text *each = own.items; each < own.items + own.count;
       each++) {
    wf_listing listing = wf_read_listing(arena, each);
    take_memory(
        arena, &listing,
        WF_MAP_GET(arena, &by_name, each->name, strlen(each->name), wf_listing),
        &lines);
  }
  wf_text out = {.arena = arena};
  for (int i = 0; i < lines.count; i++)
    wf_appendf(&out, "%s\n", lines.items[i]);
  return wf_text_string(&out);
}

const char *wf_with_one_body(wf_arena *arena, const char *mir,
                             const char *name) {
  wf_listing_texts texts = wf_split_mir(arena, mir);
  wf_text out = {.arena = arena};
  for (const wf_listing_text *each = texts.items;
       each < texts.items + texts.count; each++) {
    if (strcmp(each->name, name) == 0)
      continue;
    wf_append_bytes(&out, mir, (size_t)(each->start - mir));
    wf_appendf(&out, "---\nname: '%s'\nbody: |\n  bb.0:\n    S_ENDPGM 0\n",
               each->name);
    mir = each->end;
  }
  wf_append(&out, mir);
  return wf_text_string(&out);
}
