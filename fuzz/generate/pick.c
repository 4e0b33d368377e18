// Picking swarms, and actions within them.
#include "generate/pick.h"

#include "base/text.h"

// The share of swarms that have each feature. The commonest sources of faults
// are on most often; those that slow a batch down or hide faults, least.
static const int feature_percent[WF_FEATURE_O0] = {
    [WF_FEATURE_ONE_THREAD] = 65,    [WF_FEATURE_TWO_THREADS] = 85,
    [WF_FEATURE_THREE_THREADS] = 70, [WF_FEATURE_FOUR_THREADS] = 30,
    [WF_FEATURE_MIXED_SCOPES] = 70,  [WF_FEATURE_NARROW_SCOPE] = 35,
    [WF_FEATURE_CLUSTER] = 10,       [WF_FEATURE_ONE_AS] = 35,
    [WF_FEATURE_TAG] = 35,           [WF_FEATURE_UNORDERED] = 20,
    [WF_FEATURE_SEQ_CST] = 50,       [WF_FEATURE_FENCE] = 70,
    [WF_FEATURE_BARRIER] = 55,       [WF_FEATURE_RMW] = 60,
    [WF_FEATURE_SILENT_RMW] = 60,    [WF_FEATURE_CMPXCHG] = 40,
    [WF_FEATURE_LDS] = 80,           [WF_FEATURE_MANY_ARRAYS] = 30,
    [WF_FEATURE_DMA] = 65,           [WF_FEATURE_SAMPLE] = 35,
    [WF_FEATURE_BVH] = 25,           [WF_FEATURE_FLAT] = 45,
    [WF_FEATURE_BUFFER] = 45,        [WF_FEATURE_UNIFORM] = 45,
    [WF_FEATURE_VOLATILE] = 25,      [WF_FEATURE_NONTEMPORAL] = 25,
    [WF_FEATURE_CHOICE] = 50,        [WF_FEATURE_VALUE_BRANCH] = 35,
    [WF_FEATURE_LOOP] = 50,          [WF_FEATURE_UNRELATED] = 55,
    [WF_FEATURE_SATURATION] = 15,    [WF_FEATURE_SOFTWAIT] = 25,
    [WF_FEATURE_FORM] = 12,          [WF_FEATURE_FORM + 1] = 25,
    [WF_FEATURE_FORM + 2] = 15,      [WF_FEATURE_FORM + 3] = 15,
    [WF_FEATURE_FORM + 4] = 15,
};

static const struct {
  const char *arguments;
  int weight;
} llc_flags[] = {
    {NULL, 58},
    {"-O0", 7},
    {"-O1", 6},
    {"-O3", 9},
    {"-global-isel", 13},
    {"-O0 -global-isel", 3},
    {"-O1 -global-isel", 2},
    {"-O3 -global-isel", 2},
};

// Up to release 22, GlobalISel cannot select a global atomic on a family that
// has only buffer instructions.
static bool compiles_with(const wf_target *target, const char *arguments) {
  return wf_family_has(target->family, WF_HAS_FLAT) || !arguments ||
         !wf_ends_with(arguments, "-global-isel");
}

// What a target must be able to do for a feature to be of use.
static const struct {
  wf_feature feature;
  wf_action action;
} needs[] = {
    {WF_FEATURE_LDS, {.operation = WF_LOAD, .space = WF_LOCAL}},
    {WF_FEATURE_BARRIER, {.operation = WF_BARRIER, .space = WF_GLOBAL}},
    {WF_FEATURE_SAMPLE, {.operation = WF_SAMPLE, .space = WF_GLOBAL}},
    {WF_FEATURE_BVH, {.operation = WF_BVH, .space = WF_GLOBAL}},
    {WF_FEATURE_DMA,
     {.operation = WF_DMA, .space = WF_LOCAL, .pointer = WF_POINTER_BUFFER}},
};

wf_swarm wf_pick_swarm(wf_random *random, const wf_target *target,
                       bool for_llc) {
  wf_swarm swarm = {.target = *target, .for_llc = for_llc};
  int count = for_llc ? WF_FEATURE_O0 : WF_FEATURE_FORM;
  for (int feature = 0; feature < count; feature++)
    if (wf_random_percent(random, feature_percent[feature]))
      swarm.features |= WF_FEATURE_BIT(feature);
  for (int i = 0; i < WF_COUNT(needs); i++)
    if (!wf_target_takes(target, &needs[i].action))
      swarm.features &= ~WF_FEATURE_BIT(needs[i].feature);
  if (!for_llc)
    return swarm;

  swarm.features &= ~WF_FEATURE_BIT(WF_FEATURE_SOFTWAIT);
  int weights[WF_COUNT(llc_flags)];
  for (int i = 0; i < WF_COUNT(llc_flags); i++)
    weights[i] =
        compiles_with(target, llc_flags[i].arguments) ? llc_flags[i].weight : 0;
  wf_picker picker = {random, &swarm};
  swarm.llc_args =
      llc_flags[wf_pick_weighted(picker, weights, WF_COUNT(weights))].arguments;
  return swarm;
}

int wf_weight_if(wf_picker picker, wf_feature feature, int weight) {
  return picker.swarm->features & WF_FEATURE_BIT(feature) ? weight : 0;
}

bool wf_picks(wf_picker picker, wf_feature feature, int percent) {
  return wf_random_percent(picker.random,
                           wf_weight_if(picker, feature, percent));
}

int wf_pick_weighted(wf_picker picker, const int *weights, int count) {
  int total = 0, index = 0;
  for (int i = 0; i < count; i++)
    total += weights[i];
  for (int left = wf_random_below(picker.random, total);
       index < count - 1 && left >= weights[index]; index++)
    left -= weights[index];
  return index;
}

wf_pointer wf_pick_pointer(wf_picker picker, const wf_action *action) {
  int weights[WF_POINTER_COUNT] = {
      [WF_POINTER_DIRECT] = 30,
      [WF_POINTER_FLAT] = wf_weight_if(picker, WF_FEATURE_FLAT, 15),
      [WF_POINTER_BUFFER] = wf_weight_if(picker, WF_FEATURE_BUFFER, 12),
      [WF_POINTER_UNIFORM] = wf_weight_if(picker, WF_FEATURE_UNIFORM, 20),
  };
  if (action->operation == WF_DMA) // The only source that every DMA target has.
    weights[WF_POINTER_BUFFER] = 15;
  int total = 0;
  wf_action tried = *action;
  for (tried.pointer = 0; tried.pointer < WF_POINTER_COUNT; tried.pointer++) {
    if (weights[tried.pointer] &&
        !wf_target_takes(&picker.swarm->target, &tried))
      weights[tried.pointer] = 0;
    total += weights[tried.pointer];
  }
  return total ? (wf_pointer)wf_pick_weighted(picker, weights, WF_POINTER_COUNT)
               : WF_POINTER_DIRECT;
}

wf_scope wf_pick_scope(wf_picker picker) {
  int weights[WF_SCOPE_COUNT] = {
      [WF_SINGLETHREAD] = wf_weight_if(picker, WF_FEATURE_NARROW_SCOPE, 2),
      [WF_WAVEFRONT] = wf_weight_if(picker, WF_FEATURE_NARROW_SCOPE, 3),
      [WF_WORKGROUP] = 4,
      [WF_CLUSTER] = wf_weight_if(picker, WF_FEATURE_CLUSTER, 4),
      [WF_AGENT] = 3,
      [WF_SYSTEM] = 2,
  };
  return (wf_scope)wf_pick_weighted(picker, weights, WF_SCOPE_COUNT);
}

wf_ordering wf_pick_ordering(wf_picker picker, wf_operation operation,
                             wf_ordering least) {
  if (least == WF_SEQ_CST || wf_picks(picker, WF_FEATURE_SEQ_CST, 25))
    return WF_SEQ_CST;
  if (operation != WF_LOAD && operation != WF_STORE &&
      wf_random_percent(picker.random, 25))
    return WF_ACQ_REL;
  return least;
}

static void pick_hints(wf_picker picker, wf_action *action) {
  bool moves = action->operation <= WF_STORE || action->operation == WF_DMA;
  if (action->operation == WF_SAMPLE || action->operation == WF_BVH)
    return;
  action->is_volatile = wf_picks(picker, WF_FEATURE_VOLATILE, 20);
  action->nontemporal = moves && wf_picks(picker, WF_FEATURE_NONTEMPORAL, 25);
}

// The operations that change a location which holds 0 come first.
static wf_rmw pick_rmw(wf_picker picker, bool must_write) {
  static const wf_rmw rare[] = {WF_RMW_OR,  WF_RMW_XOR,  WF_RMW_SUB,
                                WF_RMW_MAX, WF_RMW_UMAX, WF_RMW_AND,
                                WF_RMW_MIN, WF_RMW_UMIN};
  enum { CHANGE_ZERO = 5 };
  if (wf_random_percent(picker.random, 88))
    return wf_random_percent(picker.random, 55) ? WF_RMW_XCHG : WF_RMW_ADD;
  return rare[wf_random_below(picker.random,
                              must_write ? CHANGE_ZERO : WF_COUNT(rare))];
}

static void make_update(wf_picker picker, wf_action *action,
                        wf_operation operation) {
  bool writes = action->operation == WF_STORE;
  action->operation = operation;
  action->silent = wf_picks(picker, WF_FEATURE_SILENT_RMW, 45);
  action->inert =
      !writes && !action->silent &&
      wf_random_percent(picker.random, operation == WF_CMPXCHG ? 50 : 20);
  if (operation == WF_ATOMICRMW)
    action->rmw = pick_rmw(picker, writes || action->silent);
  if (action->ordering < WF_MONOTONIC)
    action->ordering = WF_MONOTONIC;
}

wf_action wf_restyle(wf_picker picker, wf_action action) {
  bool plain = action.ordering == WF_PLAIN, reads = action.operation == WF_LOAD;
  bool suits_dma = plain && reads == (action.space == WF_GLOBAL);
  int weights[WF_OPERATION_COUNT] = {
      [WF_ATOMICRMW] = wf_weight_if(picker, WF_FEATURE_RMW, plain ? 0 : 50),
      [WF_CMPXCHG] = wf_weight_if(picker, WF_FEATURE_CMPXCHG, plain ? 0 : 30),
      [WF_DMA] = wf_weight_if(picker, WF_FEATURE_DMA,
                              !suits_dma ? 0
                              : reads    ? 12
                                         : 200),
  };
  weights[action.operation] = 100;
  wf_operation operation =
      (wf_operation)wf_pick_weighted(picker, weights, WF_OPERATION_COUNT);
  if (operation == WF_ATOMICRMW || operation == WF_CMPXCHG)
    make_update(picker, &action, operation);
  action.operation = operation;

  if (action.ordering > WF_MONOTONIC) {
    action.fenced = action.fenced || wf_picks(picker, WF_FEATURE_FENCE, 40);
    action.ordering = wf_pick_ordering(
        picker, action.fenced ? WF_FENCE : operation, action.ordering);
  }
  if (wf_picks(picker, WF_FEATURE_MIXED_SCOPES, 15) ||
      wf_picks(picker, WF_FEATURE_CLUSTER, 20))
    action.scope = wf_pick_scope(picker);
  action.pointer = wf_pick_pointer(picker, &action);
  pick_hints(picker, &action);
  return action;
}

wf_action wf_pick_access(wf_picker picker) {
  const int weights[WF_OPERATION_COUNT] = {
      [WF_LOAD] = 40,
      [WF_STORE] = 25,
      [WF_ATOMICRMW] = wf_weight_if(picker, WF_FEATURE_RMW, 12),
      [WF_CMPXCHG] = wf_weight_if(picker, WF_FEATURE_CMPXCHG, 5),
      [WF_DMA] = wf_weight_if(picker, WF_FEATURE_DMA, 30),
      [WF_SAMPLE] = wf_weight_if(picker, WF_FEATURE_SAMPLE, 20),
      [WF_BVH] = wf_weight_if(picker, WF_FEATURE_BVH, 15),
  };
  wf_operation operation =
      (wf_operation)wf_pick_weighted(picker, weights, WF_OPERATION_COUNT);
  wf_action action = {.operation = operation, .space = WF_GLOBAL};
  if (operation == WF_DMA ||
      (operation <= WF_CMPXCHG && wf_picks(picker, WF_FEATURE_LDS, 45)))
    action.space = WF_LOCAL;
  if (operation == WF_ATOMICRMW || operation == WF_CMPXCHG)
    make_update(picker, &action, operation);
  else if (operation <= WF_STORE && wf_random_percent(picker.random, 30))
    action.ordering = wf_picks(picker, WF_FEATURE_UNORDERED, 50) ? WF_UNORDERED
                                                                 : WF_MONOTONIC;
  action.scope = wf_pick_scope(picker);
  action.pointer = wf_pick_pointer(picker, &action);
  pick_hints(picker, &action);
  return action;
}

wf_action wf_pick_fence(wf_picker picker) {
  wf_action fence = {.operation = WF_FENCE, .space = WF_GLOBAL};
  fence.ordering = wf_pick_ordering(
      picker, WF_FENCE,
      wf_random_percent(picker.random, 50) ? WF_ACQUIRE : WF_RELEASE);
  fence.scope = wf_pick_scope(picker);
  fence.one_as = wf_picks(picker, WF_FEATURE_ONE_AS, 30);
  if (wf_picks(picker, WF_FEATURE_TAG, 40))
    fence.tag = wf_random_percent(picker.random, 50) ? WF_LOCAL : WF_GLOBAL;
  return fence;
}
