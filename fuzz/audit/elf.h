// What a listing does not say about a code object: its processor, its
// functions and its kernel descriptors. Private to the audit.
#ifndef WF_AUDIT_ELF_H
#define WF_AUDIT_ELF_H

#include "audit/extent.h"
#include "audit/metadata.h"
#include "isa/assembly.h"

// A symbol in code, or a kernel's descriptor.
typedef struct wf_code_symbol {
  wf_function function; // with no instructions
  uint64_t size;
  // The function that a listing means by it, if that has another name.
  const char *alias_of;
} wf_code_symbol;

typedef struct wf_code_section {
  uint64_t address, offset, size;
} wf_code_section;

typedef struct wf_code_object {
  wf_extent extent; // all of it
  unsigned machine; // EF_AMDGPU_MACH
  bool linked;      // its sections have addresses of their own
  bool tgsplit;
  bool has_lines; // of debug information
  WF_LIST(wf_code_symbol) symbols;
  WF_LIST(uint64_t) addresses;       // of the functions, sorted
  WF_LIST(wf_code_section) sections; // those with code
  wf_workgroups workgroups;
} wf_code_object;

// Whether a 64-bit AMDGPU ELF header is at `offset`.
bool wf_is_code_object(wf_extent file, uint64_t offset);
// False for a 64-bit ELF file, of any machine, that ends before its sections.
bool wf_elf_is_whole(wf_extent file);
// `offset` is that of its header. False if it is cut short or damaged.
bool wf_read_code_object(wf_arena *arena, const char *path, wf_extent file,
                         uint64_t offset, wf_code_object *object,
                         wf_error *error);
bool wf_fail_damaged(wf_error *error, const char *path, uint64_t offset);

#endif
