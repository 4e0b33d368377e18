// The last few small runs of llc. Reducing, explaining and exporting one test
// ask for the same output several times, and starting llc is most of its cost.
#ifndef WF_LLC_RUN_MEMO_H
#define WF_LLC_RUN_MEMO_H

#include "base/arena.h"
#include "llc/run.h"

#include <stdint.h>

// It serves one thread and one llc.
typedef struct wf_run_memo wf_run_memo;

wf_run_memo *wf_new_run_memo(void);
void wf_free_run_memo(wf_run_memo *memo);

uint64_t wf_key_of_run(const char *const *argv, const char *input);
// Copies the run into the arena. It cost nothing this time.
bool wf_recall_run(const wf_run_memo *memo, uint64_t key, wf_arena *arena,
                   wf_llc_run *run);
// Only one that is done is kept.
void wf_remember_run(wf_run_memo *memo, uint64_t key, const wf_llc_run *run);

#endif
