// Works out addresses, by the ABI of program/abi.h.
#include "select/selector.h"

int wf_lds_array(wf_selector *s, int location) {
  assert(s->program->locations.items[location].space == WF_LOCAL);
  if (!s->array_of[location]) {
    s->array_of[location] = (uint8_t)++s->array_count;
    s->locals[s->array_count] = (uint8_t)location;
  }
  return s->array_of[location];
}

uint32_t wf_lds_address(wf_selector *s, int location) {
  static_assert(WF_MAX_LENGTH * WF_WORD_BYTES <= WF_LDS_ARRAY_BYTES,
                "the longest array fits");
  return (uint32_t)(wf_lds_array(s, location) - 1) * WF_LDS_ARRAY_BYTES;
}

// Sets `vgpr` to the bytes before that word of the location.
static void scale_index(wf_selector *s, int vgpr, int location,
                        wf_program_value index) {
  wf_operand words = wf_value_operand(s, index), own = wf_vgprs(vgpr, 1);
  if (index.kind == WF_VALUE_NUMBER) {
    wf_emit_move(s, vgpr, wf_constant(index.number * WF_WORD_BYTES));
    return;
  }
  int last = wf_location_words(&s->program->locations.items[location]) - 1;
  if (index.kind == WF_VALUE_REGISTER)
    wf_emit_binary(s, WF_OP_V_MIN, vgpr, wf_constant((uint32_t)last), words);
  else if (index.kind == WF_VALUE_TRIP)
    wf_emit_move(s, vgpr, words);
  wf_emit_binary(s, WF_OP_V_SHIFT, vgpr, wf_constant(2),
                 index.kind == WF_VALUE_LANE ? words : own);
}

wf_access_offset wf_select_offset(wf_selector *s, const wf_statement *statement,
                                  bool folds) {
  wf_program_value index = wf_addressed_index(s->program, statement);
  bool uniform = statement->pointer == WF_POINTER_UNIFORM;
  if (index.kind == WF_VALUE_NUMBER && (folds || !index.number))
    return (wf_access_offset){uniform ? WF_ZERO_VGPR : WF_LANE_OFFSET_VGPR,
                              (int)index.number * WF_WORD_BYTES};
  int vgpr = wf_reserve_vgprs(s, &s->offset_vgprs, 2);
  scale_index(s, vgpr, wf_addressed_location(s->program, statement), index);
  if (!uniform && !s->body->more_lanes)
    wf_emit_binary(s, WF_OP_V_ADD, vgpr, wf_vgprs(WF_LANE_OFFSET_VGPR, 1),
                   wf_vgprs(vgpr, 1));
  if (!wf_family_has(s->family, WF_HAS_FLAT))
    wf_emit_move(s, vgpr + 1, wf_constant(0));
  return (wf_access_offset){.vgpr = vgpr};
}

wf_operand wf_base_operand(wf_selector *s, const wf_statement *statement) {
  const wf_argument *argument = wf_current_argument(s);
  return argument ? wf_argument_operand(s, argument)
                  : wf_symbol_operand(
                        s, wf_addressed_location(s->program, statement));
}

wf_operand wf_flat_address(wf_selector *s, const wf_statement *statement,
                           wf_access_offset offset) {
  assert(!offset.constant);
  int base = (int)wf_base_operand(s, statement).number;
  int low = wf_reserve_vgprs(s, &s->address_vgprs, 2);
  wf_operand carry = wf_mask(s, WF_SGPR_VCC), high = wf_vgprs(low + 1, 1);
  wf_emit_move(s, low + 1, wf_sgprs(base + 1, 1));
  wf_emit_binary(s, WF_OP_V_ADD, low, wf_sgprs(base, 1),
                 wf_vgprs(offset.vgpr, 1));
  WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_V_ADD_CARRY, 2, high, carry,
          wf_constant(0), high, carry);
  return wf_vgprs(low, 2);
}

wf_operand wf_copy_lds_operand(wf_selector *s, const wf_statement *statement) {
  int local = wf_copied_local(s->program, statement);
  int vgpr = wf_reserve_vgprs(s, &s->lds_vgpr, 1);
  wf_program_value index = wf_copied_index(s->program, statement);
  uint32_t base = wf_lds_address(s, local);
  if (index.kind == WF_VALUE_NUMBER) {
    wf_emit_move(s, vgpr, wf_constant(base + index.number * WF_WORD_BYTES));
  } else {
    scale_index(s, vgpr, local, index);
    wf_emit_binary(s, WF_OP_V_ADD, vgpr, wf_constant(base), wf_vgprs(vgpr, 1));
  }
  return wf_vgprs(vgpr, 1);
}

// The hardware adds the lane.
void wf_set_copy_m0(wf_selector *s, const wf_statement *statement) {
  enum { PAST_BASE = 4 }; // among the spare SGPRs, which may hold the source
  wf_program_value index = wf_copied_index(s->program, statement);
  wf_operand address = wf_constant(
      wf_lds_address(s, wf_copied_local(s->program, statement)) +
      (index.kind == WF_VALUE_NUMBER ? index.number * WF_WORD_BYTES : 0));
  if (index.kind == WF_VALUE_REGISTER || index.kind == WF_VALUE_TRIP) {
    wf_operand varying = wf_copy_lds_operand(s, statement);
    address = wf_sgprs(wf_spare_sgpr(s) + PAST_BASE, 1);
    WF_EMIT(s, WF_MACHINE_VECTOR_ALU, WF_OP_READ_LANE, 1, address, varying);
  }
  WF_EMIT(s, WF_MACHINE_SCALAR_ALU, WF_OP_S_MOV, 1, wf_sgprs(WF_SGPR_M0, 1),
          address);
}
