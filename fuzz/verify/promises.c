// Checking promises on the final code. What an instruction counts on is the
// wait checker's account, not the design's.
#include "verify/promises.h"

#include "differential/cost.h"
#include "reports/record.h"
#include "waits/counters.h"

const char *wf_promise_name(unsigned promise) {
  return promise == WF_PROMISE_PRECISE ? "precise" : "soft-wait purity";
}

// The index of the next instruction that does more than wait.
static int skip_waits(const wf_instructions *list, int index, wf_wait *wait) {
  for (; index < list->count; index++) {
    wf_unit unit = list->items[index].opcode->unit;
    if (unit == WF_UNIT_WAIT)
      *wait = wf_both_waits(*wait, list->items[index].wait);
    else if (unit != WF_UNIT_LABEL && unit != WF_UNIT_MARKER)
      break;
  }
  return index;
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

static wf_breach check_access(wf_arena *arena, const wf_target *target,
                              const wf_instructions *list, int index) {
  const wf_instruction *access = &list->items[index];
  const wf_device *device = WF_DEFAULT_DEVICE(target);
  wf_wait wait = {0};
  int next = skip_waits(list, index + 1, &wait);
  wf_queues pending = wf_counting_of(device, access, WF_FLAT_UNKNOWN).joins &
                      WF_COMPLETION_QUEUES;
  for (wf_queue queue = 0; pending >> queue; queue++)
    if (pending >> queue & 1 && !wf_has_left(device, queue, 0, wait))
      return (wf_breach){
          wf_format(arena,
                    "precise: after %s, the next instruction runs with no wait "
                    "for %s",
                    wf_instruction_class(access),
                    wf_counter_name(wf_queue_counter(target->family, queue))),
          list_range(arena, list, index, next)};
  return (wf_breach){0};
}

wf_breach wf_check_precise(wf_arena *arena, const wf_target *target,
                           const wf_code *code) {
  wf_breach breach = {0};
  for (int function = 0; function < code->count; function++) {
    const wf_instructions *list = &code->functions[function].instructions;
    for (int i = 0; i < list->count && !breach.words; i++)
      if (wf_is_memory_access(&list->items[i]))
        breach = check_access(arena, target, list, i);
  }
  return breach;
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
