// The graph of an execution. Its shortest cycle is the one that the source
// forbids: without a cycle, the execution would be sequentially consistent.
#include "judge/witness.h"

#include "judge/story.h"

typedef struct builder {
  wf_arena *arena;
  const wf_execution *execution;
  const wf_events *events;
  int *shown; // each event's index in the witness, or -1
  wf_witness witness;
} builder;

static void add_edge(builder *b, wf_witness_edge edge, int from, int to) {
  edge.from = b->shown[from];
  edge.to = b->shown[to];
  if (edge.from >= 0 && edge.to >= 0 && from != to)
    *WF_PUSH(b->arena, &b->witness.edges) = edge;
}

// The write that follows `access` most closely in its cell, or -1.
static int next_write(const builder *b, int access) {
  const wf_points *points = &b->execution->encoding.points;
  const wf_cell_access *accesses = b->events->accesses.items;
  int next = -1;
  for (int i = 0; i < points->live.count; i++) {
    int write = points->live.items[i];
    if (accesses[write].writes &&
        accesses[write].cell == accesses[access].cell &&
        accesses[write].event != accesses[access].event &&
        wf_comes_first(b->execution, access, write) &&
        (next < 0 || wf_comes_first(b->execution, write, next)))
      next = write;
  }
  return next;
}

static void add_communication(builder *b, int index) {
  const wf_cell_access *accesses = b->events->accesses.items,
                       *access = &accesses[index];
  int next = next_write(b, index);
  if (next >= 0)
    add_edge(b,
             (wf_witness_edge){.kind = access->writes ? WF_EDGE_COHERENCE
                                                      : WF_EDGE_FROM_READ},
             access->event, accesses[next].event);
  int seen =
      access->writes ? -1 : wf_write_seen(b->execution, access->cell, index);
  if (seen >= 0)
    add_edge(b, (wf_witness_edge){.kind = WF_EDGE_READS_FROM},
             accesses[seen].event, access->event);
}

static void add_control(builder *b) {
  const wf_event *events = b->events->events.items;
  for (int e = 0, last = -1; e < b->events->events.count; e++) {
    if (b->shown[e] < 0)
      continue;
    if (last >= 0 && events[last].thread == events[e].thread)
      add_edge(b, (wf_witness_edge){.kind = WF_EDGE_PROGRAM_ORDER}, last, e);
    last = e;
    for (int l = 0;
         events[e].kind == WF_EVENT_SIGNAL && l < b->events->events.count; l++)
      if (wf_awaits_signal(&events[l], &events[e]) &&
          events[l].thread != events[e].thread)
        add_edge(b, (wf_witness_edge){.kind = WF_EDGE_BARRIER}, e, l);
  }
}

// The length of the shortest way from `start` back to it, or 0. `via` gets the
// edge by which each event was reached.
static int cycle_through(const builder *b, int start, int *via) {
  const wf_witness *witness = &b->witness;
  int *distance = WF_NEW(b->arena, int, witness->events.count);
  int *queue = WF_NEW(b->arena, int, witness->events.count);
  queue[0] = start;
  for (int head = 0, tail = 1; head < tail; head++) {
    for (int i = 0; i < witness->edges.count; i++) {
      const wf_witness_edge *edge = &witness->edges.items[i];
      if (edge->from != queue[head] || distance[edge->to])
        continue;
      via[edge->to] = i;
      distance[edge->to] = distance[edge->from] + 1;
      if (edge->to == start)
        return distance[start];
      queue[tail++] = edge->to;
    }
  }
  return 0;
}

static void mark_shortest_cycle(builder *b) {
  wf_witness *witness = &b->witness;
  int *via = WF_NEW(b->arena, int, witness->events.count);
  int best = -1, shortest = 0;
  for (int e = 0; e < witness->events.count; e++) {
    int length = cycle_through(b, e, via);
    if (length && (best < 0 || length < shortest)) {
      best = e;
      shortest = length;
    }
  }
  if (best < 0)
    return;
  cycle_through(b, best, via);
  for (int e = best; shortest-- > 0; e = witness->edges.items[via[e]].from)
    witness->edges.items[via[e]].in_cycle = true;
}

wf_witness wf_build_witness(wf_arena *arena, const wf_traced_launch *subject,
                            const wf_execution *execution) {
  const wf_encoding *encoding = &execution->encoding;
  const wf_events *events = encoding->events;
  builder b = {.arena = arena,
               .execution = execution,
               .events = events,
               .shown = WF_NEW(arena, int, events->events.count)};
  const char **by_time = WF_NEW(arena, const char *, encoding->points.count);
  for (int e = 0; e < events->events.count; e++) {
    const wf_event *event = &events->events.items[e];
    const wf_event_points *points = &encoding->points.events[e];
    bool barrier =
        event->kind == WF_EVENT_SIGNAL || event->kind == WF_EVENT_LEAVE;
    b.shown[e] = -1;
    if (event->step < 0 || (!barrier && !points->finish_count))
      continue;
    wf_telling telling = wf_tell_event(arena, subject, execution, e);
    b.shown[e] = b.witness.events.count;
    *WF_PUSH(arena, &b.witness.events) =
        (wf_witness_event){event->place, telling.label, telling.cache};
    const char **told = &by_time[execution->order.rank[points->issue]];
    *told = *told ? wf_format(arena, "%s %s", *told, telling.sentence)
                  : telling.sentence;
  }
  for (int time = 0; time < encoding->points.count; time++)
    if (by_time[time])
      *WF_PUSH(arena, &b.witness.story) = by_time[time];
  add_control(&b);
  for (int i = 0; i < encoding->points.live.count; i++)
    add_communication(&b, encoding->points.live.items[i]);
  mark_shortest_cycle(&b);
  b.witness.placement =
      wf_tell_placement(arena, &subject->machine, encoding->placement);
  return b.witness;
}
