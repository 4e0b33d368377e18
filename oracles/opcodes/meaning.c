// The opcodes that the lane executor follows. An ALU name is a prefix, a verb
// and a type: v_ add_co_ci _u32. Whatever is not listed is unknown.
#include "opcodes/meaning.h"

#include "base/text.h"

#include <string.h>

typedef struct row {
  const char *names; // separated by blanks
  wf_shape shape;
  wf_alu first, second;
  unsigned traits;
  int tested;
} row;

#define ROW(text, kind, ...)                                                   \
  {.names = (text), .shape = WF_SHAPE_##kind, __VA_ARGS__}
#define ALU(text, kind, function, flags)                                       \
  ROW(text, kind, .first = WF_ALU_##function, .traits = (flags))
#define FUSED(text, inner, outer)                                              \
  ROW(text, COMPUTE, .first = WF_ALU_##inner, .second = WF_ALU_##outer)
#define BRANCH(text, sgpr, test)                                               \
  ROW(text, BRANCH, .first = WF_ALU_##test, .tested = WF_SGPR_##sgpr)

// By whole name. A name that ends in * is a prefix.
static const row whole_names[] = {
    ROW("s_nop v_nop s_clause s_delay_alu s_wait_alu s_waitcnt_depctr "
        "s_inst_prefetch s_set_inst_prefetch_distance "
        "s_prefetch* s_setprio s_sleep s_code_end s_icache_inv s_denorm_mode "
        "s_round_mode global_prefetch* use pin",
        NOTHING, ),
    ROW("s_sendmsg", MESSAGE, ),
    ROW("s_setreg*", SET_REGISTER, ),
    ROW("out", OUT, ),
    ROW("lds", LDS_ADDRESS, ),
    ROW("s_branch", BRANCH, ),
    BRANCH("s_cbranch_scc0", SCC, EQUAL),
    BRANCH("s_cbranch_scc1", SCC, UNEQUAL),
    BRANCH("s_cbranch_vccz", VCC, EQUAL),
    BRANCH("s_cbranch_vccnz", VCC, UNEQUAL),
    BRANCH("s_cbranch_execz", EXEC, EQUAL),
    BRANCH("s_cbranch_execnz", EXEC, UNEQUAL),
    ROW("s_setpc_b64 s_set_pc_i64", JUMP, ),
    ROW("s_swappc_b64 s_swap_pc_i64", CALL, ),
    ROW("s_getpc_b64 s_get_pc_i64", GET_PC, ),
    ROW("s_getreg_b32", GET_REGISTER, ),
    ROW("s_endpgm", END, ),
    ROW("s_barrier", BARRIER, ),
    ROW("s_barrier_signal", SIGNAL, ),
    ROW("s_barrier_signal_isfirst", SIGNAL, .traits = WF_TRAIT_JUNKS_SCC),
    ROW("s_barrier_wait", LEAVE, ),
    ROW("v_pk_mov_b32", PACKED_MOVE, ),
    ROW("v_mad_u64_u32 v_mad_co_u64_u32 v_mad_nc_u64_u32", WIDE_MULTIPLY_ADD, ),
    ALU("s_sext_i32_i8", COMPUTE, EXTEND_8, 0),
    ALU("s_sext_i32_i16", COMPUTE, EXTEND_16, 0),
    ALU("v_mul_u32_u24", COMPUTE, MULTIPLY_24, 0),
    FUSED("v_mad_u32_u24", MULTIPLY_24, ADD),
};

static const row scalar_verbs[] = {
    ROW("mov", MOVE, ),
    ROW("movk", MOVE, .traits = WF_TRAIT_SHORT),
    ROW("cselect", SELECT, ),
    ROW("bfe", FIELD, .traits = WF_TRAIT_SETS_SCC),
    ALU("add add_co", SUM, ADD, 0),
    ALU("sub sub_co", SUM, SUBTRACT, 0),
    ALU("addc add_co_ci", SUM, ADD, WF_TRAIT_CARRY_IN),
    ALU("subb sub_co_ci", SUM, SUBTRACT, WF_TRAIT_CARRY_IN),
    ALU("addk addk_co", UPDATE, ADD, WF_TRAIT_SHORT | WF_TRAIT_JUNKS_SCC),
    ALU("mulk", UPDATE, MULTIPLY, WF_TRAIT_SHORT),
    ALU("bitset0", UPDATE, CLEAR_BIT, 0),
    ALU("bitset1", UPDATE, SET_BIT, 0),
    ALU("bitcmp0", COMPARE, BIT_IS_0, 0),
    ALU("bitcmp1", COMPARE, BIT_IS_1, 0),
    ALU("bcnt1_i32", COMPUTE, COUNT_ONES, WF_TRAIT_SETS_SCC),
    ALU("ff1_i32 ctz_i32", COMPUTE, FIRST_ONE, 0),
};

static const row vector_verbs[] = {
    ROW("mov accvgpr_read accvgpr_write accvgpr_mov", MOVE, ),
    ROW("cndmask", SELECT, ),
    ROW("readlane readfirstlane", READ_LANE, ),
    ROW("writelane", WRITE_LANE, ),
    ROW("bfe", FIELD, ),
    ROW("bfi bitop2 bitop3", TRUTH_TABLE, ),
    ALU("add add_co addc addc_co add_co_ci", SUM, ADD, 0),
    ALU("sub sub_co subb subb_co sub_co_ci", SUM, SUBTRACT, 0),
    ALU("subrev subrev_co subrev_nc subbrev subbrev_co subrev_co_ci", SUM,
        SUBTRACT, WF_TRAIT_SWAPPED),
    ALU("lshlrev", COMPUTE, SHIFT_LEFT, WF_TRAIT_SWAPPED),
    ALU("lshrrev ashrrev", COMPUTE, SHIFT_RIGHT, WF_TRAIT_SWAPPED),
    // No lane lies below lane 0, so the count adds nothing.
    ALU("mbcnt_lo_u32 mbcnt_hi_u32", COMPUTE, SECOND, 0),
    FUSED("add3", ADD, ADD),
    FUSED("or3", OR, OR),
    FUSED("xor3", XOR, XOR),
    FUSED("min3", MINIMUM, MINIMUM),
    FUSED("max3", MAXIMUM, MAXIMUM),
    FUSED("and_or", AND, OR),
    FUSED("xad", XOR, ADD),
    FUSED("mad", MULTIPLY, ADD),
    FUSED("lshl_add", SHIFT_LEFT, ADD),
    FUSED("lshl_or", SHIFT_LEFT, OR),
    FUSED("add_lshl", ADD, SHIFT_LEFT),
};

// The traits about SCC hold for the scalar unit.
static const row common_verbs[] = {
    ALU("not", COMPUTE, NOT, WF_TRAIT_SETS_SCC),
    ALU("and", COMPUTE, AND, WF_TRAIT_SETS_SCC),
    ALU("or", COMPUTE, OR, WF_TRAIT_SETS_SCC),
    ALU("xor", COMPUTE, XOR, WF_TRAIT_SETS_SCC),
    ALU("nand", COMPUTE, NAND, WF_TRAIT_SETS_SCC),
    ALU("nor", COMPUTE, NOR, WF_TRAIT_SETS_SCC),
    ALU("xnor", COMPUTE, XNOR, WF_TRAIT_SETS_SCC),
    ALU("andn2 and_not1", COMPUTE, AND_NOT, WF_TRAIT_SETS_SCC),
    ALU("orn2 or_not1", COMPUTE, OR_NOT, WF_TRAIT_SETS_SCC),
    ALU("andn1 and_not0", COMPUTE, AND_NOT,
        WF_TRAIT_SETS_SCC | WF_TRAIT_SWAPPED),
    ALU("orn1 or_not0", COMPUTE, OR_NOT, WF_TRAIT_SETS_SCC | WF_TRAIT_SWAPPED),
    ALU("lshl", COMPUTE, SHIFT_LEFT, WF_TRAIT_SETS_SCC),
    ALU("lshr ashr", COMPUTE, SHIFT_RIGHT, WF_TRAIT_SETS_SCC),
    ALU("min", COMPUTE, MINIMUM, WF_TRAIT_JUNKS_SCC),
    ALU("max", COMPUTE, MAXIMUM, WF_TRAIT_JUNKS_SCC),
    ALU("add_nc", COMPUTE, ADD, 0),
    ALU("sub_nc", COMPUTE, SUBTRACT, 0),
    ALU("mul mul_lo", COMPUTE, MULTIPLY, 0),
    ALU("mul_hi", COMPUTE, MULTIPLY_HIGH, 0),
    ALU("brev bfrev", COMPUTE, REVERSE, 0),
    ALU("bfm", COMPUTE, MASK, 0),
};

static const row comparisons[] = {
    ALU("eq", COMPARE, EQUAL, 0),   ALU("ne lg", COMPARE, UNEQUAL, 0),
    ALU("lt", COMPARE, LESS, 0),    ALU("le", COMPARE, AT_MOST, 0),
    ALU("gt", COMPARE, GREATER, 0), ALU("ge", COMPARE, AT_LEAST, 0),
};

static const row atomics[] = {
    ALU("swap wrxchg storexchg", ATOMIC, SECOND, 0),
    ALU("add", ATOMIC, ADD, 0),
    ALU("sub", ATOMIC, SUBTRACT, 0),
    ALU("rsub", ATOMIC, SUBTRACT, WF_TRAIT_SWAPPED),
    ALU("and", ATOMIC, AND, 0),
    ALU("or", ATOMIC, OR, 0),
    ALU("xor", ATOMIC, XOR, 0),
    ALU("min smin umin", ATOMIC, MINIMUM, 0),
    ALU("max smax umax", ATOMIC, MAXIMUM, 0),
    ALU("inc", ATOMIC, INCREMENT, 0),
    ALU("dec", ATOMIC, DECREMENT, 0),
    ALU("cond_sub", ATOMIC, SUBTRACT_IF_ENOUGH, 0),
    ALU("csub sub_clamp", ATOMIC, SUBTRACT_TO_ZERO, 0),
    // The data is (new, expected), but (expected, new) for ds_cmpst.
    ROW("cmpswap cmpstore", COMPARE_SWAP, ),
    ROW("cmpst", COMPARE_SWAP, .traits = WF_TRAIT_SWAPPED),
};

static bool lists(const char *names, const char *name) {
  while (*names) {
    size_t length = strcspn(names, " ");
    bool is_prefix = names[length - 1] == '*';
    if (strncmp(names, name, length - is_prefix) == 0 &&
        (is_prefix || !name[length]))
      return true;
    names += length + (names[length] == ' ');
  }
  return false;
}

static bool find(const row *rows, int count, const char *name,
                 wf_meaning *meaning) {
  for (const row *at = rows; at < rows + count; at++)
    if (lists(at->names, name)) {
      *meaning = (wf_meaning){at->shape,  at->first,  at->second,
                              at->traits, at->tested, meaning->type};
      return true;
    }
  return false;
}

#define FIND(rows, name, meaning) find(rows, WF_COUNT(rows), name, meaning)

static bool take_prefix(char **name, const char *prefix) {
  if (!wf_starts_with(*name, prefix))
    return false;
  *name += strlen(prefix);
  return true;
}

static bool take_suffix(char *name, const char *suffix) {
  if (!wf_ends_with(name, suffix))
    return false;
  name[strlen(name) - strlen(suffix)] = '\0';
  return true;
}

static bool take_type(char *name, wf_type *type) {
  char *suffix = strrchr(name, '_');
  if (!suffix || !lists("b16 u16 i16 b32 u32 i32 b64 u64 i64", suffix + 1))
    return false;
  *type = (wf_type){(uint8_t)(10 * (suffix[2] - '0') + suffix[3] - '0'),
                    suffix[1] == 'i'};
  *suffix = '\0';
  return true;
}

static wf_meaning arithmetic_meaning(char *name) {
  wf_meaning meaning = {0};
  bool scalar = take_prefix(&name, "s_");
  if (!scalar && !take_prefix(&name, "v_dual_") && !take_prefix(&name, "v_"))
    return meaning;
  if (!take_type(name, &meaning.type))
    return meaning;
  if (take_prefix(&name, "cmp_")) {
    FIND(comparisons, name, &meaning);
  } else if (take_prefix(&name, "cmpk_")) {
    FIND(comparisons, name, &meaning);
    meaning.traits |= WF_TRAIT_SHORT;
  } else if (take_prefix(&name, "cmpx_")) {
    if (FIND(comparisons, name, &meaning))
      meaning.shape = WF_SHAPE_COMPARE_TO_EXEC;
  } else if (take_suffix(name, "_saveexec")) {
    if (FIND(common_verbs, name, &meaning))
      meaning.shape = WF_SHAPE_SAVE_EXEC;
  } else if (!FIND(common_verbs, name, &meaning)) {
    if (scalar)
      FIND(scalar_verbs, name, &meaning);
    else
      FIND(vector_verbs, name, &meaning);
  }
  return meaning;
}

static wf_meaning atomic_meaning(char *name) {
  wf_meaning meaning = {.type = WF_U32};
  char *verb = strstr(name, "atomic_");
  verb = verb ? verb + strlen("atomic_") : name + strlen("ds_");
  take_type(verb, &meaning.type);
  take_suffix(verb, "_rtn");
  meaning.type.is_signed |= lists("smin smax", verb);
  if (meaning.type.width == 32)
    FIND(atomics, verb, &meaning);
  return meaning;
}

// Only whole words are followed, since every location is one.
static wf_meaning transfer_meaning(const wf_opcode *opcode, wf_shape shape) {
  const char *name = opcode->stem;
  wf_meaning meaning = {.shape = shape, .type = WF_U32};
  bool whole_words = strstr(name, "_dword") || strstr(name, "_b32") ||
                     strstr(name, "_b64") || strstr(name, "_b96") ||
                     strstr(name, "_b128") || strstr(name, "_b256") ||
                     strstr(name, "_b512");
  if (!whole_words || strstr(name, "addtid") || strstr(name, "_tr") ||
      (shape == WF_SHAPE_STORE &&
       (strstr(name, "_lds") || opcode->unit == WF_UNIT_SMEM)))
    return (wf_meaning){0};
  if (strstr(name, "_lds"))
    meaning.shape = WF_SHAPE_DMA;
  if (strstr(name, "_async"))
    meaning.traits |= WF_TRAIT_ASYNC;
  if (lists("ds_read2* ds_write2* ds_load_2addr* ds_store_2addr*", name))
    meaning.traits |= WF_TRAIT_PAIR;
  if (strstr(name, "st64") || strstr(name, "stride64"))
    meaning.traits |= WF_TRAIT_STRIDE_64;
  if (wf_starts_with(name, "s_buffer_"))
    meaning.traits |= WF_TRAIT_DESCRIPTOR;
  return meaning;
}

wf_meaning wf_meaning_of(const wf_opcode *opcode) {
  wf_meaning meaning = {.type = WF_U32};
  char name[64];
  // DPP and SDWA move data between lanes and bytes.
  if (strlen(opcode->stem) >= sizeof name || strstr(opcode->name, "_dpp") ||
      strstr(opcode->name, "_sdwa"))
    return meaning;
  memcpy(name, opcode->stem, strlen(opcode->stem) + 1);
  if (opcode->unit == WF_UNIT_LABEL)
    return (wf_meaning){.shape = WF_SHAPE_NOTHING};
  if (opcode->unit == WF_UNIT_WAIT)
    return (wf_meaning){.shape = WF_SHAPE_WAIT};
  if (FIND(whole_names, name, &meaning) || opcode->unit == WF_UNIT_UNKNOWN)
    return meaning;
  if (opcode->unit == WF_UNIT_IMAGE) {
    if (lists("image_sample* image_bvh* image_load image_msaa_load", name))
      meaning.shape = WF_SHAPE_LOAD;
    return meaning;
  }
  switch (opcode->verb) {
  case WF_VERB_CACHE:
    return (wf_meaning){.shape = WF_SHAPE_CACHE};
  case WF_VERB_LOAD:
    return transfer_meaning(opcode, WF_SHAPE_LOAD);
  case WF_VERB_STORE:
    return transfer_meaning(opcode, WF_SHAPE_STORE);
  case WF_VERB_ATOMIC:
    return opcode->unit == WF_UNIT_SMEM ? meaning : atomic_meaning(name);
  default:
    return arithmetic_meaning(name);
  }
}
