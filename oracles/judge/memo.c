// Two direct-mapped tables: a new entry replaces the one in its place.
#include "judge/memo.h"

#include <string.h>

enum {
  VERDICT_PLACES = 1 << 15,
  OUTCOME_PLACES = 1 << 12,
  OUTCOME_BYTES = 8 << 20,
};

struct wf_memo {
  wf_arena *arena, *outcome_arena;
  struct {
    uint64_t key;
    bool filled, sound, vacuous;
  } verdicts[VERDICT_PLACES];
  struct {
    uint64_t key;
    const wf_allowed *allowed;
  } outcomes[OUTCOME_PLACES];
};

wf_memo *wf_new_memo(void) {
  wf_arena *arena = wf_arena_new();
  wf_memo *memo = WF_NEW(arena, wf_memo, 1);
  memo->arena = arena;
  memo->outcome_arena = wf_arena_new();
  return memo;
}

void wf_free_memo(wf_memo *memo) {
  wf_arena_free(memo->outcome_arena);
  wf_arena_free(memo->arena);
}

bool wf_recall_verdict(const wf_memo *memo, uint64_t key, wf_verdict *verdict) {
  size_t place = key % VERDICT_PLACES;
  if (!memo->verdicts[place].filled || memo->verdicts[place].key != key)
    return false;
  *verdict = (wf_verdict){.soundness = memo->verdicts[place].sound ? WF_SOUND
                                                                   : WF_UNSOUND,
                          .vacuous = memo->verdicts[place].vacuous};
  return true;
}

void wf_remember_verdict(wf_memo *memo, uint64_t key,
                         const wf_verdict *verdict) {
  if (verdict->soundness == WF_INCONCLUSIVE)
    return;
  size_t place = key % VERDICT_PLACES;
  memo->verdicts[place].key = key;
  memo->verdicts[place].filled = true;
  memo->verdicts[place].sound = verdict->soundness == WF_SOUND;
  memo->verdicts[place].vacuous = verdict->vacuous;
}

static wf_allowed copy_allowed(wf_arena *arena, int slots,
                               const wf_allowed *allowed) {
  int count = allowed->outcomes.count;
  wf_allowed copy = {
      .outcomes = {WF_COPY(arena, allowed->outcomes.items, count), count,
                   count},
      .races = allowed->races,
      .undefined_control = allowed->undefined_control};
  for (wf_outcome *outcome = copy.outcomes.items;
       outcome < copy.outcomes.items + count; outcome++) {
    outcome->values = WF_COPY(arena, outcome->values, slots);
    if (outcome->undefined)
      outcome->undefined = WF_COPY(arena, outcome->undefined, slots);
  }
  return copy;
}

bool wf_recall_outcomes(const wf_memo *memo, uint64_t key, int slots,
                        wf_arena *arena, wf_allowed *allowed) {
  size_t place = key % OUTCOME_PLACES;
  if (memo->outcomes[place].key != key || !memo->outcomes[place].allowed)
    return false;
  *allowed = copy_allowed(arena, slots, memo->outcomes[place].allowed);
  return true;
}

void wf_remember_outcomes(wf_memo *memo, uint64_t key, int slots,
                          const wf_allowed *allowed) {
  wf_arena *arena = memo->outcome_arena;
  if ((size_t)allowed->outcomes.count * (size_t)slots > OUTCOME_BYTES / 64)
    return;
  if (wf_arena_size(arena) > OUTCOME_BYTES) {
    wf_arena_reset(arena);
    memset(memo->outcomes, 0, sizeof memo->outcomes);
  }
  wf_allowed copy = copy_allowed(arena, slots, allowed);
  memo->outcomes[key % OUTCOME_PLACES].key = key;
  memo->outcomes[key % OUTCOME_PLACES].allowed = WF_COPY(arena, &copy, 1);
}
