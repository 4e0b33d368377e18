// From a legalized block to its plan, and back.
#include "waitcnt/plan.h"

typedef struct planner {
  const wf_lowering *lowering;
  wf_arena *arena;
  const wf_machine_block *block;
  const wf_block_joins *joins;
  wf_waitcnt_plan plan;
} planner;

static int count_padding(const planner *p, const wf_rule_step *step) {
  unsigned counters = p->lowering->design->counters[step->action];
  return counters ? p->joins->deficit[wf_take_bit(&counters)] : 0;
}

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
    if (step->opcode) {
      item.kind = WF_PLAN_INSTRUCTION;
      item.instruction = wf_new_step_instruction(p->arena, step);
    }
    for (int left = step->kind == WF_RULE_STEP_PAD ? count_padding(p, step) : 1;
         left > 0; left--)
      *WF_PUSH(p->arena, &p->plan) = item;
  }
}

static void plan_wait(planner *p, const wf_machine_instruction *wait) {
  const wf_design *design = p->lowering->design;
  bool is_soft = wait->kind == WF_MACHINE_SOFT_WAIT;
  if (!is_soft || design->soft_waits_consumed == WF_CONSUMED_NEVER ||
      wf_when_holds(&design->soft_waits_kept, p->block->facts))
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
  const wf_facts *facts = instruction->facts;
  wf_applying applying;
  applying.count = 0;
  if (facts)
    wf_apply_rules(p->lowering, WF_TABLE_WAITCNT, WF_AT_INSTRUCTION, facts,
                   &applying);
  instruction->leaves = instruction->assumes = 0;
  for (int i = 0; i < applying.count; i++) {
    plan_steps(p, &applying.items[i]->before, facts, WF_AT_FIXED_POINT,
               instruction);
    instruction->leaves |= applying.items[i]->leaves;
    instruction->assumes |= applying.items[i]->assumes;
  }
  const unsigned marked =
      1U << WF_RULE_TRAFFIC_MARKED | 1U << WF_RULE_TRAFFIC_ASYNC_DMA;
  wf_plan_item item = {.instruction = instruction};
  if (instruction->kind == WF_MACHINE_MARK_WAIT) {
    item.kind = WF_PLAN_SOFT_WAIT;
    item.traffic =
        instruction->leaves & marked ? 0 : 1U << WF_RULE_TRAFFIC_MARKED;
  }
  *WF_PUSH(p->arena, &p->plan) = item;
  for (int i = 0; i < applying.count; i++)
    plan_steps(p, &applying.items[i]->after, facts, WF_AT_FIXED_POINT,
               instruction);
}

static void plan_join(planner *p, const wf_facts *facts, bool after) {
  wf_applying applying;
  wf_apply_rules(p->lowering, WF_TABLE_WAITCNT, WF_AT_JOIN, facts, &applying);
  for (int i = 0; i < applying.count; i++)
    plan_steps(p,
               after ? &applying.items[i]->after : &applying.items[i]->before,
               facts, WF_AT_FIXED_POINT, NULL);
}

static void plan_entry(planner *p, const wf_waitcnt_counting *counting,
                       bool callable) {
  wf_applying applying;
  wf_apply_rules(p->lowering, WF_TABLE_WAITCNT, WF_AT_ENTRY, p->block->facts,
                 &applying);
  unsigned leaves = 0;
  for (int i = 0; i < applying.count; i++)
    leaves |= applying.items[i]->leaves;
  if (callable)
    *WF_PUSH(p->arena, &p->plan) = (wf_plan_item){
        .kind = WF_PLAN_HARD_WAIT, .wait = wf_entry_wait(counting, leaves)};
  for (int i = 0; i < applying.count; i++)
    plan_steps(p, &applying.items[i]->after, p->block->facts, WF_AT_FIXED_POINT,
               NULL);
}

static void plan_range(planner *p, int first, int end) {
  for (int i = first; i < end; i++) {
    wf_machine_instruction *instruction = p->block->instructions.items[i];
    assert(instruction->kind != WF_MACHINE_FENCE); // the block is legalized
    if (instruction->kind == WF_MACHINE_PSEUDO) {
      assert(instruction->facts);
      const wf_pseudo *pseudo = instruction->step->pseudo;
      plan_steps(p, &pseudo->becomes, instruction->facts, pseudo->consumed,
                 NULL);
    } else if (instruction->kind == WF_MACHINE_WAIT ||
               instruction->kind == WF_MACHINE_SOFT_WAIT) {
      plan_wait(p, instruction);
    } else {
      plan_instruction(p, instruction);
    }
  }
}

wf_waitcnt_plan wf_plan_block(const wf_waitcnt_counting *counting,
                              wf_arena *arena,
                              const wf_machine_function *function, int index,
                              const wf_block_joins *joins) {
  const wf_machine_block *block = &function->blocks.items[index];
  const wf_machine_instructions *body = &block->instructions;
  int room = body->count + body->count / 4 + 2;
  planner p = {counting->lowering,
               arena,
               block,
               joins,
               {.items = WF_NEW(arena, wf_plan_item, room), .capacity = room}};
  // Steps at the ends of a block go after its label, and before its branch.
  int first = body->count && body->items[0]->kind == WF_MACHINE_META;
  int end = body->count - (body->count && body->items[body->count - 1]->kind ==
                                              WF_MACHINE_BRANCH);
  plan_range(&p, 0, first);
  if (index == 0)
    plan_entry(&p, counting, function->callable);
  if (joins->is_join)
    plan_join(&p, block->facts, true);
  plan_range(&p, first, end);
  if (joins->next)
    plan_join(&p, joins->next, false);
  plan_range(&p, end, body->count);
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
    if (is_instruction && item->instruction->kind != WF_MACHINE_MARK)
      *WF_PUSH(arena, &out) = item->instruction;
  }
  return out;
}
