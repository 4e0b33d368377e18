// One text, compiled by one llc: what its functions' judges share.
#ifndef WF_VALIDATE_UNIT_H
#define WF_VALIDATE_UNIT_H

#include "llc/listing.h"
#include "validate/function.h"
#include "validate/options.h"

typedef struct wf_unit_of_code {
  wf_arena *arena; // it lasts only as long as the compilation is judged
  const wf_validate_options *options;
  const wf_llc *llc;
  const char *text;
  wf_function_judge judge;
  wf_compilation *out;
  // The text is a search's own: its memory operands are as llc prints them, and
  // `arena` is that of the results, which keep their code.
  bool hurried;
  wf_llc_run run; // the last that wf_compile_unit made
} wf_unit_of_code;

// False if llc gave no code. The compilation then says why.
bool wf_compile_unit(wf_unit_of_code *unit, const wf_strings *flags,
                     const char *text, wf_llc_run *run);
wf_strings wf_flags_with(wf_arena *arena, const wf_strings *flags,
                         const char *added);

// What llc printed, read once for each processor that its functions are for.
typedef struct wf_printed_code {
  const char *assembly;
  wf_map modules;
  wf_map symbols;  // of the unnamed functions, by their made-up names
  wf_map listings; // wf_listing_text, by name
} wf_printed_code;

void wf_index_listings(wf_arena *arena, const wf_listing_texts *texts,
                       wf_printed_code *printed);

typedef struct wf_function_request {
  const wf_open_function *source;
  const wf_open_functions *module; // to inline from, or NULL
  wf_scope widest_release;
  const char *why_unlisted;      // if it has no listing
  const wf_function *substitute; // for the code that was printed, or NULL
} wf_function_request;

// False if the code rightly has no such function: llc has inlined it
// everywhere.
bool wf_judge_printed_function(wf_unit_of_code *unit, wf_printed_code *printed,
                               wf_function_request request,
                               wf_function_result *result);
wf_function_result wf_unjudged_function(const wf_unit_of_code *unit,
                                        const wf_open_function *source,
                                        const char *reason);
bool wf_is_wanted(const wf_unit_of_code *unit, const char *name);

#endif
