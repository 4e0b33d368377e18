// A row for each family. The cache actions are those that AMDGPUUsage, "Memory
// Model", names in its code sequences.
#include "rules/family.h"

#include <assert.h>

#define HAS(action) (1U << WF_##action)

static const wf_engine_family families[] = {
    [WF_GFX6] = {.cache_actions = HAS(BUFFER_WBINVL1) | HAS(S_DCACHE_INV),
                 .scalar_offsets_in_words = true,
                 .scalar_offsets_in_8_bits = true,
                 .m0_bounds_lds = true,
                 .scalar_loads_corrupt_vccz = true,
                 .stores_read_data_late = true},
    [WF_GFX7] = {.cache_actions = HAS(BUFFER_WBINVL1) |
                                  HAS(BUFFER_WBINVL1_VOL) | HAS(S_DCACHE_INV) |
                                  HAS(S_DCACHE_INV_VOL),
                 .scalar_offsets_in_words = true,
                 .m0_bounds_lds = true,
                 .flat_leaves_early = true,
                 .scalar_loads_corrupt_vccz = true},
    [WF_GFX8] = {.cache_actions = HAS(BUFFER_WBINVL1) |
                                  HAS(BUFFER_WBINVL1_VOL) | HAS(S_DCACHE_INV) |
                                  HAS(S_DCACHE_INV_VOL),
                 .m0_bounds_lds = true,
                 .flat_leaves_early = true},
    [WF_GFX9] = {.cache_actions = HAS(BUFFER_WBINVL1) |
                                  HAS(BUFFER_WBINVL1_VOL) | HAS(S_DCACHE_INV) |
                                  HAS(S_DCACHE_INV_VOL),
                 .flat_leaves_early = true},
    [WF_GFX90A] = {.cache_actions = HAS(BUFFER_WBINVL1) |
                                    HAS(BUFFER_WBINVL1_VOL) |
                                    HAS(BUFFER_INVL2) | HAS(BUFFER_WBL2) |
                                    HAS(S_DCACHE_INV) | HAS(S_DCACHE_INV_VOL),
                   .flat_leaves_early = true},
    [WF_GFX942] = {.cache_actions = HAS(BUFFER_WBL2) | HAS(BUFFER_INV) |
                                    HAS(S_DCACHE_INV) | HAS(S_DCACHE_INV_VOL),
                   .global_dma_opcode = true,
                   .adds_floats = true,
                   .flat_leaves_early = true},
    [WF_GFX10] = {.cache_actions = HAS(BUFFER_GL0_INV) | HAS(BUFFER_GL1_INV) |
                                   HAS(S_DCACHE_INV) | HAS(S_GL1_INV),
                  .alu_wait = "s_waitcnt_depctr",
                  .image_dimension = true},
    [WF_GFX11] = {.cache_actions = HAS(BUFFER_GL0_INV) | HAS(BUFFER_GL1_INV) |
                                   HAS(S_DCACHE_INV) | HAS(S_GL1_INV),
                  .alu_wait = "s_waitcnt_depctr",
                  .image_dimension = true},
    [WF_GFX11_5] = {.cache_actions = HAS(BUFFER_GL0_INV) | HAS(BUFFER_GL1_INV) |
                                     HAS(S_DCACHE_INV) | HAS(S_GL1_INV),
                    .alu_wait = "s_waitcnt_depctr",
                    .image_dimension = true,
                    .samples_become_loads = true},
    [WF_GFX12] = {.cache_actions = HAS(GLOBAL_INV) | HAS(GLOBAL_WB) |
                                   HAS(GLOBAL_WBINV) | HAS(S_DCACHE_INV),
                  .pc = WF_PC_SIGN_EXTENDED,
                  .alu_wait = "s_wait_alu",
                  .has_scheduling_mode = true,
                  .adds_floats = true,
                  .null_buffer_offset = true,
                  .image_dimension = true,
                  .ray_in_parts = true,
                  .results_in_any_order = true,
                  .flushes_lds_before_loops = true},
    [WF_GFX1250] = {.cache_actions = HAS(GLOBAL_INV) | HAS(GLOBAL_WB) |
                                     HAS(GLOBAL_WBINV) | HAS(S_DCACHE_INV),
                    .pc = WF_PC_WHOLE,
                    .alu_wait = "s_wait_alu",
                    .has_scheduling_mode = true,
                    .adds_floats = true,
                    .null_buffer_offset = true,
                    .results_in_any_order = true,
                    .flushes_lds_before_loops = true},
};
static_assert(WF_COUNT(families) == WF_FAMILY_COUNT, "a row for each");

const wf_engine_family *wf_engine_family_of(wf_family family) {
  assert(family < WF_FAMILY_COUNT);
  assert(families[family].cache_actions); // or its row is missing
  return &families[family];
}

unsigned wf_cache_action_families(int action) {
  assert(0 <= action && action < WF_CACHE_ACTION_COUNT);
  unsigned set = 0;
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++)
    set |= (families[family].cache_actions >> action & 1) << family;
  return set;
}
