// A backward dataflow. EXEC is always needed, and so is what a branch tests.
#include "pairs/mask_slice.h"

const wf_store_need *wf_find_store_need(const wf_store_needs *needs,
                                        wf_mask_store store) {
  for (int i = 0; i < needs->count; i++)
    if (needs->items[i].store == store)
      return &needs->items[i];
  return NULL;
}

// Returns whether that is news.
static bool need(wf_arena *arena, wf_store_needs *needs, wf_store_need added) {
  if (added.store == WF_NO_STORE)
    return false;
  const wf_store_need *known = wf_find_store_need(needs, added.store);
  if (known && known->lasting >= added.lasting)
    return false;
  if (known)
    needs->items[known - needs->items] = added;
  else
    *WF_PUSH(arena, needs) = added;
  return true;
}

static bool overwrites(const wf_mask_step *step, wf_mask_store store) {
  int holder = wf_holder_of(store) - wf_holder_of(step->result);
  if (step->kind == WF_MASK_FORGET)
    return holder >= 0 && holder < step->holders;
  return step->kind == WF_MASK_COPY ? holder == 0 : store == step->result;
}

// A mask that EXEC is only narrowed by cannot switch a lane on.
static bool narrows_exec(const wf_mask_step *step) {
  wf_mask_store exec = wf_own_store(WF_SGPR_EXEC);
  return (step->function == WF_ALU_AND || step->function == WF_ALU_AND_NOT) &&
         (step->operands[0].store == exec || step->operands[1].store == exec);
}

static void need_operands(wf_arena *arena, const wf_mask_step *step,
                          wf_store_need result, wf_store_needs *needs) {
  if (step->kind == WF_MASK_COPY) {
    result.store += step->operands[1].store - step->result;
    need(arena, needs, result);
    return;
  }
  bool lasting =
      result.lasting && step->kind == WF_MASK_COMPUTE && !narrows_exec(step);
  for (int i = 0; step->kind != WF_MASK_FORGET && i < WF_COUNT(step->operands);
       i++)
    need(arena, needs, (wf_store_need){step->operands[i].store, lasting});
}

// Takes `needs` back across the step, and returns whether that matters.
static bool step_back(wf_arena *arena, const wf_mask_step *step,
                      wf_store_needs *needs, wf_store_needs *results) {
  results->count = 0;
  int kept = 0;
  for (int i = 0; i < needs->count; i++) {
    wf_store_need each = needs->items[i];
    bool written = overwrites(step, each.store);
    if (written)
      *WF_PUSH(arena, results) = each;
    // A lane that is off keeps its value.
    if (!written || (step->per_lane && each.store == step->result))
      needs->items[kept++] = each;
  }
  needs->count = kept;
  for (int i = 0; i < results->count; i++)
    need_operands(arena, step, results->items[i], needs);
  need(arena, needs, (wf_store_need){wf_own_store(WF_SGPR_EXEC), true});
  return results->count;
}

typedef struct slicer {
  wf_arena *arena;
  const wf_layout *layout;
  wf_store_needs *on_entry;
  wf_store_needs needs, results;
} slicer;

static bool run_back(slicer *s, int index, wf_mask_steps *steps, bool drops) {
  const wf_stretch *stretch = &s->layout->stretches.items[index];
  const wf_indexes *successors = &s->layout->order.successors[index];
  s->needs.count = 0;
  need(s->arena, &s->needs, (wf_store_need){wf_own_store(WF_SGPR_EXEC), true});
  need(s->arena, &s->needs,
       (wf_store_need){wf_tested_store(s->layout, stretch), false});
  for (int n = 0; n < successors->count; n++)
    for (int i = 0; i < s->on_entry[successors->items[n]].count; i++)
      need(s->arena, &s->needs, s->on_entry[successors->items[n]].items[i]);
  int first_kept = steps->count;
  for (int i = steps->count - 1; i >= 0; i--)
    if (step_back(s->arena, &steps->items[i], &s->needs, &s->results) && drops)
      steps->items[--first_kept] = steps->items[i];
  if (drops && first_kept) {
    steps->items += first_kept;
    steps->count -= first_kept;
  }
  bool changed = false;
  for (int i = 0; i < s->needs.count; i++)
    changed |= need(s->arena, &s->on_entry[index], s->needs.items[i]);
  return changed;
}

wf_store_needs *wf_slice_mask_steps(wf_arena *arena, const wf_layout *layout,
                                    wf_mask_steps *steps) {
  slicer s = {.arena = arena,
              .layout = layout,
              .on_entry =
                  WF_NEW(arena, wf_store_needs, layout->stretches.count)};
  const wf_indexes *sorted = &layout->order.sorted;
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = sorted->count - 1; i >= 0; i--)
      changed |=
          run_back(&s, sorted->items[i], &steps[sorted->items[i]], false);
  }
  for (int i = 0; i < sorted->count; i++)
    run_back(&s, sorted->items[i], &steps[sorted->items[i]], true);
  return s.on_entry;
}
