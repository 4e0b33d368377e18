// The state of writing one function of IR. Private to this room.
#ifndef WF_KERNELS_WRITER_H
#define WF_KERNELS_WRITER_H

#include "base/random.h"
#include "base/text.h"
#include "kernels/phrases.h"

enum { WF_MOST_VARIABLES = 12, WF_GLOBAL_OBJECTS = 3, WF_MOST_ARRAYS = 12 };

typedef struct wf_ir_value {
  const char *type, *name;
} wf_ir_value;

// What each variable holds at one point. A variable keeps its type.
typedef struct wf_variables {
  wf_ir_value values[WF_MOST_VARIABLES];
} wf_variables;

typedef enum wf_convention {
  WF_CONVENTION_KERNEL,
  WF_CONVENTION_FUNCTION,
  WF_CONVENTION_PIXEL, // from here on, the triple is PAL's
  WF_CONVENTION_COMPUTE,
  WF_CONVENTION_GRAPHICS_FUNCTION,
} wf_convention;

// What a front end says of its pointers, all through one function.
typedef struct wf_ir_style {
  bool has_tbaa, has_scopes, has_noalias, has_volatile;
  int arrays; // in LDS
} wf_ir_style;

typedef struct wf_ir_writer {
  wf_arena *arena;
  wf_random *random;
  wf_convention convention;
  wf_ir_style style;
  wf_text *out; // the block being written
  wf_text entry, globals, metadata;
  wf_strings arguments, declared, later;
  wf_variables variables;
  int variable_count, names;
  bool spills;
  // Of the attributes that have been drawn, this one is given its next value.
  int attributes, twisted;
  // Of the phrase being written.
  const char *result_type, *data_type, *last;
  wf_ir_value pointer;
  int object; // that the pointer is into: a global, then an array; or -1
} wf_ir_writer;

// ---- values.c

int wf_type_bits(const char *type);
// Writes `%name = ...`, and returns the value.
wf_ir_value wf_write_value(wf_ir_writer *w, const char *type,
                           const char *format, ...) WF_PRINTF(3, 4);
// Adds a line to the module, unless it has it.
void wf_declare(wf_ir_writer *w, wf_text *part, const char *line);
// Returns its name.
const char *wf_take_argument(wf_ir_writer *w, const char *type,
                             const char *attributes, const char *name);
const char *wf_lane_number(wf_ir_writer *w);
const char *wf_uniform_number(wf_ir_writer *w);
// Where `value` is the narrower, the rest comes from `base`, which may be NULL.
wf_ir_value wf_convert_value(wf_ir_writer *w, wf_ir_value value,
                             const char *type, const char *base);
// Made from a variable.
wf_ir_value wf_pick_value(wf_ir_writer *w, const char *type);
void wf_assign_value(wf_ir_writer *w, wf_ir_value value);
int wf_draw_attribute(wf_ir_writer *w, int bound);

// ---- operands.c

// What $word stands for.
const char *wf_spell_word(wf_ir_writer *w, const char *word);

// ---- statement.c

// Returns the result, which has no type if there is none.
wf_ir_value wf_write_phrase(wf_ir_writer *w, const char *text);
// The type of its last result, or NULL.
const char *wf_phrase_type(wf_arena *arena, const char *text);

#endif
