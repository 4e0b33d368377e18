// A round takes two runs of llc. The first tries each run of edits by itself,
// and the second ever more of those that kept the fault, together.
#include "kernels/shrink.h"

#include "kernels/edit.h"

#include <string.h>

enum { CANDIDATES_A_ROUND = 24 };

typedef struct round_of_edits {
  const wf_kernel_shrinker *shrinker;
  wf_arena *arena;
  const wf_kernel_text *kernel;
  WF_LIST(wf_kernel_text) candidates;
} round_of_edits;

static bool offer(round_of_edits *r, const wf_kernel_edit *edits, int count) {
  wf_kernel_text edited = wf_edit_kernel(r->arena, r->kernel, edits, count);
  wf_error ignored;
  if (wf_hash_kernel(&edited) == wf_hash_kernel(r->kernel) ||
      !wf_is_valid_kernel(r->shrinker->judge, &edited, &ignored))
    return false;
  *WF_PUSH(r->arena, &r->candidates) = edited;
  return true;
}

// NULL if no run of `size` edits keeps the fault.
static const wf_kernel_text *try_runs(round_of_edits *r,
                                      const wf_kernel_edits *edits, int size) {
  const wf_kernel_shrinker *shrinker = r->shrinker;
  wf_kernel_edits *runs = WF_NEW(r->arena, wf_kernel_edits, edits->count);
  r->candidates.count = 0;
  for (int first = 0; first < edits->count; first += size) {
    int count = edits->count - first < size ? edits->count - first : size;
    if (offer(r, edits->items + first, count))
      runs[r->candidates.count - 1] =
          (wf_kernel_edits){edits->items + first, count, count};
  }
  int tried = r->candidates.count, alone = 0;
  bool *kept = WF_NEW(r->arena, bool, tried);
  if (tried)
    shrinker->test(shrinker->context, r->candidates.items, tried, kept);
  for (int i = 0; i < tried; i++)
    if (kept[i]) {
      runs[alone] = runs[i];
      r->candidates.items[alone++] = r->candidates.items[i];
    }
  r->candidates.count = alone;
  wf_kernel_edits together = {0};
  for (int i = 0; i < alone; i++) {
    int before = together.count;
    for (int e = 0; e < runs[i].count; e++)
      *WF_PUSH(r->arena, &together) = runs[i].items[e];
    if (i && !offer(r, together.items, together.count))
      together.count = before;
  }
  int best = alone ? shrinker->test(shrinker->context, r->candidates.items,
                                    r->candidates.count, NULL)
                   : -1;
  return best < 0 ? NULL : &r->candidates.items[best];
}

static bool shrink_once(const wf_kernel_shrinker *shrinker, wf_arena *arena,
                        wf_kernel_text *kernel, bool fine) {
  round_of_edits r = {shrinker, wf_arena_new(), kernel, {0}};
  wf_kernel_edits edits = wf_list_kernel_edits(r.arena, kernel, fine);
  const wf_kernel_text *smaller = NULL;
  for (int size = 1 + edits.count / CANDIDATES_A_ROUND;
       size && !smaller && !shrinker->out_of_time(shrinker->context);
       size = size > 1 && size < 4 ? 1 : size / 4)
    smaller = try_runs(&r, &edits, size);
  if (smaller)
    *kernel = wf_copy_kernel(arena, smaller);
  wf_arena_free(r.arena);
  return smaller != NULL;
}

bool wf_shrink_kernel(const wf_kernel_shrinker *shrinker, wf_arena *arena,
                      wf_kernel_text *kernel) {
  for (bool changed = true; changed;) {
    changed = false;
    while (shrink_once(shrinker, arena, kernel, false))
      ;
    while (shrink_once(shrinker, arena, kernel, true))
      changed = true;
  }
  return !shrinker->out_of_time(shrinker->context);
}
