// A finding for a terminal.
#include "reports/terminal.h"

#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/wording.h"

const char *wf_styled(wf_arena *arena, const char *words, wf_style style,
                      bool colour) {
  words = wf_one_line(arena, words);
  if (!colour || style == WF_STYLE_PLAIN)
    return words;
  return wf_format(arena, "\033[%dm%s\033[0m", style, words);
}

static void print_heading(wf_text *text, const char *heading, bool colour) {
  wf_appendf(text, "\n%s\n",
             wf_styled(text->arena, heading, WF_STYLE_BOLD, colour));
}

static void print_sentence(wf_text *text, const char *sentence) {
  wf_append(text, "  ");
  wf_append_wrapped(text, wf_one_line(text->arena, sentence), 2, 2);
}

static void print_sentences(wf_text *text, const wf_strings *sentences) {
  for (int i = 0; i < sentences->count; i++)
    print_sentence(text, sentences->items[i]);
}

static void print_listing(wf_text *text, const wf_record *record, bool colour) {
  for (int i = 0; i < record->listing.count; i++) {
    const char *line = record->listing.items[i];
    wf_style style = line[0] == '+'                ? WF_STYLE_GREEN
                     : line[0] == '-'              ? WF_STYLE_RED
                     : wf_ends_with(line, WF_MARK) ? WF_STYLE_YELLOW
                                                   : WF_STYLE_PLAIN;
    wf_appendf(text, "%s\n", wf_styled(text->arena, line, style, colour));
  }
}

static void print_story(wf_text *text, const wf_record *record, bool colour) {
  if (!record->story.count)
    return;
  print_heading(text, "How it happens", colour);
  if (record->placement)
    print_sentence(text, record->placement);
  for (int i = 0; i < record->story.count; i++) {
    wf_appendf(text, "%3d. ", i + 1);
    wf_append_wrapped(text, wf_one_line(text->arena, record->story.items[i]), 5,
                      5);
  }
}

void wf_print_finding(wf_text *text, const wf_finding *finding, bool colour) {
  wf_arena *arena = text->arena;
  wf_record record = wf_record_finding(arena, finding);
  const char *title = wf_finding_title(arena, &record);
  wf_appendf(text, "%s\n", wf_styled(arena, title, WF_STYLE_RED, colour));
  print_sentence(text, record.summary);
  print_sentence(text,
                 wf_format(arena, "Cause: %s",
                           record.cause ? record.cause : record.signature));

  print_heading(text, "Program", colour);
  wf_append_indented(text, wf_printable(arena, record.litmus), "  ");
  print_heading(text, "Source against code", colour);
  print_sentence(text, wf_contrast_sentence(arena, &record));
  if (record.outcome)
    wf_appendf(text, "    %s\n",
               wf_styled(arena, record.outcome, WF_STYLE_RED, colour));
  if (record.listing.count)
    print_heading(text, "Assembly", colour);
  print_listing(text, &record, colour);
  print_story(text, &record, colour);

  print_heading(text, "Repair", colour);
  print_sentences(text, &record.repair);
  print_sentence(text, wf_recheck_sentence(arena, &record));
  print_heading(text, "Assumptions", colour);
  wf_strings assumptions = wf_assumption_lines(arena, &record);
  print_sentences(text, &assumptions);
  print_sentence(text, WF_NO_GPU_NOTE);
  print_heading(text, "Replay", colour);
  wf_appendf(
      text, "  %s\n",
      wf_printable(arena, wf_replay_command(arena, &record, finding->path)));
}
