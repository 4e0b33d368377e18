// Running a campaign from an empty corpus, and measuring what it took.
#include "bench/search.h"

#include <sys/resource.h>

static double cpu_of(int who) {
  struct rusage usage;
  getrusage(who, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static bool follow(wf_campaign *campaign, wf_search_watcher *watcher,
                   void *context, wf_search_cost *cost, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_summary summary;
  for (bool running = true; running;) {
    running = wf_poll_campaign(campaign, 0.1);
    wf_arena_reset(arena);
    summary = wf_summarize(campaign, arena);
    if (watcher && watcher(context, &summary))
      wf_stop_pool(wf_campaign_pool(campaign), true);
  }
  cost->tally = summary.results.tally;
  cost->seconds = summary.results.seconds;
  bool failed =
      summary.results.failure && !wf_fail(error, "%s", summary.results.failure);
  wf_arena_free(arena);
  return !failed;
}

bool wf_time_search(wf_campaign_options options, wf_search_watcher *watcher,
                    void *context, wf_search_cost *cost, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  double own = cpu_of(RUSAGE_SELF), children = cpu_of(RUSAGE_CHILDREN);
  options.folder = wf_make_temporary_folder(arena, error);
  wf_campaign *campaign =
      options.folder ? wf_open_campaign(&options, error) : NULL;
  bool measured = campaign && follow(campaign, watcher, context, cost, error);
  cost->own_cpu = cpu_of(RUSAGE_SELF) - own;
  cost->llc_cpu = cpu_of(RUSAGE_CHILDREN) - children;
  if (campaign)
    wf_free_campaign(campaign);
  if (options.folder)
    wf_remove_tree(options.folder);
  wf_arena_free(arena);
  return measured;
}
