// The parts of an llc command line.
#ifndef WF_LLC_FLAGS_H
#define WF_LLC_FLAGS_H

#include "base/file.h"
#include "isa/target.h"

// Splits as a shell would, but expands nothing. `text` may be NULL.
bool wf_split_words(wf_arena *arena, const char *text, wf_strings *words,
                    wf_error *error);
// "global-isel" for --global-isel=1, "O" for -O2, and "" for what is no flag.
const char *wf_flag_name(wf_arena *arena, const char *word);
// That of the last flag of this name; "" if it has none, and NULL if it is
// absent.
const char *wf_flag_value(wf_arena *arena, const wf_strings *flags,
                          const char *name);
// A test may come from anyone, so it cannot make llc load, read or write a
// file.
bool wf_flag_names_file(const char *name, const char *word);
// A flag replaces an earlier one of its name, since some releases refuse two.
// Features add up.
void wf_set_flag(wf_arena *arena, wf_strings *flags, const char *word);
void wf_add_target_flags(wf_arena *arena, const wf_target *target,
                         wf_strings *flags);
// Those of --llc-args, which may be NULL, and may not change the target.
bool wf_add_user_flags(wf_arena *arena, wf_strings *flags, const char *text,
                       wf_error *error);
// The same for a test's own, which may name no file.
bool wf_add_test_flags(wf_arena *arena, wf_strings *flags, const char *text,
                       wf_error *error);

#endif
