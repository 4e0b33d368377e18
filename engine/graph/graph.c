// The kinds of node, and what follows from a thread's shape.
#include "graph/graph.h"

#include "base/text.h"

#include <assert.h>

const wf_node_traits wf_traits_of_nodes[] = {
    [WF_NODE_NUMBER] = {"number", false, false},
    [WF_NODE_ARGUMENT] = {"argument", false, false},
    [WF_NODE_PHI] = {"phi", false, false},
    [WF_NODE_COMPUTE] = {"computation", false, false},
    [WF_NODE_OUTPUT] = {"output", false, false},
    [WF_NODE_BRANCH] = {"branch", false, false},
    [WF_NODE_LOAD] = {"load", true, false},
    [WF_NODE_STORE] = {"store", false, true},
    [WF_NODE_UPDATE] = {"atomicrmw", true, true},
    [WF_NODE_COMPARE_SWAP] = {"cmpxchg", true, true},
    [WF_NODE_COPY] = {"dma", true, false},
    [WF_NODE_IMAGE_LOAD] = {"image load", true, false},
    [WF_NODE_FENCE] = {"fence", false, false},
    [WF_NODE_BARRIER] = {"barrier", false, false},
    [WF_NODE_LANE] = {"lane", false, false},
    [WF_NODE_SUCCESS] = {"success flag", false, false},
    [WF_NODE_MARK] = {"mark", false, false},
    [WF_NODE_WAIT_MARK] = {"wait for a mark", false, false},
};

static void finish_block(wf_graph_thread *thread, int index) {
  const wf_graph_block *block = &thread->blocks.items[index];
  wf_node *nodes = thread->nodes.items;
  assert(block->first == (index ? block[-1].end : 0));
  for (int n = block->first; n < block->end; n++) {
    assert(nodes[n].kind != WF_NODE_PHI || n == block->first ||
           nodes[n - 1].kind == WF_NODE_PHI);
    assert((nodes[n].kind == WF_NODE_BRANCH) ==
           (n == block->end - 1 && block->successors[1] != WF_NO_BLOCK));
    for (int i = 0; i < WF_NODE_OPERANDS; i++) {
      int operand = nodes[n].operands[i];
      assert(operand <
             (nodes[n].kind == WF_NODE_PHI ? thread->nodes.count : n));
      if (operand != WF_NO_NODE)
        nodes[operand].used = true;
    }
  }
  for (int i = 0; i < 2; i++) {
    int to = block->successors[i];
    if (to != WF_NO_BLOCK && to <= index)
      for (int n = thread->blocks.items[to].first; n < block->end; n++)
        nodes[n].in_loop = true;
  }
}

void wf_finish_graph_thread(wf_graph_thread *thread) {
  for (int i = 0; i < thread->blocks.count; i++)
    finish_block(thread, i);
}

bool wf_thread_spins(const wf_graph_thread *thread) {
  for (int n = 0; n < thread->nodes.count; n++)
    if (thread->nodes.items[n].spins)
      return true;
  return false;
}

const char *wf_describe_node(wf_arena *arena, const wf_graph *graph,
                             const wf_node *node) {
  wf_text text = {.arena = arena};
  wf_append(&text, node->is_volatile ? "volatile " : "");
  if (node->ordering != WF_PLAIN)
    wf_appendf(&text, "%s ", wf_ordering_name(node->ordering));
  wf_append(&text, wf_traits_of_nodes[node->kind].noun);
  if (wf_node_accesses(node))
    wf_appendf(&text, " of %s",
               graph->objects.items[node->address.object].name);
  if (wf_node_accesses(node) &&
      graph->objects.items[node->address.object].is_array &&
      node->operands[WF_ADDRESS_INDEX] == WF_NO_NODE)
    wf_appendf(&text, "[%d]", node->address.offset / WF_WORD_BYTES);
  return text.data;
}
