// Counting promised pairs. A run's outcome tells which way each `if choice`
// went, and each `if` on a register that is assigned only once; what is under
// any other `if` is not counted.
#include "judge/promises.h"

#include "source/source.h"

typedef struct thread_run {
  const wf_thread *thread;
  const wf_slot *slots;
  const uint32_t *values;
} thread_run;

static bool is_rmw(const wf_statement *statement) {
  return statement->operation == WF_ATOMICRMW ||
         statement->operation == WF_CMPXCHG;
}

static bool writes(const wf_statement *statement) {
  return statement->operation == WF_STORE || is_rmw(statement);
}

static bool reads(const wf_statement *statement) {
  return wf_accesses_memory(statement) && statement->operation != WF_STORE;
}

// These may become a plain load and a loop of compare-and-swap.
static bool may_add_a_load(const wf_statement *statement) {
  return statement->operation == WF_ATOMICRMW &&
         statement->rmw != WF_RMW_XCHG && statement->rmw != WF_RMW_ADD;
}

// Whether the register's only assignment is before `index`, outside any block.
static bool is_settled(const wf_thread *thread, int result, int index) {
  bool settled = false;
  for (int i = 0, depth = 0; i < thread->statements.count; i++) {
    const wf_statement *statement = &thread->statements.items[i];
    depth += wf_opens_block(statement) - (statement->operation == WF_END);
    if (statement->result == result && (depth > 0 || i > index))
      return false;
    settled |= statement->result == result;
  }
  return settled;
}

// 1 if the `if` at `index` is taken, 0 if not, and -1 if the run does not say.
static int is_taken(thread_run run, int index, int choice) {
  const wf_statement *statement = &run.thread->statements.items[index];
  if (statement->operation == WF_IF_CHOICE)
    return run.values[choice] != 0;
  if (statement->value.kind != WF_VALUE_NUMBER ||
      !is_settled(run.thread, statement->tested, index))
    return -1;
  int slot = 0;
  while (run.slots[slot].kind != WF_SLOT_REGISTER ||
         run.slots[slot].index != statement->tested)
    slot++;
  return (run.values[slot] == statement->value.number) != statement->negated;
}

// How often each statement surely runs.
static void count_runs(thread_run run, int counts[WF_MAX_STATEMENTS]) {
  struct {
    int now, otherwise;
  } blocks[WF_MAX_NESTING + 1] = {{1, 0}};
  for (int i = 0, depth = 0, choice = 0; i < run.thread->statements.count;
       i++) {
    const wf_statement *statement = &run.thread->statements.items[i];
    int times = counts[i] = blocks[depth].now;
    if (statement->operation == WF_END) {
      depth--;
    } else if (statement->operation == WF_ELSE) {
      blocks[depth].now = blocks[depth].otherwise;
    } else if (statement->operation == WF_REPEAT) {
      blocks[++depth].now = times * statement->count;
    } else if (wf_opens_block(statement)) {
      int taken = is_taken(run, i, choice);
      choice += statement->operation == WF_IF_CHOICE;
      blocks[++depth].now = taken == 1 ? times : 0;
      blocks[depth].otherwise = taken == 0 ? times : 0;
    }
  }
}

static thread_run run_of(const wf_program *program, const wf_layout *layout,
                         const wf_run *const *runs, int thread) {
  return (thread_run){&program->threads.items[thread],
                      layout->slots.items + layout->first_slot[thread],
                      runs[thread]->slots};
}

wf_promises wf_count_promises(const wf_program *program,
                              const wf_layout *layout,
                              const wf_run *const *runs, wf_channel c) {
  thread_run writer = run_of(program, layout, runs, c.writer);
  thread_run reader = run_of(program, layout, runs, c.reader);
  int write_counts[WF_MAX_STATEMENTS], read_counts[WF_MAX_STATEMENTS];
  count_runs(writer, write_counts);
  count_runs(reader, read_counts);
  bool any = false, all = true;
  int sure = 0;
  for (int w = 0; w < writer.thread->statements.count; w++) {
    const wf_statement *write = &writer.thread->statements.items[w];
    if (!writes(write) || write->location != c.location ||
        is_rmw(write) != c.rmw_writes)
      continue;
    for (int r = 0; r < reader.thread->statements.count; r++) {
      const wf_statement *read = &reader.thread->statements.items[r];
      if (!reads(read) || read->location != c.location)
        continue;
      all &= c.rmw_reads || !may_add_a_load(read);
      if (is_rmw(read) != c.rmw_reads)
        continue;
      bool promised = wf_source_promises_visibility(program, c.writer, write,
                                                    c.reader, read);
      any |= promised;
      all &= promised;
      if (promised && write->operation != WF_CMPXCHG) // which may write nothing
        sure += write_counts[w] * read_counts[r];
    }
  }
  return (wf_promises){any && all, sure};
}

static bool promises_between(const wf_program *program, int writer,
                             int reader) {
  const wf_thread *threads = program->threads.items;
  for (int w = 0; w < threads[writer].statements.count; w++) {
    const wf_statement *write = &threads[writer].statements.items[w];
    if (!writes(write) ||
        program->locations.items[write->location].space != WF_GLOBAL)
      continue;
    for (int r = 0; r < threads[reader].statements.count; r++) {
      const wf_statement *read = &threads[reader].statements.items[r];
      if (reads(read) && read->location == write->location &&
          wf_source_promises_visibility(program, writer, write, reader, read))
        return true;
    }
  }
  return false;
}

bool wf_promises_any_visibility(const wf_program *program) {
  for (int writer = 0; writer < program->threads.count; writer++)
    for (int reader = 0; reader < program->threads.count; reader++)
      if (writer != reader && promises_between(program, writer, reader))
        return true;
  return false;
}
