// The bytes of LDS that an instruction reaches, and whether two reaches meet.
// Private to the wait checker.
#ifndef WF_WAITS_LDS_H
#define WF_WAITS_LDS_H

#include "waits/facts.h"
#include "waits/values.h"

typedef struct wf_byte_run {
  int64_t first, end;
} wf_byte_run;

// Sorted, and with a gap between any two.
typedef WF_LIST(wf_byte_run) wf_byte_runs;

// The bytes of `runs`, counted from `base` plus `start`.
typedef struct wf_lds_reach {
  int32_t instruction; // -1 in reach 0, which may be anywhere
  int32_t base;
  int64_t start;
  const wf_byte_runs *runs;
  wf_byte_run hull; // of its addresses, whatever the base is
  // With all lanes active it would reach every one of the bytes; and it does.
  bool dense, whole;
  bool polled; // a barrier in LDS, which is not followed, may show it complete
} wf_lds_reach;

typedef struct wf_lds_reaches {
  wf_numbers numbers;
  WF_LIST(wf_lds_reach) all;
  wf_map indices, patterns;
} wf_lds_reaches;

wf_lds_reaches wf_new_lds_reaches(wf_arena *arena, int lane_count);
// The index of what the instruction at `at` reaches with these values.
int32_t wf_find_lds_reach(wf_lds_reaches *reaches, const wf_values *values,
                          int at);
// Whether they meet in one wave, or else in two.
wf_overlap wf_lds_overlap(const wf_lds_reaches *reaches, int32_t first,
                          int32_t second, bool in_one_wave);

#endif
