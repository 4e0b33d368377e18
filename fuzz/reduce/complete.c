// A finding's blame, its reproducer and the releases that have its fault.
#include "reduce/complete.h"

#include "pipeline/explain.h"
#include "reduce/known.h"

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
  wf_arena_free(scratch);
}

void wf_complete_finding(const wf_reducer *reducer, wf_arena *arena,
                         wf_finding *finding) {
  wf_blame_finding(reducer, arena, finding);
}
