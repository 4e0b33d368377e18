// What a reviewer needs first fits on a screen. The story and the picture are
// folded away.
#include "reports/finding_document.h"

#include "reports/prose.h"
#include "reports/wording.h"

static wf_document *add_opening(wf_document *document, const wf_record *record,
                                const wf_finding_view *view) {
  wf_arena *arena = document->arena;
  wf_document *title =
      wf_add_block(document, view->nested ? WF_BLOCK_PART : WF_BLOCK_TITLE,
                   "%s", wf_finding_title(arena, record));
  wf_add_paragraph(title, "%s", record->summary);
  if (!view->nested)
    wf_set_style(title, WF_STYLE_RED);
  if (view->nested || view->tight)
    return title;
  wf_add_paragraph(title, "%s", wf_blame_sentence(arena, &record->origin));
  wf_add_code_words(wf_add_paragraph(title, "Cause: "), WF_STYLE_PLAIN,
                    record->cause ? record->cause : record->signature);
  return title;
}

void wf_add_blame(wf_document *part, const wf_blame *blame) {
  if (blame->name) {
    wf_document *line =
        wf_add_paragraph(part, "It is a listed fault of llc: %s", blame->name);
    if (blame->upstream)
      wf_add_words(line, WF_STYLE_PLAIN, " (llvm-project#%d)", blame->upstream);
    wf_add_words(line, WF_STYLE_PLAIN, ".");
  }
  if (blame->evidence)
    wf_add_sentence(wf_add_paragraph(part, NULL), blame->evidence);
}

static void add_pass(wf_document *document, const wf_blame *blame) {
  if (!blame->pass && !blame->evidence)
    return;
  wf_add_blame(
      wf_add_part(document, "Pass: %s", blame->pass ? blame->pass : "none"),
      blame);
}

static void add_contrast(wf_document *document, const wf_record *record,
                         bool tight) {
  wf_arena *arena = document->arena;
  wf_document *pair = wf_add_group(document, "pair");
  wf_add_code(
      wf_add_part(pair, "Program"),
      record->test_file && wf_ends_with(record->test_file, ".ll") ? "llvm" : "",
      record->litmus);
  if (record->listing.count)
    wf_add_code(wf_add_part(pair, "Assembly"), "diff",
                wf_joined(arena, &record->listing, "\n"));
  if (tight) // a minimized test has the outcome as its question
    return;
  wf_document *part = wf_add_part(document, "Source against code");
  wf_add_paragraph(part, "%s", wf_contrast_sentence(arena, record));
  if (record->outcome)
    wf_add_code_words(wf_add_paragraph(part, NULL), WF_STYLE_RED,
                      record->outcome);
}

static void add_story(wf_document *document, const wf_record *record,
                      const wf_finding_view *view) {
  bool pictured = record->events.count &&
                  (view->picture_path || view->picture || view->no_picture);
  if (!record->story.count && !pictured)
    return;
  wf_document *part = wf_add_part(document, "How it happens");
  part->folded = !view->nested;
  if (record->placement)
    wf_add_paragraph(part, "%s", record->placement);
  for (int i = 0; i < record->story.count; i++)
    wf_add_block(part, WF_BLOCK_STEP, "%s", record->story.items[i]);
  if (pictured && view->no_picture) {
    wf_add_sentence(
        wf_add_paragraph(part, "There is no picture: %s. ", view->no_picture),
        "`dot -Tsvg witness.dot > witness.svg` draws it.");
  } else if (pictured) {
    wf_document *picture = wf_add_block(part, WF_BLOCK_PICTURE, "The witness");
    picture->name = view->picture_path;
    picture->body = view->picture;
  }
}

static wf_document *add_sentences(wf_document *part,
                                  const wf_strings *sentences) {
  for (int i = 0; i < sentences->count; i++)
    wf_add_sentence(wf_add_paragraph(part, NULL), sentences->items[i]);
  return part;
}

static void add_repair(wf_document *document, const wf_record *record,
                       const wf_finding_view *view) {
  wf_arena *arena = document->arena;
  if (!view->tight || !record->repair_rechecked)
    wf_add_paragraph(
        add_sentences(wf_add_part(document, "Repair"), &record->repair), "%s",
        wf_recheck_sentence(arena, record));
  wf_strings lines = wf_assumption_lines(arena, record);
  wf_document *assumptions =
      view->tight && !record->rests_on
          ? document
          : add_sentences(wf_add_part(document, "Assumptions"), &lines);
  if (!view->nested)
    wf_add_paragraph(assumptions, WF_NO_GPU_NOTE);
}

void wf_add_finding(wf_document *document, const wf_record *record,
                    wf_finding_view view) {
  wf_document *title = add_opening(document, record, &view);
  if (view.tight)
    document = title;
  add_contrast(document, record, view.tight);
  add_pass(document, &record->blame);
  if (!view.brief)
    add_story(document, record, &view);
  add_repair(document, record, &view);
  if (!view.commands)
    return;
  wf_document *replay =
      wf_add_part(document, "Replay%s", view.folder ? ", in " : "");
  if (view.folder)
    wf_add_code_words(replay, WF_STYLE_PLAIN, view.folder);
  wf_add_code(replay, "sh", view.commands);
}

void wf_add_whole_finding(wf_document *document, const wf_finding *finding) {
  wf_arena *arena = document->arena;
  wf_record record = wf_record_finding(arena, finding);
  wf_add_finding(document, &record,
                 (wf_finding_view){.commands = wf_replay_command(
                                       arena, &record, finding->path)});
}
