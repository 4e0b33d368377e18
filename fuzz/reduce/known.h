// Lists of known faults: those that a campaign is not to report again
// (--known), and the shipped one, which gives findings their names.
#ifndef WF_REDUCE_KNOWN_H
#define WF_REDUCE_KNOWN_H

#include "base/text.h"
#include "reduce/cause.h"

enum { WF_KNOWN_FORMAT = 2, WF_KNOWN_SIZE_LIMIT = 4 << 20 };

// An entry of the file gives one of these for each of its causes or faults.
typedef struct wf_known_entry {
  wf_cause cause; // its blame has the fault, and all that the entry says of it
  bool follows;   // it is one more fault of the entry before
  wf_targets targets;
  const char *test;   // its path
  const char *tested; // the signature that the test shows: its first cause's
  const char *note;   // or NULL
  const wf_program *program; // NULL if the test is of IR or MIR
  int line;
} wf_known_entry;

typedef WF_LIST(wf_known_entry) wf_known;

// The entries alone; `test` is as it was written.
bool wf_parse_known(wf_arena *arena, const char *path, const char *text,
                    wf_known *known, wf_error *error);
// Also reads each entry's litmus test, from the file's folder.
bool wf_read_known(wf_arena *arena, const char *path, wf_known *known,
                   wf_error *error);
// corpus/known.yaml as it was at build time, without its tests.
wf_known wf_shipped_known(wf_arena *arena);
// Gives the blame what the list says of its fault, on any target.
void wf_name_fault(const wf_known *known, wf_blame *blame);
// The same, where a missing step must also have the listed features.
void wf_name_cause(const wf_known *known, wf_cause *cause);
void wf_print_known(wf_text *text, const wf_known *known);
// Unless the entry has it.
void wf_add_known_target(wf_arena *arena, wf_known_entry *entry,
                         const wf_target *target);
// A processor stands for its family, in the same mode.
bool wf_known_on(const wf_known_entry *entry, const wf_target *target);

// A sentence on the releases that a list gave the fault, or NULL.
const char *wf_listed_releases(wf_arena *arena, const wf_blame *blame);

#endif
