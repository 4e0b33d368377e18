// What llc's passes do to a function's memory operations on the way to the
// legalizer, from the dumps of IR that ir/label.h has labelled.
#ifndef WF_LLC_HISTORY_H
#define WF_LLC_HISTORY_H

#include "base/file.h"

typedef enum wf_deed_kind {
  WF_DEED_DROPS_ORDERING, // of an atomic access, and its scope with it
  WF_DEED_DROPS_VOLATILE, // or the write of a volatile update
  WF_DEED_WEAKENS,        // in some other way
  WF_DEED_REMOVES,
  WF_DEED_MOVES,
  WF_DEED_MISCOMPILES, // leaves code that is wrong whatever the source
} wf_deed_kind;

// One thing that one pass did. It may be harmless.
typedef struct wf_deed {
  wf_deed_kind kind;
  const char *pass;  // as -stop-after names it
  const char *title; // "Loop Invariant Code Motion"
  // The same for the same thing done to the same kinds of operation: "moves a
  // load below a release fence".
  const char *words;
  bool suspect; // the memory model forbids it, unless the program rules it out
  // The operation, and the one that it passed. Each is a number among the
  // function's loads, stores, updates, DMAs, fences and barriers in the order
  // of the input, or -1; and a line of the input, or 0.
  int operations[2], lines[2];
} wf_deed;

typedef WF_LIST(wf_deed) wf_deeds;

// `dumps` are of -print-after or -print-after-all, with -print-module-scope.
// What passes did before a dump of -print-before is no one's deed.
wf_deeds wf_read_deeds(wf_arena *arena, const char *labelled_ir,
                       const char *dumps, const char *function);

#endif
