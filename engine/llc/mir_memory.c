// Memory operands read like this, with a pair of them for a DMA:
//   (volatile load store syncscope("agent") acq_rel acquire (s32) on %ir.x,
//    !alias.scope !2, !noalias !5, addrspace 1)
#include "llc/mir_memory.h"

#include "base/text.h"
#include "llc/mir_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NODE_LIMIT = 160 }; // two scopes for each location, and some to spare

const wf_mir_module *wf_read_mir_module(wf_arena *arena, const char *mir,
                                        const char *ir, int llvm_major) {
  wf_mir_module *module = WF_NEW(arena, wf_mir_module, 1);
  const char *first = strstr(mir, "\n  !0 = ");
  const char *end = first ? strstr(first, "\n...") : NULL;
  module->metadata =
      end ? wf_copy_text(arena, first, (size_t)(end - first)) : "";
  const char *only = strstr(mir, "\n  define ");
  module->ir = only && !strstr(only + 1, "\n  define ")
                   ? wf_copy_text(arena, only, strlen(only))
                   : "";
  module->scopes = wf_number_mir_scopes(arena, ir, llvm_major);
  return module;
}

// The number after `word` in the text from `first` to `end`, or -1.
static int number_after(const char *first, const char *end, const char *word) {
  const char *at = memmem(first, (size_t)(end - first), word, strlen(word));
  return at ? (int)strtol(at + strlen(word), NULL, 10) : -1;
}

// What follows the brace of a metadata node, or "}".
static const char *node_text(const wf_mir_module *module, int number) {
  char opening[32];
  snprintf(opening, sizeof opening, "\n  !%d = ", number);
  const char *at = strstr(module->metadata, opening);
  at = at ? strchr(at, '{') : NULL;
  return at ? at + 1 : "}";
}

// The nodes that a node lists.
static int node_items(const wf_mir_module *module, int number,
                      int items[NODE_LIMIT]) {
  int count = 0;
  const char *at = number < 0 ? "" : node_text(module, number);
  for (; *at && *at != '\n' && *at != '}' && count < NODE_LIMIT; at++)
    if (at[0] == '!' && at[1] >= '0' && at[1] <= '9')
      items[count++] = (int)strtol(at + 1, NULL, 10);
  return count;
}

static void read_scope(const char *name, wf_access *access) {
  size_t length = strcspn(name, "\"");
  access->one_as = memmem(name, length, "one-as", strlen("one-as")) != NULL;
  access->scope = WF_SYSTEM;
  for (int scope = 0; scope < WF_SYSTEM; scope++)
    if (wf_starts_with(name, wf_scope_name((wf_scope)scope)))
      access->scope = (wf_scope)scope;
}

static unsigned tag_of(const wf_mir_module *module, int number) {
  const char *text = node_text(module, number);
  const char *space = strstr(text, "as\", !\"");
  if (text[1] != '"' || !space)
    return 0;
  return wf_starts_with(space + strlen("as\", !\""), "local") ? WF_LOCAL
                                                              : WF_GLOBAL;
}

bool wf_read_mir_fence(const wf_mir_module *module, const char *line,
                       int64_t ordering, int64_t scope, wf_access *access) {
  enum { LLVM_ACQUIRE = 4, LLVM_SEQ_CST = 7 }; // llvm::AtomicOrdering
  if (ordering < LLVM_ACQUIRE || ordering > LLVM_SEQ_CST || scope < 0 ||
      scope >= module->scopes.count)
    return false;
  access->operation = WF_FENCE;
  access->ordering = (wf_ordering)(WF_ACQUIRE + ordering - LLVM_ACQUIRE);
  read_scope(module->scopes.items[scope], access);
  int tags = number_after(line, line + strlen(line), "mmra !");
  if (tags < 0)
    return true;
  int items[NODE_LIMIT], count = node_items(module, tags, items);
  access->spaces = tag_of(module, tags);
  for (int i = 0; i < count; i++)
    access->spaces |= tag_of(module, items[i]);
  return true;
}

// The end of the parenthesized operand that starts at `at`.
static const char *operand_end(const char *at) {
  for (int depth = 0; *at; at++) {
    depth += (*at == '(') - (*at == ')');
    if (!depth)
      return at + 1;
  }
  return at;
}

static unsigned spaces_of(const char *first, const char *end) {
  switch (number_after(first, end, ", addrspace ")) {
  case -1:
    return WF_GLOBAL | WF_LOCAL | WF_PRIVATE;
  case 3:
    return WF_LOCAL;
  case 5:
    return WF_PRIVATE;
  default:
    return WF_GLOBAL;
  }
}

static void read_word(const char *word, wf_access *access, bool *nontemporal) {
  access->is_volatile |= wf_starts_with(word, "volatile ");
  access->invariant |= wf_starts_with(word, "invariant ");
  *nontemporal |= wf_starts_with(word, "non-temporal ");
  if (wf_starts_with(word, "syncscope(\""))
    read_scope(word + strlen("syncscope(\""), access);
  for (int i = WF_UNORDERED; i < WF_ORDERING_COUNT; i++)
    if (wf_starts_with(word, wf_ordering_name((wf_ordering)i)))
      *(access->ordering ? &access->failure_ordering : &access->ordering) =
          (wf_ordering)i;
}

void wf_read_memory_operands(const char *operands, wf_access *access) {
  access->scope = WF_SYSTEM;
  access->nontemporal = *operands != '\0';
  for (const char *at = operands; (at = strchr(at, '('));) {
    const char *end = operand_end(at);
    bool nontemporal = false;
    // The words stop at the type.
    for (const char *word = at + 1; word < end && *word != '(';
         word += strcspn(word, " ") + 1)
      read_word(word, access, &nontemporal);
    access->nontemporal &= nontemporal;
    access->spaces |= spaces_of(at, end);
    at = end;
  }
  if (!access->spaces)
    access->spaces = access->unit == WF_UNIT_DS ? WF_LOCAL : WF_GLOBAL;
  if (!access->ordering)
    access->scope = WF_SINGLETHREAD;
}

// The manual's "cache policy" operand: bit 0 glc, 1 slc, 2 dlc, 4 scc. gfx942
// renames them. gfx12 has a temporal hint in bits 2:0 and a scope in bits 4:3.
void wf_decode_cache_policy(wf_family family, int64_t policy,
                            wf_instruction *code) {
  static const uint32_t older[] = {WF_BIT_GLC, WF_BIT_SLC, WF_BIT_DLC, 0,
                                   WF_BIT_SCC};
  static const uint32_t gfx942[] = {WF_BIT_SC0, WF_BIT_NT, 0, 0, WF_BIT_SC1};
  static const char *const hints[][8] = {
      [WF_VERB_LOAD] = {NULL, "TH_LOAD_NT", "TH_LOAD_HT", "TH_LOAD_LU",
                        "TH_LOAD_NT_RT", "TH_LOAD_RT_NT", "TH_LOAD_NT_HT"},
      [WF_VERB_STORE] = {NULL, "TH_STORE_NT", "TH_STORE_HT", "TH_STORE_WB",
                         "TH_STORE_NT_RT", "TH_STORE_RT_NT", "TH_STORE_NT_HT",
                         "TH_STORE_NT_WB"},
      [WF_VERB_ATOMIC] = {NULL, "TH_ATOMIC_RETURN", "TH_ATOMIC_NT",
                          "TH_ATOMIC_NT_RETURN", "TH_ATOMIC_CASCADE_RT", NULL,
                          "TH_ATOMIC_CASCADE_NT"}};
  if (!wf_family_has(family, WF_HAS_SCOPE)) {
    for (int bit = 0; bit < WF_COUNT(older); bit++)
      if (policy >> bit & 1)
        code->bits |=
            (wf_family_has(family, WF_HAS_SC_BITS) ? gfx942 : older)[bit];
    return;
  }
  code->scope = (uint8_t)(policy >> 3 & 3);
  code->bits |= policy >> 5 & 1 ? WF_BIT_NV : 0;
  if ((int)code->opcode->verb < WF_COUNT(hints))
    code->hint = hints[code->opcode->verb][policy & 7];
}

// What tells an access's LDS or generic operand from others.
typedef struct alias_lists {
  int scopes, excluded; // metadata; -1 is none
  const char *variable; // from its '@', or NULL
} alias_lists;

// The first such operand from `at` on, or NULL.
static const char *next_lds_operand(const char *at) {
  while ((at = strchr(at, '(')) && !(spaces_of(at, operand_end(at)) & WF_LOCAL))
    at = operand_end(at);
  return at;
}

// Where the operand's pointer is named, if that is a value of the IR.
static const char *pointer_name(const char *operand) {
  const char *name = strstr(operand, "%ir.");
  return name && name < operand_end(operand) ? name + strlen("%ir.") : NULL;
}

// The getelementptr that defines it, or NULL.
static const char *stepping_line(const wf_mir_module *module,
                                 const char *name) {
  if (!name)
    return NULL;
  char opening[96];
  snprintf(opening, sizeof opening, "%%%.*s = getelementptr ",
           (int)strcspn(name, " ,)"), name);
  return strstr(module->ir, opening);
}

static alias_lists lists_of(const wf_mir_module *module, const char *operand) {
  if (!operand)
    return (alias_lists){-1, -1, NULL};
  const char *end = operand_end(operand);
  const char *line = stepping_line(module, pointer_name(operand));
  return (alias_lists){number_after(operand, end, "!alias.scope !"),
                       number_after(operand, end, "!noalias !"),
                       line ? memchr(line, '@', strcspn(line, "\n"))
                            : memchr(operand, '@', (size_t)(end - operand))};
}

static bool are_other_variables(const char *a, const char *b) {
  static const char ends[] = " ,)`\n";
  return a && b &&
         (strcspn(a, ends) != strcspn(b, ends) ||
          strncmp(a, b, strcspn(a, ends)) != 0);
}

// LangRef asks this of each domain; here an access has scopes of only one.
static bool excludes(const wf_mir_module *module, alias_lists a,
                     alias_lists b) {
  int excluded[NODE_LIMIT], scopes[NODE_LIMIT], found = 0;
  int excluded_count = node_items(module, a.excluded, excluded);
  int scope_count = node_items(module, b.scopes, scopes);
  for (int s = 0; s < scope_count; s++)
    for (int e = 0; e < excluded_count; e++)
      found += scopes[s] == excluded[e];
  return scope_count && found >= scope_count;
}

// The one array that the access may alias, or 0 if there are several. If there
// is none, it is one that no DMA writes. A merged access has two operands.
static int aliased_array(const wf_mir_module *module, const char *operands,
                         const alias_lists *arrays, int count) {
  const char *at = next_lds_operand(operands);
  int found = at ? count + 1 : 0;
  for (; at; at = next_lds_operand(operand_end(at))) {
    alias_lists lists = lists_of(module, at);
    if (lists.scopes < 0 && lists.excluded < 0)
      return 0;
    for (int i = 0; i < count; i++) {
      if (excludes(module, lists, arrays[i]) ||
          excludes(module, arrays[i], lists) ||
          are_other_variables(lists.variable, arrays[i].variable))
        continue;
      if (found <= count && found != i + 1)
        return 0;
      found = i + 1;
    }
  }
  return found;
}

// The text of an operand's address if that is a constant, or else NULL.
static const char *constant_address(const char *operand, size_t *length) {
  const char *at = strpbrk(operand, "@`%");
  if (!at || at >= operand_end(operand) || *at == '%')
    return NULL;
  *length = *at == '`' ? 1 + strcspn(at + 1, "`") : 0;
  *length += strcspn(at + *length, ",)"); // with any " + 16"
  return at;
}

static bool are_other_constants(const char *a, const char *b) {
  size_t a_length = 0, b_length = 0;
  a = constant_address(a, &a_length);
  b = constant_address(b, &b_length);
  return a && b && (a_length != b_length || memcmp(a, b, a_length) != 0);
}

// Whether the operand adds a constant to its pointer, or the IR does.
static bool is_displaced(const wf_mir_module *module, const char *operand) {
  const char *name = pointer_name(operand), *line = stepping_line(module, name);
  const char *step = line ? strstr(line, ", i32 ") : NULL;
  return (name && wf_starts_with(name + strcspn(name, " ,)"), " + ")) ||
         (step && step < strchr(line, '\n') &&
          strtol(step + strlen(", i32 "), NULL, 10));
}

static bool is_past_first_lanes(const wf_mir_module *module,
                                const wf_mir_access *access,
                                const wf_mir_access *others, int count) {
  for (const wf_mir_access *dma = others; dma < others + count; dma++) {
    const char *written = next_lds_operand(dma->operands);
    if (!written || !wf_does(dma->access->operation, WF_DOES_COPY) ||
        (access->access->array && dma->access->array != access->access->array))
      continue;
    for (const char *at = next_lds_operand(access->operands); at;
         at = next_lds_operand(operand_end(at)))
      if (!are_other_constants(at, written) && !is_displaced(module, at))
        return false;
  }
  return true;
}

static bool is_apart_from_first_store(const wf_mir_module *module,
                                      const char *operand,
                                      const wf_mir_access *earlier, int count) {
  int scopes = lists_of(module, operand).scopes;
  for (const wf_mir_access *each = earlier;
       scopes >= 0 && each < earlier + count; each++) {
    const char *written = next_lds_operand(each->operands);
    bool copies = wf_does(each->access->operation, WF_DOES_COPY);
    if (lists_of(module, written).scopes == scopes &&
        (copies || wf_does(each->access->operation, WF_DOES_WRITE)))
      return !copies &&
             (are_other_constants(operand, written) ||
              is_displaced(module, operand) != is_displaced(module, written));
  }
  return false;
}

// Each alias scope that a DMA writes is an array.
void wf_assign_lds_arrays(const wf_mir_module *module,
                          const wf_mir_access *accesses, int count) {
  alias_lists arrays[WF_MAX_LOCATIONS - 1];
  int array_count = 0;
  for (int i = 0; i < count; i++) {
    if (!wf_does(accesses[i].access->operation, WF_DOES_COPY))
      continue;
    alias_lists lists =
        lists_of(module, next_lds_operand(accesses[i].operands));
    int array = 0;
    while (array < array_count && arrays[array].scopes != lists.scopes)
      array++;
    if (lists.scopes < 0 || array == WF_COUNT(arrays))
      continue;
    if (array == array_count)
      arrays[array_count++] = lists;
    accesses[i].access->array = array + 1;
  }
  for (int i = 0; i < count; i++) {
    wf_access *access = accesses[i].access;
    if (wf_does(access->operation, WF_DOES_COPY))
      continue;
    const char *operand = next_lds_operand(accesses[i].operands);
    alias_lists lists = lists_of(module, operand);
    access->has_alias_data =
        lists.scopes >= 0 || lists.excluded >= 0 ||
        (operand &&
         number_after(operand, operand_end(operand), "!tbaa !") >= 0);
    access->array =
        aliased_array(module, accesses[i].operands, arrays, array_count);
    access->apart_from_first_store =
        is_apart_from_first_store(module, operand, accesses, i);
    access->past_first_lane =
        (access->array || access->has_alias_data) &&
        is_past_first_lanes(module, &accesses[i], accesses, count);
  }
}
