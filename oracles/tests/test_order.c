// Both solvers against trying every order, on seeded random problems.
#include "base/clock.h"
#include "base/random.h"
#include "solver/order.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { POINTS = 5, OPTIONS = 4 };

static void add_random_clauses(wf_arena *arena, wf_random *random,
                               wf_clauses *clauses, int count) {
  while (count-- > 0) {
    int a = wf_random_below(random, POINTS),
        c = wf_random_below(random, POINTS);
    int b = wf_random_percent(random, 30) ? a : wf_random_below(random, POINTS);
    int d = (c + 1 + wf_random_below(random, POINTS - 1)) % POINTS;
    *WF_PUSH(arena, clauses) =
        (wf_clause){(int16_t)a, (int16_t)b, (int16_t)c, (int16_t)d};
  }
}

static wf_order_problem random_problem(wf_arena *arena, wf_random *random) {
  wf_goals *goals = WF_NEW(arena, wf_goals, 1);
  wf_order_problem problem = {
      .points = POINTS, .goals = goals, .asked = {0, 2}};
  add_random_clauses(arena, random, &problem.clauses,
                     wf_random_below(random, 10));
  for (int i = 0; i < 2 * OPTIONS; i++) {
    add_random_clauses(arena, random, &problem.option_clauses, 2);
    *WF_PUSH(arena, &problem.options) = (wf_range){2 * i, 2 * i + 2};
    *WF_PUSH(arena, &goals->options) = i;
  }
  for (int goal = 0; goal < 2; goal++) {
    int first = goal * OPTIONS,
        split = first + wf_random_below(random, OPTIONS);
    *WF_PUSH(arena, &goals->demands) = (wf_range){first, split};
    *WF_PUSH(arena, &goals->demands) = (wf_range){split, first + OPTIONS};
    *WF_PUSH(arena, &goals->goals) = (wf_range){2 * goal, 2 * goal + 2};
  }
  return problem;
}

static bool some_order_holds(const wf_order_problem *problem, int *rank,
                             int placed, unsigned taken) {
  if (placed == POINTS)
    return wf_order_holds(problem, &(wf_order){0, rank}) ||
           wf_order_holds(problem, &(wf_order){1, rank});
  for (rank[placed] = 0; rank[placed] < POINTS; rank[placed]++)
    if (!(taken >> rank[placed] & 1) &&
        some_order_holds(problem, rank, placed + 1, taken | 1U << rank[placed]))
      return true;
  return false;
}

static void solvers_agree_with_trying_every_order(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_solver *solver = wf_new_solver();
  wf_random random = {7};
  int satisfiable = 0, runs = 600;
  for (int run = 0; run < runs; run++) {
    wf_arena_reset(arena);
    wf_order_problem problem = random_problem(arena, &random);
    int rank[POINTS];
    bool expected = some_order_holds(&problem, rank, 0, 0);
    satisfiable += expected;
    // Spare points take the native solver past one word a row.
    problem.points = run % 2 ? POINTS : 70;
    wf_order native, z3;
    wf_answer answer = expected ? WF_SATISFIABLE : WF_UNSATISFIABLE;
    assert_int_equal(wf_solve_order_natively(arena, &problem, &native), answer);
    assert_int_equal(wf_solve_order_with_z3(solver, wf_wall_seconds() + 60,
                                            arena, &problem, &z3),
                     answer);
    assert_true(!expected || wf_order_holds(&problem, &native));
    assert_true(!expected || wf_order_holds(&problem, &z3));
  }
  assert_in_range(satisfiable, runs / 10, runs - runs / 10);
  wf_free_solver(solver);
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(solvers_agree_with_trying_every_order)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
