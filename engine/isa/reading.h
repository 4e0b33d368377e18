// The state of a reader, shared by the parts that read lines and directives.
#ifndef WF_ISA_READING_H
#define WF_ISA_READING_H

#include "isa/builder.h"
#include "isa/sink.h"
#include "isa/source_lines.h"

typedef struct wf_assembly_reader {
  wf_syntax syntax;
  wf_builder builder;
  wf_function_sink *sink;
  void *context;
  wf_target target;
  bool target_given, target_known;
  const char *function_name; // of the open function, or NULL
  bool function_sized; // its .size has been seen; its descriptor may follow
  // In a listing: where its symbol says that it ends, or 0.
  int64_t function_end;
  bool in_data, in_comment, in_listing, in_inline_assembly;
  bool new_section;    // of a listing, which has shown no symbol of it yet
  const char *skip_to; // the directive that ends the block being skipped
  int skip_line;
  wf_names declared;    // the names that start functions, with their sizes or 0
  wf_map aliases;       // from other names of those addresses
  wf_names descriptors; // indices into `kernels`
  WF_LIST(wf_function) kernels;
  bool in_descriptor;
  wf_source_lines source_lines;
  wf_text line_copy;
} wf_assembly_reader;

// The directive that ends the block which `name` opens, if that holds no code.
const char *wf_end_of_block(wf_isa_span name);
// Whether the directive makes or chooses lines, as only an assembler can.
bool wf_directive_expands(wf_isa_span name);
// Whether the directive puts bytes that are no padding into its section.
bool wf_directive_emits(wf_isa_span name, wf_isa_span rest);

// Acts on a directive. One that hides code is left to the caller, which is told
// by `hides_code`.
bool wf_read_directive(wf_assembly_reader *reader, wf_isa_span name,
                       wf_isa_span rest, bool *hides_code);
// `rest` starts with the ',' or '=' before the value.
void wf_set_symbol(wf_assembly_reader *reader, wf_isa_span name,
                   wf_isa_span rest);
// Gives the function what its kernel descriptor said, if there has been one.
void wf_apply_descriptor(const wf_assembly_reader *reader,
                         wf_function *function);

#endif
