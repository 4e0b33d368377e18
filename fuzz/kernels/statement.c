// Writing a phrase, in the notation of phrases.inc. What it calls is declared
// from the call itself.
#include "kernels/writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LATER "$later"
#define CALLEE "$callee"

// The part of an instruction before " = ", or NULL.
static const char *type_before(wf_arena *arena, const char *text) {
  const char *sign = strstr(text, " = ");
  return sign ? wf_copy_text(arena, text, (size_t)(sign - text)) : NULL;
}

const char *wf_phrase_type(wf_arena *arena, const char *text) {
  const char *type = type_before(arena, text);
  return type && !strchr(type, '{') && !strchr(type, ';') ? type : NULL;
}

static const char *mangled(wf_arena *arena, const char *type) {
  if (*type == '<')
    return wf_format(arena, "v%ld%s", strtol(type + 1, NULL, 10),
                     mangled(arena, strrchr(type, ' ') + 1));
  return wf_format(arena, "%c%d", *type == 'i' ? 'i' : 'f', wf_type_bits(type));
}

static const char *uniform_value(wf_ir_writer *w) {
  if (wf_random_percent(w->random, 70))
    return wf_uniform_number(w);
  wf_declare(w, &w->globals, "declare i32 @llvm.amdgcn.readfirstlane(i32)");
  const char *operand = wf_pick_value(w, "i32").name;
  return wf_write_value(w, "i32", "call i32 @llvm.amdgcn.readfirstlane(i32 %s)",
                        operand)
      .name;
}

static void append_operand(wf_ir_writer *w, wf_text *line, const char *type) {
  bool bare = *type == '=';
  type += bare;
  type = *type == '$' ? w->result_type : type;
  wf_ir_value value = strcmp(type, "s") == 0
                          ? (wf_ir_value){"i32", uniform_value(w)}
                          : wf_pick_value(w, type);
  w->data_type = w->data_type ? w->data_type : value.type;
  wf_appendf(line, "%s%s%s", bare ? "" : value.type, bare ? "" : " ",
             value.name);
}

static void append_attribute(wf_ir_writer *w, wf_text *line,
                             const char *choices) {
  int count = 1;
  for (const char *at = choices; *at; at++)
    count += *at == '|';
  for (int skipped = wf_draw_attribute(w, count); skipped--;)
    choices = strchr(choices, '|') + 1;
  wf_append_bytes(line, choices, strcspn(choices, "|"));
}

static const char *fill_in(wf_ir_writer *w, const char *text) {
  wf_text line = {.arena = w->arena};
  for (const char *at = text; *at;) {
    size_t length = *at == '['   ? strcspn(at + 1, "]")
                    : *at == '`' ? strcspn(at + 1, "`")
                                 : strspn(at + 1, "abcdefghijklmnopqrstuvwxyz");
    const char *inside = wf_copy_text(w->arena, at + 1, length);
    if (*at == '[')
      append_operand(w, &line, inside);
    else if (*at == '`')
      append_attribute(w, &line, inside);
    else if (*at == '$' && length && !wf_starts_with(at, CALLEE))
      wf_append(&line, wf_spell_word(w, inside));
    else
      wf_append_bytes(&line, at, 1 + length);
    at += 1 + length + (*at == '[' || *at == '`');
  }
  return line.data;
}

// "(i32 %a, ptr addrspace(1) %b), ..." gives "(i32, ptr addrspace(1))".
static const char *parameters_of(wf_arena *arena, const char *arguments) {
  wf_text text = {.arena = arena};
  const char *start = arguments, *space = NULL;
  int depth = 0;
  for (const char *at = arguments; depth || at == arguments; at++) {
    depth += (*at == '(') - (*at == ')');
    space = *at == ' ' ? at : space;
    if (depth && *at != ',')
      continue;
    wf_append_bytes(&text, start, space ? (size_t)(space - start) : 1);
    start = at;
  }
  wf_append(&text, ")");
  return text.data;
}

static const char *intrinsic_call(wf_ir_writer *w, const char *line) {
  const char *type = wf_spell_word(w, "type");
  const char *open = strchr(line, '('), *wave = strchr(line, '~');
  const char *start = line + strspn(line, "@");
  const char *name =
      wf_format(w->arena, "@llvm.%s%.*s%s%.*s", line[1] == '@' ? "" : "amdgcn.",
                (int)((wave ? wave : open) - start), start,
                wave ? mangled(w->arena, w->data_type) : "",
                wave ? (int)(open - wave - 1) : 0, wave ? wave + 1 : "");
  wf_declare(w, &w->globals,
             wf_format(w->arena, "declare %s %s%s", type, name,
                       parameters_of(w->arena, open)));
  return wf_format(w->arena, "call %s %s%s", type, name, open);
}

static const char *outside_call(wf_ir_writer *w, const char *line) {
  const char *place = strstr(line, CALLEE), *open = place + strlen(CALLEE);
  const char *name = wf_random_percent(w->random, 25)
                         ? wf_take_argument(w, "ptr", "", "%callee")
                         : wf_format(w->arena, "@callee%d", w->names++);
  if (*name == '@')
    wf_declare(w, &w->globals,
               wf_format(w->arena, "declare %s%s %s%s",
                         wf_spell_word(w, "convention"),
                         wf_spell_word(w, "type"), name,
                         parameters_of(w->arena, open)));
  return wf_format(w->arena, "%.*s%s%s", (int)(place - line), line, name, open);
}

static wf_ir_value write_instruction(wf_ir_writer *w, const char *text) {
  const char *type = type_before(w->arena, text);
  text += type ? strlen(type) + strlen(" = ") : 0;
  type = type && *type == '$' ? w->result_type : type;
  w->result_type = w->data_type = type;
  const char *line = fill_in(w, text);
  line = *line == '@'           ? intrinsic_call(w, line)
         : strstr(line, CALLEE) ? outside_call(w, line)
                                : line;
  if (type)
    return wf_write_value(w, type, "%s", line);
  wf_appendf(w->out, "  %s\n", line);
  return (wf_ir_value){0};
}

wf_ir_value wf_write_phrase(wf_ir_writer *w, const char *text) {
  const char *later = strstr(text, LATER);
  if (later) {
    *WF_PUSH(w->arena, &w->later) = later + strlen(LATER);
    text = wf_copy_text(w->arena, text, (size_t)(later - text));
  }
  w->object = -1;
  for (const char *end; (end = strstr(text, "; ")); text = end + 2) {
    wf_ir_value value = write_instruction(
        w, wf_copy_text(w->arena, text, (size_t)(end - text)));
    w->last = value.name;
    if (value.type && !strstr(end, "$last"))
      wf_assign_value(w, value);
  }
  return write_instruction(w, text);
}
