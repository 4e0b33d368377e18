// Which blocks of a control-flow graph come before which, and their loops.
#ifndef WF_PAIRS_ORDER_H
#define WF_PAIRS_ORDER_H

#include "base/bits.h"
#include "graph/open.h"

enum { WF_NO_LOOP = -1 };

// Block 0 is the entry.
typedef struct wf_block_order {
  int count;
  const wf_indexes *successors;
  wf_indexes sorted; // the reachable blocks, in reverse postorder
  int *rank;         // among those, or -1
  // The rest is filled in by wf_find_reach.
  bool irreducible;
  wf_bits *reached, *ahead; // by one edge or more; by no back edge
  int *loop;                // the header of the innermost one, or WF_NO_LOOP
  int *outer_loop;          // of a header
} wf_block_order;

typedef struct wf_flow_spot {
  int block, index;
} wf_flow_spot;

wf_block_order wf_sort_blocks(wf_arena *arena, const wf_indexes *successors,
                              int count);
// Its memory grows with the square of the blocks.
void wf_find_reach(wf_arena *arena, wf_block_order *order);

// Whether `b` can follow `a` within one trip of each loop around both.
bool wf_is_ahead(const wf_block_order *order, wf_flow_spot a, wf_flow_spot b);
bool wf_reaches(const wf_block_order *order, wf_flow_spot a, wf_flow_spot b);
// How many loops hold both.
int wf_loops_around(const wf_block_order *order, wf_flow_spot a,
                    wf_flow_spot b);

#endif
