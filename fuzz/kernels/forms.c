// The row gives the result, the implicit registers and the use of memory. The
// name gives the width and the sources.
#include "kernels/forms.h"

#include "base/text.h"
#include "opcodes/classes.h"
#include "opcodes/families.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

// What follows the opcode, by the first pattern that matches. R is the result,
// and A, B and C are sources, all as wide as the name says.
// clang-format off
static const struct {
  const char *names, *operands;
} forms[] = {
  // These need an index, a mode, a partner or operands of their own.
  {"*@(rel|gpr_idx|vgpr|skip|barrier|etreg|pc_|gws|gs_reg|bvh|append|consume)*", NULL},
  {"v_@(dual|interp|wmma|swap|perm|read|write|acc|div|cndmask|illegal|*accum)*", NULL},
  {"v_@(*_co_|addc|subb|mad_?64|fma_mix|m??imum_|*_f64|*_nc_|@(add|sub)_i32)*", NULL},
  {"ds_@(swizzle|?(b)permute|ordered|direct|param)*", NULL},
  {"s_?(scratch_)load_dword", "_IMM $sgpr8_sgpr9, 0, 0, implicit $flat_scr"},
  {"s_store_dword", "_IMM A, $sgpr8_sgpr9, 0, 0"},
  {"s_fmac_*", " A, B, R"},
  {"s_atomic_!(*_x2|cmpswap)", "_IMM A, $sgpr8_sgpr9, 0, 0"},
  {"s_@(buffer|load|store|scratch|atomic|dcache|atc|prefetch|mem|wait|send)*", NULL},
  {"s_@(nop|clause|sleep|set|delay|ttrace|wakeup|get|*cache|*perf|*_mode|ver|*_nc_)*", NULL},
  {"s_cmpk_*", " A, 1"},
  {"s_@(add|mul)k_*", " R, 1"},
  {"s_?(c)movk_*", " 1"},
  {"s_bitset*", " $sgpr6, R"},
  {"s_@(*exec|?(c)mov|not|brev|abs_|wqm|quadmask|sext|cvt|bcnt|ff|flbit)*", " A"},
  {"s_@(bfm|bfe|bitcmp|lsh|ashr)*", " A, 1"},
  {"s_*", " A, B"},
  {"v_?(f)mac_*", "_e32 A, B, R"},
  {"v_@(nop|clrexcp|pipeflush)", "_e32"},
  {"v_pk_mov_*", " 8, $vgpr2_vgpr3, 8, $vgpr4_vgpr5, 0, 0, 0, 0, 0"},
  {"v_@(mov|not|bfrev|ffb?|cvt)_*", "_e32 A"},
  {"v_@(min|max)*3_f32", "_e64 0, A, 0, B, 0, C, 0, 0"},
  {"v_mad_*", "_e64 A, B, C, 0"},
  {"v_@(*3|bfe|bfi|xad|and_or|lshl_add|lshl_or|add_lshl)_[biu]32", "_e64 A, B, C"},
  {"v_@(bfm|mbcnt|mul_hi|mul_lo)*", "_e64 A, B"},
  {"v_*", "_e32 A, B"},
  {"ds_nop", ""},
  {"ds_read_addtid_*", " 0, 0"},
  {"ds_write_addtid_*", " A, 0, 0"},
  {"ds_read_*d16*", " $vgpr8, 0, 0, R"},
  {"ds_@(read_*|*_src2_*)", " $vgpr8, 0, 0"},
  {"ds_read2*", " $vgpr8, 0, 1, 0"},
  {"ds_@(write2|wrxchg2)*", " $vgpr8, A, B, 0, 1, 0"},
  {"ds_@(cmpst|mskor|wrap)*", " $vgpr8, A, B, 0, 0"},
  {"ds_*", " $vgpr8, A, 0, 0"},
  {"buffer_load_*_d16_hi", "_OFFSET $sgpr8_sgpr9_sgpr10_sgpr11, 0, 0, 0, 0, R"},
};
// clang-format on

static const char *operands_of(const char *name) {
  for (int i = 0; i < WF_COUNT(forms); i++)
    if (fnmatch(forms[i].names, name, FNM_EXTMATCH) == 0)
      return forms[i].operands;
  return NULL;
}

static void append_register(wf_text *text, const wf_opcode *opcode,
                            char letter) {
  char file = *opcode->name == 's' ? 's' : 'v';
  int first = letter == 'R' ? 16 : 20 + 4 * (letter - 'A');
  int width = wf_ends_with(opcode->name, "64") ? 2 : 1;
  if (letter == 'R' && (wf_class_of(opcode)->traits & WF_CLASS_TWO_ADDRESSES ||
                        wf_starts_with(opcode->name, "v_pk_mov")))
    width *= 2;
  for (int i = 0; i < width; i++)
    wf_appendf(text, "%c%cgpr%d", i ? '_' : '$', file, first + i);
}

static void append_implicit(wf_text *text, const char *how,
                            unsigned registers) {
  static const char *const names[] = {"vcc", "scc", "exec", "m0"};
  for (int i = 0; i < WF_COUNT(names); i++)
    if (registers >> i & 1)
      wf_appendf(text, "%s %s $%s", strchr(text->data, ' ') ? "," : "", how,
                 names[i]);
}

// llc takes an access that does not say what it touches to be seq_cst.
static void append_memory(wf_text *text, const wf_opcode *opcode) {
  const wf_opcode_class *row = wf_class_of(opcode);
  bool reads = row->traits & WF_CLASS_READS_MEMORY,
       writes = row->traits & WF_CLASS_WRITES_MEMORY;
  if (reads || writes)
    wf_appendf(text, " :: (%s%s(s32), addrspace %d)", reads ? "load " : "",
               writes ? "store " : "", opcode->unit == WF_UNIT_DS ? 3 : 1);
}

static const char *form_of(wf_arena *arena, wf_family family,
                           const wf_opcode *opcode, const char *operands) {
  const wf_opcode_class *row = wf_class_of(opcode);
  bool compares = wf_starts_with(opcode->name, "v_cmp");
  wf_roles roles = compares ? row->short_roles : row->roles;
  wf_text text = {.arena = arena};
  if (roles.results && !(row->traits & WF_CLASS_RETURNS_IF_ASKED)) {
    append_register(&text, opcode, 'R');
    wf_append(&text, " = ");
  }
  for (const char *at = opcode->name; *at; at++)
    wf_appendf(&text, "%c", toupper((unsigned char)*at));
  if (row->traits & WF_CLASS_COMPARES_TO_EXEC &&
      !wf_wave_facts_of(family)->cmpx_writes_mask) {
    wf_append(&text, "_nosdst");
    roles.writes = WF_IMPLICIT_EXEC;
  }
  bool needs_m0 = opcode->unit == WF_UNIT_DS;
  if (needs_m0 && !wf_wave_facts_of(family)->lds_limit_in_m0 &&
      fnmatch("*@(d16|addtid|src2|nop|cond_sub|clamp)*", opcode->name,
              FNM_EXTMATCH) != 0) {
    wf_append(&text, "_gfx9");
    needs_m0 = false;
  }
  for (const char *at = operands; *at; at++)
    if (at > operands && at[-1] == ' ' && isupper((unsigned char)*at))
      append_register(&text, opcode, *at);
    else
      wf_append_bytes(&text, at, 1);
  append_implicit(&text, "implicit-def", roles.writes);
  append_implicit(&text, "implicit",
                  roles.reads | (needs_m0 ? WF_IMPLICIT_M0 : 0));
  if (strstr(opcode->name, "_f") && !row->traffic)
    wf_append(&text, ", implicit $mode");
  append_memory(&text, opcode);
  return text.data;
}

// An instruction that a later family renamed keeps its first name in MIR.
wf_strings wf_machine_forms(wf_arena *arena, wf_family family,
                            const wf_strings *mnemonics) {
  wf_strings found = {0};
  int oldest = WF_FAMILY_COUNT;
  for (int i = 0; i < mnemonics->count; i++) {
    const wf_opcode *opcode = wf_opcode_named(arena, mnemonics->items[i]);
    const char *operands = operands_of(opcode->name);
    int since = __builtin_ctz(opcode->families);
    if (!operands || since > oldest ||
        wf_class_of(opcode)->control != WF_CONTROL_NEXT)
      continue;
    found.count = since < oldest ? 0 : found.count;
    oldest = since;
    *WF_PUSH(arena, &found) = form_of(arena, family, opcode, operands);
  }
  return found;
}
