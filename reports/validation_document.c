// The findings come first, then what is open, and last the table.
#include "reports/validation_document.h"

#include "base/demangle.h"
#include "reports/finding_document.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <string.h>

enum { MOST_LISTED = 8 };

static const char *spell_line(wf_arena *arena, const char *path, int line) {
  return line ? wf_format(arena, "%s:%d", path, line) : path;
}

static const char *spell_place(wf_arena *arena, wf_fault_place place) {
  wf_fault_end end = wf_offending_end(place);
  return wf_format(arena, "%s: %s on %s",
                   spell_line(arena, end.source_file, end.source_line),
                   wf_demangle(arena, place.function->name),
                   place.function->target.name);
}

static void add_source(wf_document *document, wf_fault_place place) {
  wf_text lines = {.arena = document->arena};
  for (const wf_fault_end *end = place.fault->ends; end < place.fault->ends + 2;
       end++) {
    if (!end->what)
      continue;
    const char *path = place.compilation->path;
    if (!end->line)
      wf_appendf(&lines, "added: the %s\n", end->what);
    else if (end->text_is_source)
      wf_appendf(&lines, "%s:%d: the %s\n", end->source_file, end->source_line,
                 end->what);
    else
      wf_appendf(
          &lines, "%s%s%d: the %s%s%s\n", path,
          place.compilation->is_generated ? ", IR line " : ":", end->line,
          end->what, end->source_file ? ", from " : "",
          end->source_file
              ? spell_line(document->arena, end->source_file, end->source_line)
              : "");
    if (end->text)
      wf_appendf(&lines, "    %s\n", end->text);
  }
  wf_document *part =
      wf_add_part(document, "Source, in %s",
                  wf_demangle(document->arena, place.function->name));
  if (lines.length)
    wf_add_code(part, "", lines.data);
  wf_add_paragraph(part, "The obligation: %s.",
                   place.fault->obligation.subject);
  if (place.fault->padded)
    wf_add_paragraph(part, "The function's ordering has nothing to order, so "
                           "it was compiled again as if a store "
                           "came before it and a load after.");
}

static void add_witness(wf_document *document, const wf_record *witness) {
  wf_document *part = wf_add_part(document, "Litmus witness");
  wf_add_paragraph(part, "P0 has this sequence, and the other threads are "
                         "lowered by the design sound. That shows "
                         "the pair to be out of order, and not that the kernel "
                         "has such a partner.");
  wf_add_code(part, "", witness->litmus);
  if (witness->outcome)
    wf_add_code_words(wf_add_paragraph(part, "It can end with "), WF_STYLE_RED,
                      witness->outcome);
  wf_document *story = wf_add_part(part, "How it happens");
  story->folded = true;
  for (int i = 0; i < witness->story.count; i++)
    wf_add_block(story, WF_BLOCK_STEP, "%s", witness->story.items[i]);
}

static void add_sentences(wf_document *part, wf_strings sentences) {
  for (int i = 0; i < sentences.count; i++)
    wf_add_sentence(wf_add_paragraph(part, NULL), sentences.items[i]);
}

static void add_places(wf_document *document,
                       const wf_validation_finding *finding) {
  wf_document *part =
      wf_add_part(document, "%s",
                  wf_counted(document->arena, finding->places.count, "place"));
  for (int i = 0; i < finding->places.count && i < MOST_LISTED; i++)
    wf_add_block(part, WF_BLOCK_ITEM, "%s (%s)",
                 spell_place(document->arena, finding->places.items[i]),
                 wf_obligation_kind_name(
                     finding->places.items[i].fault->obligation.kind));
  if (finding->places.count > MOST_LISTED)
    wf_add_block(part, WF_BLOCK_ITEM, "and %d more, which --json lists",
                 finding->places.count - MOST_LISTED);
}

void wf_add_validation_finding(wf_document *document,
                               const wf_validation *validation,
                               const wf_validation_finding *finding,
                               const char *commands) {
  wf_arena *arena = document->arena;
  wf_fault_place place = finding->places.items[0];
  const wf_function_fault *fault = place.fault;
  wf_document *title = wf_add_block(
      document, WF_BLOCK_TITLE, "Broken %s obligation on %s, from %s",
      wf_obligation_kind_name(fault->obligation.kind),
      place.function->target.name, wf_origin_words(arena, &validation->origin));
  wf_add_paragraph(wf_set_style(title, WF_STYLE_RED), "%s", fault->summary);
  wf_add_code_words(wf_add_paragraph(title, "Cause: "), WF_STYLE_PLAIN,
                    fault->signature);
  if (finding->blame.pass)
    wf_add_code_words(wf_add_paragraph(title, "Pass: "), WF_STYLE_PLAIN,
                      finding->blame.pass);
  wf_add_blame(title, &finding->blame);
  if (validation->baseline)
    wf_add_paragraph(
        title,
        finding->standing == WF_STANDING_NEW
            ? "The baseline, %s, keeps this obligation."
            : "The baseline, %s, has no verdict on this obligation.",
        validation->baseline);
  add_source(document, place);
  if (fault->listing.count)
    wf_add_code(wf_add_part(document, "Assembly"), "diff",
                wf_joined(arena, &fault->listing, "\n"));
  if (fault->repair.count)
    add_sentences(wf_add_part(document, "Repair"), fault->repair);
  if (fault->witness)
    add_witness(document, &fault->witness->record);
  add_sentences(wf_add_part(document, "Assumptions"),
                wf_assumption_lines(
                    arena, &(wf_record){.assumptions = validation->assumptions,
                                        .rests_on = fault->rests_on}));
  add_places(document, finding);
  wf_add_code(wf_add_part(document, "Replay"), "sh", commands);
}

static void add_findings(wf_document *document, const wf_validation *validation,
                         wf_detail detail) {
  static const char *const labels[WF_STANDING_COUNT] = {
      "", "also in the baseline: ", "not compared: ", "fixed: "};
  for (wf_standing standing = 0; standing < WF_STANDING_COUNT; standing++)
    for (const wf_validation_finding *each = validation->findings.items;
         each < validation->findings.items + validation->findings.count;
         each++) {
      wf_fault_place place = each->places.items[0];
      if (each->standing != standing)
        continue;
      if (detail != WF_DETAIL_BRIEF && standing != WF_STANDING_SHARED &&
          standing != WF_STANDING_FIXED)
        wf_add_validation_finding(
            document, validation, each,
            wf_validation_replay(document->arena, validation, place));
      else
        wf_add_line(document, "%s%s: %s%s: %s (%s)", labels[standing],
                    spell_place(document->arena, place), each->id,
                    place.fault->padded ? ", with padding" : "",
                    place.fault->summary,
                    wf_counted(document->arena, each->places.count, "place"));
      if (each->folder)
        wf_add_paragraph(document, "Written to %s", each->folder);
    }
}

static const char *spell_compilation(wf_arena *arena,
                                     const wf_compilation *compilation) {
  return wf_format(arena, "%s%s%s",
                   spell_line(arena, compilation->path, compilation->run_line),
                   compilation->has_target ? ": " : "",
                   compilation->has_target ? compilation->target.name : "");
}

static void add_function(wf_document *document,
                         const wf_compilation *compilation,
                         const wf_function_result *function, wf_detail detail) {
  static const char *const verdicts[] = {[WF_SOUND] = "sound",
                                         [WF_UNSOUND] = "unsound",
                                         [WF_INCONCLUSIVE] = "inconclusive"};
  wf_add_line(document, "%s: %s on %s: %s%s%s",
              spell_line(document->arena, compilation->path,
                         compilation->is_generated ? 0 : function->line),
              wf_demangle(document->arena, function->name),
              function->target.name, verdicts[function->soundness],
              function->vacuous ? " (vacuous)" : "",
              function->padded ? " (padded)" : "");
  if (!function->checks.count)
    wf_add_line(document, "  %s", function->reason);
  wf_obligations shown = {0};
  for (const wf_obligation *check = function->checks.items;
       check < function->checks.items + function->checks.count; check++)
    if (detail == WF_DETAIL_FULL ||
        (check->state == WF_OPEN &&
         (!shown.count ||
          strcmp(shown.items[shown.count - 1].reason, check->reason) != 0) &&
         shown.count < MOST_LISTED))
      *WF_PUSH(document->arena, &shown) = *check;
  wf_add_obligations(document, &shown, true);
}

// Skips are told one by one only if little else was asked for.
static void add_open(wf_document *document, const wf_validation *validation,
                     wf_detail detail) {
  wf_document *group = wf_add_group(document, NULL);
  int functions = 0;
  for (const wf_compilation *each = validation->compilations.items;
       each < validation->compilations.items + validation->compilations.count;
       each++) {
    if (each->failure)
      wf_add_line(group, "%s: inconclusive: %s",
                  spell_compilation(document->arena, each), each->failure);
    if (each->skipped && (detail == WF_DETAIL_FULL ||
                          validation->compilations.count <= MOST_LISTED))
      wf_add_line(group, "%s: skipped: %s",
                  spell_compilation(document->arena, each), each->skipped);
    for (int f = 0; f < each->functions.count; f++)
      if (detail == WF_DETAIL_FULL ||
          (each->functions.items[f].soundness == WF_INCONCLUSIVE &&
           functions++ < 2 * MOST_LISTED))
        add_function(group, each, &each->functions.items[f], detail);
  }
  if (functions > 2 * MOST_LISTED)
    wf_add_line(
        group, "%d more are inconclusive, which --obligations and --json list.",
        functions - 2 * MOST_LISTED);
}

static void add_tally_row(wf_document *table, const char *name,
                          const wf_validation_tally *tally) {
  const int numbers[] = {tally->functions,
                         tally->verdicts[WF_SOUND],
                         tally->vacuous,
                         tally->verdicts[WF_UNSOUND],
                         tally->verdicts[WF_INCONCLUSIVE],
                         tally->obligations[WF_HELD] +
                             tally->obligations[WF_BROKEN] +
                             tally->obligations[WF_OPEN]};
  wf_document *row = wf_add_row(table);
  wf_add_cell(row, "%s", name);
  for (int i = 0; i < WF_COUNT(numbers); i++)
    wf_add_number(row, (uint64_t)numbers[i]);
}

// Of many files, only those that are not all sound have a row.
static void add_table(wf_document *document, const wf_validation *validation,
                      const wf_validation_tally *total) {
  enum { MOST_ROWS = 50 };
  static const char *const head[] = {"File",        "Functions", "Sound",
                                     "Vacuous",     "Unsound",   "Inconclusive",
                                     "Obligations", NULL};
  const wf_compilation *all = validation->compilations.items;
  int count = validation->compilations.count, files = 0;
  for (int i = 0; i < count; i++)
    files += i == 0 || all[i].path != all[i - 1].path;
  wf_document *table = wf_add_table(document, head);
  wf_validation_tally tally = {0};
  for (int i = 0; i < count; i++) {
    wf_tally_compilation(&all[i], &tally);
    if (i + 1 < count && all[i + 1].path == all[i].path)
      continue;
    if (tally.functions &&
        (files <= MOST_ROWS || tally.verdicts[WF_SOUND] < tally.functions))
      add_tally_row(table, all[i].path, &tally);
    tally = (wf_validation_tally){0};
  }
  if (files > 1)
    add_tally_row(table, wf_format(document->arena, "all %d files", files),
                  total);
}

static void add_conclusion(wf_document *document,
                           const wf_validation *validation,
                           const wf_validation_tally *total) {
  wf_arena *arena = document->arena;
  int found = wf_count_findings(validation, WF_STANDING_NEW);
  wf_document *line = wf_add_paragraph(document, NULL);
  wf_add_words(
      line, found ? WF_STYLE_RED : WF_STYLE_PLAIN, "%s in %s",
      wf_counted(arena, found, validation->baseline ? "regression" : "finding"),
      wf_origin_words(arena, &validation->origin));
  if (validation->baseline)
    wf_add_words(line, WF_STYLE_PLAIN, " against %s", validation->baseline);
  wf_add_words(line, WF_STYLE_PLAIN,
               ". Obligations: %d held, %d broken, %d open.",
               total->obligations[WF_HELD], total->obligations[WF_BROKEN],
               total->obligations[WF_OPEN]);
  if (total->padded)
    wf_add_words(line, WF_STYLE_PLAIN,
                 " %s with nothing to order, judged as if a store came before "
                 "and a load after.",
                 wf_counted(arena, total->padded, "function"));
  if (total->outside_callers)
    wf_add_words(
        line, WF_STYLE_PLAIN,
        " Not judged: the code outside the file that %s, such as %s.",
        wf_format(arena, "%s call%s",
                  wf_counted(arena, total->outside_callers, "function"),
                  total->outside_callers == 1 ? "s" : ""),
        total->outside_callee);
  if (total->skipped + total->failures + total->errors)
    wf_add_words(line, WF_STYLE_PLAIN,
                 " Runs not judged: %d skipped, %d inconclusive, %d bad.",
                 total->skipped, total->failures, total->errors);
  wf_add_words(line, WF_STYLE_PLAIN, " " WF_NO_GPU_NOTE);
}

wf_document *wf_validation_document(wf_arena *arena,
                                    const wf_validation *validation,
                                    wf_detail detail) {
  wf_document *document = wf_new_document(arena);
  wf_validation_tally total = wf_tally_validation(validation);
  add_findings(document, validation, detail);
  add_open(document, validation, detail);
  if (!total.functions)
    return document;
  add_table(document, validation, &total);
  add_conclusion(document, validation, &total);
  return document;
}
