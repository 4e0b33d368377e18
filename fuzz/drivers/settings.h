// What a libFuzzer or AFL++ process is to fuzz, and what it says back. Neither
// fuzzer has room for our options, so they come in the environment.
#ifndef WF_DRIVERS_SETTINGS_H
#define WF_DRIVERS_SETTINGS_H

#include "base/file.h"
#include "isa/target.h"

#define WF_SETTING_MCPU "WAVEFENCE_MCPU"         // the default is "all"
#define WF_SETTING_PROGRAMS "WAVEFENCE_PROGRAMS" // as --programs
#define WF_SETTING_LLC "WAVEFENCE_LLC"
#define WF_SETTING_LLC_ARGS "WAVEFENCE_LLC_ARGS"
#define WF_SETTING_LLC_TIME "WAVEFENCE_LLC_TIME"
#define WF_SETTING_LLVM "WAVEFENCE_LLVM" // the release to make programs for
// With llc, the files of this folder are compiled in batches as they are read.
#define WF_SETTING_CORPUS "WAVEFENCE_CORPUS"
#define WF_SETTING_DESIGN "WAVEFENCE_DESIGN"
#define WF_SETTING_ASSUME "WAVEFENCE_ASSUME"
#define WF_SETTING_SOLVER "WAVEFENCE_SOLVER"
#define WF_SETTING_SHARD "WAVEFENCE_SHARD"
#define WF_SETTING_SHARDS "WAVEFENCE_SHARDS"
// The descriptor of a socket to the campaign. With none, a fault aborts the
// process, as it does in any other fuzz target.
#define WF_SETTING_CHANNEL "WAVEFENCE_CHANNEL"
// A file for one job alone; see upcoming.h. Without it, AFL++ starts llc for
// each mutant.
#define WF_SETTING_UPCOMING "WAVEFENCE_UPCOMING"

// Bytes of litmus text, and of any text that follows a notice.
enum { WF_INPUT_LIMIT = 8192, WF_NOTICE_TEXT_LIMIT = 1 << 17 };

typedef struct wf_bytes {
  const uint8_t *data;
  size_t size;
} wf_bytes;

// One packet for each program that is judged. If it is not sound, its text
// follows. A kernel's starts with a line of llc's flags.
typedef struct wf_notice {
  uint64_t hash, features;
  int target;
  enum { WF_NOTICE_LITMUS, WF_NOTICE_IR, WF_NOTICE_MIR } language;
  bool vacuous, unsupported, from_mir;
} wf_notice;

// NULL if it is absent or empty.
const char *wf_setting(const char *name);
int wf_number_setting(const char *name, int fallback);
// Whether WF_SETTING_PROGRAMS asks for them. Kernels also need an llc.
bool wf_wants_litmus(void);
bool wf_wants_kernels(void);
bool wf_targets_setting(wf_arena *arena, wf_targets *targets, wf_error *error);

#endif
