// What the oracles know of a source program: each thread as blocks of integer
// operations and memory nodes, in SSA form. Every front end compiles to this.
#ifndef WF_GRAPH_GRAPH_H
#define WF_GRAPH_GRAPH_H

#include "base/arena.h"
#include "graph/memory.h"

enum { WF_NO_NODE = -1, WF_NO_BLOCK = -1, WF_WORD_BYTES = 4 };

typedef struct wf_object {
  const char *name;
  unsigned space; // WF_GLOBAL or WF_LOCAL
} wf_object;

typedef struct wf_address {
  int object;
  int offset, width; // in bytes
} wf_address;

// Operands are nodes.
typedef enum wf_node_kind {
  WF_NODE_NUMBER,
  WF_NODE_ARGUMENT, // `number` says which of the launch's
  WF_NODE_PHI,      // an operand for each predecessor
  WF_NODE_COMPUTE,  // `rmw` of the two operands
  WF_NODE_OUTPUT,   // operand 0 is observed, as the register `number`
  WF_NODE_BRANCH,   // ends its block: to successor 0 if `test` holds, or to 1
  WF_NODE_LOAD,
  WF_NODE_STORE,        // of operand 0
  WF_NODE_UPDATE,       // `rmw` of the old value and operand 0
  WF_NODE_COMPARE_SWAP, // writes operand 0 if it finds operand 1
  WF_NODE_COPY,         // a DMA, from `address` to `destination`
  WF_NODE_IMAGE_LOAD,   // through the sampler or the ray unit
  WF_NODE_FENCE,
  WF_NODE_BARRIER,
  WF_NODE_KIND_COUNT
} wf_node_kind;

// Of a branch's two operands, as unsigned words.
typedef enum wf_test { WF_TEST_EQUAL, WF_TEST_LESS } wf_test;

typedef struct wf_node {
  wf_node_kind kind;
  int operands[2]; // or WF_NO_NODE
  uint32_t number;
  wf_rmw rmw;
  wf_test test;
  wf_address address, destination;
  wf_ordering ordering, failure_ordering;
  wf_scope scope;
  unsigned spaces; // that a fence orders
  bool one_as, is_volatile;
  bool used;    // it is some node's operand
  bool in_loop; // it may run more than once
  int origin;   // the front end's number for its statement or instruction
  int line;
} wf_node;

// Its phis come first. With no branch, it goes on to successor 0, if it has
// one.
typedef struct wf_graph_block {
  int first, end;                     // nodes
  int predecessors[2], successors[2]; // or WF_NO_BLOCK
} wf_graph_block;

// Block 0 is the entry. Only a loop's back edge leads to an earlier block.
typedef struct wf_graph_thread {
  WF_LIST(wf_node) nodes;
  WF_LIST(wf_graph_block) blocks;
} wf_graph_thread;

typedef struct wf_graph {
  WF_LIST(wf_object) objects;
  WF_LIST(wf_graph_thread) threads;
} wf_graph;

// One node of one thread.
typedef struct wf_node_site {
  int thread, node;
} wf_node_site;

static inline const wf_node *wf_node_at(const wf_graph *graph,
                                        wf_node_site site) {
  return &graph->threads.items[site.thread].nodes.items[site.node];
}

typedef struct wf_node_traits {
  const char *noun;   // "store"
  bool reads, writes; // at `address`; a compare-and-swap only may write
} wf_node_traits;

extern const wf_node_traits wf_traits_of_nodes[WF_NODE_KIND_COUNT];

static inline bool wf_node_reads(const wf_node *node) {
  return wf_traits_of_nodes[node->kind].reads;
}

static inline bool wf_node_writes(const wf_node *node) {
  return wf_traits_of_nodes[node->kind].writes;
}

static inline bool wf_node_accesses(const wf_node *node) {
  return wf_node_reads(node) || wf_node_writes(node);
}

static inline bool wf_test_holds(wf_test test, uint32_t a, uint32_t b) {
  return test == WF_TEST_EQUAL ? a == b : a < b;
}

// Fills in `used` and `in_loop`, and asserts that the thread is well formed.
void wf_finish_graph_thread(wf_graph_thread *thread);
// "volatile store of flag".
const char *wf_describe_node(wf_arena *arena, const wf_graph *graph,
                             const wf_node *node);

#endif
