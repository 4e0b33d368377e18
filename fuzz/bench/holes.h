// Cutting narrow holes into the rules of a proved design, to see that the proof
// finds them.
#ifndef WF_BENCH_HOLES_H
#define WF_BENCH_HOLES_H

#include "rules/design.h"

#include <stdio.h>

typedef struct wf_hole_tally {
  int refuted, harmless, undecided;
  int contradicted; // not refuted, and yet unsound on a random program
  int64_t searched; // random programs that such holes changed
} wf_hole_tally;

// A hole takes the instructions with up to four given attributes out of one
// rule. Only holes that change some code are counted. Each that is not refuted
// is logged, and meets `searches` random programs into which a statement that
// it changes is put.
void wf_cut_holes(const wf_design *design, const wf_target *target, int holes,
                  int searches, uint64_t seed, FILE *log, wf_hole_tally *tally);

#endif
