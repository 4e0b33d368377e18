// Reading a command's part of the command line, and the options that all
// commands share.
#include "cli/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_SECONDS = 366 * 24 * 3600 };

static bool set_targets(wf_invocation *invocation, const char *value,
                        wf_error *error) {
  wf_targets more = {0};
  if (!wf_parse_targets(invocation->arena, value, &more, error))
    return false;
  wf_targets *targets = &invocation->targets;
  for (int i = 0; i < more.count; i++) {
    bool seen = false;
    for (int j = 0; j < targets->count; j++)
      seen |= strcmp(targets->items[j].name, more.items[i].name) == 0;
    if (!seen)
      *WF_PUSH(invocation->arena, targets) = more.items[i];
  }
  return true;
}

static bool set_llc(wf_invocation *invocation, const char *value,
                    wf_error *error) {
  invocation->backend.llc = value;
  return *value || wf_fail(error, "the path is empty");
}

static bool set_llc_args(wf_invocation *invocation, const char *value,
                         wf_error *error) {
  (void)error;
  const char *before = invocation->backend.llc_args;
  if (*value)
    invocation->backend.llc_args =
        before ? wf_format(invocation->arena, "%s %s", before, value) : value;
  return true;
}

static bool set_design(wf_invocation *invocation, const char *value,
                       wf_error *error) {
  invocation->backend.design = value;
  return *value || wf_fail(error, "the name is empty");
}

static bool set_solver(wf_invocation *invocation, const char *value,
                       wf_error *error) {
  static const char *const names[] = {[WF_SOLVER_NATIVE] = "native",
                                      [WF_SOLVER_Z3] = "z3"};
  for (int i = 0; i < WF_COUNT(names); i++)
    if (strcasecmp(value, names[i]) == 0) {
      invocation->judge.solver = (wf_solver_kind)i;
      return true;
    }
  return wf_fail(
      error, "the solvers are native and z3, not '%s'%s", value,
      wf_suggestion(invocation->arena, value, names, WF_COUNT(names)));
}

static bool set_assumptions(wf_invocation *invocation, const char *value,
                            wf_error *error) {
  wf_assumptions *assumptions = &invocation->judge.assumptions;
  const char *before = wf_spell_assumptions(invocation->arena, *assumptions);
  if (*before)
    value = wf_format(invocation->arena, "%s,%s", before, value);
  return wf_parse_assumptions(value, assumptions, error);
}

// A number of seconds, or of the unit that follows it: 90, 1.5m, 2h.
static bool read_duration(const char *value, double *seconds, wf_error *error) {
  char *unit;
  double number = strtod(value, &unit);
  if (strcmp(unit, "m") == 0)
    number *= 60;
  else if (strcmp(unit, "h") == 0)
    number *= 3600;
  else if (*unit && strcmp(unit, "s") != 0)
    number = 0;
  if (!(number > 0 && number <= LONGEST_SECONDS))
    return wf_fail(error,
                   "expected a time above 0 and up to a year, such as 90, 10m "
                   "or 2h, not '%s'",
                   value);
  *seconds = number;
  return true;
}

static bool set_time(wf_invocation *invocation, const char *value,
                     wf_error *error) {
  return read_duration(value, &invocation->seconds, error);
}

static bool set_llc_time(wf_invocation *invocation, const char *value,
                         wf_error *error) {
  return read_duration(value, &invocation->backend.llc_seconds, error);
}

static bool set_colour(wf_invocation *invocation, const char *value,
                       wf_error *error) {
  if (strcmp(value, "auto") == 0)
    return true;
  invocation->colour = strcmp(value, "always") == 0;
  return invocation->colour || strcmp(value, "never") == 0 ||
         wf_fail(error, "expected auto, always or never, not '%s'", value);
}

static const struct common_option {
  wf_option option;
  unsigned group;
  bool (*set)(wf_invocation *invocation, const char *value, wf_error *error);
} common_options[] = {
    {{"--mcpu", "TARGETS",
      "processors with their features, as in gfx90a,gfx1030+cumode; 'all' is "
      "each family in each mode"},
     WF_OPTIONS_TARGETS,
     set_targets},
    {{"--llc", "PATH", "lower with this llc instead of the built-in engine"},
     WF_OPTIONS_LLC,
     set_llc},
    {{"--llc-args", "FLAGS", "more flags for llc, as one quoted word"},
     WF_OPTIONS_LLC,
     set_llc_args},
    {{"--llc-time", "SECONDS", "the time limit of one run of llc"},
     WF_OPTIONS_LLC,
     set_llc_time},
    {{"--design", "NAME_OR_FILE",
      "the engine's rules: sound (the default), llvm-22 or a YAML file"},
     WF_OPTIONS_DESIGN,
     set_design},
    {{"--solver", "NAME", "z3 turns off the native solver's screening"},
     WF_OPTIONS_MODELS,
     set_solver},
    {{"--assume", "NAMES",
      "depart from the models' default assumptions, as in no-issue-order"},
     WF_OPTIONS_MODELS,
     set_assumptions},
    {{"--time", "SECONDS", "the time limit; 10m and 2h also work"},
     WF_OPTIONS_TIME,
     set_time},
    {{"--json", NULL, "print JSON instead of text"}, 0, NULL},
    {{"--color", "WHEN",
      "auto (the default; honours NO_COLOR), always or never"},
     0,
     set_colour},
    {{"--help", NULL, "print this help"}, 0, NULL},
    {{"--version", NULL, "print the version"}, 0, NULL},
};

static const wf_option *own_option(const wf_command *command,
                                   const char *name) {
  for (const wf_option *own = command->options; own && own->name; own++)
    if (strcmp(own->name, name) == 0)
      return own;
  return NULL;
}

static const struct common_option *common_option(const char *name) {
  for (int i = 0; i < WF_COUNT(common_options); i++)
    if (strcmp(common_options[i].option.name, name) == 0)
      return &common_options[i];
  return NULL;
}

static const wf_option *find_option(const wf_command *command,
                                    const char *name) {
  const wf_option *own = own_option(command, name);
  const struct common_option *common = common_option(name);
  return own ? own : common ? &common->option : NULL;
}

wf_options wf_command_options(wf_arena *arena, const wf_command *command) {
  wf_options options = {0};
  for (const wf_option *own = command->options; own && own->name; own++)
    *WF_PUSH(arena, &options) = own;
  for (int i = 0; i < WF_COUNT(common_options); i++) {
    const struct common_option *common = &common_options[i];
    if (!(common->group & command->ignores) &&
        !own_option(command, common->option.name))
      *WF_PUSH(arena, &options) = &common->option;
  }
  return options;
}

static bool fail_unknown(wf_arena *arena, const wf_command *command,
                         const char *name, const char *word, wf_error *error) {
  wf_options options = wf_command_options(arena, command);
  const char **names = WF_NEW(arena, const char *, options.count);
  for (int i = 0; i < options.count; i++)
    names[i] = options.items[i]->name;
  const char *hint = wf_suggestion(arena, name, names, options.count);
  if (!*hint)
    hint = wf_format(arena, "; see 'wavefence %s --help'", command->name);
  return wf_fail(error, "%s has no option '%.*s'%s", command->name,
                 (int)strcspn(word, "="), word, hint);
}

// As in LLVM's tools, one dash serves as well as two.
static const char *option_name(wf_arena *arena, const char *word) {
  if (strcmp(word, "-h") == 0)
    return "--help";
  return wf_format(arena, "%s%.*s", word[1] == '-' ? "" : "-",
                   (int)strcspn(word, "="), word);
}

// Reads the option at words[*index], and steps over its value.
static bool read_option(const wf_command *command, int count,
                        const char *const *words, int *index,
                        wf_invocation *invocation, wf_error *error) {
  wf_arena *arena = invocation->arena;
  const char *word = words[*index], *equals = strchr(word, '=');
  const char *name = option_name(arena, word), *value = "";
  const wf_option *option = find_option(command, name);
  if (!option)
    return fail_unknown(arena, command, name, word, error);
  if (equals && !option->value)
    return wf_fail(error, "%s takes no value", name);
  if (equals)
    value = equals + 1;
  else if (option->value) {
    if (*index + 1 == count || find_option(command, words[*index + 1]))
      return wf_fail(error, "%s needs a value: %s %s", name, name,
                     option->value);
    value = words[++*index];
  }
  *WF_PUSH(arena, &invocation->given) = option->name;
  *WF_PUSH(arena, &invocation->given) = value;
  const struct common_option *common = common_option(name);
  wf_error cause;
  if (common && common->set && !common->set(invocation, value, &cause))
    return wf_fail(error, "%s: %s", name, cause.message);
  return true;
}

// https://no-color.org
static bool terminal_wants_colour(void) {
  const char *refused = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return !(refused && *refused) && terminal && strcmp(terminal, "dumb") != 0 &&
         isatty(STDOUT_FILENO);
}

bool wf_read_command_line(const wf_command *command, int count,
                          const char *const *words, wf_invocation *invocation,
                          wf_error *error) {
  invocation->colour = terminal_wants_colour();
  bool only_files = false;
  for (int i = 0; i < count; i++) {
    if (only_files || words[i][0] != '-' || !words[i][1])
      *WF_PUSH(invocation->arena, &invocation->files) = words[i];
    else if (strcmp(words[i], "--") == 0)
      only_files = true;
    else if (!read_option(command, count, words, &i, invocation, error))
      return false;
    else if (wf_option_text(invocation, "--help") ||
             wf_option_text(invocation, "--version"))
      break;
  }
  invocation->json = wf_option_text(invocation, "--json") != NULL;
  invocation->colour &= !invocation->json;
  return true;
}
