// Finds an instruction's row, and applies what its bits and operands change.
#include "opcodes/classes.h"

#include "opcodes/families.h"

#include <stdlib.h>
#include <string.h>

static bool asks_for_result(const wf_instruction *instruction) {
  return instruction->bits & (WF_BIT_GLC | WF_BIT_SC0) ||
         (instruction->hint && strcasestr(instruction->hint, "_RETURN"));
}

static wf_roles roles_in(const wf_opcode_class *row,
                         const wf_instruction *instruction) {
  int count = instruction->operand_count;
  wf_roles roles =
      count && count == row->short_count ? row->short_roles : row->roles;
  bool is_dma =
      row->traits & WF_CLASS_TAKES_LDS_BIT && instruction->bits & WF_BIT_LDS;
  if (is_dma || (row->traits & WF_CLASS_RETURNS_IF_ASKED &&
                 !asks_for_result(instruction)))
    roles.results = 0;
  if (is_dma || instruction->bits & WF_BIT_GDS)
    roles.reads |= WF_IMPLICIT_M0;
  roles.results &= (uint8_t)wf_low_bits((unsigned)count);
  roles.updates &= roles.results;
  return roles;
}

wf_roles wf_roles_of(wf_family family, const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  const wf_wave_facts *facts = wf_wave_facts_of(family);
  wf_roles roles = roles_in(row, instruction);
  if (row->traffic == WF_TRAFFIC_LDS && facts->lds_limit_in_m0)
    roles.reads |= WF_IMPLICIT_M0;
  if (row->traits & WF_CLASS_COMPARES_TO_EXEC && !facts->cmpx_writes_mask)
    roles.writes &= (uint8_t)~WF_IMPLICIT_VCC;
  return roles;
}

unsigned wf_results_of(const wf_instruction *instruction) {
  return roles_in(wf_class_of(instruction->opcode), instruction).results;
}

// By its first operand: "mrt0", "pos0", "param0".
static wf_traffic export_traffic(const wf_instruction *instruction) {
  const char *to =
      instruction->operand_count ? instruction->operands[0].text : NULL;
  if (to && strncasecmp(to, "param", strlen("param")) == 0)
    return WF_TRAFFIC_EXPORT_PARAMETER;
  return to && strncasecmp(to, "pos", strlen("pos")) == 0
             ? WF_TRAFFIC_EXPORT_POSITION
             : WF_TRAFFIC_EXPORT_COLOUR;
}

static wf_traffic traffic_in(const wf_opcode_class *row,
                             const wf_instruction *instruction) {
  if (row->traffic == WF_TRAFFIC_LOAD && row->traits & WF_CLASS_TAKES_LDS_BIT &&
      instruction->bits & WF_BIT_LDS)
    return WF_TRAFFIC_DMA_LOAD;
  if (row->traffic == WF_TRAFFIC_LDS && instruction->bits & WF_BIT_GDS)
    return WF_TRAFFIC_GDS;
  if (row->traffic == WF_TRAFFIC_ATOMIC && asks_for_result(instruction))
    return WF_TRAFFIC_RETURNING_ATOMIC;
  if (row->traffic == WF_TRAFFIC_EXPORT_COLOUR)
    return export_traffic(instruction);
  return row->traffic;
}

wf_traffic wf_traffic_of(const wf_instruction *instruction) {
  return traffic_in(wf_class_of(instruction->opcode), instruction);
}

bool wf_is_explained(wf_family family, const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  if (row->control == WF_CONTROL_UNEXPLAINED)
    return false;
  if (instruction->bits & WF_BIT_LDS &&
      !(row->traits & WF_CLASS_TAKES_LDS_BIT &&
        wf_wave_facts_of(family)->has_lds_bit))
    return false;
  wf_traffic traffic =
      row->traffic ? traffic_in(row, instruction) : WF_TRAFFIC_NONE;
  if ((instruction->bits & WF_BIT_GDS && traffic != WF_TRAFFIC_GDS) ||
      (traffic && !wf_queues_of_traffic(family, traffic)))
    return false;
  // Only the vector ALU runs two at once.
  const wf_instruction *dual = instruction->dual;
  return !dual ||
         (instruction->opcode->unit == WF_UNIT_VALU &&
          dual->opcode->unit == WF_UNIT_VALU && wf_is_explained(family, dual));
}

bool wf_is_lds_dma(const wf_instruction *instruction) {
  return wf_traffic_rows[wf_traffic_of(instruction)].is_dma;
}

unsigned wf_lds_use_of(const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  wf_traffic traffic = traffic_in(row, instruction);
  bool reads = row->traits & WF_CLASS_READS_MEMORY,
       writes = row->traits & WF_CLASS_WRITES_MEMORY;
  if (wf_traffic_rows[traffic].is_dma)
    return WF_COPIES_LDS | (reads ? WF_WRITES_TO_LDS : WF_READS_FROM_LDS);
  if (traffic != WF_TRAFFIC_LDS && instruction->opcode->unit != WF_UNIT_FLAT)
    return 0;
  return (reads ? WF_READS_FROM_LDS : 0U) | (writes ? WF_WRITES_TO_LDS : 0U);
}

int wf_lds_address_operand(const wf_instruction *instruction) {
  int index = -1;
  if (wf_traffic_of(instruction) == WF_TRAFFIC_ASYNC_STORE)
    index = 1;
  else if (wf_has_trait(instruction, WF_CLASS_LDS_ADDRESS_FIRST))
    index = 0;
  else if (instruction->opcode->unit == WF_UNIT_DS &&
           !wf_has_trait(instruction, WF_CLASS_LDS_ADDRESS_HIDDEN))
    index = wf_returns_value(instruction);
  return index < instruction->operand_count ? index : -1;
}

bool wf_returns_value(const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  return row->traffic && roles_in(row, instruction).results & 1;
}

// The manual's pages on `msg` give the number, which is the operand's low byte.
bool wf_frees_vgprs(wf_family family, const wf_instruction *instruction) {
  enum { DEALLOC_VGPRS = 3 };
  if (wf_class_of(instruction->opcode)->traffic != WF_TRAFFIC_MESSAGE ||
      !wf_family_has_rule(family, WF_COUNTER_MESSAGE_FREES_VGPRS) ||
      instruction->operand_count != 1)
    return false;
  const wf_operand *message = instruction->operands;
  if (message->kind == WF_OPERAND_NUMBER)
    return (uint8_t)message->number == DEALLOC_VGPRS;
  const char *inside = message->text ? strchr(message->text, '(') : NULL;
  return inside && (strcasestr(inside, "MSG_DEALLOC_VGPRS") ||
                    strtol(inside + 1, NULL, 0) == DEALLOC_VGPRS);
}

int wf_barrier_of(const wf_instruction *instruction) {
  wf_shape shape = wf_class_of(instruction->opcode)->meaning.shape;
  if (shape == WF_SHAPE_BARRIER)
    return WF_WORKGROUP_BARRIER_ID;
  if ((shape != WF_SHAPE_SIGNAL && shape != WF_SHAPE_LEAVE) ||
      !instruction->operand_count ||
      instruction->operands->kind != WF_OPERAND_NUMBER)
    return 0;
  int number = (int16_t)instruction->operands->number;
  return number == WF_WORKGROUP_BARRIER_ID || number == WF_CLUSTER_BARRIER_ID
             ? number
             : 0;
}
