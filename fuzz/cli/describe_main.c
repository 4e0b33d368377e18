// Writes the man page and bash's completion from the command tables. The build
// runs it as `describe MAN_PAGE COMPLETION`.
#include "cli/catalog.h"
#include "cli/help.h"
#include "cli/options.h"
#include "reports/prose.h"

#include <stdio.h>
#include <string.h>

// One line of roff, which is never taken as a request.
static void print_roff(wf_text *text, const char *words) {
  wf_append(text, "\\&");
  for (const char *c = words; *c; c++) {
    const char *special = *c == '-'    ? "\\-"
                          : *c == '\\' ? "\\e"
                          : *c == '\'' ? "\\(aq"
                          : *c == '\n' ? " "
                                       : NULL;
    wf_append_bytes(text, special ? special : c, special ? strlen(special) : 1);
  }
  wf_append(text, "\n");
}

static void print_man_command(wf_text *text, const wf_command *command) {
  wf_arena *arena = text->arena;
  wf_appendf(text, ".SS \"wavefence %s %s\"\n", command->name,
             command->operands ? command->operands : "");
  print_roff(text,
             command->description ? command->description : command->summary);
  wf_options options = wf_command_options(arena, command);
  for (int i = 0; i < options.count; i++) {
    const wf_option *option = options.items[i];
    wf_append(text, ".TP\n.B ");
    print_roff(text, wf_option_usage(arena, option));
    print_roff(text, option->help);
  }
  wf_strings examples =
      wf_split_lines(arena, command->examples ? command->examples : "");
  wf_append(text, ".PP\n.EX\n");
  for (int i = 0; i < examples.count; i++)
    print_roff(text, examples.items[i]);
  wf_append(text, ".EE\n");
}

static void print_man_page(wf_text *text) {
  wf_append(text, ".TH WAVEFENCE 1 \"\" \"wavefence " WAVEFENCE_VERSION "\"\n"
                  ".ad l\n.nh\n"
                  ".SH NAME\nwavefence \\- " WF_PURPOSE "\n"
                  ".SH SYNOPSIS\n.B wavefence\n.I COMMAND\n"
                  ".RI [ OPTIONS ]\n.RI [ FILES ]\n.SH COMMANDS\n");
  for (const wf_command *const *command = wf_commands; *command; command++)
    print_man_command(text, *command);
  wf_append(text,
            ".SH EXIT STATUS\n" WF_EXIT_CODES ".\n"
            "Across files, 1 outranks 2, which outranks 3.\n"
            ".SH ENVIRONMENT\n"
            ".TP\n.B NO_COLOR\nIf it is not empty, output has no colour.\n"
            ".TP\n.B TMPDIR\nWhere temporary files go.\n"
            ".SH SEE ALSO\n.BR llc (1),\n.BR dot (1).\n"
            "The manual is in share/doc/wavefence, and example tests are in "
            "share/wavefence.\n");
}

static void print_completion_case(wf_text *text, const wf_command *command) {
  wf_appendf(text, "  %s) words='", command->name);
  wf_options options = wf_command_options(text->arena, command);
  for (int i = 0; i < options.count; i++)
    wf_appendf(text, "%s%s", i ? " " : "", options.items[i]->name);
  wf_append(text, "' ;;\n");
}

static void print_completion(wf_text *text) {
  wf_append(text, "# Completion of wavefence for bash, and for zsh after "
                  "bashcompinit.\n"
                  "_wavefence() {\n"
                  "  local word=${COMP_WORDS[COMP_CWORD]} words=\n"
                  "  [[ $word != -* ]] || case ${COMP_WORDS[1]} in\n");
  for (const wf_command *const *command = wf_commands; *command; command++)
    print_completion_case(text, *command);
  wf_append(text, "  esac\n  case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
                  "  --mcpu) words='all");
  for (int family = 0; family < WF_FAMILY_COUNT; family++)
    wf_appendf(text, " %s", wf_family_target((wf_family)family).processor);
  wf_append(text, "' ;;\n  --llc) words=$(compgen -c llc) ;;\n  esac\n"
                  "  ((COMP_CWORD > 1)) || words='--help --version");
  for (const wf_command *const *command = wf_commands; *command; command++)
    wf_appendf(text, " %s", (*command)->name);
  wf_append(text, "'\n  # shellcheck disable=SC2207\n"
                  "  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                  "}\n"
                  "complete -o default -F _wavefence wavefence\n");
}

int main(int argc, char **argv) {
  wf_arena *arena = wf_arena_new();
  wf_text page = {.arena = arena}, completion = {.arena = arena};
  print_man_page(&page);
  print_completion(&completion);
  wf_error error = {"usage: describe MAN_PAGE COMPLETION"};
  bool written = argc == 3 && wf_write_text(argv[1], page.data, &error) &&
                 wf_write_text(argv[2], completion.data, &error);
  if (!written)
    fprintf(stderr, "%s\n", error.message);
  wf_arena_free(arena);
  return !written;
}
