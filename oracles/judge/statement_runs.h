// How often each of a thread's statements runs, as far as one run of its code
// shows.
#ifndef WF_JUDGE_STATEMENT_RUNS_H
#define WF_JUDGE_STATEMENT_RUNS_H

#include "lane/trace.h"

// Each count is a lower bound.
void wf_count_statement_runs(const wf_program *program, const wf_layout *layout,
                             int thread, const wf_run *traced,
                             int counts[WF_MAX_STATEMENTS]);

#endif
