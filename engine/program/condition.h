// The condition of a litmus test: a question about its final state.
#ifndef WF_PROGRAM_CONDITION_H
#define WF_PROGRAM_CONDITION_H

#include "base/text.h"
#include "program/program.h"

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
} wf_term;

// All zeros is `exists (true)`.
struct wf_condition {
  wf_quantifier quantifier;
  WF_LIST(wf_term) terms; // the last one is the whole proposition
};

// Returns the term's index.
int wf_add_term(wf_arena *arena, wf_condition *condition, wf_term term);
// As "exists (1:r0=1 /\ [x]=2)", with no newline.
void wf_print_condition(wf_text *text, const wf_program *program,
                        const wf_condition *condition);
// The first thread that accesses the location, or 0 if none does. `shared` says
// whether a thread of another workgroup accesses it too.
int wf_first_accessor(const wf_program *program, int location, bool *shared);

#endif
