// Orderings, scopes and updates: their names and their meaning.
#include "graph/memory.h"

#include <assert.h>

bool wf_acquires(wf_ordering ordering) {
  return ordering == WF_ACQUIRE || ordering >= WF_ACQ_REL;
}

bool wf_releases(wf_ordering ordering) {
  return ordering >= WF_RELEASE;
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
      "xchg", "add", "sub", "and", "or", "xor", "max", "min", "umax", "umin"};
  return names[rmw];
}
