// The life of Z3's context: its settings, its limits, and its renewal.
#include "solver/z3_context.h"

// Z3 frees terms only with their context.
enum { USES_OF_A_CONTEXT = 400 };

struct wf_solver {
  wf_arena *arena;
  Z3_context context;
  int uses;
  unsigned milliseconds;
};

wf_solver *wf_new_solver(double seconds) {
  wf_arena *arena = wf_arena_new();
  wf_solver *solver = WF_NEW(arena, wf_solver, 1);
  solver->arena = arena;
  solver->milliseconds = seconds < 1e6 ? (unsigned)(seconds * 1e3) + 1 : ~0U;
  return solver;
}

void wf_free_solver(wf_solver *solver) {
  if (!solver)
    return;
  if (solver->context)
    Z3_del_context(solver->context);
  wf_arena_free(solver->arena);
}

Z3_context wf_z3_begin(wf_solver *solver) {
  if (solver->context && ++solver->uses < USES_OF_A_CONTEXT)
    return solver->context;
  if (solver->context)
    Z3_del_context(solver->context);
  Z3_config configuration = Z3_mk_config();
  solver->context = Z3_mk_context(configuration);
  Z3_del_config(configuration);
  Z3_set_error_handler(solver->context, NULL);
  solver->uses = 0;
  return solver->context;
}

Z3_solver wf_z3_new_solver(wf_solver *solver, bool difference_logic) {
  Z3_context context = solver->context;
  Z3_solver z3 = Z3_mk_simple_solver(context);
  Z3_solver_inc_ref(context, z3);
  Z3_params settings = Z3_mk_params(context);
  Z3_params_inc_ref(context, settings);
  Z3_params_set_uint(context, settings, Z3_mk_string_symbol(context, "timeout"),
                     solver->milliseconds);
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

wf_answer wf_z3_check(wf_solver *solver, Z3_solver z3) {
  Z3_lbool answer = Z3_solver_check(solver->context, z3);
  if (Z3_get_error_code(solver->context) != Z3_OK || answer == Z3_L_UNDEF)
    return WF_UNKNOWN;
  return answer == Z3_L_TRUE ? WF_SATISFIABLE : WF_UNSATISFIABLE;
}
