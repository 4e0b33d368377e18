// An interpreter of a launch's graph, and the replay of traced runs beside it.
// A wave's lanes run together, those that are furthest behind first.
#include "bench/sequential.h"

#include "graph/walk.h"
#include "program/to_graph.h"

#include <string.h>

enum { MOST_STEPS = 1 << 15 };

typedef struct wave {
  int number, lanes;
  unsigned choices;
  wf_walk walks[WF_MAX_LANES];
  const wf_node *next[WF_MAX_LANES]; // NULL at the end
  bool swapped[WF_MAX_LANES];
  int signals[WF_MAX_BARRIERS];
  const wf_node *waiting; // a barrier that it has yet to leave, or NULL
} wave;

typedef struct world {
  const wf_launch *launch;
  uint32_t *slots;
  wave *waves;
} world;

static uint32_t *word(const world *w, const wave *v, int lane, int index) {
  return &w->slots[wf_cell_at(
      w->launch, v->number,
      wf_walked_address(&v->walks[lane], v->next[lane], index))];
}

static uint32_t access_memory(const world *w, wave *v, int lane) {
  const wf_node *node = v->next[lane];
  const wf_walk *walk = &v->walks[lane];
  uint32_t *target = word(w, v, lane, WF_ADDRESS_INDEX), old = *target;
  uint32_t mask = wf_address_mask(node->address);
  v->swapped[lane] = node->kind == WF_NODE_COMPARE_SWAP &&
                     old == wf_operand_value(walk, node, 1);
  if (node->kind == WF_NODE_COPY)
    *word(w, v, lane, WF_DESTINATION_INDEX) = old;
  else if (node->kind == WF_NODE_UPDATE)
    *target = wf_apply_rmw(node->rmw, old, wf_operand_value(walk, node, 0));
  else if (node->kind == WF_NODE_STORE || v->swapped[lane])
    *target = (old & ~mask) | (wf_operand_value(walk, node, 0) & mask);
  return old & mask;
}

// Returns the node's value, if it has one.
static uint32_t run_node(const world *w, wave *v, int lane) {
  const wf_node *node = v->next[lane];
  wf_walk *walk = &v->walks[lane];
  if (wf_node_accesses(node))
    return access_memory(w, v, lane);
  if (node->kind == WF_NODE_ARGUMENT) {
    const wf_launch_argument *given =
        &w->launch->threads[v->number].arguments.items[node->number];
    return given->kind == WF_GIVEN_CHOICE ? v->choices >> given->value & 1
                                          : given->value;
  }
  if (node->kind == WF_NODE_COMPUTE)
    return wf_apply_rmw(node->rmw, wf_operand_value(walk, node, 0),
                        wf_operand_value(walk, node, 1));
  if (node->kind == WF_NODE_BRANCH)
    wf_take_branch(walk,
                   wf_test_holds(node->test, wf_operand_value(walk, node, 0),
                                 wf_operand_value(walk, node, 1)));
  if (node->kind == WF_NODE_OUTPUT)
    w->slots[wf_register_slot(w->launch, v->number, lane, (int)node->number)] =
        wf_operand_value(walk, node, 0);
  return node->kind == WF_NODE_LANE      ? (uint32_t)lane
         : node->kind == WF_NODE_SUCCESS ? v->swapped[lane]
                                         : node->number;
}

// NULL at the wave's end.
static const wf_node *next_node(const wave *v) {
  const wf_node *first = NULL;
  for (int lane = 0; lane < v->lanes; lane++)
    if (v->next[lane] && (!first || v->next[lane] < first))
      first = v->next[lane];
  return first;
}

// Runs up to the next access or barrier, and all of that.
static void step(const world *w, wave *v) {
  v->waiting = NULL;
  const wf_node *node = next_node(v);
  for (bool seen = false; node && (!seen || node->continues);
       node = next_node(v)) {
    seen =
        wf_node_accesses(node) || node->spins || node->kind == WF_NODE_BARRIER;
    if (node->kind == WF_NODE_BARRIER) {
      v->signals[node->number] += node->half != WF_WAIT_HALF;
      v->waiting = node->half == WF_SIGNAL_HALF ? NULL : node;
    }
    for (int lane = 0; lane < v->lanes; lane++) {
      if (v->next[lane] != node)
        continue;
      wf_walk *walk = &v->walks[lane];
      walk->values[wf_node_number(walk, node)] = run_node(w, v, lane);
      v->next[lane] = wf_next_node(walk);
    }
  }
}

static world start(wf_arena *arena, wf_random *random,
                   const wf_launch *launch) {
  world w = {launch, WF_NEW(arena, uint32_t, launch->slots.count),
             WF_NEW(arena, wave, launch->thread_count)};
  for (int t = 0; t < launch->thread_count; t++) {
    wave *v = &w.waves[t];
    *v = (wave){t, wf_lane_count(launch, t),
                .choices = (unsigned)wf_random_next(random)};
    for (int lane = 0; lane < v->lanes; lane++) {
      v->walks[lane] = wf_start_walk(arena, &launch->graph->threads.items[t]);
      v->next[lane] = wf_next_node(&v->walks[lane]);
    }
    for (int i = 0; i < launch->threads[t].choices; i++)
      w.slots[launch->first_slot[t] + i] = v->choices >> i & 1;
  }
  for (int i = launch->first_slot[launch->thread_count];
       i < launch->slots.count; i++)
    w.slots[i] = wf_initial_value(launch, i);
  return w;
}

static bool is_member(const wf_graph_thread *thread, uint32_t barrier) {
  for (int n = 0; n < thread->nodes.count; n++)
    if (thread->nodes.items[n].kind == WF_NODE_BARRIER &&
        thread->nodes.items[n].number == barrier)
      return true;
  return barrier < WF_FIRST_NAMED_BARRIER;
}

static bool is_held(const world *w, const wave *v) {
  for (int t = 0; v->waiting && t < w->launch->thread_count; t++) {
    uint32_t barrier = v->waiting->number;
    wf_scope scope = barrier == WF_CLUSTER_BARRIER ? WF_CLUSTER : WF_WORKGROUP;
    if (wf_scope_includes(w->launch, scope, v->number, t) &&
        w->waves[t].signals[barrier] < v->signals[barrier] &&
        is_member(&w->launch->graph->threads.items[t], barrier))
      return true;
  }
  return false;
}

static bool run_all(const world *w, wf_random *random) {
  for (int steps = 0; steps < MOST_STEPS; steps++) {
    int ready[WF_MAX_THREADS], count = 0, held = 0;
    for (int t = 0; t < w->launch->thread_count; t++)
      if (is_held(w, &w->waves[t]))
        held++;
      else if (next_node(&w->waves[t]))
        ready[count++] = t;
    if (!count)
      return !held;
    step(w, &w->waves[ready[wf_random_below(random, count)]]);
  }
  return false;
}

// A register that the world's program never assigns is 0.
static uint32_t value_in(const world *w, const wf_slot *slot) {
  for (int i = 0; i < w->launch->slots.count; i++)
    if (!memcmp(&w->launch->slots.items[i], slot, sizeof *slot))
      return w->slots[i];
  return 0;
}

bool wf_run_interleaved(wf_arena *arena, wf_random *random,
                        const wf_program *program, const wf_launch *launch,
                        uint32_t *slots) {
  world w = start(arena, random, wf_launch_program(arena, program));
  bool ends = run_all(&w, random);
  for (int i = 0; i < launch->slots.count; i++)
    slots[i] = value_in(&w, &launch->slots.items[i]);
  return ends;
}

// Plays the run on `w`. False if it is not the one that `w` would take.
static bool replay(const world *w, int thread, const wf_path *path,
                   const wf_lane_run *run) {
  int first = w->launch->first_slot[thread];
  for (int i = first; i < w->launch->first_slot[thread + 1]; i++) {
    w->slots[i] = run->slots[i - first];
    const wf_slot *slot = &w->launch->slots.items[i];
    if (slot->kind == WF_SLOT_CHOICE &&
        w->slots[i] != (w->waves[thread].choices >> slot->index & 1))
      return false;
  }
  for (int i = 0; i < path->steps.count; i++) {
    const wf_step *at = &path->steps.items[i];
    if (at->cell == WF_NO_CELL)
      continue;
    bool open = run->open && run->open[i];
    if (at->kind != WF_STEP_STORE && !open &&
        run->read[i] != w->slots[at->cell])
      return false;
    for (int slot = first; open && slot < w->launch->first_slot[thread + 1];
         slot++)
      if (run->shown[slot - first] == i)
        w->slots[slot] = w->slots[at->cell];
    if (at->writes)
      w->slots[at->kind == WF_STEP_DMA ? at->destination : at->cell] =
          run->written[i];
  }
  return true;
}

// Whether the thread has a run from `before`, and each such run ends as `after`
// does. `trial` has slots to work in.
static bool runs_agree(const world *trial, const uint32_t *before,
                       const uint32_t *after, int thread,
                       const wf_paths *paths) {
  size_t size = (size_t)trial->launch->slots.count * sizeof *before;
  bool found = false;
  for (int p = 0; p < paths->count; p++)
    for (int r = 0; r < paths->items[p].runs.count; r++) {
      memcpy(trial->slots, before, size);
      if (paths->items[p].spins || !replay(trial, thread, &paths->items[p],
                                           &paths->items[p].runs.items[r]))
        continue;
      if (memcmp(trial->slots, after, size) != 0)
        return false;
      found = true;
    }
  return found;
}

int wf_find_unfaithful_thread(wf_arena *arena, wf_random *random,
                              const wf_launch *launch,
                              const wf_traces *traces) {
  int count = launch->thread_count, slot_count = launch->slots.count;
  world source = start(arena, random, launch);
  world trial = source;
  trial.slots = WF_NEW(arena, uint32_t, slot_count);
  int order[WF_MAX_THREADS] = {0};
  for (int i = 1; i < count; i++) {
    int other = wf_random_below(random, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (int i = 0; i < count; i++) {
    wave *v = &source.waves[order[i]];
    const uint32_t *before = WF_COPY(arena, source.slots, slot_count);
    for (int steps = 0; steps < MOST_STEPS && next_node(v); steps++)
      step(&source, v);
    if (next_node(v))
      break;
    if (v->lanes == 1 && !runs_agree(&trial, before, source.slots, v->number,
                                     &traces->threads[v->number]))
      return v->number;
  }
  return -1;
}
