// A kernel has the features of a litmus test, where it does the like. They are
// read off its words, in IR and in MIR.
#include "search/kernel_finding.h"

#include "reduce/known.h"
#include "reports/prose.h"

#include <string.h>

// Whether a branch names a label that is above it.
static bool has_loop(wf_arena *arena, const wf_kernel_text *kernel) {
  const char *sign = kernel->is_mir ? " %bb." : "label %";
  for (const char *at = kernel->text; (at = strstr(at, sign)); at++) {
    const char *name = strchr(at, '%') + 1;
    const char *label = strstr(
        kernel->text, wf_format(arena, "%c%.*s:", kernel->is_mir ? ' ' : '\n',
                                (int)wf_name_length(name), name));
    if (label && label < at)
      return true;
  }
  return false;
}

wf_cause wf_cause_of_kernel(wf_arena *arena, const char *signature,
                            const wf_kernel_text *kernel) {
  static const struct {
    wf_trait trait;
    const char *signs[5];
  } traits[] = {
      {WF_TRAIT_BRANCH, {"br i1", "switch ", "S_CBRANCH"}},
      {WF_TRAIT_TAG, {"!mmra"}},
      {WF_TRAIT_ONE_AS, {"one-as"}},
      {WF_TRAIT_VOLATILE, {"volatile "}},
      {WF_TRAIT_NONTEMPORAL, {"!nontemporal"}},
      {WF_TRAIT_FLAT,
       {", ptr %", "rmw ptr %", " to ptr\n", "ptr %flat", "FLAT_"}},
      {WF_TRAIT_BUFFER, {"addrspace(7)"}},
      {WF_TRAIT_DMA,
       {".load.lds", ".load.to.lds", "_LOAD_LDS_", "_LDS_OFF", "_LDS_IDXEN"}},
      {WF_TRAIT_SAMPLE,
       {".sample.", ".gather4.", ".msaa.", "IMAGE_SAMPLE", "IMAGE_GATHER"}},
      {WF_TRAIT_SAMPLE, {".getlod.", "IMAGE_MSAA", "IMAGE_GET_LOD"}},
      {WF_TRAIT_BVH, {"image.bvh", "IMAGE_BVH"}},
      {WF_TRAIT_ASYNC_COPY, {".async.", ".tensor.", "_ASYNC_", "TENSOR_"}}};
  const char *text = kernel->text;
  wf_traits found = has_loop(arena, kernel) ? 1U << WF_TRAIT_LOOP : 0;
  for (int i = 0; i < WF_COUNT(traits); i++)
    for (int k = 0; k < WF_COUNT(traits[i].signs) && traits[i].signs[k]; k++)
      found |= strstr(text, traits[i].signs[k]) ? 1U << traits[i].trait : 0;
  bool aliases = strstr(text, "!tbaa") || strstr(text, "!alias.scope") ||
                 strstr(text, "!noalias ");
  return wf_cause_with(arena, signature, found,
                       aliases ? WF_FORM_ALIAS_SCOPES : 0, kernel->flags);
}

wf_origin wf_kernel_origin(wf_arena *arena, const wf_kernel_compiler *compiler,
                           const wf_kernel_text *kernel) {
  wf_origin origin = {.kind = WF_ORIGIN_LLC,
                      .name = wf_format(arena, "%s", compiler->llc->path),
                      .version = wf_format(arena, "%s", compiler->llc->version),
                      .llvm_major = compiler->llc->major,
                      .llc_args = compiler->args
                                      ? wf_format(arena, "%s", compiler->args)
                                      : NULL};
  // A kernel whose flags are refused is never lowered, so this cannot matter.
  wf_error ignored;
  wf_kernel_flags(arena, compiler, kernel, &origin.llc_flags, &ignored);
  return origin;
}

// That of the blame's pattern, if several have the signature.
static wf_fault_place find_fault(const wf_function_results *functions,
                                 const wf_cause *cause) {
  wf_fault_place found = {0};
  for (int f = 0; f < functions->count; f++) {
    const wf_function_result *function = &functions->items[f];
    for (const wf_function_fault *each = function->faults.items;
         each < function->faults.items + function->faults.count; each++) {
      if (strcmp(each->signature, cause->signature) != 0)
        continue;
      if (each->pattern && cause->blame.fault &&
          wf_ends_with(cause->blame.fault, each->pattern))
        return (wf_fault_place){NULL, function, each};
      found = found.fault ? found : (wf_fault_place){NULL, function, each};
    }
  }
  return found;
}

static wf_record record_fault(wf_arena *arena,
                              const wf_compilation *compilation,
                              const wf_function_fault *fault) {
  wf_record record = {.kind = fault->kind,
                      .signature = wf_format(arena, "%s", fault->signature),
                      .summary = fault->summary,
                      .test_file = compilation->path,
                      .litmus = compilation->text,
                      .rests_on = fault->rests_on,
                      .listing = fault->listing,
                      .repair = fault->repair};
  for (const wf_fault_end *end = fault->ends; end < fault->ends + 2; end++)
    if (end->what && end->line)
      *WF_PUSH(arena, &record.story) =
          wf_format(arena, "Line %d of %s has the %s.", end->line,
                    compilation->path, end->what);
  return record;
}

// What the patterns of a lit test are made from: the function, and the fault's
// place in it.
static void add_code(wf_arena *arena, wf_fault_place place,
                     wf_finding *finding) {
  wf_function *function = WF_COPY(arena, place.function->code, 1);
  function->name = place.function->name;
  wf_fault *fault = WF_NEW(arena, wf_fault, 1);
  *fault = (wf_fault){.kind = place.fault->kind,
                      .signature = place.fault->signature,
                      .place.instruction = place.fault->last,
                      .repair = place.fault->edits};
  WF_PUSH(arena, &fault->witness.events)->place.instruction =
      place.fault->first;
  finding->threads = WF_COPY(arena, &((wf_code){function, 1}), 1);
  finding->fault = fault;
  finding->verdict =
      WF_COPY(arena, &((wf_verdict){.faults = {fault, 1, 1}}), 1);
}

static const wf_reproducer *reproducer_of(wf_arena *arena,
                                          const wf_kernel_text *kernel,
                                          const wf_finding *finding) {
  wf_reproducer *reproducer = WF_NEW(arena, wf_reproducer, 1);
  *reproducer = (wf_reproducer){
      .ir = kernel->text,
      .flags = finding->origin.llc_flags,
      .excerpt = wf_joined(arena, &finding->told->listing, "\n"),
      .releases = wf_listed_releases(arena, &finding->blame)};
  return reproducer;
}

bool wf_confirm_kernel(wf_kernel_judge *judge, wf_arena *arena,
                       const wf_kernel_compiler *compiler,
                       const wf_kernel_text *kernel, const wf_cause *cause,
                       wf_finding *finding, wf_error *reason) {
  wf_compilation compilation =
      wf_validate_kernel(judge, arena, compiler, kernel);
  wf_judged_kernel judged;
  wf_judge_kernels(judge, arena, compiler, kernel, 1, &judged);
  wf_fault_place place = find_fault(&judged.functions, cause);
  const wf_function_fault *fault =
      find_fault(&compilation.functions, cause).fault;
  if (!fault || !place.fault)
    return wf_fail(reason, "%s",
                   compilation.error     ? compilation.error
                   : compilation.failure ? compilation.failure
                   : judged.compiled.status != WF_LLC_DONE
                       ? judged.compiled.reason
                       : "validate does not find it");
  wf_cause kept = wf_copy_cause(arena, cause);
  wf_blame blame =
      wf_blame_kernel(judge, arena, compiler, kernel, place, false);
  if (wf_is_same_fault(&blame, &kept.blame))
    kept.blame = blame;
  else if (kept.blame.kind == WF_BLAME_PATTERN &&
           blame.kind == WF_BLAME_DIFFERENCE)
    return wf_fail(reason,
                   "two experiments on it disagree, as when llc times out");
  wf_known shipped = wf_shipped_known(arena);
  wf_name_cause(&shipped, &kept);
  wf_record *record = WF_NEW(arena, wf_record, 1);
  *record = record_fault(arena, &compilation, fault);
  record->statements = wf_count_instructions(kernel);
  *finding = (wf_finding){.id = wf_cause_id(arena, &kept),
                          .cause = wf_spell_cause(arena, &kept),
                          .features = wf_cause_features(arena, &kept),
                          .target = compiler->target,
                          .origin = wf_kernel_origin(arena, compiler, kernel),
                          .blame = kept.blame,
                          .told = record};
  add_code(arena, place, finding);
  finding->reproducer = reproducer_of(arena, kernel, finding);
  if (fault->witness) {
    finding->witness_test =
        wf_format(arena, "%s", fault->witness->record.litmus);
    finding->witness_code = wf_format(arena, "%s", fault->witness->assembly);
  }
  return true;
}
