// The hardware model: events and questions become a problem of order.
#ifndef WF_HARDWARE_AXIOMS_H
#define WF_HARDWARE_AXIOMS_H

#include "hardware/points.h"

typedef enum wf_axiom {
  WF_AXIOM_ISSUE,
  WF_AXIOM_ARRIVAL,
  WF_AXIOM_STORE,
  WF_AXIOM_LOAD,
  WF_AXIOM_ATOMIC,
  WF_AXIOM_WRITEBACK,
  WF_AXIOM_WRITEBACK_ORDER,
  WF_AXIOM_INVALIDATE,
  WF_AXIOM_FIFO,
  WF_AXIOM_CU_ORDER,
  WF_AXIOM_LDS,
  WF_AXIOM_LDS_ORDER,
  WF_AXIOM_DMA,
  WF_AXIOM_DMA_ORDER,
  WF_AXIOM_WAIT,
  WF_AXIOM_BARRIER,
  WF_AXIOM_CU_COMPLETION,
  WF_AXIOM_OUTCOME,
  WF_AXIOM_COUNT
} wf_axiom;

const char *wf_axiom_name(wf_axiom axiom);

typedef struct wf_encoding {
  wf_arena *arena;
  const wf_machine *machine;
  const wf_events *events;
  const wf_questions *questions;

  wf_points points;
  wf_placement placement;
  // The placement is relaxed, and a solution need not be an execution.
  bool loose;
  wf_order_problem problem;
  int unplaced_clauses; // those that hold in every placement come first
} wf_encoding;

// False if there are more than WF_MAX_POINTS points.
bool wf_encode(wf_arena *arena, const wf_traced_launch *subject,
               const wf_events *events, const wf_questions *questions,
               wf_encoding *encoding);
// Completes the problem for one placement, in place of the last.
void wf_encode_placement(wf_encoding *encoding, wf_placement placement);

#endif
