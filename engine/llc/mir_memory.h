// What a line of MIR says about memory: its memory operands, its cache policy,
// and the operands of a fence.
#ifndef WF_LLC_MIR_MEMORY_H
#define WF_LLC_MIR_MEMORY_H

#include "llc/mir_module.h"
#include "select/machine.h"

// `operands` is the text after "::", or "".
void wf_read_memory_operands(const char *operands, wf_access *access);
// `line` is the whole of an ATOMIC_FENCE.
bool wf_read_mir_fence(const wf_mir_module *module, const char *line,
                       int64_t ordering, int64_t scope, wf_access *access);
void wf_decode_cache_policy(wf_family family, int64_t policy,
                            wf_instruction *code);

typedef struct wf_mir_access {
  wf_access *access;
  const char *operands;
} wf_mir_access;

// Sets each access's `array` from the alias scopes of a function's accesses.
void wf_assign_lds_arrays(const wf_mir_module *module,
                          const wf_mir_access *accesses, int count);

#endif
