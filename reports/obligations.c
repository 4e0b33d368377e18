// Obligations that nobody came to, since an earlier one stopped the judging,
// are open with no reason. They are counted, like those that are held.
#include "reports/obligations.h"

#include "reports/prose.h"

#include <assert.h>

static const wf_style styles[] = {[WF_OPEN] = WF_STYLE_YELLOW,
                                  [WF_HELD] = WF_STYLE_FAINT,
                                  [WF_BROKEN] = WF_STYLE_RED};
static_assert(WF_COUNT(styles) == WF_OBLIGATION_STATE_COUNT, "one for each");

static bool is_routine(const wf_obligation *obligation) {
  return obligation->state == WF_HELD ||
         (obligation->state == WF_OPEN && !obligation->reason);
}

static void add_one(wf_document *document, const wf_obligation *obligation) {
  wf_document *line = wf_add_line(document, "  ");
  wf_add_words(line, styles[obligation->state], "%s",
               wf_obligation_state_name(obligation->state));
  wf_add_words(line, WF_STYLE_PLAIN, " %s: %s",
               wf_obligation_kind_name(obligation->kind), obligation->subject);
  if (obligation->lines[0] && obligation->lines[1])
    wf_add_words(line, WF_STYLE_PLAIN, " (lines %d and %d)",
                 obligation->lines[0], obligation->lines[1]);
  else if (obligation->lines[0])
    wf_add_words(line, WF_STYLE_PLAIN, " (line %d)", obligation->lines[0]);
  if (obligation->reason)
    wf_add_words(line, WF_STYLE_PLAIN, ": %s", obligation->reason);
}

static void add_counts(wf_document *document, const wf_obligations *list,
                       wf_obligation_state state, const char *label) {
  int counts[WF_OBLIGATION_KIND_COUNT] = {0};
  for (int i = 0; i < list->count; i++)
    counts[list->items[i].kind] +=
        list->items[i].state == state && is_routine(&list->items[i]);
  wf_strings kinds = {0};
  for (wf_obligation_kind kind = 0; kind < WF_OBLIGATION_KIND_COUNT; kind++)
    if (counts[kind])
      *WF_PUSH(document->arena, &kinds) =
          wf_format(document->arena, "%d %s", counts[kind],
                    wf_obligation_kind_name(kind));
  if (kinds.count)
    wf_set_style(wf_add_line(document, "  %s: %s", label,
                             wf_joined(document->arena, &kinds, ", ")),
                 WF_STYLE_FAINT);
}

void wf_add_obligations(wf_document *document, const wf_obligations *list,
                        bool in_full) {
  for (int i = 0; i < list->count; i++)
    if (in_full || !is_routine(&list->items[i]))
      add_one(document, &list->items[i]);
  if (in_full)
    return;
  add_counts(document, list, WF_OPEN, "open, and not reached");
  add_counts(document, list, WF_HELD, "held");
}

json_t *wf_obligations_json(const wf_obligations *list) {
  json_t *all = json_array();
  for (const wf_obligation *each = list->items;
       each < list->items + list->count; each++) {
    json_t *lines = json_array();
    for (int i = 0; i < WF_COUNT(each->lines) && each->lines[i]; i++)
      json_array_append_new(lines, json_integer(each->lines[i]));
    json_array_append_new(
        all, json_pack("{s:s, s:s, s:o, s:o, s:o}", "kind",
                       wf_obligation_kind_name(each->kind), "state",
                       wf_obligation_state_name(each->state), "subject",
                       wf_json_text(each->subject), "lines", lines, "reason",
                       wf_json_text(each->reason)));
  }
  return all;
}

static wf_strings names_of(wf_arena *arena, wf_assumption_set assumptions) {
  wf_strings names = {0};
  for (wf_assumption each = 0; each < WF_ASSUMPTION_COUNT; each++)
    if (assumptions >> each & 1)
      *WF_PUSH(arena, &names) = wf_assumption_name(each);
  return names;
}

void wf_add_needed_assumptions(wf_document *document,
                               wf_assumption_set needed) {
  wf_strings names = names_of(document->arena, needed);
  if (names.count)
    wf_set_style(wf_add_line(document, "  assuming: %s",
                             wf_joined(document->arena, &names, ", ")),
                 WF_STYLE_FAINT);
}

json_t *wf_assumptions_json(wf_assumption_set assumptions) {
  wf_arena *arena = wf_arena_new();
  wf_strings names = names_of(arena, assumptions);
  json_t *json = wf_json_strings(&names);
  wf_arena_free(arena);
  return json;
}
