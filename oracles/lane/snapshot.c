#include "lane/snapshot.h"

#include "lane/access.h"
#include "lane/registers.h"

#include <assert.h>
#include <string.h>

static size_t size_of_outputs(const wf_lane_machine *machine) {
  const uint64_t *reported = machine->state.reported;
  static_assert(WF_MAX_OUTPUTS == 128, "two words say which are reported");
  return reported[0] | reported[1]
             ? machine->kernel->lanes * sizeof *machine->outputs
             : 0;
}

void wf_save_run(wf_explorer *explorer, wf_snapshot *snapshot) {
  const wf_lane_machine *machine = &explorer->machine;
  int count = machine->state.register_count;
  if (snapshot->capacity < count) {
    snapshot->capacity = count + count / 4;
    snapshot->registers =
        WF_NEW(machine->arena, wf_lane_register, snapshot->capacity);
    snapshot->settled = NULL;
  }
  snapshot->state = machine->state;
  snapshot->progress = explorer->progress;
  memcpy(snapshot->registers, machine->registers,
         (size_t)count * sizeof(wf_lane_register));
  memcpy(snapshot->pending, machine->pending,
         (size_t)machine->state.pending_count * sizeof(wf_pending_access));
  memcpy(snapshot->outputs, machine->outputs, size_of_outputs(machine));
  if (!machine->liveness)
    return;
  if (!snapshot->settled)
    snapshot->settled = WF_NEW(machine->arena, uint16_t, snapshot->capacity);
  memcpy(snapshot->settled, machine->liveness->settled,
         (size_t)count * sizeof(uint16_t));
}

void wf_restore_run(wf_explorer *explorer, const wf_snapshot *snapshot) {
  wf_lane_machine *machine = &explorer->machine;
  size_t count = (size_t)snapshot->state.register_count;
  if (machine->liveness) {
    uint16_t *settled = machine->liveness->settled;
    memset(settled, 0, (size_t)machine->state.register_count * sizeof *settled);
    memcpy(settled, snapshot->settled, count * sizeof *settled);
  }
  wf_undo_accesses(explorer, snapshot->state.step_count);
  machine->state = snapshot->state;
  machine->current = &machine->kernel->instructions[machine->state.next - 1];
  explorer->progress = snapshot->progress;
  memcpy(machine->registers, snapshot->registers,
         count * sizeof(wf_lane_register));
  memcpy(machine->pending, snapshot->pending,
         (size_t)machine->state.pending_count * sizeof(wf_pending_access));
  memcpy(machine->outputs, snapshot->outputs, size_of_outputs(machine));
}

bool wf_same_register(const wf_lane_machine *machine, wf_lane_register a,
                      wf_lane_register b) {
  unsigned lanes = a.other_lanes == b.other_lanes ? 1 : WF_LANES;
  for (unsigned lane = 0; lane < lanes; lane++) {
    wf_lane_register first = wf_read_lane(machine, a, lane),
                     second = wf_read_lane(machine, b, lane);
    if (first.bits != second.bits || first.known != second.known)
      return false;
  }
  return true;
}
