// A barrier that cannot be backed off needs every access complete. The halves
// of a split barrier come in pairs. A store that publishes waits for the
// write-back before it.
#include "waits/barriers.h"

#include "waits/claims.h"
#include "waits/hazards.h"

static wf_shape shape_at(const wf_checker *checker, int at) {
  return wf_class_of(checker->code[at].opcode)->meaning.shape;
}

static void claim_in_queues(wf_checker *checker, int at, wf_claim_kind kind,
                            wf_queues joins) {
  for (wf_queues rest = joins & WF_COMPLETION_QUEUES; rest; rest &= rest - 1) {
    uint8_t queue = (uint8_t)__builtin_ctz(rest);
    wf_make_claim(checker, at,
                  (wf_claim_key){.kind = (uint8_t)kind,
                                 .queue = queue,
                                 .completion = queue});
  }
}

static bool is_undrained(wf_checker *checker, const wf_wait_claim *claim,
                         int at) {
  if (claim->key.kind != WF_CLAIM_UNDRAINED)
    return false;
  wf_note_hazard(checker, claim, at, WF_HAZARD_PENDING_AT_BARRIER,
                 (wf_halves){0});
  return true;
}

// A compiler does not look into inline assembly for barriers.
static void step_back_off(wf_checker *checker, int at, wf_queues joins) {
  const wf_instruction *instruction = &checker->code[at];
  if (wf_has_trait(instruction, WF_CLASS_READS_MEMORY | WF_CLASS_WRITES_MEMORY))
    claim_in_queues(checker, at, WF_CLAIM_UNDRAINED, joins);
  else if (shape_at(checker, at) == WF_SHAPE_BARRIER &&
           (checker->audits || !instruction->inline_assembly))
    wf_end_claims(checker, at, is_undrained);
}

// Up to gfx950 an atomic of agent scope has no bit that says so.
static bool publishes(const wf_checker *checker, const wf_instruction *store) {
  wf_unit unit = store->opcode->unit;
  if (!wf_has_trait(store, WF_CLASS_WRITES_MEMORY) || unit < WF_UNIT_BUFFER ||
      unit > WF_UNIT_FLAT)
    return false;
  if (wf_family_has(checker->target->family, WF_HAS_SCOPE))
    return store->scope >= WF_SCOPE_DEV;
  return store->bits & WF_BIT_SC1 || wf_has_trait(store, WF_CLASS_READS_MEMORY);
}

static bool is_overtaken(wf_checker *checker, const wf_wait_claim *claim,
                         int at) {
  if (claim->key.kind != WF_CLAIM_WRITE_BACK)
    return false;
  wf_note_hazard(checker, claim, at, WF_HAZARD_STORE_AFTER_WRITE_BACK,
                 (wf_halves){0});
  return true;
}

static void claim_half(wf_checker *checker, int at, wf_claim_kind kind,
                       int barrier) {
  wf_make_claim(checker, at,
                (wf_claim_key){.kind = (uint8_t)kind,
                               .queue = WF_NO_QUEUE,
                               .completion = WF_NO_QUEUE,
                               .owner = barrier});
}

static bool ends_half(wf_checker *checker, const wf_wait_claim *claim, int at) {
  wf_claim_kind kind = claim->key.kind;
  wf_shape shape = shape_at(checker, at);
  if ((kind != WF_CLAIM_SIGNALLED && kind != WF_CLAIM_UNSIGNALLED) ||
      (shape != WF_SHAPE_END &&
       claim->key.owner != wf_barrier_of(&checker->code[at])))
    return false;
  if (kind == WF_CLAIM_SIGNALLED && shape != WF_SHAPE_LEAVE)
    wf_note_hazard(checker, claim, at, WF_HAZARD_SIGNAL_WITHOUT_WAIT,
                   (wf_halves){0});
  else if (kind == WF_CLAIM_UNSIGNALLED && shape == WF_SHAPE_LEAVE)
    wf_note_hazard(checker, claim, at, WF_HAZARD_WAIT_WITHOUT_SIGNAL,
                   (wf_halves){0});
  return true;
}

// One wave signals the cluster's barrier for its whole workgroup, and a wave
// may use either half of a named barrier alone.
static void step_pairing(wf_checker *checker, int at) {
  wf_shape shape = shape_at(checker, at);
  int barrier = wf_barrier_of(&checker->code[at]);
  if (shape == WF_SHAPE_END || barrier)
    wf_end_claims(checker, at, ends_half);
  if (shape == WF_SHAPE_SIGNAL && barrier)
    claim_half(checker, at, WF_CLAIM_SIGNALLED, barrier);
  else if (shape == WF_SHAPE_LEAVE && barrier == WF_WORKGROUP_BARRIER_ID)
    claim_half(checker, at, WF_CLAIM_UNSIGNALLED, barrier);
}

void wf_step_barriers(wf_checker *checker, int at, wf_queues joins) {
  const wf_instruction *instruction = &checker->code[at];
  if (checker->must_drain)
    step_back_off(checker, at, joins);
  if (!checker->audits)
    return;
  if (!joins || instruction->opcode->unit == WF_UNIT_CONTROL) {
    if (wf_family_has(checker->target->family, WF_HAS_SPLIT_BARRIER))
      step_pairing(checker, at);
  } else if (wf_traffic_of(instruction) == WF_TRAFFIC_WRITE_BACK) {
    claim_in_queues(checker, at, WF_CLAIM_WRITE_BACK, joins);
  }
}

void wf_check_write_backs(wf_checker *checker, int at) {
  if (checker->audits && publishes(checker, &checker->code[at]))
    wf_end_claims(checker, at, is_overtaken);
}

void wf_start_barriers(wf_checker *checker) {
  bool cannot_back_off =
      wf_rule_holds(checker->device, WF_COUNTER_NO_BARRIER_BACK_OFF);
  for (int at = 0;
       cannot_back_off && at < checker->function->instructions.count; at++)
    checker->must_drain |= checker->code[at].opcode->unit == WF_UNIT_CONTROL &&
                           shape_at(checker, at) == WF_SHAPE_BARRIER;
  if (checker->audits &&
      wf_family_has(checker->target->family, WF_HAS_SPLIT_BARRIER) &&
      checker->starts_wave)
    claim_half(checker, -1, WF_CLAIM_UNSIGNALLED, WF_WORKGROUP_BARRIER_ID);
}
