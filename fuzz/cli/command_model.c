// wavefence model: asks the source model alone about litmus tests, and answers
// in herd's words.
#include "cli/command.h"

#include "base/clock.h"
#include "cli/source_warnings.h"
#include "program/litmus.h"
#include "program/states.h"
#include "reports/escape.h"
#include "reports/json.h"
#include "source/source.h"

#include <stdio.h>

typedef struct answer {
  const char *path;
  const wf_program *program;
  const wf_launch *launch;
  wf_observation observation;
  wf_allowed allowed;
  wf_racing_statements races;
  wf_strings warnings;
  wf_strings states; // if they were asked for
} answer;

typedef struct modeller {
  wf_source_options options;
  bool wants_states;
  json_t *tests, *errors; // NULL without --json
} modeller;

static bool ask(const modeller *model, wf_arena *arena, answer *result,
                wf_error *reason) {
  const wf_program *program = result->program;
  const wf_launch *launch = result->launch = wf_launch_program(arena, program);
  wf_proposition proposition = wf_program_proposition(arena, program, launch);
  wf_source_options options = model->options;
  options.started = wf_wall_seconds();
  if (!wf_source_observe(arena, launch, &proposition, &options,
                         &result->allowed, &result->observation, reason))
    return false;
  result->races =
      wf_list_racing_statements(arena, program, launch, &result->allowed);
  result->warnings = wf_condition_warnings(arena, program, result->path);
  if (result->observation == WF_NO_RUN_ENDS)
    *WF_PUSH(arena, &result->warnings) =
        wf_format(arena, "%s: warning: " WF_NO_RUN_WARNING, result->path);
  if (!model->wants_states)
    return true;
  if (!wf_source_outcomes(arena, launch, &options, &result->allowed, reason))
    return false;
  result->states =
      wf_list_states(arena, program, launch, &result->allowed.outcomes);
  return true;
}

static wf_quantifier quantifier_of(const wf_program *program) {
  return program->condition ? program->condition->quantifier : WF_FORALL;
}

static bool condition_holds(const answer *result) {
  return wf_condition_holds(result->program, result->observation);
}

static const char *condition_text(wf_arena *arena, const wf_program *program) {
  static const wf_condition none = {.quantifier = WF_FORALL};
  wf_text text = {.arena = arena};
  wf_print_condition(&text, program,
                     program->condition ? program->condition : &none);
  return wf_text_string(&text);
}

static void print_states(wf_arena *arena, const answer *result,
                         const char *name) {
  static const char *const kinds[] = {[WF_EXISTS] = "Allowed",
                                      [WF_NOT_EXISTS] = "Forbidden",
                                      [WF_FORALL] = "Required"};
  const wf_program *program = result->program;
  printf("Test %s %s\nStates %d\n", name, kinds[quantifier_of(program)],
         result->states.count);
  for (int i = 0; i < result->states.count; i++)
    puts(result->states.items[i]);
  puts(condition_holds(result) ? "Ok" : "No");
  for (int i = 0; i < result->races.count; i++) {
    const wf_racing_statement *race = &result->races.items[i];
    printf("Race P%d line %d: %s\n", race->thread, race->line, race->text);
  }
  if (result->allowed.undefined_control)
    puts("Flag branch-on-undef");
  printf("Condition %s\n", condition_text(arena, program));
}

static json_t *answer_json(const modeller *model, wf_arena *arena,
                           const answer *result) {
  json_t *races = json_array();
  for (int i = 0; i < result->races.count; i++) {
    const wf_racing_statement *race = &result->races.items[i];
    json_array_append_new(races, json_pack("{si,si,ss}", "thread", race->thread,
                                           "line", race->line, "statement",
                                           race->text));
  }
  json_t *test = json_pack(
      "{so,so,ss,ss,sb,so,sb,ss}", "file", wf_json_text(result->path), "name",
      wf_json_text(result->program->name), "observation",
      wf_observation_name(result->observation), "condition",
      condition_text(arena, result->program), "holds", condition_holds(result),
      "races", races, "branches_on_undef", result->allowed.undefined_control,
      "solver", result->allowed.used_z3 ? "z3" : "native");
  json_object_set_new(test, "warnings", wf_json_strings(&result->warnings));
  if (model->wants_states)
    json_object_set_new(test, "states", wf_json_strings(&result->states));
  return test;
}

static wf_exit fail(const modeller *model, const char *path,
                    const char *message, wf_exit exit) {
  fflush(stdout);
  wf_complain("%s", message);
  if (model->errors)
    json_array_append_new(
        model->errors, json_pack("{so,so,sb}", "file", wf_json_text(path),
                                 "message", wf_json_text(message),
                                 "inconclusive", exit == WF_EXIT_INCONCLUSIVE));
  return exit;
}

static wf_exit model_file(const modeller *model, wf_arena *arena,
                          const char *path) {
  wf_error error;
  answer result = {.path = path,
                   .program = wf_read_litmus_file(arena, path, &error)};
  if (!result.program)
    return fail(model, path, error.message, WF_EXIT_BAD_INPUT);
  if (!ask(model, arena, &result, &error))
    return fail(model, path,
                wf_format(arena, "%s: inconclusive: %s", path, error.message),
                WF_EXIT_INCONCLUSIVE);
  for (int i = 0; i < result.warnings.count; i++) {
    fflush(stdout);
    fprintf(stderr, "%s\n", wf_one_line(arena, result.warnings.items[i]));
  }
  if (model->tests) {
    json_array_append_new(model->tests, answer_json(model, arena, &result));
    return WF_EXIT_SOUND;
  }
  const char *name = wf_one_line(arena, result.program->name);
  if (model->wants_states)
    print_states(arena, &result, name);
  printf("Observation %s %s\n%s", name, wf_observation_name(result.observation),
         model->wants_states ? "\n" : "");
  return WF_EXIT_SOUND;
}

static wf_exit run_model(const wf_invocation *invocation) {
  if (!invocation->files.count)
    return wf_complain(
        "model needs a litmus test; see 'wavefence model --help'");
  double seconds =
      invocation->seconds > 0 ? invocation->seconds : WF_SOURCE_DEFAULT_SECONDS;
  modeller model = {.options = {.solver = wf_new_solver(),
                                .kind = invocation->judge.solver,
                                .assumptions = invocation->judge.assumptions,
                                .seconds = seconds},
                    .wants_states =
                        wf_option_text(invocation, "--states") != NULL,
                    .tests = invocation->json ? json_array() : NULL,
                    .errors = invocation->json ? json_array() : NULL};
  wf_exit exit = WF_EXIT_SOUND;
  wf_arena *arena = wf_arena_new();
  for (int i = 0; i < invocation->files.count; i++) {
    exit = wf_worse_exit(exit,
                         model_file(&model, arena, invocation->files.items[i]));
    wf_arena_reset(arena);
  }
  wf_arena_free(arena);
  wf_free_solver(model.options.solver);
  if (invocation->json)
    wf_print_json(json_pack("{si,so,so}", "format", 1, "tests", model.tests,
                            "errors", model.errors));
  return exit;
}

static const wf_option options[] = {
    {"--states", NULL, "list the allowed final states and the reads that race"},
    {"--time", "SECONDS", "the time limit for one test"},
    {0},
};

const wf_command wf_command_model = {
    .name = "model",
    .operands = "FILE...",
    .summary = "Ask what LLVM's memory model allows a litmus test to do",
    .description =
        "Says whether the condition of each test holds Never, Sometimes or "
        "Always in the source model; nothing is lowered. A read that races is "
        "undef, which may be any value. Tests may be in the AMDGPU format, "
        "herd's C format or Dartagnan's OpenCL format.",
    .options = options,
    .examples = "wavefence model test.litmus\n"
                "wavefence model --states test.litmus\n"
                "wavefence model test.litmus --assume dma-after-lds=po\n",
    .ignores = WF_OPTIONS_TARGETS | WF_OPTIONS_LLC | WF_OPTIONS_DESIGN,
    .run = run_model,
};
