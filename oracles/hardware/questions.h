// What the hardware model is asked about some events: can they give one of the
// outcomes that the source forbids, or can a read miss a completed write?
#ifndef WF_HARDWARE_QUESTIONS_H
#define WF_HARDWARE_QUESTIONS_H

#include "hardware/events.h"
#include "hardware/sieve.h"
#include "solver/order.h"

// What an option of the solver's problem means. `read` and `write` are
// accesses.
typedef struct wf_claim {
  enum {
    WF_CLAIM_READS_FROM, // a `write` of -1 is the initial value
    WF_CLAIM_LAST_WRITE,
    // The read starts in vain, after the write is complete, and so are the
    // write-backs that its wave comes to without waiting for another.
    WF_CLAIM_MISSES,
    // Two accesses of one wave, of any kind: the later one, `read`, is issued
    // before the earlier one, `write`, is performed.
    WF_CLAIM_OVERTAKES,
  } kind;
  int read, write;
  int obligation; // that the claim alone would break, or -1
} wf_claim;

typedef struct wf_question {
  const wf_lane_run *const
      *runs; // of each thread; NULL if no outcome is in question
  // The outcome, as far as the slot that makes it forbidden. Cells before that
  // one count only if a claim names their last write, and registers only if
  // they show no read that is still open.
  const uint32_t *values;
  int value_count;
} wf_question;

typedef struct wf_questions {
  wf_goals goals;
  WF_LIST(wf_question) questions; // one for each goal
  WF_LIST(wf_claim) claims;       // one for each option
  bool has_candidate; // some runs, sought or not, agree on their values
} wf_questions;

enum { WF_MAX_CANDIDATES = 1 << 22, WF_MAX_QUESTIONS = 1 << 17 };

// Adds a goal for each way to a sought outcome, by the paths' runs, the values
// of their open reads and the final writes. False if that passes one of the two
// limits.
bool wf_ask_for_outcomes(wf_arena *arena, const wf_traced_launch *subject,
                         const int *paths, const wf_events *events,
                         wf_sought sought, wf_questions *questions);
// The same for every execution in which the thread has this run.
bool wf_ask_for_run(wf_arena *arena, const wf_traced_launch *subject,
                    const int *paths, const wf_events *events, int thread,
                    const wf_lane_run *run, wf_questions *questions);
// Adds a goal that is this claim alone.
void wf_ask_for_claim(wf_arena *arena, wf_claim claim, wf_questions *questions);
// The questions with one goal alone, and only the claims that it makes.
wf_questions wf_isolate_question(wf_arena *arena, const wf_questions *questions,
                                 int goal);

// The value that an access reads or writes in these runs.
static inline uint32_t wf_access_value(const wf_events *events,
                                       const wf_lane_run *const *runs,
                                       int access) {
  const wf_cell_access *it = &events->accesses.items[access];
  const wf_event *event = &events->events.items[it->event];
  const wf_lane_run *run = runs[event->thread];
  return (it->writes ? run->written : run->read)[event->step];
}

static inline bool wf_is_open_read(const wf_events *events,
                                   const wf_lane_run *const *runs, int read) {
  const wf_event *event =
      &events->events.items[events->accesses.items[read].event];
  return runs[event->thread]->open && runs[event->thread]->open[event->step];
}

// The step of the open read that a slot of the outcome shows, or -1.
static inline int wf_open_step(const wf_launch *launch,
                               const wf_lane_run *const *runs, int slot) {
  const wf_slot *it = &launch->slots.items[slot];
  if (it->kind != WF_SLOT_REGISTER || !runs[it->thread]->open)
    return -1;
  int step = runs[it->thread]->shown[slot - launch->first_slot[it->thread]];
  return step >= 0 && runs[it->thread]->open[step] ? step : -1;
}

#endif
