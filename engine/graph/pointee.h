// What is known of the bytes that an access of an open function reaches.
// Identities are only ever compared.
#ifndef WF_GRAPH_POINTEE_H
#define WF_GRAPH_POINTEE_H

#include "base/arena.h"

enum { WF_MOST_BASES = 4, WF_OFFSET_SAMPLES = 4 };

typedef struct wf_base {
  enum {
    WF_BASE_LOADED, // or returned by a call
    WF_BASE_ARGUMENT,
    WF_BASE_VARIABLE,
    WF_BASE_RESTRICTED, // a noalias argument
  } kind;
  uint64_t identity;
} wf_base;

// A number of bytes that may depend on the function's inputs.
typedef struct wf_offset {
  // It is the sum of these two. `variable` names an expression, and is 0 for 0.
  uint64_t variable;
  int64_t constant;
  bool bounded;
  int64_t low, high;
  // Its values for some fixed inputs, on the first trip of each loop.
  unsigned sampled; // a bit for each
  int64_t samples[WF_OFFSET_SAMPLES];
  bool drifts; // it may differ from one trip of a loop to the next
} wf_offset;

typedef struct wf_alias_scope {
  uint64_t domain, identity;
} wf_alias_scope;

typedef WF_LIST(wf_alias_scope) wf_alias_scopes;

// A step from the base type of a !tbaa tag towards its root.
typedef struct wf_type_step {
  uint64_t type;
  int64_t offset;
} wf_type_step;

typedef struct wf_pointee {
  wf_base bases[WF_MOST_BASES]; // the pointer comes from one of these
  int base_count;               // 0 if that is not known
  wf_offset offset;
  int bytes;                        // 0 if that is not known
  wf_alias_scopes scopes, excluded; // !alias.scope and !noalias
  WF_LIST(wf_type_step) types;
} wf_pointee;

#endif
