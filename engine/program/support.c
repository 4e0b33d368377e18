// The instructions that each target has, as llc-22 selects them.
#include "program/support.h"

#include "base/text.h"
#include <string.h>

static const char *lacking_for_access(const wf_target *target,
                                      wf_pointer pointer, unsigned space) {
  if (space == WF_LOCAL && target->tgsplit)
    return "LDS: under tgsplit a workgroup's waves may be on different CUs";
  if (space == WF_LOCAL && pointer == WF_POINTER_BUFFER)
    return "buffer access to LDS";
  if (pointer == WF_POINTER_FLAT && !wf_processor_has(target, WF_HAS_FLAT))
    return "flat instructions, which start with gfx7";
  return NULL;
}

// What the target would need, or NULL.
static const char *lacking(const wf_target *target, wf_operation operation,
                           wf_pointer pointer, unsigned space) {
  switch (operation) {
  case WF_LOAD:
  case WF_STORE:
  case WF_ATOMICRMW:
  case WF_CMPXCHG:
    return lacking_for_access(target, pointer, space);
  case WF_DMA:
    if (!wf_processor_has(target, WF_HAS_LDS_DMA))
      return "synchronous LDS DMA, which only gfx9 and gfx10 have";
    if (pointer == WF_POINTER_FLAT)
      return "DMA through a flat pointer";
    return lacking_for_access(target, WF_POINTER_DIRECT, WF_LOCAL);
  case WF_BARRIER:
    return target->tgsplit ? "s_barrier: under tgsplit a workgroup's waves may "
                             "be on different CUs"
                           : NULL;
  case WF_SAMPLE:
    if (space == WF_LOCAL)
      return "sample of LDS";
    return wf_processor_has(target, WF_HAS_SAMPLER) ? NULL : "image_sample_lz";
  case WF_BVH:
    if (space == WF_LOCAL)
      return "BVH read of LDS";
    return wf_processor_has(target, WF_HAS_RAY_UNIT) ? NULL
                                                     : "BVH instructions";
  default:
    return NULL;
  }
}

bool wf_target_has(const wf_target *target, wf_operation operation,
                   wf_pointer pointer, unsigned space) {
  return !lacking(target, operation, pointer, space);
}

static const char *lacking_for(const wf_target *target,
                               const wf_program *program,
                               const wf_statement *statement) {
  if (statement->operation == WF_SOFTWAIT)
    return wf_counter_limit(target->family, statement->counter)
               ? NULL
               : wf_counter_name(statement->counter);
  unsigned space = wf_accesses_memory(statement)
                       ? program->locations.items[statement->location].space
                       : WF_GLOBAL;
  return lacking(target, statement->operation, statement->pointer, space);
}

bool wf_target_runs(const wf_target *target, const wf_program *program,
                    wf_error *reason) {
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++) {
      const char *missing =
          lacking_for(target, program, &thread->statements.items[i]);
      if (missing)
        return wf_fail(reason, "%s has no %s", target->name, missing);
    }
  }
  return true;
}
