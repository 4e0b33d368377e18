// Formulas as Z3 terms.
#include "solver/formula.h"

#include "solver/z3_context.h"
#include <assert.h>

struct wf_query {
  wf_solver *solver;
  Z3_context context;
  Z3_solver z3;
  Z3_model solution;
  Z3_sort truth_sort, word_sort, rank_sort;
  wf_formula *yes, *no;
  int unknowns;
};

static Z3_ast term(wf_formula *formula) {
  return (Z3_ast)formula;
}

static wf_formula *wrap(Z3_ast ast) {
  assert(ast);
  return (wf_formula *)ast;
}

wf_query *wf_begin_query(wf_arena *arena, wf_solver *solver) {
  wf_query *query = WF_NEW(arena, wf_query, 1);
  Z3_context context = wf_z3_begin(solver);
  *query = (wf_query){.solver = solver,
                      .context = context,
                      .z3 = wf_z3_new_solver(solver, false),
                      .truth_sort = Z3_mk_bool_sort(context),
                      .word_sort = Z3_mk_bv_sort(context, 32),
                      .rank_sort = Z3_mk_int_sort(context),
                      .yes = wrap(Z3_mk_true(context)),
                      .no = wrap(Z3_mk_false(context))};
  return query;
}

static void forget_solution(wf_query *query) {
  if (query->solution)
    Z3_model_dec_ref(query->context, query->solution);
  query->solution = NULL;
}

void wf_end_query(wf_query *query) {
  forget_solution(query);
  Z3_solver_dec_ref(query->context, query->z3);
}

static wf_formula *unknown(wf_query *query, Z3_sort sort) {
  Z3_symbol name = Z3_mk_int_symbol(query->context, query->unknowns++);
  return wrap(Z3_mk_const(query->context, name, sort));
}

wf_formula *wf_truth(wf_query *query, bool value) {
  return value ? query->yes : query->no;
}

wf_formula *wf_unknown_truth(wf_query *query) {
  return unknown(query, query->truth_sort);
}

wf_formula *wf_not(wf_query *query, wf_formula *formula) {
  if (formula == query->yes || formula == query->no)
    return wf_truth(query, formula == query->no);
  return wrap(Z3_mk_not(query->context, term(formula)));
}

wf_formula *wf_and(wf_query *query, wf_formula *a, wf_formula *b) {
  if (a == query->no || b == query->yes || a == b)
    return a;
  if (b == query->no || a == query->yes)
    return b;
  return wrap(Z3_mk_and(query->context, 2, (Z3_ast[]){term(a), term(b)}));
}

wf_formula *wf_or(wf_query *query, wf_formula *a, wf_formula *b) {
  if (a == query->yes || b == query->no || a == b)
    return a;
  if (b == query->yes || a == query->no)
    return b;
  return wrap(Z3_mk_or(query->context, 2, (Z3_ast[]){term(a), term(b)}));
}

wf_formula *wf_implies(wf_query *query, wf_formula *a, wf_formula *b) {
  return wf_or(query, wf_not(query, a), b);
}

wf_formula *wf_if_else(wf_query *query, wf_formula *test, wf_formula *a,
                       wf_formula *b) {
  if (test == query->yes || a == b)
    return a;
  if (test == query->no)
    return b;
  return wrap(Z3_mk_ite(query->context, term(test), term(a), term(b)));
}

wf_formula *wf_word(wf_query *query, uint32_t value) {
  return wrap(Z3_mk_unsigned_int(query->context, value, query->word_sort));
}

wf_formula *wf_unknown_word(wf_query *query) {
  return unknown(query, query->word_sort);
}

wf_formula *wf_word_operation(wf_query *query, wf_word_operator kind,
                              wf_formula *a, wf_formula *b) {
  static Z3_ast (*const makers[])(Z3_context, Z3_ast, Z3_ast) = {
      [WF_WORD_ADD] = Z3_mk_bvadd,
      [WF_WORD_SUBTRACT] = Z3_mk_bvsub,
      [WF_WORD_AND] = Z3_mk_bvand,
      [WF_WORD_OR] = Z3_mk_bvor,
      [WF_WORD_XOR] = Z3_mk_bvxor,
      [WF_WORD_EQUAL] = Z3_mk_eq,
      [WF_WORD_SIGNED_LESS] = Z3_mk_bvslt,
      [WF_WORD_UNSIGNED_LESS] = Z3_mk_bvult};
  // Z3 keeps one copy of each term, so two numerals differ if their terms do.
  if (kind == WF_WORD_EQUAL &&
      (a == b || (Z3_is_numeral_ast(query->context, term(a)) &&
                  Z3_is_numeral_ast(query->context, term(b)))))
    return wf_truth(query, a == b);
  return wrap(makers[kind](query->context, term(a), term(b)));
}

wf_formula *wf_unknown_rank(wf_query *query) {
  return unknown(query, query->rank_sort);
}

wf_formula *wf_ranks_below(wf_query *query, wf_formula *a, wf_formula *b) {
  return a == b ? query->no : wrap(Z3_mk_lt(query->context, term(a), term(b)));
}

void wf_require(wf_query *query, wf_formula *formula) {
  if (formula != query->yes)
    Z3_solver_assert(query->context, query->z3, term(formula));
}

wf_answer wf_solve_query(wf_query *query, double deadline) {
  forget_solution(query);
  wf_answer answer = wf_z3_check(query->solver, query->z3, deadline);
  if (answer != WF_SATISFIABLE)
    return answer;
  query->solution = Z3_solver_get_model(query->context, query->z3);
  Z3_model_inc_ref(query->context, query->solution);
  return answer;
}

static Z3_ast found(wf_query *query, wf_formula *formula) {
  Z3_ast value = NULL;
  Z3_model_eval(query->context, query->solution, term(formula), true, &value);
  return value;
}

bool wf_truth_found(wf_query *query, wf_formula *formula) {
  if (formula != query->yes && formula != query->no)
    formula = wrap(found(query, formula));
  assert(formula == query->yes || formula == query->no);
  return formula == query->yes;
}

uint32_t wf_word_found(wf_query *query, wf_formula *word) {
  unsigned value = 0;
  bool is_number =
      Z3_get_numeral_uint(query->context, found(query, word), &value);
  assert(is_number);
  return value;
}
