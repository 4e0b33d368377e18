// A statement about the slots of a launch, as they are when its threads end.
#ifndef WF_GRAPH_PROPOSITION_H
#define WF_GRAPH_PROPOSITION_H

#include "base/arena.h"

typedef struct wf_proposition_term {
  enum {
    WF_PROPOSITION_TRUTH,  // true if `value` is not 0
    WF_PROPOSITION_EQUALS, // `slot` ends as `value`
    WF_PROPOSITION_NOT,    // of `left`
    WF_PROPOSITION_AND,
    WF_PROPOSITION_OR,
  } kind;
  int slot;
  uint32_t value;
  int left, right; // earlier terms
} wf_proposition_term;

// The last term is the whole of it. With no terms, it is true.
typedef WF_LIST(wf_proposition_term) wf_proposition;

#endif
