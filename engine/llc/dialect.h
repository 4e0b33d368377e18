// What releases spell differently, and what only later ones have.
#ifndef WF_LLC_DIALECT_H
#define WF_LLC_DIALECT_H

#include "base/file.h"

// What an llc was seen to take. Release 22 takes neither.
typedef struct wf_llc_dialect {
  bool processor_triples;  // amdgpu9.42-amd-amdhsa
  bool tg_split_attribute; // "amdgpu-tg-split", in place of -mattr=+tgsplit
} wf_llc_dialect;

// Rewrites a command so that such an llc takes it as it was meant. The text
// keeps its line numbers.
void wf_adapt_to_dialect(wf_arena *arena, wf_llc_dialect dialect,
                         wf_strings *flags, const char **ir);

// An intrinsic that a release lacks silently becomes a call to its name. This
// is where the assembly first has such a name, or NULL.
const char *wf_called_intrinsic(const char *assembly);

// Says that LLVM `version` lacks the intrinsic or processor whose name starts
// at `name`, and which release has it.
const char *wf_release_lacks(wf_arena *arena, const char *version,
                             const char *name);

#endif
