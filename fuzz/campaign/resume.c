// Causes that a campaign has before it has judged anything new.
#include "campaign/resume.h"

#include "program/litmus.h"
#include "reports/folder.h"
#include "search/litmus_case.h"
#include "search/stored_case.h"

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

bool wf_enter_known(wf_arena *arena, wf_pool *pool, const wf_known *known,
                    wf_kernel_judge *judge, wf_error *error) {
  const wf_search_options *options = wf_pool_options(pool);
  wf_cause_table *table = wf_pool_causes(pool);
  assert(!table->causes.count);
  wf_known_cause *listed = NULL;
  for (int i = 0; i < known->count; i++) {
    const wf_known_entry *entry = &known->items[i];
    if (!entry->follows) {
      wf_case test =
          entry->program ? wf_litmus_case(entry->program) : (wf_case){0};
      wf_error why;
      if (!test.kind &&
          !wf_read_case(arena, entry->test, judge, &test, NULL, &why))
        return wf_fail(error, "the test of a known cause is unusable:\n%s",
                       why.message);
      listed = WF_NEW(arena, wf_known_cause, 1);
      *listed = (wf_known_cause){
          entry->cause, test,
          entry->test,  entry->tested,
          entry->note,  entry->cause.blame.fault ? entry->targets.items : NULL};
    }
    assert(listed);
    wf_target_cause cause = {
        .list = WF_LIST_UNSOUND,
        .cause = without_flags(arena, entry->cause,
                               options->sides[WF_SUBJECT].llc_args),
        .id = wf_cause_id(arena, &listed->cause),
        .status = WF_STATUS_KNOWN,
        .known = listed};
    for (int t = 0; t < options->targets.count; t++) {
      cause.target = options->targets.items[t].name;
      if (wf_known_on(entry, &options->targets.items[t]))
        *WF_PUSH(arena, &table->causes) = cause;
    }
  }
  return true;
}

typedef struct resumer {
  wf_arena *arena;
  wf_pool *pool;
  const wf_store *store;
  wf_resumption *result;
  wf_known listed; // by found.yaml
} resumer;

// ---- Reading

static const wf_recorded_cause *row_of(const resumer *work, const char *id) {
  const wf_recorded_causes *earlier = work->result->earlier;
  for (int i = 0; i < earlier->count; i++)
    if (earlier->items[i].status == WF_STATUS_NEW &&
        strcmp(earlier->items[i].id, id) == 0)
      return &earlier->items[i];
  return NULL;
}

static const wf_known_entry *entry_of(const resumer *work, const char *id) {
  const char *folder = wf_format(work->arena, "/%s/", id);
  for (int i = 0; i < work->listed.count; i++)
    if (strstr(work->listed.items[i].test, folder))
      return &work->listed.items[i];
  return NULL;
}

static void warn(const resumer *work, const char *what, const wf_error *why) {
  *WF_PUSH(work->arena, &work->result->warnings) =
      wf_format(work->arena, "%s: %s", what, why->message);
}

// finding.json and min.litmus both have the test, and found.yaml has the cause,
// so a finding outlives the loss of one file.
static bool read_finding(const resumer *work, const char *folder,
                         const char *id, wf_replay *replay, wf_error *error) {
  wf_arena *arena = work->arena;
  const char *path = wf_format(arena, "%s/min.litmus", folder);
  wf_error why;
  const wf_program *test = wf_read_litmus_file(arena, path, &why);
  if (wf_read_replay(arena, folder, work->result->judge, replay, error)) {
    if (test || wf_case_kernel(replay->subject))
      return true;
    warn(work, "a test is written again from its finding.json", &why);
    wf_text text = {.arena = arena};
    wf_print_litmus(&text, wf_case_program(replay->subject));
    return wf_write_text(path, text.data, error);
  }
  const wf_known_entry *entry = entry_of(work, id);
  if (!test || !entry)
    return false;
  warn(work, "a damaged finding goes on from its min.litmus", error);
  *replay = (wf_replay){.cause = entry->cause,
                        .subject = wf_litmus_case(test),
                        .target = *entry->targets.items};
  replay->cause.any_fault = false;
  return true;
}

static void note_stored(const resumer *work, const wf_replay *replay) {
  const wf_known_entry *listed = entry_of(work, replay->cause.id);
  wf_known_entry entry = {.cause = replay->cause};
  wf_add_known_target(work->arena, &entry, &replay->target);
  for (int i = 0; listed && i < listed->targets.count; i++)
    wf_add_known_target(work->arena, &entry, &listed->targets.items[i]);
  *WF_PUSH(work->arena, &work->result->stored) = entry;
}

// ---- Entering

// The targets that it had, besides its own. A row also has its siblings'.
static wf_strings other_targets(const resumer *work, const char *id) {
  const wf_known_entry *entry = entry_of(work, id);
  const wf_recorded_cause *row = row_of(work, id);
  wf_strings names = {0};
  for (int i = 0; entry && i < entry->targets.count; i++)
    *WF_PUSH(work->arena, &names) = entry->targets.items[i].name;
  return !work->result->goes_on ? (wf_strings){0}
         : entry || !row        ? names
                                : row->targets;
}

static void restore(const resumer *work, const wf_replay *replay,
                    bool reported) {
  wf_arena *arena = work->arena;
  wf_cause_table *table = wf_pool_causes(work->pool);
  const wf_cause *cause = &replay->cause;
  const wf_recorded_cause *row =
      work->result->goes_on ? row_of(work, cause->id) : NULL;
  wf_strings others = other_targets(work, cause->id);
  bool first = true;
  for (int i = -1; i < others.count; i++) {
    wf_target target = replay->target;
    wf_error ignored;
    wf_target_cause *restored =
        i < 0 || wf_parse_target(others.items[i], &target, &ignored)
            ? wf_restore_cause(arena, table, cause, target.name, reported)
            : NULL;
    if (!restored)
      continue;
    restored->found_after = row ? row->found_after : 0;
    if (!first)
      continue;
    first = false;
    restored->hits += row ? row->hits : 0;
    wf_save_finding(arena, table,
                    (wf_saved_finding){
                        .list = WF_LIST_UNSOUND,
                        .id = cause->id,
                        .target = wf_format(arena, "%s", replay->target.name),
                        .cause = restored->cause,
                        .subject = replay->subject,
                        .minimal = true});
  }
}

static bool retire(const resumer *work, const wf_replay *replay, wf_shelf shelf,
                   wf_error *error) {
  if (shelf == WF_SHELF_FINDINGS) {
    work->result->gone++;
    *WF_PUSH(work->arena, &wf_pool_causes(work->pool)->causes) =
        (wf_target_cause){.list = WF_LIST_UNSOUND,
                          .cause = replay->cause,
                          .id = replay->cause.id,
                          .target =
                              wf_format(work->arena, "%s", replay->target.name),
                          .status = WF_STATUS_GONE};
  }
  return work->result->keeps_gone ||
         wf_shelve_finding(work->store, replay->cause.id, WF_SHELF_GONE, error);
}

static bool is_stored(const resumer *work, const char *id) {
  const wf_known *stored = &work->result->stored;
  for (int i = 0; i < stored->count; i++)
    if (strcmp(stored->items[i].cause.id, id) == 0)
      return true;
  return false;
}

// The compiler may have been rebuilt under the same name, so even a campaign
// that goes on judges again. It keeps the blame that it has.
static bool resume_finding(const resumer *work, wf_shelf shelf, const char *id,
                           wf_error *error) {
  wf_arena *arena = work->arena;
  const char *folder = wf_finding_path(work->store, arena, shelf, id);
  wf_replay replay;
  if (!wf_is_folder(folder) || is_stored(work, id))
    return true;
  if (!read_finding(work, folder, id, &replay, error)) {
    if (shelf != WF_SHELF_GONE)
      *WF_PUSH(arena, &work->result->damaged) =
          wf_format(arena, "%s", error->message);
    return true;
  }
  replay.cause.id = id;
  wf_alarm alarm = {replay.subject, replay.cause.signature,
                    .blame = replay.cause.blame};
  bool explained = work->result->goes_on && shelf != WF_SHELF_GONE &&
                   alarm.blame.kind != WF_BLAME_UNEXPLAINED;
  wf_retrial retrial =
      wf_retry_in_pool(work->pool, arena, &replay.target, !explained, &alarm);
  replay.cause.blame = alarm.blame;
  note_stored(work, &replay);
  switch (retrial) {
  case WF_FAULT_IS_GONE:
    return retire(work, &replay, shelf, error);
  case WF_FAULT_IS_SHARED:
    return true;
  case WF_FAULT_IS_UNDECIDED:
    if (shelf == WF_SHELF_GONE)
      return true;
    break;
  case WF_FAULT_STANDS:
    break;
  }
  restore(work, &replay, shelf == WF_SHELF_FINDINGS);
  return shelf != WF_SHELF_GONE ||
         wf_shelve_finding(work->store, id, WF_SHELF_FINDINGS, error);
}

bool wf_resume_findings(wf_arena *arena, wf_pool *pool, const wf_store *store,
                        wf_resumption *resumption, wf_error *error) {
  assert(!wf_pool_causes(pool)->findings.count);
  resumer work = {arena, pool, store, resumption, {0}};
  const char *path = wf_store_path(store, arena, WF_FOUND_FILE);
  wf_error ignored;
  const char *text = wf_read_text(arena, path, WF_KNOWN_SIZE_LIMIT, &ignored);
  if (text)
    wf_parse_known(arena, path, text, &work.listed, &ignored);
  for (wf_shelf shelf = 0; shelf < WF_SHELF_COUNT; shelf++) {
    wf_strings ids = wf_list_shelf(store, arena, shelf);
    for (int i = 0; i < ids.count; i++)
      if (!resume_finding(&work, shelf, ids.items[i], error))
        return false;
  }
  return true;
}
