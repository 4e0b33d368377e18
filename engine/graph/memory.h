// The words of LLVM's memory model, which every front end and oracle shares.
#ifndef WF_GRAPH_MEMORY_H
#define WF_GRAPH_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

// Each lane counts as a thread.
enum { WF_MAX_THREADS = 32, WF_MAX_LANES = 4 };

typedef enum wf_ordering {
  WF_PLAIN,
  WF_UNORDERED,
  WF_MONOTONIC,
  WF_ACQUIRE,
  WF_RELEASE,
  WF_ACQ_REL,
  WF_SEQ_CST,
  WF_ORDERING_COUNT
} wf_ordering;

typedef enum wf_scope {
  WF_SINGLETHREAD,
  WF_WAVEFRONT,
  WF_WORKGROUP,
  WF_CLUSTER,
  WF_AGENT,
  WF_SYSTEM,
  WF_SCOPE_COUNT
} wf_scope;

// Sets of address spaces.
enum { WF_GLOBAL = 1, WF_LOCAL = 2 };

typedef enum wf_rmw {
  WF_RMW_XCHG,
  WF_RMW_ADD,
  WF_RMW_SUB,
  WF_RMW_AND,
  WF_RMW_OR,
  WF_RMW_XOR,
  WF_RMW_MAX,
  WF_RMW_MIN,
  WF_RMW_UMAX,
  WF_RMW_UMIN,
  WF_RMW_NAND,
  WF_RMW_UINC_WRAP,
  WF_RMW_UDEC_WRAP,
  WF_RMW_USUB_COND,
  WF_RMW_USUB_SAT,
  WF_RMW_FADD, // from here on, a word is the bits of a float
  WF_RMW_FSUB,
  WF_RMW_FMAX,
  WF_RMW_FMIN,
  WF_RMW_FMAXIMUM,
  WF_RMW_FMINIMUM,
  WF_RMW_COUNT
} wf_rmw;

// The first updates are those that every family does in one instruction.
enum { WF_BASIC_RMW_COUNT = WF_RMW_NAND };
enum { WF_QUIET_NAN = 0x7fc00000 };

static inline bool wf_is_float_rmw(wf_rmw rmw) {
  return rmw >= WF_RMW_FADD;
}

bool wf_acquires(wf_ordering ordering);
bool wf_releases(wf_ordering ordering);
uint32_t wf_apply_rmw(wf_rmw rmw, uint32_t old, uint32_t operand);
const char *wf_ordering_name(wf_ordering ordering);
const char *wf_scope_name(wf_scope scope);
const char *wf_rmw_name(wf_rmw rmw);

#endif
