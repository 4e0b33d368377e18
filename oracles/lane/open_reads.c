// The source says which reads to try this on, and the code must bear it out. An
// open read gives junk, so a run that ends has not needed its value. The run is
// then replayed with each value in turn for one read, and junk for the others.
// An output that always comes out as that value shows the read.
#include "lane/open_reads.h"

#include "lane/access.h"
#include "lane/machine.h"
#include "lane/registers.h"
#include "lane/world.h"

#include <assert.h>
#include <string.h>

enum { NO_READ = -1 };

static void mark_needed(const wf_graph_thread *thread, bool *needed, int node) {
  if (node == WF_NO_NODE || needed[node])
    return;
  needed[node] = true;
  for (int i = 0; i < WF_NODE_OPERANDS; i++)
    mark_needed(thread, needed, thread->nodes.items[node].operands[i]);
}

// The nodes whose values do more than reach an output.
static bool *find_needed(wf_arena *arena, const wf_graph_thread *thread) {
  bool *needed = WF_NEW(arena, bool, thread->nodes.count);
  for (const wf_node *node = thread->nodes.items;
       node < thread->nodes.items + thread->nodes.count; node++)
    for (int i = 0; i < WF_NODE_OPERANDS && node->kind != WF_NODE_PHI &&
                    node->kind != WF_NODE_OUTPUT;
         i++)
      mark_needed(thread, needed, node->operands[i]);
  return needed;
}

// With junk in them, two trips of a spin loop could not be told apart.
static bool is_only_output(const wf_explorer *explorer, const bool *needed,
                           int cell) {
  const wf_launch *launch = explorer->machine.launch;
  const wf_kernel *kernel = &explorer->thread->kernel;
  const wf_graph_thread *thread = &launch->graph->threads.items[kernel->thread];
  bool found = false;
  for (int n = 0; n < thread->nodes.count; n++) {
    const wf_node *node = &thread->nodes.items[n];
    if (!wf_node_reads(node) ||
        !wf_may_access_cell(launch, kernel->thread, node, cell))
      continue;
    if (node->kind != WF_NODE_LOAD || needed[n] ||
        node->address.width < WF_WORD_BYTES || (node->in_loop && kernel->loops))
      return false;
    found = true;
  }
  return found;
}

bool wf_open_reads(wf_explorer *explorer) {
  wf_explored_thread *thread = explorer->thread;
  const wf_launch *launch = explorer->machine.launch;
  if (thread->only_output)
    return false;
  const bool *needed =
      find_needed(explorer->machine.arena,
                  &launch->graph->threads.items[thread->kernel.thread]);
  thread->only_output =
      WF_NEW(explorer->machine.arena, bool, launch->slots.count);
  for (int cell = 0; cell < launch->slots.count; cell++) {
    thread->only_output[cell] = is_only_output(explorer, needed, cell);
    thread->kernel.has_open_reads |= thread->only_output[cell];
  }
  thread->stale |= thread->kernel.has_open_reads;
  return thread->kernel.has_open_reads;
}

bool wf_close_reads(wf_explorer *explorer) {
  if (!explorer->thread->kernel.has_open_reads)
    return false;
  explorer->thread->kernel.has_open_reads = false;
  explorer->thread->stale = true;
  explorer->machine.traces->status = WF_TRACED;
  explorer->machine.traces->reason = NULL;
  return true;
}

bool wf_may_leave_open(const wf_explorer *explorer,
                       const wf_pending_access *access) {
  return explorer->thread->kernel.has_open_reads &&
         access->step.kind == WF_STEP_LOAD && !access->bits &&
         explorer->thread->only_output[access->step.cell];
}

typedef struct replayer {
  wf_explorer *explorer;
  const wf_path *path;
  const wf_lane_run *run;
  const wf_slot *slots; // of the thread
  int slot_count;
} replayer;

// Lanes may have taken their turns in another order than they are pending.
static void serve(wf_lane_machine *machine, const wf_step *step, wf_word read) {
  wf_pending_access *next = wf_next_pending(machine), *found = next;
  while (found->step.lane != step->lane || found->step.cell != step->cell) {
    found++;
    assert(found < machine->pending + machine->state.pending_count);
  }
  wf_pending_access access = *found;
  *found = *next;
  machine->state.served++;
  if (access.result >= 0)
    wf_deliver_read(machine, &access, read);
}

// The open read `given`, if there is one, has `value`.
static bool replay(const replayer *r, int given, uint32_t value) {
  wf_lane_machine *machine = &r->explorer->machine;
  const wf_step *steps = r->path->steps.items;
  machine->choices = 0;
  for (int i = 0; i < r->slot_count && r->slots[i].kind == WF_SLOT_CHOICE; i++)
    machine->choices |= r->run->slots[i] << i;
  wf_start_kernel(machine);
  wf_number_lanes(machine);
  wf_pause pause = wf_run_machine(machine);
  for (int s = 0; pause != WF_PAUSE_END && pause != WF_PAUSE_FAILED;
       pause = wf_run_machine(machine)) {
    if (pause != WF_PAUSE_ACCESS)
      continue;
    while (steps[s].cell == WF_NO_CELL)
      s++;
    serve(machine, &steps[s],
          s == given        ? wf_known_word(value)
          : r->run->open[s] ? (wf_word){0}
                            : wf_known_word(r->run->read[s]));
    s++;
  }
  r->explorer->work += machine->state.executed;
  return pause == WF_PAUSE_END && r->explorer->work <= WF_MAX_TRACE_WORK;
}

static bool is_junk(const replayer *r, int slot) {
  const wf_slot *it = &r->slots[slot];
  return it->kind == WF_SLOT_REGISTER &&
         r->explorer->machine.junk_outputs[it->lane][it->index];
}

// Gives the read to each slot that has none yet and shows it.
static bool find_slots_of(const replayer *r, int read, const bool *junk,
                          int *shown) {
  const wf_lane_machine *machine = &r->explorer->machine;
  int cell = r->path->steps.items[read].cell;
  const wf_cell_values *values = &r->explorer->sets.of[cell];
  for (int i = 0; i < r->slot_count; i++)
    shown[i] = junk[i] && shown[i] == NO_READ ? read : shown[i];
  for (int v = 0; v <= values->writes.count; v++) {
    uint32_t value = v ? values->writes.items[v - 1].value
                       : wf_initial_value(machine->launch, cell);
    if (!replay(r, read, value))
      return false;
    for (int i = 0; i < r->slot_count; i++)
      if (shown[i] == read &&
          (is_junk(r, i) ||
           machine->outputs[r->slots[i].lane][r->slots[i].index] != value))
        shown[i] = NO_READ;
  }
  return true;
}

static bool complete_run(const replayer *r, wf_lane_run *run) {
  wf_arena *arena = r->explorer->machine.arena;
  int *shown = WF_NEW(arena, int, r->slot_count);
  bool *junk = WF_NEW(arena, bool, r->slot_count);
  uint32_t *slots = WF_COPY(arena, run->slots, r->slot_count);
  run->shown = memset(shown, NO_READ, (size_t)r->slot_count * sizeof *shown);
  run->slots = slots;
  if (r->path->spins)
    return true;
  bool replayed = replay(r, NO_READ, 0);
  for (int i = 0; i < r->slot_count; i++)
    junk[i] = is_junk(r, i);
  for (int s = 0; replayed && s < r->path->steps.count; s++)
    replayed = !run->open[s] || find_slots_of(r, s, junk, shown);
  for (int i = 0; replayed && i < r->slot_count; i++) {
    if (junk[i] && shown[i] == NO_READ)
      return false;
    slots[i] = junk[i] ? run->read[shown[i]] : slots[i];
  }
  return replayed;
}

bool wf_find_shown_reads(wf_explorer *explorer) {
  const wf_launch *launch = explorer->machine.launch;
  int thread = explorer->thread->kernel.thread;
  if (!explorer->thread->kernel.has_open_reads)
    return true;
  wf_paths *paths = &explorer->machine.traces->threads[thread];
  replayer r = {explorer,
                .slots = &launch->slots.items[launch->first_slot[thread]],
                .slot_count = launch->first_slot[thread + 1] -
                              launch->first_slot[thread]};
  for (r.path = paths->items; r.path < paths->items + paths->count; r.path++)
    for (int i = 0; i < r.path->runs.count; i++) {
      r.run = &r.path->runs.items[i];
      if (!complete_run(&r, &r.path->runs.items[i]))
        return false;
    }
  return true;
}
