// The forms are those that `llc -stop-before=si-memory-legalizer` prints. A
// release that spells one otherwise refuses it, and it is then left to IR.
#include "llc/mir_forms.h"

#include "base/text.h"
#include "rules/family.h"

#include <ctype.h>

#define EXEC ", implicit $exec"
#define SCC ", implicit-def $scc"
#define VCC ", implicit-def $vcc"
#define BINARY(name) "%0 = " name "_e32 %1, %2" EXEC
#define FLOAT(name) "%0 = " name "_e32 %1, %2, implicit $mode" EXEC
#define TEST(name) "V_CMP_" name "_U32_e32 %1, %2" VCC EXEC
#define SAVE_EXEC(bits)                                                        \
  "%0 = S_AND_SAVEEXEC_B" bits " %1, implicit-def $exec" SCC EXEC
#define SAMPLE(suffix, more)                                                   \
  "%0 = IMAGE_SAMPLE_LZ_V1_V1" suffix " %1, %2, %3, 1, 0, 0, 0, 0, 0, 0, "     \
  "0" more EXEC

// A form holds from its family on, until a later row replaces it.
static const struct {
  wf_op op;
  wf_family from;
  const char *form;
} forms[] = {
    {WF_OP_S_MOV, WF_GFX6, "%0 = S_MOV_B32 %1"},
    {WF_OP_S_ADD, WF_GFX6, "%0 = S_ADD_U32 %1, %2" SCC},
    {WF_OP_S_EQUAL, WF_GFX6, "S_CMP_EQ_U32 %0, %1" SCC},
    {WF_OP_S_UNEQUAL, WF_GFX6, "S_CMP_LG_U32 %0, %1" SCC},
    {WF_OP_READ_LANE, WF_GFX6, "%0 = V_READFIRSTLANE_B32 %1" EXEC},
    {WF_OP_MASK_MOV, WF_GFX6, "%0 = S_MOV_B64 %1"},
    {WF_OP_MASK_MOV, WF_GFX10, "%0 = S_MOV_B32 %1"},
    {WF_OP_MASK_AND, WF_GFX6, "%0 = S_AND_B64 %1, %2" SCC},
    {WF_OP_MASK_AND, WF_GFX10, "%0 = S_AND_B32 %1, %2" SCC},
    {WF_OP_MASK_XOR, WF_GFX6, "%0 = S_XOR_B64 %1, %2" SCC},
    {WF_OP_MASK_XOR, WF_GFX10, "%0 = S_XOR_B32 %1, %2" SCC},
    {WF_OP_MASK_SAVE_EXEC, WF_GFX6, SAVE_EXEC("64")},
    {WF_OP_MASK_SAVE_EXEC, WF_GFX10, SAVE_EXEC("32")},
    {WF_OP_BRANCH, WF_GFX6, "S_BRANCH %0"},
    {WF_OP_BRANCH_SCC, WF_GFX6, "S_CBRANCH_SCC1 %0, implicit $scc"},
    {WF_OP_BRANCH_NO_SCC, WF_GFX6, "S_CBRANCH_SCC0 %0, implicit $scc"},
    {WF_OP_BRANCH_NO_LANES, WF_GFX6, "S_CBRANCH_EXECZ %0" EXEC},
    {WF_OP_BRANCH_LANES, WF_GFX6, "S_CBRANCH_EXECNZ %0" EXEC},
    {WF_OP_END, WF_GFX6, "S_ENDPGM 0"},
    {WF_OP_BARRIER, WF_GFX6, "S_BARRIER"},
    {WF_OP_BARRIER, WF_GFX12, "S_BARRIER_SIGNAL_IMM %0"},
    {WF_OP_BARRIER_IS_FIRST, WF_GFX12,
     "S_BARRIER_SIGNAL_ISFIRST_IMM %0" SCC ", implicit $scc"},
    {WF_OP_BARRIER_LEAVE, WF_GFX12, "S_BARRIER_WAIT %0"},
    {WF_OP_V_MOV, WF_GFX6, "%0 = V_MOV_B32_e32 %1" EXEC},
    {WF_OP_V_SHIFT, WF_GFX6, BINARY("V_LSHLREV_B32")},
    {WF_OP_V_ADD, WF_GFX6, "%0 = V_ADD_CO_U32_e32 %2, %3" VCC EXEC},
    {WF_OP_V_ADD, WF_GFX10, "%0, %1 = V_ADD_CO_U32_e64 %2, %3, 0" EXEC},
    {WF_OP_V_ADD_CARRY, WF_GFX6,
     "%0 = V_ADDC_U32_e32 %2, %3" VCC ", implicit $vcc" EXEC},
    {WF_OP_V_SUB, WF_GFX6, "%0 = V_SUB_CO_U32_e32 %2, %3" VCC EXEC},
    {WF_OP_V_SUB, WF_GFX10, "%0, %1 = V_SUB_CO_U32_e64 %2, %3, 0" EXEC},
    {WF_OP_V_AND, WF_GFX6, BINARY("V_AND_B32")},
    {WF_OP_V_OR, WF_GFX6, BINARY("V_OR_B32")},
    {WF_OP_V_XOR, WF_GFX6, BINARY("V_XOR_B32")},
    {WF_OP_V_MIN, WF_GFX6, BINARY("V_MIN_U32")},
    {WF_OP_V_MAX, WF_GFX6, BINARY("V_MAX_U32")},
    {WF_OP_V_SELECT, WF_GFX6, "%0 = V_CNDMASK_B32_e64 0, %1, 0, %2, %3" EXEC},
    {WF_OP_V_FLOAT_ADD, WF_GFX6, FLOAT("V_ADD_F32")},
    {WF_OP_V_FLOAT_SUB, WF_GFX6, FLOAT("V_SUB_F32")},
    {WF_OP_V_FLOAT_MAX, WF_GFX6, FLOAT("V_MAX_F32")},
    {WF_OP_V_FLOAT_MIN, WF_GFX6, FLOAT("V_MIN_F32")},
    {WF_OP_V_FLOAT_ORDERED, WF_GFX6,
     "V_CMP_O_F32_e32 %1, %2" VCC ", implicit $mode" EXEC},
    {WF_OP_V_LESS, WF_GFX6, TEST("LT")},
    {WF_OP_V_NOT_LESS, WF_GFX6, TEST("GE")},
    {WF_OP_V_GREATER, WF_GFX6, TEST("GT")},
    {WF_OP_V_NOT_GREATER, WF_GFX6, TEST("LE")},
    {WF_OP_V_EQUAL, WF_GFX6, TEST("EQ")},
    {WF_OP_V_UNEQUAL, WF_GFX6, TEST("NE")},
    {WF_OP_S_LOAD, WF_GFX6, "%0 = S_LOAD_DWORD_IMM %1, %2, 0"},
    {WF_OP_S_LOAD_2, WF_GFX6, "%0 = S_LOAD_DWORDX2_IMM %1, %2, 0"},
    {WF_OP_S_LOAD_4, WF_GFX6, "%0 = S_LOAD_DWORDX4_IMM %1, %2, 0"},
    {WF_OP_S_LOAD_8, WF_GFX6, "%0 = S_LOAD_DWORDX8_IMM %1, %2, 0"},
    {WF_OP_GLOBAL_DMA, WF_GFX9,
     "GLOBAL_LOAD_LDS_DWORD_SADDR %1, %0, 0, 0, implicit $m0" EXEC},
    {WF_OP_SAMPLE, WF_GFX6, SAMPLE("", "")},
    {WF_OP_SAMPLE, WF_GFX10, SAMPLE("_gfx10", ", 0")},
    {WF_OP_SAMPLE, WF_GFX11, SAMPLE("_gfx11", ", 0")},
    {WF_OP_SAMPLE, WF_GFX12, SAMPLE("_gfx12", ", 0")},
    {WF_OP_BVH, WF_GFX10,
     "%0 = IMAGE_BVH_INTERSECT_RAY_sa_gfx10 %1, %2, 0" EXEC},
    {WF_OP_BVH, WF_GFX11,
     "%0 = IMAGE_BVH_INTERSECT_RAY_sa_gfx11 %1, %2, 0" EXEC},
    {WF_OP_BVH, WF_GFX12,
     "%0 = IMAGE_BVH_INTERSECT_RAY_gfx12 %1, %2, %3, %4, %5, %6, 0" EXEC},
};

static const wf_opcode *renamed(wf_arena *arena, const wf_opcode *opcode,
                                const char *name) {
  if (!opcode)
    return NULL;
  wf_opcode *copy = WF_COPY(arena, opcode, 1);
  copy->name = name;
  return copy;
}

static const char *in_capitals(wf_arena *arena, const char *name) {
  char *capitals = wf_format(arena, "%s", name);
  for (char *letter = capitals; *letter; letter++)
    *letter = (char)toupper((unsigned char)*letter);
  return capitals;
}

// MIR keeps the names from before gfx11, but for the LDS compare-and-store,
// whose operands changed places.
static void rename_accesses(wf_arena *arena, wf_select_spelling *spelling,
                            wf_family family) {
  const wf_select_spelling *older = wf_new_spelling(arena, WF_GFX942);
  for (int unit = WF_UNIT_BUFFER; unit <= WF_UNIT_DS; unit++)
    for (int op = 0; op < WF_MEMORY_OPS; op++)
      for (int returns = 0; returns < 2; returns++) {
        const wf_opcode **own = &spelling->memory[unit][op][returns];
        const wf_opcode *model =
            unit == WF_UNIT_DS && op == WF_OP_CMPXCHG &&
                    wf_family_has(family, WF_HAS_GFX11_ENCODING)
                ? *own
                : older->memory[unit][op][returns];
        *own =
            renamed(arena, *own, model ? in_capitals(arena, model->name) : "");
      }
}

const wf_select_spelling *wf_new_mir_spelling(wf_arena *arena,
                                              wf_family family) {
  wf_select_spelling *spelling =
      WF_COPY(arena, wf_new_spelling(arena, family), 1);
  const char *names[WF_OP_COUNT] = {0};
  for (int i = 0; i < WF_COUNT(forms); i++)
    if (forms[i].from <= family)
      names[forms[i].op] = forms[i].form;
  for (wf_op op = 0; op < WF_OP_COUNT; op++)
    if (spelling->ops[op] && spelling->ops[op]->unit != WF_UNIT_MARKER)
      spelling->ops[op] =
          renamed(arena, spelling->ops[op], names[op] ? names[op] : "");
  rename_accesses(arena, spelling, family);
  return spelling;
}

// ---- Accesses

typedef struct access_form {
  wf_text text;
  const wf_machine_instruction *instruction;
  wf_family family;
  bool returns, updates;
} access_form;

static void add_operands(access_form *form, int first, int end) {
  for (int i = first; i < end; i++)
    wf_appendf(&form->text, " %%%d,", i);
}

// The cache policy of an update says whether it returns.
static void add_offset_and_policy(access_form *form) {
  wf_append(&form->text, form->updates && form->returns ? " %o, 1" : " %o, 0");
}

static void add_buffer_form(access_form *form, int llvm_major) {
  enum { FIRST_WITHOUT_TFE = 16 };
  const wf_instruction *code = &form->instruction->code;
  bool copies = code->bits & WF_BIT_LDS;
  wf_appendf(&form->text, "%s%s%s%s", copies ? "_LDS" : "",
             wf_family_has(form->family, WF_HAS_SCOPE) ? "_VBUFFER" : "",
             code->bits & WF_BIT_ADDR64 ? "_ADDR64" : "_OFFEN",
             form->updates && form->returns ? "_RTN" : "");
  add_operands(form, form->returns && !form->updates, code->operand_count);
  add_offset_and_policy(form);
  if (!form->updates)
    wf_append(&form->text,
              llvm_major < FIRST_WITHOUT_TFE && !copies ? ", 0, 0" : ", 0");
  wf_append(&form->text, copies ? EXEC ", implicit $m0" : EXEC);
}

static void add_flat_or_global_form(access_form *form, bool global) {
  wf_appendf(&form->text, "%s%s", global ? "_SADDR" : "",
             form->updates && form->returns ? "_RTN" : "");
  if (global && form->instruction->access.operation == WF_LOAD)
    wf_append(&form->text, " %2, %1,");
  else
    add_operands(form, form->returns, form->instruction->code.operand_count);
  add_offset_and_policy(form);
  wf_append(&form->text, global ? EXEC : EXEC ", implicit $flat_scr");
}

static void add_lds_form(access_form *form) {
  bool bounded = wf_engine_family_of(form->family)->m0_bounds_lds;
  wf_append(&form->text, bounded ? "" : "_gfx9");
  add_operands(form, form->returns, form->instruction->code.operand_count);
  wf_append(&form->text, bounded ? " %o, 0, implicit $m0" EXEC : " %o, 0" EXEC);
}

const char *wf_mir_access_form(wf_arena *arena, wf_family family,
                               int llvm_major,
                               const wf_machine_instruction *instruction) {
  const char *name = instruction->code.opcode->name;
  wf_unit unit = instruction->access.unit;
  if (!*name || unit == WF_UNIT_SMEM || unit == WF_UNIT_IMAGE ||
      (unit == WF_UNIT_GLOBAL &&
       wf_does(instruction->access.operation, WF_DOES_COPY)))
    return name;
  access_form form = {.text.arena = arena,
                      .instruction = instruction,
                      .family = family,
                      .returns = instruction->write_count > 0,
                      .updates = wf_is_update(instruction->access.operation)};
  wf_append(&form.text, form.returns ? "%0 = " : "");
  wf_append(&form.text, name);
  if (unit == WF_UNIT_BUFFER)
    add_buffer_form(&form, llvm_major);
  else if (unit == WF_UNIT_DS)
    add_lds_form(&form);
  else
    add_flat_or_global_form(&form, unit == WF_UNIT_GLOBAL);
  return form.text.data;
}
