// Reading steering features off assembly, in the order of its text. They only
// choose which programs to mutate, so they need not know what a wait completes.
#include "campaign/steering.h"

#include <xxhash.h>

static bool touches_memory(const wf_instruction *instruction) {
  return instruction->opcode->verb != WF_VERB_NONE;
}

// Unit, verb and cache bits.
static uint64_t kind_of(const wf_instruction *instruction) {
  return (uint64_t)instruction->opcode->unit << 48 |
         (uint64_t)instruction->opcode->verb << 40 |
         (uint64_t)instruction->scope << 32 | instruction->bits;
}

// The bit that stands for the instruction while it is pending.
static uint64_t pending_bit(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  unsigned path = instruction->bits & WF_BIT_LDS ? 1
                  : opcode->unit == WF_UNIT_SMEM ? 2
                  : opcode->unit == WF_UNIT_DS   ? 3
                  : opcode->unit == WF_UNIT_FLAT ? 4
                                                 : 5;
  return 1ULL << (path * 8 + opcode->verb);
}

// Two bits for each counter: no wait, 0, 1, or more.
static uint64_t shape_of(const wf_wait *wait) {
  uint64_t shape = 0;
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    if (wait->counters >> counter & 1)
      shape |= (wait->count[counter] < 2 ? wait->count[counter] + 1ULL : 3ULL)
               << 2 * counter;
  return shape;
}

static uint16_t feature_of(uint64_t before, uint64_t now) {
  return (uint16_t)XXH3_64bits((uint64_t[]){before, now}, 2 * sizeof now);
}

void wf_add_steering_features(wf_arena *arena, const wf_code *code,
                              wf_steering_features *features) {
  for (int f = 0; f < code->count; f++) {
    const wf_instructions *body = &code->functions[f].instructions;
    uint64_t pending = 0; // since the last wait; bit 0 is a label
    uint64_t waited = 0;  // since the last memory instruction
    for (int i = 0; i < body->count; i++) {
      const wf_instruction *instruction = &body->items[i];
      if (instruction->opcode->unit == WF_UNIT_LABEL) {
        pending |= 1;
      } else if (instruction->opcode->unit == WF_UNIT_WAIT) {
        uint64_t shape = shape_of(&instruction->wait);
        *WF_PUSH(arena, features) = feature_of(pending, shape);
        waited |= shape;
        pending = 0;
      } else if (touches_memory(instruction)) {
        *WF_PUSH(arena, features) = feature_of(waited, kind_of(instruction));
        pending |= pending_bit(instruction);
        waited = 0;
      }
    }
  }
}
