// A design, and the designs between it and a sound one: an engine for each set
// of its differences from `sound` that is undone.
#ifndef WF_BLAME_VARIANTS_H
#define WF_BLAME_VARIANTS_H

#include "lower/engine.h"
#include "reports/blame.h"
#include "rules/difference.h"

// It serves one thread, in bounded memory.
typedef struct wf_variants wf_variants;

// The design must outlive them. NULL is llvm-22, the model of llc.
wf_variants *wf_new_variants(const wf_design *design);
void wf_free_variants(wf_variants *variants);

// Chooses the target of what follows. All that was given before may go.
const wf_design_differences *wf_aim_variants(wf_variants *variants,
                                             const wf_target *target);
wf_engine *wf_variant_engine(wf_variants *variants, uint64_t undone);

// The fault, its pass and its rule. The pass is the one that llc has for that
// table, if there is one.
wf_blame wf_blame_difference(wf_arena *arena, const wf_variants *variants,
                             int difference);
// Where the manual asks for the steps of this rule of `sound`, which is NULL
// for the waits that guard registers.
const char *wf_cite_rule(wf_arena *arena, const wf_variants *variants,
                         const char *rule);
// "AMDGPUUsage, table ...", for the target.
const char *wf_cite_sequences(wf_arena *arena, const wf_variants *variants);

#endif
