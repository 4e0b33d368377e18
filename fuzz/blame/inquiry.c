// Making the code of an experiment, and having it judged once.
#include "blame/inquiry.h"

#include <string.h>
#include <xxhash.h>

bool wf_heed_status(wf_pass_inquiry *inquiry, wf_llc_status status) {
  inquiry->cut_short |=
      status == WF_LLC_OUT_OF_TIME || status == WF_LLC_NOT_STARTED;
  return status == WF_LLC_DONE;
}

wf_build wf_build_with(wf_pass_inquiry *inquiry, const wf_strings *flags,
                       const char *ir) {
  const wf_blame_query *query = inquiry->query;
  wf_arena *arena = inquiry->scratch;
  wf_build build = {.flags = *flags, .ir = ir};
  wf_llc_run run = wf_run_llc(arena, query->llc, flags, ir);
  wf_module module;
  wf_error ignored;
  if (!wf_heed_status(inquiry, run.status) ||
      !wf_read_assembly(arena, "llc", run.output, &query->target, &module,
                        &ignored))
    return build;
  wf_code *code = WF_NEW(arena, wf_code, query->kernels.count);
  for (int k = 0; k < query->kernels.count; k++)
    if (!wf_extract_code(arena, &module, query->kernels.items[k], &code[k]))
      return build;
  build.code = code;
  return build;
}

const char *wf_laid_name(const wf_build *build, const wf_laid_function *laid) {
  return build->code[laid->kernel].functions[laid->function].name;
}

// Before release 22 a DMA cannot be volatile, though some releases mark it so.
static void clear_volatile_dmas(const wf_machine_function *function) {
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *list =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < list->count; i++)
      list->items[i]->access.is_volatile &=
          list->items[i]->access.operation != WF_DMA;
  }
}

void wf_lay_build(wf_pass_inquiry *inquiry, wf_build *build,
                  const wf_inspection *inspection, const char *prefix) {
  wf_arena *arena = inquiry->scratch;
  wf_family family = inquiry->query->target.family;
  wf_heed_status(inquiry, inspection->status);
  for (int k = 0; k < inquiry->query->kernels.count; k++)
    for (int f = 0; f < build->code[k].count; f++) {
      const wf_function *code = &build->code[k].functions[f];
      wf_machine_function *before = WF_NEW(arena, wf_machine_function, 1);
      wf_laid_function laid = {.kernel = k, .function = f};
      if (!wf_inspected_function(arena, inspection,
                                 wf_format(arena, "%s%s", prefix, code->name),
                                 family, before) ||
          !wf_lay_over(arena, before, &code->instructions, family,
                       &laid.overlay))
        continue;
      if (inquiry->query->llc->major < 22)
        clear_volatile_dmas(before);
      *WF_PUSH(arena, &build->functions) = laid;
    }
}

wf_missing_steps wf_steps_lacking(wf_pass_inquiry *inquiry,
                                  const wf_build *build, uint64_t undone) {
  wf_engine *engine = wf_variant_engine(inquiry->variants, undone);
  wf_missing_steps all = {0};
  for (int i = 0; i < build->functions.count; i++) {
    const wf_laid_function *laid = &build->functions.items[i];
    wf_missing_steps steps =
        wf_find_missing_steps(inquiry->scratch, &laid->overlay, engine);
    for (int s = 0; s < steps.count; s++) {
      steps.items[s].edit.place.thread = laid->kernel;
      steps.items[s].edit.place.function = laid->function;
      *WF_PUSH(inquiry->scratch, &all) = steps.items[s];
    }
  }
  return all;
}

static uint64_t hash_attempt(const wf_pass_inquiry *inquiry,
                             const wf_attempt *attempt) {
  uint64_t hash = 0;
  for (int k = 0; k < inquiry->query->kernels.count; k++) {
    uint64_t code = wf_hash_code(&attempt->code[k]);
    hash = XXH3_64bits_withSeed(&code, sizeof code, hash);
  }
  for (int i = 0; i < attempt->excused.count; i++) {
    const wf_kernel_deed *each = &attempt->excused.items[i];
    int words[] = {each->kernel, each->deed.operations[0],
                   (int)each->deed.kind};
    hash = XXH3_64bits_withSeed(words, sizeof words, hash);
  }
  return hash;
}

static wf_symptoms *verdict_on(wf_pass_inquiry *inquiry,
                               const wf_attempt *attempt, bool *known) {
  uint64_t key = hash_attempt(inquiry, attempt);
  *known = wf_map_find(&inquiry->verdicts, &key, sizeof key) != NULL;
  return WF_MAP_GET(inquiry->scratch, &inquiry->verdicts, &key, sizeof key,
                    wf_symptoms);
}

wf_symptoms wf_judge_build(wf_pass_inquiry *inquiry, const wf_build *build,
                           const wf_missing_steps *steps) {
  const wf_blame_query *query = inquiry->query;
  wf_arena *arena = inquiry->scratch;
  if (build->code == query->code && !steps->count && !inquiry->excused.count)
    return query->symptoms;
  wf_edits edits = {0};
  for (int i = 0; i < steps->count; i++)
    *WF_PUSH(arena, &edits) = steps->items[i].edit;
  wf_attempt attempt = {
      wf_apply_edits(arena, build->code, query->kernels.count, &edits),
      build->flags, inquiry->excused};
  bool known;
  wf_symptoms *verdict = verdict_on(inquiry, &attempt, &known);
  if (!known)
    *verdict = query->judge(query->context, arena, &attempt);
  return *verdict;
}

wf_symptoms wf_judge_mended(wf_pass_inquiry *inquiry, const wf_build *build) {
  int count = inquiry->differences->list.count;
  wf_missing_steps steps =
      wf_steps_lacking(inquiry, build, UINT64_MAX >> (WF_REMEDY_LIMIT - count));
  return wf_judge_build(inquiry, build, &steps);
}
