// Joining a pool to a stream and a store.
#include "campaign/campaign.h"

#include "base/clock.h"
#include "campaign/kernel_stream.h"
#include "campaign/record.h"
#include "campaign/resume.h"
#include "campaign/stream.h"
#include "reports/folder.h"
#include "reports/wording.h"
#include "search/litmus_case.h"

#include <assert.h>
#include <string.h>

enum { SAVE_PERIOD_SECONDS = 2 };

struct wf_campaign {
  wf_arena *arena;
  wf_campaign_options options; // with the pool's targets
  wf_pool *pool;
  wf_store store;
  wf_kernel_source kernels;  // all zeros if there are only litmus tests
  wf_corpus *corpus;         // NULL under a driver, which reads it itself
  wf_campaign_record before; // this run
  wf_resumption resumption;
  bool resumed, over;
  bool spares_found; // found.yaml is not written
  wf_strings warnings;
  double saved_at;
};

static bool open_pool(wf_campaign *campaign, wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_campaign_options *options = &campaign->options;
  wf_search_options search = {.targets = options->targets,
                              .sides[WF_SUBJECT] = options->backend,
                              .sides[WF_BASELINE] = options->baseline,
                              .judge = options->judge,
                              .probe = wf_smallest_litmus_case(arena),
                              .explains = true,
                              .failing = WF_LIST_BIT(WF_LIST_UNSOUND) |
                                         WF_LIST_BIT(WF_LIST_NEW_CRASHES),
                              .triage_share = 0.25,
                              .seconds = options->seconds,
                              .runs = options->runs,
                              .jobs = options->jobs};
  if (options->differential)
    search.sides[WF_INTENT].design =
        options->backend.design ? options->backend.design : "llvm-22";
  campaign->pool = wf_open_pool(&search, error);
  if (!campaign->pool)
    return false;
  options->targets = wf_pool_options(campaign->pool)->targets;
  wf_results results = wf_read_results(campaign->pool, arena);
  int baseline = results.origins[WF_BASELINE].llvm_major;
  options->llvm_major = results.origins[WF_SUBJECT].llvm_major;
  if (baseline && baseline < options->llvm_major) // both must compile them
    options->llvm_major = baseline;
  for (int i = 0; i < results.skipped.count; i++) {
    const wf_skipped_target *skipped = &results.skipped.items[i];
    wf_fail(error, "%s", skipped->reason);
    *WF_PUSH(arena, &campaign->warnings) = wf_format(
        arena, "%s is left out: %s", skipped->target.name, skipped->reason);
  }
  return options->targets.count > 0;
}

static void warn(wf_campaign *campaign, const char *words) {
  *WF_PUSH(campaign->arena, &campaign->warnings) = words;
}

static bool open_kernels(wf_campaign *campaign, wf_error *error) {
  wf_campaign_options *options = &campaign->options;
  if (options->programs == WF_PROGRAMS_ALL && !options->backend.llc) {
    warn(campaign,
         "only an llc can lower IR or MIR, so this run has only litmus tests");
    options->programs = WF_PROGRAMS_MEMORY;
  }
  if (options->programs == WF_PROGRAMS_MEMORY)
    return true;
  wf_kernel_compiler compilers[WF_BASELINE + 1];
  int count = 0;
  for (wf_side side = WF_SUBJECT; side <= WF_BASELINE; side++) {
    const wf_backend *backend = wf_pool_backend(campaign->pool, side);
    if (backend && wf_backend_llc(backend))
      compilers[count++] = wf_backend_compiler(backend, options->targets.items);
  }
  wf_judge_options judging =
      wf_search_judge_options(options->judge, true, options->seconds);
  campaign->kernels =
      (wf_kernel_source){.options = options,
                         .generator = wf_new_kernel_generator(compilers, count),
                         .judge = wf_new_kernel_judge(&judging, error)};
  return campaign->kernels.judge != NULL;
}

// A list that this run reads is never changed by it.
static bool open_store(wf_campaign *campaign, const wf_known *known,
                       wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_store *store = &campaign->store;
  const wf_campaign_options *options = &campaign->options;
  wf_strings needed = {0};
  if (options->known)
    *WF_PUSH(arena, &needed) = options->known;
  for (int i = 0; i < known->count; i++)
    *WF_PUSH(arena, &needed) = known->items[i].test;
  if (!wf_open_store(arena, store, options->folder, options->fresh, &needed,
                     error))
    return false;
  if (store->set_aside)
    warn(campaign,
         wf_format(arena, "the last campaign is now in %s; --out resumes one",
                   store->set_aside));
  campaign->spares_found =
      options->known &&
      !strcmp(wf_real_path(arena, options->known),
              wf_real_path(arena, wf_store_path(store, arena, WF_FOUND_FILE)));
  if (campaign->spares_found)
    warn(campaign, wf_format(arena,
                             "%s is the list of known causes, so this run "
                             "adds nothing to it",
                             options->known));
  return true;
}

// With neither --llc nor --design, the likelier reason why findings are gone is
// that the option was forgotten.
static bool resume(wf_campaign *campaign, const wf_past *past,
                   wf_error *error) {
  wf_arena *arena = campaign->arena;
  const wf_backend_options *backend = &campaign->options.backend;
  wf_resumption *resumption = &campaign->resumption;
  *resumption =
      (wf_resumption){.earlier = &campaign->before.causes,
                      .goes_on = past->goes_on,
                      .judge = campaign->kernels.judge,
                      .keeps_gone = !backend->llc && !backend->design};
  if (past->exists && !past->goes_on)
    warn(campaign,
         wf_format(arena,
                   "the folder was made with %s or with other options: its "
                   "findings and corpus are replayed, and its counts are kept "
                   "apart",
                   wf_origin_words(arena, &past->last.origin)));
  if (!wf_resume_findings(arena, campaign->pool, &campaign->store, resumption,
                          error))
    return false;
  for (int i = 0; i < resumption->warnings.count; i++)
    warn(campaign, resumption->warnings.items[i]);
  if (resumption->keeps_gone && resumption->gone) {
    campaign->spares_found = true;
    warn(campaign, "neither --llc nor --design was given, so this run judges "
                   "the design sound, and the findings stay where they are");
  }
  return true;
}

static bool take_folder(wf_campaign *campaign, const wf_known *known,
                        wf_error *error) {
  wf_arena *arena = campaign->arena;
  wf_store *store = &campaign->store;
  wf_campaign_options *options = &campaign->options;
  wf_results results = wf_read_results(campaign->pool, arena);
  wf_past past;
  if (!open_store(campaign, known, error) ||
      !wf_start_record(arena, store, options, &results, &past,
                       &campaign->before, error) ||
      !resume(campaign, &past, error))
    return false;
  campaign->resumed = past.exists;
  if (campaign->kernels.judge)
    campaign->kernels.seeds = wf_load_seed_kernels(
        arena, store, campaign->kernels.judge, &campaign->warnings);
  if (options->driver)
    return true;
  campaign->corpus = wf_load_corpus(store, options,
                                    past.goes_on && !past.unparked &&
                                        !options->minimize_corpus);
  for (int i = 0; i < campaign->corpus->warnings.count; i++)
    warn(campaign, campaign->corpus->warnings.items[i]);
  return true;
}

static bool save_record(wf_campaign *campaign, const wf_summary *summary,
                        wf_error *error) {
  campaign->saved_at = wf_wall_seconds();
  return wf_save_record(campaign->arena, &campaign->before, summary, error) &&
         (campaign->spares_found ||
          wf_save_found(&campaign->resumption.stored, summary, error)) &&
         (!campaign->corpus || wf_save_steering(campaign->corpus, error));
}

static bool start(wf_campaign *campaign, wf_error *error) {
  wf_summary summary = wf_summarize(campaign, campaign->arena);
  if (!save_record(campaign, &summary, error))
    return false;
  if (!campaign->corpus)
    return wf_start_pool(campaign->pool, NULL, error);
  wf_stream stream = wf_campaign_stream(
      campaign->arena, &campaign->options, campaign->corpus,
      campaign->before.next_batch, wf_pool_window(campaign->pool));
  if (campaign->kernels.judge && !campaign->options.minimize_corpus)
    stream = wf_kernel_stream(campaign->arena, campaign->kernels, stream);
  return wf_start_pool(campaign->pool, &stream, error);
}

wf_campaign *wf_open_campaign(const wf_campaign_options *options,
                              wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_campaign *campaign = WF_NEW(arena, wf_campaign, 1);
  *campaign =
      (wf_campaign){.arena = arena, .options = *options, .store.lock = -1};
  wf_known known = {0};
  if ((!options->known ||
       wf_read_known(arena, options->known, &known, error)) &&
      open_pool(campaign, error) && open_kernels(campaign, error) &&
      wf_enter_known(arena, campaign->pool, &known, campaign->kernels.judge,
                     error) &&
      take_folder(campaign, &known, error) && start(campaign, error))
    return campaign;
  wf_free_campaign(campaign);
  return NULL;
}

wf_pool *wf_campaign_pool(const wf_campaign *campaign) {
  return campaign->pool;
}

wf_kernel_judge *wf_campaign_kernel_judge(const wf_campaign *campaign) {
  return campaign->kernels.judge;
}

wf_summary wf_summarize(const wf_campaign *campaign, wf_arena *arena) {
  wf_summary summary = {
      .store = &campaign->store,
      .seed = campaign->options.seed,
      .resumed = campaign->resumed,
      .only_replays = campaign->options.minimize_corpus,
      .damaged = campaign->resumption.damaged,
      .results = wf_read_results(campaign->pool, arena),
      .corpus = campaign->corpus ? wf_corpus_size(campaign->corpus) : 0,
      .warnings = campaign->warnings};
  wf_results *results = &summary.results;
  summary.total_programs =
      campaign->before.tally.programs + results->tally.programs;
  summary.total_seconds = campaign->before.seconds + results->seconds;
  wf_fold_siblings(&results->causes);
  summary.causes = wf_list_causes(arena, &results->causes);
  if (campaign->store.bug_written)
    results->failure =
        wf_format(arena, "%s (the program is in %s)", results->failure,
                  wf_bug_path(&campaign->store, arena));
  return summary;
}

// Moves aside the findings that no target reports, and brings back the others.
static bool tidy(const wf_campaign *campaign, const wf_cause_table *table,
                 wf_error *error) {
  assert(campaign->over);
  if (campaign->options.minimize_corpus)
    wf_prune_corpus(campaign->corpus);
  for (int i = 0; i < table->findings.count; i++) {
    const wf_saved_finding *saved = &table->findings.items[i];
    wf_shelf shelf =
        wf_is_folded(table, saved) ? WF_SHELF_MERGED : WF_SHELF_FINDINGS;
    if (!wf_shelve_finding(&campaign->store, saved->id, shelf, error))
      return false;
  }
  return true;
}

bool wf_poll_campaign(wf_campaign *campaign, double seconds) {
  assert(!campaign->over);
  wf_pool *pool = campaign->pool;
  campaign->over = !wf_poll_pool(pool, seconds);
  wf_arena *arena = wf_arena_new();
  wf_summary summary = wf_summarize(campaign, arena);
  wf_error error;
  if (!wf_update_store(&campaign->store, &summary.results,
                       wf_pool_backend(pool, WF_SUBJECT), &error))
    wf_fail_pool(pool, error.message, false);
  if (campaign->over && !tidy(campaign, &summary.results.causes, &error))
    wf_fail_pool(pool, error.message, false);
  bool due = campaign->over ||
             wf_wall_seconds() > campaign->saved_at + SAVE_PERIOD_SECONDS;
  if (due && !save_record(campaign, &summary, &error))
    wf_fail_pool(pool, error.message, false);
  wf_arena_free(arena);
  return !campaign->over;
}

void wf_free_campaign(wf_campaign *campaign) {
  if (campaign->pool)
    wf_free_pool(campaign->pool);
  if (campaign->corpus)
    wf_free_corpus(campaign->corpus);
  wf_free_kernel_generator(campaign->kernels.generator);
  wf_free_kernel_judge(campaign->kernels.judge);
  wf_close_store(&campaign->store);
  wf_arena_free(campaign->arena);
}
