// Building open functions, and naming their effects.
#include "graph/open.h"

#include "base/text.h"

#include <assert.h>

const char *wf_describe_effect(wf_arena *arena, const wf_effect *effect) {
  static const char *const nouns[] = {[WF_EFFECT_ENTRY] = "function's entry",
                                      [WF_EFFECT_LOAD] = "load",
                                      [WF_EFFECT_STORE] = "store",
                                      [WF_EFFECT_UPDATE] = "update",
                                      [WF_EFFECT_COPY] = "DMA",
                                      [WF_EFFECT_FENCE] = "fence",
                                      [WF_EFFECT_BARRIER] = "barrier",
                                      [WF_EFFECT_WAIT] = "wait",
                                      [WF_EFFECT_CALL] = "call",
                                      [WF_EFFECT_RETURN] = "return"};
  static_assert(WF_COUNT(nouns) == WF_EFFECT_KIND_COUNT, "a noun for each");
  wf_text text = {.arena = arena};
  if (effect->is_volatile)
    wf_append(&text, "volatile ");
  if (effect->ordering >= WF_MONOTONIC)
    wf_appendf(&text, "%s%s %s ", wf_scope_name(effect->scope),
               effect->one_as ? "-one-as" : "",
               wf_ordering_name(effect->ordering));
  if (wf_is_access(effect) && effect->spaces == WF_LOCAL)
    wf_append(&text, "LDS ");
  wf_append(&text, effect->is_async_mark ? "mark" : nouns[effect->kind]);
  if (effect->kind == WF_EFFECT_CALL && effect->name)
    wf_appendf(&text, " to %s", effect->name);
  return text.data;
}

void wf_append_effect(wf_arena *arena, wf_open_function *function,
                      wf_effect effect) {
  assert(function->blocks.count > 0 && effect.spaces);
  *WF_PUSH(arena, &function->effects) = effect;
  function->blocks.items[function->blocks.count - 1].end =
      function->effects.count;
}

int wf_append_open_block(wf_arena *arena, wf_open_function *function) {
  *WF_PUSH(arena, &function->blocks) = (wf_open_block){
      .first = function->effects.count, .end = function->effects.count};
  return function->blocks.count - 1;
}
