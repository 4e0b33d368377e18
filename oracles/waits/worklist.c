// The worklist, as a set of bits.
#include "waits/worklist.h"

#include <assert.h>

wf_worklist wf_new_worklist(wf_arena *arena, int block_count) {
  int word_count = block_count / 64 + 1;
  return (wf_worklist){WF_NEW(arena, uint64_t, word_count), word_count,
                       word_count};
}

void wf_add_work(wf_worklist *list, int block) {
  assert(block >= 0 && block / 64 < list->word_count);
  list->words[block / 64] |= (uint64_t)1 << block % 64;
  if (block / 64 < list->lowest)
    list->lowest = block / 64;
}

int wf_take_work(wf_worklist *list) {
  while (list->lowest < list->word_count && !list->words[list->lowest])
    list->lowest++;
  if (list->lowest == list->word_count)
    return -1;
  uint64_t *word = &list->words[list->lowest];
  int block = list->lowest * 64 + __builtin_ctzll(*word);
  *word &= *word - 1;
  return block;
}
