// An operational machine of caches, queues and counters, which lists every
// outcome of a small program by trying every order of its moves. It shares no
// code with the axioms, and exists to be compared with them.
#ifndef WF_TESTS_SIMULATOR_H
#define WF_TESTS_SIMULATOR_H

#include "base/arena.h"

enum {
  SIM_WAVES = 4,
  SIM_OPERATIONS = 16,   // that travel: one for each half of a swap
  SIM_INSTRUCTIONS = 24, // of one wave
  SIM_LEVELS = 3,        // of caches, below memory
  SIM_GLOBALS = 2,       // the word after them is in LDS
  SIM_LDS_WORD = SIM_GLOBALS,
};

// What travels through the queues.
typedef struct sim_operation {
  enum { SIM_READ, SIM_WRITE, SIM_WRITE_BACK } kind;
  int wave, word;
  // A read may hit from this level on. The others are acknowledged there.
  int level;
  bool swaps; // a read, whose write is the next operation; or that write
  uint8_t value;
} sim_operation;

typedef struct sim_instruction {
  enum { SIM_ISSUE, SIM_INVALIDATE, SIM_WAIT, SIM_SIGNAL, SIM_LEAVE } kind;
  // The operation; the set of levels; the set of operations; or for a barrier,
  // how many signals each wave of the workgroup must have given.
  unsigned argument;
} sim_instruction;

typedef struct sim_program {
  int memory_level;
  // A CU returns all its waves' accesses in the order that they were issued.
  bool completes_in_order;
  int wave_count, operation_count;
  struct {
    int workgroup;         // its lowest wave
    int cache[SIM_LEVELS]; // at each level, the lowest wave that shares it
    int count;
    sim_instruction instructions[SIM_INSTRUCTIONS];
  } waves[SIM_WAVES];
  sim_operation operations[SIM_OPERATIONS];
} sim_program;

// Every word starts as 0.
typedef struct sim_outcome {
  uint8_t read[SIM_OPERATIONS];
  uint8_t globals[SIM_GLOBALS], lds[SIM_WAVES]; // by workgroup
} sim_outcome;

typedef WF_LIST(sim_outcome) sim_outcomes;

// False if the program has more than `state_limit` states.
bool sim_explore(wf_arena *arena, const sim_program *program, int state_limit,
                 sim_outcomes *outcomes);

#endif
