// Cheap, conservative checks on generated programs.
#include "generate/fit.h"

#include "generate/sketch.h"
#include "program/support.h"

enum { MOST_EXECUTIONS = 4000, MOST_STEPS = 110, NOT_UNIFORM = -1 };

static bool races_with_thread(const wf_program *program, int location,
                              int owner, const wf_statement *write, int other) {
  const wf_thread *thread = &program->threads.items[other];
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *access = &thread->statements.items[i];
    if (wf_touches(access, location) &&
        (write->ordering == WF_PLAIN || access->ordering == WF_PLAIN ||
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
        if (other != owner &&
            races_with_thread(program, location, owner, write, other))
          return true;
    }
  }
  return written && asynchronous;
}

static bool may_be_undefined(const wf_program *program, const wf_thread *thread,
                             int register_number) {
  for (int i = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    if (statement->result == register_number &&
        (statement->operation == WF_SET
             ? statement->value.kind == WF_VALUE_REGISTER
             : wf_may_race(program, statement->location)))
      return true;
  }
  return false;
}

// What a thread does if it takes every branch.
typedef struct census {
  int reads[WF_MAX_LOCATIONS], writes[WF_MAX_LOCATIONS];
  bool by_dma[WF_MAX_LOCATIONS]; // so program order does not settle it
  int steps, choices;
  int barriers[WF_MAX_THREADS];
  bool racy_branch;
} census;

static void count_access(census *counts, const wf_statement *access,
                         int times) {
  if (wf_does(access->operation, WF_DOES_COPY)) {
    counts->writes[access->destination] += times;
    counts->by_dma[access->destination] = counts->by_dma[access->location] =
        true;
  }
  if (wf_writes_to(access, access->location))
    counts->writes[access->location] += times;
  else
    counts->reads[access->location] += times;
}

static void count_thread(census *counts, const wf_program *program, int index) {
  const wf_thread *thread = &program->threads.items[index];
  int times[WF_MAX_NESTING + 1] = {1}, depth = 0;
  bool branched[WF_MAX_NESTING + 1] = {false};
  for (int i = 0; i < thread->statements.count && counts->steps <= MOST_STEPS;
       i++) {
    const wf_statement *statement = &thread->statements.items[i];
    wf_operation operation = statement->operation;
    counts->steps += times[depth];
    counts->choices += operation == WF_IF_CHOICE;
    if (wf_takes(operation, WF_TAKES_TEST))
      counts->racy_branch |=
          may_be_undefined(program, thread, statement->tested) ||
          statement->value.kind == WF_VALUE_REGISTER;
    if (wf_opens_block(statement)) {
      bool loop = operation == WF_REPEAT;
      assert(depth < WF_MAX_NESTING);
      times[depth + 1] = times[depth] * (loop ? statement->count : 1);
      branched[depth + 1] = branched[depth] || !loop;
      depth++;
    } else if (operation == WF_END) {
      assert(depth > 0);
      depth--;
    } else if (wf_does(operation, WF_DOES_MEET)) {
      int *barriers = &counts->barriers[index];
      *barriers = branched[depth] || *barriers == NOT_UNIFORM
                      ? NOT_UNIFORM
                      : *barriers + times[depth];
    } else if (wf_accesses_memory(statement)) {
      count_access(counts, statement, times[depth]);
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

static bool barriers_match(const census *counts, const wf_program *program) {
  for (int a = 0; a < program->threads.count; a++)
    for (int b = 0; b <= a; b++)
      if (counts->barriers[a] == NOT_UNIFORM ||
          (counts->barriers[a] != counts->barriers[b] &&
           wf_scope_holds(program, WF_WORKGROUP, a, b)))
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
  return counts.steps <= MOST_STEPS && !counts.racy_branch &&
         barriers_match(&counts, program) &&
         count_executions(&counts, program) <= MOST_EXECUTIONS;
}
