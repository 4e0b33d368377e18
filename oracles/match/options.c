// What can implement what. A compiler may turn an update into a loop round a
// compare-and-swap, one that changes nothing into a load, and an exchange whose
// result is unused into a store; and it may merge neighbouring atomic loads, or
// the updates of a wave's lanes.
#include "match/options.h"

#include <assert.h>

typedef struct lister {
  const wf_partial_match *so_far;
  const wf_node *node;
  wf_node_need need;
  int cell;
  const wf_matched_event *last_write, *last_tied; // of the cell, or NULL
  const wf_matched_event *last_volatile;          // of any cell
  int best_level; // that any of the cell's fitting steps reaches
  wf_match_options *options;
} lister;

static const wf_step *step_at(const lister *l, int step) {
  return &l->so_far->subject.path->steps.items[step];
}

static const wf_node *node_of(const lister *l, const wf_matched_event *event) {
  return &l->so_far->walk.thread->nodes.items[event->node];
}

static int cell_of(const wf_partial_match *so_far, const wf_node *node) {
  return wf_cell_at(so_far->subject.launch, so_far->subject.thread,
                    wf_walked_address(&so_far->walk, node, WF_ADDRESS_INDEX));
}

wf_matched_event wf_event_reading(const wf_partial_match *so_far,
                                  const wf_node *node, uint32_t read) {
  const wf_walk *walk = &so_far->walk;
  wf_matched_event event = {.node = wf_node_number(walk, node),
                            .cell = cell_of(so_far, node),
                            .step = WF_NO_STEP,
                            .back_edges = walk->back_edges,
                            .writes = wf_node_writes(node)};
  if (event.writes)
    event.written =
        wf_operand_value(walk, node, 0) & wf_address_mask(node->address);
  if (node->kind == WF_NODE_UPDATE)
    event.written = wf_apply_rmw(node->rmw, read, event.written);
  if (node->kind == WF_NODE_COMPARE_SWAP)
    event.writes = read == wf_operand_value(walk, node, 1);
  return event;
}

static void look_back(lister *l) {
  const wf_match *match = &l->so_far->match;
  for (int i = match->events.count - 1; i >= 0; i--) {
    const wf_matched_event *event = &match->events.items[i];
    if (!l->last_write && event->cell == l->cell && event->writes)
      l->last_write = event;
    if (event->step == WF_NO_STEP)
      continue;
    if (!l->last_tied && event->cell == l->cell)
      l->last_tied = event;
    if (!l->last_volatile && node_of(l, event)->is_volatile)
      l->last_volatile = event;
    if (l->last_write && l->last_tied && l->last_volatile)
      return;
  }
}

static void add(lister *l, int step, uint32_t read, int cost) {
  const wf_partial_match *so_far = l->so_far;
  int slot = so_far->slots[wf_node_number(&so_far->walk, l->node)];
  read &= wf_address_mask(l->node->address);
  if (slot >= 0 && so_far->run->slots[slot] != read)
    cost += WF_COST_MISFIT;
  wf_match_options *options = l->options;
  // Two that read the same at the same cost differ only in their place, and the
  // earlier leaves more for the events to come.
  for (int i = 0; i < options->count; i++) {
    const wf_match_option *other = &options->items[i];
    if (other->read == read && other->cost == cost &&
        (step == WF_NO_STEP || other->step == WF_NO_STEP ||
         (step_at(l, step)->instruction ==
              step_at(l, other->step)->instruction &&
          wf_step_repeats(so_far->subject.path, step) ==
              wf_step_repeats(so_far->subject.path, other->step))))
      return;
  }
  if (options->count == WF_MAX_MATCH_OPTIONS) {
    options->overflowed = true;
    return;
  }
  int place = options->count++;
  for (; place > 0 && options->items[place - 1].cost > cost; place--)
    options->items[place] = options->items[place - 1];
  options->items[place] = (wf_match_option){
      step, read, cost,
      step == WF_NO_STEP &&
          !so_far->steers[wf_node_number(&so_far->walk, l->node)]};
}

// The values that an access with no step of its own may be taken to read.
static void add_values(lister *l, int cost) {
  const wf_partial_match *so_far = l->so_far;
  int slot = so_far->slots[wf_node_number(&so_far->walk, l->node)];
  if (!so_far->steers[wf_node_number(&so_far->walk, l->node)] || slot >= 0) {
    add(l, WF_NO_STEP, slot >= 0 ? so_far->run->slots[slot] : 0, cost);
    return;
  }
  // The Nth read of a cell is likeliest to have the value of the code's Nth.
  int earlier = 0, before = l->options->count;
  for (int i = 0; i < so_far->match.events.count; i++) {
    const wf_matched_event *event = &so_far->match.events.items[i];
    earlier += event->cell == l->cell && wf_node_reads(node_of(l, event));
  }
  for (int pass = 0; pass < 2; pass++)
    for (int s = so_far->first_step[l->cell], nth = 0; s != WF_NO_STEP;
         s = so_far->next_step[s])
      if (step_at(l, s)->kind != WF_STEP_STORE && (nth++ >= earlier) != pass)
        add(l, WF_NO_STEP, so_far->run->read[s], cost);
  if (l->last_write)
    add(l, WF_NO_STEP, l->last_write->written, cost);
  if (l->options->count == before || cost)
    add(l, WF_NO_STEP, wf_initial_value(so_far->subject.launch, l->cell), cost);
}

static bool is_usual_kind(const wf_node *node, const wf_step *step) {
  return step->kind == (node->kind == WF_NODE_LOAD    ? WF_STEP_LOAD
                        : node->kind == WF_NODE_STORE ? WF_STEP_STORE
                                                      : WF_STEP_ATOMIC);
}

// Only such an update can have been made a load. Any other that happens to
// change nothing has a load only to open its loop.
static bool never_changes(const lister *l) {
  static const uint32_t samples[] = {0, 1, 2, INT32_MAX, 1U << 31, UINT32_MAX};
  for (int i = 0; i < WF_COUNT(samples); i++) {
    uint32_t read = samples[i] & wf_address_mask(l->node->address);
    if (wf_event_reading(l->so_far, l->node, read).written != read)
      return false;
  }
  return true;
}

// Whether the step does to memory what the node would, reading the same.
static bool can_implement(const lister *l, int index) {
  const wf_step *step = step_at(l, index);
  const wf_node *node = l->node;
  uint32_t read = l->so_far->run->read[index],
           written =
               l->so_far->run->written[index] & wf_address_mask(node->address);
  wf_matched_event event = wf_event_reading(l->so_far, node, read);
  if (step->kind == WF_STEP_DMA ||
      (!step->scalar && step->lane != l->so_far->subject.lane))
    return false;
  if (step->kind == WF_STEP_STORE)
    return written == event.written &&
           (node->kind == WF_NODE_STORE ||
            (node->kind == WF_NODE_UPDATE && node->rmw == WF_RMW_XCHG &&
             !node->used));
  if (step->writes)
    return event.writes ? written == event.written
                        : written == read && !node->is_volatile;
  return !event.writes ||
         (node->kind == WF_NODE_UPDATE && event.written == read &&
          step->kind == WF_STEP_LOAD && !node->is_volatile && never_changes(l));
}

static bool is_plain_and_global(const wf_launch *launch, const wf_node *node) {
  return node->ordering == WF_PLAIN &&
         launch->graph->objects.items[node->address.object].space == WF_GLOBAL;
}

bool wf_awaits_earlier_volatile(const wf_launch *launch, int thread,
                                const wf_matched_event *earlier,
                                const wf_matched_event *later) {
  const wf_node *nodes = launch->graph->threads.items[thread].nodes.items;
  return is_plain_and_global(launch, &nodes[earlier->node]) &&
         is_plain_and_global(launch, &nodes[later->node]) &&
         !nodes[later->node].continues && earlier->cell != later->cell;
}

static int cost_of(const lister *l, int step) {
  const wf_step_quality *qualities = l->so_far->subject.qualities;
  int wanted = l->need.level < l->best_level ? l->need.level : l->best_level;
  int cost = (qualities[step].level < wanted) +
             (l->need.unreplayable && qualities[step].replayable);
  if (wf_step_repeats(l->so_far->subject.path, step))
    return cost * WF_COST_WEAK;
  int swapped = l->last_tied && step < l->last_tied->step ? WF_COST_SWAPPED : 0;
  if (!l->node->is_volatile || !l->last_volatile || l->node->continues)
    return cost * WF_COST_WEAK + swapped;
  int last = l->last_volatile->step;
  wf_matched_event event = wf_event_reading(l->so_far, l->node, 0);
  cost += wf_awaits_earlier_volatile(l->so_far->subject.launch,
                                     l->so_far->subject.thread,
                                     l->last_volatile, &event) &&
          qualities[last].done > step;
  return cost * WF_COST_WEAK + (step < last ? WF_COST_OUT_OF_ORDER : swapped);
}

// With no loop between them, nothing can tell one load from two.
static bool may_share_last_step(const lister *l) {
  const wf_matched_event *last = l->last_tied;
  return last && l->node->kind == WF_NODE_LOAD && !l->node->is_volatile &&
         node_of(l, last)->kind == WF_NODE_LOAD &&
         last->back_edges == l->so_far->walk.back_edges;
}

static void add_steps(lister *l) {
  const wf_partial_match *so_far = l->so_far;
  bool any_free = false;
  for (int s = so_far->first_step[l->cell]; s != WF_NO_STEP;
       s = so_far->next_step[s])
    if (is_usual_kind(l->node, step_at(l, s)) &&
        so_far->subject.qualities[s].level > l->best_level)
      l->best_level = so_far->subject.qualities[s].level;
  for (int usual = 1; usual >= 0; usual--)
    for (int s = so_far->first_step[l->cell]; s != WF_NO_STEP;
         s = so_far->next_step[s])
      if ((!so_far->takers[s] || wf_step_repeats(so_far->subject.path, s)) &&
          is_usual_kind(l->node, step_at(l, s)) == usual &&
          can_implement(l, s)) {
        add(l, s, wf_node_reads(l->node) ? so_far->run->read[s] : 0,
            cost_of(l, s));
        any_free |=
            l->last_tied && s > l->last_tied->step && usual &&
            so_far->run->read[s] == so_far->run->read[l->last_tied->step];
      }
  if (!any_free && may_share_last_step(l))
    add(l, l->last_tied->step, so_far->run->read[l->last_tied->step],
        cost_of(l, l->last_tied->step));
}

// If it changes nothing, it may have become a load.
static bool is_joint_update(const lister *l, int index) {
  const wf_step *step = step_at(l, index);
  uint32_t read = l->so_far->run->read[index];
  if (step->kind == WF_STEP_LOAD)
    return !l->node->is_volatile &&
           wf_event_reading(l->so_far, l->node, read).written == read;
  return step->kind == WF_STEP_ATOMIC && step->writes;
}

// One lane may update for all. The others then work out what they would have
// read, had they come after it.
static void add_joint_updates(lister *l) {
  const wf_partial_match *so_far = l->so_far;
  int slot = so_far->slots[wf_node_number(&so_far->walk, l->node)];
  int lanes = wf_lane_count(so_far->subject.launch, so_far->subject.thread);
  for (int s = so_far->first_step[l->cell]; s != WF_NO_STEP;
       s = so_far->next_step[s]) {
    if (!is_joint_update(l, s) ||
        (so_far->takers[s] && !wf_step_repeats(so_far->subject.path, s)))
      continue;
    uint32_t read = slot >= 0 ? so_far->run->slots[slot] : so_far->run->read[s];
    for (int lane = 0; lane < (slot >= 0 ? 1 : lanes); lane++) {
      add(l, s, read, cost_of(l, s));
      read = wf_event_reading(so_far, l->node, read).written;
    }
  }
}

void wf_list_match_options(const wf_partial_match *so_far, const wf_node *node,
                           wf_match_options *options) {
  const wf_match_subject *subject = &so_far->subject;
  lister l = {.so_far = so_far,
              .node = node,
              .cell = cell_of(so_far, node),
              .options = options};
  if (subject->needs)
    l.need = subject->needs[wf_node_number(&so_far->walk, node)];
  options->count = 0;
  options->overflowed = false;
  look_back(&l);
  if (l.need.tied)
    add_steps(&l);
  if (l.need.tied && node->kind == WF_NODE_UPDATE &&
      wf_lane_count(subject->launch, subject->thread) > 1)
    add_joint_updates(&l);
  add_values(&l, l.need.tied ? WF_COST_LOST : 0);
  assert(options->count > 0);
}
