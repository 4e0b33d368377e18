// A depth-first search through one thread's runs: the machine is saved at each
// read that has several values to try, and each run that ends joins its path.
#include "lane/explore.h"

#include "lane/access.h"
#include "lane/machine.h"
#include "lane/open_reads.h"
#include "lane/registers.h"
#include "lane/snapshot.h"
#include "lane/spinning.h"
#include "lane/world.h"

#include <string.h>

enum {
  RUNS_BEFORE_IN_ORDER = 64,
  LOOPS_BEFORE_WATCHING = 32,
  BRANCHES_IN_A_TRIP = 7
};

static bool is_back_at(const wf_lane_machine *machine,
                       const wf_snapshot *snapshot) {
  if (snapshot->state.next != machine->state.next ||
      snapshot->state.register_count != machine->state.register_count)
    return false;
  for (int i = 0; i < machine->state.register_count; i++)
    if (!wf_same_register(machine, machine->registers[i],
                          snapshot->registers[i]))
      return false;
  return true;
}

// Brent's cycle detection, over the backward jumps since the last fork. A loop
// that touches a cell may still end, as memory changes under it.
static bool watch_loop(wf_explorer *explorer, int loops, int *accesses) {
  wf_lane_machine *machine = &explorer->machine;
  if (machine->state.executed > WF_MAX_EXECUTED)
    return wf_give_up(machine, "a run takes more than %d instructions",
                      WF_MAX_EXECUTED);
  if (loops > LOOPS_BEFORE_WATCHING && !*accesses &&
      is_back_at(machine, &explorer->loop))
    return wf_wrong_code(machine, WF_OBLIGATION_PROGRESS,
                         "endless loop: no register changes");
  if (loops >= LOOPS_BEFORE_WATCHING && !(loops & (loops - 1))) {
    wf_save_run(explorer, &explorer->loop);
    *accesses = 0;
  }
  return true;
}

static bool same_step(const wf_step *a, const wf_step *b) {
  return a->kind == b->kind && a->function == b->function &&
         a->instruction == b->instruction && a->cell == b->cell &&
         a->destination == b->destination && a->writes == b->writes &&
         a->inactive == b->inactive && a->second == b->second &&
         a->lane == b->lane && a->scalar == b->scalar &&
         a->barrier == b->barrier;
}

// `like` says how the run stops.
static wf_path *current_path(wf_explorer *explorer, wf_path like) {
  wf_lane_machine *machine = &explorer->machine;
  wf_paths *paths = &machine->traces->threads[machine->kernel->thread];
  int count = machine->state.step_count;
  uint64_t hash = 0;
  for (const wf_step *at = machine->steps; at < machine->steps + count; at++)
    hash = hash * UINT64_C(0x9e3779b97f4a7c15) +
           ((uint64_t)at->instruction << 8 | at->kind << 1 | at->writes);
  for (int i = paths->count - 1; i >= 0; i--) {
    wf_path *path = &paths->items[i];
    bool same = explorer->thread->path_hashes.items[i] == hash &&
                path->steps.count == count && path->spins == like.spins &&
                path->cut == like.cut && path->trip_start == like.trip_start;
    for (int step = 0; same && step < count; step++)
      same = same_step(&path->steps.items[step], &machine->steps[step]);
    if (same)
      return path;
  }
  *WF_PUSH(machine->arena, &explorer->thread->path_hashes) = hash;
  wf_path *path = WF_PUSH(machine->arena, paths);
  *path = like;
  path->steps.items = WF_COPY(machine->arena, machine->steps, count);
  path->steps.count = path->steps.capacity = count;
  return path;
}

static bool record_run(wf_explorer *explorer, wf_path like) {
  wf_lane_machine *machine = &explorer->machine;
  int thread = machine->kernel->thread, steps = machine->state.step_count;
  int first = machine->launch->first_slot[thread];
  int slot_count = machine->launch->first_slot[thread + 1] - first;
  if (++explorer->thread->run_count > WF_MAX_THREAD_RUNS)
    return wf_give_up(machine, "the thread has more than %d runs",
                      WF_MAX_THREAD_RUNS);
  uint32_t *read = WF_NEW(machine->arena, uint32_t, 2 * steps + slot_count);
  uint32_t *written = read + steps, *slots = written + steps;
  bool *open = machine->kernel->has_open_reads
                   ? WF_NEW(machine->arena, bool, steps)
                   : NULL;
  for (int i = 0; i < steps; i++)
    if (machine->steps[i].cell >= 0) {
      if (open)
        open[i] = explorer->open[i];
      read[i] = explorer->read[i];
      written[i] = explorer->written[i];
    }
  for (int i = 0; i < slot_count; i++) {
    const wf_slot *slot = &machine->launch->slots.items[first + i];
    if (slot->kind == WF_SLOT_CHOICE)
      slots[i] = machine->choices >> slot->index & 1;
    else if (machine->state.reported[slot->index / 64] >> slot->index % 64 & 1)
      slots[i] = machine->outputs[slot->lane][slot->index];
    else if (!like.spins)
      return wf_wrong_code(machine, WF_OBLIGATION_OUTCOMES,
                           "missing output: the thread ends with no "
                           "'; out r%d REGISTER'",
                           slot->index);
  }
  explorer->work += steps;
  wf_path *path = current_path(explorer, like);
  *WF_PUSH(machine->arena, &path->runs) =
      (wf_lane_run){read, written, slots, open, NULL};
  return true;
}

static bool must_stop(const wf_explorer *explorer) {
  return wf_failed(&explorer->machine) ||
         (!explorer->thread->in_order &&
          explorer->thread->run_count > RUNS_BEFORE_IN_ORDER);
}

static wf_word candidate(const wf_candidates *candidates, int index) {
  wf_word word = wf_known_word(candidates->items[index].value);
  word.history = candidates->items[index].history;
  return word;
}

static void follow(wf_explorer *explorer);

static wf_snapshot *start_fork(wf_explorer *explorer, bool overflowed) {
  if (overflowed || explorer->progress.forks == WF_MAX_FORKS) {
    wf_give_up(&explorer->machine,
               "a read has over %d values, or a run over %d such reads",
               WF_MAX_VALUES, WF_MAX_FORKS);
    return NULL;
  }
  wf_snapshot *snapshot = &explorer->forks[explorer->progress.forks++];
  wf_save_run(explorer, snapshot);
  return snapshot;
}

static void fork_run(wf_explorer *explorer, const wf_candidates *candidates,
                     bool own_cell) {
  const wf_snapshot *snapshot = start_fork(explorer, candidates->overflowed);
  for (int i = 0; snapshot && i < candidates->count && !must_stop(explorer);
       i++) {
    if (i > 0)
      wf_restore_run(explorer, snapshot);
    explorer->progress.strayed |= own_cell && i > 0;
    if (wf_perform_access(explorer, candidate(candidates, i)))
      follow(explorer);
  }
}

// The match ties a load to its instruction by the value that it reads, so each
// open read is noted with a value of its own.
static bool leave_open(wf_explorer *explorer) {
  const uint32_t first_stand_in = 0x5ca1ab1e;
  int step = explorer->machine.state.step_count;
  if (!wf_perform_access(explorer, (wf_word){0}))
    return false;
  explorer->read[step] = first_stand_in + (uint32_t)step;
  explorer->open[step] = true;
  return true;
}

// False when this line of the search is over.
static bool serve_access(wf_explorer *explorer) {
  const wf_pending_access *access = wf_next_pending(&explorer->machine);
  if (access->step.kind == WF_STEP_STORE)
    return wf_perform_access(explorer, wf_known_word(0));
  if (explorer->machine.finding_lds) // every compare-and-swap succeeds
    return wf_perform_access(explorer, wf_known_word(access->expected.bits));
  wf_candidates candidates;
  bool own_cell = wf_list_candidates(explorer, &candidates);
  if (candidates.count == 1 ||
      (own_cell && explorer->thread->in_order && explorer->progress.strayed))
    return wf_perform_access(explorer, candidate(&candidates, 0));
  if (!own_cell && wf_may_leave_open(explorer, access))
    return leave_open(explorer);
  fork_run(explorer, &candidates, own_cell);
  return false;
}

// Two lanes of one instruction that write one cell may do so in either order.
static bool are_rivals(const wf_pending_access *a, const wf_pending_access *b) {
  return a->step.kind != WF_STEP_LOAD && a->step.kind != WF_STEP_DMA &&
         a->step.cell == b->step.cell && a->step.lane != b->step.lane &&
         !a->step.untorn && !a[1].step.untorn &&
         (a->result >= 0 || a->data.bits != b->data.bits ||
          a->expected.bits != b->expected.bits);
}

static bool serve_some_lane(wf_explorer *explorer) {
  wf_lane_machine *machine = &explorer->machine;
  int next = machine->state.served, count = machine->state.pending_count;
  unsigned rivals = 0;
  for (int i = next + 1; i < count && !machine->finding_lds; i++)
    rivals |=
        (unsigned)are_rivals(&machine->pending[next], &machine->pending[i])
        << i;
  if (!rivals)
    return serve_access(explorer);
  const wf_snapshot *snapshot = start_fork(explorer, false);
  for (int i = next; snapshot && i < count && !must_stop(explorer); i++) {
    if (i > next && !(rivals >> i & 1))
      continue;
    wf_restore_run(explorer, snapshot);
    machine->pending[next] = snapshot->pending[i];
    machine->pending[i] = snapshot->pending[next];
    if (serve_access(explorer))
      follow(explorer);
  }
  return false;
}

static bool pass_checkpoint(wf_explorer *explorer) {
  wf_path like = {.spins = true,
                  .trip_start = explorer->machine.state.step_count};
  wf_trip trip = wf_end_trip(explorer, &like.trip_start);
  if (trip != WF_TRIP_USEFUL && explorer->machine.finding_lds) {
    wf_machine_state *state = &explorer->machine.state;
    if (!state->defied_branch)
      state->defied_branch = 1 + state->defiances++ % BRANCHES_IN_A_TRIP;
    return true;
  }
  like.cut = trip == WF_TRIP_TOO_MANY;
  if (trip != WF_TRIP_USEFUL)
    record_run(explorer, like);
  return trip == WF_TRIP_USEFUL;
}

static void follow(wf_explorer *explorer) {
  wf_lane_machine *machine = &explorer->machine;
  int loops = 0, accesses = 0;
  for (bool goes_on = true; goes_on;) {
    explorer->work -= machine->state.executed;
    wf_pause pause = wf_run_machine(machine);
    explorer->work += machine->state.executed;
    if (explorer->work > WF_MAX_TRACE_WORK) {
      wf_give_up(machine, "the runs take more than %d instructions",
                 WF_MAX_TRACE_WORK);
      return;
    }
    accesses += pause == WF_PAUSE_ACCESS;
    if (pause == WF_PAUSE_END && !machine->finding_lds)
      record_run(explorer, (wf_path){0});
    goes_on = pause == WF_PAUSE_ACCESS       ? serve_some_lane(explorer)
              : pause == WF_PAUSE_CHECKPOINT ? pass_checkpoint(explorer)
              : pause == WF_PAUSE_LOOP
                  ? watch_loop(explorer, ++loops, &accesses)
                  : false;
  }
}

static void run_from_start(wf_explorer *explorer, unsigned choices) {
  explorer->machine.choices = choices;
  explorer->progress = (wf_progress){0};
  memset(explorer->cells, 0,
         (size_t)explorer->machine.launch->slots.count *
             sizeof *explorer->cells);
  wf_start_kernel(&explorer->machine);
  wf_number_lanes(&explorer->machine);
  if (explorer->machine.liveness)
    memset(explorer->machine.liveness->settled, 0,
           sizeof explorer->machine.liveness->settled);
  follow(explorer);
}

bool wf_find_lds_addresses(wf_explorer *explorer) {
  explorer->machine.finding_lds = true;
  run_from_start(explorer, 0);
  explorer->machine.finding_lds = false;
  return !wf_failed(&explorer->machine);
}

bool wf_explore_thread(wf_explorer *explorer) {
  wf_lane_machine *machine = &explorer->machine;
  wf_explored_thread *thread = explorer->thread;
  int number = thread->kernel.thread;
  int choices = machine->launch->threads[number].choices;
  thread->stale = thread->cut_chain = false;
  thread->run_count = thread->path_hashes.count = 0;
  machine->traces->threads[number].count = 0;
  for (unsigned bits = 0; bits < 1U << choices && !must_stop(explorer); bits++)
    run_from_start(explorer, bits);
  if (wf_failed(machine))
    return wf_close_reads(explorer);
  if (must_stop(explorer) && !wf_open_reads(explorer))
    thread->in_order = thread->stale = true;
  if (thread->liveness && thread->liveness->outgrown) {
    thread->liveness->outgrown = false;
    thread->stale = true;
  }
  return thread->run_count > 0 ||
         wf_wrong_code(machine, WF_OBLIGATION_PROGRESS,
                       "endless loop: the retries never end");
}
