// Values pass between variables by casts and moves of elements, most of which
// cost no instruction, so a result is first used where a phrase uses it.
#include "kernels/writer.h"

#include "reports/prose.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *element_of(wf_arena *arena, const char *type) {
  if (*type != '<')
    return type;
  const char *start = strrchr(type, ' ') + 1;
  return wf_copy_text(arena, start, strcspn(start, ">"));
}

int wf_type_bits(const char *type) {
  if (*type == '<')
    return (int)strtol(type + 1, NULL, 10) *
           wf_type_bits(strrchr(type, ' ') + 1);
  return *type == 'i'   ? (int)strtol(type + 1, NULL, 10)
         : *type == 'h' ? 16
         : *type == 'd' ? 64
                        : 32;
}

wf_ir_value wf_write_value(wf_ir_writer *w, const char *type,
                           const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *line = NULL;
  int length = vasprintf(&line, format, arguments);
  va_end(arguments);
  wf_ir_value value = {type, wf_format(w->arena, "%%v%d", w->names++)};
  wf_appendf(w->out, "  %s = %s\n", value.name, length < 0 ? "" : line);
  free(line);
  return value;
}

static bool is_new(wf_ir_writer *w, const char *line) {
  if (wf_has_word(&w->declared, line))
    return false;
  *WF_PUSH(w->arena, &w->declared) = line;
  return true;
}

void wf_declare(wf_ir_writer *w, wf_text *part, const char *line) {
  if (is_new(w, line))
    wf_appendf(part, "%s\n", line);
}

const char *wf_take_argument(wf_ir_writer *w, const char *type,
                             const char *attributes, const char *name) {
  bool in_sgprs =
      w->convention >= WF_CONVENTION_PIXEL && strcmp(name, "%lane") != 0;
  if (is_new(w, name))
    *WF_PUSH(w->arena, &w->arguments) =
        wf_format(w->arena, "%s %s%s%s", type, in_sgprs ? "inreg " : "",
                  attributes, name);
  return name;
}

const char *wf_lane_number(wf_ir_writer *w) {
  if (w->convention != WF_CONVENTION_KERNEL)
    return wf_take_argument(w, "i32", "", "%lane");
  wf_declare(w, &w->globals, "declare i32 @llvm.amdgcn.workitem.id.x()");
  wf_declare(w, &w->entry, "  %lane = call i32 @llvm.amdgcn.workitem.id.x()");
  return "%lane";
}

// A function's arguments are all divergent.
const char *wf_uniform_number(wf_ir_writer *w) {
  if (w->convention != WF_CONVENTION_FUNCTION)
    return wf_take_argument(w, "i32", "", "%uniform");
  wf_declare(w, &w->globals, "declare i32 @llvm.amdgcn.workgroup.id.x()");
  wf_declare(w, &w->entry,
             "  %uniform = call i32 @llvm.amdgcn.workgroup.id.x()");
  return "%uniform";
}

int wf_draw_attribute(wf_ir_writer *w, int bound) {
  return (wf_random_below(w->random, bound) + (w->attributes++ == w->twisted)) %
         bound;
}

static wf_ir_value cast(wf_ir_writer *w, const char *how, wf_ir_value value,
                        const char *type) {
  return strcmp(value.type, type) == 0
             ? value
             : wf_write_value(w, type, "%s %s %s to %s", how, value.type,
                              value.name, type);
}

// The type as a vector of elements of that width.
static const char *as_pieces(wf_ir_writer *w, const char *type, int width) {
  return wf_type_bits(element_of(w->arena, type)) == width
             ? type
             : wf_format(w->arena, "<%d x i%d>", wf_type_bits(type) / width,
                         width);
}

wf_ir_value wf_convert_value(wf_ir_writer *w, wf_ir_value value,
                             const char *type, const char *base) {
  int from = wf_type_bits(value.type), to = wf_type_bits(type);
  if (from == to)
    return cast(w, "bitcast", value, type);
  if (from < 16 ||
      (from == 16 && to == 32 && wf_random_percent(w->random, 40))) {
    const char *how = wf_random_percent(w->random, 70) ? "zext" : "sext";
    bool whole = from == 16 || (to > 16 && wf_random_percent(w->random, 60));
    value = from == 16 ? cast(w, "bitcast", value, "i16") : value;
    return wf_convert_value(w, cast(w, how, value, whole ? "i32" : "i16"), type,
                            base);
  }
  if (to < 16) {
    value = wf_convert_value(w, value, from == 16 ? "i16" : "i32", NULL);
    return to > 1 ? cast(w, "trunc", value, type)
                  : wf_write_value(w, type, "icmp sgt %s %s, 7", value.type,
                                   value.name);
  }
  int width = from == 16 || to == 16 ? 16 : 32;
  if (from > width) {
    value = cast(w, "bitcast", value, as_pieces(w, value.type, width));
    value = wf_write_value(
        w, element_of(w->arena, value.type), "extractelement %s %s, i32 %d",
        value.type, value.name, wf_random_below(w->random, from / width));
  }
  if (to > width) {
    const char *pieces = as_pieces(w, type, width);
    value = cast(w, "bitcast", value, element_of(w->arena, pieces));
    base = base ? cast(w, "bitcast", (wf_ir_value){type, base}, pieces).name
                : "zeroinitializer";
    value = wf_write_value(w, pieces, "insertelement %s %s, %s %s, i32 %d",
                           pieces, base, value.type, value.name,
                           wf_random_below(w->random, to / width));
  }
  return cast(w, "bitcast", value, type);
}

// Mostly one of that type, if there is any.
static wf_ir_value *pick_variable(wf_ir_writer *w, const char *type) {
  int first = wf_random_below(w->random, w->variable_count);
  int tries = wf_random_percent(w->random, 80) ? w->variable_count : 0;
  for (int i = 0; i < tries; i++) {
    wf_ir_value *each = &w->variables.values[(first + i) % w->variable_count];
    if (strcmp(each->type, type) == 0)
      return each;
  }
  return &w->variables.values[first];
}

// A use waits for a result, so many operands leave the variables alone.
wf_ir_value wf_pick_value(wf_ir_writer *w, const char *type) {
  wf_ir_value value = wf_random_percent(w->random, 45)
                          ? (wf_ir_value){"i32", wf_lane_number(w)}
                          : *pick_variable(w, type);
  return wf_convert_value(w, value, type, NULL);
}

void wf_assign_value(wf_ir_writer *w, wf_ir_value value) {
  if (*value.type != '{') {
    wf_ir_value *variable = pick_variable(w, value.type);
    *variable = wf_convert_value(w, value, variable->type, variable->name);
    return;
  }
  int index = 0;
  for (const char *at = value.type; *at != '}'; index++) {
    at += 2;
    size_t length = strcspn(at, ",}");
    const char *member =
        wf_copy_text(w->arena, at, length - (at[length] == '}'));
    at += length;
    if (!index || wf_random_percent(w->random, 50))
      wf_assign_value(w, wf_write_value(w, member, "extractvalue %s %s, %d",
                                        value.type, value.name, index));
  }
}
