#include "graph/walk.h"

#include <assert.h>

// The second half of `values` is where phis wait for each other.
wf_walk wf_start_walk(wf_arena *arena, const wf_graph_thread *thread) {
  return (wf_walk){.thread = thread,
                   .values = WF_NEW(arena, uint64_t, 2 * thread->nodes.count)};
}

static void enter(wf_walk *walk, int index) {
  const wf_graph_block *block = &walk->thread->blocks.items[index];
  const wf_node *nodes = walk->thread->nodes.items;
  uint64_t *incoming = walk->values + walk->thread->nodes.count;
  int side = block->predecessors[1] == walk->block, end = block->first;
  assert(block->predecessors[side] == walk->block);
  for (; end < block->end && nodes[end].kind == WF_NODE_PHI; end++)
    incoming[end] = walk->values[nodes[end].operands[side]];
  for (int phi = block->first; phi < end; phi++)
    walk->values[phi] = incoming[phi];
  walk->back_edges += index <= walk->block;
  walk->block = index;
  walk->next = end;
}

const wf_node *wf_next_node(wf_walk *walk) {
  for (;;) {
    const wf_graph_block *block = &walk->thread->blocks.items[walk->block];
    if (walk->next < block->end)
      return &walk->thread->nodes.items[walk->next++];
    assert(block->successors[1] == WF_NO_BLOCK);
    if (block->successors[0] == WF_NO_BLOCK)
      return NULL;
    enter(walk, block->successors[0]);
  }
}

void wf_take_branch(wf_walk *walk, bool holds) {
  const wf_graph_block *block = &walk->thread->blocks.items[walk->block];
  assert(walk->next == block->end);
  enter(walk, block->successors[!holds]);
}
