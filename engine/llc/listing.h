// Machine IR as a list of lines: that of a .mir file, or of what llc prints for
// -print-before.
#ifndef WF_LLC_LISTING_H
#define WF_LLC_LISTING_H

#include "graph/labels.h"

// Each part is a copy, and "" if it is absent.
typedef struct wf_listed_instruction {
  const char *opcode;   // in lower case: "global_load_dword_saddr"
  const char *operands; // the explicit ones, results first
  const char *memory;   // the memory operands, after "::"
  bool writes_exec;
  int line;
  wf_label label; // in a .mir file, its line
} wf_listed_instruction;

typedef struct wf_listed_block {
  int number;     // N of bb.N
  int first, end; // instructions
} wf_listed_block;

typedef struct wf_listing {
  const char *name;
  int line;
  WF_LIST(wf_listed_instruction) instructions;
  WF_LIST(wf_listed_block) blocks; // in layout order
  wf_label_list inlined;           // the calls that its labels pass through
} wf_listing;

// A function's part of a longer text.
typedef struct wf_listing_text {
  const char *name;
  const char *start, *end;
  int line;
  bool is_dump;
} wf_listing_text;

typedef WF_LIST(wf_listing_text) wf_listing_texts;

wf_listing_texts wf_split_dump(wf_arena *arena, const char *dump);
wf_listing_texts wf_split_mir(wf_arena *arena, const char *mir);
wf_listing wf_read_listing(wf_arena *arena, const wf_listing_text *text);

// The N of its operand %bb.N, or -1.
int wf_listed_target(const wf_listed_instruction *instruction);
// A bit for each address space that its memory operands name, or 0.
unsigned wf_listed_spaces(const wf_listed_instruction *instruction);
// Whether those are all private or constant.
bool wf_is_listed_unshared(const wf_listed_instruction *instruction);
// Whether they have this keyword, and not just a name like %ir.flat.load.
bool wf_listed_says(const wf_listed_instruction *instruction, const char *word);
// The `nth` of those that its memory operands name, or WF_PLAIN.
wf_ordering wf_listed_ordering(const wf_listed_instruction *instruction,
                               int nth);

// What a name says, in machine IR and in assembly alike.
wf_unit wf_memory_unit_named(const char *opcode); // or WF_UNIT_UNKNOWN
wf_verb wf_memory_verb_named(const char *opcode);
// Marks and their waits count as such.
bool wf_is_counter_wait_named(const char *opcode);

#endif
