// From a legalized block to its plan, and back.
#include "waitcnt/plan.h"

typedef struct planner {
  const wf_lowering *lowering;
  wf_arena *arena;
  wf_waitcnt_plan plan;
} planner;

// `subject` is the instruction whose rule has the steps, or NULL in a pseudo.
static void plan_steps(planner *p, const wf_rule_steps *steps,
                       const wf_facts *facts, wf_consumed consumed,
                       wf_machine_instruction *subject) {
  for (int i = 0; i < steps->count; i++) {
    const wf_rule_step *step = &steps->items[i];
    if (!wf_when_holds(&step->when, facts))
      continue;
    assert(step->kind != WF_RULE_STEP_FENCE &&
           step->kind != WF_RULE_STEP_PSEUDO);
    wf_plan_item item = {.kind = step->kind == WF_RULE_STEP_WAIT
                                     ? WF_PLAN_HARD_WAIT
                                     : WF_PLAN_SOFT_WAIT,
                         .instruction = subject,
                         .wait = step->wait,
                         .traffic = (uint16_t)step->traffic,
                         .in_flight = (uint16_t)step->in_flight,
                         .first_visit_only = consumed == WF_AT_FIRST_VISIT};
    if (step->kind == WF_RULE_STEP_CACHE) {
      item.kind = WF_PLAN_INSTRUCTION;
      item.instruction = wf_new_step_instruction(p->arena, step);
    }
    *WF_PUSH(p->arena, &p->plan) = item;
  }
}

static void plan_wait(planner *p, const wf_machine_instruction *wait) {
  const wf_design *design = p->lowering->design;
  bool is_soft = wait->kind == WF_MACHINE_SOFT_WAIT;
  if (!is_soft || design->soft_waits_consumed == WF_CONSUMED_NEVER)
    *WF_PUSH(p->arena, &p->plan) =
        (wf_plan_item){.kind = WF_PLAN_HARD_WAIT, .wait = wait->code.wait};
  if (is_soft)
    *WF_PUSH(p->arena, &p->plan) = (wf_plan_item){
        .kind = WF_PLAN_SOFT_WAIT,
        .wait = wait->code.wait,
        .traffic = (uint16_t)design->soft_waits_retire,
        .first_visit_only = design->soft_waits_consumed == WF_AT_FIRST_VISIT};
}

static void plan_instruction(planner *p, wf_machine_instruction *instruction) {
  const wf_rules *rules = &p->lowering->design->rules[WF_TABLE_WAITCNT];
  const wf_facts *facts = instruction->facts;
  int count = facts ? rules->count : 0;
  for (int i = 0; i < count; i++)
    if (wf_use_rule(p->lowering, &rules->items[i], facts))
      plan_steps(p, &rules->items[i].before, facts, WF_AT_FIXED_POINT,
                 instruction);
  *WF_PUSH(p->arena, &p->plan) = (wf_plan_item){.instruction = instruction};
  for (int i = 0; i < count; i++)
    if (rules->items[i].after.count &&
        wf_when_holds(&rules->items[i].when, facts))
      plan_steps(p, &rules->items[i].after, facts, WF_AT_FIXED_POINT,
                 instruction);
}

wf_waitcnt_plan wf_plan_block(const wf_lowering *lowering, wf_arena *arena,
                              const wf_machine_block *block) {
  int room = block->instructions.count + block->instructions.count / 4 + 2;
  planner p = {lowering,
               arena,
               {.items = WF_NEW(arena, wf_plan_item, room), .capacity = room}};
  for (int i = 0; i < block->instructions.count; i++) {
    wf_machine_instruction *instruction = block->instructions.items[i];
    assert(instruction->kind != WF_MACHINE_FENCE); // the block is legalized
    if (instruction->kind == WF_MACHINE_PSEUDO) {
      assert(instruction->facts);
      const wf_pseudo *pseudo = instruction->step->pseudo;
      plan_steps(&p, &pseudo->becomes, instruction->facts, pseudo->consumed,
                 NULL);
    } else if (instruction->kind == WF_MACHINE_WAIT ||
               instruction->kind == WF_MACHINE_SOFT_WAIT) {
      plan_wait(&p, instruction);
    } else {
      plan_instruction(&p, instruction);
    }
  }
  *WF_PUSH(arena, &p.plan) = (wf_plan_item){.kind = WF_PLAN_END};
  return p.plan;
}

wf_machine_instructions wf_finish_plan(wf_arena *arena,
                                       const wf_waitcnt_plan *plan) {
  assert(plan->count > 0 && plan->items[plan->count - 1].kind == WF_PLAN_END);
  wf_machine_instructions out = {
      .items = WF_NEW(arena, wf_machine_instruction *, 2 * plan->count),
      .capacity = 2 * plan->count};
  for (int i = 0; i < plan->count; i++) {
    const wf_plan_item *item = &plan->items[i];
    bool is_instruction = item->kind == WF_PLAN_INSTRUCTION && !item->in_flight;
    if ((is_instruction || item->kind == WF_PLAN_END) && item->wait.counters)
      wf_append_machine(arena, &out, WF_MACHINE_WAIT)->code.wait = item->wait;
    if (is_instruction)
      *WF_PUSH(arena, &out) = item->instruction;
  }
  return out;
}
