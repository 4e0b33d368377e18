#include "lane/spinning.h"

#include "lane/snapshot.h"

#include <string.h>

// That a spin loop may take, beside its idle ones.
enum { USEFUL_TRIPS = 5 };

// Counted loops around a spin loop start it anew, and one over the lanes may
// stand for an update.
void wf_prepare_spinning(wf_explorer *explorer) {
  wf_explored_thread *thread = explorer->thread;
  const wf_launch *launch = explorer->machine.launch;
  int number = thread->kernel.thread;
  double runs = 1;
  for (int n = 0; n < launch->graph->threads.items[number].nodes.count; n++) {
    double of_node = wf_most_runs(launch, (wf_node_site){number, n});
    runs = of_node > runs ? of_node : runs;
  }
  thread->most_trips = (int)runs * (int)thread->kernel.lanes + USEFUL_TRIPS;
  thread->own_failures *= thread->most_trips;
  thread->liveness = WF_NEW(explorer->machine.arena, wf_liveness, 1);
  thread->liveness->loops =
      WF_NEW(explorer->machine.arena, wf_loop_liveness, thread->kernel.loops);
}

static bool has_effect(const wf_explorer *explorer, int index) {
  const wf_step *step = &explorer->machine.steps[index];
  return step->kind == WF_STEP_SIGNAL || step->kind == WF_STEP_LEAVE ||
         (step->writes && (step->kind != WF_STEP_ATOMIC ||
                           explorer->read[index] != explorer->written[index]));
}

static bool is_unchanged(const wf_lane_machine *machine,
                         const wf_checkpoint *then, const bool *live) {
  for (int i = 0; i < machine->state.register_count; i++)
    if (live[i] &&
        !wf_same_register(machine, machine->registers[i],
                          i < then->register_count ? then->registers[i]
                                                   : (wf_lane_register){0}))
      return false;
  return true;
}

static void add_checkpoint(wf_explorer *explorer, int loop) {
  wf_lane_machine *machine = &explorer->machine;
  machine->liveness->loop_of[machine->state.checkpoints] = loop;
  wf_checkpoint *now = &explorer->checkpoints[machine->state.checkpoints++];
  now->register_count = machine->state.register_count;
  now->step_count = machine->state.step_count;
  if (now->capacity < now->register_count) {
    now->capacity = now->register_count;
    now->registers = WF_NEW(machine->arena, wf_lane_register, now->capacity);
  }
  memcpy(now->registers, machine->registers,
         (size_t)now->register_count * sizeof(wf_lane_register));
}

// The run would go on to read what is live here.
static void rely_on(wf_lane_machine *machine, wf_loop_liveness *loop) {
  for (int i = 0; i < machine->state.register_count; i++)
    if (loop->live[i])
      wf_note_use(machine, i, true);
  loop->relied_on = true;
}

wf_trip wf_end_trip(wf_explorer *explorer, int *start) {
  wf_lane_machine *machine = &explorer->machine;
  int number = machine->kernel->instructions[machine->state.next].loop - 1;
  wf_loop_liveness *loop = &machine->liveness->loops[number];
  int quiet_since = machine->state.step_count, trips = 0;
  while (quiet_since > 0 && !has_effect(explorer, quiet_since - 1))
    quiet_since--;
  for (int i = machine->state.checkpoints - 1; i >= 0; i--) {
    const wf_checkpoint *then = &explorer->checkpoints[i];
    if (machine->liveness->loop_of[i] != number)
      continue;
    trips++;
    if (then->step_count >= quiet_since &&
        is_unchanged(machine, then, loop->live)) {
      rely_on(machine, loop);
      *start = then->step_count;
      return WF_TRIP_IDLE;
    }
  }
  if (trips >= explorer->thread->most_trips ||
      machine->state.checkpoints == WF_MAX_CHECKPOINTS)
    return WF_TRIP_TOO_MANY;
  add_checkpoint(explorer, number);
  return WF_TRIP_USEFUL;
}
