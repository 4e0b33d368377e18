// Functions of instructions, and their text: the reader and the printer.
#ifndef WF_ISA_ASSEMBLY_H
#define WF_ISA_ASSEMBLY_H

#include "base/text.h"
#include "isa/instruction.h"

// The .amdhsa_user_sgpr_* fields, in the order that they are laid out from s0.
enum {
  WF_USER_PRIVATE_SEGMENT_BUFFER = 1 << 0,
  WF_USER_DISPATCH_PTR = 1 << 1,
  WF_USER_QUEUE_PTR = 1 << 2,
  WF_USER_KERNARG_SEGMENT_PTR = 1 << 3,
  WF_USER_DISPATCH_ID = 1 << 4,
  WF_USER_FLAT_SCRATCH_INIT = 1 << 5,
  WF_USER_PRIVATE_SEGMENT_SIZE = 1 << 6,
};

// What a kernel descriptor says of the mode that its kernel runs in.
enum {
  WF_STATES_CU_MODE = 1 << 0,
  WF_STATES_WGP_MODE = 1 << 1,
  WF_STATES_TGSPLIT = 1 << 2,
  WF_STATES_NO_TGSPLIT = 1 << 3,
  WF_STATES_UNORDERED_RETURNS = 1 << 4, // .amdhsa_memory_ordered 0
};

typedef WF_LIST(wf_instruction) wf_instructions;

typedef struct wf_function {
  const char *name;
  wf_instructions instructions;
  bool is_kernel; // it has a descriptor
  bool wave32;
  bool has_workitem_y; // a kernel that is given more than the work-item's X
  unsigned user_sgprs, stated_modes;
  int lds_bytes;
  bool is_whole; // its text or its symbol says where it ends
  // From the metadata, which only `audit` reads; 0 if it does not say.
  int workgroup_size[3]; // .reqd_workgroup_size
  int workgroup_limit;   // .max_flat_workgroup_size
} wf_function;

// The code of one thread: its kernel first, then the functions that it calls.
typedef struct wf_code {
  wf_function *functions;
  int count;
} wf_code;

typedef struct wf_module {
  WF_LIST(wf_function) functions;
  wf_target target;
} wf_module;

enum { WF_ASSEMBLY_SIZE_LIMIT = 256 << 20 };

// Reads llc's output, hand-written assembly or llvm-objdump's listing. With no
// `target`, the text must name one. An unknown mnemonic is no error.
bool wf_read_assembly(wf_arena *arena, const char *path, const char *text,
                      const wf_target *target, wf_module *module,
                      wf_error *error);
// How the kernel's descriptor contradicts the target, or NULL if it does not.
const char *wf_descriptor_conflict(const wf_function *kernel,
                                   const wf_target *target);

// The function called `name` and all that it refers to. False if it is absent.
bool wf_extract_code(wf_arena *arena, const wf_module *module, const char *name,
                     wf_code *code);
// A deep copy, which outlives the arena of `code`.
wf_code wf_copy_code(wf_arena *arena, const wf_code *code);
// Ignores the names of functions and labels, and line numbers.
uint64_t wf_hash_code(const wf_code *code);
// The label that this instruction jumps to by a distance, as llc writes a long
// branch: "(.LBB0_2-.Lpost_getpc0)&4294967295". -1 for any other instruction.
int wf_far_target(const wf_instructions *code, int jump);

// One line, with no indent and no newline.
void wf_print_instruction(wf_text *text, const wf_instruction *instruction);
// A whole file that llvm-mc assembles and wf_read_assembly reads back. Thread
// N's kernel is named PN, whatever it was called.
void wf_print_assembly(wf_text *text, const wf_target *target,
                       const wf_code *threads, int thread_count);

#endif
