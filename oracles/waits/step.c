// The effect of one instruction: it waits, runs into the claims of earlier
// instructions, and makes claims of its own. A claim that has caused a hazard
// is dropped, so that each is reported at its first consumer on a path.
#include "waits/checker.h"

#include "base/text.h"

#include <string.h>

static bool is_vector_memory(const wf_instruction *instruction) {
  return instruction->opcode->unit >= WF_UNIT_BUFFER &&
         instruction->opcode->unit <= WF_UNIT_IMAGE;
}

static wf_counting counting_at(const wf_checker *checker, int at) {
  // The hint says that some run reached LDS, not that all did.
  if (checker->facts && checker->facts[at].reaches_lds &&
      checker->target->family < WF_GFX9)
    return wf_counting_of(
        &(wf_device){{.family = WF_GFX9}, checker->device->assumed},
        &checker->code[at], WF_FLAT_UNKNOWN);
  return wf_counting_of(checker->device, &checker->code[at], WF_FLAT_UNKNOWN);
}

// These samples may take either path when they turn out to be point samples
// (#127991). llc 22 names the instructions and the processors.
static bool may_point_sample(const wf_target *target, const char *name) {
  return target->family == WF_GFX11_5 &&
         strcmp(target->processor, "gfx1153") != 0 &&
         (strcmp(name, "image_sample") == 0 ||
          strcmp(name, "image_sample_l") == 0 ||
          strcmp(name, "image_sample_lz") == 0);
}

// The class in whose order the instruction writes its result, if it gets that
// from `queue`. From gfx12 vector loads keep no such order (#105549).
static wf_write_order write_order(const wf_checker *checker, int at,
                                  wf_queue queue) {
  const wf_opcode *opcode = checker->code[at].opcode;
  if (queue == WF_QUEUE_PARAMETER_LOAD)
    return WF_WRITES_PARAMETER;
  if (queue == WF_QUEUE_LDS)
    return opcode->unit == WF_UNIT_DS ? WF_WRITES_LDS : WF_WRITES_UNORDERED;
  if (queue != WF_QUEUE_LOAD || checker->target->family >= WF_GFX12 ||
      may_point_sample(checker->target, opcode->name))
    return WF_WRITES_UNORDERED;
  return wf_uses_sampler(opcode)        ? WF_WRITES_SAMPLER
         : opcode->verb == WF_VERB_BVH  ? WF_WRITES_BVH
         : opcode->unit == WF_UNIT_FLAT ? WF_WRITES_FLAT
                                        : WF_WRITES_PLAIN;
}

static bool writes_in_order(const wf_checker *checker, const wf_claim *claim,
                            int at) {
  if (claim->key.order == WF_WRITES_UNORDERED ||
      checker->code[at].opcode->unit < WF_UNIT_BUFFER)
    return false;
  wf_queues joins = counting_at(checker, at).joins & WF_COMPLETION_QUEUES;
  if (joins != (wf_queues)1 << claim->key.queue)
    return false;
  wf_write_order earlier = claim->key.order;
  wf_write_order later = write_order(checker, at, claim->key.queue);
  if (earlier == WF_WRITES_FLAT &&
      checker->code[at].opcode->unit == WF_UNIT_IMAGE &&
      wf_device_assumes(checker->device, WF_ASSUME_FLAT_RESULTS_IN_ORDER))
    return true;
  return (earlier == WF_WRITES_FLAT ? WF_WRITES_PLAIN : earlier) ==
         (later == WF_WRITES_FLAT ? WF_WRITES_PLAIN : later);
}

// A 16-bit load writes its whole register as far as the vector ALU can tell
// (#157795, #165587), and from gfx12 as far as another load can (#105549).
static wf_halves felt_halves(const wf_checker *checker, const wf_claim *claim,
                             const wf_instruction *consumer, wf_touch touch) {
  wf_halves halves = claim->key.halves;
  wf_unit unit = consumer->opcode->unit;
  if (claim->key.kind == WF_CLAIM_RESULT &&
      (unit == WF_UNIT_VALU || unit == WF_UNIT_INTERPOLATE ||
       (touch.writes && checker->target->family >= WF_GFX12)))
    return wf_widen_halves(halves);
  return halves;
}

// Reports a conflict between the claim and one touch, if there is one.
static bool runs_into(wf_checker *checker, const wf_claim *claim, int at,
                      wf_touch touch) {
  const wf_instruction *instruction = &checker->code[at];
  wf_halves held = felt_halves(checker, claim, instruction, touch);
  if (!wf_halves_overlap(held, touch.halves))
    return false;
  wf_hazard_kind kind = WF_HAZARD_READ_AFTER_WRITE;
  if (claim->key.kind == WF_CLAIM_SOURCE) {
    if (!touch.writes)
      return false;
    kind = WF_HAZARD_WRITE_AFTER_READ;
  } else if (!touch.reads) {
    if (writes_in_order(checker, claim, at))
      return false;
    kind = WF_HAZARD_WRITE_AFTER_WRITE;
  }
  wf_halves both = {held.first > touch.halves.first ? held.first
                                                    : touch.halves.first,
                    held.end < touch.halves.end ? held.end : touch.halves.end};
  wf_note_hazard(checker, claim, at, kind, both);
  return true;
}

// A quick test that is right whenever it says no.
static bool may_conflict(const wf_checker *checker, int at) {
  wf_touch named[WF_TOUCH_LIMIT];
  int count = wf_named_registers_of(&checker->code[at], checker->banks, named);
  for (int c = 0; c < checker->pending.count; c++) {
    wf_halves held = checker->pending.items[c].key.halves;
    if (held.end > 2 * WF_SGPR_VCC && held.first < 2 * WF_FILE_VGPR)
      return true; // These may be touched without being named.
    for (int t = 0; t < count; t++)
      if (wf_halves_overlap(wf_widen_halves(held), named[t].halves))
        return true;
  }
  return false;
}

// Addresses are translated in order, so a vector access may overwrite the
// sources of an earlier one, which then counts as waited for (#164357).
static void await_overwritten(wf_checker *checker, wf_touch result) {
  wf_wait wait = {0};
  for (int c = 0; c < checker->pending.count; c++) {
    const wf_claim *claim = &checker->pending.items[c];
    if (claim->key.queue == WF_QUEUE_VECTOR_ADDRESS &&
        wf_halves_overlap(claim->key.halves, wf_widen_halves(result.halves)))
      wait = wf_both_waits(wait,
                           wf_wait_to_leave(WF_GFX1250, WF_QUEUE_VECTOR_ADDRESS,
                                            claim->younger));
  }
  wf_apply_wait(&checker->pending, checker->device, wait);
}

static void check_registers(wf_checker *checker, int at) {
  if (!may_conflict(checker, at))
    return;
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(checker->target->family, &checker->code[at],
                            checker->banks, touches);
  if (checker->target->family == WF_GFX1250 && count && touches[0].writes &&
      is_vector_memory(&checker->code[at]))
    await_overwritten(checker, touches[0]);
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++) {
    bool hit = false;
    // Sources come last, and a read is the better account of a hazard.
    for (int t = count - 1; t >= 0 && !hit; t--)
      hit = runs_into(checker, &pending->items[c], at, touches[t]);
    if (!hit)
      pending->items[kept++] = pending->items[c];
  }
  pending->count = kept;
}

static wf_overlap overlap_with(wf_checker *checker, int dma, int at) {
  if (!checker->reaches)
    checker->reaches = wf_find_lds_reaches(checker->arena, checker->target,
                                           checker->function, &checker->flow);
  return wf_lds_overlap(&checker->reaches[dma], &checker->reaches[at]);
}

// Whether the LDS access at `at` ends a DMA's claim.
static bool meets_dma(wf_checker *checker, const wf_claim *claim, int at) {
  if (claim->key.kind != WF_CLAIM_LDS && claim->key.kind != WF_CLAIM_LDS_MAYBE)
    return false;
  wf_overlap overlap = overlap_with(checker, claim->producer, at);
  wf_overlap own = claim->key.kind == WF_CLAIM_LDS ? WF_OVERLAP_CERTAIN
                                                   : WF_OVERLAP_POSSIBLE;
  if (overlap == own)
    wf_note_hazard(checker, claim, at, WF_HAZARD_LDS_AFTER_DMA, (wf_halves){0});
  return overlap >= own;
}

// On gfx1250 an access whose address faults is replayed with those after it,
// which an atomic or a volatile access must not be (AMDGPUUsage, GFX125x;
// #168852).
static bool replays_atomic(wf_checker *checker, const wf_claim *claim, int at) {
  if (claim->key.queue != WF_QUEUE_VECTOR_ADDRESS)
    return false;
  if (claim->key.halves.first == 2 * WF_SGPR_EXEC && claim->younger == 0)
    wf_note_hazard(checker, claim, at, WF_HAZARD_REPLAY, (wf_halves){0});
  return false;
}

// A barrier cannot be passed before its own signal is complete (#157843).
static bool is_awaited_signal(wf_checker *checker, const wf_claim *claim,
                              int at) {
  if (claim->key.halves.first != 2 * WF_SGPR_SCC || claim->producer < 0)
    return false;
  const wf_instruction *signal = &checker->code[claim->producer];
  const wf_instruction *wait = &checker->code[at];
  return signal->operand_count && wait->operand_count &&
         signal->operands[0].kind == WF_OPERAND_NUMBER &&
         (int16_t)signal->operands[0].number ==
             (int16_t)wait->operands[0].number;
}

// Only stores and cache actions may outlive a function (AMDGPUUsage, "Calling
// Conventions"; #169647). The asynchronous counters are the programmer's.
static const wf_queues outliving_queues =
    WF_IN(STORE) | WF_IN(ASYNC_LOAD) | WF_IN(ASYNC_STORE) | WF_IN(TENSOR);

static bool outlives_function(wf_checker *checker, const wf_claim *claim,
                              int at) {
  if (!(outliving_queues >> claim->key.queue & 1) &&
      claim->key.kind != WF_CLAIM_LDS && claim->key.kind != WF_CLAIM_LDS_MAYBE)
    wf_note_hazard(checker, claim, at, WF_HAZARD_PENDING_AT_RETURN,
                   claim->producer < 0 ? (wf_halves){0} : claim->key.halves);
  return true;
}

// Drops the claims for which `ends` holds.
static void filter_claims(wf_checker *checker, int at,
                          bool (*ends)(wf_checker *, const wf_claim *, int)) {
  wf_pending *pending = &checker->pending;
  int kept = 0;
  for (int c = 0; c < pending->count; c++)
    if (!ends(checker, &pending->items[c], at))
      pending->items[kept++] = pending->items[c];
  pending->count = kept;
}

static void check_access(wf_checker *checker, int at, wf_queues joins) {
  const wf_opcode *opcode = checker->code[at].opcode;
  if (!checker->registers_only && joins & WF_IN(LDS) &&
      opcode->verb != WF_VERB_OTHER)
    filter_claims(checker, at, meets_dma);
  bool unreplayable =
      (opcode->verb == WF_VERB_ATOMIC && opcode->unit != WF_UNIT_BUFFER) ||
      (checker->facts && checker->facts[at].unreplayable);
  if (joins & WF_IN(VECTOR_ADDRESS) && unreplayable)
    filter_claims(checker, at, replays_atomic);
}

static void claim(wf_checker *checker, int at, wf_claim_key key) {
  if (at >= 0 && checker->code[at].inline_assembly)
    key.owner = at;
  wf_add_claim(checker->arena, &checker->pending,
               (wf_claim){.key = key, .producer = at});
}

static void claim_completion(wf_checker *checker, int at, wf_queue queue,
                             const wf_touch *result) {
  const wf_instruction *instruction = &checker->code[at];
  wf_claim_key key = {.queue = (uint8_t)queue, .completion = (uint8_t)queue};
  if (result) {
    key.halves = result->halves;
    key.order = (uint8_t)write_order(checker, at, queue);
    key.owner = key.halves.first == 2 * WF_SGPR_SCC ? at : 0;
    claim(checker, at, key);
    return;
  }
  key.kind = WF_CLAIM_ACCESS;
  if (checker->probe ||
      (checker->flow.callable && instruction->opcode->verb != WF_VERB_CACHE))
    claim(checker, at, key);
  if (!checker->registers_only && instruction->opcode->verb == WF_VERB_LOAD &&
      wf_is_lds_dma(instruction)) {
    key.owner = at;
    key.kind = WF_CLAIM_LDS;
    claim(checker, at, key);
    key.kind = WF_CLAIM_LDS_MAYBE;
    claim(checker, at, key);
  }
}

// gfx6 holds only a store's data; GDS and exports hold their VGPRs and EXEC;
// gfx1250 holds every source until the address is translated (#145566).
static void claim_sources(wf_checker *checker, int at, wf_queue queue,
                          wf_queues joins, const wf_touch *touches, int count) {
  wf_queues completion = joins & WF_COMPLETION_QUEUES;
  wf_claim_key key = {
      .kind = WF_CLAIM_SOURCE,
      .queue = (uint8_t)queue,
      .completion =
          (uint8_t)(completion ? __builtin_ctz(completion) : (int)queue)};
  bool address = wf_queue_counter(checker->target->family, queue) == WF_XCNT;
  for (int t = 0; t < (queue == WF_QUEUE_STORE_DATA && count ? 1 : count);
       t++) {
    key.halves = touches[t].halves;
    if (touches[t].reads && (address || key.halves.first >= 2 * WF_FILE_VGPR))
      claim(checker, at, key);
  }
  key.halves = wf_whole_registers(WF_SGPR_EXEC, 2);
  if (queue != WF_QUEUE_STORE_DATA && queue != WF_QUEUE_SCALAR_ADDRESS)
    claim(checker, at, key);
}

static void make_claims(wf_checker *checker, int at, wf_queues joins) {
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = wf_touches_of(checker->target->family, &checker->code[at],
                            checker->banks, touches);
  const wf_touch *result = NULL;
  for (int t = count - 1; t >= 0; t--)
    result = touches[t].writes ? &touches[t] : result;
  for (wf_queues rest = joins; rest; rest &= rest - 1) {
    wf_queue queue = (wf_queue)__builtin_ctz(rest);
    if (WF_COMPLETION_QUEUES >> queue & 1)
      claim_completion(checker, at, queue, result);
    else
      claim_sources(checker, at, queue, joins, touches, count);
  }
}

static void step_control(wf_checker *checker, int at) {
  const wf_instruction *instruction = &checker->code[at];
  if (strcmp(instruction->opcode->name, "s_barrier_wait") == 0)
    filter_claims(checker, at, is_awaited_signal);
  else if (strcmp(instruction->opcode->name, "s_set_vgpr_msb") == 0 &&
           instruction->operand_count)
    checker->banks = (unsigned)instruction->operands[0].number & 0xff;
}

static void note_effect(wf_checker *checker, wf_wait wait) {
  for (int c = 0; c < checker->pending.count; c++) {
    const wf_claim *held = &checker->pending.items[c];
    wf_wait_effect effect =
        held->key.kind == WF_CLAIM_RESULT   ? WF_WAIT_BRINGS_RESULTS
        : held->key.kind == WF_CLAIM_SOURCE ? WF_WAIT_FREES_SOURCES
                                            : WF_WAIT_ORDERS_MEMORY;
    if (effect > checker->effect &&
        wf_has_left(checker->device, held->key.queue, held->younger, wait))
      checker->effect = effect;
  }
}

void wf_step_checker(wf_checker *checker, int at) {
  const wf_instruction *instruction = &checker->code[at];
  wf_family family = checker->target->family;
  wf_unit unit = instruction->opcode->unit;
  if (unit < WF_UNIT_CONTROL) {
    if (checker->pending.count)
      check_registers(checker, at);
    return;
  }
  wf_wait wait = wf_awaited_by(checker->device, instruction);
  if (instruction == checker->probe)
    note_effect(checker, wait);
  if (wait.counters)
    wf_apply_wait(&checker->pending, checker->device, wait);
  if (unit == WF_UNIT_WAIT)
    return;
  if (unit == WF_UNIT_CONTROL && family >= WF_GFX12)
    step_control(checker, at);
  wf_counting counting = counting_at(checker, at);
  // Going from scalar to vector accesses, or back, drains xcnt (#160812).
  if (counting.joins & WF_IN(SCALAR_ADDRESS))
    wf_drop_queues(&checker->pending, WF_IN(VECTOR_ADDRESS));
  if (counting.joins & WF_IN(VECTOR_ADDRESS))
    wf_drop_queues(&checker->pending, WF_IN(SCALAR_ADDRESS));
  if (checker->pending.count) {
    check_access(checker, at, counting.joins);
    check_registers(checker, at);
    wf_age_claims(&checker->pending, checker->device, counting);
  }
  if (counting.joins)
    make_claims(checker, at, counting.joins);
}

void wf_leave_block(wf_checker *checker, const wf_block *block) {
  if (block->how == WF_BLOCK_RETURNS) {
    filter_claims(checker, block->end - 1, outlives_function);
  } else if (block->how == WF_BLOCK_CALLS) {
    wf_drop_queues(&checker->pending, ~outliving_queues);
    checker->banks = 0;
  }
}

void wf_claim_for_caller(wf_checker *checker) {
  const wf_halves vectors =
      wf_whole_registers(WF_FILE_VGPR, WF_FILE_END - WF_FILE_VGPR);
  const wf_queue vector_queues[] = {WF_QUEUE_LOAD, WF_QUEUE_SAMPLE,
                                    WF_QUEUE_BVH, WF_QUEUE_LDS};
  wf_family family = checker->target->family;
  for (int i = 0; i < WF_COUNT(vector_queues); i++)
    if (wf_counter_limit(family, wf_queue_counter(family, vector_queues[i])))
      claim(checker, -1,
            (wf_claim_key){.halves = vectors,
                           .queue = (uint8_t)vector_queues[i],
                           .completion = (uint8_t)vector_queues[i]});
  claim(checker, -1,
        (wf_claim_key){.halves = wf_whole_registers(0, WF_SGPR_VCC),
                       .queue = WF_QUEUE_SCALAR,
                       .completion = WF_QUEUE_SCALAR});
}
