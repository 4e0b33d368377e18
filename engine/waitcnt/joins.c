// Counts each counter's operations along the fullest path to each block. Back
// edges are left out, so a loop counts once and its header is no join.
#include "waitcnt/joins.h"

typedef struct operation_counts {
  int at_start[WF_COUNTER_COUNT], at_end[WF_COUNTER_COUNT];
  int ways_in;
} operation_counts;

static void count_block(const wf_waitcnt_counting *counting, wf_arena *arena,
                        const wf_machine_block *block,
                        operation_counts *counts) {
  wf_scoreboard board = {0};
  for (int i = 0; i < block->instructions.count; i++)
    wf_issue(counting, arena, &board, block->instructions.items[i]);
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    counts->at_end[counter] = counts->at_start[counter] + board.depth[counter];
}

static void arrive(const operation_counts *from, operation_counts *to) {
  to->ways_in++;
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    if (from->at_end[counter] > to->at_start[counter])
      to->at_start[counter] = from->at_end[counter];
}

// More than a counter holds would tell no two counts apart.
static void note_deficit(const wf_waitcnt_counting *counting,
                         const operation_counts *from,
                         const operation_counts *to, wf_block_joins *joins) {
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++) {
    int lacking = to->at_start[counter] - from->at_end[counter];
    joins->deficit[counter] = lacking < counting->limit[counter]
                                  ? (uint8_t)lacking
                                  : counting->limit[counter];
  }
}

wf_block_joins *wf_find_joins(const wf_waitcnt_counting *counting,
                              wf_arena *arena,
                              const wf_machine_function *function,
                              const int *order, int reachable,
                              const int *rank) {
  const wf_machine_block *blocks = function->blocks.items;
  wf_block_joins *joins = WF_NEW(arena, wf_block_joins, function->blocks.count);
  if (!wf_has_rules_at(counting->lowering, WF_AT_JOIN))
    return joins;
  operation_counts *counts =
      WF_NEW(arena, operation_counts, function->blocks.count);
  for (int i = 0; i < reachable; i++) {
    const wf_machine_block *block = &blocks[order[i]];
    count_block(counting, arena, block, &counts[order[i]]);
    for (int k = 0; k < block->successors.count; k++)
      if (rank[block->successors.items[k]] > i)
        arrive(&counts[order[i]], &counts[block->successors.items[k]]);
  }
  for (int i = 0; i < reachable; i++) {
    int b = order[i];
    int next =
        blocks[b].successors.count == 1 ? blocks[b].successors.items[0] : b;
    joins[b].is_join = counts[b].ways_in > 1;
    if (rank[next] > i && counts[next].ways_in > 1) {
      joins[b].next = blocks[next].facts;
      note_deficit(counting, &counts[b], &counts[next], &joins[b]);
    }
  }
  return joins;
}
