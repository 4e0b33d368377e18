// One judgement of some code: its obligations are listed, and each is decided.
#ifndef WF_JUDGE_JUDGEMENT_H
#define WF_JUDGE_JUDGEMENT_H

#include "judge/memo.h"
#include "lane/trace.h"
#include "solver/solver.h"
#include "verdict/verdict.h"

// What a judge keeps from one judgement to the next.
typedef struct wf_judge_tools {
  wf_arena *search_arena, *repair_arena, *query_arena;
  wf_solver *solver;
  wf_tracer *tracer;
  wf_memo *memo;
} wf_judge_tools;

typedef struct wf_judgement {
  const wf_judge_tools *tools;
  wf_arena *arena;
  wf_launches launches;
  const wf_target *target;
  const wf_code *threads;
  const wf_proposition
      *state; // that it must not reach, or NULL to ask the source
  wf_assumptions assumptions;
  uint32_t dropped_axioms;
  bool native, z3; // with both, Z3 decides and the screen must agree
  bool stops_at_first, finds_faults, tells_stories;
  double started, seconds;
} wf_judgement;

wf_verdict wf_make_judgement(const wf_judgement *asked);

#endif
