// A set of blocks that yields the earliest first, so that an inner loop settles
// before the code after it is visited.
#ifndef WF_WAITS_WORKLIST_H
#define WF_WAITS_WORKLIST_H

#include "base/arena.h"

typedef struct wf_worklist {
  uint64_t *words;
  int word_count, lowest;
} wf_worklist;

wf_worklist wf_new_worklist(wf_arena *arena, int block_count);
void wf_add_work(wf_worklist *list, int block);
int wf_take_work(wf_worklist *list); // -1 when it is empty

#endif
