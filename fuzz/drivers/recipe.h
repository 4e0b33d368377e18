// A fuzzer's input that stands for a batch of kernels, which are too large to
// be inputs themselves. Coverage then tells it which swarms to draw from again.
// A recipe means something only to this build, so no campaign keeps one.
#ifndef WF_DRIVERS_RECIPE_H
#define WF_DRIVERS_RECIPE_H

#include "drivers/settings.h"

typedef struct wf_recipe {
  uint64_t swarm;   // the seed of its target, flags and instructions
  uint64_t kernels; // the seed of what is made of those
} wf_recipe;

bool wf_read_recipe(wf_bytes input, wf_recipe *recipe);
const char *wf_recipe_text(wf_arena *arena, wf_recipe recipe);

#endif
