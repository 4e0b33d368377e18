// The words in which `audit` tells of each kind of hazard.
#ifndef WF_REPORTS_AUDIT_WORDING_H
#define WF_REPORTS_AUDIT_WORDING_H

#include "isa/assembly.h"
#include "verdict/hazard.h"

typedef struct wf_hazard_words {
  const char *message;
  const char *consumer; // what it does: "reads it"
  const char *summary;  // of the kind
} wf_hazard_words;

wf_hazard_words wf_word_hazard(wf_arena *arena, const wf_function *function,
                               const wf_hazard *hazard);

#endif
