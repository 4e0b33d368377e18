// Deciding which leads are worth a reduction.
//  - A lead that lacks a feature of every cause in its lane is new, for
//  certain,
//    and is reduced.
//  - One that wf_match_causes puts down to a cause is only counted.
//  - The rest are suspects. After N reductions in a row that gave nothing new,
//    one suspect in N squared is reduced, and never fewer than one in a
//    hundred.
#include "campaign/state.h"

#include "reduce/trial.h"

#include <string.h>

enum { WASTE_LIMIT = 10 };

static wf_lane *find_lane(wf_campaign *campaign, int target,
                          const char *signature) {
  for (int i = 0; i < campaign->lanes.count; i++) {
    wf_lane *lane = campaign->lanes.items[i];
    if (lane->target == target && strcmp(lane->signature, signature) == 0)
      return lane;
  }
  wf_lane *lane = WF_NEW(campaign->arena, wf_lane, 1);
  lane->target = target;
  lane->signature = wf_format(campaign->arena, "%s", signature);
  return *WF_PUSH(campaign->arena, &campaign->lanes) = lane;
}

static wf_parcel *parcel_for(wf_campaign *campaign, wf_lane *lane,
                             uint64_t batch) {
  if (lane->first && lane->last->batch == batch)
    return lane->last;
  wf_arena *arena = wf_arena_new();
  wf_parcel *parcel = WF_NEW(arena, wf_parcel, 1);
  *parcel = (wf_parcel){.arena = arena, .batch = batch};
  *(lane->first ? &lane->last->next : &lane->first) = parcel;
  campaign->parcels++;
  return lane->last = parcel;
}

void wf_queue_leads(wf_campaign *campaign, const wf_batch *batch) {
  for (int i = 0; i < batch->leads.count; i++) {
    wf_lead lead = batch->leads.items[i];
    wf_lane *lane = find_lane(campaign, batch->target, lead.signature);
    wf_parcel *parcel = parcel_for(campaign, lane, batch->number);
    lead.signature = lane->signature;
    lead.program = wf_copy_program(parcel->arena, lead.program);
    // The smallest first: it is the quickest to reduce.
    int size = wf_count_statements(lead.program);
    wf_lead *at = WF_PUSH(parcel->arena, &parcel->leads);
    for (;
         at > parcel->leads.items && wf_count_statements(at[-1].program) > size;
         at--)
      *at = at[-1];
    *at = lead;
  }
}

typedef struct triage {
  wf_campaign *campaign;
  wf_arena *arena;
  wf_reducer reducer;
  wf_lane *lane;
  uint64_t batch;
  WF_LIST(wf_cause) causes; // of the lane
  WF_LIST(int) sightings;   // of each cause
  bool reported; // some target has a finding with the lane's signature
} triage;

static void read_causes(triage *work) {
  wf_campaign *campaign = work->campaign;
  work->causes.count = work->sightings.count = 0;
  pthread_mutex_lock(&campaign->lock);
  for (int i = 0; i < campaign->sightings.count; i++) {
    const wf_sighting *sighting = &campaign->sightings.items[i];
    if (strcmp(sighting->cause.signature, work->lane->signature) != 0)
      continue;
    work->reported |= sighting->status == WF_STATUS_NEW;
    if (wf_silences(sighting, &work->reducer.target)) {
      *WF_PUSH(work->arena, &work->causes) = sighting->cause;
      *WF_PUSH(work->arena, &work->sightings) = i;
    }
  }
  pthread_mutex_unlock(&campaign->lock);
}

static bool is_certainly_new(const triage *work, wf_lead lead) {
  wf_cause whole =
      wf_cause_of(work->arena, lead.signature, lead.program, lead.thread);
  for (int i = 0; i < work->causes.count; i++)
    if (wf_cause_within(&work->causes.items[i], &whole))
      return false;
  return true;
}

static void count(wf_campaign *campaign, int sighting) {
  pthread_mutex_lock(&campaign->lock);
  if (sighting < 0)
    campaign->unreduced++;
  else
    campaign->sightings.items[sighting].hits++;
  pthread_mutex_unlock(&campaign->lock);
}

// A test that time cut short may name too many features. It is kept only where
// the run would otherwise say nothing of a fault that is new.
static bool reduce(triage *work, wf_lead lead, bool keep_partial) {
  wf_campaign *campaign = work->campaign;
  wf_arena *arena = wf_arena_new();
  wf_finding finding;
  wf_error reason;
  wf_reduction result =
      wf_reduce_lead(&work->reducer, arena, lead, &finding, &reason);
  if (result == WF_REDUCER_MET_OWN_BUG)
    wf_stop_for_own_bug(campaign, &work->reducer.target, lead.program,
                        reason.message);
  bool fresh = false;
  pthread_mutex_lock(&campaign->lock);
  if (result == WF_REDUCED || (result == WF_REDUCED_PARTLY && keep_partial)) {
    fresh = wf_enter_finding(campaign, arena, &finding, work->batch,
                             result == WF_REDUCED);
  } else {
    campaign->unreduced++;
    if (result == WF_NOT_REDUCED && keep_partial && !campaign->unconfirmed)
      campaign->unconfirmed = wf_format(
          campaign->arena, "an alarm '%s' on %s could not be confirmed: %s",
          lead.signature, work->reducer.target.name, reason.message);
  }
  pthread_mutex_unlock(&campaign->lock);
  wf_arena_free(arena);
  work->lane->failures =
      result == WF_NOT_REDUCED ? work->lane->failures + 1 : 0;
  return fresh;
}

// Targets share most faults, and trying another's test is far cheaper than a
// reduction. Which tests there are depends on timing, so a run that must repeat
// does without.
static bool borrow_finding(triage *work, wf_lead lead) {
  wf_campaign *campaign = work->campaign;
  wf_cause whole =
      wf_cause_of(work->arena, lead.signature, lead.program, lead.thread);
  WF_LIST(wf_exhibit) offers = {0};
  pthread_mutex_lock(&campaign->lock);
  for (int i = 0; !campaign->options.runs && i < campaign->exhibits.count;
       i++) {
    const wf_exhibit *exhibit = &campaign->exhibits.items[i];
    if (exhibit->minimal && wf_cause_within(&exhibit->cause, &whole))
      *WF_PUSH(work->arena, &offers) = *exhibit;
  }
  pthread_mutex_unlock(&campaign->lock);
  for (int i = offers.count; i--;) { // the later have fewer features
    wf_verdict verdict =
        wf_try_program(&work->reducer, work->arena, offers.items[i].program,
                       WF_DEPTH_FULL, NULL);
    if (!wf_find_fault(&verdict, lead.signature, -1))
      continue;
    pthread_mutex_lock(&campaign->lock);
    bool fresh = wf_enter_cause(campaign, &offers.items[i].cause,
                                &work->reducer.target, true) != NULL;
    pthread_mutex_unlock(&campaign->lock);
    return fresh;
  }
  return false;
}

// True if the lead gave a new cause.
static bool consider(triage *work, wf_lead lead) {
  wf_lane *lane = work->lane;
  bool certain = is_certainly_new(work, lead);
  bool urgent = certain && !work->reported;
  bool due = (certain && lane->failures < 3) ||
             ++lane->passed_over > lane->wasted * lane->wasted;
  if (!due || (!urgent && wf_out_of_time(&work->reducer))) {
    count(work->campaign, -1);
    return false;
  }
  bool fresh =
      (certain && borrow_finding(work, lead)) || reduce(work, lead, urgent);
  lane->passed_over = 0;
  lane->wasted = fresh ? 0 : lane->wasted + (lane->wasted < WASTE_LIMIT);
  return fresh;
}

void wf_triage(wf_worker *worker, wf_lane *lane, const wf_parcel *parcel) {
  wf_campaign *campaign = worker->campaign;
  triage work = {
      .campaign = campaign,
      .arena = worker->scratch,
      .reducer =
          wf_worker_reducer(worker, &campaign->targets[lane->target].target),
      .lane = lane,
      .batch = parcel->batch,
  };
  const wf_lead *leads = parcel->leads.items;
  int total = parcel->leads.count;
  int *matches = WF_NEW(work.arena, int, total);
  bool causes_changed = true;
  for (int i = 0; i < total; i++) {
    if (causes_changed) {
      read_causes(&work);
      wf_match_causes(&work.reducer, leads + i, total - i, work.causes.items,
                      work.causes.count, matches + i);
    }
    causes_changed = matches[i] < 0 && consider(&work, leads[i]);
    if (matches[i] >= 0)
      count(campaign, work.sightings.items[matches[i]]);
  }
}
