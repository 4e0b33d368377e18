// Unrolls a launch along each of its paths in turn.
#include "source/unroller.h"

#include "source/walker.h"

#include <assert.h>

// Of the spin loops of a lane, where no read decides them.
enum { MAX_CERTAIN_TRIPS = 4096 };

struct wf_unroller {
  const wf_launch *launch;
  wf_survey survey;
  wf_forks forks;
  int bound;
  bool prefixes, started;
  bool met_stall, met_doubt;
};

// Where a trip of a spin loop began.
typedef struct trip_start {
  int changes, doubtful_accesses, guards, forks;
  int failed_trips; // before it, that count against the bound
} trip_start;

typedef struct lane_walker {
  wf_path_walker w;
  wf_unroller *unroller;
  int own_lane;      // within its thread
  trip_start *trips; // by the block that heads the loop
  int certain_trips;
  wf_path_ending ending;
} lane_walker;

wf_unroller *wf_new_unroller(wf_arena *arena, const wf_launch *launch) {
  wf_unroller *unroller = WF_NEW(arena, wf_unroller, 1);
  *unroller = (wf_unroller){.launch = launch,
                            .survey = wf_survey_launch(arena, launch),
                            .forks.arena = arena,
                            .bound = 1};
  return unroller;
}

void wf_restart_unroller(wf_unroller *unroller, int bound, bool prefixes) {
  unroller->bound = bound;
  unroller->prefixes = prefixes;
  unroller->forks.ways.count = 0;
  unroller->started = unroller->met_stall = unroller->met_doubt = false;
}

bool wf_unroller_spins(const wf_unroller *unroller) {
  return unroller->survey.spins;
}

bool wf_unroller_needs_prefixes(const wf_unroller *unroller) {
  return unroller->met_stall && unroller->met_doubt;
}

static bool differs(wf_path_walker *w, wf_value_change change) {
  return change.before == WF_UNKNOWN_VALUE ||
         (!wf_same_expressions(&w->path->expressions, change.before,
                               change.after) &&
          !wf_decide_guard(w, (wf_path_guard){.left = change.before,
                                              .right = change.after,
                                              .is_exact = true}));
}

// The walk is at the end of the loop that `header` heads.
static bool trip_is_idle(wf_path_walker *w, const trip_start *trip,
                         int header) {
  const wf_graph_thread *thread = w->walk.thread;
  const wf_graph_block *block = &thread->blocks.items[header];
  for (int i = trip->changes; i < w->changes.count; i++)
    if (differs(w, w->changes.items[i]))
      return false;
  int side = block->predecessors[1] == w->walk.block;
  for (int n = block->first;
       n < block->end && thread->nodes.items[n].kind == WF_NODE_PHI; n++) {
    wf_value_change change = {
        (int)w->walk.values[n],
        wf_path_operand(w, &thread->nodes.items[n], side)};
    if (w->survey->live[w->thread][n] && differs(w, change))
      return false;
  }
  return true;
}

static void end_failed_trip(lane_walker *lane, int header) {
  wf_path_walker *w = &lane->w;
  trip_start *trip = &lane->trips[header];
  if (trip_is_idle(w, trip, header)) {
    lane->ending = w->doubtful_accesses > trip->doubtful_accesses
                       ? WF_PATH_MAY_RACE
                       : WF_PATH_STALLS;
    return;
  }
  bool certain =
      w->path->guards.count == trip->guards && w->forks->passed == trip->forks;
  if (certain ? ++lane->certain_trips > MAX_CERTAIN_TRIPS
              : ++trip->failed_trips > lane->unroller->bound)
    lane->ending = WF_PATH_IS_CUT;
}

// Any block may head a loop, so each one that the walk enters is noted.
static void note_blocks(lane_walker *lane, int first, bool goes_round) {
  const wf_path_walker *w = &lane->w;
  for (int block = first; block <= w->walk.block; block++) {
    int failed =
        goes_round && block == first ? lane->trips[block].failed_trips : 0;
    lane->trips[block] =
        (trip_start){w->changes.count, w->doubtful_accesses,
                     w->path->guards.count, w->forks->passed, failed};
  }
}

static void branch(lane_walker *lane, const wf_node *node) {
  wf_path_walker *w = &lane->w;
  int right = wf_path_operand(w, node, 1);
  bool holds =
      wf_decide_guard(w, (wf_path_guard){.left = wf_path_operand(w, node, 0),
                                         .right = right,
                                         .test = node->test,
                                         .is_branch = true});
  int next = w->walk.thread->blocks.items[w->walk.block].successors[!holds];
  bool goes_round = next <= w->walk.block;
  // An optimizer may put the constant in the value's place, which ends a data
  // dependency.
  if (holds && node->test == WF_TEST_EQUAL &&
      wf_is_number_expression(&w->path->expressions, right))
    w->walk.values[node->operands[0]] = (uint32_t)right;
  if (node->spins && goes_round)
    end_failed_trip(lane, next);
  wf_take_branch(&w->walk, holds);
  if (lane->trips)
    note_blocks(lane, next, goes_round);
}

// In a prefix, a lane may be left waiting for one that has stopped.
static void pass_barrier(lane_walker *lane, const wf_node *node) {
  wf_source_path *path = lane->w.path;
  wf_barrier_step step = {.barrier = (int)node->number};
  if (node->half != WF_WAIT_HALF)
    *WF_PUSH(path->arena, &path->barriers.steps) = step;
  if (node->half == WF_SIGNAL_HALF)
    return;
  step.waits = true;
  if (lane->unroller->prefixes && wf_take_fork(lane->w.forks))
    lane->ending = WF_PATH_STALLS;
  else
    *WF_PUSH(path->arena, &path->barriers.steps) = step;
}

static int argument(const wf_path_walker *w, const wf_node *node) {
  const wf_launch_argument *given =
      &w->launch->threads[w->thread].arguments.items[node->number];
  if (given->kind == WF_GIVEN_CHOICE)
    return w->path->slots[w->launch->first_slot[w->thread] + (int)given->value];
  assert(given->kind == WF_GIVEN_NUMBER);
  return wf_path_number(w, given->value);
}

// Returns the node's value, if it has one.
static int run_node(lane_walker *lane, const wf_node *node) {
  wf_path_walker *w = &lane->w;
  wf_source_path *path = w->path;
  switch (node->kind) {
  case WF_NODE_NUMBER:
    return wf_path_number(w, node->number);
  case WF_NODE_ARGUMENT:
    return argument(w, node);
  case WF_NODE_LANE:
    return wf_path_number(w, (uint32_t)lane->own_lane);
  case WF_NODE_SUCCESS:
    assert(node->operands[0] == wf_node_number(&w->walk, node) - 1);
    return wf_fixed_expression(path->arena, &path->expressions, w->swapped,
                               wf_path_operand(w, node, 0));
  case WF_NODE_COMPUTE:
    return wf_computed_expression(path->arena, &path->expressions, node->rmw,
                                  wf_path_operand(w, node, 0),
                                  wf_path_operand(w, node, 1));
  case WF_NODE_LOAD:
  case WF_NODE_STORE:
  case WF_NODE_UPDATE:
  case WF_NODE_COMPARE_SWAP:
  case WF_NODE_COPY:
  case WF_NODE_IMAGE_LOAD:
    return wf_walk_access(w, node);
  case WF_NODE_OUTPUT:
    path->slots[wf_register_slot(w->launch, w->thread, lane->own_lane,
                                 (int)node->number)] =
        wf_path_operand(w, node, 0);
    break;
  case WF_NODE_BRANCH:
    branch(lane, node);
    break;
  case WF_NODE_FENCE:
    wf_walk_fence(w, node);
    break;
  case WF_NODE_BARRIER:
    pass_barrier(lane, node);
    break;
  case WF_NODE_MARK:
  case WF_NODE_WAIT_MARK:
    wf_walk_mark(w, node);
    break;
  case WF_NODE_PHI:
  case WF_NODE_KIND_COUNT:
    assert(false && "the walk gives no such node");
  }
  return WF_ZERO_EXPRESSION;
}

static wf_path_ending walk_lane(lane_walker lane) {
  wf_path_walker *w = &lane.w;
  const wf_graph_thread *thread = &w->launch->graph->threads.items[w->thread];
  for (int n = 0; n < thread->nodes.count; n++)
    w->stores_narrow |= thread->nodes.items[n].kind == WF_NODE_STORE &&
                        thread->nodes.items[n].address.width < WF_WORD_BYTES;
  if (w->survey->live[w->thread])
    lane.trips = WF_NEW(w->path->arena, trip_start, thread->blocks.count);
  w->walk = wf_start_walk(w->path->arena, thread);
  while (lane.ending == WF_PATH_ENDS) {
    int block = w->walk.block;
    const wf_node *node = wf_next_node(&w->walk);
    if (!node)
      break;
    if (lane.trips)
      note_blocks(&lane, block + 1, false);
    int value = run_node(&lane, node);
    w->walk.values[wf_node_number(&w->walk, node)] = (uint32_t)value;
  }
  return lane.ending;
}

// False if the path is to be left here.
static bool walk_thread(wf_unroller *unroller, wf_source_path *path,
                        int thread) {
  const wf_launch *launch = unroller->launch;
  wf_barrier_steps *barriers = &path->barriers;
  lane_walker start = {.w = {.launch = launch,
                             .survey = &unroller->survey,
                             .forks = &unroller->forks,
                             .path = path,
                             .thread = thread},
                       .unroller = unroller};
  for (int i = 0; i < launch->threads[thread].choices; i++)
    path->slots[launch->first_slot[thread] + i] =
        wf_path_number(&start.w, wf_take_fork(&unroller->forks));
  for (; start.own_lane < wf_lane_count(launch, thread); start.own_lane++) {
    int lane = start.w.lane = barriers->lane_count++;
    wf_path_ending ending = walk_lane(start);
    barriers->threads[lane] = thread;
    barriers->first[lane + 1] = barriers->steps.count;
    if (ending == WF_PATH_ENDS)
      continue;
    barriers->unfinished |= 1U << lane;
    if (ending > path->ending)
      path->ending = ending;
    if (!unroller->prefixes)
      return false;
  }
  return true;
}

static void initialize_memory(const wf_unroller *unroller,
                              wf_source_path *path) {
  const wf_launch *launch = unroller->launch;
  wf_number_expression(path->arena, &path->expressions, 0);
  for (int cell = launch->first_slot[launch->thread_count];
       cell < launch->slots.count; cell++) {
    path->slots[cell] = wf_number_expression(path->arena, &path->expressions,
                                             wf_initial_value(launch, cell));
    if (!wf_cell_has_events(&unroller->survey.cells[cell]))
      continue;
    *WF_PUSH(path->arena, &path->events) =
        (wf_source_event){.thread = WF_NO_THREAD,
                          .lane = WF_NO_THREAD,
                          .cell = cell,
                          .writes = true,
                          .spaces = wf_object_of_cell(launch, cell)->space,
                          .written = path->slots[cell]};
    path->slots[cell] = -1;
  }
}

static bool may_branch_on_undef(const wf_source_path *path) {
  for (int i = 0; i < path->guards.count; i++) {
    const wf_path_guard *guard = &path->guards.items[i];
    if (guard->is_branch &&
        (path->expressions.items[guard->left].may_be_undefined ||
         path->expressions.items[guard->right].may_be_undefined))
      return true;
  }
  return false;
}

static void settle_ending(wf_unroller *unroller, wf_source_path *path,
                          bool is_whole) {
  bool doubtful = path->ending > WF_PATH_STALLS ||
                  (unroller->survey.spins && may_branch_on_undef(path));
  unroller->met_stall |= path->ending != WF_PATH_ENDS;
  unroller->met_doubt |= doubtful;
  if (!is_whole)
    path->ending = WF_PATH_STALLS;
  else if (!wf_run_barriers(path->arena, unroller->launch, &path->barriers))
    path->ending =
        path->ending == WF_PATH_ENDS ? WF_PATH_DEADLOCKS : WF_PATH_STALLS;
  else if (path->ending == WF_PATH_STALLS && doubtful)
    path->ending = WF_PATH_MAY_RACE;
}

static bool advance(wf_forks *forks) {
  while (forks->ways.count && forks->ways.items[forks->ways.count - 1])
    forks->ways.count--;
  if (forks->ways.count)
    forks->ways.items[forks->ways.count - 1] = true;
  return forks->ways.count > 0;
}

wf_source_path *wf_unroll_next_path(wf_unroller *unroller, wf_arena *scratch) {
  if (unroller->started && !advance(&unroller->forks))
    return NULL;
  unroller->started = true;
  unroller->forks.passed = 0;
  wf_source_path *path = WF_NEW(scratch, wf_source_path, 1);
  path->arena = scratch;
  path->has_availability = unroller->survey.has_availability;
  path->slots = WF_NEW(scratch, int, unroller->launch->slots.count);
  initialize_memory(unroller, path);
  bool is_whole = true;
  for (int t = 0; is_whole && t < unroller->launch->thread_count; t++)
    is_whole = walk_thread(unroller, path, t);
  settle_ending(unroller, path, is_whole);
  return path;
}
