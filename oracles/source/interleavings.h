// The outcomes of a large test, without a list of each one. The test must run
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
  WF_LIST(wf_two_way_read) reads; // the atomic ones first
  uint32_t *values;               // of the other slots
} wf_interleavings;

// False if the test is not of that kind, or outputs fewer atomic reads than
// `fewest`.
bool wf_plan_interleavings(wf_arena *arena, const wf_launch *launch, int fewest,
                           wf_interleavings *plan);
// As wf_source_outcomes, but only right about the outcomes in which each of the
// plan's reads has one of its two values: there, an undefined slot means
// either. It looks for no races.
bool wf_list_by_interleaving(wf_arena *arena, const wf_interleavings *plan,
                             const wf_source_options *options,
                             wf_allowed *allowed, wf_error *reason);

#endif
