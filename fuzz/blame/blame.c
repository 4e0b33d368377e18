// The passes are taken from the last to the first. What is left when the steps
// of a sound design have been put in was wrong before the legalizer.
#include "blame/blame.h"

#include "blame/early.h"
#include "blame/late.h"

#include <assert.h>

static wf_blame guess_pass(const wf_pass_inquiry *inquiry,
                           const wf_symptom *symptom) {
  if (!inquiry->build.functions.count)
    return (wf_blame){.evidence = "This llc printed no machine IR that could "
                                  "be read, so no pass can be named."};
  if (symptom->kind == WF_SYMPTOM_WRONG_CODE)
    return (wf_blame){.evidence =
                          "No pass is seen to move, remove or weaken a memory "
                          "operation, so any may be the cause: try "
                          "-opt-bisect-limit."};
  return (wf_blame){
      .pass = symptom->kind == WF_SYMPTOM_HAZARD ? WF_WAITCNT_PASS
                                                 : WF_LEGALIZER_PASS,
      .evidence = "No earlier pass accounts for the fault, and such a step is "
                  "this pass's to add. No design has it either, so that is "
                  "not confirmed."};
}

static wf_pass_inquiry open_inquiry(wf_arena *arena,
                                    const wf_blame_query *query) {
  wf_pass_inquiry inquiry = {
      .arena = arena,
      .scratch = wf_arena_new(),
      .query = query,
      .variants = query->variants ? query->variants : wf_new_variants(NULL),
      .build = {.flags = query->flags, .ir = query->ir, .code = query->code},
      .left = query->symptoms};
  inquiry.differences = wf_aim_variants(inquiry.variants, &query->target);
  return inquiry;
}

static void close_inquiry(wf_pass_inquiry *inquiry) {
  if (!inquiry->query->variants)
    wf_free_variants(inquiry->variants);
  wf_arena_free(inquiry->scratch);
}

static void inquire(wf_pass_inquiry *inquiry) {
  const wf_blame_query *query = inquiry->query;
  bool given = query->inspection && query->inspection->status == WF_LLC_DONE;
  wf_inspection quick = given ? *query->inspection
                              : wf_inspect(inquiry->scratch, query->llc,
                                           &query->flags, query->ir, false);
  const char *prefix = given ? query->prefix : "";
  wf_lay_build(inquiry, &inquiry->build, &quick, prefix);
  if (inquiry->build.functions.count) {
    wf_blame_late_passes(inquiry);
    if (!query->starts_late)
      wf_blame_early_passes(inquiry, &quick, prefix);
  }
  for (int i = 0; i < inquiry->left.list.count; i++) {
    wf_symptom *symptom = &inquiry->left.list.items[i];
    wf_diagnose(inquiry->arena, &inquiry->diagnoses,
                &(wf_symptoms){.list = {symptom, 1, 1}}, &(wf_symptoms){0},
                guess_pass(inquiry, symptom));
  }
  if (inquiry->cut_short)
    inquiry->diagnoses.count = 0;
}

wf_diagnoses wf_find_passes(wf_arena *arena, const wf_blame_query *query) {
  assert(query->symptoms.list.count && query->code);
  wf_pass_inquiry inquiry = open_inquiry(arena, query);
  inquire(&inquiry);
  close_inquiry(&inquiry);
  return inquiry.diagnoses;
}

// ---- One fault of one function

static wf_symptoms only_symptom(wf_arena *arena, const wf_pass_query *query) {
  wf_symptoms symptoms = {0};
  *WF_PUSH(arena, &symptoms.list) = (wf_symptom){"", query->symptom.kind};
  return symptoms;
}

// Excusing an operation at fault excuses the fault.
static wf_symptoms judge_function(void *context, wf_arena *arena,
                                  const wf_attempt *attempt) {
  const wf_pass_query *query = context;
  if (attempt->excused.count)
    return (wf_symptoms){.undecided = !query->lines.count};
  wf_presence presence =
      query->has_fault(query->context, arena, attempt->code, &attempt->flags);
  return presence == WF_PRESENT
             ? only_symptom(arena, query)
             : (wf_symptoms){.undecided = presence == WF_UNDECIDED};
}

static bool touches_lines(void *context, const wf_kernel_deed *each) {
  const wf_pass_query *query = context;
  bool touches = !query->lines.count || each->deed.kind == WF_DEED_MISCOMPILES;
  for (int i = 0; i < query->lines.count; i++)
    touches |= query->lines.items[i] == each->deed.lines[0] ||
               query->lines.items[i] == each->deed.lines[1];
  return touches;
}

wf_blame wf_find_pass(wf_arena *arena, const wf_pass_query *query) {
  wf_pass_query own = *query;
  wf_blame_query whole = {.llc = query->llc,
                          .target = query->target,
                          .flags = query->flags,
                          .ir = query->ir,
                          .kernels = {&own.function, 1, 1},
                          .symptoms = only_symptom(arena, query),
                          .judge = judge_function,
                          .concerns = touches_lines,
                          .lines = query->lines,
                          .context = &own,
                          .starts_late = query->starts_late,
                          .hurried = query->hurried};
  wf_pass_inquiry inquiry = open_inquiry(arena, &whole);
  inquiry.build = wf_build_with(&inquiry, &query->flags, query->ir);
  whole.code = inquiry.build.code;
  if (whole.code)
    inquire(&inquiry);
  close_inquiry(&inquiry);
  return inquiry.diagnoses.count
             ? inquiry.diagnoses.items->blame
             : (wf_blame){.evidence =
                              "llc did not compile the function again."};
}
