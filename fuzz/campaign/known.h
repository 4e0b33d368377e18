// The causes that a campaign is not to report again (--known).
#ifndef WF_CAMPAIGN_KNOWN_H
#define WF_CAMPAIGN_KNOWN_H

#include "base/text.h"
#include "reduce/cause.h"

enum { WF_KNOWN_FORMAT = 1, WF_KNOWN_SIZE_LIMIT = 4 << 20 };

typedef struct wf_known_entry {
  wf_cause cause;
  wf_targets targets;
  const char *test;   // its path
  const char *tested; // the signature that the test shows: its first cause's
  const char *note;   // or NULL
  const wf_program *program;
  int line;
} wf_known_entry;

typedef WF_LIST(wf_known_entry) wf_known;

// The entries alone; `test` is as it was written.
bool wf_parse_known(wf_arena *arena, const char *path, const char *text,
                    wf_known *known, wf_error *error);
// Also reads each entry's test, from the file's folder.
bool wf_read_known(wf_arena *arena, const char *path, wf_known *known,
                   wf_error *error);
void wf_print_known(wf_text *text, const wf_known *known);
// A processor stands for its family, in the same mode.
bool wf_known_on(const wf_known_entry *entry, const wf_target *target);

#endif
