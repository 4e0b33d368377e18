// Labelling the user's own IR text: each access, fence, call and return gets
// its line number as a debug location, which llc carries to its instructions.
#ifndef WF_IR_LABEL_H
#define WF_IR_LABEL_H

#include "graph/open.h"
#include "ir/lines.h"

// The column of a location that is a label.
enum { WF_LABEL_COLUMN = 32123 };
// The named metadata that keeps the locations which labels replaced.
#define WF_REPLACED_LOCATIONS "wavefence.replaced"

typedef struct wf_labelled_ir {
  const char *text;          // its lines are those of the original
  wf_indexes replaced_lines; // for each operand of WF_REPLACED_LOCATIONS
  wf_indexes function_lines; // for each definition
} wf_labelled_ir;

wf_labelled_ir wf_label_ir(wf_arena *arena, const char *text,
                           const wf_ir_layout *layout);

#endif
