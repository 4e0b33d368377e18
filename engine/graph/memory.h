// The words of LLVM's memory model, which every front end and oracle shares.
#ifndef WF_GRAPH_MEMORY_H
#define WF_GRAPH_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum { WF_MAX_THREADS = 32 };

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
  WF_RMW_COUNT
} wf_rmw;

bool wf_acquires(wf_ordering ordering);
bool wf_releases(wf_ordering ordering);
uint32_t wf_apply_rmw(wf_rmw rmw, uint32_t old, uint32_t operand);
const char *wf_ordering_name(wf_ordering ordering);
const char *wf_scope_name(wf_scope scope);
const char *wf_rmw_name(wf_rmw rmw);

#endif
