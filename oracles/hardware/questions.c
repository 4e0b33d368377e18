// Candidate outcomes. A run is picked for each thread, then a value for each
// open read that matters, and then a last value for each cell. As soon as the
// outcome is sure to be sought, the picks so far are a goal. Which write a read
// takes its value from is left to the solver.
#include "hardware/questions.h"

typedef WF_LIST(int) indices;

typedef struct walk {
  wf_arena *arena;
  const wf_traced_launch *subject;
  const int *paths;
  const wf_events *events;
  const wf_lane_run *only; // of its thread, or NULL
  int only_thread;
  wf_questions *out;
  wf_sieve sieve;
  int threads, first_cell, slots;
  const wf_lane_run *runs[WF_MAX_THREADS];
  indices *writes; // of each slot
  indices reads;   // of cells that are written
  int **claims;    // of each access, by the write's place in its cell, plus 1
  bool *fixed;     // cells whose last value was picked among several
  int candidates;
} walk;

static const wf_path *path_of(const walk *w, int thread) {
  return &w->subject->traces->threads[thread].items[w->paths[thread]];
}

static const wf_event *event_of(const walk *w, int access) {
  return &w->events->events.items[w->events->accesses.items[access].event];
}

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
    bool found = value_of(w, read) == initial_value(w, cell) ||
                 wf_is_open_read(w->events, w->runs, read);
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

// By the axioms `issue`, `arrival` and `lds`, a wave's instructions reach a
// cell in order, unless one is scalar or a DMA. The solver is spared those
// options.
static bool stays_ahead(const walk *w, int a, int b) {
  const wf_event *first = event_of(w, a), *second = event_of(w, b);
  return first->thread == second->thread && first->first < second->first &&
         first->kind != WF_EVENT_DMA && second->kind != WF_EVENT_DMA &&
         !first->scalar && !second->scalar &&
         !w->subject->machine.dropped_axioms;
}

static bool is_overwritten(const walk *w, const indices *writes, int index) {
  return index + 1 < writes->count &&
         stays_ahead(w, writes->items[index], writes->items[index + 1]);
}

static bool is_out_of_sight(const walk *w, const indices *writes, int index,
                            int read) {
  return stays_ahead(w, read, writes->items[index]) ||
         (is_overwritten(w, writes, index) &&
          stays_ahead(w, writes->items[index + 1], read));
}

static void demand_read(walk *w, int read) {
  int cell = w->events->accesses.items[read].cell;
  const indices *writes = &w->writes[cell];
  int first = w->out->goals.options.count;
  if (value_of(w, read) == initial_value(w, cell))
    add_option(w, &w->claims[read][0],
               (wf_claim){WF_CLAIM_READS_FROM, read, -1, -1});
  for (int i = 0; i < writes->count; i++)
    if (can_supply(w, read, writes->items[i]) &&
        !is_out_of_sight(w, writes, i, read))
      add_option(w, &w->claims[read][i + 1],
                 (wf_claim){WF_CLAIM_READS_FROM, read, writes->items[i], -1});
  close_demand(w->arena, &w->out->goals, first);
}

static void demand_last_value(walk *w, int cell) {
  int first = w->out->goals.options.count;
  for (int i = 0; i < w->writes[cell].count; i++) {
    int write = w->writes[cell].items[i];
    if (value_of(w, write) == w->sieve.values[cell] &&
        !is_overwritten(w, &w->writes[cell], i))
      add_option(w, &w->claims[write][0],
                 (wf_claim){WF_CLAIM_LAST_WRITE, -1, write, -1});
  }
  close_demand(w->arena, &w->out->goals, first);
}

static bool add_goal(walk *w, int end_slot) {
  int first = w->out->goals.demands.count;
  int end = end_slot > w->first_cell ? end_slot : w->first_cell;
  for (int i = 0; i < w->reads.count; i++)
    if (!wf_is_open_read(w->events, w->runs, w->reads.items[i]))
      demand_read(w, w->reads.items[i]);
  for (int cell = w->first_cell; cell < end; cell++)
    if (w->fixed[cell])
      demand_last_value(w, cell);
  wf_question question = {WF_COPY(w->arena, w->runs, w->threads),
                          WF_COPY(w->arena, w->sieve.values, end), end};
  close_goal(w->arena, w->out, first, question);
  return w->out->questions.count <= WF_MAX_QUESTIONS;
}

// Whether the cell's write number `index` is the first with its value.
static bool is_new_value(const walk *w, const indices *writes, int index) {
  for (int i = 0; i < index; i++)
    if (value_of(w, writes->items[i]) == value_of(w, writes->items[index]))
      return false;
  return true;
}

static bool may_be_last(const walk *w, const indices *writes, int index) {
  for (int i = index; i < writes->count; i++)
    if (value_of(w, writes->items[i]) == value_of(w, writes->items[index]) &&
        !is_overwritten(w, writes, i))
      return true;
  return !writes->count;
}

static bool pick_values(walk *w, int slot);

static bool pick_last_value(walk *w, int cell) {
  const indices *writes = &w->writes[cell];
  for (int i = 1; i < writes->count; i++)
    w->fixed[cell] |=
        value_of(w, writes->items[i]) != value_of(w, writes->items[0]);
  bool within_limits = true;
  for (int i = 0; within_limits && (i < writes->count || i == 0); i++) {
    // One goal that cannot be reached still shows that the test asks something.
    if (!is_new_value(w, writes, i) ||
        (w->out->questions.count && !may_be_last(w, writes, i)))
      continue;
    w->sieve.values[cell] =
        writes->count ? value_of(w, writes->items[i]) : initial_value(w, cell);
    w->sieve.picked[cell] = true;
    wf_push_slots(&w->sieve, cell, cell + 1);
    within_limits = pick_values(w, cell + 1);
    wf_pop_slots(&w->sieve, cell, cell + 1);
  }
  w->fixed[cell] = false;
  return within_limits;
}

// Makes `run` the thread's, and takes in each slot that it decides.
static void push_run(walk *w, int thread, const wf_lane_run *run) {
  const wf_launch *launch = w->subject->launch;
  int first = launch->first_slot[thread], end = launch->first_slot[thread + 1];
  w->runs[thread] = run;
  for (int slot = first; slot < end; slot++) {
    w->sieve.values[slot] = run->slots[slot - first];
    w->sieve.picked[slot] =
        !run->open || wf_open_step(launch, w->runs, slot) < 0;
  }
  wf_push_slots(&w->sieve, first, end);
}

static bool close_read(walk *w, int slot, int step, uint32_t value) {
  const wf_launch *launch = w->subject->launch;
  int thread = launch->slots.items[slot].thread;
  int first = launch->first_slot[thread];
  int count = launch->first_slot[thread + 1] - first;
  const wf_lane_run *run = w->runs[thread];
  int steps = path_of(w, thread)->steps.count;
  uint32_t *read = WF_COPY(w->arena, run->read, steps);
  uint32_t *slots = WF_COPY(w->arena, run->slots, count);
  bool *open = WF_COPY(w->arena, run->open, steps);
  read[step] = value;
  open[step] = false;
  for (int i = 0; i < count; i++)
    slots[i] = run->shown[i] == step ? value : slots[i];
  wf_lane_run closed = {read, run->written, slots, open, run->shown};
  push_run(w, thread, WF_COPY(w->arena, &closed, 1));
  bool within_limits =
      ++w->candidates <= WF_MAX_QUESTIONS && pick_values(w, slot + 1);
  wf_pop_slots(&w->sieve, 0, 0);
  w->runs[thread] = run;
  for (int i = 0; i < count; i++)
    w->sieve.picked[first + i] &= run->shown[i] != step;
  return within_limits;
}

static bool pick_open_value(walk *w, int slot) {
  const wf_launch *launch = w->subject->launch;
  int step = wf_open_step(launch, w->runs, slot);
  int cell =
      path_of(w, launch->slots.items[slot].thread)->steps.items[step].cell;
  const indices *writes = &w->writes[cell];
  bool within_limits = close_read(w, slot, step, initial_value(w, cell));
  for (int i = 0; within_limits && i < writes->count; i++)
    if (is_new_value(w, writes, i) &&
        value_of(w, writes->items[i]) != initial_value(w, cell))
      within_limits = close_read(w, slot, step, value_of(w, writes->items[i]));
  return within_limits;
}

static bool pick_values(walk *w, int slot) {
  wf_sifting sifting = wf_sift(&w->sieve);
  if (sifting == WF_SOUGHT)
    return add_goal(w, slot);
  while (slot < w->slots &&
         (w->sieve.picked[slot] || !wf_slot_matters(&w->sieve, slot)))
    slot++;
  if (slot == w->slots && !w->sieve.sought.allowed && !w->sieve.sought.state)
    return add_goal(w, slot);
  if (slot == w->slots || sifting == WF_NOT_SOUGHT)
    return ++w->candidates <= WF_MAX_CANDIDATES;
  return slot < w->first_cell ? pick_open_value(w, slot)
                              : pick_last_value(w, slot);
}

static bool pick_runs(walk *w, int thread) {
  if (thread == w->threads) {
    bool agree = every_read_has_a_source(w);
    w->out->has_candidate |= agree;
    return ++w->candidates <= WF_MAX_CANDIDATES &&
           (!agree || pick_values(w, 0));
  }
  if (w->out->has_candidate && wf_sift(&w->sieve) == WF_NOT_SOUGHT)
    return true;
  const wf_path *path = path_of(w, thread);
  const int *first_slot = w->subject->launch->first_slot;
  bool within_limits = true;
  for (int i = 0; within_limits && i < path->runs.count; i++) {
    if (w->only && thread == w->only_thread && &path->runs.items[i] != w->only)
      continue;
    push_run(w, thread, &path->runs.items[i]);
    within_limits = pick_runs(w, thread + 1);
    wf_pop_slots(&w->sieve, first_slot[thread], first_slot[thread + 1]);
  }
  return within_limits;
}

// A read of a cell that these paths never write needs no claim, unless one of
// its runs took a value from another path's write.
static bool needs_a_source(const walk *w, const wf_cell_access *read) {
  if (w->writes[read->cell].count)
    return true;
  const wf_event *event = &w->events->events.items[read->event];
  const wf_path *path = path_of(w, event->thread);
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

static bool ask(walk w, wf_sought sought) {
  const wf_launch *launch = w.subject->launch;
  w.threads = launch->thread_count;
  w.first_cell = launch->first_slot[w.threads];
  w.slots = launch->slots.count;
  w.sieve = wf_start_sieve(w.arena, sought, w.slots);
  w.writes = WF_NEW(w.arena, indices, w.slots);
  w.fixed = WF_NEW(w.arena, bool, w.slots);
  index_accesses(&w);
  return pick_runs(&w, 0);
}

bool wf_ask_for_outcomes(wf_arena *arena, const wf_traced_launch *subject,
                         const int *paths, const wf_events *events,
                         wf_sought sought, wf_questions *questions) {
  return ask((walk){arena, subject, paths, events, .out = questions}, sought);
}

bool wf_ask_for_run(wf_arena *arena, const wf_traced_launch *subject,
                    const int *paths, const wf_events *events, int thread,
                    const wf_lane_run *run, wf_questions *questions) {
  return ask(
      (walk){arena, subject, paths, events, run, thread, .out = questions},
      (wf_sought){.allowed = &(wf_outcomes){0}});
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
