// A finding in Markdown. What a reviewer needs first fits on a screen; the
// story and the picture are folded away below it.
#include "reports/summary.h"

#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/wording.h"

static void print_paragraph(wf_text *text, const char *lead,
                            const wf_strings *sentences, const char *last) {
  wf_appendf(text, "\n**%s.**", lead);
  for (int i = 0; i < sentences->count; i++)
    wf_appendf(text, " %s",
               wf_markdown_sentence(text->arena, sentences->items[i]));
  wf_appendf(text, " %s\n", wf_markdown(text->arena, last));
}

static void print_opening(wf_text *text, const wf_record *record) {
  wf_arena *arena = text->arena;
  wf_appendf(text, "# %s\n\n%s %s",
             wf_markdown(arena, wf_finding_title(arena, record)),
             wf_markdown(arena, record->summary),
             wf_markdown(arena, wf_blame_sentence(arena, &record->origin)));
  if (record->cause)
    wf_appendf(text, " Cause: %s.", wf_markdown_code(arena, record->cause));
  wf_append(text, "\n\n");
  wf_append_markdown_block(text, "", record->litmus);
  wf_appendf(text, "\n%s%s%s\n",
             wf_markdown(arena, wf_contrast_sentence(arena, record)),
             record->outcome ? " " : "",
             record->outcome ? wf_markdown_code(arena, record->outcome) : "");
}

static void print_witness(wf_text *text, const wf_record *record,
                          const char *no_picture) {
  wf_arena *arena = text->arena;
  if (!record->story.count && !record->events.count)
    return;
  wf_append(text, "\n<details><summary>How it happens</summary>\n\n");
  if (record->placement)
    wf_appendf(text, "%s\n\n", wf_markdown(arena, record->placement));
  for (int i = 0; i < record->story.count; i++)
    wf_appendf(text, "%d. %s\n", i + 1,
               wf_markdown(arena, record->story.items[i]));
  if (no_picture)
    wf_appendf(text,
               "\nThere is no picture: %s. `dot -Tsvg witness.dot > "
               "witness.svg` draws it.\n",
               wf_markdown(arena, no_picture));
  else if (record->events.count)
    wf_append(text, "\n![The witness](witness.svg)\n");
  wf_append(text, "\n</details>\n");
}

void wf_print_summary(wf_text *text, const wf_record *record,
                      const char *no_picture) {
  wf_arena *arena = text->arena;
  print_opening(text, record);
  if (record->listing.count) {
    wf_append(text, "\n");
    wf_append_markdown_block(text, "diff",
                             wf_joined(arena, &record->listing, "\n"));
  }
  print_paragraph(text, "Repair", &record->repair,
                  wf_recheck_sentence(arena, record));
  wf_strings assumptions = wf_assumption_lines(arena, record);
  print_paragraph(text, "Assumptions", &assumptions, WF_NO_GPU_NOTE);
  wf_append(text, "\n");
  wf_append_markdown_block(text, "sh", wf_folder_commands(arena, record));
  print_witness(text, record, no_picture);
}
