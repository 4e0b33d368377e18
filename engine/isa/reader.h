// Reads assembly a line at a time and hands over each function as it ends, so
// that memory is bounded by the largest function.
#ifndef WF_ISA_READER_H
#define WF_ISA_READER_H

#include "isa/assembly.h"

typedef struct wf_assembly_reader wf_assembly_reader;

// The function lives in the reader's `function_arena`, which the sink may
// reset. It has only what a descriptor that came before its end said.
typedef void wf_function_sink(void *context, const wf_target *target,
                              const wf_function *function);

// Opcodes live in `lasting_arena`. With no `target`, the text must name one
// before its first instruction.
wf_assembly_reader *
wf_new_assembly_reader(wf_arena *lasting_arena, wf_arena *function_arena,
                       const char *path, const wf_target *target,
                       wf_function_sink *sink, void *context);
void wf_free_assembly_reader(wf_assembly_reader *reader);
// `line` is without its newline.
bool wf_read_assembly_line(wf_assembly_reader *reader, const char *line,
                           size_t length, wf_error *error);
bool wf_end_assembly(wf_assembly_reader *reader, wf_error *error);

// The processor of a triple such as "amdgcn-amd-amdhsa--gfx90a:xnack-".
bool wf_parse_target_id(const char *id, wf_target *target, wf_error *error);

#endif
