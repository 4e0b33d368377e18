// Matching each run of a path, and noting what is tied and what is amiss.
#include "judge/ties.h"

#include "waits/waits.h"

#include <limits.h>

typedef struct tier {
  wf_arena *arena;
  const wf_traced_launch *subject;
  int thread;
  const wf_path *path;
  const wf_lane_run *run;
  wf_path_ties *out;
  wf_barrier_counts passed;
  int last_signal;
} tier;

static const wf_node *node_at(const tier *t, int node) {
  return wf_node_at(t->subject->launch->graph, (wf_node_site){t->thread, node});
}

static wf_place place_of(const tier *t, int step) {
  if (step < 0 || step >= t->path->steps.count)
    return (wf_place){.thread = t->thread};
  const wf_step *at = &t->path->steps.items[step];
  return (wf_place){t->thread, at->function, at->instruction};
}

static void add_defect(tier *t, wf_obligation_kind kind, int node, int step,
                       const char *word, const char *sentence) {
  *WF_PUSH(t->arena, &t->out->defects) = (wf_defect){
      t->run, {t->thread, node}, kind, place_of(t, step), word, sentence};
}

static const char *sentence_about(const tier *t, const char *before, int node,
                                  const char *after) {
  return wf_format(
      t->arena, "P%d's %s%s%s", t->thread, before,
      wf_describe_node(t->arena, t->subject->launch->graph, node_at(t, node)),
      after);
}

static void add_tie(tier *t, wf_tie tie) {
  for (int i = t->out->ties.count - 1; i >= 0; i--) {
    const wf_tie *known = &t->out->ties.items[i];
    if (known->node == tie.node && known->step == tie.step &&
        known->awaited == tie.awaited)
      return;
  }
  *WF_PUSH(t->arena, &t->out->ties) = tie;
}

// Ties hold of a whole path, whether or not this run of it can happen. One that
// spins with an event lost, as in a compare-and-swap loop that fails for ever,
// is a defect if it can, and says nothing of which step is which.
static bool ties_are_telling(const tier *t, const wf_match *match) {
  for (int i = 0; t->path->spins && i < match->events.count; i++)
    if (match->events.items[i].lost)
      return false;
  return true;
}

static void note_events(tier *t, const wf_match *match) {
  bool telling = ties_are_telling(t, match);
  const wf_matched_event *last_volatile = NULL;
  int last_step = WF_NO_STEP;
  for (int i = 0; i < match->events.count; i++) {
    const wf_matched_event *event = &match->events.items[i];
    const wf_node *node = node_at(t, event->node);
    if (event->lost)
      add_defect(t,
                 node->is_volatile ? WF_OBLIGATION_VOLATILE_NUMBER
                                   : WF_OBLIGATION_VISIBILITY,
                 event->node, last_step,
                 node->kind == WF_NODE_LOAD ? "lost-load" : "lost-write",
                 sentence_about(t,
                                node->kind == WF_NODE_LOAD
                                    ? "code has no read for the "
                                    : "code has no write for the ",
                                event->node, "."));
    if (event->step == WF_NO_STEP)
      continue;
    wf_tie tie = {event->node, last_step = event->step, WF_NO_STEP};
    if (!telling)
      continue;
    if (node->is_volatile && last_volatile && !node->continues &&
        !t->path->spins) {
      if (event->step < last_volatile->step)
        add_defect(t, WF_OBLIGATION_VOLATILE_ORDER, event->node, event->step,
                   "order",
                   sentence_about(t, "", event->node,
                                  " is issued before the volatile access that "
                                  "it follows in the source."));
      else if (wf_awaits_earlier_volatile(t->subject->launch, t->thread,
                                          last_volatile, event))
        tie.awaited = last_volatile->step;
    }
    last_volatile = node->is_volatile ? event : last_volatile;
    add_tie(t, tie);
  }
}

static void note_extra_step(tier *t, int step) {
  const wf_launch *launch = t->subject->launch;
  int node = 0;
  while (!node_at(t, node)->is_volatile ||
         !wf_may_access_cell(launch, t->thread, node_at(t, node),
                             t->path->steps.items[step].cell))
    node++;
  add_defect(t, WF_OBLIGATION_VOLATILE_NUMBER, node, step, "extra-access",
             sentence_about(
                 t,
                 "marked access is one more than the source has, beside the ",
                 node, "."));
}

static void add_barrier_defect(tier *t, int step, const char *deed) {
  add_defect(t, WF_OBLIGATION_PROGRESS, WF_NO_NODE, step, "barrier",
             wf_format(t->arena, "P%d%s", t->thread, deed));
}

// One wave signals a cluster's barrier for its workgroup.
static bool must_signal(const tier *t, int barrier) {
  return barrier != WF_CLUSTER_BARRIER ||
         wf_first_of_workgroup(t->subject->launch, t->thread) == t->thread;
}

// A wave that waits before it has signalled waits for itself, and one that
// signals twice is counted as two. False if the path does either.
static bool count_barriers(tier *t) {
  wf_barrier_counts *passed = &t->passed;
  for (int s = 0; s < t->path->steps.count; s++) {
    const wf_step *step = &t->path->steps.items[s];
    bool leaves = step->kind == WF_STEP_LEAVE;
    if (!leaves && step->kind != WF_STEP_SIGNAL)
      continue;
    bool signalled =
        passed->signals[step->barrier] > passed->waits[step->barrier];
    if (must_signal(t, step->barrier) ? leaves != signalled : !leaves) {
      add_barrier_defect(t, leaves || !signalled ? s : t->last_signal,
                         leaves ? " waits at a barrier that it has not "
                                  "signalled, so it never goes on."
                         : signalled
                             ? " signals a barrier, and does not wait for it."
                             : " signals its cluster's barrier, as another "
                               "wave of its workgroup does.");
      return false;
    }
    (leaves ? passed->waits : passed->signals)[step->barrier]++;
    t->last_signal = leaves ? t->last_signal : s;
  }
  return true;
}

static void compare_barriers(tier *t, const wf_barrier_counts *source) {
  const wf_barrier_counts *code = &t->passed;
  for (int b = 0; b < WF_MAX_BARRIERS; b++)
    if (code->signals[b] > code->waits[b] &&
        source->signals[b] == source->waits[b])
      add_barrier_defect(t, t->last_signal,
                         " signals a barrier, and does not wait for it.");
    else if (code->waits[b] < source->waits[b] ||
             (code->signals[b] < source->signals[b] && must_signal(t, b)))
      add_barrier_defect(
          t, WF_NO_STEP,
          wf_format(t->arena,
                    "'s code passes %d of the %d barriers of its source.",
                    code->waits[b], source->signals[b]));
}

static void note_match(tier *t, const wf_match *match) {
  if (!match->fits || match->exhausted) {
    add_defect(
        t, WF_OBLIGATION_MEANING, WF_NO_NODE, WF_NO_STEP, NULL,
        wf_format(
            t->arena, "P%d: %s", t->thread,
            match->exhausted
                ? "there are too many ways to tie its accesses to the source's"
                : "a run of the code cannot be tied to any run of the source"));
    return;
  }
  note_events(t, match);
  if (match->extra_step != WF_NO_STEP)
    note_extra_step(t, match->extra_step);
}

// Each lane is matched by itself. One that has left a loop waits for the
// others.
static void match_run(tier *t, wf_matcher **matchers, bool barriers_pair) {
  int lanes = wf_lane_count(t->subject->launch, t->thread), ended = 0;
  for (int lane = 0; lane < lanes; lane++) {
    const wf_match *match = wf_match_run(matchers[lane], t->run);
    bool usable = match->fits && !match->exhausted;
    // Where it is held up for ever, what it has yet to do is not lost.
    if (t->path->spins && (lanes > 1 || match->ends))
      ended += usable && match->ends;
    else
      note_match(t, match);
    if (usable && barriers_pair && !lane && !t->path->spins)
      compare_barriers(t, &match->barriers);
  }
  if (ended == lanes)
    add_defect(t, WF_OBLIGATION_PROGRESS, WF_NO_NODE, t->path->trip_start,
               "loop",
               wf_format(t->arena,
                         "P%d's code goes round a loop for ever, on values on "
                         "which its source leaves it.",
                         t->thread));
}

static void note_cut_runs(tier *t) {
  for (t->run = t->path->runs.items;
       t->run < t->path->runs.items + t->path->runs.count; t->run++)
    add_defect(t, WF_OBLIGATION_MEANING, WF_NO_NODE, WF_NO_STEP, NULL,
               wf_format(t->arena,
                         "P%d: a spin loop changes something on more trips "
                         "than are followed",
                         t->thread));
}

// Which accesses would be hazards if they could not be replayed.
static const bool *const *find_replayable(const tier *t) {
  const wf_code *code = &t->subject->threads[t->thread];
  const bool **functions = WF_NEW(t->arena, const bool *, code->count);
  for (int f = 0; f < code->count; f++) {
    int count = code->functions[f].instructions.count;
    wf_access_facts *facts = WF_NEW(t->arena, wf_access_facts, count);
    bool *replayable = WF_NEW(t->arena, bool, count);
    for (int i = 0; i < count; i++)
      facts[i].unreplayable = true;
    wf_wait_report report;
    wf_check_register_waits(t->arena, &t->subject->machine.device,
                            &code->functions[f], facts, &report);
    for (int i = 0; i < report.hazards.count; i++)
      replayable[report.hazards.items[i].consumer] |=
          report.hazards.items[i].kind == WF_HAZARD_REPLAY;
    functions[f] = replayable;
  }
  return functions;
}

static const wf_step_quality *rate_steps(const tier *t, const wf_events *events,
                                         const bool *const *replayable) {
  wf_step_quality *qualities =
      WF_NEW(t->arena, wf_step_quality, t->path->steps.count);
  for (const wf_event *event = events->events.items;
       event < events->events.items + events->events.count; event++) {
    if (event->thread != t->thread || event->step < 0)
      continue;
    const wf_event *done =
        event->done == WF_NO_EVENT ? NULL : &events->events.items[event->done];
    qualities[event->step] = (wf_step_quality){
        event->level, done ? done->step : INT_MAX,
        replayable &&
            replayable[event->place.function][event->place.instruction]};
  }
  return qualities;
}

static bool has_node(const tier *t, const wf_node_need *needs,
                     bool unreplayable) {
  for (int n = 0;
       n < t->subject->launch->graph->threads.items[t->thread].nodes.count; n++)
    if (unreplayable ? needs && needs[n].unreplayable
                     : node_at(t, n)->kind == WF_NODE_BARRIER)
      return true;
  return false;
}

const wf_path_ties *wf_tie_path(wf_ties *ties, const wf_traced_launch *subject,
                                const wf_events *events, int thread, int path) {
  const wf_paths *paths = &subject->traces->threads[thread];
  const wf_node_need *needs = ties->checks->needs[thread];
  wf_thread_ties *all = &ties->threads[thread];
  if (!all->paths)
    all->paths = WF_NEW(ties->arena, wf_path_ties, paths->count);
  tier t = {ties->arena, subject, thread, &paths->items[path],
            .out = &all->paths[path]};
  if (t.out->made)
    return t.out;
  t.out->made = true;
  if (!all->made++ && has_node(&t, needs, true))
    all->replayable = find_replayable(&t);
  bool barriers_pair = count_barriers(&t);
  if (t.path->cut) {
    note_cut_runs(&t);
    return t.out;
  }
  if (!needs && !has_node(&t, needs, false) && !t.path->spins) {
    if (barriers_pair)
      compare_barriers(&t, &(wf_barrier_counts){0});
    return t.out;
  }
  wf_match_subject matched = {subject->launch,
                              thread,
                              0,
                              t.path,
                              needs,
                              needs ? rate_steps(&t, events, all->replayable)
                                    : NULL};
  wf_matcher *matchers[WF_MAX_LANES];
  for (; matched.lane < wf_lane_count(subject->launch, thread); matched.lane++)
    matchers[matched.lane] = wf_new_matcher(t.arena, &matched);
  for (t.run = t.path->runs.items;
       t.run < t.path->runs.items + t.path->runs.count; t.run++)
    match_run(&t, matchers, barriers_pair);
  return t.out;
}

static bool is_at(wf_node_site a, wf_node_site b) {
  return a.thread == b.thread && a.node == b.node;
}

// A doubt about a thread's match is one about all that rests on the match.
bool wf_defect_bears_on(const wf_defect *defect, const wf_obligation *check) {
  if (defect->word)
    return check->kind == defect->kind && (is_at(check->first, defect->site) ||
                                           is_at(check->second, defect->site));
  return (check->first.thread == defect->site.thread ||
          check->second.thread == defect->site.thread) &&
         (check->kind == WF_OBLIGATION_PROGRESS ||
          check->first.node != WF_NO_NODE);
}
