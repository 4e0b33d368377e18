// A campaign's state, gathered for the user and for its record.
#include "campaign/state.h"

#include "base/clock.h"
#include "reports/json.h"

#include <stdlib.h>
#include <string.h>

const char *wf_status_name(wf_status status) {
  return (const char *const[]){"new", "known", "gone"}[status];
}

static wf_cause_row start_row(const wf_campaign *campaign, wf_arena *arena,
                              const wf_sighting *sighting) {
  wf_cause_row row = {.cause = sighting->cause,
                      .id = sighting->id,
                      .status = sighting->status,
                      .found_after = sighting->found_after};
  const wf_exhibit *exhibit = wf_find_exhibit(campaign, sighting->id);
  if (sighting->entry) {
    row.cause = sighting->entry->cause;
    row.test = sighting->entry->test;
    row.note = sighting->entry->note;
    row.statements = wf_count_statements(sighting->entry->program);
  } else if (sighting->status == WF_STATUS_GONE) {
    row.folder = wf_format(arena, "gone/%s", row.id);
  } else if (exhibit) {
    row.folder =
        exhibit->saved ? wf_format(arena, "findings/%s", row.id) : NULL;
    row.note = exhibit->minimal ? NULL : "time ran out before it was minimal";
    row.statements = wf_count_statements(exhibit->program);
    memcpy(row.printed, exhibit->printed, sizeof row.printed);
  }
  return row;
}

static int compare_sightings(const void *first, const void *second) {
  const wf_sighting *a = first, *b = second;
  int order = (int)a->status - (int)b->status;
  if (!order)
    order = strcmp(a->id, b->id);
  return order ? order : strverscmp(a->target, b->target);
}

static void add_sibling(wf_arena *arena, wf_cause_row *row,
                        const wf_sighting *sibling) {
  const char *cause = wf_spell_cause(arena, &sibling->cause);
  if (!wf_has_word(&row->siblings, cause))
    *WF_PUSH(arena, &row->siblings) = cause;
  row->hits += sibling->hits;
}

static void gather_causes(const wf_campaign *campaign, wf_arena *arena,
                          wf_summary *summary) {
  int count = campaign->sightings.count;
  if (!count)
    return;
  wf_sighting *sorted = WF_COPY(arena, campaign->sightings.items, count);
  qsort(sorted, (size_t)count, sizeof *sorted, compare_sightings);
  wf_cause_row *row = NULL;
  for (const wf_sighting *at = sorted; at < sorted + count; at++) {
    if (at->merged || at->sibling)
      continue;
    if (!row || row->status != at->status || strcmp(row->id, at->id) != 0) {
      row = WF_PUSH(arena, &summary->causes);
      *row = start_row(campaign, arena, at);
      summary->status_counts[at->status]++;
    }
    if (!wf_has_word(&row->targets, at->target))
      *WF_PUSH(arena, &row->targets) = at->target;
    row->hits += at->hits;
    for (const wf_sighting *other = sorted; other < sorted + count; other++)
      if (other->sibling && at->status == WF_STATUS_NEW &&
          strcmp(other->sibling, at->id) == 0 &&
          strcmp(other->target, at->target) == 0)
        add_sibling(arena, row, other);
    if (at->found_after < row->found_after)
      row->found_after = at->found_after;
  }
}

static wf_piles copy_piles(wf_arena *arena, wf_piles piles) {
  if (piles.count)
    piles.items = WF_COPY(arena, piles.items, piles.count);
  piles.capacity = piles.count;
  return piles;
}

wf_summary wf_summarize_locked(const wf_campaign *campaign, wf_arena *arena) {
  const wf_campaign_options *options = &campaign->options;
  wf_summary summary = {
      .folder = options->folder,
      .origin = campaign->origin,
      .seed = options->seed,
      .resumed = campaign->resumed,
      .seconds = (campaign->ended > 0 ? campaign->ended : wf_wall_seconds()) -
                 campaign->started,
      .targets = options->targets,
      .target_tallies = WF_NEW(arena, wf_tally, options->targets.count),
      .unreduced = campaign->unreduced,
      .crashes = copy_piles(arena, campaign->crashes),
      .differences = copy_piles(arena, campaign->differences),
      .warnings = campaign->warnings,
      .inconclusive_reason = campaign->inconclusive_reason,
      .unconfirmed = campaign->unconfirmed,
      .failure = campaign->failure,
      .own_bug = campaign->own_bug,
  };
  for (int i = 0; i < options->targets.count; i++) {
    summary.target_tallies[i] = campaign->targets[i].tally;
    wf_add_outcome(&summary.tally, &summary.target_tallies[i], 0);
    summary.corpus += campaign->targets[i].corpus_count;
  }
  summary.total_programs = summary.tally.programs +
                           (uint64_t)json_integer_value(
                               json_object_get(campaign->earlier, "programs"));
  summary.total_seconds =
      summary.seconds + wf_number_member(campaign->earlier, "seconds");
  gather_causes(campaign, arena, &summary);
  return summary;
}

wf_summary wf_summarize(wf_campaign *campaign, wf_arena *arena) {
  pthread_mutex_lock(&campaign->lock);
  wf_summary summary = wf_summarize_locked(campaign, arena);
  pthread_mutex_unlock(&campaign->lock);
  return summary;
}
