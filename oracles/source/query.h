// A question to the source model, and what the executions found so far answer.
#ifndef WF_SOURCE_QUERY_H
#define WF_SOURCE_QUERY_H

#include "base/map.h"
#include "source/axioms.h"

typedef struct wf_source_query {
  wf_arena *arena;
  const wf_launch *launch;
  const wf_source_options *options;
  const wf_proposition *proposition; // to observe; NULL to list the outcomes
  double deadline;
  wf_error *reason;
  bool failed;
  bool reached; // some execution takes a path that is cut, or that deadlocks

  wf_allowed allowed;
  unsigned observation; // a wf_observation, or 0 before the first execution
  bool *racing[WF_MAX_THREADS]; // for each node

  uint8_t *term_observations;
  wf_map known; // the states among the outcomes
} wf_source_query;

// An outcome under construction, in one block so that it hashes as one. An
// undefined slot holds 0.
typedef struct wf_state {
  uint32_t *values;
  bool *undefined;
} wf_state;

void wf_start_source_query(wf_source_query *query);
// Drops outcomes that others cover, and lists the racing reads.
void wf_finish_source_query(wf_source_query *query);
// Fails the query if its time is up. Returns whether it may go on.
bool wf_query_has_time(wf_source_query *query);

wf_state wf_new_state(wf_arena *arena, const wf_source_query *query);
// With undefined slots free to take any value.
unsigned wf_observe_state(wf_source_query *query, wf_state state);
// Of an execution of the path. A prefix has an outcome only by a branch on
// undef, after which anything may happen.
bool wf_state_is_news(wf_source_query *query, const wf_source_path *path,
                      wf_state state, bool branches_on_undef);
void wf_record_state(wf_source_query *query, const wf_source_path *path,
                     wf_state state, bool branches_on_undef);
// After a branch on undef, only the choices are left defined.
void wf_undefine_state(const wf_source_query *query, wf_state state);

static inline bool wf_seeks_racing_writes(const wf_source_query *query,
                                          const wf_source_path *path) {
  return query->proposition && path->ending == WF_PATH_ENDS &&
         !query->allowed.writes_race;
}

bool wf_known_to_race(const wf_source_query *query, const wf_path_read *read);
void wf_record_race(wf_source_query *query, const wf_path_read *read);

#endif
