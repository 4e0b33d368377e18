// What the wait checker says about one function.
#ifndef WF_VERDICT_HAZARD_H
#define WF_VERDICT_HAZARD_H

#include "isa/assembly.h"

typedef enum wf_hazard_kind {
  WF_HAZARD_READ_AFTER_WRITE,
  WF_HAZARD_WRITE_AFTER_WRITE,
  WF_HAZARD_WRITE_AFTER_READ,
  WF_HAZARD_LDS_AFTER_DMA,
  WF_HAZARD_PENDING_AT_RETURN,
  // gfx1250: an atomic is issued while an earlier access could still be
  // replayed, which would replay the atomic too.
  WF_HAZARD_REPLAY,
  // MSG_DEALLOC_VGPRS has freed a register that is used, or frees the scratch
  // that a store has yet to write.
  WF_HAZARD_USE_AFTER_DEALLOC,
  WF_HAZARD_SCRATCH_AT_DEALLOC,
  // LDS is overwritten before a read of it, or a DMA touches it before a store.
  WF_HAZARD_LDS_AFTER_READ,
  WF_HAZARD_LDS_AFTER_WRITE,
  // An access is in flight at a barrier that cannot be backed off.
  WF_HAZARD_PENDING_AT_BARRIER,
  // The rest are between waves, and so are only ever possible.
  WF_HAZARD_LDS_ACROSS_BARRIER,
  WF_HAZARD_STORE_AFTER_WRITE_BACK,
  WF_HAZARD_SIGNAL_WITHOUT_WAIT,
  WF_HAZARD_WAIT_WITHOUT_SIGNAL,
  WF_HAZARD_KIND_COUNT
} wf_hazard_kind;

typedef struct wf_hazard {
  wf_hazard_kind kind;
  // Addresses that may or may not overlap, or a producer in inline
  // assembly, whose waits are its author's business.
  bool possible;
  int producer, consumer; // instructions; -1 is the function's caller
  // Of WF_HAZARD_LDS_ACROSS_BARRIER, whose consumer is the barrier: the access
  // that another wave makes after it.
  int rival;
  const char *resource; // "v1", "scc", "LDS", "scratch", "memory"
  // The class of the producer, in one stable word: "load", "sample", "dma".
  const char *producer_class;
  WF_LIST(int) path; // from producer to consumer: both, and the branches taken
  // The weakest wait before the consumer that removes it; empty if none does.
  wf_wait repair;
} wf_hazard;

typedef struct wf_wait_report {
  WF_LIST(wf_hazard) hazards; // in the order of their consumers
  const char *not_checked;    // why the function could not be checked, or NULL
  int not_checked_at;         // the instruction
} wf_wait_report;

// One stable word: "read-after-write".
const char *wf_hazard_kind_name(wf_hazard_kind kind);
const char *wf_hazard_verb(wf_hazard_kind kind); // "overwrites"
const char *wf_hazard_producer(wf_arena *arena,
                               const wf_hazard *hazard); // "LDS access"
const char *wf_hazard_signature(wf_arena *arena, const wf_hazard *hazard);
// One sentence, of which `subject` is the subject.
const char *wf_hazard_summary(wf_arena *arena, const wf_hazard *hazard,
                              const char *subject);

#endif
