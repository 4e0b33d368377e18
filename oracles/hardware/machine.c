// The caches of each family, from the "Memory Model" sections of LLVM's
// AMDGPUUsage. A phantom level is no real cache: it gives a scope encoding a
// level of its own, so that narrowing the scope shows.
#include "hardware/machine.h"

#include <assert.h>
#include <string.h>

// How an access says how far it must go.
typedef enum encoding {
  BY_GLC,     // glc bypasses every cache below the agent's
  BY_GLC_DLC, // glc bypasses L0, and dlc with it GL1
  BY_SC,      // sc0 + 2 * sc1 is the level
  BY_SCOPE,   // scope: is the level
} encoding;

typedef struct row {
  encoding encoding;
  int root, agent_level, cluster_level;
  int workgroup_level; // in WGP mode, where there is one
  int l2_level, atomic_level;
  bool fine_grained; // such memory has no bits of its own: see A6
  const char *level_names[WF_MAX_LEVELS];
} row;

// clang-format off
#define L1_L2 {BY_GLC, 1, 1, 1, 0, 1, 1, false, {"L1", "L2"}}
static const row rows[] = {
  //                          root  cluster  L2
  //                             agent wg       atomic
  [WF_GFX6] = L1_L2, [WF_GFX7] = L1_L2, [WF_GFX8] = L1_L2, [WF_GFX9] = L1_L2,
  [WF_GFX90A]  = {BY_GLC,     2, 1, 1, 0,    1, 1, true,  {"L1", "L2", "memory"}},
  // An agent may have several L2s. Its own level is a phantom. Workgroup and
  // agent atomics have the same bits, so both must act there.
  [WF_GFX942]  = {BY_SC,      3, 2, 2, 0,    1, 2, false, {"L1", "L2", "agent memory", "system memory"}},
  [WF_GFX10]   = {BY_GLC_DLC, 2, 2, 2, 1,    2, 2, false, {"L0", "GL1", "L2"}},
  [WF_GFX11]   = {BY_GLC,     2, 2, 2, 1,    2, 2, false, {"L0", "GL1", "L2"}},
  [WF_GFX11_5] = {BY_GLC,     2, 2, 2, 1,    2, 2, false, {"L0", "GL1", "L2"}},
  // The shader engine's level is a phantom.
  [WF_GFX12]   = {BY_SCOPE,   3, 2, 2, 1,    2, 2, false, {"L0", "the SE level", "L2", "memory"}},
  // Several L2s again, and a workgroup's waves share one cache but two queues.
  // A cluster runs on one shader engine.
  [WF_GFX1250] = {BY_SCOPE,   3, 2, 1, 0,    1, 1, false, {"the WGP cache", "L2", "agent memory", "system memory"}},
};
static_assert(WF_COUNT(rows) == WF_FAMILY_COUNT, "a row for each family");

enum { BY_ITS_SCOPE = -1 };

static const struct cache_instruction {
  const char *name;
  wf_family first, last;
  int invalidates, writes_back_to;
  bool scalar;
} cache_instructions[] = {
  {"buffer_wbinvl1_vol", WF_GFX7,   WF_GFX90A,  1 << 0, 0, false},
  {"buffer_wbinvl1",     WF_GFX6,   WF_GFX90A,  1 << 0, 0, false},
  {"buffer_wbinvl1_sc",  WF_GFX6,   WF_GFX6,    1 << 0, 0, false},
  {"buffer_invl2",       WF_GFX90A, WF_GFX90A,  1 << 1, 0, false},
  {"buffer_wbl2",        WF_GFX90A, WF_GFX90A,  0, 2, false},
  {"buffer_wbl2",        WF_GFX942, WF_GFX942,  0, BY_ITS_SCOPE, false},
  {"buffer_inv",         WF_GFX942, WF_GFX942,  BY_ITS_SCOPE, 0, false},
  {"buffer_gl0_inv",     WF_GFX10,  WF_GFX11_5, 1 << 0, 0, false},
  {"buffer_gl1_inv",     WF_GFX10,  WF_GFX11_5, 1 << 1, 0, false},
  {"global_inv",         WF_GFX12,  WF_GFX1250, BY_ITS_SCOPE, 0, false},
  {"global_wb",          WF_GFX12,  WF_GFX1250, 0, BY_ITS_SCOPE, false},
  {"global_wbinv",       WF_GFX12,  WF_GFX1250, BY_ITS_SCOPE, BY_ITS_SCOPE, false},
  {"s_dcache_inv",       WF_GFX6,   WF_GFX1250, 1 << 0, 0, true},
  {"s_dcache_inv_vol",   WF_GFX7,   WF_GFX942,  1 << 0, 0, true},
  {"s_gl1_inv",          WF_GFX10,  WF_GFX11_5, 1 << 1, 0, true},
  // No program has scalar stores, or changes its own code.
  {"s_dcache_wb",        WF_GFX8,   WF_GFX10,   0, 0, true},
  {"s_dcache_wb_vol",    WF_GFX8,   WF_GFX942,  0, 0, true},
  {"s_icache_inv",       WF_GFX6,   WF_GFX1250, 0, 0, true},
};
// clang-format on

static const row *row_of(wf_family family) {
  assert(rows[family].root > 0);
  return &rows[family];
}

bool wf_has_clusters(const wf_target *target) {
  const row *family = row_of(target->family);
  return family->cluster_level < family->agent_level;
}

wf_machine wf_describe_machine(const wf_target *target,
                               wf_assumptions assumptions) {
  const row *family = row_of(target->family);
  wf_machine machine = {
      .device = wf_describe_device(target, assumptions),
      .root = family->root,
      .l2_level = family->l2_level,
      .level_names = family->level_names,
      .workgroup_level = target->tgsplit  ? 1
                         : target->cumode ? 0
                                          : family->workgroup_level,
      .cluster_level = family->cluster_level,
      .agent_level = family->agent_level,
  };
  machine.has_fine_grained_memory =
      family->fine_grained &&
      wf_machine_assumes(&machine, WF_ASSUME_FINE_GRAINED_SYSTEM);
  return machine;
}

int wf_farthest_level(const wf_machine *machine, const wf_launch *launch, int a,
                      int b) {
  return wf_scope_includes(launch, WF_WORKGROUP, a, b)
             ? machine->workgroup_level
         : wf_scope_includes(launch, WF_CLUSTER, a, b) ? machine->cluster_level
         : wf_scope_includes(launch, WF_AGENT, a, b)   ? machine->agent_level
                                                       : machine->root;
}

static int scope_level(const row *family, const wf_instruction *instruction) {
  if (family->encoding == BY_SC)
    return !!(instruction->bits & WF_BIT_SC0) +
           2 * !!(instruction->bits & WF_BIT_SC1);
  return family->encoding == BY_SCOPE ? instruction->scope : 0;
}

static void set_scope_level(const row *family, wf_instruction *instruction,
                            int level) {
  if (family->encoding == BY_SCOPE) {
    instruction->scope = (uint8_t)level;
  } else if (family->encoding == BY_SC) {
    instruction->bits &= ~(uint32_t)(WF_BIT_SC0 | WF_BIT_SC1);
    instruction->bits |=
        (level & 1 ? WF_BIT_SC0 : 0U) | (level & 2 ? WF_BIT_SC1 : 0U);
  }
}

int wf_load_level(const wf_machine *machine, const wf_instruction *load) {
  const row *family = row_of(machine->device.target.family);
  bool glc = load->bits & WF_BIT_GLC;
  int scope = scope_level(family, load);
  switch (family->encoding) {
  case BY_GLC:
    return glc ? family->agent_level : 0;
  case BY_GLC_DLC:
    return glc ? 1 + !!(load->bits & WF_BIT_DLC) : 0;
  case BY_SC:
    if (load->opcode->unit == WF_UNIT_SMEM)
      return glc;
    // sc0 alone means the workgroup, which needs L2 only when it is split.
    return scope == 1 ? machine->workgroup_level : scope;
  case BY_SCOPE:
    break;
  }
  return scope;
}

static int larger(int a, int b) {
  return a > b ? a : b;
}

int wf_store_level(const wf_machine *machine, const wf_instruction *store) {
  const row *family = row_of(machine->device.target.family);
  return larger(scope_level(family, store),
                wf_machine_assumes(machine, WF_ASSUME_STORE_ACK_AT_L2)
                    ? family->l2_level
                    : 0);
}

// On an atomic, glc and sc0 ask for the old value and say nothing of scope.
int wf_atomic_level(const wf_machine *machine, const wf_instruction *atomic) {
  const row *family = row_of(machine->device.target.family);
  if (family->encoding == BY_SC)
    return atomic->bits & WF_BIT_SC1 ? family->root : family->atomic_level;
  return larger(scope_level(family, atomic), family->atomic_level);
}

wf_instruction wf_widen_access(const wf_machine *machine,
                               const wf_instruction *access, int level) {
  const row *family = row_of(machine->device.target.family);
  wf_instruction wider = *access;
  wf_verb verb = access->opcode->verb;
  if (family->encoding == BY_SC && verb == WF_VERB_ATOMIC)
    wider.bits |= level == family->root ? WF_BIT_SC1 : 0U;
  else if (family->encoding >= BY_SC)
    set_scope_level(family, &wider, larger(level, scope_level(family, access)));
  else if (verb == WF_VERB_LOAD)
    wider.bits |=
        WF_BIT_GLC |
        (family->encoding == BY_GLC_DLC && level > 1 ? WF_BIT_DLC : 0U);
  return wider;
}

static bool exists_on(const struct cache_instruction *entry, wf_family family) {
  return entry->first <= family && family <= entry->last;
}

bool wf_cache_action_of(const wf_machine *machine,
                        const wf_instruction *instruction,
                        wf_cache_action *action) {
  wf_family family = machine->device.target.family;
  int scope = scope_level(row_of(family), instruction);
  for (int i = 0; i < WF_COUNT(cache_instructions); i++) {
    const struct cache_instruction *entry = &cache_instructions[i];
    if (!exists_on(entry, family) ||
        strcmp(entry->name, instruction->opcode->stem) != 0)
      continue;
    // A scope acts on the caches whose own scope is strictly narrower.
    *action = (wf_cache_action){
        .invalidates = entry->invalidates == BY_ITS_SCOPE
                           ? (1U << scope) - 1
                           : (unsigned)entry->invalidates,
        .scalar = entry->scalar,
        .writes_back_to = entry->writes_back_to == BY_ITS_SCOPE
                              ? scope
                              : entry->writes_back_to};
    return true;
  }
  return false;
}

int wf_list_cache_instructions(const wf_machine *machine, wf_arena *arena,
                               wf_instruction out[WF_MAX_CACHE_INSTRUCTIONS]) {
  int count = 0;
  for (int i = 0; i < WF_COUNT(cache_instructions); i++) {
    const struct cache_instruction *entry = &cache_instructions[i];
    if (!exists_on(entry, machine->device.target.family))
      continue;
    bool scoped = entry->invalidates == BY_ITS_SCOPE ||
                  entry->writes_back_to == BY_ITS_SCOPE;
    const wf_opcode *opcode = wf_opcode_named(arena, entry->name);
    for (int level = scoped; level <= (scoped ? machine->root : 0); level++) {
      out[count] = (wf_instruction){.opcode = opcode};
      set_scope_level(row_of(machine->device.target.family), &out[count++],
                      level);
    }
  }
  return count;
}
