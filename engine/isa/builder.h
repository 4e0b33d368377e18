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
  // In a listing: the address of the last instruction, and the furthest that a
  // branch goes to.
  int64_t last_address, reach;
  const wf_opcode *last_code; // of the last instruction that is no padding
} wf_builder;

void wf_begin_function(wf_builder *builder);
bool wf_add_label(wf_builder *builder, wf_syntax *syntax, wf_isa_span name);
void wf_add_instruction(wf_builder *builder, wf_syntax *syntax,
                        wf_instruction instruction);
// `word` is the first of its encoding, or -1 if the listing does not show it.
void wf_add_listed_instruction(wf_builder *builder, wf_syntax *syntax,
                               wf_instruction instruction, int64_t address,
                               int64_t word);
// Whether it is what a listing shows between one function and the next.
bool wf_is_padding(const wf_instruction *instruction, int64_t word);
// True if no code that follows can be reached from the code so far.
bool wf_function_is_closed(const wf_builder *builder);
// True if a listing's code so far runs on, or branches, to `address` or beyond.
bool wf_function_reaches(const wf_builder *builder, int64_t address);
bool wf_end_function(wf_builder *builder, wf_syntax *syntax,
                     wf_instructions *instructions);

#endif
