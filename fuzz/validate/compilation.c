// Both compilers get the same text, so an obligation is the same effect of the
// same function in each.
#include "validate/compilation.h"

#include "reports/prose.h"
#include "validate/front_end.h"
#include "validate/ir_unit.h"
#include "validate/mir_unit.h"

#include <string.h>

static void judge_with(wf_unit_of_code unit, const wf_llc *llc,
                       wf_compilation *out) {
  unit.llc = llc;
  unit.out = out;
  if (wf_language_of(out->path) == WF_LANGUAGE_MIR)
    wf_judge_mir_unit(&unit);
  else
    wf_judge_ir_unit(&unit);
}

static bool is_same_obligation(const wf_obligation *a, const wf_obligation *b) {
  return a->kind == b->kind && a->lines[0] == b->lines[0] &&
         strcmp(a->subject, b->subject) == 0;
}

// Code that lacks an action lacks the wait for it too.
static bool accounts_for(const char *old, const char *new) {
  return strcmp(old, new) == 0 ||
         (strcmp(old, "writeback") == 0 &&
          strcmp(new, "wait:writeback") == 0) ||
         (wf_starts_with(old, "invalidate:") &&
          strcmp(new, "wait:invalidate") == 0);
}

static wf_standing standing_in(const wf_function_result *other,
                               const wf_function_fault *fault) {
  if (!other || !other->checks.count)
    return WF_STANDING_UNCOMPARED;
  for (const wf_function_fault *each = other->faults.items;
       each < other->faults.items + other->faults.count; each++)
    if (each->standing != WF_STANDING_FIXED &&
        is_same_obligation(&each->obligation, &fault->obligation) &&
        accounts_for(each->signature, fault->signature))
      return WF_STANDING_SHARED;
  for (int i = 0; i < other->checks.count; i++)
    if (other->checks.items[i].state == WF_OPEN &&
        is_same_obligation(&other->checks.items[i], &fault->obligation))
      return WF_STANDING_UNCOMPARED;
  return WF_STANDING_NEW;
}

static void compare(wf_arena *arena, wf_arena *scratch, wf_compilation *new,
                    const wf_compilation *old) {
  wf_map by_name = {0};
  for (const wf_function_result *each = old->functions.items;
       each < old->functions.items + old->functions.count; each++)
    *WF_MAP_GET(scratch, &by_name, each->name, strlen(each->name),
                const wf_function_result *) = each;
  for (wf_function_result *each = new->functions.items;
       each < new->functions.items + new->functions.count; each++) {
    const wf_function_result *const *before =
        wf_map_find(&by_name, each->name, strlen(each->name));
    for (int i = 0; i < each->faults.count; i++)
      each->faults.items[i].standing =
          standing_in(before ? *before : NULL, &each->faults.items[i]);
    for (int i = 0; before && i < (*before)->faults.count; i++) {
      wf_function_fault fixed = (*before)->faults.items[i];
      fixed.standing = WF_STANDING_FIXED;
      if (standing_in(each, &fixed) == WF_STANDING_NEW)
        *WF_PUSH(arena, &each->faults) = fixed;
    }
  }
}

void wf_judge_compilation(wf_arena *arena, const wf_validate_options *options,
                          wf_examiners *examiners,
                          wf_compilation *compilation) {
  wf_language language = wf_language_of(compilation->path);
  wf_error error;
  wf_unit_of_code unit = {.arena = wf_arena_new(),
                          .options = options,
                          .judge = {arena, examiners,
                                    options->judge.assumptions,
                                    .brief = options->brief}};
  unit.text = compilation->text
                  ? compilation->text
                  : wf_text_for_llc(unit.arena, options, compilation->path,
                                    &compilation->target, &error);
  if (!unit.text) {
    compilation->error = wf_format(arena, "%s", error.message);
    wf_arena_free(unit.arena);
    return;
  }
  const char *source = language >= WF_LANGUAGE_HIP
                           ? wf_read_text(unit.arena, compilation->path,
                                          WF_VALIDATE_SIZE_LIMIT, &error)
                           : NULL;
  unit.judge.source_path = source ? compilation->path : NULL;
  unit.judge.source_lines = wf_split_lines(unit.arena, source ? source : "");
  unit.judge.lines = wf_split_lines(unit.arena, unit.text);
  wf_compilation old = *compilation;
  judge_with(unit, &options->llc, compilation);
  if (options->baseline && compilation->functions.count) {
    unit.judge.brief = true;
    judge_with(unit, options->baseline, &old);
    compare(arena, unit.arena, compilation, &old);
  }
  wf_arena_free(unit.arena);
}
