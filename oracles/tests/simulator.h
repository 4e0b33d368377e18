// An operational machine of caches, queues and counters, which lists every
// outcome of a small program by trying every order of its moves. It shares no
// code with the axioms, and exists to be compared with them.
#ifndef WF_TESTS_SIMULATOR_H
#define WF_TESTS_SIMULATOR_H

#include "base/arena.h"

enum {
  SIM_WAVES = 4,
  // The ways into the caches: each wave's vector port, then its scalar one.
  SIM_PORTS = 2 * SIM_WAVES,
  SIM_OPERATIONS = 24,   // one for each half of a swap or a copy
  SIM_INSTRUCTIONS = 40, // of one wave
  SIM_LEVELS = 3,        // of caches, below memory
  SIM_GLOBALS = 2,       // the words after them are in LDS
  SIM_LOCALS = 2,
};

// A counter counts one or more streams. All but the scalar one report in order.
typedef enum sim_stream {
  SIM_UNCOUNTED,
  SIM_LOADS,
  SIM_STORES,
  SIM_LDS,
  SIM_SCALARS,
  SIM_COPIES_IN,
  SIM_COPIES_OUT,
  SIM_STREAMS
} sim_stream;

typedef enum sim_path {
  SIM_USUAL, // a global or a ds instruction
  SIM_FLAT,
  SIM_SCALAR,
  SIM_COPY, // a read, whose value the next operation writes; or that write
} sim_path;

// What travels through the queues.
typedef struct sim_operation {
  enum { SIM_READ, SIM_WRITE, SIM_WRITE_BACK, SIM_INVALIDATE } kind;
  sim_path path;
  int wave, word;
  // A read may hit from this level on, and an invalidate has a set of levels.
  // The others are acknowledged there.
  int level;
  bool swaps; // a read, whose write is the next operation; or that write
  uint8_t value;
  // A flat access may also hold a place in the stream of the other space.
  sim_stream stream, idle_stream;
} sim_operation;

typedef struct sim_instruction {
  enum { SIM_ISSUE, SIM_WAIT, SIM_SIGNAL, SIM_LEAVE } kind;
  // The operation; the set of streams; or for a barrier, how many signals each
  // wave of the workgroup must have given.
  unsigned argument;
  int left; // how many a wait leaves in flight
} sim_instruction;

typedef struct sim_program {
  int memory_level;
  // A CU returns all its waves' accesses in the order that they were issued.
  bool completes_in_order;
  // Level 0 is gfx1250's WGP cache. Each wave has a queue in front of it. It
  // shows a pending store only to the wave that made it, and holds nothing
  // that a write-back would find. An invalidate goes on from it to L2 alone.
  bool has_wgp_cache;
  int wave_count, operation_count;
  int cache[SIM_PORTS][SIM_LEVELS]; // the lowest port that shares it
  uint8_t initial[SIM_GLOBALS];     // LDS starts as 0
  struct {
    int workgroup; // its lowest wave
    int count;
    sim_instruction instructions[SIM_INSTRUCTIONS];
  } waves[SIM_WAVES];
  sim_operation operations[SIM_OPERATIONS];
} sim_program;

typedef struct sim_outcome {
  uint8_t read[SIM_OPERATIONS];
  uint8_t globals[SIM_GLOBALS], lds[SIM_WAVES][SIM_LOCALS]; // by workgroup
} sim_outcome;

typedef WF_LIST(sim_outcome) sim_outcomes;

// False if the program has more than `state_limit` states.
bool sim_explore(wf_arena *arena, const sim_program *program, int state_limit,
                 sim_outcomes *outcomes);

#endif
