// A table of names, and the assembler's reserved words.
#include "isa/names.h"

#include <assert.h>

const wf_named_register wf_named_registers[] = {
    {"vcc", WF_SGPR_VCC, 2},
    {"vcc_lo", WF_SGPR_VCC, 1},
    {"vcc_hi", WF_SGPR_VCC + 1, 1},
    {"exec", WF_SGPR_EXEC, 2},
    {"exec_lo", WF_SGPR_EXEC, 1},
    {"exec_hi", WF_SGPR_EXEC + 1, 1},
    {"m0", WF_SGPR_M0, 1},
    {"null", WF_SGPR_NULL, 1},
    {"flat_scratch", WF_SGPR_FLAT_SCRATCH, 2},
    {"flat_scratch_lo", WF_SGPR_FLAT_SCRATCH, 1},
    {"flat_scratch_hi", WF_SGPR_FLAT_SCRATCH + 1, 1},
    {"xnack_mask", WF_SGPR_XNACK_MASK, 2},
    {"xnack_mask_lo", WF_SGPR_XNACK_MASK, 1},
    {"xnack_mask_hi", WF_SGPR_XNACK_MASK + 1, 1},
    {"src_scc", WF_SGPR_SCC, 1},
    {"scc", WF_SGPR_SCC, 1},
    {NULL, 0, 0},
};

const char *const wf_bit_names[] = {
    "glc", "slc", "dlc",   "scc",   "sc0",    "sc1",          "nt", "nv",
    "lds", "gds", "offen", "idxen", "addr64", "scale_offset", NULL};

static_assert(1 << (WF_COUNT(wf_bit_names) - 2) == WF_BIT_SCALE_OFFSET,
              "a name for each bit");

const char *const wf_scope_names[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV",
                                      "SCOPE_SYS", NULL};

static_assert(WF_COUNT(wf_scope_names) == WF_SCOPE_SYS + 2, "a name for each");

const wf_user_sgpr_field wf_user_sgpr_fields[] = {
    {"user_sgpr_private_segment_buffer", 4},
    {"user_sgpr_dispatch_ptr", 2},
    {"user_sgpr_queue_ptr", 2},
    {"user_sgpr_kernarg_segment_ptr", 2},
    {"user_sgpr_dispatch_id", 2},
    {"user_sgpr_flat_scratch_init", 2},
    {"user_sgpr_private_segment_size", 1},
    {NULL, 0},
};

const wf_name *wf_find_name(const wf_names *names, const char *text,
                            size_t length) {
  return wf_map_find(&names->map, text, length);
}

void wf_set_name(wf_arena *arena, wf_names *names, const char *text,
                 size_t length, int64_t value) {
  WF_MAP_GET(arena, &names->map, text, length, wf_name)->value = value;
}
