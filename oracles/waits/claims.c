// What an access holds until it leaves each of its queues: its results, its
// sources, or the LDS that it fills.
#include "waits/claims.h"

#include <assert.h>

wf_counting wf_counting_at(const wf_checker *checker, int at) {
  wf_flat_space space = WF_FLAT_UNKNOWN;
  // The fact says that some run reached LDS, not that all did.
  if (checker->facts &&
      wf_family_has_rule(checker->target->family, WF_COUNTER_FLAT_IS_GLOBAL))
    space = checker->facts[at].reaches_lds ? WF_FLAT_EITHER : WF_FLAT_GLOBAL;
  if (checker->facts && checker->facts[at].never_lds)
    space = WF_FLAT_GLOBAL;
  wf_counting counting =
      wf_counting_of(checker->device, &checker->code[at], space);
  // AMDGPUUsage, MEM_ORDERED: samples then keep no order with loads.
  if (checker->function->stated_modes & WF_STATES_UNORDERED_RETURNS &&
      counting.joins == WF_IN(LOAD) &&
      wf_traffic_of(&checker->code[at]) == WF_TRAFFIC_SAMPLE)
    return (wf_counting){WF_IN(SAMPLE), WF_IN(SAMPLE)};
  return counting;
}

wf_write_order wf_write_order_at(const wf_checker *checker, int at,
                                 wf_queue queue) {
  const wf_device *device = checker->device;
  const wf_instruction *instruction = &checker->code[at];
  wf_traffic traffic = wf_traffic_of(instruction);
  // LDS operations execute in order (AMDGPUUsage, Memory Model).
  if (traffic == WF_TRAFFIC_LDS)
    return WF_WRITES_LDS;
  if (queue == WF_QUEUE_PARAMETER_LOAD &&
      wf_rule_holds(device, WF_COUNTER_PARAMETER_RESULTS_IN_ORDER))
    return WF_WRITES_PARAMETER;
  if (queue != WF_QUEUE_LOAD ||
      !wf_rule_holds(device, WF_COUNTER_VECTOR_RESULTS_IN_ORDER) ||
      (wf_has_trait(instruction, WF_CLASS_MAY_POINT_SAMPLE) &&
       wf_point_samples_overtake(device)))
    return WF_WRITES_UNORDERED;
  return traffic == WF_TRAFFIC_SAMPLE                ? WF_WRITES_SAMPLER
         : traffic == WF_TRAFFIC_BVH                 ? WF_WRITES_BVH
         : instruction->opcode->unit == WF_UNIT_FLAT ? WF_WRITES_FLAT
                                                     : WF_WRITES_PLAIN;
}

void wf_make_claim(wf_checker *checker, int at, wf_claim_key key) {
  assert(at >= -1 && at < checker->function->instructions.count);
  if (at >= 0 && checker->code[at].inline_assembly && !key.owner)
    key.owner = at;
  wf_add_claim(checker->arena, &checker->pending,
               (wf_wait_claim){.key = key, .producer = at});
}

// False if the instruction has no results.
static bool claim_results(wf_checker *checker, int at, wf_queue queue,
                          const wf_touch *touches, int count) {
  bool any = false;
  for (int t = 0; t < count; t++) {
    if (!touches[t].writes)
      continue;
    wf_halves halves = touches[t].halves;
    wf_make_claim(
        checker, at,
        (wf_claim_key){.halves = halves,
                       .queue = (uint8_t)queue,
                       .completion = (uint8_t)queue,
                       .order = (uint8_t)wf_write_order_at(checker, at, queue),
                       .owner = halves.first == 2 * WF_SGPR_SCC ? at : 0});
    any = true;
  }
  return any;
}

static void claim_memory(wf_checker *checker, int at, wf_queue queue) {
  const wf_instruction *instruction = &checker->code[at];
  wf_claim_key key = {.kind = WF_CLAIM_ACCESS,
                      .queue = (uint8_t)queue,
                      .completion = (uint8_t)queue};
  if (checker->probe || (checker->flow.callable &&
                         !wf_has_trait(instruction, WF_CLASS_ACTS_ON_CACHE)))
    wf_make_claim(checker, at, key);
}

// A store's queue for data holds only that, which is its first operand. GDS and
// exports hold their VGPRs and EXEC. A queue for addresses holds every source
// until the address is translated (#145566).
static void claim_sources(wf_checker *checker, int at, wf_queue queue,
                          wf_queues joins, const wf_touch *touches, int count) {
  wf_queues completion = joins & WF_COMPLETION_QUEUES;
  wf_claim_key key = {
      .kind = WF_CLAIM_SOURCE,
      .queue = (uint8_t)queue,
      .completion =
          (uint8_t)(completion ? __builtin_ctz(completion) : (int)queue)};
  key.order = queue == WF_QUEUE_VECTOR_ADDRESS &&
              checker->code[at].opcode->verb == WF_VERB_ATOMIC;
  bool holds_scalars = WF_ADDRESS_QUEUES >> queue & 1;
  if (queue == WF_QUEUE_STORE_DATA && count > 1)
    count = 1;
  for (int t = 0; t < count; t++) {
    key.halves = touches[t].halves;
    if (touches[t].reads &&
        (holds_scalars || key.halves.first >= 2 * WF_FILE_VGPR ||
         key.halves.first == 2 * WF_SGPR_EXEC))
      wf_make_claim(checker, at, key);
  }
}

void wf_make_claims(wf_checker *checker, int at, wf_queues joins) {
  assert(joins && joins < (wf_queues)1 << WF_QUEUE_COUNT);
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(checker->device, &checker->code[at], checker->banks,
                            touches);
  for (wf_queues rest = joins; rest; rest &= rest - 1) {
    wf_queue queue = (wf_queue)__builtin_ctz(rest);
    if (!(WF_COMPLETION_QUEUES >> queue & 1))
      claim_sources(checker, at, queue, joins, touches, count);
    else if (!claim_results(checker, at, queue, touches, count))
      claim_memory(checker, at, queue);
  }
}

void wf_claim_for_caller(wf_checker *checker) {
  const wf_queues with_results =
      WF_IN(LOAD) | WF_IN(SAMPLE) | WF_IN(BVH) | WF_IN(LDS) | WF_IN(SCALAR);
  assert(!checker->pending.count);
  for (wf_queues rest =
           with_results & wf_wave_facts_of(checker->target->family)->queues;
       rest; rest &= rest - 1) {
    uint8_t queue = (uint8_t)__builtin_ctz(rest);
    wf_make_claim(
        checker, -1,
        (wf_claim_key){.halves = queue == WF_QUEUE_SCALAR
                                     ? wf_whole_registers(0, WF_SGPR_VCC)
                                     : wf_all_vector_registers(),
                       .queue = queue,
                       .completion = queue});
  }
}
