// Cases that are alike but have no cause to find, such as those that crash llc
// in one way. A group keeps their number and the smallest of them.
#ifndef WF_SEARCH_GROUPS_H
#define WF_SEARCH_GROUPS_H

#include "base/map.h"
#include "search/options.h"

typedef struct wf_example {
  wf_case subject;
  wf_target target;
  int thread;
  const char *key;     // what it is an example of, in one line
  const char *detail;  // more on that, or NULL
  const char *listing; // of the thread's code, or NULL
} wf_example;

// By size, and then by plainness. No two cases are equal.
int wf_compare_examples(const wf_example *a, const wf_example *b);

typedef struct wf_group_name {
  wf_list list;
  int target;
  uint64_t kind; // equal for cases that are alike
} wf_group_name;

uint64_t wf_kind_of_key(const char *key);
// Reasons are alike if their first lines differ only in words that have digits:
// addresses, registers and the names of kernels.
uint64_t wf_kind_of_reason(const char *reason);

typedef struct wf_group {
  wf_group_name name;
  uint64_t cases;
  wf_example example;
  uint64_t revision; // of the table, when it got this example
} wf_group;

typedef WF_LIST(wf_group) wf_groups;

// All zeros is empty.
typedef struct wf_group_table {
  wf_groups groups; // in the order that they came
  wf_map indexes;
  int counts[WF_LIST_COUNT];
  uint64_t revision;
} wf_group_table;

// Whether it would be its group's example, and so needs its listing.
bool wf_is_best_example(const wf_group_table *table, wf_group_name name,
                        const wf_example *example);
wf_group *wf_find_group(const wf_group_table *table, wf_group_name name);
// Copies what it keeps. Past a limit, a list's new kinds share one group.
void wf_add_to_group(wf_arena *arena, wf_group_table *table, wf_group_name name,
                     const wf_example *example);

#endif
