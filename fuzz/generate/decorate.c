// Decorations: unrelated work, extra waits, branches and loops.
#include "generate/decorate.h"

#include "generate/fit.h"
#include "generate/flow.h"

wf_cursor wf_pick_gap(wf_picker picker, wf_sketch sketch) {
  int thread = wf_random_below(picker.random, sketch.program->threads.count);
  int count = sketch.program->threads.items[thread].statements.count;
  // What comes after the last statement is in flight for nobody.
  return (wf_cursor){sketch, thread,
                     count ? wf_random_below(picker.random, count) : 0};
}

static void add_noise(wf_picker picker, wf_cursor gap) {
  do {
    wf_action action = wf_pick_access(picker);
    wf_put_unrelated(&gap, &action);
  } while (wf_random_percent(picker.random, 30));
}

static int counter_limit(wf_family family, const wf_action *action) {
  bool split = wf_family_has(family, WF_HAS_SPLIT_COUNTERS);
  if (action->space == WF_LOCAL)
    return wf_counter_limit(family, split ? WF_DSCNT : WF_LGKMCNT);
  if (split && action->operation == WF_BVH)
    return wf_counter_limit(family, WF_BVHCNT);
  return wf_counter_limit(family, split ? WF_LOADCNT : WF_VMCNT);
}

// About as many accesses of one class as its counter can hold. They are atomic
// so that llc keeps each of them.
static void saturate(wf_picker picker, wf_cursor gap) {
  wf_action action = wf_pick_access(picker);
  action.is_volatile = false;
  if (action.operation != WF_BVH) {
    action.operation =
        wf_random_percent(picker.random, 50) ? WF_LOAD : WF_STORE;
    action.ordering = WF_MONOTONIC;
    action.scope = WF_WORKGROUP;
    action.silent = false;
    action.pointer = WF_POINTER_DIRECT;
  }
  int count = counter_limit(picker.swarm->target.family, &action) - 1 +
              wf_random_below(picker.random, 4);
  wf_statement access = *wf_put_unrelated(&gap, &action);
  for (int i = 1; i < count; i++) {
    if (action.operation == WF_BVH) {
      wf_put_unrelated(&gap, &action);
      continue;
    }
    access.result += access.result != WF_NO_REGISTER;
    wf_put(&gap, access);
  }
}

static void add_fence(wf_picker picker, wf_cursor gap) {
  wf_action fence = wf_pick_fence(picker);
  wf_put_action(&gap, &fence, 0);
}

static void add_wait(wf_picker picker, wf_cursor gap, wf_operation operation) {
  wf_counter counter;
  do
    counter = (wf_counter)wf_random_below(picker.random, WF_XCNT);
  while (!wf_counter_limit(picker.swarm->target.family, counter));
  wf_statement *wait = wf_put_keyword(&gap, operation);
  wait->counter = counter;
  wait->count = wf_random_percent(picker.random, 70)
                    ? 0
                    : 1 + wf_random_below(picker.random, 2);
}

static void add_softwait(wf_picker picker, wf_cursor gap) {
  add_wait(picker, gap, WF_SOFTWAIT);
}

static void add_own_wait(wf_picker picker, wf_cursor gap) {
  add_wait(picker, gap, WF_WAIT);
}

// Another mark, or a copy that nobody waits for, moves the counts of the rest.
static void add_async(wf_picker picker, wf_cursor gap) {
  if (wf_random_percent(picker.random, 50))
    wf_put_unrelated(&gap, &(wf_action){WF_DMA_ASYNC, .space = WF_LOCAL});
  else
    wf_put_keyword(&gap, WF_ASYNCMARK);
}

// A random statement before the gap that has a result, or NULL.
static const wf_statement *pick_read(wf_picker picker, const wf_cursor *gap) {
  const wf_statement *statements = wf_cursor_thread(gap)->statements.items;
  const wf_statement *read = NULL;
  for (int i = 0, seen = 0; i < gap->index; i++)
    if (statements[i].result != WF_NO_REGISTER &&
        wf_accesses_memory(&statements[i]) &&
        !wf_random_below(picker.random, ++seen))
      read = &statements[i];
  return read;
}

static void add_use(wf_picker picker, wf_cursor gap) {
  const wf_statement *read = pick_read(picker, &gap);
  if (read)
    wf_put_use(&gap, read->result);
}

// The rest of the block runs only if an earlier read saw a write.
static void add_guard(wf_picker picker, wf_cursor gap) {
  const wf_statement *read = pick_read(picker, &gap);
  if (!read || wf_may_race(gap.sketch.program, read->location))
    return;
  wf_statement test = wf_new_statement(WF_IF);
  test.tested = read->result;
  bool shared =
      wf_users_of(gap.sketch.program, read->location) != 1U << gap.thread;
  test.negated = shared && wf_random_percent(picker.random, 30);
  test.value.number = shared && !test.negated;
  // The same test of a value that is 0 or 1, as `> 0` or `>= 1`.
  if (shared && wf_picks(picker, WF_FEATURE_ARITHMETIC, 50)) {
    test.comparison = test.negated ? WF_IS_LESS : WF_IS_GREATER;
    test.value.number = test.negated;
  }
  wf_cursor end = {gap.sketch, gap.thread, wf_half_end(&gap)};
  wf_put_keyword(&end, WF_END);
  wf_put(&gap, test);
}

static wf_ordering tweak_ordering(wf_picker picker,
                                  const wf_statement *statement) {
  wf_operation operation = statement->operation;
  if (operation != WF_FENCE && wf_random_percent(picker.random, 25))
    return WF_MONOTONIC;
  bool acquires = operation == WF_LOAD ||
                  (operation != WF_STORE && statement->ordering != WF_RELEASE);
  return wf_pick_ordering(picker, operation,
                          acquires ? WF_ACQUIRE : WF_RELEASE);
}

void wf_tweak(wf_picker picker, const wf_program *program,
              wf_statement *statement) {
  enum { POINTER, ORDERING, SCOPE, ONE_AS, TAG, VOLATILE, NONTEMPORAL, COUNT };
  bool atomic = statement->ordering != WF_PLAIN;
  bool hinted = wf_is_load_or_store(statement->operation);
  if (!atomic && !wf_accesses_memory(statement))
    return;
  const int weights[COUNT] = {
      [POINTER] = wf_accesses_memory(statement) ? 4 : 0,
      [ORDERING] = atomic ? 5 : 0,
      [SCOPE] = atomic ? 5 : 0,
      [ONE_AS] = wf_weight_if(picker, WF_FEATURE_ONE_AS, atomic ? 3 : 0),
      [TAG] =
          wf_weight_if(picker, WF_FEATURE_TAG,
                       wf_takes(statement->operation, WF_TAKES_TAG) ? 10 : 0),
      [VOLATILE] = wf_weight_if(picker, WF_FEATURE_VOLATILE, hinted ? 3 : 0),
      [NONTEMPORAL] =
          wf_weight_if(picker, WF_FEATURE_NONTEMPORAL, hinted ? 3 : 0),
  };
  switch (wf_pick_weighted(picker, weights, COUNT)) {
  case POINTER:
    statement->pointer = wf_pick_pointer(
        picker,
        &(wf_action){.operation = statement->operation,
                     .space =
                         program->locations.items[statement->location].space});
    break;
  case ORDERING:
    statement->ordering = tweak_ordering(picker, statement);
    break;
  case SCOPE:
    statement->scope = wf_pick_scope(picker);
    break;
  case ONE_AS:
    statement->one_as = !statement->one_as;
    break;
  case TAG:
    statement->tag =
        (statement->tag + 1 + (unsigned)wf_random_below(picker.random, 2)) % 3;
    break;
  case VOLATILE:
    statement->is_volatile = !statement->is_volatile;
    break;
  default:
    statement->nontemporal = !statement->nontemporal;
  }
}

static void fill_arms(wf_picker picker, wf_arms arms, int percent) {
  if (wf_random_percent(picker.random, percent))
    add_noise(picker, arms.second);
  if (wf_random_percent(picker.random, percent))
    add_noise(picker, arms.first);
}

// Branch folding may merge two tails that differ only in what they promise, and
// keep the weaker.
static void tweak_tail(wf_picker picker, wf_cursor tail) {
  wf_statement *statements = wf_cursor_thread(&tail)->statements.items;
  wf_statement *chosen = NULL;
  for (int i = tail.index, end = wf_half_end(&tail), total = 0; i < end; i++) {
    int weight = statements[i].operation == WF_FENCE  ? 8
                 : statements[i].ordering != WF_PLAIN ? 4
                                                      : 1;
    total += weight;
    if (wf_random_below(picker.random, total) < weight)
      chosen = &statements[i];
  }
  if (!chosen)
    return;
  if (wf_is_load_or_store(chosen->operation) && chosen->ordering != WF_PLAIN &&
      wf_random_percent(picker.random, 20)) {
    chosen->ordering = WF_PLAIN;
    chosen->scope = 0;
    chosen->one_as = false;
  } else {
    wf_tweak(picker, tail.sketch.program, chosen);
  }
}

static void add_branch(wf_picker picker, wf_cursor gap) {
  static const int weights[] = {[WF_FLOW_BRANCH_BEFORE] = 30,
                                [WF_FLOW_BRANCH_BETWEEN] = 30,
                                [WF_FLOW_BRANCH_AFTER] = 12,
                                [WF_FLOW_TWIN_TAILS] = 45};
  wf_generate_flow flow =
      (wf_generate_flow)wf_pick_weighted(picker, weights, WF_COUNT(weights));
  if (flow == WF_FLOW_TWIN_TAILS &&
      (wf_half_end(&gap) == gap.index || wf_random_percent(picker.random, 50)))
    gap.index = wf_half_start(&gap);
  wf_arms arms = wf_add_flow(gap, flow);
  if (flow == WF_FLOW_TWIN_TAILS)
    tweak_tail(picker,
               wf_random_percent(picker.random, 50) ? arms.first : arms.second);
  fill_arms(picker, arms, flow == WF_FLOW_BRANCH_BETWEEN ? 75 : 45);
}

// Makes the plain accesses of a location atomic, so that a write which now
// comes after its release does not race.
static void make_atomic(wf_program *program, int location) {
  wf_scope scope = wf_scope_around(program, wf_users_of(program, location));
  for (int index = 0; index < program->threads.count; index++) {
    wf_thread *thread = &program->threads.items[index];
    for (int i = 0; i < thread->statements.count; i++) {
      wf_statement *access = &thread->statements.items[i];
      if (wf_is_load_or_store(access->operation) &&
          access->location == location && access->ordering < WF_MONOTONIC) {
        access->ordering = WF_MONOTONIC;
        access->scope = scope;
      }
    }
  }
}

// Whether all that the thread shares, it only stores. Such a thread can repeat
// its work without losing the results that show what happened.
static bool only_publishes(const wf_cursor *gap) {
  const wf_thread *thread = wf_cursor_thread(gap);
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (wf_does(statement->operation, WF_DOES_MEET) ||
        (wf_accesses_memory(statement) && statement->operation != WF_STORE &&
         !wf_does(statement->operation, WF_DOES_COPY) &&
         wf_users_of(gap->sketch.program, statement->location) !=
             1U << gap->thread))
      return false;
  }
  return true;
}

static void add_loop(wf_picker picker, wf_cursor gap) {
  wf_program *program = gap.sketch.program;
  bool repeatable = only_publishes(&gap), alone = program->threads.count == 1;
  const int weights[WF_FLOW_COUNT] = {
      [WF_FLOW_LOOP_CARRIED] = 25,
      [WF_FLOW_LOOP_AROUND] = repeatable ? 20 : 6,
      [WF_FLOW_LOOP_ROTATED] = repeatable ? 45 : 0,
      [WF_FLOW_LOOP_ONCE] = repeatable ? 20 : 0,
      [WF_FLOW_LOOP_PIPELINED] = alone ? 25 : 0,
      [WF_FLOW_LOOP_BETWEEN] = 10,
  };
  wf_generate_flow flow =
      (wf_generate_flow)wf_pick_weighted(picker, weights, WF_FLOW_COUNT);
  const wf_statement *statements = wf_cursor_thread(&gap)->statements.items;
  for (int i = 0; flow == WF_FLOW_LOOP_ROTATED && !alone && i < gap.index; i++)
    if (statements[i].operation == WF_STORE)
      make_atomic(program, statements[i].location);
  fill_arms(picker, wf_add_flow(gap, flow),
            flow == WF_FLOW_LOOP_BETWEEN ? 75 : 12);
}

static const struct {
  void (*add)(wf_picker picker, wf_cursor gap);
  wf_feature feature;
  int weight;
} decorations[] = {
    {add_noise, WF_FEATURE_UNRELATED, 40},
    {add_use, WF_FEATURE_UNRELATED, 6},
    {saturate, WF_FEATURE_SATURATION, 6},
    {add_fence, WF_FEATURE_FENCE, 8},
    {add_softwait, WF_FEATURE_SOFTWAIT, 15},
    {add_own_wait, WF_FEATURE_OWN_WAIT, 12},
    {add_async, WF_FEATURE_ASYNC, 10},
    {add_guard, WF_FEATURE_VALUE_BRANCH, 25},
    {add_branch, WF_FEATURE_CHOICE, 35},
    {add_loop, WF_FEATURE_LOOP, 35},
};

void wf_decorate(wf_picker picker, wf_cursor gap) {
  enum { NONE = WF_COUNT(decorations) };
  int weights[NONE + 1] = {[NONE] = 10};
  for (int i = 0; i < NONE; i++)
    weights[i] =
        wf_weight_if(picker, decorations[i].feature, decorations[i].weight);
  int index = wf_pick_weighted(picker, weights, NONE + 1);
  if (index != NONE)
    decorations[index].add(picker, gap);
}
