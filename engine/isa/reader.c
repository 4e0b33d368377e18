// Splits assembly into comments, labels, directives and instructions, and
// decides where functions begin and end.
#include "isa/reader.h"

#include "isa/builder.h"
#include "isa/expression.h"

#include <stdlib.h>
#include <string.h>

struct wf_assembly_reader {
  wf_syntax syntax;
  wf_builder builder;
  wf_function_sink *sink;
  void *context;
  wf_target target;
  bool target_given, target_known;
  const char *function_name; // of the open function, or NULL
  bool function_declared;    // its end is the next declared name, or its .size
  bool function_sized; // its .size has been seen; its descriptor may follow
  bool in_data, in_comment, in_listing, in_inline_assembly;
  const char *skip_to; // the directive that ends the block being skipped
  int skip_line;
  wf_names declared;    // the names that start functions
  wf_names descriptors; // indices into `kernels`
  WF_LIST(wf_function) kernels;
  bool in_descriptor;
  wf_text line_copy;
};

bool wf_parse_target_id(const char *id, wf_target *target, wf_error *error) {
  // The processor follows the architecture, vendor, system and environment.
  const char *processor = strstr(id, "-gfx");
  const char *gap = strstr(id, "--");
  return wf_parse_target(processor ? processor + 1
                         : gap     ? gap + 2
                                   : id,
                         target, error);
}

static void describe(const wf_assembly_reader *reader, wf_function *function) {
  const wf_name *known = wf_find_name(&reader->descriptors, function->name,
                                      strlen(function->name));
  if (!known)
    return;
  const wf_function *kernel = &reader->kernels.items[known->value];
  function->is_kernel = true;
  function->wave32 = kernel->wave32;
  function->has_workitem_y = kernel->has_workitem_y;
  function->user_sgprs = kernel->user_sgprs;
  function->lds_bytes = kernel->lds_bytes;
}

// Labels alone are no function, and nor is the padding that a listing shows
// under the name of its section.
static bool has_code(const wf_function *function) {
  for (int i = 0; i < function->instructions.count; i++) {
    const wf_opcode *opcode = function->instructions.items[i].opcode;
    bool pads = opcode->unit < WF_UNIT_CONTROL || strcmp(opcode->name, "s_nop") == 0 || strcmp(opcode->name, "s_code_end") == 0;
    if (function->name[0] == '.' ? !pads : opcode->unit != WF_UNIT_LABEL)
      return true;
  }
  return false;
}

static bool end_function(wf_assembly_reader *reader) {
  if (!reader->function_name)
    return true;
  wf_function function = {.name = reader->function_name,
                          .wave32 = reader->target.family >= WF_GFX10};
  reader->function_name = NULL;
  if (!wf_end_function(&reader->builder, &reader->syntax,
                       &function.instructions))
    return false;
  describe(reader, &function);
  if (has_code(&function))
    reader->sink(reader->context, &reader->target, &function);
  return true;
}

static bool begin_function(wf_assembly_reader *reader, wf_span name,
                           bool declared) {
  if (!end_function(reader))
    return false;
  wf_begin_function(&reader->builder);
  reader->function_name =
      wf_copy_text(reader->syntax.arena, name.start, wf_span_length(name));
  reader->function_declared = declared;
  reader->function_sized = false;
  return true;
}

// Code before any label is a function too.
static bool ensure_function(wf_assembly_reader *reader) {
  static const char name[] = "<unnamed>";
  return (reader->function_name && !reader->function_sized) ||
         begin_function(reader, (wf_span){name, strchr(name, 0)}, false);
}

static bool is_local_name(wf_span name) {
  return wf_span_length(name) > 1 && name.start[0] == '.' &&
         name.start[1] == 'L';
}

static bool read_label(wf_assembly_reader *reader, wf_span name) {
  if (reader->in_data || wf_is_digit(*name.start))
    return true;
  if (is_local_name(name))
    return ensure_function(reader) &&
           wf_add_label(&reader->builder, &reader->syntax, name);
  bool declared =
      wf_find_name(&reader->declared, name.start, wf_span_length(name));
  if (declared || !reader->function_name || reader->function_sized ||
      (!reader->function_declared && wf_function_is_closed(&reader->builder)))
    return begin_function(reader, name, declared);
  return wf_add_label(&reader->builder, &reader->syntax, name);
}

static wf_span take_symbol(wf_span *rest) {
  const char *close = NULL;
  if (rest->start < rest->end && *rest->start == '"')
    close = memchr(rest->start + 1, '"', wf_span_length(*rest) - 1);
  if (!close)
    return wf_take_name(rest);
  wf_span name = {rest->start + 1, close};
  *rest = wf_trim_span((wf_span){close + 1, rest->end});
  return name;
}

static bool read_target(wf_assembly_reader *reader, wf_span rest) {
  if (reader->target_known)
    return true;
  wf_span id = take_symbol(&rest);
  wf_error error;
  if (!wf_parse_target_id(
          wf_copy_text(reader->syntax.scratch, id.start, wf_span_length(id)),
          &reader->target, &error))
    return wf_syntax_error(&reader->syntax, id.start, "%s", error.message);
  reader->target_known = true;
  reader->syntax.family = reader->target.family;
  return true;
}

static bool evaluate(wf_assembly_reader *reader, wf_span text, int64_t *value) {
  return wf_evaluate_expression(&reader->syntax.symbols, text.start, text.end,
                                value);
}

// `rest` starts with the ',' or '=' before the value.
static void set_symbol(wf_assembly_reader *reader, wf_span name, wf_span rest) {
  int64_t value = 0;
  // llc gives every function a dozen symbols such as "f.num_vgpr".
  if (rest.start == rest.end || name.start == name.end ||
      memchr(name.start + 1, '.', wf_span_length(name) - 1))
    return;
  if (evaluate(reader, (wf_span){rest.start + 1, rest.end}, &value))
    wf_set_name(reader->syntax.scratch, &reader->syntax.symbols, name.start,
                wf_span_length(name), value);
}

static void declare(wf_assembly_reader *reader, wf_span name) {
  wf_set_name(reader->syntax.scratch, &reader->declared, name.start,
              wf_span_length(name), 0);
}

static void add_descriptor(wf_assembly_reader *reader, wf_span name,
                           wf_function kernel) {
  declare(reader, name);
  wf_set_name(reader->syntax.scratch, &reader->descriptors, name.start,
              wf_span_length(name), reader->kernels.count);
  *WF_PUSH(reader->syntax.scratch, &reader->kernels) = kernel;
}

void wf_declare_function(wf_assembly_reader *reader,
                         const wf_function *function) {
  wf_span name = {function->name, strchr(function->name, 0)};
  if (function->is_kernel)
    add_descriptor(reader, name, *function);
  else
    declare(reader, name);
}

static void read_descriptor_field(wf_assembly_reader *reader, wf_span name,
                                  wf_span rest) {
  wf_function *kernel = &reader->kernels.items[reader->kernels.count - 1];
  wf_target *target = &reader->target;
  int64_t value = 0;
  if (wf_span_is(name, ".end_amdhsa_kernel"))
    reader->in_descriptor = false;
  if (wf_span_length(name) < sizeof ".amdhsa_" ||
      !evaluate(reader, rest, &value))
    return;
  name.start += strlen(".amdhsa_");
  for (int i = 0; wf_user_sgpr_fields[i].name; i++)
    if (value && wf_span_is(name, wf_user_sgpr_fields[i].name))
      kernel->user_sgprs |= 1U << i;
  if (wf_span_is(name, "wavefront_size32")) {
    kernel->wave32 = value != 0;
  } else if (wf_span_is(name, "system_vgpr_workitem_id")) {
    kernel->has_workitem_y = value != 0;
  } else if (wf_span_is(name, "group_segment_fixed_size")) {
    kernel->lds_bytes = (int)value;
  } else if (!reader->target_given && wf_span_is(name, "tg_split")) {
    target->tgsplit = value && wf_family_has_tgsplit(target->family);
    wf_name_target(target);
  } else if (!reader->target_given &&
             wf_span_is(name, "workgroup_processor_mode")) {
    target->cumode = !value && wf_family_has_cumode(target->family);
    wf_name_target(target);
  }
}

static bool read_instruction(wf_assembly_reader *reader, wf_span text,
                             int64_t address) {
  if (!reader->target_known)
    return wf_syntax_error(&reader->syntax, text.start,
                           "no .amdgcn_target comes before this line; name the "
                           "processor with --mcpu");
  wf_instruction instruction;
  if (!ensure_function(reader) ||
      !wf_read_instruction(&reader->syntax, text, &instruction))
    return false;
  instruction.inline_assembly = reader->in_inline_assembly;
  instruction.address = address < 0 ? 0 : (uint32_t)address;
  wf_add_instruction(&reader->builder, &reader->syntax, instruction, address);
  return true;
}

static bool span_is_any(wf_span span, const char *const *words) {
  for (; *words; words++)
    if (wf_span_is(span, *words))
      return true;
  return false;
}

static bool skip_block(wf_assembly_reader *reader, wf_span name) {
  static const char *const blocks[][2] = {
      {".amdgpu_metadata", ".end_amdgpu_metadata"},
      {".amdgpu_pal_metadata", ".end_amdgpu_pal_metadata"},
      {".amd_amdgpu_hsa_metadata", ".end_amd_amdgpu_hsa_metadata"},
      {".amd_kernel_code_t", ".end_amd_kernel_code_t"},
      {".macro", ".endm"},
  };
  for (int i = 0; i < WF_COUNT(blocks); i++)
    if (wf_span_is(name, blocks[i][0])) {
      reader->skip_to = blocks[i][1];
      reader->skip_line = reader->syntax.line;
      return true;
    }
  return false;
}

// Directives that put code into a function, or choose it. They are kept as
// unknown instructions, so that nothing is concluded from half of the code.
static const char *const code_directives[] = {
    ".long",  ".int",   ".word",  ".quad",    ".byte",   ".short",
    ".4byte", ".8byte", ".2byte", ".inst",    ".rept",   ".rep",
    ".irp",   ".irpc",  ".if",    ".ifdef",   ".ifndef", ".ifeq",
    ".ifne",  ".ifc",   ".ifnc",  ".ifb",     ".ifnb",   ".ifgt",
    ".iflt",  ".ifge",  ".ifle",  ".include", ".incbin", NULL};

static bool read_directive(wf_assembly_reader *reader, wf_span name,
                           wf_span rest, int64_t address) {
  static const char *const assignments[] = {".set", ".equ", ".equiv", NULL};
  static const char *const data_sections[] = {".data", ".rodata", ".bss", NULL};
  if (reader->in_descriptor) {
    read_descriptor_field(reader, name, rest);
  } else if (span_is_any(name, assignments)) {
    wf_span symbol = take_symbol(&rest);
    set_symbol(reader, symbol, rest);
  } else if (wf_span_is(name, ".section")) {
    wf_span section = take_symbol(&rest);
    reader->in_data =
        !memmem(section.start, wf_span_length(section), "text", 4) &&
        !memmem(rest.start, wf_span_length(rest), "\"ax", 3);
  } else if (wf_span_is(name, ".text") || span_is_any(name, data_sections)) {
    reader->in_data = !wf_span_is(name, ".text");
  } else if (wf_span_is(name, ".type") || wf_span_is(name, ".globl") ||
             wf_span_is(name, ".global")) {
    declare(reader, take_symbol(&rest));
  } else if (wf_span_is(name, ".size")) {
    if (reader->function_name &&
        wf_span_is(take_symbol(&rest), reader->function_name))
      reader->function_sized = true;
  } else if (wf_span_is(name, ".amdhsa_kernel")) {
    add_descriptor(reader, take_symbol(&rest),
                   (wf_function){.wave32 = reader->target.family >= WF_GFX10});
    reader->in_descriptor = true;
  } else if (wf_span_is(name, ".amdgcn_target") ||
             wf_span_is(name, ".amd_amdgpu_isa")) {
    return read_target(reader, rest);
  } else if (!skip_block(reader, name) && !reader->in_data &&
             reader->function_name && !reader->function_sized &&
             span_is_any(name, code_directives)) {
    return read_instruction(reader, (wf_span){name.start, rest.end}, address);
  }
  return true;
}

static bool read_statement(wf_assembly_reader *reader, wf_span text,
                           int64_t address) {
  while (text.start < text.end) {
    wf_span rest = text;
    wf_span name = take_symbol(&rest);
    char next =
        name.start < name.end && rest.start < rest.end ? *rest.start : (char)0;
    if (next == '=') {
      set_symbol(reader, name, rest);
      return true;
    }
    if (next != ':' || (rest.start + 1 < rest.end && rest.start[1] == ':'))
      return *text.start == '.' ? read_directive(reader, name, rest, address)
                                : read_instruction(reader, text, address);
    if (!read_label(reader, name))
      return false;
    text = wf_trim_span((wf_span){rest.start + 1, rest.end});
  }
  return true;
}

static const char *skip_hexadecimal(wf_span text, int64_t *value) {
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
static int64_t listed_address(wf_span comment) {
  int64_t address = 0;
  comment = wf_trim_span(comment);
  const char *end = skip_hexadecimal(comment, &address);
  return end - comment.start >= 12 && end < comment.end && *end == ':' ? address
                                                                       : -1;
}

// "0000000000001000 <name>:", with or without the address. --symbolize-operands
// calls its labels L0, L1 and so on.
static bool read_listed_symbol(wf_assembly_reader *reader, wf_span text) {
  wf_span name = {(const char *)memchr(text.start, '<', wf_span_length(text)) +
                      1,
                  text.end - 2};
  bool made_up = wf_span_length(name) > 1 && name.start[0] == 'L' &&
                 wf_is_digit(name.start[1]);
  // Hand-written code leaves its labels in the symbol table, and the listing
  // then names them in its branches.
  bool is_label =
      reader->declared.count
          ? !wf_find_name(&reader->declared, name.start, wf_span_length(name))
          : made_up || reader->builder.awaited > 0 ||
                wf_function_falls_through(&reader->builder);
  is_label = is_label && reader->function_name && *reader->function_name != '.';
  reader->in_listing = true;
  return is_label ? wf_add_label(&reader->builder, &reader->syntax, name)
                  : begin_function(reader, name, true);
}

static bool is_listed_symbol(wf_span text) {
  int64_t address = 0;
  if (wf_span_length(text) < 4 || text.end[-1] != ':' || text.end[-2] != '>')
    return false;
  wf_span rest = {skip_hexadecimal(text, &address), text.end};
  return *wf_trim_span(rest).start == '<';
}

static bool is_listing_banner(const wf_assembly_reader *reader, wf_span line) {
  static const char section[] = "Disassembly of section";
  size_t length = wf_span_length(line);
  if (length >= sizeof section && !memcmp(line.start, section, strlen(section)))
    return true;
  if (reader->in_listing && wf_span_is(line, "..."))
    return true;
  return (!reader->function_name || reader->in_listing) &&
         memmem(line.start, length, "file format elf",
                strlen("file format elf"));
}

// Blanks out /* */ comments in a copy of the line, which keeps its columns.
static wf_span without_block_comments(wf_assembly_reader *reader,
                                      wf_span line) {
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
  return (wf_span){copy->data, copy->data + copy->length};
}

// Where the first comment of any kind starts, or the line's end.
static const char *find_comment(wf_span line) {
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

static void read_comment(wf_assembly_reader *reader, wf_span comment) {
  wf_instruction marker;
  if (wf_span_is(comment, ";#ASMSTART"))
    reader->in_inline_assembly = true;
  else if (wf_span_is(comment, ";#ASMEND"))
    reader->in_inline_assembly = false;
  else if (reader->function_name && !reader->function_sized &&
           reader->target_known &&
           wf_read_marker(&reader->syntax, comment, &marker))
    wf_add_instruction(&reader->builder, &reader->syntax, marker, -1);
}

static bool read_line(wf_assembly_reader *reader, const char *line,
                      size_t length) {
  reader->syntax.line++;
  reader->syntax.line_start = line;
  wf_span whole = wf_trim_span((wf_span){line, line + length});
  if (reader->skip_to) {
    wf_span name = wf_take_name(&whole);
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
        without_block_comments(reader, (wf_span){line, line + length}));
    comment = find_comment(whole);
  }
  wf_span text = wf_trim_span((wf_span){whole.start, comment});
  if (text.start == text.end) {
    if (comment < whole.end && *comment == ';')
      read_comment(reader, (wf_span){comment + 1, whole.end});
    return true;
  }
  int64_t address = comment < whole.end && *comment == '/'
                        ? listed_address((wf_span){comment + 2, whole.end})
                        : -1;
  if (address < 0 && is_listing_banner(reader, whole))
    return true;
  if (is_listed_symbol(text))
    return read_listed_symbol(reader, text);
  return read_statement(reader, text, address);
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
    describe(reader, &module->functions.items[i]);
  module->target = reader->target;
  wf_free_assembly_reader(reader);
  return ok;
}
