// The promise is made to statements, and the compiler does not say which
// instructions came from which. So pairs are counted, a channel at a time: if
// every pair of statements has the promise, every pair of accesses must keep
// it; otherwise at least as many as have it on these paths.
#include "judge/visibility.h"

#include "hardware/points.h"
#include "judge/promises.h"

typedef struct survey {
  const wf_traced_program *subject;
  const wf_events *events;
  wf_placement farthest;
  const wf_run *runs[WF_MAX_THREADS];
} survey;

static const wf_event *event_of(const survey *s, int access) {
  return &s->events->events.items[s->events->accesses.items[access].event];
}

static bool is_on(const survey *s, int index, wf_channel c, bool writes) {
  const wf_cell_access *access = &s->events->accesses.items[index];
  const wf_event *event = event_of(s, index);
  return access->writes == writes && access->location == c.location &&
         event->thread == (writes ? c.writer : c.reader) &&
         (event->kind == WF_EVENT_ATOMIC) ==
             (writes ? c.rmw_writes : c.rmw_reads);
}

// By the axioms `store` and `load`, a pair that both go as far as their meeting
// level cannot miss each other. The solver is asked about the rest.
static bool falls_short(const survey *s, int write, int read) {
  const wf_machine *machine = &s->subject->machine;
  int needed = wf_meeting_level(s->events, s->farthest, write, read);
  if (needed == machine->root &&
      machine->fine_grained >> s->events->accesses.items[write].location & 1)
    needed--;
  return event_of(s, write)->level < needed ||
         event_of(s, read)->level < needed;
}

// Given that one of its pairs falls short.
static bool keeps_promises(const survey *s, wf_channel c) {
  wf_promises promised =
      wf_count_promises(s->subject->program, s->subject->layout, s->runs, c);
  int kept = 0, count = s->events->accesses.count;
  for (int w = 0; w < count && kept < promised.sure; w++)
    for (int r = 0; r < count && is_on(s, w, c, true); r++)
      kept += is_on(s, r, c, false) && !falls_short(s, w, r);
  return !promised.all && kept >= promised.sure;
}

void wf_ask_for_visibility(wf_arena *arena, const wf_traced_program *subject,
                           const int *paths, const wf_events *events,
                           wf_placement farthest, wf_questions *questions) {
  survey s = {.subject = subject, .events = events, .farthest = farthest};
  for (int t = 0; t < subject->program->threads.count; t++)
    s.runs[t] = subject->traces->threads[t].items[paths[t]].runs.items;
  const wf_cell_access *accesses = events->accesses.items;
  for (int w = 0; w < events->accesses.count; w++) {
    if (!accesses[w].writes || accesses[w].lds)
      continue;
    for (int r = 0; r < events->accesses.count; r++) {
      if (accesses[r].writes || accesses[r].cell != accesses[w].cell)
        continue;
      const wf_event *write = event_of(&s, w), *read = event_of(&s, r);
      wf_channel c = {write->thread, read->thread, accesses[w].location,
                      write->kind == WF_EVENT_ATOMIC,
                      read->kind == WF_EVENT_ATOMIC};
      if (c.writer != c.reader && falls_short(&s, w, r) &&
          !keeps_promises(&s, c))
        wf_ask_for_claim(arena, (wf_claim){WF_CLAIM_MISSES, r, w}, questions);
    }
  }
}
