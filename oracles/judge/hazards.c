// Running the wait checker over a program's functions, and telling its hazards
// as faults.
#include "judge/hazards.h"

#include "judge/faults.h"
#include "waits/waits.h"
#include <string.h>

// The place in the given code of an instruction of the edited function.
static wf_place place_before_edits(const wf_edits *edits, wf_place place) {
  int left = place.instruction;
  for (place.instruction = 0;; place.instruction++, left--) {
    for (int i = 0; i < edits->count; i++)
      left -= edits->items[i].kind == WF_EDIT_INSERT_BEFORE &&
              wf_same_place(edits->items[i].place, place);
    if (left <= 0)
      return place;
  }
}

// Only a run shows which flat accesses reach LDS, and only a match which stores
// are atomic and which accesses volatile.
static void learn_facts(const wf_hazard_search *search, wf_place function,
                        wf_access_facts *facts) {
  const wf_paths *paths = &search->traces->threads[function.thread];
  const wf_thread_ties *tied = &search->ties->threads[function.thread];
  const wf_node_need *needs = search->checks->needs[function.thread];
  for (int p = 0; p < paths->count; p++) {
    const wf_step *steps = paths->items[p].steps.items;
    for (int i = 0; i < paths->items[p].steps.count; i++)
      if (steps[i].function == function.function &&
          steps[i].cell != WF_NO_CELL &&
          wf_is_local_cell(search->launch, steps[i].cell))
        facts[steps[i].instruction].reaches_lds = true;
    for (int i = 0; tied->replayable && i < tied->paths[p].ties.count; i++) {
      wf_tie tie = tied->paths[p].ties.items[i];
      const wf_node *node = wf_node_at(
          search->launch->graph, (wf_node_site){function.thread, tie.node});
      wf_place place = {function.thread, steps[tie.step].function,
                        steps[tie.step].instruction};
      // The manual asks it of flat and global atomics, and not of buffer ones.
      if (needs[tie.node].unreplayable && place.function == function.function &&
          ((node->is_volatile && node->ordering == WF_PLAIN) ||
           wf_placed_instruction(search->threads, place)->opcode->unit !=
               WF_UNIT_BUFFER))
        facts[place.instruction].unreplayable = true;
    }
  }
}

static const wf_access_facts *find_facts(wf_arena *arena,
                                         const wf_hazard_search *search,
                                         const wf_edits *edits,
                                         wf_place function, int count) {
  if (search->traces->status != WF_TRACED)
    return NULL;
  wf_access_facts *given = WF_NEW(arena, wf_access_facts, count);
  learn_facts(search, function, given);
  if (!edits->count)
    return given;
  wf_access_facts *edited = WF_NEW(arena, wf_access_facts, count);
  for (function.instruction = 0; function.instruction < count;
       function.instruction++)
    edited[function.instruction] =
        given[place_before_edits(edits, function).instruction];
  return edited;
}

static wf_wait_report check_function(wf_arena *arena,
                                     const wf_hazard_search *search,
                                     const wf_code *threads,
                                     const wf_edits *edits, wf_place place) {
  const wf_function *function =
      &threads[place.thread].functions[place.function];
  wf_wait_report report = {0};
  wf_check_register_waits(
      arena, search->device, function,
      find_facts(arena, search, edits, place, function->instructions.count),
      &report);
  return report;
}

bool wf_decide_register_waits(wf_arena *arena, const wf_hazard_search *search) {
  bool broken = false;
  for (int t = 0; t < search->launch->thread_count; t++) {
    wf_obligation *check =
        wf_thread_check(search->checks, WF_OBLIGATION_REGISTER_WAITS, t);
    for (int f = 0; f < search->threads[t].count; f++) {
      wf_wait_report report = check_function(
          arena, search, search->threads, &(wf_edits){0}, (wf_place){t, f, 0});
      if (report.hazards.count)
        wf_break_obligation(check);
      if (report.not_checked)
        wf_doubt_obligation(check,
                            wf_format(arena, "P%d: %s", t, report.not_checked));
    }
    // The facts are whole only once each path has been run and tied.
    if (search->traces->status == WF_TRACED &&
        search->ties->threads[t].made == search->traces->threads[t].count)
      wf_hold_obligation(check);
    broken |= check->state == WF_BROKEN;
  }
  return broken;
}

static wf_witness timeline(wf_arena *arena, const wf_hazard *hazard,
                           const wf_edits *edits, wf_place function) {
  bool freed = hazard->kind == WF_HAZARD_USE_AFTER_DEALLOC;
  wf_witness witness = {0};
  for (int i = 0; i < hazard->path.count; i++) {
    function.instruction = hazard->path.items[i];
    if (function.instruction < 0)
      continue;
    wf_witness_event event = {place_before_edits(edits, function), "branch",
                              NULL};
    if (i == hazard->path.count - 1)
      event.label = wf_format(arena, "%s %s", wf_hazard_verb(hazard->kind),
                              hazard->resource);
    else if (function.instruction == hazard->producer && i == 0)
      event = (wf_witness_event){event.place, wf_hazard_producer(arena, hazard),
                                 freed ? "frees the VGPRs" : "still in flight"};
    *WF_PUSH(arena, &witness.events) = event;
    int last = witness.events.count - 1;
    if (last > 0)
      *WF_PUSH(arena, &witness.edges) =
          (wf_witness_edge){WF_EDGE_PROGRAM_ORDER, last - 1, last, true};
  }
  if (freed) {
    *WF_PUSH(arena, &witness.story) =
        wf_format(arena, "P%d frees its VGPRs, and another wave may get %s.",
                  function.thread, hazard->resource);
    return witness;
  }
  *WF_PUSH(arena, &witness.story) =
      wf_format(arena, "P%d's %s is in flight, and has yet to %s %s.",
                function.thread, wf_hazard_producer(arena, hazard),
                hazard->kind == WF_HAZARD_REPLAY ? "translate its address in"
                : hazard->kind == WF_HAZARD_WRITE_AFTER_READ ? "read"
                                                             : "write",
                hazard->resource);
  *WF_PUSH(arena, &witness.story) = wf_format(
      arena, "No wait on this path completes it before P%d %s %s.",
      function.thread, wf_hazard_verb(hazard->kind), hazard->resource);
  return witness;
}

static wf_fault describe(wf_arena *arena, wf_family family,
                         const wf_hazard *hazard, const wf_edits *edits,
                         wf_place place) {
  place.instruction = hazard->consumer;
  wf_fault fault = {.kind = WF_FAULT_WAIT_HAZARD,
                    .signature = wf_hazard_signature(arena, hazard),
                    .summary = wf_hazard_summary(
                        arena, hazard, wf_format(arena, "P%d", place.thread)),
                    .place = place_before_edits(edits, place),
                    .witness = timeline(arena, hazard, edits, place)};
  wf_insert_wait(arena, family, fault.place, hazard->repair, &fault.repair);
  return fault;
}

static bool add_remaining(wf_arena *arena, const wf_hazard_search *search,
                          wf_verdict *verdict) {
  int threads = search->launch->thread_count;
  wf_edits edits = wf_collect_repairs(arena, verdict, NULL);
  const wf_code *edited =
      wf_apply_edits(arena, search->threads, threads, &edits);
  bool found = false;
  for (int t = 0; t < threads; t++) {
    for (int f = 0; f < edited[t].count; f++) {
      wf_place function = {t, f, 0};
      wf_wait_report report =
          check_function(arena, search, edited, &edits, function);
      for (int i = 0; i < report.hazards.count; i++) {
        wf_fault fault = describe(arena, search->device->target.family,
                                  &report.hazards.items[i], &edits, function);
        fault.obligation =
            wf_find_check(search->checks, WF_OBLIGATION_REGISTER_WAITS,
                          (wf_node_site){t, WF_NO_NODE});
        wf_add_fault(arena, verdict, &fault);
        found = true;
      }
    }
  }
  return found;
}

// The checker reports an access only at its first consumer, so a repair can
// uncover another hazard.
void wf_add_hazard_faults(wf_arena *arena, const wf_hazard_search *search,
                          wf_verdict *verdict) {
  enum { MOST_ROUNDS = 8 };
  int round = 0;
  while (round < MOST_ROUNDS && add_remaining(arena, search, verdict))
    round++;
}
