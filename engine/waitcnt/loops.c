// Orders blocks, finds natural loops, and weighs a wait in a loop's preheader.
#include "waitcnt/loops.h"

int wf_order_blocks(wf_arena *arena, const wf_machine_function *function,
                    int *order) {
  int count = function->blocks.count, depth = 0, placed = 0;
  int *stack = WF_NEW(arena, int, count);
  int *taken = WF_NEW(arena, int, count); // 1 more than its edges followed
  stack[depth++] = 0;
  taken[0] = 1;
  while (depth) {
    int b = stack[depth - 1];
    const wf_machine_block *block = &function->blocks.items[b];
    if (taken[b] > block->successors.count) {
      order[placed++] = stack[--depth];
      continue;
    }
    int next = block->successors.items[taken[b]++ - 1];
    assert(0 <= next && next < count);
    if (!taken[next]) {
      taken[next] = 1;
      stack[depth++] = next;
    }
  }
  for (int i = 0, j = placed - 1; i < j; i++, j--) {
    int swapped = order[i];
    order[i] = order[j];
    order[j] = swapped;
  }
  return placed;
}

static bool leads_to(const wf_machine_block *block, int target) {
  for (int i = 0; i < block->successors.count; i++)
    if (block->successors.items[i] == target)
      return true;
  return false;
}

// The blocks of the loop whose only way in is `preheader`, or NULL.
static const bool *loop_after(wf_arena *arena,
                              const wf_machine_function *function,
                              const int *rank, int preheader) {
  const wf_machine_block *blocks = function->blocks.items;
  int count = function->blocks.count, depth = 0;
  if (blocks[preheader].successors.count != 1)
    return NULL;
  int header = blocks[preheader].successors.items[0];
  bool *inside = WF_NEW(arena, bool, count), repeats = false;
  int *stack = WF_NEW(arena, int, count);
  inside[header] = true;
  stack[depth++] = header;
  while (depth) {
    int to = stack[--depth];
    for (int from = 0; from < count; from++) {
      if ((from == preheader && to == header) || !leads_to(&blocks[from], to))
        continue;
      if (rank[from] < rank[header] || from == preheader)
        return NULL;
      repeats = true;
      if (!inside[from])
        stack[depth++] = from;
      inside[from] = true;
    }
  }
  return repeats && rank[preheader] < rank[header] ? inside : NULL;
}

// What a loop does with a VGPR.
enum { READ = 1, FROM_MEMORY = 2, FROM_LDS = 4 };

typedef struct loop_summary {
  uint8_t vgprs[WF_HELD_BY_FLAT];
  unsigned reads_own; // FROM_MEMORY and FROM_LDS
  bool reads_outer_memory, reads_outer_lds;
  bool loads, stores;
  bool lds_store_is_last; // with no barrier after it
} loop_summary;

static bool note_vgprs(loop_summary *loop, const wf_operand *operand,
                       uint8_t role, wf_held *held) {
  if (!wf_operand_holds(operand, held) || held->first < WF_HELD_VGPRS)
    return false;
  for (int vgpr = held->first; vgpr <= held->last; vgpr++) {
    loop->vgprs[vgpr] |= role;
    // A load from LDS after the read is a prefetch for the next trip.
    if (loop->vgprs[vgpr] & READ && role != FROM_LDS)
      loop->reads_own |= loop->vgprs[vgpr];
  }
  return true;
}

static void summarize(const wf_waitcnt_counting *counting,
                      const wf_scoreboard *board,
                      const wf_machine_instruction *instruction,
                      loop_summary *loop) {
  wf_held held;
  for (int i = 0; i < instruction->read_count; i++) {
    if (!note_vgprs(loop, &instruction->reads[i], READ, &held))
      continue;
    if (wf_is_held(board, held, counting->vector_results))
      loop->reads_outer_memory = true;
    else if (wf_is_held(board, held, 1U << counting->lds))
      loop->reads_outer_lds = true;
  }
  wf_operation operation = instruction->access.operation;
  uint8_t role = 0;
  if (wf_uses_vector_memory(instruction)) {
    role = FROM_MEMORY;
    loop->loads |= operation != WF_STORE;
    loop->stores |= operation == WF_STORE;
  } else if (instruction->access.unit == WF_UNIT_DS) {
    role = operation == WF_LOAD ? FROM_LDS : 0;
    loop->lds_store_is_last |= operation != WF_LOAD;
  } else if (instruction->kind == WF_MACHINE_BARRIER) {
    loop->lds_store_is_last = false;
  }
  for (int i = 0; role && i < instruction->write_count; i++)
    note_vgprs(loop, &instruction->writes[i], role, &held);
}

// A loop that uses what it loads waits on each trip anyway. From gfx12, so does
// one that loads from memory at all: each load waits for the last to its VGPR.
static unsigned worth_flushing(const wf_waitcnt_counting *counting,
                               const loop_summary *loop) {
  const wf_engine_family *believed = counting->believed;
  bool spoils_wait = loop->loads
                         ? !believed->results_in_any_order
                         : loop->stores && counting->store == counting->load;
  unsigned counters = 0;
  if (loop->reads_outer_memory && !(loop->reads_own & FROM_MEMORY) &&
      spoils_wait)
    counters |= counting->vector_results;
  if (believed->flushes_lds_before_loops && loop->reads_outer_lds &&
      !(loop->reads_own & FROM_LDS) && !loop->lds_store_is_last)
    counters |= 1U << counting->lds;
  return counters;
}

unsigned wf_flushed_before_loop(const wf_waitcnt_counting *counting,
                                wf_arena *arena,
                                const wf_machine_function *function,
                                const int *rank, int block,
                                const wf_scoreboard *board) {
  if (!wf_is_held(board, (wf_held){WF_HELD_VGPRS, WF_HELD_BY_FLAT - 1},
                  counting->vector_results | 1U << counting->lds))
    return 0;
  const bool *inside = loop_after(arena, function, rank, block);
  if (!inside)
    return 0;
  loop_summary loop = {0};
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; inside[b] && i < body->count; i++)
      summarize(counting, board, body->items[i], &loop);
  }
  return worth_flushing(counting, &loop);
}
