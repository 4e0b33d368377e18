// How the machine records its steps, and how it fails.
#include "lane/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool stop(wf_lane_machine *machine, bool wrong, const char *reason) {
  if (wf_failed(machine))
    return false;
  wf_traces *traces = machine->traces;
  const wf_decoded *at = machine->current;
  traces->status = wrong ? WF_TRACE_WRONG_CODE : WF_TRACE_INCONCLUSIVE;
  traces->reason = wf_copy_text(machine->arena, reason, strlen(reason));
  traces->thread = machine->kernel->thread;
  traces->function = at ? at->function : 0;
  traces->instruction = at ? at->index - (at->index && !at->instruction) : 0;
  return false;
}

static WF_PRINTF(3, 0) bool stop_with(wf_lane_machine *machine, bool wrong,
                                      const char *format, va_list arguments) {
  char reason[512];
  vsnprintf(reason, sizeof reason, format, arguments);
  return stop(machine, wrong, reason);
}

bool wf_give_up(wf_lane_machine *machine, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  stop_with(machine, false, format, arguments);
  va_end(arguments);
  return false;
}

bool wf_wrong_code(wf_lane_machine *machine, wf_obligation_kind broken,
                   const char *format, ...) {
  if (!wf_failed(machine))
    machine->traces->broken = broken;
  va_list arguments;
  va_start(arguments, format);
  stop_with(machine, true, format, arguments);
  va_end(arguments);
  return false;
}

bool wf_not_followed(wf_lane_machine *machine) {
  if (!machine->current->instruction)
    return wf_wrong_code(machine, WF_OBLIGATION_PROGRESS,
                         "the code runs past the end of its function");
  wf_text text = {.arena = machine->arena};
  wf_print_instruction(&text, machine->current->instruction);
  return wf_give_up(machine, "unknown instruction '%s'", wf_text_string(&text));
}

bool wf_require_known(wf_lane_machine *machine, wf_word word,
                      const char *what) {
  if (wf_is_known(word))
    return true;
  if (!machine->state.missed_spill)
    return wf_give_up(machine, "%s depends on an undefined register", what);
  machine->current =
      &machine->kernel->instructions[machine->state.missed_spill - 1];
  return wf_wrong_code(machine, WF_OBLIGATION_OUTCOMES,
                       "spill with EXEC = 0: it runs at a join before EXEC is "
                       "restored, and %s is lost",
                       what);
}

wf_step wf_plain_step(const wf_lane_machine *machine, wf_lane_step_kind kind) {
  return (wf_step){.kind = kind,
                   .function = machine->current->function,
                   .instruction = machine->current->index,
                   .cell = WF_NO_CELL,
                   .destination = WF_NO_CELL,
                   .inactive = !(machine->registers[WF_SGPR_EXEC].bits &
                                 wf_low_bits(machine->kernel->lanes))};
}

bool wf_add_step(wf_lane_machine *machine, wf_step step) {
  if (machine->state.step_count == WF_MAX_STEPS)
    return wf_give_up(machine, "a run takes more than %d memory steps",
                      WF_MAX_STEPS);
  machine->steps[machine->state.step_count++] = step;
  return true;
}
