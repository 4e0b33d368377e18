// What the wait checker says about one function.
#ifndef WF_VERDICT_HAZARD_H
#define WF_VERDICT_HAZARD_H

#include "isa/assembly.h"

typedef struct wf_hazard {
  enum {
    WF_HAZARD_READ_AFTER_WRITE,
    WF_HAZARD_WRITE_AFTER_WRITE,
    WF_HAZARD_WRITE_AFTER_READ,
    WF_HAZARD_LDS_AFTER_DMA,
    WF_HAZARD_PENDING_AT_RETURN,
  } kind;
  bool possible;          // LDS addresses that may or may not overlap
  int producer, consumer; // instructions; -1 is the function's caller
  const char *resource;   // "v1", "scc", "LDS"
  // The class of the producer, in one stable word: "load", "sample", "dma".
  const char *producer_class;
  WF_LIST(int) path; // from producer to consumer: both, and the branches taken
  wf_wait repair;    // the weakest wait before the consumer that removes it
} wf_hazard;

typedef struct wf_wait_report {
  WF_LIST(wf_hazard) hazards;
  const char *not_checked; // why the function could not be checked, or NULL
  int not_checked_at;      // the instruction
} wf_wait_report;

#endif
