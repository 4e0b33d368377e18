// Applies the tables of opcodes, families and counter rules to one instruction.
#include "waits/counters.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static wf_counting flat_counting(const wf_device *device, wf_queues vector,
                                 wf_flat_space space) {
  // With tgsplit there is no LDS (AMDGPUUsage, Memory Model GFX90A).
  if (!vector || device->target.tgsplit)
    return (wf_counting){vector, vector};
  if (space == WF_FLAT_UNKNOWN)
    space = wf_rule_holds(device, WF_COUNTER_FLAT_IS_GLOBAL) ? WF_FLAT_GLOBAL
                                                             : WF_FLAT_EITHER;
  // It may leave early from the queue of the space that it does not reach.
  wf_queues both = vector | WF_IN(LDS);
  wf_queues reached = space == WF_FLAT_GLOBAL ? vector
                      : space == WF_FLAT_LDS
                          ? WF_IN(LDS) | (vector & WF_IN(VECTOR_ADDRESS))
                          : 0;
  return (wf_counting){
      reached ? reached : both,
      wf_rule_holds(device, WF_COUNTER_FLAT_COUNTS_IN_ORDER) ? both : reached};
}

wf_counting wf_counting_of(const wf_device *device,
                           const wf_instruction *instruction,
                           wf_flat_space space) {
  const wf_queues exports = WF_EXPORT_QUEUES | WF_IN(GDS) | WF_IN(GDS_DATA);
  wf_queues queues =
      wf_queues_of_traffic(device->target.family, wf_traffic_of(instruction));
  wf_counting counting = instruction->opcode->unit == WF_UNIT_FLAT
                             ? flat_counting(device, queues, space)
                             : (wf_counting){queues, queues};
  if (queues & exports && !wf_rule_holds(device, WF_COUNTER_EXPORTS_IN_ORDER))
    counting.ages &= ~exports;
  if (queues & WF_ADDRESS_QUEUES &&
      wf_rule_holds(device, WF_COUNTER_NEVER_REPLAYED))
    counting.joins &= ~WF_ADDRESS_QUEUES;
  if (queues & (WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE)) &&
      wf_rule_holds(device, WF_COUNTER_COPIES_NOT_REPLAYED))
    counting = (wf_counting){counting.joins & ~WF_ADDRESS_QUEUES,
                             counting.ages & ~WF_ADDRESS_QUEUES};
  return counting;
}

static wf_wait wait_for(wf_counter counter, int count) {
  assert(counter < WF_WAITABLE_COUNT && count >= 0 && count <= UINT8_MAX);
  wf_wait wait = {.counters = (uint16_t)(1 << counter)};
  wait.count[counter] = (uint8_t)count;
  return wait;
}

static wf_wait with_implied_xcnt(wf_wait wait) {
  static const wf_counter vector[] = {WF_LOADCNT, WF_STORECNT};
  for (int i = 0; i < WF_COUNT(vector); i++)
    if (wait.counters >> vector[i] & 1)
      wait = wf_both_waits(wait, wait_for(WF_XCNT, wait.count[vector[i]]));
  return wait;
}

// The reader leaves out a field of all ones, which never waits.
static wf_wait joint_wait(const wf_device *device, wf_wait wait) {
  static const wf_counter fields[] = {WF_VMCNT, WF_EXPCNT, WF_LGKMCNT};
  if (wf_rule_holds(device, WF_COUNTER_WAITCNT_AWAITS_ALL))
    return (wf_wait){.counters = (1 << WF_COUNTER_COUNT) - 1};
  if (!wf_rule_holds(device, WF_COUNTER_ALL_ONES_IS_A_BOUND))
    return wait;
  for (int i = 0; i < WF_COUNT(fields); i++)
    if (!(wait.counters >> fields[i] & 1)) {
      wait.counters |= (uint16_t)(1 << fields[i]);
      wait.count[fields[i]] =
          (uint8_t)wf_counter_limit(device->target.family, fields[i]);
    }
  return wait;
}

// With no wait_exp the field is 0.
static wf_wait interpolation_wait(wf_family family, const char *modifiers) {
  const char *field = modifiers ? strcasestr(modifiers, "wait_exp:") : NULL;
  long count = field ? strtol(strchr(field, ':') + 1, NULL, 0) : 0;
  return count >= 0 && count < wf_counter_limit(family, WF_EXPCNT)
             ? wait_for(WF_EXPCNT, (int)count)
             : (wf_wait){0};
}

static bool drains_xcnt(const wf_device *device, const wf_opcode_class *row) {
  if (row->control == WF_CONTROL_BRANCH)
    return wf_rule_holds(device, WF_COUNTER_BRANCHES_DRAIN_XCNT);
  return row->traits & WF_CLASS_DRAINS_XCNT &&
         wf_rule_holds(device, WF_COUNTER_JUMPS_DRAIN_XCNT);
}

wf_wait wf_awaited_by(const wf_device *device,
                      const wf_instruction *instruction) {
  const wf_opcode_class *row = wf_class_of(instruction->opcode);
  if (row->traits & WF_CLASS_JOINT_WAIT)
    return joint_wait(device, instruction->wait);
  if (row->meaning.shape == WF_SHAPE_WAIT)
    return wf_rule_holds(device, WF_COUNTER_WAITS_LOWER_XCNT)
               ? with_implied_xcnt(instruction->wait)
               : instruction->wait;
  if (row->traits & WF_CLASS_HAS_WAIT_EXP &&
      wf_rule_holds(device, WF_COUNTER_INTERPOLATION_WAITS))
    return interpolation_wait(device->target.family, instruction->modifiers);
  return drains_xcnt(device, row) ? wait_for(WF_XCNT, 0) : (wf_wait){0};
}

bool wf_makes_room(const wf_device *device, wf_queue queue, int younger) {
  wf_family family = device->target.family;
  wf_counter counter = wf_queue_counter(family, queue);
  bool stalls = wf_rule_holds(device, WF_COUNTER_FULL_STALLS) ||
                (counter == WF_EXPCNT &&
                 wf_rule_holds(device, WF_COUNTER_FULL_EXPCNT_STALLS)) ||
                (counter == WF_VA_VDST &&
                 wf_rule_holds(device, WF_COUNTER_FULL_VA_VDST_STALLS));
  return stalls && !wf_queue_rows[queue].unordered &&
         younger + 1 >= wf_counter_limit(family, counter);
}

bool wf_has_left(const wf_device *device, wf_queue queue, int younger,
                 wf_wait wait) {
  assert(younger >= 0);
  wf_counter counter = wf_queue_counter(device->target.family, queue);
  if (wf_queue_rows[queue].unordered)
    younger = 0;
  if (wait.counters >> counter & 1 && wait.count[counter] <= younger)
    return true;
  return younger > 0 && wf_makes_room(device, queue, younger - 1);
}

wf_wait wf_wait_to_leave(wf_family family, wf_queue queue, int younger) {
  wf_counter counter = wf_queue_counter(family, queue);
  int most = wf_counter_limit(family, counter) - 1; // All ones is no wait.
  assert(younger >= 0 && most >= 0);
  if (wf_queue_rows[queue].unordered)
    younger = 0;
  return wait_for(counter, younger < most ? younger : most);
}

wf_wait wf_both_waits(wf_wait a, wf_wait b) {
  for (wf_counter each = 0; each < WF_WAITABLE_COUNT; each++)
    if (b.counters >> each & 1 &&
        (!(a.counters >> each & 1) || b.count[each] < a.count[each]))
      a.count[each] = b.count[each];
  a.counters |= b.counters;
  return a;
}
