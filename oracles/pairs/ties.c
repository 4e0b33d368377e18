// A compiler merges plain accesses, and the like ends of two branches, and
// loses their labels. Such an effect is looked for where it should be, and then
// anywhere that it could legally have been moved to.
#include "pairs/ties.h"

#include "pairs/aliasing.h"
#include "pairs/bearings.h"

typedef struct tier {
  wf_arena *arena;
  const wf_source_flow *source;
  const wf_effect *effects;
  wf_sites *sites;
  wf_atlas atlas;
  bool *unlabelled; // of each site that needs an effect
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
  const wf_code_site *sites = t->sites->all.items;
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
    const wf_code_site *site = &t->sites->all.items[s];
    bool is_end =
        site->kind == WF_EFFECT_ENTRY || site->kind == WF_EFFECT_RETURN;
    const wf_indexes *list =
        is_end ? &ends
        : site->note.label
            ? wf_map_find(&by_label, &site->note.label, sizeof(wf_label))
            : NULL;
    bool opens_loop = false;
    for (int i = 0; list && i < list->count; i++) {
      const wf_effect *effect = &t->effects[list->items[i]];
      // A flat pointer may turn out to be private.
      if (site->note.unshared)
        t->sites->covered[list->items[i]] |=
            site->kind == effect->kind && site->end.route != WF_ROUTE_SCALAR;
      else if (opens_swap_loop(t, s, effect))
        opens_loop = true;
      else if (wf_site_fits(site, effect))
        tie(t, s, list->items[i]);
    }
    // A load of memory that never changes has a label, and no effect.
    bool is_constant = site->kind == WF_EFFECT_LOAD && !site->note.atomic &&
                       !site->note.is_volatile &&
                       (site->note.invariant || (site->note.label && !list));
    t->unlabelled[s] = !site->effects.count && !is_end && site->note.listed &&
                       !site->note.unshared && !is_constant && !opens_loop;
  }
}

// The unlabelled sites that suit an effect best.
typedef struct choice {
  int rank;
  wf_indexes sites;
} choice;

// Whether some plain access is just like it.
static bool has_plain_twin(const tier *t, const wf_effect *effect) {
  for (const wf_effect *each = t->effects;
       each < t->effects + t->source->function->effects.count; each++)
    if (each->kind == effect->kind && !wf_is_atomic_access(each) &&
        wf_have_same_address(each->pointee, effect->pointee))
      return true;
  return false;
}

// An access on a dead path is rightly gone, and no other's instruction is its.
// Merging two tails can lose an ordering, but never a `volatile`.
static bool is_anothers(const tier *t, const wf_code_site *site,
                        const wf_effect *effect) {
  int index = (int)(effect - t->effects);
  bool surely_runs = t->source->spots[index].block == 0;
  if (site->note.never_lds && effect->spaces == WF_LOCAL)
    return true;
  if (effect->is_volatile && !site->note.is_volatile)
    return !surely_runs || site->effects.count;
  return wf_is_atomic_access(effect) && !site->note.atomic && !surely_runs &&
         (!has_plain_twin(t, effect) ||
          wf_path_may_be_dead(t->source, -1, index));
}

// An atomic takes an instruction that is known to be atomic, if it can, and so
// does a volatile access.
static void consider(tier *t, const wf_effect *effect,
                     const wf_bearing_region *region, wf_fit fit,
                     choice *best) {
  for (int i = 0; fit != WF_FIT_MOVED && i < region->sites.count; i++) {
    const wf_code_site *site = &t->sites->all.items[region->sites.items[i]];
    if (!t->unlabelled[region->sites.items[i]] || !wf_site_fits(site, effect) ||
        site->kind == WF_EFFECT_WAIT || is_anothers(t, site, effect) ||
        (site->kind != effect->kind && !site->note.atomic))
      continue;
    int rank = 4 * (int)fit +
               2 * (site->note.atomic == wf_is_atomic_access(effect)) +
               (site->note.is_volatile == effect->is_volatile);
    best->sites.count = rank > best->rank ? 0 : best->sites.count;
    best->rank = rank > best->rank ? rank : best->rank;
    if (rank == best->rank)
      *WF_PUSH(t->arena, &best->sites) = region->sites.items[i];
  }
}

// A load may also have got its value from a store.
static void cover(tier *t, int index, const wf_bearing_region *region) {
  const wf_effect *effect = &t->effects[index];
  if (effect->ordering >= WF_MONOTONIC || effect->is_volatile ||
      (effect->kind != WF_EFFECT_LOAD && effect->kind != WF_EFFECT_STORE))
    return;
  for (int i = 0; i < region->sites.count; i++) {
    wf_code_site *site = &t->sites->all.items[region->sites.items[i]];
    if (!site->effects.count || !(site->spaces & effect->spaces) ||
        (site->kind != effect->kind && site->kind != WF_EFFECT_STORE) ||
        !wf_are_neighbours(t->effects[site->effects.items[0]].pointee,
                           effect->pointee))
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

// If its label is gone, so is it.
static bool is_unused_load(const wf_effect *effect) {
  return effect->kind == WF_EFFECT_LOAD && effect->optional && effect->label &&
         effect->ordering < WF_MONOTONIC;
}

static void look_for(tier *t, int effect, bool anywhere) {
  wf_bearings wanted =
      wf_bearings_of_effect(t->arena, &t->atlas, t->source->spots[effect]);
  const wf_map *all = &t->atlas.regions;
  const wf_bearing_region *first =
      anywhere ? wf_map_next(all, NULL) : wf_find_region(&t->atlas, wanted);
  choice best = {0};
  for (const wf_bearing_region *each = first; each;
       each = anywhere ? wf_map_next(all, each) : NULL)
    consider(t, &t->effects[effect], each,
             wf_fit_of_region(&t->atlas, each, wanted), &best);
  for (int i = 0; i < best.sites.count; i++)
    tie(t, best.sites.items[i], effect);
  for (const wf_bearing_region *each = first; each && !best.sites.count;
       each = anywhere ? wf_map_next(all, each) : NULL)
    if (wf_fit_of_region(&t->atlas, each, wanted) != WF_FIT_MOVED)
      cover(t, effect, each);
}

// If a site is left with no effect, and one effect would suit it, that was
// moved across a landmark.
static void tie_leftover(tier *t, int index, const wf_indexes *lost) {
  const wf_code_site *site = &t->sites->all.items[index];
  int only = -1, count = 0;
  for (int i = 0; i < lost->count; i++) {
    const wf_effect *effect = &t->effects[lost->items[i]];
    if (is_lost(t, lost->items[i]) && !effect->optional &&
        site->kind == effect->kind && wf_site_fits(site, effect) &&
        !is_anothers(t, site, effect) && !count++)
      only = lost->items[i];
  }
  if (count == 1)
    tie(t, index, only);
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
            .sites = sites,
            .unlabelled = WF_NEW(arena, bool, sites->all.count)};
  tie_by_label(&t);
  wf_indexes lost = {0};
  for (int e = 0; e < count; e++)
    if (is_lost(&t, e) && !is_unused_load(&t.effects[e]))
      *WF_PUSH(arena, &lost) = e;
  if (lost.count)
    t.atlas = wf_make_atlas(arena, source, layout, sites);
  for (int anywhere = 0; anywhere < 2; anywhere++)
    for (int i = 0; i < lost.count; i++)
      if (is_lost(&t, lost.items[i]))
        look_for(&t, lost.items[i], anywhere);
  for (int s = 0; s < sites->all.count; s++)
    if (t.unlabelled[s] && !sites->all.items[s].effects.count)
      tie_leftover(&t, s, &lost);
  for (int e = 0; e < count; e++)
    sites->names[e] = root_of(sites->names, e);
}
