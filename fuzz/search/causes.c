// Entering causes, merging those that are one, and listing what is left.
#include "search/causes.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

wf_cause_table wf_copy_cause_table(wf_arena *arena,
                                   const wf_cause_table *table) {
  wf_cause_table copy = {.revision = table->revision};
  for (int i = 0; i < table->causes.count; i++)
    *WF_PUSH(arena, &copy.causes) = table->causes.items[i];
  for (int i = 0; i < table->findings.count; i++)
    *WF_PUSH(arena, &copy.findings) = table->findings.items[i];
  return copy;
}

bool wf_silences(const wf_target_cause *cause, wf_list list,
                 const char *target) {
  return cause->list == list && !cause->merged &&
         strcmp(cause->target, target) == 0 &&
         (cause->known || cause->status != WF_STATUS_GONE);
}

wf_saved_finding *wf_find_saved_finding(const wf_cause_table *table,
                                        wf_list list, const char *id) {
  for (int i = 0; i < table->findings.count; i++) {
    wf_saved_finding *finding = &table->findings.items[i];
    if (finding->list == list && strcmp(finding->id, id) == 0)
      return finding;
  }
  return NULL;
}

static wf_target_cause *add_cause(wf_arena *arena, wf_cause_table *table,
                                  wf_list list, const wf_cause *cause,
                                  const char *target) {
  assert(list <= WF_LIST_SHARED);
  wf_target_cause *added = WF_PUSH(arena, &table->causes);
  *added = (wf_target_cause){.list = list,
                             .cause = wf_copy_cause(arena, cause),
                             .id = wf_cause_id(arena, cause),
                             .target = wf_format(arena, "%s", target)};
  wf_name_cause(&table->names, &added->cause);
  return added;
}

static bool is_again(const wf_cause *cause, const wf_cause *found) {
  return strcmp(cause->signature, found->signature) == 0 &&
         wf_cause_accounts_for(cause, found);
}

wf_target_cause *wf_find_cover(const wf_cause_table *table, wf_list list,
                               const wf_cause *cause, const char *target) {
  for (int i = 0; i < table->causes.count; i++) {
    wf_target_cause *each = &table->causes.items[i];
    if (wf_silences(each, list, target) &&
        (each->known ? wf_cause_accounts_for(&each->cause, cause)
                     : is_again(&each->cause, cause)))
      return each;
  }
  return NULL;
}

void wf_claim_id(wf_arena *arena, wf_cause_table *table, wf_cause *cause) {
  const char *id = wf_cause_id(arena, cause);
  for (int i = 0; i < table->claims.count; i++)
    if (strcmp(table->claims.items[i].id, id) == 0) {
      cause->distinguished |=
          !wf_is_same_fault(&table->claims.items[i].blame, &cause->blame);
      return;
    }
  *WF_PUSH(arena, &table->claims) =
      (wf_id_claim){id, wf_copy_blame(arena, &cause->blame)};
}

// The first case of a cause may have needed more features than a later one.
static void merge_into(wf_cause_table *table, wf_target_cause *heir) {
  for (int i = 0; i < table->causes.count; i++) {
    wf_target_cause *other = &table->causes.items[i];
    if (other == heir || other->known || other->restored ||
        !wf_silences(other, heir->list, heir->target) ||
        !is_again(&heir->cause, &other->cause))
      continue;
    assert(other->status == WF_STATUS_NEW && !other->sibling);
    other->merged = true;
    heir->hits += other->hits;
    heir->found_after = fmin(heir->found_after, other->found_after);
  }
}

wf_target_cause *wf_enter_cause(wf_arena *arena, wf_cause_table *table,
                                wf_list list, const wf_cause *cause,
                                const char *target, bool minimal,
                                double found_after) {
  wf_target_cause *entered = wf_find_cover(table, list, cause, target);
  if (entered) {
    entered->hits++;
    return NULL;
  }
  entered = add_cause(arena, table, list, cause, target);
  entered->hits = 1;
  entered->found_after = found_after;
  if (minimal)
    merge_into(table, entered);
  assert(wf_find_cover(table, list, cause, target) == entered);
  return entered;
}

bool wf_save_finding(wf_arena *arena, wf_cause_table *table,
                     wf_saved_finding finding) {
  assert(finding.id && finding.subject.body);
  wf_saved_finding *saved =
      wf_find_saved_finding(table, finding.list, finding.id);
  if (saved && (saved->batch <= finding.batch || !finding.minimal))
    return false;
  finding.revision = ++table->revision;
  *(saved ? saved : WF_PUSH(arena, &table->findings)) = finding;
  return true;
}

wf_target_cause *wf_restore_cause(wf_arena *arena, wf_cause_table *table,
                                  const wf_cause *cause, const char *target,
                                  bool reported) {
  assert(cause->id);
  wf_claim_id(arena, table,
              &(wf_cause){.id = cause->id, .blame = cause->blame});
  wf_target_cause *restored =
      wf_find_cover(table, WF_LIST_UNSOUND, cause, target);
  if (restored && !strcmp(restored->id, cause->id) && !restored->known)
    return restored;
  if (restored && (restored->known || !reported))
    return NULL;
  restored = add_cause(arena, table, WF_LIST_UNSOUND, cause, target);
  restored->restored = true;
  restored->resumed = reported;
  return restored;
}

// ---- Siblings

// Of siblings, the one to report: one that has been already, or the plainest.
static bool outranks(const wf_cause_table *table, const wf_target_cause *a,
                     const wf_target_cause *b) {
  static const char *const plainest[] = {"scope:load", "invalidate:scalar-load",
                                         "wait:store"};
  if (a->resumed != b->resumed)
    return a->resumed;
  const wf_saved_finding *ours = wf_find_saved_finding(table, a->list, a->id),
                         *theirs = wf_find_saved_finding(table, b->list, b->id);
  if (ours && theirs && ours->minimal != theirs->minimal)
    return ours->minimal;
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

static bool is_reported(const wf_target_cause *cause) {
  return cause->status == WF_STATUS_NEW && !cause->merged;
}

// Causes that are not explained can only be guessed at, on one target.
static bool is_sibling_of(const wf_target_cause *cause,
                          const wf_target_cause *head) {
  const char *ours = wf_blame_title(&cause->cause.blame),
             *theirs = wf_blame_title(&head->cause.blame);
  if (cause->list != head->list || !ours != !theirs)
    return false;
  return ours ? strcmp(ours, theirs) == 0
              : strcmp(cause->target, head->target) == 0 &&
                    wf_is_sibling_of(&cause->cause, &head->cause);
}

static void find_sibling(const wf_cause_table *table, wf_target_cause *cause) {
  const wf_target_cause *best = cause;
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *other = &table->causes.items[i];
    if (is_reported(other) && is_sibling_of(cause, other) &&
        outranks(table, other, best))
      best = other;
  }
  cause->sibling = strcmp(best->id, cause->id) ? best->id : NULL;
}

void wf_fold_siblings(wf_cause_table *table) {
  for (int i = 0; i < table->causes.count; i++) {
    wf_target_cause *cause = &table->causes.items[i];
    if (is_reported(cause) && !cause->resumed)
      find_sibling(table, cause);
  }
}

bool wf_is_folded(const wf_cause_table *table,
                  const wf_saved_finding *finding) {
  bool folded = false;
  for (int i = 0; i < table->causes.count; i++) {
    const wf_target_cause *cause = &table->causes.items[i];
    if (cause->status != WF_STATUS_NEW || cause->list != finding->list ||
        strcmp(cause->id, finding->id) != 0)
      continue;
    if (!cause->merged && !cause->sibling)
      return false;
    folded = true;
  }
  return folded;
}

// ---- Rows

static int compare_rows(const wf_target_cause *a, const wf_target_cause *b) {
  int order = (int)a->list - (int)b->list;
  order = order ? order : (int)a->status - (int)b->status;
  return order ? order : strcmp(a->id, b->id);
}

static int compare_causes(const void *first, const void *second) {
  const wf_target_cause *a = first, *b = second;
  int order = compare_rows(a, b);
  return order ? order : strverscmp(a->target, b->target);
}

static wf_cause_row start_row(const wf_cause_table *table,
                              const wf_target_cause *cause) {
  wf_cause_row row = {.list = cause->list,
                      .cause =
                          cause->known ? cause->known->cause : cause->cause,
                      .id = cause->id,
                      .status = cause->status,
                      .found_after = cause->found_after,
                      .known = cause->known};
  if (cause->status == WF_STATUS_NEW)
    row.saved = wf_find_saved_finding(table, cause->list, cause->id);
  assert(cause->status != WF_STATUS_NEW || (row.saved && !row.known));
  return row;
}

static void add_word(wf_arena *arena, wf_strings *words, const char *word) {
  if (!wf_has_word(words, word))
    *WF_PUSH(arena, words) = word;
}

static int compare_targets(const void *first, const void *second) {
  return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static void add_siblings(wf_arena *arena, wf_cause_row *row,
                         const wf_target_cause *causes, int count) {
  const char *own = wf_spell_cause(arena, &row->cause);
  for (const wf_target_cause *at = causes; at < causes + count; at++) {
    if (!at->sibling || at->list != row->list ||
        strcmp(at->sibling, row->id) != 0)
      continue;
    const char *words = wf_spell_cause(arena, &at->cause);
    if (strcmp(words, own) != 0)
      add_word(arena, &row->siblings, words);
    add_word(arena, &row->targets, at->target);
    row->hits += at->hits;
    row->found_after = fmin(row->found_after, at->found_after);
  }
  qsort(row->targets.items, (size_t)row->targets.count,
        sizeof *row->targets.items, compare_targets);
}

wf_cause_rows wf_list_causes(wf_arena *arena, const wf_cause_table *table) {
  wf_cause_rows rows = {0};
  int count = table->causes.count;
  if (!count)
    return rows;
  wf_target_cause *sorted = WF_COPY(arena, table->causes.items, count);
  qsort(sorted, (size_t)count, sizeof *sorted, compare_causes);
  const wf_target_cause *last = NULL;
  for (const wf_target_cause *at = sorted; at < sorted + count; at++) {
    if (at->merged || at->sibling)
      continue;
    if (!last || compare_rows(last, at))
      *WF_PUSH(arena, &rows) = start_row(table, at);
    last = at;
    wf_cause_row *row = &rows.items[rows.count - 1];
    add_word(arena, &row->targets, at->target);
    row->hits += at->hits;
    row->found_after = fmin(row->found_after, at->found_after);
    if (!row->cause.blame.pass)
      row->cause.blame.pass = at->cause.blame.pass;
  }
  for (int i = 0; i < rows.count; i++)
    if (rows.items[i].status == WF_STATUS_NEW)
      add_siblings(arena, &rows.items[i], sorted, count);
  return rows;
}
