// Reads assembly a line at a time and hands over each function as it ends, so
// that memory is bounded by the largest function.
#ifndef WF_ISA_READER_H
#define WF_ISA_READER_H

#include "isa/sink.h"

typedef struct wf_assembly_reader wf_assembly_reader;

// Opcodes live in `lasting_arena`. With no `target`, the text must name one
// before its first instruction.
wf_assembly_reader *
wf_new_assembly_reader(wf_arena *lasting_arena, wf_arena *function_arena,
                       const char *path, const wf_target *target,
                       wf_function_sink *sink, void *context);
// Says, before the text, that a function has this name and, if it is a kernel,
// this descriptor. A listing's other symbols are then labels.
void wf_declare_function(wf_assembly_reader *reader,
                         const wf_function *function, uint64_t size);
// Says that a listing may show the function `name` as `alias`.
void wf_declare_alias(wf_assembly_reader *reader, const char *alias,
                      const char *name);
// Reads whole kernel descriptors before the text, whose lines are not counted.
bool wf_read_descriptors(wf_assembly_reader *reader, const char *text,
                         wf_error *error);
void wf_free_assembly_reader(wf_assembly_reader *reader);
// Any number of whole lines.
bool wf_read_assembly_lines(wf_assembly_reader *reader, const char *text,
                            wf_error *error);
int wf_assembly_line_count(const wf_assembly_reader *reader); // so far
bool wf_end_assembly(wf_assembly_reader *reader, wf_error *error);

#endif
