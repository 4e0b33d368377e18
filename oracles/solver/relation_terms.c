// Turns relation expressions into formulas, one pair at a time and on demand.
#include "solver/relation_terms.h"

#include <assert.h>

struct wf_relation_terms {
  wf_query *query;
  const wf_algebra *algebra;
  wf_formula ***matrices; // by relation; NULL where not yet asked for
};

wf_relation_terms *wf_new_relation_terms(wf_query *query,
                                         const wf_algebra *algebra) {
  wf_relation_terms *terms = WF_NEW(algebra->arena, wf_relation_terms, 1);
  *terms = (wf_relation_terms){
      query, algebra,
      WF_NEW(algebra->arena, wf_formula **, algebra->relation_count)};
  return terms;
}

// Warshall's algorithm. It is exact, so a closure may be used negated.
static void encode_closure(wf_relation_terms *terms,
                           const wf_relation *relation, wf_formula **matrix) {
  wf_query *query = terms->query;
  int size = terms->algebra->size;
  wf_formula *no = wf_truth(query, false);
  wf_formula *yes = wf_truth(query, true);
  for (int i = 0; i < size * size; i++)
    matrix[i] = wf_pair_formula(terms, relation->left, i / size, i % size);
  for (int via = 0; via < size; via++)
    for (int from = 0; from < size; from++) {
      wf_formula *first = matrix[from * size + via];
      for (int to = 0; to < size && first != no && from != via; to++) {
        wf_formula **pair = &matrix[from * size + to];
        if (to != via && *pair != yes)
          *pair = wf_or(query, *pair,
                        wf_and(query, first, matrix[via * size + to]));
      }
    }
}

static wf_formula *encode_sequence(wf_relation_terms *terms,
                                   const wf_relation *relation, int from,
                                   int to) {
  wf_query *query = terms->query;
  wf_formula *some = wf_truth(query, false);
  for (int via = 0; via < terms->algebra->size; via++)
    if (wf_may_relate(relation->left, from, via) &&
        wf_may_relate(relation->right, via, to)) {
      wf_formula *first = wf_pair_formula(terms, relation->left, from, via);
      wf_formula *second = wf_pair_formula(terms, relation->right, via, to);
      some = wf_or(query, some, wf_and(query, first, second));
    }
  return some;
}

static wf_formula *encode_pair(wf_relation_terms *terms,
                               const wf_relation *relation, int from, int to) {
  wf_query *query = terms->query;
  if (relation->kind == WF_RELATION_VARIABLE)
    return wf_unknown_truth(query);
  if (relation->kind == WF_RELATION_SEQUENCE)
    return encode_sequence(terms, relation, from, to);
  if (relation->kind == WF_RELATION_INVERSE)
    return wf_pair_formula(terms, relation->left, to, from);
  if (relation->kind == WF_RELATION_RANGE) {
    wf_formula *some = wf_truth(query, false);
    for (int i = 0; i < terms->algebra->size; i++)
      some = wf_or(query, some, wf_pair_formula(terms, relation->left, i, to));
    return some;
  }
  wf_formula *left = wf_pair_formula(terms, relation->left, from, to);
  wf_formula *right = wf_pair_formula(terms, relation->right, from, to);
  if (relation->kind == WF_RELATION_UNION)
    return wf_or(query, left, right);
  if (relation->kind == WF_RELATION_INTERSECTION)
    return wf_and(query, left, right);
  assert(relation->kind == WF_RELATION_DIFFERENCE);
  return wf_and(query, left, wf_not(query, right));
}

wf_formula *wf_pair_formula(wf_relation_terms *terms,
                            const wf_relation *relation, int from, int to) {
  bool possible = wf_may_relate(relation, from, to);
  if (!possible || relation->kind == WF_RELATION_CONSTANT)
    return wf_truth(terms->query, possible);
  int size = terms->algebra->size;
  wf_formula ***matrix = &terms->matrices[relation->number];
  if (!*matrix) {
    *matrix = WF_NEW(terms->algebra->arena, wf_formula *, size * size);
    if (relation->kind == WF_RELATION_CLOSURE)
      encode_closure(terms, relation, *matrix);
  }
  wf_formula **pair = &(*matrix)[from * size + to];
  if (!*pair)
    *pair = encode_pair(terms, relation, from, to);
  return *pair;
}

void wf_require_constraint(wf_relation_terms *terms,
                           const wf_constraint *constraint) {
  wf_query *query = terms->query;
  int size = terms->algebra->size;
  bool ranked = constraint->demand == WF_ACYCLIC;
  wf_formula **ranks = WF_NEW(terms->algebra->arena, wf_formula *, size);
  for (int i = 0; ranked && i < size; i++)
    ranks[i] = wf_unknown_rank(query);
  for (int from = 0; from < size; from++)
    for (int to = 0; to < size; to++) {
      if (!wf_may_relate(constraint->relation, from, to) ||
          (constraint->demand == WF_IRREFLEXIVE && from != to))
        continue;
      wf_formula *pair = wf_pair_formula(terms, constraint->relation, from, to);
      wf_formula *excuse = ranked
                               ? wf_ranks_below(query, ranks[from], ranks[to])
                               : wf_truth(query, false);
      wf_require(query, wf_implies(query, pair, excuse));
    }
}
