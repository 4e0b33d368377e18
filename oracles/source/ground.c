// Scopes, address spaces, barriers and DMA, as relations between events.
#include "source/ground.h"

#include "source/survey.h"

enum { BOTH = WF_GLOBAL | WF_LOCAL };

typedef struct grounder {
  const wf_launch *launch;
  const wf_source_path *path;
  const wf_source_event *events;
  int count;
  wf_assumptions assumptions;
  wf_ground *ground;
} grounder;

static bool assumes(const grounder *state, wf_assumption assumption) {
  return wf_assumes(state->assumptions, assumption);
}

static bool releases(const wf_source_event *event) {
  return (event->writes || event->is_fence) && wf_releases(event->ordering);
}

static bool acquires(const wf_source_event *event) {
  return (event->reads || event->is_fence) && wf_acquires(event->ordering);
}

// The spaces whose data a release or an acquire names, apart from one-as.
static unsigned named_spaces(const wf_source_event *event) {
  return event->is_fence ? event->spaces : BOTH;
}

// Under narrow-flag-pairs-fences, an access borrows the scope of each fence
// that it could pair.
static wf_scope widened_scope(const grounder *state, int index) {
  const wf_source_event *event = &state->events[index];
  wf_scope scope = event->scope;
  for (int i = 0; i < state->count; i++) {
    const wf_source_event *fence = &state->events[i];
    bool pairs = i < index ? event->writes && releases(fence)
                           : event->reads && acquires(fence);
    if (pairs && fence->is_fence && fence->lane == event->lane &&
        fence->scope > scope)
      scope = fence->scope;
  }
  return scope;
}

static wf_scope effective_scope(const grounder *state, int index) {
  const wf_source_event *event = &state->events[index];
  wf_scope scope = event->scope;
  if (event->ordering >= WF_MONOTONIC &&
      assumes(state, WF_ASSUME_NARROW_FLAG_PAIRS_FENCES))
    scope = widened_scope(state, index);
  if (!event->is_fence && event->spaces == WF_LOCAL && scope > WF_WORKGROUP &&
      !assumes(state, WF_ASSUME_LDS_FLAG_KEEPS_SCOPE))
    scope = WF_WORKGROUP;
  return scope;
}

// The lanes in an atomic event's instance of its scope, a bit for each.
static uint32_t reach(const grounder *state, int index) {
  const wf_source_event *event = &state->events[index];
  if (event->ordering == WF_PLAIN)
    return 0;
  return wf_lanes_in_scope(state->launch, effective_scope(state, index),
                           event->thread, event->lane);
}

static bool releases_local(const wf_source_event *event) {
  unsigned spaces = event->one_as ? event->spaces : named_spaces(event);
  return releases(event) && (spaces & WF_LOCAL);
}

// Whether `event` is ordered before the later DMA half `dma` of its thread.
static bool precedes_dma(const grounder *state, const wf_source_event *event,
                         const wf_source_event *dma) {
  if (dma->spaces == WF_GLOBAL || (dma->reads && event->writes))
    return assumes(state, WF_ASSUME_DMA_AFTER_STORE) || releases(event);
  if (assumes(state, WF_ASSUME_DMA_AFTER_LDS_PO))
    return true;
  // A release orders what is before it, and not its own access.
  if (!event->is_fence && event->cell == dma->cell)
    return false;
  return releases_local(event) && !event->one_as &&
         (event->scope >= WF_WORKGROUP ||
          assumes(state, WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE));
}

// Whether the DMA half `dma` is ordered before the later `event` of its thread.
static bool follows_dma(const grounder *state, const wf_source_event *dma,
                        const wf_source_event *event) {
  const wf_source_event *landing = dma->reads ? dma + 1 : dma;
  if (event->cell == landing->cell ||
      (releases_local(event) && event->scope >= WF_WORKGROUP))
    return true;
  if (!dma->reads)
    return false;
  if (event->cell == dma->cell && event->writes &&
      assumes(state, WF_ASSUME_DMA_BEFORE_STORE))
    return true;
  return releases(event) && event->scope >= WF_WORKGROUP &&
         assumes(state, WF_ASSUME_GLOBAL_RELEASE_ORDERS_DMA_READ);
}

static bool is_sequenced(const grounder *state, const wf_source_event *first,
                         const wf_source_event *second) {
  // Nothing but a wait for a mark completes an asynchronous copy. Two copies
  // are related only within a cell, or they would get round dma-after-lds.
  if (first->is_async)
    return first->completion && second - state->events >= first->completion &&
           (!second->is_dma || first->cell == second->cell);
  if (first->is_dma && second->is_dma)
    return first->writes && first->cell == second->cell &&
           assumes(state, WF_ASSUME_DMA_AFTER_DMA);
  if (first->is_dma)
    return follows_dma(state, first, second);
  return !second->is_dma || precedes_dma(state, first, second);
}

static void relate_both_ways(wf_relation *relation, int a, int b) {
  wf_relate(relation, a, b);
  wf_relate(relation, b, a);
}

static void relate_pair(const grounder *state, const uint32_t *reaches, int a,
                        int b) {
  wf_ground *ground = state->ground;
  const wf_source_event *first = &state->events[a];
  const wf_source_event *second = &state->events[b];
  if (first->cell == second->cell && !first->is_fence) {
    relate_both_ways(ground->same_cell, a, b);
    wf_relate(ground->earlier, a, b);
    if (first->thread == WF_NO_THREAD)
      wf_relate(ground->sequenced, a, b);
  }
  if (first->thread == WF_NO_THREAD)
    return;
  if (reaches[a] >> second->lane & reaches[b] >> first->lane & 1)
    relate_both_ways(ground->inclusive, a, b);
  if (first->lane != second->lane)
    return;
  relate_both_ways(ground->same_thread, a, b);
  wf_relate(ground->po, a, b);
  if (is_sequenced(state, first, second))
    wf_relate(ground->sequenced, a, b);
}

static void relate_data(const grounder *state, int *visited_for, int write,
                        int index) {
  const wf_expression *expression = &state->path->expressions.items[index];
  if (visited_for[index] == write)
    return;
  visited_for[index] = write;
  if (expression->kind == WF_EXPRESSION_READ)
    wf_relate(state->ground->data, expression->left, write);
  if (expression->kind == WF_EXPRESSION_RMW) {
    relate_data(state, visited_for, write, expression->left);
    relate_data(state, visited_for, write, expression->right);
  }
}

static void include_if(wf_relation *set, int event, bool member) {
  if (member)
    wf_relate(set, event, event);
}

static void relate_events(const grounder *state) {
  wf_ground *ground = state->ground;
  wf_arena *arena = state->path->arena;
  uint32_t *reaches = WF_NEW(arena, uint32_t, state->count);
  int *visited_for = WF_NEW(arena, int, state->path->expressions.count);
  for (int i = 0; i < state->count; i++) {
    const wf_source_event *event = &state->events[i];
    reaches[i] = reach(state, i);
    include_if(ground->reads, i, event->reads);
    include_if(ground->writes, i, event->writes);
    include_if(ground->fences, i, event->is_fence);
    include_if(ground->atomic, i, event->ordering >= WF_UNORDERED);
    include_if(ground->monotonic, i, event->ordering >= WF_MONOTONIC);
    include_if(ground->same_cell, i, !event->is_fence);
    include_if(ground->same_thread, i, true);
    include_if(ground->inclusive, i, reaches[i]);
    for (int j = 0; j < i; j++)
      relate_pair(state, reaches, j, i);
    if (event->continues)
      relate_both_ways(ground->same_access, i - 1, i);
    if (event->writes)
      relate_data(state, visited_for, i, event->written);
    ground->spaces_differ |= event->one_as || named_spaces(event) != BOTH;
  }
}

// Relates a release or an acquire, `end`, to an access that may be its flag.
static void relate_flag(const grounder *state, wf_view *view, unsigned spaces,
                        int end, int flag) {
  const wf_source_event *event = &state->events[end];
  const wf_source_event *access = &state->events[flag];
  if (access->ordering < WF_MONOTONIC ||
      (!(named_spaces(event) & access->spaces) &&
       !assumes(state, WF_ASSUME_TAG_IGNORES_FLAG)))
    return;
  bool strict = !event->one_as || spaces == access->spaces;
  if (end <= flag && releases(event) && access->writes) {
    wf_relate(view->loose_release, end, flag);
    if (strict)
      wf_relate(view->release, end, flag);
  }
  if (flag <= end && acquires(event) && access->reads) {
    wf_relate(view->loose_acquire, flag, end);
    if (strict)
      wf_relate(view->acquire, flag, end);
  }
}

static bool pairs_by_barrier(const grounder *state, unsigned spaces,
                             const wf_source_event *release,
                             const wf_source_event *acquire) {
  return acquire->is_fence && acquires(acquire) && releases(release) &&
         !release->one_as && !acquire->one_as && !(spaces & ~acquire->spaces) &&
         wf_barriers_lead(&state->path->barriers, release->lane,
                          release->next_barrier, acquire->lane,
                          acquire->next_barrier);
}

static void fill_constants(wf_algebra *algebra, wf_relation **const *relations,
                           int count) {
  for (int i = 0; i < count; i++)
    *relations[i] = wf_constant_relation(algebra);
}

static wf_view make_view(const grounder *state, unsigned spaces) {
  wf_view view;
  wf_relation **const relations[] = {
      &view.accesses,      &view.seq_cst,       &view.release, &view.acquire,
      &view.loose_release, &view.loose_acquire, &view.barrier};
  fill_constants(state->ground->algebra, relations, WF_COUNT(relations));
  for (int i = 0; i < state->count; i++) {
    const wf_source_event *event = &state->events[i];
    include_if(view.accesses, i, !event->is_fence && (event->spaces & spaces));
    if (event->ordering <= WF_MONOTONIC || (spaces & ~named_spaces(event)))
      continue;
    include_if(view.seq_cst, i,
               event->ordering == WF_SEQ_CST && (event->spaces & spaces) &&
                   !(event->one_as && spaces == BOTH));
    if (!event->is_fence)
      relate_flag(state, &view, spaces, i, i);
    for (int j = 0; event->is_fence && j < state->count; j++) {
      const wf_source_event *other = &state->events[j];
      if (other->lane == event->lane)
        relate_flag(state, &view, spaces, i, j);
      else if (pairs_by_barrier(state, spaces, event, other))
        wf_relate(view.barrier, i, j);
    }
  }
  return view;
}

// Whether a release or an acquire writes back or invalidates global memory.
static bool acts_on_globals(const wf_source_event *event) {
  unsigned spaces = event->one_as ? event->spaces : named_spaces(event);
  return !event->av_none && (spaces & WF_GLOBAL);
}

static void relate_instances(const grounder *state, wf_availability *sets,
                             int index) {
  const wf_source_event *event = &state->events[index];
  wf_scope own = effective_scope(state, index);
  for (wf_scope scope = 0; scope < WF_SCOPE_COUNT; scope++) {
    uint32_t lanes =
        wf_lanes_in_scope(state->launch, scope, event->thread, event->lane);
    include_if(sets->at_least[scope], index, own >= scope);
    for (int i = 0; i < state->count; i++) {
      int other = state->events[i].lane;
      if (other == WF_NO_THREAD || !(lanes >> other & 1))
        continue;
      wf_relate(sets->same_instance[scope], index, i);
      if (scope == own)
        wf_relate(sets->holds, index, i);
      if (scope == own && effective_scope(state, i) >= own)
        wf_relate(sets->within, index, i);
    }
  }
}

static wf_availability make_availability(const grounder *state) {
  wf_algebra *algebra = state->ground->algebra;
  wf_availability sets;
  wf_relation **const relations[] = {&sets.exempt,   &sets.scoped,
                                     &sets.releases, &sets.acquires,
                                     &sets.holds,    &sets.within};
  fill_constants(algebra, relations, WF_COUNT(relations));
  for (wf_scope scope = 0; scope < WF_SCOPE_COUNT; scope++) {
    sets.at_least[scope] = wf_constant_relation(algebra);
    sets.same_instance[scope] = wf_constant_relation(algebra);
  }
  for (int i = 0; i < state->count; i++) {
    const wf_source_event *event = &state->events[i];
    include_if(sets.exempt, i,
               event->thread == WF_NO_THREAD || event->spaces == WF_LOCAL);
    if (event->thread == WF_NO_THREAD)
      continue;
    // The manual lowers an unordered access as a plain one, with no cache bits.
    include_if(sets.scoped, i,
               event->ordering > WF_UNORDERED || event->available);
    include_if(sets.releases, i, releases(event) && acts_on_globals(event));
    include_if(sets.acquires, i, acquires(event) && acts_on_globals(event));
    relate_instances(state, &sets, i);
  }
  return sets;
}

wf_ground wf_path_ground(const wf_launch *launch, const wf_source_path *path,
                         wf_assumptions assumptions) {
  wf_ground ground = {.algebra =
                          wf_new_algebra(path->arena, path->events.count)};
  const grounder state = {
      launch,      path,   path->events.items, path->events.count,
      assumptions, &ground};
  wf_relation **const relations[] = {
      &ground.reads,      &ground.writes,    &ground.fences,
      &ground.atomic,     &ground.monotonic, &ground.po,
      &ground.sequenced,  &ground.same_cell, &ground.same_thread,
      &ground.inclusive,  &ground.earlier,   &ground.data,
      &ground.same_access};
  fill_constants(ground.algebra, relations, WF_COUNT(relations));
  relate_events(&state);
  ground.both = make_view(&state, BOTH);
  if (ground.spaces_differ) {
    ground.global = make_view(&state, WF_GLOBAL);
    ground.local = make_view(&state, WF_LOCAL);
  }
  if (path->has_availability)
    ground.availability = make_availability(&state);
  return ground;
}
