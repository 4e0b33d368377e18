// The opcode classes, one to a row. index_main.c matches the rows against the
// known mnemonics when the program is built.
//
// Sources. Operand roles are from the manual's syntax pages (AMDGPUAsmGFX7 to
// GFX12), with which test_opcodes compares them. Implicit registers, and
// results that are read too, are from the instruction descriptions of LLVM 22.
// The short forms are those that llvm-mc 22 accepts. "#N" is a pull request of
// llvm-project. A row with no meaning is one whose values the lane executor
// does not follow.
#include "opcodes/table.h"

enum {
  VCC = WF_IMPLICIT_VCC,
  SCC = WF_IMPLICIT_SCC,
  EXEC = WF_IMPLICIT_EXEC,
  M0 = WF_IMPLICIT_M0,
};

// clang-format off

// ---- Roles: results, those read as well, implicit reads, implicit writes.
#define SOURCES(reads, writes) {0, 0, reads, writes}
#define RESULT(reads, writes) {1, 0, reads, writes}
#define UPDATE(reads, writes) {1, 1, reads, writes}
#define TWO_RESULTS(reads, writes) {3, 0, reads, writes}
#define SWAP(reads, writes) {3, 3, reads, writes}
#define SHORT_FORM(count, roles) .short_count = (count), .short_roles = roles

// ---- Meanings. TYPED and ALU take the type from the end of each name.
#define WORD .type = {32, false}
#define TYPED(kind, flags) .meaning = {WF_SHAPE_##kind, .traits = (flags)}
#define MEANS(kind, flags) .meaning = {WF_SHAPE_##kind, .traits = (flags), WORD}
#define ALU(kind, function, flags) .meaning = {WF_SHAPE_##kind, WF_ALU_##function, .traits = (flags)}
#define FUSED(inner, outer) .meaning = {WF_SHAPE_COMPUTE, WF_ALU_##inner, .second = WF_ALU_##outer}
#define SETS_SCC WF_TRAIT_SETS_SCC
#define JUNKS_SCC WF_TRAIT_JUNKS_SCC
#define SWAPPED WF_TRAIT_SWAPPED
#define CARRY_IN WF_TRAIT_CARRY_IN
#define SHORT WF_TRAIT_SHORT

// ---- Rows.
#define TRAIT(name) WF_CLASS_##name
#define CONTROL(text, how, ...) {text, WF_CONTROL_##how, .roles = __VA_ARGS__}
#define ROW(text, ...) CONTROL(text, NEXT, __VA_ARGS__)
#define ACCESS(text, kind, flags, ...) \
  {text, WF_CONTROL_NEXT, .traffic = WF_TRAFFIC_##kind, .traits = (flags), .roles = __VA_ARGS__}
#define BRANCH(text, sgpr, test) CONTROL(text, BRANCH, SOURCES(sgpr, 0), \
  .meaning = {WF_SHAPE_BRANCH, WF_ALU_##test, .tested = WF_SGPR_##sgpr, WORD})

#define INTEGER "_[bui]@(16|32|64)"
#define FLOAT "_f@(16|32)"
#define S(verbs) "s_@(" verbs ")" INTEGER
#define V(verbs) "v_?(dual_)@(" verbs ")" INTEGER
#define VECTOR(verbs, ...) ROW(V(verbs), RESULT(EXEC, 0), __VA_ARGS__)

// A function of floats, in either ALU.
#define SINGLE(verbs, function, flags) \
  ROW("s_@(" verbs ")_f32", RESULT(0, 0), ALU(COMPUTE, function, flags)), \
  ROW("v_?(dual_)@(" verbs ")_f32", RESULT(EXEC, 0), ALU(COMPUTE, function, flags))
// A function of bits, and its form that saves EXEC.
#define SAVE_EXEC(verbs, function, flags) ROW("s_@(" verbs ")_saveexec" INTEGER, \
  RESULT(EXEC, EXEC | SCC), ALU(SAVE_EXEC, function, SETS_SCC | (flags)))
#define LOGIC(verbs, function) SAVE_EXEC(verbs, function, 0), \
  ROW(S(verbs), RESULT(0, SCC), ALU(COMPUTE, function, SETS_SCC))

// A comparison whose mask is not named writes VCC.
#define TO_MASK RESULT(EXEC, 0), SHORT_FORM(2, SOURCES(EXEC, VCC))
#define TO_EXEC RESULT(EXEC, EXEC), SHORT_FORM(2, SOURCES(EXEC, EXEC | VCC)), .traits = TRAIT(COMPARES_TO_EXEC)
#define COMPARISON(verbs, function) \
  ROW("s_cmp_@(" verbs ")" INTEGER, SOURCES(0, SCC), ALU(COMPARE, function, 0)), \
  ROW("s_cmpk_@(" verbs ")" INTEGER, SOURCES(0, SCC), ALU(COMPARE, function, SHORT)), \
  ROW("v_cmp_@(" verbs ")" INTEGER, TO_MASK, ALU(COMPARE, function, 0)), \
  ROW("v_cmpx_@(" verbs ")" INTEGER, TO_EXEC, ALU(COMPARE_TO_EXEC, function, 0))

// Up to gfx8 the plain sums have a carry, which is then always named.
#define OLD_CARRY TWO_RESULTS(EXEC, 0), SHORT_FORM(3, RESULT(EXEC, 0))
#define CARRY TWO_RESULTS(EXEC, 0), SHORT_FORM(3, RESULT(EXEC, VCC))
#define CARRIES TWO_RESULTS(EXEC, 0), SHORT_FORM(3, RESULT(EXEC | VCC, VCC))

#define READS TRAIT(READS_MEMORY)
#define WRITES TRAIT(WRITES_MEMORY)
#define CACHE TRAIT(ACTS_ON_CACHE)
#define ATOMIC (READS | WRITES | TRAIT(RETURNS_IF_ASKED))
#define PAIR TRAIT(TWO_ADDRESSES)
#define WIDE_PAIR (PAIR | TRAIT(STRIDE_64))
#define HIDDEN TRAIT(LDS_ADDRESS_HIDDEN)
#define MEMORY "@(?(t)buffer|global|flat|scratch)"
#define WORDS "_@(dword?(x+([0-9]))|b32|b64|b96|b128|b256|b512)"

// An atomic, where it has a result of its own, where it returns into its data,
// and in LDS. Only those on one word have a meaning.
#define FLAT_ATOMIC(verbs, ...) \
  ACCESS("@(flat|global)_atomic_" verbs, ATOMIC, ATOMIC | TRAIT(UNREPLAYABLE), RESULT(EXEC, 0), __VA_ARGS__), \
  ACCESS("buffer_atomic_" verbs, ATOMIC, ATOMIC, UPDATE(EXEC, 0), __VA_ARGS__)
#define LDS_ATOMIC(verbs, type, ...) \
  ACCESS("ds_@(" verbs ")_rtn" type, LDS, READS | WRITES, RESULT(EXEC, 0), __VA_ARGS__), \
  ACCESS("ds_@(" verbs ")" type, LDS, READS | WRITES, SOURCES(EXEC, 0), __VA_ARGS__)
#define WORD_ATOMIC(verbs, function) \
  FLAT_ATOMIC("@(" verbs ")?(_[bui]32)", ALU(ATOMIC, function, 0)), \
  LDS_ATOMIC(verbs, "_[bui]32", ALU(ATOMIC, function, 0))
#define SIGNED(function) .meaning = {WF_SHAPE_ATOMIC, WF_ALU_##function, .type = {32, true}}

const wf_opcode_class wf_opcode_classes[] = {
  {.names = ""},

  // ---- Labels, and the comments that mark a register (program/abi.h).
  ROW(WF_LABEL_OPCODE "|use|pin", SOURCES(0, 0), MEANS(NOTHING, 0)),
  ROW("out", SOURCES(0, 0), MEANS(OUT, 0)),
  ROW("lds", SOURCES(0, 0), MEANS(LDS_ADDRESS, 0)),

  // ---- Control. #198823 lists what drains xcnt.
  BRANCH("s_cbranch_scc0", SCC, EQUAL),
  BRANCH("s_cbranch_scc1", SCC, UNEQUAL),
  BRANCH("s_cbranch_vccz", VCC, EQUAL),
  BRANCH("s_cbranch_vccnz", VCC, UNEQUAL),
  BRANCH("s_cbranch_execz", EXEC, EQUAL),
  BRANCH("s_cbranch_execnz", EXEC, UNEQUAL),
  CONTROL("s_cbranch_cdbg@(sys|user|sys_and_user|sys_or_user)", BRANCH, SOURCES(0, 0)),
  CONTROL("s_subvector_loop_@(begin|end)", BRANCH, UPDATE(EXEC, EXEC)),
  CONTROL("s_branch", JUMP, SOURCES(0, 0), .traits = TRAIT(DRAINS_XCNT), MEANS(BRANCH, 0)),
  CONTROL("s_add_pc_i64", JUMP, SOURCES(0, 0), .traits = TRAIT(DRAINS_XCNT)),
  CONTROL("s_setpc_b64|s_set_pc_i64", JUMP_TO_REGISTER, SOURCES(0, 0), .traits = TRAIT(DRAINS_XCNT), MEANS(JUMP, 0)),
  CONTROL("s_swappc_b64|s_swap_pc_i64", CALL, RESULT(0, 0), .traits = TRAIT(DRAINS_XCNT), MEANS(CALL, 0)),
  CONTROL("s_call_[bi]64", CALL, RESULT(0, 0), .traits = TRAIT(DRAINS_XCNT)),
  CONTROL("s_trap", TRAP, SOURCES(0, 0)),
  CONTROL("s_endpgm", END, SOURCES(0, 0), MEANS(END, 0)),
  CONTROL("s_endpgm_@(saved|ordered_ps_done)", END, SOURCES(0, 0)),
  CONTROL("s_code_end", END, SOURCES(0, 0), MEANS(NOTHING, 0)),
  // These go where a stack in SGPRs, or a trap's saved address, says.
  CONTROL("s_cbranch_@([gi]_fork|join)|s_rfe_?(restore_)[bi]64", UNEXPLAINED, SOURCES(0, 0)),

  // ---- Waits. s_wait_alu and s_wait_event complete no access.
  ROW("s_waitcnt", SOURCES(0, 0), .traits = TRAIT(JOINT_WAIT), MEANS(WAIT, 0)),
  ROW("s_waitcnt_@(vm|vs|exp|lgkm)cnt|s_wait_idle|s_wait_@(load|store)cnt_dscnt|"
      "s_wait_@(load|store|sample|bvh|ds|km|exp|x|async|tensor)cnt", SOURCES(0, 0), MEANS(WAIT, 0)),
  ROW("s_wait_alu|s_waitcnt_depctr", SOURCES(0, 0), .traits = TRAIT(ALU_WAIT), MEANS(NOTHING, 0)),
  ROW("s_@(delay_alu|nop|clause|sleep|setprio|icache_inv|inst_prefetch|"
      "set_inst_prefetch_distance|denorm_mode|round_mode)", SOURCES(0, 0), MEANS(NOTHING, 0)),
  ROW("s_@(wait_event|sleep_var|monitor_sleep|wakeup|wakeup_barrier|setprio_inc_wg|sethalt|setkill|"
      "incperflevel|decperflevel|ttracedata_imm|version)", SOURCES(0, 0)),
  ROW("s_ttracedata", SOURCES(M0, 0)),

  // ---- Barriers, which wait for nothing (#154970). Their results come late (#157843).
  ACCESS("s_barrier", NONE, TRAIT(DRAINS_XCNT), SOURCES(0, 0), MEANS(BARRIER, 0)),
  ACCESS("s_barrier_signal", NONE, TRAIT(DRAINS_XCNT), SOURCES(0, 0), MEANS(SIGNAL, 0)),
  ACCESS("s_barrier_signal_isfirst", BARRIER, TRAIT(DRAINS_XCNT), SOURCES(0, SCC), MEANS(SIGNAL, WF_TRAIT_IS_FIRST)),
  ACCESS("s_barrier_wait", NONE, TRAIT(DRAINS_XCNT), SOURCES(0, 0), MEANS(LEAVE, 0)),
  ACCESS("s_barrier_init", NONE, TRAIT(DRAINS_XCNT), SOURCES(M0, 0), MEANS(INIT_BARRIER, 0)),
  ACCESS("s_barrier_join", NONE, TRAIT(DRAINS_XCNT), SOURCES(0, 0), MEANS(JOIN_BARRIER, 0)),
  ACCESS("s_barrier_leave", NONE, TRAIT(DRAINS_XCNT), SOURCES(0, SCC)),
  ACCESS("s_get_barrier_state", BARRIER, 0, RESULT(0, 0)),

  // ---- Messages and hardware registers.
  ACCESS("s_sendmsg", MESSAGE, TRAIT(DRAINS_XCNT), SOURCES(EXEC | M0, 0), MEANS(MESSAGE, 0)),
  ACCESS("s_sendmsghalt", MESSAGE, TRAIT(DRAINS_XCNT), SOURCES(EXEC | M0, 0)),
  ACCESS("s_sendmsg_rtn_b@(32|64)", MESSAGE, TRAIT(DRAINS_XCNT), RESULT(0, 0)),
  ROW("s_setreg_?(imm32_)b32", SOURCES(0, 0), MEANS(SET_REGISTER, 0)),
  ROW("s_getreg_b32", RESULT(0, 0), MEANS(GET_REGISTER, 0)),
  ROW("s_getpc_b64|s_get_pc_i64", RESULT(0, 0), MEANS(GET_PC, 0)),
  ROW("s_get_shader_cycles_u64", RESULT(0, 0)),
  ROW("s_setvskip", SOURCES(0, 0)),
  ROW("s_alloc_vgpr", SOURCES(0, SCC)),

  // ---- Registers that are reached by an index or a bank.
  ROW("s_set_vgpr_msb", SOURCES(0, 0), .traits = TRAIT(SETS_BANKS) | TRAIT(RENUMBERS_VGPRS)),
  ROW("s_set_gpr_idx_@(on|idx|mode)", SOURCES(M0, M0), .traits = TRAIT(RENUMBERS_VGPRS)),
  ROW("s_set_gpr_idx_off", SOURCES(0, 0), .traits = TRAIT(RENUMBERS_VGPRS)),
  ROW(S("movrels"), RESULT(M0, 0), .traits = TRAIT(INDEXES_SOURCE)),
  ROW(S("movreld"), RESULT(M0, 0), .traits = TRAIT(INDEXES_RESULT)),
  ROW(S("movrelsd_2"), RESULT(M0, 0), .traits = TRAIT(INDEXES_SOURCE) | TRAIT(INDEXES_RESULT)),
  ROW(V("movrels"), RESULT(EXEC | M0, 0), .traits = TRAIT(INDEXES_SOURCE)),
  ROW(V("movreld"), RESULT(EXEC | M0, 0), .traits = TRAIT(INDEXES_RESULT)),
  ROW(V("movrelsd?(_2)"), RESULT(EXEC | M0, 0), .traits = TRAIT(INDEXES_SOURCE) | TRAIT(INDEXES_RESULT)),
  ROW(V("swaprel"), SWAP(EXEC | M0, 0), .traits = TRAIT(INDEXES_SOURCE) | TRAIT(INDEXES_RESULT)),

  // ---- Comparisons.
  COMPARISON("eq", EQUAL),
  COMPARISON("ne|lg", UNEQUAL),
  COMPARISON("lt", LESS),
  COMPARISON("le", AT_MOST),
  COMPARISON("gt", GREATER),
  COMPARISON("ge", AT_LEAST),
  ROW(S("bitcmp0"), SOURCES(0, SCC), ALU(COMPARE, BIT_IS_0, 0)),
  ROW(S("bitcmp1"), SOURCES(0, SCC), ALU(COMPARE, BIT_IS_1, 0)),
  ROW("s_cmp_o_f32", SOURCES(0, SCC), ALU(COMPARE, ORDERED, 0)),
  ROW("s_cmp_u_f32", SOURCES(0, SCC), ALU(COMPARE, UNORDERED, 0)),
  ROW("v_cmp_o_f32", TO_MASK, ALU(COMPARE, ORDERED, 0)),
  ROW("v_cmp_u_f32", TO_MASK, ALU(COMPARE, UNORDERED, 0)),
  ROW("s_cmp_*" FLOAT, SOURCES(0, SCC)),
  ROW("v_cmp?(s)_*", TO_MASK),
  ROW("v_cmp?(s)x_*", TO_EXEC),

  // ---- What float atomics are expanded to.
  SINGLE("add", FLOAT_ADD, 0),
  SINGLE("sub", FLOAT_SUBTRACT, 0),
  SINGLE("mul", FLOAT_MULTIPLY, 0),
  SINGLE("max?(_num)", FLOAT_MAXIMUM_NUMBER, 0),
  SINGLE("min?(_num)", FLOAT_MINIMUM_NUMBER, 0),
  SINGLE("maximum", FLOAT_MAXIMUM, 0),
  SINGLE("minimum", FLOAT_MINIMUM, 0),
  ROW("v_?(dual_)subrev_f32", RESULT(EXEC, 0), ALU(COMPUTE, FLOAT_SUBTRACT, SWAPPED)),
  ROW("v_maximum3_f32", RESULT(EXEC, 0), FUSED(FLOAT_MAXIMUM, FLOAT_MAXIMUM)),
  ROW("v_minimum3_f32", RESULT(EXEC, 0), FUSED(FLOAT_MINIMUM, FLOAT_MINIMUM)),
  ROW("v_cvt_f32_ubyte0", RESULT(EXEC, 0), ALU(COMPUTE, BYTE_TO_FLOAT, 0)),
  ROW("v_cvt_f32_u32", RESULT(EXEC, 0), ALU(COMPUTE, TO_FLOAT, 0)),
  ROW("s_cvt_f32_u32", RESULT(0, 0), ALU(COMPUTE, TO_FLOAT, 0)),

  // ---- The scalar ALU.
  ROW(S("mov"), RESULT(0, 0), TYPED(MOVE, 0)),
  ROW(S("movk"), RESULT(0, 0), TYPED(MOVE, SHORT)),
  ROW(S("cselect"), RESULT(SCC, 0), TYPED(SELECT, 0)),
  ROW(S("cmov|cmovk"), UPDATE(SCC, 0)),
  ROW(S("add|add_co"), RESULT(0, SCC), ALU(SUM, ADD, 0)),
  ROW(S("sub|sub_co"), RESULT(0, SCC), ALU(SUM, SUBTRACT, 0)),
  ROW(S("addc|add_co_ci"), RESULT(SCC, SCC), ALU(SUM, ADD, CARRY_IN)),
  ROW(S("subb|sub_co_ci"), RESULT(SCC, SCC), ALU(SUM, SUBTRACT, CARRY_IN)),
  ROW(S("add_nc"), RESULT(0, 0), ALU(COMPUTE, ADD, 0)),
  ROW(S("sub_nc"), RESULT(0, 0), ALU(COMPUTE, SUBTRACT, 0)),
  ROW(S("addk|addk_co"), UPDATE(0, SCC), ALU(UPDATE, ADD, SHORT | JUNKS_SCC)),
  ROW(S("mulk"), UPDATE(0, 0), ALU(UPDATE, MULTIPLY, SHORT)),
  ROW(S("mul"), RESULT(0, 0), ALU(COMPUTE, MULTIPLY, 0)),
  ROW(S("mul_hi"), RESULT(0, 0), ALU(COMPUTE, MULTIPLY_HIGH, 0)),
  ROW(S("min"), RESULT(0, SCC), ALU(COMPUTE, MINIMUM, JUNKS_SCC)),
  ROW(S("max"), RESULT(0, SCC), ALU(COMPUTE, MAXIMUM, JUNKS_SCC)),
  ROW(S("not"), RESULT(0, SCC), ALU(COMPUTE, NOT, SETS_SCC)),
  LOGIC("and", AND),
  LOGIC("or", OR),
  LOGIC("xor", XOR),
  LOGIC("nand", NAND),
  LOGIC("nor", NOR),
  LOGIC("xnor", XNOR),
  LOGIC("andn2|and_not1", AND_NOT),
  LOGIC("orn2|or_not1", OR_NOT),
  SAVE_EXEC("andn1|and_not0", AND_NOT, SWAPPED),
  SAVE_EXEC("orn1|or_not0", OR_NOT, SWAPPED),
  ROW(S("@(andn[12]|and_not[01])_wrexec"), RESULT(EXEC, EXEC | SCC)),
  ROW(S("lshl"), RESULT(0, SCC), ALU(COMPUTE, SHIFT_LEFT, SETS_SCC)),
  ROW(S("lshr|ashr"), RESULT(0, SCC), ALU(COMPUTE, SHIFT_RIGHT, SETS_SCC)),
  ROW(S("bfe"), RESULT(0, SCC), TYPED(FIELD, SETS_SCC)),
  ROW(S("bfm"), RESULT(0, 0), ALU(COMPUTE, MASK, 0)),
  ROW(S("brev"), RESULT(0, 0), ALU(COMPUTE, REVERSE, 0)),
  ROW(S("bitset0"), UPDATE(0, 0), ALU(UPDATE, CLEAR_BIT, 0)),
  ROW(S("bitset1"), UPDATE(0, 0), ALU(UPDATE, SET_BIT, 0)),
  ROW(S("bcnt1_i32"), RESULT(0, SCC), ALU(COMPUTE, COUNT_ONES, SETS_SCC)),
  ROW(S("ff1_i32|ctz_i32"), RESULT(0, 0), ALU(COMPUTE, FIRST_ONE, 0)),
  ROW("s_sext_i32_i8", RESULT(0, 0), .meaning = {WF_SHAPE_COMPUTE, WF_ALU_EXTEND_8, WORD}),
  ROW("s_sext_i32_i16", RESULT(0, 0), .meaning = {WF_SHAPE_COMPUTE, WF_ALU_EXTEND_16, WORD}),
  ROW(S("lshl[1-4]_add"), RESULT(0, SCC), .traits = TRAIT(SHIFTS_AND_ADDS)),
  ROW(S("abs|absdiff|bcnt0_i32|quadmask|wqm"), RESULT(0, SCC)),
  ROW("s_@(bitreplicate|cls|clz|ff0|flbit|pack|cvt)_*", RESULT(0, 0)),
  ROW("s_fmac" FLOAT, UPDATE(0, 0)),
  ROW("s_@(add|sub|mul|fmaak|fmamk|@(min|max)?(_num|imum)|ceil|floor|rndne|trunc)" FLOAT, RESULT(0, 0)),

  // ---- The vector ALU.
  VECTOR("mov|accvgpr_@(read|write|mov)", TYPED(MOVE, 0)),
  ROW("v_pk_mov_b32", RESULT(EXEC, 0), MEANS(PACKED_MOVE, 0)),
  ROW(V("cndmask"), RESULT(EXEC, 0), SHORT_FORM(3, RESULT(EXEC | VCC, 0)), TYPED(SELECT, 0)),
  VECTOR("readfirstlane", TYPED(READ_LANE, 0)),
  ROW(V("readlane"), RESULT(0, 0), TYPED(READ_LANE, 0)),
  ROW(V("writelane"), UPDATE(0, 0), TYPED(WRITE_LANE, 0)),
  ROW(V("add"), OLD_CARRY, ALU(SUM, ADD, 0)),
  ROW(V("sub"), OLD_CARRY, ALU(SUM, SUBTRACT, 0)),
  ROW(V("subrev"), OLD_CARRY, ALU(SUM, SUBTRACT, SWAPPED)),
  ROW(V("add_co"), CARRY, ALU(SUM, ADD, 0)),
  ROW(V("sub_co"), CARRY, ALU(SUM, SUBTRACT, 0)),
  ROW(V("subrev_co"), CARRY, ALU(SUM, SUBTRACT, SWAPPED)),
  ROW(V("addc?(_co)|add_co_ci"), CARRIES, ALU(SUM, ADD, CARRY_IN)),
  ROW(V("subb?(_co)|sub_co_ci"), CARRIES, ALU(SUM, SUBTRACT, CARRY_IN)),
  ROW(V("subbrev?(_co)|subrev_co_ci"), CARRIES, ALU(SUM, SUBTRACT, CARRY_IN | SWAPPED)),
  VECTOR("add_nc", ALU(COMPUTE, ADD, 0)),
  VECTOR("sub_nc", ALU(COMPUTE, SUBTRACT, 0)),
  VECTOR("subrev_nc", ALU(SUM, SUBTRACT, SWAPPED)),
  VECTOR("mul|mul_lo", ALU(COMPUTE, MULTIPLY, 0)),
  VECTOR("mul_hi", ALU(COMPUTE, MULTIPLY_HIGH, 0)),
  ROW("v_mul_u32_u24", RESULT(EXEC, 0), ALU(COMPUTE, MULTIPLY_24, 0)),
  ROW("v_mad_u32_u24", RESULT(EXEC, 0), FUSED(MULTIPLY_24, ADD)),
  ROW("v_mul_i32_i24", RESULT(EXEC, 0), .meaning = {WF_SHAPE_COMPUTE, WF_ALU_MULTIPLY_24, .type = {32, true}}),
  ROW("v_mad_i32_i24", RESULT(EXEC, 0), .meaning = {WF_SHAPE_COMPUTE, WF_ALU_MULTIPLY_24, WF_ALU_ADD, .type = {32, true}}),
  ROW("v_mad_?(co_)u64_u32", TWO_RESULTS(EXEC, 0), MEANS(WIDE_MULTIPLY_ADD, 0)),
  ROW("v_mad_nc_u64_u32", RESULT(EXEC, 0), MEANS(WIDE_MULTIPLY_ADD, 0)),
  VECTOR("min", ALU(COMPUTE, MINIMUM, 0)),
  VECTOR("max", ALU(COMPUTE, MAXIMUM, 0)),
  VECTOR("not", ALU(COMPUTE, NOT, 0)),
  VECTOR("and", ALU(COMPUTE, AND, 0)),
  VECTOR("or", ALU(COMPUTE, OR, 0)),
  VECTOR("xor", ALU(COMPUTE, XOR, 0)),
  VECTOR("xnor", ALU(COMPUTE, XNOR, 0)),
  VECTOR("lshl", ALU(COMPUTE, SHIFT_LEFT, 0)),
  VECTOR("lshr|ashr", ALU(COMPUTE, SHIFT_RIGHT, 0)),
  VECTOR("lshlrev", ALU(COMPUTE, SHIFT_LEFT, SWAPPED)),
  VECTOR("lshrrev|ashrrev", ALU(COMPUTE, SHIFT_RIGHT, SWAPPED)),
  VECTOR("bfe", TYPED(FIELD, 0)),
  VECTOR("bfm", ALU(COMPUTE, MASK, 0)),
  VECTOR("bfrev", ALU(COMPUTE, REVERSE, 0)),
  VECTOR("bfi|bitop[23]", TYPED(TRUTH_TABLE, 0)),
  // The meaning is that in lane 0, below which no lane lies.
  VECTOR("mbcnt_lo_u32", .traits = TRAIT(COUNTS_LOW_LANES), ALU(COMPUTE, SECOND, 0)),
  VECTOR("mbcnt_hi_u32", .traits = TRAIT(COUNTS_HIGH_LANES), ALU(COMPUTE, SECOND, 0)),
  VECTOR("add3", FUSED(ADD, ADD)),
  VECTOR("or3", FUSED(OR, OR)),
  VECTOR("xor3", FUSED(XOR, XOR)),
  VECTOR("min3", FUSED(MINIMUM, MINIMUM)),
  VECTOR("max3", FUSED(MAXIMUM, MAXIMUM)),
  VECTOR("ffbl|ctz_i32", ALU(COMPUTE, FIRST_ONE, 0)),
  VECTOR("and_or", FUSED(AND, OR)),
  VECTOR("xad", FUSED(XOR, ADD)),
  VECTOR("mad", FUSED(MULTIPLY, ADD)),
  VECTOR("lshl_add", FUSED(SHIFT_LEFT, ADD)),
  VECTOR("lshl_or", FUSED(SHIFT_LEFT, OR)),
  VECTOR("add_lshl", FUSED(ADD, SHIFT_LEFT)),
  ROW("v_nop", SOURCES(EXEC, 0), MEANS(NOTHING, 0)),
  ROW("v_@(clrexcp|illegal|pipeflush)|v_@(mfma|wmma)_ld_scale*", SOURCES(EXEC, 0)),
  ROW("v_wmma_scale*", RESULT(EXEC, 0), .traits = TRAIT(COUNTS_TWICE)), // #196353
  ROW("v_div_scale_*|v_mad_?(co_)i64_i32", TWO_RESULTS(EXEC, 0)),
  ROW("v_div_fmas_*", RESULT(EXEC | VCC, 0)),
  ROW("v_?(permlane16_|permlane32_)swap_b32", SWAP(EXEC, 0), .traits = TRAIT(SWAPS)),
  ROW(V("swap"), SWAP(EXEC, 0)),
  // These add to their result, or keep a part of it.
  ROW("v_?(dual_|pk_)@(mac|fmac|dot2acc|dot[248]c|smfmac|swmmac)_*|v_@(fma|mad)_mix@(lo|hi)_*|"
      "v_permlane?(x)16_*|v_cvt_@(pkaccum|?(scalef32_)@(pk|sr)_@(bf8|fp8)|?(scalef32_)sr_?(b)f16)_*|"
      "v_cvt_scalef32_@(?(sr_)pk_fp4|f16)_*", UPDATE(EXEC, 0)),
  ROW("v_accvgpr_write|v_?(dual_|pk_|s_)@(add|sub|subrev|mul|mullit|mad|madak|madmk|fma|fmaak|fmamk|"
      "div_fixup|@(min|max)*(3|imum|min|max)|med3|ceil|floor|fract|rndne|trunc|frexp|ldexp|"
      "exp|log|rcp|rsq|sqrt|sin|cos|tanh|trig_preop|cube@(id|ma|sc|tc)|cvt|sat|pack|lerp|?(m)?(q)sad|"
      "mov|not|ashr|@(lshl|lshr|ashr)rev|align@(bit|byte)|bcnt|cls|clz|ctz|ffb[hl]|perm|permlane?(64)|"
      "prng|screen_partition|dot[248]|mfma|wmma)_*", RESULT(EXEC, 0)),

  // ---- Graphics.
  ROW("v_interp_p2_f32", RESULT(EXEC | M0, 0), SHORT_FORM(3, UPDATE(EXEC | M0, 0)), .traits = TRAIT(HAS_WAIT_EXP)),
  ROW("v_interp_@(mov|p1|p1ll|p1lv|p10|p2)_*", RESULT(EXEC | M0, 0), .traits = TRAIT(HAS_WAIT_EXP)),
  ACCESS("?(l)ds_@(param|direct)_load", PARAMETER_LOAD, READS, RESULT(EXEC | M0, 0)),
  ACCESS("exp|export", EXPORT_COLOUR, 0, SOURCES(EXEC, 0)),

  // ---- Scalar memory.
  ACCESS("s_load" WORDS, SCALAR, READS, RESULT(0, 0), MEANS(LOAD, 0)),
  ACCESS("s_buffer_load" WORDS, SCALAR, READS, RESULT(0, 0), MEANS(LOAD, WF_TRAIT_DESCRIPTOR)),
  ACCESS("s_load_[iu]@(8|16)", SCALAR, READS, RESULT(0, 0), MEANS(LOAD, 0)),
  ACCESS("s_buffer_load_[iu]@(8|16)", SCALAR, READS, RESULT(0, 0), MEANS(LOAD, WF_TRAIT_DESCRIPTOR)),
  ACCESS("s_scratch_load" WORDS, SCALAR, READS, RESULT(0, 0)),
  ACCESS("s_?(buffer_|scratch_)store" WORDS, SCALAR, WRITES, SOURCES(0, 0)),
  ACCESS("s_?(buffer_)atomic_*", SCALAR, ATOMIC, UPDATE(0, 0)),
  ACCESS("s_dcache_@(inv|wb)?(_vol)|s_dcache_discard?(_x2)|s_gl1_inv", SCALAR, CACHE, SOURCES(0, 0), MEANS(CACHE, 0)),
  ACCESS("s_prefetch_@(data|inst)?(_pc_rel)", SCALAR, 0, SOURCES(0, 0), MEANS(NOTHING, 0)),
  ACCESS("s_buffer_prefetch_data|s_atc_probe?(_buffer)", SCALAR, 0, SOURCES(0, 0)),
  ACCESS("s_mem?(real)time|s_get_waveid_in_workgroup", SCALAR, 0, RESULT(0, 0)),

  // ---- Caches (#135340, #178316, #220694). No source says that the older
  // invalidates count, so no wait may rely on them.
  ACCESS("@(buffer|global)_inv", INVALIDATE, CACHE, SOURCES(EXEC, 0), MEANS(CACHE, 0)),
  ACCESS("buffer_wbl2|global_wb?(inv)", WRITE_BACK, CACHE, SOURCES(EXEC, 0), MEANS(CACHE, 0)),
  ACCESS("buffer_@(gl[01]_inv|invl2|wbinvl1?(_sc|_vol))", NONE, CACHE, SOURCES(EXEC, 0), MEANS(CACHE, 0)),
  ACCESS("global_prefetch_b8", NONE, 0, SOURCES(EXEC, 0), MEANS(NOTHING, 0)),
  ACCESS("flat_prefetch_b8|tensor_@(save|stop)", NONE, 0, SOURCES(EXEC, 0)),

  // ---- DMA (AMDGPUUsage: llvm.amdgcn.load.to.lds, and Memory Model GFX125x).
  ACCESS("@(global|scratch)_load_lds" WORDS, DMA_LOAD, READS, SOURCES(EXEC | M0, 0), MEANS(DMA, 0)),
  ACCESS("@(global|scratch)_load_lds_[su]@(byte|short)", DMA_LOAD, READS, SOURCES(EXEC | M0, 0)),
  ACCESS("buffer_store_lds_dword", DMA_STORE, WRITES | TRAIT(TAKES_LDS_BIT), SOURCES(EXEC | M0, 0)),
  ACCESS("global_load_async_to_lds" WORDS, ASYNC_LOAD, READS | TRAIT(LDS_ADDRESS_FIRST), SOURCES(EXEC, 0), MEANS(DMA, WF_TRAIT_ASYNC)),
  ACCESS("global_load_async_to_lds_b8", ASYNC_LOAD, READS | TRAIT(LDS_ADDRESS_FIRST), SOURCES(EXEC, 0)),
  ACCESS("cluster_load_async_to_lds" WORDS, ASYNC_LOAD, READS | TRAIT(LDS_ADDRESS_FIRST), SOURCES(EXEC | M0, 0), MEANS(DMA, WF_TRAIT_ASYNC)),
  ACCESS("cluster_load_async_to_lds_b8", ASYNC_LOAD, READS | TRAIT(LDS_ADDRESS_FIRST), SOURCES(EXEC | M0, 0)),
  ACCESS("global_store_async_from_lds_b*", ASYNC_STORE, WRITES | HIDDEN, SOURCES(EXEC, 0), MEANS(DMA, WF_TRAIT_ASYNC | WF_TRAIT_OUTWARD)),
  ACCESS("tensor_load_to_lds", TENSOR, READS | HIDDEN, SOURCES(0, 0), MEANS(DMA, WF_TRAIT_ASYNC | WF_TRAIT_TENSOR)),
  ACCESS("tensor_store_from_lds", TENSOR, WRITES | HIDDEN, SOURCES(0, 0), MEANS(DMA, WF_TRAIT_ASYNC | WF_TRAIT_TENSOR | WF_TRAIT_OUTWARD)),

  // ---- Vector loads and stores.
  ACCESS("@(buffer|global|scratch)_load" WORDS, LOAD, READS | TRAIT(TAKES_LDS_BIT), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("@(buffer|global|scratch)_load_[su]@(byte|short)", LOAD, READS | TRAIT(TAKES_LDS_BIT), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("@(buffer|global|scratch)_load_format_x", LOAD, READS | TRAIT(TAKES_LDS_BIT), RESULT(EXEC, 0)),
  ACCESS("@(flat_load|@(flat|global)_load_monitor)" WORDS, LOAD, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("cluster_load" WORDS, LOAD, READS, RESULT(EXEC | M0, 0), MEANS(LOAD, 0)),
  ACCESS(MEMORY "_load_*d16_hi*", LOAD, READS | TRAIT(HIGH_HALF), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS(MEMORY "_load_@(d16_[biu]@(8|16)|@([su]byte|short)_d16|d16_format_x|format_d16_x)", LOAD, READS | TRAIT(LOW_HALF), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS(MEMORY "_load_block", LOAD, READS, RESULT(EXEC | M0, 0)),
  ACCESS(MEMORY "_load_@([su]byte|[su]short|[iu]8|[iu]16)", LOAD, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS(MEMORY "_load_@(?(d16_)format_*|addtid_b32|dword_addtid|tr*_b*)", LOAD, READS, RESULT(EXEC, 0)),
  ACCESS(MEMORY "_store" WORDS, STORE, WRITES, SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS(MEMORY "_store_*d16_hi*", STORE, WRITES | TRAIT(HIGH_HALF), SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS(MEMORY "_store_@(byte|short|b8|b16|d16_format_x|format_d16_x)", STORE, WRITES | TRAIT(LOW_HALF), SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS(MEMORY "_store_block", STORE, WRITES, SOURCES(EXEC | M0, 0)),
  ACCESS(MEMORY "_store_@(?(d16_)format_*|addtid_b32|dword_addtid)", STORE, WRITES, SOURCES(EXEC, 0)),

  // ---- Images. image_msaa_load goes through the sampler (#90201, #141726).
  // llc 22 names the samples that #127991 is about.
  ACCESS("image_sample?(_l|_lz)", SAMPLE, READS | TRAIT(MAY_POINT_SAMPLE), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("image_sample_*|image_msaa_load", SAMPLE, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("image_gather4*", SAMPLE, READS, RESULT(EXEC, 0)),
  ACCESS("image_get_lod", SAMPLE, 0, RESULT(EXEC, 0)),
  ACCESS("image_get_resinfo", LOAD, 0, RESULT(EXEC, 0)),
  ACCESS("image_bvh?(64)_intersect_ray", BVH, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  // These also replace the ray's origin and direction.
  ACCESS("image_bvh@(8|_dual)_intersect_ray", BVH, READS, {0x19, 0x18, EXEC, 0}),
  ACCESS("image_load", LOAD, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("image_load_@(mip|pck)*", LOAD, READS, RESULT(EXEC, 0)),
  ACCESS("image_store?(_mip)?(_pck)", STORE, WRITES, SOURCES(EXEC, 0)),
  ACCESS("image_atomic_*", ATOMIC, ATOMIC, UPDATE(EXEC, 0)),

  // ---- LDS and GDS, but for the plain atomics.
  ACCESS("ds_@(read|load)" WORDS, LDS, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("ds_@(read2|load_2addr)" WORDS, LDS, READS | PAIR, RESULT(EXEC, 0), MEANS(LOAD, WF_TRAIT_PAIR)),
  ACCESS("ds_@(read2st64|load_2addr_stride64)" WORDS, LDS, READS | WIDE_PAIR, RESULT(EXEC, 0), MEANS(LOAD, WF_TRAIT_PAIR | WF_TRAIT_STRIDE_64)),
  ACCESS("ds_@(read|load)_*_d16_hi", LDS, READS | TRAIT(HIGH_HALF), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("ds_@(read|load)_*_d16", LDS, READS | TRAIT(LOW_HALF), RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("ds_@(read|load)_[iu]@(8|16)", LDS, READS, RESULT(EXEC, 0), MEANS(LOAD, 0)),
  ACCESS("ds_@(read|load)_*tr*_b*", LDS, READS, RESULT(EXEC, 0)),
  ACCESS("ds_@(read|load)_addtid_b32", LDS, READS | HIDDEN, RESULT(EXEC | M0, 0)),
  ACCESS("ds_@(write|store)" WORDS, LDS, WRITES, SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS("ds_@(write2|store_2addr)" WORDS, LDS, WRITES | PAIR, SOURCES(EXEC, 0), MEANS(STORE, WF_TRAIT_PAIR)),
  ACCESS("ds_@(write2st64|store_2addr_stride64)" WORDS, LDS, WRITES | WIDE_PAIR, SOURCES(EXEC, 0), MEANS(STORE, WF_TRAIT_PAIR | WF_TRAIT_STRIDE_64)),
  ACCESS("ds_@(write|store)_b@(8|16)_d16_hi", LDS, WRITES | TRAIT(HIGH_HALF), SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS("ds_@(write|store)_b@(8|16)", LDS, WRITES | TRAIT(LOW_HALF), SOURCES(EXEC, 0), MEANS(STORE, 0)),
  ACCESS("ds_@(write|store)_addtid_b32", LDS, WRITES | HIDDEN, SOURCES(EXEC | M0, 0)),
  ACCESS("ds_*_src2_*", LDS, READS | WRITES | HIDDEN, SOURCES(EXEC | M0, 0)),
  ACCESS("ds_@(wrxchg2|storexchg_2addr)_rtn" WORDS, LDS, READS | WRITES | PAIR, RESULT(EXEC, 0)),
  ACCESS("ds_@(wrxchg2st64|storexchg_2addr_stride64)_rtn" WORDS, LDS, READS | WRITES | WIDE_PAIR, RESULT(EXEC, 0)),
  ACCESS("ds_atomic_async_barrier_arrive_b64", ASYNC_ARRIVE, READS | WRITES, SOURCES(EXEC, 0)),
  ACCESS("ds_@(?(b)permute|bpermute_fi|swizzle)_b32", LDS, 0, RESULT(EXEC, 0)),
  ACCESS("ds_@(append|consume|ordered_count)", LDS, 0, RESULT(EXEC | M0, 0)),
  // The address of the stack comes back changed.
  ACCESS("ds_bvh_stack_*", LDS, 0, {3, 2, EXEC, 0}),
  ACCESS("ds_gws_*", GDS, 0, SOURCES(EXEC | M0, 0)),
  ACCESS("ds_@(add|sub)_gs_reg_rtn", GDS, 0, RESULT(EXEC | M0, 0)),
  ACCESS("ds_nop", LDS, 0, SOURCES(EXEC, 0)),

  // ---- Atomics. The data of a compare-and-swap is (new, expected), but
  // (expected, new) for ds_cmpst.
  WORD_ATOMIC("add", ADD),
  WORD_ATOMIC("sub", SUBTRACT),
  WORD_ATOMIC("and", AND),
  WORD_ATOMIC("or", OR),
  WORD_ATOMIC("xor", XOR),
  WORD_ATOMIC("min|umin", MINIMUM),
  WORD_ATOMIC("max|umax", MAXIMUM),
  WORD_ATOMIC("inc", INCREMENT),
  WORD_ATOMIC("dec", DECREMENT),
  WORD_ATOMIC("cond_sub", SUBTRACT_IF_ENOUGH),
  WORD_ATOMIC("csub|sub_clamp", SUBTRACT_TO_ZERO),
  FLAT_ATOMIC("smin", SIGNED(MINIMUM)),
  FLAT_ATOMIC("smax", SIGNED(MAXIMUM)),
  FLAT_ATOMIC("swap?(_b32)", ALU(ATOMIC, SECOND, 0)),
  FLAT_ATOMIC("cmpswap?(_b32)", MEANS(COMPARE_SWAP, 0)),
  FLAT_ATOMIC("add_f32", ALU(ATOMIC, FLOAT_ADD, 0)),
  FLAT_ATOMIC("@(fmax|max?(_num)_f32)", ALU(ATOMIC, FLOAT_MAXIMUM_NUMBER, 0)),
  FLAT_ATOMIC("@(fmin|min?(_num)_f32)", ALU(ATOMIC, FLOAT_MINIMUM_NUMBER, 0)),
  LDS_ATOMIC("add", "_f32", ALU(ATOMIC, FLOAT_ADD, 0)),
  LDS_ATOMIC("max?(_num)", "_f32", ALU(ATOMIC, FLOAT_MAXIMUM_NUMBER, 0)),
  LDS_ATOMIC("min?(_num)", "_f32", ALU(ATOMIC, FLOAT_MINIMUM_NUMBER, 0)),
  FLAT_ATOMIC("*", ),
  ACCESS("ds_@(wrxchg|storexchg)_rtn_b32", LDS, READS | WRITES, RESULT(EXEC, 0), ALU(ATOMIC, SECOND, 0)),
  LDS_ATOMIC("rsub", "_u32", ALU(ATOMIC, SUBTRACT, SWAPPED)),
  LDS_ATOMIC("cmpstore", "_b32", MEANS(COMPARE_SWAP, 0)),
  LDS_ATOMIC("cmpst", "_b32", MEANS(COMPARE_SWAP, SWAPPED)),
  LDS_ATOMIC("?(pk_)add|?(r)sub|inc|dec|@(min|max)?(_num)|and|or|xor|mskor|cmpst?(ore)|wrap|"
             "wrxchg|storexchg|condxchg32|atomic_barrier_arrive", "_@([biuf]|bf)@(16|32|64)", ),
};
// clang-format on

const int wf_opcode_class_count = WF_COUNT(wf_opcode_classes);
