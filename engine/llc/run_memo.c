// A ring of runs, each in an arena of its own.
#include "llc/run_memo.h"

#include "base/text.h"

#include <string.h>
#include <xxhash.h>

enum { SLOTS = 12, BYTE_LIMIT = 2 << 20 };

struct wf_run_memo {
  wf_arena *home;
  struct {
    wf_arena *arena; // NULL while it is empty
    uint64_t key;
    wf_llc_run run;
  } slots[SLOTS];
  int next;
};

wf_run_memo *wf_new_run_memo(void) {
  wf_arena *home = wf_arena_new();
  wf_run_memo *memo = WF_NEW(home, wf_run_memo, 1);
  memo->home = home;
  return memo;
}

void wf_free_run_memo(wf_run_memo *memo) {
  if (!memo)
    return;
  for (int i = 0; i < SLOTS; i++)
    wf_arena_free(memo->slots[i].arena);
  wf_arena_free(memo->home);
}

uint64_t wf_key_of_run(const char *const *argv, const char *input) {
  uint64_t key = XXH3_64bits(input, strlen(input));
  for (; *argv; argv++)
    key = XXH3_64bits_withSeed(*argv, strlen(*argv), key);
  return key;
}

static wf_llc_run copy_run(wf_arena *arena, const wf_llc_run *run) {
  return (wf_llc_run){
      .status = WF_LLC_DONE,
      .output = wf_copy_text(arena, run->output, strlen(run->output)),
      .errors = wf_copy_text(arena, run->errors, strlen(run->errors))};
}

bool wf_recall_run(const wf_run_memo *memo, uint64_t key, wf_arena *arena,
                   wf_llc_run *run) {
  for (int i = 0; i < SLOTS; i++)
    if (memo->slots[i].arena && memo->slots[i].key == key) {
      *run = copy_run(arena, &memo->slots[i].run);
      return true;
    }
  return false;
}

void wf_remember_run(wf_run_memo *memo, uint64_t key, const wf_llc_run *run) {
  if (run->status != WF_LLC_DONE ||
      strlen(run->output) + strlen(run->errors) > BYTE_LIMIT)
    return;
  int at = memo->next;
  memo->next = (at + 1) % SLOTS;
  wf_arena_free(memo->slots[at].arena);
  memo->slots[at].arena = wf_arena_new();
  memo->slots[at].key = key;
  memo->slots[at].run = copy_run(memo->slots[at].arena, run);
}
