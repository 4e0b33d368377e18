// The counter rules. "MM" is the Memory Model section of AMDGPUUsage, "#N" a
// pull request of llvm-project. What only llc is seen to rely on is a named
// assumption.
#include "waits/counters.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  wf_counter before_gfx12, from_gfx12;
  bool unordered;
} queues[WF_QUEUE_COUNT] = {
    [WF_QUEUE_LOAD] = {WF_VMCNT, WF_LOADCNT, false},
    [WF_QUEUE_STORE] = {WF_VSCNT, WF_STORECNT, false},
    [WF_QUEUE_SAMPLE] = {WF_SAMPLECNT, WF_SAMPLECNT, false},
    [WF_QUEUE_BVH] = {WF_BVHCNT, WF_BVHCNT, false},
    [WF_QUEUE_LDS] = {WF_LGKMCNT, WF_DSCNT, false},
    [WF_QUEUE_GDS] = {WF_LGKMCNT, WF_DSCNT, false},
    [WF_QUEUE_SCALAR] = {WF_LGKMCNT, WF_KMCNT, true}, // #145566
    [WF_QUEUE_PARAMETER_LOAD] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_ASYNC_LOAD] = {WF_ASYNCCNT, WF_ASYNCCNT, false},
    [WF_QUEUE_ASYNC_STORE] = {WF_ASYNCCNT, WF_ASYNCCNT, false},
    [WF_QUEUE_TENSOR] = {WF_TENSORCNT, WF_TENSORCNT, false},
    [WF_QUEUE_STORE_DATA] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_GDS_DATA] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_COLOUR] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_POSITION] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_EXPORT_PARAMETER] = {WF_EXPCNT, WF_EXPCNT, false},
    [WF_QUEUE_VECTOR_ADDRESS] = {WF_XCNT, WF_XCNT, false},
    [WF_QUEUE_SCALAR_ADDRESS] = {WF_XCNT, WF_XCNT, true}, // #145566
};

wf_counter wf_queue_counter(wf_family family, wf_queue queue) {
  return family >= WF_GFX12 ? queues[queue].from_gfx12
                            : queues[queue].before_gfx12;
}

bool wf_is_lds_dma(const wf_instruction *instruction) {
  wf_unit unit = instruction->opcode->unit;
  return (unit == WF_UNIT_BUFFER || unit == WF_UNIT_GLOBAL ||
          unit == WF_UNIT_SCRATCH) &&
         (instruction->bits & WF_BIT_LDS ||
          strstr(instruction->opcode->name, "_lds"));
}

static bool lds_returns_value(const wf_opcode *opcode) {
  if (opcode->verb != WF_VERB_OTHER)
    return strstr(opcode->name, "_rtn") != NULL;
  return !strstr(opcode->name, "_gws_") && !strstr(opcode->name, "_nop");
}

bool wf_returns_value(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  if (!instruction->operand_count || opcode->verb == WF_VERB_STORE ||
      opcode->verb == WF_VERB_CACHE)
    return false;
  if (opcode->verb == WF_VERB_LOAD)
    return !wf_is_lds_dma(instruction);
  if (opcode->unit == WF_UNIT_DS)
    return lds_returns_value(opcode);
  if (opcode->verb == WF_VERB_ATOMIC)
    return instruction->bits & (WF_BIT_GLC | WF_BIT_SC0) ||
           (instruction->hint && (strstr(instruction->hint, "_RETURN")));
  return opcode->unit == WF_UNIT_IMAGE ||
         wf_starts_with(opcode->name, "s_mem") ||
         wf_starts_with(opcode->name, "s_get_") ||
         wf_starts_with(opcode->name, "s_sendmsg_rtn");
}

bool wf_uses_sampler(const wf_opcode *opcode) {
  // #90201 and #141726 for image_msaa_load.
  return opcode->unit == WF_UNIT_IMAGE &&
         (opcode->verb == WF_VERB_SAMPLE || strstr(opcode->name, "_msaa_") ||
          strstr(opcode->name, "_get_lod"));
}

// #135340, #178316 and #220694. No source says that the older invalidates
// count, so no wait may rely on them.
static wf_queues cache_queues(const char *name) {
  if (wf_starts_with(name, "global_wb"))
    return WF_IN(STORE);
  return strcmp(name, "global_inv") == 0 || strcmp(name, "buffer_inv") == 0 ||
                 strcmp(name, "buffer_wbl2") == 0
             ? WF_IN(LOAD)
             : 0;
}

// MM, each generation's section.
static wf_queues vector_queues(wf_family family,
                               const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->verb == WF_VERB_CACHE)
    return cache_queues(opcode->name);
  if (opcode->verb == WF_VERB_OTHER && opcode->unit != WF_UNIT_IMAGE)
    return 0; // a prefetch
  bool writes = opcode->verb == WF_VERB_STORE || opcode->verb == WF_VERB_ATOMIC;
  if (family == WF_GFX6 && writes)
    return WF_IN(LOAD) | WF_IN(STORE_DATA);
  if (family < WF_GFX10)
    return WF_IN(LOAD);
  wf_queues address = family == WF_GFX1250 ? WF_IN(VECTOR_ADDRESS) : 0;
  if (family == WF_GFX1250 && wf_is_lds_dma(instruction))
    return opcode->name[0] == 't'
               ? WF_IN(TENSOR)
               : address | (writes ? WF_IN(ASYNC_STORE) : WF_IN(ASYNC_LOAD));
  if (writes && !wf_returns_value(instruction))
    return address | WF_IN(STORE);
  if (family == WF_GFX12 && wf_uses_sampler(opcode))
    return WF_IN(SAMPLE);
  if (family == WF_GFX12 && opcode->verb == WF_VERB_BVH)
    return WF_IN(BVH);
  return address | WF_IN(LOAD); // A DMA too, and never on lgkmcnt: #179305.
}

static wf_counting flat_counting(const wf_device *device,
                                 const wf_instruction *instruction,
                                 wf_flat_space space) {
  const wf_target *target = &device->target;
  wf_queues vector = vector_queues(target->family, instruction);
  // With tgsplit there is no LDS (MM GFX90A). Before gfx9 flat instructions
  // also serve for global pointers, and their text does not say which.
  if (!vector || target->tgsplit ||
      (space == WF_FLAT_UNKNOWN && target->family < WF_GFX9))
    return (wf_counting){vector, vector};
  wf_queues both = vector | WF_IN(LDS);
  // Otherwise it may leave early from the queue of the space that it does not
  // reach (MM).
  bool ordered = wf_device_assumes(device, WF_ASSUME_FLAT_COUNTS_IN_ORDER);
  if (space == WF_FLAT_UNKNOWN)
    return (wf_counting){both, ordered ? both : 0};
  wf_queues reached = space == WF_FLAT_GLOBAL
                          ? vector
                          : WF_IN(LDS) | (vector & WF_IN(VECTOR_ADDRESS));
  return (wf_counting){reached, ordered ? both : reached};
}

static wf_queues export_queue(const wf_instruction *instruction) {
  const char *to =
      instruction->operand_count ? instruction->operands[0].text : NULL;
  if (to && strncasecmp(to, "param", strlen("param")) == 0)
    return WF_IN(EXPORT_PARAMETER);
  return to && strncasecmp(to, "pos", strlen("pos")) == 0
             ? WF_IN(EXPORT_POSITION)
             : WF_IN(EXPORT_COLOUR);
}

static bool uses_gds(const wf_instruction *instruction) {
  return instruction->bits & WF_BIT_GDS ||
         (instruction->opcode->verb == WF_VERB_OTHER &&
          (strstr(instruction->opcode->name, "_gws_") ||
           strstr(instruction->opcode->name, "_gs_reg")));
}

static wf_queues queues_of(wf_family family,
                           const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  switch (opcode->unit) {
  case WF_UNIT_BUFFER:
  case WF_UNIT_GLOBAL:
  case WF_UNIT_SCRATCH:
  case WF_UNIT_IMAGE:
    return vector_queues(family, instruction);
  case WF_UNIT_DS:
    if (uses_gds(instruction))
      return WF_IN(GDS) | WF_IN(GDS_DATA);
    if (strstr(opcode->name, "_async_"))
      return WF_IN(ASYNC_STORE);
    return strcmp(opcode->name, "ds_nop") == 0 ? 0 : WF_IN(LDS);
  case WF_UNIT_SMEM:
    return WF_IN(SCALAR) | (family == WF_GFX1250 ? WF_IN(SCALAR_ADDRESS) : 0);
  case WF_UNIT_EXPORT:
    return export_queue(instruction);
  case WF_UNIT_INTERPOLATE:
    return opcode->verb == WF_VERB_LOAD ? WF_IN(PARAMETER_LOAD) : 0;
  case WF_UNIT_CONTROL: // #157843 for the barriers
    return wf_starts_with(opcode->name, "s_sendmsg") ||
                   strcmp(opcode->name, "s_barrier_signal_isfirst") == 0 ||
                   strcmp(opcode->name, "s_get_barrier_state") == 0
               ? WF_IN(SCALAR)
               : 0;
  default:
    return 0;
  }
}

wf_counting wf_counting_of(const wf_device *device,
                           const wf_instruction *instruction,
                           wf_flat_space space) {
  wf_counting counting;
  if (instruction->opcode->unit == WF_UNIT_FLAT)
    counting = flat_counting(device, instruction, space);
  else
    counting.joins = counting.ages =
        queues_of(device->target.family, instruction);
  if (wf_device_assumes(device, WF_ASSUME_NEVER_REPLAYED))
    counting.joins &= ~(WF_IN(VECTOR_ADDRESS) | WF_IN(SCALAR_ADDRESS));
  return counting;
}

static wf_wait wait_for(wf_counter counter, int count) {
  wf_wait wait = {.counters = (uint16_t)(1 << counter)};
  wait.count[counter] = (uint8_t)count;
  return wait;
}

// #198823. Whether a branch that is not taken does so is disputed (#213394).
static bool drains_xcnt(const wf_device *device, const wf_opcode *opcode) {
  static const char *const prefixes[] = {"s_branch", "s_set_pc_", "s_swap_pc_",
                                         "s_setpc_", "s_swappc_", "s_add_pc_",
                                         "s_call_",  "s_barrier", "s_sendmsg"};
  if (wf_starts_with(opcode->name, "s_cbranch_"))
    return wf_device_assumes(device, WF_ASSUME_BRANCH_DRAINS_XCNT);
  if (opcode->unit == WF_UNIT_CONTROL)
    for (int i = 0; i < WF_COUNT(prefixes); i++)
      if (wf_starts_with(opcode->name, prefixes[i]))
        return true;
  return false;
}

// A wait for N vector accesses is one for N translations too (MM GFX125x).
static wf_wait with_implied_xcnt(wf_wait wait) {
  for (wf_counter each = WF_LOADCNT; each <= WF_STORECNT; each++)
    if (wait.counters >> each & 1)
      wait = wf_both_waits(wait, wait_for(WF_XCNT, wait.count[each]));
  return wait;
}

static wf_wait waitcnt_of(const wf_device *device, wf_wait wait) {
  wf_family family = device->target.family;
  static const wf_counter fields[] = {WF_VMCNT, WF_EXPCNT, WF_LGKMCNT};
  // gfx12 still accepts it, and then waits for everything (#92306).
  if (family >= WF_GFX12)
    return (wf_wait){.counters = (1 << WF_COUNTER_COUNT) - 1};
  // A field of all ones never waits, because no counter can exceed it. llc
  // relies on that bound after a fence's s_waitcnt, and nowhere else.
  if (!wf_device_assumes(device, WF_ASSUME_ALL_ONES_IS_A_BOUND))
    return wait;
  for (int i = 0; i < WF_COUNT(fields); i++)
    if (!(wait.counters >> fields[i] & 1)) {
      wait.counters |= (uint16_t)(1 << fields[i]);
      wait.count[fields[i]] = (uint8_t)wf_counter_limit(family, fields[i]);
    }
  return wait;
}

wf_wait wf_awaited_by(const wf_device *device,
                      const wf_instruction *instruction) {
  const wf_target *target = &device->target;
  const wf_opcode *opcode = instruction->opcode;
  if (opcode->unit == WF_UNIT_WAIT) {
    if (strcmp(opcode->name, "s_waitcnt") == 0)
      return waitcnt_of(device, instruction->wait);
    return target->family == WF_GFX1250 ? with_implied_xcnt(instruction->wait)
                                        : instruction->wait;
  }
  if (opcode->unit == WF_UNIT_INTERPOLATE && target->family >= WF_GFX11 &&
      opcode->verb != WF_VERB_LOAD) {
    const char *field = instruction->modifiers
                            ? strcasestr(instruction->modifiers, "wait_exp:")
                            : NULL;
    long count = field ? strtol(strchr(field, ':') + 1, NULL, 0) : 0;
    if (count >= 0 && count < wf_counter_limit(target->family, WF_EXPCNT))
      return wait_for(WF_EXPCNT, (int)count);
  }
  if (target->family == WF_GFX1250 && drains_xcnt(device, opcode))
    return wait_for(WF_XCNT, 0);
  return (wf_wait){0};
}

bool wf_makes_room(const wf_device *device, wf_queue queue, int younger) {
  wf_family family = device->target.family;
  wf_counter counter = wf_queue_counter(family, queue);
  bool stalls = wf_device_assumes(device, WF_ASSUME_FULL_COUNTER_STALLS) ||
                (counter == WF_EXPCNT &&
                 wf_device_assumes(device, WF_ASSUME_FULL_EXPCNT_STALLS));
  return stalls && !queues[queue].unordered &&
         younger + 1 >= wf_counter_limit(family, counter);
}

bool wf_has_left(const wf_device *device, wf_queue queue, int younger,
                 wf_wait wait) {
  wf_counter counter = wf_queue_counter(device->target.family, queue);
  if (queues[queue].unordered)
    younger = 0;
  if (wait.counters >> counter & 1 && wait.count[counter] <= younger)
    return true;
  return younger > 0 && wf_makes_room(device, queue, younger - 1);
}

wf_wait wf_wait_to_leave(wf_family family, wf_queue queue, int younger) {
  wf_counter counter = wf_queue_counter(family, queue);
  int most = wf_counter_limit(family, counter) - 1; // All ones is no wait.
  if (queues[queue].unordered)
    younger = 0;
  return wait_for(counter, younger < most ? younger : most);
}

wf_wait wf_both_waits(wf_wait a, wf_wait b) {
  for (wf_counter each = 0; each < WF_COUNTER_COUNT; each++)
    if (b.counters >> each & 1 &&
        (!(a.counters >> each & 1) || b.count[each] < a.count[each]))
      a.count[each] = b.count[each];
  a.counters |= b.counters;
  return a;
}
