// One function's memory operations at one point of llc's pipeline, in the same
// terms for IR and for machine IR. Private to history.c.
#ifndef WF_LLC_SNAPSHOT_H
#define WF_LLC_SNAPSHOT_H

#include "llc/listing.h"

typedef enum wf_seen_kind {
  WF_SEEN_LOAD,
  WF_SEEN_STORE,
  WF_SEEN_UPDATE,
  WF_SEEN_DMA,
  WF_SEEN_FENCE,
  WF_SEEN_BARRIER,
  WF_SEEN_KIND_COUNT
} wf_seen_kind;

typedef struct wf_seen_operation {
  wf_seen_kind kind;
  wf_ordering ordering, failure_ordering;
  const char *scope;   // "" is the system's; NULL if the text does not say
  const char *address; // the pointer's name, or ""
  bool is_volatile, in_buffer, tagged;
  int line; // its label, or 0 if it has lost that
  int block;
  int identity; // the history's to fill in
} wf_seen_operation;

// What is wrong in a dump, whatever the source was.
typedef enum wf_flaw {
  WF_FLAW_FIXED_ADDRESS,
  WF_FLAW_SCALAR_JOIN,
  WF_FLAW_NO_LANES,
  WF_FLAW_POISON_FLAG,
  WF_FLAW_COUNT
} wf_flaw;

typedef struct wf_dump_snapshot {
  WF_LIST(wf_seen_operation) operations; // in layout order
  WF_LIST(wf_indexes) successors; // of each block; the first is the entry
  unsigned flaws;                 // a bit for each
  bool is_machine;
} wf_dump_snapshot;

// The text from `start` to `end` is a whole module of IR, or a dump of machine
// IR. False if it does not hold the function.
bool wf_take_snapshot(wf_arena *arena, const char *start, const char *end,
                      const char *function, wf_dump_snapshot *snapshot);

#endif
