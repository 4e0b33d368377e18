// A table from names to numbers, and the assembler's reserved words. Private to
// the reader and the printer.
#ifndef WF_ISA_NAMES_H
#define WF_ISA_NAMES_H

#include "base/map.h"
#include "isa/instruction.h"

typedef struct wf_name {
  int64_t value;
} wf_name;

// All zeros is empty.
typedef struct wf_names {
  wf_map map;
} wf_names;

const wf_name *wf_find_name(const wf_names *names, const char *text,
                            size_t length);
// Adds the name, or replaces its value.
void wf_set_name(wf_arena *arena, wf_names *names, const char *text,
                 size_t length, int64_t value);

typedef struct wf_named_register {
  const char *name;
  int number, width;
} wf_named_register;

typedef struct wf_user_sgpr_field {
  const char *name; // after ".amdhsa_"
  int width;
} wf_user_sgpr_field;

// Each ends with a row whose name is NULL. Bit N of `bits` is wf_bit_names[N].
extern const wf_named_register wf_named_registers[];
extern const char *const wf_bit_names[];
extern const char *const wf_scope_names[];
extern const wf_user_sgpr_field wf_user_sgpr_fields[];

static inline bool wf_is_digit(char c) {
  return c >= '0' && c <= '9';
}

static inline bool wf_is_name_character(char c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || wf_is_digit(c) || c == '_' ||
         c == '.' || c == '$' || (unsigned char)c >= 128;
}

#endif
