// Problems of order in Z3's difference logic. A point is an integer, and all
// the goals form one disjunction, so Z3 picks the goal as well as the order.
#include "solver/order.h"

#include "solver/z3_context.h"

typedef struct encoding {
  wf_arena *arena;
  Z3_context context;
  const wf_order_problem *problem;
  Z3_ast *points, *options;
} encoding;

// Integers can tie. One atom for each pair, negated for the reverse, makes the
// order strict and total: a tie goes to the point with the lower number.
static Z3_ast precedes(const encoding *e, int a, int b) {
  if (a == b)
    return Z3_mk_false(e->context);
  if (a < b)
    return Z3_mk_le(e->context, e->points[a], e->points[b]);
  return Z3_mk_not(e->context, precedes(e, b, a));
}

static Z3_ast encode_clause(const encoding *e, wf_clause clause) {
  Z3_ast conclusion = precedes(e, clause.c, clause.d);
  if (clause.a == clause.b)
    return conclusion;
  return Z3_mk_implies(e->context, precedes(e, clause.a, clause.b), conclusion);
}

static Z3_ast all_of(const encoding *e, const Z3_ast *terms, int count) {
  return count ? Z3_mk_and(e->context, (unsigned)count, terms)
               : Z3_mk_true(e->context);
}

static Z3_ast any_of(const encoding *e, const Z3_ast *terms, int count) {
  return count ? Z3_mk_or(e->context, (unsigned)count, terms)
               : Z3_mk_false(e->context);
}

static Z3_ast encode_option(const encoding *e, int option) {
  if (e->options[option])
    return e->options[option];
  wf_range range = e->problem->options.items[option];
  Z3_ast *terms = WF_NEW(e->arena, Z3_ast, range.end - range.first);
  for (int i = range.first; i < range.end; i++)
    terms[i - range.first] =
        encode_clause(e, e->problem->option_clauses.items[i]);
  return e->options[option] = all_of(e, terms, range.end - range.first);
}

static Z3_ast encode_goal(const encoding *e, wf_range goal) {
  const wf_goals *goals = e->problem->goals;
  Z3_ast *demands = WF_NEW(e->arena, Z3_ast, goal.end - goal.first);
  for (int d = goal.first; d < goal.end; d++) {
    wf_range demand = goals->demands.items[d];
    Z3_ast *options = WF_NEW(e->arena, Z3_ast, demand.end - demand.first);
    for (int o = demand.first; o < demand.end; o++)
      options[o - demand.first] = encode_option(e, goals->options.items[o]);
    demands[d - goal.first] = any_of(e, options, demand.end - demand.first);
  }
  return all_of(e, demands, goal.end - goal.first);
}

// A ground term, since the model is completed.
static Z3_ast evaluate(const encoding *e, Z3_model model, Z3_ast term) {
  Z3_ast value = term;
  Z3_model_eval(e->context, model, term, true, &value);
  return value;
}

static void read_order(const encoding *e, Z3_model model, const Z3_ast *goals,
                       wf_order *order) {
  int points = e->problem->points;
  int64_t *times = WF_NEW(e->arena, int64_t, points);
  for (int p = 0; p < points; p++)
    Z3_get_numeral_int64(e->context, evaluate(e, model, e->points[p]),
                         &times[p]);
  order->rank = WF_NEW(e->arena, int, points);
  for (int p = 0; p < points; p++)
    for (int q = 0; q < points; q++)
      order->rank[p] += times[q] < times[p] || (times[q] == times[p] && q < p);
  wf_range asked = e->problem->asked;
  order->goal = asked.first;
  while (order->goal < asked.end &&
         Z3_get_bool_value(
             e->context,
             evaluate(e, model, goals[order->goal - asked.first])) != Z3_L_TRUE)
    order->goal++;
}

wf_answer wf_solve_order_with_z3(wf_solver *solver, double deadline,
                                 wf_arena *arena,
                                 const wf_order_problem *problem,
                                 wf_order *order) {
  Z3_context context = wf_z3_begin(solver);
  encoding e = {arena, context, problem, WF_NEW(arena, Z3_ast, problem->points),
                WF_NEW(arena, Z3_ast, problem->options.count)};
  Z3_sort integer = Z3_mk_int_sort(context);
  for (int p = 0; p < problem->points; p++)
    e.points[p] = Z3_mk_const(context, Z3_mk_int_symbol(context, p), integer);
  Z3_solver z3 = wf_z3_new_solver(solver, true);
  for (int i = 0; i < problem->clauses.count; i++)
    Z3_solver_assert(context, z3, encode_clause(&e, problem->clauses.items[i]));
  int count = problem->asked.end - problem->asked.first;
  Z3_ast *goals = WF_NEW(arena, Z3_ast, count);
  for (int i = 0; i < count; i++)
    goals[i] =
        encode_goal(&e, problem->goals->goals.items[problem->asked.first + i]);
  Z3_solver_assert(context, z3, any_of(&e, goals, count));
  wf_answer answer = wf_z3_check(solver, z3, deadline);
  if (answer == WF_SATISFIABLE) {
    Z3_model model = Z3_solver_get_model(context, z3);
    Z3_model_inc_ref(context, model);
    read_order(&e, model, goals, order);
    Z3_model_dec_ref(context, model);
  }
  Z3_solver_dec_ref(context, z3);
  return answer;
}
