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
    *WF_PUSH(l->arena, l->placements) = (wf_placement){
        WF_COPY(l->arena, l->levels, l->threads * l->threads), l->threads};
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
  return place(&l, 1, 0);
}
