// Listing outcomes: each candidate is put to the solver on its own.
#include "hardware/outcomes.h"

#include "hardware/axioms.h"
#include "hardware/combinations.h"

static bool list_for_paths(wf_arena *arena, wf_arena *scratch,
                           const wf_traced_launch *subject, const int *paths,
                           wf_placement placement, wf_outcomes *outcomes) {
  wf_events events;
  wf_questions questions = {0};
  wf_encoding encoding;
  const char *reason;
  if (!wf_decode_events(arena, subject, paths, &(wf_edits){0}, &events,
                        &reason) ||
      !wf_ask_for_outcomes(arena, subject, paths, &events, (wf_sought){0},
                           &questions) ||
      !wf_encode(arena, subject, &events, &questions, &encoding))
    return false;
  wf_encode_placement(&encoding, placement);
  for (;;) {
    wf_order order;
    wf_arena_reset(scratch);
    wf_answer answer =
        wf_solve_order_natively(scratch, &encoding.problem, &order);
    if (answer != WF_SATISFIABLE)
      return answer == WF_UNSATISFIABLE;
    wf_outcome outcome = {.values =
                              questions.questions.items[order.goal].values};
    if (!wf_covers_outcomes(subject->launch, outcomes,
                            &(wf_outcomes){&outcome, 1, 1}))
      *WF_PUSH(arena, outcomes) = outcome;
    encoding.problem.asked.first = order.goal + 1;
  }
}

bool wf_list_hardware_outcomes(wf_arena *arena, const wf_traced_launch *subject,
                               wf_placement placement, wf_outcomes *outcomes) {
  *outcomes = (wf_outcomes){0};
  wf_arena *scratch = wf_arena_new();
  int paths[WF_MAX_THREADS];
  wf_first_paths(subject, false, paths);
  bool listed;
  do
    listed =
        !wf_paths_end(subject, paths) ||
        list_for_paths(arena, scratch, subject, paths, placement, outcomes);
  while (listed && wf_next_paths(subject, false, paths));
  wf_arena_free(scratch);
  return listed;
}
