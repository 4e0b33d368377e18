// Runs a path's barriers, with a vector clock for each step. A phase ends when
// each member has arrived. A wave that ends leaves all but the named barriers
// (AMDGPUExecutionSynchronization, "Barriers").
#include "source/barriers.h"

typedef struct lane_progress {
  int next; // step
  int arrived[WF_MAX_BARRIERS];
  // The steps of its last two arrivals, by the phase's parity. No lane can be
  // further ahead of one that still waits.
  int arrivals[WF_MAX_BARRIERS][2];
} lane_progress;

typedef struct barrier_run {
  const wf_launch *launch;
  wf_barrier_steps *all;
  lane_progress *lanes;
} barrier_run;

static bool is_member(const barrier_run *run, int barrier, int lane,
                      int other) {
  return wf_is_barrier_member(run->launch, barrier, run->all->threads[lane],
                              run->all->threads[other]);
}

static bool has_steps_left(const barrier_run *run, int lane) {
  return run->lanes[lane].next < run->all->first[lane + 1];
}

static bool phase_has_ended(const barrier_run *run, int lane, int barrier) {
  for (int other = 0; other < run->all->lane_count; other++)
    if (run->lanes[other].arrived[barrier] <
            run->lanes[lane].arrived[barrier] &&
        is_member(run, barrier, lane, other) &&
        (barrier >= WF_FIRST_NAMED_BARRIER || has_steps_left(run, other) ||
         run->all->unfinished >> other & 1))
      return false;
  return true;
}

static void merge_clock(const barrier_run *run, int *clock, int step) {
  const int *earlier = run->all->steps.items[step].arrivals_before;
  for (int lane = 0; lane < run->all->lane_count; lane++)
    if (earlier[lane] > clock[lane])
      clock[lane] = earlier[lane];
}

static bool take_step(const barrier_run *run, int lane) {
  lane_progress *own = &run->lanes[lane];
  const wf_barrier_step *step = &run->all->steps.items[own->next];
  int barrier = step->barrier, phase = own->arrived[barrier];
  if (step->waits && !phase_has_ended(run, lane, barrier))
    return false;
  if (own->next > run->all->first[lane])
    merge_clock(run, step->arrivals_before, own->next - 1);
  for (int other = 0; step->waits && other < run->all->lane_count; other++)
    if (run->lanes[other].arrived[barrier] >= phase &&
        is_member(run, barrier, lane, other))
      merge_clock(run, step->arrivals_before,
                  run->lanes[other].arrivals[barrier][phase & 1]);
  if (!step->waits) {
    own->arrivals[barrier][++own->arrived[barrier] & 1] = own->next;
    step->arrivals_before[lane] = own->next + 1;
  }
  own->next++;
  return true;
}

bool wf_run_barriers(wf_arena *arena, const wf_launch *launch,
                     wf_barrier_steps *all) {
  if (!all->steps.count)
    return true;
  barrier_run run = {launch, all,
                     WF_NEW(arena, lane_progress, all->lane_count)};
  for (int i = 0; i < all->steps.count; i++)
    all->steps.items[i].arrivals_before = WF_NEW(arena, int, all->lane_count);
  for (int lane = 0; lane < all->lane_count; lane++)
    run.lanes[lane].next = all->first[lane];
  int taken = 0;
  for (int before = -1; taken > before;) {
    before = taken;
    for (int lane = 0; lane < all->lane_count; lane++)
      while (has_steps_left(&run, lane) && take_step(&run, lane))
        taken++;
  }
  return taken == all->steps.count;
}
