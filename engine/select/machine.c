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

// The operands are as the reader of assembly gives them.
static void spell_control(wf_arena *arena, const wf_rule_step *step,
                          wf_instruction *code) {
  wf_operand *operands = WF_NEW(arena, wf_operand, 2);
  code->operands = operands;
  code->operand_count = 1;
  operands[0].kind = WF_OPERAND_SYMBOL;
  if (step->kind == WF_RULE_STEP_SCHEDULING_MODE) {
    operands[0].text = "hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2)";
    operands[code->operand_count++] =
        (wf_operand){.kind = WF_OPERAND_NUMBER, .number = step->mode};
    return;
  }
  for (int field = 0; field < WF_ALU_FIELD_COUNT; field++)
    if (step->alu[field] >= 0)
      *(operands[0].text ? &code->modifiers : &operands[0].text) = wf_format(
          arena, "depctr_%s(%d)", wf_alu_field_name(field), step->alu[field]);
}

wf_machine_instruction *wf_new_step_instruction(wf_arena *arena,
                                                const wf_rule_step *step) {
  static const wf_machine_kind kinds[] = {
      [WF_RULE_STEP_WAIT] = WF_MACHINE_WAIT,
      [WF_RULE_STEP_SOFT_WAIT] = WF_MACHINE_SOFT_WAIT,
      [WF_RULE_STEP_CACHE] = WF_MACHINE_CACHE,
      [WF_RULE_STEP_PAD] = WF_MACHINE_CACHE,
      [WF_RULE_STEP_WAIT_ALU] = WF_MACHINE_SCALAR_ALU,
      [WF_RULE_STEP_SCHEDULING_MODE] = WF_MACHINE_SCALAR_ALU,
      [WF_RULE_STEP_PSEUDO] = WF_MACHINE_PSEUDO};
  wf_machine_instruction *instruction =
      WF_NEW(arena, wf_machine_instruction, 1);
  assert(step->kind != WF_RULE_STEP_RETIRE && step->kind != WF_RULE_STEP_FENCE);
  assert(step->kind != WF_RULE_STEP_CACHE || step->opcode); // it is specialized
  assert((step->kind == WF_RULE_STEP_PSEUDO) == !!step->pseudo);
  instruction->kind = kinds[step->kind];
  instruction->step = step;
  instruction->code.opcode = step->opcode;
  instruction->code.bits = step->bits.bits;
  instruction->code.scope = step->bits.scope;
  instruction->code.wait = step->wait;
  if (instruction->kind == WF_MACHINE_SCALAR_ALU)
    spell_control(arena, step, &instruction->code);
  return instruction;
}

static int subject_of(const wf_machine_instruction *instruction) {
  switch (instruction->kind) {
  case WF_MACHINE_ACCESS:
    if (instruction->access.is_async)
      return WF_SUBJECT_ASYNC_DMA;
    return (int)(instruction->access.invariant
                     ? WF_SUBJECT_ARGUMENT
                     : wf_subject_of(instruction->access.operation));
  case WF_MACHINE_FENCE:
    return WF_SUBJECT_FENCE;
  case WF_MACHINE_BARRIER:
    return WF_SUBJECT_BARRIER;
  case WF_MACHINE_CALL:
    return WF_SUBJECT_CALL;
  case WF_MACHINE_RETURN:
    return WF_SUBJECT_RETURN;
  case WF_MACHINE_END:
    return WF_SUBJECT_ENDPGM;
  case WF_MACHINE_MARK_WAIT:
    return WF_SUBJECT_WAIT_ASYNCMARK;
  case WF_MACHINE_MARK:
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
  wf_set_fact(facts, WF_FACT_OPERATION, (unsigned)subject);
  wf_set_fact(facts, WF_FACT_INSTRUCTION, unit - WF_UNIT_SMEM);
  wf_set_fact(facts, WF_FACT_ORDERING, access->ordering);
  wf_set_fact(facts, WF_FACT_FAILURE_ORDERING, access->failure_ordering);
  // One instruction serves both outcomes of a cmpxchg.
  wf_set_fact(facts, WF_FACT_RELEASES,
              subject != WF_SUBJECT_LOAD &&
                  (wf_releases(access->ordering) ||
                   access->failure_ordering == WF_SEQ_CST));
  wf_set_fact(facts, WF_FACT_ACQUIRES,
              subject != WF_SUBJECT_STORE &&
                  (wf_acquires(access->ordering) ||
                   wf_acquires(access->failure_ordering)));
  wf_set_fact(facts, WF_FACT_ONE_AS, access->one_as);
  wf_set_fact(facts, WF_FACT_RETURNS, is_access && instruction->write_count);
  wf_set_fact(facts, WF_FACT_VOLATILE, access->is_volatile);
  wf_set_fact(facts, WF_FACT_NONTEMPORAL, access->nontemporal);
  wf_set_fact(facts, WF_FACT_AV, access->is_av);
  wf_set_fact(facts, WF_FACT_AV_NONE, access->av_none);
  wf_set_fact(facts, WF_FACT_FROM_LDS, access->leaves_lds);
  add_space_facts(access, subject == WF_SUBJECT_FENCE, facts);
  return true;
}

static bool has_dma(const wf_machine_function *function) {
  for (int b = 0; b < function->blocks.count; b++) {
    const wf_machine_instructions *body =
        &function->blocks.items[b].instructions;
    for (int i = 0; i < body->count; i++)
      if (body->items[i]->kind == WF_MACHINE_ACCESS &&
          wf_does(body->items[i]->access.operation, WF_DOES_COPY))
        return true;
  }
  return false;
}

// `seen` has, for each block, 1 more than the last start that reached it.
static bool reaches_itself(const wf_machine_function *function, int start,
                           int *seen, int *stack) {
  stack[0] = start;
  for (int depth = 1; depth;) {
    const wf_machine_block *block = &function->blocks.items[stack[--depth]];
    for (int i = 0; i < block->successors.count; i++) {
      int next = block->successors.items[i];
      if (next == start)
        return true;
      if (seen[next] != start + 1)
        stack[depth++] = next;
      seen[next] = start + 1;
    }
  }
  return false;
}

void wf_add_block_facts(wf_arena *arena, wf_machine_function *function,
                        const wf_facts *target) {
  int count = function->blocks.count, end_of_loops = 0;
  wf_facts *facts = WF_NEW(arena, wf_facts, 2);
  facts[0] = *target;
  wf_set_fact(facts, WF_FACT_FUNCTION, function->callable);
  wf_set_fact(facts, WF_FACT_SINGLE_WAVE, function->single_wave);
  wf_set_fact(facts, WF_FACT_HAS_DMA, has_dma(function));
  facts[1] = facts[0];
  wf_set_fact(&facts[0], WF_FACT_IN_LOOP, false);
  wf_set_fact(&facts[1], WF_FACT_IN_LOOP, true);
  // The last block of any cycle has an edge back.
  for (int b = 0; b < count; b++)
    for (int i = 0; i < function->blocks.items[b].successors.count; i++)
      if (function->blocks.items[b].successors.items[i] <= b)
        end_of_loops = b + 1;
  int *seen = WF_NEW(arena, int, count), *stack = WF_NEW(arena, int, count);
  for (int b = 0; b < count; b++)
    function->blocks.items[b].facts =
        &facts[b < end_of_loops && reaches_itself(function, b, seen, stack)];
}
