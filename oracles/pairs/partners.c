// A function that has only one half of a workgroup's handshake has its partner
// elsewhere, and nothing is known of that but what the module holds.
#include "pairs/partners.h"

#include "pairs/aliasing.h"

static bool is_half(const wf_inquiry *q, const wf_effect *effect,
                    bool acquires) {
  return effect->scope >= q->source.rules.narrowest &&
         (acquires ? wf_effect_acquires(effect) : wf_effect_releases(effect));
}

static bool has_half(const wf_inquiry *q, bool acquires) {
  for (int e = 0; e < q->effect_count; e++)
    if (is_half(q, &q->effects[e], acquires))
      return true;
  return false;
}

typedef struct walker {
  const wf_inquiry *q;
  bool stops_at_barriers;
  uint8_t
      *entered; // for each block, the widest release with which it was, plus 1
  wf_scope found;
} walker;

// Looks for a release, and then a flag, that are wider than the workgroup.
static void walk(walker *w, int block, int effect, wf_scope released) {
  const wf_open_block *body = &w->q->source.function->blocks.items[block];
  for (; effect < body->end; effect++) {
    const wf_effect *each = &w->q->effects[effect];
    if (each->signals && w->stops_at_barriers && each->scope == WF_WORKGROUP)
      return;
    wf_scope own = wf_effect_releases(each) && each->spaces & WF_GLOBAL &&
                           each->scope > released
                       ? each->scope
                       : released;
    released = each->kind == WF_EFFECT_FENCE ? own : released;
    bool flags = each->signals ||
                 (wf_is_atomic_access(each) && each->kind != WF_EFFECT_LOAD &&
                  each->spaces & WF_GLOBAL);
    own = own < each->scope ? own : each->scope;
    if (flags && own > WF_WORKGROUP && own > w->found)
      w->found = own;
  }
  for (int i = 0; i < body->successors.count; i++) {
    int next = body->successors.items[i];
    if (w->entered[next] <= released) {
      w->entered[next] = (uint8_t)(released + 1);
      walk(w, next, w->q->source.function->blocks.items[next].first, released);
    }
  }
}

wf_scope wf_onward_scope(const wf_inquiry *q, int flag) {
  if (q->subject->widest_release <= WF_WORKGROUP ||
      wf_stands_for_others(&q->effects[flag]))
    return WF_SINGLETHREAD;
  if (!has_half(q, true))
    return q->subject->widest_release;
  bool is_barrier = q->effects[flag].kind == WF_EFFECT_BARRIER;
  walker w = {q, is_barrier, WF_NEW(q->arena, uint8_t, q->source.order.count),
              WF_SINGLETHREAD};
  walk(&w, is_barrier ? q->source.spots[flag].block : 0,
       is_barrier ? flag + 1 : 0, WF_SINGLETHREAD);
  return w.found;
}

// Through a barrier, the other wave meets this one at the same place.
static bool is_ordered_through(const wf_inquiry *q, int write, int flag,
                               bool acquires) {
  const wf_flow_spot *spots = q->source.spots;
  for (int e = 0; e < q->effect_count; e++)
    if ((q->effects[flag].kind == WF_EFFECT_BARRIER
             ? e == flag
             : is_half(q, &q->effects[e], !acquires)) &&
        wf_reaches(&q->source.order, spots[acquires ? write : e],
                   spots[acquires ? e : write]))
      return true;
  return false;
}

bool wf_workgroup_may_write(const wf_inquiry *q, int load, int flag,
                            bool acquires) {
  if (!q->source.function->is_kernel || !has_half(q, !acquires))
    return true;
  for (int e = 0; e < q->effect_count; e++) {
    const wf_effect *other = &q->effects[e];
    wf_pointee anywhere = other->pointee ? *other->pointee : (wf_pointee){0};
    anywhere.bytes = 0; // Another wave has other offsets.
    bool writes =
        other->kind == WF_EFFECT_CALL ||
        ((other->kind == WF_EFFECT_STORE || other->kind == WF_EFFECT_UPDATE) &&
         other->spaces & WF_GLOBAL &&
         wf_pointees_overlap(&anywhere, q->effects[load].pointee,
                             (wf_succession){0}));
    if (writes && is_ordered_through(q, e, flag, acquires))
      return true;
  }
  return false;
}
