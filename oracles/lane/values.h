// The values that a read must try: what each thread has been seen to write to
// each cell. Private to this room.
//
// The sets grow to a fixed point. Copies make no new values, but arithmetic
// does: two threads that each add 1 would feed each other for ever. So a value
// carries the length of the shortest chain of computed writes that makes it. No
// write depends on itself, so a chain that is longer than the number of such
// writes in the program is in no execution. Cells are counted in groups, so
// that the additions to one do not lengthen the chains allowed for another.
#ifndef WF_LANE_VALUES_H
#define WF_LANE_VALUES_H

#include "graph/launch.h"
#include "opcodes/word.h"

enum { WF_MAX_VALUES = 96 }; // that one read tries

typedef struct wf_written {
  uint32_t value;
  wf_history history; // `computed` only if every such write is
  int thread;
  int last_step; // the latest at which a run writes it
  bool by_dma;   // in some run
} wf_written;

typedef struct wf_cell_values {
  WF_LIST(wf_written) writes;
  int group;
} wf_cell_values;

typedef struct wf_value_sets {
  wf_arena *arena;
  wf_cell_values *of; // each slot
  // The most computed writes in one run, and the sum of those over the threads.
  int computed[WF_MAX_THREADS][WF_CHAIN_GROUPS], longest[WF_CHAIN_GROUPS];
} wf_value_sets;

typedef struct wf_candidates {
  struct {
    uint32_t value;
    wf_history history;
  } items[WF_MAX_VALUES];
  int count;
  bool overflowed;
} wf_candidates;

void wf_start_value_sets(wf_value_sets *sets, wf_arena *arena,
                         const wf_launch *launch);

typedef enum wf_news {
  WF_NO_NEWS,
  WF_NEWS_FOR_WRITER, // only its own earlier reads may have more to try
  WF_NEWS_FOR_ALL,
} wf_news;
wf_news wf_note_write(wf_value_sets *sets, int cell, wf_written write);
void wf_add_candidate(wf_candidates *candidates, uint32_t value,
                      wf_history history);

#endif
