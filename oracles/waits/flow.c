// Cuts a function into blocks, and works out where each jump through a register
// goes: to a far label, to another function, or back to the caller.
#include "waits/flow.h"

#include "base/text.h"
#include "opcodes/classes.h"
#include "waits/worklist.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// How far back the computation of a jump's address is looked for.
enum { SEARCH_LIMIT = 4096, RETURN_ADDRESS = 30 };

typedef struct label {
  const wf_operand *operand;
  int block;
} label;

typedef struct builder {
  wf_arena *arena;
  const wf_target *target;
  const wf_function *function;
  const wf_instruction *code;
  wf_wait_flow *flow;
  wf_wait_report *report;
  WF_LIST(label) labels; // sorted by number
  WF_LIST(label) named;  // sorted by name, once a far branch needs it
  int guessed_tail_call; // an instruction, or -1
} builder;

static wf_block_end ending_of(wf_family family,
                              const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  // Of most instructions the row says all.
  if ((row->traffic || instruction->bits || instruction->dual) &&
      !wf_is_explained(family, instruction))
    return WF_BLOCK_GOES_NOWHERE;
  switch (row->control) {
  case WF_CONTROL_UNEXPLAINED:
    break;
  case WF_CONTROL_NEXT:
  case WF_CONTROL_TRAP:
    return WF_BLOCK_RUNS_ON;
  case WF_CONTROL_BRANCH:
    return WF_BLOCK_BRANCHES;
  case WF_CONTROL_JUMP:
    return WF_BLOCK_JUMPS;
  case WF_CONTROL_JUMP_TO_REGISTER:
    return WF_BLOCK_RETURNS; // until resolve_register_jump knows better
  case WF_CONTROL_CALL:
    return WF_BLOCK_CALLS;
  case WF_CONTROL_END:
    return WF_BLOCK_LEAVES;
  }
  return WF_BLOCK_GOES_NOWHERE;
}

// Trap 2 is llvm.trap (AMDGPUUsage). Where a wave can come back from it, the
// compiler puts more code in the same block.
static bool is_final_trap(const wf_instruction *last) {
  return wf_class_of(last->opcode)->control == WF_CONTROL_TRAP &&
         last->operand_count && last->operands[0].number == 2;
}

static void cut_blocks(builder *with) {
  int count = with->function->instructions.count;
  for (int at = 0; at < count;) {
    wf_block block = {.first = at, .next = -1, .taken = -1};
    for (; at < count && with->code[at].opcode->unit == WF_UNIT_LABEL; at++)
      *WF_PUSH(with->arena, &with->labels) =
          (label){with->code[at].operands, with->flow->blocks.count};
    for (; at < count && with->code[at].opcode->unit != WF_UNIT_LABEL &&
           block.how == WF_BLOCK_RUNS_ON;
         at++)
      block.how = ending_of(with->target->family, &with->code[at]);
    block.end = at;
    assert(block.first < block.end);
    if (block.how == WF_BLOCK_RUNS_ON && is_final_trap(&with->code[at - 1]))
      block.how = WF_BLOCK_LEAVES;
    *WF_PUSH(with->arena, &with->flow->blocks) = block;
  }
}

static int compare_numbers(const void *a, const void *b) {
  int64_t x = ((const label *)a)->operand->number;
  int64_t y = ((const label *)b)->operand->number;
  return (x > y) - (x < y);
}

static int compare_names(const void *a, const void *b) {
  const char *x = ((const label *)a)->operand->text;
  const char *y = ((const label *)b)->operand->text;
  return strcmp(x ? x : "", y ? y : "");
}

static int block_of_label(const builder *with, const wf_operand *operand) {
  const label *found =
      operand->kind == WF_OPERAND_LABEL && with->labels.count
          ? bsearch(&(label){operand, 0}, with->labels.items,
                    (size_t)with->labels.count, sizeof(label), compare_numbers)
          : NULL;
  return found ? found->block : -1;
}

// The block that a distance such as "(.LBB0_2-.Lpost_getpc0)&4294967295" leads
// to, or -1.
static int block_of_distance(builder *with, const wf_operand *distance) {
  if (distance->kind != WF_OPERAND_SYMBOL || !with->labels.count)
    return -1;
  if (!with->named.count) {
    with->named.count = with->labels.count;
    with->named.items =
        WF_COPY(with->arena, with->labels.items, with->labels.count);
    qsort(with->named.items, (size_t)with->named.count, sizeof(label),
          compare_names);
  }
  const char *start = distance->text + strspn(distance->text, "( ");
  wf_operand name = {
      .text = wf_copy_text(with->arena, start, strcspn(start, "-@) "))};
  const label *found =
      bsearch(&(label){&name, 0}, with->named.items, (size_t)with->named.count,
              sizeof(label), compare_names);
  return found ? found->block : -1;
}

static bool writes_sgpr(const wf_instruction *instruction, int64_t number) {
  const wf_operand *operand = instruction->operands;
  for (unsigned rest = wf_results_of(instruction); rest; rest >>= 1, operand++)
    if (rest & 1 && operand->kind == WF_OPERAND_SGPR &&
        operand->number <= number && number < operand->number + operand->width)
      return true;
  return false;
}

// The last instruction of the block before `at` that writes an SGPR, or -1.
static int last_writer(const builder *with, const wf_block *block, int at,
                       int64_t number) {
  for (int i = at - 1; i >= block->first && at - i < SEARCH_LIMIT; i--)
    if (writes_sgpr(&with->code[i], number))
      return i;
  return -1;
}

// Compiled functions open by waiting for whatever their caller left in flight.
static bool is_entry_wait(const wf_instruction *instruction) {
  return instruction->opcode->unit == WF_UNIT_WAIT &&
         __builtin_popcount(instruction->wait.counters) > 1;
}

static bool opens_like_a_callee(const builder *with) {
  const wf_instruction *at = with->code;
  const wf_instruction *end = at + with->function->instructions.count;
  while (at < end && at->opcode->unit == WF_UNIT_LABEL)
    at++;
  return at < end && is_entry_wait(at);
}

// Whether the instruction at `at` is a scalar addition, soon after the PC is
// read.
static bool adds_to_pc(const builder *with, int at) {
  enum { NEAR = 8 };
  const wf_opcode *opcode = with->code[at].opcode;
  if (opcode->unit != WF_UNIT_SALU ||
      wf_class_of(opcode)->meaning.first != WF_ALU_ADD)
    return false;
  for (int i = at - 1; i >= 0 && at - i < NEAR; i--)
    if (wf_class_of(with->code[i].opcode)->meaning.shape == WF_SHAPE_GET_PC)
      return true;
  return false;
}

static bool is_sgpr(const wf_operand *operand, int64_t number) {
  return operand->kind == WF_OPERAND_SGPR && operand->number == number;
}

static bool is_number(const wf_operand *operand, int64_t number) {
  return operand->kind == WF_OPERAND_NUMBER && operand->number == number;
}

// Whether it is "low = low + distance" or "high = high + carry", or the same
// with a minus.
static bool moves_half(const wf_instruction *instruction, wf_alu function,
                       int64_t half, int64_t distance) {
  wf_meaning meaning = wf_class_of(instruction->opcode)->meaning;
  const wf_operand *operands = instruction->operands;
  if (instruction->operand_count != 3 || meaning.first != function ||
      !is_sgpr(&operands[0], half))
    return false;
  bool carries = meaning.traits & WF_TRAIT_CARRY_IN;
  bool swapped = function == WF_ALU_ADD && !is_sgpr(&operands[1], half);
  const wf_operand *step = &operands[2 - swapped];
  return is_sgpr(&operands[1 + swapped], half) &&
         (distance < 0 ? carries && is_number(step, 0)
                       : !carries && is_sgpr(step, distance));
}

// The block whose end alone leads to block `b`, or NULL.
static const wf_block *only_way_into(const builder *with, int b) {
  enum { NEAR = 3 };
  const wf_block *blocks = with->flow->blocks.items;
  if (b > 0 && with->code[blocks[b].first].opcode->unit != WF_UNIT_LABEL)
    return blocks[b - 1].next == b ? &blocks[b - 1] : NULL;
  for (int i = b - 1; i >= 0 && b - i <= NEAR; i--)
    if (blocks[i].taken == b && blocks[b - 1].next != b)
      return &blocks[i];
  return NULL;
}

// Tensile's far branch reads the PC, makes the distance in a register with
// "s_add_i32 s10, far, 4", and then adds it, or subtracts its absolute value.
// It may test the sign first. Gives the block of `far`, or -1.
static int block_of_register_distance(builder *with, const wf_block *block) {
  int at = block->end - 1;
  int64_t pc = with->code[at].operands[0].number;
  int low = last_writer(with, block, at, pc);
  int high = last_writer(with, block, at, pc + 1);
  if (low < 0 || high < low || with->code[low].operand_count != 3)
    return -1;
  const wf_operand *terms = with->code[low].operands;
  int64_t distance = terms[is_sgpr(&terms[2], pc) ? 1 : 2].number;
  int made = last_writer(with, block, low, distance);
  bool back = made >= 0 &&
              strcmp(with->code[made].opcode->name, "s_abs_i32") == 0 &&
              with->code[made].operand_count == 2 &&
              is_sgpr(&with->code[made].operands[1], distance);
  wf_alu function = back ? WF_ALU_SUBTRACT : WF_ALU_ADD;
  if (distance < 0 || !moves_half(&with->code[low], function, pc, distance) ||
      !moves_half(&with->code[high], function, pc + 1, -1))
    return -1;
  made = back ? last_writer(with, block, made, distance) : made;
  const wf_block *home =
      made >= 0 ? block
                : only_way_into(with, (int)(block - with->flow->blocks.items));
  made =
      made >= 0 || !home ? made : last_writer(with, home, home->end, distance);
  if (made < 0)
    return -1;
  int read = last_writer(with, home, home == block ? low : home->end, pc);
  const wf_instruction *sum = &with->code[made];
  if (read < 0 || read != made - 1 ||
      (home != block && last_writer(with, block, low, pc) >= 0) ||
      wf_class_of(with->code[read].opcode)->meaning.shape != WF_SHAPE_GET_PC ||
      !wf_starts_with(sum->opcode->name, "s_add_") || sum->operand_count != 3 ||
      !is_number(&sum->operands[2], 4))
    return -1;
  return block_of_distance(with, &sum->operands[1]);
}

static void resolve_register_jump(builder *with, wf_block *block) {
  int at = block->end - 1;
  const wf_instruction *jump = &with->code[at];
  block->how = WF_BLOCK_GOES_NOWHERE;
  if (!jump->operand_count || jump->operands[0].kind != WF_OPERAND_SGPR)
    return;
  block->taken = block_of_register_distance(with, block);
  if (block->taken >= 0) {
    block->how = WF_BLOCK_JUMPS;
    return;
  }
  int writer = last_writer(with, block, at, jump->operands[0].number);
  if (writer >= 0 && adds_to_pc(with, writer)) {
    const wf_instruction *add = &with->code[writer];
    const wf_operand *distance = &add->operands[add->operand_count - 1];
    block->taken = block_of_distance(with, distance);
    if (block->taken >= 0) {
      block->how = WF_BLOCK_JUMPS;
      return;
    }
    if (!with->function->is_kernel && distance->kind == WF_OPERAND_SYMBOL &&
        strchr(distance->text, '@')) {
      block->how = WF_BLOCK_TAIL_CALLS;
      with->flow->callable = true;
      return;
    }
  }
  if (with->function->is_kernel)
    return;
  if (jump->operands[0].number == RETURN_ADDRESS) {
    block->how = WF_BLOCK_RETURNS;
  } else if (opens_like_a_callee(with)) {
    block->how = WF_BLOCK_TAIL_CALLS;
    with->guessed_tail_call = at;
  }
  with->flow->callable = true;
}

static void connect(builder *with, int index) {
  wf_block *block = &with->flow->blocks.items[index];
  const wf_instruction *last = &with->code[block->end - 1];
  if (block->how == WF_BLOCK_RETURNS) {
    resolve_register_jump(with, block);
  } else if (block->how == WF_BLOCK_BRANCHES || block->how == WF_BLOCK_JUMPS) {
    if (last->operand_count) {
      const wf_operand *to = &last->operands[last->operand_count - 1];
      block->taken = to->kind == WF_OPERAND_LABEL ? block_of_label(with, to)
                                                  : block_of_distance(with, to);
    }
    if (block->taken < 0)
      block->how = WF_BLOCK_GOES_NOWHERE;
  }
  if (index + 1 < with->flow->blocks.count &&
      (block->how == WF_BLOCK_RUNS_ON || block->how == WF_BLOCK_BRANCHES ||
       block->how == WF_BLOCK_CALLS))
    block->next = index + 1;
}

static void mark_reachable(builder *with) {
  wf_block *blocks = with->flow->blocks.items;
  wf_worklist work = wf_new_worklist(with->arena, with->flow->blocks.count);
  wf_add_work(&work, 0);
  for (int b = wf_take_work(&work); b >= 0; b = wf_take_work(&work)) {
    blocks[b].reachable = true;
    if (blocks[b].next >= 0 && !blocks[blocks[b].next].reachable)
      wf_add_work(&work, blocks[b].next);
    if (blocks[b].taken >= 0 && !blocks[blocks[b].taken].reachable)
      wf_add_work(&work, blocks[b].taken);
  }
}

static bool give_up(builder *with, int at) {
  const wf_instruction *instruction = &with->code[at];
  const wf_opcode *opcode = instruction->opcode;
  if (instruction->dual && opcode->unit != WF_UNIT_UNKNOWN)
    opcode = instruction->dual->opcode;
  wf_text text = {.arena = with->arena};
  if (opcode->unit != WF_UNIT_UNKNOWN) {
    wf_append(&text, "cannot follow '");
    wf_print_instruction(&text, instruction);
    wf_append(&text, "'");
  } else if (opcode->families) {
    wf_appendf(&text, "'%s' is not an instruction of %s", opcode->name,
               with->target->processor);
  } else if (opcode->name[0] == '.') {
    wf_appendf(&text, "'%s' hides code that could not be read", opcode->name);
  } else {
    wf_appendf(&text, "unknown instruction '%s'", opcode->name);
  }
  with->report->not_checked = wf_text_string(&text);
  with->report->not_checked_at = at;
  return false;
}

// Code that no branch reaches, and that does more than pad the function.
static bool is_stray(const builder *with, const wf_block *block) {
  for (int i = block->first; !block->reachable && i < block->end; i++)
    if (with->code[i].opcode->unit >= WF_UNIT_WAIT)
      return true;
  return !block->reachable && with->code[block->end - 1].operand_count &&
         with->code[block->end - 1].operands[0].kind == WF_OPERAND_SGPR &&
         with->code[block->end - 1].opcode->unit == WF_UNIT_CONTROL;
}

// A stripped object shows a function as the tail of the one before it.
static bool is_stray_function(const builder *with, const wf_block *block) {
  for (int i = block->first; i < block->end; i++)
    if (with->code[i].address && is_entry_wait(&with->code[i]))
      return true;
  return false;
}

// Stray code in a function that jumps through a register is probably where the
// jump goes: a jump table, or a subroutine that keeps no calling convention.
static bool check_followed(builder *with) {
  int register_jump = with->guessed_tail_call;
  bool has_stray_code = false;
  for (int b = 0; b < with->flow->blocks.count; b++) {
    const wf_block *block = &with->flow->blocks.items[b];
    if (block->reachable && block->how == WF_BLOCK_GOES_NOWHERE)
      return give_up(with, block->end - 1);
    if (block->reachable && block->how == WF_BLOCK_CALLS && register_jump < 0)
      register_jump = block->end - 1;
    if (!block->reachable && is_stray_function(with, block)) {
      with->report->not_checked =
          "no branch leads here: this may be a function that has no symbol";
      with->report->not_checked_at = block->first;
      return false;
    }
    has_stray_code = has_stray_code || is_stray(with, block);
  }
  return !has_stray_code || register_jump < 0 || give_up(with, register_jump);
}

bool wf_find_flow(wf_arena *arena, const wf_target *target,
                  const wf_function *function, wf_wait_flow *flow,
                  wf_wait_report *report) {
  *flow = (wf_wait_flow){0};
  builder with = {.arena = arena,
                  .target = target,
                  .function = function,
                  .code = function->instructions.items,
                  .flow = flow,
                  .report = report,
                  .guessed_tail_call = -1};
  cut_blocks(&with);
  if (with.labels.count > 1)
    qsort(with.labels.items, (size_t)with.labels.count, sizeof(label),
          compare_numbers);
  for (int b = 0; b < flow->blocks.count; b++)
    connect(&with, b);
  if (flow->blocks.count)
    mark_reachable(&with);
  return check_followed(&with);
}
