// The structure-aware mutator of libFuzzer and AFL++. Their inputs are litmus
// text, so all three drivers share one corpus, or else recipes for kernels.
#ifndef WF_DRIVERS_MUTATOR_H
#define WF_DRIVERS_MUTATOR_H

#include "drivers/settings.h"
#include "program/program.h"

// NULL unless it is a litmus test.
const wf_program *wf_read_input(wf_arena *arena, wf_bytes input);

typedef struct wf_mutator wf_mutator;

wf_mutator *wf_new_mutator(wf_error *error); // from the settings
void wf_free_mutator(wf_mutator *mutator);
// A mutant of `first`, a cross of it with `second`, or a new program. Either
// parent may be empty or no program. The result has at most `limit` bytes, or
// none if nothing so small came up, and lasts until the next call. For llc it
// comes of the parents of an earlier call, since a batch is made ahead.
wf_bytes wf_mutate_input(wf_mutator *mutator, uint64_t seed, wf_bytes first,
                         wf_bytes second, size_t limit);

#endif
