// A search with backtracking for the cheapest match. For right code the first
// try costs nothing, and ends the search.
#include "match/match.h"

#include "match/options.h"

#include <limits.h>
#include <string.h>
#include <xxhash.h>

// Nodes that may be run, once some match has been found.
enum { PATIENCE = 1 << 15 };

// Of spin loops, in one run of the source.
enum { MOST_TRIPS = 256 };
static const uint64_t any_value = UINT64_C(1) << 32, has_written = UINT64_C(1)
                                                                   << 33;

typedef WF_LIST(uint64_t) saved_values;

struct wf_matcher {
  wf_partial_match so_far;
  wf_match best;
  int64_t best_cost;
  int patience;
  bool overflowed;
  saved_values saved; // a walk's values, for each open choice
};

static const wf_node *node_of(const wf_partial_match *so_far,
                              const wf_matched_event *event) {
  return &so_far->walk.thread->nodes.items[event->node];
}

static void mark_steering(const wf_graph_thread *thread, bool *steers,
                          int node) {
  if (node == WF_NO_NODE || steers[node])
    return;
  steers[node] = true;
  for (int i = 0; i < WF_NODE_OPERANDS; i++)
    mark_steering(thread, steers, thread->nodes.items[node].operands[i]);
}

static bool *find_steering(wf_arena *arena, const wf_graph_thread *thread) {
  bool *steers = WF_NEW(arena, bool, thread->nodes.count);
  for (int n = 0; n < thread->nodes.count; n++) {
    const wf_node *node = &thread->nodes.items[n];
    for (int i = 0; i < WF_NODE_OPERANDS && node->kind != WF_NODE_PHI &&
                    node->kind != WF_NODE_OUTPUT;
         i++)
      mark_steering(thread, steers, node->operands[i]);
    if (wf_node_reads(node) && wf_node_writes(node))
      mark_steering(thread, steers, n);
  }
  return steers;
}

wf_matcher *wf_new_matcher(wf_arena *arena, const wf_match_subject *subject) {
  const wf_launch *launch = subject->launch;
  const wf_graph_thread *thread =
      &launch->graph->threads.items[subject->thread];
  int steps = subject->path->steps.count;
  wf_matcher *matcher = WF_NEW(arena, wf_matcher, 1);
  wf_partial_match *so_far = &matcher->so_far;
  *so_far =
      (wf_partial_match){.arena = arena,
                         .subject = *subject,
                         .walk = wf_start_walk(arena, thread),
                         .takers = WF_NEW(arena, int, steps),
                         .next_step = WF_NEW(arena, int, steps),
                         .first_step = WF_NEW(arena, int, launch->slots.count),
                         .steers = find_steering(arena, thread),
                         .slots = WF_NEW(arena, int, thread->nodes.count)};
  memset(so_far->first_step, WF_NO_STEP,
         (size_t)launch->slots.count * sizeof(int));
  memset(so_far->slots, -1, (size_t)thread->nodes.count * sizeof(int));
  bool updates = false;
  for (int i = 0; i < thread->nodes.count; i++)
    updates |= thread->nodes.items[i].kind == WF_NODE_UPDATE;
  for (int s = steps - 1; s >= 0; s--) {
    const wf_step *step = &subject->path->steps.items[s];
    int cell = step->cell;
    bool may_be_joint =
        step->kind == WF_STEP_ATOMIC || (step->kind == WF_STEP_LOAD && updates);
    if (cell == WF_NO_CELL ||
        (step->lane != subject->lane && !step->scalar && !may_be_joint))
      continue;
    so_far->next_step[s] = so_far->first_step[cell];
    so_far->first_step[cell] = s;
  }
  for (const wf_node *node = thread->nodes.items;
       node < thread->nodes.items + thread->nodes.count; node++)
    if (node->kind == WF_NODE_OUTPUT && !subject->path->spins &&
        !thread->nodes.items[node->operands[0]].in_loop)
      so_far->slots[node->operands[0]] =
          wf_register_slot(launch, subject->thread, subject->lane,
                           (int)node->number) -
          launch->first_slot[subject->thread];
  return matcher;
}

// Another store that is promised to as many stands for it, if that overwrites
// it or wrote the same, unless a loop between them waits for somebody to see
// it.
static bool is_covered(const wf_partial_match *so_far, int index) {
  const wf_matched_event *events = so_far->match.events.items,
                         *lost = &events[index];
  for (const wf_matched_event *other = events;
       other < events + so_far->match.events.count; other++) {
    const wf_node *node = node_of(so_far, other);
    if (other->cell == lost->cell && other->step != WF_NO_STEP &&
        other->back_edges == lost->back_edges &&
        (other > lost || other->written == lost->written) &&
        node->kind == WF_NODE_STORE && node->ordering >= WF_MONOTONIC &&
        node->scope >= node_of(so_far, lost)->scope)
      return true;
  }
  return false;
}

static bool may_be_dropped(const wf_partial_match *so_far, int index) {
  const wf_node *node = node_of(so_far, &so_far->match.events.items[index]);
  if (node->is_volatile)
    return false;
  return node->kind == WF_NODE_LOAD
             ? !node->used && node->ordering == WF_MONOTONIC
             : node->kind == WF_NODE_STORE && is_covered(so_far, index);
}

// A plain load may be repeated or speculated, and an update may be tried again.
// A write must be one of the source's.
static int find_extra_step(const wf_partial_match *so_far, int cell) {
  const wf_match_subject *subject = &so_far->subject;
  const wf_graph_thread *thread = so_far->walk.thread;
  bool may_read = false;
  int spare_writes = 0;
  for (int n = 0; n < thread->nodes.count; n++) {
    const wf_node *node = &thread->nodes.items[n];
    may_read |=
        wf_node_reads(node) &&
        (!node->is_volatile || node->kind == WF_NODE_UPDATE) &&
        wf_may_access_cell(subject->launch, subject->thread, node, cell);
  }
  for (int i = 0; i < so_far->match.events.count; i++) {
    const wf_matched_event *event = &so_far->match.events.items[i];
    spare_writes +=
        event->cell == cell && event->writes && event->step == WF_NO_STEP;
  }
  for (int s = so_far->first_step[cell]; s != WF_NO_STEP;
       s = so_far->next_step[s]) {
    const wf_step *step = &subject->path->steps.items[s];
    if (!so_far->takers[s] && (step->scalar || step->lane == subject->lane) &&
        (step->writes && step->kind != WF_STEP_DMA ? spare_writes-- <= 0
                                                   : !may_read))
      return s;
  }
  return WF_NO_STEP;
}

static int find_any_extra_step(const wf_partial_match *so_far) {
  const wf_match_subject *subject = &so_far->subject;
  const wf_graph_thread *thread = so_far->walk.thread;
  int extra = WF_NO_STEP;
  for (const wf_node *node = thread->nodes.items;
       node < thread->nodes.items + thread->nodes.count; node++) {
    if (!node->is_volatile)
      continue;
    for (int cell = wf_cell_at(subject->launch, subject->thread, node->address);
         extra == WF_NO_STEP &&
         wf_may_access_cell(subject->launch, subject->thread, node, cell);
         cell++)
      extra = find_extra_step(so_far, cell);
  }
  return extra;
}

// The source's run has ended, or it spins.
static void finish(wf_matcher *matcher, int64_t cost, bool ends) {
  wf_partial_match *so_far = &matcher->so_far;
  const wf_match_subject *subject = &so_far->subject;
  bool spins = subject->path->spins;
  int extra =
      subject->needs && !spins ? find_any_extra_step(so_far) : WF_NO_STEP;
  if (ends == spins)
    cost += ends ? WF_COST_ENDED : WF_COST_MISFIT;
  cost += extra == WF_NO_STEP ? 0 : WF_COST_LOST;
  if (cost >= matcher->best_cost)
    return;
  matcher->best_cost = cost;
  wf_match *best = &matcher->best;
  best->barriers = so_far->progress.barriers;
  best->ends = ends && spins;
  best->extra_step = extra;
  best->fits = cost < WF_COST_MISFIT;
  best->events.count = 0;
  for (int i = 0; i < so_far->match.events.count; i++) {
    wf_matched_event event = so_far->match.events.items[i];
    event.lost = event.lost && !may_be_dropped(so_far, i);
    *WF_PUSH(so_far->arena, &best->events) = event;
  }
}

static void take(wf_partial_match *so_far, const wf_node *node,
                 wf_match_option option) {
  wf_matched_event event = wf_event_reading(so_far, node, option.read);
  event.step = option.step;
  event.lost = option.step == WF_NO_STEP && so_far->subject.needs &&
               so_far->subject.needs[event.node].tied;
  *WF_PUSH(so_far->arena, &so_far->match.events) = event;
  so_far->walk.values[event.node] =
      (option.any ? any_value : option.read) | (event.writes ? has_written : 0);
  if (option.step != WF_NO_STEP)
    so_far->takers[option.step]++;
}

static void take_back(wf_partial_match *so_far, int event_count) {
  while (so_far->match.events.count > event_count) {
    int step = so_far->match.events.items[--so_far->match.events.count].step;
    if (step != WF_NO_STEP)
      so_far->takers[step]--;
  }
}

// Runs a node that touches no memory, and returns its cost.
static int run_node(wf_partial_match *so_far, const wf_node *node) {
  const wf_launch *launch = so_far->subject.launch;
  int thread = so_far->subject.thread;
  wf_walk *walk = &so_far->walk;
  uint64_t *value = &walk->values[wf_node_number(walk, node)];
  if (node->kind == WF_NODE_NUMBER) {
    *value = node->number;
  } else if (node->kind == WF_NODE_ARGUMENT) {
    const wf_launch_argument *given =
        &launch->threads[thread].arguments.items[node->number];
    *value = given->kind == WF_GIVEN_CHOICE ? so_far->run->slots[given->value]
                                            : given->value;
  } else if (node->kind == WF_NODE_LANE) {
    *value = (uint64_t)so_far->subject.lane;
  } else if (node->kind == WF_NODE_SUCCESS) {
    *value = !!(walk->values[node->operands[0]] & has_written);
  } else if (node->kind == WF_NODE_BARRIER) {
    so_far->progress.barriers.signals[node->number] +=
        node->half != WF_WAIT_HALF;
    so_far->progress.barriers.waits[node->number] +=
        node->half != WF_SIGNAL_HALF;
  } else if (node->kind == WF_NODE_COMPUTE) {
    *value = wf_apply_rmw(node->rmw, wf_operand_value(walk, node, 0),
                          wf_operand_value(walk, node, 1));
  } else if (node->kind == WF_NODE_BRANCH) {
    wf_take_branch(walk,
                   wf_test_holds(node->test, wf_operand_value(walk, node, 0),
                                 wf_operand_value(walk, node, 1)));
  } else if (node->kind == WF_NODE_OUTPUT && !so_far->subject.path->spins) {
    int slot = wf_register_slot(launch, thread, so_far->subject.lane,
                                (int)node->number) -
               launch->first_slot[thread];
    uint64_t output = walk->values[node->operands[0]];
    return output & any_value || (uint32_t)output == so_far->run->slots[slot]
               ? 0
               : WF_COST_MISFIT;
  }
  return 0;
}

// After a spin loop's back edge: whether the next trip can be just like this
// one.
static bool spins_for_ever(wf_partial_match *so_far) {
  wf_match_progress *progress = &so_far->progress;
  uint64_t hash =
      XXH3_64bits(so_far->walk.values,
                  (size_t)so_far->walk.thread->nodes.count * sizeof(uint64_t));
  bool repeats = hash == progress->trip_hash;
  for (int i = progress->trip_events; i < so_far->match.events.count; i++) {
    int step = so_far->match.events.items[i].step;
    repeats &=
        step == WF_NO_STEP || wf_step_repeats(so_far->subject.path, step);
  }
  progress->trip_hash = hash;
  progress->trip_events = so_far->match.events.count;
  return repeats || ++progress->trips == MOST_TRIPS;
}

static bool is_worth_going_on(const wf_matcher *matcher, int64_t cost) {
  return cost < matcher->best_cost && matcher->patience > 0;
}

static void search(wf_matcher *matcher, int64_t cost);

static void try_each(wf_matcher *matcher, const wf_node *node,
                     const wf_match_options *options, int64_t cost) {
  wf_partial_match *so_far = &matcher->so_far;
  wf_walk walk = so_far->walk;
  wf_match_progress progress = so_far->progress;
  int events = so_far->match.events.count;
  int first = matcher->saved.count, count = walk.thread->nodes.count;
  for (int n = 0; n < count; n++)
    *WF_PUSH(so_far->arena, &matcher->saved) = walk.values[n];
  for (int i = 0; i < options->count &&
                  is_worth_going_on(matcher, cost + options->items[i].cost);
       i++) {
    take_back(so_far, events);
    so_far->walk = walk;
    so_far->progress = progress;
    memcpy(walk.values, matcher->saved.items + first,
           (size_t)count * sizeof *walk.values);
    take(so_far, node, options->items[i]);
    search(matcher, cost + options->items[i].cost);
  }
  matcher->saved.count = first;
}

static void search(wf_matcher *matcher, int64_t cost) {
  wf_partial_match *so_far = &matcher->so_far;
  while (is_worth_going_on(matcher, cost)) {
    const wf_node *node = wf_next_node(&so_far->walk);
    matcher->patience -= matcher->best_cost < INT64_MAX;
    if (!node) {
      finish(matcher, cost, true);
      return;
    }
    if (!wf_node_accesses(node)) {
      int back_edges = so_far->walk.back_edges;
      cost += run_node(so_far, node);
      if (node->spins && so_far->walk.back_edges > back_edges &&
          spins_for_ever(so_far)) {
        finish(matcher, cost, false);
        return;
      }
      continue;
    }
    wf_match_options options;
    wf_list_match_options(so_far, node, &options);
    matcher->overflowed |= options.overflowed;
    if (options.count > 1 &&
        is_worth_going_on(matcher, cost + options.items[1].cost)) {
      try_each(matcher, node, &options, cost);
      return;
    }
    take(so_far, node, options.items[0]);
    cost += options.items[0].cost;
  }
}

const wf_match *wf_match_run(wf_matcher *matcher, const wf_lane_run *run) {
  wf_partial_match *so_far = &matcher->so_far;
  so_far->run = run;
  matcher->patience = PATIENCE;
  matcher->overflowed = false;
  // First only a flawless match will do, which spares most of the choices.
  for (int round = 0; round < 2; round++) {
    int64_t bound = matcher->best_cost = round ? INT64_MAX : 1;
    take_back(so_far, 0);
    so_far->progress = (wf_match_progress){0};
    so_far->walk =
        (wf_walk){.thread = so_far->walk.thread, .values = so_far->walk.values};
    search(matcher, 0);
    if (matcher->best_cost < bound)
      break;
    matcher->patience = PATIENCE;
  }
  matcher->best.exhausted =
      matcher->best_cost > 0 && (matcher->patience <= 0 || matcher->overflowed);
  return &matcher->best;
}
