// Lowering and screening a fuzzer's inputs, many at a time. The campaign judges
// again whatever is not sound, so this need only be quick.
#ifndef WF_DRIVERS_SCREEN_H
#define WF_DRIVERS_SCREEN_H

#include "campaign/steering.h"
#include "drivers/mutator.h"
#include "judge/judge.h"
#include "pipeline/backend.h"

typedef struct wf_screen wf_screen;

wf_screen *wf_new_screen(wf_error *error); // from the settings
void wf_free_screen(wf_screen *screen);
bool wf_screen_runs_llc(const wf_screen *screen);

// What the settings ask for.
typedef struct wf_screen_tools {
  wf_targets targets;
  wf_backend *backend;
  wf_judge_options judging;
  int shard, shards;
} wf_screen_tools;

const wf_screen_tools *wf_tools_of_screen(const wf_screen *screen);

// The place of the target that the input is judged for, or -1 if it is no
// program of this shard that a target runs.
int wf_target_of_input(const wf_screen *screen, wf_arena *scratch,
                       wf_bytes input);

typedef struct wf_screening {
  wf_notice notice; // its target is as above
  bool settled;     // sound, or not for this backend
  // Why a fuzz target that stands alone aborts on it, or NULL.
  const char *complaint;
  bool own_bug; // so that any does
  wf_steering_features features;
} wf_screening;

// Only the results lie in `arena`.
void wf_screen_inputs(wf_screen *screen, wf_arena *arena,
                      const wf_bytes *inputs, int count, wf_screening *results);

#endif
