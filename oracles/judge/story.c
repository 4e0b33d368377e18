// A sentence for each event. The execution has been simplified, so whatever is
// still late or stale in it is needed for the bad result, and is told.
#include "judge/story.h"

typedef struct teller {
  wf_arena *arena;
  const wf_traced_launch *subject;
  const wf_execution *execution;
  const wf_events *events;
  const wf_points *points;
  const wf_lane_run *const *runs; // NULL if no outcome is in question
  wf_text sentence;
  wf_telling telling;
} teller;

static int time_of(const teller *t, int point) {
  return t->execution->order.rank[point];
}

static int time_at(const teller *t, int access, int level) {
  return time_of(t, t->points->accesses[access].at[level]);
}

static const wf_event *event_of(const teller *t, int access) {
  return &t->events->events.items[t->events->accesses.items[access].event];
}

static const char *level_name(const teller *t, int level) {
  return t->subject->machine.level_names[level];
}

static const char *location_name(const teller *t, int access) {
  const wf_launch *launch = t->subject->launch;
  int cell = t->events->accesses.items[access].cell;
  const wf_object *object = wf_object_of_cell(launch, cell);
  return object->is_array
             ? wf_format(t->arena, "%s[%d]", object->name,
                         launch->slots.items[cell].offset / WF_WORD_BYTES)
             : object->name;
}

// "data=1", or "data" where no value is in question.
static const char *value_text(const teller *t, int access) {
  if (!t->runs)
    return location_name(t, access);
  uint32_t value =
      t->events->accesses.items[access].writes
          ? wf_access_value(t->events, t->runs, access)
          : wf_value_seen(t->subject->launch, t->execution, access);
  return wf_format(t->arena, "%s=%d", location_name(t, access), (int32_t)value);
}

// Whether `access` comes before a rival write that had been issued by then.
static bool overtakes(const teller *t, int access, int write) {
  const wf_cell_access *accesses = t->events->accesses.items;
  return accesses[write].writes &&
         accesses[access].cell == accesses[write].cell &&
         accesses[access].event != accesses[write].event &&
         wf_comes_first(t->execution, access, write) &&
         time_of(t, t->points->events[accesses[write].event].issue) <
             time_of(t, t->points->events[accesses[access].event].issue);
}

static int meeting_level(const teller *t, int a, int b) {
  return wf_meeting_level(t->events, t->execution->encoding.placement, a, b);
}

// The level whose old line answered the read, or -1.
static int stale_level(const teller *t, int read, int meeting) {
  int issued = time_at(t, read, 0);
  for (int k = event_of(t, read)->level; k < meeting; k++)
    if (time_at(t, read, k + 1) < issued ||
        time_at(t, read, k + 1) < time_at(t, read, k))
      return k;
  return -1;
}

static void tell_staleness(teller *t, int read) {
  for (int i = 0; i < t->points->live.count; i++) {
    int write = t->points->live.items[i];
    if (!overtakes(t, read, write))
      continue;
    int meeting = meeting_level(t, read, write);
    int level = stale_level(t, read, meeting);
    if (level < 0)
      continue;
    const char *cache = level == 0 && event_of(t, read)->scalar
                            ? "the scalar cache"
                            : level_name(t, level);
    t->telling.cache = wf_format(t->arena, "stale in %s", cache);
    wf_appendf(&t->sentence,
               " The line is stale in %s: it was filled before P%d's write "
               "reached %s.",
               cache, event_of(t, write)->thread, level_name(t, meeting));
    return;
  }
}

static void tell_source(teller *t, int read) {
  int write =
      wf_write_seen(t->execution, t->events->accesses.items[read].cell, read);
  if (write < 0)
    wf_append(&t->sentence, ", the initial value");
  else if (event_of(t, write)->thread == event_of(t, read)->thread)
    wf_append(&t->sentence, ", from its own write");
  else
    wf_appendf(&t->sentence, ", from P%d's write", event_of(t, write)->thread);
}

static void tell_lateness(teller *t, int write) {
  for (int i = 0; i < t->points->live.count; i++) {
    int other = t->points->live.items[i];
    if (!overtakes(t, other, write))
      continue;
    bool reads = !t->events->accesses.items[other].writes;
    int meeting = meeting_level(t, other, write);
    if (reads && stale_level(t, other, meeting) >= 0)
      continue;
    int level = meeting - 1;
    while (level > 0 && time_at(t, write, level) > time_at(t, other, meeting))
      level--;
    t->telling.cache =
        level < event_of(t, write)->level || level < 0
            ? wf_format(t->arena, "still queued for %s",
                        t->events->accesses.items[write].lds
                            ? "LDS"
                            : level_name(t, level + 1))
            : wf_format(t->arena, "still dirty in %s", level_name(t, level));
    wf_appendf(&t->sentence, " The write is %s when P%d %s %s.",
               t->telling.cache, event_of(t, other)->thread,
               reads ? "reads" : "writes", location_name(t, other));
    return;
  }
}

static void tell_access(teller *t, const wf_event *event) {
  wf_text *sentence = &t->sentence;
  const char *read = event->read < 0 ? NULL : value_text(t, event->read);
  const char *write = event->write < 0 ? NULL : value_text(t, event->write);
  if (!read) {
    t->telling.label = wf_format(t->arena, "W %s", write);
    wf_appendf(sentence, "stores %s", write);
  } else {
    const char *verb = event->kind == WF_EVENT_DMA      ? "DMA"
                       : event->kind == WF_EVENT_ATOMIC ? "RMW"
                                                        : "R";
    t->telling.label =
        write ? wf_format(t->arena, "%s %s, W %s", verb, read, write)
              : wf_format(t->arena, "%s %s", verb, read);
    wf_appendf(sentence, "%s %s",
               event->kind == WF_EVENT_DMA      ? "starts a DMA that reads"
               : event->kind == WF_EVENT_ATOMIC ? "atomically reads"
                                                : "loads",
               read);
    tell_source(t, event->read);
    if (write)
      wf_appendf(sentence, ", and writes %s", write);
  }
  wf_append(sentence, ".");
  if (read && !t->events->accesses.items[event->read].lds)
    tell_staleness(t, event->read);
  if (write)
    tell_lateness(t, event->write);
}

static void tell_cache_action(teller *t, wf_cache_action action) {
  wf_text label = {.arena = t->arena};
  if (action.writes_back_to)
    wf_appendf(&label, "write-back to %s",
               level_name(t, action.writes_back_to));
  const char *separator =
      label.length ? " and invalidate of " : "invalidate of ";
  for (int k = 0; action.invalidates >> k; k++) {
    if (!(action.invalidates >> k & 1))
      continue;
    wf_appendf(&label, "%s%s", separator,
               k == 0 && action.scalar ? "the scalar cache" : level_name(t, k));
    separator = ", ";
  }
  t->telling.label = label.length ? label.data : "cache action with no effect";
  wf_appendf(&t->sentence, "issues %s %s.",
             t->telling.label[0] == 'i' ? "an" : "a", t->telling.label);
}

// Says so if the wave goes on while the event is incomplete.
static void tell_pending(teller *t, int index) {
  const wf_event *events = t->events->events.items;
  const wf_event_points *points = t->points->events;
  if (events[index].next == WF_NO_EVENT)
    return;
  for (int f = 0; f < points[index].finish_count; f++) {
    if (time_of(t, points[index].finish[f]) <
        time_of(t, points[events[index].next].start))
      continue;
    const char *pending = wf_format(t->arena, "still counted in %s",
                                    wf_counter_name(events[index].counter));
    wf_appendf(&t->sentence, " P%d goes on while it is %s.",
               events[index].thread, pending);
    if (!t->telling.cache)
      t->telling.cache = pending;
    return;
  }
}

wf_telling wf_tell_event(wf_arena *arena, const wf_traced_launch *subject,
                         const wf_execution *execution, int index) {
  const wf_encoding *encoding = &execution->encoding;
  teller t = {
      .arena = arena,
      .subject = subject,
      .execution = execution,
      .events = encoding->events,
      .points = &encoding->points,
      .runs = encoding->questions->questions.items[execution->order.goal].runs,
      .sentence = {.arena = arena}};
  const wf_event *event = &t.events->events.items[index];
  if (wf_lane_count(subject->launch, event->thread) > 1 &&
      (event->read >= 0 || event->write >= 0) && !event->scalar)
    wf_appendf(&t.sentence, "Lane %d of ", event->lane);
  wf_appendf(&t.sentence, "P%d ", event->thread);
  if (event->kind == WF_EVENT_CACHE) {
    tell_cache_action(&t, event->action);
  } else if (event->kind == WF_EVENT_SIGNAL || event->kind == WF_EVENT_LEAVE) {
    bool signals = event->kind == WF_EVENT_SIGNAL;
    t.telling.label = signals ? "arrive at barrier" : "leave barrier";
    wf_appendf(&t.sentence, "%s the %sbarrier.",
               signals ? "arrives at" : "leaves",
               event->barrier == WF_WORKGROUP_BARRIER ? ""
               : event->barrier == WF_CLUSTER_BARRIER ? "cluster's "
                                                      : "named ");
  } else {
    tell_access(&t, event);
  }
  tell_pending(&t, index);
  t.telling.sentence = t.sentence.data;
  return t.telling;
}

const char *wf_tell_placement(wf_arena *arena, const wf_machine *machine,
                              wf_placement placement) {
  wf_text text = {.arena = arena};
  bool alike = placement.threads > 4;
  for (int a = 0; a < placement.threads; a++)
    for (int b = 0; b < a; b++)
      alike &=
          wf_shared_level(placement, a, b) == wf_shared_level(placement, 0, 1);
  if (alike)
    return wf_format(arena, "Each two threads first meet in %s.",
                     machine->level_names[wf_shared_level(placement, 0, 1)]);
  for (int a = 0; a < placement.threads; a++)
    for (int b = a + 1; b < placement.threads; b++)
      wf_appendf(&text, "%sP%d and P%d %s %s", text.length ? "; " : "", a, b,
                 text.length ? "in" : "first meet in",
                 machine->level_names[wf_shared_level(placement, a, b)]);
  return text.length ? wf_format(arena, "%s.", text.data) : NULL;
}
