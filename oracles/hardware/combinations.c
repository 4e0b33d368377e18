#include "hardware/combinations.h"

enum { MANY_COMBINATIONS = 1 << 12 };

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

bool wf_has_many_combinations(const wf_traced_launch *subject) {
  double combinations = 1;
  for (int t = 0; t < subject->launch->thread_count; t++)
    combinations *= subject->traces->threads[t].count;
  return combinations > MANY_COMBINATIONS;
}

// The threads from `first` on have their paths, and the others may take any.
typedef struct partial_combination {
  const wf_traced_launch *subject;
  const int *paths;
  int first;
} partial_combination;

static bool path_writes(const wf_path *path, int cell, uint32_t value) {
  for (int s = 0; s < path->steps.count; s++)
    for (int r = 0;
         wf_written_cell(&path->steps.items[s]) == cell && r < path->runs.count;
         r++)
      if (path->runs.items[r].written[s] == value)
        return true;
  return false;
}

static bool may_hold(partial_combination c, int cell, uint32_t value) {
  bool found = value == wf_initial_value(c.subject->launch, cell);
  for (int t = 0; !found && t < c.subject->launch->thread_count; t++) {
    const wf_paths *all = &c.subject->traces->threads[t];
    for (int i = 0; !found && i < all->count; i++)
      found = (t < c.first || i == c.paths[t]) &&
              path_writes(&all->items[i], cell, value);
  }
  return found;
}

static bool may_be_taken(partial_combination c, const wf_path *path) {
  const wf_step *steps = path->steps.items;
  for (const wf_lane_run *run = path->runs.items;
       run < path->runs.items + path->runs.count; run++) {
    int s = 0;
    while (s < path->steps.count &&
           (steps[s].cell == WF_NO_CELL || steps[s].kind == WF_STEP_STORE ||
            (run->open && run->open[s]) ||
            may_hold(c, steps[s].cell, run->read[s])))
      s++;
    if (s == path->steps.count)
      return true;
  }
  return false;
}

static bool is_possible(partial_combination c) {
  for (int t = c.first; t < c.subject->launch->thread_count; t++)
    if (!may_be_taken(c, &c.subject->traces->threads[t].items[c.paths[t]]))
      return false;
  return true;
}

// The last thread whose path is at odds with those after it, or -1.
static int find_impossible(const wf_traced_launch *subject, const int *paths,
                           int from) {
  while (from >= 0 && is_possible((partial_combination){subject, paths, from}))
    from--;
  return from;
}

void wf_first_paths(const wf_traced_launch *subject, bool with_spins,
                    int *paths) {
  for (int t = 0; t < subject->launch->thread_count; t++)
    paths[t] = find_path(&subject->traces->threads[t], with_spins, 0);
}

// Returns the thread that went on to a later path, or their count at the end.
static int step_on(const wf_traced_launch *subject, bool with_spins, int *paths,
                   int from) {
  int t = 0;
  for (; t < subject->launch->thread_count; t++) {
    const wf_paths *all = &subject->traces->threads[t];
    paths[t] = t < from ? all->count : find_path(all, with_spins, paths[t] + 1);
    if (paths[t] < all->count)
      break;
    paths[t] = find_path(all, with_spins, 0);
  }
  return t;
}

bool wf_next_paths(const wf_traced_launch *subject, bool with_spins,
                   int *paths) {
  bool prunes = wf_has_many_combinations(subject);
  for (int thread = 0; thread >= 0;
       thread = prunes ? find_impossible(subject, paths, thread) : -1) {
    thread = step_on(subject, with_spins, paths, thread);
    if (thread == subject->launch->thread_count)
      return false;
  }
  return true;
}

bool wf_paths_end(const wf_traced_launch *subject, const int *paths) {
  for (int t = 0; t < subject->launch->thread_count; t++)
    if (subject->traces->threads[t].items[paths[t]].spins)
      return false;
  return true;
}
