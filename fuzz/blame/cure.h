// An experiment on faulty code: of some remedies, which are needed, and what
// each of those mends.
#ifndef WF_BLAME_CURE_H
#define WF_BLAME_CURE_H

#include "reports/blame.h"

enum { WF_REMEDY_LIMIT = 64 };

// One thing that the oracles find wrong.
typedef struct wf_symptom {
  const char *name; // the same for the same thing in other code: a signature
  enum {
    WF_SYMPTOM_ORDER,     // a wait, a cache action or a cache bit mends it
    WF_SYMPTOM_HAZARD,    // a register or a DMA's destination is used too early
    WF_SYMPTOM_WRONG_CODE // under any memory model
  } kind;
} wf_symptom;

// All zeros is sound.
typedef struct wf_symptoms {
  WF_LIST(wf_symptom) list;
  bool undecided; // the oracles could not say
} wf_symptoms;

bool wf_has_symptom(const wf_symptoms *symptoms, const char *name);
// Whether `after` is decided, and lacks one of those `before`.
bool wf_relieves(const wf_symptoms *before, const wf_symptoms *after);
// Whether `after` is decided, and has none but those `before`.
bool wf_no_worse(const wf_symptoms *before, const wf_symptoms *after);

typedef struct wf_diagnosis {
  const char *symptom;
  wf_blame blame;
} wf_diagnosis;

typedef WF_LIST(wf_diagnosis) wf_diagnoses;

// Blames each symptom that is there `before` and not `after`.
void wf_diagnose(wf_arena *arena, wf_diagnoses *diagnoses,
                 const wf_symptoms *before, const wf_symptoms *after,
                 wf_blame blame);

typedef struct wf_cure {
  uint64_t needed;  // a bit for each remedy; 0 if they relieve nothing
  wf_symptoms left; // with all the remedies
  wf_symptoms without[WF_REMEDY_LIMIT]; // each one that is needed
} wf_cure;

// Tries the first `count` remedies together, and then does without each in
// turn. So of two that do the same, the later is kept.
wf_cure wf_find_cure(const wf_symptoms *before, int count,
                     wf_symptoms (*attempt)(void *context, uint64_t remedies),
                     void *context);

#endif
