// Every rule that applies to an instruction contributes, in the table's order.
// A pseudo with an `until` is carried along each path to the first instruction
// that matches, which takes a fixed point when there are loops.
#include "legalizer/legalizer.h"

typedef struct legalizer {
  const wf_lowering *lowering;
  wf_arena *arena;
  wf_machine_instructions out;
  wf_machine_instructions carried; // pseudos that have not yet landed
} legalizer;

static bool same_pseudo(const wf_machine_instruction *a,
                        const wf_machine_instruction *b) {
  bool same = a->step->pseudo == b->step->pseudo;
  for (unsigned left = a->step->pseudo->operands; same && left;) {
    int fact = wf_take_bit(&left);
    same = a->facts->bit[fact] == b->facts->bit[fact];
  }
  return same;
}

// False if the set already has one like it.
static bool carry(wf_arena *arena, wf_machine_instructions *set,
                  wf_machine_instruction *pseudo) {
  assert(pseudo->step->pseudo->is_deferred && pseudo->facts);
  for (int i = 0; i < set->count; i++)
    if (same_pseudo(set->items[i], pseudo))
      return false;
  *WF_PUSH(arena, set) = pseudo;
  return true;
}

static void land_carried(legalizer *l, const wf_facts *facts) {
  int kept = 0;
  for (int i = 0; i < l->carried.count; i++) {
    wf_machine_instruction *pseudo = l->carried.items[i];
    if (wf_when_holds(&pseudo->step->pseudo->until, facts))
      *WF_PUSH(l->arena, &l->out) = pseudo;
    else
      l->carried.items[kept++] = pseudo;
  }
  l->carried.count = kept;
}

static void emit_steps(legalizer *l, const wf_rule_steps *steps,
                       const wf_facts *facts) {
  for (int i = 0; i < steps->count; i++) {
    const wf_rule_step *step = &steps->items[i];
    if (!wf_when_holds(&step->when, facts))
      continue;
    wf_machine_instruction *added = wf_new_step_instruction(l->arena, step);
    if (step->pseudo)
      added->facts = facts;
    if (step->pseudo && step->pseudo->is_deferred)
      carry(l->arena, &l->carried, added);
    else
      *WF_PUSH(l->arena, &l->out) = added;
  }
}

static const char *nontemporal_hint(const wf_machine_instruction *access) {
  wf_operation operation = access->access.operation;
  if (wf_is_update(operation))
    return access->write_count ? "TH_ATOMIC_NT_RETURN" : "TH_ATOMIC_NT";
  return wf_does(operation, WF_DOES_WRITE) ? "TH_STORE_NT" : "TH_LOAD_NT";
}

static void set_bits(wf_machine_instruction *instruction, wf_cache_bits bits) {
  if (instruction->kind != WF_MACHINE_ACCESS ||
      instruction->access.unit == WF_UNIT_DS)
    return;
  wf_instruction *code = &instruction->code;
  code->bits |= bits.bits;
  if (bits.scope > code->scope)
    code->scope = bits.scope;
  if (bits.nontemporal)
    code->hint = nontemporal_hint(instruction);
}

static void legalize_instruction(legalizer *l,
                                 wf_machine_instruction *instruction) {
  wf_facts facts = l->lowering->facts;
  if (!wf_add_machine_facts(instruction, &facts)) {
    *WF_PUSH(l->arena, &l->out) = instruction;
    return;
  }
  instruction->facts = WF_COPY(l->arena, &facts, 1);
  const wf_rules *rules = &l->lowering->design->rules[WF_TABLE_LEGALIZER];
  const wf_rule *applying[WF_RULE_LIMIT];
  assert(rules->count <= WF_RULE_LIMIT);
  int count = 0;
  for (int i = 0; i < rules->count; i++)
    if (wf_use_rule(l->lowering, &rules->items[i], &facts))
      applying[count++] = &rules->items[i];
  land_carried(l, &facts);
  for (int i = 0; i < count; i++) {
    emit_steps(l, &applying[i]->before, instruction->facts);
    set_bits(instruction, applying[i]->bits);
  }
  land_carried(l, &facts);
  if (instruction->kind != WF_MACHINE_FENCE)
    *WF_PUSH(l->arena, &l->out) = instruction;
  for (int i = 0; i < count; i++)
    emit_steps(l, &applying[i]->after, instruction->facts);
}

typedef struct block_state {
  wf_machine_instructions arriving, legalized;
  bool done;
} block_state;

static void legalize_block(legalizer *l, const wf_machine_block *block,
                           block_state *state) {
  int room = 2 * block->instructions.count + 1;
  l->out = (wf_machine_instructions){
      .items = WF_NEW(l->arena, wf_machine_instruction *, room),
      .capacity = room};
  l->carried.count = 0;
  for (int i = 0; i < state->arriving.count; i++)
    *WF_PUSH(l->arena, &l->carried) = state->arriving.items[i];
  for (int i = 0; i < block->instructions.count; i++)
    legalize_instruction(l, block->instructions.items[i]);
  state->legalized = l->out;
  state->done = true;
}

void wf_legalize(const wf_lowering *lowering, wf_arena *arena,
                 wf_machine_function *function) {
  legalizer l = {.lowering = lowering, .arena = arena};
  int count = function->blocks.count;
  block_state *states = WF_NEW(arena, block_state, count);
  for (int b = 0; b < count;) {
    const wf_machine_block *block = &function->blocks.items[b];
    int next = b + 1;
    if (!states[b].done) {
      legalize_block(&l, block, &states[b]);
      for (int i = 0; i < block->successors.count; i++)
        for (int k = 0, to = block->successors.items[i]; k < l.carried.count;
             k++)
          if (carry(arena, &states[to].arriving, l.carried.items[k])) {
            states[to].done = false;
            next = to < next ? to : next;
          }
    }
    b = next;
  }
  for (int b = 0; b < count; b++) {
    assert(states[b].done);
    function->blocks.items[b].instructions = states[b].legalized;
  }
}
