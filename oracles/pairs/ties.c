// A compiler merges plain accesses, and the like ends of two branches, and
// loses their labels. The place of such an effect is told by the landmarks that
// are before and after it: the atomics, fences and barriers that kept theirs.
#include "pairs/ties.h"

#include "base/map.h"
#include "pairs/aliasing.h"

#include <string.h>

// A bit for each landmark: those before it, and then those after it.
typedef uint64_t *bearings;

typedef struct tier {
  wf_arena *arena;
  const wf_source_flow *source;
  const wf_effect *effects;
  const wf_layout *layout;
  wf_sites *sites;
  wf_indexes landmarks; // effects
  int words;            // of half the bearings
  bearings
      binding; // acquires before and releases after, which nothing may cross
  bearings *of_sites; // found when first needed
  bool *labelled;     // of each site
} tier;

static int root_of(int *names, int effect) {
  while (names[effect] != effect)
    effect = names[effect] = names[names[effect]];
  return effect;
}

static void tie(tier *t, int site, int effect) {
  wf_indexes *effects = &t->sites->all.items[site].effects;
  *WF_PUSH(t->arena, effects) = effect;
  *WF_PUSH(t->arena, &t->sites->of_effect[effect]) = site;
  int a = root_of(t->sites->names, effect),
      b = root_of(t->sites->names, effects->items[0]);
  t->sites->names[a > b ? a : b] = a > b ? b : a;
}

// The load before a compare-and-swap loop has the label of the update, and is
// not that.
static bool opens_swap_loop(const tier *t, int index, const wf_effect *effect) {
  const wf_site *sites = t->sites->all.items;
  if (sites[index].kind != WF_EFFECT_LOAD || effect->kind != WF_EFFECT_UPDATE)
    return false;
  for (int s = 0; s < t->sites->all.count; s++)
    if (sites[s].kind == WF_EFFECT_UPDATE &&
        sites[s].note.label == effect->label)
      return true;
  return false;
}

static void tie_by_label(tier *t) {
  wf_map by_label = {0};
  wf_indexes ends = {0};
  for (int e = 0; e < t->source->function->effects.count; e++) {
    const wf_effect *effect = &t->effects[e];
    t->sites->names[e] = e;
    wf_indexes *list =
        effect->kind == WF_EFFECT_ENTRY || effect->kind == WF_EFFECT_RETURN
            ? &ends
            : WF_MAP_GET(t->arena, &by_label, &effect->label, sizeof(wf_label),
                         wf_indexes);
    if (t->source->order.rank[t->source->spots[e].block] >= 0)
      *WF_PUSH(t->arena, list) = e;
  }
  for (int s = 0; s < t->sites->all.count; s++) {
    const wf_site *site = &t->sites->all.items[s];
    bool is_end =
        site->kind == WF_EFFECT_ENTRY || site->kind == WF_EFFECT_RETURN;
    const wf_indexes *list =
        is_end ? &ends
        : site->note.label
            ? wf_map_find(&by_label, &site->note.label, sizeof(wf_label))
            : NULL;
    for (int i = 0; list && i < list->count; i++) {
      const wf_effect *effect = &t->effects[list->items[i]];
      // A flat pointer may turn out to be private.
      if (site->note.unshared)
        t->sites->covered[list->items[i]] |=
            site->kind == effect->kind && site->end.route != WF_ROUTE_SCALAR;
      else if (wf_site_fits(site, effect) && !opens_swap_loop(t, s, effect))
        tie(t, s, list->items[i]);
    }
    t->labelled[s] = site->effects.count || is_end;
  }
}

static void set_bit(bearings bits, int index) {
  bits[index / 64] |= UINT64_C(1) << index % 64;
}

static void find_landmarks(tier *t) {
  for (int e = 0; e < t->source->function->effects.count; e++)
    if (t->sites->of_effect[e].count &&
        (wf_effect_orders(&t->effects[e]) ||
         t->effects[e].kind == WF_EFFECT_BARRIER ||
         t->effects[e].kind == WF_EFFECT_CALL))
      *WF_PUSH(t->arena, &t->landmarks) = e;
  t->words = t->landmarks.count / 64 + 1;
  t->binding = WF_NEW(t->arena, uint64_t, 2 * t->words);
  for (int i = 0; i < t->landmarks.count; i++) {
    const wf_effect *landmark = &t->effects[t->landmarks.items[i]];
    if (landmark->scope >= WF_WORKGROUP && wf_effect_acquires(landmark))
      set_bit(t->binding, i);
    if (landmark->scope >= WF_WORKGROUP && wf_effect_releases(landmark))
      set_bit(t->binding + t->words, i);
  }
}

static bearings bearings_of_effect(const tier *t, int effect) {
  bearings bits = WF_NEW(t->arena, uint64_t, 2 * t->words);
  for (int i = 0; i < t->landmarks.count; i++) {
    wf_spot landmark = t->source->spots[t->landmarks.items[i]],
            spot = t->source->spots[effect];
    if (wf_is_ahead(&t->source->order, landmark, spot))
      set_bit(bits, i);
    if (wf_is_ahead(&t->source->order, spot, landmark))
      set_bit(bits + t->words, i);
  }
  return bits;
}

static bearings bearings_of_site(tier *t, int site) {
  if (t->of_sites[site])
    return t->of_sites[site];
  bearings bits = t->of_sites[site] = WF_NEW(t->arena, uint64_t, 2 * t->words);
  wf_spot spot = t->sites->all.items[site].spot;
  for (int i = 0; i < t->landmarks.count; i++) {
    const wf_indexes *places = &t->sites->of_effect[t->landmarks.items[i]];
    for (int p = 0; p < places->count; p++) {
      wf_spot landmark = t->sites->all.items[places->items[p]].spot;
      if (wf_is_ahead(&t->layout->order, landmark, spot))
        set_bit(bits, i);
      if (wf_is_ahead(&t->layout->order, spot, landmark))
        set_bit(bits + t->words, i);
    }
  }
  return bits;
}

// From the worst.
typedef enum fit { FIT_NONE, FIT_MOVED, FIT_LEGAL, FIT_WITHIN, FIT_EXACT } fit;

static fit fit_of_place(tier *t, int site, const uint64_t *wanted) {
  const uint64_t *found = bearings_of_site(t, site);
  fit best = FIT_EXACT;
  for (int w = 0; w < 2 * t->words; w++) {
    uint64_t missing = wanted[w] & ~found[w];
    fit each = missing & t->binding[w] ? FIT_MOVED
               : missing               ? FIT_LEGAL
               : found[w] != wanted[w] ? FIT_WITHIN
                                       : FIT_EXACT;
    best = each < best ? each : best;
  }
  return best;
}

// An atomic takes an instruction that is known to be atomic, if it can.
static int rank_of(tier *t, int index, const wf_effect *effect,
                   const uint64_t *wanted) {
  const wf_site *site = &t->sites->all.items[index];
  if (!wf_site_fits(site, effect) || (site->kind == WF_EFFECT_WAIT) ||
      (site->kind != effect->kind && !site->note.atomic))
    return 0;
  fit place = fit_of_place(t, index, wanted);
  return place == FIT_MOVED ? 0
                            : 2 * (int)place + (site->note.atomic ==
                                                wf_is_atomic_access(effect));
}

static void tie_to_unlabelled(tier *t, int effect, const wf_indexes *unlabelled,
                              const uint64_t *wanted) {
  int best = 0;
  for (int i = 0; i < unlabelled->count; i++) {
    int rank = rank_of(t, unlabelled->items[i], &t->effects[effect], wanted);
    best = rank > best ? rank : best;
  }
  for (int i = 0; best && i < unlabelled->count; i++)
    if (rank_of(t, unlabelled->items[i], &t->effects[effect], wanted) == best)
      tie(t, unlabelled->items[i], effect);
}

// A load may also have got its value from a store.
static void find_cover(tier *t, int index, const uint64_t *wanted) {
  const wf_effect *effect = &t->effects[index];
  if (!wf_is_access(effect) || effect->ordering >= WF_MONOTONIC ||
      effect->is_volatile || effect->kind > WF_EFFECT_STORE)
    return;
  for (int s = 0; s < t->sites->all.count; s++) {
    wf_site *site = &t->sites->all.items[s];
    if (!site->effects.count || !(site->spaces & effect->spaces) ||
        (site->kind != effect->kind && site->kind != WF_EFFECT_STORE) ||
        !wf_are_neighbours(t->effects[site->effects.items[0]].pointee,
                           effect->pointee) ||
        fit_of_place(t, s, wanted) == FIT_MOVED)
      continue;
    t->sites->covered[index] = true;
    if (site->kind == effect->kind)
      *WF_PUSH(t->arena, &site->merged) = index;
  }
}

static bool is_lost(const tier *t, int effect) {
  return !t->sites->of_effect[effect].count && !t->sites->covered[effect] &&
         t->source->order.rank[t->source->spots[effect].block] >= 0 &&
         t->effects[effect].kind != WF_EFFECT_RETURN;
}

// What is still left on both sides was moved across a landmark.
static void tie_leftovers(tier *t, const wf_indexes *unlabelled) {
  for (int i = 0; i < unlabelled->count; i++) {
    const wf_site *site = &t->sites->all.items[unlabelled->items[i]];
    int only = -1, count = 0;
    for (int e = 0;
         !site->effects.count && e < t->source->function->effects.count; e++)
      if (is_lost(t, e) && !t->effects[e].optional &&
          site->kind == t->effects[e].kind &&
          wf_site_fits(site, &t->effects[e]) && !count++)
        only = e;
    if (count == 1)
      tie(t, unlabelled->items[i], only);
  }
}

void wf_tie_sites(wf_arena *arena, const wf_source_flow *source,
                  const wf_layout *layout, wf_sites *sites) {
  int count = source->function->effects.count;
  sites->of_effect = WF_NEW(arena, wf_indexes, count);
  sites->names = WF_NEW(arena, int, count);
  sites->covered = WF_NEW(arena, bool, count);
  tier t = {.arena = arena,
            .source = source,
            .effects = source->function->effects.items,
            .layout = layout,
            .sites = sites,
            .of_sites = WF_NEW(arena, bearings, sites->all.count),
            .labelled = WF_NEW(arena, bool, sites->all.count)};
  tie_by_label(&t);
  find_landmarks(&t);
  wf_indexes unlabelled = {0};
  for (int s = 0; s < sites->all.count; s++)
    if (!t.labelled[s] && sites->all.items[s].note.listed &&
        !sites->all.items[s].note.unshared)
      *WF_PUSH(arena, &unlabelled) = s;
  for (int e = 0; e < count; e++) {
    bearings wanted = is_lost(&t, e) ? bearings_of_effect(&t, e) : NULL;
    if (wanted)
      tie_to_unlabelled(&t, e, &unlabelled, wanted);
  }
  for (int e = 0; e < count; e++)
    if (is_lost(&t, e))
      find_cover(&t, e, bearings_of_effect(&t, e));
  tie_leftovers(&t, &unlabelled);
  for (int e = 0; e < count; e++)
    sites->names[e] = root_of(sites->names, e);
}
