// The accesses that the question is about are set beside the source, to find
// one that is out of order or missing.
#include "judge/suspect.h"

#include "match/match.h"

static bool is_asked_about(const wf_events *events,
                           const wf_questions *question, int access) {
  const wf_cell_access *accesses = events->accesses.items;
  for (int i = 0; access >= 0 && i < question->claims.count; i++) {
    const wf_claim *claim = &question->claims.items[i];
    if (accesses[claim->read >= 0 ? claim->read : claim->write].cell ==
        accesses[access].cell)
      return true;
  }
  return false;
}

static bool could_be(const wf_launch *launch, const wf_events *events,
                     const wf_event *event, const wf_node *node) {
  int access = event->read >= 0 ? event->read : event->write;
  const wf_slot *cell =
      &launch->slots.items[events->accesses.items[access].cell];
  return wf_node_accesses(node) && node->address.object == cell->index &&
         (node->address.offset == cell->offset ||
          node->operands[WF_ADDRESS_INDEX] != WF_NO_NODE) &&
         (node->kind == WF_NODE_STORE) == (event->kind == WF_EVENT_STORE) &&
         (node->kind == WF_NODE_COPY) == (event->kind == WF_EVENT_DMA);
}

// The index after the event's node, searching from `next`; 0 for none.
static int find_node(const wf_launch *launch, const wf_events *events,
                     const wf_event *event, int next) {
  const wf_graph_thread *thread = &launch->graph->threads.items[event->thread];
  while (next < thread->nodes.count)
    if (could_be(launch, events, event, &thread->nodes.items[next++]))
      return next;
  return 0;
}

static bool has_loop(const wf_graph_thread *thread) {
  for (int i = 0; i < thread->nodes.count; i++)
    if (thread->nodes.items[i].in_loop)
      return true;
  return false;
}

static bool is_in_question(const wf_events *events,
                           const wf_questions *question,
                           const wf_event *event) {
  return event->kind == WF_EVENT_DMA ||
         is_asked_about(events, question, event->read) ||
         is_asked_about(events, question, event->write);
}

// Threads with loops or lanes are left out: there, each trip or lane starts the
// order again.
static const wf_event *find_moved(const wf_traced_launch *subject,
                                  const wf_events *events,
                                  const wf_questions *question) {
  int next[WF_MAX_THREADS] = {0};
  for (int e = 0; e < events->events.count; e++) {
    const wf_event *event = &events->events.items[e];
    const wf_graph_thread *thread =
        &subject->launch->graph->threads.items[event->thread];
    if (!is_in_question(events, question, event) || has_loop(thread) ||
        wf_lane_count(subject->launch, event->thread) > 1)
      continue;
    next[event->thread] =
        find_node(subject->launch, events, event, next[event->thread]);
    if (!next[event->thread])
      return event;
  }
  return NULL;
}

// A compiler may merge plain accesses. That is no fault where one store is
// left, or where the loaded location is not in question.
static bool may_be_merged(const wf_events *events, const wf_questions *question,
                          const wf_node *node, const wf_event *survivor) {
  if (!survivor || node->ordering != WF_PLAIN || node->is_volatile)
    return false;
  return node->kind == WF_NODE_STORE ||
         !is_in_question(events, question, survivor);
}

// Where values are wrong, the way that a branch on a changing value went is a
// guess, and so is all that is in its arms.
static bool is_guessed(const wf_graph_thread *thread, int node) {
  const wf_graph_block *blocks = thread->blocks.items;
  for (int b = 0; blocks[b].end <= node; b++) {
    const int *arms = blocks[b].successors;
    if (arms[0] <= b || arms[1] == WF_NO_BLOCK)
      continue;
    const wf_node *tested =
        &thread->nodes
             .items[thread->nodes.items[blocks[b].end - 1].operands[0]];
    int join =
        blocks[(arms[0] > arms[1] ? arms[0] : arms[1]) - 1].successors[0];
    if (node < blocks[join].first && tested->kind != WF_NODE_ARGUMENT &&
        (tested->in_loop || tested->kind == WF_NODE_PHI))
      return true;
  }
  return false;
}

// An access of the source's run that has none of the code's left for it.
// `place` becomes the last of those that are like it.
static const wf_node *find_lost(wf_arena *arena,
                                const wf_traced_launch *subject,
                                const int *paths, const wf_events *events,
                                const wf_questions *question, wf_place *place) {
  int thread = place->thread;
  wf_match_subject untied = {
      .launch = subject->launch,
      .thread = thread,
      .path = &subject->traces->threads[thread].items[paths[thread]]};
  const wf_match *match =
      wf_match_run(wf_new_matcher(arena, &untied),
                   question->questions.items[0].runs[thread]);
  bool *used = WF_NEW(arena, bool, events->events.count);
  for (int i = 0; i < match->events.count; i++) {
    const wf_node *node =
        wf_node_at(subject->launch->graph,
                   (wf_node_site){thread, match->events.items[i].node});
    if (is_guessed(&subject->launch->graph->threads.items[thread],
                   match->events.items[i].node))
      continue;
    const wf_event *survivor = NULL;
    bool found = false;
    for (int e = 0; e < events->events.count && !found; e++) {
      const wf_event *event = &events->events.items[e];
      if (event->thread != thread || (event->read < 0 && event->write < 0) ||
          !could_be(subject->launch, events, event, node))
        continue;
      survivor = event;
      found = !used[e];
      used[e] = true;
    }
    if (!found && !may_be_merged(events, question, node, survivor)) {
      if (survivor)
        *place = survivor->place;
      return node;
    }
  }
  return NULL;
}

wf_suspect wf_find_suspect(wf_arena *arena, const wf_traced_launch *subject,
                           const int *paths, const wf_events *events,
                           const wf_questions *question) {
  const wf_event *moved = find_moved(subject, events, question);
  if (moved)
    return (wf_suspect){
        moved->place, "order",
        wf_format(arena, "P%d's marked access has changed places with another.",
                  moved->thread)};
  bool has_runs = question->questions.items[0].runs;
  for (int t = 0; has_runs && t < subject->launch->thread_count; t++) {
    wf_place place = {.thread = t};
    const wf_node *lost =
        find_lost(arena, subject, paths, events, question, &place);
    if (lost)
      return (wf_suspect){
          place, lost->kind == WF_NODE_LOAD ? "lost-load" : "lost-write",
          wf_format(arena, "P%d's code lacks one %s of %s.", t,
                    wf_traits_of_nodes[lost->kind].noun,
                    subject->launch->graph->objects.items[lost->address.object]
                        .name)};
  }

  wf_suspect suspect = {
      .word = "value", .sentence = "A value is wrong, or an access has moved."};
  for (int e = events->events.count - 1; e >= 0; e--)
    if (is_in_question(events, question, &events->events.items[e]))
      suspect.place = events->events.items[e].place;
  return suspect;
}
