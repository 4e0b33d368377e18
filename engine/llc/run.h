// What came of one run of llc.
#ifndef WF_LLC_RUN_H
#define WF_LLC_RUN_H

#include <stdbool.h>

typedef enum wf_llc_status {
  WF_LLC_DONE,
  WF_LLC_UNSUPPORTED, // it lacks the processor, a feature, a flag or an
                      // intrinsic
  WF_LLC_CRASHED,     // or rejected the input
  WF_LLC_HUNG,
  WF_LLC_UNREADABLE,
  WF_LLC_NOT_STARTED, // the system would not run it
  WF_LLC_OUT_OF_TIME, // the deadline came first
} wf_llc_status;

typedef struct wf_llc_run {
  wf_llc_status status;
  const char *reason; // one line, unless it is done
  const char *output, *errors;
  double cpu_seconds;
  // It is unsupported only because some function uses an intrinsic.
  bool lacks_intrinsic;
} wf_llc_run;

#endif
