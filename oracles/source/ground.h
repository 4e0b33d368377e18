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

typedef struct wf_ground {
  wf_algebra *algebra;
  wf_relation *reads, *writes, *fences;
  wf_relation *atomic, *monotonic; // unordered or monotonic, and stronger
  wf_relation *po;
  // As much of po as is happens-before, which is all but some DMA pairs; and
  // each initial write before its cell's accesses.
  wf_relation *sequenced;
  wf_relation *same_cell, *same_thread;
  wf_relation *inclusive; // atomic, and each scope holds the other's thread
  wf_relation *earlier;   // by number, within a cell
  wf_relation *data;      // from a read to each write computed from it
  // Global and local have views of their own only if a tag or one-as is used.
  bool spaces_differ;
  wf_view both, global, local;
} wf_ground;

wf_ground wf_path_ground(const wf_launch *launch, const wf_source_path *path,
                         wf_assumptions assumptions);

#endif
