// The machine IR's constructors.
#include "select/machine.h"

wf_machine_instruction *wf_append_machine(wf_arena *arena,
                                          wf_machine_instructions *list,
                                          wf_machine_kind kind) {
  wf_machine_instruction *instruction =
      WF_NEW(arena, wf_machine_instruction, 1);
  instruction->kind = kind;
  *WF_PUSH(arena, list) = instruction;
  return instruction;
}
