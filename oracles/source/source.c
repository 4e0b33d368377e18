// Puts a question to the source model, one path at a time.
#include "source/source.h"

#include "source/search.h"
#include "source/unroller.h"

static void search_path(wf_source_query *query, const wf_source_path *path) {
  const wf_source_options *options = query->options;
  bool native = options->kind == WF_SOLVER_NATIVE;
  int limit = native ? WF_MAX_RELATION_SIZE : WF_SOURCE_MAX_Z3_EVENTS;
  if (path->events.count > limit) {
    query->failed =
        !wf_fail(query->reason,
                 "%d fences and shared accesses pass the source "
                 "model's limit of %d%s",
                 path->events.count, limit, native ? "" : " under Z3");
    return;
  }
  wf_source_model model = wf_path_model(query->launch, path, options);
  bool z3_can =
      options->solver && path->events.count <= WF_SOURCE_MAX_Z3_EVENTS;
  if (!native || !wf_enumerate_executions(query, path, &model, z3_can))
    wf_solve_executions(query, path, &model);
}

typedef struct path_search {
  wf_source_query *query;
  wf_unroller *unroller;
  wf_arena *scratch;
} path_search;

#define ENDING(ending) (1U << (ending))

// Unrolls every path, and searches those that have one of the `endings`.
static void search_paths(const path_search *search, int bound, bool prefixes,
                         unsigned endings) {
  wf_source_query *query = search->query;
  wf_restart_unroller(search->unroller, bound, prefixes);
  for (int count = 0; !query->failed && !query->reached; count++) {
    wf_arena_reset(search->scratch);
    wf_source_path *path =
        wf_unroll_next_path(search->unroller, search->scratch);
    if (!path)
      break;
    if (count == WF_SOURCE_MAX_PATHS)
      query->failed = !wf_fail(
          query->reason, "the branches give more than the limit of %d paths",
          WF_SOURCE_MAX_PATHS);
    else if ((count == 0 || wf_query_has_time(query)) &&
             endings & ENDING(path->ending))
      search_path(query, path);
  }
}

// The least bound, of those tried, that no execution passes. On the way it
// finds the races of runs that have not ended.
static int find_bound(const path_search *search) {
  wf_source_query *query = search->query;
  for (int bound = 1;; bound += bound < 4 ? 1 : bound) {
    search_paths(search, bound, false, 0);
    if (wf_unroller_needs_prefixes(search->unroller))
      search_paths(search, bound, true,
                   ENDING(WF_PATH_MAY_RACE) | ENDING(WF_PATH_IS_CUT));
    if (query->reached && bound >= WF_SOURCE_MAX_TRIPS)
      query->failed = !wf_fail(
          query->reason,
          "a spin loop can pass the limit of %d failed trips that change "
          "memory or a register",
          WF_SOURCE_MAX_TRIPS);
    if (query->failed || !query->reached)
      return bound;
    query->reached = false;
  }
}

static bool answer(wf_source_query *query, wf_allowed *allowed) {
  wf_start_source_query(query);
  path_search search = {query, wf_new_unroller(query->arena, query->launch),
                        wf_arena_new()};
  int bound = wf_unroller_spins(search.unroller) ? find_bound(&search) : 1;
  search_paths(&search, bound, false,
               ENDING(WF_PATH_ENDS) | ENDING(WF_PATH_DEADLOCKS));
  wf_arena_free(search.scratch);
  if (query->reached && !query->failed)
    query->failed =
        !wf_fail(query->reason,
                 "a thread can wait at a barrier for ever, which is undefined");
  if (!query->failed)
    wf_finish_source_query(query);
  *allowed = query->allowed;
  return !query->failed;
}

bool wf_source_outcomes(wf_arena *arena, const wf_launch *launch,
                        const wf_source_options *options, wf_allowed *allowed,
                        wf_error *reason) {
  wf_source_query query = {arena, launch, options, .proposition = NULL,
                           .reason = reason};
  return answer(&query, allowed);
}

bool wf_source_observe(wf_arena *arena, const wf_launch *launch,
                       const wf_proposition *proposition,
                       const wf_source_options *options, wf_allowed *allowed,
                       wf_observation *observation, wf_error *reason) {
  wf_source_query query = {arena, launch, options, proposition,
                           .reason = reason};
  bool answered = answer(&query, allowed);
  *observation = (wf_observation)query.observation;
  return answered;
}

const char *wf_observation_name(wf_observation observation) {
  return observation == WF_SOMETIMES ? "Sometimes"
         : observation == WF_ALWAYS  ? "Always"
                                     : "Never";
}

static bool reaches(const wf_launch *launch, wf_node_site site, int other) {
  const wf_node *access = wf_node_at(launch->graph, site);
  if (access->ordering < WF_MONOTONIC)
    return access->ordering == WF_PLAIN && access->is_volatile;
  if (access->scope == WF_SINGLETHREAD && wf_lane_count(launch, other) > 1)
    return false;
  return wf_scope_includes(launch, access->scope, site.thread, other);
}

bool wf_source_promises_visibility(const wf_launch *launch, wf_node_site write,
                                   wf_node_site read) {
  const wf_node *writer = wf_node_at(launch->graph, write);
  const wf_node *reader = wf_node_at(launch->graph, read);
  wf_address start = {.object = writer->address.object};
  return wf_node_writes(writer) && wf_node_reads(reader) &&
         wf_may_share_word(writer, reader) &&
         wf_cell_at(launch, write.thread, start) ==
             wf_cell_at(launch, read.thread, start) &&
         reaches(launch, write, read.thread) &&
         reaches(launch, read, write.thread);
}
