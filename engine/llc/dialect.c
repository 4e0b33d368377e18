// A test or a command line may be written for a later release than the llc that
// is given it, or for an earlier one.
#include "llc/dialect.h"

#include "base/text.h"
#include "llc/flags.h"
#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

// What follows `opening` on the first line that starts with it, or NULL.
static const char *line_after(const char *text, const char *opening) {
  for (; *text; text = next_line(text)) {
    text += strspn(text, " \t");
    if (wf_starts_with(text, opening))
      return text + strlen(opening);
  }
  return NULL;
}

static void use_older_triple(wf_arena *arena, wf_strings *flags,
                             const char *ir) {
  const char *machine = wf_flag_value(arena, flags, "march");
  if (machine && strcmp(machine, "amdgpu") == 0)
    wf_set_flag(arena, flags, "-march=amdgcn");
  const char *triple = wf_flag_value(arena, flags, "mtriple");
  triple = triple ? triple : line_after(ir, "target triple = \"");
  if (!triple || !wf_starts_with(triple, "amdgpu"))
    return;
  wf_processor_name processor;
  if (!wf_flag_value(arena, flags, "mcpu") &&
      wf_processor_of_triple(triple, processor))
    wf_set_flag(arena, flags, wf_format(arena, "-mcpu=%s", processor));
  const char *rest = triple + strcspn(triple, "-\"\n");
  wf_set_flag(arena, flags,
              wf_format(arena, "-mtriple=amdgcn%.*s",
                        (int)strcspn(rest, "\"\n"), rest));
}

// Takes the feature out of every -mattr. True if it was left on.
static bool take_tgsplit(wf_arena *arena, wf_strings *flags) {
  wf_strings kept = {0};
  bool on = false;
  for (int i = 0; i < flags->count; i++) {
    const char *flag = flags->items[i], *equals = strchr(flag, '=');
    if (!equals || strcmp(wf_flag_name(arena, flag), "mattr") != 0) {
      *WF_PUSH(arena, &kept) = flag;
      continue;
    }
    wf_text others = {.arena = arena};
    char *rest = NULL, *list = wf_format(arena, "%s", equals + 1);
    for (const char *feature = strtok_r(list, ",", &rest); feature;
         feature = strtok_r(NULL, ",", &rest))
      if (strcmp(feature + strspn(feature, "+-"), "tgsplit") == 0)
        on = *feature != '-';
      else
        wf_appendf(&others, ",%s", feature);
    if (others.length)
      *WF_PUSH(arena, &kept) = wf_format(arena, "-mattr=%s", others.data + 1);
  }
  *flags = kept;
  return on;
}

// What follows the first pair of parentheses after a function's name.
static const char *after_parameters(const char *at) {
  bool quoted = false, named = false;
  for (int depth = 0; *at; at++) {
    quoted ^= *at == '"';
    if (quoted)
      continue;
    if (*at == ';')
      at += strcspn(at, "\n") - 1;
    named |= *at == '@';
    depth += named && *at == '(';
    if (named && *at == ')' && !--depth)
      return at + 1;
  }
  return at;
}

// The words that come between a definition's parameters and its attributes.
static const char *after_placement(const char *at) {
  const char *word = at + strspn(at, " \t");
  if (wf_starts_with(word, "unnamed_addr") ||
      wf_starts_with(word, "local_unnamed_addr"))
    return after_placement(word + strcspn(word, " \t\n{#"));
  if (wf_starts_with(word, "addrspace(") && strchr(word, ')'))
    return strchr(word, ')') + 1;
  return at;
}

static const char *with_attribute(wf_arena *arena, const char *ir,
                                  const char *attribute) {
  wf_text text = {.arena = arena};
  for (const char *at; (at = line_after(ir, "define ")); ir = at) {
    at = after_placement(after_parameters(at));
    wf_append_bytes(&text, ir, (size_t)(at - ir));
    wf_appendf(&text, " \"%s\"", attribute);
  }
  wf_append(&text, ir);
  return wf_text_string(&text);
}

void wf_adapt_to_dialect(wf_arena *arena, wf_llc_dialect dialect,
                         wf_strings *flags, const char **ir) {
  *flags = (wf_strings){WF_COPY(arena, flags->items, flags->count),
                        flags->count, flags->count};
  if (!dialect.processor_triples)
    use_older_triple(arena, flags, *ir);
  if (dialect.tg_split_attribute && take_tgsplit(arena, flags))
    *ir = with_attribute(arena, *ir, "amdgpu-tg-split");
}

static size_t name_length(const char *name) {
  size_t length = 0;
  while (isalnum((unsigned char)name[length]) ||
         (name[length] && strchr("._-", name[length])))
    length++;
  return length;
}

// The address of a function is a scalar operand with a relocation.
const char *wf_called_intrinsic(const char *assembly) {
  for (const char *at = assembly; (at = strstr(at, " llvm.")); at++) {
    const char *line = at, *name = at + 1;
    while (line > assembly && line[-1] != '\n')
      line--;
    if (name[name_length(name)] == '@' &&
        wf_starts_with(line + strspn(line, " \t"), "s_") &&
        !memchr(line, ';', (size_t)(at - line)))
      return name;
  }
  return NULL;
}

// The first release with a name, or 0. Those after 22 follow from the dates of
// the pull requests, and the first row that matches counts.
static int first_release_with(const char *name) {
  static const struct {
    const char *pattern;
    int release;
  } rows[] = {
      {"gfx1250-strict", 24},
      {"gfx@(1154|117?|11-7-generic|12-5-generic)", 23},
      {"llvm.amdgcn.@(?(wait.)asyncmark|av.*|*.async.lds|load.async.to.lds*)",
       23},
      {"gfx125?", 22},
      {"llvm.amdgcn.@(*.async.@(to|from).lds*|tensor.*|s.cluster.barrier|"
       "s.wait.@(async|tensor)cnt)",
       22},
      {"gfx@(950|9-4-generic|1153)", 20},
      {"gfx@(*-generic|1152|120?)", 19},
      {"llvm.amdgcn.s.barrier.@(signal|wait)", 18},
      {"gfx@(942|115?)", 17},
      {"gfx@(110?|1036|940)", 15},
  };
  for (int i = 0; i < WF_COUNT(rows); i++)
    if (fnmatch(rows[i].pattern, name, FNM_EXTMATCH) == 0)
      return rows[i].release;
  return 0;
}

const char *wf_release_lacks(wf_arena *arena, const char *version,
                             const char *name) {
  name = wf_copy_text(arena, name, name_length(name));
  int needed = first_release_with(name), major = (int)strtol(version, NULL, 10);
  const char *remedy =
      needed > major    ? wf_format(arena, "LLVM %d or later", needed)
      : needed == major ? wf_format(arena, "a later build of LLVM %d", needed)
                        : "another release";
  return wf_format(arena, "LLVM %s has no %s; that needs %s", version, name,
                   remedy);
}
