// Every possible fix is listed at its strongest. If no single one is enough,
// all are made and the spare ones taken away. What is left is then weakened a
// step at a time, for as long as the execution stays ruled out.
#include "judge/repair.h"

static const wf_machine *machine_of(const wf_repairer *r) {
  return &r->search->subject.machine;
}

static const wf_event *site_of(const wf_repairer *r, const wf_fix *fix) {
  return &r->search->events.events.items[fix->site];
}

static wf_cache_action action_of(const wf_repairer *r, int index) {
  wf_cache_action action = {0};
  wf_cache_action_of(machine_of(r), &r->cache[index], &action);
  return action;
}

// Outer caches are invalidated first, or an inner one could refill from them.
static int turn_of(wf_cache_action action) {
  if (action.scalar && action.invalidates == 1)
    return 2;
  return action.invalidates & 1 ? 1 : 0;
}

void wf_spell_fix(const wf_repairer *r, wf_arena *arena, const wf_fix *fix,
                  wf_edits *edits) {
  wf_place place = site_of(r, fix)->place;
  if (fix->kind == WF_FIX_SCOPE) {
    const wf_instruction *access =
        wf_placed_instruction(r->search->subject.threads, place);
    *WF_PUSH(arena, edits) =
        (wf_edit){WF_EDIT_REPLACE, place,
                  wf_widen_access(machine_of(r), access, fix->level)};
    return;
  }
  for (int turn = 0; fix->cache && turn <= 2; turn++)
    for (int i = 0; i < r->cache_count; i++)
      if (fix->cache >> i & 1 && turn_of(action_of(r, i)) == turn)
        *WF_PUSH(arena, edits) =
            (wf_edit){WF_EDIT_INSERT_BEFORE, place, r->cache[i]};
  wf_insert_wait(arena, machine_of(r)->device.target.family, place, fix->wait,
                 edits);
}

const wf_events *wf_events_without(wf_repairer *r, const wf_fix *left_out) {
  const wf_search *search = r->search;
  wf_arena_reset(r->scratch);
  wf_edits edits = {
      WF_COPY(r->scratch, search->edits.items, search->edits.count),
      search->edits.count, search->edits.count};
  for (int i = 0; i < r->fixes.count; i++)
    if (!r->fixes.items[i].unused && &r->fixes.items[i] != left_out)
      wf_spell_fix(r, r->scratch, &r->fixes.items[i], &edits);
  wf_events *events = WF_NEW(r->scratch, wf_events, 1);
  const char *reason; // the search has decoded the same steps
  wf_decode_events(r->scratch, &search->subject, search->paths, &edits, events,
                   &reason);
  return events;
}

static bool is_ruled_out(wf_repairer *r) {
  if (r->query.reason)
    return false;
  wf_execution execution;
  return wf_find_execution(&r->query, r->scratch, &r->subject,
                           wf_events_without(r, NULL), &r->question,
                           &r->placements, &execution) == WF_UNSATISFIABLE;
}

static wf_wait wait_for_everything(wf_family family, const wf_event *site) {
  static const wf_counter counters[] = {WF_VMCNT,   WF_VSCNT,    WF_LGKMCNT,
                                        WF_LOADCNT, WF_STORECNT, WF_DSCNT,
                                        WF_KMCNT};
  wf_wait wait = {0};
  for (int i = 0; i < WF_COUNT(counters); i++) {
    bool split = counters[i] >= WF_LOADCNT;
    if (split == wf_family_has(family, WF_HAS_SPLIT_COUNTERS) &&
        wf_counter_limit(family, counters[i]))
      wait.counters |= (uint16_t)(1U << counters[i]);
  }
  if (site->in_flight & (WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE)))
    wait.counters |= 1U << WF_ASYNCCNT;
  if (site->in_flight & WF_IN(TENSOR))
    wait.counters |= 1U << WF_TENSORCNT;
  return wait;
}

static unsigned cache_instructions_for(const wf_repairer *r, wf_fix_kind kind,
                                       const wf_event *site) {
  unsigned chosen = 0;
  for (int i = 0; i < r->cache_count; i++) {
    wf_cache_action action = action_of(r, i);
    bool wanted = kind == WF_FIX_WRITEBACK
                      ? action.writes_back_to && !action.invalidates
                      : action.invalidates && !action.writes_back_to &&
                            (site->scalar || !action.scalar);
    chosen |= (unsigned)wanted << i;
  }
  return chosen;
}

// False if this kind of fix can do nothing at the site.
static bool strongest_fix(const wf_repairer *r, wf_fix *fix) {
  const wf_event *site = site_of(r, fix);
  const wf_machine *machine = machine_of(r);
  bool global = (site->read >= 0 || site->write >= 0) && !site->lds;
  if (fix->kind == WF_FIX_SCOPE) {
    fix->level = machine->root;
    return global && !site->scalar && site->level < machine->root;
  }
  if (fix->kind != WF_FIX_INVALIDATE)
    fix->wait = wait_for_everything(machine->device.target.family, site);
  if (fix->kind == WF_FIX_WAIT)
    return true;
  fix->cache = cache_instructions_for(r, fix->kind, site);
  return fix->cache && site->kind != WF_EVENT_CACHE &&
         (fix->kind == WF_FIX_WRITEBACK || (global && site->read >= 0));
}

// Only the last event of an instruction is a site: a loop repeats it.
static bool is_site(const wf_repairer *r, const wf_points *points, int index) {
  const wf_events *events = &r->search->events;
  const wf_event *event = &events->events.items[index];
  if (event->step < 0 ||
      (event->kind != WF_EVENT_SIGNAL && !points->events[index].finish_count))
    return false;
  for (int i = index + 1; i < events->events.count; i++) {
    const wf_event *later = &events->events.items[i];
    if (later->step >= 0 && wf_same_place(later->place, event->place) &&
        points->events[i].finish_count)
      return false;
  }
  return true;
}

// Of each kind, the latest sites come first: nearest to what they protect.
static void list_fixes(wf_repairer *r) {
  const wf_search *search = r->search;
  wf_points points = wf_assign_points(search->arena, &search->subject,
                                      &search->events, &r->question);
  for (int kind = 0; kind < WF_FIX_KIND_COUNT; kind++) {
    for (int site = search->events.events.count - 1; site >= 0; site--) {
      wf_fix fix = {.kind = (wf_fix_kind)kind, .site = site, .unused = true};
      if (is_site(r, &points, site) && strongest_fix(r, &fix))
        *WF_PUSH(search->arena, &r->fixes) = fix;
    }
  }
}

static void use_fixes(wf_repairer *r, int count) {
  for (int i = 0; i < r->fixes.count; i++)
    r->fixes.items[i].unused = i >= count;
}

static bool choose_one_fix(wf_repairer *r, wf_range range) {
  for (int i = range.first; i < range.end; i++) {
    r->fixes.items[i].unused = false;
    if (is_ruled_out(r))
      return true;
    r->fixes.items[i].unused = true;
  }
  return false;
}

// Makes the first `count` fixes, and takes away the spare ones.
static bool choose_several_fixes(wf_repairer *r, int count) {
  use_fixes(r, count);
  if (!is_ruled_out(r)) {
    use_fixes(r, 0);
    return false;
  }
  for (int i = count - 1; i >= 0; i--) {
    r->fixes.items[i].unused = true;
    r->fixes.items[i].unused = is_ruled_out(r);
  }
  return true;
}

// A wave can complete its neighbour's access by waiting for one of its own. A
// fix that does without this is in the wave that is at fault.
static bool choose_one_direct_fix(wf_repairer *r, wf_range range) {
  if (!wf_machine_assumes(machine_of(r), WF_ASSUME_CU_COMPLETION))
    return false;
  r->subject.machine.device.assumed &=
      ~wf_assumption_bit(WF_ASSUME_CU_COMPLETION);
  if (choose_one_fix(r, range))
    return true;
  r->subject = r->search->subject;
  return false;
}

// Any number of waits is a smaller change than a new cache action.
static bool choose_fixes(wf_repairer *r) {
  wf_range waits = {0, 0};
  while (waits.end < r->fixes.count &&
         r->fixes.items[waits.end].kind == WF_FIX_WAIT)
    waits.end++;
  return choose_one_direct_fix(r, waits) || choose_one_fix(r, waits) ||
         choose_several_fixes(r, waits.end) ||
         choose_one_fix(r, (wf_range){waits.end, r->fixes.count}) ||
         choose_several_fixes(r, r->fixes.count);
}

static bool try_weaker(wf_repairer *r, wf_fix *fix, wf_fix weaker) {
  wf_fix before = *fix;
  *fix = weaker;
  if (is_ruled_out(r))
    return true;
  *fix = before;
  return false;
}

static void weaken_counter(wf_repairer *r, wf_fix *fix, wf_counter counter) {
  wf_fix weaker = *fix;
  weaker.wait.counters &= (uint16_t)~(1U << counter);
  if (try_weaker(r, fix, weaker))
    return;
  int most = wf_counter_limit(machine_of(r)->device.target.family, counter) - 1;
  for (weaker = *fix; weaker.wait.count[counter]++ < most;)
    if (!try_weaker(r, fix, weaker))
      return;
}

static void weaken(wf_repairer *r, wf_fix *fix) {
  for (int i = r->cache_count - 1; i >= 0; i--) {
    wf_fix weaker = *fix;
    weaker.cache &= ~(1U << i);
    if (weaker.cache != fix->cache)
      try_weaker(r, fix, weaker);
  }
  for (int counter = WF_COUNTER_COUNT - 1; counter >= 0; counter--)
    if (fix->wait.counters >> counter & 1)
      weaken_counter(r, fix, (wf_counter)counter);
  for (wf_fix weaker = *fix; weaker.level-- > 1;)
    if (!try_weaker(r, fix, weaker))
      return;
}

static wf_placements failing_first(const wf_search *search) {
  wf_placements placements = search->placements;
  placements.items = WF_COPY(search->arena, placements.items, placements.count);
  wf_placement failing = search->execution.encoding.placement;
  for (int i = 0; i < placements.count; i++)
    if (placements.items[i].levels == failing.levels)
      placements.items[i] = placements.items[0];
  placements.items[0] = failing;
  return placements;
}

wf_answer wf_find_repair(wf_repairer *r, wf_search *search, wf_arena *arena,
                         wf_arena *scratch) {
  *r = (wf_repairer){.search = search,
                     .arena = arena,
                     .scratch = scratch,
                     .subject = search->subject,
                     .query = search->query,
                     .question =
                         wf_isolate_question(search->arena, &search->questions,
                                             search->execution.order.goal),
                     .placements = failing_first(search)};
  // The screen alone is enough to search: the whole repair is rechecked later.
  r->query.z3 = !r->query.native;
  r->cache_count = wf_list_cache_instructions(machine_of(r), arena, r->cache);
  list_fixes(r);
  bool found = choose_fixes(r);
  int kept = 0;
  for (int i = 0; found && i < r->fixes.count; i++)
    if (!r->fixes.items[i].unused)
      r->fixes.items[kept++] = r->fixes.items[i];
  r->fixes.count = kept;
  for (int i = 0; i < kept; i++)
    weaken(r, &r->fixes.items[i]);
  if (r->query.reason)
    return WF_UNKNOWN;
  return found ? WF_UNSATISFIABLE : WF_SATISFIABLE;
}

wf_event wf_awaited_event(wf_repairer *r, wf_fix *fix) {
  const wf_events *with = wf_events_without(r, NULL);
  int count = with->events.count;
  const wf_event *events = WF_COPY(r->search->arena, with->events.items, count);
  wf_points points = wf_assign_points(r->search->arena, &r->search->subject,
                                      with, &r->question);
  // One count weaker, the wait lets go of the event that sets that count.
  wf_fix exact = *fix;
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    fix->wait.count[counter]++;
  const wf_event *weaker = wf_events_without(r, NULL)->events.items;
  *fix = exact;
  int awaited = -1;
  for (int e = 0; e < count; e++)
    if (events[e].done != weaker[e].done &&
        (awaited < 0 || points.events[e].finish_count ||
         !points.events[awaited].finish_count))
      awaited = e;
  return awaited < 0 ? *site_of(r, fix) : events[awaited];
}
