// Which values a read tries, and what an access does with the one that it gets.
//
// A read of a location that others write tries the initial value, their values,
// the run's earlier writes and the thread's later constant ones. If only this
// thread writes it, the read tries the last write alone, since a wave's vector
// and LDS accesses to one address stay in order. Scalar loads, image reads and
// the writes of a DMA do not, so they bring the other values back.
//
// A thread with too many runs becomes frugal: it relies on that order for every
// location, and strays from the last write of a location of its own at most
// once in a run.
#include "lane/explore.h"

static const wf_pending_access *pending(const wf_explorer *explorer) {
  return &explorer->machine.state.pending[0];
}

static bool others_write(const wf_explorer *explorer, int location) {
  const wf_value_sets *sets = &explorer->sets;
  int thread = explorer->thread->kernel.thread;
  for (int i = 0; i < sets->of[location].count; i++) {
    int writer = sets->of[location].items[i].thread;
    if (writer != thread &&
        wf_share_location(sets->program, location, thread, writer))
      return true;
  }
  return false;
}

bool wf_list_candidates(const wf_explorer *explorer,
                        wf_candidates *candidates) {
  const wf_lane_machine *machine = &explorer->machine;
  const wf_pending_access *access = pending(explorer);
  int location = access->step.location, thread = machine->kernel->thread;
  bool shared = others_write(explorer, location);
  bool any_order =
      access->bypasses_queue || (shared && !explorer->thread->frugal);
  candidates->count = 0;
  candidates->overflowed = false;

  bool hidden = false; // by a write that stays ahead of this read
  for (int step = explorer->progress.last_write[location]; step >= 0;
       step = explorer->previous_write[step]) {
    bool by_dma = machine->steps[step].kind == WF_STEP_DMA;
    if (!hidden || by_dma)
      wf_add_candidate(candidates, explorer->written[step],
                       explorer->history[step]);
    hidden |= !any_order && !by_dma;
  }
  if (!hidden)
    wf_add_candidate(candidates,
                     machine->program->locations.items[location].initial,
                     (wf_history){0});

  for (int i = 0; i < explorer->sets.of[location].count; i++) {
    const wf_written *write = &explorer->sets.of[location].items[i];
    bool visible = write->thread != thread
                       ? wf_share_location(machine->program, location, thread,
                                           write->thread)
                       : write->last_step > machine->state.step_count &&
                             (access->bypasses_queue || write->by_dma ||
                              (any_order && !write->history.computed));
    if (visible)
      wf_add_candidate(candidates, write->value, write->history);
  }
  return !shared;
}

// Counts a computed write. False if its chain is too long to be real.
static bool extend_chain(wf_explorer *explorer, int location,
                         wf_history *history) {
  wf_value_sets *sets = &explorer->sets;
  int group = sets->group[location];
  int *most = &sets->computed[explorer->thread->kernel.thread][group];
  if (++explorer->progress.computed[group] > *most) {
    ++*most;
    sets->longest[group]++;
    for (int t = 0; t < sets->program->threads.count; t++)
      explorer->threads[t].stale |= explorer->threads[t].cut_chain;
  }
  if (history->chain[group] < UINT8_MAX)
    history->chain[group]++;
  if (history->chain[group] <= sets->longest[group])
    return true;
  explorer->thread->cut_chain = true;
  return false;
}

static void spread_news(wf_explorer *explorer, int location, wf_news news,
                        const wf_written *write) {
  const wf_program *program = explorer->sets.program;
  const wf_progress *progress = &explorer->progress;
  if (progress->read_past_queue >> location & 1 ||
      (progress->read >> location & 1 &&
       (write->by_dma ||
        (!write->history.computed && !explorer->thread->frugal &&
         others_write(explorer, location)))))
    explorer->thread->stale = true;
  for (int t = 0; news == WF_NEWS_FOR_ALL && t < program->threads.count; t++)
    if (t != write->thread && explorer->threads[t].read >> location & 1 &&
        wf_share_location(program, location, t, write->thread))
      explorer->threads[t].stale = true;
}

static bool write_location(wf_explorer *explorer, int location, int step,
                           wf_word value) {
  if (value.history.computed &&
      !extend_chain(explorer, location, &value.history))
    return false;
  wf_written write = {
      .value = (uint32_t)value.bits,
      .history = value.history,
      .thread = explorer->thread->kernel.thread,
      .last_step = step,
      .by_dma = explorer->machine.steps[step].kind == WF_STEP_DMA,
  };
  explorer->written[step] = write.value;
  explorer->history[step] = write.history;
  explorer->previous_write[step] = explorer->progress.last_write[location];
  explorer->progress.last_write[location] = (int16_t)step;
  explorer->progress.failed_swaps = 0;
  wf_news news = wf_note_write(&explorer->sets, location, write);
  if (news != WF_NO_NEWS)
    spread_news(explorer, location, news, &write);
  return true;
}

// An atomicrmw may become a loop around a compare-and-swap. A failed try only
// reads, so of several in a row all but the last can be left out of an
// execution, and one is enough to follow. Failures of the source's own cmpxchg
// statements come on top of that.
static bool is_needless_retry(wf_explorer *explorer, int location) {
  if (++explorer->progress.failed_swaps < 2)
    return false;
  const wf_thread *thread =
      &explorer->sets.program->threads.items[explorer->thread->kernel.thread];
  double trips[WF_MAX_NESTING + 2] = {1}, own_failures = 0;
  int depth = 0;
  bool has_rmw = false;
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    wf_operation operation = statement->operation;
    if (operation == WF_IF || operation == WF_IF_CHOICE ||
        operation == WF_REPEAT) {
      trips[depth + 1] =
          trips[depth] * (operation == WF_REPEAT ? statement->count : 1);
      depth++;
    }
    depth -= operation == WF_END;
    own_failures += operation == WF_CMPXCHG ? trips[depth] : 0;
    has_rmw |= operation == WF_ATOMICRMW && statement->location == location;
  }
  return has_rmw && explorer->progress.failed_swaps > own_failures + 1;
}

static wf_word value_written(const wf_pending_access *access, wf_word read) {
  const wf_meaning *meaning = access->meaning;
  if (access->step.kind == WF_STEP_DMA)
    return read;
  if (meaning->shape != WF_SHAPE_ATOMIC)
    return access->data;
  if (meaning->traits & WF_TRAIT_SWAPPED)
    return wf_compute(meaning->first, meaning->type, access->data, read);
  return wf_compute(meaning->first, meaning->type, read, access->data);
}

bool wf_perform_access(wf_explorer *explorer, wf_word read) {
  wf_lane_machine *machine = &explorer->machine;
  wf_pending_access access = *pending(explorer);
  machine->state.pending[0] = machine->state.pending[1];
  machine->state.pending_count--;
  if (access.result >= 0)
    wf_set_cell(&machine->cells[access.result], read);
  if (machine->scouting)
    return true;

  wf_step *step = &access.step;
  bool fails = access.meaning->shape == WF_SHAPE_COMPARE_SWAP &&
               read.bits != access.expected.bits;
  step->writes = step->kind != WF_STEP_LOAD && !fails;
  int index = machine->state.step_count;
  if (!wf_add_step(machine, *step))
    return false;
  explorer->read[index] = (uint32_t)read.bits;
  explorer->written[index] = 0;
  int target = step->kind == WF_STEP_DMA ? step->destination : step->location;
  bool goes_on = step->writes
                     ? write_location(explorer, target, index,
                                      value_written(&access, read))
                     : !fails || !is_needless_retry(explorer, step->location);
  if (step->kind != WF_STEP_STORE) {
    uint64_t bit = UINT64_C(1) << step->location;
    explorer->thread->read |= bit;
    explorer->progress.read |= bit;
    explorer->progress.read_past_queue |= access.bypasses_queue ? bit : 0;
  }
  return goes_on;
}
