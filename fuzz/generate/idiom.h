// Families of programs that are no cycle of two accesses to a thread. Each
// numbers its members, so that the space can list them and the generator can
// draw one.
#ifndef WF_GENERATE_IDIOM_H
#define WF_GENERATE_IDIOM_H

#include "generate/sketch.h"

typedef struct wf_idiom {
  int codes;
  // False if no member has this code. A target may not run the program.
  bool (*write)(wf_sketch sketch, int code);
  const char *name; // of its programs
} wf_idiom;

// idiom_marks.c. Asynchronous copies and marks, a wait for all but the last few
// marks, and reads of what that completes.
extern const wf_idiom wf_two_marks, wf_three_marks, wf_copy_pipelines;
// idiom_wave.c
extern const wf_idiom wf_fenced_copies, wf_update_runs, wf_wave_counts;
// idiom_locks.c
extern const wf_idiom wf_locks, wf_grid_barriers;

#endif
