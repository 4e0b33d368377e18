// Where the instructions of a compiled function came from. This helps to read
// the code, and is never taken as a reason to hold an obligation.
#ifndef WF_GRAPH_LABELS_H
#define WF_GRAPH_LABELS_H

#include "graph/open.h"

typedef struct wf_instruction_note {
  wf_label label;
  bool listed;   // the compiler knows of this access, barrier or call
  bool unshared; // it reaches only private or constant memory
  bool atomic, is_volatile;
  bool invariant; // a load of memory that is said never to change
  bool in_lds;    // a flat access that is known to reach LDS alone
  bool never_lds; // one that is known not to
  int spill_slot; // of a spill or reload of one word, from 1; or 0
} wf_instruction_note;

// A fence or a wait of the source, which may have left no instruction.
typedef struct wf_mark {
  wf_effect_kind kind;
  wf_label label;
  int before; // the instruction; it may be the count of them
} wf_mark;

typedef WF_LIST(wf_label) wf_label_list;

typedef struct wf_labels {
  wf_instruction_note *notes; // for each instruction
  WF_LIST(wf_mark) marks;     // in the order of the code
  wf_label_list dropped;      // listed by the compiler, but not in the code
  wf_label_list inlined;      // calls
} wf_labels;

#endif
