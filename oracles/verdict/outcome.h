// The outcome of a run: one 32-bit value in each of a program's slots.
#ifndef WF_VERDICT_OUTCOME_H
#define WF_VERDICT_OUTCOME_H

#include "base/text.h"
#include "program/program.h"

typedef struct wf_slot {
  enum { WF_SLOT_CHOICE, WF_SLOT_REGISTER, WF_SLOT_MEMORY } kind;
  int thread; // for a local, the first thread of its workgroup; a global's is
              // -1
  int index;  // the choice, the register or the location
} wf_slot;

// For each thread its choices (0 or 1) and then the registers that it assigns,
// in rising order. After all threads, each location: a global once, and a local
// once for each workgroup that has a thread.
typedef struct wf_layout {
  WF_LIST(wf_slot) slots;
  int first_slot[WF_MAX_THREADS + 1]; // of each thread, and then of memory
} wf_layout;

wf_layout wf_outcome_layout(wf_arena *arena, const wf_program *program);
// The memory slot that `thread` reaches as `location`.
int wf_memory_slot(const wf_layout *layout, const wf_program *program,
                   int thread, int location);

typedef struct wf_outcome {
  const uint32_t *values;
  const bool *undefined; // slots that match any value; NULL if there are none
} wf_outcome;

typedef WF_LIST(wf_outcome) wf_outcomes;

// Whether each of `others` is an instance of one of `outcomes`.
bool wf_covers_outcomes(const wf_layout *layout, const wf_outcomes *outcomes,
                        const wf_outcomes *others);

// "1:r0" or "[x]"; "2:[tile]" for a local that several workgroups have.
void wf_print_slot(wf_text *text, const wf_program *program,
                   const wf_layout *layout, int index);
// As herd prints a state: "1:r0=1; 1:r1=0; [x]=1;".
void wf_print_outcome(wf_text *text, const wf_program *program,
                      const wf_layout *layout, wf_outcome outcome);

#endif
