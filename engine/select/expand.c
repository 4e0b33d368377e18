// Selects arithmetic, and the accesses that become several statements: an
// update that the family lacks, a cmpxchg's flag, and a width that must be
// halved.
#include "select/selector.h"

enum { QUIET_NAN = 0x7fc00000 };

// fmaximum and fminimum give a NaN if either operand is one.
static void spread_nan(wf_selector *s, int vgpr, wf_operand first,
                       wf_operand second) {
  wf_operand nan = wf_value_operand(s, wf_work_register(s, WF_SPARE_REGISTER));
  wf_operand vcc = wf_mask(s, WF_SGPR_VCC), result = wf_vgprs(vgpr, 1);
  wf_emit_move(s, (int)nan.number, wf_constant(QUIET_NAN));
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_FLOAT_ORDERED, 1, vcc, first,
          second);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_SELECT, 1, result, nan, result,
          vcc);
}

// Unless the operation is one instruction, `vgpr` is neither operand.
static void compute(wf_selector *s, wf_rmw rmw, int vgpr, wf_program_value left,
                    wf_program_value right) {
  static const wf_op first_steps[WF_RMW_COUNT] = {
      [WF_RMW_ADD] = WF_OP_V_ADD,
      [WF_RMW_SUB] = WF_OP_V_SUB,
      [WF_RMW_AND] = WF_OP_V_AND,
      [WF_RMW_OR] = WF_OP_V_OR,
      [WF_RMW_XOR] = WF_OP_V_XOR,
      [WF_RMW_NAND] = WF_OP_V_AND,
      [WF_RMW_USUB_COND] = WF_OP_V_SUB,
      [WF_RMW_USUB_SAT] = WF_OP_V_MAX,
      [WF_RMW_FADD] = WF_OP_V_FLOAT_ADD,
      [WF_RMW_FSUB] = WF_OP_V_FLOAT_SUB,
      [WF_RMW_FMAX] = WF_OP_V_FLOAT_MAX,
      [WF_RMW_FMIN] = WF_OP_V_FLOAT_MIN,
      [WF_RMW_FMAXIMUM] = WF_OP_V_FLOAT_MAX,
      [WF_RMW_FMINIMUM] = WF_OP_V_FLOAT_MIN};
  assert(first_steps[rmw]); // every family has the other updates
  wf_operand first = wf_value_operand(s, left),
             second = wf_value_in_vgpr(s, right), result = wf_vgprs(vgpr, 1);
  wf_emit_binary(s, first_steps[rmw], vgpr, first, second);
  if (rmw == WF_RMW_NAND)
    wf_emit_binary(s, WF_OP_V_XOR, vgpr, wf_constant(UINT32_MAX), result);
  else if (rmw == WF_RMW_USUB_COND) // a difference that wraps is the greater
    wf_emit_binary(s, WF_OP_V_MIN, vgpr, first, result);
  else if (rmw == WF_RMW_USUB_SAT)
    wf_emit_binary(s, WF_OP_V_SUB, vgpr, result, second);
  else if (rmw == WF_RMW_FMAXIMUM || rmw == WF_RMW_FMINIMUM)
    spread_nan(s, vgpr, first, second);
}

void wf_select_arithmetic(wf_selector *s, const wf_statement *statement) {
  compute(s, statement->rmw, s->vgpr_of[statement->result], statement->value,
          statement->expected);
}

static wf_ordering ordering_of_failure(wf_ordering success) {
  if (success == WF_SEQ_CST)
    return success;
  return wf_acquires(success) ? WF_ACQUIRE : WF_MONOTONIC;
}

// As LLVM expands it: a plain load for a first guess, and then a cmpxchg until
// the guess was right.
static void select_retries(wf_selector *s, const wf_statement *update) {
  wf_program_value old = wf_work_register(s, WF_OLD_REGISTER);
  wf_statement load = wf_new_statement(WF_LOAD), loop = wf_new_statement(WF_DO),
               swap = *update;
  load.location = update->location;
  load.pointer = update->pointer;
  load.index = update->index;
  load.result = swap.result = loop.tested = WF_OLD_REGISTER;
  swap.operation = WF_CMPXCHG;
  swap.failure_ordering = ordering_of_failure(update->ordering);
  swap.expected = loop.value = wf_work_register(s, WF_EXPECTED_REGISTER);
  swap.value = wf_work_register(s, WF_NEW_REGISTER);
  loop.negated = true;
  wf_select_instruction(s, &load);
  wf_select_opening(s, &loop);
  wf_emit_move(s, s->vgpr_of[WF_EXPECTED_REGISTER], wf_value_operand(s, old));
  compute(s, update->rmw, s->vgpr_of[WF_NEW_REGISTER], old, update->value);
  wf_select_instruction(s, &swap);
  wf_select_end(s);
  if (update->result != WF_NO_REGISTER)
    wf_emit_move(s, s->vgpr_of[update->result], wf_value_operand(s, old));
}

// The instruction never fails spuriously, so it serves a weak one too.
static void select_with_flag(wf_selector *s, const wf_statement *swap) {
  wf_operand expected = wf_value_operand(s, swap->expected),
             vcc = wf_mask(s, WF_SGPR_VCC);
  wf_operand old = wf_vgprs(s->vgpr_of[swap->result], 1);
  if (expected.kind == WF_OPERAND_VGPR && expected.number == old.number) {
    expected = wf_value_operand(s, wf_work_register(s, WF_EXPECTED_REGISTER));
    wf_emit_move(s, (int)expected.number, old);
  }
  wf_select_instruction(s, swap);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_EQUAL, 1, vcc, expected, old);
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_SELECT, 1,
          wf_vgprs(s->vgpr_of[swap->success], 1), wf_constant(0),
          wf_constant(1), vcc);
}

static void select_halves(wf_selector *s, const wf_statement *whole) {
  assert(whole->ordering == WF_PLAIN && wf_statement_words(whole) > 2);
  wf_statement half = *whole;
  half.width /= 2;
  wf_select_instruction(s, &half);
  half.index.number += (uint32_t)wf_statement_words(&half);
  if (half.result != WF_NO_REGISTER)
    half.result += wf_statement_words(&half);
  wf_select_instruction(s, &half);
}

void wf_select_memory(wf_selector *s, const wf_statement *statement) {
  if (statement->has_success)
    select_with_flag(s, statement);
  else if (wf_is_one_instruction(s, statement))
    wf_select_instruction(s, statement);
  else if (statement->operation == WF_ATOMICRMW)
    select_retries(s, statement);
  else
    select_halves(s, statement);
}
