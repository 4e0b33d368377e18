// Who vouches for each counter rule. "#N" is a pull request of llvm-project. A
// rule that can hide a hazard is in doubt where llc alone vouches for it, or
// where its sources disagree, and is then a switch of --assume.
#include "opcodes/counter_rules.h"

#include <assert.h>

#define STATED(rule, where) [WF_COUNTER_##rule] = {.source = (where)}
#define DOUBTED(rule, name, where)                                             \
  [WF_COUNTER_##rule] = {(where), true, WF_ASSUME_##name}

// clang-format off
const wf_counter_rule_row wf_counter_rule_rows[] = {
  DOUBTED(ALL_ONES_IS_A_BOUND, ALL_ONES_IS_A_BOUND, "llc, after a fence's s_waitcnt"),
  STATED(WAITCNT_AWAITS_ALL, "#92306"),
  STATED(INTERPOLATION_WAITS, "AMDGPUModifierSyntax, wait_exp"),
  STATED(BARRIER_AWAITS_SIGNAL, "#157843"),
  DOUBTED(FULL_STALLS, FULL_COUNTER_STALLS, "rocm-systems#11202 for gfx942, against #172932"),
  DOUBTED(FULL_EXPCNT_STALLS, FULL_EXPCNT_STALLS, "llc"),

  DOUBTED(FLAT_IS_GLOBAL, FLAT_IS_GLOBAL, "llc, which knows the address space from the IR"),
  DOUBTED(FLAT_COUNTS_IN_ORDER, FLAT_COUNTS_IN_ORDER, "llc; up to gfx950 AMDGPUUsage denies it"),
  DOUBTED(EXPORTS_IN_ORDER, EXPORTS_IN_ORDER, "llc"),

  DOUBTED(VECTOR_RESULTS_IN_ORDER, RESULTS_IN_ORDER, "llc; from gfx12 #105549 denies it"),
  DOUBTED(PARAMETER_RESULTS_IN_ORDER, RESULTS_IN_ORDER, "llc"),
  DOUBTED(FLAT_RESULTS_IN_ORDER, FLAT_RESULTS_IN_ORDER, "llc"),
  STATED(POINT_SAMPLES_OVERTAKE, "#127991"),
  DOUBTED(HALVES_ARE_APART, HALVES_ARE_APART, "llc, with true16"),
  STATED(ALU_FEELS_BOTH_HALVES, "#157795, #165587"),
  STATED(LOADS_FEEL_BOTH_HALVES, "#105549"),

  STATED(ATOMICS_AWAIT_XCNT, "AMDGPUUsage, Memory Model GFX125x; #168852"),
  DOUBTED(ATOMIC_RUNS_ARE_SAFE, ATOMIC_RUNS_ARE_SAFE, "#177620 and rocm-libraries#10104, against AMDGPUUsage 22"),
  DOUBTED(NEVER_REPLAYED, NEVER_REPLAYED, "none; AMDGPUUsage says that replays happen"),
  STATED(WAITS_LOWER_XCNT, "AMDGPUUsage, Memory Model GFX125x"),
  STATED(JUMPS_DRAIN_XCNT, "#198823"),
  DOUBTED(BRANCHES_DRAIN_XCNT, BRANCH_DRAINS_XCNT, "#198823, against #213394"),
  STATED(CHANGE_OF_UNIT_DRAINS_XCNT, "#160812"),
  DOUBTED(OVERWRITE_AWAITS_XCNT, OVERWRITE_AWAITS_XCNT, "llc, since #164357"),
  DOUBTED(COPIES_NOT_REPLAYED, COPIES_NOT_REPLAYED, "llc, which never waits on xcnt for one"),
  STATED(REPLAYS_ONE_GROUP, "#169016; rocm-libraries#10104"),
  STATED(HAS_EXPERT_MODE, "#170319, #201619, #203292"),
  DOUBTED(FULL_VA_VDST_STALLS, FULL_VA_VDST_STALLS, "llc, which takes 15 ALU instructions to end a parameter load's hazard"),
  STATED(NO_BARRIER_BACK_OFF, "#154970"),

  STATED(MESSAGE_FREES_VGPRS, "#77439"),
};
// clang-format on

static_assert(WF_COUNT(wf_counter_rule_rows) == WF_COUNTER_RULE_COUNT,
              "a row for each");
static_assert(WF_COUNTER_RULE_COUNT <= 8 * sizeof(wf_counter_rules),
              "a set is one word");
