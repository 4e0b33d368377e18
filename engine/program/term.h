// The terms of a litmus test's condition: a question about its final state.
#ifndef WF_PROGRAM_TERM_H
#define WF_PROGRAM_TERM_H

#include "base/arena.h"

enum { WF_MAX_CONDITION_TERMS = 16384, WF_MAX_CONDITION_NESTING = 200 };

typedef enum wf_quantifier {
  WF_EXISTS,
  WF_NOT_EXISTS,
  WF_FORALL
} wf_quantifier;

typedef enum wf_term_kind {
  WF_TERM_TRUE,
  WF_TERM_REGISTER, // register `index` of `thread` ends as `value`
  WF_TERM_MEMORY,   // location `index` does; for a local, that of `thread`
  WF_TERM_NOT,      // of `left`
  WF_TERM_AND,
  WF_TERM_OR,
} wf_term_kind;

typedef struct wf_term {
  wf_term_kind kind;
  int thread, index;
  uint32_t value;
  int left, right;  // earlier terms
  const char *name; // of a register that a C test does not call rN, or NULL
  int part;         // a register's lane, or the index of an array's word
  int line;
} wf_term;

// All zeros is `exists (true)`.
typedef struct wf_condition {
  wf_quantifier quantifier;
  WF_LIST(wf_term) terms; // the last one is the whole proposition
} wf_condition;

#endif
