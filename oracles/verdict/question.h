// What the judge of an open function asks the models: is this sequence enough?
// The caller makes a litmus test of it, with partners that are surely right.
//
// Questions are compared as bytes, so their fields are small and leave no gaps.
#ifndef WF_VERDICT_QUESTION_H
#define WF_VERDICT_QUESTION_H

#include "verdict/verdict.h"

typedef enum wf_end_kind {
  WF_END_NONE,
  WF_END_LOAD,
  WF_END_STORE,
  WF_END_UPDATE,
  WF_END_COPY,
  WF_END_BARRIER,
  WF_END_KIND_COUNT
} wf_end_kind;

typedef enum wf_route {
  WF_ROUTE_DIRECT,
  WF_ROUTE_FLAT,
  WF_ROUTE_SCALAR
} wf_route;

// All that the models can tell of one instruction of a pair.
typedef struct wf_end {
  uint8_t kind;  // wf_end_kind
  uint8_t route; // wf_route
  uint8_t space; // WF_GLOBAL or WF_LOCAL; of a copy, the end that counts
  uint8_t bits;  // those that give its scope
  uint8_t scope; // the modifier
  bool returns;  // an update's old value
  bool widest;   // it stands for an atomic of another function
} wf_end;

enum { WF_LONGEST_RESIDUE = 10, WF_NEVER_DONE = UINT8_MAX };

// What is left of the code between two ends: its cache actions, and where each
// of those, and the first end, is known to be complete.
typedef struct wf_residue {
  uint8_t length;
  uint8_t actions[WF_LONGEST_RESIDUE]; // among wf_list_cache_instructions
  // For the first end and then each action, how many actions have issued when
  // it is complete; or WF_NEVER_DONE.
  uint8_t done[1 + WF_LONGEST_RESIDUE];
} wf_residue;

typedef struct wf_pair_question {
  uint8_t kind;  // wf_obligation_kind
  uint8_t scope; // wf_scope, at which the partner synchronizes
  // Of a relay, the scope that it acquires at; of an onward release, the one at
  // which the partner passes it on.
  uint8_t other_scope;
  bool is_volatile;
  wf_end first, second;
  wf_residue residue;
} wf_pair_question;

typedef struct wf_reply {
  wf_soundness soundness;
  const char *reason; // why it is inconclusive
} wf_reply;

typedef struct wf_examiner {
  wf_reply (*ask)(void *context, const wf_pair_question *question);
  void *context;
} wf_examiner;

#endif
