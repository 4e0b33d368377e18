// The rules of a program that no one statement shows to be kept.
#ifndef WF_PROGRAM_VALIDATE_WAVES_H
#define WF_PROGRAM_VALIDATE_WAVES_H

#include "program/program.h"

// Each statement and block must already be valid.
bool wf_validate_waves(const wf_program *program, const char *path,
                       wf_error *error);

#endif
