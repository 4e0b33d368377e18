// An ALU instruction holds its results and its sources (#201619) until it
// leaves va_vdst. An access, a DMA too (#203292), holds its sources until it
// leaves vm_vsrc or is complete (#178711).
#include "waits/expert.h"

#include "waits/claims.h"

#include <string.h>

int wf_source_queue_of(wf_unit unit) {
  if (unit == WF_UNIT_DS)
    return WF_QUEUE_LDS_SOURCES;
  if (unit == WF_UNIT_BUFFER || unit == WF_UNIT_IMAGE)
    return WF_QUEUE_BUFFER_SOURCES;
  return unit == WF_UNIT_GLOBAL || unit == WF_UNIT_FLAT ||
                 unit == WF_UNIT_SCRATCH
             ? WF_QUEUE_FLAT_SOURCES
             : WF_NO_QUEUE;
}

// An access that is complete, or whose address is translated, has read its
// sources. Only a claim made in this block is there on every path.
static bool shows_sources_read(const wf_checker *checker,
                               const wf_wait_claim *claim, wf_wait wait) {
  return claim->from < 0 && WF_SOURCE_QUEUES >> claim->key.queue & 1 &&
         wf_has_left(checker->device, claim->key.completion,
                     claim->younger_complete, wait);
}

// So have the older ones of its queue.
static void free_older_sources(wf_checker *checker, wf_wait wait,
                               wf_wait spelt) {
  wf_pending *pending = &checker->pending;
  int youngest[WF_QUEUE_COUNT + 1];
  for (int queue = 0; queue < WF_COUNT(youngest); queue++)
    youngest[queue] = UINT8_MAX;
  if (spelt.counters >> WF_XCNT & 1)
    youngest[WF_QUEUE_FLAT_SOURCES] = youngest[WF_QUEUE_BUFFER_SOURCES] =
        spelt.count[WF_XCNT];
  for (int c = 0; c < pending->count; c++) {
    const wf_wait_claim *claim = &pending->items[c];
    if (claim->younger + 1 < youngest[claim->key.queue] &&
        shows_sources_read(checker, claim, wait))
      youngest[claim->key.queue] = claim->younger + 1;
  }
  int kept = 0;
  for (int c = 0; c < pending->count; c++)
    if (pending->items[c].younger < youngest[pending->items[c].key.queue])
      pending->items[kept++] = pending->items[c];
  pending->count = kept;
}

void wf_await_in_expert_mode(wf_checker *checker, int at, wf_wait wait) {
  const wf_instruction *instruction = &checker->code[at];
  if (wf_has_trait(instruction, WF_CLASS_ALU_WAIT))
    wf_apply_wait(&checker->pending, checker->device,
                  wf_alu_wait_of(instruction));
  else if (!wait.counters)
    return;
  else if (strcmp(instruction->opcode->name, "s_wait_idle") == 0)
    wf_drop_queues(&checker->pending, WF_ALU_QUEUES | WF_SOURCE_QUEUES);
  else
    free_older_sources(checker, wait, instruction->wait);
}

void wf_issue_in_expert_mode(wf_checker *checker, int at, wf_queues joins) {
  const wf_instruction *instruction = &checker->code[at];
  wf_unit unit = instruction->opcode->unit;
  bool computes = unit == WF_UNIT_VALU || unit == WF_UNIT_INTERPOLATE;
  int queue = computes ? (int)wf_pipe_of(instruction->opcode)
                       : wf_source_queue_of(unit);
  if (queue == WF_NO_QUEUE)
    return;
  wf_counting counting = {1U << queue, 1U << queue};
  wf_age_claims(&checker->pending, checker->device, counting);
  if (wf_has_trait(instruction, WF_CLASS_COUNTS_TWICE))
    wf_age_claims(&checker->pending, checker->device, counting);
  wf_queues completion = joins & WF_COMPLETION_QUEUES;
  wf_touch touches[WF_TOUCH_LIMIT];
  int count =
      wf_touches_of(checker->device, instruction, checker->banks, touches);
  for (const wf_touch *touch = touches; touch < touches + count; touch++)
    if (touch->halves.first >= 2 * WF_FILE_VGPR && (computes || touch->reads))
      wf_make_claim(
          checker, at,
          (wf_claim_key){
              .halves = touch->halves,
              .kind =
                  computes && touch->writes ? WF_CLAIM_RESULT : WF_CLAIM_SOURCE,
              .queue = (uint8_t)queue,
              .completion =
                  (uint8_t)(completion ? __builtin_ctz(completion) : queue)});
}
