// A depth-first search through one thread's runs: the machine is saved at each
// read that has several values to try, and each run that ends joins its path.
#include "lane/explore.h"

#include "lane/access.h"
#include "lane/machine.h"
#include "lane/registers.h"
#include "lane/world.h"

#include <string.h>

enum { RUNS_BEFORE_IN_ORDER = 64, LOOPS_BEFORE_WATCHING = 32 };

static void save(wf_explorer *explorer, wf_snapshot *snapshot) {
  const wf_lane_machine *machine = &explorer->machine;
  int count = machine->state.register_count;
  if (snapshot->capacity < count) {
    snapshot->capacity = count + count / 4;
    snapshot->registers =
        WF_NEW(machine->arena, wf_lane_register, snapshot->capacity);
  }
  snapshot->state = machine->state;
  snapshot->progress = explorer->progress;
  memcpy(snapshot->registers, machine->registers,
         (size_t)count * sizeof(wf_lane_register));
}

static void restore(wf_explorer *explorer, const wf_snapshot *snapshot) {
  wf_lane_machine *machine = &explorer->machine;
  wf_undo_accesses(explorer, snapshot->state.step_count);
  machine->state = snapshot->state;
  machine->current = &machine->kernel->instructions[machine->state.next - 1];
  explorer->progress = snapshot->progress;
  memcpy(machine->registers, snapshot->registers,
         (size_t)machine->state.register_count * sizeof(wf_lane_register));
}

static bool same_register(wf_lane_register a, wf_lane_register b) {
  return a.bits == b.bits && a.known == b.known;
}

static bool is_back_at(const wf_lane_machine *machine,
                       const wf_snapshot *snapshot) {
  if (snapshot->state.next != machine->state.next ||
      snapshot->state.register_count != machine->state.register_count)
    return false;
  for (int i = 0; i < machine->state.register_count; i++) {
    wf_lane_register now = machine->registers[i], then = snapshot->registers[i];
    unsigned lanes = now.other_lanes == then.other_lanes ? 1 : WF_LANES;
    for (unsigned lane = 0; lane < lanes; lane++)
      if (!same_register(wf_read_lane(machine, now, lane),
                         wf_read_lane(machine, then, lane)))
        return false;
  }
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
    save(explorer, &explorer->loop);
    *accesses = 0;
  }
  return true;
}

static bool same_step(const wf_step *a, const wf_step *b) {
  return a->kind == b->kind && a->function == b->function &&
         a->instruction == b->instruction && a->cell == b->cell &&
         a->destination == b->destination && a->writes == b->writes &&
         a->inactive == b->inactive && a->second == b->second;
}

static wf_path *current_path(wf_explorer *explorer) {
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
                path->steps.count == count;
    for (int step = 0; same && step < count; step++)
      same = same_step(&path->steps.items[step], &machine->steps[step]);
    if (same)
      return path;
  }
  *WF_PUSH(machine->arena, &explorer->thread->path_hashes) = hash;
  wf_path *path = WF_PUSH(machine->arena, paths);
  *path = (wf_path){
      .steps = {WF_COPY(machine->arena, machine->steps, count), count, count}};
  return path;
}

static bool record_run(wf_explorer *explorer) {
  wf_lane_machine *machine = &explorer->machine;
  int thread = machine->kernel->thread, steps = machine->state.step_count;
  int first = machine->launch->first_slot[thread];
  int slot_count = machine->launch->first_slot[thread + 1] - first;
  if (++explorer->thread->run_count > WF_MAX_THREAD_RUNS)
    return wf_give_up(machine, "the thread has more than %d runs",
                      WF_MAX_THREAD_RUNS);
  uint32_t *read = WF_NEW(machine->arena, uint32_t, 2 * steps + slot_count);
  uint32_t *written = read + steps, *slots = written + steps;
  for (int i = 0; i < steps; i++)
    if (machine->steps[i].cell >= 0) {
      read[i] = explorer->read[i];
      written[i] = explorer->written[i];
    }
  for (int i = 0; i < slot_count; i++) {
    const wf_slot *slot = &machine->launch->slots.items[first + i];
    if (slot->kind == WF_SLOT_CHOICE)
      slots[i] = machine->choices >> slot->index & 1;
    else if (machine->state.reported[slot->index / 64] >> slot->index % 64 & 1)
      slots[i] = machine->state.outputs[slot->index];
    else
      return wf_wrong_code(machine, WF_OBLIGATION_OUTCOMES,
                           "missing output: the thread ends with no "
                           "'; out r%d REGISTER'",
                           slot->index);
  }
  explorer->work += steps;
  wf_path *path = current_path(explorer);
  *WF_PUSH(machine->arena, &path->runs) =
      (wf_lane_run){read, written, slots, NULL, NULL};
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

static void fork_run(wf_explorer *explorer, const wf_candidates *candidates,
                     bool own_cell) {
  wf_lane_machine *machine = &explorer->machine;
  if (candidates->overflowed || explorer->progress.forks == WF_MAX_FORKS) {
    wf_give_up(machine,
               "a read has over %d values, or a run over %d such reads",
               WF_MAX_VALUES, WF_MAX_FORKS);
    return;
  }
  wf_snapshot *snapshot = &explorer->forks[explorer->progress.forks++];
  save(explorer, snapshot);
  for (int i = 0; i < candidates->count && !must_stop(explorer); i++) {
    if (i > 0)
      restore(explorer, snapshot);
    explorer->progress.strayed |= own_cell && i > 0;
    if (wf_perform_access(explorer, candidate(candidates, i)))
      follow(explorer);
  }
}

// False when this line of the search is over.
static bool serve_access(wf_explorer *explorer) {
  const wf_pending_access *access = &explorer->machine.state.pending[0];
  if (access->step.kind == WF_STEP_STORE)
    return wf_perform_access(explorer, wf_known_word(0));
  if (explorer->machine.finding_lds) // every compare-and-swap succeeds
    return wf_perform_access(explorer, wf_known_word(access->expected.bits));
  wf_candidates candidates;
  bool own_cell = wf_list_candidates(explorer, &candidates);
  if (candidates.count == 1 ||
      (own_cell && explorer->thread->in_order && explorer->progress.strayed))
    return wf_perform_access(explorer, candidate(&candidates, 0));
  fork_run(explorer, &candidates, own_cell);
  return false;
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
      record_run(explorer);
    goes_on = pause == WF_PAUSE_ACCESS ? serve_access(explorer)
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
    return false;
  if (must_stop(explorer))
    thread->in_order = thread->stale = true;
  return thread->run_count > 0 ||
         wf_wrong_code(machine, WF_OBLIGATION_PROGRESS,
                       "endless loop: the retries never end");
}
