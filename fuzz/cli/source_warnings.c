// Words what the source model finds wrong with a test.
#include "cli/source_warnings.h"

#include "program/litmus.h"
#include "program/to_graph.h"
#include "source/source.h"

static void warn(wf_arena *arena, wf_strings *warnings, const char *path,
                 int line, const char *text) {
  *WF_PUSH(arena, warnings) =
      line ? wf_format(arena, "%s:%d: warning: %s", path, line, text)
           : wf_format(arena, "%s: warning: %s", path, text);
}

wf_strings wf_condition_warnings(wf_arena *arena, const wf_program *program,
                                 const char *path) {
  wf_strings warnings = {0};
  bool seen[WF_MAX_THREADS][WF_MAX_REGISTERS] = {0};
  for (int i = 0; program->condition && i < program->condition->terms.count;
       i++) {
    const wf_term *term = &program->condition->terms.items[i];
    if (term->kind != WF_TERM_REGISTER || seen[term->thread][term->index])
      continue;
    seen[term->thread][term->index] = true;
    if (!wf_thread_assigns(&program->threads.items[term->thread], term->index))
      warn(arena, &warnings, path, term->line,
           wf_format(arena,
                     "the condition names %s, which P%d never assigns, so it "
                     "is always 0",
                     term->name ? term->name
                                : wf_format(arena, "r%d", term->index),
                     term->thread));
  }
  return warnings;
}

wf_racing_statements wf_list_racing_statements(wf_arena *arena,
                                               const wf_program *program,
                                               const wf_launch *launch,
                                               const wf_allowed *allowed) {
  wf_racing_statements list = {0};
  const wf_statement *last = NULL;
  for (int i = 0; i < allowed->racing_reads.count; i++) {
    wf_node_site read = allowed->racing_reads.items[i];
    int origin = wf_node_at(launch->graph, read)->origin;
    const wf_statement *statement =
        &program->threads.items[read.thread].statements.items[origin];
    if (statement == last)
      continue;
    last = statement;
    wf_text text = {.arena = arena};
    wf_print_statement(&text, program, statement);
    *WF_PUSH(arena, &list) =
        (wf_racing_statement){read.thread, statement->line, text.data};
  }
  return list;
}

bool wf_condition_holds(const wf_program *program, wf_observation observation) {
  wf_quantifier quantifier =
      program->condition ? program->condition->quantifier : WF_FORALL;
  if (quantifier == WF_EXISTS)
    return observation & WF_ALWAYS;
  return !(observation & (quantifier == WF_FORALL ? WF_NEVER : WF_ALWAYS));
}

static const char *word_races(wf_arena *arena,
                              const wf_racing_statements *races,
                              const wf_allowed *allowed) {
  const char *others =
      races->count > 2
          ? wf_format(arena, ", as can %d other reads", races->count - 1)
      : races->count > 1 ? ", as can 1 other read"
                         : "";
  return wf_format(arena, "P%d's '%s' can race%s; %s", races->items->thread,
                   races->items->text, others,
                   allowed->undefined_control
                       ? "a branch or an index then depends on undef, so any "
                         "outcome counts as sound"
                       : "it then gives undef, and any value counts as sound");
}

wf_strings wf_source_warnings(wf_arena *arena, const wf_program *program,
                              const wf_launch *launch, const char *path,
                              const wf_source_options *options) {
  wf_strings warnings = wf_condition_warnings(arena, program, path);
  const wf_condition *condition = program->condition;
  bool claims = condition && condition->quantifier != WF_EXISTS;
  wf_proposition proposition = {0};
  if (claims)
    proposition = wf_program_proposition(arena, program, launch);
  wf_allowed allowed;
  wf_observation observation;
  wf_error reason;
  if (!wf_source_observe(arena, launch, &proposition, options, &allowed,
                         &observation, &reason)) {
    warn(arena, &warnings, path, 0,
         wf_format(arena, "it is not known whether the test races: %s",
                   reason.message));
    return warnings;
  }
  wf_racing_statements races =
      wf_list_racing_statements(arena, program, launch, &allowed);
  if (races.count)
    warn(arena, &warnings, path, races.items->line,
         word_races(arena, &races, &allowed));
  else if (allowed.writes_race)
    warn(arena, &warnings, path, 0,
         "two writes can race; their word then ends as undef, and any value "
         "counts as sound");
  if (observation == WF_NO_RUN_ENDS)
    warn(arena, &warnings, path, 0, WF_NO_RUN_WARNING);
  if (claims && !wf_condition_holds(program, observation))
    warn(arena, &warnings, path,
         condition->terms.count ? condition->terms.items->line : 0,
         wf_format(arena,
                   "the test's %s fails in LLVM's memory model, so no compiler "
                   "need keep it; --condition asks whether this code does",
                   condition->quantifier == WF_FORALL ? "forall" : "~exists"));
  return warnings;
}
