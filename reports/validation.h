// What `validate` found, in words alone.
#ifndef WF_REPORTS_VALIDATION_H
#define WF_REPORTS_VALIDATION_H

#include "reports/blame.h"
#include "reports/record.h"

enum { WF_VALIDATION_FORMAT = 1 };

// One end of a pair, in the user's own file.
typedef struct wf_fault_end {
  const char *what; // "agent release store"; NULL if there is no such end
  int line;         // in the IR or MIR; 0 in padding
  const char *source_file; // by debug information, or NULL
  int source_line;
  const char *text; // of the source line if that is at hand, or else of `line`
  bool text_is_source;
} wf_fault_end;

// The litmus test that shows a sequence to be too weak.
typedef struct wf_litmus_witness {
  wf_record record;
  const char *assembly;
} wf_litmus_witness;

typedef enum wf_standing {
  WF_STANDING_NEW, // there is no baseline, or it keeps the obligation
  WF_STANDING_SHARED,
  WF_STANDING_UNCOMPARED, // the baseline has no verdict on it
  WF_STANDING_FIXED,      // it is the baseline's alone
  WF_STANDING_COUNT
} wf_standing;

typedef struct wf_function_fault {
  wf_obligation obligation;
  wf_fault_kind kind;
  const char *signature, *summary;
  const char *pattern; // as in wf_open_fault
  wf_fault_end ends[2];
  wf_strings listing, repair; // as in a record
  int first, last; // its two instructions, in the code; -1 if it has none
  wf_edits edits;  // that repair it
  const wf_litmus_witness *witness; // or NULL
  wf_assumption_set rests_on;
  bool in_loop; // the code goes back on its way from one end to the other
  bool padded;  // it shows only with accesses added to the function
  wf_standing standing;
} wf_function_fault;

typedef struct wf_function_result {
  const char *name;
  int line, instructions;
  wf_target target;
  wf_soundness soundness;
  bool vacuous, padded;
  const char *reason; // why it is inconclusive
  const char
      *outside_callee; // the first that the file does not define, or NULL
  wf_obligations checks;
  const wf_function *code; // only a search keeps it
  WF_LIST(wf_function_fault) faults;
} wf_function_result;

typedef WF_LIST(wf_function_result) wf_function_results;

// One file, compiled in one way. Without functions, it has one of the reasons.
typedef struct wf_compilation {
  const char *path;
  const char *text; // in place of the file's, or NULL
  int run_line;     // of the RUN line that asks for it, or 0
  bool has_target;
  bool is_generated; // by clang or llvm-dis, so the IR's lines are not the
                     // file's
  wf_target target;
  wf_strings flags;
  const char *skipped, *error; // the latter is bad input
  const char *failure;         // of llc, which is inconclusive
  wf_function_results functions;
  double llc_seconds; // of CPU, in the one run that a user would make
} wf_compilation;

typedef struct wf_fault_place {
  const wf_compilation *compilation;
  const wf_function_result *function;
  const wf_function_fault *fault;
} wf_fault_place;

// One fault, and every place that has it.
typedef struct wf_validation_finding {
  const char *id;
  wf_standing standing;
  WF_LIST(wf_fault_place) places; // the first is the one that is shown
  wf_blame blame;                 // of that one
  const char *folder;             // or NULL
} wf_validation_finding;

typedef struct wf_validation {
  wf_origin origin;
  const char *baseline; // its name and version, or NULL
  wf_assumptions assumptions;
  const char *replay_options; // as given, quoted for a shell
  WF_LIST(wf_compilation) compilations;
  WF_LIST(wf_validation_finding) findings;
} wf_validation;

typedef struct wf_validation_tally {
  int functions, verdicts[WF_SOUNDNESS_COUNT], vacuous, padded;
  int obligations[WF_OBLIGATION_STATE_COUNT];
  int skipped, errors, failures; // compilations
  int outside_callers;
  const char *outside_callee; // one of theirs
} wf_validation_tally;

// The same obligation is broken in the same way, wherever that is.
bool wf_show_alike(const wf_function_fault *a, const wf_function_fault *b);
void wf_tally_compilation(const wf_compilation *compilation,
                          wf_validation_tally *tally);
wf_validation_tally wf_tally_validation(const wf_validation *validation);
int wf_count_findings(const wf_validation *validation, wf_standing standing);
// The file and line to show for a place: the source's, if there are any.
wf_fault_end wf_offending_end(wf_fault_place place);
const char *wf_validation_replay(wf_arena *arena,
                                 const wf_validation *validation,
                                 wf_fault_place place);

#endif
