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

static const char *lacking_for_async(const wf_target *target,
                                     wf_pointer pointer, unsigned source) {
  if (wf_processor_has(target, WF_HAS_ASYNC_COPY))
    return pointer == WF_POINTER_BUFFER
               ? "asynchronous copy through a buffer pointer"
               : NULL;
  if (!wf_processor_has(target, WF_HAS_LDS_DMA))
    return "asynchronous copies or marks, which only gfx9, gfx10 and gfx1250 "
           "have";
  return source == WF_LOCAL
             ? "copy from LDS to global memory, which only gfx1250 has"
             : NULL;
}

// What the target would need, or NULL.
static const char *lacking(const wf_target *target, wf_operation operation,
                           wf_pointer pointer, unsigned space) {
  const wf_operation_row *row = wf_row_of(operation);
  if (row->needs && !wf_processor_has(target, row->needs)) {
    assert(row->lacking);
    return row->lacking;
  }
  if (operation == WF_ASYNCMARK || operation == WF_WAIT_ASYNCMARK)
    return lacking_for_async(target, WF_POINTER_DIRECT, WF_GLOBAL);
  if (operation == WF_DMA_ASYNC && lacking_for_async(target, pointer, space))
    return lacking_for_async(target, pointer, space);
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
  if (statement->tensor && !wf_counter_limit(target->family, WF_TENSORCNT))
    return "tensor copies, which start with gfx1250";
  if (wf_takes(statement->operation, WF_TAKES_BARRIER) && statement->count &&
      !wf_processor_has(target, WF_HAS_NAMED_BARRIERS))
    return "named barriers, which start with gfx1250";
  unsigned space = wf_accesses_memory(statement)
                       ? program->locations.items[statement->location].space
                       : WF_GLOBAL;
  return lacking(target, statement->operation, statement->pointer, space);
}

bool wf_target_runs_statement(const wf_target *target,
                              const wf_program *program,
                              const wf_statement *statement) {
  return !lacking_for(target, program, statement) &&
         (statement->operation != WF_WAIT ||
          statement->count <=
              wf_counter_limit(target->family, statement->counter));
}

bool wf_target_runs(const wf_target *target, const wf_program *program,
                    wf_error *reason) {
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *thread = &program->threads.items[t];
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *statement = &thread->statements.items[i];
      if (wf_target_runs_statement(target, program, statement))
        continue;
      const char *missing = lacking_for(target, program, statement);
      if (missing)
        return wf_fail(reason, "%s has no %s", target->name, missing);
      return wf_fail(reason, "%s has no %s(%d): the counter ends at %d",
                     target->name, wf_counter_name(statement->counter),
                     statement->count,
                     wf_counter_limit(target->family, statement->counter));
    }
  }
  return true;
}
