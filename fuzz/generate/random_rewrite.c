// The list of rewrites, and their weights.
#include "generate/random_rewrite.h"

#include "generate/decorate.h"
#include "generate/rewrite.h"

enum { MOST_PLACES = 10, RARELY_POSSIBLE = 5 };

static const wf_rewrite *const rewrites[] = {
    &wf_to_split_barrier, &wf_to_cluster_barrier,
    &wf_to_named_barrier, &wf_to_weak,
    &wf_to_spin,          &wf_to_array,
    &wf_to_narrow,        &wf_to_wide,
    &wf_to_arithmetic,    &wf_to_rare_update,
    &wf_to_float,         &wf_to_av,
    &wf_to_av_none,       &wf_to_lanes,
    &wf_to_clusters,      &wf_to_async,
    &wf_to_tensor};

bool wf_has_rewrites(const wf_swarm *swarm) {
  for (int i = 0; i < WF_COUNT(rewrites); i++)
    if (swarm->features & WF_FEATURE_BIT(rewrites[i]->feature))
      return true;
  return false;
}

static bool apply_somewhere(wf_picker picker, wf_sketch sketch,
                            const wf_rewrite *rewrite) {
  for (int tries = 0; tries < MOST_PLACES; tries++) {
    wf_cursor at = wf_pick_gap(picker, sketch);
    if (wf_cursor_thread(&at)->statements.count &&
        rewrite->apply(at, wf_random_below(picker.random, rewrite->variants)))
      return true;
  }
  return false;
}

// Few programs have a barrier, a cmpxchg or a flag to spin on. The rewrites
// that need one are favoured, or the others would crowd them out.
void wf_rewrite_at_random(wf_picker picker, wf_sketch sketch) {
  int weights[WF_COUNT(rewrites)], left = 0;
  for (int i = 0; i < WF_COUNT(rewrites); i++) {
    weights[i] =
        wf_weight_if(picker, rewrites[i]->feature, i < RARELY_POSSIBLE ? 4 : 1);
    left += weights[i] > 0;
  }
  for (; left > 0; left--) {
    int index = wf_pick_weighted(picker, weights, WF_COUNT(rewrites));
    if (apply_somewhere(picker, sketch, rewrites[index]))
      return;
    weights[index] = 0;
  }
}
