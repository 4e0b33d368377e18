#include "verify/describe_proof.h"

#include "reports/json.h"
#include "reports/prose.h"

#include <string.h>

// One weakening, on all the targets where it comes to the same.
typedef struct slack_row {
  const wf_weakening *first;
  wf_strings targets;
  int changed;
} slack_row;

typedef WF_LIST(slack_row) slack_rows;

static slack_rows merge_slack(wf_arena *arena, const wf_verification *result,
                              wf_soundness soundness) {
  slack_rows rows = {0};
  for (const wf_weakening *each = result->weakenings.items;
       each < result->weakenings.items + result->weakenings.count; each++) {
    if (each->verdict.soundness != soundness)
      continue;
    int i = 0;
    while (i < rows.count &&
           (strcmp(rows.items[i].first->mutant.description,
                   each->mutant.description) != 0 ||
            rows.items[i].first->verdict.rests_on != each->verdict.rests_on ||
            !rows.items[i].changed != !each->verdict.changed))
      i++;
    if (i == rows.count)
      *WF_PUSH(arena, &rows) = (slack_row){.first = each};
    *WF_PUSH(arena, &rows.items[i].targets) = each->target->name;
    rows.items[i].changed += each->verdict.changed;
  }
  return rows;
}

static wf_strings names_of(wf_arena *arena, wf_assumption_set set) {
  wf_strings names = {0};
  for (wf_assumption each = 0; each < WF_ASSUMPTION_COUNT; each++)
    if (set & wf_assumption_bit(each))
      *WF_PUSH(arena, &names) = wf_assumption_name(each);
  return names;
}

// On any of the targets.
static wf_strings assumed(wf_arena *arena, const wf_verification *result) {
  wf_assumption_set set = 0;
  for (int i = 0; i < result->coverage.count; i++)
    set |= wf_describe_device(&result->coverage.items[i].target,
                              result->options.judge.assumptions)
               .assumed;
  return names_of(arena, set);
}

void wf_add_proof(wf_document *document, const wf_verification *result) {
  wf_arena *arena = document->arena;
  wf_strings names = assumed(arena, result), stages = {0};
  int statements = 0, kinds = 0;
  for (int i = 0; i < result->coverage.count; i++) {
    statements += result->coverage.items[i].progress.statements;
    kinds += result->coverage.items[i].progress.kinds;
  }
  const wf_stages *shapes = &result->coverage.items->progress.stages;
  for (int i = 0; i < shapes->count; i++)
    *WF_PUSH(arena, &stages) = shapes->items[i].name;
  wf_add_paragraph(document,
                   "The design is sound for " WF_PROOF_CLASS
                   ". The shapes are: %s. Nothing is claimed "
                   "of longer threads, of more waves, or of two unusual "
                   "statements in one program.",
                   wf_joined(arena, &stages, "; "));
  wf_add_paragraph(
      document,
      "That place takes each of %s, which are every combination of operation, "
      "ordering, scope, space, pointer, tag "
      "and hint. Of those that the design lowers alike the "
      "strongest were judged, %s in all, %s.",
      wf_counted(arena, statements, "statement"),
      wf_counted(arena, kinds, "statement"),
      result->options.judge.solver == WF_SOLVER_Z3
          ? "by Z3"
          : "by the native solver with a sample rechecked by Z3");
  wf_add_paragraph(
      document,
      "It holds under the models' assumptions, each where it applies: %s.",
      wf_joined(arena, &names, ", "));
}

static const char *targets_of(wf_arena *arena, const wf_verification *result,
                              const slack_row *row) {
  return row->targets.count > 3 && row->targets.count == result->coverage.count
             ? "every target"
             : wf_joined(arena, &row->targets, ", ");
}

void wf_add_slack(wf_document *document, const wf_verification *result) {
  wf_arena *arena = document->arena;
  if (wf_conclusion_of(result) != WF_CONCLUDED_PROVED &&
      !result->weakenings.count) {
    wf_add_paragraph(document,
                     "Only a design that is proved has its slack listed.");
    return;
  }
  slack_rows rows = merge_slack(arena, result, WF_SOUND);
  slack_rows undecided = merge_slack(arena, result, WF_INCONCLUSIVE);
  wf_add_block(document, WF_BLOCK_HEADING, "Slack: %s, of %s tried",
               wf_counted(arena, rows.count, "change"),
               wf_counted(arena, result->weakenings.count, "weakening"));
  if (rows.count)
    wf_add_paragraph(document, "Each can be made alone with the proof intact. "
                               "Two may not go together, and a cache "
                               "hint may still matter for speed.");
  for (const slack_row *row = rows.items; row < rows.items + rows.count;
       row++) {
    wf_strings names = names_of(arena, row->first->verdict.rests_on);
    wf_add_block(
        document, WF_BLOCK_ITEM, "%s (%s): %s%s%s",
        row->first->mutant.description, targets_of(arena, result, row),
        row->changed ? wf_format(arena, "changes %s",
                                 wf_counted(arena, row->changed, "program"))
                     : "changes no code",
        names.count ? "; rests on " : "", wf_joined(arena, &names, ", "));
  }
  if (undecided.count)
    wf_add_block(document, WF_BLOCK_HEADING, "Cannot be judged: %s",
                 wf_counted(arena, undecided.count, "change"));
  for (const slack_row *row = undecided.items;
       row < undecided.items + undecided.count; row++)
    wf_add_block(document, WF_BLOCK_ITEM, "%s (%s): %s",
                 row->first->mutant.description, targets_of(arena, result, row),
                 row->first->verdict.reason);
}

static json_t *slack_json(wf_arena *arena, const wf_verification *result,
                          wf_soundness soundness) {
  slack_rows rows = merge_slack(arena, result, soundness);
  json_t *array = json_array();
  for (const slack_row *row = rows.items; row < rows.items + rows.count;
       row++) {
    const char *change = row->first->mutant.description;
    wf_strings names = names_of(arena, row->first->verdict.rests_on);
    json_array_append_new(
        array, json_pack("{so so so si so so}", "rule",
                         wf_json_text(
                             wf_copy_text(arena, change, strcspn(change, ":"))),
                         "change", wf_json_text(change), "targets",
                         wf_json_strings(&row->targets), "programs",
                         row->changed, "rests_on", wf_json_strings(&names),
                         "reason", wf_json_text(row->first->verdict.reason)));
  }
  return array;
}

void wf_add_proof_json(wf_arena *arena, const wf_verification *result,
                       json_t *object) {
  wf_strings names = assumed(arena, result);
  json_object_set_new(object, "proof",
                      json_pack("{ss si so}", "class", WF_PROOF_CLASS,
                                "threads", WF_MOST_OUTLINE_THREADS,
                                "assumptions", wf_json_strings(&names)));
  if (!result->options.slack)
    return;
  json_object_set_new(object, "slack", slack_json(arena, result, WF_SOUND));
  json_object_set_new(object, "undecided_slack",
                      slack_json(arena, result, WF_INCONCLUSIVE));
}
