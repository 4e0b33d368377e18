// What each family calls the instructions that selection uses.
#include "select/selector.h"

// A row holds from its family on, until a later row for the same opcode.
static const struct {
  wf_op op;
  wf_family from;
  const char *name;
} names[] = {
    {WF_OP_LABEL, WF_GFX6, WF_LABEL_OPCODE},
    {WF_OP_OUT, WF_GFX6, "out"},
    {WF_OP_USE, WF_GFX6, "use"},
    {WF_OP_LDS, WF_GFX6, "lds"},
    {WF_OP_PIN, WF_GFX6, "pin"},
    {WF_OP_S_MOV, WF_GFX6, "s_mov_b32"},
    {WF_OP_S_ADD, WF_GFX6, "s_add_u32"},
    {WF_OP_S_ADD, WF_GFX12, "s_add_co_u32"},
    {WF_OP_S_ADD_CARRY, WF_GFX6, "s_addc_u32"},
    {WF_OP_S_ADD_CARRY, WF_GFX12, "s_add_co_ci_u32"},
    {WF_OP_S_ADD_64, WF_GFX12, "s_add_nc_u64"},
    {WF_OP_S_SIGN_EXTEND, WF_GFX6, "s_sext_i32_i16"},
    {WF_OP_S_GET_PC, WF_GFX6, "s_getpc_b64"},
    {WF_OP_S_GET_PC, WF_GFX1250, "s_get_pc_i64"},
    {WF_OP_S_EQUAL, WF_GFX6, "s_cmp_eq_u32"},
    {WF_OP_S_UNEQUAL, WF_GFX6, "s_cmp_lg_u32"},
    {WF_OP_MASK_MOV, WF_GFX6, "s_mov_b64"},
    {WF_OP_MASK_MOV, WF_GFX10, "s_mov_b32"},
    {WF_OP_MASK_XOR, WF_GFX6, "s_xor_b64"},
    {WF_OP_MASK_XOR, WF_GFX10, "s_xor_b32"},
    {WF_OP_MASK_SAVE_EXEC, WF_GFX6, "s_and_saveexec_b64"},
    {WF_OP_MASK_SAVE_EXEC, WF_GFX10, "s_and_saveexec_b32"},
    {WF_OP_BRANCH, WF_GFX6, "s_branch"},
    {WF_OP_BRANCH_SCC, WF_GFX6, "s_cbranch_scc1"},
    {WF_OP_BRANCH_NO_LANES, WF_GFX6, "s_cbranch_execz"},
    {WF_OP_END, WF_GFX6, "s_endpgm"},
    {WF_OP_BARRIER, WF_GFX6, "s_barrier"},
    {WF_OP_BARRIER, WF_GFX12, "s_barrier_signal"},
    {WF_OP_BARRIER_LEAVE, WF_GFX12, "s_barrier_wait"},
    {WF_OP_V_MOV, WF_GFX6, "v_mov_b32_e32"},
    {WF_OP_V_SHIFT, WF_GFX6, "v_lshlrev_b32_e32"},
    {WF_OP_V_ADD, WF_GFX6, "v_add_i32_e32"},
    {WF_OP_V_ADD, WF_GFX8, "v_add_u32_e32"},
    {WF_OP_V_ADD, WF_GFX9, "v_add_co_u32_e32"},
    {WF_OP_V_ADD, WF_GFX10, "v_add_co_u32"},
    {WF_OP_V_ADD_CARRY, WF_GFX6, "v_addc_u32_e32"},
    {WF_OP_V_ADD_CARRY, WF_GFX9, "v_addc_co_u32_e32"},
    {WF_OP_V_ADD_CARRY, WF_GFX10, "v_add_co_ci_u32_e32"},
    {WF_OP_V_EQUAL, WF_GFX6, "v_cmp_eq_u32_e32"},
    {WF_OP_V_UNEQUAL, WF_GFX6, "v_cmp_ne_u32_e32"},
    {WF_OP_S_LOAD, WF_GFX6, "s_load_dword"},
    {WF_OP_S_LOAD + 1, WF_GFX6, "s_load_dwordx2"},
    {WF_OP_S_LOAD + 2, WF_GFX6, "s_load_dwordx4"},
    {WF_OP_S_LOAD + 3, WF_GFX6, "s_load_dwordx8"},
    {WF_OP_S_LOAD, WF_GFX11, "s_load_b32"},
    {WF_OP_S_LOAD + 1, WF_GFX11, "s_load_b64"},
    {WF_OP_S_LOAD + 2, WF_GFX11, "s_load_b128"},
    {WF_OP_S_LOAD + 3, WF_GFX11, "s_load_b256"},
    {WF_OP_GLOBAL_DMA, WF_GFX9, "global_load_dword"},
    {WF_OP_GLOBAL_DMA, WF_GFX942, "global_load_lds_dword"},
    {WF_OP_GLOBAL_DMA, WF_GFX10, "global_load_dword"},
    {WF_OP_SAMPLE, WF_GFX6, "image_sample_lz"},
    {WF_OP_BVH, WF_GFX10, "image_bvh_intersect_ray"},
};

// Each before gfx11, and from gfx11 on. A DS opcode is "ds_", its verb, "_rtn"
// if it returns, and its type.
static const struct {
  const char *vector[2], *ds_verb[2], *ds_type;
} memory_names[WF_MEMORY_OPS] = {
    [WF_RMW_XCHG] = {{"atomic_swap", "atomic_swap_b32"},
                     {"wrxchg", "storexchg"},
                     "b32"},
    [WF_RMW_ADD] = {{"atomic_add", "atomic_add_u32"}, {"add", "add"}, "u32"},
    [WF_RMW_SUB] = {{"atomic_sub", "atomic_sub_u32"}, {"sub", "sub"}, "u32"},
    [WF_RMW_AND] = {{"atomic_and", "atomic_and_b32"}, {"and", "and"}, "b32"},
    [WF_RMW_OR] = {{"atomic_or", "atomic_or_b32"}, {"or", "or"}, "b32"},
    [WF_RMW_XOR] = {{"atomic_xor", "atomic_xor_b32"}, {"xor", "xor"}, "b32"},
    [WF_RMW_MAX] = {{"atomic_smax", "atomic_max_i32"}, {"max", "max"}, "i32"},
    [WF_RMW_MIN] = {{"atomic_smin", "atomic_min_i32"}, {"min", "min"}, "i32"},
    [WF_RMW_UMAX] = {{"atomic_umax", "atomic_max_u32"}, {"max", "max"}, "u32"},
    [WF_RMW_UMIN] = {{"atomic_umin", "atomic_min_u32"}, {"min", "min"}, "u32"},
    [WF_OP_CMPXCHG] = {{"atomic_cmpswap", "atomic_cmpswap_b32"},
                       {"cmpst", "cmpstore"},
                       "b32"},
    [WF_OP_LOAD] = {{"load_dword", "load_b32"}, {"read", "load"}, "b32"},
    [WF_OP_STORE] = {{"store_dword", "store_b32"}, {"write", "store"}, "b32"},
};

static void spell_memory(wf_arena *arena, wf_select_spelling *spelling, int op,
                         bool renamed) {
  static const char *const prefixes[] = {[WF_UNIT_BUFFER] = "buffer",
                                         [WF_UNIT_GLOBAL] = "global",
                                         [WF_UNIT_FLAT] = "flat"};
  for (int unit = WF_UNIT_BUFFER; unit <= WF_UNIT_FLAT; unit++)
    spelling->memory[unit][op][0] = spelling->memory[unit][op][1] =
        wf_opcode_named(arena, wf_format(arena, "%s_%s", prefixes[unit],
                                         memory_names[op].vector[renamed]));
  for (int returns = 0; returns < 2; returns++)
    spelling->memory[WF_UNIT_DS][op][returns] = wf_opcode_named(
        arena, wf_format(arena, "ds_%s%s_%s", memory_names[op].ds_verb[renamed],
                         returns && op <= WF_OP_CMPXCHG ? "_rtn" : "",
                         memory_names[op].ds_type));
}

const wf_select_spelling *wf_new_spelling(wf_arena *arena, wf_family family) {
  wf_select_spelling *spelling = WF_NEW(arena, wf_select_spelling, 1);
  for (int i = WF_COUNT(names) - 1; i >= 0; i--)
    if (names[i].from <= family && !spelling->ops[names[i].op])
      spelling->ops[names[i].op] = wf_opcode_named(arena, names[i].name);
  for (int op = 0; op < WF_MEMORY_OPS; op++)
    spell_memory(arena, spelling, op,
                 wf_family_has(family, WF_HAS_GFX11_ENCODING));
  return spelling;
}
