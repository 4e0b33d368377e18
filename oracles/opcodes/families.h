// What differs between families in a wave's counters and registers.
#ifndef WF_OPCODES_FAMILIES_H
#define WF_OPCODES_FAMILIES_H

#include "opcodes/counter_rules.h"
#include "opcodes/queues.h"

#include <assert.h>

typedef struct wf_wave_facts {
  wf_queues queues;
  wf_counter_rules rules;
  bool split_counters;     // loadcnt, dscnt and kmcnt, for vmcnt and lgkmcnt
  bool has_lds_bit;        // which makes a DMA of a load
  bool lds_limit_in_m0;    // so every ds instruction reads it
  bool cmpx_writes_mask;   // as well as EXEC
  bool packs_workitem_ids; // Y and Z come in v0, above X
  bool scalar_offsets_in_words; // where they are numbers
  bool wide_descriptors; // 57 bits of address, and a size in units of 128 bytes
  const char *without_point_samples; // a processor, or NULL
} wf_wave_facts;

extern const wf_wave_facts wf_wave_fact_rows[];

static inline const wf_wave_facts *wf_wave_facts_of(wf_family family) {
  assert(family < WF_FAMILY_COUNT);
  return &wf_wave_fact_rows[family];
}

static inline bool wf_family_has_rule(wf_family family, wf_counter_rule rule) {
  assert(rule < WF_COUNTER_RULE_COUNT);
  return wf_wave_facts_of(family)->rules >> rule & 1;
}

// Whether the family has the rule, and the device's assumptions allow it.
static inline bool wf_rule_holds(const wf_device *device,
                                 wf_counter_rule rule) {
  const wf_counter_rule_row *row = &wf_counter_rule_rows[rule];
  return wf_family_has_rule(device->target.family, rule) &&
         (!row->in_doubt || wf_device_assumes(device, row->assumption));
}

static inline wf_counter wf_queue_counter(wf_family family, wf_queue queue) {
  assert(queue < WF_QUEUE_COUNT);
  return wf_wave_facts_of(family)->split_counters ? wf_queue_rows[queue].split
                                                  : wf_queue_rows[queue].joint;
}

// WF_COUNTER_POINT_SAMPLES_OVERTAKE, but for the processor that is without it.
bool wf_point_samples_overtake(const wf_device *device);
// Empty for WF_TRAFFIC_NONE, and for traffic that the family cannot have.
wf_queues wf_queues_of_traffic(wf_family family, wf_traffic traffic);

#endif
