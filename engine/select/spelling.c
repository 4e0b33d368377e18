// What each family calls the instructions that selection uses.
#include "select/spelling.h"

#include "base/text.h"

#include <assert.h>

static const struct {
  wf_op op;
  wf_family from;
  const char *name;
} names[] = {

#define WF_OP(...) {__VA_ARGS__},
#define WF_RENAMED WF_OP
#include "select/opcodes.inc"
};
static_assert(WF_OP_S_LOAD_8 == WF_OP_S_LOAD + 3, "in order of width");

// Each before gfx11, and from gfx11 on. A DS opcode is "ds_", its verb, "_rtn"
// if it returns, and its type.
static const struct {
  const char *vector[2], *ds_verb[2], *ds_type;
} memory_names[] = {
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
    [WF_RMW_UINC_WRAP] = {{"atomic_inc", "atomic_inc_u32"},
                          {"inc", "inc"},
                          "u32"},
    [WF_RMW_UDEC_WRAP] = {{"atomic_dec", "atomic_dec_u32"},
                          {"dec", "dec"},
                          "u32"},
    [WF_RMW_FADD] = {{"atomic_add_f32", "atomic_add_f32"},
                     {"add", "add"},
                     "f32"},
    [WF_OP_CMPXCHG] = {{"atomic_cmpswap", "atomic_cmpswap_b32"},
                       {"cmpst", "cmpstore"},
                       "b32"},
    [WF_OP_LOADS] = {{"load_ubyte", "load_u8"}, {"read", "load"}, "u8"},
    {{"load_ushort", "load_u16"}, {"read", "load"}, "u16"},
    {{"load_dword", "load_b32"}, {"read", "load"}, "b32"},
    {{"load_dwordx2", "load_b64"}, {"read", "load"}, "b64"},
    {{"load_dwordx4", "load_b128"}, {"read", "load"}, "b128"},
    [WF_OP_STORES] = {{"store_byte", "store_b8"}, {"write", "store"}, "b8"},
    {{"store_short", "store_b16"}, {"write", "store"}, "b16"},
    {{"store_dword", "store_b32"}, {"write", "store"}, "b32"},
    {{"store_dwordx2", "store_b64"}, {"write", "store"}, "b64"},
    {{"store_dwordx4", "store_b128"}, {"write", "store"}, "b128"},
};
static_assert(WF_COUNT(memory_names) == WF_MEMORY_OPS, "a row for each");

static const wf_opcode *opcode_if_any(wf_arena *arena, wf_family family,
                                      const char *name) {
  const wf_opcode *opcode = wf_opcode_named(arena, name);
  return opcode->families >> family & 1 ? opcode : NULL;
}

static void spell_memory(wf_arena *arena, wf_select_spelling *spelling, int op,
                         wf_family family) {
  bool renamed = wf_family_has(family, WF_HAS_GFX11_ENCODING);
  static const char *const prefixes[] = {[WF_UNIT_BUFFER] = "buffer",
                                         [WF_UNIT_GLOBAL] = "global",
                                         [WF_UNIT_FLAT] = "flat"};
  for (int unit = WF_UNIT_BUFFER; unit <= WF_UNIT_FLAT; unit++)
    spelling->memory[unit][op][0] = spelling->memory[unit][op][1] =
        opcode_if_any(arena, family,
                      wf_format(arena, "%s_%s", prefixes[unit],
                                memory_names[op].vector[renamed]));
  for (int returns = 0; returns < 2; returns++)
    spelling->memory[WF_UNIT_DS][op][returns] = opcode_if_any(
        arena, family,
        wf_format(arena, "ds_%s%s_%s", memory_names[op].ds_verb[renamed],
                  returns && op <= WF_OP_CMPXCHG ? "_rtn" : "",
                  memory_names[op].ds_type));
}

const wf_select_spelling *wf_new_spelling(wf_arena *arena, wf_family family) {
  wf_select_spelling *spelling = WF_NEW(arena, wf_select_spelling, 1);
  for (int i = WF_COUNT(names) - 1; i >= 0; i--)
    if (names[i].from <= family && !spelling->ops[names[i].op])
      spelling->ops[names[i].op] = wf_opcode_named(arena, names[i].name);
  for (int op = 0; op < WF_MEMORY_OPS; op++)
    if (memory_names[op].ds_type)
      spell_memory(arena, spelling, op, family);
  return spelling;
}
