#include "prove/outline.h"

// It counts the trips of a loop.
enum { TRIP_REGISTER = 15 };

typedef struct filler {
  wf_arena *arena;
  wf_program *program;
  int locations[WF_SITE_COUNT][2]; // each plus 1
  wf_thread *thread;
  int results;
} filler;

static int location_of(filler *f, int site, unsigned space) {
  static const char *const names[WF_SITE_COUNT][2] = {
      {"data", "tile"}, {"flag", "ready"}, {"done", "passed"}};
  int *known = &f->locations[site][space == WF_LOCAL];
  if (!*known) {
    *WF_PUSH(f->arena, &f->program->locations) = (wf_location){
        .name = names[site][space == WF_LOCAL],
        .space = space,
        .initial =
            site == WF_SITE_DATA && space == WF_GLOBAL ? WF_FIRST_DATA : 0};
    *known = f->program->locations.count;
  }
  return *known - 1;
}

static wf_statement *append(filler *f, wf_operation operation) {
  wf_statement *statement = WF_PUSH(f->arena, &f->thread->statements);
  *statement = wf_new_statement(operation);
  return statement;
}

static void append_step(filler *f, const wf_bare_statement *table,
                        const wf_outline_step *step) {
  const wf_bare_statement *bare = &table[step->statement];
  wf_statement statement = bare->statement;
  if (wf_accesses_memory(&statement))
    statement.location = location_of(f, step->site, bare->space);
  if (wf_takes(statement.operation, WF_TAKES_DESTINATION))
    statement.destination =
        location_of(f, step->site, bare->space ^ (WF_GLOBAL | WF_LOCAL));
  if (wf_takes(statement.operation, WF_TAKES_VALUE))
    statement.value.number = step->value;
  if (wf_takes(statement.operation, WF_TAKES_EXPECTED))
    statement.expected.number = step->expected;
  if (statement.result != WF_NO_REGISTER)
    statement.result =
        step->reuses && f->results ? f->results - 1 : f->results++;
  *append(f, statement.operation) = statement;
}

static void append_steps(filler *f, const wf_bare_statement *table,
                         const wf_outline_step *step,
                         const wf_outline_step *end) {
  for (; step < end; step++)
    append_step(f, table, step);
}

// In the loop the later steps are laid out first, so that only its back edge
// brings them the earlier ones' work.
static void append_thread(filler *f, const wf_bare_statement *table,
                          unsigned control, const wf_outline_step *first,
                          const wf_outline_step *cut,
                          const wf_outline_step *end) {
  if (control == WF_ACROSS_BRANCH) {
    append(f, WF_IF_CHOICE);
    append_steps(f, table, first, cut);
    append(f, WF_END);
    append_steps(f, table, cut, end);
  } else if (control == WF_AROUND_LOOP) {
    append(f, WF_REPEAT)->count = 2;
    wf_statement *set = append(f, WF_SET);
    set->result = TRIP_REGISTER;
    set->value.kind = WF_VALUE_TRIP;
    wf_statement *test = append(f, WF_IF);
    test->tested = TRIP_REGISTER;
    test->value.number = 2;
    append_steps(f, table, cut, end);
    append(f, WF_ELSE);
    append_steps(f, table, first, cut);
    append(f, WF_END);
    append(f, WF_END);
  } else {
    append_steps(f, table, first, end);
  }
}

wf_program *wf_fill_outline(wf_arena *arena, const wf_bare_statement *table,
                            const wf_outline *outline) {
  filler f = {.arena = arena, .program = WF_NEW(arena, wf_program, 1)};
  const wf_outline_step *steps = outline->steps, *cut = steps + outline->cut;
  f.program->name = "proof";
  f.program->form = outline->control == WF_IN_CALL ? WF_FORM_CALL : 0;
  for (int t = 0, first = 0, end = 0; t < outline->thread_count;
       t++, first = end) {
    while (end < outline->step_count && steps[end].thread == t)
      end++;
    f.thread = WF_PUSH(arena, &f.program->threads);
    *f.thread = (wf_thread){.agent = outline->seats[t].agent,
                            .workgroup = outline->seats[t].workgroup};
    f.results = 0;
    append_thread(&f, table, cut->thread == t ? outline->control : WF_STRAIGHT,
                  steps + first, cut, steps + end);
  }
  return f.program;
}

wf_program *wf_program_of_one(wf_arena *arena, const wf_bare_statement *one) {
  return wf_fill_outline(arena, one,
                         &(wf_outline){.step_count = 1, .thread_count = 1});
}
