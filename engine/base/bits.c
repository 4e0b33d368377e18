// A set holds only the words between its least and its greatest member.
#include "base/bits.h"

#include <assert.h>

static uint64_t word_of(wf_bits set, int index) {
  return index >= set.first && index < set.first + set.count
             ? set.words[index - set.first]
             : 0;
}

wf_bits wf_one_bit(wf_arena *arena, int member) {
  assert(member >= 0);
  uint64_t word = UINT64_C(1) << member % 64;
  return (wf_bits){WF_COPY(arena, &word, 1), member / 64, 1};
}

wf_bits wf_bits_with(wf_arena *arena, wf_bits a, wf_bits b) {
  if (wf_bits_within(b, a))
    return a;
  if (wf_bits_within(a, b))
    return b;
  int first = a.first < b.first ? a.first : b.first;
  int end = a.first + a.count > b.first + b.count ? a.first + a.count
                                                  : b.first + b.count;
  uint64_t *words = WF_NEW(arena, uint64_t, end - first);
  for (int i = first; i < end; i++)
    words[i - first] = word_of(a, i) | word_of(b, i);
  return (wf_bits){words, first, end - first};
}

wf_bits wf_bits_without(wf_arena *arena, wf_bits a, wf_bits b) {
  if (!wf_bits_meet(a, b))
    return a;
  int first = a.first, end = a.first + a.count;
  while (first < end && !(word_of(a, first) & ~word_of(b, first)))
    first++;
  while (first < end && !(word_of(a, end - 1) & ~word_of(b, end - 1)))
    end--;
  if (first == end)
    return (wf_bits){0};
  uint64_t *words = WF_NEW(arena, uint64_t, end - first);
  for (int i = first; i < end; i++)
    words[i - first] = word_of(a, i) & ~word_of(b, i);
  return (wf_bits){words, first, end - first};
}

bool wf_has_bit(wf_bits set, int member) {
  return word_of(set, member / 64) >> member % 64 & 1;
}

bool wf_bits_meet(wf_bits a, wf_bits b) {
  for (int i = a.first > b.first ? a.first : b.first;
       i < a.first + a.count && i < b.first + b.count; i++)
    if (a.words[i - a.first] & b.words[i - b.first])
      return true;
  return false;
}

bool wf_bits_within(wf_bits part, wf_bits whole) {
  if (part.words == whole.words)
    return true;
  for (int i = part.count - 1; i >= 0; i--)
    if (part.words[i] & ~word_of(whole, part.first + i))
      return false;
  return true;
}

int wf_next_bit(wf_bits set, int from) {
  for (int i = from / 64 > set.first ? from / 64 : set.first;
       i < set.first + set.count; i++) {
    uint64_t word = set.words[i - set.first];
    if (i == from / 64)
      word &= UINT64_MAX << from % 64;
    if (word)
      return 64 * i + __builtin_ctzll(word);
  }
  return -1;
}
