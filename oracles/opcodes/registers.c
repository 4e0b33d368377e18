// Turns an instruction's operands and their roles into the registers that it
// touches.
#include "opcodes/registers.h"

#include "base/text.h"
#include "opcodes/classes.h"
#include "opcodes/families.h"

#include <assert.h>

// The fields of s_set_vgpr_msb, two bits each.
enum { SOURCE_0, SOURCE_1, SOURCE_2, DESTINATION };

// The field of s_set_vgpr_msb that extends a VGPR operand (llc's listing of
// each operand's real register).
static int bank_field(const wf_instruction *instruction, int index) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  if (instruction->opcode->unit == WF_UNIT_BUFFER)
    return index == 0 ? DESTINATION : SOURCE_0;
  // A later result that is read too is encoded as a source, and an asynchronous
  // load's LDS address as its result.
  unsigned results = wf_results_of(instruction) & ~(row->roles.updates & ~1U);
  int count = row->traits & WF_CLASS_LDS_ADDRESS_FIRST
                  ? 1
                  : __builtin_popcount(results);
  return index < count ? DESTINATION : index - count;
}

static inline wf_halves halves_of(const wf_instruction *instruction, int index,
                                  unsigned banks) {
  const wf_operand *operand = &instruction->operands[index];
  int first = (int)operand->number;
  if (operand->kind == WF_OPERAND_AGPR) {
    first += WF_FILE_AGPR;
  } else if (operand->kind == WF_OPERAND_VGPR) {
    int field = banks ? bank_field(instruction, index) : DESTINATION + 1;
    bool banked =
        field < DESTINATION || (field == DESTINATION && index < DESTINATION);
    first += WF_FILE_VGPR + (banked ? 256 * (int)(banks >> 2 * field & 3) : 0);
  }
  assert(first >= 0 && first + operand->width <= WF_FILE_END);
  wf_halves halves = wf_whole_registers(first, operand->width);
  if (operand->half == WF_LOW_HALF)
    halves.end--;
  else if (operand->half == WF_HIGH_HALF)
    halves.first++;
  return halves;
}

wf_halves wf_operand_halves(const wf_instruction *instruction, int index,
                            unsigned banks) {
  return halves_of(instruction, index, banks);
}

static bool is_register(const wf_operand *operand) {
  return operand->kind == WF_OPERAND_VGPR || operand->kind == WF_OPERAND_AGPR ||
         (operand->kind == WF_OPERAND_SGPR && operand->number != WF_SGPR_NULL);
}

int wf_named_registers_of(const wf_instruction *instruction, unsigned banks,
                          wf_touch touches[WF_TOUCH_LIMIT]) {
  int count = 0;
  for (const wf_instruction *half = instruction; half; half = half->dual)
    for (int i = 0; i < half->operand_count; i++)
      if (is_register(&half->operands[i]))
        touches[count++].halves = halves_of(half, i, banks);
  assert(count <= WF_TOUCH_LIMIT);
  return count;
}

// The data of a load or a buffer store comes first; that of another store comes
// after the address.
static wf_halves data_half(const wf_instruction *instruction, int index,
                           wf_halves whole) {
  unsigned traits = wf_class_of(instruction->opcode)->traits;
  int data = traits & WF_CLASS_WRITES_MEMORY &&
             instruction->opcode->unit != WF_UNIT_BUFFER;
  if (index != data || whole.end - whole.first != 2 ||
      instruction->operands[index].kind != WF_OPERAND_VGPR)
    return whole;
  if (traits & WF_CLASS_HIGH_HALF)
    whole.first++;
  else if (traits & WF_CLASS_LOW_HALF)
    whole.end--;
  return whole;
}

static int add_implicit(wf_roles roles, wf_touch *touches) {
  // In wave32 only the low word of VCC is used, so no more is assumed of it.
  static const struct {
    unsigned bit;
    int first, count;
  } registers[] = {{WF_IMPLICIT_VCC, WF_SGPR_VCC, 1},
                   {WF_IMPLICIT_SCC, WF_SGPR_SCC, 1},
                   {WF_IMPLICIT_EXEC, WF_SGPR_EXEC, 2},
                   {WF_IMPLICIT_M0, WF_SGPR_M0, 1}};
  int count = 0;
  for (unsigned rest = roles.reads | roles.writes; rest; rest &= rest - 1) {
    int i = __builtin_ctz(rest);
    assert(i < WF_COUNT(registers) && registers[i].bit == 1U << i);
    touches[count++] =
        (wf_touch){wf_whole_registers(registers[i].first, registers[i].count),
                   roles.reads >> i & 1, roles.writes >> i & 1};
  }
  return count;
}

int wf_touches_of(const wf_device *device, const wf_instruction *instruction,
                  unsigned banks, wf_touch touches[WF_TOUCH_LIMIT]) {
  bool by_halves =
      wf_has_trait(instruction, WF_CLASS_LOW_HALF | WF_CLASS_HIGH_HALF) &&
      wf_rule_holds(device, WF_COUNTER_HALVES_ARE_APART);
  int count = 0;
  for (const wf_instruction *half = instruction; half; half = half->dual) {
    wf_roles roles = wf_roles_of(device->target.family, half);
    unsigned results = roles.results, updates = roles.updates;
    for (int i = 0; i < half->operand_count;
         i++, results >>= 1, updates >>= 1) {
      if (!is_register(&half->operands[i]))
        continue;
      wf_halves halves = halves_of(half, i, banks);
      touches[count++] =
          (wf_touch){by_halves ? data_half(half, i, halves) : halves,
                     (~results | updates) & 1, results & 1};
    }
    count += add_implicit(roles, touches + count);
  }
  assert(count <= WF_TOUCH_LIMIT);
  return count;
}

const char *wf_register_name(wf_arena *arena, wf_halves halves) {
  static const struct {
    int first;
    const char *name;
  } files[] = {{WF_FILE_AGPR, "a"},
               {WF_FILE_VGPR, "v"},
               {WF_SGPR_SCC, "scc"},
               {WF_SGPR_XNACK_MASK, "xnack_mask"},
               {WF_SGPR_FLAT_SCRATCH, "flat_scratch"},
               {WF_SGPR_EXEC, "exec"},
               {WF_SGPR_M0, "m0"},
               {WF_SGPR_TTMP, "ttmp"},
               {WF_SGPR_VCC, "vcc"},
               {WF_FILE_SGPR, "s"}};
  int first = halves.first / 2;
  int last = (halves.end - 1) / 2;
  int row = 0;
  while (files[row].first > first)
    row++;
  const char *name = files[row].name;
  if (name[1] && files[row].first != WF_SGPR_TTMP)
    return name;
  if (first == last)
    return wf_format(arena, "%s%d", name, first - files[row].first);
  return wf_format(arena, "%s[%d:%d]", name, first - files[row].first,
                   last - files[row].first);
}
