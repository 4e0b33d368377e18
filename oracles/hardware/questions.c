// Candidate outcomes. A run is picked for each thread, and then a last value
// for each cell, while the allowed outcomes are narrowed to those that still
// match. Once none is left, the picks so far are a goal. Which write a read
// takes its value from is left to the solver.
#include "hardware/questions.h"

typedef WF_LIST(int) indices;

typedef struct walk {
  wf_arena *arena;
  const wf_traced_launch *subject;
  const int *paths;
  const wf_events *events;
  const wf_outcomes *allowed;
  const wf_lane_run *only; // of its thread, or NULL
  int only_thread;
  wf_questions *out;
  int threads, first_cell, slots;
  const wf_lane_run *runs[WF_MAX_THREADS];
  indices *writes;  // of each slot
  indices reads;    // of cells that are written
  int **claims;     // of each access, by the write's place in its cell, plus 1
  uint32_t *values; // the outcome so far
  bool *fixed;      // cells whose last value was picked among several
  int **matching;   // at each depth, the allowed outcomes that still match
  int candidates;
} walk;

static uint32_t value_of(const walk *w, int access) {
  return wf_access_value(w->events, w->runs, access);
}

static uint32_t initial_value(const walk *w, int cell) {
  return wf_initial_value(w->subject->launch, cell);
}

static bool can_supply(const walk *w, int read, int write) {
  const wf_cell_access *accesses = w->events->accesses.items;
  return accesses[read].event != accesses[write].event &&
         value_of(w, read) == value_of(w, write);
}

static bool every_read_has_a_source(const walk *w) {
  for (int i = 0; i < w->reads.count; i++) {
    int read = w->reads.items[i];
    int cell = w->events->accesses.items[read].cell;
    bool found = value_of(w, read) == initial_value(w, cell);
    for (int j = 0; j < w->writes[cell].count && !found; j++)
      found = can_supply(w, read, w->writes[cell].items[j]);
    if (!found)
      return false;
  }
  return true;
}

// A claim is made once, and remembered in `known` as its index plus 1.
static void add_option(walk *w, int *known, wf_claim claim) {
  if (!*known) {
    *WF_PUSH(w->arena, &w->out->claims) = claim;
    *known = w->out->claims.count;
  }
  *WF_PUSH(w->arena, &w->out->goals.options) = *known - 1;
}

static void close_demand(wf_arena *arena, wf_goals *goals, int first) {
  *WF_PUSH(arena, &goals->demands) = (wf_range){first, goals->options.count};
}

static void close_goal(wf_arena *arena, wf_questions *questions, int first,
                       wf_question question) {
  *WF_PUSH(arena, &questions->goals.goals) =
      (wf_range){first, questions->goals.demands.count};
  *WF_PUSH(arena, &questions->questions) = question;
}

static void demand_read(walk *w, int read) {
  int cell = w->events->accesses.items[read].cell;
  const indices *writes = &w->writes[cell];
  int first = w->out->goals.options.count;
  if (value_of(w, read) == initial_value(w, cell))
    add_option(w, &w->claims[read][0],
               (wf_claim){WF_CLAIM_READS_FROM, read, -1, -1});
  for (int i = 0; i < writes->count; i++)
    if (can_supply(w, read, writes->items[i]))
      add_option(w, &w->claims[read][i + 1],
                 (wf_claim){WF_CLAIM_READS_FROM, read, writes->items[i], -1});
  close_demand(w->arena, &w->out->goals, first);
}

static void demand_last_value(walk *w, int cell) {
  int first = w->out->goals.options.count;
  for (int i = 0; i < w->writes[cell].count; i++) {
    int write = w->writes[cell].items[i];
    if (value_of(w, write) == w->values[cell])
      add_option(w, &w->claims[write][0],
                 (wf_claim){WF_CLAIM_LAST_WRITE, -1, write, -1});
  }
  close_demand(w->arena, &w->out->goals, first);
}

static bool add_goal(walk *w, int end_cell) {
  int first = w->out->goals.demands.count;
  for (int i = 0; i < w->reads.count; i++)
    demand_read(w, w->reads.items[i]);
  for (int cell = w->first_cell; cell < end_cell; cell++)
    if (w->fixed[cell])
      demand_last_value(w, cell);
  wf_question question = {WF_COPY(w->arena, w->runs, w->threads),
                          WF_COPY(w->arena, w->values, end_cell), end_cell};
  close_goal(w->arena, w->out, first, question);
  return w->out->questions.count <= WF_MAX_QUESTIONS;
}

// Keeps, at the next depth, the outcomes that agree on these slots.
static int narrow(walk *w, int depth, int count, wf_range slots) {
  if (count && !w->matching[depth + 1])
    w->matching[depth + 1] = WF_NEW(w->arena, int, w->allowed->count);
  int kept = 0;
  for (int i = 0; i < count; i++) {
    int index = w->matching[depth][i];
    const wf_outcome *outcome = &w->allowed->items[index];
    int slot = slots.first;
    while (slot < slots.end &&
           (outcome->values[slot] == w->values[slot] ||
            (outcome->undefined && outcome->undefined[slot])))
      slot++;
    if (slot == slots.end)
      w->matching[depth + 1][kept++] = index;
  }
  return kept;
}

static bool all_undefined(const walk *w, int depth, int count, int cell) {
  for (int i = 0; i < count; i++) {
    const bool *undefined = w->allowed->items[w->matching[depth][i]].undefined;
    if (!undefined || !undefined[cell])
      return false;
  }
  return count > 0;
}

// Whether the cell's write number `index` is the first with its value.
static bool is_new_value(const walk *w, const indices *writes, int index) {
  for (int i = 0; i < index; i++)
    if (value_of(w, writes->items[i]) == value_of(w, writes->items[index]))
      return false;
  return true;
}

static bool pick_last_values(walk *w, int cell, int depth, int count) {
  if (w->allowed ? count == 0 : cell == w->slots)
    return add_goal(w, cell);
  if (cell == w->slots)
    return ++w->candidates <= WF_MAX_CANDIDATES;
  w->fixed[cell] = false;
  if (all_undefined(w, depth, count, cell))
    return pick_last_values(w, cell + 1, depth, count);
  const indices *writes = &w->writes[cell];
  for (int i = 1; i < writes->count; i++)
    w->fixed[cell] |=
        value_of(w, writes->items[i]) != value_of(w, writes->items[0]);
  for (int i = 0; i < writes->count || i == 0; i++) {
    if (!is_new_value(w, writes, i))
      continue;
    w->values[cell] =
        writes->count ? value_of(w, writes->items[i]) : initial_value(w, cell);
    int kept = narrow(w, depth, count, (wf_range){cell, cell + 1});
    if (!pick_last_values(w, cell + 1, depth + 1, kept))
      return false;
  }
  return true;
}

static bool pick_runs(walk *w, int thread, int count) {
  if (thread == w->threads)
    return ++w->candidates <= WF_MAX_CANDIDATES &&
           (!every_read_has_a_source(w) ||
            pick_last_values(w, w->first_cell, thread, count));
  const wf_path *path =
      &w->subject->traces->threads[thread].items[w->paths[thread]];
  const int *first_slot = w->subject->launch->first_slot;
  wf_range slots = {first_slot[thread], first_slot[thread + 1]};
  for (int i = 0; i < path->runs.count; i++) {
    w->runs[thread] = &path->runs.items[i];
    if (w->only && thread == w->only_thread && w->runs[thread] != w->only)
      continue;
    for (int slot = slots.first; slot < slots.end; slot++)
      w->values[slot] = w->runs[thread]->slots[slot - slots.first];
    if (!pick_runs(w, thread + 1, narrow(w, thread, count, slots)))
      return false;
  }
  return true;
}

// A read of a cell that these paths never write needs no claim, unless one of
// its runs took a value from another path's write.
static bool needs_a_source(const walk *w, const wf_cell_access *read) {
  if (w->writes[read->cell].count)
    return true;
  const wf_event *event = &w->events->events.items[read->event];
  const wf_path *path = &w->subject->traces->threads[event->thread]
                             .items[w->paths[event->thread]];
  for (int i = 0; i < path->runs.count; i++)
    if (path->runs.items[i].read[event->step] != initial_value(w, read->cell))
      return true;
  return false;
}

static void index_accesses(walk *w) {
  const wf_cell_access *accesses = w->events->accesses.items;
  int count = w->events->accesses.count;
  for (int i = 0; i < count; i++)
    if (accesses[i].writes)
      *WF_PUSH(w->arena, &w->writes[accesses[i].cell]) = i;
  w->claims = WF_NEW(w->arena, int *, count);
  for (int i = 0; i < count; i++) {
    bool read = !accesses[i].writes;
    w->claims[i] = WF_NEW(w->arena, int,
                          1 + (read ? w->writes[accesses[i].cell].count : 0));
    if (read && needs_a_source(w, &accesses[i]))
      *WF_PUSH(w->arena, &w->reads) = i;
  }
}

static bool ask(walk w) {
  const wf_launch *launch = w.subject->launch;
  int count = w.allowed ? w.allowed->count : 0;
  w.threads = launch->thread_count;
  w.first_cell = launch->first_slot[w.threads];
  w.slots = launch->slots.count;
  w.writes = WF_NEW(w.arena, indices, w.slots);
  w.values = WF_NEW(w.arena, uint32_t, w.slots);
  w.fixed = WF_NEW(w.arena, bool, w.slots);
  w.matching = WF_NEW(w.arena, int *, w.threads + w.slots + 1);
  index_accesses(&w);
  w.matching[0] = WF_NEW(w.arena, int, count);
  for (int i = 0; i < count; i++)
    w.matching[0][i] = i;
  return pick_runs(&w, 0, count);
}

bool wf_ask_for_outcomes(wf_arena *arena, const wf_traced_launch *subject,
                         const int *paths, const wf_events *events,
                         const wf_outcomes *allowed, wf_questions *questions) {
  return ask((walk){arena, subject, paths, events, allowed, .out = questions});
}

bool wf_ask_for_run(wf_arena *arena, const wf_traced_launch *subject,
                    const int *paths, const wf_events *events, int thread,
                    const wf_lane_run *run, wf_questions *questions) {
  return ask((walk){arena, subject, paths, events, &(wf_outcomes){0}, run,
                    thread, .out = questions});
}

static void add_claim(wf_arena *arena, wf_questions *questions,
                      wf_claim claim) {
  *WF_PUSH(arena, &questions->goals.options) = questions->claims.count;
  *WF_PUSH(arena, &questions->claims) = claim;
}

void wf_ask_for_claim(wf_arena *arena, wf_claim claim,
                      wf_questions *questions) {
  wf_goals *goals = &questions->goals;
  add_claim(arena, questions, claim);
  close_demand(arena, goals, goals->options.count - 1);
  close_goal(arena, questions, goals->demands.count - 1, (wf_question){0});
}

wf_questions wf_isolate_question(wf_arena *arena, const wf_questions *questions,
                                 int goal) {
  const wf_goals *goals = &questions->goals;
  wf_questions alone = {0};
  wf_range demands = goals->goals.items[goal];
  for (int d = demands.first; d < demands.end; d++) {
    wf_range options = goals->demands.items[d];
    int first = alone.goals.options.count;
    for (int o = options.first; o < options.end; o++)
      add_claim(arena, &alone,
                questions->claims.items[goals->options.items[o]]);
    close_demand(arena, &alone.goals, first);
  }
  close_goal(arena, &alone, 0, questions->questions.items[goal]);
  return alone;
}
