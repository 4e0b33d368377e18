// Writing a cycle out as a program.
#include "generate/cycle.h"

#include "base/text.h"

typedef struct place {
  int agent, workgroup;
} place;

static int before(const wf_cycle *cycle, int edge) {
  return (edge + cycle->threads - 1) % cycle->threads;
}

bool wf_is_chain(const wf_cycle *cycle) {
  for (int i = 0; i < cycle->threads - 1; i++)
    if (cycle->edges[i].link != WF_LINK_READS_FROM)
      return false;
  return !cycle->one_location;
}

static wf_action plain_action(bool writes, wf_ordering ordering) {
  return (wf_action){.operation = writes ? WF_STORE : WF_LOAD,
                     .space = WF_GLOBAL,
                     .ordering = ordering};
}

void wf_choose_plain_actions(wf_cycle *cycle) {
  int last = cycle->threads - 1;
  for (int i = 0; i <= last; i++) {
    wf_edge *edge = &cycle->edges[i];
    wf_ordering from = cycle->one_location ? WF_MONOTONIC : WF_SEQ_CST;
    wf_ordering to = from;
    if (wf_is_chain(cycle)) {
      bool carries_data = i == last || (i == 0 && cycle->edges[last].passes_on);
      wf_ordering data = cycle->edges[last].passes_on ? WF_MONOTONIC : WF_PLAIN;
      from = carries_data ? data : WF_RELEASE;
      to = carries_data ? data : WF_ACQUIRE;
    }
    edge->from = plain_action(edge->link != WF_LINK_FROM_READ, from);
    edge->to = plain_action(edge->link != WF_LINK_READS_FROM, to);
  }
}

static void place_threads(const wf_cycle *cycle, place *places) {
  assert(2 <= cycle->threads && cycle->threads <= WF_CYCLE_THREADS);
  int agents = 1, workgroups[WF_CYCLE_THREADS] = {1};
  places[0] = (place){0, 0};
  for (int i = 1; i < cycle->threads; i++) {
    wf_distance distance = cycle->edges[i - 1].distance;
    places[i] = places[distance == WF_FIRST_WORKGROUP ? 0 : i - 1];
    if (distance == WF_OTHER_AGENT)
      places[i].agent = agents++;
    if (distance == WF_OTHER_AGENT || distance == WF_SAME_AGENT)
      places[i].workgroup = workgroups[places[i].agent]++;
  }
}

// The edges that share this one's location, a bit for each.
static uint32_t edges_with(const wf_cycle *cycle, int edge) {
  if (cycle->one_location)
    return (1U << cycle->threads) - 1;
  uint32_t edges = 1U << edge;
  for (int i = edge; cycle->edges[i].passes_on;) {
    i = (i + 1) % cycle->threads;
    edges |= 1U << i;
  }
  for (int i = before(cycle, edge); cycle->edges[i].passes_on;
       i = before(cycle, i))
    edges |= 1U << i;
  return edges;
}

static uint32_t threads_on(const wf_cycle *cycle, int edge) {
  uint32_t edges = edges_with(cycle, edge);
  return (edges | edges << 1 | edges >> (cycle->threads - 1)) &
         ((1U << cycle->threads) - 1);
}

bool wf_edge_is_local(const wf_cycle *cycle, int edge) {
  place places[WF_CYCLE_THREADS];
  place_threads(cycle, places);
  for (int i = 0; i < cycle->threads; i++)
    if (threads_on(cycle, edge) >> i & 1 &&
        (places[i].agent != places[edge].agent ||
         places[i].workgroup != places[edge].workgroup))
      return false;
  return true;
}

static const char *location_stem(const wf_cycle *cycle, int edge) {
  static const char *const peers[WF_CYCLE_THREADS] = {"y", "z", "w", "x"};
  bool last = edge == cycle->threads - 1;
  bool local = cycle->edges[edge].from.space == WF_LOCAL;
  if (!wf_is_chain(cycle))
    return peers[last ? WF_CYCLE_THREADS - 1 : edge];
  if (last)
    return local ? "tile" : "data";
  return local ? "ready" : "flag";
}

// From the last edge back, so that a chain's data and last flag keep their
// names whatever its length.
static void add_locations(wf_sketch sketch, const wf_cycle *cycle,
                          int *locations) {
  uint32_t done = 0;
  for (int edge = cycle->threads - 1; edge >= 0; edge--) {
    const wf_action *action = &cycle->edges[edge].from;
    if (done >> edge & 1 || action->operation == WF_BARRIER)
      continue;
    int location =
        wf_add_location(sketch, location_stem(cycle, edge), action->space);
    uint32_t edges = edges_with(cycle, edge);
    for (int i = 0; i < cycle->threads; i++)
      locations[i] = edges >> i & 1 ? location : locations[i];
    done |= edges;
  }
}

static wf_action widened(const wf_program *program, const wf_cycle *cycle,
                         int edge, wf_action action) {
  uint32_t threads =
      wf_is_chain(cycle) ? threads_on(cycle, edge) : (1U << cycle->threads) - 1;
  wf_scope least = wf_scope_around(program, threads);
  if (action.scope < least &&
      !(action.scope == WF_CLUSTER && least == WF_AGENT))
    action.scope = least;
  return action;
}

// Whether one fence, as wide as the wider, can stand for those of both.
static bool share_a_fence(const wf_action *first, const wf_action *second) {
  return first->fenced && second->fenced && first->ordering >= WF_ACQ_REL &&
         first->ordering == second->ordering &&
         first->one_as == second->one_as && first->tag == second->tag;
}

// Every wave of a workgroup must meet each of its barriers.
static void join_barriers(wf_cursor *cursor, const wf_cycle *cycle, int first,
                          int end) {
  for (int edge = first; edge < end; edge++)
    if (cycle->edges[edge].from.operation == WF_BARRIER &&
        wf_scope_holds(cursor->sketch.program, WF_WORKGROUP, edge,
                       cursor->thread))
      wf_put_keyword(cursor, WF_BARRIER);
}

static int write_thread(wf_cursor cursor, const wf_cycle *cycle,
                        const int *locations) {
  const wf_program *program = cursor.sketch.program;
  int out = cursor.thread, in = before(cycle, out);
  wf_action first = widened(program, cycle, in, cycle->edges[in].to);
  wf_action second = widened(program, cycle, out, cycle->edges[out].from);
  // Only the final value shows whether a silent update came second, and two
  // updates that commute would hide it.
  if (first.silent && cycle->edges[in].from.operation == WF_ATOMICRMW &&
      !cycle->one_location)
    first.rmw = WF_RMW_XCHG;

  join_barriers(&cursor, cycle, 0, out - 1);
  wf_put_action(&cursor, &first, locations[in]);
  bool shared = !cycle->edges[in].passes_on && share_a_fence(&first, &second);
  if (first.fenced)
    wf_put_fence(&cursor,
                 shared && second.scope > first.scope ? &second : &first);
  int middle = cursor.index;
  if (!cycle->edges[in].passes_on) {
    if (second.fenced && !shared)
      wf_put_fence(&cursor, &second);
    wf_put_action(&cursor, &second, locations[out]);
  }
  join_barriers(&cursor, cycle, out + 1, cycle->threads);
  return middle;
}

wf_sketch wf_write_cycle(wf_arena *arena, const wf_cycle *cycle,
                         int middles[WF_CYCLE_THREADS]) {
  static const char *const links[] = {"-rf", "-fr", "-co"};
  static_assert(WF_COUNT(links) == WF_LINK_COUNT, "a name for each");
  wf_text name = {.arena = arena};
  wf_append(&name, "cycle");
  for (int i = 0; i < cycle->threads; i++)
    wf_append(&name, links[cycle->edges[i].link]);
  wf_sketch sketch = wf_new_sketch(arena, wf_text_string(&name));

  place places[WF_CYCLE_THREADS];
  int locations[WF_CYCLE_THREADS] = {0};
  place_threads(cycle, places);
  add_locations(sketch, cycle, locations);
  for (int i = 0; i < cycle->threads; i++)
    wf_add_thread(sketch, places[i].agent, places[i].workgroup);
  for (int i = 0; i < cycle->threads; i++)
    middles[i] = write_thread((wf_cursor){sketch, i, 0}, cycle, locations);
  return sketch;
}
