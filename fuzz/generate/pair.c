// Writing a pair of operations out as a program.
#include "generate/pair.h"

static const wf_action accesses[] = {
    {.operation = WF_LOAD},
    {.operation = WF_STORE},
    {.operation = WF_DMA},
    {.operation = WF_SAMPLE},
    {.operation = WF_BVH},
    {WF_ATOMICRMW, .ordering = WF_MONOTONIC, .scope = WF_AGENT},
    {WF_ATOMICRMW, .ordering = WF_MONOTONIC, .scope = WF_AGENT,
     .rmw = WF_RMW_ADD, .silent = true},
    {WF_CMPXCHG, .ordering = WF_MONOTONIC, .scope = WF_AGENT},
    {WF_LOAD, .is_volatile = true},
    {WF_STORE, .is_volatile = true},
    {WF_LOAD, .nontemporal = true},
    {WF_STORE, .nontemporal = true},
};

static const wf_action others[] = {
    {.operation = WF_BARRIER},
    {WF_FENCE, .ordering = WF_ACQUIRE, .scope = WF_WORKGROUP},
    {WF_FENCE, .ordering = WF_RELEASE, .scope = WF_WORKGROUP},
    {WF_FENCE, .ordering = WF_ACQUIRE, .scope = WF_AGENT},
    {WF_FENCE, .ordering = WF_RELEASE, .scope = WF_AGENT},
    {WF_FENCE, .ordering = WF_SEQ_CST, .scope = WF_SINGLETHREAD},
    {WF_FENCE, .ordering = WF_SEQ_CST, .scope = WF_WAVEFRONT},
    {WF_FENCE, .ordering = WF_SEQ_CST, .scope = WF_SYSTEM},
};

static bool is_spelt(const wf_action *action) {
  if (wf_is_image_access(action->operation))
    return !action->pointer;
  if (action->is_volatile || action->nontemporal)
    return !action->pointer && action->space == WF_GLOBAL;
  return true;
}

wf_actions wf_all_wave_actions(wf_arena *arena, const wf_target *target,
                               bool softwaits) {
  wf_actions actions = {0};
  for (wf_pointer pointer = 0; pointer < WF_POINTER_COUNT; pointer++)
    for (int i = 0; i < 2 * WF_COUNT(accesses); i++) {
      wf_action action = accesses[i / 2];
      action.space = i % 2 ? WF_LOCAL : WF_GLOBAL;
      action.pointer = pointer;
      if (is_spelt(&action) && wf_target_takes(target, &action))
        *WF_PUSH(arena, &actions) = action;
    }
  for (int i = 0; i < WF_COUNT(others); i++)
    if (wf_target_takes(target, &others[i]))
      *WF_PUSH(arena, &actions) = others[i];
  for (wf_counter counter = 0; softwaits && counter < WF_COUNTER_COUNT;
       counter++)
    if (wf_counter_limit(target->family, counter))
      *WF_PUSH(arena, &actions) = (wf_action){WF_SOFTWAIT, .counter = counter};
  return actions;
}

static bool copies(const wf_action *action) {
  return wf_does(action->operation, WF_DOES_COPY);
}

static bool reads_only(const wf_action *action) {
  return !wf_does(action->operation, WF_DOES_WRITE) &&
         !(copies(action) && action->space == WF_LOCAL);
}

bool wf_pair_is_meaningful(wf_pair pair) {
  const wf_action *first = pair.first, *second = pair.second;
  if (!first->space)
    return false;
  if (pair.pairing == WF_PAIR_UNCONSUMED && (!second || second->space))
    return false;
  // A DMA's two sides would give one program twice.
  if (pair.pairing != WF_PAIR_SAME_LOCATION)
    return (!copies(first) || first->space == WF_LOCAL) &&
           (!second || !copies(second) || second->space == WF_LOCAL);
  // Nothing orders a sample, or an LDS access before a DMA over it.
  return second && first->space == second->space &&
         !(reads_only(first) && reads_only(second)) &&
         !wf_is_image_access(first->operation) &&
         !wf_is_image_access(second->operation) &&
         (!copies(second) || second->space == WF_GLOBAL || copies(first));
}

static void put_consumer(wf_cursor *cursor, const wf_statement *producer,
                         int location) {
  // An atomic load, since llc would forward a store to a plain one.
  wf_action load = {WF_LOAD, .scope = WF_WAVEFRONT,
                    .ordering = wf_does(producer->operation, WF_DOES_COPY)
                                    ? WF_PLAIN
                                    : WF_MONOTONIC};
  if (producer->result != WF_NO_REGISTER)
    wf_put_use(cursor, producer->result);
  else
    wf_put_action(cursor, &load, location);
}

wf_sketch wf_write_pair(wf_arena *arena, wf_pair pair, wf_generate_flow flow) {
  wf_cursor cursor = wf_add_thread(wf_new_sketch(arena, "pair"), 0, 0);
  unsigned space = pair.first->space;
  int location = wf_add_location(cursor.sketch,
                                 space == WF_LOCAL ? "tile" : "data", space);
  wf_statement first = *wf_put_action(&cursor, pair.first, location);
  wf_cursor gap = cursor;
  if (pair.pairing == WF_PAIR_SAME_LOCATION)
    wf_put_action(&cursor, pair.second, location);
  else if (pair.second)
    wf_put_unrelated(&cursor, pair.second);

  if (pair.pairing == WF_PAIR_UNCONSUMED)
    return cursor.sketch;
  if (flow == WF_FLOW_BRANCH_AFTER)
    wf_add_flow(gap, flow);
  cursor.index = wf_cursor_thread(&cursor)->statements.count;
  gap = cursor;
  put_consumer(&cursor, &first, location);
  // Without the trip test, a DMA would race with the read of the trip before.
  if (flow == WF_FLOW_LOOP_CARRIED)
    wf_add_flow(gap, copies(pair.first) ? flow : WF_FLOW_LOOP_ROTATED);
  cursor.index = wf_cursor_thread(&cursor)->statements.count;
  if (first.operation == WF_LOAD && pair.pairing == WF_PAIR_UNRELATED)
    wf_put_action(&cursor, &(wf_action){.operation = WF_STORE}, location);
  wf_drop_empty_blocks(wf_cursor_thread(&cursor));
  return cursor.sketch;
}
