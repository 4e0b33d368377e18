#include "hardware/sieve.h"

#include <string.h>

wf_sieve wf_start_sieve(wf_arena *arena, wf_sought sought, int slots) {
  wf_sieve sieve = {.arena = arena,
                    .sought = sought,
                    .values = WF_NEW(arena, uint32_t, slots),
                    .picked = WF_NEW(arena, bool, slots)};
  sieve.matching = wf_allocate(arena, (size_t)slots + WF_MAX_THREADS + 1,
                               sizeof *sieve.matching);
  if (sought.state)
    sieve.terms = WF_NEW(arena, wf_sifting, sought.state->count);
  int count = sieve.matching[0].count =
      sought.allowed ? sought.allowed->count : 0;
  sieve.matching[0].items = WF_NEW(arena, int, count);
  for (int i = 0; i < count; i++)
    sieve.matching[0].items[i] = i;
  return sieve;
}

void wf_push_slots(wf_sieve *sieve, int first, int end) {
  const int *matching = sieve->matching[sieve->depth].items;
  int count = sieve->matching[sieve->depth++].count, kept = 0;
  int **narrowed = &sieve->matching[sieve->depth].items;
  if (count && !*narrowed)
    *narrowed = WF_NEW(sieve->arena, int, sieve->sought.allowed->count);
  for (int i = 0; i < count; i++) {
    const wf_outcome *outcome = &sieve->sought.allowed->items[matching[i]];
    int slot = first;
    while (slot < end && (outcome->values[slot] == sieve->values[slot] ||
                          (outcome->undefined && outcome->undefined[slot]) ||
                          !sieve->picked[slot]))
      slot++;
    if (slot == end)
      (*narrowed)[kept++] = matching[i];
  }
  sieve->matching[sieve->depth].count = kept;
}

void wf_pop_slots(wf_sieve *sieve, int first, int end) {
  sieve->depth--;
  memset(sieve->picked + first, false, (size_t)(end - first));
}

static wf_sifting sifting_of(bool holds) {
  return holds ? WF_SOUGHT : WF_NOT_SOUGHT;
}

static wf_sifting sift_term(const wf_sieve *sieve,
                            const wf_proposition_term *term) {
  if (term->kind == WF_PROPOSITION_TRUTH)
    return sifting_of(term->value);
  if (term->kind == WF_PROPOSITION_EQUALS)
    return sieve->picked[term->slot]
               ? sifting_of(sieve->values[term->slot] == term->value)
               : WF_MAYBE_SOUGHT;
  wf_sifting left = sieve->terms[term->left];
  if (term->kind == WF_PROPOSITION_NOT)
    return left == WF_MAYBE_SOUGHT ? left : sifting_of(left == WF_NOT_SOUGHT);
  wf_sifting right = sieve->terms[term->right];
  wf_sifting decisive = sifting_of(term->kind == WF_PROPOSITION_OR);
  return left == decisive || right == decisive ? decisive
         : left == right                       ? left
                                               : WF_MAYBE_SOUGHT;
}

wf_sifting wf_sift(const wf_sieve *sieve) {
  const wf_proposition *state = sieve->sought.state;
  if (!state)
    return sieve->sought.allowed && !sieve->matching[sieve->depth].count
               ? WF_SOUGHT
               : WF_MAYBE_SOUGHT;
  wf_sifting whole = WF_SOUGHT;
  for (int i = 0; i < state->count; i++)
    whole = sieve->terms[i] = sift_term(sieve, &state->items[i]);
  return whole;
}

bool wf_slot_matters(const wf_sieve *sieve, int slot) {
  const wf_proposition *state = sieve->sought.state;
  for (int i = 0; state && i < state->count; i++)
    if (state->items[i].kind == WF_PROPOSITION_EQUALS &&
        state->items[i].slot == slot)
      return true;
  for (int i = 0; i < sieve->matching[sieve->depth].count; i++) {
    const bool *undefined =
        sieve->sought.allowed->items[sieve->matching[sieve->depth].items[i]]
            .undefined;
    if (!undefined || !undefined[slot])
      return true;
  }
  return !state && !sieve->sought.allowed;
}
