// The accesses that the question is about are set beside the source, to find
// one that is out of order or missing.
#include "judge/suspect.h"

#include "judge/statement_runs.h"

static bool is_asked_about(const wf_events *events,
                           const wf_questions *question, int access) {
  const wf_cell_access *accesses = events->accesses.items;
  for (int i = 0; access >= 0 && i < question->claims.count; i++) {
    const wf_claim *claim = &question->claims.items[i];
    if (accesses[claim->read >= 0 ? claim->read : claim->write].cell ==
        accesses[access].cell)
      return true;
  }
  return false;
}

static bool could_be(const wf_events *events, const wf_event *event,
                     const wf_statement *statement) {
  int access = event->read >= 0 ? event->read : event->write;
  return wf_accesses_memory(statement) &&
         statement->location == events->accesses.items[access].location &&
         (statement->operation == WF_STORE) ==
             (event->kind == WF_EVENT_STORE) &&
         (statement->operation == WF_DMA) == (event->kind == WF_EVENT_DMA);
}

// The index after the event's statement, searching from `next`; 0 for none.
static int match(const wf_events *events, const wf_event *event,
                 const wf_thread *thread, int next) {
  while (next < thread->statements.count)
    if (could_be(events, event, &thread->statements.items[next++]))
      return next;
  return 0;
}

static bool has_loop(const wf_thread *thread) {
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].operation == WF_REPEAT)
      return true;
  return false;
}

static bool is_in_question(const wf_events *events,
                           const wf_questions *question,
                           const wf_event *event) {
  return event->kind == WF_EVENT_DMA ||
         is_asked_about(events, question, event->read) ||
         is_asked_about(events, question, event->write);
}

// Threads with loops are left out: there, each trip starts the order again.
static const wf_event *find_moved(const wf_traced_program *subject,
                                  const wf_events *events,
                                  const wf_questions *question) {
  int next[WF_MAX_THREADS] = {0};
  for (int e = 0; e < events->events.count; e++) {
    const wf_event *event = &events->events.items[e];
    const wf_thread *thread = &subject->program->threads.items[event->thread];
    if (!is_in_question(events, question, event) || has_loop(thread))
      continue;
    next[event->thread] = match(events, event, thread, next[event->thread]);
    if (!next[event->thread])
      return event;
  }
  return NULL;
}

// A compiler may merge plain accesses. That is no fault where one store is
// left, or where the loaded location is not in question.
static bool may_be_merged(const wf_events *events, const wf_questions *question,
                          const wf_statement *statement,
                          const wf_event *survivor) {
  if (!survivor || statement->ordering != WF_PLAIN || statement->is_volatile)
    return false;
  return statement->operation == WF_STORE ||
         !is_in_question(events, question, survivor);
}

// A statement of the thread that runs more often, together with those like it,
// than the code has accesses for. `place` becomes the last of those accesses.
static const wf_statement *find_lost(wf_arena *arena,
                                     const wf_traced_program *subject,
                                     const wf_events *events,
                                     const wf_questions *question,
                                     wf_place *place) {
  const wf_run *run = question->questions.items[0].runs[place->thread];
  const wf_thread *thread = &subject->program->threads.items[place->thread];
  int counts[WF_MAX_STATEMENTS];
  wf_count_statement_runs(subject->program, subject->layout, place->thread, run,
                          counts);
  bool *used = WF_NEW(arena, bool, events->events.count);
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    const wf_event *survivor = NULL;
    int wanted = wf_accesses_memory(statement) ? counts[i] : 0;
    for (int e = 0; e < events->events.count && wanted > 0; e++) {
      const wf_event *event = &events->events.items[e];
      if (event->thread != place->thread ||
          (event->read < 0 && event->write < 0) ||
          !could_be(events, event, statement))
        continue;
      survivor = event;
      wanted -= !used[e];
      used[e] = true;
    }
    if (wanted > 0 && !may_be_merged(events, question, statement, survivor)) {
      if (survivor)
        *place = survivor->place;
      return statement;
    }
  }
  return NULL;
}

wf_suspect wf_find_suspect(wf_arena *arena, const wf_traced_program *subject,
                           const wf_events *events,
                           const wf_questions *question) {
  const wf_event *moved = find_moved(subject, events, question);
  if (moved)
    return (wf_suspect){
        moved->place, "order",
        wf_format(arena, "P%d's marked access has changed places with another.",
                  moved->thread)};
  bool has_runs = question->questions.items[0].runs;
  for (int t = 0; has_runs && t < subject->program->threads.count; t++) {
    wf_place place = {.thread = t};
    const wf_statement *lost =
        find_lost(arena, subject, events, question, &place);
    if (lost)
      return (wf_suspect){
          place, lost->operation == WF_LOAD ? "lost-load" : "lost-write",
          wf_format(arena, "P%d's code lacks one %s of %s.", t,
                    wf_operation_name(lost->operation),
                    subject->program->locations.items[lost->location].name)};
  }

  wf_suspect suspect = {
      .word = "value", .sentence = "A value is wrong, or an access has moved."};
  for (int e = events->events.count - 1; e >= 0; e--)
    if (is_in_question(events, question, &events->events.items[e]))
      suspect.place = events->events.items[e].place;
  return suspect;
}
