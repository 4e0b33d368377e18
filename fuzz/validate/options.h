// What `validate` is asked to do.
#ifndef WF_VALIDATE_OPTIONS_H
#define WF_VALIDATE_OPTIONS_H

#include "base/language.h"
#include "ir/library.h"
#include "judge/judge.h"
#include "llc/compiler.h"

enum { WF_VALIDATE_SIZE_LIMIT = 256 << 20 };

typedef struct wf_validate_options {
  wf_strings paths;   // files and folders
  wf_targets targets; // or none, for those that each file names
  wf_llc llc;
  const wf_llc *baseline;                    // or NULL
  const char *llc_args, *clang, *clang_args; // or NULL
  const char *function;                      // the only one to judge, or NULL
  const wf_llvm *llvm;
  wf_judge_options judge;
  int jobs;
  bool brief; // only the faults' signatures are wanted
} wf_validate_options;

#endif
