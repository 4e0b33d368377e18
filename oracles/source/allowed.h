// How the source model is asked, and what it answers.
#ifndef WF_SOURCE_ALLOWED_H
#define WF_SOURCE_ALLOWED_H

#include "graph/outcome.h"
#include "graph/proposition.h"
#include "solver/solver.h"
#include "verdict/assumptions.h"

enum {
  WF_SOURCE_MAX_PATHS = 1 << 18, // ways through all branches of all threads
  WF_SOURCE_MAX_OUTCOMES = 1 << 18,
  WF_SOURCE_MAX_TRIPS = 16, // failed trips of a spin loop that change something
  WF_SOURCE_MAX_Z3_EVENTS = 128,
  WF_SOURCE_DEFAULT_SECONDS = 60,
};

typedef struct wf_source_options {
  wf_solver *solver;
  wf_solver_kind kind; // the native one hands over to Z3 where it would blow up
  wf_assumptions assumptions;
  double seconds; // the limit; 0 is the default
  double started; // when it began to count, on wf_wall_seconds; 0 is now
  const char *dropped_axiom; // to test that it is needed; usually NULL
} wf_source_options;

typedef WF_LIST(wf_node_site) wf_node_sites;

typedef struct wf_allowed {
  // Over every value of the choices. None is a special case of another. There
  // are none if no run ends.
  wf_outcomes outcomes;
  bool races; // some execution has a read that is undefined
  wf_node_sites racing_reads;
  // Two writes leave their cell undefined. Only wf_source_observe looks for
  // that.
  bool writes_race;
  // Some execution branches on undef, so that its choices allow anything: there
  // is an outcome with all else undefined.
  bool undefined_control;
  bool used_z3;
} wf_allowed;

// How often a proposition holds.
typedef enum wf_observation {
  WF_NO_RUN_ENDS,
  WF_ALWAYS = 1,
  WF_NEVER = 2,
  WF_SOMETIMES = WF_ALWAYS | WF_NEVER
} wf_observation;

#endif
