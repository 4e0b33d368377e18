// Causes that a campaign has before it has judged anything new.
#include "campaign/resume.h"

#include "reduce/replay.h"
#include "search/litmus_case.h"

#include <assert.h>
#include <string.h>

// A flag that every program is given is no feature of any.
static wf_cause without_flags(wf_arena *arena, wf_cause cause,
                              const char *llc_args) {
  wf_strings common = wf_split_flags(arena, llc_args), flags = cause.flags;
  cause.flags = (wf_strings){0};
  for (int i = 0; i < flags.count; i++)
    if (!wf_has_word(&common, flags.items[i]))
      *WF_PUSH(arena, &cause.flags) = flags.items[i];
  return cause;
}

void wf_enter_known(wf_arena *arena, wf_pool *pool, const wf_known *known) {
  const wf_search_options *options = wf_pool_options(pool);
  wf_cause_table *table = wf_pool_causes(pool);
  assert(!table->causes.count);
  for (int i = 0; i < known->count; i++) {
    const wf_known_entry *entry = &known->items[i];
    wf_known_cause *listed = WF_NEW(arena, wf_known_cause, 1);
    *listed = (wf_known_cause){entry->cause, wf_litmus_case(entry->program),
                               entry->test, entry->tested, entry->note};
    wf_target_cause cause = {
        .list = WF_LIST_UNSOUND,
        .cause = without_flags(arena, entry->cause,
                               options->sides[WF_SUBJECT].llc_args),
        .id = wf_cause_id(arena, &entry->cause),
        .status = WF_STATUS_KNOWN,
        .known = listed};
    for (int t = 0; t < options->targets.count; t++) {
      cause.target = options->targets.items[t].name;
      if (wf_known_on(entry, &options->targets.items[t]))
        *WF_PUSH(arena, &table->causes) = cause;
    }
  }
}

static void restore_targets(wf_arena *arena, wf_cause_table *table,
                            const wf_cause *cause,
                            const wf_recorded_cause *row) {
  for (int t = 0; t < row->targets.count; t++) {
    wf_target target;
    wf_error ignored;
    wf_target_cause *restored =
        wf_parse_target(row->targets.items[t], &target, &ignored)
            ? wf_restore_cause(arena, table, cause, target.name)
            : NULL;
    if (!restored)
      continue;
    restored->found_after = row->found_after;
    restored->hits += t ? 0 : row->hits;
  }
}

static void restore(wf_arena *arena, wf_cause_table *table,
                    const wf_replay *replay,
                    const wf_recorded_causes *earlier) {
  const char *id = wf_cause_id(arena, &replay->cause);
  wf_restore_cause(arena, table, &replay->cause, replay->target.name);
  for (int i = 0; i < earlier->count; i++) {
    const wf_recorded_cause *row = &earlier->items[i];
    if (row->status == WF_STATUS_NEW && strcmp(row->id, id) == 0)
      restore_targets(arena, table, &replay->cause, row);
  }
  wf_save_finding(arena, table,
                  (wf_saved_finding){.list = WF_LIST_UNSOUND,
                                     .id = id,
                                     .cause = replay->cause,
                                     .subject = wf_litmus_case(replay->program),
                                     .minimal = true});
}

// The compiler may have been rebuilt under the same name.
static bool is_gone(wf_pool *pool, const wf_replay *replay) {
  wf_arena *arena = wf_arena_new();
  wf_verdict verdict = wf_try_in_pool(
      pool, arena, wf_litmus_case(replay->program), &replay->target);
  bool gone = verdict.soundness != WF_INCONCLUSIVE &&
              !wf_find_fault(&verdict, replay->cause.signature, -1);
  wf_arena_free(arena);
  return gone;
}

bool wf_resume_findings(wf_arena *arena, wf_pool *pool, const wf_store *store,
                        const wf_recorded_causes *earlier, wf_strings *warnings,
                        wf_error *error) {
  wf_cause_table *table = wf_pool_causes(pool);
  assert(!table->findings.count);
  const char *parent = wf_store_path(store, arena, "findings");
  wf_strings names = wf_list_folder(arena, parent);
  for (int i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    wf_replay replay;
    if (!wf_read_replay(arena, wf_format(arena, "%s/%s", parent, name), &replay,
                        error)) {
      *WF_PUSH(arena, warnings) =
          wf_format(arena, "a finding is passed over: %s", error->message);
    } else if (!is_gone(pool, &replay)) {
      restore(arena, table, &replay, earlier);
    } else if (wf_shelve_finding(store, name, "gone", error)) {
      *WF_PUSH(arena, &table->causes) = (wf_target_cause){
          .list = WF_LIST_UNSOUND,
          .cause = replay.cause,
          .id = name,
          .target = wf_format(arena, "%s", replay.target.name),
          .status = WF_STATUS_GONE};
    } else {
      return false;
    }
  }
  return true;
}
