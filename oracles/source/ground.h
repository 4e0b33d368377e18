// The sets and relations that a path fixes before any read has a source.
#ifndef WF_SOURCE_GROUND_H
#define WF_SOURCE_GROUND_H

#include "solver/relation.h"
#include "source/path.h"
#include "verdict/assumptions.h"

// The part of the ground that orders data in a set of address spaces.
typedef struct wf_view {
  wf_relation *accesses; // in those spaces
  wf_relation *seq_cst;  // accesses and fences that share its total order
  // From a release to each write that can carry it, and from a read to each
  // acquire that it can serve. The loose ones take no notice of one-as.
  wf_relation *release, *acquire, *loose_release, *loose_acquire;
  wf_relation *barrier; // from a release fence to an acquire fence
} wf_view;

// What makes a write to a global available, or visible.
typedef struct wf_availability {
  wf_relation *exempt; // initial writes and LDS accesses, which need neither
  wf_relation *scoped; // atomic, av or volatile: it does so for its own cell
  wf_relation *releases, *acquires; // that are not av(none)
  wf_relation *holds;  // the first's instance of its scope holds the second
  wf_relation *within; // and lies within the second's
  wf_relation *at_least[WF_SCOPE_COUNT]; // the events of that scope or wider
  wf_relation *same_instance[WF_SCOPE_COUNT];
} wf_availability;

typedef struct wf_ground {
  wf_algebra *algebra;
  wf_relation *reads, *writes, *fences;
  wf_relation *atomic, *monotonic; // unordered or monotonic, and stronger
  wf_relation *po;
  // As much of po as is happens-before, which is all but some DMA pairs; and
  // each initial write before its cell's accesses.
  wf_relation *sequenced;
  wf_relation *same_cell, *same_thread; // each lane is a thread
  wf_relation *same_access;             // the two words of a b64 atomic
  wf_relation *inclusive; // atomic, and each scope holds the other's thread
  wf_relation *earlier;   // by number, within a cell
  wf_relation *data;      // from a read to each write computed from it
  // Global and local have views of their own only if a tag or one-as is used.
  bool spaces_differ;
  wf_view both, global, local;
  wf_availability availability; // all NULL without av and av(none)
} wf_ground;

wf_ground wf_path_ground(const wf_launch *launch, const wf_source_path *path,
                         wf_assumptions assumptions);

#endif
