// What an instruction counts on is the wait checker's account.
#include "differential/precise.h"

#include "differential/cost.h"
#include "waits/counters.h"

// The index of the next instruction that does more than wait.
static int skip_waits(const wf_instructions *list, int index, wf_wait *wait) {
  for (; index < list->count; index++) {
    wf_unit unit = list->items[index].opcode->unit;
    if (unit == WF_UNIT_WAIT)
      *wait = wf_both_waits(*wait, list->items[index].wait);
    else if (unit != WF_UNIT_LABEL && unit != WF_UNIT_MARKER)
      break;
  }
  return index;
}

static wf_imprecision check_access(const wf_device *device,
                                   const wf_instructions *list, int index) {
  wf_wait wait = {0};
  int next = skip_waits(list, index + 1, &wait);
  wf_queues pending =
      wf_counting_of(device, &list->items[index], WF_FLAT_UNKNOWN).joins &
      WF_COMPLETION_QUEUES;
  for (wf_queue queue = 0; pending >> queue; queue++)
    if (pending >> queue & 1 && !wf_has_left(device, queue, 0, wait))
      return (wf_imprecision){list, index, next,
                              wf_queue_counter(device->target.family, queue)};
  return (wf_imprecision){0};
}

wf_imprecision wf_find_imprecision(const wf_target *target,
                                   const wf_code *code) {
  wf_device device = wf_describe_device(target, (wf_assumptions){0});
  wf_imprecision found = {0};
  for (int function = 0; function < code->count; function++) {
    const wf_instructions *list = &code->functions[function].instructions;
    for (int i = 0; i < list->count && !found.list; i++)
      if (wf_is_memory_access(&list->items[i]))
        found = check_access(&device, list, i);
  }
  return found;
}
