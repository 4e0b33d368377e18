// The scoreboard: what is in flight on each counter, and how many operations
// were issued on that counter after it. It knows nothing of instructions.
#ifndef WF_WAITCNT_SCOREBOARD_H
#define WF_WAITCNT_SCOREBOARD_H

#include "rules/step.h"

enum { WF_OLDEST_MARK = 64 }; // a copy with more marks after it counts as this

// What an operation in flight can hold, on one line of numbers.
enum {
  WF_HELD_SGPRS = 0,
  WF_HELD_VGPRS = 256,
  WF_HELD_AGPRS = WF_HELD_VGPRS + 1024,
  WF_HELD_BY_FLAT = WF_HELD_AGPRS + 256, // marks an access on two counters
  WF_HELD_BY_COPY_IN, // these two, an asynchronous copy to LDS and from it
  WF_HELD_BY_COPY_OUT,
  WF_HELD_BY_TRAFFIC, // marks each wf_rule_traffic
                      // An asynchronous copy, by how many marks have come after
                      // it. So where paths
  // meet, their marks line up from the newest.
  WF_HELD_MARKS = WF_HELD_BY_TRAFFIC + WF_RULE_TRAFFIC_COUNT,
  WF_HELD_ARRAYS = WF_HELD_MARKS + WF_OLDEST_MARK + 1,
  WF_HELD_LAST = UINT16_MAX,
};

typedef struct wf_held {
  uint16_t first, last;
} wf_held;

typedef struct wf_in_flight {
  wf_held held;
  uint8_t counter;
  uint8_t younger; // the fewest on any path
  uint8_t paths;   // the ways by which it may write its registers, as bits
} wf_in_flight;

enum { WF_DMA_POSITIONS = 16 };

typedef struct wf_scoreboard {
  WF_LIST(wf_in_flight) entries;
  uint8_t depth[WF_COUNTER_COUNT]; // the most in flight on any path
  // Counters with something that completes out of order, and in order.
  uint16_t unordered, ordered;
  // For `join-dmas-by-position`: the LDS arrays in the order of their first
  // DMA, up to a 0. A join keeps those of the path that came first.
  uint16_t dma_arrays[WF_DMA_POSITIONS];
} wf_scoreboard;

void wf_count_operation(wf_scoreboard *board, wf_counter counter, bool ordered);
// Of the operation counted last on `counter`.
void wf_hold(wf_arena *arena, wf_scoreboard *board, wf_counter counter,
             wf_held held, unsigned paths);
void wf_retire(wf_scoreboard *board, wf_counter counter, int count);
void wf_count_mark(wf_scoreboard *board);

static inline bool wf_overlap(wf_held a, wf_held b) {
  return a.first <= b.last && b.first <= a.last;
}

bool wf_is_held(const wf_scoreboard *board, wf_held held, unsigned counters);
// Drops the counts that already hold.
void wf_relax_wait(const wf_scoreboard *board, wf_wait *wait);

void wf_copy_scoreboard(wf_arena *arena, wf_scoreboard *to,
                        const wf_scoreboard *from);
// Makes `board` cover `other` too. True if that could change a wait. Only a
// soft wait for more than zero can tell two depths apart, if neither is zero.
bool wf_join_scoreboards(wf_arena *arena, wf_scoreboard *board,
                         const wf_scoreboard *other, bool depth_matters);

#endif
