// The source allows whatever an interleaving of the threads gives. Take a read
// and the write of its word to be one event. If an order of the events is still
// left, the read can go just before the write or just after it, whatever the
// other reads do. So reads are given values one by one, until the rest can be
// joined like that. The model is asked only where no interleaving is left.
#include "source/interleavings.h"

#include "source/source.h"
#include "source/unroller.h"

enum { MOST_QUESTIONS = 256, MOST_OUTCOMES = 4096 };

static int count_atomic_loads(const wf_launch *launch) {
  int count = 0;
  for (int t = 0; t < launch->thread_count; t++) {
    const wf_graph_thread *thread = &launch->graph->threads.items[t];
    for (int n = 0; n < thread->nodes.count; n++)
      if (thread->nodes.items[n].kind == WF_NODE_LOAD &&
          thread->nodes.items[n].ordering != WF_PLAIN)
        count += wf_lane_count(launch, t);
  }
  return count;
}

static const wf_source_path *only_path(wf_arena *arena,
                                       const wf_launch *launch) {
  wf_unroller *unroller = wf_new_unroller(arena, launch);
  const wf_source_path *path = wf_unroll_next_path(unroller, arena);
  return path && path->ending == WF_PATH_ENDS && !path->guards.count &&
                 !path->barriers.steps.count &&
                 !wf_unroll_next_path(unroller, arena)
             ? path
             : NULL;
}

// The one write of each cell that has events, or NULL if there are more.
static int *find_writes(wf_arena *arena, wf_interleavings *plan) {
  const wf_source_path *path = plan->path;
  int *writes = WF_NEW(arena, int, plan->launch->slots.count);
  for (int e = 0; e < path->events.count; e++) {
    const wf_source_event *event = &path->events.items[e];
    if (event->is_dma || event->continues)
      return NULL;
    if (!event->writes)
      continue;
    if (event->reads || writes[event->cell] ||
        !wf_is_number_expression(&path->expressions, event->written))
      return NULL;
    plan->values[event->cell] = path->expressions.items[event->written].number;
    writes[event->cell] = event->thread == WF_NO_THREAD ? 0 : e;
  }
  return writes;
}

// Adds the reads that are atomic, or the others. False if a slot is neither a
// number nor the only one that shows its read.
static bool find_reads(wf_arena *arena, wf_interleavings *plan,
                       const int *writes, bool atomic) {
  const wf_source_path *path = plan->path;
  bool *shown = WF_NEW(arena, bool, path->events.count);
  for (int slot = 0; slot < plan->launch->slots.count; slot++) {
    if (path->slots[slot] < 0)
      continue;
    const wf_expression *value = &path->expressions.items[path->slots[slot]];
    plan->values[slot] = value->number;
    if (value->kind == WF_EXPRESSION_NUMBER)
      continue;
    if (value->kind != WF_EXPRESSION_READ || shown[value->left] ||
        plan->launch->slots.items[slot].kind != WF_SLOT_REGISTER)
      return false;
    shown[value->left] = true;
    const wf_source_event *read = &path->events.items[value->left];
    wf_two_way_read found = {slot, wf_initial_value(plan->launch, read->cell),
                             plan->values[read->cell], value->left,
                             writes[read->cell]};
    if (!found.write || found.initial == found.written)
      return false;
    if ((read->ordering != WF_PLAIN) == atomic)
      *WF_PUSH(arena, &plan->reads) = found;
  }
  return true;
}

bool wf_plan_interleavings(wf_arena *arena, const wf_launch *launch, int fewest,
                           wf_interleavings *plan) {
  if (count_atomic_loads(launch) < fewest)
    return false;
  *plan = (wf_interleavings){.launch = launch,
                             .path = only_path(arena, launch),
                             .values =
                                 WF_NEW(arena, uint32_t, launch->slots.count)};
  const int *writes = plan->path ? find_writes(arena, plan) : NULL;
  return writes && find_reads(arena, plan, writes, true) &&
         plan->reads.count >= fewest && find_reads(arena, plan, writes, false);
}

typedef struct precedence {
  int from, to;
} precedence;

typedef struct splitter {
  wf_arena *arena, *scratch;
  const wf_interleavings *plan;
  const wf_source_options *options;
  wf_allowed *allowed;
  wf_error *reason;
  uint32_t *values;
  int questions;
  bool too_many;
} splitter;

// Drops the edges from events that none leads to, until none is left or a
// cycle.
static bool is_acyclic(wf_arena *arena, precedence *edges, int count,
                       int events) {
  int *incoming = WF_NEW(arena, int, events);
  for (int i = 0; i < count; i++)
    incoming[edges[i].to]++;
  for (int before = count + 1; count < before;) {
    before = count;
    count = 0;
    for (int i = 0; i < before; i++)
      if (incoming[edges[i].from])
        edges[count++] = edges[i];
      else
        incoming[edges[i].to]--;
  }
  return count == 0;
}

// Whether an interleaving gives the first `decided` reads their values, and if
// `joined`, has each of the others next to its write.
static bool can_interleave(const splitter *s, int decided, bool joined) {
  const wf_source_event *events = s->plan->path->events.items;
  const wf_two_way_read *reads = s->plan->reads.items;
  int count = s->plan->path->events.count;
  wf_arena_reset(s->scratch);
  int *node = WF_NEW(s->scratch, int, count);
  for (int e = 0; e < count; e++)
    node[e] = e;
  for (int i = decided; joined && i < s->plan->reads.count; i++)
    node[reads[i].read] = reads[i].write;
  WF_LIST(precedence) edges = {0};
  for (int e = 1; e < count; e++)
    if (events[e - 1].thread != WF_NO_THREAD &&
        events[e - 1].lane == events[e].lane)
      *WF_PUSH(s->scratch, &edges) = (precedence){node[e - 1], node[e]};
  for (int i = 0; i < decided; i++)
    *WF_PUSH(s->scratch, &edges) =
        s->values[reads[i].slot] == reads[i].written
            ? (precedence){reads[i].write, reads[i].read}
            : (precedence){reads[i].read, reads[i].write};
  return is_acyclic(s->scratch, edges.items, edges.count, count);
}

static bool ask_model(splitter *s, int decided, bool *possible) {
  s->too_many = ++s->questions > MOST_QUESTIONS;
  wf_proposition values = {0};
  for (int i = 0; i < decided; i++) {
    int slot = s->plan->reads.items[i].slot, last = values.count - 1;
    *WF_PUSH(s->scratch, &values) = (wf_proposition_term){
        WF_PROPOSITION_EQUALS, slot, .value = s->values[slot]};
    if (i > 0)
      *WF_PUSH(s->scratch, &values) = (wf_proposition_term){
          WF_PROPOSITION_AND, .left = last, .right = last + 1};
  }
  wf_allowed ignored;
  wf_observation observation;
  if (s->too_many ||
      !wf_source_observe(s->scratch, s->plan->launch, &values, s->options,
                         &ignored, &observation, s->reason))
    return false;
  *possible = observation & WF_ALWAYS;
  return true;
}

static bool record(splitter *s, int decided) {
  int slots = s->plan->launch->slots.count;
  uint32_t *values = WF_COPY(s->arena, s->values, slots);
  bool *either = WF_NEW(s->arena, bool, slots);
  for (int i = decided; i < s->plan->reads.count; i++) {
    values[s->plan->reads.items[i].slot] = 0;
    either[s->plan->reads.items[i].slot] = true;
  }
  *WF_PUSH(s->arena, &s->allowed->outcomes) = (wf_outcome){values, either};
  s->too_many = s->allowed->outcomes.count > MOST_OUTCOMES;
  return !s->too_many;
}

static bool split(splitter *s, int decided) {
  if (can_interleave(s, decided, true))
    return record(s, decided);
  bool possible = can_interleave(s, decided, false);
  if (!possible && !ask_model(s, decided, &possible))
    return false;
  if (!possible || decided == s->plan->reads.count)
    return !possible || record(s, decided);
  const wf_two_way_read *read = &s->plan->reads.items[decided];
  s->values[read->slot] = read->initial;
  if (!split(s, decided + 1))
    return false;
  s->values[read->slot] = read->written;
  return split(s, decided + 1);
}

bool wf_list_by_interleaving(wf_arena *arena, const wf_interleavings *plan,
                             const wf_source_options *options,
                             wf_allowed *allowed, wf_error *reason) {
  *allowed = (wf_allowed){0};
  splitter s = {arena,
                wf_arena_new(),
                plan,
                options,
                allowed,
                reason,
                .values =
                    WF_COPY(arena, plan->values, plan->launch->slots.count)};
  bool listed = split(&s, 0);
  wf_arena_free(s.scratch);
  return s.too_many
             ? wf_source_outcomes(arena, plan->launch, options, allowed, reason)
             : listed;
}
