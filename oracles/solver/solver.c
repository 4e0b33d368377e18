// The life of Z3's context: its settings, its limits, and its renewal.
#include "solver/z3_context.h"

#include "base/clock.h"
#include "base/fatal.h"

#include <stdio.h>
#include <string.h>

// Z3 frees terms only with their context.
enum { USES_OF_A_CONTEXT = 400 };

struct wf_solver {
  wf_arena *arena;
  Z3_context context;
  int uses;
  char why_unknown[160];
};

wf_solver *wf_new_solver(void) {
  wf_arena *arena = wf_arena_new();
  wf_solver *solver = WF_NEW(arena, wf_solver, 1);
  solver->arena = arena;
  return solver;
}

void wf_free_solver(wf_solver *solver) {
  if (!solver)
    return;
  if (solver->context)
    Z3_del_context(solver->context);
  wf_arena_free(solver->arena);
}

const char *wf_why_unknown(const wf_solver *solver) {
  return solver->why_unknown;
}

// After an error Z3 gives null terms, on which nothing can be built.
static void on_error(Z3_context context, Z3_error_code code) {
  if (code == Z3_MEMOUT_FAIL)
    wf_cannot_go_on("out of memory in Z3", NULL);
  const char *message = Z3_get_error_msg(context, code);
  if (!strstr(message, "canceled"))
    wf_cannot_go_on("Z3 failed", message);
}

// Z3 lets the C++ library's exceptions through its C interface.
static void on_exception(void) {
  wf_cannot_go_on("Z3 could get no more memory or threads", NULL);
}

void (*set_terminate(void (*handler)(void)))(void) __asm__(
    "_ZSt13set_terminatePFvvE");

Z3_context wf_z3_begin(wf_solver *solver) {
  if (solver->context && ++solver->uses < USES_OF_A_CONTEXT)
    return solver->context;
  if (solver->context)
    Z3_del_context(solver->context);
  set_terminate(on_exception);
  Z3_config configuration = Z3_mk_config();
  solver->context = configuration ? Z3_mk_context(configuration) : NULL;
  if (!solver->context)
    wf_cannot_go_on("out of memory in Z3", NULL);
  Z3_del_config(configuration);
  Z3_set_error_handler(solver->context, on_error);
  solver->uses = 0;
  return solver->context;
}

Z3_solver wf_z3_new_solver(wf_solver *solver, bool difference_logic) {
  Z3_context context = solver->context;
  Z3_solver z3 = Z3_mk_simple_solver(context);
  Z3_solver_inc_ref(context, z3);
  Z3_params settings = Z3_mk_params(context);
  Z3_params_inc_ref(context, settings);
  Z3_params_set_uint(context, settings,
                     Z3_mk_string_symbol(context, "random_seed"), 1);
  // Left on, Z3 would take over the handler of SIGINT during each query.
  Z3_params_set_bool(context, settings, Z3_mk_string_symbol(context, "ctrl_c"),
                     false);
  if (difference_logic) {
    Z3_params_set_bool(context, settings,
                       Z3_mk_string_symbol(context, "auto_config"), false);
    Z3_params_set_uint(context, settings,
                       Z3_mk_string_symbol(context, "arith.solver"), 1);
  }
  Z3_solver_set_params(context, z3, settings);
  Z3_params_dec_ref(context, settings);
  return z3;
}

static void limit_time(Z3_context context, Z3_solver z3, double seconds) {
  Z3_params settings = Z3_mk_params(context);
  Z3_params_inc_ref(context, settings);
  Z3_params_set_uint(context, settings, Z3_mk_string_symbol(context, "timeout"),
                     seconds < 1e6 ? (unsigned)(seconds * 1e3) + 1 : ~0U);
  Z3_solver_set_params(context, z3, settings);
  Z3_params_dec_ref(context, settings);
}

wf_answer wf_z3_check(wf_solver *solver, Z3_solver z3, double deadline) {
  double seconds = deadline - wf_wall_seconds();
  if (seconds > 0) {
    limit_time(solver->context, z3, seconds);
    Z3_lbool answer = Z3_solver_check(solver->context, z3);
    if (answer != Z3_L_UNDEF)
      return answer == Z3_L_TRUE ? WF_SATISFIABLE : WF_UNSATISFIABLE;
  }
  if (wf_wall_seconds() >= deadline)
    snprintf(solver->why_unknown, sizeof solver->why_unknown,
             "Z3 passed the time limit");
  else
    snprintf(solver->why_unknown, sizeof solver->why_unknown, "Z3 gave up: %s",
             Z3_solver_get_reason_unknown(solver->context, z3));
  return WF_UNKNOWN;
}
