// Puts a question to the source model, one path at a time.
#include "source/source.h"

#include "source/search.h"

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

static bool answer(wf_source_query *query, wf_allowed *allowed) {
  wf_start_source_query(query);
  wf_unroller *unroller = wf_new_unroller(query->arena, query->launch);
  wf_arena *scratch = wf_arena_new();
  for (int count = 0; !query->failed; count++) {
    wf_source_path *path = wf_unroll_next_path(unroller, scratch);
    if (!path)
      break;
    if (count == WF_SOURCE_MAX_PATHS)
      query->failed = !wf_fail(
          query->reason, "the branches give more than the limit of %d paths",
          WF_SOURCE_MAX_PATHS);
    else if (count == 0 || wf_query_has_time(query))
      search_path(query, path);
    wf_arena_reset(scratch);
  }
  wf_arena_free(scratch);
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
  if (access->ordering >= WF_MONOTONIC)
    return wf_scope_includes(launch, access->scope, site.thread, other);
  return access->ordering == WF_PLAIN && access->is_volatile;
}

bool wf_source_promises_visibility(const wf_launch *launch, wf_node_site write,
                                   wf_node_site read) {
  const wf_node *writer = wf_node_at(launch->graph, write);
  const wf_node *reader = wf_node_at(launch->graph, read);
  return wf_node_writes(writer) && wf_node_reads(reader) &&
         wf_cell_at(launch, write.thread, writer->address) ==
             wf_cell_at(launch, read.thread, reader->address) &&
         reaches(launch, write, read.thread) &&
         reaches(launch, read, write.thread);
}
