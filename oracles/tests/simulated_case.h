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
  // Operation N reads into register rN. The locations are x, y and l.
  sim_program program;
} sim_case;

void sim_random_case(wf_arena *arena, wf_random *random, sim_case *made);

#endif
