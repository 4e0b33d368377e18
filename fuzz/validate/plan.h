// Which files are to be compiled, for which targets and with which flags.
#ifndef WF_VALIDATE_PLAN_H
#define WF_VALIDATE_PLAN_H

#include "reports/validation.h"
#include "validate/options.h"

// Adds a compilation for each. Those that are skipped, or bad, already say so.
void wf_plan_validation(wf_arena *arena, const wf_validate_options *options,
                        wf_validation *validation);
// Sets the modes that a list such as "+cumode,-xnack" names.
void wf_apply_features(const char *features, wf_target *target, bool *wave32);
// A shader cannot be compiled for HSA.
bool wf_has_shader(const char *ir);

#endif
