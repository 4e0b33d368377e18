// A callee's blocks are copied after the caller's, with its effects labelled by
// the call.
#include "graph/inlining.h"

#include <string.h>

typedef struct inliner {
  wf_arena *arena;
  const wf_open_functions *module;
  const wf_label_list *calls;
  wf_open_function out;
} inliner;

const wf_open_function *wf_find_open_function(const wf_open_functions *module,
                                              const char *name) {
  for (int i = 0; name && i < module->count; i++)
    if (strcmp(module->items[i].name, name) == 0)
      return &module->items[i];
  return NULL;
}

// The callee's arguments are whatever the caller gave, and its promises about
// them hold for one call only.
static const wf_pointee *seen_from_caller(wf_arena *arena,
                                          const wf_pointee *pointee) {
  if (!pointee)
    return NULL;
  wf_pointee copy = *pointee;
  for (int i = 0; i < pointee->base_count; i++)
    if (pointee->bases[i].kind != WF_BASE_VARIABLE)
      copy.base_count = 0;
  if (copy.offset.variable) {
    copy.offset.variable = (uintptr_t)wf_allocate(arena, 1, 1);
    copy.offset.sampled = 0;
    copy.offset.drifts = true;
  }
  copy.scopes.count = copy.excluded.count = 0;
  return WF_COPY(arena, &copy, 1);
}

static const wf_open_function *inlined_callee(const inliner *in,
                                              const wf_effect *call) {
  for (int i = 0; call->kind == WF_EFFECT_CALL && i < in->calls->count; i++)
    if (in->calls->items[i] == call->label)
      return wf_find_open_function(in->module, call->name);
  return NULL;
}

static void copy_block(inliner *in, const wf_open_function *function, int index,
                       wf_label caller, const wf_indexes *continuation) {
  const wf_open_block *block = &function->blocks.items[index];
  int copy = wf_append_open_block(in->arena, &in->out);
  wf_indexes successors = {0};
  for (int i = 0; i < block->successors.count; i++)
    *WF_PUSH(in->arena, &successors) =
        copy - index + block->successors.items[i];
  for (int e = block->first; e < block->end; e++) {
    wf_effect effect = function->effects.items[e];
    if (caller && effect.kind == WF_EFFECT_RETURN)
      successors = *continuation;
    if (caller &&
        (effect.kind == WF_EFFECT_RETURN || effect.kind == WF_EFFECT_ENTRY))
      continue;
    if (caller) {
      effect.label = effect.label ? wf_inlined_label(caller, effect.label) : 0;
      effect.pointee = seen_from_caller(in->arena, effect.pointee);
      effect.local_end = seen_from_caller(in->arena, effect.local_end);
    }
    wf_append_effect(in->arena, &in->out, effect);
  }
  in->out.blocks.items[copy].successors = successors;
  in->out.blocks.items[copy].foregone = block->foregone;
}

static void copy_function(inliner *in, const wf_open_function *function,
                          wf_label caller, wf_indexes continuation) {
  for (int b = 0; b < function->blocks.count; b++)
    copy_block(in, function, b, caller, &continuation);
}

// An inlined call is left out of its block. Closing that gap makes the effects
// of the blocks follow each other again.
static void close_gaps(wf_open_function *function) {
  int kept = 0;
  for (int b = 0; b < function->blocks.count; b++) {
    wf_open_block *block = &function->blocks.items[b];
    int first = kept;
    for (int e = block->first; e < block->end; e++)
      function->effects.items[kept++] = function->effects.items[e];
    block->first = first;
    block->end = kept;
  }
  function->effects.count = kept;
}

wf_open_function wf_inline_calls(wf_arena *arena,
                                 const wf_open_functions *module,
                                 const wf_open_function *function,
                                 const wf_label_list *calls) {
  if (!calls->count)
    return *function;
  inliner in = {arena, module, calls, *function};
  memset(&in.out.effects, 0, sizeof in.out.effects);
  memset(&in.out.blocks, 0, sizeof in.out.blocks);
  copy_function(&in, function, 0, (wf_indexes){0});
  for (int b = 0; b < in.out.blocks.count; b++) {
    wf_open_block *block = &in.out.blocks.items[b];
    if (block->first == block->end)
      continue;
    wf_effect call = in.out.effects.items[block->end - 1];
    const wf_open_function *callee = inlined_callee(&in, &call);
    if (!callee)
      continue;
    wf_indexes continuation = block->successors;
    block->end--;
    block->successors = (wf_indexes){0};
    *WF_PUSH(arena, &block->successors) = in.out.blocks.count;
    copy_function(&in, callee, call.label, continuation);
  }
  close_gaps(&in.out);
  return in.out;
}
