// The promise is made to statements, and the compiler does not say which
// instructions came from which. So pairs are counted, for one location and two
// threads at a time: if every pair of statements has the promise, every pair of
// accesses must keep it; otherwise at least as many as surely run and have it.
#include "judge/visibility.h"

#include "hardware/points.h"
#include "source/source.h"

typedef struct channel {
  int writer, reader, location;
} channel;

typedef struct promises {
  int sure; // pairs that have the promise and run on every path
  bool any, all;
} promises;

static bool may_write(const wf_statement *statement, int location) {
  wf_operation operation = statement->operation;
  return statement->location == location &&
         (operation == WF_STORE || operation == WF_ATOMICRMW ||
          operation == WF_CMPXCHG);
}

static bool may_read(const wf_statement *statement, int location) {
  return wf_accesses_memory(statement) && statement->location == location &&
         statement->operation != WF_STORE;
}

// Any operation but these may become a plain load and a compare-and-swap loop.
static bool stays_one_access(const wf_statement *statement) {
  return statement->operation != WF_ATOMICRMW ||
         statement->rmw == WF_RMW_XCHG || statement->rmw == WF_RMW_ADD;
}

static int depth_after(const wf_statement *statement, int depth) {
  return depth + wf_opens_block(statement) - (statement->operation == WF_END);
}

static promises count_promises(const wf_program *program, channel c) {
  const wf_thread *writer = &program->threads.items[c.writer];
  const wf_thread *reader = &program->threads.items[c.reader];
  promises found = {.all = true};
  for (int w = 0, outer = 0; w < writer->statements.count; w++) {
    const wf_statement *write = &writer->statements.items[w];
    outer = depth_after(write, outer);
    if (!may_write(write, c.location))
      continue;
    for (int r = 0, inner = 0; r < reader->statements.count; r++) {
      const wf_statement *read = &reader->statements.items[r];
      inner = depth_after(read, inner);
      if (!may_read(read, c.location))
        continue;
      bool promised = wf_source_promises_visibility(program, c.writer, write,
                                                    c.reader, read);
      found.any |= promised;
      found.all &= promised && stays_one_access(read);
      found.sure += promised && outer == 0 && inner == 0 &&
                    write->operation != WF_CMPXCHG;
    }
  }
  return found;
}

static bool is_on(const wf_events *events, int index, channel c, bool writes) {
  const wf_cell_access *access = &events->accesses.items[index];
  return access->writes == writes && access->location == c.location &&
         events->events.items[access->event].thread ==
             (writes ? c.writer : c.reader);
}

// By the axioms `store` and `load`, a pair that both go as far as their meeting
// level cannot miss each other. The solver is asked about the rest.
static bool falls_short(const wf_traced_program *subject,
                        const wf_events *events, wf_placement farthest,
                        int write, int read) {
  const wf_cell_access *accesses = events->accesses.items;
  int needed = wf_meeting_level(events, farthest, write, read);
  if (subject->machine.fine_grained >> accesses[write].location & 1 &&
      needed == subject->machine.root)
    needed--;
  return events->events.items[accesses[write].event].level < needed ||
         events->events.items[accesses[read].event].level < needed;
}

static bool keeps_promises(const wf_traced_program *subject,
                           const wf_events *events, wf_placement farthest,
                           channel c) {
  promises promised = count_promises(subject->program, c);
  if (!promised.any || promised.all)
    return !promised.any;
  int kept = 0;
  for (int w = 0; w < events->accesses.count; w++)
    for (int r = 0; is_on(events, w, c, true) && r < events->accesses.count;
         r++)
      kept += is_on(events, r, c, false) &&
              !falls_short(subject, events, farthest, w, r);
  return kept >= promised.sure;
}

void wf_ask_for_visibility(wf_arena *arena, const wf_traced_program *subject,
                           const wf_events *events, wf_placement farthest,
                           wf_questions *questions) {
  const wf_cell_access *accesses = events->accesses.items;
  for (int w = 0; w < events->accesses.count; w++) {
    if (!accesses[w].writes || accesses[w].lds)
      continue;
    for (int r = 0; r < events->accesses.count; r++) {
      if (accesses[r].writes || accesses[r].cell != accesses[w].cell)
        continue;
      channel c = {events->events.items[accesses[w].event].thread,
                   events->events.items[accesses[r].event].thread,
                   accesses[w].location};
      if (c.writer != c.reader &&
          falls_short(subject, events, farthest, w, r) &&
          !keeps_promises(subject, events, farthest, c))
        wf_ask_for_claim(arena, (wf_claim){WF_CLAIM_MISSES, r, w}, questions);
    }
  }
}

bool wf_promises_any_visibility(const wf_program *program) {
  for (channel c = {0}; c.writer < program->threads.count; c.writer++)
    for (c.reader = 0; c.reader < program->threads.count; c.reader++)
      for (c.location = 0; c.location < program->locations.count; c.location++)
        if (c.writer != c.reader &&
            program->locations.items[c.location].space == WF_GLOBAL &&
            count_promises(program, c).any)
          return true;
  return false;
}
