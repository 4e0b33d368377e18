// Lists each variable, declaration and node of a module once, and prints it.
#include "program/ir_module.h"

#include <string.h>

int wf_ir_intern(wf_arena *arena, wf_strings *list, const char *line) {
  for (int i = 0; i < list->count; i++)
    if (strcmp(list->items[i], line) == 0)
      return i;
  *WF_PUSH(arena, list) = line;
  return list->count - 1;
}

void wf_print_ir_module(wf_text *text, const wf_ir_module *module) {
  wf_append(text, "target triple = \"" WF_TRIPLE "\"\n\n");
  for (int i = 0; i < module->variables.count; i++)
    wf_appendf(text, "%s\n%s", module->variables.items[i],
               i + 1 == module->variables.count ? "\n" : "");
  wf_append(text, wf_text_string(&module->functions));
  for (int i = 0; i < module->declarations.count; i++)
    wf_appendf(text, "declare %s\n", module->declarations.items[i]);
  for (int i = 0; i < module->attributes.count; i++)
    wf_appendf(text, "%sattributes #%d = { %s }\n", i ? "" : "\n", i,
               module->attributes.items[i]);
  for (int i = 0; i < module->metadata.count; i++)
    wf_appendf(text, "%s!%d = %s\n", i ? "" : "\n", i,
               module->metadata.items[i]);
}
