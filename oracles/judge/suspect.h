// What seems to be wrong with code that no repair can mend. This names the
// fault for the reader: no verdict depends on it.
#ifndef WF_JUDGE_SUSPECT_H
#define WF_JUDGE_SUSPECT_H

#include "hardware/questions.h"

typedef struct wf_suspect {
  wf_place place;
  const char *word;     // for the signature: "order", "lost-load", ...
  const char *sentence; // what seems to have happened
} wf_suspect;

wf_suspect wf_find_suspect(wf_arena *arena, const wf_traced_launch *subject,
                           const int *paths, const wf_events *events,
                           const wf_questions *question);

#endif
