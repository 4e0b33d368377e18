// Myers, "An O(ND) Difference Algorithm and Its Variations". Round d holds, for
// each diagonal k = x - y from -d to d in steps of 2, the farthest x that d
// edits reach.
#include "base/diff.h"

enum { MOST_EDITS = 3000 };

static bool comes_from_above(const int *previous, int edits, int slot) {
  return slot == 0 || (slot < edits && previous[slot - 1] < previous[slot]);
}

static int start_of_run(int *const *rounds, int edits, int slot) {
  if (!edits)
    return 0;
  const int *previous = rounds[edits - 1];
  return comes_from_above(previous, edits, slot) ? previous[slot]
                                                 : previous[slot - 1] + 1;
}

static void trace_back(int *const *rounds, int edits, int slot, int *partners) {
  for (; edits >= 0; edits--) {
    for (int x = start_of_run(rounds, edits, slot); x < rounds[edits][slot];
         x++)
      partners[x] = x - (2 * slot - edits);
    if (edits && !comes_from_above(rounds[edits - 1], edits, slot))
      slot--;
  }
}

int *wf_pair_keys(wf_arena *arena, const wf_keys *old, const wf_keys *new) {
  int *partners = WF_NEW(arena, int, old->count);
  for (int i = 0; i < old->count; i++)
    partners[i] = -1;
  WF_LIST(int *) rounds = {0};
  for (int edits = 0; edits <= MOST_EDITS; edits++) {
    int *round = *WF_PUSH(arena, &rounds) = WF_NEW(arena, int, edits + 1);
    for (int slot = 0; slot <= edits; slot++) {
      int x = start_of_run(rounds.items, edits, slot);
      int y = x - (2 * slot - edits);
      while (x < old->count && y < new->count && old->items[x] == new->items[y])
        x++, y++;
      round[slot] = x;
      if (x >= old->count && y >= new->count) {
        trace_back(rounds.items, edits, slot, partners);
        return partners;
      }
    }
  }
  trace_back(rounds.items, 0, 0, partners);
  return partners;
}
