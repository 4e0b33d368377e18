// Steps at one statement: removing it, undoing its control flow, and making it
// weaker or plainer.
#include "reduce/steps.h"

#include <assert.h>
#include <string.h>

enum { UNROLLED_LIMIT = 48 }; // statements

typedef WF_LIST(wf_statement) statement_list;

static wf_thread *thread_at(const wf_draft *draft, wf_spot spot) {
  assert(0 <= spot.thread && spot.thread < draft->program->threads.count);
  return &draft->program->threads.items[spot.thread];
}

static wf_statement *statement_at(const wf_draft *draft, wf_spot spot) {
  assert(0 <= spot.index &&
         spot.index < thread_at(draft, spot)->statements.count);
  return &thread_at(draft, spot)->statements.items[spot.index];
}

static void append(wf_arena *arena, statement_list *list,
                   const wf_statement *statements, int from, int to) {
  for (int i = from; i < to; i++)
    *WF_PUSH(arena, list) = statements[i];
}

// Puts `middle` in place of the statements from the spot up to `last`.
static void splice(wf_draft *draft, wf_spot spot, int last,
                   const statement_list *middle) {
  wf_thread *thread = thread_at(draft, spot);
  assert(spot.index <= last && last < thread->statements.count);
  statement_list all = {0};
  append(draft->arena, &all, thread->statements.items, 0, spot.index);
  append(draft->arena, &all, middle->items, 0, middle->count);
  append(draft->arena, &all, thread->statements.items, last + 1,
         thread->statements.count);
  thread->statements.items = all.items;
  thread->statements.count = all.count;
  thread->statements.capacity = all.capacity;
}

// A block goes with all that is in it; an `else` goes if nothing is in it.
bool wf_remove_statement(wf_draft *draft, wf_spot spot) {
  const wf_statement *statement = statement_at(draft, spot);
  if (statement->operation == WF_END ||
      (statement->operation == WF_ELSE && statement[1].operation != WF_END))
    return false;
  int last = wf_opens_block(statement)
                 ? wf_matching_end(thread_at(draft, spot), spot.index)
                 : spot.index;
  splice(draft, spot, last, &(statement_list){0});
  return true;
}

bool wf_flatten_branch(wf_draft *draft, wf_spot spot) {
  const wf_thread *thread = thread_at(draft, spot);
  const wf_statement *statements = thread->statements.items;
  wf_operation operation = statements[spot.index].operation;
  if (!wf_does(operation, WF_DOES_BRANCH))
    return false;
  int end = wf_matching_end(thread, spot.index), middle = spot.index + 1;
  for (; middle < end && statements[middle].operation != WF_ELSE; middle++)
    if (wf_opens_block(&statements[middle]))
      middle = wf_matching_end(thread, middle);
  statement_list kept = {0};
  if (spot.variant == WF_KEEP_USE_AND_THEN && operation == WF_IF &&
      !statements[spot.index].tests_lane) {
    wf_statement *use = WF_PUSH(draft->arena, &kept);
    *use = wf_new_statement(WF_USE);
    use->value = (wf_program_value){WF_VALUE_REGISTER,
                                    (uint32_t)statements[spot.index].tested};
  }
  if (spot.variant != WF_KEEP_ELSE && spot.variant != WF_KEEP_BOTH_SWAPPED)
    append(draft->arena, &kept, statements, spot.index + 1, middle);
  if (spot.variant != WF_KEEP_THEN && spot.variant != WF_KEEP_USE_AND_THEN)
    append(draft->arena, &kept, statements, middle + 1, end);
  if (spot.variant == WF_KEEP_BOTH_SWAPPED)
    append(draft->arena, &kept, statements, spot.index + 1, middle);
  splice(draft, spot, end, &kept);
  return true;
}

void wf_fix_value(wf_statement *statement, int kind, int number) {
  wf_program_value *values[] = {&statement->value, &statement->expected,
                                &statement->index,
                                &statement->destination_index};
  for (int i = 0; i < WF_COUNT(values); i++)
    if ((int)values[i]->kind == kind)
      *values[i] = (wf_program_value){WF_VALUE_NUMBER, (uint32_t)number};
}

// A spin's body is kept once.
bool wf_unroll_loop(wf_draft *draft, wf_spot spot) {
  const wf_thread *thread = thread_at(draft, spot);
  const wf_statement *statements = thread->statements.items;
  if (!wf_does(statements[spot.index].operation, WF_DOES_LOOP))
    return false;
  bool spins = statements[spot.index].operation == WF_DO;
  int end = wf_matching_end(thread, spot.index);
  int trips = spins ? 1 : statements[spot.index].count;
  if (trips > 1 && trips * (end - spot.index - 1) > UNROLLED_LIMIT)
    return false;
  statement_list copies = {0};
  for (int trip = 1; trip <= trips; trip++)
    for (int i = spot.index + 1; i < end; i++) {
      int last =
          statements[i].operation == WF_REPEAT ? wf_matching_end(thread, i) : i;
      append(draft->arena, &copies, statements, i, last + 1);
      if (!spins)
        wf_fix_value(&copies.items[copies.count - 1], WF_VALUE_TRIP, trip);
      i = last;
    }
  splice(draft, spot, end, &copies);
  return true;
}

bool wf_shorten_loop(wf_draft *draft, wf_spot spot) {
  wf_statement *loop = statement_at(draft, spot);
  int trips = (int[]){1, loop->count / 2, loop->count - 1}[spot.variant];
  if (loop->operation != WF_REPEAT || trips < 1 || trips >= loop->count)
    return false;
  loop->count = trips;
  return true;
}

static bool clear(bool *flag) {
  bool was = *flag;
  *flag = false;
  return was;
}

static bool drop_pointer(wf_statement *statement, wf_pointer pointer) {
  if (statement->pointer != pointer)
    return false;
  statement->pointer = WF_POINTER_DIRECT;
  return true;
}

bool wf_drop_attribute(wf_draft *draft, wf_spot spot) {
  wf_statement *statement = statement_at(draft, spot);
  switch (WF_TRAIT_TAG + spot.variant) {
  case WF_TRAIT_TAG: {
    unsigned tag = statement->tag;
    statement->tag = 0;
    return tag != 0;
  }
  case WF_TRAIT_ONE_AS:
    return clear(&statement->one_as);
  case WF_TRAIT_VOLATILE:
    return clear(&statement->is_volatile);
  case WF_TRAIT_NONTEMPORAL:
    return clear(&statement->nontemporal);
  case WF_TRAIT_WIDTH: {
    int width = statement->width;
    statement->width = 0;
    return width != 0;
  }
  case WF_TRAIT_AV:
    if (statement->available)
      statement->scope = wf_new_statement(statement->operation).scope;
    return clear(&statement->available) || clear(&statement->av_none);
  case WF_TRAIT_FLAT:
    return drop_pointer(statement, WF_POINTER_FLAT);
  case WF_TRAIT_BUFFER:
    return drop_pointer(statement, WF_POINTER_BUFFER);
  default:
    return drop_pointer(statement, WF_POINTER_UNIFORM);
  }
}

// The same access as another operation, with as much of its ordering as that
// one can have.
static bool convert(wf_statement *statement, wf_operation operation) {
  statement->operation = operation;
  statement->rmw = WF_RMW_XCHG;
  statement->failure_ordering = WF_PLAIN;
  statement->expected = (wf_program_value){0};
  statement->weak = statement->has_success = false;
  statement->success = 0;
  wf_ordering *ordering = &statement->ordering;
  bool half = *ordering > WF_MONOTONIC && *ordering != WF_SEQ_CST;
  if (operation == WF_STORE) {
    statement->result = WF_NO_REGISTER;
    if (half)
      *ordering = wf_releases(*ordering) ? WF_RELEASE : WF_MONOTONIC;
  } else if (operation == WF_LOAD) {
    statement->value = (wf_program_value){0};
    if (half)
      *ordering = wf_acquires(*ordering) ? WF_ACQUIRE : WF_MONOTONIC;
  }
  return true;
}

bool wf_plain_operation(wf_draft *draft, wf_spot spot) {
  wf_statement *statement = statement_at(draft, spot);
  wf_operation operation = statement->operation;
  bool modifies = wf_is_update(operation);
  if (operation == WF_COMPUTE) // Its `rmw` is its operator.
    return false;
  bool returns = statement->result != WF_NO_REGISTER;
  switch (spot.variant) {
  case 0:
    return (modifies || wf_is_image_access(operation)) && returns &&
           convert(statement, WF_LOAD);
  case 1:
    return modifies && convert(statement, WF_STORE);
  case 2:
    return (wf_takes(operation, WF_TAKES_EXPECTED) ||
            statement->rmw != WF_RMW_XCHG) &&
           convert(statement, WF_ATOMICRMW);
  default:
    if (modifies)
      statement->result = WF_NO_REGISTER;
    return modifies && returns;
  }
}

static bool fix_index(wf_program_value *index, const wf_location *array,
                      bool last) {
  if (index->kind == WF_VALUE_NUMBER)
    return false;
  *index = (wf_program_value){WF_VALUE_NUMBER,
                              last ? (uint32_t)array->length - 1 : 0};
  return true;
}

static bool keep_operand(wf_statement *sum, wf_program_value operand) {
  int result = sum->result;
  if (sum->operation != WF_COMPUTE)
    return false;
  *sum = wf_new_statement(WF_SET);
  sum->result = result;
  sum->value = operand;
  return true;
}

bool wf_plain_variant(wf_draft *draft, wf_spot spot) {
  enum { STRONG, NO_FLAG, FIRST_WORD, LAST_WORD, LEFT, RIGHT, SYNCHRONOUS };
  static_assert(SYNCHRONOUS + 1 == WF_VARIANT_VARIANTS, "each is tried");
  wf_statement *statement = statement_at(draft, spot);
  const wf_location *locations = draft->program->locations.items;
  switch (spot.variant) {
  case STRONG:
    return clear(&statement->weak);
  case NO_FLAG:
    statement->success = 0;
    return clear(&statement->has_success);
  case FIRST_WORD:
  case LAST_WORD:
    return wf_accesses_memory(statement) &&
           (fix_index(&statement->index, &locations[statement->location],
                      spot.variant == LAST_WORD) ||
            fix_index(&statement->destination_index,
                      &locations[statement->destination],
                      spot.variant == LAST_WORD));
  case LEFT:
  case RIGHT:
    return keep_operand(statement, spot.variant == LEFT ? statement->value
                                                        : statement->expected);
  default:
    if (statement->operation != WF_DMA_ASYNC)
      return false;
    if (!clear(&statement->tensor))
      statement->operation = WF_DMA;
    return true;
  }
}

// The next wait then leaves one mark fewer, and so completes the same copies.
bool wf_remove_mark(wf_draft *draft, wf_spot spot) {
  const wf_thread *thread = thread_at(draft, spot);
  if (statement_at(draft, spot)->operation != WF_ASYNCMARK)
    return false;
  for (int i = spot.index + 1; i < thread->statements.count; i++) {
    wf_statement *wait = &thread->statements.items[i];
    if (wait->operation == WF_WAIT_ASYNCMARK && wait->count) {
      wait->count--;
      return wf_remove_statement(draft, spot);
    }
  }
  return false;
}

// Moves a fence's ordering onto the atomic that it stands beside.
bool wf_absorb_fence(wf_draft *draft, wf_spot spot) {
  wf_statement *first = statement_at(draft, spot), *second = first + 1;
  if (spot.index + 1 >= thread_at(draft, spot)->statements.count ||
      (first->operation == WF_FENCE) == (second->operation == WF_FENCE))
    return false;
  bool releases = first->operation == WF_FENCE;
  const wf_statement *fence = releases ? first : second;
  wf_statement atomic = releases ? *second : *first;
  if (atomic.ordering != WF_MONOTONIC ||
      fence->ordering != (releases ? WF_RELEASE : WF_ACQUIRE) ||
      atomic.operation == (releases ? WF_LOAD : WF_STORE))
    return false;
  atomic.ordering = fence->ordering;
  atomic.scope = fence->scope;
  splice(draft, spot, spot.index + 1, &(statement_list){&atomic, 1, 1});
  return true;
}

static bool is_weaker(wf_ordering weak, wf_ordering strong) {
  return weak < strong && !(weak == WF_ACQUIRE && strong == WF_RELEASE);
}

bool wf_weaken_ordering(wf_draft *draft, wf_spot spot) {
  wf_statement *statement = statement_at(draft, spot);
  wf_ordering ordering = (wf_ordering)spot.variant;
  // `unordered` would only be a rarer way to write one of its neighbours.
  if (ordering == WF_UNORDERED)
    return false;
  if (is_weaker(ordering, statement->failure_ordering) &&
      (ordering == WF_MONOTONIC || ordering == WF_ACQUIRE)) {
    statement->failure_ordering = ordering;
    return true;
  }
  if (!is_weaker(ordering, statement->ordering))
    return false;
  statement->ordering = ordering;
  if (ordering == WF_PLAIN) {
    statement->scope = wf_new_statement(statement->operation).scope;
    statement->one_as = statement->av_none = false;
  }
  return true;
}

bool wf_narrow_scope(wf_draft *draft, wf_spot spot) {
  // A cluster acts as the agent, which is the plainer of the two.
  static const int rank[WF_SCOPE_COUNT] = {
      [WF_SINGLETHREAD] = 0, [WF_WAVEFRONT] = 1, [WF_WORKGROUP] = 2,
      [WF_AGENT] = 3,        [WF_CLUSTER] = 4,   [WF_SYSTEM] = 5};
  wf_statement *statement = statement_at(draft, spot);
  wf_scope scope = (wf_scope)spot.variant;
  if ((statement->ordering == WF_PLAIN && !statement->available) ||
      scope == WF_CLUSTER || rank[scope] >= rank[statement->scope])
    return false;
  statement->scope = scope;
  return true;
}

// A small number there would be a denormal, which an atomic may flush.
static bool holds_floats(const wf_program *program, int location) {
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++)
      if (wf_is_float_rmw(thread->statements.items[i].rmw) &&
          thread->statements.items[i].location == location)
        return true;
  }
  return false;
}

bool wf_plain_value(wf_draft *draft, wf_spot spot) {
  wf_statement *statement = statement_at(draft, spot);
  wf_program_value *value = &statement->value;
  if (!wf_accesses_memory(statement) ||
      (value->kind == WF_VALUE_NUMBER && value->number <= 1) ||
      holds_floats(draft->program, statement->location))
    return false;
  *value = (wf_program_value){WF_VALUE_NUMBER, 1};
  return true;
}

// Some faults need nothing to be in flight, and many statements happen to wait
// for all that is. An acquire fence does so with no feature.
bool wf_drain_with_fence(wf_draft *draft, wf_spot spot) {
  wf_statement *statement = statement_at(draft, spot);
  if (spot.thread != draft->thread ||
      !(statement->operation == WF_USE ||
        wf_does(statement->operation, WF_DOES_COPY) || statement->is_volatile ||
        statement->pointer != WF_POINTER_DIRECT))
    return false;
  *statement = wf_new_statement(WF_FENCE);
  statement->ordering = WF_ACQUIRE;
  statement->scope = WF_AGENT;
  return true;
}
