// A command of the wavefence program. The file command_NAME.c defines
// `const wf_command wf_command_NAME`, and the build lists it.
#ifndef WF_CLI_COMMAND_H
#define WF_CLI_COMMAND_H

#include "pipeline/backend.h"
#include "pipeline/judging.h"

typedef enum wf_exit {
  WF_EXIT_SOUND = 0,
  WF_EXIT_FINDING = 1,
  WF_EXIT_BAD_INPUT = 2,
  WF_EXIT_INCONCLUSIVE = 3,
} wf_exit;

// Across files, 1 outranks 2, which outranks 3.
wf_exit wf_worse_exit(wf_exit a, wf_exit b);

typedef struct wf_option {
  const char *name;  // "--asm"
  const char *value; // "FILE", or NULL for a switch
  const char *help;
} wf_option;

// The command line, with the options that every command takes already checked.
typedef struct wf_invocation {
  wf_arena *arena;
  const char *program_path; // of this executable
  const char *const *words; // after the command's name; NULL ends them
  wf_strings files;
  wf_targets targets;         // --mcpu; empty if it was not given
  wf_backend_options backend; // --llc, --llc-args, --design
  wf_judge_options judge;     // --solver, --assume
  double seconds;             // --time; 0 if it was not given
  bool json, colour;
  wf_strings given; // each option's name, then its value
} wf_invocation;

// Groups of the common options.
enum {
  WF_OPTIONS_TARGETS = 1 << 0, // --mcpu
  WF_OPTIONS_LLC = 1 << 1,     // --llc, --llc-args, --llc-time
  WF_OPTIONS_DESIGN = 1 << 2,  // --design
  WF_OPTIONS_MODELS = 1 << 3,  // --solver, --assume
  WF_OPTIONS_TIME = 1 << 4,    // --time
};

typedef struct wf_command {
  const char *name;
  const char *operands; // "FILE..."
  const char *summary;  // one line
  const char *description;
  const wf_option *options; // its own; a NULL name ends them
  const char *examples;     // one command a line
  unsigned ignores; // common options with no effect here, left out of --help
  wf_exit (*run)(const wf_invocation *invocation);
} wf_command;

// The last value given ("" for a switch), or NULL.
const char *wf_option_text(const wf_invocation *invocation, const char *name);
// Leaves `value` alone if the option was not given. Prints its own complaint.
bool wf_option_number(const wf_invocation *invocation, const char *name,
                      uint64_t least, uint64_t most, uint64_t *value);
// --mcpu, or `fallback` in the same spelling.
wf_targets wf_targets_or(const wf_invocation *invocation, const char *fallback);
// --baseline and --baseline-args: an llc if `subject` is one, and else a
// design. All zeros if there is none.
bool wf_option_baseline(const wf_invocation *invocation,
                        const wf_backend_options *subject,
                        wf_backend_options *baseline, wf_error *error);
// Prints the message on standard error, and returns WF_EXIT_BAD_INPUT.
wf_exit wf_complain(const char *format, ...) WF_PRINTF(1, 2);
// The exit code, once standard output is written or has failed.
wf_exit wf_flush_output(wf_exit code);

#endif
