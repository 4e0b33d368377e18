// Tables of what is explained. The scope bits have their meaning in the
// hardware model; what else is listed here changes no value and no order.
#include "lane/explained.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
  SCOPE_BITS = WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1,
  VECTOR_BITS = SCOPE_BITS | WF_BIT_SLC | WF_BIT_NT,
  // `nv` promises that the memory does not change (AMDGPUUsage, GFX125x).
  PRIVATE_BITS = WF_BIT_NV,
};

static const struct {
  uint32_t bits;
  const char *modifiers; // their names, each with a blank on both sides
} units[WF_UNIT_INTERPOLATE + 1] = {
    [WF_UNIT_SMEM] = {WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SCALE_OFFSET, ""},
    [WF_UNIT_BUFFER] = {VECTOR_BITS | WF_BIT_LDS | WF_BIT_OFFEN | WF_BIT_ADDR64,
                        ""},
    [WF_UNIT_GLOBAL] = {VECTOR_BITS | WF_BIT_LDS | WF_BIT_SCALE_OFFSET, ""},
    [WF_UNIT_FLAT] = {VECTOR_BITS | WF_BIT_SCALE_OFFSET, ""},
    [WF_UNIT_SCRATCH] = {VECTOR_BITS | WF_BIT_SCALE_OFFSET, ""},
    [WF_UNIT_IMAGE] = {VECTOR_BITS, " dmask dim unorm da r128 a16 "},
    [WF_UNIT_DS] = {0, ""},
};

// What follows TH_LOAD_, TH_STORE_ or TH_ATOMIC_. These only say how long a
// line is worth keeping. A last use may drop a dirty line.
static const char shared_hints[] =
    " RT NT HT NT_RT RT_NT NT_HT RETURN RT_RETURN NT_RETURN ";
static const char private_hints[] = " LU ";

static bool is_listed(const char *list, const char *word, size_t length) {
  for (const char *at = strchr(list, ' '); at && at[1];
       at = strchr(at + 1, ' '))
    if (strncasecmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
      return true;
  return false;
}

static bool explains_hint(const char *hint, bool on_shared_memory) {
  const char *kind = strchr(hint, '_');
  const char *policy = kind ? strchr(kind + 1, '_') : NULL;
  if (!policy++)
    return strcasecmp(hint, "TH_DEFAULT") == 0;
  return is_listed(shared_hints, policy, strlen(policy)) ||
         (!on_shared_memory &&
          is_listed(private_hints, policy, strlen(policy)));
}

bool wf_explains_modifiers(const wf_instruction *instruction,
                           bool on_shared_memory) {
  wf_unit unit = instruction->opcode->unit;
  bool cache = instruction->opcode->verb == WF_VERB_CACHE;
  uint32_t explained = cache ? WF_BIT_SC0 | WF_BIT_SC1 : units[unit].bits;
  if (instruction->bits &
          ~(explained | (on_shared_memory ? 0U : PRIVATE_BITS)) ||
      (instruction->hint &&
       (cache || !explains_hint(instruction->hint, on_shared_memory))))
    return false;
  for (const char *at = instruction->modifiers; at && *(at += strspn(at, " "));
       at += strcspn(at, " "))
    if (!units[unit].modifiers ||
        !is_listed(units[unit].modifiers, at, strcspn(at, ": ")))
      return false;
  return true;
}

static const struct {
  const char *names;
  unsigned families;
  uint32_t bits;
} settings[] = {
    // Rounding, denormals, clamping and IEEE mode, and half-precision overflow.
    {" HW_REG_MODE HW_REG_WAVE_MODE ", WF_ALL_FAMILIES, 0x3ff | 1U << 23},
    // The replay mode in which xcnt matters, as the wait checker takes it to.
    {" HW_REG_MODE HW_REG_WAVE_MODE ", WF_FAMILIES(WF_GFX1250, WF_GFX1250),
     1U << 25},
    // Expert scheduling mode, whose hazards are for the wait checker.
    {" HW_REG_WAVE_SCHED_MODE ", WF_FAMILIES(WF_GFX12, WF_GFX1250), 3},
    {" HW_REG_FLAT_SCR_LO HW_REG_FLAT_SCR_HI ", WF_ALL_FAMILIES, UINT32_MAX},
};

// "hwreg(NAME)" or "hwreg(NAME, FIRST BIT, WIDTH)".
bool wf_is_harmless_setting(wf_family family, const wf_instruction *setreg) {
  const char *text = setreg->operand_count ? setreg->operands[0].text : NULL;
  const char *name = text ? strchr(text, '(') : NULL;
  if (!name++)
    return false;
  size_t length = strcspn(name, " ,)");
  unsigned long first = 0, width = 32;
  char *rest = strchr(name, ',');
  if (rest) {
    first = strtoul(rest + 1, &rest, 0);
    width = strtoul(rest + strspn(rest, " ,"), NULL, 0);
  }
  if (first > 31 || width < 1 || width > 32)
    return false;
  uint64_t written = ((UINT64_C(1) << width) - 1) << first;
  for (int i = 0; i < WF_COUNT(settings); i++)
    if (settings[i].families >> family & 1 &&
        is_listed(settings[i].names, name, length))
      written &= ~(uint64_t)settings[i].bits;
  return !written;
}
