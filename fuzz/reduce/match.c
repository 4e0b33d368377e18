// An alarm is stripped of the features that a cause lacks, and judged again.
#include "reduce/match.h"

#include "reduce/candidate.h"
#include "reports/prose.h"

#include <assert.h>

static void take_everywhere(wf_draft *draft,
                            bool (*step)(wf_draft *draft, wf_spot spot),
                            int variant) {
  for (int thread = 0; thread < draft->program->threads.count; thread++)
    for (int i = draft->program->threads.items[thread].statements.count; i--;)
      step(draft, (wf_spot){thread, i, variant});
}

static void take_at_each(wf_draft *draft,
                         bool (*step)(wf_draft *draft, wf_spot spot),
                         int count) {
  while (count--)
    step(draft, (wf_spot){.index = count});
}

static void remove_operation(wf_draft *draft, wf_operation operation) {
  const wf_thread *thread = &draft->program->threads.items[draft->thread];
  for (int i = thread->statements.count; i--;) {
    wf_spot spot = {draft->thread, i, 0};
    if (thread->statements.items[i].operation == operation &&
        !wf_plain_operation(draft, spot))
      wf_remove_statement(draft, spot);
  }
}

// The alarm without the `unwanted` traits, spelt as the cause has it. `side` is
// what to keep of each branch.
static wf_draft strip(wf_arena *arena, wf_litmus_alarm alarm,
                      const wf_cause *cause, wf_traits unwanted, int side) {
  wf_draft draft = wf_new_draft(arena, alarm.program, alarm.thread);
  draft.program->form = cause->form;
  draft.program->llc_args =
      cause->flags.count ? wf_joined(arena, &cause->flags, " ") : NULL;
  static const wf_operation operations[] = {WF_DMA, WF_SAMPLE, WF_BVH,
                                            WF_DMA_ASYNC};
  for (int trait = 0; trait < WF_TRAIT_COUNT; trait++) {
    if (!(unwanted >> trait & 1))
      continue;
    if (trait == WF_TRAIT_BRANCH)
      take_everywhere(&draft, wf_flatten_branch, side);
    else if (trait == WF_TRAIT_LOOP)
      take_everywhere(&draft, wf_unroll_loop, 0);
    else if (trait == WF_TRAIT_LANES)
      take_at_each(&draft, wf_drop_lanes, draft.program->threads.count);
    else if (trait == WF_TRAIT_ARRAY)
      take_at_each(&draft, wf_undo_array, draft.program->locations.count);
    else if (trait >= WF_TRAIT_DMA)
      remove_operation(&draft, operations[trait - WF_TRAIT_DMA]);
    else if (trait >= WF_TRAIT_TAG)
      take_everywhere(&draft, wf_drop_attribute, trait - WF_TRAIT_TAG);
  }
  return draft;
}

typedef struct probe {
  int alarm, cause;
} probe;

typedef struct probes {
  wf_arena *arena;
  wf_reduce_candidates candidates;
  WF_LIST(probe) purposes; // of each candidate
} probes;

static void add_probes(const wf_reducer *reducer, probes *all,
                       wf_litmus_alarm alarm, const wf_cause *cause,
                       wf_traits unwanted, probe purpose) {
  int sides = unwanted >> WF_TRAIT_BRANCH & 1 ? WF_FLATTEN_VARIANTS : 1;
  for (int side = 0; side < sides; side++) {
    wf_draft draft = strip(all->arena, alarm, cause, unwanted, side);
    // A loop may have been too long to unroll.
    wf_cause left =
        wf_cause_of(all->arena, alarm.signature, draft.program, draft.thread);
    if (wf_cause_covers(cause, &left) &&
        wf_offer_draft(reducer, &all->candidates, draft))
      *WF_PUSH(all->arena, &all->purposes) = purpose;
  }
}

void wf_match_causes(const wf_reducer *reducer, const wf_litmus_alarm *alarms,
                     int count, const wf_cause *causes, int cause_count,
                     int *matches) {
  probes all = {.arena = wf_arena_new()};
  for (int i = 0; i < count; i++) {
    wf_cause whole = wf_cause_of(all.arena, alarms[i].signature,
                                 alarms[i].program, alarms[i].thread);
    matches[i] = -1;
    for (int c = 0; c < cause_count && matches[i] < 0; c++)
      if (wf_cause_covers(&causes[c], &whole))
        matches[i] = c;
    for (int c = 0; c < cause_count && matches[i] < 0; c++)
      if (wf_cause_within(&causes[c], &whole))
        add_probes(reducer, &all, alarms[i], &causes[c],
                   whole.traits & ~(causes[c].traits | WF_INCIDENTAL_TRAITS),
                   (probe){i, c});
  }
  assert(all.purposes.count == all.candidates.count);
  wf_lower_candidates(reducer, all.arena, &all.candidates);
  for (int i = 0; i < all.candidates.count; i++) {
    probe purpose = all.purposes.items[i];
    if (matches[purpose.alarm] < 0 &&
        wf_candidate_fails(reducer, &all.candidates.items[i],
                           alarms[purpose.alarm].signature))
      matches[purpose.alarm] = purpose.cause;
  }
  wf_arena_free(all.arena);
}
