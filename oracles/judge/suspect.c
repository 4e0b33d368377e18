// The suspect is the first access that has no statement left for it, when the
// accesses that the question is about are matched to the source in order.
// Failing that, it is the first access that the question names.
#include "judge/suspect.h"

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

wf_place wf_suspect_place(const wf_traced_program *subject,
                          const wf_events *events,
                          const wf_questions *question) {
  const wf_event *suspect = NULL;
  int next[WF_MAX_THREADS] = {0}, certainty = 0;
  for (int e = 0; e < events->events.count; e++) {
    const wf_event *event = &events->events.items[e];
    if (!is_asked_about(events, question, event->read) &&
        !is_asked_about(events, question, event->write) &&
        event->kind != WF_EVENT_DMA)
      continue;
    const wf_thread *thread = &subject->program->threads.items[event->thread];
    next[event->thread] = match(events, event, thread, next[event->thread]);
    // In a loop, an access may be out of order only because a trip has ended.
    int weight = next[event->thread] ? 1 : has_loop(thread) ? 2 : 3;
    if (weight > certainty) {
      certainty = weight;
      suspect = event;
    }
  }
  return suspect ? suspect->place : (wf_place){0};
}
