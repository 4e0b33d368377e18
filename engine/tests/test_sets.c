// Sets of bits and common subsequences, against plain arrays.
#include "base/bits.h"
#include "base/diff.h"
#include "base/random.h"
#include "fixture.h"

enum { TRIALS = 500, MEMBERS = 300, LONGEST = 24 };

static wf_bits random_set(wf_arena *arena, wf_random *random,
                          bool has[MEMBERS]) {
  wf_bits set = {0};
  memset(has, 0, MEMBERS);
  for (int left = wf_random_below(random, 8); left; left--) {
    int member = wf_random_below(random, 20) * 15;
    has[member] = true;
    set = wf_bits_with(arena, set, wf_one_bit(arena, member));
  }
  return set;
}

static void sets_agree_with_arrays(void **state) {
  wf_random random = {1};
  for (int trial = 0; trial < TRIALS; trial++) {
    bool in_a[MEMBERS], in_b[MEMBERS], meet = false, within = true;
    wf_bits a = random_set(*state, &random, in_a),
            b = random_set(*state, &random, in_b);
    wf_bits both = wf_bits_with(*state, a, b),
            rest = wf_bits_without(*state, a, b);
    for (int i = MEMBERS - 1, next = -1; i >= 0; i--) {
      next = in_a[i] ? i : next;
      assert_int_equal(wf_next_bit(a, i), next);
      assert_int_equal(wf_has_bit(both, i), in_a[i] || in_b[i]);
      assert_int_equal(wf_has_bit(rest, i), in_a[i] && !in_b[i]);
      meet |= in_a[i] && in_b[i];
      within &= !in_a[i] || in_b[i];
    }
    assert_int_equal(wf_bits_meet(a, b), meet);
    assert_int_equal(wf_bits_within(a, b), within);
  }
}

static wf_keys random_keys(wf_arena *arena, wf_random *random) {
  wf_keys keys = {0};
  for (int left = 1 + wf_random_below(random, LONGEST); left; left--)
    *WF_PUSH(arena, &keys) = (uint64_t)wf_random_below(random, 4);
  return keys;
}

static int longest_common(const wf_keys *a, const wf_keys *b) {
  int lengths[LONGEST + 1][LONGEST + 1] = {0};
  for (int i = 1; i <= a->count; i++)
    for (int j = 1; j <= b->count; j++) {
      int up = lengths[i - 1][j], left = lengths[i][j - 1];
      lengths[i][j] = a->items[i - 1] == b->items[j - 1]
                          ? lengths[i - 1][j - 1] + 1
                      : up > left ? up
                                  : left;
    }
  return lengths[a->count][b->count];
}

static void pairs_are_a_longest_common_subsequence(void **state) {
  wf_random random = {2};
  for (int trial = 0; trial < TRIALS; trial++) {
    wf_keys old = random_keys(*state, &random),
            new = random_keys(*state, &random);
    const int *partners = wf_pair_keys(*state, &old, &new);
    int count = 0;
    for (int i = 0, last = -1; i < old.count; i++) {
      if (partners[i] < 0)
        continue;
      assert_in_range(partners[i], last + 1, new.count - 1);
      assert_int_equal(old.items[i], new.items[partners[i]]);
      last = partners[i];
      count++;
    }
    assert_int_equal(count, longest_common(&old, &new));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sets_agree_with_arrays),
      cmocka_unit_test(pairs_are_a_longest_common_subsequence),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
