// Checking promises on the final code, and putting a breach in words.
#include "verify/promises.h"

#include "differential/cost.h"
#include "differential/precise.h"
#include "reports/record.h"

const char *wf_promise_name(unsigned promise) {
  return promise == WF_PROMISE_PRECISE ? "precise" : "soft-wait purity";
}

static const char *list_range(wf_arena *arena, const wf_instructions *list,
                              int first, int last) {
  wf_text text = {.arena = arena};
  for (int i = first; i <= last && i < list->count; i++) {
    wf_append(&text, "  ");
    wf_print_instruction(&text, &list->items[i]);
    wf_append(&text, i == first ? "  " WF_MARK "\n" : "\n");
  }
  return wf_text_string(&text);
}

wf_breach wf_check_precise(wf_arena *arena, const wf_target *target,
                           const wf_code *code) {
  wf_imprecision found = wf_find_imprecision(target, code);
  if (!found.list)
    return (wf_breach){0};
  return (wf_breach){
      wf_format(
          arena,
          "precise: after %s, the next instruction runs with no wait for %s",
          wf_instruction_class(&found.list->items[found.access]),
          wf_counter_name(found.counter)),
      list_range(arena, found.list, found.access, found.next)};
}

static bool has_softwait(const wf_thread *thread) {
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].operation == WF_SOFTWAIT)
      return true;
  return false;
}

wf_breach wf_check_purity(wf_arena *arena, wf_engine *engine,
                          const wf_program *program, int thread,
                          const wf_code *code) {
  wf_code hard;
  wf_error error;
  if (!has_softwait(&program->threads.items[thread]) ||
      !wf_engine_lower_hardened(engine, arena, program, thread, &hard, &error))
    return (wf_breach){0};
  const char *more = wf_find_extra_cost(code, &hard);
  if (!more)
    return (wf_breach){0};
  return (wf_breach){
      wf_format(arena,
                "soft-wait purity: a soft wait gains %s, which the hard wait "
                "lacks",
                more),
      wf_list_changes(arena, code, &hard)};
}
