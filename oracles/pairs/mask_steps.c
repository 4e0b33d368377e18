// Whatever an instruction writes is forgotten, unless a step works it out.
// Arithmetic is never followed, so that a loop has few states.
#include "pairs/mask_steps.h"

#include "opcodes/classes.h"
#include "opcodes/meaning.h"
#include "opcodes/registers.h"

typedef struct decoder {
  wf_arena *arena;
  const wf_device *device;
  bool follows_vgprs;
  wf_mask_steps *out;
  const wf_instruction *instruction; // or one half of it
  wf_meaning meaning;
  WF_LIST(wf_mask_store) worked_out; // by this instruction
} decoder;

static const wf_mask_operand nothing_known = {.store = WF_NO_STORE};

static wf_mask_operand in_register(int holder) {
  return (wf_mask_operand){.store = wf_own_store(holder)};
}

static wf_mask_operand operand_at(const decoder *d, int index) {
  if (index < 0 || index >= d->instruction->operand_count)
    return nothing_known;
  const wf_operand *operand = &d->instruction->operands[index];
  int number = (int)operand->number;
  if (operand->text || operand->half)
    return nothing_known;
  if (operand->kind == WF_OPERAND_NUMBER ||
      (operand->kind == WF_OPERAND_SGPR && number == WF_SGPR_NULL))
    return (wf_mask_operand){
        WF_NO_STORE, true,
        operand->kind == WF_OPERAND_NUMBER ? (uint32_t)number : 0};
  if (operand->kind == WF_OPERAND_SGPR)
    return in_register(number);
  if (operand->kind == WF_OPERAND_VGPR && d->follows_vgprs)
    return in_register(WF_FILE_VGPR + number);
  return operand->kind == WF_OPERAND_AGPR ? in_register(WF_FILE_AGPR + number)
                                          : nothing_known;
}

static void add_step(decoder *d, wf_mask_step_kind kind, wf_mask_operand result,
                     wf_mask_operand a, wf_mask_operand b, wf_mask_operand c) {
  if (result.store == WF_NO_STORE)
    return;
  bool swapped = d->meaning.traits & WF_TRAIT_SWAPPED;
  *WF_PUSH(d->arena, d->out) =
      (wf_mask_step){.kind = kind,
                     .result = result.store,
                     .function = d->meaning.first,
                     .type = {32, d->meaning.type.is_signed},
                     .operands = {swapped ? b : a, swapped ? a : b, c},
                     .per_lane = wf_holder_of(result.store) >= WF_FILE_VGPR &&
                                 result.store % WF_STORE_PARTS == WF_OWN_PART};
  *WF_PUSH(d->arena, &d->worked_out) = result.store;
}

static void add_move(decoder *d, wf_mask_operand to, wf_mask_operand from) {
  wf_meaning meaning = d->meaning;
  d->meaning = (wf_meaning){.first = WF_ALU_SECOND};
  bool whole = to.store != WF_NO_STORE && from.store != WF_NO_STORE &&
               wf_holder_of(to.store) >= WF_FILE_VGPR &&
               wf_holder_of(from.store) >= WF_FILE_VGPR;
  add_step(d, whole ? WF_MASK_COPY : WF_MASK_COMPUTE, to, nothing_known, from,
           nothing_known);
  d->meaning = meaning;
}

static void add_test(decoder *d, wf_mask_operand value) {
  if (d->meaning.traits & WF_TRAIT_SETS_SCC)
    add_step(d, WF_MASK_TEST, in_register(WF_SGPR_SCC), value, value,
             nothing_known);
}

static void decode_compute(decoder *d) {
  wf_alu function = d->meaning.first;
  bool bitwise = function == WF_ALU_NOT ||
                 (function >= WF_ALU_AND && function <= WF_ALU_XNOR);
  if (!bitwise || d->meaning.second || d->instruction->modifiers)
    return;
  add_step(d, WF_MASK_COMPUTE, operand_at(d, 0), operand_at(d, 1),
           operand_at(d, 2), nothing_known);
  add_test(d, operand_at(d, 0));
}

static void decode_save_exec(decoder *d) {
  wf_mask_operand exec = in_register(WF_SGPR_EXEC),
                  spare = {.store = WF_SPARE_STORE};
  add_move(d, spare, exec);
  add_step(d, WF_MASK_COMPUTE, exec, operand_at(d, 1), exec, nothing_known);
  add_move(d, operand_at(d, 0), spare);
}

// A pair is compared by its low word only against 0, which is a mask's test.
static void decode_compare(decoder *d, bool scalar) {
  int count = d->instruction->operand_count;
  wf_mask_operand a = operand_at(d, count - 2), b = operand_at(d, count - 1);
  bool tests_mask = scalar && b.is_number && !b.number &&
                    d->meaning.first >= WF_ALU_EQUAL &&
                    d->meaning.first <= WF_ALU_UNEQUAL;
  if ((d->meaning.type.width != 32 && !tests_mask) ||
      (d->meaning.traits & WF_TRAIT_SHORT && b.number > INT16_MAX))
    return;
  if (scalar)
    add_step(d, WF_MASK_COMPUTE, in_register(WF_SGPR_SCC), a, b, nothing_known);
  else
    add_step(d, WF_MASK_COMPARE,
             count > 2 ? operand_at(d, 0) : in_register(WF_SGPR_VCC), a, b,
             nothing_known);
}

static void decode_lane_access(decoder *d, bool reads) {
  wf_mask_operand vector = operand_at(d, reads), lane = operand_at(d, 2);
  if (vector.store == WF_NO_STORE || !lane.is_number ||
      lane.number >= WF_OWN_PART)
    return;
  wf_mask_operand part = {.store = vector.store - WF_OWN_PART + lane.number};
  add_move(d, reads ? operand_at(d, 0) : part, reads ? part : operand_at(d, 1));
  if (!reads)
    *WF_PUSH(d->arena, &d->worked_out) = vector.store;
}

static void decode_half(decoder *d) {
  bool scalar = d->instruction->opcode->unit == WF_UNIT_SALU;
  wf_shape shape = d->meaning.shape;
  int count = d->instruction->operand_count;
  if (shape == WF_SHAPE_MOVE && d->meaning.traits & WF_TRAIT_SHORT)
    return;
  if (shape == WF_SHAPE_MOVE)
    add_move(d, operand_at(d, 0), operand_at(d, count - 1));
  else if (shape == WF_SHAPE_COMPUTE)
    decode_compute(d);
  else if (shape == WF_SHAPE_SAVE_EXEC)
    decode_save_exec(d);
  else if (shape == WF_SHAPE_COMPARE)
    decode_compare(d, scalar);
  else if (shape == WF_SHAPE_SELECT)
    add_step(d, WF_MASK_SELECT, operand_at(d, 0), operand_at(d, scalar ? 1 : 2),
             operand_at(d, scalar ? 2 : 1),
             !scalar && count > 3
                 ? operand_at(d, 3)
                 : in_register(scalar ? WF_SGPR_SCC : WF_SGPR_VCC));
  else if (shape == WF_SHAPE_READ_LANE || shape == WF_SHAPE_WRITE_LANE)
    decode_lane_access(d, shape == WF_SHAPE_READ_LANE);
}

static void decode_spill(decoder *d, int slot) {
  bool loads = wf_returns_value(d->instruction);
  int data = !loads && d->instruction->opcode->unit == WF_UNIT_SCRATCH;
  wf_mask_operand memory = in_register(WF_FILE_END + slot),
                  value = operand_at(d, data);
  add_move(d, loads ? value : memory, loads ? memory : value);
}

static void forget(decoder *d, int first, int end) {
  for (int i = 0; i < d->worked_out.count; i++)
    first += d->worked_out.items[i] == wf_own_store(first);
  if (first < end)
    *WF_PUSH(d->arena, d->out) = (wf_mask_step){.kind = WF_MASK_FORGET,
                                                .result = wf_own_store(first),
                                                .holders = end - first};
}

// A callee need not keep these (AMDGPUUsage, "Non-Kernel Functions").
static void forget_at_call(decoder *d) {
  forget(d, 0, 30);
  forget(d, WF_SGPR_VCC, WF_SGPR_VCC + 2);
  forget(d, WF_SGPR_SCC, WF_SGPR_SCC + 1);
  forget(d, WF_FILE_VGPR, WF_FILE_VGPR + 32);
}

// The halves of a dual instruction read before either writes, so one whose
// second half reads the first's result is not followed.
static bool halves_are_apart(const wf_instruction *instruction) {
  const wf_instruction *dual = instruction->dual;
  for (int i = 1; dual && i < dual->operand_count; i++)
    if (dual->operands[i].kind == instruction->operands->kind &&
        dual->operands[i].number == instruction->operands->number)
      return false;
  return true;
}

static void decode(decoder *d, const wf_instruction *instruction,
                   int spill_slot) {
  d->worked_out.count = 0;
  if (instruction->opcode->unit < WF_UNIT_SALU)
    return;
  for (d->instruction = instruction;
       d->instruction && halves_are_apart(instruction);
       d->instruction = d->instruction->dual) {
    d->meaning = wf_meaning_of(d->instruction->opcode);
    if (spill_slot && instruction->opcode->unit != WF_UNIT_SMEM)
      decode_spill(d, spill_slot);
    else
      decode_half(d);
  }
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(d->device, instruction, 0, touches);
  for (int i = 0; i < count; i++)
    if (touches[i].writes)
      forget(d, touches[i].halves.first / 2, (touches[i].halves.end + 1) / 2);
  if (wf_class_of(instruction->opcode)->control == WF_CONTROL_CALL)
    forget_at_call(d);
}

wf_mask_steps *wf_find_mask_steps(wf_arena *arena, const wf_device *device,
                                  const wf_layout *layout,
                                  const wf_labels *labels) {
  decoder d = {.arena = arena, .device = device, .follows_vgprs = true};
  for (int i = 0; i < layout->count; i++)
    d.follows_vgprs &= !wf_has_trait(
        &layout->code[i], WF_CLASS_SETS_BANKS | WF_CLASS_INDEXES_RESULT |
                              WF_CLASS_RENUMBERS_VGPRS);
  wf_mask_steps *steps = WF_NEW(arena, wf_mask_steps, layout->stretches.count);
  for (int i = 0; i < layout->count; i++) {
    d.out = &steps[layout->stretch_of[i]];
    if (layout->order.rank[layout->stretch_of[i]] >= 0)
      decode(&d, &layout->code[i], labels->notes[i].spill_slot);
  }
  return steps;
}

wf_mask_store wf_tested_store(const wf_layout *layout,
                              const wf_stretch *stretch) {
  if (stretch->how != WF_BLOCK_BRANCHES)
    return WF_NO_STORE;
  wf_meaning meaning = wf_meaning_of(layout->code[stretch->end - 1].opcode);
  return meaning.shape == WF_SHAPE_BRANCH && meaning.first
             ? wf_own_store(meaning.tested)
             : WF_NO_STORE;
}
