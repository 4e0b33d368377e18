// Builds relation expressions, and evaluates them on bit matrices.
#include "solver/relation.h"

#include <assert.h>
#include <string.h>

// Nearly every program fits in one word a row. These functions are inlined
// twice, so that the compiler sees that case with `words` as a constant.
#define INLINE static inline __attribute__((always_inline))

INLINE void sequence(uint64_t *restrict out, const uint64_t *left,
                     const uint64_t *right, int size, int words) {
  for (int row = 0; row < size; row++)
    for (int target = 0; target < words; target++) {
      uint64_t reached = 0;
      for (int word = 0; word < words; word++)
        for (uint64_t bits = left[row * words + word]; bits; bits &= bits - 1)
          reached |=
              right[(word * 64 + __builtin_ctzll(bits)) * words + target];
      out[row * words + target] = reached;
    }
}

INLINE void inverse(uint64_t *restrict out, const uint64_t *in, int size,
                    int words) {
  memset(out, 0, (size_t)(size * words) * sizeof *out);
  for (int row = 0; row < size; row++)
    for (int word = 0; word < words; word++)
      for (uint64_t bits = in [row * words + word]; bits; bits &= bits - 1)
        out[(word * 64 + __builtin_ctzll(bits)) * words + (row >> 6)] |=
            UINT64_C(1) << (row & 63);
}

// Each row takes in the rows that it reaches. Later rows are done first, and
// need no second visit: most pairs lead forwards.
INLINE void closure(uint64_t *restrict out, const uint64_t *in, int size,
                    int words) {
  for (int row = size - 1; row >= 0; row--) {
    uint64_t *reached = &out[row * words];
    uint64_t visited[WF_MAX_RELATION_SIZE / 64];
    for (int word = 0; word < words; word++) {
      reached[word] = in[row * words + word];
      visited[word] = 0;
    }
    for (int word = 0; word < words;) {
      uint64_t fresh = reached[word] & ~visited[word];
      if (!fresh) {
        word++;
        continue;
      }
      int next = word * 64 + __builtin_ctzll(fresh);
      visited[word] |= fresh & -fresh;
      for (word = words; word > 0;) {
        word--;
        uint64_t more = (next > row ? out : in)[next * words + word];
        reached[word] |= more;
        visited[word] |= next > row ? more : 0;
      }
    }
  }
}

INLINE void range(uint64_t *restrict out, const uint64_t *in, int size,
                  int words) {
  for (int word = 0; word < words; word++) {
    uint64_t reached = 0;
    for (int row = 0; row < size; row++)
      reached |= in[row * words + word];
    for (int row = 0; row < size; row++)
      out[row * words + word] =
          row >> 6 == word ? reached & UINT64_C(1) << (row & 63) : 0;
  }
}

INLINE void apply_rows(wf_operator kind, uint64_t *restrict out,
                       const uint64_t *left, const uint64_t *right, int size,
                       int words) {
  switch (kind) {
  case WF_RELATION_UNION:
    for (int i = 0; i < size * words; i++)
      out[i] = left[i] | right[i];
    break;
  case WF_RELATION_INTERSECTION:
    for (int i = 0; i < size * words; i++)
      out[i] = left[i] & right[i];
    break;
  case WF_RELATION_DIFFERENCE:
    for (int i = 0; i < size * words; i++)
      out[i] = left[i] & ~right[i];
    break;
  case WF_RELATION_SEQUENCE:
    sequence(out, left, right, size, words);
    break;
  case WF_RELATION_INVERSE:
    inverse(out, left, size, words);
    break;
  case WF_RELATION_CLOSURE:
    closure(out, left, size, words);
    break;
  case WF_RELATION_RANGE:
  case WF_RELATION_CONSTANT:
  case WF_RELATION_VARIABLE:
    assert(kind == WF_RELATION_RANGE);
    range(out, left, size, words);
  }
}

static void apply(const wf_algebra *algebra, wf_operator kind, uint64_t *out,
                  const uint64_t *left, const uint64_t *right) {
  if (algebra->words == 1)
    apply_rows(kind, out, left, right, algebra->size, 1);
  else
    apply_rows(kind, out, left, right, algebra->size, algebra->words);
}

static bool is_empty(const wf_algebra *algebra, const uint64_t *matrix) {
  for (int i = 0; i < algebra->size * algebra->words; i++)
    if (matrix[i])
      return false;
  return true;
}

static uint64_t *new_matrix(const wf_algebra *algebra) {
  return WF_NEW(algebra->arena, uint64_t, algebra->size * algebra->words);
}

wf_relation *wf_constant_relation(wf_algebra *algebra) {
  size_t matrix = (size_t)(algebra->size * algebra->words) * sizeof(uint64_t);
  wf_relation *relation =
      wf_allocate(algebra->arena, 1, sizeof *relation + matrix);
  relation->algebra = algebra;
  relation->number = algebra->relation_count++;
  relation->pairs = relation->bound = (uint64_t *)(relation + 1);
  relation->checked = UINT64_MAX;
  return relation;
}

wf_algebra *wf_new_algebra(wf_arena *arena, int size) {
  assert(size <= WF_MAX_RELATION_SIZE);
  wf_algebra *algebra = WF_NEW(arena, wf_algebra, 1);
  *algebra = (wf_algebra){
      .arena = arena, .size = size, .words = (size + 63) / 64, .clock = 1};
  algebra->scratch = new_matrix(algebra);
  algebra->nothing = wf_constant_relation(algebra);
  algebra->identity = wf_constant_relation(algebra);
  for (int i = 0; i < size; i++)
    wf_relate(algebra->identity, i, i);
  return algebra;
}

wf_relation *wf_product(const wf_relation *from, const wf_relation *to) {
  assert(from->kind == WF_RELATION_CONSTANT && to->kind == from->kind);
  wf_algebra *algebra = from->algebra;
  wf_relation *product = wf_constant_relation(algebra);
  for (int word = 0; word < algebra->words; word++) {
    uint64_t members = 0;
    for (int row = 0; row < algebra->size; row++)
      members |= to->pairs[row * algebra->words + word];
    for (int row = 0; row < algebra->size; row++)
      if (wf_matrix_has(algebra, from->pairs, row, row))
        product->pairs[row * algebra->words + word] = members;
  }
  return product;
}

wf_relation *wf_variable_relation(const wf_relation *bound) {
  assert(bound->kind == WF_RELATION_CONSTANT);
  wf_relation *variable = wf_constant_relation(bound->algebra);
  variable->kind = WF_RELATION_VARIABLE;
  variable->bound = bound->pairs;
  variable->rises = 1U << bound->algebra->variable_count++;
  return variable;
}

// The result, if an empty operand decides it.
static wf_relation *fold_empty(wf_operator kind, wf_relation *left,
                               wf_relation *right) {
  const wf_algebra *algebra = left->algebra;
  if (left == algebra->nothing)
    return kind == WF_RELATION_UNION ? right : left;
  if (right != algebra->nothing)
    return NULL;
  return kind == WF_RELATION_UNION || kind == WF_RELATION_DIFFERENCE ? left
                                                                     : right;
}

static wf_relation *combine(wf_operator kind, wf_relation *left,
                            wf_relation *right) {
  wf_algebra *algebra = left->algebra;
  wf_relation *result = fold_empty(kind, left, right);
  if (result)
    return result;
  bool subtracts = kind == WF_RELATION_DIFFERENCE;
  result = wf_constant_relation(algebra);
  apply(algebra, kind, result->bound, left->bound,
        subtracts && right->kind != WF_RELATION_CONSTANT
            ? algebra->nothing->pairs
            : right->bound);
  if (is_empty(algebra, result->bound))
    return algebra->nothing;
  result->rises = left->rises | (subtracts ? right->falls : right->rises);
  result->falls = left->falls | (subtracts ? right->rises : right->falls);
  if (result->rises | result->falls) {
    result->kind = kind;
    result->left = left;
    result->right = right;
    result->pairs = new_matrix(algebra);
    result->checked = 0;
  }
  return result;
}

wf_relation *wf_combine(wf_operator kind, wf_relation *const *operands,
                        int count) {
  wf_relation *result = operands[0];
  if (kind >= WF_RELATION_INVERSE) {
    assert(count == 1);
    return combine(kind, result, result);
  }
  for (int i = 1; i < count; i++)
    result = combine(kind, result, operands[i]);
  return result;
}

void wf_assign_pair(wf_relation *variable, int from, int to, bool holds) {
  assert(variable->kind == WF_RELATION_VARIABLE);
  assert(wf_may_relate(variable, from, to));
  wf_algebra *algebra = variable->algebra;
  uint64_t *word = &variable->pairs[from * algebra->words + (to >> 6)];
  uint64_t bit = UINT64_C(1) << (to & 63);
  *word = holds ? *word | bit : *word & ~bit;
  variable->changed = ++algebra->clock;
}

static void refresh(wf_relation *relation) {
  wf_algebra *algebra = relation->algebra;
  wf_relation *left = relation->left;
  wf_relation *right = relation->right;
  if (left->checked < algebra->clock)
    refresh(left);
  if (right->checked < algebra->clock)
    refresh(right);
  uint64_t last = relation->checked;
  relation->checked = algebra->clock;
  if (last && left->changed <= last && right->changed <= last)
    return;
  apply(algebra, relation->kind, algebra->scratch, left->pairs, right->pairs);
  uint64_t differences = 0;
  for (int i = 0; i < algebra->size * algebra->words; i++) {
    differences |= relation->pairs[i] ^ algebra->scratch[i];
    relation->pairs[i] = algebra->scratch[i];
  }
  if (differences)
    relation->changed = algebra->clock;
}

const uint64_t *wf_evaluate(wf_relation *relation) {
  if (relation->checked < relation->algebra->clock)
    refresh(relation);
  return relation->pairs;
}

bool wf_constraint_holds(const wf_constraint *constraint) {
  const wf_algebra *algebra = constraint->relation->algebra;
  const uint64_t *pairs = wf_evaluate(constraint->relation);
  if (constraint->demand == WF_EMPTY)
    return is_empty(algebra, pairs);
  if (constraint->demand == WF_ACYCLIC) {
    apply(algebra, WF_RELATION_CLOSURE, algebra->scratch, pairs, pairs);
    pairs = algebra->scratch;
  }
  for (int i = 0; i < algebra->size; i++)
    if (wf_matrix_has(algebra, pairs, i, i))
      return false;
  return true;
}
