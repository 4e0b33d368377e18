// Finding a defined read of a cell that the same thread writes.
#include "judge/vacuity.h"

static bool may_write_word(const wf_graph_thread *body, const wf_node *read) {
  for (int n = 0; n < body->nodes.count; n++) {
    wf_node write = body->nodes.items[n];
    if (write.kind == WF_NODE_COPY) {
      write.address = write.destination;
      write.operands[WF_ADDRESS_INDEX] = write.operands[WF_DESTINATION_INDEX];
    }
    if ((write.kind == WF_NODE_COPY || wf_node_writes(&write)) &&
        wf_may_share_word(&write, read))
      return true;
  }
  return false;
}

static bool is_always_defined(const wf_outcomes *allowed, int slot) {
  for (int i = 0; i < allowed->count; i++)
    if (allowed->items[i].undefined && allowed->items[i].undefined[slot])
      return false;
  return true;
}

// Whether the node's value can end, through phis, in a slot that is defined.
static bool is_observed(const wf_launch *launch, const wf_outcomes *allowed,
                        wf_node_site site, int depth) {
  enum { DEEPEST = 4 };
  const wf_graph_thread *body = &launch->graph->threads.items[site.thread];
  for (int n = 0; n < body->nodes.count; n++) {
    const wf_node *user = &body->nodes.items[n];
    if (user->operands[0] != site.node && user->operands[1] != site.node)
      continue;
    if (user->kind == WF_NODE_OUTPUT
            ? is_always_defined(allowed, wf_register_slot(launch, site.thread,
                                                          0, (int)user->number))
            : user->kind == WF_NODE_PHI && depth < DEEPEST &&
                  is_observed(launch, allowed, (wf_node_site){site.thread, n},
                              depth + 1))
      return true;
  }
  return false;
}

bool wf_orders_own_accesses(const wf_launch *launch,
                            const wf_outcomes *allowed) {
  for (int t = 0; t < launch->thread_count; t++)
    for (int n = 0; n < launch->graph->threads.items[t].nodes.count; n++) {
      const wf_node *node = wf_node_at(launch->graph, (wf_node_site){t, n});
      if (wf_node_reads(node) &&
          may_write_word(&launch->graph->threads.items[t], node) &&
          (node->kind == WF_NODE_COPY
               ? is_always_defined(allowed,
                                   wf_cell_at(launch, t, node->destination))
               : is_observed(launch, allowed, (wf_node_site){t, n}, 0)))
        return true;
    }
  return false;
}
