// A run's outcome tells which way each `if choice` went, and each `if` on a
// register that is assigned only once. What is under any other `if` counts 0.
#include "judge/statement_runs.h"

typedef struct thread_run {
  const wf_thread *thread;
  const wf_slot *slots;
  const uint32_t *values;
} thread_run;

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

void wf_count_statement_runs(const wf_program *program, const wf_layout *layout,
                             int thread, const wf_run *traced,
                             int counts[WF_MAX_STATEMENTS]) {
  thread_run run = {&program->threads.items[thread],
                    layout->slots.items + layout->first_slot[thread],
                    traced->slots};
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
