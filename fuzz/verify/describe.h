// Showing a verification.
#ifndef WF_VERIFY_DESCRIBE_H
#define WF_VERIFY_DESCRIBE_H

#include "verify/verify.h"

typedef struct wf_description {
  bool markdown; // a comment for a pull request, and not text for a terminal
  bool colour;
  const char *command; // that repeats the run
} wf_description;

void wf_describe_verification(wf_text *text, const wf_verification *result,
                              wf_description how);
// jansson's json_t; the caller releases it.
struct json_t *wf_verification_json(wf_arena *arena,
                                    const wf_verification *result);
// One word: "sound", "unsound", "broken-promise", "mismatch", "no-regression",
// "match" or "inconclusive".
const char *wf_verification_word(const wf_verification *result);

#endif
