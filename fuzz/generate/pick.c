// Picking swarms, and actions within them.
#include "generate/pick.h"

#include "base/text.h"
#include "program/ir.h"

// The share of swarms that have each feature.
static const int feature_percent[] = {
#define WF_FEATURE(enumerator, name, percent) percent,
#define WF_OPERATION_FEATURE(enumerator, name, percent, ...) percent,
#include "generate/features.inc"
    12, 25, 15, 15, 15, // the forms
};
static_assert(WF_COUNT(feature_percent) == WF_FEATURE_O0, "a share for each");

static const struct {
  wf_feature feature;
  wf_operation operation;
  int weight;
} operation_features[] = {
#define WF_FEATURE(...)
#define WF_OPERATION_FEATURE(enumerator, name, percent, operation, weight)     \
  {enumerator, operation, weight},
#include "generate/features.inc"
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

// Those that no operation stands for.
static const struct {
  wf_feature feature;
  int since;
  unsigned needs;
} variant_needs[] = {
    {WF_FEATURE_BUFFER, 19, 0},
    {WF_FEATURE_CLUSTER, 22, 0},
    {WF_FEATURE_AV, 23, WF_HAS_GLOBAL},
    {WF_FEATURE_AV_NONE, 23, 0}, // Earlier releases ignore it.

    {WF_FEATURE_TENSOR, 23, WF_HAS_ASYNC_COPY}, // for its marks
    {WF_FEATURE_NAMED_BARRIER, 22, WF_HAS_CLUSTERS},
    {WF_FEATURE_CLUSTERS, 22, WF_HAS_CLUSTERS}};

static bool release_has(int llvm_major, int since) {
  return llvm_major == WF_FOR_DESIGN ||
         (since != WF_NOT_IN_IR && llvm_major >= since);
}

uint64_t wf_offered_features(const wf_target *target, int llvm_major) {
  uint64_t offered = 0;
  for (int feature = 0; feature < WF_FEATURE_FORM; feature++)
    offered |= feature_percent[feature] ? WF_FEATURE_BIT(feature) : 0;
  wf_action action = {.operation = WF_LOAD, .space = WF_LOCAL};
  if (!wf_target_takes(target, &action))
    offered &= ~WF_FEATURE_BIT(WF_FEATURE_LDS);
  action.space = WF_GLOBAL;
  for (int i = 0; i < WF_COUNT(operation_features); i++) {
    action.operation = operation_features[i].operation;
    if (!wf_target_takes(target, &action) ||
        !release_has(llvm_major, wf_row_of(action.operation)->since))
      offered &= ~WF_FEATURE_BIT(operation_features[i].feature);
  }
  for (int i = 0; i < WF_COUNT(variant_needs); i++)
    if (!wf_processor_has(target, variant_needs[i].needs) ||
        !release_has(llvm_major, variant_needs[i].since))
      offered &= ~WF_FEATURE_BIT(variant_needs[i].feature);
  return offered;
}

wf_swarm wf_pick_swarm(wf_random *random, const wf_target *target,
                       bool for_llc) {
  return wf_pick_swarm_for(random, target,
                           for_llc ? WF_NEWEST_LLVM : WF_FOR_DESIGN);
}

wf_swarm wf_pick_swarm_for(wf_random *random, const wf_target *target,
                           int llvm_major) {
  wf_swarm swarm = {.target = *target, .llvm_major = llvm_major};
  int count = llvm_major == WF_FOR_DESIGN ? WF_FEATURE_FORM : WF_FEATURE_O0;
  for (int feature = 0; feature < count; feature++)
    if (feature_percent[feature] &&
        wf_random_percent(random, feature_percent[feature]))
      swarm.features |= WF_FEATURE_BIT(feature);
  swarm.features &= wf_offered_features(target, llvm_major) |
                    ~(WF_FEATURE_BIT(WF_FEATURE_FORM) - 1);
  if (llvm_major == WF_FOR_DESIGN)
    return swarm;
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
  assert(total > 0);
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
  // The only source that every DMA target has.
  if (wf_does(action->operation, WF_DOES_COPY))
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
  if (!wf_is_load_or_store(operation) && wf_random_percent(picker.random, 25))
    return WF_ACQ_REL;
  return least;
}

static void pick_hints(wf_picker picker, wf_action *action) {
  if (wf_takes(action->operation, WF_TAKES_VOLATILE))
    action->is_volatile = wf_picks(picker, WF_FEATURE_VOLATILE, 20);
  action->nontemporal = wf_takes(action->operation, WF_TAKES_NONTEMPORAL) &&
                        wf_picks(picker, WF_FEATURE_NONTEMPORAL, 25);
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
      wf_random_percent(picker.random,
                        wf_takes(operation, WF_TAKES_EXPECTED) ? 50 : 20);
  if (wf_takes(operation, WF_TAKES_RMW))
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
  if (wf_is_update(operation))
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
  int weights[WF_OPERATION_COUNT] = {[WF_LOAD] = 40, [WF_STORE] = 25};
  for (int i = 0; i < WF_COUNT(operation_features); i++)
    weights[operation_features[i].operation] = wf_weight_if(
        picker, operation_features[i].feature, operation_features[i].weight);
  wf_operation operation =
      (wf_operation)wf_pick_weighted(picker, weights, WF_OPERATION_COUNT);
  wf_action action = {.operation = operation, .space = WF_GLOBAL};
  assert(wf_takes(operation, WF_TAKES_POINTER));
  if (wf_does(operation, WF_DOES_COPY) ||
      (wf_row_of(operation)->spaces & WF_LOCAL &&
       wf_picks(picker, WF_FEATURE_LDS, 45)))
    action.space = WF_LOCAL;
  if (wf_is_update(operation))
    make_update(picker, &action, operation);
  else if (wf_is_load_or_store(operation) &&
           wf_random_percent(picker.random, 30))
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
