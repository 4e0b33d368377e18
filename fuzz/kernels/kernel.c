// Reading kernels from files, and measuring them.
#include "kernels/kernel.h"

#include "llc/flags.h"
#include "validate/plan.h"
#include "validate/run_lines.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

#define TRIPLE_OPENING "target triple = \""

bool wf_names_kernel(const char *path) {
  return wf_ends_with(path, ".ll") || wf_ends_with(path, ".mir");
}

size_t wf_name_length(const char *at) {
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) ||
         (at[length] && strchr("._$-", at[length])))
    length++;
  return length;
}

// Those of MIR stand in a body, deeper than the labels, and have an opcode in
// capitals.
bool wf_is_instruction_line(bool is_mir, const char *line) {
  size_t indent = strspn(line, " \t");
  const char *start = line + indent;
  if (!is_mir)
    return indent && (*start == '%' || islower((unsigned char)*start)) &&
           start[wf_name_length(start)] != ':';
  if (indent < 4 || strchr(";#-", *start) || strchr(start, '\n') == start)
    return false;
  for (const char *at = start; *at && *at != '\n' && *at != ':'; at++)
    if (isupper((unsigned char)*at) && at[-1] == ' ')
      return true;
  return false;
}

int wf_count_instructions(const wf_kernel_text *kernel) {
  int count = 0;
  for (const char *at = kernel->text; *at;
       at += strcspn(at, "\n"), at += *at == '\n')
    count += wf_is_instruction_line(kernel->is_mir, at);
  return count;
}

wf_kernel_text wf_copy_kernel(wf_arena *arena, const wf_kernel_text *kernel) {
  return (wf_kernel_text){
      kernel->is_mir, wf_copy_text(arena, kernel->text, strlen(kernel->text)),
      wf_format(arena, "%s", kernel->flags)};
}

uint64_t wf_hash_kernel(const wf_kernel_text *kernel) {
  return XXH3_64bits_withSeed(
      kernel->text, strlen(kernel->text),
      XXH3_64bits(kernel->flags, strlen(kernel->flags)));
}

const char *wf_kernel_triple(wf_arena *arena, const wf_kernel_text *kernel) {
  const char *at = strstr(kernel->text, TRIPLE_OPENING);
  if (!at)
    return "amdgcn";
  at += strlen(TRIPLE_OPENING);
  return wf_copy_text(arena, at, strcspn(at, "\"\n"));
}

const char *wf_kernel_file(const wf_kernel_text *kernel) {
  return kernel->is_mir ? "repro.mir" : "repro.ll";
}

wf_kernel_text wf_untargeted_kernel(wf_arena *arena, wf_kernel_text kernel) {
  static const char *const names[] = {"\"target-cpu\"=\"",
                                      "\"target-features\"=\""};
  char *text = wf_copy_text(arena, kernel.text, strlen(kernel.text));
  // An attribute group may not be empty, so each gets a name that llc ignores.
  for (int i = 0; i < WF_COUNT(names); i++)
    for (char *at = text; (at = strstr(at, names[i]));)
      at[1] = 'T';
  kernel.text = text;
  return kernel;
}

// ---- Reading

// Appends the line without its comment, and returns how many numbered values
// it has.
static int append_named(wf_text *out, const char *line) {
  int numbered = 0;
  bool quoted = false;
  size_t start = out->length;
  if (isdigit((unsigned char)*line))
    wf_append(out, "n");
  for (const char *at = line; *at && (quoted || *at != ';'); at++) {
    quoted ^= *at == '"';
    wf_append_bytes(out, at, 1);
    if (!quoted && *at == '%' && isdigit((unsigned char)at[1])) {
      wf_append(out, "n");
      numbered++;
    }
  }
  while (out->length > start &&
         isspace((unsigned char)out->data[out->length - 1]))
    out->data[--out->length] = 0;
  if (out->length > start)
    wf_append(out, "\n");
  return numbered;
}

// An entry block with no label has the number after the arguments'.
static const char *with_names(wf_arena *arena, const char *text) {
  wf_strings lines = wf_split_lines(arena, text);
  wf_text out = {.arena = arena};
  int arguments = -1;
  for (int i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    if (arguments >= 0 && wf_is_instruction_line(false, line))
      wf_appendf(&out, "n%d:\n", arguments);
    size_t before = out.length;
    int numbered = append_named(&out, line);
    if (out.length > before)
      arguments = wf_starts_with(line, "define") &&
                          wf_ends_with(out.data + before, "{\n")
                      ? numbered
                      : -1;
  }
  return wf_text_string(&out);
}

static const char *without_remarks(wf_arena *arena, const char *text) {
  wf_strings lines = wf_split_lines(arena, text);
  wf_text out = {.arena = arena};
  for (int i = 0; i < lines.count; i++)
    if (!strchr("#;", lines.items[i][strspn(lines.items[i], " \t")]))
      wf_appendf(&out, "%s\n", lines.items[i]);
  return wf_text_string(&out);
}

// The modes are the target's, and the other features stay.
static void append_features(wf_text *flags, const char *list,
                            wf_target *target) {
  for (const char *at = list; *at; at += strcspn(at, ","), at += *at == ',') {
    const char *feature = wf_copy_text(flags->arena, at, strcspn(at, ","));
    bool wave32;
    if (!strstr(feature, "cumode") && !strstr(feature, "tgsplit") &&
        !strstr(feature, "precise-memory"))
      wf_appendf(flags, " -mattr=%s", feature);
    else if (target->processor)
      wf_apply_features(feature, target, &wave32);
  }
}

static const char *flags_of_run(wf_arena *arena, const wf_strings *given,
                                wf_target *target) {
  const char *processor = wf_flag_value(arena, given, "mcpu");
  wf_error unknown;
  if (!processor || !wf_parse_target(processor, target, &unknown))
    *target = (wf_target){0};
  wf_strings kept =
      wf_flags_without(arena, given, "@(mcpu|mtriple|march|opaque-pointers)");
  wf_text flags = {.arena = arena};
  for (int i = 0; i < kept.count; i++) {
    const char *features =
        wf_flag_value(arena, &(wf_strings){&kept.items[i], 1, 1}, "mattr");
    if (features)
      append_features(&flags, features, target);
    else if (strcmp(kept.items[i], "-start-before=si-memory-legalizer") != 0)
      wf_appendf(&flags, " %s", kept.items[i]);
  }
  return flags.length ? flags.data + 1 : "";
}

bool wf_read_kernel(wf_arena *arena, const char *path, wf_kernel_text *kernel,
                    wf_target *target, wf_error *error) {
  const char *text = wf_read_text(arena, path, WF_KERNEL_SIZE_LIMIT, error);
  if (!text)
    return false;
  wf_run_lines runs = wf_read_run_lines(arena, text);
  wf_strings given = {0};
  for (int i = runs.count - 1; i >= 0; i--)
    given = runs.items[i].skipped ? given : runs.items[i].flags;
  wf_target unwanted;
  bool is_mir = wf_ends_with(path, ".mir");
  *kernel = (wf_kernel_text){
      is_mir, is_mir ? without_remarks(arena, text) : with_names(arena, text),
      flags_of_run(arena, &given, target ? target : &unwanted)};
  const char *triple = wf_flag_value(arena, &given, "mtriple");
  if (!is_mir && !strstr(kernel->text, TRIPLE_OPENING))
    kernel->text = wf_format(arena, TRIPLE_OPENING "%s\"\n%s",
                             triple                ? triple
                             : wf_has_shader(text) ? WF_PAL_TRIPLE
                                                   : WF_HSA_TRIPLE,
                             kernel->text);
  triple = wf_kernel_triple(arena, kernel);
  return wf_starts_with(triple, "amdg") ||
         wf_fail_at(error, path, 0, 0, "it is for %s, and not for amdgcn",
                    triple);
}
