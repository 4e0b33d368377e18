// The picture of a witness, which Graphviz lays out.
#ifndef WF_REPORTS_PICTURE_H
#define WF_REPORTS_PICTURE_H

#include "reports/record.h"

// The graph in Graphviz's language.
const char *wf_witness_graph(wf_arena *arena, const wf_record *record);
// The graph as SVG; NULL, with the reason, if dot is absent or fails.
const char *wf_draw_graph(wf_arena *arena, const char *graph, wf_error *reason);

#endif
