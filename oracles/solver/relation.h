// An algebra of relations over events, as in a herd .cat file. A set is the
// relation of each of its members to itself.
//
// An expression is built once, over constants and variables. This file gives it
// a value as a bit matrix, for whatever pairs the variables now hold, and
// relation_terms.h gives it one as formulas, with the variables left open.
#ifndef WF_SOLVER_RELATION_H
#define WF_SOLVER_RELATION_H

#include "base/arena.h"

enum { WF_MAX_RELATION_SIZE = 512 };

typedef struct wf_relation wf_relation;

typedef struct wf_algebra {
  wf_arena *arena;
  int size, words; // events, and 64-bit words in a row
  int relation_count, variable_count;
  uint64_t clock; // ticks when a variable changes
  uint64_t *scratch;
  wf_relation *nothing, *identity;
} wf_algebra;

typedef enum wf_operator {
  WF_RELATION_CONSTANT,
  WF_RELATION_VARIABLE,
  WF_RELATION_UNION,
  WF_RELATION_INTERSECTION,
  WF_RELATION_DIFFERENCE,
  WF_RELATION_SEQUENCE,
  WF_RELATION_INVERSE,
  WF_RELATION_CLOSURE, // transitive
  WF_RELATION_RANGE,   // the set of events that some pair leads to
} wf_operator;

struct wf_relation {
  wf_algebra *algebra;
  wf_operator kind;
  int number;
  wf_relation *left, *right;
  uint64_t *pairs; // as of `checked`
  uint64_t *bound; // every pair that it can ever hold
  uint64_t checked, changed;
  // The variables, a bit for each, whose growth can add or remove a pair.
  unsigned rises, falls;
};

typedef enum wf_demand { WF_EMPTY, WF_IRREFLEXIVE, WF_ACYCLIC } wf_demand;

typedef struct wf_constraint {
  wf_demand demand;
  wf_relation *relation;
} wf_constraint;

wf_algebra *wf_new_algebra(wf_arena *arena, int size);
// Empty. Fill it with wf_relate before it is used in an expression.
wf_relation *wf_constant_relation(wf_algebra *algebra);
// Every pair from one constant set to another.
wf_relation *wf_product(const wf_relation *from, const wf_relation *to);
// Empty at first; it may come to hold any pairs of the constant `bound`.
wf_relation *wf_variable_relation(const wf_relation *bound);
// Applies a binary operator from left to right, or a unary one to one operand.
// What no variable can affect is folded to a constant.
wf_relation *wf_combine(wf_operator kind, wf_relation *const *operands,
                        int count);

void wf_assign_pair(wf_relation *variable, int from, int to, bool holds);
// Recomputes only what the assignments since the last call have changed.
const uint64_t *wf_evaluate(wf_relation *relation);
bool wf_constraint_holds(const wf_constraint *constraint);

static inline bool wf_matrix_has(const wf_algebra *algebra,
                                 const uint64_t *matrix, int from, int to) {
  return matrix[from * algebra->words + (to >> 6)] >> (to & 63) & 1;
}

static inline void wf_relate(wf_relation *constant, int from, int to) {
  constant->pairs[from * constant->algebra->words + (to >> 6)] |= UINT64_C(1)
                                                                  << (to & 63);
}

static inline bool wf_related(wf_relation *relation, int from, int to) {
  return wf_matrix_has(relation->algebra, wf_evaluate(relation), from, to);
}

static inline bool wf_may_relate(const wf_relation *relation, int from,
                                 int to) {
  return wf_matrix_has(relation->algebra, relation->bound, from, to);
}

#endif
