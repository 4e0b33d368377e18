// A question to the source model, and what the executions found so far answer.
#ifndef WF_SOURCE_INQUIRY_H
#define WF_SOURCE_INQUIRY_H

#include "source/axioms.h"

typedef struct wf_source_inquiry {
  wf_arena *arena;
  const wf_program *program;
  const wf_layout *layout;
  const wf_source_options *options;
  bool wants_outcomes; // otherwise it wants the observation
  double deadline;
  wf_error *reason;
  bool failed;

  wf_allowed allowed;
  unsigned observation; // a wf_observation, or 0 before the first execution
  uint64_t *racing;     // a bit for each statement of each thread

  int *term_slots; // the slot of each term of the condition, or -1 for zero
  uint8_t *term_observations;
  int *table, table_size; // of outcomes, by hash: each one's index plus 1
} wf_source_inquiry;

// An outcome under construction, in one block so that it hashes as one. An
// undefined slot holds 0.
typedef struct wf_state {
  uint32_t *values;
  bool *undefined;
} wf_state;

void wf_start_inquiry(wf_source_inquiry *inquiry);
// Drops outcomes that others cover, and lists the racing reads.
void wf_finish_inquiry(wf_source_inquiry *inquiry);
// Fails the inquiry if its time is up. Returns whether it may go on.
bool wf_inquiry_has_time(wf_source_inquiry *inquiry);

wf_state wf_new_state(wf_arena *arena, const wf_source_inquiry *inquiry);
// With undefined slots free to take any value.
unsigned wf_observe_state(wf_source_inquiry *inquiry, wf_state state);
bool wf_state_is_news(wf_source_inquiry *inquiry, wf_state state);
void wf_record_state(wf_source_inquiry *inquiry, wf_state state);
// After a branch on undef, only the choices are left defined.
void wf_undefine_state(const wf_source_inquiry *inquiry, wf_state state);
bool wf_known_to_race(const wf_source_inquiry *inquiry,
                      const wf_suspect *suspect);
void wf_record_race(wf_source_inquiry *inquiry, const wf_suspect *suspect);

// The two searches for the executions of a path. The first returns false if it
// gave up, which it does only if `may_give_up`.
bool wf_enumerate_executions(wf_source_inquiry *inquiry,
                             const wf_source_path *path,
                             const wf_source_model *model, bool may_give_up);
void wf_solve_executions(wf_source_inquiry *inquiry, const wf_source_path *path,
                         const wf_source_model *model);

#endif
