// Checking a solver's answer.
#include "solver/order.h"

static bool clauses_hold(const wf_clauses *clauses, wf_range range,
                         const int *rank) {
  for (int i = range.first; i < range.end; i++) {
    const wf_clause *clause = &clauses->items[i];
    if (rank[clause->a] <= rank[clause->b] &&
        rank[clause->c] >= rank[clause->d])
      return false;
  }
  return true;
}

static bool is_permutation(const int *rank, int points) {
  bool taken[WF_MAX_POINTS] = {0};
  for (int i = 0; i < points; i++) {
    if (rank[i] < 0 || rank[i] >= points || taken[rank[i]])
      return false;
    taken[rank[i]] = true;
  }
  return true;
}

bool wf_order_holds(const wf_order_problem *problem, const wf_order *order) {
  if (order->goal < problem->asked.first || order->goal >= problem->asked.end ||
      !is_permutation(order->rank, problem->points))
    return false;
  const wf_goals *goals = problem->goals;
  wf_range goal = goals->goals.items[order->goal];
  for (int d = goal.first; d < goal.end; d++) {
    wf_range demand = goals->demands.items[d];
    bool met = false;
    for (int o = demand.first; o < demand.end && !met; o++)
      met = clauses_hold(&problem->option_clauses,
                         problem->options.items[goals->options.items[o]],
                         order->rank);
    if (!met)
      return false;
  }
  return clauses_hold(&problem->clauses, (wf_range){0, problem->clauses.count},
                      order->rank);
}
