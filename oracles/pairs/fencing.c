// The source model's synchronizes-with (docs/models.md), as far as one
// thread shows it.
#include "pairs/fencing.h"

#include <assert.h>

static uint8_t wider(unsigned a, unsigned b) {
  return (uint8_t)(a > b ? a : b);
}

static uint8_t narrower(unsigned a, unsigned b) {
  return (uint8_t)(a < b ? a : b);
}

static bool is_on(const wf_fence_rules *rules, const wf_effect *effect,
                  wf_side_of_pair side) {
  if (side != WF_IN_GLOBAL && !rules->has_lds)
    return false;
  if (wf_stands_for_others(effect))
    return true;
  return side == WF_IN_BARRIER
             ? effect->kind == WF_EFFECT_BARRIER
             : wf_is_access(effect) && effect->spaces & wf_space_of_side(side);
}

// The scope in which the effect can be a flag that is read, or written.
static uint8_t scope_as_flag(const wf_fence_rules *rules,
                             const wf_effect *effect, wf_side_of_pair side,
                             bool written) {
  if (effect->kind == WF_EFFECT_BARRIER)
    return (written ? effect->signals : effect->leaves) ? (uint8_t)effect->scope
                                                        : 0;
  uint8_t most = side == WF_IN_GLOBAL ? WF_SYSTEM : WF_WORKGROUP;
  if (wf_stands_for_others(effect))
    return most;
  if (effect->kind == (written ? WF_EFFECT_LOAD : WF_EFFECT_STORE))
    return 0;
  if (wf_is_atomic_access(effect))
    return narrower(effect->scope, most);
  return effect->is_volatile && effect->ordering == WF_PLAIN &&
                 wf_assumes(rules->assumptions, WF_ASSUME_VOLATILE_FLAGS)
             ? most
             : 0;
}

// The scope at which the ordering orders data on one side by a flag on another.
static uint8_t scope_of_order(const wf_fence_rules *rules,
                              const wf_effect *ordering, wf_side_of_pair data,
                              wf_side_of_pair flag) {
  bool one_as =
      ordering->one_as &&
      !wf_assumes(rules->assumptions, WF_ASSUME_MIXED_ONE_AS_ORDERS_ALL);
  unsigned named = wf_space_of_side(data);
  if (!wf_assumes(rules->assumptions, WF_ASSUME_TAG_IGNORES_FLAG))
    named |= wf_space_of_side(flag);
  if ((ordering->one_as && flag == WF_IN_BARRIER) || (one_as && data != flag) ||
      (ordering->kind == WF_EFFECT_FENCE && named & ~ordering->spaces))
    return 0;
  return (uint8_t)ordering->scope;
}

// The scope at which a global access is available or visible by itself.
static uint8_t own_scope(const wf_effect *effect) {
  if (!wf_is_access(effect))
    return 0;
  return wf_is_atomic_access(effect) || effect->available
             ? (uint8_t)effect->scope
         : effect->is_volatile ? WF_SYSTEM
                               : 0;
}

static void acquire(const wf_fence_rules *rules, const wf_effect *ordering,
                    wf_fencing *fencing) {
  for (wf_side_of_pair data = WF_IN_GLOBAL; data <= WF_IN_LOCAL; data++) {
    uint8_t scope = narrower(
        scope_of_order(rules, ordering, data, fencing->side), fencing->reach);
    if (scope < rules->narrowest)
      continue;
    if (ordering->av_none && data == WF_IN_GLOBAL)
      fencing->unseen = wider(fencing->unseen, scope);
    else if (fencing->role == WF_ROLE_FLAG)
      fencing->scopes[data] = wider(fencing->scopes[data], scope);
    else if (data == WF_IN_GLOBAL)
      fencing->acquired = wider(fencing->acquired, scope);
  }
}

static void release(const wf_fence_rules *rules, const wf_effect *fence,
                    wf_fencing *fencing) {
  bool relays = fencing->role == WF_ROLE_RELAY;
  for (wf_side_of_pair flag = 0; flag < WF_SIDE_COUNT; flag++) {
    uint8_t scope = scope_of_order(rules, fence,
                                   relays ? WF_IN_GLOBAL : fencing->side, flag);
    scope = narrower(scope, flag == WF_IN_LOCAL ? WF_WORKGROUP
                            : relays            ? WF_SYSTEM
                                                : fencing->reach);
    if (fence->av_none && (relays || fencing->side == WF_IN_GLOBAL))
      scope = narrower(scope, fencing->own);
    if (scope < rules->narrowest || scope < fencing->scopes[flag])
      continue;
    fencing->scopes[flag] = scope;
    fencing->relayed = fencing->acquired;
  }
}

// Padding supplies a release or an acquire with its ends, and makes up no
// relay.
static void start_flag(const wf_fence_rules *rules, const wf_effect *first,
                       wf_fencing fencing, wf_fencing *out, int *count) {
  uint8_t last = first->is_padding ? WF_ROLE_FLAG : WF_ROLE_RELAY;
  for (fencing.role = WF_ROLE_FLAG; fencing.role <= last; fencing.role++) {
    out[*count] = fencing;
    if (wf_effect_acquires(first))
      acquire(rules, first, &out[*count]);
    ++*count;
  }
}

// A DMA is released with LDS, and its read then is too, at any scope.
int wf_start_fencings(const wf_fence_rules *rules, const wf_effect *first,
                      wf_fencing out[WF_MOST_FENCINGS]) {
  bool copies = first->kind == WF_EFFECT_COPY,
       foreign = wf_stands_for_others(first);
  int count = 0;
  for (wf_side_of_pair side = 0; side < WF_SIDE_COUNT; side++) {
    if (!is_on(rules, first, side) || first->kind == WF_EFFECT_RETURN ||
        first->asynchronous)
      continue;
    if (side != WF_IN_BARRIER && !(copies && side == WF_IN_GLOBAL))
      out[count++] = (wf_fencing){WF_ROLE_DATA, (uint8_t)side,
                                  side == WF_IN_GLOBAL ||
                                          (copies && first->spaces & WF_GLOBAL)
                                      ? WF_SYSTEM
                                      : WF_WORKGROUP,
                                  .own = own_scope(first), .is_copy = copies};
    wf_fencing flag = {.side = (uint8_t)side,
                       .reach = scope_as_flag(rules, first, side, false)};
    if (flag.reach >= rules->narrowest)
      start_flag(rules, first, flag, out, &count);
    flag.role = WF_ROLE_SEQ_CST;
    flag.reach = scope_as_flag(rules, first, side, true);
    flag.is_seq_cst = foreign || first->ordering == WF_SEQ_CST;
    flag.one_as = first->one_as;
    if (side != WF_IN_BARRIER && flag.reach >= rules->narrowest &&
        !first->idempotent)
      out[count++] = flag;
  }
  assert(count <= WF_MOST_FENCINGS);
  return count;
}

static void pass_seq_cst_fence(const wf_effect *fence, wf_fencing *fencing) {
  for (wf_side_of_pair side = WF_IN_GLOBAL; side <= WF_IN_LOCAL; side++)
    if (!((wf_space_of_side(side) | wf_space_of_side(fencing->side)) &
          ~fence->spaces) &&
        (!fence->one_as || side == fencing->side))
      fencing->scopes[side] = wider(fencing->scopes[side], fence->scope);
}

void wf_pass_effect(const wf_fence_rules *rules, const wf_effect *effect,
                    wf_fencing *fencing) {
  bool is_fence = effect->kind == WF_EFFECT_FENCE;
  if (fencing->role == WF_ROLE_DATA && fencing->side == WF_IN_LOCAL &&
      !fencing->is_copy && wf_effect_releases(effect) && !effect->one_as &&
      (effect->spaces & WF_LOCAL || !is_fence))
    fencing->released =
        wider(fencing->released,
              effect->scope < WF_WORKGROUP ? WF_WAVEFRONT : WF_WORKGROUP);
  if (!is_fence)
    return;
  if (wf_effect_acquires(effect) &&
      (fencing->role == WF_ROLE_FLAG || fencing->role == WF_ROLE_RELAY))
    acquire(rules, effect, fencing);
  if (wf_effect_releases(effect) &&
      (fencing->role == WF_ROLE_DATA ||
       (fencing->role == WF_ROLE_RELAY && fencing->acquired)))
    release(rules, effect, fencing);
  if (effect->ordering == WF_SEQ_CST && fencing->role == WF_ROLE_SEQ_CST)
    pass_seq_cst_fence(effect, fencing);
}

static wf_demand_of_pair demand_of_release(const wf_fence_rules *rules,
                                           const wf_fencing *first,
                                           const wf_effect *second,
                                           wf_side_of_pair side) {
  wf_fencing now = *first;
  bool relays = first->role == WF_ROLE_RELAY;
  if (wf_effect_releases(second) && (!relays || now.acquired))
    release(rules, second, &now);
  return (wf_demand_of_pair){
      relays ? WF_OBLIGATION_RELAY : WF_OBLIGATION_RELEASE,
      narrower(now.scopes[side], scope_as_flag(rules, second, side, true)),
      now.relayed};
}

static bool dma_must_follow(const wf_fence_rules *rules,
                            const wf_fencing *first) {
  wf_scope enough =
      wf_assumes(rules->assumptions, WF_ASSUME_DMA_AFTER_LDS_PO)
          ? WF_SINGLETHREAD
      : wf_assumes(rules->assumptions, WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE)
          ? WF_WAVEFRONT
          : WF_WORKGROUP;
  return first->side == WF_IN_LOCAL && !first->is_copy &&
         first->released >= enough;
}

static wf_scope scope_of_seq_cst(const wf_fence_rules *rules,
                                 const wf_fencing *first,
                                 const wf_effect *second,
                                 wf_side_of_pair side) {
  bool both = first->is_seq_cst &&
              (second->ordering == WF_SEQ_CST ||
               second->failure_ordering == WF_SEQ_CST) &&
              (side == first->side || (!first->one_as && !second->one_as));
  return narrower(
      both ? WF_SYSTEM : first->scopes[side],
      narrower(first->reach, scope_as_flag(rules, second, side, false)));
}

wf_demand_of_pair wf_demand_between(const wf_fence_rules *rules,
                                    const wf_fencing *first,
                                    const wf_effect *second,
                                    wf_side_of_pair side) {
  wf_demand_of_pair demand = {WF_OBLIGATION_ACQUIRE, WF_SINGLETHREAD,
                              WF_SINGLETHREAD};
  if (!is_on(rules, second, side) || second->kind == WF_EFFECT_ENTRY)
    return demand;
  if (first->role == WF_ROLE_DATA && second->kind == WF_EFFECT_COPY)
    return (wf_demand_of_pair){WF_OBLIGATION_DMA,
                               side == WF_IN_LOCAL && !second->asynchronous &&
                                       dma_must_follow(rules, first)
                                   ? WF_WORKGROUP
                                   : WF_SINGLETHREAD,
                               WF_SINGLETHREAD};
  if (first->role == WF_ROLE_DATA || first->role == WF_ROLE_RELAY)
    demand = demand_of_release(rules, first, second, side);
  else if (first->role == WF_ROLE_FLAG && side != WF_IN_BARRIER)
    demand.scope = side == WF_IN_LOCAL
                       ? narrower(first->scopes[side], WF_WORKGROUP)
                       : wider(first->scopes[side],
                               narrower(first->unseen, own_scope(second)));
  else if (first->role == WF_ROLE_SEQ_CST && side != WF_IN_BARRIER)
    demand = (wf_demand_of_pair){WF_OBLIGATION_SEQ_CST,
                                 scope_of_seq_cst(rules, first, second, side),
                                 WF_SINGLETHREAD};
  if (demand.scope < rules->narrowest)
    demand.scope = demand.acquired = WF_SINGLETHREAD;
  return demand;
}
