// The rules of LangRef's "noalias", "alias.scope" and "tbaa", and then the
// offsets from a common base.
#include "pairs/aliasing.h"

static bool lists(const wf_alias_scopes *scopes, uint64_t identity) {
  for (int i = 0; i < scopes->count; i++)
    if (scopes->items[i].identity == identity)
      return true;
  return false;
}

// In some domain, each of a's scopes is one that b excludes.
static bool is_excluded(const wf_pointee *a, const wf_pointee *b) {
  for (int i = 0; i < a->scopes.count; i++) {
    bool all = true;
    for (int j = 0; j < a->scopes.count; j++)
      if (a->scopes.items[j].domain == a->scopes.items[i].domain)
        all &= lists(&b->excluded, a->scopes.items[j].identity);
    if (all)
      return true;
  }
  return false;
}

static bool types_differ(const wf_pointee *a, const wf_pointee *b) {
  if (!a->types.count || !b->types.count)
    return false;
  for (int turn = 0; turn < 2; turn++) {
    const wf_pointee *outer = turn ? a : b, *inner = turn ? b : a;
    for (int i = 0; i < outer->types.count; i++)
      if (outer->types.items[i].type == inner->types.items->type)
        return outer->types.items[i].offset != inner->types.items->offset;
  }
  return a->types.items[a->types.count - 1].type ==
         b->types.items[b->types.count - 1].type;
}

static bool ranges_meet(const wf_pointee *a, int64_t a_low, int64_t a_high,
                        const wf_pointee *b, int64_t b_low, int64_t b_high) {
  return (double)a_low < (double)b_high + b->bytes &&
         (double)b_low < (double)a_high + a->bytes;
}

static bool are_apart(const wf_pointee *a, const wf_pointee *b, bool steady) {
  const wf_offset *x = &a->offset, *y = &b->offset;
  if (!a->bytes || !b->bytes || !steady)
    return false;
  return (x->variable == y->variable &&
          !ranges_meet(a, x->constant, x->constant, b, y->constant,
                       y->constant)) ||
         (x->bounded && y->bounded &&
          !ranges_meet(a, x->low, x->high, b, y->low, y->high));
}

static wf_overlap offsets_overlap(const wf_pointee *a, const wf_pointee *b,
                                  wf_succession succession) {
  const wf_offset *x = &a->offset, *y = &b->offset;
  bool drifts = x->drifts || y->drifts;
  if (are_apart(a, b, !drifts || !succession.later_trip))
    return WF_OVERLAP_NEVER;
  if (!a->bytes || !b->bytes || (drifts && !succession.same_trip))
    return WF_OVERLAP_POSSIBLE;
  bool meet =
      x->variable == y->variable &&
      ranges_meet(a, x->constant, x->constant, b, y->constant, y->constant);
  for (int i = 0; i < WF_OFFSET_SAMPLES; i++)
    meet |= (x->sampled & y->sampled) >> i & 1 &&
            ranges_meet(a, x->samples[i], x->samples[i], b, y->samples[i],
                        y->samples[i]);
  return meet ? WF_OVERLAP_CERTAIN : WF_OVERLAP_POSSIBLE;
}

static wf_overlap bases_overlap(wf_base a, wf_base b,
                                wf_succession succession) {
  bool variable = a.kind == WF_BASE_VARIABLE || b.kind == WF_BASE_VARIABLE;
  if (a.identity == b.identity)
    return WF_OVERLAP_POSSIBLE;
  if (a.kind == WF_BASE_RESTRICTED || b.kind == WF_BASE_RESTRICTED ||
      (variable && a.kind == b.kind))
    return WF_OVERLAP_NEVER;
  return variable && succession.in_kernel_lds ? WF_OVERLAP_POSSIBLE
                                              : WF_OVERLAP_CERTAIN;
}

static bool share_base(const wf_pointee *a, const wf_pointee *b) {
  return a && b && a->base_count == 1 && b->base_count == 1 &&
         a->bases[0].identity == b->bases[0].identity;
}

wf_overlap wf_pointees_overlap(const wf_pointee *a, const wf_pointee *b,
                               wf_succession succession) {
  if (!a || !b)
    return WF_OVERLAP_POSSIBLE;
  if (is_excluded(a, b) || is_excluded(b, a) || types_differ(a, b))
    return WF_OVERLAP_NEVER;
  if (!a->base_count || !b->base_count)
    return WF_OVERLAP_POSSIBLE;
  if (share_base(a, b))
    return offsets_overlap(a, b, succession);
  wf_overlap worst = WF_OVERLAP_NEVER;
  for (int i = 0; i < a->base_count; i++)
    for (int j = 0; j < b->base_count; j++) {
      wf_overlap each = bases_overlap(a->bases[i], b->bases[j], succession);
      worst = each > worst ? each : worst;
    }
  // Two pointers that rotate through the same bases may never be equal.
  bool rotate = a->base_count > 1 && b->base_count > 1;
  return rotate && worst == WF_OVERLAP_CERTAIN ? WF_OVERLAP_POSSIBLE : worst;
}

bool wf_are_neighbours(const wf_pointee *a, const wf_pointee *b) {
  if (!a || !b || !a->base_count || !b->base_count)
    return true;
  return a->bases[0].identity == b->bases[0].identity;
}

bool wf_have_same_address(const wf_pointee *a, const wf_pointee *b) {
  return share_base(a, b) && a->offset.variable == b->offset.variable &&
         a->offset.constant == b->offset.constant;
}
