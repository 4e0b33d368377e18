// Why code has a fault: the pass, and what that did or left undone.
#ifndef WF_REPORTS_BLAME_H
#define WF_REPORTS_BLAME_H

#include "base/text.h"

#define WF_LEGALIZER_PASS "si-memory-legalizer"
#define WF_WAITCNT_PASS "si-insert-waitcnts"
// It starts the fault of a difference, whose name follows.
#define WF_DIFFERENCE_PREFIX "design:"

typedef enum wf_blame_kind {
  WF_BLAME_UNEXPLAINED, // though a pass may be named
  WF_BLAME_DIFFERENCE,  // a design has it, by one difference from `sound`
  WF_BLAME_STEP,        // a step that the design llvm-22 has is missing
  WF_BLAME_DEED,        // a pass that the engine does not model did something
  WF_BLAME_PATTERN, // no experiment explains it, so its words say how it shows
} wf_blame_kind;

// All zeros says nothing. Any of the words may be NULL.
typedef struct wf_blame {
  wf_blame_kind kind;
  const char *pass; // llc's own name for it
  // The same in every program that has this fault, unless it is unexplained:
  // "machine-sink moves a load below a release fence", "design:soft-waits".
  const char *fault;
  const char *evidence; // sentences: why this pass, or why none
  const char *rule;     // of AMDGPUUsage or LangRef, that the code breaks
  // Of a deed in one program's code. It is not stored.
  struct {
    bool known;
    int kernel;
    bool arithmetic; // the order of accesses does not show it
  } site;
  // What a list of known faults says of it.
  const char *name, *releases;
  int upstream; // llvm-project's number, or 0
} wf_blame;

// Two that are unexplained count as the same.
bool wf_is_same_fault(const wf_blame *a, const wf_blame *b);
// Its name, or else its fault. Faults with one title make one finding.
const char *wf_blame_title(const wf_blame *blame);

wf_blame wf_copy_blame(wf_arena *arena, const wf_blame *blame);

#endif
