// Decoding steps into events. Each instruction joins some of the counters'
// queues; a wait empties them down to its counts, and whatever has then left
// all its queues is done by the next event.
#include "hardware/events.h"

#include <string.h>

typedef struct in_flight {
  int event;
  wf_queues queues;
  int age[WF_QUEUE_COUNT]; // of each queue, just after the event joined it
} in_flight;

typedef struct decoder {
  wf_arena *arena;
  const wf_traced_launch *subject;
  const wf_edits *edits;
  wf_events *out;
  int thread;
  int first; // event of the current instruction, or WF_NO_EVENT
  int signals[WF_MAX_BARRIERS], leaves[WF_MAX_BARRIERS];
  int age[WF_QUEUE_COUNT]; // how many instructions have joined each
  WF_LIST(in_flight) pending;
  const char *reason;
} decoder;

static wf_queue first_queue(wf_queues queues) {
  return (wf_queue)__builtin_ctz(queues);
}

// Even with no wait, a full counter forces its oldest access out.
static void apply_wait(decoder *d, wf_wait wait) {
  const wf_device *device = &d->subject->machine.device;
  int kept = 0;
  for (int i = 0; i < d->pending.count; i++) {
    in_flight *flight = &d->pending.items[i];
    for (wf_queues left = flight->queues; left; left &= left - 1) {
      wf_queue queue = first_queue(left);
      if (wf_has_left(device, queue, d->age[queue] - flight->age[queue], wait))
        flight->queues &= ~(1U << queue);
    }
    if (!flight->queues)
      d->out->events.items[flight->event].done = d->out->events.count;
    else if (kept++ != i)
      d->pending.items[kept - 1] = *flight;
  }
  d->pending.count = kept;
}

static int add_access(decoder *d, int cell, bool writes) {
  *WF_PUSH(d->arena, &d->out->accesses) =
      (wf_cell_access){.event = d->out->events.count,
                       .cell = cell,
                       .writes = writes,
                       .lds = wf_is_local_cell(d->subject->launch, cell)};
  return d->out->accesses.count - 1;
}

static void describe_access(decoder *d, const wf_step *step,
                            const wf_instruction *instruction,
                            wf_event *event) {
  const wf_machine *machine = &d->subject->machine;
  if (step->kind != WF_STEP_STORE)
    event->read = add_access(d, step->cell, false);
  if (step->writes)
    event->write = add_access(d, wf_written_cell(step), true);
  bool from_lds = wf_is_local_cell(d->subject->launch, step->cell);
  event->lds = from_lds && step->kind != WF_STEP_DMA;
  event->scalar = instruction->opcode->unit == WF_UNIT_SMEM;
  event->flat = instruction->opcode->unit == WF_UNIT_FLAT;
  if (step->kind == WF_STEP_STORE) {
    event->kind = WF_EVENT_STORE;
    event->level = wf_store_level(machine, instruction);
  } else if (step->kind == WF_STEP_ATOMIC) {
    event->kind = WF_EVENT_ATOMIC;
    event->level = wf_atomic_level(machine, instruction);
  } else {
    event->kind = step->kind == WF_STEP_DMA ? WF_EVENT_DMA : WF_EVENT_LOAD;
    event->level = from_lds && !event->lds
                       ? wf_store_level(machine, instruction)
                       : wf_load_level(machine, instruction);
  }
}

static void describe_barrier(decoder *d, const wf_step *step, wf_event *event) {
  bool signals = step->kind == WF_STEP_SIGNAL;
  event->kind = signals ? WF_EVENT_SIGNAL : WF_EVENT_LEAVE;
  event->barrier = step->barrier;
  event->phase = (signals ? d->signals : d->leaves)[step->barrier]++;
  wf_scope scope =
      step->barrier == WF_CLUSTER_BARRIER ? WF_CLUSTER : WF_WORKGROUP;
  while (!wf_scope_includes(d->subject->launch, scope, d->thread, event->party))
    event->party++;
}

// False if the step is no event.
static bool describe_step(decoder *d, const wf_step *step,
                          const wf_instruction *instruction, wf_event *event) {
  switch (step->kind) {
  case WF_STEP_PRIVATE:
  case WF_STEP_WAIT:
    return false;
  case WF_STEP_SIGNAL:
  case WF_STEP_LEAVE:
    describe_barrier(d, step, event);
    return true;
  case WF_STEP_CACHE:
    event->kind = WF_EVENT_CACHE;
    if (!wf_cache_action_of(&d->subject->machine, instruction, &event->action))
      d->reason =
          wf_format(d->arena, "P%d: the model has no meaning for %s on %s",
                    d->thread, instruction->opcode->name,
                    d->subject->machine.device.target.processor);
    event->scalar = event->action.scalar;
    return true;
  case WF_STEP_LOAD:
  case WF_STEP_STORE:
  case WF_STEP_ATOMIC:
  case WF_STEP_DMA:
    break;
  }
  describe_access(d, step, instruction, event);
  return true;
}

static void decode_step(decoder *d, const wf_step *step, int index,
                        const wf_instruction *instruction) {
  const wf_device *device = &d->subject->machine.device;
  if (!step->second)
    d->first = WF_NO_EVENT;
  if (d->pending.count && !step->second)
    apply_wait(d, wf_awaited_by(device, instruction));
  if (step->kind == WF_STEP_WAIT)
    return;
  wf_event event = {.thread = d->thread,

                    .place = {d->thread, step->function, step->instruction},
                    .step = index,
                    .done = WF_NO_EVENT,
                    .lane = step->lane,
                    .untorn = step->untorn,
                    .read = -1,
                    .write = -1};
  bool is_event = describe_step(d, step, instruction, &event);
  wf_counting counting = wf_counting_of(
      device, instruction, event.lds ? WF_FLAT_LDS : WF_FLAT_GLOBAL);
  for (wf_queues ages = step->second ? 0 : counting.ages; ages;
       ages &= ages - 1)
    d->age[first_queue(ages)]++;
  if (!is_event)
    return;
  if (d->first == WF_NO_EVENT)
    d->first = d->out->events.count;
  event.first = d->first;
  for (int i = 0; i < d->pending.count; i++)
    if (d->pending.items[i].event < event.first)
      event.in_flight |= d->pending.items[i].queues;
  wf_queues queues = counting.joins & WF_COMPLETION_QUEUES;
  if (queues) {
    // A flat access may be on two counters; it is named by its own space's.
    wf_queues own = event.lds ? queues & 1U << WF_QUEUE_LDS : queues;
    event.counter = wf_queue_counter(device->target.family,
                                     first_queue(own ? own : queues));
    in_flight *flight = WF_PUSH(d->arena, &d->pending);
    flight->event = d->out->events.count;
    flight->queues = queues;
    memcpy(flight->age, d->age, sizeof d->age);
  }
  *WF_PUSH(d->arena, &d->out->events) = event;
}

// Decodes what the edits insert before the step, and gives its instruction.
static const wf_instruction *apply_edits(decoder *d, const wf_step *step,
                                         bool starts_instruction) {
  wf_place place = {d->thread, step->function, step->instruction};
  const wf_instruction *instruction =
      wf_placed_instruction(d->subject->threads, place);
  for (int i = 0; i < d->edits->count; i++) {
    const wf_edit *edit = &d->edits->items[i];
    if (!wf_same_place(edit->place, place))
      continue;
    wf_step inserted = {.kind = edit->instruction.opcode->unit == WF_UNIT_WAIT
                                    ? WF_STEP_WAIT
                                    : WF_STEP_CACHE,
                        .function = step->function,
                        .instruction = step->instruction};
    if (edit->kind == WF_EDIT_REPLACE)
      instruction = &edit->instruction;
    else if (starts_instruction)
      decode_step(d, &inserted, -1, &edit->instruction);
  }
  return instruction;
}

static void decode_path(decoder *d, const wf_path *path) {
  int first_event = d->out->events.count;
  for (int i = 0; i < path->steps.count; i++) {
    const wf_step *step = &path->steps.items[i];
    bool whole_barrier = step->kind == WF_STEP_LEAVE && i > 0 &&
                         step[-1].kind == WF_STEP_SIGNAL &&
                         step[-1].instruction == step->instruction;
    decode_step(d, step, i,
                apply_edits(d, step, !step->second && !whole_barrier));
  }
  wf_event *events = d->out->events.items;
  for (int e = d->out->events.count - 1, next = WF_NO_EVENT; e >= first_event;
       e--) {
    events[e].next = next;
    next = events[e].first == e ? e : next;
    // A wait that no event follows orders nothing.
    if (events[e].done == d->out->events.count)
      events[e].done = WF_NO_EVENT;
  }
}

bool wf_decode_events(wf_arena *arena, const wf_traced_launch *subject,
                      const int *paths, const wf_edits *edits,
                      wf_events *events, const char **reason) {
  *events = (wf_events){0};
  decoder d = {0};
  for (int t = 0; t < subject->launch->thread_count && !d.reason; t++) {
    d = (decoder){.arena = arena,
                  .subject = subject,
                  .edits = edits,
                  .out = events,
                  .thread = t,
                  .pending = {d.pending.items, 0, d.pending.capacity}};
    decode_path(&d, &subject->traces->threads[t].items[paths[t]]);
  }
  *reason = d.reason;
  return !d.reason;
}
