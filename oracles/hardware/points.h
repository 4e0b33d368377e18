// The points in time that the axioms put in order.
#ifndef WF_HARDWARE_POINTS_H
#define WF_HARDWARE_POINTS_H

#include "hardware/placement.h"
#include "hardware/questions.h"

typedef struct wf_event_points {
  int start; // of its instruction; the issue itself if that has no other event
  int issue;
  int arrival; // at the CU's cache; the issue itself under issue-order
  int at[WF_MAX_LEVELS]; // a write-back's passing of each level
  int invalidation;      // when an invalidate acts
  // The points that have passed once the event counts as complete.
  int finish[WF_MAX_LEVELS], finish_count;
} wf_event_points;

// For a write, at[k] is its arrival at level k. For a read, it is when the
// value that the read returns was taken from level k. LDS has the one point
// at[0].
typedef struct wf_access_points {
  int at[WF_MAX_LEVELS];
} wf_access_points;

typedef struct wf_points {
  int count;
  wf_event_points *events;
  wf_access_points *accesses;
  // The accesses that have points. No question is about the cells of the
  // others, which can therefore be taken to finish as they issue.
  WF_LIST(int) live;
} wf_points;

wf_points wf_assign_points(wf_arena *arena, const wf_traced_launch *subject,
                           const wf_events *events,
                           const wf_questions *questions);

// The lowest level that two accesses to one cell both pass.
static inline int wf_meeting_level(const wf_events *events,
                                   wf_placement placement, int a, int b) {
  const wf_cell_access *accesses = events->accesses.items;
  const wf_event *first = &events->events.items[accesses[a].event];
  const wf_event *second = &events->events.items[accesses[b].event];
  if (accesses[a].lds)
    return 0;
  int level = wf_shared_level(placement, first->thread, second->thread);
  // The scalar cache stands beside level 0, and is not coherent with it.
  return level == 0 && (first->scalar || second->scalar) ? 1 : level;
}

#endif
