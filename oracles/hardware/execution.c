// Running the solvers over the placements, and checking what they answer.
#include "hardware/execution.h"

#include "base/clock.h"

#include <math.h>

enum { MOST_TERMS_FOR_Z3 = 200000 };

bool wf_comes_first(const wf_execution *execution, int a, int b) {
  const wf_encoding *encoding = &execution->encoding;
  const wf_access_points *points = encoding->points.accesses;
  int k = wf_meeting_level(encoding->events, encoding->placement, a, b);
  return execution->order.rank[points[a].at[k]] <
         execution->order.rank[points[b].at[k]];
}

int wf_write_seen(const wf_execution *execution, int cell, int read) {
  const wf_points *points = &execution->encoding.points;
  const wf_cell_access *accesses = execution->encoding.events->accesses.items;
  int seen = -1;
  for (int i = 0; i < points->live.count; i++) {
    int write = points->live.items[i];
    if (!accesses[write].writes || accesses[write].cell != cell)
      continue;
    bool visible = read < 0 || (accesses[write].event != accesses[read].event &&
                                wf_comes_first(execution, write, read));
    if (visible && (seen < 0 || wf_comes_first(execution, seen, write)))
      seen = write;
  }
  return seen;
}

uint32_t wf_value_seen(const wf_launch *launch, const wf_execution *execution,
                       int read) {
  const wf_encoding *encoding = &execution->encoding;
  int cell = encoding->events->accesses.items[read].cell;
  int write = wf_write_seen(execution, cell, read);
  return write < 0 ? wf_initial_value(launch, cell)
                   : wf_access_value(encoding->events,
                                     encoding->questions->questions
                                         .items[execution->order.goal]
                                         .runs,
                                     write);
}

// Replays the order, and sees that each read gets the value that its run took.
static bool values_agree(const wf_traced_launch *subject,
                         const wf_execution *execution) {
  const wf_encoding *encoding = &execution->encoding;
  const wf_events *events = encoding->events;
  const wf_lane_run *const *runs =
      encoding->questions->questions.items[execution->order.goal].runs;
  for (int i = 0; runs && i < encoding->points.live.count; i++) {
    int read = encoding->points.live.items[i];
    if (!events->accesses.items[read].writes &&
        !wf_is_open_read(events, runs, read) &&
        wf_value_seen(subject->launch, execution, read) !=
            wf_access_value(events, runs, read))
      return false;
  }
  return true;
}

static wf_answer give_up(wf_hardware_query *query, const char *reason) {
  query->reason = reason;
  return WF_UNKNOWN;
}

static wf_answer report_own_bug(wf_hardware_query *query, const char *reason) {
  query->own_bug = true;
  return give_up(query, reason);
}

// Z3 does not heed its time limit while it takes in a formula.
static bool fits_z3(const wf_order_problem *problem) {
  return problem->clauses.count + problem->goals->options.count <=
         MOST_TERMS_FOR_Z3;
}

static wf_answer ask_z3(wf_hardware_query *query, wf_execution *execution) {
  const wf_order_problem *problem = &execution->encoding.problem;
  if (!fits_z3(problem))
    return give_up(query, "the formula is larger than the limit for Z3");
  wf_answer answer =
      wf_solve_order_with_z3(query->solver, query->deadline, query->scratch,
                             problem, &execution->order);
  return answer == WF_UNKNOWN ? give_up(query, wf_why_unknown(query->solver))
                              : answer;
}

// The native solver's order is kept, so that a cause does not depend on whether
// Z3 was asked too.
static wf_answer recheck(wf_hardware_query *query,
                         const wf_order_problem *problem, wf_answer screened) {
  wf_answer answer = WF_UNKNOWN;
  wf_order order;
  double started = wf_cpu_seconds();
  if (fits_z3(problem) && query->recheck->seconds > 0)
    answer = wf_solve_order_with_z3(
        query->solver,
        fmin(query->deadline, wf_wall_seconds() + query->recheck->seconds),
        query->scratch, problem, &order);
  query->recheck->seconds -= wf_cpu_seconds() - started;
  query->recheck->skipped |= answer == WF_UNKNOWN;
  if (answer == WF_UNKNOWN)
    return screened;
  if (answer != screened)
    return report_own_bug(
        query, "the native solver and Z3 disagree on the hardware model");
  return answer == WF_SATISFIABLE && !wf_order_holds(problem, &order)
             ? report_own_bug(query, "a witness fails its check")
             : answer;
}

static wf_answer solve(wf_hardware_query *query, wf_execution *execution) {
  const wf_order_problem *problem = &execution->encoding.problem;
  wf_order *order = &execution->order;
  wf_arena_reset(query->scratch);
  query->queries++;
  wf_answer answer =
      query->native ? wf_solve_order_natively(query->scratch, problem, order)
                    : WF_UNKNOWN;
  if (answer == WF_UNKNOWN)
    answer = ask_z3(query, execution);
  else if (query->z3)
    answer = recheck(query, problem, answer);
  if (answer == WF_SATISFIABLE)
    order->rank =
        WF_COPY(execution->encoding.arena, order->rank, problem->points);
  return answer;
}

static wf_answer try_placement(wf_hardware_query *query,
                               const wf_traced_launch *subject,
                               wf_placement placement,
                               wf_execution *execution) {
  wf_encoding *encoding = &execution->encoding;
  if (wf_wall_seconds() > query->deadline)
    return give_up(query, "the time limit was passed");
  wf_encode_placement(encoding, placement);
  wf_answer answer = solve(query, execution);
  // Without one of the axioms, an order need not give values at all.
  bool gives_values = !encoding->loose && !subject->machine.dropped_axioms;
  if (answer == WF_SATISFIABLE &&
      (!wf_order_holds(&encoding->problem, &execution->order) ||
       (gives_values && !values_agree(subject, execution))))
    return report_own_bug(query, "a witness fails its check");
  return answer;
}

wf_answer wf_find_execution(wf_hardware_query *query, wf_arena *arena,
                            const wf_traced_launch *subject,
                            const wf_events *events,
                            const wf_questions *questions,
                            const wf_placements *placements,
                            wf_execution *execution) {
  if (questions->questions.count == 0)
    return WF_UNSATISFIABLE;
  wf_encoding *encoding = &execution->encoding;
  if (!wf_encode(arena, subject, events, questions, encoding))
    return give_up(query, "the execution has more points in time than the "
                          "limit of 4096");
  // It takes every axiom for one placement to stand for the others.
  if (placements->count > 1 && !subject->machine.dropped_axioms) {
    wf_answer answer =
        try_placement(query, subject, placements->relaxed, execution);
    if (answer != WF_SATISFIABLE || !encoding->loose)
      return answer;
  }
  for (int i = 0; i < placements->count; i++) {
    wf_answer answer =
        try_placement(query, subject, placements->items[i], execution);
    if (answer != WF_UNSATISFIABLE)
      return answer;
  }
  return placements->partial
             ? give_up(
                   query,
                   "the threads have more placements than the limit of 20000")
             : WF_UNSATISFIABLE;
}

// Adds a < b to the problem, if its goal can still be reached then.
static void prefer(wf_hardware_query *query, wf_execution *execution, int a,
                   int b) {
  wf_encoding *encoding = &execution->encoding;
  if (a == b || wf_wall_seconds() > query->deadline)
    return;
  *WF_PUSH(encoding->arena, &encoding->problem.clauses) =
      (wf_clause){.c = (int16_t)a, .d = (int16_t)b};
  if (execution->order.rank[a] < execution->order.rank[b])
    return;
  wf_order order;
  wf_arena_reset(query->scratch);
  if (wf_solve_order_natively(query->scratch, &encoding->problem, &order) ==
          WF_SATISFIABLE &&
      wf_order_holds(&encoding->problem, &order))
    execution->order.rank =
        WF_COPY(encoding->arena, order.rank, encoding->problem.points);
  else
    encoding->problem.clauses.count--;
}

void wf_simplify_execution(wf_hardware_query *query, wf_execution *execution) {
  wf_encoding *encoding = &execution->encoding;
  const wf_events *events = encoding->events;
  const wf_points *points = &encoding->points;
  int goal = execution->order.goal, root = encoding->machine->root;
  encoding->problem.asked = (wf_range){goal, goal + 1};
  for (int e = 0; e < events->events.count; e++) {
    int next = events->events.items[e].next;
    for (int f = 0; next != WF_NO_EVENT && f < points->events[e].finish_count;
         f++)
      prefer(query, execution, points->events[e].finish[f],
             points->events[next].start);
  }
  for (int i = 0; i < points->live.count; i++) {
    const wf_cell_access *access =
        &events->accesses.items[points->live.items[i]];
    const int *at = points->accesses[points->live.items[i]].at;
    int next = events->events.items[access->event].next;
    for (int k = 0; !access->lds && k < root; k++) {
      if (!access->writes)
        prefer(query, execution, at[k], at[k + 1]);
      else if (next != WF_NO_EVENT)
        prefer(query, execution, at[k + 1], points->events[next].start);
    }
  }
}
