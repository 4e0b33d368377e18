// How a graph is run: where its threads are, what their kernels are given, what
// memory there is, and what is observed. A graph with a launch is a closed
// program, which the oracles can judge over every execution.
#ifndef WF_GRAPH_LAUNCH_H
#define WF_GRAPH_LAUNCH_H

#include "graph/graph.h"

// A kernel may reach an object as the symbol "wf.NAME".
#define WF_SYMBOL_PREFIX "wf."

enum { WF_MAX_OUTPUTS = 128, WF_NO_THREAD = -1, WF_NO_CELL = -1 };

// Each number counts within the agent.
typedef struct wf_seat {
  int agent, cluster, workgroup;
} wf_seat;

typedef struct wf_launch_argument {
  enum {
    WF_GIVEN_ADDRESS, // of the object `value`
    WF_GIVEN_BUFFER,  // a descriptor of all of that object
    WF_GIVEN_IMAGE,   // a descriptor that starts with its address
    WF_GIVEN_NUMBER,  // `value`, and then zeros
    WF_GIVEN_CHOICE,  // 0 or 1: the thread's choice number `value`
  } kind;
  uint32_t value;
  int offset, size;
} wf_launch_argument;

typedef struct wf_launched_thread {
  wf_seat seat;
  WF_LIST(wf_launch_argument) arguments;
  int choices;
  // A thread is a wave. Its first lanes each run the graph, with the same
  // choices, and are to each other as threads in one wavefront scope.
  int more_lanes; // beside lane 0
} wf_launched_thread;

typedef struct wf_launched_object {
  int bytes;
  uint32_t initial; // of each word
  // It is allocated so that other agents can share it while the kernels run.
  bool fine_grained;
} wf_launched_object;

// One observed word. A slot of memory is also called a cell.
typedef struct wf_slot {
  enum { WF_SLOT_CHOICE, WF_SLOT_REGISTER, WF_SLOT_MEMORY } kind;
  // A local's is the first thread of its workgroup; a global has WF_NO_THREAD.
  int thread;
  int index;  // the choice, the register or the object
  int offset; // within the object
  int lane;   // of a register
} wf_slot;

// Start one with its first three fields, and give it to wf_lay_out_launch.
typedef struct wf_launch {
  const wf_graph *graph;
  wf_launched_thread *threads;
  const wf_launched_object *objects;
  int thread_count;
  // For each thread its choices and then its outputs, lane by lane. After all
  // threads, the cells of each object: a global's once, and a local's for each
  // workgroup.
  WF_LIST(wf_slot) slots;
  int first_slot[WF_MAX_THREADS + 1]; // of each thread, and then of memory
  int *first_cells;                   // by thread and object
  uint64_t hash; // the front end's: equal for launches that behave alike
} wf_launch;

// The ways in which one graph may be launched. They differ in their seats
// alone.
typedef struct wf_launches {
  const wf_launch *items;
  int count;
} wf_launches;

void wf_lay_out_launch(wf_arena *arena, wf_launch *launch);
// Whether the instance of `scope` around thread `a` holds thread `b`.
bool wf_scope_includes(const wf_launch *launch, wf_scope scope, int a, int b);
int wf_first_of_workgroup(const wf_launch *launch, int thread);

static inline int wf_cell_at(const wf_launch *launch, int thread,
                             wf_address address) {
  return launch->first_cells[thread * launch->graph->objects.count +
                             address.object] +
         address.offset / WF_WORD_BYTES;
}

// Whether a node that accesses memory can do so at this cell.
static inline bool wf_may_access_cell(const wf_launch *launch, int thread,
                                      const wf_node *node, int cell) {
  int within = cell - wf_cell_at(launch, thread, node->address);
  return node->operands[WF_ADDRESS_INDEX] == WF_NO_NODE
             ? within == 0
             : within >= 0 && node->address.offset + within * WF_WORD_BYTES <
                                  launch->objects[node->address.object].bytes;
}

static inline const wf_object *wf_object_of_cell(const wf_launch *launch,
                                                 int cell) {
  return &launch->graph->objects.items[launch->slots.items[cell].index];
}

static inline bool wf_is_local_cell(const wf_launch *launch, int cell) {
  return launch->slots.items[cell].thread != WF_NO_THREAD;
}

static inline uint32_t wf_initial_value(const wf_launch *launch, int cell) {
  return launch->objects[launch->slots.items[cell].index].initial;
}

static inline int wf_lane_count(const wf_launch *launch, int thread) {
  return 1 + launch->threads[thread].more_lanes;
}

// Whether the barrier that `thread` uses counts the wave of `other`.
bool wf_is_barrier_member(const wf_launch *launch, int barrier, int thread,
                          int other);
// How often the node can run in one lane: the product of the trips of the loops
// around it. A loop that spins counts as one trip.
double wf_most_runs(const wf_launch *launch, wf_node_site site);
// The slot of a lane's register, or -1 if it is not observed.
int wf_register_slot(const wf_launch *launch, int thread, int lane, int number);

#endif
