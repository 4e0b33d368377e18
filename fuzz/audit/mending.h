// Words that llvm-objdump cannot decode. It takes each for four bytes of data,
// and then misreads what follows, so they are mended in a copy of the object.
// Private to the audit.
#ifndef WF_AUDIT_MENDING_H
#define WF_AUDIT_MENDING_H

#include "audit/elf.h"

typedef struct wf_mending {
  wf_arena *arena;
  const wf_code_object *object;
  wf_family family;
  const char *path; // of the copy
  wf_map
      *blanked; // the first words of instructions left out, by 32-bit address
} wf_mending;

// Mends the words that the listing shows as data. False if it changed none.
bool wf_mend_words(const wf_mending *mending, const char *listing);

#endif
