// Scopes among seated threads, and the numbering of what is observed.
#include "graph/launch.h"

#include <assert.h>

bool wf_scope_includes(const wf_launch *launch, wf_scope scope, int a, int b) {
  wf_seat first = launch->threads[a].seat, second = launch->threads[b].seat;
  if (a == b || scope == WF_SYSTEM)
    return true;
  if (scope < WF_WORKGROUP || first.agent != second.agent)
    return false;
  if (scope == WF_WORKGROUP)
    return first.workgroup == second.workgroup;
  return scope == WF_AGENT || first.cluster == second.cluster;
}

int wf_first_of_workgroup(const wf_launch *launch, int thread) {
  int first = 0;
  while (!wf_scope_includes(launch, WF_WORKGROUP, first, thread))
    first++;
  assert(wf_scope_includes(launch, WF_CLUSTER, first, thread));
  return first;
}

bool wf_is_barrier_member(const wf_launch *launch, int barrier, int thread,
                          int other) {
  wf_scope scope = barrier == WF_CLUSTER_BARRIER ? WF_CLUSTER : WF_WORKGROUP;
  if (!wf_scope_includes(launch, scope, thread, other))
    return false;
  if (barrier < WF_FIRST_NAMED_BARRIER)
    return true;
  const wf_graph_thread *body = &launch->graph->threads.items[other];
  for (int n = 0; n < body->nodes.count; n++)
    if (body->nodes.items[n].kind == WF_NODE_BARRIER &&
        body->nodes.items[n].number == (uint32_t)barrier)
      return true;
  return false;
}

static void add_thread_slots(wf_arena *arena, wf_launch *launch, int index) {
  const wf_graph_thread *thread = &launch->graph->threads.items[index];
  for (int i = 0; i < launch->threads[index].choices; i++)
    *WF_PUSH(arena, &launch->slots) =
        (wf_slot){.kind = WF_SLOT_CHOICE, .thread = index, .index = i};
  for (int lane = 0; lane < wf_lane_count(launch, index); lane++)
    for (int i = 0; i < thread->nodes.count; i++) {
      const wf_node *node = &thread->nodes.items[i];
      if (node->kind != WF_NODE_OUTPUT)
        continue;
      assert(node->number < WF_MAX_OUTPUTS && !node->in_loop);
      *WF_PUSH(arena, &launch->slots) =
          (wf_slot){WF_SLOT_REGISTER, index, (int)node->number, 0, lane};
    }
}

static void add_cells(wf_arena *arena, wf_launch *launch, int object) {
  int objects = launch->graph->objects.count;
  bool local = launch->graph->objects.items[object].space == WF_LOCAL;
  for (int t = 0; t < launch->thread_count; t++) {
    int owner = local ? wf_first_of_workgroup(launch, t) : 0;
    launch->first_cells[t * objects + object] =
        owner == t ? launch->slots.count
                   : launch->first_cells[owner * objects + object];
    for (int offset = 0; owner == t && offset < launch->objects[object].bytes;
         offset += WF_WORD_BYTES)
      *WF_PUSH(arena, &launch->slots) = (wf_slot){
          WF_SLOT_MEMORY, local ? t : WF_NO_THREAD, object, offset, 0};
  }
}

void wf_lay_out_launch(wf_arena *arena, wf_launch *launch) {
  const wf_graph *graph = launch->graph;
  launch->thread_count = graph->threads.count;
  assert(launch->thread_count <= WF_MAX_THREADS && !launch->slots.count);
  for (int t = 0; t < launch->thread_count; t++) {
    add_thread_slots(arena, launch, t);
    launch->first_slot[t + 1] = launch->slots.count;
  }
  launch->first_cells =
      WF_NEW(arena, int, launch->thread_count * graph->objects.count);
  for (int object = 0; object < graph->objects.count; object++)
    add_cells(arena, launch, object);
}

int wf_register_slot(const wf_launch *launch, int thread, int lane,
                     int number) {
  for (int i = launch->first_slot[thread]; i < launch->first_slot[thread + 1];
       i++)
    if (launch->slots.items[i].kind == WF_SLOT_REGISTER &&
        launch->slots.items[i].index == number &&
        launch->slots.items[i].lane == lane)
      return i;
  return -1;
}

// A counted loop goes round while its trip is less than an argument.
double wf_most_runs(const wf_launch *launch, wf_node_site site) {
  const wf_graph_thread *thread = &launch->graph->threads.items[site.thread];
  double runs = 1;
  for (int b = 0; b < thread->blocks.count; b++) {
    const wf_graph_block *latch = &thread->blocks.items[b];
    int header = latch->successors[0];
    if (header == WF_NO_BLOCK || header > b || site.node >= latch->end ||
        site.node < thread->blocks.items[header].first ||
        thread->nodes.items[latch->end - 1].spins)
      continue;
    const wf_node *count =
        &thread->nodes.items[thread->nodes.items[latch->end - 1].operands[1]];
    assert(count->kind == WF_NODE_ARGUMENT);
    runs *= launch->threads[site.thread].arguments.items[count->number].value;
  }
  return runs;
}
