// Following one thread of a graph. The walk knows control flow and phis; its
// caller gives each other node a value, which may be a number or a handle.
#ifndef WF_GRAPH_WALK_H
#define WF_GRAPH_WALK_H

#include "graph/graph.h"

typedef struct wf_walk {
  const wf_graph_thread *thread;
  uint64_t
      *values; // of each node, from its last run; the high half is the caller's
  int block, next;
  int back_edges; // that it has taken
} wf_walk;

wf_walk wf_start_walk(wf_arena *arena, const wf_graph_thread *thread);
// The next node that is no phi, or NULL at the thread's end. A branch must be
// taken before the walk goes on.
const wf_node *wf_next_node(wf_walk *walk);
void wf_take_branch(wf_walk *walk, bool holds);

static inline int wf_node_number(const wf_walk *walk, const wf_node *node) {
  return (int)(node - walk->thread->nodes.items);
}

static inline uint32_t wf_operand_value(const wf_walk *walk,
                                        const wf_node *node, int operand) {
  return (uint32_t)walk->values[node->operands[operand]];
}

// `address` or `destination`, moved by the value of the operand `index`.
static inline wf_address wf_walked_address(const wf_walk *walk,
                                           const wf_node *node, int index) {
  wf_address address =
      index == WF_ADDRESS_INDEX ? node->address : node->destination;
  return node->operands[index] == WF_NO_NODE
             ? address
             : wf_indexed(address, wf_operand_value(walk, node, index));
}

#endif
