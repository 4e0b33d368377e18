// Getting the text that llc is given, from any kind of file.
#ifndef WF_VALIDATE_FRONT_END_H
#define WF_VALIDATE_FRONT_END_H

#include "validate/options.h"

// IR or MIR. Only a source needs the target. NULL for bad input.
const char *wf_text_for_llc(wf_arena *arena, const wf_validate_options *options,
                            const char *path, const wf_target *target,
                            wf_error *error);
// The IR of that function and of those that it calls, or NULL.
const char *wf_extract_function(wf_arena *arena, const wf_llc *llc,
                                const char *ir, const char *name);
// The level that clang compiles at, and so llc should: "-O2".
const char *wf_clang_level(wf_arena *arena, const wf_validate_options *options);

#endif
