#include "hardware/combinations.h"

// The first from `index` on that ends, or their count.
static int find_ending(const wf_paths *paths, int index) {
  while (index < paths->count && paths->items[index].spins)
    index++;
  return index;
}

static int find_path(const wf_paths *paths, bool with_spins, int index) {
  return with_spins || find_ending(paths, 0) == paths->count
             ? index
             : find_ending(paths, index);
}

void wf_first_paths(const wf_traced_launch *subject, bool with_spins,
                    int *paths) {
  for (int t = 0; t < subject->launch->thread_count; t++)
    paths[t] = find_path(&subject->traces->threads[t], with_spins, 0);
}

bool wf_next_paths(const wf_traced_launch *subject, bool with_spins,
                   int *paths) {
  for (int t = 0; t < subject->launch->thread_count; t++) {
    const wf_paths *all = &subject->traces->threads[t];
    paths[t] = find_path(all, with_spins, paths[t] + 1);
    if (paths[t] < all->count)
      return true;
    paths[t] = find_path(all, with_spins, 0);
  }
  return false;
}

bool wf_paths_end(const wf_traced_launch *subject, const int *paths) {
  for (int t = 0; t < subject->launch->thread_count; t++)
    if (subject->traces->threads[t].items[paths[t]].spins)
      return false;
  return true;
}
