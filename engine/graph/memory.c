// Orderings, scopes and updates: their names and their meaning.
#include "graph/memory.h"

#include <assert.h>
#include <math.h>

bool wf_acquires(wf_ordering ordering) {
  return ordering == WF_ACQUIRE || ordering >= WF_ACQ_REL;
}

bool wf_releases(wf_ordering ordering) {
  return ordering >= WF_RELEASE;
}

typedef union float_word {
  uint32_t bits;
  float value;
} float_word;

// Of two floats that are no NaN, with -0 less than +0.
static uint32_t extreme(float_word a, float_word b, bool greatest) {
  if (a.value == b.value)
    return greatest ? a.bits & b.bits : a.bits | b.bits;
  return (a.value > b.value) == greatest ? a.bits : b.bits;
}

// Denormals are kept, and every NaN that is made is the one quiet NaN.
static uint32_t apply_float(wf_rmw rmw, float_word old, float_word operand) {
  if (rmw == WF_RMW_FADD || rmw == WF_RMW_FSUB) {
    float_word sum = {.value = rmw == WF_RMW_FADD ? old.value + operand.value
                                                  : old.value - operand.value};
    return isnan(sum.value) ? WF_QUIET_NAN : sum.bits;
  }
  if (!isnan(old.value) && !isnan(operand.value))
    return extreme(old, operand, rmw == WF_RMW_FMAX || rmw == WF_RMW_FMAXIMUM);
  if (rmw >= WF_RMW_FMAXIMUM || (isnan(old.value) && isnan(operand.value)))
    return WF_QUIET_NAN;
  return isnan(old.value) ? operand.bits : old.bits;
}

uint32_t wf_apply_rmw(wf_rmw rmw, uint32_t old, uint32_t operand) {
  switch (rmw) {
  case WF_RMW_ADD:
    return old + operand;
  case WF_RMW_SUB:
    return old - operand;
  case WF_RMW_AND:
    return old & operand;
  case WF_RMW_OR:
    return old | operand;
  case WF_RMW_XOR:
    return old ^ operand;
  case WF_RMW_MAX:
    return (int32_t)old > (int32_t)operand ? old : operand;
  case WF_RMW_MIN:
    return (int32_t)old < (int32_t)operand ? old : operand;
  case WF_RMW_UMAX:
    return old > operand ? old : operand;
  case WF_RMW_UMIN:
    return old < operand ? old : operand;
  case WF_RMW_NAND:
    return ~(old & operand);
  case WF_RMW_UINC_WRAP:
    return old >= operand ? 0 : old + 1;
  case WF_RMW_UDEC_WRAP:
    return old == 0 || old > operand ? operand : old - 1;
  case WF_RMW_USUB_COND:
    return old >= operand ? old - operand : old;
  case WF_RMW_USUB_SAT:
    return old >= operand ? old - operand : 0;
  case WF_RMW_FADD:
  case WF_RMW_FSUB:
  case WF_RMW_FMAX:
  case WF_RMW_FMIN:
  case WF_RMW_FMAXIMUM:
  case WF_RMW_FMINIMUM:
    return apply_float(rmw, (float_word){old}, (float_word){operand});
  case WF_RMW_XCHG:
  case WF_RMW_COUNT:
    break;
  }
  assert(rmw == WF_RMW_XCHG);
  return operand;
}

const char *wf_ordering_name(wf_ordering ordering) {
  static const char *const names[WF_ORDERING_COUNT] = {
      "plain",   "unordered", "monotonic", "acquire",
      "release", "acq_rel",   "seq_cst"};
  return names[ordering];
}

const char *wf_scope_name(wf_scope scope) {
  static const char *const names[WF_SCOPE_COUNT] = {
      "singlethread", "wavefront", "workgroup", "cluster", "agent", "system"};
  return names[scope];
}

const char *wf_rmw_name(wf_rmw rmw) {
  static const char *const names[WF_RMW_COUNT] = {
      "xchg",     "add",  "sub",  "and",  "or",        "xor",       "max",
      "min",      "umax", "umin", "nand", "uinc_wrap", "udec_wrap", "usub_cond",
      "usub_sat", "fadd", "fsub", "fmax", "fmin",      "fmaximum",  "fminimum"};
  return names[rmw];
}
