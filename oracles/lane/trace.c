// Explores each thread again until no read has a new value to try.
#include "lane/explore.h"
#include "lane/open_reads.h"
#include "lane/spinning.h"

#include "lane/trace.h"

#include "lane/decode.h"

#include <string.h>

enum { COMBINATIONS_BEFORE_OPENING = 256 };

struct wf_tracer {
  wf_arena *home;    // of this structure
  wf_arena *results; // of one program
  wf_dictionary dictionary;
  wf_explorer explorer;
};

wf_tracer *wf_new_tracer(void) {
  wf_arena *home = wf_arena_new();
  wf_tracer *tracer = WF_NEW(home, wf_tracer, 1);
  tracer->home = tracer->dictionary.arena = home;
  tracer->results = wf_arena_new();
  return tracer;
}

void wf_free_tracer(wf_tracer *tracer) {
  if (!tracer)
    return;
  wf_arena_free(tracer->results);
  wf_arena_free(tracer->home);
}

static void switch_to(wf_explorer *explorer, int thread) {
  explorer->thread = &explorer->threads[thread];
  explorer->machine.kernel = &explorer->thread->kernel;
  explorer->machine.liveness = explorer->thread->liveness;
}

static void start(wf_tracer *tracer, const wf_launch *launch) {
  wf_explorer *explorer = &tracer->explorer;
  wf_lane_machine *machine = &explorer->machine;
  wf_arena_reset(tracer->results);
  machine->arena = tracer->results;
  machine->launch = launch;
  memset(&machine->lanes, 0, sizeof machine->lanes);
  for (int i = 0; i < WF_MAX_FORKS && explorer->forks[i].capacity; i++)
    explorer->forks[i].capacity = 0;
  for (int i = 0; i < WF_MAX_CHECKPOINTS && explorer->checkpoints[i].capacity;
       i++)
    explorer->checkpoints[i].capacity = 0;
  explorer->loop.capacity = 0;
  machine->lane = 0;
  explorer->work = 0;
  explorer->cells =
      WF_NEW(tracer->results, wf_cell_history, launch->slots.count);
  explorer->threads =
      WF_NEW(tracer->results, wf_explored_thread, launch->thread_count);
  wf_start_value_sets(&explorer->sets, tracer->results, launch);
}

static bool prepare_thread(wf_tracer *tracer, int thread, const wf_code *code) {
  wf_explorer *explorer = &tracer->explorer;
  switch_to(explorer, thread);
  explorer->thread->kernel.code = code;
  explorer->thread->kernel.thread = thread;
  explorer->thread->stale = true;
  const wf_launch *launch = explorer->machine.launch;
  explorer->thread->read = WF_NEW(tracer->results, bool, launch->slots.count);
  for (int n = 0; n < launch->graph->threads.items[thread].nodes.count; n++)
    if (wf_node_at(launch->graph, (wf_node_site){thread, n})->kind ==
        WF_NODE_COMPARE_SWAP)
      explorer->thread->own_failures +=
          wf_most_runs(launch, (wf_node_site){thread, n});
  if (!wf_decode_kernel(&explorer->machine, &tracer->dictionary))
    return false;
  if (explorer->thread->kernel.loops)
    wf_prepare_spinning(explorer);
  switch_to(explorer, thread);
  return !explorer->thread->kernel.has_lds_markers ||
         wf_find_lds_addresses(explorer);
}

static bool explore_all(wf_explorer *explorer) {
  int count = explorer->machine.launch->thread_count;
  for (int thread = 0, fresh = 0; fresh < count;
       thread = (thread + 1) % count) {
    if (!explorer->threads[thread].stale) {
      fresh++;
      continue;
    }
    fresh = 0;
    switch_to(explorer, thread);
    if (!wf_explore_thread(explorer))
      return false;
  }
  return true;
}

// False if some thread is stale again, with its reads opened or closed.
static bool is_finished(wf_explorer *explorer) {
  int count = explorer->machine.launch->thread_count;
  double combinations = 1;
  for (int t = 0; t < count; t++)
    combinations *= explorer->threads[t].run_count;
  bool finished = true;
  for (int t = 0; combinations > COMBINATIONS_BEFORE_OPENING && t < count;
       t++) {
    switch_to(explorer, t);
    finished &= !wf_open_reads(explorer);
  }
  for (int t = 0; finished && t < count; t++) {
    switch_to(explorer, t);
    finished = wf_find_shown_reads(explorer) || !wf_close_reads(explorer);
  }
  return finished;
}

void wf_trace_launch(wf_tracer *tracer, wf_arena *arena,
                     const wf_launch *launch, const wf_target *target,
                     const wf_code *threads, wf_traces *traces) {
  wf_explorer *explorer = &tracer->explorer;
  int count = launch->thread_count;
  *traces = (wf_traces){0};
  start(tracer, launch);
  explorer->machine.traces = traces;
  explorer->machine.family = target->family;
  bool traced = true;
  for (int thread = 0; traced && thread < count; thread++)
    traced = prepare_thread(tracer, thread, &threads[thread]);
  while (traced && explore_all(explorer) && !is_finished(explorer))
    continue;
  if (traces->reason)
    traces->reason = wf_format(arena, "%s", traces->reason);
}
