// What follows from a search's options, and their defaults.
#include "search/options.h"

#include <assert.h>
#include <math.h>
#include <sched.h>

static_assert(WF_LIST_COUNT <= 8 * sizeof(wf_lists), "a bit for each list");

wf_list wf_unsound_list(const wf_search_options *options,
                        wf_soundness baseline) {
  if (baseline == WF_UNSOUND)
    return WF_LIST_SHARED;
  return baseline == WF_SOUND || wf_list_fails(options, WF_LIST_SHARED)
             ? WF_LIST_UNSOUND
             : WF_LIST_UNPAIRED;
}

// Z3 costs far less beside llc than beside the engine. One hard case must not
// hold up a search.
wf_judge_options wf_search_judge_options(wf_judge_options judge, bool for_llc,
                                         double seconds) {
  if (!judge.recheck_period)
    judge.recheck_period = for_llc ? 200 : 2000;
  if (judge.seconds <= 0)
    judge.seconds = seconds > 0 ? fmin(10, 3 + seconds / 20) : 20;
  return judge;
}

int wf_available_cores(void) {
  cpu_set_t cores;
  int count =
      sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
  return count < WF_MAX_JOBS ? count : WF_MAX_JOBS;
}
