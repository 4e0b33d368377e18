// What a verification is asked to do.
#ifndef WF_VERIFY_OPTIONS_H
#define WF_VERIFY_OPTIONS_H

#include "search/pool.h"

typedef enum wf_verify_mode {
  WF_VERIFY_ALONE,
  WF_VERIFY_AGAINST_BASELINE, // two designs, or two llcs
  WF_VERIFY_PATCH,            // an llc against the design that it implements
} wf_verify_mode;

typedef struct wf_verify_options {
  wf_verify_mode mode;
  wf_backend_options subject;
  wf_backend_options other; // the baseline, or the patch's design
  wf_targets targets;
  wf_judge_options judge;
  double seconds; // 0 for no limit
  uint64_t runs;  // on each target after the corpus; 0 for no limit
  uint64_t seed;
  int bound; // threads in a cycle
  int jobs;
  int llvm_major; // wf_verify sets it: the oldest llc's, or 0 with no llc
  bool fuzz;      // go on with random programs after the space
  bool prove;     // judge the class of prove/class.h in place of those two
  bool slack;     // and then decide each weakening of the design
  bool fail_fast; // stop at the first entry that fails the run
  bool
      regressions; // a design answers only for what is sound under its baseline
  // If it is not NULL, it is called ten times a second, and may stop the pool.
  // It is called once with no pool, before the slack is sought.
  void (*watch)(void *context, wf_pool *pool, const char *progress);
  void *context;
} wf_verify_options;

#endif
