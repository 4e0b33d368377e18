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
  bool is_array;  // its words are shown as name[0], name[1], ...
} wf_object;

// One word, or its low bytes: a wider access is a node for each word. A narrow
// load gives zeros above its bytes. A narrow store keeps the other bytes of
// what its thread last wrote there, or of the initial value, so where several
// threads write a word, they must write it at one width.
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
  WF_NODE_BARRIER,   // `number` says which, and `half` how much of it
  WF_NODE_LANE,      // the number of the lane that runs it
  WF_NODE_SUCCESS,   // 1 if the compare-and-swap in operand 0 wrote, or 0
  WF_NODE_MARK,      // after the asynchronous copies so far
  WF_NODE_WAIT_MARK, // completes the copies before all but `number` marks
  WF_NODE_KIND_COUNT
} wf_node_kind;

// Of a branch's two operands, as unsigned words.
typedef enum wf_test { WF_TEST_EQUAL, WF_TEST_LESS } wf_test;

// These operands add their value, in words, to `address` and to a copy's
// `destination`. The front end keeps them within the object.
enum { WF_DESTINATION_INDEX = 1, WF_ADDRESS_INDEX = 2, WF_NODE_OPERANDS = 3 };

// A workgroup's barrier and a cluster's count all of their waves. A named one
// counts the waves of the workgroup whose thread has a signal for it.
enum { WF_WORKGROUP_BARRIER, WF_CLUSTER_BARRIER, WF_FIRST_NAMED_BARRIER };
enum { WF_MAX_BARRIERS = WF_FIRST_NAMED_BARRIER + 16 };

typedef enum wf_barrier_half {
  WF_BOTH_HALVES,
  WF_SIGNAL_HALF,
  WF_WAIT_HALF
} wf_barrier_half;

typedef struct wf_node {
  wf_node_kind kind;
  int operands[WF_NODE_OPERANDS]; // or WF_NO_NODE
  uint32_t number;
  wf_rmw rmw;
  wf_test test;
  wf_address address, destination;
  wf_ordering ordering, failure_ordering;
  wf_scope scope;
  unsigned spaces; // that a fence orders
  wf_barrier_half half;
  bool one_as, is_volatile;
  bool weak;      // a compare-and-swap that may fail though it finds its value
  bool is_async;  // a copy that only a wait for a mark completes
  bool available; // a plain access that is available or visible at `scope`
  bool av_none;   // it orders, but makes nothing else available or visible
  // It is a further word of the access in the node before. An atomic access is
  // not torn between its words.
  bool continues;
  bool spins;   // a branch that closes a loop whose trips nobody has counted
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

// The bits of its word that an access has.
static inline uint32_t wf_address_mask(wf_address address) {
  return address.width < WF_WORD_BYTES ? (1U << 8 * address.width) - 1
                                       : UINT32_MAX;
}

static inline wf_address wf_indexed(wf_address address, uint32_t index) {
  address.offset += (int)index * WF_WORD_BYTES;
  return address;
}

// Whether two accesses can be to one word, in threads that share the object.
static inline bool wf_may_share_word(const wf_node *a, const wf_node *b) {
  return a->address.object == b->address.object &&
         (a->address.offset == b->address.offset ||
          a->operands[WF_ADDRESS_INDEX] != WF_NO_NODE ||
          b->operands[WF_ADDRESS_INDEX] != WF_NO_NODE);
}

static inline bool wf_test_holds(wf_test test, uint32_t a, uint32_t b) {
  return test == WF_TEST_EQUAL ? a == b : a < b;
}

// Whether it has a loop whose trips nobody has counted.
bool wf_thread_spins(const wf_graph_thread *thread);
// Fills in `used` and `in_loop`, and asserts that the thread is well formed.
void wf_finish_graph_thread(wf_graph_thread *thread);
// "volatile store of flag".
const char *wf_describe_node(wf_arena *arena, const wf_graph *graph,
                             const wf_node *node);

#endif
