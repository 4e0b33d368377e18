// The picture of a witness: a column for each thread, a box for each event with
// the cache that it reached, and the edges between them.
#include "reports/picture.h"

#include "base/process.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/wording.h"

#include <string.h>

#define RED "\"#c62828\""
#define GREY "\"#6a737d\""
#define BLUE "\"#0b5cad\""

enum { DOT_SECONDS = 30 };

static const char *const edge_labels[] = {[WF_EDGE_PROGRAM_ORDER] = "",
                                          [WF_EDGE_READS_FROM] = "read by",
                                          [WF_EDGE_COHERENCE] =
                                              "overwritten by",
                                          [WF_EDGE_FROM_READ] = "misses",
                                          [WF_EDGE_BARRIER] = "barrier"};

// For Graphviz's HTML-like labels, which also expand \N and \G.
static const char *label_text(wf_arena *arena, const char *words) {
  wf_text text = {.arena = arena};
  for (const char *c = wf_xml(arena, wf_one_line(arena, words)); *c; c++)
    wf_appendf(&text, "%s%c", *c == '\\' ? "\\" : "", *c);
  return text.length ? text.data : " ";
}

static void print_row(wf_text *text, const char *font, const char *words) {
  wf_appendf(text, "<tr><td><font %s>%s</font></td></tr>", font,
             label_text(text->arena, words));
}

static void print_paragraph(wf_text *text, const char *font,
                            const char *words) {
  wf_text wrapped = {.arena = text->arena};
  wf_append_wrapped(&wrapped, wf_one_line(text->arena, words), 0, 0);
  wf_strings lines = wf_split_lines(text->arena, wrapped.data);
  for (int i = 0; i < lines.count; i++)
    print_row(text, font, lines.items[i]);
}

#define TABLE "<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\">"
#define END_TABLE "</table>>"

static void print_event(wf_text *text, const wf_record *record, int index) {
  const wf_record_event *event = &record->events.items[index];
  wf_appendf(text, "    e%d [group=t%d, %slabel=" TABLE, index, event->thread,
             event->offends ? "fillcolor=\"#fff3cd\", color=\"#b8860b\", "
                              "penwidth=2, "
                            : "");
  print_row(text, "point-size=\"13\"", event->label);
  if (*event->instruction)
    print_row(text, "face=\"Courier\" point-size=\"10\" color=\"#444444\"",
              event->instruction);
  if (event->cache)
    print_row(text, "point-size=\"11\" color=" BLUE, event->cache);
  wf_append(text, END_TABLE "];\n");
}

// Whether an edge of the cycle spans the step from one event to the next.
static bool step_in_cycle(const wf_record *record, int from, int to) {
  for (int i = 0; i < record->edges.count; i++) {
    const wf_witness_edge *edge = &record->edges.items[i];
    if (edge->kind == WF_EDGE_PROGRAM_ORDER && edge->in_cycle &&
        edge->from <= from && to <= edge->to)
      return true;
  }
  return false;
}

static void print_thread(wf_text *text, const wf_record *record, int thread) {
  int last = -1;
  for (int i = 0; i < record->events.count; i++) {
    if (record->events.items[i].thread != thread)
      continue;
    if (last < 0)
      wf_appendf(text,
                 "  subgraph cluster_%d {\n    label=\"\";\n    t%d "
                 "[label=P%d, group=t%d, shape=plain, style=solid];\n    t%d "
                 "-> e%d [style=invis];\n",
                 thread, thread, thread, thread, thread, i);
    print_event(text, record, i);
    if (last >= 0)
      wf_appendf(text, "    e%d -> e%d [weight=100%s];\n", last, i,
                 step_in_cycle(record, last, i) ? ", penwidth=2, color=" RED
                                                : "");
    last = i;
  }
  if (last >= 0)
    wf_append(text, "  }\n");
}

// An edge is ranked from the lower thread to the higher, whichever way it
// points. The ranks then have no cycle, so no thread is turned upside down.
static void print_edge(wf_text *text, const wf_record *record,
                       wf_witness_edge edge) {
  const wf_record_event *events = record->events.items;
  bool back = edge.from > edge.to,
       within = events[edge.from].thread == events[edge.to].thread;
  const char *colour = edge.in_cycle ? RED : GREY;
  wf_appendf(text,
             "  e%d -> e%d [dir=%s, %s, label=\" %s \", color=%s, "
             "fontcolor=%s, %s];\n",
             back ? edge.to : edge.from, back ? edge.from : edge.to,
             back ? "back" : "forward", within ? "weight=0" : "minlen=0",
             edge_labels[edge.kind], colour, colour,
             edge.in_cycle ? "penwidth=2" : "style=dashed");
}

// Coherence is shown only in the cycle, and an RMW that reads a write needs no
// second edge to say that it overwrites it.
static void print_edges(wf_text *text, const wf_record *record) {
  for (int i = 0; i < record->edges.count; i++) {
    wf_witness_edge edge = record->edges.items[i];
    bool shown = edge.kind != WF_EDGE_PROGRAM_ORDER &&
                 (edge.kind != WF_EDGE_COHERENCE || edge.in_cycle);
    for (int j = 0; j < record->edges.count; j++) {
      const wf_witness_edge *twin = &record->edges.items[j];
      if (twin->from != edge.from || twin->to != edge.to)
        continue;
      edge.in_cycle |= twin->in_cycle;
      shown &=
          edge.kind != WF_EDGE_COHERENCE || twin->kind != WF_EDGE_READS_FROM;
    }
    if (shown)
      print_edge(text, record, edge);
  }
}

// An unseen root holds the threads' names in one rank and in order.
static void print_column_order(wf_text *text, const wf_record *record) {
  wf_append(text, "  top [style=invis, shape=point, width=0, ordering=out];\n  "
                  "top -> {rank=same;");
  for (int i = 0; i < record->events.count; i++) {
    int thread = record->events.items[i].thread;
    if (i == 0 || thread != record->events.items[i - 1].thread)
      wf_appendf(text, " t%d", thread);
  }
  wf_append(text, "} [style=invis];\n");
}

static void print_caption(wf_text *text, const wf_record *record) {
  wf_arena *arena = text->arena;
  bool has_cycle = false;
  for (int i = 0; i < record->edges.count; i++)
    has_cycle |= record->edges.items[i].in_cycle;
  wf_append(text, "  label=" TABLE);
  print_paragraph(text, "point-size=\"14\"", wf_finding_title(arena, record));
  if (record->outcome)
    print_paragraph(text, "face=\"Courier\" point-size=\"11\"",
                    record->outcome);
  if (record->placement)
    print_paragraph(text, "point-size=\"11\" color=" BLUE, record->placement);
  const char *note = "point-size=\"10\" color=" GREY;
  print_row(text, note,
            "Issue order runs down. Yellow: the offending instruction.");
  if (has_cycle)
    print_row(text, note,
              record->kind == WF_FAULT_WAIT_HAZARD
                  ? "Red: the path on which the access stays in flight."
                  : "Red: the cycle that the source forbids.");
  wf_append(text, END_TABLE ";\n");
}

const char *wf_witness_graph(wf_arena *arena, const wf_record *record) {
  wf_text text = {.arena = arena};
  wf_append(&text,
            "digraph witness {\n"
            "  graph [newrank=true, fontname=Helvetica, nodesep=0.6, "
            "ranksep=0.3, pad=0.2, "
            "style=\"rounded,filled\", fillcolor=\"#f3f5f7\", "
            "color=\"#d0d7de\"];\n"
            "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", "
            "fillcolor=white, color=" GREY ", margin=\"0.14,0.04\"];\n"
            "  edge [fontname=Helvetica, fontsize=11, arrowsize=0.7, "
            "color=" GREY "];\n");
  for (int t = 0; t < WF_MAX_THREADS; t++)
    print_thread(&text, record, t);
  print_column_order(&text, record);
  print_edges(&text, record);
  print_caption(&text, record);
  wf_append(&text, "}\n");
  return text.data;
}

const char *wf_draw_graph(wf_arena *arena, const char *graph,
                          wf_error *reason) {
  static const char *const argv[] = {"dot", "-Tsvg", NULL};
  wf_process_result result;
  if (!wf_program_exists(argv[0])) {
    wf_fail(reason, "Graphviz's dot is not installed");
    return NULL;
  }
  if (!wf_run_process(arena, argv, graph, DOT_SECONDS, &result, reason))
    return NULL;
  const char *svg = strstr(result.output, "<svg");
  if (result.end == WF_PROCESS_EXITED && result.code == 0 && svg)
    return svg;
  wf_fail(reason, "Graphviz's dot could not draw it");
  return NULL;
}
