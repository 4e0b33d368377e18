// The causes that each target is known to have, and the folders of new ones.
#include "campaign/state.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>

bool wf_silences(const wf_sighting *sighting, const wf_target *target) {
  return !sighting->merged && strcmp(sighting->target, target->name) == 0 &&
         (sighting->entry || sighting->status != WF_STATUS_GONE);
}

// A flag that every program is given is no feature of any.
static wf_cause without_common_flags(wf_campaign *campaign, wf_cause cause) {
  wf_strings common =
      wf_split_flags(campaign->arena, campaign->options.backend.llc_args);
  wf_strings flags = cause.flags;
  cause.flags = (wf_strings){0};
  for (int i = 0; i < flags.count; i++)
    if (!wf_has_word(&common, flags.items[i]))
      *WF_PUSH(campaign->arena, &cause.flags) = flags.items[i];
  return cause;
}

void wf_list_known(wf_campaign *campaign) {
  for (int i = 0; i < campaign->known.count; i++) {
    const wf_known_entry *entry = &campaign->known.items[i];
    for (int t = 0; t < campaign->options.targets.count; t++)
      if (wf_known_on(entry, &campaign->targets[t].target))
        *WF_PUSH(campaign->arena, &campaign->sightings) =
            (wf_sighting){.cause = without_common_flags(campaign, entry->cause),
                          .id = wf_cause_id(campaign->arena, &entry->cause),
                          .target = campaign->targets[t].target.name,
                          .status = WF_STATUS_KNOWN,
                          .entry = entry};
  }
}

static void mark_gone(wf_campaign *campaign, const wf_known_entry *entry,
                      const wf_target *target) {
  pthread_mutex_lock(&campaign->lock);
  for (int i = 0; i < campaign->sightings.count; i++) {
    wf_sighting *sighting = &campaign->sightings.items[i];
    if (sighting->entry == entry && wf_silences(sighting, target))
      sighting->status = WF_STATUS_GONE;
  }
  pthread_mutex_unlock(&campaign->lock);
}

void wf_replay_known(wf_worker *worker, int target) {
  wf_campaign *campaign = worker->campaign;
  wf_arena *arena = worker->scratch;
  wf_reducer reducer =
      wf_worker_reducer(worker, &campaign->targets[target].target);
  WF_LIST(const wf_known_entry *) entries = {0};
  WF_LIST(const wf_program *) programs = {0};
  for (int i = 0; i < campaign->known.count; i++)
    if (wf_known_on(&campaign->known.items[i], &reducer.target)) {
      *WF_PUSH(arena, &entries) = &campaign->known.items[i];
      *WF_PUSH(arena, &programs) = campaign->known.items[i].program;
    }
  if (!entries.count)
    return;
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, entries.count);
  wf_lower_batch(worker->backend, arena, &reducer.target, programs.items,
                 programs.count, lowered);
  for (int i = 0; i < entries.count && !campaign->aborted; i++) {
    if (lowered[i].status != WF_LOWERED)
      continue;
    wf_verdict verdict =
        wf_judge_program(worker->judge, arena, programs.items[i],
                         &reducer.target, lowered[i].threads, WF_DEPTH_CAUSE);
    if (verdict.soundness != WF_INCONCLUSIVE &&
        !wf_find_fault(&verdict, entries.items[i]->tested, -1))
      mark_gone(campaign, entries.items[i], &reducer.target);
  }
}

static wf_sighting *add_sighting(wf_campaign *campaign, const wf_cause *cause,
                                 const wf_target *target) {
  wf_arena *arena = campaign->arena;
  wf_sighting *sighting = WF_PUSH(arena, &campaign->sightings);
  *sighting = (wf_sighting){.id = wf_cause_id(arena, cause),
                            .target = wf_format(arena, "%s", target->name)};
  wf_error ignored; // this is how a cause is copied
  wf_parse_cause(arena, wf_spell_cause(arena, cause), &sighting->cause,
                 &ignored);
  return sighting;
}

static wf_sighting *find_cover(const wf_campaign *campaign,
                               const wf_cause *cause, const wf_target *target) {
  for (int i = 0; i < campaign->sightings.count; i++) {
    wf_sighting *sighting = &campaign->sightings.items[i];
    if (wf_silences(sighting, target) &&
        wf_cause_covers(&sighting->cause, cause))
      return sighting;
  }
  return NULL;
}

wf_sighting *wf_restore_sighting(wf_campaign *campaign, const wf_cause *cause,
                                 const wf_target *target) {
  wf_sighting *sighting = find_cover(campaign, cause, target);
  if (sighting && sighting->entry)
    return NULL;
  if (!sighting || !wf_cause_covers(cause, &sighting->cause))
    sighting = add_sighting(campaign, cause, target);
  sighting->resumed = true;
  return sighting;
}

// The first test of a cause may have needed more features than a later one.
static void merge_into(wf_campaign *campaign, wf_sighting *heir,
                       const wf_target *target) {
  for (int i = 0; i < campaign->sightings.count; i++) {
    wf_sighting *other = &campaign->sightings.items[i];
    if (other == heir || other->entry || other->resumed ||
        !wf_silences(other, target) ||
        !wf_cause_covers(&heir->cause, &other->cause))
      continue;
    other->merged = true;
    heir->hits += other->hits;
    heir->found_after = fmin(heir->found_after, other->found_after);
  }
}

// Of siblings, the one to report: one that has been already, or the plainest.
static bool outranks(const wf_sighting *a, const wf_sighting *b) {
  static const char *const plainest[] = {"scope:load", "invalidate:scalar-load",
                                         "wait:store"};
  if (a->resumed != b->resumed)
    return a->resumed;
  int more = wf_count_features(&a->cause) - wf_count_features(&b->cause);
  if (more)
    return more < 0;
  for (int i = 0; i < WF_COUNT(plainest); i++) {
    bool first = strcmp(a->cause.signature, plainest[i]) == 0;
    if (first != (strcmp(b->cause.signature, plainest[i]) == 0))
      return first;
  }
  return strcmp(a->id, b->id) < 0;
}

static bool is_reported(const wf_sighting *sighting) {
  return sighting->status == WF_STATUS_NEW && !sighting->merged;
}

static void find_sibling(const wf_campaign *campaign, wf_sighting *sighting) {
  const wf_sighting *best = sighting;
  for (int i = 0; i < campaign->sightings.count; i++) {
    const wf_sighting *other = &campaign->sightings.items[i];
    if (is_reported(other) && strcmp(other->target, sighting->target) == 0 &&
        wf_is_sibling_of(&sighting->cause, &other->cause) &&
        outranks(other, best))
      best = other;
  }
  sighting->sibling = best == sighting ? NULL : best->id;
}

void wf_shelve_merged(wf_campaign *campaign) {
  for (int i = 0; i < campaign->sightings.count; i++) {
    wf_sighting *sighting = &campaign->sightings.items[i];
    if (is_reported(sighting) && !sighting->resumed)
      find_sibling(campaign, sighting);
  }
  for (int i = 0; i < campaign->exhibits.count; i++) {
    const char *id = campaign->exhibits.items[i].id;
    bool merged = false, stands = false;
    for (int s = 0; s < campaign->sightings.count; s++) {
      const wf_sighting *sighting = &campaign->sightings.items[s];
      if (sighting->status == WF_STATUS_NEW && strcmp(sighting->id, id) == 0)
        *(sighting->merged || sighting->sibling ? &merged : &stands) = true;
    }
    wf_error error;
    campaign->exhibits.items[i].shelved = merged && !stands;
    if (merged && !stands && !wf_shelve_finding(campaign, id, "merged", &error))
      wf_abort_campaign(campaign, error.message, false);
  }
}

wf_exhibit *wf_find_exhibit(const wf_campaign *campaign, const char *id) {
  for (int i = 0; i < campaign->exhibits.count; i++)
    if (strcmp(campaign->exhibits.items[i].id, id) == 0)
      return &campaign->exhibits.items[i];
  return NULL;
}

static void save_exhibit(wf_campaign *campaign, wf_arena *arena,
                         wf_exhibit *exhibit, wf_finding *finding) {
  const char *parent = wf_campaign_path(campaign, arena, "findings");
  const char *folder = wf_format(arena, "%s/%s", parent, finding->id);
  finding->path = wf_format(arena, "%s/min.litmus", folder);
  for (int colour = 0; colour < 2; colour++) {
    wf_text text = {.arena = arena};
    wf_print_finding(&text, finding, colour);
    exhibit->printed[colour] = wf_format(campaign->arena, "%s", text.data);
  }
  wf_error error;
  if (wf_write_finding(folder, finding, &error))
    exhibit->saved = true;
  else
    wf_abort_campaign(campaign, error.message, false);
}

wf_sighting *wf_enter_cause(wf_campaign *campaign, const wf_cause *cause,
                            const wf_target *target, bool minimal) {
  wf_sighting *sighting = find_cover(campaign, cause, target);
  if (sighting) {
    sighting->hits++;
    return NULL;
  }
  sighting = add_sighting(campaign, cause, target);
  sighting->hits = 1;
  sighting->found_after = wf_wall_seconds() - campaign->started;
  if (minimal)
    merge_into(campaign, sighting, target);
  return sighting;
}

bool wf_enter_finding(wf_campaign *campaign, wf_arena *arena,
                      wf_finding *finding, uint64_t batch, bool minimal) {
  wf_cause cause;
  wf_error ignored; // the reducer has spelt it
  wf_parse_cause(arena, finding->cause, &cause, &ignored);
  const wf_sighting *sighting =
      wf_enter_cause(campaign, &cause, &finding->target, minimal);
  if (!sighting)
    return false;
  finding->found_after = sighting->found_after;
  wf_exhibit *exhibit = wf_find_exhibit(campaign, sighting->id);
  if (exhibit && (exhibit->batch <= batch || !minimal))
    return true;
  if (!exhibit) {
    exhibit = WF_PUSH(campaign->arena, &campaign->exhibits);
    *exhibit = (wf_exhibit){.id = sighting->id, .cause = sighting->cause};
  }
  exhibit->batch = batch;
  exhibit->minimal = minimal;
  exhibit->program = wf_copy_program(campaign->arena, finding->program);
  save_exhibit(campaign, arena, exhibit, finding);
  return true;
}
