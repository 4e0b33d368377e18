// A target's caches, and what each instruction does in them. Levels run from 0,
// the cache of one CU, to `root`, which every thread shares.
#ifndef WF_HARDWARE_MACHINE_H
#define WF_HARDWARE_MACHINE_H

#include "graph/launch.h"
#include "isa/instruction.h"
#include "verdict/assumptions.h"

enum { WF_MAX_LEVELS = 4 };

typedef struct wf_machine {
  wf_device device;
  int root, l2_level;
  const char *const *level_names;
  // The farthest level at which two threads of one workgroup, cluster or agent
  // may first meet.
  int workgroup_level, cluster_level, agent_level;
  uint32_t dropped_axioms; // of axioms.h, a bit for each; to test the model
  bool has_fine_grained_memory; // for which L2 is as good as the root
} wf_machine;

wf_machine wf_describe_machine(const wf_target *target,
                               wf_assumptions assumptions);

// The farthest level at which two threads may first meet.
int wf_farthest_level(const wf_machine *machine, const wf_launch *launch, int a,
                      int b);
// Whether the target has clusters of its own. Elsewhere that scope is the
// agent.
bool wf_has_clusters(const wf_target *target);

static inline bool wf_is_fine_grained(const wf_machine *machine,
                                      const wf_launch *launch, int cell) {
  return machine->has_fine_grained_memory &&
         launch->objects[launch->slots.items[cell].index].fine_grained;
}

static inline bool wf_machine_assumes(const wf_machine *machine,
                                      wf_assumption assumption) {
  return wf_device_assumes(&machine->device, assumption);
}

// The lowest level at which a load may hit.
int wf_load_level(const wf_machine *machine, const wf_instruction *load);
// The level at which a store is acknowledged.
int wf_store_level(const wf_machine *machine, const wf_instruction *store);
// The level at which an atomic is performed.
int wf_atomic_level(const wf_machine *machine, const wf_instruction *atomic);

typedef struct wf_cache_action {
  unsigned invalidates; // levels, a bit for each
  bool scalar;          // level 0 is the scalar cache
  int writes_back_to;   // a level, or 0
} wf_cache_action;

// False for an instruction that this target is not known to have.
bool wf_cache_action_of(const wf_machine *machine,
                        const wf_instruction *instruction,
                        wf_cache_action *action);

// The target's cache instructions with every scope, the narrowest first.
enum { WF_MAX_CACHE_INSTRUCTIONS = 16 };
int wf_list_cache_instructions(const wf_machine *machine, wf_arena *arena,
                               wf_instruction out[WF_MAX_CACHE_INSTRUCTIONS]);
// The access with the bits that take it at least to `level`, if there are any.
wf_instruction wf_widen_access(const wf_machine *machine,
                               const wf_instruction *access, int level);

#endif
