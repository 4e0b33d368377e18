// Sets of small numbers that never change, so that copies share their words.
#ifndef WF_BASE_BITS_H
#define WF_BASE_BITS_H

#include "base/arena.h"

// All zeros is empty. Neither the first word nor the last is 0.
typedef struct wf_bits {
  const uint64_t *words;
  int first, count; // of words
} wf_bits;

wf_bits wf_one_bit(wf_arena *arena, int member);
// These two give `a` itself if they would not change it.
wf_bits wf_bits_with(wf_arena *arena, wf_bits a, wf_bits b);
wf_bits wf_bits_without(wf_arena *arena, wf_bits a, wf_bits b);
bool wf_has_bit(wf_bits set, int member);
bool wf_bits_meet(wf_bits a, wf_bits b);
bool wf_bits_within(wf_bits part, wf_bits whole);
// The least member from `from` on, or -1.
int wf_next_bit(wf_bits set, int from);

// NOLINTBEGIN(bugprone-macro-parentheses): it declares `member`
#define WF_EACH_BIT(member, set)                                               \
  for (int member = wf_next_bit(set, 0); (member) >= 0;                        \
       (member) = wf_next_bit(set, (member) + 1))
// NOLINTEND(bugprone-macro-parentheses)

#endif
