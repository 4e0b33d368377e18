// Each kernel's globals get a prefix, and its metadata and attribute groups are
// numbered on from the last kernel's. Intrinsics are declared once. A fence of
// MIR gets the number that its scope has in the module.
#include "kernels/merge.h"

#include "base/map.h"
#include "llc/mir_source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define PREFIX "kernel"

typedef struct part {
  wf_text text;
  WF_LIST(int) owners;
} part;

typedef struct merger {
  wf_arena *arena;
  part module, functions; // the second has those of MIR
  wf_map declared;
  int kernel;
  long first_number, next_number;
  int llvm_major;
  wf_strings scopes; // of the module, if it is MIR
} merger;

// Said once in a module: its target, its types and its named metadata.
static bool is_shared(const char *line) {
  return wf_starts_with(line, "target ") || *line == '%' ||
         wf_starts_with(line, "source_filename") ||
         (*line == '!' && isalpha((unsigned char)line[1]));
}

// What renaming cannot follow.
static bool stands_alone(const wf_kernel_text *kernel) {
  static const char *const signs[] = {"@\"", "@0",         "\n$",  "\n@llvm.",
                                      "!DI", "module asm", "%ir.", "\nname: '"};
  for (int i = 0; i < WF_COUNT(signs); i++)
    if (strstr(kernel->text, signs[i]))
      return true;
  return kernel->is_mir && !wf_starts_with(kernel->text, "--- |");
}

uint64_t wf_merging_key(const wf_kernel_text *kernel) {
  if (stands_alone(kernel))
    return wf_hash_kernel(kernel);
  uint64_t key = XXH3_64bits_withSeed(kernel->flags, strlen(kernel->flags),
                                      kernel->is_mir);
  for (const char *at = kernel->text; *at;
       at += strcspn(at, "\n"), at += *at == '\n')
    if (is_shared(at + (kernel->is_mir && wf_starts_with(at, "  t") ? 2 : 0)))
      key = XXH3_64bits_withSeed(at, strcspn(at, "\n"), key);
  return key;
}

static void append_renamed(merger *m, part *to, const char *line) {
  for (const char *at = line; *at;) {
    size_t plain = strcspn(at, "\"@!#");
    if (at[plain] == '"')
      plain += 1 + strcspn(at + plain + 1, "\"");
    plain += at[plain] != 0;
    wf_append_bytes(&to->text, at, plain);
    at += plain;
    if (at[-1] == '@' && !wf_starts_with(at, "llvm.")) {
      wf_appendf(&to->text, PREFIX "%d.", m->kernel);
    } else if (strchr("!#", at[-1]) && isdigit((unsigned char)*at)) {
      char *end;
      long number = m->first_number + strtol(at, &end, 10) % (1 << 20);
      wf_appendf(&to->text, "%ld", number);
      m->next_number = number < m->next_number ? m->next_number : number + 1;
      at = end;
    }
  }
  wf_append(&to->text, "\n");
  *WF_PUSH(m->arena, &to->owners) = m->kernel;
}

static bool is_said_already(merger *m, const char *line) {
  line += wf_starts_with(line, "  target ") ? 2 : 0;
  const char *name =
      wf_starts_with(line, "declare") ? strstr(line, "@llvm.") : NULL;
  if (!name)
    return m->kernel > 0 && is_shared(line);
  bool *seen = WF_MAP_GET(m->arena, &m->declared, name + 1,
                          wf_name_length(name + 1), bool);
  bool before = *seen;
  *seen = true;
  return before;
}

static const char *renumber_fence(const merger *m, const wf_kernel_text *kernel,
                                  const char *line) {
  const char *fence = strstr(line, "_FENCE ");
  const char *comma = fence ? strchr(fence, ',') : NULL;
  if (!comma)
    return line;
  char *rest;
  long number = strtol(comma + 1, &rest, 10);
  wf_strings own = wf_number_mir_scopes(m->arena, kernel->text, m->llvm_major);
  for (int i = 0; number >= 0 && number < own.count && i < m->scopes.count; i++)
    if (strcmp(m->scopes.items[i], own.items[number]) == 0)
      return wf_format(m->arena, "%.*s, %d%s", (int)(comma - line), line, i,
                       rest);
  return line;
}

static void add_kernel(merger *m, const wf_kernel_text *kernel) {
  wf_strings lines = wf_split_lines(m->arena, kernel->text);
  bool in_module = true;
  m->first_number = m->next_number;
  for (int i = kernel->is_mir && m->kernel > 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    in_module &= !kernel->is_mir || !i ||
                 (!wf_starts_with(line, "...") && !wf_starts_with(line, "---"));
    if (wf_starts_with(line, "name:") && !in_module)
      line = wf_format(m->arena, "name: " PREFIX "%d.%s", m->kernel,
                       line + strspn(line + 5, " ") + 5);
    if (!in_module)
      line = renumber_fence(m, kernel, line);
    if (in_module ? !is_said_already(m, line) : !wf_starts_with(line, "..."))
      append_renamed(m, in_module ? &m->module : &m->functions, line);
  }
}

// The kernels' IR comes before all their machine functions.
static wf_strings number_scopes(const merger *m,
                                const wf_kernel_text *const *kernels,
                                int count) {
  wf_text text = {.arena = m->arena};
  for (int i = 0; i < count; i++) {
    const char *end = strstr(kernels[i]->text, "\n...");
    wf_append_bytes(&text, kernels[i]->text,
                    end ? (size_t)(end + 1 - kernels[i]->text) : 0);
  }
  for (int i = 0; i < count; i++)
    wf_append(&text, kernels[i]->text);
  return wf_number_mir_scopes(m->arena, text.data, m->llvm_major);
}

wf_merged_kernels wf_merge_kernels(wf_arena *arena,
                                   const wf_kernel_text *const *kernels,
                                   int count, int llvm_major) {
  if (count == 1)
    return (wf_merged_kernels){.text = kernels[0]->text, .count = 1};
  merger m = {arena,
              {.text.arena = arena},
              {.text.arena = arena},
              .llvm_major = llvm_major};
  if (kernels[0]->is_mir)
    m.scopes = number_scopes(&m, kernels, count);
  for (; m.kernel < count; m.kernel++)
    add_kernel(&m, kernels[m.kernel]);
  wf_append(&m.module.text, wf_text_string(&m.functions.text));
  for (int i = 0; i < m.functions.owners.count; i++)
    *WF_PUSH(arena, &m.module.owners) = m.functions.owners.items[i];
  return (wf_merged_kernels){m.module.text.data, count, m.module.owners.count,
                             m.module.owners.items};
}

int wf_owner_of_name(const wf_merged_kernels *merged, const char *name) {
  if (merged->count == 1)
    return 0;
  if (!wf_starts_with(name, PREFIX))
    return -1;
  char *end;
  long owner = strtol(name + strlen(PREFIX), &end, 10);
  return *end == '.' && owner >= 0 && owner < merged->count ? (int)owner : -1;
}

const char *wf_unmerged_name(const wf_merged_kernels *merged,
                             const char *name) {
  return merged->count > 1 && wf_owner_of_name(merged, name) >= 0
             ? strchr(name, '.') + 1
             : name;
}
