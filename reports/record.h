// A finding in words alone: what finding.json holds, and what its document
// and its picture are made from.
#ifndef WF_REPORTS_RECORD_H
#define WF_REPORTS_RECORD_H

#include "reports/document.h"
#include "reports/finding.h"

typedef struct wf_record_event {
  int thread;
  const char *label, *instruction;
  const char *cache; // or NULL
  bool offends;      // it is the fault's place
} wf_record_event;

// Only the fields that say so can be NULL.
typedef struct wf_record {
  const char *id;    // or NULL
  const char *cause; // or NULL
  wf_strings features;
  wf_fault_kind kind;
  const char *signature, *summary;
  const char *outcome; // or NULL

  const char *name, *litmus; // the program, and its text
  // NULL for a litmus test. Otherwise the text is IR or MIR, and is kept in
  // this file of the finding's folder.
  const char *test_file;
  int statements;
  wf_target target;
  wf_origin origin;
  wf_assumptions assumptions;
  wf_assumption_set rests_on;

  // The instructions that matter, as a diff that makes the repair. A line
  // starts with ' ', '-' or '+', and the offending one ends with WF_MARK.
  wf_strings listing;
  wf_strings repair; // a sentence for each edit
  bool repair_rechecked;
  int other_faults; // of the same code, whose repairs the recheck included
  wf_blame blame;

  WF_LIST(wf_record_event) events;
  WF_LIST(wf_witness_edge) edges;
  wf_strings story;
  const char *placement; // or NULL
  double found_after;
} wf_record;

wf_record wf_record_finding(wf_arena *arena, const wf_finding *finding);
// The file of its folder that is judged: "min.litmus", "repro.ll" or
// "repro.mir".
const char *wf_test_file(const wf_record *record);

#endif
