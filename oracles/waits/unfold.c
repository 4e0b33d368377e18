// Runs each block once for each set of values in its live slots. Where those do
// not come round again, as a loop's counter does not, a slot is blurred: it
// keeps only its low bits, or nothing.
#include "waits/unfold.h"

#include "opcodes/classes.h"
#include "waits/arithmetic.h"
#include "waits/entry.h"
#include "waits/execute.h"
#include "waits/ranges.h"

#include <assert.h>
#include <string.h>

enum {
  BUFFER_LIMIT = 8,     // values of a slot at the head of a loop
  FLAG_LIMIT = 2,       // the same, unless an address changes with it
  TEST_COPY_LIMIT = 24, // copies of a block, before its tests are given up
  COPY_LIMIT = 64,      // and before its addresses are
  // Both are given up everywhere once the copies are this many times as long as
  // the function, and this much more. Without addresses a pass has more claims.
  GROWTH_LIMIT = 24,
  TEST_GROWTH_LIMIT = 3,
  SMALL_FUNCTION = 20000,
};

// What a block is entered with. It is the key of its copy.
typedef struct context {
  int32_t block;
  wf_test_outcomes outcomes;
  wf_number live[];
} context;

typedef struct slot_history {
  int distinct;
  bool blurred;
  uint32_t kept; // the low bits
} slot_history;

typedef struct block_history {
  WF_LIST(const context *) contexts;
  slot_history *slots;
  bool forgets_outcomes;
} block_history;

typedef struct visit {
  const context *entry;
  int next, taken; // visits, or -1
  int first_site, site_count;
} visit;

typedef struct unfolder {
  wf_arena *arena;
  const wf_slice *slice;
  wf_lds_reaches *reaches;
  wf_values *values, *branched;
  block_history *blocks;
  WF_LIST(visit) visits;
  WF_LIST(wf_lds_site) sites;
  wf_map visit_indices;
  context *arriving;
  int64_t budget;
} unfolder;

static size_t size_of(const unfolder *with, int block) {
  return sizeof(context) +
         (size_t)with->slice->blocks[block].live.count * sizeof(wf_number);
}

static wf_number blurred(const unfolder *with, int block, int index,
                         wf_number number) {
  wf_numbers *numbers = with->values->numbers;
  const wf_sliced_block *sliced = &with->slice->blocks[block];
  int slot = sliced->live.items[index].slot;
  if (slot >= WF_ACTIVE_SLOTS)
    return WF_ANY_NUMBER;
  wf_number bounds = wf_bounds_of(numbers, number);
  uint32_t kept = with->blocks[block].slots[index].kept;
  kept = bounds.varying & kept ? 0 : kept;
  wf_number name = wf_leaf_number(
      numbers, (wf_number_origin){-2 - block, slot, sliced->in_loop, true},
      wf_number_between(0, UINT32_MAX, (wf_word){.known = kept}));
  name.low = name.high = bounds.low & kept;
  return name;
}

// Fills in `arriving`. An outcome is kept while a live slot could repeat its
// test.
static void project(unfolder *with, int block, wf_values *values) {
  const wf_sliced_block *sliced = &with->slice->blocks[block];
  const block_history *history = &with->blocks[block];
  context *entry = with->arriving;
  uint64_t renewed = 0, leaves = 0;
  for (int i = 0; i < sliced->live.count; i++)
    if (history->slots[i].blurred) {
      entry->live[i] = blurred(
          with, block, i, wf_slot_value(values, sliced->live.items[i].slot));
      renewed |= wf_leaves_of(values->numbers, entry->live[i], true);
    }
  wf_forget_leaves(values, renewed);
  for (int i = 0; i < sliced->live.count; i++) {
    if (!history->slots[i].blurred)
      entry->live[i] = wf_settle_number(
          values, wf_slot_value(values, sliced->live.items[i].slot));
    leaves |= wf_leaves_of(values->numbers, entry->live[i], false);
  }
  entry->block = block;
  entry->outcomes = (wf_test_outcomes){0};
  for (int i = 0, count = 0; i < WF_OUTCOME_LIMIT && !history->forgets_outcomes;
       i++) {
    wf_number outcome = {.test = values->outcomes.tests[i]};
    if (!(wf_leaves_of(values->numbers, outcome, false) & ~leaves))
      entry->outcomes.tests[count++] = outcome.test;
  }
}

static bool is_new_value(const unfolder *with, int index) {
  const block_history *history = &with->blocks[with->arriving->block];
  for (int c = 0; c < history->contexts.count; c++)
    if (wf_same_number(history->contexts.items[c]->live[index],
                       with->arriving->live[index]))
      return false;
  return true;
}

// A counter that picks a buffer does so by the two lowest bits that change.
static uint32_t counting_bits(const unfolder *with, int index) {
  const block_history *history = &with->blocks[with->arriving->block];
  const wf_number last = with->arriving->live[index];
  uint32_t changing = 0;
  for (int c = 0; c < history->contexts.count; c++)
    changing |= history->contexts.items[c]->live[index].low ^ last.low;
  return wf_is_constant_number(last) ? (changing & -changing) * 4 - 1 : 0;
}

static bool blur(slot_history *slot, uint32_t kept) {
  if (slot->blurred && !slot->kept)
    return false;
  *slot = (slot_history){
      .blurred = true, .kept = slot->blurred || kept == UINT32_MAX ? 0 : kept};
  return true;
}

static bool blur_counters(unfolder *with) {
  const wf_sliced_block *sliced = &with->slice->blocks[with->arriving->block];
  slot_history *slots = with->blocks[with->arriving->block].slots;
  bool any = false, rotates = false;
  for (int i = 0; i < sliced->live.count; i++)
    if (sliced->live.items[i].in_address && is_new_value(with, i)) {
      rotates = true;
      any |= slots[i].distinct >= BUFFER_LIMIT &&
             blur(&slots[i], counting_bits(with, i));
    }
  for (int i = 0; i < sliced->live.count; i++)
    if (!sliced->live.items[i].in_address &&
        slots[i].distinct >= (rotates ? BUFFER_LIMIT : FLAG_LIMIT) &&
        is_new_value(with, i))
      any |= blur(&slots[i], 0);
  return any;
}

// Blurs what `arriving` must lose before its block may have another copy. False
// if that is nothing.
static bool blur_excess(unfolder *with) {
  const wf_sliced_block *sliced = &with->slice->blocks[with->arriving->block];
  block_history *history = &with->blocks[with->arriving->block];
  int copies = history->contexts.count && with->budget < 0
                   ? COPY_LIMIT
                   : history->contexts.count;
  if (copies < TEST_COPY_LIMIT)
    return sliced->heads_loop && blur_counters(with);
  bool any = !history->forgets_outcomes;
  history->forgets_outcomes = true;
  for (int i = 0; i < sliced->live.count; i++)
    if ((copies >= COPY_LIMIT || !sliced->live.items[i].in_address) &&
        !wf_same_number(history->contexts.items[0]->live[i],
                        with->arriving->live[i]))
      any |= blur(&history->slots[i], 0);
  return any || (sliced->heads_loop && blur_counters(with));
}

// The visit of `block` with these values, which it may change.
static int arrive(unfolder *with, int block, wf_values *values) {
  block_history *history = &with->blocks[block];
  int live = with->slice->blocks[block].live.count;
  size_t size = size_of(with, block);
  if (!history->slots)
    history->slots = WF_NEW(with->arena, slot_history, live + 1);
  do {
    project(with, block, values);
    const int *known = wf_map_find(&with->visit_indices, with->arriving, size);
    if (known)
      return *known;
  } while (blur_excess(with));
  for (int i = 0; i < live && with->slice->blocks[block].heads_loop; i++)
    history->slots[i].distinct += is_new_value(with, i);
  const context *entry = wf_copy(with->arena, with->arriving, 1, size);
  *WF_PUSH(with->arena, &history->contexts) = entry;
  *WF_MAP_ADD(with->arena, &with->visit_indices, entry, size, int) =
      with->visits.count;
  *WF_PUSH(with->arena, &with->visits) =
      (visit){entry, .next = -1, .taken = -1};
  const wf_block *original = &with->slice->flow->blocks.items[block];
  with->budget -= original->end - original->first;
  return with->visits.count - 1;
}

// Leaves by the side of a branch on which `condition` is `taken`.
static int leave(unfolder *with, int to, wf_number condition, bool taken) {
  if (to < 0 || (wf_is_constant_number(condition) && condition.low != taken))
    return -1;
  wf_values *copy = with->branched;
  wf_clear_values(copy);
  for (int i = 0; i < with->values->used_count; i++)
    wf_set_slot(copy, with->values->used[i],
                with->values->slots[with->values->used[i]]);
  copy->outcomes = with->values->outcomes;
  if (condition.test)
    wf_add_outcome(&copy->outcomes, taken ? condition.test : -condition.test);
  return arrive(with, to, copy);
}

static void run_instructions(unfolder *with, const wf_block *block) {
  for (int at = block->first; at < block->end; at++) {
    const wf_sliced_instruction *sliced = &with->slice->instructions[at];
    if (sliced->touches_lds || sliced->is_barrier)
      *WF_PUSH(with->arena, &with->sites) = (wf_lds_site){
          .instruction = at,
          .reach = sliced->touches_lds
                       ? wf_find_lds_reach(with->reaches, with->values, at)
                       : 0};
    if (sliced->matters)
      wf_execute_for_values(with->values, at);
  }
}

// A callee may change any register but EXEC.
static void cross_call(wf_values *values) {
  for (int i = 0; i < values->used_count; i++)
    if ((values->used[i] | 1) != WF_SGPR_EXEC + 1)
      values->slots[values->used[i]] = WF_ANY_NUMBER;
}

static void run_visit(unfolder *with, int index) {
  const context *entry = with->visits.items[index].entry;
  const wf_sliced_block *sliced = &with->slice->blocks[entry->block];
  const wf_block *block = &with->slice->flow->blocks.items[entry->block];
  wf_values *values = with->values;
  wf_clear_values(values);
  for (int i = 0; i < sliced->live.count; i++)
    wf_set_slot(values, sliced->live.items[i].slot, entry->live[i]);
  values->outcomes = entry->outcomes;
  values->in_loop = sliced->in_loop;
  int first_site = with->sites.count;
  run_instructions(with, block);
  if (block->how == WF_BLOCK_CALLS)
    cross_call(values);
  wf_number condition = block->how == WF_BLOCK_BRANCHES
                            ? wf_branch_condition(values, block->end - 1)
                            : WF_ANY_NUMBER;
  int next = leave(with, block->next, condition, false);
  int taken = leave(with, block->taken, condition, true);
  with->visits.items[index] =
      (visit){entry, next, taken, first_site, with->sites.count - first_site};
}

// Puts the copies in the order of their blocks, as the worklist wants them.
static wf_unfolding lay_out(const unfolder *with) {
  int block_count = with->slice->flow->blocks.count, count = with->visits.count;
  int *starts = WF_NEW(with->arena, int, block_count + 1);
  int *places = WF_NEW(with->arena, int, count),
      *order = WF_NEW(with->arena, int, count);
  for (int b = 0; b < block_count; b++)
    starts[b + 1] = starts[b] + with->blocks[b].contexts.count;
  for (int v = 0; v < count; v++) {
    places[v] = starts[with->visits.items[v].entry->block]++;
    order[places[v]] = v;
  }
  wf_unfolding unfolding = {.flow.callable = with->slice->flow->callable,
                            .copies =
                                WF_NEW(with->arena, wf_block_copy, count + 1)};
  for (int place = 0; place < count; place++) {
    const visit *each = &with->visits.items[order[place]];
    wf_block block = with->slice->flow->blocks.items[each->entry->block];
    block.next = each->next < 0 ? -1 : places[each->next];
    block.taken = each->taken < 0 ? -1 : places[each->taken];
    *WF_PUSH(with->arena, &unfolding.flow.blocks) = block;
    unfolding.copies[place] =
        (wf_block_copy){each->entry->outcomes, unfolding.sites.count};
    for (int s = 0; s < each->site_count; s++) {
      wf_lds_site site = with->sites.items[each->first_site + s];
      site.block = place;
      *WF_PUSH(with->arena, &unfolding.sites) = site;
    }
  }
  unfolding.copies[count].first_site = unfolding.sites.count;
  return unfolding;
}

static wf_number entry_number(const wf_slice *slice, wf_numbers *numbers,
                              int wave, int index) {
  int slot = slice->blocks->live.items[index].slot;
  return wf_entry_number(
      numbers, &slice->device->target, slice->function, slice->flow, wave,
      slot >= WF_ALL_LANES_SLOTS ? slot - WF_VGPR_SLOTS : slot);
}

bool wf_waves_differ(const wf_slice *slice, wf_numbers *numbers) {
  for (int i = 0; i < slice->blocks->live.count; i++)
    if (!wf_same_number(entry_number(slice, numbers, 0, i),
                        entry_number(slice, numbers, 1, i)))
      return true;
  return false;
}

wf_unfolding wf_unfold(wf_arena *arena, const wf_slice *slice,
                       wf_lds_reaches *reaches, int wave) {
  wf_values values = {slice, .numbers = &reaches->numbers}, branched = values;
  unfolder with = {
      arena,
      slice,
      reaches,
      &values,
      &branched,
      WF_NEW(arena, block_history, slice->flow->blocks.count),
      .arriving = wf_allocate(arena, 1, sizeof(context) + sizeof values.slots),
      .budget = (wave < 0 ? TEST_GROWTH_LIMIT : GROWTH_LIMIT) *
                    (int64_t)slice->function->instructions.count +
                SMALL_FUNCTION};
  for (int i = 0; i < slice->blocks->live.count; i++)
    wf_set_slot(&values, slice->blocks->live.items[i].slot,
                entry_number(slice, values.numbers, wave, i));
  arrive(&with, 0, &values);
  for (int v = 0; v < with.visits.count; v++)
    run_visit(&with, v);
  return lay_out(&with);
}
