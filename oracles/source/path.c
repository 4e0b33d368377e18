// Unrolls a launch along each of its paths in turn.
#include "source/path.h"

#include "graph/walk.h"

#include <assert.h>

typedef struct cell_use {
  uint32_t threads; // that access it
  bool written;
  bool needs_events; // even in one thread: a DMA is outside program order
} cell_use;

struct wf_unroller {
  wf_arena *arena;
  const wf_launch *launch;
  cell_use *uses;
  // The way taken at each fork of the last path. They count up in binary.
  WF_LIST(bool) forks;
  bool started;
};

// The values of its walk are expressions.
typedef struct walker {
  wf_unroller *unroller;
  const wf_launch *launch;
  wf_source_path *path;
  int forks_passed;
  int thread;
  wf_walk walk;
} walker;

enum { ZERO }; // the first expression

static bool has_events(const wf_unroller *unroller, int cell) {
  const cell_use *use = &unroller->uses[cell];
  return use->written &&
         (use->needs_events || (use->threads & (use->threads - 1)));
}

static void note_thread(wf_unroller *unroller, int index) {
  const wf_launch *launch = unroller->launch;
  const wf_graph_thread *thread = &launch->graph->threads.items[index];
  bool has_dma = false;
  for (int i = 0; i < thread->nodes.count; i++)
    has_dma |= thread->nodes.items[i].kind == WF_NODE_COPY;
  for (int i = 0; i < thread->nodes.count; i++) {
    const wf_node *node = &thread->nodes.items[i];
    if (!wf_node_accesses(node))
      continue;
    cell_use *use = &unroller->uses[wf_cell_at(launch, index, node->address)];
    if (node->kind != WF_NODE_IMAGE_LOAD)
      use->threads |= 1U << index;
    use->written |= wf_node_writes(node);
    use->needs_events |=
        node->kind == WF_NODE_COPY || (has_dma && wf_releases(node->ordering));
    if (node->kind == WF_NODE_COPY) {
      use = &unroller->uses[wf_cell_at(launch, index, node->destination)];
      use->written = use->needs_events = true;
    }
  }
}

wf_unroller *wf_new_unroller(wf_arena *arena, const wf_launch *launch) {
  wf_unroller *unroller = WF_NEW(arena, wf_unroller, 1);
  *unroller =
      (wf_unroller){.arena = arena,
                    .launch = launch,
                    .uses = WF_NEW(arena, cell_use, launch->slots.count)};
  for (int i = 0; i < launch->thread_count; i++)
    note_thread(unroller, i);
  return unroller;
}

static bool take_fork(walker *w) {
  wf_unroller *unroller = w->unroller;
  if (w->forks_passed == unroller->forks.count)
    *WF_PUSH(unroller->arena, &unroller->forks) = false;
  return unroller->forks.items[w->forks_passed++];
}

static int add_expression(wf_source_path *path, wf_expression expression) {
  *WF_PUSH(path->arena, &path->expressions) = expression;
  return path->expressions.count - 1;
}

static int number(wf_source_path *path, uint32_t value) {
  return value ? add_expression(path, (wf_expression){.number = value}) : ZERO;
}

static bool is_number(const wf_source_path *path, int expression) {
  return path->expressions.items[expression].kind == WF_EXPRESSION_NUMBER;
}

static int operand(const walker *w, const wf_node *node, int index) {
  return (int)wf_operand_value(&w->walk, node, index);
}

static int updated(wf_source_path *path, wf_rmw rmw, int old, int change) {
  const wf_expression *expressions = path->expressions.items;
  if (rmw == WF_RMW_XCHG)
    return change;
  if (is_number(path, old) && is_number(path, change))
    return number(path, wf_apply_rmw(rmw, expressions[old].number,
                                     expressions[change].number));
  return add_expression(path, (wf_expression){.kind = WF_EXPRESSION_RMW,
                                              .rmw = rmw,
                                              .left = old,
                                              .right = change});
}

static bool are_same(const wf_source_path *path, int a, int b) {
  const wf_expression *expressions = path->expressions.items;
  return a == b || (is_number(path, a) && is_number(path, b) &&
                    expressions[a].number == expressions[b].number);
}

// Forks, unless the path so far already decides the test. A branch may follow a
// cmpxchg that went against an undef, since it then allows anything.
static bool decide(walker *w, wf_path_guard guard) {
  wf_source_path *path = w->path;
  if (is_number(path, guard.left) && is_number(path, guard.right))
    return wf_test_holds(guard.test, path->expressions.items[guard.left].number,
                         path->expressions.items[guard.right].number);
  const wf_path_guard *earlier = NULL;
  for (int i = 0; guard.is_branch && i < path->guards.count; i++) {
    const wf_path_guard *other = &path->guards.items[i];
    if (other->test == guard.test && are_same(path, other->left, guard.left) &&
        are_same(path, other->right, guard.right))
      earlier = other;
  }
  guard.holds = earlier ? earlier->holds : take_fork(w);
  if (!earlier || !earlier->is_branch)
    *WF_PUSH(path->arena, &path->guards) = guard;
  return guard.holds;
}

static wf_source_event *add_event(walker *w, const wf_node *node, int cell) {
  wf_source_path *path = w->path;
  bool is_fence = node->kind == WF_NODE_FENCE;
  wf_source_event *event = WF_PUSH(path->arena, &path->events);
  *event = (wf_source_event){
      .thread = w->thread,
      .cell = cell,
      .is_fence = is_fence,
      .is_dma = node->kind == WF_NODE_COPY,
      .one_as = node->one_as,
      .ordering = node->ordering,
      .scope = node->scope,
      .spaces =
          is_fence ? node->spaces : wf_object_of_cell(w->launch, cell)->space,
      .barriers = path->barriers[w->thread]};
  return event;
}

static void note_read(walker *w, const wf_node *node, int event) {
  *WF_PUSH(w->path->arena, &w->path->reads) =
      (wf_path_read){event, {w->thread, wf_node_number(&w->walk, node)}};
}

static int read_cell(walker *w, const wf_node *node, int cell) {
  wf_source_path *path = w->path;
  if (!has_events(w->unroller, cell))
    return path->slots[cell];
  int event = path->events.count;
  add_event(w, node, cell)->reads = true;
  note_read(w, node, event);
  return add_expression(
      path, (wf_expression){.kind = WF_EXPRESSION_READ, .left = event});
}

// The sampler and the ray unit are outside the scope rules: nothing orders them
// with a write.
static int read_image(walker *w, const wf_node *node) {
  int cell = wf_cell_at(w->launch, w->thread, node->address);
  if (!w->unroller->uses[cell].written)
    return w->path->slots[cell];
  note_read(w, node, WF_NO_SOURCE_EVENT);
  return add_expression(
      w->path, (wf_expression){.kind = WF_EXPRESSION_UNDEF,
                               .number = wf_initial_value(w->launch, cell)});
}

// Returns what the access reads.
static int access_memory(walker *w, const wf_node *node) {
  wf_source_path *path = w->path;
  int cell = wf_cell_at(w->launch, w->thread, node->address);
  int old = wf_node_reads(node) ? read_cell(w, node, cell) : ZERO;
  if (node->kind == WF_NODE_LOAD)
    return old;
  int written = node->kind == WF_NODE_COPY ? old : operand(w, node, 0);
  if (node->kind == WF_NODE_COPY) {
    cell = wf_cell_at(w->launch, w->thread, node->destination);
    add_event(w, node, cell);
  } else if (node->kind == WF_NODE_UPDATE) {
    written = updated(path, node->rmw, old, written);
  } else if (node->kind == WF_NODE_STORE && has_events(w->unroller, cell)) {
    add_event(w, node, cell);
  }
  bool writes =
      node->kind != WF_NODE_COMPARE_SWAP ||
      decide(w, (wf_path_guard){.left = old, .right = operand(w, node, 1)});
  if (has_events(w->unroller, cell)) {
    wf_source_event *event = &path->events.items[path->events.count - 1];
    assert(event->cell == cell && event->thread == w->thread);
    event->writes = writes;
    event->written = written;
    if (!writes)
      event->ordering = node->failure_ordering;
  } else if (writes) {
    path->slots[cell] = written;
  }
  return old;
}

static void branch(walker *w, const wf_node *node) {
  int right = operand(w, node, 1);
  bool holds = decide(w, (wf_path_guard){.left = operand(w, node, 0),
                                         .right = right,
                                         .test = node->test,
                                         .is_branch = true});
  // An optimizer may put the constant in the value's place, which ends a data
  // dependency.
  if (holds && node->test == WF_TEST_EQUAL && is_number(w->path, right))
    w->walk.values[node->operands[0]] = (uint32_t)right;
  wf_take_branch(&w->walk, holds);
}

static int argument(const walker *w, const wf_node *node) {
  const wf_launch_argument *given =
      &w->launch->threads[w->thread].arguments.items[node->number];
  if (given->kind == WF_GIVEN_CHOICE)
    return w->path->slots[w->launch->first_slot[w->thread] + (int)given->value];
  assert(given->kind == WF_GIVEN_NUMBER);
  return number(w->path, given->value);
}

// Returns the node's value, if it has one.
static int run_node(walker *w, const wf_node *node) {
  switch (node->kind) {
  case WF_NODE_NUMBER:
    return number(w->path, node->number);
  case WF_NODE_ARGUMENT:
    return argument(w, node);
  case WF_NODE_COMPUTE:
    return updated(w->path, node->rmw, operand(w, node, 0),
                   operand(w, node, 1));
  case WF_NODE_LOAD:
  case WF_NODE_STORE:
  case WF_NODE_UPDATE:
  case WF_NODE_COMPARE_SWAP:
  case WF_NODE_COPY:
    return access_memory(w, node);
  case WF_NODE_IMAGE_LOAD:
    return read_image(w, node);
  case WF_NODE_OUTPUT:
    w->path
        ->slots[wf_register_slot(w->launch, w->thread, 0, (int)node->number)] =
        operand(w, node, 0);
    break;
  case WF_NODE_BRANCH:
    branch(w, node);
    break;
  case WF_NODE_FENCE:
    add_event(w, node, WF_NO_CELL);
    break;
  case WF_NODE_BARRIER:
    w->path->barriers[w->thread]++;
    break;
  case WF_NODE_PHI:
  case WF_NODE_LANE:
  case WF_NODE_SUCCESS:
  case WF_NODE_MARK:
  case WF_NODE_WAIT_MARK:
  case WF_NODE_KIND_COUNT:
    assert(false && "the walk gives no such node");
  }
  return ZERO;
}

static void walk_thread(walker *w) {
  const wf_launch *launch = w->launch;
  for (int i = 0; i < launch->threads[w->thread].choices; i++)
    w->path->slots[launch->first_slot[w->thread] + i] =
        number(w->path, take_fork(w));
  w->walk =
      wf_start_walk(w->path->arena, &launch->graph->threads.items[w->thread]);
  for (const wf_node *node; (node = wf_next_node(&w->walk));)
    w->walk.values[wf_node_number(&w->walk, node)] =
        (uint32_t)run_node(w, node);
}

static void initialize_memory(const wf_unroller *unroller,
                              wf_source_path *path) {
  const wf_launch *launch = unroller->launch;
  for (int cell = launch->first_slot[launch->thread_count];
       cell < launch->slots.count; cell++) {
    path->slots[cell] = number(path, wf_initial_value(launch, cell));
    if (!has_events(unroller, cell))
      continue;
    *WF_PUSH(path->arena, &path->events) =
        (wf_source_event){.thread = WF_NO_THREAD,
                          .cell = cell,
                          .writes = true,
                          .spaces = wf_object_of_cell(launch, cell)->space,
                          .written = path->slots[cell]};
    path->slots[cell] = -1;
  }
}

wf_source_path *wf_unroll_next_path(wf_unroller *unroller, wf_arena *scratch) {
  if (unroller->started) {
    while (unroller->forks.count &&
           unroller->forks.items[unroller->forks.count - 1])
      unroller->forks.count--;
    if (!unroller->forks.count)
      return NULL;
    unroller->forks.items[unroller->forks.count - 1] = true;
  }
  unroller->started = true;
  wf_source_path *path = WF_NEW(scratch, wf_source_path, 1);
  path->arena = scratch;
  path->slots = WF_NEW(scratch, int, unroller->launch->slots.count);
  add_expression(path, (wf_expression){.number = 0});
  initialize_memory(unroller, path);
  walker w = {.unroller = unroller, .launch = unroller->launch, .path = path};
  for (; w.thread < w.launch->thread_count; w.thread++)
    walk_thread(&w);
  return path;
}
