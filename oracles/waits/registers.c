// Works out the roles of operands from an instruction's unit and name, and the
// registers that its text leaves out.
#include "waits/registers.h"

#include "base/text.h"
#include "waits/counters.h"

#include <string.h>

// The fields of s_set_vgpr_msb, two bits each.
enum { SOURCE_0, SOURCE_1, SOURCE_2, DESTINATION };

static bool has_any_part(const char *name, const char *const *parts) {
  for (; *parts; parts++)
    if (strstr(name, *parts))
      return true;
  return false;
}

// How many leading operands of a vector ALU instruction are results.
static int vector_result_count(const wf_instruction *instruction) {
  static const char *const two[] = {
      "_co_",          "v_addc_",       "v_subb", "_div_scale",
      "v_mad_u64_u32", "v_mad_i64_i32", "swap_b", NULL};
  const char *stem = instruction->opcode->stem;
  const wf_operand *operands = instruction->operands;
  if (wf_starts_with(stem, "v_cmpx_"))
    return instruction->operand_count > 2;
  // Up to gfx8 the plain additions have a carry too.
  bool old_carry =
      instruction->operand_count == 4 && operands[1].kind == WF_OPERAND_SGPR &&
      (wf_starts_with(stem, "v_add_") || wf_starts_with(stem, "v_sub")) &&
      (wf_ends_with(stem, "_u32") || wf_ends_with(stem, "_i32")) &&
      !strstr(stem, "lshl");
  return old_carry || has_any_part(stem, two) ? 2 : 1;
}

bool wf_writes_operand(const wf_instruction *instruction, int index) {
  const char *name = instruction->opcode->name;
  if (index > 1)
    return false;
  switch (instruction->opcode->unit) {
  case WF_UNIT_VALU:
    return index < vector_result_count(instruction);
  case WF_UNIT_INTERPOLATE:
    return index == 0;
  case WF_UNIT_SALU:
    return index == 0 && !wf_starts_with(name, "s_cmp") &&
           !wf_starts_with(name, "s_bitcmp") &&
           !wf_starts_with(name, "s_set") && !wf_starts_with(name, "s_alloc");
  case WF_UNIT_MARKER:
  case WF_UNIT_EXPORT:
    return false;
  default:
    return index == 0 &&
           (wf_returns_value(instruction) || wf_starts_with(name, "s_swap") ||
            wf_starts_with(name, "s_call_"));
  }
}

// Whether the first operand, being a result, is a source too.
static bool reads_result(const wf_instruction *instruction) {
  static const char *const parts[] = {"mac_",   "dot2c",  "dot4c",  "dot8c",
                                      "swap_b", "s_addk", "s_mulk", NULL};
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_VALU || opcode->unit == WF_UNIT_SALU)
    return has_any_part(opcode->stem, parts);
  return opcode->verb == WF_VERB_ATOMIC &&
         (opcode->unit == WF_UNIT_BUFFER || opcode->unit == WF_UNIT_IMAGE ||
          opcode->unit == WF_UNIT_SMEM);
}

// The field of s_set_vgpr_msb that extends a VGPR operand (llc's listing of
// each operand's real register).
static int bank_field(const wf_instruction *instruction, int index) {
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_BUFFER)
    return index == 0 ? DESTINATION : SOURCE_0;
  if (opcode->unit == WF_UNIT_SCRATCH && opcode->verb == WF_VERB_STORE)
    return index;
  int results = 0;
  if (opcode->unit == WF_UNIT_VALU)
    results =
        strstr(opcode->stem, "swap_b") ? 1 : vector_result_count(instruction);
  else // An asynchronous load's LDS address is encoded as its result.
    results = wf_returns_value(instruction) || opcode->verb == WF_VERB_LOAD;
  return index < results ? DESTINATION : index - results;
}

static wf_halves halves_of(const wf_instruction *instruction, int index,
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
  wf_halves halves = wf_whole_registers(first, operand->width);
  if (operand->half == WF_LOW_HALF)
    halves.end--;
  else if (operand->half == WF_HIGH_HALF)
    halves.first++;
  return halves;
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
  return count;
}

// From gfx11 a 16-bit load or store moves the half that its name says, and the
// compiler treats the other as a register of its own.
static wf_halves data_half(const wf_instruction *instruction, int index,
                           wf_halves whole) {
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit < WF_UNIT_BUFFER || opcode->unit == WF_UNIT_IMAGE ||
      whole.end - whole.first != 2 ||
      instruction->operands[index].kind != WF_OPERAND_VGPR)
    return whole;
  bool is_data = opcode->verb == WF_VERB_LOAD
                     ? index == 0 && strstr(opcode->name, "d16")
                     : opcode->verb == WF_VERB_STORE &&
                           index == (opcode->unit != WF_UNIT_BUFFER);
  if (!is_data ||
      (opcode->bytes != 1 && opcode->bytes != 2 &&
       !(strstr(opcode->name, "d16") && wf_ends_with(opcode->name, "_x"))))
    return whole;
  if (strstr(opcode->name, "_hi"))
    whole.first++;
  else
    whole.end--;
  return whole;
}

static bool touches_scc(const wf_instruction *instruction) {
  static const char *const untouched[] = {
      "s_mov",    "s_mul",          "s_brev", "s_bfm", "s_ff",
      "s_flbit",  "s_ctz",          "s_clz",  "s_cls", "s_sext",
      "s_bitset", "s_bitreplicate", "s_get",  "s_set", "s_pack",
      "_nc_u64",  "_f16",           "_f32",   NULL};
  const char *name = instruction->opcode->name;
  if (instruction->opcode->unit == WF_UNIT_SALU)
    return wf_starts_with(name, "s_cmp") || !has_any_part(name, untouched);
  return wf_starts_with(name, "s_cbranch_scc") ||
         strcmp(name, "s_barrier_signal_isfirst") == 0 ||
         strcmp(name, "s_barrier_leave") == 0;
}

static int add_implied(const wf_instruction *instruction, wf_touch *touches) {
  static const char *const scc_readers[] = {
      "s_cbranch_", "s_cselect", "s_cmov", "s_addc_",
      "s_subb_",    "_co_ci_",   NULL};
  const char *name = instruction->opcode->name;
  int count = 0;
  if (instruction->opcode->unit > WF_UNIT_CONTROL)
    return 0;
  // In wave32 they read only the low word, which is all that is assumed here.
  if (wf_starts_with(name, "s_cbranch_vcc") ||
      wf_starts_with(name, "v_div_fmas") ||
      (wf_starts_with(name, "v_dual_cndmask") &&
       instruction->operand_count < 4))
    touches[count++] =
        (wf_touch){wf_whole_registers(WF_SGPR_VCC, 1), true, false};
  if (name[0] == 's' && touches_scc(instruction)) {
    bool reads = has_any_part(name, scc_readers);
    touches[count++] =
        (wf_touch){wf_whole_registers(WF_SGPR_SCC, 1), reads, !reads};
  }
  if (wf_starts_with(name, "v_cmpx_") || strstr(name, "exec_b"))
    touches[count++] =
        (wf_touch){wf_whole_registers(WF_SGPR_EXEC, 2), true, true};
  return count;
}

int wf_touches_of(wf_family family, const wf_instruction *instruction,
                  unsigned banks, wf_touch touches[WF_TOUCH_LIMIT]) {
  int count = 0;
  for (const wf_instruction *half = instruction; half; half = half->dual) {
    for (int i = 0; i < half->operand_count; i++) {
      if (!is_register(&half->operands[i]))
        continue;
      wf_halves halves = halves_of(half, i, banks);
      bool writes = wf_writes_operand(half, i);
      touches[count++] =
          (wf_touch){family >= WF_GFX11 ? data_half(half, i, halves) : halves,
                     !writes || (i == 0 && reads_result(half)), writes};
    }
    count += add_implied(half, touches + count);
  }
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
