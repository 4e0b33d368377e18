// Gathers the instructions of one function and ties its branches to its labels.
// Private to the reader.
#ifndef WF_ISA_BUILDER_H
#define WF_ISA_BUILDER_H

#include "isa/assembly.h"
#include "isa/statement.h"

typedef struct wf_builder {
  wf_arena *arena; // reset for each function
  wf_instructions instructions;
  WF_LIST(int64_t) addresses; // of each instruction in a listing, or -1
  wf_names label_numbers;
  WF_LIST(bool) defined; // for each label
  int awaited;           // labels that are referred to but not yet defined
  wf_names repeats;      // how often each label such as "1:" has been defined
  bool takes_addresses;  // of labels, so any later code may be reached
} wf_builder;

void wf_begin_function(wf_builder *builder);
bool wf_add_label(wf_builder *builder, wf_syntax *syntax, wf_isa_span name);
void wf_add_instruction(wf_builder *builder, wf_syntax *syntax,
                        wf_instruction instruction, int64_t address);
// True if no code that follows can be reached from the code so far.
bool wf_function_is_closed(const wf_builder *builder);
// True if the last instruction runs on into what follows.
bool wf_function_falls_through(const wf_builder *builder);
bool wf_end_function(wf_builder *builder, wf_syntax *syntax,
                     wf_instructions *instructions);

#endif
