// Unrolls a program along each of its paths in turn.
#include "source/path.h"

typedef struct cell_use {
  uint32_t threads; // that access it
  bool written;
  bool needs_events; // even in one thread: a DMA is outside program order
} cell_use;

struct wf_unroller {
  wf_arena *arena;
  const wf_program *program;
  const wf_layout *layout;
  int *cells; // by thread and location
  cell_use *uses;
  // The way taken at each fork of the last path. They count up in binary.
  WF_LIST(bool) forks;
  bool started;
};

typedef struct walker {
  wf_unroller *unroller;
  wf_source_path *path;
  int forks_passed;
  int thread;
  const wf_statement *statements;
  int *choice_slots; // by statement
  int registers[WF_MAX_REGISTERS];
} walker;

enum { ZERO }; // the first expression

static int cell_of(const wf_unroller *unroller, int thread, int location) {
  return unroller
      ->cells[thread * unroller->program->locations.count + location];
}

static bool has_events(const wf_unroller *unroller, int cell) {
  const cell_use *use = &unroller->uses[cell];
  return use->written &&
         (use->needs_events || (use->threads & (use->threads - 1)));
}

static cell_use *note_use(wf_unroller *unroller, int thread, int location) {
  int *cell =
      &unroller->cells[thread * unroller->program->locations.count + location];
  *cell = wf_memory_slot(unroller->layout, unroller->program, thread, location);
  return &unroller->uses[*cell];
}

static void note_thread(wf_unroller *unroller, int index) {
  const wf_thread *thread = &unroller->program->threads.items[index];
  bool has_dma = false;
  for (int i = 0; i < thread->statements.count; i++)
    has_dma |= thread->statements.items[i].operation == WF_DMA;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (!wf_accesses_memory(statement))
      continue;
    wf_operation operation = statement->operation;
    cell_use *use = note_use(unroller, index, statement->location);
    if (operation != WF_SAMPLE && operation != WF_BVH)
      use->threads |= 1U << index;
    use->written |= operation == WF_STORE || operation == WF_ATOMICRMW ||
                    operation == WF_CMPXCHG;
    use->needs_events |=
        operation == WF_DMA || (has_dma && wf_releases(statement->ordering));
    if (operation == WF_DMA) {
      use = note_use(unroller, index, statement->destination);
      use->written = use->needs_events = true;
    }
  }
}

wf_unroller *wf_new_unroller(wf_arena *arena, const wf_program *program,
                             const wf_layout *layout) {
  wf_unroller *unroller = WF_NEW(arena, wf_unroller, 1);
  *unroller = (wf_unroller){
      .arena = arena,
      .program = program,
      .layout = layout,
      .cells =
          WF_NEW(arena, int, program->threads.count * program->locations.count),
      .uses = WF_NEW(arena, cell_use, layout->slots.count)};
  for (int i = 0; i < program->threads.count; i++)
    note_thread(unroller, i);
  return unroller;
}

static bool take_fork(walker *walk) {
  wf_unroller *unroller = walk->unroller;
  if (walk->forks_passed == unroller->forks.count)
    *WF_PUSH(unroller->arena, &unroller->forks) = false;
  return unroller->forks.items[walk->forks_passed++];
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

static int operand(walker *walk, wf_program_value value, int trip) {
  if (value.kind == WF_VALUE_REGISTER)
    return walk->registers[value.number];
  return number(walk->path,
                value.kind == WF_VALUE_TRIP ? (uint32_t)trip : value.number);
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

// Forks, unless the path so far already decides the comparison. A branch may
// follow a cmpxchg that went against an undef, since it then allows anything.
static bool are_equal(walker *walk, int left, int right, bool is_branch) {
  wf_source_path *path = walk->path;
  if (is_number(path, left) && is_number(path, right))
    return are_same(path, left, right);
  const wf_guard *earlier = NULL;
  for (int i = 0; is_branch && i < path->guards.count; i++) {
    const wf_guard *guard = &path->guards.items[i];
    if (guard->left == left && are_same(path, guard->right, right))
      earlier = guard;
  }
  bool equal = earlier ? earlier->equal : take_fork(walk);
  if (!earlier || !earlier->is_branch)
    *WF_PUSH(path->arena, &path->guards) =
        (wf_guard){left, right, equal, is_branch};
  return equal;
}

static wf_source_event *add_event(walker *walk, const wf_statement *statement,
                                  int location) {
  wf_source_path *path = walk->path;
  const wf_program *program = walk->unroller->program;
  bool is_fence = statement->operation == WF_FENCE;
  unsigned tag = statement->tag ? statement->tag : WF_GLOBAL | WF_LOCAL;
  wf_source_event *event = WF_PUSH(path->arena, &path->events);
  *event = (wf_source_event){
      .thread = walk->thread,
      .cell = is_fence ? WF_NO_CELL
                       : cell_of(walk->unroller, walk->thread, location),
      .is_fence = is_fence,
      .is_dma = statement->operation == WF_DMA,
      .one_as = statement->one_as && statement->ordering != WF_PLAIN,
      .ordering = statement->ordering,
      .scope = statement->scope,
      .spaces = is_fence ? tag : program->locations.items[location].space,
      .barriers = path->barriers[walk->thread]};
  return event;
}

static void add_suspect(walker *walk, const wf_statement *statement,
                        int event) {
  *WF_PUSH(walk->path->arena, &walk->path->suspects) =
      (wf_suspect){event, walk->thread, (int)(statement - walk->statements)};
}

static int read_cell(walker *walk, const wf_statement *statement, int cell) {
  wf_source_path *path = walk->path;
  if (!has_events(walk->unroller, cell))
    return path->slots[cell];
  int event = path->events.count;
  add_event(walk, statement, statement->location)->reads = true;
  add_suspect(walk, statement, event);
  return add_expression(
      path, (wf_expression){.kind = WF_EXPRESSION_READ, .left = event});
}

// The sampler and the ray unit are outside the scope rules: nothing orders them
// with a write.
static int read_image(walker *walk, const wf_statement *statement, int cell) {
  if (!walk->unroller->uses[cell].written)
    return walk->path->slots[cell];
  add_suspect(walk, statement, WF_NO_EVENT);
  const wf_location *locations = walk->unroller->program->locations.items;
  return add_expression(
      walk->path,
      (wf_expression){.kind = WF_EXPRESSION_UNDEF,
                      .number = locations[statement->location].initial});
}

// Returns what the access reads.
static int access_memory(walker *walk, const wf_statement *statement,
                         int trip) {
  wf_source_path *path = walk->path;
  wf_operation operation = statement->operation;
  int cell = cell_of(walk->unroller, walk->thread, statement->location);
  if (operation == WF_SAMPLE || operation == WF_BVH)
    return read_image(walk, statement, cell);
  int old = operation == WF_STORE ? ZERO : read_cell(walk, statement, cell);
  if (operation == WF_LOAD)
    return old;
  int written = operand(walk, statement->value, trip);
  if (operation == WF_DMA) {
    written = old;
    cell = cell_of(walk->unroller, walk->thread, statement->destination);
    add_event(walk, statement, statement->destination);
  } else if (operation == WF_ATOMICRMW) {
    written = updated(path, statement->rmw, old, written);
  } else if (operation == WF_STORE && has_events(walk->unroller, cell)) {
    add_event(walk, statement, statement->location);
  }
  bool writes =
      operation != WF_CMPXCHG ||
      are_equal(walk, old, operand(walk, statement->expected, trip), false);
  if (has_events(walk->unroller, cell)) {
    wf_source_event *event = &path->events.items[path->events.count - 1];
    event->writes = writes;
    event->written = written;
    if (!writes)
      event->ordering = statement->failure_ordering;
  } else if (writes) {
    path->slots[cell] = written;
  }
  return old;
}

static bool takes_branch(walker *walk, int index, int trip) {
  const wf_statement *statement = &walk->statements[index];
  if (statement->operation == WF_IF_CHOICE)
    return walk->path->slots[walk->choice_slots[index]] != ZERO;
  int *tested = &walk->registers[statement->tested];
  int value = operand(walk, statement->value, trip);
  bool equal = are_equal(walk, *tested, value, true);
  // An optimizer may put the constant in the register's place, which ends a
  // data dependency.
  if (equal && is_number(walk->path, value))
    *tested = value;
  return equal != statement->negated;
}

// The index of the `else` or `end` that closes the block starting at `index`.
static int skip_block(const walker *walk, int index) {
  const wf_thread *thread =
      &walk->unroller->program->threads.items[walk->thread];
  for (;; index++) {
    const wf_statement *statement = &walk->statements[index];
    if (statement->operation == WF_ELSE || statement->operation == WF_END)
      return index;
    if (wf_opens_block(statement))
      index = wf_matching_end(thread, index);
  }
}

static int walk_block(walker *walk, int index, int trip);

// Both return the index of the block's `end`.
static int walk_if(walker *walk, int index, int trip) {
  bool taken = takes_branch(walk, index, trip);
  index =
      taken ? walk_block(walk, index + 1, trip) : skip_block(walk, index + 1);
  if (walk->statements[index].operation == WF_END)
    return index;
  return taken ? skip_block(walk, index + 1)
               : walk_block(walk, index + 1, trip);
}

static int walk_repeat(walker *walk, int index) {
  int end = index;
  for (int trip = 1; trip <= walk->statements[index].count; trip++)
    end = walk_block(walk, index + 1, trip);
  return end;
}

static int walk_block(walker *walk, int index, int trip) {
  const wf_thread *thread =
      &walk->unroller->program->threads.items[walk->thread];
  for (; index < thread->statements.count; index++) {
    const wf_statement *statement = &walk->statements[index];
    switch (statement->operation) {
    case WF_ELSE:
    case WF_END:
      return index;
    case WF_IF:
    case WF_IF_CHOICE:
      index = walk_if(walk, index, trip);
      break;
    case WF_REPEAT:
      index = walk_repeat(walk, index);
      break;
    case WF_FENCE:
      add_event(walk, statement, 0);
      break;
    case WF_BARRIER:
      walk->path->barriers[walk->thread]++;
      break;
    case WF_SET:
      walk->registers[statement->result] =
          operand(walk, statement->value, trip);
      break;
    case WF_USE:
    case WF_SOFTWAIT:
      break;
    default: {
      int value = access_memory(walk, statement, trip);
      if (statement->result != WF_NO_REGISTER)
        walk->registers[statement->result] = value;
    }
    }
  }
  return index;
}

static void walk_thread(walker *walk) {
  wf_source_path *path = walk->path;
  const wf_layout *layout = walk->unroller->layout;
  const wf_thread *thread =
      &walk->unroller->program->threads.items[walk->thread];
  int slot = layout->first_slot[walk->thread];
  int end = layout->first_slot[walk->thread + 1];
  walk->statements = thread->statements.items;
  walk->choice_slots = WF_NEW(path->arena, int, thread->statements.count);
  for (int i = 0; i < thread->statements.count; i++)
    if (walk->statements[i].operation == WF_IF_CHOICE) {
      walk->choice_slots[i] = slot;
      path->slots[slot++] = number(path, take_fork(walk));
    }
  for (int i = slot; i < end; i++)
    walk->registers[layout->slots.items[i].index] = ZERO;
  walk_block(walk, 0, 0);
  for (int i = slot; i < end; i++)
    path->slots[i] = walk->registers[layout->slots.items[i].index];
}

static void initialize_memory(const wf_unroller *unroller,
                              wf_source_path *path) {
  const wf_layout *layout = unroller->layout;
  for (int cell = layout->first_slot[unroller->program->threads.count];
       cell < layout->slots.count; cell++) {
    const wf_location *location =
        &unroller->program->locations.items[layout->slots.items[cell].index];
    path->slots[cell] = number(path, location->initial);
    if (!has_events(unroller, cell))
      continue;
    *WF_PUSH(path->arena, &path->events) =
        (wf_source_event){.thread = WF_NO_THREAD,
                          .cell = cell,
                          .writes = true,
                          .spaces = location->space,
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
  path->slots = WF_NEW(scratch, int, unroller->layout->slots.count);
  add_expression(path, (wf_expression){.number = 0});
  initialize_memory(unroller, path);
  walker walk = {.unroller = unroller, .path = path};
  for (; walk.thread < unroller->program->threads.count; walk.thread++)
    walk_thread(&walk);
  return path;
}
