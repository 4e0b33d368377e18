// Giving points to events. Two things that the model holds to be simultaneous
// share a point.
#include "hardware/points.h"

#include <assert.h>

typedef struct assigner {
  wf_arena *arena;
  const wf_machine *machine;
  const wf_launch *launch;
  const wf_events *events;
  wf_points points;
} assigner;

static int new_point(assigner *a) {
  return a->points.count++;
}

static bool is_fine_grained(const assigner *a, int access) {
  return wf_is_fine_grained(a->machine, a->launch,
                            a->events->accesses.items[access].cell);
}

// Gives the access its points from level `first` up.
static void fill_levels(assigner *a, int access, int first) {
  int *at = a->points.accesses[access].at;
  for (int k = first; k <= a->machine->root; k++)
    at[k] = k == a->machine->root && is_fine_grained(a, access) ? at[k - 1]
                                                                : new_point(a);
}

static void finish_at(wf_event_points *points, int point) {
  points->finish[points->finish_count++] = point;
}

static void assign_lds(assigner *a, const wf_event *event,
                       wf_event_points *points) {
  int point = new_point(a);
  if (event->read >= 0)
    a->points.accesses[event->read].at[0] = point;
  if (event->write >= 0)
    a->points.accesses[event->write].at[0] = point;
  finish_at(points, point);
}

static void assign_global(assigner *a, const wf_event *event,
                          wf_event_points *points) {
  wf_access_points *accesses = a->points.accesses;
  int first = event->read >= 0 ? event->read : event->write;
  accesses[first].at[0] = points->arrival;
  fill_levels(a, first, 1);
  int last = event->kind == WF_EVENT_STORE ? event->level : a->machine->root;
  for (int k = event->level; k <= last; k++)
    finish_at(points, accesses[first].at[k]);
  // An atomic's halves travel together as far as the level that performs it.
  if (event->kind == WF_EVENT_ATOMIC && event->write >= 0) {
    accesses[event->write] = accesses[event->read];
    fill_levels(a, event->write, event->level + 1);
  }
}

// A copy is finished when its write is.
static void assign_copy(assigner *a, const wf_event *event,
                        wf_event_points *points) {
  int *read = a->points.accesses[event->read].at;
  int *write = a->points.accesses[event->write].at;
  bool from_lds = a->events->accesses.items[event->read].lds;
  read[0] = from_lds ? new_point(a) : points->arrival;
  if (!from_lds)
    fill_levels(a, event->read, 1);
  write[0] = new_point(a);
  if (from_lds)
    fill_levels(a, event->write, 1);
  finish_at(points, write[from_lds ? event->level : 0]);
}

static void assign_cache_action(assigner *a, const wf_event *event,
                                wf_event_points *points) {
  const wf_machine *machine = a->machine;
  wf_cache_action action = event->action;
  points->at[0] = points->invalidation = points->arrival;
  if (action.invalidates >> machine->l2_level &&
      !wf_machine_assumes(machine, WF_ASSUME_INVALIDATE_IN_ORDER)) {
    points->invalidation = new_point(a);
    finish_at(points, points->invalidation);
  }
  if (action.writes_back_to &&
      wf_machine_assumes(machine, WF_ASSUME_WRITEBACK_FOLLOWS_READS))
    points->at[0] = new_point(a);
  for (int k = 1; k <= action.writes_back_to; k++)
    points->at[k] = new_point(a);
  finish_at(points, points->at[action.writes_back_to]);
}

static bool is_untorn(const assigner *a, int index) {
  return index < a->events->events.count &&
         a->events->events.items[index].untorn;
}

// Words that are not torn apart have their points together or not at all.
static bool is_live(const assigner *a, int index, const bool *asked_about) {
  const wf_cell_access *accesses = a->events->accesses.items;
  while (is_untorn(a, index))
    index--;
  do {
    const wf_event *event = &a->events->events.items[index];
    if ((event->read >= 0 && asked_about[accesses[event->read].cell]) ||
        (event->write >= 0 && asked_about[accesses[event->write].cell]))
      return true;
  } while (is_untorn(a, ++index));
  return false;
}

static void share_points(assigner *a, int index) {
  const wf_event *event = &a->events->events.items[index];
  wf_access_points *accesses = a->points.accesses;
  assert(event->first < index && (event->read < 0) == (event[-1].read < 0) &&
         (event->write < 0) == (event[-1].write < 0));
  a->points.events[index] = a->points.events[index - 1];
  if (event->read >= 0)
    accesses[event->read] = accesses[event[-1].read];
  if (event->write >= 0)
    accesses[event->write] = accesses[event[-1].write];
}

static void assign_own_points(assigner *a, int index, bool live) {
  const wf_event *event = &a->events->events.items[index];
  wf_event_points *points = &a->points.events[index];
  bool alone = event->first == index && (index + 1 == a->events->events.count ||
                                         event[1].first != index);
  points->start = event->first == index ? new_point(a) : points[-1].start;
  points->arrival = points->issue =
      alone || !live ? points->start : new_point(a);
  if (!live && event->kind != WF_EVENT_CACHE)
    return;
  if (!event->lds && !event->scalar &&
      !wf_machine_assumes(a->machine, WF_ASSUME_ISSUE_ORDER))
    points->arrival = new_point(a);
  if (event->kind == WF_EVENT_CACHE)
    assign_cache_action(a, event, points);
  else if (event->kind == WF_EVENT_DMA)
    assign_copy(a, event, points);
  else if (event->lds)
    assign_lds(a, event, points);
  else
    assign_global(a, event, points);
}

static void assign_event(assigner *a, int index, const bool *asked_about) {
  const wf_event *event = &a->events->events.items[index];
  bool live = is_live(a, index, asked_about);
  if (event->untorn)
    share_points(a, index);
  else
    assign_own_points(a, index, live);
  if (live && event->read >= 0)
    *WF_PUSH(a->arena, &a->points.live) = event->read;
  if (live && event->write >= 0)
    *WF_PUSH(a->arena, &a->points.live) = event->write;
}

wf_points wf_assign_points(wf_arena *arena, const wf_traced_launch *subject,
                           const wf_events *events,
                           const wf_questions *questions) {
  bool *asked_about = WF_NEW(arena, bool, subject->launch->slots.count);
  for (int i = 0; i < questions->claims.count; i++) {
    const wf_claim *claim = &questions->claims.items[i];
    if (claim->read >= 0)
      asked_about[events->accesses.items[claim->read].cell] = true;
    if (claim->write >= 0)
      asked_about[events->accesses.items[claim->write].cell] = true;
  }
  assigner a = {
      arena, &subject->machine, subject->launch, events,
      (wf_points){
          .events = WF_NEW(arena, wf_event_points, events->events.count),
          .accesses = WF_NEW(arena, wf_access_points, events->accesses.count)}};
  for (int i = 0; i < events->events.count; i++)
    assign_event(&a, i, asked_about);
  return a.points;
}
