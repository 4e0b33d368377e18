// Which values a read tries, and what an access does with the one that it gets.
//
// A read of a cell that others write tries the initial value, their values,
// the run's earlier writes and the thread's later constant ones. If only this
// thread writes it, the read tries the last write alone, since a wave's vector
// and LDS accesses to one address stay in order. Scalar loads, image reads and
// the writes of a DMA do not, so they bring the other values back.
//
// A thread with too many runs goes in order: it relies on that order for
// every cell, and strays from the last write of a cell of its own at most once
// in a run.
#include "lane/access.h"

#include "lane/registers.h"

static const wf_pending_access *pending(const wf_explorer *explorer) {
  return &explorer->machine.pending[explorer->machine.state.served];
}

static bool others_write(const wf_explorer *explorer, int cell) {
  const wf_value_sets *sets = &explorer->sets;
  int thread = explorer->thread->kernel.thread;
  for (int i = 0; i < sets->of[cell].writes.count; i++) {
    if (sets->of[cell].writes.items[i].thread != thread)
      return true;
  }
  return false;
}

bool wf_list_candidates(const wf_explorer *explorer,
                        wf_candidates *candidates) {
  const wf_lane_machine *machine = &explorer->machine;
  const wf_pending_access *access = pending(explorer);
  int cell = access->step.cell, thread = machine->kernel->thread;
  bool shared = others_write(explorer, cell);
  bool any_order =
      access->bypasses_queue || (shared && !explorer->thread->in_order);
  candidates->count = 0;
  candidates->overflowed = false;

  bool hidden = false; // by a write that stays ahead of this read
  for (int step = explorer->cells[cell].last_write - 1; step >= 0;
       step = explorer->previous_write[step] - 1) {
    bool by_dma = machine->steps[step].kind == WF_STEP_DMA;
    if (!hidden || by_dma)
      wf_add_candidate(candidates, explorer->written[step],
                       explorer->history[step]);
    hidden |= !any_order && !by_dma;
  }
  if (!hidden)
    wf_add_candidate(candidates, wf_initial_value(machine->launch, cell),
                     (wf_history){0});

  for (int i = 0; i < explorer->sets.of[cell].writes.count; i++) {
    const wf_written *write = &explorer->sets.of[cell].writes.items[i];
    bool visible = write->thread != thread ||
                   (write->last_step > machine->state.step_count &&
                    (access->bypasses_queue || write->by_dma ||
                     (any_order && !write->history.computed)));
    if (visible)
      wf_add_candidate(candidates, write->value, write->history);
  }
  return !shared;
}

// Counts a computed write. False if its chain is too long to be real.
static bool extend_chain(wf_explorer *explorer, int cell, wf_history *history) {
  wf_value_sets *sets = &explorer->sets;
  int group = sets->of[cell].group;
  int *most = &sets->computed[explorer->thread->kernel.thread][group];
  if (++explorer->progress.computed[group] > *most) {
    ++*most;
    sets->longest[group]++;
    for (int t = 0; t < explorer->machine.launch->thread_count; t++)
      explorer->threads[t].stale |= explorer->threads[t].cut_chain;
  }
  if (history->chain[group] < UINT8_MAX)
    history->chain[group]++;
  if (history->chain[group] <= sets->longest[group])
    return true;
  explorer->thread->cut_chain = true;
  return false;
}

static void spread_news(wf_explorer *explorer, int cell, wf_news news,
                        const wf_written *write) {
  if (explorer->cells[cell].first_read_past_queue ||
      (explorer->cells[cell].first_read &&
       (write->by_dma ||
        (!write->history.computed && !explorer->thread->in_order &&
         others_write(explorer, cell)))))
    explorer->thread->stale = true;
  for (int t = 0;
       news == WF_NEWS_FOR_ALL && t < explorer->machine.launch->thread_count;
       t++)
    if (t != write->thread && explorer->threads[t].read[cell])
      explorer->threads[t].stale = true;
}

static bool write_location(wf_explorer *explorer, int cell, int step,
                           wf_word value) {
  if (value.history.computed && !extend_chain(explorer, cell, &value.history))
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
  explorer->cells[cell].last_write = step + 1;
  explorer->progress.failed_swaps = 0;
  wf_news news = wf_note_write(&explorer->sets, cell, write);
  if (news != WF_NO_NEWS)
    spread_news(explorer, cell, news, &write);
  return true;
}

// An atomicrmw may become a loop around a compare-and-swap. A failed try only
// reads, so of several in a row all but the last can be left out of an
// execution, and one is enough to follow. Failures of the source's own cmpxchg
// statements come on top of that.
static bool is_needless_retry(wf_explorer *explorer, int cell) {
  if (++explorer->progress.failed_swaps <=
      (explorer->thread->own_failures + 1) * explorer->thread->kernel.lanes)
    return false;
  const wf_launch *launch = explorer->machine.launch;
  int number = explorer->thread->kernel.thread;
  const wf_graph_thread *thread = &launch->graph->threads.items[number];
  for (int i = 0; i < thread->nodes.count; i++)
    if (thread->nodes.items[i].kind == WF_NODE_UPDATE &&
        wf_may_access_cell(launch, number, &thread->nodes.items[i], cell))
      return true;
  return false;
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

void wf_deliver_read(wf_lane_machine *machine, const wf_pending_access *access,
                     wf_word read) {
  if (access->bits) {
    wf_history history = read.history;
    read = wf_extract_field(
        (wf_type){32, access->meaning->traits & WF_TRAIT_EXTENDS_SIGN}, read,
        wf_known_word(access->shift), wf_known_word(access->bits));
    read.history = history;
  }
  for (unsigned left = 1U << access->step.lane | access->more_lanes; left;
       left &= left - 1)
    wf_fill_register(machine, access->result, (unsigned)__builtin_ctz(left),
                     access->half, read);
}

// Whether another thread may write other bytes of the cell than this access.
static bool has_other_widths(const wf_explorer *explorer,
                             const wf_pending_access *access) {
  const wf_launch *launch = explorer->machine.launch;
  int cell = access->step.cell;
  for (int t = 0; t < launch->thread_count; t++) {
    const wf_graph_thread *thread = &launch->graph->threads.items[t];
    for (const wf_node *node = thread->nodes.items;
         t != explorer->thread->kernel.thread &&
         node < thread->nodes.items + thread->nodes.count;
         node++)
      if (node->kind == WF_NODE_COPY
              ? wf_cell_at(launch, t, node->destination) == cell
              : wf_node_writes(node) &&
                    wf_may_access_cell(launch, t, node, cell) &&
                    (access->shift || 8 * node->address.width != access->bits))
        return true;
  }
  return false;
}

// The other bytes are those that the wave last wrote, as in graph/graph.h.
static bool widen_store(wf_explorer *explorer, wf_pending_access *access) {
  int cell = access->step.cell, last = explorer->cells[cell].last_write - 1;
  if (has_other_widths(explorer, access))
    return wf_give_up(&explorer->machine,
                      "threads write one word at different widths");
  uint32_t old = last < 0 ? wf_initial_value(explorer->machine.launch, cell)
                          : explorer->written[last];
  uint64_t mask = wf_low_bits(access->bits) << access->shift;
  access->data.bits = (old & ~mask) | access->data.bits << access->shift;
  return true;
}

bool wf_perform_access(wf_explorer *explorer, wf_word read) {
  wf_lane_machine *machine = &explorer->machine;
  wf_pending_access access = *pending(explorer);
  access.step.second = machine->state.served++ > 0;
  if (access.result >= 0)
    wf_deliver_read(machine, &access, read);
  if (machine->finding_lds)
    return true;
  if (access.bits && access.step.kind == WF_STEP_STORE &&
      !widen_store(explorer, &access))
    return false;
  wf_step *step = &access.step;
  bool fails = access.meaning->shape == WF_SHAPE_COMPARE_SWAP &&
               read.bits != access.expected.bits;
  step->writes = step->kind != WF_STEP_LOAD && !fails;
  int index = machine->state.step_count;
  if (!wf_add_step(machine, *step))
    return false;
  explorer->read[index] = (uint32_t)read.bits;
  explorer->written[index] = 0;
  explorer->open[index] = false;
  int target = step->kind == WF_STEP_DMA ? step->destination : step->cell;
  explorer->previous_write[index] = explorer->cells[target].last_write;
  bool goes_on = step->writes
                     ? write_location(explorer, target, index,
                                      value_written(&access, read))
                     : !fails || !is_needless_retry(explorer, step->cell);
  if (step->kind != WF_STEP_STORE) {
    wf_cell_history *history = &explorer->cells[step->cell];
    explorer->thread->read[step->cell] = true;
    if (!history->first_read)
      history->first_read = index + 1;
    if (!history->first_read_past_queue && access.bypasses_queue)
      history->first_read_past_queue = index + 1;
  }
  return goes_on;
}

void wf_undo_accesses(wf_explorer *explorer, int first_step) {
  const wf_lane_machine *machine = &explorer->machine;
  for (int i = machine->state.step_count - 1; i >= first_step; i--) {
    const wf_step *step = &machine->steps[i];
    if (step->cell == WF_NO_CELL)
      continue;
    int target = step->kind == WF_STEP_DMA ? step->destination : step->cell;
    explorer->cells[target].last_write = explorer->previous_write[i];
    wf_cell_history *history = &explorer->cells[step->cell];
    if (history->first_read > i)
      history->first_read = 0;
    if (history->first_read_past_queue > i)
      history->first_read_past_queue = 0;
  }
}
