// The text of a litmus test.
#ifndef WF_PROGRAM_LITMUS_H
#define WF_PROGRAM_LITMUS_H

#include "base/text.h"
#include "program/program.h"

enum { WF_LITMUS_FORMAT = 1, WF_LITMUS_SIZE_LIMIT = 1 << 20 };

// Reads the AMDGPU, herd C or OpenCL format, by the first word. The program is
// valid, or NULL.
wf_program *wf_read_litmus(wf_arena *arena, const char *path, const char *text,
                           wf_error *error);
wf_program *wf_read_litmus_file(wf_arena *arena, const char *path,
                                wf_error *error);
// In the AMDGPU format, with its version: `with format=1`.
void wf_print_litmus(wf_text *text, const wf_program *program);
void wf_print_statement(wf_text *text, const wf_program *program,
                        const wf_statement *statement);

#endif
