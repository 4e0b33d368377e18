#include "judge/claims.h"

#include "hardware/points.h"
#include "source/source.h"

#include <assert.h>

typedef struct asker {
  wf_arena *arena;
  const wf_tied_events *tied;
  wf_placement farthest;
  wf_questions *questions;
  const wf_event **of_steps[WF_MAX_THREADS];
} asker;

static const wf_event *event_of(asker *a, int thread, int step) {
  const wf_events *events = a->tied->events;
  if (!a->of_steps[thread]) {
    const wf_event *first = events->events.items,
                   *end = first + events->events.count;
    int steps = 0;
    for (const wf_event *event = first; event < end; event++)
      steps = event->thread == thread && event->step >= steps ? event->step + 1
                                                              : steps;
    a->of_steps[thread] = WF_NEW(a->arena, const wf_event *, steps);
    for (const wf_event *event = first; event < end; event++)
      if (event->thread == thread && event->step >= 0)
        a->of_steps[thread][event->step] = event;
  }
  assert(a->of_steps[thread][step]);
  return a->of_steps[thread][step];
}

// By the axioms `store` and `load`, a pair that both go as far as their meeting
// level cannot miss each other. The solver is asked about the rest.
static bool falls_short(const asker *a, const wf_event *write,
                        const wf_event *read) {
  const wf_traced_launch *subject = a->tied->subject;
  const wf_events *events = a->tied->events;
  if (write->write < 0 || read->read < 0 || write->lds ||
      events->accesses.items[write->write].cell !=
          events->accesses.items[read->read].cell)
    return false;
  int needed = wf_meeting_level(events, a->farthest, write->write, read->read);
  if (needed == subject->machine.root &&
      wf_is_fine_grained(&subject->machine, subject->launch,
                         events->accesses.items[write->write].cell))
    needed--;
  return write->level < needed || read->level < needed;
}

static void ask_for_visibility(asker *a, const wf_obligation *check,
                               int index) {
  const wf_path_ties *writer = a->tied->threads[check->first.thread];
  const wf_path_ties *reader = a->tied->threads[check->second.thread];
  for (const wf_tie *w = writer->ties.items;
       w < writer->ties.items + writer->ties.count; w++) {
    if (w->node != check->first.node)
      continue;
    const wf_event *write = event_of(a, check->first.thread, w->step);
    for (const wf_tie *r = reader->ties.items;
         r < reader->ties.items + reader->ties.count; r++) {
      const wf_event *read = r->node == check->second.node
                                 ? event_of(a, check->second.thread, r->step)
                                 : NULL;
      if (read && falls_short(a, write, read) &&
          wf_source_promises_visibility(a->tied->subject->launch, check->first,
                                        check->second))
        wf_ask_for_claim(
            a->arena,
            (wf_claim){WF_CLAIM_MISSES, read->read, write->write, index},
            a->questions);
    }
  }
}

static int any_access(const wf_event *event) {
  return event->read >= 0 ? event->read : event->write;
}

static void ask_for_volatile_order(asker *a, wf_node_site site, int index) {
  const wf_path_ties *ties = a->tied->threads[site.thread];
  for (const wf_tie *tie = ties->ties.items;
       tie < ties->ties.items + ties->ties.count; tie++) {
    if (tie->node != site.node || tie->awaited == WF_NO_STEP)
      continue;
    const wf_event *earlier = event_of(a, site.thread, tie->awaited);
    const wf_event *later = event_of(a, site.thread, tie->step);
    if (earlier->first != later->first &&
        (earlier->done == WF_NO_EVENT || earlier->done > later->first))
      wf_ask_for_claim(a->arena,
                       (wf_claim){WF_CLAIM_OVERTAKES, any_access(later),
                                  any_access(earlier), index},
                       a->questions);
  }
}

void wf_ask_for_breaches(wf_arena *arena, const wf_tied_events *tied,
                         const wf_checks *checks, bool of_broken_too,
                         wf_placement farthest, wf_questions *questions) {
  asker a = {.arena = arena,
             .tied = tied,
             .farthest = farthest,
             .questions = questions};
  for (int visibility = 1; visibility >= 0; visibility--)
    for (int i = checks->first_of_nodes; i < checks->list.count; i++) {
      const wf_obligation *check = &checks->list.items[i];
      if (check->state == WF_BROKEN && !of_broken_too)
        continue;
      if (visibility && check->kind == WF_OBLIGATION_VISIBILITY)
        ask_for_visibility(&a, check, i);
      if (!visibility && check->kind == WF_OBLIGATION_VOLATILE_ORDER)
        ask_for_volatile_order(&a, check->first, i);
    }
}

const wf_node *wf_tied_node(const wf_tied_events *tied, const wf_event *event) {
  const wf_path_ties *ties = tied->threads[event->thread];
  for (int i = 0; i < ties->ties.count; i++)
    if (ties->ties.items[i].step == event->step)
      return wf_node_at(
          tied->subject->launch->graph,
          (wf_node_site){event->thread, ties->ties.items[i].node});
  return NULL;
}
