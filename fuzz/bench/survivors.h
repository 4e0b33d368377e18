// Why no program can show some weakenings of the design `sound`, as
// corpus/mutation/survivors.yaml says of each.
#ifndef WF_BENCH_SURVIVORS_H
#define WF_BENCH_SURVIVORS_H

#include "bench/mutation.h"

typedef struct wf_survivor_reason {
  const char *name, *explanation;
  bool changes_code; // if not, it explains no mutant that changed a program
} wf_survivor_reason;

typedef struct wf_survivor {
  const char *mutant; // its description
  wf_target target;
  int reason;
} wf_survivor;

typedef struct wf_survivors {
  WF_LIST(wf_survivor_reason) reasons;
  WF_LIST(wf_survivor) listed;
} wf_survivors;

#define WF_SURVIVORS_FILE "corpus/mutation/survivors.yaml"

bool wf_read_survivors(wf_arena *arena, const char *path,
                       wf_survivors *survivors, wf_error *error);
// Whether it is listed for the target's family and mode.
bool wf_survives_on(const wf_survivor *survivor, const wf_target *target);
// The index of the reason why the mutant has survived, or -1.
int wf_reason_for(const wf_survivors *survivors, const wf_target *target,
                  const wf_mutant_fate *fate);

#endif
