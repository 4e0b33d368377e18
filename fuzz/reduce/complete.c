// A finding's blame, its reproducer and the releases that have its fault.
#include "reduce/complete.h"

#include "pipeline/explain.h"
#include "program/ir.h"
#include "reduce/known.h"
#include "reduce/reproducer.h"
#include "reports/prose.h"

// The oracles cannot tell whose code a wrong value comes from, and a deed can.
static void follow_blame(wf_arena *arena, wf_finding *finding) {
  const wf_fault *fault = finding->fault;
  int kernel = finding->blame.site.kernel;
  if (!finding->blame.site.known || fault->kind != WF_FAULT_WRONG_CODE ||
      fault->place.thread == kernel)
    return;
  for (int i = 0; i < fault->witness.events.count; i++)
    if (fault->witness.events.items[i].place.thread == kernel) {
      wf_fault *moved = WF_COPY(arena, fault, 1);
      moved->place = fault->witness.events.items[i].place;
      finding->fault = moved;
      return;
    }
}

void wf_blame_finding(const wf_reducer *reducer, wf_arena *arena,
                      wf_finding *finding) {
  wf_arena *scratch = wf_arena_new();
  wf_explained_faults explanation;
  wf_explain_programs(
      &(wf_explainer){reducer->backend, reducer->judge, &finding->target,
                      false},
      scratch,
      &(wf_faulty_code){finding->program, finding->threads, finding->verdict},
      1, &explanation);
  wf_blame blame =
      wf_blame_of(&explanation, finding->fault, finding->blame.fault);
  if (finding->blame.fault && !wf_is_same_fault(&blame, &finding->blame))
    blame = finding->blame;
  wf_known shipped = wf_shipped_known(scratch);
  wf_name_fault(&shipped, &blame);
  finding->blame = wf_copy_blame(arena, &blame);
  follow_blame(arena, finding);
  wf_arena_free(scratch);
}

// Whether the llc of that name has a fault with the finding's signature.
static wf_presence try_release(const wf_reducer *reducer, const char *name,
                               const wf_finding *finding) {
  wf_error ignored;
  wf_reducer other = *reducer;
  other.backend = wf_new_backend(
      &(wf_backend_options){.llc = name, .llc_args = finding->origin.llc_args},
      &ignored);
  if (!other.backend)
    return WF_UNDECIDED;
  const wf_llc *own = wf_backend_llc(reducer->backend);
  wf_set_backend_deadline(other.backend, own->deadline);
  wf_set_backend_cutoff(other.backend, own->cutoff);
  wf_arena *arena = wf_arena_new();
  wf_verdict verdict =
      wf_try_program(&other, arena, finding->program, WF_DEPTH_CAUSE, NULL);
  wf_presence presence = wf_find_fault(&verdict, finding->fault->signature, -1)
                             ? WF_PRESENT
                         : verdict.soundness == WF_INCONCLUSIVE ? WF_UNDECIDED
                                                                : WF_ABSENT;
  wf_arena_free(arena);
  wf_free_backend(other.backend);
  return presence;
}

// By the shipped list, or else by trying each llc-N on PATH.
static const char *name_releases(const wf_reducer *reducer, wf_arena *arena,
                                 const wf_finding *finding) {
  if (finding->blame.releases)
    return wf_listed_releases(arena, &finding->blame);
  wf_strings names[WF_ABSENT + 1] = {0}, sentences = {0};
  for (int major = WF_OLDEST_LLVM; major <= WF_NEWEST_LLVM; major++) {
    const char *name = wf_format(arena, "llc-%d", major);
    wf_presence presence = try_release(reducer, name, finding);
    *WF_PUSH(arena, &names[presence]) = name;
  }
  for (int each = WF_PRESENT; each <= WF_ABSENT; each++)
    if (names[each].count)
      *WF_PUSH(arena, &sentences) =
          wf_format(arena, "The test %s the fault with %s.",
                    each == WF_PRESENT ? "shows" : "does not show",
                    wf_joined(arena, &names[each], ", "));
  return sentences.count ? wf_joined(arena, &sentences, " ") : NULL;
}

void wf_complete_finding(const wf_reducer *reducer, wf_arena *arena,
                         wf_finding *finding) {
  wf_blame_finding(reducer, arena, finding);
  const wf_llc *llc = wf_backend_llc(reducer->backend);
  wf_reproducer *reproducer =
      llc ? wf_make_reproducer(arena, llc, finding) : NULL;
  if (reproducer)
    reproducer->releases = name_releases(reducer, arena, finding);
  finding->reproducer = reproducer;
}
