// A random member of an idiom, within the swarm's features.
#include "generate/shapes.h"

#include "generate/decorate.h"
#include "generate/idiom.h"

enum { MOST_TRIES = 8, NO_IDIOM_WEIGHT = 100 };

static const struct {
  const wf_idiom *idiom;
  wf_feature feature;
  int threads, weight;
} idioms[] = {
    {&wf_two_marks, WF_FEATURE_ASYNC, 1, 50},
    {&wf_three_marks, WF_FEATURE_ASYNC, 1, 80},
    {&wf_copy_pipelines, WF_FEATURE_ASYNC, 1, 15},
    {&wf_fenced_copies, WF_FEATURE_DMA, 1, 6},
    {&wf_update_runs, WF_FEATURE_RMW, 1, 6},
    {&wf_wave_counts, WF_FEATURE_LANES, 1, 15},
    {&wf_locks, WF_FEATURE_SPIN, 2, 10},
    {&wf_grid_barriers, WF_FEATURE_SPIN, 2, 4},
};

#define OF(name) WF_FEATURE_BIT(WF_FEATURE_##name)

// Some features come with an idiom, whether the swarm has them or not.
static bool keeps_to(const wf_swarm *swarm, const wf_program *program) {
  uint64_t used = wf_program_features(program);
  uint64_t incidental = OF(ONE_THREAD) | OF(TWO_THREADS) | OF(MIXED_SCOPES) |
                        OF(NARROW_SCOPE) | OF(FENCE) | OF(SILENT_RMW) |
                        OF(MANY_ARRAYS) | OF(ARRAY) | OF(ARITHMETIC) |
                        (used & (OF(DMA) | OF(ASYNC)) ? OF(LDS) : 0);
  return !(used & ~swarm->features & ~incidental);
}

bool wf_random_idiom(wf_arena *arena, wf_picker picker, int threads,
                     wf_cursor *gap) {
  enum { NONE = WF_COUNT(idioms) };
  int weights[NONE + 1] = {[NONE] = NO_IDIOM_WEIGHT};
  for (int i = 0; i < NONE; i++)
    if (idioms[i].threads == threads)
      weights[i] = wf_weight_if(picker, idioms[i].feature, idioms[i].weight);
  int index = wf_pick_weighted(picker, weights, NONE + 1);
  for (int tries = 0; index != NONE && tries < MOST_TRIES; tries++) {
    const wf_idiom *idiom = idioms[index].idiom;
    wf_sketch sketch = wf_new_sketch(arena, idiom->name);
    if (idiom->write(sketch, wf_random_below(picker.random, idiom->codes)) &&
        keeps_to(picker.swarm, sketch.program)) {
      *gap = wf_pick_gap(picker, sketch);
      return true;
    }
  }
  return false;
}
