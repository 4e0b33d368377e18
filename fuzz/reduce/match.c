// Telling cheaply whether a lead is a cause that has been found before.
#include "reduce/trial.h"

#include "reports/prose.h"

static void take_everywhere(wf_draft *draft,
                            bool (*step)(wf_draft *draft, wf_spot spot),
                            int variant) {
  const wf_thread *thread = &draft->program->threads.items[draft->thread];
  for (int i = thread->statements.count; i--;)
    step(draft, (wf_spot){draft->thread, i, variant});
}

// The lead without the features that `cause` lacks. `side` is what to keep of
// each branch.
static wf_draft strip(wf_arena *arena, wf_lead lead, const wf_cause *cause,
                      int side) {
  wf_draft draft = wf_new_draft(arena, lead.program, lead.thread);
  draft.program->form = cause->form;
  draft.program->llc_args =
      cause->flags.count ? wf_joined(arena, &cause->flags, " ") : NULL;
  if (!(cause->traits >> WF_TRAIT_BRANCH & 1))
    take_everywhere(&draft, wf_flatten_branch, side);
  if (!(cause->traits >> WF_TRAIT_LOOP & 1))
    take_everywhere(&draft, wf_unroll_loop, 0);
  for (int i = 0; i < WF_ATTRIBUTE_VARIANTS; i++)
    if (!(cause->traits >> (WF_TRAIT_TAG + i) & 1))
      take_everywhere(&draft, wf_drop_attribute, i);
  return draft;
}

typedef struct probe {
  int lead, cause;
} probe;

typedef struct probes {
  wf_arena *arena;
  wf_trials trials;
  WF_LIST(probe) purposes; // of each trial
} probes;

static void add_probes(const wf_reducer *reducer, probes *all, wf_lead lead,
                       const wf_cause *cause, probe purpose) {
  wf_traits extra =
      wf_thread_traits(lead.program, lead.thread) & ~cause->traits;
  int sides = extra >> WF_TRAIT_BRANCH & 1 ? WF_FLATTEN_VARIANTS : 1;
  for (int side = 0; side < sides; side++) {
    wf_draft draft = strip(all->arena, lead, cause, side);
    wf_cause left =
        wf_cause_of(all->arena, lead.signature, draft.program, draft.thread);
    if (wf_cause_covers(cause, &left) &&
        wf_add_trial(reducer, &all->trials, draft))
      *WF_PUSH(all->arena, &all->purposes) = purpose;
  }
}

void wf_match_causes(const wf_reducer *reducer, const wf_lead *leads, int count,
                     const wf_cause *causes, int cause_count, int *matches) {
  probes all = {.arena = wf_arena_new()};
  for (int i = 0; i < count; i++) {
    wf_cause whole = wf_cause_of(all.arena, leads[i].signature,
                                 leads[i].program, leads[i].thread);
    matches[i] = -1;
    for (int c = 0; c < cause_count && matches[i] < 0; c++)
      if (wf_cause_covers(&causes[c], &whole))
        matches[i] = c;
    for (int c = 0; c < cause_count && matches[i] < 0; c++)
      if (wf_cause_within(&causes[c], &whole))
        add_probes(reducer, &all, leads[i], &causes[c], (probe){i, c});
  }
  wf_lower_trials(reducer, all.arena, &all.trials);
  for (int i = 0; i < all.trials.count; i++) {
    probe purpose = all.purposes.items[i];
    if (matches[purpose.lead] < 0 &&
        wf_trial_fails(reducer, &all.trials.items[i],
                       leads[purpose.lead].signature))
      matches[purpose.lead] = purpose.cause;
  }
  wf_arena_free(all.arena);
}
