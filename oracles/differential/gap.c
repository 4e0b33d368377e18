// Cutting code into waits, cache actions and anchors.
#include "differential/gap.h"

#include "waits/counters.h"

const wf_instruction *wf_next_instruction(wf_gap_reader *reader) {
  for (; reader->function < reader->code->count;
       reader->function++, reader->index = 0) {
    const wf_instructions *list =
        &reader->code->functions[reader->function].instructions;
    if (reader->index < list->count)
      return &list->items[reader->index++];
  }
  return NULL;
}

wf_gap_step wf_next_gap_step(wf_gap_reader *reader, wf_anchor_test *is_anchor,
                             const void *context) {
  wf_gap_step step = {0};
  for (const wf_instruction *next;
       !step.action && !step.anchor && (next = wf_next_instruction(reader));) {
    if (!next->opcode || next->opcode->unit == WF_UNIT_WAIT)
      step.wait = wf_both_waits(step.wait, next->wait);
    else if (next->opcode->verb == WF_VERB_CACHE)
      step.action = next;
    else if (is_anchor(next, context))
      step.anchor = next;
  }
  return step;
}
