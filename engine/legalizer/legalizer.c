// Every rule that applies to an instruction contributes, in the table's order.
// A pseudo with an `until` is carried along each path to the first instruction
// that matches, which takes a fixed point when there are loops.
#include "legalizer/legalizer.h"

typedef struct legalizer {
  const wf_lowering *lowering;
  wf_arena *arena;
  wf_machine_instructions out;
  wf_machine_instructions carried;  // pseudos that have not yet landed
  const wf_facts *block, *previous; // the facts of these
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
  return wf_does(operation, WF_DOES_WRITE) || access->access.leaves_lds
             ? "TH_STORE_NT"
             : "TH_LOAD_NT";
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

// The other rules see an atomic or a fence at the scope that a rule gives it.
static void change_scope(const legalizer *l,
                         const wf_machine_instruction *instruction,
                         wf_facts *facts) {
  const wf_rule *rule = instruction->access.ordering == WF_PLAIN
                            ? NULL
                            : wf_find_scope_rule(l->lowering, facts);
  if (!rule)
    return;
  wf_machine_instruction changed = *instruction;
  changed.access.scope = rule->scope;
  wf_add_machine_facts(&changed, facts);
}

static void legalize_instruction(legalizer *l,
                                 wf_machine_instruction *instruction) {
  wf_facts facts = *l->block;
  if (!wf_add_machine_facts(instruction, &facts)) {
    *WF_PUSH(l->arena, &l->out) = instruction;
    return;
  }
  facts.previous = l->previous;
  change_scope(l, instruction, &facts);
  l->previous = instruction->facts = WF_COPY(l->arena, &facts, 1);
  wf_applying applying;
  wf_apply_rules(l->lowering, WF_TABLE_LEGALIZER, WF_AT_INSTRUCTION, &facts,
                 &applying);
  land_carried(l, &facts);
  for (int i = 0; i < applying.count; i++) {
    emit_steps(l, &applying.items[i]->before, instruction->facts);
    set_bits(instruction, applying.items[i]->bits);
  }
  land_carried(l, &facts);
  if (instruction->kind != WF_MACHINE_FENCE)
    *WF_PUSH(l->arena, &l->out) = instruction;
  for (int i = 0; i < applying.count; i++)
    emit_steps(l, &applying.items[i]->after, instruction->facts);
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
  l->block = block->facts;
  l->previous = &wf_no_instruction;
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
  wf_add_block_facts(arena, function, &lowering->facts);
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
