// How each simulated processor spells its instructions, and what they do.
#ifndef WF_TESTS_SIMULATED_PROCESSORS_H
#define WF_TESTS_SIMULATED_PROCESSORS_H

#include "base/random.h"
#include "oracles/tests/simulator.h"

typedef struct sim_spelling {
  const char *text;
  int level; // for an invalidate, a set of levels
} sim_spelling;

enum { SIM_SPELLINGS = 4, SIM_COUNTERS = 5 };

typedef struct sim_processor {
  const char *name;
  int memory_level, workgroup_level, agent_level;
  bool completes_in_order, has_wgp_cache, no_lds, split_barriers, new_names;
  bool counts_stores_apart; // from loads
  // A flat access leaves the counter of the other space in its turn, not early.
  bool flat_counts_in_turn;
  struct {
    const char *wait; // with % for the count
    unsigned streams;
  } counters[SIM_COUNTERS];
  const char *returns; // what makes an atomic return the old value
  // In a copy, @ is the register of the LDS address and # the global's base.
  const char *copy_in, *copy_out;
  // Each list ends with the strongest.
  sim_spelling loads[SIM_SPELLINGS], stores[SIM_SPELLINGS];
  sim_spelling swaps[SIM_SPELLINGS], scalar_loads[SIM_SPELLINGS];
  sim_spelling invalidates[SIM_SPELLINGS], write_backs[SIM_SPELLINGS];
} sim_processor;

const sim_processor *sim_random_processor(wf_random *random);

#endif
