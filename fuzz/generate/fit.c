// Cheap, conservative checks on generated programs.
#include "generate/fit.h"

#include "generate/sketch.h"
#include "program/ir.h"
#include "program/support.h"

enum { MOST_EXECUTIONS = 4000, MOST_STEPS = 110 };

static bool races_with_thread(const wf_program *program, int location,
                              int owner, const wf_statement *write, int other) {
  const wf_thread *thread = &program->threads.items[other];
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *access = &thread->statements.items[i];
    if (wf_touches(access, location) &&
        (write->ordering == WF_PLAIN || access->ordering == WF_PLAIN ||
         write->width != access->width ||
         (other == owner && (write->scope == WF_SINGLETHREAD ||
                             access->scope == WF_SINGLETHREAD)) ||
         !wf_scope_holds(program, write->scope, owner, other) ||
         !wf_scope_holds(program, access->scope, other, owner)))
      return true;
  }
  return false;
}

bool wf_may_race(const wf_program *program, int location) {
  bool written = false, asynchronous = false;
  for (int owner = 0; owner < program->threads.count; owner++) {
    const wf_thread *thread = &program->threads.items[owner];
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *write = &thread->statements.items[i];
      asynchronous |=
          wf_does(write->operation, WF_DOES_LAG) && wf_touches(write, location);
      if (!wf_writes_to(write, location))
        continue;
      written = true;
      if (write->value.kind == WF_VALUE_REGISTER ||
          write->expected.kind == WF_VALUE_REGISTER)
        return true;
      for (int other = 0; other < program->threads.count; other++)
        if ((other != owner || thread->more_lanes) &&
            races_with_thread(program, location, owner, write, other))
          return true;
    }
  }
  return written && asynchronous;
}

// Arithmetic may go round in a circle, so it is followed only so far.
static bool may_be_undefined(const wf_program *program, const wf_thread *thread,
                             wf_program_value value, int depth) {
  enum { DEEPEST = 3 };
  for (int i = 0;
       value.kind == WF_VALUE_REGISTER && i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (!wf_assigns(statement, (int)value.number))
      continue;
    if (wf_accesses_memory(statement)
            ? wf_may_race(program, statement->location)
            : depth == DEEPEST ||
                  may_be_undefined(program, thread, statement->value,
                                   depth + 1) ||
                  may_be_undefined(program, thread, statement->expected,
                                   depth + 1))
      return true;
  }
  return false;
}

static bool steers_by_undefined(const wf_program *program,
                                const wf_thread *thread,
                                const wf_statement *statement) {
  if (wf_takes(statement->operation, WF_TAKES_TEST))
    return may_be_undefined(program, thread, wf_tested_value(statement), 0) ||
           may_be_undefined(program, thread, statement->value, 0);
  return may_be_undefined(program, thread, statement->index, 0) ||
         may_be_undefined(program, thread, statement->destination_index, 0);
}

static bool thread_writes(const wf_thread *thread, int location) {
  for (int i = 0; i < thread->statements.count; i++)
    if (wf_writes_to(&thread->statements.items[i], location))
      return true;
  return false;
}

// One access gives what is tested, and a trip that fails leaves no trace. A
// lane does not wait for its own wave, which could not go on without it.
static bool only_waits(const wf_program *program, int owner, int start) {
  const wf_thread *thread = &program->threads.items[owner];
  const wf_statement *spin = &thread->statements.items[start];
  int polls = 0;
  for (int i = start + 1, end = wf_matching_end(thread, start); i < end; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    wf_operation operation = statement->operation;
    if (wf_accesses_memory(statement) && wf_assigns(statement, spin->tested)) {
      polls++;
      if (wf_users_of(program, statement->location) == 1U << owner ||
          (thread->more_lanes && thread_writes(thread, statement->location)) ||
          (statement->rmw != WF_RMW_XCHG && statement->rmw != WF_RMW_OR))
        return false;
    } else if (operation != WF_FENCE && operation != WF_LOAD &&
               operation != WF_USE && !wf_takes(operation, WF_TAKES_WAIT)) {
      return false;
    }
  }
  return polls == 1 && !spin->tests_lane;
}

// A float update may flush a denormal, and the bits of a NaN are open.
static bool meets_only_floats(const wf_program *program, int location) {
  enum { ONE = 0x3f800000, THOUSAND = 0x447a0000 };
  uint32_t initial = program->locations.items[location].initial;
  WF_EACH_STATEMENT(write, program) {
    uint32_t bits = write->value.number;
    if (wf_writes_to(write, location) &&
        (write->value.kind != WF_VALUE_NUMBER || write->width ||
         wf_does(write->operation, WF_DOES_COPY) ||
         (write->rmw != WF_RMW_XCHG && !wf_is_float_rmw(write->rmw)) ||
         (bits && (bits < ONE || bits > THOUSAND))))
      return false;
  }
  return !initial || initial >= ONE;
}

// What a thread does if it takes every branch, and each spin once.
typedef struct census {
  int reads[WF_MAX_LOCATIONS], writes[WF_MAX_LOCATIONS];
  // By a DMA or by several lanes, so program order does not settle it.
  bool by_dma[WF_MAX_LOCATIONS], by_lanes[WF_MAX_LOCATIONS];
  int steps, choices;
  int barriers[WF_MAX_THREADS], cluster_barriers[WF_MAX_THREADS];
  bool improper;
} census;

// An index that varies spreads the accesses over the words.
static int times_on_a_word(wf_program_value index, int times) {
  return index.kind == WF_VALUE_NUMBER ? times : 1;
}

static void count_access(census *counts, const wf_statement *access, int times,
                         int lanes) {
  if (wf_does(access->operation, WF_DOES_COPY)) {
    counts->writes[access->destination] +=
        times_on_a_word(access->destination_index, times * lanes);
    counts->by_dma[access->destination] = counts->by_dma[access->location] =
        true;
  }
  counts->by_lanes[access->location] |=
      lanes > 1 && access->index.kind != WF_VALUE_LANE;
  int *tally =
      wf_writes_to(access, access->location) ? counts->writes : counts->reads;
  tally[access->location] += times_on_a_word(access->index, times * lanes);
  counts->choices += access->weak ? times * lanes : 0;
}

// Barriers of different numbers weigh differently, so that they do not match.
static void count_barrier(census *counts, int thread,
                          const wf_statement *barrier, int times) {
  if (barrier->operation == WF_BARRIER_CLUSTER)
    counts->cluster_barriers[thread] += times;
  else if (barrier->operation != WF_BARRIER_WAIT)
    counts->barriers[thread] += times * (1 + MOST_STEPS * barrier->count);
}

typedef struct counted_block {
  int times, lanes;
  bool branched;
} counted_block;

static counted_block block_within(counted_block outer,
                                  const wf_statement *opening) {
  bool repeats = opening->operation == WF_REPEAT;
  return (counted_block){outer.times * (repeats ? opening->count : 1),
                         opening->tests_lane ? 1 : outer.lanes,
                         outer.branched || !repeats};
}

static void count_thread(census *counts, const wf_program *program, int index) {
  const wf_thread *thread = &program->threads.items[index];
  counted_block blocks[WF_MAX_NESTING + 1] = {{1, 1 + thread->more_lanes,
                                               false}},
                                        *block = blocks;
  for (int i = 0; i < thread->statements.count && counts->steps <= MOST_STEPS;
       i++) {
    const wf_statement *statement = &thread->statements.items[i];
    wf_operation operation = statement->operation;
    counts->steps += block->times * block->lanes;
    counts->choices += operation == WF_IF_CHOICE;
    counts->improper |=
        steers_by_undefined(program, thread, statement) ||
        (operation == WF_DO && !only_waits(program, index, i)) ||
        (wf_is_float_rmw(statement->rmw) &&
         !meets_only_floats(program, statement->location));
    if (wf_opens_block(statement)) {
      assert(block < blocks + WF_MAX_NESTING);
      block[1] = block_within(*block, statement);
      block++;
    } else if (operation == WF_END) {
      assert(block > blocks);
      block--;
    } else if (wf_does(operation, WF_DOES_MEET)) {
      counts->improper |= block->branched;
      count_barrier(counts, index, statement, block->times);
    } else if (wf_accesses_memory(statement)) {
      count_access(counts, statement, block->times, block->lanes);
    }
  }
}

// An upper bound: each order of a shared location's writes, with each write for
// each of its reads.
static double count_executions(const census *counts,
                               const wf_program *program) {
  double executions = 1;
  for (int i = 0; i < counts->choices; i++)
    executions *= 2;
  for (int location = 0; location < program->locations.count; location++) {
    if (__builtin_popcount(wf_users_of(program, location)) < 2 &&
        !counts->by_lanes[location] &&
        !(counts->by_dma[location] &&
          counts->writes[location] + counts->reads[location] > 2))
      continue;
    for (int i = 2; i <= counts->writes[location]; i++)
      executions *= i;
    for (int i = 0; i < counts->reads[location]; i++)
      executions *= counts->writes[location] + 1;
  }
  return executions;
}

// With both kinds, two waves could reach them in different orders.
static bool barriers_match(const census *counts, const wf_program *program) {
  for (int a = 0; a < program->threads.count; a++)
    for (int b = 0; b <= a; b++)
      if ((counts->barriers[a] && counts->cluster_barriers[a]) ||
          (counts->barriers[a] != counts->barriers[b] &&
           wf_scope_holds(program, WF_WORKGROUP, a, b)) ||
          (counts->cluster_barriers[a] != counts->cluster_barriers[b] &&
           wf_scope_holds(program, WF_CLUSTER, a, b)))
        return false;
  return true;
}

bool wf_is_fit(const wf_program *program, const wf_target *target) {
  wf_error reason;
  if (!wf_validate_program(program, program->name, &reason) ||
      !wf_target_runs(target, program, &reason))
    return false;
  census counts = {0};
  for (int thread = 0; thread < program->threads.count; thread++)
    count_thread(&counts, program, thread);
  return counts.steps <= MOST_STEPS && !counts.improper &&
         barriers_match(&counts, program) &&
         count_executions(&counts, program) <= MOST_EXECUTIONS;
}

// Up to release 22, llc stops with an error on these.
static bool stops_llc(const wf_program *program, const wf_statement *update) {
  if (!wf_takes(update->operation, WF_TAKES_RMW))
    return false;
  if (update->rmw == WF_RMW_UINC_WRAP || update->rmw == WF_RMW_UDEC_WRAP)
    return update->pointer == WF_POINTER_BUFFER;
  return update->rmw == WF_RMW_USUB_SAT &&
         (update->pointer == WF_POINTER_FLAT ||
          program->locations.items[update->location].space == WF_LOCAL);
}

bool wf_suits(const wf_program *program, const wf_target *target,
              int llvm_major) {
  wf_error reason;
  if (!wf_is_fit(program, target))
    return false;
  WF_EACH_STATEMENT(statement, program) {
    if (llvm_major && llvm_major <= WF_NEWEST_LLVM &&
        stops_llc(program, statement))
      return false;
  }
  return !llvm_major || wf_ir_expresses(program, target, llvm_major, &reason);
}
