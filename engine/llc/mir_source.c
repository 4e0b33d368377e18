// A block's successors are those that its branches name, and the next block.
#include "llc/mir_source.h"

#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void add_scope(wf_arena *arena, wf_strings *scopes, const char *name) {
  if (!wf_has_word(scopes, name))
    *WF_PUSH(arena, scopes) = name;
}

static const char scope_opening[] = "syncscope(\"";

static const char *scope_at(wf_arena *arena, const char *opening) {
  const char *name = opening + strlen(scope_opening);
  return wf_copy_text(arena, name, strcspn(name, "\"\n"));
}

// A scope is numbered when it is first named: by LLVM itself, by the text, and
// then by the backend.
wf_strings wf_number_mir_scopes(wf_arena *arena, const char *mir,
                                int llvm_major) {
  enum { FIRST_WITH_CLUSTERS = 22 };
  static const char *const backend[] = {"agent",
                                        "workgroup",
                                        "wavefront",
                                        "cluster",
                                        "one-as",
                                        "agent-one-as",
                                        "workgroup-one-as",
                                        "wavefront-one-as",
                                        "singlethread-one-as",
                                        "cluster-one-as"};
  wf_strings scopes = {0};
  add_scope(arena, &scopes, "singlethread");
  add_scope(arena, &scopes, "");
  for (const char *at = mir; (at = strstr(at, scope_opening)); at++) {
    const char *line = at;
    while (line > mir && !strchr("\n;#", line[-1]))
      line--;
    if (line == mir || line[-1] == '\n')
      add_scope(arena, &scopes, scope_at(arena, at));
  }
  for (int i = 0; i < WF_COUNT(backend); i++)
    if (llvm_major >= FIRST_WITH_CLUSTERS ||
        !wf_starts_with(backend[i], "cluster"))
      add_scope(arena, &scopes, backend[i]);
  return scopes;
}

static void set_scope(wf_effect *effect, const char *name) {
  effect->one_as = wf_ends_with(name, "one-as");
  effect->scope = WF_SYSTEM;
  for (wf_scope scope = 0; scope < WF_SCOPE_COUNT; scope++)
    if (wf_starts_with(name, wf_scope_name(scope)))
      effect->scope = scope;
}

// The operands are the ordering, as LLVM numbers it, and the scope.
static bool read_fence(const wf_listed_instruction *listed,
                       const wf_strings *scopes, wf_effect *effect) {
  enum { ACQUIRE = 4 };
  char *rest;
  long ordering = strtol(listed->operands, &rest, 10) - ACQUIRE + WF_ACQUIRE;
  long scope = strtol(rest + (*rest == ','), NULL, 10);
  if (!scopes || ordering < WF_ACQUIRE || ordering > WF_SEQ_CST || scope < 0 ||
      scope >= scopes->count)
    return false;
  effect->kind = WF_EFFECT_FENCE;
  effect->ordering = (wf_ordering)ordering;
  set_scope(effect, scopes->items[scope]);
  return true;
}

static bool read_wait(wf_arena *arena, const wf_listed_instruction *listed,
                      wf_effect *effect) {
  const char *count = strchr(listed->operands, ',');
  char *end;
  effect->kind = WF_EFFECT_WAIT;
  effect->name = wf_copy_text(
      arena, listed->opcode,
      strlen(listed->opcode) - (wf_ends_with(listed->opcode, "_soft") ? 5 : 0));
  count = count && strchr(listed->operands, '$') ? count + 1 : listed->operands;
  effect->wait_immediate = (unsigned)strtol(count, &end, 10) & UINT16_MAX;
  effect->is_async_mark = strcmp(listed->opcode, "asyncmark") == 0;
  effect->awaits_marks = strcmp(listed->opcode, "wait_asyncmark") == 0;
  return end > count || effect->is_async_mark;
}

static bool read_access(wf_arena *arena, const wf_listed_instruction *listed,
                        bool orderings_count, wf_effect *effect) {
  enum { FLAT = 1 << 0, LOCAL = 1 << 3 };
  wf_unit unit = wf_memory_unit_named(listed->opcode);
  wf_verb verb = wf_memory_verb_named(listed->opcode);
  unsigned named = wf_listed_spaces(listed);
  if (unit == WF_UNIT_UNKNOWN) { // It is not yet selected.
    unit = named == LOCAL ? WF_UNIT_DS : WF_UNIT_FLAT;
    verb = strstr(listed->opcode, "atomic") ? WF_VERB_ATOMIC
           : strstr(listed->opcode, "load") ? WF_VERB_LOAD
                                            : verb;
  }
  if (unit == WF_UNIT_SCRATCH || verb == WF_VERB_CACHE ||
      wf_is_listed_unshared(listed) || wf_listed_says(listed, "invariant") ||
      (unit == WF_UNIT_SMEM && strstr(listed->memory, "amdgpu-noclobber")) ||
      (unit == WF_UNIT_SMEM && !named) ||
      (unit == WF_UNIT_DS && strstr(listed->opcode, "_async_")))
    return false;
  effect->kind =
      verb == WF_VERB_STORE ? WF_EFFECT_STORE
      : verb == WF_VERB_ATOMIC || (unit == WF_UNIT_DS && verb != WF_VERB_LOAD)
          ? WF_EFFECT_UPDATE
          : WF_EFFECT_LOAD;
  effect->optional = !named;
  if (unit != WF_UNIT_DS && strstr(listed->opcode, "_lds")) {
    effect->kind = WF_EFFECT_COPY;
    effect->asynchronous =
        strstr(listed->opcode, "async") || strstr(listed->opcode, "tensor");
  } else if (unit != WF_UNIT_FLAT || (named && !(named & (FLAT | LOCAL)))) {
    effect->spaces = unit == WF_UNIT_DS ? WF_LOCAL : WF_GLOBAL;
  }
  if (!orderings_count)
    return true;
  const char *scope = strstr(listed->memory, scope_opening);
  set_scope(effect, scope ? scope_at(arena, scope) : "");
  effect->ordering = wf_listed_ordering(listed, 0);
  effect->failure_ordering = wf_listed_ordering(listed, 1);
  effect->is_volatile = wf_listed_says(listed, "volatile");
  return true;
}

static bool is_named(const wf_listed_instruction *listed, const char *pattern) {
  return fnmatch(pattern, listed->opcode, FNM_EXTMATCH) == 0;
}

static bool ends_function(const wf_listed_instruction *listed) {
  return is_named(listed, "@(s_endpgm*|si_return*|si_tcreturn*|s_setpc_b64*)");
}

static bool read_effect(wf_arena *arena, const wf_listed_instruction *listed,
                        const wf_strings *scopes, wf_effect *effect) {
  if (wf_memory_unit_named(listed->opcode) != WF_UNIT_UNKNOWN ||
      is_named(listed, "g_@(?([sz]ext)load|store|atomic*)"))
    return read_access(arena, listed, scopes, effect);
  if (wf_is_counter_wait_named(listed->opcode))
    return read_wait(arena, listed, effect);
  if (is_named(listed, "@(atomic|g)_fence"))
    return read_fence(listed, scopes, effect);
  if (is_named(listed, "s_barrier?(_signal*|_wait)")) {
    effect->kind = WF_EFFECT_BARRIER;
    effect->scope = WF_WORKGROUP;
    effect->signals = !is_named(listed, "*_wait");
    effect->leaves = !is_named(listed, "*_signal*");
    return true;
  }
  effect->kind = ends_function(listed) ? WF_EFFECT_RETURN : WF_EFFECT_CALL;
  return ends_function(listed) || is_named(listed, "si_call*");
}

static void read_block(wf_arena *arena, const wf_listing *listing, int index,
                       const wf_strings *scopes, wf_open_function *function) {
  const wf_listed_block *block = &listing->blocks.items[index];
  wf_indexes successors = {0};
  bool runs_on = index + 1 < listing->blocks.count;
  for (int i = block->first; i < block->end; i++) {
    const wf_listed_instruction *listed = &listing->instructions.items[i];
    wf_effect effect = {.spaces = WF_GLOBAL | WF_LOCAL,
                        .label = listed->label,
                        .line = listed->line};
    if (read_effect(arena, listed, scopes, &effect))
      wf_append_effect(arena, function, effect);
    int target = wf_listed_target(listed);
    for (int b = 0; target >= 0 && b < listing->blocks.count; b++)
      if (listing->blocks.items[b].number == target)
        *WF_PUSH(arena, &successors) = b;
    runs_on &= !ends_function(listed) && !is_named(listed, "s_branch");
  }
  if (runs_on)
    *WF_PUSH(arena, &successors) = index + 1;
  function->blocks.items[index].successors = successors;
}

wf_open_function wf_read_mir_source(wf_arena *arena, const wf_listing *listing,
                                    const wf_strings *scopes) {
  wf_open_function function = {
      .name = listing->name, .line = listing->line, .is_exported = true};
  wf_append_open_block(arena, &function);
  wf_append_effect(arena, &function,
                   (wf_effect){.kind = WF_EFFECT_ENTRY,
                               .spaces = WF_GLOBAL | WF_LOCAL,
                               .line = listing->line});
  for (int b = 0; b < listing->blocks.count; b++) {
    if (b)
      wf_append_open_block(arena, &function);
    read_block(arena, listing, b, scopes, &function);
  }
  return function;
}
