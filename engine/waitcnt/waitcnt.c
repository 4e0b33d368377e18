// A forward dataflow pass. Blocks are visited in reverse post-order, and again
// whenever more can be in flight at their entry. Both the entry states and the
// waits only grow, so it ends.
#include "waitcnt/waitcnt.h"

#include "waitcnt/joins.h"
#include "waitcnt/loops.h"
#include "waitcnt/plan.h"

typedef struct block_state {
  wf_waitcnt_plan plan;
  wf_scoreboard entry;
  bool reached, dirty, visited;
  bool weighed_loop;
  wf_wait flush; // at its end, if it is a loop's preheader
} block_state;

typedef struct inserter {
  const wf_waitcnt_counting *counting;
  wf_arena *arena;
  const wf_machine_function *function;
  block_state *states;
  int *rank;
  wf_scoreboard board;
  wf_wait hard, soft; // requested since the last instruction
} inserter;

// Whether the item counts on this visit. One that has counted always will.
static bool is_due(inserter *w, const block_state *state, wf_plan_item *item) {
  if (item->in_flight && !(item->first_visit_only && state->visited)) {
    wf_wait pending = {0};
    wf_need_traffic(w->counting, &w->board, item->in_flight, item->instruction,
                    &pending);
    if (pending.counters)
      item->in_flight = 0;
  }
  return !item->in_flight && !(item->kind == WF_PLAN_SOFT_WAIT &&
                               item->first_visit_only && state->visited);
}

static void flush_if_preheader(inserter *w, int block) {
  block_state *state = &w->states[block];
  if (!w->counting->lowering->design->switches[WF_FLUSH_BEFORE_LOOPS])
    return;
  if (!state->weighed_loop)
    state->flush.counters = (uint16_t)wf_flushed_before_loop(
        w->counting, w->arena, w->function, w->rank, block, &w->board);
  state->weighed_loop = true;
  wf_combine_waits(&w->soft, &state->flush);
}

// Turns the requests, and what the instruction needs, into its one wait.
static void settle(inserter *w, wf_plan_item *item) {
  const wf_machine_instruction *instruction = item->instruction;
  wf_wait needed = {0};
  if (instruction)
    wf_need_operands(w->counting, &w->board, instruction, &needed);
  bool stores_first = false;
  if (needed.counters | w->soft.counters | w->hard.counters) {
    unsigned earlier = item->wait.counters;
    wf_settle_translations(w->counting, &w->board, instruction, &needed,
                           &w->soft);
    wf_combine_waits(&item->wait, &needed);
    wf_combine_waits(&item->wait, &w->hard);
    stores_first = wf_credits_stores_first(&item->wait, earlier,
                                           w->soft.counters | w->hard.counters);
    w->hard = w->soft = (wf_wait){0};
  }
  if (stores_first)
    wf_retire(&w->board, WF_STORECNT, item->wait.count[WF_STORECNT]);
  if (item->wait.counters)
    wf_pass_wait(w->counting, &w->board, &item->wait);
  if (instruction)
    wf_issue(w->counting, w->arena, &w->board, instruction);
}

static void visit(inserter *w, int block) {
  block_state *state = &w->states[block];
  assert(state->reached && state->dirty);
  wf_copy_scoreboard(w->arena, &w->board, &state->entry);
  state->dirty = false;
  for (int i = 0; i < state->plan.count; i++) {
    wf_plan_item *item = &state->plan.items[i];
    if (!is_due(w, state, item))
      continue;
    if (item->kind == WF_PLAN_HARD_WAIT) {
      wf_combine_waits(&w->hard, &item->wait);
    } else if (item->kind == WF_PLAN_SOFT_WAIT) {
      wf_wait wait = item->wait;
      // This pass's own rules ask for no more than is needed.
      if (item->instruction)
        wf_relax_wait(&w->board, &wait);
      else
        wf_credit_full_count(w->counting, &w->board, wait.counters);
      wf_combine_waits(&w->soft, &wait);
      wf_need_traffic(w->counting, &w->board, item->traffic, item->instruction,
                      &w->soft);
    } else if (item->kind == WF_PLAN_END ||
               item->instruction->kind == WF_MACHINE_BRANCH) {
      flush_if_preheader(w, block);
      settle(w, item);
    } else if (item->instruction->kind == WF_MACHINE_MARK) {
      wf_count_mark(&w->board);
    } else if (item->instruction->kind != WF_MACHINE_META) {
      settle(w, item);
    }
  }
  assert(!w->hard.counters && !w->soft.counters); // each request was settled
  state->visited = true;
}

// Returns whether one of the blocks that changed is not later in the order.
static bool pass_on(inserter *w, int block, bool depth_matters) {
  const wf_machine_block *from = &w->function->blocks.items[block];
  bool goes_back = false;
  for (int i = 0; i < from->successors.count; i++) {
    int to = from->successors.items[i];
    assert(0 <= to && to < w->function->blocks.count);
    block_state *next = &w->states[to];
    if (!next->reached)
      wf_copy_scoreboard(w->arena, &next->entry, &w->board);
    else if (!wf_join_scoreboards(w->arena, &next->entry, &w->board,
                                  depth_matters))
      continue;
    next->reached = next->dirty = true;
    goes_back |= w->rank[to] <= w->rank[block];
  }
  return goes_back;
}

static bool has_partial_soft_wait(const wf_waitcnt_plan *plan) {
  for (int i = 0; i < plan->count; i++) {
    const wf_plan_item *item = &plan->items[i];
    for (unsigned left = item->wait.counters; left;)
      if (item->wait.count[wf_take_bit(&left)] &&
          item->kind == WF_PLAN_SOFT_WAIT)
        return true;
  }
  return false;
}

void wf_insert_waits(const wf_waitcnt_counting *counting, wf_arena *arena,
                     wf_machine_function *function) {
  int count = function->blocks.count;
  inserter w = {.counting = counting,
                .arena = arena,
                .function = function,
                .states = WF_NEW(arena, block_state, count),
                .rank = WF_NEW(arena, int, count)};
  int *order = WF_NEW(arena, int, count);
  int reachable = wf_order_blocks(arena, function, order);
  assert(0 < reachable && reachable <= count && order[0] == 0);
  for (int i = 0; i < reachable; i++)
    w.rank[order[i]] = i;
  const wf_block_joins *joins =
      wf_find_joins(counting, arena, function, order, reachable, w.rank);
  bool depth_matters = false;
  for (int b = 0; b < count; b++) {
    w.states[b].plan = wf_plan_block(counting, arena, function, b, &joins[b]);
    depth_matters |= count > 1 && has_partial_soft_wait(&w.states[b].plan);
  }
  if (function->callable)
    wf_cross_call(counting, arena, &w.states[0].entry);
  w.states[0].reached = w.states[0].dirty = true;
  for (bool again = true; again;) {
    again = false;
    for (int i = 0; i < reachable; i++)
      if (w.states[order[i]].dirty) {
        visit(&w, order[i]);
        again |= pass_on(&w, order[i], depth_matters);
      }
  }
  for (int b = 0; b < count; b++)
    function->blocks.items[b].instructions =
        wf_finish_plan(arena, &w.states[b].plan);
}
