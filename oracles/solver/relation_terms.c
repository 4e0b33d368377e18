// Turns relation expressions into formulas, one pair at a time and on demand.
#include "solver/relation_terms.h"

#include <assert.h>

struct wf_encoding {
  wf_query *query;
  const wf_algebra *algebra;
  wf_formula ***matrices; // by relation; NULL where not yet asked for
};

wf_encoding *wf_new_encoding(wf_query *query, const wf_algebra *algebra) {
  wf_encoding *encoding = WF_NEW(algebra->arena, wf_encoding, 1);
  *encoding = (wf_encoding){
      query, algebra,
      WF_NEW(algebra->arena, wf_formula **, algebra->relation_count)};
  return encoding;
}

// Warshall's algorithm. It is exact, so a closure may be used negated.
static void encode_closure(wf_encoding *encoding, const wf_relation *relation,
                           wf_formula **matrix) {
  wf_query *query = encoding->query;
  int size = encoding->algebra->size;
  wf_formula *no = wf_truth(query, false);
  wf_formula *yes = wf_truth(query, true);
  for (int i = 0; i < size * size; i++)
    matrix[i] = wf_pair_formula(encoding, relation->left, i / size, i % size);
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

static wf_formula *encode_sequence(wf_encoding *encoding,
                                   const wf_relation *relation, int from,
                                   int to) {
  wf_query *query = encoding->query;
  wf_formula *some = wf_truth(query, false);
  for (int via = 0; via < encoding->algebra->size; via++)
    if (wf_may_relate(relation->left, from, via) &&
        wf_may_relate(relation->right, via, to)) {
      wf_formula *first = wf_pair_formula(encoding, relation->left, from, via);
      wf_formula *second = wf_pair_formula(encoding, relation->right, via, to);
      some = wf_or(query, some, wf_and(query, first, second));
    }
  return some;
}

static wf_formula *encode_pair(wf_encoding *encoding,
                               const wf_relation *relation, int from, int to) {
  wf_query *query = encoding->query;
  if (relation->kind == WF_RELATION_VARIABLE)
    return wf_unknown_truth(query);
  if (relation->kind == WF_RELATION_SEQUENCE)
    return encode_sequence(encoding, relation, from, to);
  if (relation->kind == WF_RELATION_INVERSE)
    return wf_pair_formula(encoding, relation->left, to, from);
  if (relation->kind == WF_RELATION_RANGE) {
    wf_formula *some = wf_truth(query, false);
    for (int i = 0; i < encoding->algebra->size; i++)
      some =
          wf_or(query, some, wf_pair_formula(encoding, relation->left, i, to));
    return some;
  }
  wf_formula *left = wf_pair_formula(encoding, relation->left, from, to);
  wf_formula *right = wf_pair_formula(encoding, relation->right, from, to);
  if (relation->kind == WF_RELATION_UNION)
    return wf_or(query, left, right);
  if (relation->kind == WF_RELATION_INTERSECTION)
    return wf_and(query, left, right);
  assert(relation->kind == WF_RELATION_DIFFERENCE);
  return wf_and(query, left, wf_not(query, right));
}

wf_formula *wf_pair_formula(wf_encoding *encoding, const wf_relation *relation,
                            int from, int to) {
  bool possible = wf_may_relate(relation, from, to);
  if (!possible || relation->kind == WF_RELATION_CONSTANT)
    return wf_truth(encoding->query, possible);
  int size = encoding->algebra->size;
  wf_formula ***matrix = &encoding->matrices[relation->number];
  if (!*matrix) {
    *matrix = WF_NEW(encoding->algebra->arena, wf_formula *, size * size);
    if (relation->kind == WF_RELATION_CLOSURE)
      encode_closure(encoding, relation, *matrix);
  }
  wf_formula **pair = &(*matrix)[from * size + to];
  if (!*pair)
    *pair = encode_pair(encoding, relation, from, to);
  return *pair;
}

void wf_require_axiom(wf_encoding *encoding, const wf_axiom *axiom) {
  wf_query *query = encoding->query;
  int size = encoding->algebra->size;
  bool ranked = axiom->demand == WF_ACYCLIC;
  wf_formula **ranks = WF_NEW(encoding->algebra->arena, wf_formula *, size);
  for (int i = 0; ranked && i < size; i++)
    ranks[i] = wf_unknown_rank(query);
  for (int from = 0; from < size; from++)
    for (int to = 0; to < size; to++) {
      if (!wf_may_relate(axiom->relation, from, to) ||
          (axiom->demand == WF_IRREFLEXIVE && from != to))
        continue;
      wf_formula *pair = wf_pair_formula(encoding, axiom->relation, from, to);
      wf_formula *excuse = ranked
                               ? wf_ranks_below(query, ranks[from], ranks[to])
                               : wf_truth(query, false);
      wf_require(query, wf_implies(query, pair, excuse));
    }
}
