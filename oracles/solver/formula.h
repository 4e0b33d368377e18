// Formulas over truth values and 32-bit words, and a Z3 query about them.
// Truth constants are folded before Z3 sees them.
#ifndef WF_SOLVER_FORMULA_H
#define WF_SOLVER_FORMULA_H

#include "solver/solver.h"

typedef struct wf_query wf_query;
typedef struct wf_formula wf_formula; // valid until its query ends

typedef enum wf_word_operator {
  WF_WORD_ADD,
  WF_WORD_SUBTRACT,
  WF_WORD_AND,
  WF_WORD_OR,
  WF_WORD_XOR,
  // These give truth values.
  WF_WORD_EQUAL,
  WF_WORD_SIGNED_LESS,
  WF_WORD_UNSIGNED_LESS,
} wf_word_operator;

// A solver has one query at a time.
wf_query *wf_begin_query(wf_arena *arena, wf_solver *solver);
void wf_end_query(wf_query *query);

wf_formula *wf_truth(wf_query *query, bool value);
wf_formula *wf_unknown_truth(wf_query *query);
wf_formula *wf_not(wf_query *query, wf_formula *formula);
wf_formula *wf_and(wf_query *query, wf_formula *a, wf_formula *b);
wf_formula *wf_or(wf_query *query, wf_formula *a, wf_formula *b);
wf_formula *wf_implies(wf_query *query, wf_formula *a, wf_formula *b);
// Of truth values or of words.
wf_formula *wf_if_else(wf_query *query, wf_formula *test, wf_formula *a,
                       wf_formula *b);

wf_formula *wf_word(wf_query *query, uint32_t value);
wf_formula *wf_unknown_word(wf_query *query);
wf_formula *wf_word_operation(wf_query *query, wf_word_operator kind,
                              wf_formula *a, wf_formula *b);

// Ranks are integers that can only be compared.
wf_formula *wf_unknown_rank(wf_query *query);
wf_formula *wf_ranks_below(wf_query *query, wf_formula *a, wf_formula *b);

void wf_require(wf_query *query, wf_formula *formula);
wf_answer wf_solve_query(wf_query *query, double deadline);
// In the solution that wf_solve_query last found.
bool wf_truth_found(wf_query *query, wf_formula *formula);
uint32_t wf_word_found(wf_query *query, wf_formula *word);

#endif
