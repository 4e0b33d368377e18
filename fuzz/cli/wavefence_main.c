// The wavefence program: finds the command, reads its options and runs it.
#include "cli/catalog.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/program.h"
#include "reports/folder.h"

#include <stdio.h>
#include <string.h>

static const wf_command *find_command(wf_arena *arena, const char *name) {
  wf_strings names = {0};
  for (const wf_command *const *command = wf_commands; *command; command++) {
    if (strcmp((*command)->name, name) == 0)
      return *command;
    *WF_PUSH(arena, &names) = (*command)->name;
  }
  const char *hint = wf_suggestion(arena, name, names.items, names.count);
  if (name[0] == '-')
    wf_complain("expected a command before '%s'; see 'wavefence --help'", name);
  else
    wf_complain("there is no command '%s'%s", name,
                *hint ? hint : "; see 'wavefence --help'");
  return NULL;
}

// Of one command, or of the whole program.
static void print_help(wf_arena *arena, const wf_command *command, FILE *to) {
  wf_text text = {.arena = arena};
  if (command)
    wf_print_help(&text, command);
  else
    wf_print_overview(&text);
  fputs(wf_text_string(&text), to);
}

static wf_exit print_version(void) {
  puts("wavefence " WAVEFENCE_VERSION);
  return WF_EXIT_SOUND;
}

static const char *own_path(wf_arena *arena, const char *called) {
  const char *link = "/proc/self/exe";
  return wf_path_exists(link) ? wf_real_path(arena, link) : called;
}

static wf_exit run(wf_arena *arena, int count, const char *const *words) {
  if (count < 2) {
    print_help(arena, NULL, stderr);
    return WF_EXIT_BAD_INPUT;
  }
  const char *first = words[1], *bare = first + strspn(first, "-");
  if (strcmp(bare, "version") == 0)
    return print_version();
  if (strcmp(bare, "help") == 0 || strcmp(first, "-h") == 0) {
    const wf_command *topic = count > 2 ? find_command(arena, words[2]) : NULL;
    if (count > 2 && !topic)
      return WF_EXIT_BAD_INPUT;
    print_help(arena, topic, stdout);
    return WF_EXIT_SOUND;
  }
  const wf_command *command = find_command(arena, first);
  if (!command)
    return WF_EXIT_BAD_INPUT;
  wf_invocation invocation = {.arena = arena,
                              .program_path = own_path(arena, words[0]),
                              .words = words + 2};
  wf_error error;
  if (!wf_read_command_line(command, count - 2, words + 2, &invocation, &error))
    return wf_complain("%s", error.message);
  if (wf_option_text(&invocation, "--version"))
    return print_version();
  if (wf_option_text(&invocation, "--help")) {
    print_help(arena, command, stdout);
    return WF_EXIT_SOUND;
  }
  return command->run(&invocation);
}

int main(int argc, char **argv) {
  return wf_run_program(run, argc, (const char *const *)argv);
}
