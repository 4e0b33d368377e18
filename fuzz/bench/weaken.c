// Takes one step of synchronization out of lowered code.
#include "bench/weaken.h"

#include <string.h>

enum { CACHE_BITS = WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC1 };

static bool can_weaken(const wf_instruction *instruction) {
  const wf_opcode *opcode = instruction->opcode;
  return opcode->unit == WF_UNIT_WAIT || opcode->verb == WF_VERB_CACHE ||
         (opcode->verb == WF_VERB_LOAD &&
          (instruction->bits & CACHE_BITS || instruction->scope));
}

const wf_code *wf_weaken_code(wf_arena *arena, wf_random *random,
                              const wf_code *threads, int count) {
  wf_code *copy = WF_COPY(arena, threads, count);
  wf_code *victim = &copy[wf_random_below(random, count)];
  *victim = wf_copy_code(arena, victim);
  wf_instructions *body = &victim->functions[0].instructions;
  int chosen = -1;
  for (int i = 0, met = 0; i < body->count; i++)
    if (can_weaken(&body->items[i]) && !wf_random_below(random, ++met))
      chosen = i;
  if (chosen < 0)
    return copy;
  wf_instruction *instruction = &body->items[chosen];
  if (instruction->opcode->verb == WF_VERB_LOAD) {
    instruction->bits &= ~(unsigned)CACHE_BITS;
    instruction->scope = 0;
  } else {
    memmove(instruction, instruction + 1,
            (size_t)(--body->count - chosen) * sizeof *instruction);
  }
  return copy;
}
