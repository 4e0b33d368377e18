#include "judge/allowance.h"

#include "base/clock.h"
#include "source/interleavings.h"
#include "source/source.h"

#include <xxhash.h>

enum { ATOMIC_READS_OF_A_LARGE_TEST = 10 };

static bool is_either(const wf_two_way_read *read, uint32_t value) {
  return value == read->initial || value == read->written;
}

static bool cell_keeps_to(const wf_traced_launch *subject, int cell,
                          const wf_two_way_read *read) {
  for (int t = 0; t < subject->launch->thread_count; t++) {
    const wf_paths *paths = &subject->traces->threads[t];
    for (const wf_path *path = paths->items; path < paths->items + paths->count;
         path++)
      for (int s = 0; s < path->steps.count; s++)
        for (int r = 0; wf_written_cell(&path->steps.items[s]) == cell &&
                        r < path->runs.count;
             r++)
          if (!is_either(read, path->runs.items[r].written[s]))
            return false;
  }
  return is_either(read, wf_initial_value(subject->launch, cell));
}

// Whether the code gives the register no third value.
static bool register_keeps_to(const wf_traced_launch *subject,
                              const wf_two_way_read *read) {
  int thread = subject->launch->slots.items[read->slot].thread;
  int slot = read->slot - subject->launch->first_slot[thread];
  const wf_paths *paths = &subject->traces->threads[thread];
  for (const wf_path *path = paths->items; path < paths->items + paths->count;
       path++)
    for (const wf_lane_run *run = path->runs.items;
         !path->spins && run < path->runs.items + path->runs.count; run++)
      if (run->open && run->shown[slot] >= 0
              ? !cell_keeps_to(subject,
                               path->steps.items[run->shown[slot]].cell, read)
              : !is_either(read, run->slots[slot]))
        return false;
  return true;
}

// NULL if the outcomes must be listed one by one.
static const wf_interleavings *plan_for(const wf_allowance_query *query) {
  wf_interleavings plan;
  if (!wf_plan_interleavings(query->arena, query->subject->launch,
                             ATOMIC_READS_OF_A_LARGE_TEST, &plan))
    return NULL;
  for (int i = 0; i < plan.reads.count; i++)
    if (!register_keeps_to(query->subject, &plan.reads.items[i]))
      return NULL;
  return WF_COPY(query->arena, &plan, 1);
}

// With a plan, the outcomes that it gives are the forbidden patterns.
static wf_listing_status ask(wf_allowance_query *query,
                             const wf_interleavings *plan,
                             const wf_source_options *options,
                             wf_allowed *answer) {
  *answer = (wf_allowed){0};
  if (plan)
    return wf_list_forbidden_patterns(query->arena, plan, options,
                                      &answer->outcomes, &query->reason);
  return wf_source_outcomes(query->arena, query->subject->launch, options,
                            answer, &query->reason)
             ? WF_LISTED
             : WF_LISTING_FAILED;
}

// False if Z3 does not agree, or cannot tell in its time.
static bool recheck(wf_allowance_query *query, const wf_interleavings *plan,
                    const wf_outcomes *screened) {
  const wf_launch *launch = query->subject->launch;
  wf_source_options options = query->options;
  options.kind = WF_SOLVER_Z3;
  options.started = wf_wall_seconds();
  options.seconds = query->recheck->seconds;
  double started = wf_cpu_seconds();
  wf_allowed answer;
  bool answered =
      options.seconds > 0 && ask(query, plan, &options, &answer) == WF_LISTED;
  query->recheck->seconds -= wf_cpu_seconds() - started;
  query->recheck->skipped |= !answered;
  query->own_bug =
      answered && (!wf_covers_outcomes(launch, &answer.outcomes, screened) ||
                   !wf_covers_outcomes(launch, screened, &answer.outcomes));
  if (query->own_bug)
    wf_fail(&query->reason,
            "the native solver and Z3 disagree on the source model");
  return answered && !query->own_bug;
}

static wf_listing_status recall_or_ask(wf_allowance_query *query,
                                       const wf_interleavings *plan,
                                       wf_allowed *answer) {
  const wf_launch *launch = query->subject->launch;
  uint64_t readings[] = {query->subject->machine.device.assumed >>
                             WF_ASSUME_NARROW_FLAG_PAIRS_FENCES,
                         plan != NULL};
  uint64_t key = XXH3_64bits_withSeed(readings, sizeof readings, launch->hash);
  // What Z3 has vouched for is kept under the next key.
  int slots = launch->slots.count;
  if (wf_recall_outcomes(query->memo, key + (query->recheck != NULL), slots,
                         query->arena, answer))
    return WF_LISTED;
  wf_listing_status listing = ask(query, plan, &query->options, answer);
  if (listing != WF_LISTED)
    return listing;
  wf_remember_outcomes(query->memo, key, slots, answer);
  if (query->recheck && recheck(query, plan, &answer->outcomes))
    wf_remember_outcomes(query->memo, key + 1, slots, answer);
  return query->own_bug ? WF_LISTING_FAILED : WF_LISTED;
}

bool wf_find_allowance(wf_allowance_query *query, wf_allowed *allowed,
                       wf_propositions *patterns) {
  const wf_interleavings *plan = plan_for(query);
  wf_listing_status listing = recall_or_ask(query, plan, allowed);
  if (listing == WF_TOO_MANY_PATTERNS)
    return recall_or_ask(query, NULL, allowed) == WF_LISTED;
  if (!plan || listing != WF_LISTED)
    return listing == WF_LISTED;
  for (int i = 0; i < allowed->outcomes.count; i++)
    *WF_PUSH(query->arena, patterns) =
        wf_matching(query->arena, plan->launch, allowed->outcomes.items[i]);
  allowed->outcomes =
      (wf_outcomes){WF_COPY(query->arena, &plan->others, 1), 1, 1};
  return true;
}
