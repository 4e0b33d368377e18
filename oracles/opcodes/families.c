// A row for each family. The queues are from its Memory Model section in
// AMDGPUUsage and from its page on s_waitcnt, and the work-item ids from
// "Initial Kernel Execution State". counter_rules.c has the rules' sources.
#include "opcodes/families.h"

#include <assert.h>
#include <string.h>

#define RULE(name) ((wf_counter_rules)1 << WF_COUNTER_##name)

#define BASIC_QUEUES (WF_IN(LOAD) | WF_IN(LDS) | WF_IN(SCALAR) | WF_IN(MESSAGE))
#define GDS_QUEUES (WF_IN(GDS) | WF_IN(GDS_DATA))
#define GFX7_QUEUES (BASIC_QUEUES | GDS_QUEUES | WF_EXPORT_QUEUES)
#define GFX11_QUEUES (GFX7_QUEUES | WF_IN(STORE) | WF_IN(PARAMETER_LOAD))

#define BASIC_RULES                                                            \
  (RULE(FULL_STALLS) | RULE(FULL_EXPCNT_STALLS) | RULE(FLAT_COUNTS_IN_ORDER) | \
   RULE(EXPORTS_IN_ORDER) | RULE(ALU_FEELS_BOTH_HALVES))
#define GFX6_RULES                                                             \
  (BASIC_RULES | RULE(ALL_ONES_IS_A_BOUND) | RULE(VECTOR_RESULTS_IN_ORDER) |   \
   RULE(FLAT_RESULTS_IN_ORDER))
#define NEW_IN_GFX11                                                           \
  (RULE(INTERPOLATION_WAITS) | RULE(PARAMETER_RESULTS_IN_ORDER) |              \
   RULE(HALVES_ARE_APART) | RULE(MESSAGE_FREES_VGPRS))
#define GFX12_RULES                                                            \
  (BASIC_RULES | NEW_IN_GFX11 | RULE(WAITCNT_AWAITS_ALL) |                     \
   RULE(BARRIER_AWAITS_SIGNAL) | RULE(LOADS_FEEL_BOTH_HALVES) |                \
   RULE(HAS_EXPERT_MODE) | RULE(FULL_VA_VDST_STALLS))
#define XCNT_RULES                                                             \
  (RULE(ATOMICS_AWAIT_XCNT) | RULE(NEVER_REPLAYED) | RULE(WAITS_LOWER_XCNT) |  \
   RULE(JUMPS_DRAIN_XCNT) | RULE(BRANCHES_DRAIN_XCNT) |                        \
   RULE(CHANGE_OF_UNIT_DRAINS_XCNT) | RULE(OVERWRITE_AWAITS_XCNT) |            \
   RULE(COPIES_NOT_REPLAYED) | RULE(REPLAYS_ONE_GROUP) |                       \
   RULE(ATOMIC_RUNS_ARE_SAFE))

// clang-format off
const wf_wave_facts wf_wave_fact_rows[] = {
  [WF_GFX6] = {GFX7_QUEUES | WF_IN(STORE_DATA), GFX6_RULES | RULE(NO_BARRIER_BACK_OFF),
               .has_lds_bit = true, .cmpx_writes_mask = true, .lds_limit_in_m0 = true,
               .scalar_offsets_in_words = true},
  [WF_GFX7] = {GFX7_QUEUES, GFX6_RULES | RULE(NO_BARRIER_BACK_OFF) | RULE(FLAT_IS_GLOBAL),
               .has_lds_bit = true, .cmpx_writes_mask = true, .lds_limit_in_m0 = true,
               .scalar_offsets_in_words = true},
  [WF_GFX8] = {GFX7_QUEUES, GFX6_RULES | RULE(NO_BARRIER_BACK_OFF) | RULE(FLAT_IS_GLOBAL),
               .has_lds_bit = true, .cmpx_writes_mask = true, .lds_limit_in_m0 = true},
  [WF_GFX9] = {GFX7_QUEUES, GFX6_RULES | RULE(NO_BARRIER_BACK_OFF),
               .has_lds_bit = true, .cmpx_writes_mask = true},
  [WF_GFX90A] = {GFX7_QUEUES, GFX6_RULES,
                 .has_lds_bit = true, .cmpx_writes_mask = true, .packs_workitem_ids = true},
  [WF_GFX942] = {GFX7_QUEUES, GFX6_RULES,
                 .has_lds_bit = true, .cmpx_writes_mask = true, .packs_workitem_ids = true},
  [WF_GFX10] = {GFX7_QUEUES | WF_IN(STORE), GFX6_RULES,
                .has_lds_bit = true},
  [WF_GFX11] = {GFX11_QUEUES, GFX6_RULES | NEW_IN_GFX11,
                .packs_workitem_ids = true},
  [WF_GFX11_5] = {GFX11_QUEUES, GFX6_RULES | NEW_IN_GFX11 | RULE(POINT_SAMPLES_OVERTAKE),
                  .packs_workitem_ids = true, .without_point_samples = "gfx1153"},
  [WF_GFX12] = {(GFX11_QUEUES & ~GDS_QUEUES) | WF_IN(SAMPLE) | WF_IN(BVH), GFX12_RULES,
                .split_counters = true, .packs_workitem_ids = true},
  [WF_GFX1250] = {BASIC_QUEUES | WF_IN(STORE) | WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE) |
                  WF_IN(TENSOR) | WF_ADDRESS_QUEUES, GFX12_RULES | XCNT_RULES,
                  .split_counters = true, .packs_workitem_ids = true, .wide_descriptors = true},
};
// clang-format on

static_assert(WF_COUNT(wf_wave_fact_rows) == WF_FAMILY_COUNT, "a row for each");

bool wf_point_samples_overtake(const wf_device *device) {
  const char *exception =
      wf_wave_facts_of(device->target.family)->without_point_samples;
  return wf_rule_holds(device, WF_COUNTER_POINT_SAMPLES_OVERTAKE) &&
         !(exception && strcmp(device->target.processor, exception) == 0);
}

wf_queues wf_queues_of_traffic(wf_family family, wf_traffic traffic) {
  assert(traffic < WF_TRAFFIC_COUNT);
  const wf_traffic_row *row = &wf_traffic_rows[traffic];
  wf_queues present = wf_wave_facts_of(family)->queues;
  wf_queues joined = present & (present & row->own ? row->own : row->otherwise);
  return joined ? joined | (present & row->sources) : 0;
}
