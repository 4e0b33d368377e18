// The source allows whatever an interleaving of the threads gives. A read's
// value says whether it comes before or after the write of its word, so an
// outcome that no interleaving gives has a cycle of those orders and program
// order. A shortest one passes each lane once (Shasha and Snir, 1988). The
// model is asked about the values along each such cycle.
#include "source/interleavings.h"

#include "source/source.h"
#include "source/unroller.h"

#include <string.h>

enum { MOST_QUESTIONS = 512, MOST_STEPS = 1 << 20, MOST_OTHER_READS = 5 };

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
static int *find_writes(wf_arena *arena, const wf_interleavings *plan,
                        uint32_t *values) {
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
    values[event->cell] = path->expressions.items[event->written].number;
    writes[event->cell] = event->thread == WF_NO_THREAD ? 0 : e;
  }
  return writes;
}

// False if a slot is neither a number nor the only one that shows its read.
static bool find_reads(wf_arena *arena, wf_interleavings *plan,
                       const int *writes, uint32_t *values) {
  const wf_source_path *path = plan->path;
  bool *shown = WF_NEW(arena, bool, path->events.count);
  bool *undefined = WF_NEW(arena, bool, plan->launch->slots.count);
  plan->others = (wf_outcome){values, undefined};
  for (int slot = 0; slot < plan->launch->slots.count; slot++) {
    if (path->slots[slot] < 0)
      continue;
    const wf_expression *value = &path->expressions.items[path->slots[slot]];
    values[slot] = value->number;
    if (value->kind == WF_EXPRESSION_NUMBER)
      continue;
    if (value->kind != WF_EXPRESSION_READ || shown[value->left] ||
        plan->launch->slots.items[slot].kind != WF_SLOT_REGISTER)
      return false;
    shown[value->left] = undefined[slot] = true;
    int cell = path->events.items[value->left].cell;
    wf_two_way_read read = {slot, wf_initial_value(plan->launch, cell),
                            values[cell], value->left, writes[cell]};
    if (!read.write || read.initial == read.written)
      return false;
    *WF_PUSH(arena, &plan->reads) = read;
  }
  return true;
}

bool wf_plan_interleavings(wf_arena *arena, const wf_launch *launch, int fewest,
                           wf_interleavings *plan) {
  if (count_atomic_loads(launch) < fewest)
    return false;
  *plan =
      (wf_interleavings){.launch = launch, .path = only_path(arena, launch)};
  uint32_t *values = WF_NEW(arena, uint32_t, launch->slots.count);
  const int *writes = plan->path ? find_writes(arena, plan, values) : NULL;
  return writes && find_reads(arena, plan, writes, values);
}

wf_proposition wf_matching(wf_arena *arena, const wf_launch *launch,
                           wf_outcome pattern) {
  wf_proposition all = {0};
  for (int slot = 0; slot < launch->slots.count; slot++) {
    int last = all.count - 1;
    if (pattern.undefined[slot])
      continue;
    *WF_PUSH(arena, &all) = (wf_proposition_term){
        WF_PROPOSITION_EQUALS, slot, .value = pattern.values[slot]};
    if (last >= 0)
      *WF_PUSH(arena, &all) = (wf_proposition_term){
          WF_PROPOSITION_AND, .left = last, .right = last + 1};
  }
  return all;
}

typedef struct cycle_search {
  wf_arena *arena, *scratch;
  const wf_interleavings *plan;
  const wf_source_options *options;
  wf_outcomes *patterns;
  wf_error *reason;
  uint32_t *values; // with `free`, the pattern so far
  bool *free;
  int decided; // reads
  int start;   // the event by which the cycle leaves its lowest lane
  int questions, steps;
  wf_listing_status result;
} cycle_search;

static int lane_of(const cycle_search *s, int event) {
  return s->plan->path->events.items[event].lane;
}

static void decide(cycle_search *s, const wf_two_way_read *read, bool sees) {
  s->values[read->slot] = sees ? read->written : read->initial;
  s->free[read->slot] = false;
  s->decided++;
}

static void undecide(cycle_search *s, const wf_two_way_read *read) {
  s->values[read->slot] = 0;
  s->free[read->slot] = true;
  s->decided--;
}

// False once the search is over.
static bool is_allowed_somehow(cycle_search *s) {
  const wf_launch *launch = s->plan->launch;
  wf_arena_reset(s->scratch);
  wf_proposition values =
      wf_matching(s->scratch, launch, (wf_outcome){s->values, s->free});
  wf_allowed ignored;
  wf_observation observation = WF_NEVER;
  if (++s->questions > MOST_QUESTIONS)
    s->result = WF_TOO_MANY_PATTERNS;
  else if (!wf_source_observe(s->scratch, launch, &values, s->options, &ignored,
                              &observation, s->reason))
    s->result = WF_LISTING_FAILED;
  return s->result == WF_LISTED && observation & WF_ALWAYS;
}

// If the source allows the cycle, the other reads may still forbid it.
static void judge_pattern(cycle_search *s) {
  const wf_launch *launch = s->plan->launch;
  int slots = launch->slots.count, others = s->plan->reads.count - s->decided;
  wf_outcomes pattern = {&(wf_outcome){s->values, s->free}, 1, 1};
  if (s->result != WF_LISTED ||
      wf_covers_outcomes(launch, s->patterns, &pattern))
    return;
  if (!is_allowed_somehow(s)) {
    *WF_PUSH(s->arena, s->patterns) = (wf_outcome){
        WF_COPY(s->arena, s->values, slots), WF_COPY(s->arena, s->free, slots)};
    return;
  }
  if (others > MOST_OTHER_READS)
    s->result = WF_TOO_MANY_PATTERNS;
  const wf_two_way_read *read = s->plan->reads.items;
  while (others && !s->free[read->slot])
    read++;
  for (int sees = 0; others && sees < 2; sees++) {
    decide(s, read, sees);
    judge_pattern(s);
    undecide(s, read);
  }
}

static void cross(cycle_search *s, const wf_two_way_read *read, bool sees,
                  uint32_t lanes);

// Leaves a lane by any event from `entry` on.
static void go_through(cycle_search *s, int entry, uint32_t lanes) {
  for (int i = 0; i < s->plan->reads.count; i++) {
    const wf_two_way_read *read = &s->plan->reads.items[i];
    for (int sees = 0; sees < 2 && s->free[read->slot]; sees++) {
      int from = sees ? read->write : read->read;
      if (from >= entry && lane_of(s, from) == lane_of(s, entry))
        cross(s, read, sees, lanes);
    }
  }
}

// From the write to a read that sees it, or from one that does not to the
// write.
static void cross(cycle_search *s, const wf_two_way_read *read, bool sees,
                  uint32_t lanes) {
  int to = sees ? read->read : read->write;
  if (++s->steps > MOST_STEPS && s->result == WF_LISTED)
    s->result = WF_TOO_MANY_PATTERNS;
  if (s->result != WF_LISTED)
    return;
  decide(s, read, sees);
  int lane = lane_of(s, to), lowest = lane_of(s, s->start);
  if (lane == lowest && to <= s->start)
    judge_pattern(s);
  else if (lane > lowest && !(lanes >> lane & 1))
    go_through(s, to, lanes | 1U << lane);
  undecide(s, read);
}

wf_listing_status wf_list_forbidden_patterns(wf_arena *arena,
                                             const wf_interleavings *plan,
                                             const wf_source_options *options,
                                             wf_outcomes *patterns,
                                             wf_error *reason) {
  int slots = plan->launch->slots.count;
  *patterns = (wf_outcomes){0};
  cycle_search s = {arena,
                    wf_arena_new(),
                    plan,
                    options,
                    patterns,
                    reason,
                    WF_NEW(arena, uint32_t, slots),
                    WF_NEW(arena, bool, slots),
                    .result = WF_LISTED};
  memset(s.free, true, (size_t)slots);
  for (int i = 0; i < plan->reads.count; i++)
    for (int sees = 0; sees < 2; sees++) {
      const wf_two_way_read *read = &plan->reads.items[i];
      s.start = sees ? read->write : read->read;
      cross(&s, read, sees, 0);
    }
  wf_arena_free(s.scratch);
  return s.result;
}
