// The instructions that each target has, as llc-22 selects them.
#include "program/support.h"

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
  const wf_operation_row *row = wf_row_of(operation);
  if (row->needs && !wf_processor_has(target, row->needs)) {
    assert(row->lacking);
    return row->lacking;
  }
  if (row->effects & WF_DOES_MEET && target->tgsplit)
    return "s_barrier: under tgsplit a workgroup's waves may be on different "
           "CUs";
  if (!(row->operands & WF_TAKES_POINTER))
    return NULL;
  if (space == WF_LOCAL && !(row->spaces & WF_LOCAL))
    return "such access to LDS";
  if (wf_is_image_access(operation))
    return NULL;
  if (!(row->pointers >> pointer & 1))
    return "such access through this pointer";
  if (row->operands & WF_TAKES_DESTINATION)
    return lacking_for_access(target, WF_POINTER_DIRECT, WF_LOCAL);
  return lacking_for_access(target, pointer, space);
}

bool wf_target_has(const wf_target *target, wf_operation operation,
                   wf_pointer pointer, unsigned space) {
  return !lacking(target, operation, pointer, space);
}

static const char *lacking_for(const wf_target *target,
                               const wf_program *program,
                               const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_WAIT))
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
