// Telling cheaply whether a lead is a cause that has been found before.
#include "reduce/trial.h"

#include "reports/prose.h"

static void take_everywhere(wf_draft *draft,
                            bool (*step)(wf_draft *draft, wf_spot spot),
                            int variant) {
  for (int thread = 0; thread < draft->program->threads.count; thread++)
    for (int i = draft->program->threads.items[thread].statements.count; i--;)
      step(draft, (wf_spot){thread, i, variant});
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

// The lead without the features of `unwanted`. `side` is what to keep of each
// branch.
static wf_draft strip(wf_arena *arena, wf_lead lead, const wf_cause *unwanted,
                      int side) {
  wf_draft draft = wf_new_draft(arena, lead.program, lead.thread);
  draft.program->form &= ~unwanted->form;
  wf_strings flags = wf_split_flags(arena, lead.program->llc_args);
  for (int i = flags.count; i--;)
    if (wf_has_word(&unwanted->flags, flags.items[i]))
      wf_drop_flag(&draft, (wf_spot){.index = i});
  static const wf_operation operations[] = {WF_DMA, WF_SAMPLE, WF_BVH};
  for (int trait = 0; trait < WF_TRAIT_COUNT; trait++) {
    if (!(unwanted->traits >> trait & 1))
      continue;
    if (trait == WF_TRAIT_BRANCH)
      take_everywhere(&draft, wf_flatten_branch, side);
    else if (trait == WF_TRAIT_LOOP)
      take_everywhere(&draft, wf_unroll_loop, 0);
    else if (trait >= WF_TRAIT_DMA)
      remove_operation(&draft, operations[trait - WF_TRAIT_DMA]);
    else if (trait >= WF_TRAIT_TAG)
      take_everywhere(&draft, wf_drop_attribute, trait - WF_TRAIT_TAG);
  }
  return draft;
}

// A question about one lead and one cause, and the trials that answer it.
typedef struct probe {
  int lead, cause;
  int first_trial, end_trial;
} probe;

static void add_trials(const wf_reducer *reducer, wf_arena *arena,
                       wf_trials *trials, wf_lead lead,
                       const wf_cause *unwanted) {
  int sides = unwanted->traits >> WF_TRAIT_BRANCH & 1 ? WF_FLATTEN_VARIANTS : 1;
  for (int side = 0; side < sides; side++) {
    wf_draft draft = strip(arena, lead, unwanted, side);
    // A loop may be too long to unroll.
    if (!(wf_traits_of(draft.program, draft.thread) & unwanted->traits &
          ~(1U << WF_TRAIT_RELAY)))
      wf_add_trial(reducer, trials, draft);
  }
}

// A lead that has no feature but the cause's has nothing else to be put down
// to.
static bool matches_at_sight(const wf_cause *cause, const wf_cause *whole) {
  wf_cause relayed = *cause;
  relayed.traits |= 1U << WF_TRAIT_RELAY;
  return wf_cause_within(cause, whole) && wf_cause_within(whole, &relayed);
}

void wf_match_causes(const wf_reducer *reducer, const wf_lead *leads, int count,
                     const wf_cause *causes, int cause_count, int *matches) {
  wf_arena *arena = wf_arena_new();
  wf_trials trials = {0};
  WF_LIST(probe) probes = {0};
  for (int i = 0; i < count; i++) {
    wf_cause whole = wf_cause_of(arena, leads[i].signature, leads[i].program,
                                 leads[i].thread);
    matches[i] = -1;
    for (int c = 0; c < cause_count && matches[i] < 0; c++)
      if (matches_at_sight(&causes[c], &whole))
        matches[i] = c;
    for (int c = 0; c < cause_count && matches[i] < 0; c++) {
      if (!wf_cause_within(&causes[c], &whole))
        continue;
      int first = trials.count;
      add_trials(reducer, arena, &trials, leads[i],
                 wf_has_features(&causes[c]) ? &causes[c] : &whole);
      *WF_PUSH(arena, &probes) = (probe){i, c, first, trials.count};
    }
  }
  wf_lower_trials(reducer, arena, &trials);
  for (int i = 0; i < probes.count; i++) {
    probe asked = probes.items[i];
    if (matches[asked.lead] >= 0)
      continue;
    const wf_cause *cause = &causes[asked.cause];
    bool survives = false;
    for (int t = asked.first_trial; t < asked.end_trial && !survives; t++)
      survives = wf_trial_fails(reducer, &trials.items[t], cause->signature);
    if (survives != wf_has_features(cause) && !wf_out_of_time(reducer))
      matches[asked.lead] = asked.cause;
  }
  wf_arena_free(arena);
}
