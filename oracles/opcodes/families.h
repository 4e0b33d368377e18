// What differs between families in a wave's counters and registers.
#ifndef WF_OPCODES_FAMILIES_H
#define WF_OPCODES_FAMILIES_H

#include "opcodes/counter_rules.h"
#include "opcodes/queues.h"

typedef struct wf_wave_facts {
  wf_queues queues;
  wf_counter_rules rules;
  bool split_counters;     // loadcnt, dscnt and kmcnt, for vmcnt and lgkmcnt
  bool has_lds_bit;        // which makes a DMA of a load
  bool lds_limit_in_m0;    // so every ds instruction reads it
  bool cmpx_writes_mask;   // as well as EXEC
  bool packs_workitem_ids; // Y and Z come in v0, above X
  const char *without_point_samples; // a processor, or NULL
} wf_wave_facts;

const wf_wave_facts *wf_wave_facts_of(wf_family family);
bool wf_family_has_rule(wf_family family, wf_counter_rule rule);
// Whether the family has the rule, and the device's assumptions allow it.
bool wf_rule_holds(const wf_device *device, wf_counter_rule rule);
// Empty for WF_TRAFFIC_NONE, and for traffic that the family cannot have.
wf_queues wf_queues_of_traffic(wf_family family, wf_traffic traffic);
wf_counter wf_queue_counter(wf_family family, wf_queue queue);

#endif
