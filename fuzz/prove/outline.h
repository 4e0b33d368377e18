// A program of the proof's class, in a few bytes.
#ifndef WF_PROVE_OUTLINE_H
#define WF_PROVE_OUTLINE_H

#include "program/program.h"

// A statement with no operands yet. `space` is that of its location.
typedef struct wf_bare_statement {
  wf_statement statement;
  unsigned space;
} wf_bare_statement;

typedef WF_LIST(wf_bare_statement) wf_bare_statements;

// Each names a location in either space. A copy has both ends of one.
typedef enum wf_outline_site {
  WF_SITE_DATA,
  WF_SITE_FLAG,
  WF_SITE_SECOND_FLAG,
  WF_SITE_COUNT
} wf_outline_site;

// Global data starts as this, so that a copy of it shows. All else starts as 0.
enum { WF_FIRST_DATA = 4 };

typedef struct wf_outline_step {
  uint16_t statement; // in the class's table
  uint8_t thread, site, value, expected;
  bool reuses; // it writes the register of the step before
} wf_outline_step;

// How the steps of one thread that come before `cut` lead to the others.
typedef enum wf_outline_control {
  WF_STRAIGHT,
  WF_ACROSS_BRANCH,
  WF_AROUND_LOOP, // they run in a first trip, and the others in a second
  WF_IN_CALL,
  WF_CONTROL_KINDS
} wf_outline_control;

enum { WF_MOST_OUTLINE_STEPS = 14, WF_MOST_OUTLINE_THREADS = 3 };

typedef struct wf_outline {
  wf_outline_step steps[WF_MOST_OUTLINE_STEPS];
  struct {
    uint8_t agent, workgroup;
  } seats[WF_MOST_OUTLINE_THREADS];
  uint8_t step_count, thread_count, control, cut;
  uint16_t free; // the statement that stands for any of its kind
} wf_outline;

wf_program *wf_fill_outline(wf_arena *arena, const wf_bare_statement *table,
                            const wf_outline *outline);
// That statement alone.
wf_program *wf_program_of_one(wf_arena *arena, const wf_bare_statement *one);

#endif
