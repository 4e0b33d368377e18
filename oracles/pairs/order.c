// A back edge is one that does not lead to a later block in reverse postorder.
#include "pairs/order.h"

#include <assert.h>

wf_block_order wf_sort_blocks(wf_arena *arena, const wf_indexes *successors,
                              int count) {
  assert(count > 0);
  wf_block_order order = {.count = count,
                          .successors = successors,
                          .rank = WF_NEW(arena, int, count)};
  int *tried = WF_NEW(arena, int, count), *stack = WF_NEW(arena, int, count);
  int *finished = WF_NEW(arena, int, count), done = 0;
  bool *seen = WF_NEW(arena, bool, count);
  seen[0] = true;
  for (int depth = 0; depth >= 0;) {
    int block = stack[depth];
    if (tried[block] == successors[block].count) {
      finished[done++] = stack[depth--];
      continue;
    }
    int next = successors[block].items[tried[block]++];
    if (!seen[next])
      seen[stack[++depth] = next] = true;
  }
  for (int b = 0; b < count; b++)
    order.rank[b] = -1;
  while (done--) {
    order.rank[finished[done]] = order.sorted.count;
    *WF_PUSH(arena, &order.sorted) = finished[done];
  }
  return order;
}

static void find_ahead(wf_arena *arena, wf_block_order *order) {
  wf_bits *with_self = WF_NEW(arena, wf_bits, order->count);
  for (int i = order->sorted.count - 1; i >= 0; i--) {
    int block = order->sorted.items[i];
    for (int s = 0; s < order->successors[block].count; s++) {
      int next = order->successors[block].items[s];
      if (order->rank[next] > i)
        order->ahead[block] =
            wf_bits_with(arena, order->ahead[block], with_self[next]);
    }
    with_self[block] =
        wf_bits_with(arena, order->ahead[block], wf_one_bit(arena, block));
  }
}

static void find_reached(wf_arena *arena, wf_block_order *order) {
  for (int b = 0; b < order->count; b++) {
    order->reached[b] = order->ahead[b];
    for (int s = 0; s < order->successors[b].count; s++)
      order->reached[b] =
          wf_bits_with(arena, order->reached[b],
                       wf_one_bit(arena, order->successors[b].items[s]));
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = order->sorted.count - 1; i >= 0; i--) {
      int block = order->sorted.items[i];
      const uint64_t *before = order->reached[block].words;
      for (int s = 0; s < order->successors[block].count; s++)
        order->reached[block] =
            wf_bits_with(arena, order->reached[block],
                         order->reached[order->successors[block].items[s]]);
      changed |= order->reached[block].words != before;
    }
  }
}

// Walks back from the sources of its back edges. Outer loops are marked first.
static void mark_loop(wf_arena *arena, wf_block_order *order, int header,
                      const wf_indexes *predecessors) {
  wf_indexes work = {0};
  for (int i = 0; i < predecessors[header].count; i++)
    if (order->rank[predecessors[header].items[i]] >= order->rank[header])
      *WF_PUSH(arena, &work) = predecessors[header].items[i];
  if (!work.count)
    return;
  order->outer_loop[header] = order->loop[header];
  order->loop[header] = header;
  while (work.count) {
    int block = work.items[--work.count];
    order->irreducible |= order->rank[block] < order->rank[header];
    if (order->loop[block] == header ||
        order->rank[block] < order->rank[header])
      continue;
    order->loop[block] = header;
    for (int i = 0; i < predecessors[block].count; i++)
      *WF_PUSH(arena, &work) = predecessors[block].items[i];
  }
}

void wf_find_reach(wf_arena *arena, wf_block_order *order) {
  order->reached = WF_NEW(arena, wf_bits, order->count);
  order->ahead = WF_NEW(arena, wf_bits, order->count);
  order->loop = WF_NEW(arena, int, order->count);
  order->outer_loop = WF_NEW(arena, int, order->count);
  find_ahead(arena, order);
  find_reached(arena, order);
  wf_indexes *predecessors = WF_NEW(arena, wf_indexes, order->count);
  for (int b = 0; b < order->count; b++) {
    order->loop[b] = WF_NO_LOOP;
    for (int s = 0; order->rank[b] >= 0 && s < order->successors[b].count; s++)
      *WF_PUSH(arena, &predecessors[order->successors[b].items[s]]) = b;
  }
  for (int i = 0; i < order->sorted.count; i++)
    mark_loop(arena, order, order->sorted.items[i], predecessors);
}

bool wf_is_ahead(const wf_block_order *order, wf_flow_spot a, wf_flow_spot b) {
  return a.block == b.block ? a.index < b.index
                            : wf_has_bit(order->ahead[a.block], b.block);
}

bool wf_reaches(const wf_block_order *order, wf_flow_spot a, wf_flow_spot b) {
  return (a.block == b.block && a.index < b.index) ||
         wf_has_bit(order->reached[a.block], b.block);
}

int wf_loops_around(const wf_block_order *order, wf_flow_spot a,
                    wf_flow_spot b) {
  int count = 0;
  for (int x = order->loop[a.block]; x != WF_NO_LOOP; x = order->outer_loop[x])
    for (int y = order->loop[b.block]; y != WF_NO_LOOP;
         y = order->outer_loop[y])
      count += x == y;
  return count;
}
