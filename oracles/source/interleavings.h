// What a large test forbids, without a list of its outcomes. The test must run
// straight through, each shared word must be written once, and what is read
// from it must only be output.
#ifndef WF_SOURCE_INTERLEAVINGS_H
#define WF_SOURCE_INTERLEAVINGS_H

#include "source/allowed.h"

// A register that shows a read, and the two values that the read can have.
typedef struct wf_two_way_read {
  int slot;
  uint32_t initial, written;
  int read, write; // events
} wf_two_way_read;

typedef struct wf_interleavings {
  const wf_launch *launch;
  const struct wf_source_path *path;
  WF_LIST(wf_two_way_read) reads;
  wf_outcome others; // the slots that show no read; the rest are undefined
} wf_interleavings;

// False if the test is not of that kind, or has fewer atomic loads than
// `fewest`.
bool wf_plan_interleavings(wf_arena *arena, const wf_launch *launch, int fewest,
                           wf_interleavings *plan);

typedef enum wf_listing_status {
  WF_LISTED,
  WF_TOO_MANY_PATTERNS,
  WF_LISTING_FAILED, // with a reason
} wf_listing_status;

// Among the outcomes that fit the plan, those that match one of the `patterns`
// are forbidden, and no others.
wf_listing_status wf_list_forbidden_patterns(wf_arena *arena,
                                             const wf_interleavings *plan,
                                             const wf_source_options *options,
                                             wf_outcomes *patterns,
                                             wf_error *reason);
// True of the outcomes that match the pattern.
wf_proposition wf_matching(wf_arena *arena, const wf_launch *launch,
                           wf_outcome pattern);

#endif
