// The wait checker on small programs, one for each rule and each trap. A
// program's lines are separated by '|'.
#include "waits/waits.h"

#include "base/random.h"
#include "opcodes/counter_rules.h"

#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

// `expected` is "" for no hazard, "not checked", or for each hazard its kind,
// resource, consumer's line, and repair.
typedef struct example {
  const char *target, *code, *expected;
} example;

#define LOAD "global_load_dword v1, v[8:9], off|"
#define LOAD2 "global_load_dword v2, v[8:9], off|"
#define STORE "global_store_dword v[8:9], v3, off|"
#define FLAT "flat_load_dword v1, v[8:9]|"
#define READ "ds_read_b32 v1, v8|"
#define SCALAR "s_load_dword s1, s[8:9], 0|"
#define USE "v_mov_b32 v0, v1|"
#define IMAGE(name) name " v1, v8, s[0:7], s[8:11] dmask:1|"
#define ENTRY "s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)|"
#define RETURN "s_setpc_b64 s[30:31]|"
#define KERNEL ".amdhsa_kernel k|.end_amdhsa_kernel|k:|"
#define DMA "global_load_lds_dword v[8:9], off|"
#define TIMES3(text) text text text
#define TIMES7(text) TIMES3(text) TIMES3(text) text
#define TIMES15(text) TIMES7(text) TIMES7(text) text
#define RAW "read-after-write "
#define WAW "write-after-write "
#define WAR "write-after-read "

static const example counters[] = {
    {"gfx900", LOAD USE, RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD LOAD2 "s_waitcnt vmcnt(1)|" USE, ""},
    {"gfx900", LOAD LOAD2 "s_waitcnt vmcnt(2)|" USE,
     RAW "v1 4 s_waitcnt vmcnt(1)"},
    {"gfx900", LOAD STORE "s_waitcnt vmcnt(1)|" USE, ""},
    {"gfx1030", LOAD STORE "s_waitcnt vmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt vmcnt(0)"},
    {"gfx1030", "global_atomic_add v1, v[8:9], v3, off glc|" USE,
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1030", "global_atomic_add v[0:1], v3, off|" USE, ""},
    {"gfx1200",
     "buffer_atomic_add_u32 v1, off, s[0:3], null th:TH_ATOMIC_RETURN|" USE,
     RAW "v1 2 s_wait_loadcnt 0x0"},
    {"gfx1200",
     "buffer_atomic_add_u32 v1, off, s[0:3], null th:TH_ATOMIC_NT_RETURN|" USE,
     RAW "v1 2 s_wait_loadcnt 0x0"},
    {"gfx1200",
     "buffer_atomic_add_u32 v1, off, s[0:3], null th:TH_ATOMIC_NT|" USE, ""},
    {"gfx900",
     SCALAR "s_load_dword s2, s[8:9], 0|s_waitcnt lgkmcnt(1)|s_mov_b32 s0, s1",
     RAW "s1 4 s_waitcnt lgkmcnt(0)"},
    {"gfx900", READ SCALAR "s_waitcnt lgkmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt lgkmcnt(0)"},
    {"gfx900", READ SCALAR "ds_write_b32 v8, v3|s_waitcnt lgkmcnt(1)|" USE, ""},
    {"gfx900", READ "ds_write_b32 v8, v3 gds|s_waitcnt lgkmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt lgkmcnt(0)"},
    {"gfx900", FLAT USE, RAW "v1 2 s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {"gfx900", LOAD "flat_store_dword v[8:9], v3|s_waitcnt vmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt vmcnt(0)"},
    {"gfx1030",
     FLAT "flat_load_dword v2, v[8:9]|s_waitcnt vmcnt(1) lgkmcnt(1)|" USE, ""},
    {"gfx1200", FLAT USE, RAW "v1 2 s_wait_loadcnt_dscnt 0x0"},
    {"gfx1200", IMAGE("image_sample") LOAD2 "s_wait_loadcnt 0|" USE,
     RAW "v1 4 s_wait_samplecnt 0x0"},
    {"gfx1200",
     "image_bvh_intersect_ray v[0:3], [v9, v10, v[11:13], v[14:16], v[17:19]], "
     "s[4:7]|" USE,
     RAW "v1 2 s_wait_bvhcnt 0x0"},
    {"gfx1200", LOAD "global_inv scope:SCOPE_DEV|s_wait_loadcnt 1|" USE, ""},
    {"gfx1030", LOAD "buffer_gl0_inv|s_waitcnt vmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt vmcnt(0)"},
    {"gfx900", "s_memtime s[0:1]|s_mov_b32 s2, s1",
     RAW "s1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx1100",
     "s_sendmsg_rtn_b32 s1, sendmsg(MSG_RTN_GET_DOORBELL)|s_mov_b32 s2, s1",
     RAW "s1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", "ds_bpermute_b32 v1, v8, v9|" USE,
     RAW "v1 2 s_waitcnt lgkmcnt(0)"},
    // Capacity.
    {"gfx942", READ TIMES15("ds_write_b32 v8, v3|") USE, ""},
    {"gfx900", READ TIMES15("ds_write_b32 v8, v3|") USE,
     RAW "v1 17 s_waitcnt lgkmcnt(14)"},
    {"gfx900", READ TIMES15("ds_write_b32 v8, v3|") "s_waitcnt vmcnt(0)|" USE,
     ""},
    {"gfx900", READ TIMES7("ds_write_b32 v8, v3|") "s_waitcnt lgkmcnt(15)|" USE,
     RAW "v1 10 s_waitcnt lgkmcnt(7)"},
    {"gfx942", READ TIMES7("ds_write_b32 v8, v3|") USE,
     RAW "v1 9 s_waitcnt lgkmcnt(7)"},
};

static const example registers[] = {
    {"gfx900", LOAD "v_mov_b32 v1, 0", WAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD "global_load_dword v1, v[0:1], off",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1200", LOAD LOAD, WAW "v1 2 s_wait_loadcnt 0x0"},
    {"gfx1030", LOAD IMAGE("image_sample"), WAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1100", LOAD "image_msaa_load v[1:4], v[8:10], s[0:7] dmask:1",
     WAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1100", IMAGE("image_sample") IMAGE("image_sample"), ""},
    {"gfx1150", IMAGE("image_sample") IMAGE("image_sample"),
     WAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1153", IMAGE("image_sample") IMAGE("image_sample"), ""},
    {"gfx1150", IMAGE("image_sample_c") IMAGE("image_sample_c"), ""},
    {"gfx1030", FLAT FLAT, WAW "v1 2 s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {"gfx1030", READ LOAD, WAW "v1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx1030", READ READ, ""},
    {"gfx900", SCALAR SCALAR, WAW "s1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx1100", "global_load_d16_b16 v1, v[8:9], off|v_mov_b16 v0.l, v1.h",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1100",
     "global_load_d16_b16 v1, v[8:9], off|global_store_d16_hi_b16 v[8:9], v1, "
     "off",
     ""},
    {"gfx1100",
     "global_load_d16_b16 v1, v[8:9], off|global_store_b16 v[8:9], v1, off",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx90a", "global_load_dword a1, v[8:9], off|" USE, ""},
    {"gfx90a",
     "global_load_dword a1, v[8:9], off|v_mfma_f32_4x4x1f32 a[4:7], v0, v1, "
     "a[0:3]",
     RAW "a1 2 s_waitcnt vmcnt(0)"},
    {"gfx1100", LOAD "v_dual_mov_b32 v2, 0 :: v_dual_and_b32 v3, 1, v1",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD "v_add_f32_e64 v0, -|v1|, v0",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", "s_load_dwordx2 vcc, s[8:9], 0|s_cbranch_vccz .L1|.L1:",
     RAW "vcc 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", SCALAR "v_add_co_u32 v0, s[0:1], v2, v3",
     WAW "s1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", LOAD "; out r0 v1", RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx1200", "s_barrier_signal_isfirst -1|s_add_co_i32 s0, s0, 1",
     WAW "scc 2 s_wait_kmcnt 0x0"},
    {"gfx1200", "s_barrier_signal_isfirst -1|s_mov_b32 s0, 1", ""},
    // Registers that the text leaves out, and results after the first.
    {"gfx900", LOAD "v_cmp_eq_u32 v1, v0", RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", "s_load_dwordx2 vcc, s[8:9], 0|v_cmp_eq_u32 v1, v0",
     WAW "vcc 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", "s_load_dwordx2 vcc, s[8:9], 0|v_cmpx_eq_u32 v1, v0",
     WAW "vcc 2 s_waitcnt lgkmcnt(0)"},
    {"gfx1030", "s_load_dwordx2 vcc, s[8:9], 0|v_cmpx_eq_u32 v1, v0", ""},
    {"gfx900", "s_load_dwordx2 vcc, s[8:9], 0|v_cndmask_b32 v0, v1, v2",
     RAW "vcc 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", STORE "v_add_co_u32 v0, v1, v2|" LOAD "v_add_co_u32 v0, v1, v2",
     RAW "v1 4 s_waitcnt vmcnt(0)"},
    {"gfx1100", "ds_bvh_stack_rtn_b32 v2, v1, v3, v[4:7]|" USE,
     RAW "v1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx1200",
     "image_bvh8_intersect_ray v[10:19], [v[4:5], v[6:7], v[0:2], v[20:22], "
     "v9], s[0:3]|v_mov_b32 v30, v1",
     RAW "v1 2 s_wait_bvhcnt 0x0"},
    {"gfx1250", "cluster_load_b32 v1, v0, s[0:1]|s_mov_b32 m0, s7",
     WAR "m0 2 s_wait_xcnt 0x0"},
    {"gfx1250", SCALAR "v_add_max_i32 v0, s8, v2, v3", ""},
    // Sources.
    {"gfx600", "buffer_store_dword v1, off, s[0:3], 0|v_mov_b32 v1, 0",
     WAR "v1 2 s_waitcnt expcnt(0)"},
    {"gfx600",
     "buffer_store_dword v1, off, s[0:3], 0|s_waitcnt vmcnt(0)|v_mov_b32 v1, 0",
     ""},
    {"gfx600", "buffer_store_dword v1, v2, s[0:3], 0 offen|v_mov_b32 v2, v1",
     ""},
    {"gfx900", "exp mrt0 v1, off, off, off|v_mov_b32 v1, 0",
     WAR "v1 2 s_waitcnt expcnt(0)"},
    {"gfx900", "exp mrt0 v1, off, off, off|s_and_saveexec_b64 s[0:1], vcc",
     WAR "exec 2 s_waitcnt expcnt(0)"},
    {"gfx900",
     "exp pos0 v1, off, off, off|exp param0 v2, off, off, off|s_waitcnt "
     "expcnt(1)|v_mov_b32 v1, 0",
     WAR "v1 4 s_waitcnt expcnt(0)"},
    {"gfx900", "ds_write_b32 v8, v1 gds|v_mov_b32 v1, 0",
     WAR "v1 2 s_waitcnt expcnt(0)"},
    {"gfx1250",
     STORE "global_atomic_add_u32 v3, v[4:5], v6, off th:TH_ATOMIC_RETURN",
     "atomic-in-replay memory 2 s_wait_xcnt 0x0"},
    {"gfx1250", STORE STORE "v_mov_b32 v3, 0", WAR "v3 3 s_wait_xcnt 0x0"},
    {"gfx1250", SCALAR "s_mov_b32 s8, 0", WAR "s8 2 s_wait_xcnt 0x0"},
    {"gfx1250", STORE "global_atomic_add_u32 v[4:5], v6, off",
     "atomic-in-replay memory 2 s_wait_xcnt 0x0"},
};

// Waits that a compiler leaves out on purpose, each beside its nearest hazard.
static const example traps[] = {
    {"gfx1100", LOAD LOAD, ""},
    {"gfx900",
     "global_load_ushort v1, v[8:9], off|global_load_short_d16_hi v1, v[8:9], "
     "off",
     ""},
    {"gfx900", STORE "v_mov_b32 v3, 0|v_mov_b32 v8, 0", ""},
    {"gfx803", FLAT "flat_load_dword v2, v[8:9]|s_waitcnt vmcnt(1)|" USE, ""},
    {"gfx803", FLAT "s_waitcnt lgkmcnt(0)|" USE, RAW "v1 3 s_waitcnt vmcnt(0)"},
    {"gfx90a+tgsplit", FLAT "s_waitcnt vmcnt(0)|" USE, ""},
    {"gfx90a", FLAT "s_waitcnt vmcnt(0)|" USE, RAW "v1 3 s_waitcnt lgkmcnt(0)"},
    {"gfx900", LOAD "s_swappc_b64 s[30:31], s[4:5]|" USE, ""},
    {"gfx900", SCALAR "s_swappc_b64 s[30:31], s[0:1]",
     RAW "s1 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900",
     ENTRY LOAD "s_getpc_b64 s[4:5]|s_add_u32 s4, s4, f@rel32@lo+4|s_addc_u32 "
                "s5, s5, f@rel32@hi+12|s_setpc_b64 s[4:5]",
     ""},
    {"gfx900", ENTRY LOAD "s_setpc_b64 s[16:17]", ""},
    {"gfx900", ENTRY LOAD RETURN, "pending-at-return v1 3 s_waitcnt vmcnt(0)"},
    {"gfx900", ENTRY STORE RETURN,
     "pending-at-return memory 3 s_waitcnt vmcnt(0)"},
    {"gfx1030", ENTRY STORE RETURN, ""},
    {"gfx942", ENTRY "buffer_inv sc1|" RETURN, ""},
    {"gfx900", USE ENTRY RETURN, RAW "v1 1 s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {"gfx1100",
     "lds_param_load v1, attr0.x|lds_param_load v2, attr0.y|v_interp_p10_f32 "
     "v0, v1, v3, v1 wait_exp:1",
     ""},
    {"gfx1100",
     "lds_param_load v1, attr0.x|v_interp_p10_f32 v0, v1, v3, v1 wait_exp:7",
     RAW "v1 2 s_waitcnt expcnt(0)"},
    {"gfx900", "ds_write_b32 v8, v3|" READ "ds_write_b32 v8, v3", ""},
    {"gfx1030", LOAD STORE "s_barrier|s_endpgm", ""},
    {"gfx900", LOAD "s_waitcnt vmcnt(0)|.L1:|" USE STORE "s_cbranch_scc1 .L1",
     ""},
    {"gfx900", ";;#ASMSTART|" LOAD ";;#ASMEND|" USE,
     "possible " RAW "v1 4 s_waitcnt vmcnt(0)"},
    {"gfx1200",
     "s_barrier_signal_isfirst -1|s_barrier_wait 0xffff|s_cselect_b32 s0, 1, 0",
     ""},
    {"gfx1200",
     "s_barrier_signal_isfirst -1|s_barrier_wait 2|s_cselect_b32 s0, 1, 0",
     RAW "scc 3 s_wait_kmcnt 0x0"},
    {"gfx1250", LOAD "s_wait_loadcnt 0|v_mov_b32 v8, 0", ""},
    {"gfx1250", STORE SCALAR "v_mov_b32 v8, 0", ""},
    {"gfx1250", SCALAR STORE "s_mov_b32 s8, 0", ""},
    {"gfx1250", STORE "s_barrier_signal -1|v_mov_b32 v8, 0", ""},
    {"gfx1250", STORE "global_load_b32 v3, v[4:5], off|v_mov_b32 v8, 0", ""},
    {"gfx1250", LOAD "s_set_vgpr_msb 1|" USE, ""},
    {"gfx1250", "s_set_vgpr_msb 0x40|" LOAD "s_set_vgpr_msb 0x4001|" USE,
     RAW "v257 4 s_wait_loadcnt 0x0"},
    {"gfx1200", LOAD "s_waitcnt vmcnt(0)|" USE, ""},
    {"gfx1200", LOAD "s_wait_alu 0|" USE, RAW "v1 3 s_wait_loadcnt 0x0"},
    {"gfx1100", LOAD "s_not_b32 exec_lo, exec_lo|v_mov_b32 v1, 0",
     WAW "v1 3 s_waitcnt vmcnt(0)"},
};

#define LANE_ADDRESS "v_lshlrev_b32 v4, 2, v0|"
#define DMA_HAZARD(line) "lds-after-dma LDS " #line " s_waitcnt vmcnt(0)"

static const example dmas[] = {
    {"gfx942", KERNEL "s_mov_b32 m0, 0|" DMA LANE_ADDRESS "ds_read_b32 v1, v4",
     DMA_HAZARD(7)},
    {"gfx942",
     KERNEL "s_mov_b32 m0, 0|" DMA LANE_ADDRESS "ds_read_b32 v1, v4 offset:256",
     ""},
    {"gfx942",
     KERNEL "s_movk_i32 m0, 0x1000|" DMA LANE_ADDRESS "ds_write_b32 v4, v1",
     ""},
    {"gfx942",
     KERNEL "s_movk_i32 m0, 0x100|" DMA LANE_ADDRESS "ds_read_b32 v1, v4",
     "possible " DMA_HAZARD(7)},
    {"gfx942",
     "s_mov_b32 m0, s4|" DMA "v_mov_b32 v4, s4|ds_read_b32 v1, v4 offset:252",
     DMA_HAZARD(4)},
    {"gfx942",
     "s_mov_b32 m0, s4|" DMA "v_mov_b32 v4, s4|ds_read_b32 v1, v4 offset:256",
     ""},
    {"gfx942", "s_mov_b32 m0, s4|" DMA "v_mov_b32 v4, s5|ds_read_b32 v1, v4",
     "possible " DMA_HAZARD(4)},
    {"gfx942",
     "s_movk_i32 m0, 256|" DMA
     "v_mov_b32 v4, 0|ds_read2st64_b32 v[0:1], v4 offset1:1",
     DMA_HAZARD(4)},
    {"gfx950",
     "s_mov_b32 m0, 0|global_load_lds_dwordx4 v[8:9], off|v_mov_b32 v4, "
     "0|ds_read_b32 v1, v4 offset:1020",
     DMA_HAZARD(4)},
    {"gfx942",
     "s_mov_b32 m0, 0|" DMA "s_movk_i32 m0, 256|" DMA
     "v_mov_b32 v4, 0|s_waitcnt vmcnt(1)|ds_read_b32 v1, v4",
     ""},
    // An address from an earlier trip is not the address of this one.
    {"gfx942",
     ".L1:|s_sub_u32 s4, s4, 256|v_mov_b32 v4, s4|ds_read_b32 v1, v4 "
     "offset:256|s_waitcnt lgkmcnt(0)|s_mov_b32 m0, s4|" DMA
     "s_cbranch_scc1 .L1",
     DMA_HAZARD(4)},
    // The lanes that skip a write keep the old address.
    {"gfx942",
     "s_mov_b32 m0, 0|" DMA
     "v_mov_b32 v4, 0|s_and_saveexec_b64 s[0:1], vcc|v_mov_b32 v4, "
     "256|s_mov_b64 exec, s[0:1]|ds_read_b32 v1, v4",
     "possible " DMA_HAZARD(7)},
    // An indexed write may change any scalar, and a comparison changes VCC.
    {"gfx942",
     "s_mov_b32 m0, 0|" DMA "s_movk_i32 s5, 256|s_movreld_b32 s4, s9|v_mov_b32 "
     "v4, s5|ds_read_b32 v1, v4",
     "possible " DMA_HAZARD(6)},
    {"gfx942",
     "s_mov_b32 m0, 0|" DMA "s_movk_i32 vcc_lo, 256|v_cmp_eq_u32 v1, "
     "v2|v_mov_b32 v4, vcc_lo|ds_read_b32 v1, v4",
     "possible " DMA_HAZARD(6)},
    {"gfx942", DMA DMA "s_barrier|ds_bpermute_b32 v1, v2, v3", ""},
    {"gfx900", "buffer_load_dword v1, s[0:3], 0 offen lds|" USE, ""},
    {"gfx90a",
     READ "global_load_dword v[8:9], off lds|s_waitcnt "
          "lgkmcnt(1)|" USE,
     RAW "v1 4 s_waitcnt lgkmcnt(0)"},
    {"gfx1250",
     "v_mov_b32 v4, 64|global_load_async_to_lds_b32 v4, v[8:9], "
     "off|s_wait_loadcnt 0|ds_load_b32 v1, v4",
     "lds-after-dma LDS 4 s_wait_asynccnt 0x0"},
};

static const example flows[] = {
    {"gfx900", ".L1:|" USE LOAD "s_cbranch_scc1 .L1",
     RAW "v1 2 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD "s_cbranch_execz .L1|" LOAD2 ".L1:|s_waitcnt vmcnt(1)|" USE,
     RAW "v1 6 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD "s_endpgm|.L1:|" USE, ""},
    {"gfx900",
     LOAD "s_getpc_b64 s[4:5]|.Lhere:|s_add_u32 s4, s4, "
          "(.L1-.Lhere)&4294967295|s_addc_u32 s5, s5, "
          "(.L1-.Lhere)>>32|s_setpc_b64 s[4:5]|.L1:|" USE,
     RAW "v1 8 s_waitcnt vmcnt(0)"},
    {"gfx900", LOAD "s_trap 2|.L1:|" USE, ""},
    {"gfx1100", LOAD "s_trap 2|" USE, RAW "v1 3 s_waitcnt vmcnt(0)"},
    {"gfx900", "v_frobnicate_b32 v0, v1", "not checked"},
    {"gfx900", "buffer_gl0_inv", "not checked"},
    {"gfx900", "s_cbranch_join s0", "not checked"},
    {"gfx900", "global_store_dword v[8:9], v3, off lds", "not checked"},
    {"gfx900", "global_load_dword v1, v[8:9], off gds", "not checked"},
    {"gfx1100", "global_load_dword v[8:9], off lds", "not checked"},
    {"gfx1200", "ds_load_b32 v1, v8 gds", "not checked"},
    {"gfx1100", "v_dual_mov_b32 v2, 0 :: ds_load_b32 v1, v8", "not checked"},
    {"gfx900", "k:|.rept 2|" USE ".endr", "not checked"},
    {"gfx900", "s_setpc_b64 s[4:5]", "not checked"},
    {"gfx900", KERNEL RETURN, "not checked"},
    {"gfx900", "s_branch elsewhere", "not checked"},
    {"gfx900", "s_cbranch_scc1 3", "not checked"},
    {"gfx900", ENTRY "s_setpc_b64 s[4:5]|.L1:|" LOAD RETURN, "not checked"},
    {"gfx1250",
     "s_cbranch_scc1 .L1|s_set_vgpr_msb 1|.L1:|s_nop 0|s_set_vgpr_msb 0|" USE,
     ""},
    {"gfx1250", "s_cbranch_scc1 .L1|s_set_vgpr_msb 1|.L1:|" USE, "not checked"},
};

#define DEALLOC "s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)|"
#define SPILL "scratch_store_b32 off, v3, off|"
#define FLAT_STORE "flat_store_b32 v[8:9], v3|"
#define FREED "use-after-dealloc "
#define LOST(line, count)                                                      \
  "scratch-at-dealloc scratch " #line " s_waitcnt_vscnt null, 0x" #count

static const example deallocations[] = {
    {"gfx1100", STORE DEALLOC "s_mov_b32 s0, 0|s_endpgm", ""},
    {"gfx1100", DEALLOC USE, FREED "v1 2"},
    {"gfx1100", DEALLOC "v_mov_b32 v5, 0", FREED "v5 2"},
    {"gfx1200", DEALLOC "s_wait_idle|" STORE, FREED "v3 3"},
    {"gfx1250", DEALLOC "; out r0 v1", FREED "v1 2"},
    {"gfx1100", "s_sendmsg 3|" USE, FREED "v1 2"},
    {"gfx1100", "s_sendmsg sendmsg(3, 0, 0)|" USE, FREED "v1 2"},
    {"gfx1100", ";;#ASMSTART|" DEALLOC ";;#ASMEND|" USE, FREED "v1 4"},
    {"gfx1030", "s_sendmsg 3|" USE, ""},
    {"gfx1100", "s_sendmsg sendmsg(MSG_INTERRUPT)|" USE, ""},
    {"gfx1100", "s_cbranch_scc1 .L1|" DEALLOC ".L1:|" USE, FREED "v1 4"},
    {"gfx1100", "s_cbranch_scc1 .L1|" DEALLOC "s_endpgm|.L1:|" USE, ""},
    {"gfx1100", DEALLOC "s_swappc_b64 s[30:31], s[4:5]", FREED "v0 2"},
    {"gfx1100", ENTRY DEALLOC ENTRY RETURN, FREED "v0 4"},
    {"gfx1100", ENTRY DEALLOC "s_setpc_b64 s[16:17]", FREED "v0 3"},
    {"gfx1100", SPILL DEALLOC, LOST(2, 0)},
    {"gfx1100", SPILL STORE DEALLOC, LOST(3, 1)},
    {"gfx1100", SPILL STORE "s_waitcnt_vscnt null, 1|" DEALLOC, ""},
    {"gfx1100", SPILL "s_waitcnt vmcnt(0)|" DEALLOC, LOST(3, 0)},
    {"gfx1200", SPILL DEALLOC,
     "scratch-at-dealloc scratch 2 s_wait_storecnt 0x0"},
    {"gfx1100", SPILL "s_cbranch_scc1 .L1|s_endpgm|.L1:|" DEALLOC, LOST(5, 0)},
    {"gfx1100",
     SPILL TIMES3(TIMES3(TIMES7("global_store_b32 v0, v3, s[0:1]|"))) DEALLOC,
     "possible " LOST(65, 3e)},
    {"gfx1100", SPILL "s_endpgm", ""},
    {"gfx1100", FLAT_STORE DEALLOC, ""},
    {"gfx1100", "s_mov_b64 s[0:1], src_private_base|" FLAT_STORE DEALLOC,
     "possible " LOST(3, 0)},
    {"gfx1100", "s_swappc_b64 s[30:31], s[4:5]|" DEALLOC,
     "possible " LOST(2, 0)},
};

#define EXPERT "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_SCHED_MODE, 0, 2), 2|"
#define SET "v_mov_b32 v3, 1|"
#define OTHER "v_mov_b32 v5, 1|"
#define MATRIX "v_wmma_f32_16x16x16_f16 v[16:23], v[0:3], v[4:7], v[16:23]|"
#define VA_VDST(count) "s_wait_alu depctr_va_vdst(" #count ")"
#define VM_VSRC(count) "s_wait_alu depctr_vm_vsrc(" #count ")"

static const example experts[] = {
    {"gfx1200", SET STORE SET, ""},
    {"gfx1200", EXPERT SET STORE, RAW "v3 3 " VA_VDST(0)},
    {"gfx1200", "s_setreg_imm32_b32 0x81a, 2|" SET STORE,
     RAW "v3 3 " VA_VDST(0)},
    {"gfx1200", "s_setreg_imm32_b32 hwreg(26, 2, 1), 1|" SET STORE, ""},
    {"gfx1200", EXPERT "s_setreg_imm32_b32 hwreg(26), 0|" SET STORE, ""},
    {"gfx1200", "s_cbranch_scc1 .L1|" EXPERT ".L1:|" SET STORE,
     RAW "v3 5 " VA_VDST(0)},
    {"gfx1200", EXPERT SET "v_mov_b32 v4, v3|" SET, ""},
    {"gfx1200", EXPERT SET OTHER STORE, RAW "v3 4 " VA_VDST(1)},
    {"gfx1200", EXPERT SET OTHER VA_VDST(1) "|" STORE, ""},
    {"gfx1200", EXPERT SET TIMES7(OTHER) OTHER STORE,
     "possible " RAW "v3 11 " VA_VDST(8)},
    {"gfx1200", EXPERT SET OTHER "s_wait_alu 0x1fff|" STORE, ""},
    {"gfx1200", EXPERT SET OTHER "s_wait_alu 0x2fe3|" STORE,
     RAW "v3 5 " VA_VDST(1)},
    {"gfx1200",
     EXPERT SET "s_wait_alu depctr_sa_sdst(0) depctr_va_vdst(0)|" STORE, ""},
    {"gfx1200", EXPERT SET "s_wait_idle|" STORE, ""},
    {"gfx1200", EXPERT "v_exp_f32 v3, v4|" OTHER VA_VDST(1) "|" STORE,
     RAW "v3 5 " VA_VDST(0)},
    {"gfx1200", EXPERT MATRIX OTHER VA_VDST(1) "|" READ,
     WAR "v1 5 " VA_VDST(0)},
    {"gfx1200", EXPERT "v_mov_b32 v1, 0|" READ, WAW "v1 3 " VA_VDST(0)},
    {"gfx1200", EXPERT STORE SET, WAR "v3 3 " VM_VSRC(0)},
    {"gfx1200", EXPERT STORE LOAD VM_VSRC(1) "|" SET, ""},
    {"gfx1200", EXPERT STORE READ VM_VSRC(1) "|" SET, WAR "v3 5 " VM_VSRC(0)},
    {"gfx1200", EXPERT STORE "s_wait_storecnt 0|" SET, ""},
    {"gfx1200", EXPERT STORE LOAD "s_wait_loadcnt 0|" SET, ""},
    {"gfx1200", EXPERT STORE READ "s_wait_dscnt 0|" SET,
     WAR "v3 5 " VM_VSRC(0)},
    {"gfx1200", EXPERT STORE "ds_load_b32 v3, v4", WAR "v3 3 " VM_VSRC(0)},
    {"gfx1200", EXPERT "ds_store_b32 v4, v3|ds_load_b32 v3, v4", ""},
    {"gfx1250", EXPERT STORE "s_wait_xcnt 0|" SET, ""},
    {"gfx1250", EXPERT "global_load_async_to_lds_b32 v3, v[8:9], off|" SET,
     WAR "v3 3 " VM_VSRC(0)},
    {"gfx1200", "s_wait_idle|" EXPERT SET RETURN, ""},
};

#define MANY_GROUPS "s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1|"
#define ATOMIC "global_atomic_add_u32 v[4:5], v6, off|"
#define SAMPLE_THEN_LOAD IMAGE("image_sample") LOAD2 "s_waitcnt vmcnt(1)|" USE

static const example modes[] = {
    {"gfx1250", STORE SET "s_endpgm", ""},
    {"gfx1250", MANY_GROUPS STORE SET "s_endpgm", WAR "v3 3 s_wait_xcnt 0x0"},
    {"gfx1250", "s_wait_idle|" STORE SET RETURN, WAR "v3 3 s_wait_xcnt 0x0"},
    {"gfx1250", STORE ATOMIC "s_endpgm",
     "atomic-in-replay memory 2 s_wait_xcnt 0x0"},
    {"gfx1250", STORE "s_nop 0|" ATOMIC "s_endpgm", ""},
    {"gfx1250", STORE "s_cbranch_scc1 .L1|" STORE ".L1:|" ATOMIC "s_endpgm",
     "atomic-in-replay memory 5 s_wait_xcnt 0x0"},
    {"gfx1250", SCALAR "s_load_b32 s8, s[4:5], 0|s_endpgm",
     WAR "s8 2 s_wait_xcnt 0x0"},
    {"gfx1250", STORE "flat_load_b32 v3, v[4:5]|s_endpgm",
     WAR "v3 2 s_wait_xcnt 0x0"},
    {"gfx1030", KERNEL SAMPLE_THEN_LOAD, ""},
    {"gfx1030",
     ".amdhsa_kernel k|.amdhsa_memory_ordered "
     "0|.end_amdhsa_kernel|k:|" SAMPLE_THEN_LOAD,
     RAW "v1 8 s_waitcnt vmcnt(0)"},
};

#define SIGNAL(id) "s_barrier_signal " #id "|"
#define AWAIT(id) "s_barrier_wait " #id "|"
#define WRITE_BACK "buffer_wbl2 sc1|"

static const example barriers[] = {
    {"gfx900", STORE READ "s_barrier",
     "possible pending-at-barrier a barrier 3 s_waitcnt vmcnt(0) lgkmcnt(0)"},
    {"gfx803", SCALAR "s_barrier",
     "possible pending-at-barrier a barrier 2 s_waitcnt lgkmcnt(0)"},
    {"gfx900", STORE "s_waitcnt vmcnt(0)|s_barrier", ""},
    {"gfx90a", STORE READ "s_barrier", ""},
    {"gfx1200", ".L1:|" SIGNAL(-1) AWAIT(0xffff) "s_cbranch_scc1 .L1|s_endpgm",
     ""},
    {"gfx1200", SIGNAL(-1) SIGNAL(-1) AWAIT(-1) "s_endpgm",
     "possible signal-without-wait a barrier 2"},
    {"gfx1200", SIGNAL(-1) "s_endpgm",
     "possible signal-without-wait a barrier 2"},
    {"gfx1200", AWAIT(-1) "s_endpgm",
     "possible wait-without-signal a barrier 1"},
    {"gfx1200", SIGNAL(-1) AWAIT(-1) AWAIT(-1) "s_endpgm",
     "possible wait-without-signal a barrier 3"},
    {"gfx1200",
     "s_cbranch_scc1 .L1|" SIGNAL(-1) ".L1:|s_cbranch_scc1 .L2|" AWAIT(
         -1) ".L2:|s_endpgm",
     ""},
    {"gfx1250", "s_cbranch_scc1 .L1|" SIGNAL(-3) ".L1:|" AWAIT(-3) "s_endpgm",
     ""},
    {"gfx1250", SIGNAL(1) SIGNAL(1) "s_endpgm", ""},
    {"gfx942", WRITE_BACK "global_store_dword v[8:9], v3, off sc1",
     "possible store-after-write-back memory 2 s_waitcnt vmcnt(0)"},
    {"gfx942", WRITE_BACK "global_atomic_add v[8:9], v3, off",
     "possible store-after-write-back memory 2 s_waitcnt vmcnt(0)"},
    {"gfx942",
     WRITE_BACK STORE
     "s_waitcnt vmcnt(1)|global_store_dword v[8:9], v3, off sc1",
     ""},
    {"gfx1200",
     "global_wb scope:SCOPE_SYS|global_store_b32 v[8:9], v3, off "
     "scope:SCOPE_SYS",
     "possible store-after-write-back memory 2 s_wait_storecnt 0x0"},
};

#define WHEN(test, label) test "|s_cbranch_scc1 " label "|"
// The load is skipped under one test, and its wait under another.
#define SKIPS(first, between, second)                                          \
  WHEN(first, ".L1")                                                           \
  LOAD ".L1:|" between WHEN(second, ".L2") "s_waitcnt vmcnt(0)|.L2:|" USE
#define UNAWAITED(line) RAW "v1 " #line " s_waitcnt vmcnt(0)"

static const example repeated_tests[] = {
    {"gfx942", SKIPS("s_cmp_eq_u32 s4, 0", "", "s_cmp_eq_u32 s4, 0"), ""},
    {"gfx942", SKIPS("s_cmp_eq_u32 s4, 0", "", "s_cmp_lg_u32 s4, 0"),
     UNAWAITED(9)},
    {"gfx942", SKIPS("s_cmp_eq_u32 s4, 0", "", "s_cmp_eq_u32 s5, 0"),
     UNAWAITED(9)},
    {"gfx942",
     SKIPS("s_cmp_eq_u32 s4, 0", "s_mov_b32 s5, s4|", "s_cmpk_eq_i32 s5, 0"),
     ""},
    {"gfx942",
     SKIPS("s_cmp_eq_u32 s4, 0", "s_add_u32 s4, s4, 1|", "s_cmp_eq_u32 s4, 0"),
     UNAWAITED(10)},
    {"gfx942",
     SKIPS("s_cmp_eq_u32 s4, 0", "s_add_u32 s4, s4, 1|", "s_cmp_eq_u32 s4, 1"),
     ""},
    {"gfx942", SKIPS("s_cmp_lt_i32 s4, s5", "", "s_cmp_gt_i32 s5, s4"), ""},
    {"gfx942", SKIPS("s_cmp_lt_i32 s4, s5", "", "s_cmp_lt_u32 s4, s5"),
     UNAWAITED(9)},
    {"gfx942", SKIPS("s_cmp_lt_i32 s4, 8", "", "s_cmp_le_i32 s4, 3"), ""},
    {"gfx942", SKIPS("s_cmp_lt_i32 s4, 8", "", "s_cmp_le_i32 s4, 8"),
     UNAWAITED(9)},
    {"gfx942", SKIPS("s_bitcmp1_b32 s4, 2", "", "s_and_b32 s5, s4, 4"), ""},
    {"gfx942",
     "s_cmp_eq_u32 s4, 0|s_cselect_b64 s[0:1], -1, 0|s_cbranch_scc1 .L1|" LOAD
     ".L1:|s_and_b64 vcc, exec, s[0:1]|s_cbranch_vccnz .L2|s_waitcnt "
     "vmcnt(0)|.L2:|" USE,
     ""},
    // The next trip loads another number.
    {"gfx942",
     ".L0:|s_load_dword s4, s[0:1], 0|s_waitcnt lgkmcnt(0)|" WHEN(
         "s_cmp_eq_u32 s4, 0",
         ".L1") "global_load_dword v1, v[8:9], off|s_branch .L0|.L1:|" USE,
     UNAWAITED(9)},
    {"gfx942",
     SKIPS("s_cmp_eq_u32 s4, 0", "v_readfirstlane_b32 s4, v7|",
           "s_cmp_eq_u32 s4, 0"),
     UNAWAITED(10)},
};

#define EXPORT(vgpr) "exp param0 " #vgpr ", off, off, off|"

// Each has a hazard without its assumption, and none with it.
static const struct {
  wf_assumption assumption;
  const char *target, *code;
} switches[] = {
    {WF_ASSUME_FLAT_RESULTS_IN_ORDER, "gfx803", FLAT IMAGE("image_sample")},
    {WF_ASSUME_FLAT_COUNTS_IN_ORDER, "gfx1030",
     LOAD "flat_load_dword v2, v[8:9]|s_waitcnt vmcnt(1)|" USE},
    {WF_ASSUME_FULL_COUNTER_STALLS, "gfx942",
     READ TIMES15("ds_write_b32 v8, v3|") USE},
    {WF_ASSUME_FULL_EXPCNT_STALLS, "gfx900",
     EXPORT(v1) TIMES7(EXPORT(v2)) "v_mov_b32 v1, 0"},
    {WF_ASSUME_ALL_ONES_IS_A_BOUND, "gfx900",
     READ TIMES15("ds_write_b32 v8, v3|") "s_waitcnt vmcnt(0)|" USE},
    {WF_ASSUME_BRANCH_DRAINS_XCNT, "gfx1250",
     STORE "s_cbranch_scc1 .L1|v_mov_b32 v3, 0|.L1:"},
    {WF_ASSUME_NEVER_REPLAYED, "gfx1250", STORE "v_mov_b32 v3, 0"},
    {WF_ASSUME_RESULTS_IN_ORDER, "gfx900", LOAD LOAD},
    {WF_ASSUME_RESULTS_IN_ORDER, "gfx1200",
     "ds_param_load v1, attr0.x|ds_param_load v1, attr0.y"},
    {WF_ASSUME_FLAT_IS_GLOBAL, "gfx803", FLAT "s_waitcnt vmcnt(0)|" USE},
    {WF_ASSUME_HALVES_ARE_APART, "gfx1100",
     "global_load_d16_b16 v1, v[8:9], off|global_store_d16_hi_b16 v[8:9], v1, "
     "off"},
    {WF_ASSUME_EXPORTS_IN_ORDER, "gfx900",
     EXPORT(v1) EXPORT(v2) "s_waitcnt expcnt(1)|v_mov_b32 v1, 0"},
    {WF_ASSUME_EXPORTS_IN_ORDER, "gfx900",
     "ds_read_b32 v1, v8 gds|ds_read_b32 v2, v8 gds|s_waitcnt lgkmcnt(1)|" USE},
    {WF_ASSUME_COPIES_NOT_REPLAYED, "gfx1250",
     "global_load_async_to_lds_b32 v3, v[8:9], off|" SET},
    {WF_ASSUME_FULL_VA_VDST_STALLS, "gfx1200", EXPERT SET TIMES15(OTHER) STORE},
    {WF_ASSUME_ATOMIC_RUNS_ARE_SAFE, "gfx1250", ATOMIC ATOMIC},
    {WF_ASSUME_OVERWRITE_AWAITS_XCNT, "gfx1250",
     STORE "global_load_b32 v3, v[4:5], off"},
};

static wf_module read_code(wf_arena *arena, const char *target_name,
                           const char *code) {
  char *text = wf_copy_text(arena, code, strlen(code));
  for (char *at = text; *at; at++)
    if (*at == '|' && at[-1] != '-' && at[1] != ',')
      *at = '\n';
  wf_target target;
  wf_module module;
  wf_error error;
  if (!wf_parse_target(target_name, &target, &error) ||
      !wf_read_assembly(arena, "test.s", text, &target, &module, &error))
    fail_msg("%s: %s", code, error.message);
  assert_int_equal(module.functions.count, 1);
  return module;
}

static const char *summarize(wf_arena *arena, const wf_module *module,
                             const wf_wait_report *report) {
  wf_text text = {.arena = arena};
  for (int i = 0; i < report->hazards.count; i++) {
    const wf_hazard *hazard = &report->hazards.items[i];
    wf_appendf(
        &text, "%s%s %s %d", hazard->possible ? "possible " : "",
        wf_hazard_kind_name(hazard->kind), hazard->resource,
        module->functions.items->instructions.items[hazard->consumer].line);
    wf_instruction waits[WF_COUNTER_COUNT];
    int count =
        wf_spell_wait(arena, module->target.family, hazard->repair, waits);
    for (int w = 0; w < count; w++) {
      wf_append(&text, " ");
      wf_print_instruction(&text, &waits[w]);
    }
  }
  return report->not_checked ? "not checked" : wf_text_string(&text);
}

static void run_examples(const example *examples, int count) {
  wf_arena *arena = wf_arena_new();
  int wrong = 0;
  for (const example *each = examples; each < examples + count; each++) {
    wf_module module = read_code(arena, each->target, each->code);
    wf_wait_report report;
    wf_check_waits(arena, WF_DEFAULT_DEVICE(&module.target),
                   module.functions.items, &report);
    const char *found = summarize(arena, &module, &report);
    if (strcmp(found, each->expected) != 0) {
      print_error("%s: %s\n  gives '%s'\n  not   '%s'\n", each->target,
                  each->code, found, each->expected);
      wrong++;
    }
  }
  wf_arena_free(arena);
  assert_int_equal(wrong, 0);
}

#define TABLE_TEST(table)                                                      \
  static void test_##table(void **state) {                                     \
    (void)state;                                                               \
    run_examples(table, WF_COUNT(table));                                      \
  }
TABLE_TEST(counters)
TABLE_TEST(registers)
TABLE_TEST(traps)
TABLE_TEST(dmas)
TABLE_TEST(flows)
TABLE_TEST(deallocations)
TABLE_TEST(experts)
TABLE_TEST(modes)
TABLE_TEST(barriers)
TABLE_TEST(repeated_tests)

// The instruction of the first hazard, or INT_MAX.
static int first_hazard(wf_arena *arena, const wf_module *module,
                        wf_assumptions assumptions) {
  wf_device device = wf_describe_device(&module->target, assumptions);
  wf_wait_report report;
  wf_check_waits(arena, &device, module->functions.items, &report);
  assert_null(report.not_checked);
  return report.hazards.count ? report.hazards.items->consumer : INT_MAX;
}

static wf_assumption_set counter_assumptions(void) {
  wf_assumption_set set = 0;
  for (wf_counter_rule rule = 0; rule < WF_COUNTER_RULE_COUNT; rule++)
    if (wf_counter_rule_rows[rule].in_doubt)
      set |= wf_assumption_bit(wf_counter_rule_rows[rule].assumption);
  return set;
}

static void test_each_switch_changes_a_verdict(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_assumption_set shown = 0;
  for (int i = 0; i < WF_COUNT(switches); i++) {
    wf_module module = read_code(arena, switches[i].target, switches[i].code);
    wf_assumption_set bit = wf_assumption_bit(switches[i].assumption);
    if (first_hazard(arena, &module, (wf_assumptions){.on = bit}) < INT_MAX ||
        first_hazard(arena, &module, (wf_assumptions){.off = bit}) == INT_MAX)
      fail_msg("%s does not decide %s",
               wf_assumption_name(switches[i].assumption), switches[i].code);
    shown |= bit;
  }
  assert_int_equal(shown, counter_assumptions());
  wf_arena_free(arena);
}

// '#' is one of a few registers, and '%' a small count.
static const struct {
  const char *line;
  wf_family first, last;
} pieces[] = {
    {"buffer_load_dword v#, off, s[0:3], s4", WF_GFX6, WF_GFX1250},
    {"buffer_store_dword v#, off, s[0:3], s4", WF_GFX6, WF_GFX1250},
    {"flat_load_dword v#, v[20:21]", WF_GFX7, WF_GFX1250},
    {"flat_store_dword v[20:21], v#", WF_GFX7, WF_GFX1250},
    {"flat_atomic_add v[20:21], v#", WF_GFX7, WF_GFX1250},
    {"global_load_d16_hi_b16 v#, v[20:21], off", WF_GFX11, WF_GFX1250},
    {"global_load_d16_b16 v#, v[20:21], off", WF_GFX11, WF_GFX1250},
    {"global_store_b16 v[20:21], v#, off", WF_GFX11, WF_GFX1250},
    {"image_sample v#, v20, s[0:7], s[8:11] dmask:1", WF_GFX6, WF_GFX9},
    {"image_sample v#, v20, s[0:7], s[8:11] dmask:1", WF_GFX10, WF_GFX12},
    {"ds_read_b32 v#, v20", WF_GFX6, WF_GFX1250},
    {"ds_read_b32 v#, v20 gds", WF_GFX6, WF_GFX9},
    {TIMES15("ds_write_b32 v20, v21|"), WF_GFX6, WF_GFX942},
    {"exp param0 v#, off, off, off", WF_GFX6, WF_GFX9},
    {TIMES7(EXPORT(v20)), WF_GFX6, WF_GFX9},
    {"lds_param_load v#, attr0.x", WF_GFX11, WF_GFX11_5},
    {"s_load_dword s12, s[8:9], 0|s_waitcnt lgkmcnt(0)", WF_GFX6, WF_GFX11_5},
    {"s_prefetch_data s[8:9], 0, null, 1", WF_GFX12, WF_GFX1250},
    {"v_mov_b32 v#, v#", WF_GFX6, WF_GFX1250},
    {"s_cbranch_scc1 .Lend", WF_GFX6, WF_GFX1250},
    {"s_waitcnt vmcnt(%)", WF_GFX6, WF_GFX11_5},
    {"s_waitcnt lgkmcnt(%)", WF_GFX6, WF_GFX11_5},
    {"s_waitcnt expcnt(%)", WF_GFX6, WF_GFX11_5},
    {"s_wait_loadcnt %", WF_GFX12, WF_GFX1250},
    {"s_wait_dscnt %", WF_GFX12, WF_GFX1250},
    {"global_load_async_to_lds_b32 v#, v[20:21], off", WF_GFX1250, WF_GFX1250},
    {EXPERT "v_mov_b32 v#, 0|" TIMES15("v_mov_b32 v22, 0|"), WF_GFX12,
     WF_GFX12},
    {"s_wait_xcnt %", WF_GFX1250, WF_GFX1250},
};

static const char *random_code(wf_arena *arena, wf_random *random,
                               wf_family family) {
  enum { PIECES = 8 };
  wf_text text = {.arena = arena};
  for (int count = 0; count < PIECES;) {
    int pick = wf_random_below(random, WF_COUNT(pieces));
    if (family < pieces[pick].first || family > pieces[pick].last)
      continue;
    for (const char *at = pieces[pick].line; *at; at++)
      if (*at == '#' || *at == '%')
        wf_appendf(&text, "%d", wf_random_below(random, 3));
      else
        wf_append_bytes(&text, at, 1);
    wf_append(&text, "|");
    count++;
  }
  wf_append(&text, ".Lend:");
  return text.data;
}

// A hazard ends its claim, so only the first of a program is sure to stay, or
// to give way to an earlier one.
static void test_denial_never_removes_a_hazard(void **state) {
  (void)state;
  wf_random random = {13};
  wf_arena *arena = wf_arena_new();
  wf_assumption_set all = counter_assumptions(), mattered = 0;
  for (int round = 0; round < 20000; round++) {
    wf_target target = wf_family_target((wf_family)(round % WF_FAMILY_COUNT));
    const char *code = random_code(arena, &random, target.family);
    wf_module module = read_code(arena, target.name, code);
    wf_assumption_set on = wf_random_next(&random) & all;
    int before = first_hazard(arena, &module, (wf_assumptions){on, all & ~on});
    for (wf_assumption_set rest = on; rest; rest &= rest - 1) {
      wf_assumption denied = (wf_assumption)__builtin_ctzll(rest);
      wf_assumption_set less = on & ~wf_assumption_bit(denied);
      int after =
          first_hazard(arena, &module, (wf_assumptions){less, all & ~less});
      if (after > before)
        fail_msg("%s: no-%s removes a hazard of %s", target.name,
                 wf_assumption_name(denied), code);
      mattered |= after < before ? wf_assumption_bit(denied) : 0;
    }
    wf_arena_reset(arena);
  }
  assert_int_equal(mattered, all);
  wf_arena_free(arena);
}

static void test_path_names_the_branch_that_skips_the_wait(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_module module = read_code(arena, "gfx900",
                               LOAD "s_cbranch_vccz .L2|s_cbranch_scc1 "
                                    ".L1|.L2:|s_waitcnt vmcnt(0)|.L1:|" USE);
  wf_wait_report report;
  wf_check_waits(arena, WF_DEFAULT_DEVICE(&module.target),
                 module.functions.items, &report);
  assert_int_equal(report.hazards.count, 1);
  assert_int_equal(report.hazards.items->path.count, 3);
  assert_memory_equal(report.hazards.items->path.items, ((int[]){0, 2, 6}),
                      3 * sizeof(int));
  wf_arena_free(arena);
}

static void test_flat_access_known_to_reach_lds(void **state) {
  (void)state;
  wf_arena *arena = wf_arena_new();
  wf_module module = read_code(arena, "gfx803", FLAT "s_waitcnt vmcnt(0)|" USE);
  wf_wait_report report;
  wf_check_register_waits(arena, WF_DEFAULT_DEVICE(&module.target),
                          module.functions.items,
                          (wf_access_facts[3]){{.reaches_lds = true}}, &report);
  assert_string_equal(summarize(arena, &module, &report),
                      RAW "v1 3 s_waitcnt lgkmcnt(0)");
  wf_arena_free(arena);
}

// A second opinion on random gfx900 programs, from a machine that runs every
// path with a real queue in which loads finish as late as they may.
enum { LENGTH = 10, REGISTERS = 3, QUEUE = 4 };

typedef struct toy {
  enum { LOADS, STORES, USES, WAITS, BRANCHES, TOY_KINDS } kind;
  int number; // the register, the count, or where to
} toy;

// `queue` has two bits for each access, the youngest lowest: 0, or 1 more than
// its register. `old` has the registers of accesses that are further back.
static bool can_go_wrong(const toy *program, bool *seen, int at, unsigned queue,
                         unsigned old) {
  if (at == LENGTH)
    return false;
  bool *visited = &seen[(queue << REGISTERS | old) * LENGTH + (unsigned)at];
  if (*visited)
    return false;
  *visited = true;
  unsigned number = (unsigned)program[at].number;
  if (program[at].kind == LOADS || program[at].kind == STORES) {
    old |= 1U << (queue >> 2 * (QUEUE - 1)) >> 1;
    queue = (queue << 2 | (program[at].kind == LOADS ? number + 1 : 0)) &
            ((1 << 2 * QUEUE) - 1);
  } else if (program[at].kind == WAITS) {
    queue &= (1U << 2 * number) - 1;
    old = 0;
  } else if (program[at].kind == USES) {
    for (unsigned rest = queue; rest; rest >>= 2)
      if ((rest & 3) == number + 1)
        return true;
    if (old >> number & 1)
      return true;
  } else if (can_go_wrong(program, seen, (int)number, queue, old)) {
    return true;
  }
  return can_go_wrong(program, seen, at + 1, queue, old);
}

static void test_agrees_with_running_every_path(void **state) {
  (void)state;
  static const char *const spellings[TOY_KINDS][2] = {
      {"global_load_dword v", ", v[8:9], off"},
      {"global_store_dword v[8:9], v7, off offset:", ""},
      {"v_mov_b32 v6, v", ""},
      {"s_waitcnt vmcnt(", ")"},
      {"s_cbranch_cdbgsys .L", ""}};
  wf_random random = {1};
  wf_arena *arena = wf_arena_new();
  int hazardous = 0;
  for (int round = 0; round < 5000; round++) {
    toy program[LENGTH];
    wf_text text = {.arena = arena};
    for (int i = 0; i < LENGTH; i++) {
      program[i].kind = (unsigned)wf_random_below(&random, TOY_KINDS);
      program[i].number = wf_random_below(
          &random, program[i].kind == BRANCHES ? LENGTH : REGISTERS);
      wf_appendf(&text, ".L%d: %s%d%s\n", i, spellings[program[i].kind][0],
                 program[i].number, spellings[program[i].kind][1]);
    }
    wf_module module = read_code(arena, "gfx900", text.data);
    wf_wait_report report;
    wf_check_waits(arena, WF_DEFAULT_DEVICE(&module.target),
                   module.functions.items, &report);
    bool *seen = WF_NEW(arena, bool, LENGTH << (2 * QUEUE + REGISTERS));
    if (can_go_wrong(program, seen, 0, 0, 0) != (report.hazards.count > 0))
      fail_msg("they disagree on\n%s", text.data);
    hazardous += report.hazards.count > 0;
    wf_arena_reset(arena);
  }
  assert_in_range(hazardous, 1000, 4000);
  wf_arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(test_counters),
      cmocka_unit_test(test_registers),
      cmocka_unit_test(test_traps),
      cmocka_unit_test(test_dmas),
      cmocka_unit_test(test_flows),
      cmocka_unit_test(test_deallocations),
      cmocka_unit_test(test_experts),
      cmocka_unit_test(test_modes),
      cmocka_unit_test(test_barriers),
      cmocka_unit_test(test_repeated_tests),

      cmocka_unit_test(test_each_switch_changes_a_verdict),
      cmocka_unit_test(test_denial_never_removes_a_hazard),
      cmocka_unit_test(test_path_names_the_branch_that_skips_the_wait),
      cmocka_unit_test(test_flat_access_known_to_reach_lds),
      cmocka_unit_test(test_agrees_with_running_every_path),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
