// Follows expert scheduling mode and gfx1250's replay mode. Where paths with
// different modes meet, the one that needs more waits is taken to hold.
#include "waits/modes.h"

#include <stdlib.h>
#include <string.h>

enum { HARDWARE_MODE = 1, HARDWARE_SCHEDULING_MODE = 26, REPLAY_MODE_BIT = 25 };

typedef struct hardware_field {
  long id, offset, size;
} hardware_field;

static long hardware_id(const char *name) {
  if (strcasestr(name, "SCHED_MODE"))
    return HARDWARE_SCHEDULING_MODE;
  if (strcasestr(name, "REG_MODE") || strcasestr(name, "WAVE_MODE"))
    return HARDWARE_MODE;
  return strtol(name, NULL, 0);
}

// "hwreg(HW_REG_WAVE_MODE, 25, 1)", "hwreg(26)", or the number for either.
static hardware_field field_of(const wf_operand *operand) {
  if (operand->kind == WF_OPERAND_NUMBER)
    return (hardware_field){operand->number & 63, operand->number >> 6 & 31,
                            (operand->number >> 11 & 31) + 1};
  const char *open = operand->text ? strchr(operand->text, '(') : NULL;
  if (!open)
    return (hardware_field){0};
  const char *offset = strchr(open, ',');
  const char *size = offset ? strchr(offset + 1, ',') : NULL;
  return (hardware_field){hardware_id(open + 1),
                          size ? strtol(offset + 1, NULL, 0) & 31 : 0,
                          size ? strtol(size + 1, NULL, 0) & 63 : 32};
}

// The mode is on while any of `bits` is set in its register.
static void set_mode(wf_checker *checker, unsigned mode, uint64_t bits,
                     hardware_field field, const wf_operand *value) {
  uint64_t written = wf_low_bits((unsigned)field.size) << field.offset;
  uint64_t ones = value->kind == WF_OPERAND_NUMBER
                      ? (uint64_t)value->number << field.offset
                      : UINT64_MAX;
  if (ones & written & bits)
    checker->modes |= mode;
  else if ((written & bits) == bits)
    checker->modes &= ~mode;
}

void wf_set_modes(wf_checker *checker, int at) {
  const wf_instruction *instruction = &checker->code[at];
  if (!wf_family_has_rule(checker->target->family,
                          WF_COUNTER_HAS_EXPERT_MODE) ||
      wf_class_of(instruction->opcode)->meaning.shape != WF_SHAPE_SET_REGISTER)
    return;
  hardware_field field = field_of(instruction->operands);
  const wf_operand *value = &instruction->operands[1];
  if (field.id == HARDWARE_SCHEDULING_MODE) {
    set_mode(checker, WF_MODE_EXPERT, 3, field, value);
    if (!(checker->modes & WF_MODE_EXPERT))
      wf_drop_queues(&checker->pending, WF_ALU_QUEUES | WF_SOURCE_QUEUES);
  } else if (field.id == HARDWARE_MODE &&
             wf_rule_holds(checker->device, WF_COUNTER_REPLAYS_ONE_GROUP)) {
    set_mode(checker, WF_MODE_REPLAYS_MANY_GROUPS, 1U << REPLAY_MODE_BIT, field,
             value);
  }
}

// A compiler sets the replay mode in every kernel, so its functions, and any
// fragment of code, are held to that.
unsigned wf_entry_modes(const wf_checker *checker) {
  return checker->audits && checker->starts_wave &&
                 wf_rule_holds(checker->device, WF_COUNTER_REPLAYS_ONE_GROUP)
             ? 0
             : WF_MODE_REPLAYS_MANY_GROUPS;
}

// The hardware drains xcnt before every instruction that is no access.
void wf_end_replay_group(wf_checker *checker, int at) {
  wf_unit unit = checker->code[at].opcode->unit;
  bool follows_alu = at > checker->flow.blocks.items[checker->block].first &&
                     checker->code[at - 1].opcode->unit == WF_UNIT_VALU;
  if (!follows_alu && unit > WF_UNIT_MARKER &&
      (unit < WF_UNIT_SMEM || unit > WF_UNIT_IMAGE))
    wf_drop_queues(&checker->pending, WF_ADDRESS_QUEUES);
}
