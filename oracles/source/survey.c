// Looks over a launch's nodes once, before any path is unrolled.
#include "source/survey.h"

typedef struct surveyor {
  const wf_launch *launch;
  wf_survey *survey;
  const wf_node *nodes;
  int thread, lane;
  int own_lane; // within the thread
  bool has_dma;
  // If some thread spins, the nodes of this one that may be undef.
  bool *doubtful;
  bool grew; // some node has become so
} surveyor;

uint32_t wf_lanes_in_scope(const wf_launch *launch, wf_scope scope, int thread,
                           int lane) {
  if (scope == WF_SINGLETHREAD)
    return 1U << lane;
  uint32_t lanes = 0;
  for (int t = 0, first = 0; t < launch->thread_count; t++) {
    int count = wf_lane_count(launch, t);
    if (wf_scope_includes(launch, scope, thread, t))
      lanes |= ((1U << count) - 1) << first;
    first += count;
  }
  return lanes;
}

static void add_value(wf_cell_use *use, uint32_t value) {
  for (int i = 0; i < use->value_count; i++)
    if (use->values[i] == value)
      return;
  if (use->value_count == WF_MAX_CELL_VALUES)
    use->value_count = 0;
  if (use->value_count)
    use->values[use->value_count++] = value;
}

static void note_write(const surveyor *s, const wf_node *node,
                       wf_cell_use *use) {
  const wf_node *operand =
      node->kind == WF_NODE_COPY ? node : &s->nodes[node->operands[0]];
  use->written = true;
  use->writers |= 1U << s->lane;
  use->gets_undef |= !s->doubtful || node->kind == WF_NODE_COPY ||
                     s->doubtful[node->operands[0]];
  if (operand->kind == WF_NODE_NUMBER && node->address.width == WF_WORD_BYTES &&
      (node->kind != WF_NODE_UPDATE || node->rmw == WF_RMW_XCHG))
    add_value(use, operand->number);
  else
    use->value_count = 0;
}

static void note_use(const surveyor *s, const wf_node *node, bool writes,
                     wf_cell_use *use) {
  if (writes)
    note_write(s, node, use);
  if (node->kind == WF_NODE_IMAGE_LOAD)
    return;
  use->lanes |= 1U << s->lane;
  use->needs_events |=
      node->kind == WF_NODE_COPY || (s->has_dma && wf_releases(node->ordering));
  use->orders |=
      s->survey->has_availability &&
      (node->ordering > WF_MONOTONIC || node->failure_ordering > WF_MONOTONIC);
  if (s->doubtful)
    use->strays |= ~wf_lanes_in_scope(
        s->launch, node->ordering == WF_PLAIN ? WF_SINGLETHREAD : node->scope,
        s->thread, s->lane);
}

// `index` is the operand that says which side of the node is meant. Returns
// whether a word there may be undef.
static bool note_side(surveyor *s, const wf_node *node, int index) {
  bool is_destination = index == WF_DESTINATION_INDEX;
  wf_address address = is_destination ? node->destination : node->address;
  int first = wf_cell_at(s->launch, s->thread, address), count = 1;
  int operand = node->operands[index];
  if (operand != WF_NO_NODE && s->nodes[operand].kind == WF_NODE_LANE)
    first += s->own_lane;
  else if (operand != WF_NO_NODE)
    count = (s->launch->objects[address.object].bytes - address.offset) /
            WF_WORD_BYTES;
  bool doubtful = false;
  for (int cell = first; cell < first + count; cell++) {
    wf_cell_use *use = &s->survey->cells[cell];
    bool before = wf_cell_may_be_undefined(use);
    note_use(s, node, is_destination || wf_node_writes(node), use);
    s->grew |= wf_cell_may_be_undefined(use) != before;
    doubtful |= wf_cell_may_be_undefined(use);
  }
  return doubtful;
}

static void note_node(surveyor *s, int index) {
  const wf_node *node = &s->nodes[index];
  bool doubtful =
      wf_node_accesses(node) && note_side(s, node, WF_ADDRESS_INDEX);
  if (node->kind == WF_NODE_COPY)
    note_side(s, node, WF_DESTINATION_INDEX);
  if (!s->doubtful || s->doubtful[index])
    return;
  for (int i = 0; i < WF_NODE_OPERANDS; i++)
    doubtful |=
        node->operands[i] != WF_NO_NODE && s->doubtful[node->operands[i]];
  s->doubtful[index] = doubtful || node->kind == WF_NODE_IMAGE_LOAD;
  s->grew |= s->doubtful[index];
}

static void note_lane(surveyor *s) {
  const wf_graph_thread *thread = &s->launch->graph->threads.items[s->thread];
  s->nodes = thread->nodes.items;
  s->has_dma = false;
  for (int i = 0; i < thread->nodes.count; i++)
    s->has_dma |= s->nodes[i].kind == WF_NODE_COPY;
  for (int i = 0; i < thread->nodes.count; i++)
    note_node(s, i);
}

// Only loops ask which cells can hold undef, so without one it is taken that
// all can, and one round is enough.
static void note_launch(wf_arena *arena, const wf_launch *launch,
                        wf_survey *survey) {
  bool *doubtful[WF_MAX_THREADS] = {0};
  for (int t = 0; survey->spins && t < launch->thread_count; t++)
    doubtful[t] =
        WF_NEW(arena, bool, launch->graph->threads.items[t].nodes.count);
  surveyor s;
  do {
    s = (surveyor){.launch = launch, .survey = survey};
    for (; s.thread < launch->thread_count; s.thread++) {
      s.doubtful = doubtful[s.thread];
      for (s.own_lane = 0; s.own_lane < wf_lane_count(launch, s.thread);
           s.own_lane++, s.lane++)
        note_lane(&s);
    }
  } while (survey->spins && s.grew);
}

static const bool *find_live_nodes(wf_arena *arena,
                                   const wf_graph_thread *thread) {
  bool *live = WF_NEW(arena, bool, thread->nodes.count);
  for (bool grew = true; grew;) {
    grew = false;
    for (int n = thread->nodes.count - 1; n >= 0; n--) {
      const wf_node *node = &thread->nodes.items[n];
      live[n] |= node->kind != WF_NODE_PHI && node->kind != WF_NODE_COMPUTE;
      for (int i = 0; live[n] && i < WF_NODE_OPERANDS; i++) {
        int operand = node->operands[i];
        if (operand == WF_NO_NODE)
          continue;
        grew |= operand > n && !live[operand];
        live[operand] = true;
      }
    }
  }
  return live;
}

wf_survey wf_survey_launch(wf_arena *arena, const wf_launch *launch) {
  wf_survey survey = {.cells = WF_NEW(arena, wf_cell_use, launch->slots.count)};
  for (int t = 0; t < launch->thread_count; t++) {
    const wf_graph_thread *thread = &launch->graph->threads.items[t];
    for (int n = 0; n < thread->nodes.count; n++)
      survey.has_availability |=
          thread->nodes.items[n].available || thread->nodes.items[n].av_none;
    if (wf_thread_spins(thread)) {
      survey.spins = true;
      survey.live[t] = find_live_nodes(arena, thread);
    }
  }
  for (int cell = launch->first_slot[launch->thread_count];
       cell < launch->slots.count; cell++) {
    survey.cells[cell].values[0] = wf_initial_value(launch, cell);
    survey.cells[cell].value_count = 1;
  }
  note_launch(arena, launch, &survey);
  return survey;
}
