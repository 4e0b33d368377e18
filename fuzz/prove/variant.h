// Deciding a variant of a design that has been proved. A program of the class
// that both lower alike is already known to be sound, so only the others are
// judged.
#ifndef WF_PROVE_VARIANT_H
#define WF_PROVE_VARIANT_H

#include "judge/judge.h"
#include "prove/class.h"

// It serves one thread.
typedef struct wf_variant_prover wf_variant_prover;

// The design and the target must outlive it.
wf_variant_prover *wf_new_variant_prover(const wf_design *proved,
                                         const wf_target *target,
                                         wf_judge_options options);
void wf_free_variant_prover(wf_variant_prover *prover);

typedef struct wf_variant_verdict {
  wf_soundness soundness; // sound is proved
  int changed;            // programs that it was seen to lower otherwise
  // That Z3 too finds unsound, or the first that is inconclusive.
  const wf_program *program;
  const char *reason;
  // If it is sound and they were asked for: hardware assumptions without which
  // one of a sample of those programs is unsound, though the design's code is
  // not.
  wf_assumption_set rests_on;
} wf_variant_verdict;

// `deadline` is on wf_wall_seconds, or 0.
wf_variant_verdict wf_decide_variant(wf_variant_prover *prover, wf_arena *arena,
                                     const wf_design *variant,
                                     bool with_assumptions, double deadline);

#endif
