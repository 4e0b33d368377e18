// The class of programs that a proof covers. Each has one of a few shapes, with
// any statement at all in one place, and plain statements in the others.
// docs/designs.md lists the shapes.
//
// Only the strongest of the statements that the design lowers alike need to be
// tried (prove/kinds.h), so the class can be judged whole.
#ifndef WF_PROVE_CLASS_H
#define WF_PROVE_CLASS_H

#include "generate/space.h"
#include "prove/kinds.h"

#define WF_PROOF_CLASS                                                         \
  "every program of up to three waves, in one of the proof's shapes, that "    \
  "has any "                                                                   \
  "access, copy or fence whatever in one place and plain ones in the others"

// It never changes, so threads may share it.
typedef struct wf_proof_class {
  wf_stages stages; // one for each kind of shape
  int statements;   // that the target has
  int kinds;        // of those, the ones that are tried; they start the table
  const wf_bare_statement *table;
  const wf_outline *outlines;
  int size;
} wf_proof_class;

// `all` is from wf_list_statements.
wf_proof_class wf_make_proof_class(wf_arena *arena, wf_engine *engine,
                                   const wf_target *target,
                                   const wf_bare_statements *all);

static inline wf_program *
wf_class_program(wf_arena *arena, const wf_proof_class *class, int index) {
  return wf_fill_outline(arena, class->table, &class->outlines[index]);
}

#endif
