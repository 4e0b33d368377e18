// --help, for a terminal of 80 columns.
#include "cli/help.h"

#include "cli/catalog.h"
#include "cli/options.h"
#include "reports/prose.h"

#include <string.h>

enum { COMMAND_COLUMN = 12, OPTION_COLUMN = 26 };

static void print_entry(wf_text *text, const char *term, int column,
                        const char *meaning) {
  if ((int)strlen(term) + 4 > column)
    wf_appendf(text, "  %s\n%*s", term, column, "");
  else
    wf_appendf(text, "  %-*s", column - 2, term);
  wf_append_wrapped(text, meaning, column, column);
}

const char *wf_option_usage(wf_arena *arena, const wf_option *option) {
  return option->value ? wf_format(arena, "%s %s", option->name, option->value)
                       : option->name;
}

void wf_print_overview(wf_text *text) {
  wf_append_wrapped(text, "wavefence: " WF_PURPOSE, 0, 0);
  wf_append(text,
            "\nUsage: wavefence COMMAND [OPTIONS] [FILES]\n\nCommands:\n");
  for (const wf_command *const *command = wf_commands; *command; command++)
    print_entry(text, (*command)->name, COMMAND_COLUMN, (*command)->summary);
  wf_append(text,
            "\nExamples:\n"
            "  wavefence check test.litmus --llc llc-22 --mcpu gfx942\n"
            "  wavefence fuzz --llc llc-22 --time 60 --out wavefence-out\n\n");
  wf_append_wrapped(text, "Exit codes: " WF_EXIT_CODES ".", 0, 0);
  wf_append(text, "'wavefence COMMAND --help' has each command's options and "
                  "examples.\n");
}

void wf_print_help(wf_text *text, const wf_command *command) {
  const char *operands = command->operands ? command->operands : "";
  wf_appendf(text, "Usage: wavefence %s [OPTIONS]%s%s\n\n", command->name,
             *operands ? " " : "", operands);
  wf_append_wrapped(
      text, command->description ? command->description : command->summary, 0,
      0);
  wf_append(text, "\nOptions:\n");
  wf_options options = wf_command_options(text->arena, command);
  for (int i = 0; i < options.count; i++) {
    const wf_option *option = options.items[i];
    print_entry(text, wf_option_usage(text->arena, option), OPTION_COLUMN,
                option->help);
  }
  if (command->examples) {
    wf_append(text, "\nExamples:\n");
    wf_append_indented(text, command->examples, "  ");
  }
}
