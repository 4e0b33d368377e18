// Each combination of paths is asked first about the promises that no outcome
// shows, and then whether a forbidden outcome can happen.
#include "judge/search.h"

#include "base/clock.h"
#include "judge/visibility.h"
#include "judge/volatile.h"

static wf_answer ask(wf_search *search) {
  return wf_find_execution(&search->inquiry, search->arena, &search->subject,
                           &search->events, &search->questions,
                           &search->placements, &search->execution);
}

static wf_answer give_up(wf_search *search, const char *reason) {
  search->inquiry.reason = reason;
  return WF_UNKNOWN;
}

static wf_answer search_paths(wf_search *search) {
  wf_arena *arena = search->arena;
  wf_arena_reset(arena);
  const char *reason = NULL;
  if (!wf_decode_events(arena, &search->subject, search->paths, &search->edits,
                        &search->events, &reason))
    return give_up(search, reason);
  search->questions = (wf_questions){0};
  wf_ask_for_visibility(arena, &search->subject, search->paths, &search->events,
                        search->placements.items[0], &search->questions);
  wf_ask_for_volatile_order(arena, &search->subject, &search->events,
                            &search->questions);
  wf_answer answer = ask(search);
  if (answer != WF_UNSATISFIABLE)
    return answer;
  search->questions = (wf_questions){0};
  if (!wf_ask_for_outcomes(arena, &search->subject, search->paths,
                           &search->events, search->allowed,
                           &search->questions))
    return give_up(search, "there are more candidate outcomes than the limit");
  search->forbids |= search->questions.questions.count > 0;
  return ask(search);
}

wf_answer wf_find_bad_execution(wf_search *search) {
  for (;;) {
    wf_answer answer = search_paths(search);
    if (answer != WF_UNSATISFIABLE ||
        !wf_next_paths(&search->subject, search->paths))
      return answer;
    if (wf_wall_seconds() > search->inquiry.deadline)
      return give_up(search, "the time limit was passed");
  }
}
