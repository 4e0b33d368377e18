// Restated from AMDGPUUsage, "Memory Model", and not taken from
// oracles/hardware or oracles/opcodes.
#include "oracles/tests/simulated_processors.h"

#define OF(stream) (1U << SIM_##stream)
// clang-format off
#define LGKMCNT {"s_waitcnt lgkmcnt(%)", OF(LDS) | OF(SCALARS)}
#define VMCNT {"s_waitcnt vmcnt(%)", OF(LOADS)}

#define GFX9(processor_name, memory)                                           \
  .name = (processor_name), .memory_level = (memory), .agent_level = 1,        \
  .completes_in_order = true, .counters = {VMCNT, LGKMCNT}, .returns = "glc",  \
  .copy_in = "global_load_dword v0, # lds",                                    \
  .loads = {{"", 0}, {"glc", 1}}, .stores = {{"", 1}}, .swaps = {{"", 1}},     \
  .scalar_loads = {{"", 0}, {"glc", 1}}

#define GFX942(processor_name, workgroup)                                      \
  .name = (processor_name), .memory_level = 3, .workgroup_level = (workgroup), \
  .agent_level = 2, .counters = {VMCNT, LGKMCNT}, .returns = "sc0",            \
  .loads = {{"", 0}, {"sc0", workgroup}, {"sc1", 2}, {"sc0 sc1", 3}},          \
  .stores = {{"", 1}, {"sc0", 1}, {"sc1", 2}, {"sc0 sc1", 3}},                 \
  .swaps = {{"", 2}, {"sc1", 3}}, .scalar_loads = {{"", 0}, {"glc", 1}},       \
  .invalidates = {{"buffer_inv sc0", 1}, {"buffer_inv sc1", 3},                \
                  {"buffer_inv sc0 sc1", 7}},                                  \
  .write_backs = {{"buffer_wbl2 sc1", 2}, {"buffer_wbl2 sc0 sc1", 3}}

#define GFX10_AND_11(processor_name, workgroup)                                \
  .name = (processor_name), .memory_level = 2, .workgroup_level = (workgroup), \
  .agent_level = 2, .counts_stores_apart = true, .flat_counts_in_turn = true,  \
  .counters = {VMCNT, LGKMCNT, {"s_waitcnt_vscnt null, %", OF(STORES)}},       \
  .returns = "glc", .stores = {{"", 2}}, .swaps = {{"", 2}},                   \
  .invalidates = {{"buffer_gl0_inv", 1}, {"buffer_gl1_inv", 2}}

#define GFX10_LOADS {{"", 0}, {"glc", 1}, {"glc dlc", 2}}
#define GFX10(processor_name, workgroup)                                       \
  GFX10_AND_11(processor_name, workgroup), .loads = GFX10_LOADS,               \
  .scalar_loads = GFX10_LOADS, .copy_in = "global_load_dword v0, # lds"

#define SCOPED_LOADS                                                           \
  {{"", 0}, {"scope:SCOPE_SE", 1}, {"scope:SCOPE_DEV", 2},                     \
   {"scope:SCOPE_SYS", 3}}
#define SCOPED_WRITES(least)                                                   \
  {{"", least}, {"scope:SCOPE_DEV", 2}, {"scope:SCOPE_SYS", 3}}
#define GFX12(processor_name, workgroup, l2)                                   \
  .name = (processor_name), .memory_level = 3, .workgroup_level = (workgroup), \
  .agent_level = 2, .split_barriers = true, .new_names = true,                 \
  .counts_stores_apart = true, .flat_counts_in_turn = true,                    \
  .counters = {{"s_wait_loadcnt %", OF(LOADS)}, {"s_wait_dscnt %", OF(LDS)},   \
               {"s_wait_storecnt %", OF(STORES)},                              \
               {"s_wait_kmcnt %", OF(SCALARS)},                                \
               {"s_wait_asynccnt %", OF(COPIES_IN) | OF(COPIES_OUT)}},         \
  .returns = "th:TH_ATOMIC_RETURN",                                            \
  .loads = SCOPED_LOADS, .scalar_loads = SCOPED_LOADS,                         \
  .stores = SCOPED_WRITES(l2), .swaps = SCOPED_WRITES(l2),                     \
  .invalidates = {{"global_inv scope:SCOPE_SE", 1},                            \
                  {"global_inv scope:SCOPE_DEV", 3},                           \
                  {"global_inv scope:SCOPE_SYS", 7}},                          \
  .write_backs = {{"global_wb scope:SCOPE_DEV", 2},                            \
                  {"global_wb scope:SCOPE_SYS", 3}}

static const sim_processor processors[] = {
    {GFX9("gfx900", 1), .invalidates = {{"buffer_wbinvl1_vol", 1}}},
    {GFX9("gfx90a", 2), .write_backs = {{"buffer_wbl2", 2}},
     .invalidates = {{"buffer_wbinvl1_vol", 1}, {"buffer_invl2", 2}}},
    {GFX942("gfx942", 0), .completes_in_order = true,
     .copy_in = "global_load_lds_dword v0, #"},
    {GFX942("gfx942+tgsplit", 1), .no_lds = true},
    {GFX10("gfx1030", 1)},
    {GFX10("gfx1030+cumode", 0)},
    {GFX10_AND_11("gfx1100", 1), .new_names = true,
     .loads = {{"", 0}, {"glc", 2}}, .scalar_loads = {{"", 0}, {"glc", 2}}},
    {GFX12("gfx1200", 1, 2)},
    {GFX12("gfx1200+cumode", 0, 2)},
    {GFX12("gfx1250", 0, 1), .has_wgp_cache = true,
     .copy_in = "global_load_async_to_lds_b32 @, v0, #",
     .copy_out = "global_store_async_from_lds_b32 v0, @, #"},
};
// clang-format on

// The last has the most rules of its own, so it comes up three times as often.
const sim_processor *sim_random_processor(wf_random *random) {
  int count = WF_COUNT(processors), index = wf_random_below(random, count + 2);
  return &processors[index < count ? index : count - 1];
}
