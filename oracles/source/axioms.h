// The source model of one path: its unknowns, its axioms, and what follows.
#ifndef WF_SOURCE_AXIOMS_H
#define WF_SOURCE_AXIOMS_H

#include "solver/relation.h"
#include "source/allowed.h"
#include "source/path.h"

typedef struct wf_source_model {
  wf_algebra *algebra;
  // An execution gives each atomic read one write in `rf` or puts it in
  // `unsourced`, and holds each pair of the bound of `co` one way round.
  wf_relation *rf, *unsourced, *co;
  WF_LIST(wf_constraint) axioms;
  wf_relation *mo;
  wf_relation *racing; // the reads that give undef
  // From the write whose value each read gives, or would give but for a race.
  wf_relation *source;
  wf_relation *overwritten; // the writes that are not the last in their cell
  wf_relation *contested;   // the writes that leave their cell undefined
} wf_source_model;

wf_source_model wf_path_model(const wf_launch *launch,
                              const wf_source_path *path,
                              const wf_source_options *options);
// NULL past the last.
const char *wf_source_axiom_name(int index);

#endif
