// A case: something that a backend lowers and the oracles judge. The search
// knows a case only through its kind, so a new kind changes nothing else here.
#ifndef WF_SEARCH_CASE_H
#define WF_SEARCH_CASE_H

#include "pipeline/compare.h"
#include "pipeline/explain.h"
#include "reduce/reduce.h"

typedef struct wf_case_kind wf_case_kind;

typedef struct wf_case {
  const wf_case_kind *kind;
  const void *body; // never changed, so threads may share it
} wf_case;

// One fault of one case.
typedef struct wf_alarm {
  wf_case subject;
  const char *signature;
  int thread;     // that has the fault
  wf_blame blame; // if the search explains its alarms
  bool again;     // the case has raised another with the same blame
} wf_alarm;

typedef struct wf_faulty_case {
  wf_case subject;
  const wf_code *threads;
  const wf_verdict *verdict;
} wf_faulty_case;

// Where a function takes several cases or alarms, all are of this kind.
struct wf_case_kind {
  const char *file; // to save a case in: "program.litmus"
  const char *(*name)(const void *body);
  void (*print)(wf_text *text, const void *body);
  uint64_t (*hash)(const void *body);
  int (*size)(const void *body);          // in statements
  uint64_t (*features)(const void *body); // a WF_FEATURE_BIT for each
  const void *(*copy)(wf_arena *arena, const void *body);

  void (*lower)(wf_backend *backend, wf_arena *arena, const wf_target *target,
                const wf_case *cases, int count, wf_lowered *results);
  // Sets llc's two passes against a design's.
  void (*compare)(wf_backend *llc, wf_backend *design, wf_arena *arena,
                  const wf_target *target, const wf_case *cases, int count,
                  wf_comparison *results);
  // How the backend lowers it. For an llc, also prints what that is given.
  wf_origin (*reproduce)(wf_text *input, const wf_backend *backend,
                         const wf_target *target, const void *body);
  wf_verdict (*judge)(wf_judge *judge, wf_arena *arena, const void *body,
                      const wf_target *target, const wf_code *threads,
                      wf_depth depth);

  // As wf_explain_programs, in a hurry. Only a search that explains needs it.
  void (*explain)(const wf_reducer *reducer, wf_arena *arena,
                  const wf_faulty_case *cases, int count,
                  wf_explained_faults *results);

  // With every feature that the case has, needed or not.
  wf_cause (*widest_cause)(wf_arena *arena, wf_alarm alarm);
  // These three are as wf_match_causes, wf_shrink_alarm and wf_confirm_alarm.
  // `confirm` leaves the alarm with the case of its finding.
  void (*match)(const wf_reducer *reducer, const wf_alarm *alarms, int count,
                const wf_cause *causes, int cause_count, int *matches);
  bool (*shrink)(const wf_reducer *reducer, wf_arena *arena, wf_alarm *alarm,
                 wf_cause *cause);
  wf_reduction (*confirm)(const wf_reducer *reducer, wf_arena *arena,
                          wf_alarm *alarm, const wf_cause *cause,
                          wf_finding *finding, wf_error *reason);
  // As wf_complete_finding. It may be NULL.
  void (*complete)(const wf_reducer *reducer, wf_arena *arena,
                   wf_finding *finding);

  // For a kind that llc may be given as MIR, to save time; otherwise NULL. Only
  // the case from IR can be a finding.
  bool (*is_from_mir)(const void *body);
  const void *(*from_ir)(wf_arena *arena, const void *body);
};

const char *wf_case_text(wf_arena *arena, wf_case subject);
int wf_case_size(wf_case subject);
bool wf_is_from_mir(wf_case subject);
wf_case wf_copy_case(wf_arena *arena, wf_case subject);
wf_lowered wf_lower_case(wf_backend *backend, wf_arena *arena,
                         const wf_target *target, wf_case subject);
// Lowers and judges. A case that is not lowered is inconclusive.
wf_verdict wf_try_case(const wf_reducer *reducer, wf_arena *arena,
                       wf_case subject, wf_depth depth);
// Shrinks it, outside any search. Each smaller case must have the alarm's blame
// too, which the cause gets.
bool wf_shrink_blamed_alarm(const wf_reducer *reducer, wf_arena *arena,
                            wf_alarm *alarm, wf_cause *cause);

#endif
