// Counting the pairs of statements that have the promise.
#include "judge/promises.h"

#include "judge/statement_runs.h"
#include "source/source.h"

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

wf_promises wf_count_promises(const wf_program *program,
                              const wf_layout *layout,
                              const wf_run *const *runs, wf_channel c) {
  const wf_thread *writer = &program->threads.items[c.writer];
  const wf_thread *reader = &program->threads.items[c.reader];
  int write_counts[WF_MAX_STATEMENTS], read_counts[WF_MAX_STATEMENTS];
  wf_count_statement_runs(program, layout, c.writer, runs[c.writer],
                          write_counts);
  wf_count_statement_runs(program, layout, c.reader, runs[c.reader],
                          read_counts);
  bool any = false, all = true;
  int sure = 0;
  for (int w = 0; w < writer->statements.count; w++) {
    const wf_statement *write = &writer->statements.items[w];
    if (!writes(write) || write->location != c.location ||
        is_rmw(write) != c.rmw_writes)
      continue;
    for (int r = 0; r < reader->statements.count; r++) {
      const wf_statement *read = &reader->statements.items[r];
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
