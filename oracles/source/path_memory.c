// Turns a lane's accesses, fences and marks into events.
#include "source/walker.h"

#include <assert.h>

static bool has_events(const wf_path_walker *w, int cell) {
  return wf_cell_has_events(&w->survey->cells[cell]);
}

static int compute(const wf_path_walker *w, wf_rmw rmw, int left, int right) {
  return wf_computed_expression(w->path->arena, &w->path->expressions, rmw,
                                left, right);
}

static int masked(const wf_path_walker *w, int value, uint32_t mask) {
  return mask == UINT32_MAX
             ? value
             : compute(w, WF_RMW_AND, value, wf_path_number(w, mask));
}

// `index` is the operand that says which side of the node is meant. The path
// forks over the words that an index may name.
static int find_cell(wf_path_walker *w, const wf_node *node, int index) {
  wf_address address =
      index == WF_ADDRESS_INDEX ? node->address : node->destination;
  int first = wf_cell_at(w->launch, w->thread, address);
  if (node->operands[index] == WF_NO_NODE)
    return first;
  int value = wf_path_operand(w, node, index), word = 0;
  if (wf_is_number_expression(&w->path->expressions, value))
    return first + (int)w->path->expressions.items[value].number;
  int words = (w->launch->objects[address.object].bytes - address.offset) /
              WF_WORD_BYTES;
  while (word < words - 1 &&
         !wf_decide_guard(
             w, (wf_path_guard){.left = value,
                                .right = wf_path_number(w, (uint32_t)word),
                                .is_branch = true}))
    word++;
  return first + word;
}

static wf_source_event *add_event(wf_path_walker *w, const wf_node *node,
                                  int cell) {
  wf_source_path *path = w->path;
  bool is_fence = node->kind == WF_NODE_FENCE;
  // AMDGPUMemoryModel: a volatile access that is not atomic has system scope.
  bool volatile_only = node->is_volatile && node->ordering == WF_PLAIN;
  wf_source_event event = {
      .thread = w->thread,
      .lane = w->lane,
      .cell = cell,
      .is_fence = is_fence,
      .is_dma = node->kind == WF_NODE_COPY,
      .is_async = node->is_async,
      .one_as = node->one_as,
      .av_none = node->av_none,
      .available = node->available || volatile_only,
      .continues = node->continues && node->ordering != WF_PLAIN &&
                   has_events(w, cell - 1),
      .ordering = node->ordering,
      .scope = volatile_only ? WF_SYSTEM : node->scope,
      .spaces =
          is_fence ? node->spaces : wf_object_of_cell(w->launch, cell)->space,
      .next_barrier = path->barriers.steps.count};
  if (!is_fence)
    w->doubtful_accesses += wf_cell_may_be_undefined(&w->survey->cells[cell]);
  *WF_PUSH(path->arena, &path->events) = event;
  return &path->events.items[path->events.count - 1];
}

static void note_read(wf_path_walker *w, const wf_node *node, int event) {
  *WF_PUSH(w->path->arena, &w->path->reads) =
      (wf_path_read){event, {w->thread, wf_node_number(&w->walk, node)}};
}

// Once its writers have all been walked, a cell holds only what they wrote.
static uint8_t find_candidates(const wf_path_walker *w, int cell) {
  const wf_source_path *path = w->path;
  const wf_cell_use *use = &w->survey->cells[cell];
  unsigned all = (1U << use->value_count) - 1, found = 0;
  if (!all || use->writers >> w->lane)
    return (uint8_t)all;
  for (const wf_source_event *event = path->events.items;
       event < path->events.items + path->events.count; event++) {
    if (!event->writes || event->cell != cell)
      continue;
    const wf_expression *written = &path->expressions.items[event->written];
    for (int i = 0; i < use->value_count; i++)
      if (written->kind != WF_EXPRESSION_NUMBER ||
          written->number == use->values[i])
        found |= 1U << i;
  }
  return (uint8_t)found;
}

static int read_cell(wf_path_walker *w, const wf_node *node, int cell) {
  wf_source_path *path = w->path;
  if (!has_events(w, cell))
    return path->slots[cell];
  const wf_cell_use *use = &w->survey->cells[cell];
  int event = path->events.count;
  add_event(w, node, cell)->reads = true;
  note_read(w, node, event);
  return wf_add_expression(
      path->arena, &path->expressions,
      (wf_expression){.kind = WF_EXPRESSION_READ,
                      .left = event,
                      .candidates = find_candidates(w, cell),
                      .may_be_undefined = wf_cell_may_be_undefined(use)});
}

// The sampler and the ray unit are outside the scope rules: nothing orders them
// with a write.
static int read_image(wf_path_walker *w, const wf_node *node, int cell) {
  uint32_t initial = wf_initial_value(w->launch, cell);
  if (!w->survey->cells[cell].written)
    return wf_path_number(w, initial);
  note_read(w, node, WF_NO_SOURCE_EVENT);
  w->doubtful_accesses++;
  return wf_add_expression(w->path->arena, &w->path->expressions,
                           (wf_expression){.kind = WF_EXPRESSION_UNDEF,
                                           .number = initial,
                                           .may_be_undefined = true});
}

static wf_kept_bytes *kept_bytes(wf_path_walker *w, int cell) {
  for (int i = 0; i < w->kept.count; i++)
    if (w->kept.items[i].cell == cell)
      return &w->kept.items[i];
  int initial = wf_path_number(w, wf_initial_value(w->launch, cell));
  wf_kept_bytes *kept = WF_PUSH(w->path->arena, &w->kept);
  *kept = (wf_kept_bytes){cell, initial, initial};
  return kept;
}

// The whole word, once its low `width` bytes are those of `value`.
static int merge_bytes(wf_path_walker *w, int cell, int width, int value) {
  wf_kept_bytes *kept = kept_bytes(w, cell);
  if (width > 1)
    kept->second_byte = value;
  if (width == WF_WORD_BYTES)
    return kept->upper_half = value;
  int rest = compute(w, WF_RMW_OR, masked(w, kept->upper_half, 0xffff0000),
                     masked(w, kept->second_byte, 0xff00));
  return compute(w, WF_RMW_OR, rest, masked(w, value, 0xff));
}

// The last event must be the access's own, if the cell has any.
static void write_cell(wf_path_walker *w, const wf_node *node, int cell,
                       wf_value_change change) {
  wf_source_path *path = w->path;
  if (w->stores_narrow)
    change.after = merge_bytes(w, cell, node->address.width, change.after);
  if (has_events(w, cell)) {
    wf_source_event *event = &path->events.items[path->events.count - 1];
    assert(event->cell == cell && event->lane == w->lane);
    event->writes = true;
    event->written = change.after;
  } else {
    change.before = path->slots[cell];
    path->slots[cell] = change.after;
  }
  if (w->survey->live[w->thread])
    *WF_PUSH(path->arena, &w->changes) = change;
}

static void write_blindly(wf_path_walker *w, const wf_node *node, int cell,
                          int value) {
  if (has_events(w, cell))
    add_event(w, node, cell);
  write_cell(w, node, cell, (wf_value_change){WF_UNKNOWN_VALUE, value});
}

static void copy(wf_path_walker *w, const wf_node *node, int cell) {
  int destination = find_cell(w, node, WF_DESTINATION_INDEX);
  int first = w->path->events.count;
  write_blindly(w, node, destination, read_cell(w, node, cell));
  if (node->is_async)
    *WF_PUSH(w->path->arena, &w->copies) =
        (wf_pending_copy){first, w->path->events.count, w->marks};
}

// A weak one may also fail whatever it finds.
static void compare_and_swap(wf_path_walker *w, const wf_node *node, int cell,
                             int old) {
  wf_path_guard guard = {.left = old, .right = wf_path_operand(w, node, 1)};
  w->swapped =
      wf_decide_guard(w, guard) && (!node->weak || wf_take_fork(w->forks));
  if (w->swapped)
    write_cell(w, node, cell,
               (wf_value_change){old, wf_path_operand(w, node, 0)});
  else if (has_events(w, cell))
    w->path->events.items[w->path->events.count - 1].ordering =
        node->failure_ordering;
}

int wf_walk_access(wf_path_walker *w, const wf_node *node) {
  int cell = find_cell(w, node, WF_ADDRESS_INDEX);
  if (node->kind == WF_NODE_IMAGE_LOAD)
    return read_image(w, node, cell);
  if (node->kind == WF_NODE_COPY)
    copy(w, node, cell);
  if (node->kind == WF_NODE_STORE)
    write_blindly(w, node, cell, wf_path_operand(w, node, 0));
  if (node->kind == WF_NODE_COPY || node->kind == WF_NODE_STORE)
    return WF_ZERO_EXPRESSION;
  int old = read_cell(w, node, cell);
  if (node->kind == WF_NODE_COMPARE_SWAP)
    compare_and_swap(w, node, cell, old);
  if (node->kind == WF_NODE_UPDATE) {
    int sum = wf_update_expression(w->path->arena, &w->path->expressions,
                                   node->rmw, old, wf_path_operand(w, node, 0));
    write_cell(w, node, cell, (wf_value_change){old, sum});
  }
  return masked(w, old, wf_address_mask(node->address));
}

void wf_walk_fence(wf_path_walker *w, const wf_node *node) {
  add_event(w, node, WF_NO_CELL);
}

// A wait removes the oldest marks, and completes the copies before them
// (AMDGPUAsyncOperations).
void wf_walk_mark(wf_path_walker *w, const wf_node *node) {
  wf_source_path *path = w->path;
  if (node->kind == WF_NODE_MARK) {
    w->marks++;
    if (w->copies.count && w->survey->live[w->thread])
      *WF_PUSH(path->arena, &w->changes) =
          (wf_value_change){WF_UNKNOWN_VALUE, WF_ZERO_EXPRESSION};
    return;
  }
  int kept = 0;
  for (int i = 0; i < w->copies.count; i++) {
    wf_pending_copy pending = w->copies.items[i];
    if (pending.marks >= w->marks - (int)node->number)
      w->copies.items[kept++] = pending;
    else
      for (int event = pending.first; event < pending.end; event++)
        path->events.items[event].completion = path->events.count;
  }
  w->copies.count = kept;
}
