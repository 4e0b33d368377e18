// Caches form a tree, so the levels that threads share form an ultrametric: of
// the three levels among any three threads, the two highest are equal.
#include "hardware/placement.h"

typedef struct listing {
  wf_arena *arena;
  const wf_machine *machine;
  const wf_launch *launch;
  wf_placements *placements;
  uint8_t *levels;
  int threads;
} listing;

static bool fits_tree(const listing *l, int a, int b, int level) {
  for (int c = 0; c < b; c++) {
    int to_a = l->levels[a * l->threads + c];
    int to_b = l->levels[b * l->threads + c];
    int farther = to_a > to_b ? to_a : to_b;
    if (to_a == to_b ? level > to_a : level != farther)
      return false;
  }
  return true;
}

// Chooses the level of the pair (a, b), where b < a, and of those after it.
static bool place(listing *l, int a, int b) {
  if (b == a)
    return place(l, a + 1, 0);
  if (a >= l->threads) {
    *WF_PUSH(l->arena, l->placements) =
        (wf_placement){WF_COPY(l->arena, l->levels, l->threads * l->threads),
                       l->threads, NULL};
    return l->placements->count <= WF_MAX_PLACEMENTS;
  }
  int farthest = wf_farthest_level(l->machine, l->launch, a, b);
  int nearest = wf_scope_includes(l->launch, WF_AGENT, a, b) ? 0 : farthest;
  for (int level = farthest; level >= nearest; level--) {
    if (!fits_tree(l, a, b, level))
      continue;
    l->levels[a * l->threads + b] = l->levels[b * l->threads + a] =
        (uint8_t)level;
    if (!place(l, a, b + 1))
      return false;
  }
  return true;
}

// The farthest placement in which each agent's threads meet by `level`.
static wf_placement gathered(const listing *l, int level) {
  wf_placement farthest = l->placements->items[0];
  uint8_t *levels = WF_COPY(l->arena, farthest.levels, l->threads * l->threads);
  for (int a = 0; a < l->threads; a++)
    for (int b = 0; b < l->threads; b++)
      if (wf_shared_level(farthest, a, b) > level &&
          wf_scope_includes(l->launch, WF_AGENT, a, b))
        levels[a * l->threads + b] = (uint8_t)level;
  return (wf_placement){levels, l->threads, NULL};
}

bool wf_list_placements(wf_arena *arena, const wf_machine *machine,
                        const wf_launch *launch, wf_placements *placements) {
  int threads = launch->thread_count;
  *placements = (wf_placements){0};
  listing l = {arena,
               machine,
               launch,
               placements,
               WF_NEW(arena, uint8_t, threads *threads),
               threads};
  placements->partial = !place(&l, 1, 0);
  placements->relaxed = placements->items[0];
  if (placements->count > 1)
    placements->relaxed.nearest = gathered(&l, 0).levels;
  if (!placements->partial)
    return true;
  placements->count = 1;
  for (int level = machine->agent_level - 1; level >= 0; level--)
    placements->items[placements->count++] = gathered(&l, level);
  return false;
}
