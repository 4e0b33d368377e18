// Entering a judged batch into the counts, and saving the programs that are no
// findings but need a look: llc's crashes, differences, and bugs of ours.
#include "campaign/state.h"

#include "program/ir.h"
#include "program/litmus.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { PILE_LIMIT = 200 };

void wf_add_outcome(wf_tally *tally, const wf_tally *outcome,
                    uint64_t features) {
  tally->programs += outcome->programs;
  tally->vacuous += outcome->vacuous;
  tally->inconclusive += outcome->inconclusive;
  tally->unsound += outcome->unsound;
  tally->crashes += outcome->crashes;
  tally->unsupported += outcome->unsupported;
  uint64_t judged =
      outcome->programs - outcome->vacuous - outcome->inconclusive;
  for (int feature = 0; feature < WF_FEATURE_COUNT; feature++)
    tally->coverage[feature] +=
        outcome->coverage[feature] + (features >> feature & 1) * judged;
}

static const char *replay_notes(const wf_campaign *campaign, wf_arena *arena,
                                const wf_target *target,
                                const wf_program *program, const char *reason) {
  wf_origin origin =
      wf_backend_origin(campaign->workers->backend, arena, target, program);
  wf_text text = {.arena = arena};
  wf_appendf(&text, "%s\n", reason);
  if (origin.kind != WF_ORIGIN_LLC)
    return wf_text_string(&text);
  wf_append(&text, "\n");
  wf_append_shell_word(&text, origin.name);
  for (int i = 0; i < origin.llc_flags.count; i++) {
    wf_append(&text, " ");
    wf_append_shell_word(&text, origin.llc_flags.items[i]);
  }
  wf_append(&text, " repro.ll -o -\n");
  return wf_text_string(&text);
}

// Whole or not at all.
static bool save_sample(const wf_campaign *campaign, wf_arena *arena,
                        const char *folder, const wf_target *target,
                        const wf_program *program, const char *reason,
                        wf_error *error) {
  wf_text litmus = {.arena = arena}, ir = {.arena = arena};
  wf_print_litmus(&litmus, program);
  if (campaign->origin.kind == WF_ORIGIN_LLC)
    wf_print_ir(&ir, program, target, campaign->origin.llvm_major);
  const char *files[][2] = {
      {"program.litmus", litmus.data},
      {"repro.ll", ir.data},
      {"reason.txt", replay_notes(campaign, arena, target, program, reason)},
  };
  const char *draft = wf_campaign_path(campaign, arena, ".sample");
  const char *parent =
      wf_copy_text(arena, folder, (size_t)(strrchr(folder, '/') - folder));
  wf_remove_tree(draft);
  bool saved = wf_make_folders(draft, error) && wf_make_folders(parent, error);
  for (int i = 0; i < WF_COUNT(files) && saved; i++)
    saved = !files[i][1] ||
            wf_write_text(wf_format(arena, "%s/%s", draft, files[i][0]),
                          files[i][1], error);
  if (saved)
    wf_remove_tree(folder);
  if (saved && rename(draft, folder) != 0)
    saved = wf_fail_at(error, folder, 0, 0, "%s", strerror(errno));
  wf_remove_tree(draft);
  return saved;
}

void wf_stop_for_own_bug(wf_campaign *campaign, const wf_target *target,
                         const wf_program *program, const char *reason) {
  wf_arena *arena = wf_arena_new();
  const char *folder = wf_campaign_path(campaign, arena, "wavefence-bug");
  wf_error error;
  pthread_mutex_lock(&campaign->lock);
  if (!campaign->failure) {
    bool saved =
        save_sample(campaign, arena, folder, target, program, reason, &error);
    wf_abort_campaign(campaign,
                      wf_format(arena, "a bug in wavefence, on %s: %s (%s%s)",
                                target->name, reason,
                                saved ? "the program is in " : "",
                                saved ? folder : error.message),
                      true);
  }
  pthread_mutex_unlock(&campaign->lock);
  wf_arena_free(arena);
}

// The first line, without the words that have digits: addresses, registers and
// the names of kernels.
static uint64_t hash_of_kind(const char *reason) {
  uint64_t hash = 0;
  for (const char *word = reason;
       *word && *word != '\n' &&
       !wf_starts_with(word, ":: ");) { // a memory operand follows
    size_t length = strcspn(word, " \n");
    if (strcspn(word, "0123456789") >= length)
      hash = XXH3_64bits_withSeed(word, length, hash);
    word += length + (word[length] == ' ');
  }
  return hash;
}

// The first program of each kind is saved, and the rest are counted.
static void add_to_pile(wf_campaign *campaign, const wf_batch *batch,
                        wf_piles *piles, const char *name, uint64_t kind,
                        const wf_program *program, const char *reason) {
  const wf_target *target = &campaign->targets[batch->target].target;
  const char *folder =
      wf_campaign_path(campaign, batch->arena,
                       wf_format(batch->arena, "%s/%s-%08x", name, target->name,
                                 (unsigned)kind));
  for (int i = 0; i < piles->count; i++)
    if (strcmp(piles->items[i].folder, folder) == 0) {
      piles->items[i].count++;
      return;
    }
  if (piles->count == PILE_LIMIT)
    return;
  wf_error error;
  if (!save_sample(campaign, batch->arena, folder, target, program, reason,
                   &error)) {
    wf_abort_campaign(campaign, error.message, false);
    return;
  }
  *WF_PUSH(campaign->arena, piles) = (wf_pile){
      .folder = wf_format(campaign->arena, "%s", folder),
      .reason = wf_copy_text(campaign->arena, reason, strcspn(reason, "\n")),
      .target = target->name,
      .count = 1};
}

// --runs counts programs that were judged, so the cut is made only now.
static void cut_to_runs(wf_campaign *campaign, wf_batch *batch) {
  uint64_t runs = campaign->options.driver ? 0 : campaign->options.runs;
  campaign->barren +=
      !campaign->options.driver && !campaign->options.minimize_corpus;
  for (int i = 0; i < batch->items.count; i++) {
    const wf_item *item = &batch->items.items[i];
    if (runs && campaign->committed == runs) {
      batch->items.count = i;
      batch->leads.count = item->first_lead;
    } else if (item->outcome.programs) {
      campaign->committed++;
      campaign->barren = 0;
    } else {
      campaign->admitted--;
    }
  }
}

void wf_commit_batch(wf_campaign *campaign, wf_batch *batch) {
  cut_to_runs(campaign, batch);
  wf_tally *tally = &campaign->targets[batch->target].tally;
  for (int i = 0; i < batch->items.count; i++) {
    const wf_item *item = &batch->items.items[i];
    wf_add_outcome(tally, &item->outcome, wf_program_features(item->program));
    if (item->outcome.inconclusive && !campaign->inconclusive_reason)
      campaign->inconclusive_reason = wf_copy_text(
          campaign->arena, item->reason, strcspn(item->reason, "\n"));
    if (item->outcome.crashes)
      add_to_pile(campaign, batch, &campaign->crashes, "crashes",
                  hash_of_kind(item->reason), item->program, item->reason);
    if (item->difference)
      add_to_pile(
          campaign, batch, &campaign->differences, "differences",
          XXH3_64bits(item->difference, strcspn(item->difference, "\n")),
          item->program, item->difference);
    wf_offer_to_corpus(campaign, batch, item);
  }
  wf_queue_leads(campaign, batch);
}
