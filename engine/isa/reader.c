// Splits assembly into comments, labels, directives and instructions, and
// decides where functions begin and end.
#include "isa/reader.h"

#include "isa/reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_INSTRUCTION = 20 }; // bytes

// What the comment of a listing's line says; -1 for what it does not.
typedef struct listed {
  int64_t address, word;
} listed;

// Labels alone are no function, and nor is the padding that a listing shows
// under the name of its section.
static bool has_code(const wf_function *function) {
  for (int i = 0; i < function->instructions.count; i++) {
    const wf_opcode *opcode = function->instructions.items[i].opcode;
    if (function->name[0] == '.' ? opcode->unit >= WF_UNIT_WAIT
                                 : opcode->unit != WF_UNIT_LABEL)
      return true;
  }
  return false;
}

// Whether the function was read to the end that its text or symbol states.
static bool is_whole(const wf_assembly_reader *reader) {
  const wf_instructions *code = &reader->builder.instructions;
  if (reader->function_end)
    return reader->builder.last_address + LONGEST_INSTRUCTION >=
           reader->function_end;
  const wf_instruction *last =
      code->count ? &code->items[code->count - 1] : NULL;
  return reader->function_sized ||
         (last && last->opcode->unit == WF_UNIT_LABEL &&
          wf_starts_with(last->operands[0].text, ".Lfunc_end"));
}

static bool end_function(wf_assembly_reader *reader) {
  if (!reader->function_name)
    return true;
  wf_function function = {
      .name = reader->function_name,
      .is_whole = is_whole(reader),
      .wave32 = wf_family_has(reader->target.family, WF_HAS_WAVE32)};
  reader->function_name = NULL;
  reader->in_inline_assembly = false;
  if (!wf_end_function(&reader->builder, &reader->syntax,
                       &function.instructions))
    return false;
  wf_apply_descriptor(reader, &function);
  if (has_code(&function))
    reader->sink(reader->context, &reader->target, &function);
  return true;
}

static bool begin_function(wf_assembly_reader *reader, wf_isa_span name) {
  if (!end_function(reader))
    return false;
  wf_begin_function(&reader->builder);
  reader->function_name =
      wf_copy_text(reader->syntax.arena, name.start, wf_span_length(name));
  reader->function_sized = false;
  reader->function_end = 0;
  reader->source_lines.shared = NULL;
  return true;
}

// Code before any label is a function too.
static bool ensure_function(wf_assembly_reader *reader) {
  return (reader->function_name && !reader->function_sized) ||
         begin_function(reader, wf_span_of("<unnamed>"));
}

static bool is_local_name(wf_isa_span name) {
  return wf_span_length(name) > 1 && name.start[0] == '.' &&
         name.start[1] == 'L';
}

static bool read_label(wf_assembly_reader *reader, wf_isa_span name) {
  if (reader->in_data)
    return true;
  if (is_local_name(name) || wf_is_digit(*name.start))
    return ensure_function(reader) &&
           wf_add_label(&reader->builder, &reader->syntax, name);
  bool declared =
      wf_find_name(&reader->declared, name.start, wf_span_length(name));
  if (declared || !reader->function_name || reader->function_sized ||
      wf_function_is_closed(&reader->builder)) {
    reader->source_lines.current.line = 0;
    return begin_function(reader, name);
  }
  return wf_add_label(&reader->builder, &reader->syntax, name);
}

// Whether a listing's code at `address` is another function's, though no
// symbol says so.
static bool is_past_function(const wf_assembly_reader *reader,
                             int64_t address) {
  if (reader->function_end)
    return address >= reader->function_end && reader->builder.reach < address &&
           !wf_function_reaches(&reader->builder, address);
  return wf_function_is_closed(&reader->builder);
}

static bool read_listed_instruction(wf_assembly_reader *reader,
                                    wf_isa_span text, listed at) {
  wf_instruction instruction;
  if (!ensure_function(reader))
    return false;
  if (is_past_function(reader, at.address)) {
    wf_isa_span rest = text;
    instruction.opcode = wf_intern_opcode(&reader->syntax, wf_take_name(&rest));
    if (wf_is_padding(&instruction, at.word))
      return true;
    char name[32];
    snprintf(name, sizeof name, ".code@0x%" PRIx64, (uint64_t)at.address);
    if (!begin_function(reader, wf_span_of(name)))
      return false;
  }
  // A listing shows data as instructions too, so there nonsense is no error.
  if (!wf_read_instruction(&reader->syntax, text, &instruction) &&
      !wf_read_instruction(&reader->syntax, wf_span_of(".long"), &instruction))
    return false;
  instruction.source =
      wf_current_source_line(&reader->source_lines, &reader->syntax);
  wf_add_listed_instruction(&reader->builder, &reader->syntax, instruction,
                            at.address, at.word);
  return true;
}

static bool read_instruction(wf_assembly_reader *reader, wf_isa_span text,
                             listed at) {
  if (!reader->target_known)
    return wf_syntax_error(&reader->syntax, text.start,
                           "no .amdgcn_target comes before this line; name the "
                           "processor with --mcpu");
  if (at.address >= 0)
    return read_listed_instruction(reader, text, at);
  wf_instruction instruction;
  if (!ensure_function(reader) ||
      !wf_read_instruction(&reader->syntax, text, &instruction))
    return false;
  instruction.inline_assembly = reader->in_inline_assembly;
  instruction.source =
      wf_current_source_line(&reader->source_lines, &reader->syntax);
  wf_add_instruction(&reader->builder, &reader->syntax, instruction);
  return true;
}

static bool read_statement(wf_assembly_reader *reader, wf_isa_span text,
                           listed at) {
  while (text.start < text.end) {
    wf_isa_span rest = text;
    wf_isa_span name = wf_take_symbol(&rest);
    char next =
        name.start < name.end && rest.start < rest.end ? *rest.start : (char)0;
    if (next == '=') {
      wf_set_symbol(reader, name, rest);
      return true;
    }
    if (next != ':' || (rest.start + 1 < rest.end && rest.start[1] == ':')) {
      bool is_code = *text.start != '.' || at.address >= 0;
      return (is_code || wf_read_directive(reader, name, rest, &is_code)) &&
             (!is_code || read_instruction(reader, text, at));
    }
    if (!read_label(reader, name))
      return false;
    text = wf_trim_span((wf_isa_span){rest.start + 1, rest.end});
  }
  return true;
}

static const char *skip_hexadecimal(wf_isa_span text, int64_t *value) {
  const char *at = text.start;
  for (*value = 0; at < text.end && at - text.start < 16; at++) {
    int letter = (*at | 32) - 'a';
    if (!wf_is_digit(*at) && (letter < 0 || letter > 5))
      break;
    *value = (*value & 0xffffffffffff) * 16 +
             (wf_is_digit(*at) ? *at - '0' : letter + 10);
  }
  return at;
}

// llvm-objdump ends an instruction with "// 000000001000: BF810000".
static listed read_listing_comment(wf_isa_span comment) {
  listed at;
  comment = wf_trim_span(comment);
  const char *end = skip_hexadecimal(comment, &at.address);
  if (end - comment.start < 12 || end == comment.end || *end != ':')
    return (listed){-1, -1};
  comment = wf_trim_span((wf_isa_span){end + 1, comment.end});
  if (skip_hexadecimal(comment, &at.word) - comment.start != 8)
    at.word = -1;
  return at;
}

// Hand-written code leaves its labels in the symbol table, so a listing shows
// them as it does functions.
static bool is_listed_label(const wf_assembly_reader *reader, wf_isa_span name,
                            int64_t address) {
  if (!reader->function_name ||
      (*reader->function_name == '.' && !reader->builder.last_code))
    return false;
  if (wf_map_count(&reader->declared.map))
    return !is_past_function(reader, address);
  // --symbolize-operands makes up the labels L0, L1 and so on.
  return (wf_span_length(name) > 1 && name.start[0] == 'L' &&
          wf_is_digit(name.start[1])) ||
         wf_function_reaches(&reader->builder, address);
}

// "0000000000001000 <name>:", with or without the address.
static bool read_listed_symbol(wf_assembly_reader *reader, wf_isa_span text) {
  wf_isa_span name = {
      (const char *)memchr(text.start, '<', wf_span_length(text)) + 1,
      text.end - 2};
  int64_t address = 0;
  if (skip_hexadecimal(text, &address) == text.start)
    address = reader->builder.last_address + 4;
  const char **meant =
      wf_map_find(&reader->aliases, name.start, wf_span_length(name));
  name = meant ? wf_span_of(*meant) : name;
  const wf_name *declared =
      wf_find_name(&reader->declared, name.start, wf_span_length(name));
  reader->in_listing = true;
  bool new_section = reader->new_section;
  reader->new_section = false;
  if (!declared && !new_section && is_listed_label(reader, name, address))
    return wf_add_label(&reader->builder, &reader->syntax, name);
  // With no sizes to go by, the next symbol shows that nothing is missing.
  reader->function_sized |= !wf_map_count(&reader->declared.map);
  reader->source_lines.current.line = 0;
  if (!begin_function(reader, name))
    return false;
  reader->function_end =
      declared && declared->value ? address + declared->value : 0;
  return true;
}

static bool is_listed_symbol(wf_isa_span text) {
  int64_t address = 0;
  if (wf_span_length(text) < 4 || text.end[-1] != ':' || text.end[-2] != '>')
    return false;
  wf_isa_span rest = {skip_hexadecimal(text, &address), text.end};
  return *wf_trim_span(rest).start == '<';
}

// A listing dumps an object among the code as "1f00: 01 00 00 00".
static bool is_listed_data(wf_isa_span line) {
  int64_t address = 0;
  const char *end = skip_hexadecimal(line, &address);
  return end > line.start && line.end - end > 3 && end[0] == ':' &&
         end[1] == ' ' &&
         skip_hexadecimal((wf_isa_span){end + 2, line.end}, &address) ==
             end + 4;
}

static bool read_listing_banner(wf_assembly_reader *reader, wf_isa_span line) {
  static const char section[] = "Disassembly of section";
  size_t length = wf_span_length(line);
  if (length >= sizeof section &&
      !memcmp(line.start, section, strlen(section))) {
    reader->new_section = true;
    return true;
  }
  if (reader->in_listing && (wf_span_is(line, "...") || is_listed_data(line)))
    return true;
  return (!reader->function_name || reader->in_listing) &&
         memmem(line.start, length, "file format elf",
                strlen("file format elf"));
}

// Blanks out /* */ comments in a copy of the line, which keeps its columns.
static wf_isa_span without_block_comments(wf_assembly_reader *reader,
                                          wf_isa_span line) {
  wf_text *copy = &reader->line_copy;
  copy->length = 0;
  wf_append_bytes(copy, line.start, wf_span_length(line));
  bool quoted = false;
  for (char *at = copy->data; *at; at++) {
    bool closes = reader->in_comment && at[0] == '*' && at[1] == '/';
    bool is_code = !reader->in_comment && !quoted;
    if (is_code && (at[0] == ';' || (at[0] == '/' && at[1] == '/')))
      break;
    if (closes || (is_code && at[0] == '/' && at[1] == '*')) {
      reader->in_comment = !closes;
      *at++ = ' ';
      *at = ' ';
    } else if (reader->in_comment) {
      *at = ' ';
    } else if (*at == '"') {
      quoted = !quoted;
    }
  }
  reader->syntax.line_start = copy->data;
  return (wf_isa_span){copy->data, copy->data + copy->length};
}

// Where the first comment of any kind starts, or the line's end.
static const char *find_comment(wf_isa_span line) {
  for (const char *at = line.start; at < line.end; at++) {
    while (line.end - at > 8 && memcmp(at, "        ", 8) == 0)
      at += 8; // Half of a listing is the blanks before its comments.
    if (*at == ';' ||
        (*at == '/' && at + 1 < line.end && (at[1] == '/' || at[1] == '*')))
      return at;
    const char *close =
        *at == '"' ? memchr(at + 1, '"', (size_t)(line.end - at - 1)) : NULL;
    at = close ? close : at;
  }
  return line.end;
}

static void read_comment(wf_assembly_reader *reader, wf_isa_span comment) {
  wf_instruction marker;
  if (wf_span_is(comment, ";#ASMSTART"))
    reader->in_inline_assembly = true;
  else if (wf_span_is(comment, ";#ASMEND"))
    reader->in_inline_assembly = false;
  else if (reader->in_listing)
    wf_read_listed_line(&reader->source_lines, &reader->syntax, comment);
  else if (reader->function_name && !reader->function_sized &&
           reader->target_known &&
           wf_read_marker(&reader->syntax, comment, &marker))
    wf_add_instruction(&reader->builder, &reader->syntax, marker);
}

static bool read_line(wf_assembly_reader *reader, const char *line,
                      size_t length) {
  reader->syntax.line++;
  reader->syntax.line_start = line;
  wf_isa_span whole = wf_trim_span((wf_isa_span){line, line + length});
  if (reader->skip_to) {
    wf_isa_span name = wf_take_name(&whole);
    if (wf_span_is(name, reader->skip_to) || wf_span_is(name, ".endmacro"))
      reader->skip_to = NULL;
    return true;
  }
  if (whole.start == whole.end || (*whole.start == '#' && !reader->in_comment))
    return true;
  const char *comment = find_comment(whole);
  if (reader->in_comment ||
      (comment < whole.end && *comment == '/' && comment[1] == '*')) {
    whole = wf_trim_span(
        without_block_comments(reader, (wf_isa_span){line, line + length}));
    comment = find_comment(whole);
  }
  wf_isa_span text = wf_trim_span((wf_isa_span){whole.start, comment});
  if (text.start == text.end) {
    if (comment < whole.end && *comment == ';')
      read_comment(reader, (wf_isa_span){comment + 1, whole.end});
    return true;
  }
  listed at = comment < whole.end && *comment == '/'
                  ? read_listing_comment((wf_isa_span){comment + 2, whole.end})
                  : (listed){-1, -1};
  if (at.address < 0 && read_listing_banner(reader, whole))
    return true;
  if (is_listed_symbol(text))
    return read_listed_symbol(reader, text);
  return read_statement(reader, text, at);
}

bool wf_read_assembly_lines(wf_assembly_reader *reader, const char *text,
                            wf_error *error) {
  reader->syntax.error = error;
  while (*text) {
    const char *end = strchrnul(text, '\n');
    if (!read_line(reader, text, (size_t)(end - text)))
      return false;
    text = end + (*end != 0);
  }
  return true;
}

bool wf_read_descriptors(wf_assembly_reader *reader, const char *text,
                         wf_error *error) {
  bool ok = wf_read_assembly_lines(reader, text, error);
  reader->syntax.line = 0;
  return ok;
}

int wf_assembly_line_count(const wf_assembly_reader *reader) {
  return reader->syntax.line;
}

bool wf_end_assembly(wf_assembly_reader *reader, wf_error *error) {
  reader->syntax.error = error;
  if (reader->skip_to)
    return wf_fail_at(error, reader->syntax.path, reader->skip_line, 0,
                      "this block has no %s", reader->skip_to);
  if (reader->in_comment || reader->in_descriptor)
    return wf_syntax_error(&reader->syntax, NULL, "the file ends inside %s",
                           reader->in_comment ? "a comment"
                                              : "a kernel descriptor");
  return end_function(reader);
}

wf_assembly_reader *
wf_new_assembly_reader(wf_arena *lasting_arena, wf_arena *function_arena,
                       const char *path, const wf_target *target,
                       wf_function_sink *sink, void *context) {
  wf_arena *scratch = wf_arena_new();
  wf_assembly_reader *reader = WF_NEW(scratch, wf_assembly_reader, 1);
  *reader = (wf_assembly_reader){.syntax = {.arena = function_arena,
                                            .lasting = lasting_arena,
                                            .scratch = scratch,
                                            .path = path},
                                 .builder = {.arena = wf_arena_new()},
                                 .sink = sink,
                                 .context = context,
                                 .target = target ? *target
                                                  : wf_family_target(WF_GFX6),
                                 .target_given = target != NULL,
                                 .target_known = target != NULL,
                                 .line_copy = {.arena = scratch}};
  reader->syntax.family = reader->target.family;
  return reader;
}

void wf_free_assembly_reader(wf_assembly_reader *reader) {
  wf_arena_free(reader->builder.arena);
  wf_arena_free(reader->syntax.scratch);
}

typedef struct collector {
  wf_arena *arena;
  wf_module *module;
} collector;

static void collect(void *context, const wf_target *target,
                    const wf_function *function) {
  (void)target;
  collector *into = context;
  *WF_PUSH(into->arena, &into->module->functions) = *function;
}

bool wf_read_assembly(wf_arena *arena, const char *path, const char *text,
                      const wf_target *target, wf_module *module,
                      wf_error *error) {
  *module = (wf_module){0};
  collector into = {arena, module};
  wf_assembly_reader *reader =
      wf_new_assembly_reader(arena, arena, path, target, collect, &into);
  bool ok = wf_read_assembly_lines(reader, text, error) &&
            wf_end_assembly(reader, error);
  if (ok && !reader->target_known)
    ok = wf_fail_at(error, path, 0, 0,
                    "no .amdgcn_target; name the processor with --mcpu");
  for (int i = 0; i < module->functions.count; i++)
    wf_apply_descriptor(reader, &module->functions.items[i]);
  module->target = reader->target;
  wf_free_assembly_reader(reader);
  return ok;
}
