// Problems of order: is there a strict total order of some points that meets
// all the clauses, and reaches at least one of the goals?
#ifndef WF_SOLVER_ORDER_H
#define WF_SOLVER_ORDER_H

#include "solver/solver.h"

// a < b implies c < d. With a == b there is no premise, and c < d is a fact.
typedef struct wf_clause {
  int16_t a, b, c, d;
} wf_clause;

typedef WF_LIST(wf_clause) wf_clauses;

// The items from `first` up to, but not including, `end`.
typedef struct wf_range {
  int first, end;
} wf_range;

// A goal is reached when all its demands are met, a demand when one of its
// options holds, and an option when all its clauses do.
typedef struct wf_goals {
  WF_LIST(wf_range) goals;   // of `demands`
  WF_LIST(wf_range) demands; // of `options`
  WF_LIST(int) options;      // indices into a problem's `options`
} wf_goals;

enum { WF_MAX_POINTS = 4096 };

typedef struct wf_order_problem {
  int points;
  wf_clauses clauses;
  WF_LIST(wf_range) options; // of `option_clauses`
  wf_clauses option_clauses;
  const wf_goals *goals;
  wf_range asked; // the goals that count
} wf_order_problem;

typedef struct wf_order {
  int goal;
  int *rank; // each point's place in the order
} wf_order;

// `order` is filled in for WF_SATISFIABLE. The native solver answers WF_UNKNOWN
// where its search would blow up.
wf_answer wf_solve_order_natively(wf_arena *arena,
                                  const wf_order_problem *problem,
                                  wf_order *order);
wf_answer wf_solve_order_with_z3(wf_solver *solver, double deadline,
                                 wf_arena *arena,
                                 const wf_order_problem *problem,
                                 wf_order *order);
// Evaluates the problem on a given order, with no solver.
bool wf_order_holds(const wf_order_problem *problem, const wf_order *order);

#endif
