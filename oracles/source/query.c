// Gathers distinct outcomes, the observation and the racing reads.
#include "source/query.h"

#include "base/clock.h"
#include <string.h>

static size_t state_size(const wf_source_query *query) {
  return (size_t)query->launch->slots.count * (sizeof(uint32_t) + sizeof(bool));
}

wf_state wf_new_state(wf_arena *arena, const wf_source_query *query) {
  uint32_t *values = wf_allocate(arena, 1, state_size(query) + 1);
  return (wf_state){values, (bool *)(values + query->launch->slots.count)};
}

static double time_limit(const wf_source_query *query) {
  double seconds = query->options->seconds;
  return seconds > 0 ? seconds : WF_SOURCE_DEFAULT_SECONDS;
}

void wf_start_source_query(wf_source_query *query) {
  const wf_graph *graph = query->launch->graph;
  double started = query->options->started;
  query->deadline =
      (started > 0 ? started : wf_wall_seconds()) + time_limit(query);
  for (int t = 0; t < graph->threads.count; t++)
    query->racing[t] =
        WF_NEW(query->arena, bool, graph->threads.items[t].nodes.count);
  if (query->proposition)
    query->term_observations =
        WF_NEW(query->arena, uint8_t, query->proposition->count);
}

bool wf_query_has_time(wf_source_query *query) {
  if (!query->failed && wf_wall_seconds() > query->deadline)
    query->failed =
        !wf_fail(query->reason, "the source model passed its limit of %g s",
                 time_limit(query));
  return !query->failed && !query->reached;
}

static unsigned observe_term(const wf_source_query *query, wf_state state,
                             const wf_proposition_term *term) {
  unsigned left = query->term_observations[term->left];
  unsigned right = query->term_observations[term->right];
  switch (term->kind) {
  case WF_PROPOSITION_TRUTH:
    return term->value ? WF_ALWAYS : WF_NEVER;
  case WF_PROPOSITION_NOT:
    return left == WF_SOMETIMES ? left : left ^ WF_SOMETIMES;
  case WF_PROPOSITION_AND:
    return (left & right & WF_ALWAYS) | ((left | right) & WF_NEVER);
  case WF_PROPOSITION_OR:
    return ((left | right) & WF_ALWAYS) | (left & right & WF_NEVER);
  case WF_PROPOSITION_EQUALS:
    break;
  }
  if (state.undefined[term->slot])
    return WF_SOMETIMES;
  return state.values[term->slot] == term->value ? WF_ALWAYS : WF_NEVER;
}

unsigned wf_observe_state(wf_source_query *query, wf_state state) {
  unsigned observation = WF_ALWAYS;
  for (int i = 0; i < query->proposition->count; i++) {
    observation = observe_term(query, state, &query->proposition->items[i]);
    query->term_observations[i] = (uint8_t)observation;
  }
  return observation;
}

static bool is_known(const wf_source_query *query, wf_state state) {
  return wf_map_find(&query->known, state.values, state_size(query));
}

bool wf_state_is_news(wf_source_query *query, const wf_source_path *path,
                      wf_state state, bool branches_on_undef) {
  if (path->ending != WF_PATH_ENDS && !branches_on_undef)
    return path->ending >= WF_PATH_IS_CUT;
  if (!query->proposition)
    return !is_known(query, state);
  return wf_observe_state(query, state) & ~query->observation;
}

void wf_record_state(wf_source_query *query, const wf_source_path *path,
                     wf_state state, bool branches_on_undef) {
  query->allowed.undefined_control |= branches_on_undef;
  if (path->ending != WF_PATH_ENDS && !branches_on_undef) {
    query->reached |= path->ending >= WF_PATH_IS_CUT;
    return;
  }
  if (query->proposition) {
    query->observation |= wf_observe_state(query, state);
    return;
  }
  wf_outcomes *outcomes = &query->allowed.outcomes;
  if (is_known(query, state))
    return;
  if (outcomes->count == WF_SOURCE_MAX_OUTCOMES) {
    query->failed = !wf_fail(
        query->reason, "the source allows more than the limit of %d outcomes",
        WF_SOURCE_MAX_OUTCOMES);
    return;
  }
  wf_state copy = wf_new_state(query->arena, query);
  memcpy(copy.values, state.values, state_size(query));
  bool any = memchr(copy.undefined, true, (size_t)query->launch->slots.count);
  *WF_PUSH(query->arena, outcomes) =
      (wf_outcome){copy.values, any ? copy.undefined : NULL};
  wf_map_add(query->arena, &query->known, state.values, state_size(query), 0);
}

void wf_undefine_state(const wf_source_query *query, wf_state state) {
  for (int i = 0; i < query->launch->slots.count; i++)
    if (query->launch->slots.items[i].kind != WF_SLOT_CHOICE) {
      state.values[i] = 0;
      state.undefined[i] = true;
    }
}

bool wf_known_to_race(const wf_source_query *query, const wf_path_read *read) {
  return query->racing[read->site.thread][read->site.node];
}

void wf_record_race(wf_source_query *query, const wf_path_read *read) {
  query->racing[read->site.thread][read->site.node] = true;
  query->allowed.races = true;
}

// Whether the outcome is still there with the slots of `mask` undefined too.
static bool is_covered(const wf_source_query *query, wf_outcome outcome,
                       const bool *mask, wf_state probe) {
  bool wider = false;
  for (int i = 0; i < query->launch->slots.count; i++) {
    bool undefined = outcome.undefined && outcome.undefined[i];
    if (undefined && !mask[i])
      return false;
    wider |= mask[i] && !undefined;
    probe.values[i] = mask[i] ? 0 : outcome.values[i];
    probe.undefined[i] = mask[i];
  }
  return wider && is_known(query, probe);
}

static void drop_covered_outcomes(wf_source_query *query) {
  wf_outcomes *outcomes = &query->allowed.outcomes;
  size_t slots = (size_t)query->launch->slots.count;
  WF_LIST(const bool *) masks = {0};
  for (int i = 0; i < outcomes->count; i++) {
    const bool *mask = outcomes->items[i].undefined;
    for (int j = 0; mask && j < masks.count; j++)
      if (!memcmp(mask, masks.items[j], slots))
        mask = NULL;
    if (mask)
      *WF_PUSH(query->arena, &masks) = mask;
  }
  if (!masks.count)
    return;
  wf_state probe = wf_new_state(query->arena, query);
  wf_outcomes kept = {0};
  for (int i = 0; i < outcomes->count; i++) {
    bool covered = false;
    for (int j = 0; !covered && j < masks.count; j++)
      covered = is_covered(query, outcomes->items[i], masks.items[j], probe);
    if (!covered)
      *WF_PUSH(query->arena, &kept) = outcomes->items[i];
    if (i % 1024 == 1023 && !wf_query_has_time(query))
      return;
  }
  *outcomes = kept;
}

void wf_finish_source_query(wf_source_query *query) {
  drop_covered_outcomes(query);
  const wf_graph *graph = query->launch->graph;
  for (int t = 0; query->allowed.races && t < graph->threads.count; t++)
    for (int n = 0; n < graph->threads.items[t].nodes.count; n++)
      if (query->racing[t][n])
        *WF_PUSH(query->arena, &query->allowed.racing_reads) =
            (wf_node_site){t, n};
}
