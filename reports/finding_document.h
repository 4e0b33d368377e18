// A finding as part of a document: in a terminal, in its folder's summary, in a
// verification and in a report.
#ifndef WF_REPORTS_FINDING_DOCUMENT_H
#define WF_REPORTS_FINDING_DOCUMENT_H

#include "reports/document.h"
#include "reports/record.h"

// All zeros is the whole of it, with no picture and no commands.
typedef struct wf_finding_view {
  // It is one of many, under a line that names its cause, in a document that
  // says where verdicts come from.
  bool nested;
  bool brief;           // without the story
  bool tight;           // with no empty lines, and none that say only the usual
  const char *commands; // that replay it
  const char *folder;   // to run those in, if the reader is elsewhere
  // The picture of the witness: its file, its SVG, or why there is none.
  const char *picture_path, *picture, *no_picture;
} wf_finding_view;

void wf_add_finding(wf_document *document, const wf_record *record,
                    wf_finding_view view);
// The listed fault that it is, and the evidence for its pass.
void wf_add_blame(wf_document *part, const wf_blame *blame);
// In full, with the command that replays it from `finding->path`.
void wf_add_whole_finding(wf_document *document, const wf_finding *finding);

#endif
