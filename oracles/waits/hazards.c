// Once the fixed point is reached, gives a hazard its producer, a path and the
// repair. Until then a hazard only marks its block.
#include "waits/hazards.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// The longest path that is written out, in branches.
enum { PATH_LIMIT = 1000 };

static const char *producer_class(const wf_checker *checker, int producer) {
  if (producer < 0)
    return "caller";
  const wf_instruction *instruction = &checker->code[producer];
  if (wf_class_of(instruction->opcode)->control == WF_CONTROL_CALL)
    return "callee";
  if (instruction->opcode->unit == WF_UNIT_VALU ||
      instruction->opcode->unit == WF_UNIT_INTERPOLATE)
    return "alu";
  wf_traffic traffic = wf_traffic_of(instruction);
  if (traffic == WF_TRAFFIC_NONE)
    return instruction->opcode->unit == WF_UNIT_CONTROL ? "barrier"
                                                        : "prefetch";
  return instruction->opcode->unit == WF_UNIT_FLAT
             ? "flat"
             : wf_traffic_rows[traffic].word;
}

static const char *const memory_resources[WF_HAZARD_KIND_COUNT] = {

    [WF_HAZARD_SCRATCH_AT_DEALLOC] = "scratch",

    [WF_HAZARD_PENDING_AT_BARRIER] = "a barrier",

    [WF_HAZARD_SIGNAL_WITHOUT_WAIT] = "a barrier",
    [WF_HAZARD_WAIT_WITHOUT_SIGNAL] = "a barrier",
};

static const char *resource_of(wf_arena *arena, wf_hazard_kind kind,
                               wf_halves halves) {
  if (halves.end)
    return wf_register_name(arena, halves);
  return memory_resources[kind] ? memory_resources[kind] : "memory";
}

static bool is_only_possible(const wf_checker *checker,
                             const wf_wait_claim *claim, int producer) {
  switch ((wf_claim_kind)claim->key.kind) {
  case WF_CLAIM_SCRATCH_MAYBE:
  case WF_CLAIM_WRITE_BACK:
  case WF_CLAIM_SIGNALLED:
  case WF_CLAIM_UNSIGNALLED:
    return true;
  case WF_CLAIM_UNDRAINED: // Code that never meets a fault may leave it out.
    if (checker->audits)
      return true;
    break;
  case WF_CLAIM_SCRATCH: // No counter can hold the store and all those after
                         // it.
    if (checker->audits &&
        claim->younger >=
            wf_counter_limit(
                checker->target->family,
                wf_queue_counter(checker->target->family, claim->key.queue)))
      return true;
    break;
  case WF_CLAIM_FREED:
    return false;
  case WF_CLAIM_RESULT:
  case WF_CLAIM_SOURCE:
  case WF_CLAIM_ACCESS:
  case WF_CLAIM_LDS:
  case WF_CLAIM_LDS_MAYBE:
    break;
  }
  return producer >= 0 && checker->code[producer].inline_assembly;
}

static const wf_wait_claim *find_earlier(const wf_pending *pending,
                                         wf_claim_key key) {
  const wf_wait_claim *found = wf_find_claim(pending, &key);
  if (found || key.kind != WF_CLAIM_LDS)
    return found;
  key.kind = WF_CLAIM_LDS_MAYBE;
  return wf_find_claim(pending, &key);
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
        find_earlier(&checker->states[block].pending, claim->key);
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

// False until the fixed point is reached.
static bool is_wanted(wf_checker *checker, int consumer) {
  const wf_block *block = &checker->flow.blocks.items[checker->block];
  assert(block->first <= consumer && consumer < block->end);
  (void)block, (void)consumer;
  checker->states[checker->block].has_hazard = true;
  return checker->reporting;
}

static wf_wait repair_of(const wf_checker *checker,
                         const wf_wait_claim *claim) {
  return claim->key.queue == WF_NO_QUEUE
             ? (wf_wait){0}
             : wf_wait_to_leave(checker->target->family, claim->key.queue,
                                claim->younger);
}

// The consumer's hazard with this producer, or of this kind. If it is new, it
// has no resource.
static wf_hazard *find_hazard(wf_checker *checker, int consumer, bool by_kind,
                              int which) {
  int key[] = {consumer, by_kind, which};
  int *number =
      WF_MAP_GET(checker->arena, checker->noted, key, sizeof key, int);
  if (!*number) {
    *WF_PUSH(checker->arena, &checker->report->hazards) = (wf_hazard){0};
    *number = checker->report->hazards.count;
  }
  return &checker->report->hazards.items[*number - 1];
}

// An author in expert scheduling mode may count cycles instead of waiting, and
// nothing is published about how many are enough.
static bool may_be_timed(const wf_checker *checker, const wf_wait_claim *claim,
                         const wf_hazard *hazard) {
  enum { NEAR = 8 };
  return checker->audits &&
         (WF_ALU_QUEUES | WF_SOURCE_QUEUES) >> claim->key.queue & 1 &&
         abs(hazard->consumer - hazard->producer) > NEAR;
}

// One pair of instructions is one hazard, on however many counters.
void wf_note_hazard(wf_checker *checker, const wf_wait_claim *claim,
                    int consumer, wf_hazard_kind kind, wf_halves halves) {
  if (!is_wanted(checker, consumer))
    return;
  wf_hazard hazard = {
      .kind = kind, .consumer = consumer, .repair = repair_of(checker, claim)};
  trace_path(checker, claim, &hazard);
  bool by_kind = kind == WF_HAZARD_PENDING_AT_BARRIER;
  wf_hazard *known = find_hazard(checker, consumer, by_kind,
                                 by_kind ? (int)kind : hazard.producer);
  if (known->resource) {
    known->repair = wf_both_waits(known->repair, hazard.repair);
    return;
  }
  hazard.possible = is_only_possible(checker, claim, hazard.producer) ||
                    may_be_timed(checker, claim, &hazard);
  hazard.resource = resource_of(checker->arena, kind, halves);
  hazard.producer_class = producer_class(checker, hazard.producer);
  *known = hazard;
}

// Of many producers, the one that needs the strongest wait is shown. A caller
// with the source has an obligation for each.
void wf_note_lds_hazard(wf_checker *checker, const wf_wait_claim *claim,
                        wf_hazard hazard) {
  if (!is_wanted(checker, hazard.consumer))
    return;
  wf_hazard *known =
      find_hazard(checker, hazard.consumer, checker->audits,
                  checker->audits ? (int)hazard.kind : claim->producer);
  hazard.possible |= is_only_possible(checker, claim, claim->producer);
  hazard.repair = repair_of(checker, claim);
  if (known->resource && hazard.possible >= known->possible) {
    hazard.repair = wf_both_waits(known->repair, hazard.repair);
    if (hazard.possible > known->possible ||
        (hazard.repair.counters == known->repair.counters &&
         memcmp(hazard.repair.count, known->repair.count,
                sizeof hazard.repair.count) == 0))
      return;
  }
  trace_path(checker, claim, &hazard);
  hazard.resource = "LDS";
  hazard.producer_class = producer_class(checker, hazard.producer);
  *known = hazard;
}

void wf_end_claims(wf_checker *checker, int at, wf_claim_test *ends) {
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++)
    if (!ends(checker, &pending->items[c], at))
      pending->items[kept++] = pending->items[c];
  pending->count = kept;
}
