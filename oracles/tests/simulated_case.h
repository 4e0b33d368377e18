// A random small program, written twice: as assembly for the hardware model,
// and as the simulator's operations.
#ifndef WF_TESTS_SIMULATED_CASE_H
#define WF_TESTS_SIMULATED_CASE_H

#include "base/random.h"
#include "oracles/tests/simulator.h"

typedef struct sim_case {
  const char *target, *litmus, *assembly;
  // The lowest level that each two waves share, as a square matrix.
  uint8_t placement[SIM_WAVES * SIM_WAVES];
  // Operation N reads into register rN. The locations are x, y, l and m.
  sim_program program;
  unsigned paths; // a bit for each sim_path that it has
  // The axioms are known to allow more. They do not say "one of these two is
  // complete", after a count above 0 that covers unordered accesses; nor that
  // two scalar reads of a word share a line.
  bool is_loose;
} sim_case;

void sim_random_case(wf_arena *arena, wf_random *random, sim_case *made);

#endif
