// The experiments are those of the room `blame`. Machine IR that they do not
// explain is run again with fewer passes, or with waits that cannot be erased.
#include "validate/attribution.h"

#include "blame/blame.h"
#include "llc/flags.h"
#include "reports/prose.h"
#include "validate/front_end.h"
#include "validate/ir_unit.h"
#include "validate/mir_unit.h"

#include <string.h>

typedef struct experiment {
  wf_unit_of_code unit;
  const char *function;
  const wf_function_fault *fault; // as it shows in the unit's text
  wf_map listed;                  // wf_listed_module pointers, by flags
  wf_listed_mir *mir;             // in their place
  bool was_understood;
} experiment;

// A half repair leaves the obligation broken under another signature.
static bool is_same_place(const wf_function_fault *a,
                          const wf_function_fault *b) {
  return a->obligation.kind == b->obligation.kind &&
         a->obligation.lines[0] == b->obligation.lines[0] &&
         (a->obligation.kind != WF_OBLIGATION_REGISTER_WAITS ||
          wf_show_alike(a, b));
}

static bool is_understood(const wf_function_result *result) {
  for (int i = 0; i < result->checks.count; i++)
    if (result->checks.items[i].kind == WF_OBLIGATION_MEANING)
      return result->checks.items[i].state != WF_OPEN;
  return false;
}

// A broken obligation hides its own doubts, so one that is left open counts as
// mended, unless the experiment made the code harder to understand.
static wf_presence presence_in(const wf_function_result *result,
                               const experiment *e) {
  for (int i = 0; i < result->faults.count; i++)
    if (is_same_place(&result->faults.items[i], e->fault))
      return WF_PRESENT;
  return is_understood(result) || (!e->was_understood && result->checks.count)
             ? WF_ABSENT
             : WF_UNDECIDED;
}

static wf_function_result judge_again(experiment *e, const wf_strings *flags,
                                      const wf_function *code) {
  if (e->mir)
    return wf_judge_listed_mir(&e->unit, e->mir, e->function, code);
  const char *key = wf_joined(e->unit.arena, flags, " ");
  wf_listed_module **listed = WF_MAP_GET(e->unit.arena, &e->listed, key,
                                         strlen(key), wf_listed_module *);
  if (!*listed)
    *listed = wf_list_module(&e->unit, flags);
  return wf_judge_listed_function(&e->unit, *listed, e->function, code);
}

static wf_presence has_fault(void *context, wf_arena *arena,
                             const wf_code *code, const wf_strings *flags) {
  (void)arena;
  experiment *e = context;
  wf_function_result result = judge_again(e, flags, code->functions);
  return presence_in(&result, e);
}

static bool find_again(experiment *e, const wf_function_fault *fault) {
  wf_function_result result = judge_again(e, &e->unit.out->flags, NULL);
  for (int i = 0; i < result.faults.count; i++)
    if (wf_show_alike(&result.faults.items[i], fault)) {
      e->fault = &result.faults.items[i];
      return true;
    }
  return false;
}

static bool shows_in(experiment *e, const char *text,
                     const wf_function_fault *fault) {
  if (!text)
    return false;
  e->unit.text = text;
  e->unit.text = fault->padded ? wf_padded_text(&e->unit) : text;
  e->listed = (wf_map){0};
  return find_again(e, fault);
}

static wf_blame find_pass(experiment *e, const wf_target *target) {
  wf_arena *arena = e->unit.arena;
  wf_obligation_kind kind = e->fault->obligation.kind;
  // No earlier pass can be at fault for a wait that only the last one adds.
  bool guards = kind == WF_OBLIGATION_REGISTER_WAITS ||
                (kind == WF_OBLIGATION_SCALAR_LOAD &&
                 e->fault->kind != WF_FAULT_WRONG_CODE);
  wf_pass_query query = {
      e->unit.llc,
      *target,
      e->mir ? wf_flags_from_legalizer(&e->unit) : e->unit.out->flags,
      e->unit.text,
      e->function,
      .symptom.kind = guards || e->fault->kind == WF_FAULT_WAIT_HAZARD
                          ? WF_SYMPTOM_HAZARD
                      : wf_starts_with(e->fault->signature, "wrong-code")
                          ? WF_SYMPTOM_WRONG_CODE
                          : WF_SYMPTOM_ORDER,
      .has_fault = has_fault,
      .context = e,
      .starts_late = e->mir || guards,
      .hurried = e->unit.hurried};
  for (int i = 0; i < WF_COUNT(e->fault->ends); i++)
    if (e->fault->ends[i].line)
      *WF_PUSH(arena, &query.lines) = e->fault->ends[i].line;
  return wf_find_pass(arena, &query);
}

static const char *without_exports(wf_arena *arena, const char *ir) {
  wf_strings lines = wf_split_lines(arena, ir);
  wf_text text = {.arena = arena};
  for (int i = 0; i < lines.count; i++)
    wf_appendf(&text, "%s\n",
               strstr(lines.items[i], "call void @llvm.amdgcn.exp.")
                   ? ""
                   : lines.items[i]);
  return wf_text_string(&text);
}

// To cluster exports, a scheduler cuts the edges that order them, and with
// those the order of any two accesses that an export stands between. That is
// one fault, whatever the accesses are.
static void suspect_exports(experiment *e, wf_blame *blame) {
  if (blame->kind != WF_BLAME_DEED || !strstr(blame->pass, "sched") ||
      !strstr(e->unit.text, "call void @llvm.amdgcn.exp."))
    return;
  e->unit.text = without_exports(e->unit.arena, e->unit.text);
  e->listed = (wf_map){0};
  wf_function_result result = judge_again(e, &e->unit.out->flags, NULL);
  if (presence_in(&result, e) != WF_ABSENT)
    return;
  blame->fault = wf_format(
      e->unit.arena, "%s reorders accesses across an export", blame->pass);
  blame->evidence = wf_format(
      e->unit.arena, "%s It also goes without the exports.", blame->evidence);
}

static wf_blame blame_ir(experiment *e, wf_fault_place place) {
  const char *whole = e->unit.text;
  const char *alone =
      place.compilation->text
          ? NULL
          : wf_extract_function(e->unit.arena, e->unit.llc, whole, e->function);
  if (!shows_in(e, alone, place.fault) && !shows_in(e, whole, place.fault))
    return (wf_blame){.evidence = "The fault did not show a second time."};
  wf_blame blame = find_pass(e, &place.function->target);
  suspect_exports(e, &blame);
  return blame;
}

static wf_presence presence_with(experiment *e, wf_mir_variant variant) {
  e->unit.out->functions.count = 0;
  wf_judge_mir_variant(&e->unit, variant);
  return e->unit.out->functions.count
             ? presence_in(e->unit.out->functions.items, e)
             : WF_UNDECIDED;
}

static wf_blame rerun_mir(experiment *e) {
  const char *early = wf_early_mir_pass(&e->unit);
  if (!wf_mir_is_legalized(&e->unit))
    return (wf_blame){.pass = WF_WAITCNT_PASS,
                      .evidence = "No pass before it is run."};
  wf_presence without_early =
      early ? presence_with(e, WF_MIR_FROM_LEGALIZER) : WF_PRESENT;
  if (without_early == WF_ABSENT && *early)
    return (wf_blame){
        .pass = early,
        .evidence =
            "The fault goes if the input is given straight to the legalizer."};
  if (e->fault->kind == WF_FAULT_WAIT_HAZARD && without_early != WF_ABSENT)
    return (wf_blame){.pass = WF_WAITCNT_PASS,
                      .evidence = "Such a wait is this pass's alone to add."};
  wf_presence with_hard_waits = without_early == WF_PRESENT
                                    ? presence_with(e, WF_MIR_WITH_HARD_WAITS)
                                    : WF_UNDECIDED;
  if (with_hard_waits == WF_UNDECIDED)
    return (wf_blame){.evidence =
                          "The passes that are run could not be told apart."};
  return with_hard_waits == WF_ABSENT
             ? (wf_blame){.pass = WF_WAITCNT_PASS,
                          .evidence =
                              "The fault goes if the legalizer's soft waits "
                              "are made hard, so that this pass keeps them."}
             : (wf_blame){.pass = WF_LEGALIZER_PASS,
                          .evidence = "The fault stays when each wait that the "
                                      "legalizer asks for is kept."};
}

static wf_blame blame_mir(experiment *e, wf_fault_place place) {
  e->mir = wf_mir_is_legalized(&e->unit) ? wf_list_mir(&e->unit) : NULL;
  if (e->mir && find_again(e, place.fault)) {
    wf_blame blame = find_pass(e, &place.function->target);
    if (blame.fault)
      return blame;
  }
  e->fault = place.fault;
  return rerun_mir(e);
}

// llc writes its long branches after its waits, in any registers that are dead.
static void suspect_long_branch(experiment *e, wf_fault_place place,
                                bool is_mir, wf_blame *blame) {
  const char *pattern = place.fault->pattern;
  if (!e->fault || !pattern || strcmp(pattern, WF_LONG_BRANCH_PATTERN) != 0)
    return;
  wf_strings *flags = &e->unit.out->flags;
  flags->items = WF_COPY(e->unit.arena, flags->items, flags->count);
  flags->capacity = flags->count;
  wf_set_flag(e->unit.arena, flags, "-amdgpu-s-branch-bits=30");
  wf_function_result result = {0};
  if (!is_mir)
    result = judge_again(e, flags, NULL);
  if ((is_mir ? presence_with(e, WF_MIR_FROM_LEGALIZER)
              : presence_in(&result, e)) == WF_ABSENT)
    *blame = (wf_blame){
        .kind = WF_BLAME_DEED,
        .pass = "branch-relaxation",
        .fault = "branch-relaxation " WF_LONG_BRANCH_PATTERN,
        .evidence = "The fault goes if branches reach so far that this pass "
                    "leaves them alone."};
}

wf_blame wf_attribute_fault(wf_arena *arena, const wf_validate_options *options,
                            wf_examiners *examiners, wf_fault_place place,
                            bool hurried) {
  wf_arena *scratch = wf_arena_new();
  wf_validate_options own = *options;
  wf_compilation compilation = *place.compilation;
  wf_error error;
  own.function = place.function->name;
  compilation.functions = (wf_function_results){0};
  experiment e = {
      .unit = {scratch,
               &own,
               &own.llc,
               compilation.text
                   ? compilation.text
                   : wf_text_for_llc(scratch, options, compilation.path,
                                     &compilation.target, &error),
               {scratch, examiners, options->judge.assumptions, .brief = true},
               .out = &compilation,
               .hurried = hurried},
      .function = own.function,
      .was_understood = is_understood(place.function)};
  bool is_mir = wf_language_of(compilation.path) == WF_LANGUAGE_MIR;
  wf_blame blame = !e.unit.text ? (wf_blame){0}
                   : is_mir     ? blame_mir(&e, place)
                                : blame_ir(&e, place);
  suspect_long_branch(&e, place, is_mir, &blame);
  blame = wf_copy_blame(arena, &blame);
  wf_arena_free(scratch);
  return blame;
}
