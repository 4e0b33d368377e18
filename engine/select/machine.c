// Makes machine instructions, and tells rules what they are.
#include "select/machine.h"

#include "rules/step.h"

wf_machine_instruction *wf_append_machine(wf_arena *arena,
                                          wf_machine_instructions *list,
                                          wf_machine_kind kind) {
  wf_machine_instruction *instruction =
      WF_NEW(arena, wf_machine_instruction, 1);
  instruction->kind = kind;
  *WF_PUSH(arena, list) = instruction;
  return instruction;
}

wf_machine_instruction *wf_new_step_instruction(wf_arena *arena,
                                                const wf_rule_step *step) {
  static const wf_machine_kind kinds[] = {
      [WF_RULE_STEP_WAIT] = WF_MACHINE_WAIT,
      [WF_RULE_STEP_SOFT_WAIT] = WF_MACHINE_SOFT_WAIT,
      [WF_RULE_STEP_CACHE] = WF_MACHINE_CACHE,
      [WF_RULE_STEP_PSEUDO] = WF_MACHINE_PSEUDO};
  wf_machine_instruction *instruction =
      WF_NEW(arena, wf_machine_instruction, 1);
  assert(step->kind != WF_RULE_STEP_RETIRE && step->kind != WF_RULE_STEP_FENCE);
  assert((step->kind == WF_RULE_STEP_CACHE) ==
         !!step->opcode); // it is specialized
  assert((step->kind == WF_RULE_STEP_PSEUDO) == !!step->pseudo);
  instruction->kind = kinds[step->kind];
  instruction->step = step;
  instruction->code.opcode = step->opcode;
  instruction->code.bits = step->bits.bits;
  instruction->code.scope = step->bits.scope;
  instruction->code.wait = step->wait;
  return instruction;
}

static int subject_of(const wf_machine_instruction *instruction) {
  switch (instruction->kind) {
  case WF_MACHINE_ACCESS:
    return instruction->access.invariant ? WF_SUBJECT_ARGUMENT
                                         : (int)instruction->access.operation;
  case WF_MACHINE_FENCE:
    return WF_FENCE;
  case WF_MACHINE_BARRIER:
    return WF_BARRIER;
  case WF_MACHINE_CALL:
  case WF_MACHINE_RETURN:
  case WF_MACHINE_END:
    return WF_SUBJECT_END;
  case WF_MACHINE_SCALAR_ALU:
  case WF_MACHINE_VECTOR_ALU:
  case WF_MACHINE_INLINE:
  case WF_MACHINE_META:
  case WF_MACHINE_BARRIER_LEAVE:
  case WF_MACHINE_MESSAGE:
  case WF_MACHINE_WAIT:
  case WF_MACHINE_SOFT_WAIT:
  case WF_MACHINE_CACHE:
  case WF_MACHINE_PSEUDO:
  case WF_MACHINE_BRANCH:
    break;
  }
  return -1;
}

static void add_space_facts(const wf_access *access, bool is_fence,
                            wf_facts *facts) {
  const unsigned both = WF_GLOBAL | WF_LOCAL;
  unsigned spaces = access->spaces & both;
  wf_scope scope = access->scope;
  if (is_fence) {
    spaces = spaces ? spaces : both;
  } else if (access->spaces == WF_PRIVATE) {
    // Scratch goes through the vector caches, but no other thread sees it.
    spaces = WF_GLOBAL;
    scope = WF_SINGLETHREAD;
  } else if (spaces == WF_LOCAL && scope > WF_WORKGROUP) {
    scope = WF_WORKGROUP;
  }
  unsigned orders = is_fence || access->one_as ? spaces : both;
  bool is_atomic = access->ordering != WF_PLAIN;
  wf_set_fact(facts, WF_FACT_SCOPE, is_atomic ? scope : WF_SINGLETHREAD);
  wf_set_fact(facts, WF_FACT_ACCESSES, spaces);
  wf_set_fact(facts, WF_FACT_ORDERS, is_atomic ? orders : 0);
  wf_set_fact(facts, WF_FACT_TAGGED, is_fence && access->spaces);
}

bool wf_add_machine_facts(const wf_machine_instruction *instruction,
                          wf_facts *facts) {
  int subject = subject_of(instruction);
  if (subject < 0)
    return false;
  const wf_access *access = &instruction->access;
  bool is_access = instruction->kind == WF_MACHINE_ACCESS;
  wf_unit unit = is_access ? access->unit : WF_UNIT_DS + 1;
  assert(!is_access || (WF_UNIT_SMEM <= unit && unit <= WF_UNIT_DS));
  wf_set_fact(facts, WF_FACT_OPERATION, wf_subject_value(subject));
  wf_set_fact(facts, WF_FACT_INSTRUCTION, unit - WF_UNIT_SMEM);
  wf_set_fact(facts, WF_FACT_ORDERING, access->ordering);
  wf_set_fact(facts, WF_FACT_FAILURE_ORDERING, access->failure_ordering);
  // One instruction serves both outcomes of a cmpxchg.
  wf_set_fact(facts, WF_FACT_RELEASES,
              subject != WF_LOAD && (wf_releases(access->ordering) ||
                                     access->failure_ordering == WF_SEQ_CST));
  wf_set_fact(facts, WF_FACT_ACQUIRES,
              subject != WF_STORE && (wf_acquires(access->ordering) ||
                                      wf_acquires(access->failure_ordering)));
  wf_set_fact(facts, WF_FACT_ONE_AS, access->one_as);
  wf_set_fact(facts, WF_FACT_RETURNS, is_access && instruction->write_count);
  wf_set_fact(facts, WF_FACT_VOLATILE, access->is_volatile);
  wf_set_fact(facts, WF_FACT_NONTEMPORAL, access->nontemporal);
  add_space_facts(access, subject == WF_FENCE, facts);
  return true;
}
