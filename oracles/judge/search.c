// Each combination of paths is asked first about the promises that no outcome
// shows, and then whether a forbidden outcome can happen.
#include "judge/search.h"

#include "base/clock.h"
#include "hardware/combinations.h"
#include "hardware/precautions.h"

static const char too_many[] =
    "there are more candidate outcomes than the limit";

static wf_answer ask(wf_search *search) {
  return wf_find_execution(&search->query, search->arena, &search->subject,
                           &search->events, &search->questions,
                           &search->placements, &search->execution);
}

static wf_answer give_up(wf_search *search, const char *reason) {
  search->query.reason = reason;
  return WF_UNKNOWN;
}

static bool decode(wf_search *search) {
  wf_arena_reset(search->arena);
  if (!wf_decode_events(search->arena, &search->subject, search->paths,
                        &search->edits, &search->events, &search->query.reason))
    return false;
  search->tied.subject = &search->subject;
  search->tied.events = &search->events;
  for (int t = 0; t < search->subject.launch->thread_count; t++)
    search->tied.threads[t] = wf_tie_path(search->ties, &search->subject,
                                          &search->events, t, search->paths[t]);
  return true;
}

static wf_answer find_breach(wf_search *search, bool of_broken_too) {
  search->questions = (wf_questions){0};
  wf_ask_for_breaches(search->arena, &search->tied, search->checks,
                      of_broken_too, search->placements.items[0],
                      &search->questions);
  return ask(search);
}

static wf_answer find_forbidden_outcome(wf_search *search) {
  search->questions = (wf_questions){0};
  if (!wf_paths_end(&search->subject, search->paths))
    return WF_UNSATISFIABLE;
  for (int i = 0; i <= search->patterns.count; i++)
    if (!wf_ask_for_outcomes(
            search->arena, &search->subject, search->paths, &search->events,
            i ? (wf_sought){.state = &search->patterns.items[i - 1]}
              : search->sought,
            &search->questions))
      return give_up(search, too_many);
  search->ends |= search->questions.has_candidate;
  search->forbids |= search->questions.questions.count > 0;
  return ask(search);
}

// False at the end, or with a reason.
static bool go_on(wf_search *search, bool with_spins) {
  if (!wf_next_paths(&search->subject, with_spins, search->paths))
    return false;
  if (wf_wall_seconds() > search->query.deadline)
    give_up(search, "the time limit was passed");
  return !search->query.reason;
}

wf_answer wf_find_bad_execution(wf_search *search) {
  do {
    wf_answer answer = decode(search) ? find_breach(search, true) : WF_UNKNOWN;
    if (answer == WF_UNSATISFIABLE)
      answer = find_forbidden_outcome(search);
    if (answer != WF_UNSATISFIABLE)
      return answer;
  } while (go_on(search, false));
  return search->query.reason ? WF_UNKNOWN : WF_UNSATISFIABLE;
}

int wf_breached_check(const wf_search *search) {
  // A goal that is no outcome is one claim, and all the goals are of one sort.
  int goal = search->execution.order.goal;
  if (!search->questions.questions.items[goal].runs)
    return search->questions.claims.items[goal].obligation;
  return wf_find_check(search->checks, WF_OBLIGATION_OUTCOMES,
                       (wf_node_site){0, WF_NO_NODE});
}

static void check_precautions(wf_search *search) {
  const wf_target *target = &search->subject.machine.device.target;
  if (!wf_has_precautions(target))
    return;
  for (int e = 0; e < search->events.events.count; e++) {
    const wf_event *event = &search->events.events.items[e];
    const char *doubt =
        event->in_flight
            ? wf_missing_precaution(target, event,
                                    wf_tied_node(&search->tied, event))
            : NULL;
    wf_obligation *check =
        doubt ? wf_thread_check(search->checks, WF_OBLIGATION_PRECAUTIONS,
                                event->thread)
              : NULL;
    if (check && !check->reason)
      wf_doubt_obligation(check, wf_format(search->ties->arena, "P%d %s",
                                           event->thread, doubt));
  }
}

static bool is_news(const wf_checks *checks, const wf_defect *defect) {
  for (const wf_obligation *check = checks->list.items;
       check < checks->list.items + checks->list.count; check++)
    if (wf_defect_bears_on(defect, check) && check->state != WF_BROKEN &&
        (defect->word || !check->reason))
      return true;
  return false;
}

// Runs are tried on values that no execution may give, so a defect counts only
// if the hardware can take its run.
static wf_answer confirm(wf_search *search, const wf_defect *defect) {
  if (!is_news(search->checks, defect))
    return WF_UNSATISFIABLE;
  if (!defect->run)
    return WF_SATISFIABLE;
  search->questions = (wf_questions){0};
  if (!wf_ask_for_run(search->arena, &search->subject, search->paths,
                      &search->events, defect->site.thread, defect->run,
                      &search->questions))
    return give_up(search, too_many);
  return ask(search);
}

static wf_answer decide_defects(wf_search *search, const wf_path_ties *ties,
                                wf_defects *defects) {
  wf_obligations *list = &search->checks->list;
  int before = defects->count;
  for (const wf_defect *defect = ties->defects.items;
       defect < ties->defects.items + ties->defects.count; defect++) {
    wf_answer answer = confirm(search, defect);
    if (answer == WF_UNKNOWN)
      return answer;
    if (answer == WF_UNSATISFIABLE)
      continue;
    for (wf_obligation *check = list->items; check < list->items + list->count;
         check++)
      if (wf_defect_bears_on(defect, check) && defect->word)
        wf_break_obligation(check);
      else if (wf_defect_bears_on(defect, check))
        wf_doubt_obligation(check, defect->sentence);
    if (defect->word)
      *WF_PUSH(search->ties->arena, defects) = *defect;
  }
  return defects->count > before ? WF_SATISFIABLE : WF_UNSATISFIABLE;
}

static wf_answer decide_paths(wf_search *search, bool stop_at_first,
                              wf_defects *defects) {
  wf_obligation *checks = search->checks->list.items;
  if (!decode(search))
    return WF_UNKNOWN;
  check_precautions(search);
  wf_answer answer;
  while ((answer = find_breach(search, false)) == WF_SATISFIABLE) {
    wf_break_obligation(&checks[wf_breached_check(search)]);
    if (stop_at_first)
      return answer;
  }
  wf_obligation *outcomes =
      wf_thread_check(search->checks, WF_OBLIGATION_OUTCOMES, 0);
  if (answer == WF_UNSATISFIABLE && outcomes->state != WF_BROKEN)
    answer = find_forbidden_outcome(search);
  if (answer == WF_SATISFIABLE)
    wf_break_obligation(outcomes);
  for (int t = 0; t < search->subject.launch->thread_count; t++) {
    if (answer == WF_UNKNOWN || (answer == WF_SATISFIABLE && stop_at_first))
      break;
    answer = decide_defects(search, search->tied.threads[t], defects);
  }
  return answer == WF_SATISFIABLE && !stop_at_first ? WF_UNSATISFIABLE : answer;
}

// Ties every path, if the search may leave some out. Those that spin must join
// it if any path has a defect, since a thread may only come to that while
// others spin. False, with the reason, if they cannot be decoded.
static bool tie_every_path(wf_search *search, bool *with_spins) {
  const wf_paths *threads = search->subject.traces->threads;
  int count = search->subject.launch->thread_count, most = 0;
  bool leaves_out = wf_has_many_combinations(&search->subject);
  for (int t = 0; t < count; t++) {
    most = threads[t].count > most ? threads[t].count : most;
    for (int i = 0; i < threads[t].count; i++)
      leaves_out |= threads[t].items[i].spins;
  }
  for (int i = 0; leaves_out && i < most; i++) {
    for (int t = 0; t < count; t++)
      search->paths[t] = i < threads[t].count ? i : 0;
    if (!decode(search))
      return false;
    check_precautions(search);
    for (int t = 0; t < count; t++)
      *with_spins |= search->tied.threads[t]->defects.count > 0;
  }
  return true;
}

wf_answer wf_decide_checks(wf_search *search, bool stop_at_first,
                           wf_defects *defects) {
  bool with_spins = false;
  if (!tie_every_path(search, &with_spins))
    return WF_UNKNOWN;
  wf_first_paths(&search->subject, with_spins, search->paths);
  do {
    wf_answer answer = decide_paths(search, stop_at_first, defects);
    if (answer != WF_UNSATISFIABLE)
      return answer;
  } while (go_on(search, with_spins));
  return search->query.reason ? WF_UNKNOWN : WF_UNSATISFIABLE;
}
