// Once the fixed point is reached, gives a hazard its producer, a path and the
// repair. Until then a hazard only marks its block.
#include "waits/hazards.h"

#include <assert.h>

// The longest path that is written out, in branches.
enum { PATH_LIMIT = 1000 };

static const char *producer_class(const wf_checker *checker, int producer) {
  if (producer < 0)
    return "caller";
  const wf_instruction *instruction = &checker->code[producer];
  if (wf_class_of(instruction->opcode)->control == WF_CONTROL_CALL)
    return "callee";
  wf_traffic traffic = wf_traffic_of(instruction);
  assert(traffic != WF_TRAFFIC_NONE);
  return instruction->opcode->unit == WF_UNIT_FLAT
             ? "flat"
             : wf_traffic_rows[traffic].word;
}

static const char *resource_of(wf_arena *arena, wf_hazard_kind kind,
                               wf_halves halves) {
  if (halves.end)
    return wf_register_name(arena, halves);
  return kind == WF_HAZARD_LDS_AFTER_DMA        ? "LDS"
         : kind == WF_HAZARD_SCRATCH_AT_DEALLOC ? "scratch"
                                                : "memory";
}

static bool is_only_possible(const wf_checker *checker, wf_claim_kind kind,
                             int producer) {
  switch (kind) {
  case WF_CLAIM_LDS_MAYBE:
  case WF_CLAIM_SCRATCH_MAYBE:
    return true;
  case WF_CLAIM_FREED:
    return false;
  case WF_CLAIM_RESULT:
  case WF_CLAIM_SOURCE:
  case WF_CLAIM_ACCESS:
  case WF_CLAIM_LDS:
  case WF_CLAIM_SCRATCH:
    break;
  }
  return producer >= 0 && checker->code[producer].inline_assembly;
}

// Follows the claim back through the blocks that it came from. Where paths with
// equal counts met, it takes the producer at the end of the path that it found.
static void trace_path(wf_checker *checker, const wf_wait_claim *claim,
                       wf_hazard *hazard) {
  WF_LIST(int) branches = {0};
  int block = checker->block;
  for (int steps = 0; claim->from >= 0 && steps < PATH_LIMIT; steps++) {
    const wf_block *from = &checker->flow.blocks.items[claim->from];
    assert(from->taken == block || from->next == block);
    if (from->taken == block && from->next != block)
      *WF_PUSH(checker->arena, &branches) = from->end - 1;
    block = claim->from;
    const wf_wait_claim *earlier =
        wf_find_claim(&checker->states[block].pending, &claim->key);
    if (claim->born_there || !earlier)
      break;
    claim = earlier;
  }
  hazard->producer = claim->producer;
  if (hazard->producer >= 0)
    *WF_PUSH(checker->arena, &hazard->path) = hazard->producer;
  while (branches.count) {
    branches.count--;
    *WF_PUSH(checker->arena, &hazard->path) = branches.items[branches.count];
  }
  *WF_PUSH(checker->arena, &hazard->path) = hazard->consumer;
}

void wf_note_hazard(wf_checker *checker, const wf_wait_claim *claim,
                    int consumer, wf_hazard_kind kind, wf_halves halves) {
  const wf_block *block = &checker->flow.blocks.items[checker->block];
  assert(block->first <= consumer && consumer < block->end);
  (void)block;
  checker->states[checker->block].has_hazard = true;
  if (!checker->reporting)
    return;
  wf_hazard hazard = {.kind = kind, .consumer = consumer};
  if (claim->key.queue != WF_NO_QUEUE)
    hazard.repair = wf_wait_to_leave(checker->target->family, claim->key.queue,
                                     claim->younger);
  trace_path(checker, claim, &hazard);
  // One pair of instructions is one hazard, on however many counters.
  wf_hazard *known = checker->report->hazards.items;
  for (int i = checker->report->hazards.count - 1;
       i >= 0 && known[i].consumer == consumer; i--)
    if (known[i].producer == hazard.producer) {
      known[i].repair = wf_both_waits(known[i].repair, hazard.repair);
      return;
    }
  hazard.possible = is_only_possible(checker, claim->key.kind, hazard.producer);
  hazard.resource = resource_of(checker->arena, kind, halves);
  hazard.producer_class = producer_class(checker, hazard.producer);
  *WF_PUSH(checker->arena, &checker->report->hazards) = hazard;
}

void wf_end_claims(wf_checker *checker, int at, wf_claim_test *ends) {
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++)
    if (!ends(checker, &pending->items[c], at))
      pending->items[kept++] = pending->items[c];
  pending->count = kept;
}
