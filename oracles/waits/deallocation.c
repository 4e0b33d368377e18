// MSG_DEALLOC_VGPRS lets another wave have the VGPRs and the scratch while this
// one's stores drain. So no VGPR may be used after it, and no store to scratch
// may be in flight at it (#77439).
#include "waits/deallocation.h"

#include "waits/claims.h"
#include "waits/hazards.h"

#include <assert.h>
#include <string.h>

// A flat pointer to the wave's own scratch is made from this aperture.
static bool names_scratch_aperture(const wf_instruction *instruction) {
  for (int i = 0; i < instruction->operand_count; i++)
    if (instruction->operands[i].kind == WF_OPERAND_SYMBOL &&
        strcasestr(instruction->operands[i].text, "private_base"))
      return true;
  return instruction->dual && names_scratch_aperture(instruction->dual);
}

void wf_find_deallocation(wf_checker *checker) {
  const wf_instruction *code = checker->code;
  int count = checker->function->instructions.count;
  if (!wf_rule_holds(checker->device, WF_COUNTER_MESSAGE_FREES_VGPRS))
    return;
  for (int at = 0; at < count && !checker->frees_vgprs; at++)
    checker->frees_vgprs = code[at].opcode->unit == WF_UNIT_CONTROL &&
                           wf_frees_vgprs(checker->target->family, &code[at]);
  for (int at = 0; at < count && checker->frees_vgprs; at++)
    checker->points_to_scratch |= names_scratch_aperture(&code[at]);
}

// A caller that knows the addresses has no use for what is only possible.
static void claim_scratch(wf_checker *checker, int at, wf_claim_kind kind) {
  if (kind == WF_CLAIM_SCRATCH || !checker->registers_only)
    wf_make_claim(checker, at,
                  (wf_claim_key){.kind = (uint8_t)kind,
                                 .queue = WF_QUEUE_STORE,
                                 .completion = WF_QUEUE_STORE});
}

static bool loses_scratch(wf_checker *checker, const wf_wait_claim *claim,
                          int at) {
  if (claim->key.kind != WF_CLAIM_SCRATCH &&
      claim->key.kind != WF_CLAIM_SCRATCH_MAYBE)
    return false;
  wf_note_hazard(checker, claim, at, WF_HAZARD_SCRATCH_AT_DEALLOC,
                 (wf_halves){0});
  return true;
}

void wf_step_deallocation(wf_checker *checker, int at) {
  assert(checker->frees_vgprs);
  const wf_instruction *instruction = &checker->code[at];
  wf_unit unit = instruction->opcode->unit;
  if (wf_traffic_of(instruction) == WF_TRAFFIC_STORE) {
    if (unit == WF_UNIT_SCRATCH)
      claim_scratch(checker, at, WF_CLAIM_SCRATCH);
    else if (unit == WF_UNIT_FLAT && checker->points_to_scratch)
      claim_scratch(checker, at, WF_CLAIM_SCRATCH_MAYBE);
  } else if (wf_frees_vgprs(checker->target->family, instruction)) {
    wf_end_claims(checker, at, loses_scratch);
    wf_make_claim(checker, at,
                  (wf_claim_key){.halves = wf_all_vector_registers(),
                                 .kind = WF_CLAIM_FREED,
                                 .queue = WF_NO_QUEUE,
                                 .completion = WF_NO_QUEUE});
  }
}

static bool is_handed_over(wf_checker *checker, const wf_wait_claim *claim,
                           int at) {
  if (claim->key.kind != WF_CLAIM_FREED)
    return false;
  wf_note_hazard(checker, claim, at, WF_HAZARD_USE_AFTER_DEALLOC,
                 wf_whole_registers(WF_FILE_VGPR, 1));
  return true;
}

void wf_hand_over_registers(wf_checker *checker, int at) {
  assert(checker->frees_vgprs);
  wf_end_claims(checker, at, is_handed_over);
}

void wf_claim_for_callee(wf_checker *checker, int at) {
  assert(checker->frees_vgprs);
  claim_scratch(checker, at, WF_CLAIM_SCRATCH_MAYBE);
}
