#include "prove/draft.h"

#include "program/support.h"

int wf_number_statement(wf_drafter *d, wf_bare_statement bare) {
  uint64_t key[WF_MAX_STATEMENT_WORDS + 1] = {bare.space};
  wf_pack_statement(&bare.statement, key + 1);
  int *number = wf_map_find(&d->numbers, key, sizeof key);
  if (number)
    return *number;
  wf_error reason;
  number = WF_MAP_ADD(d->arena, &d->numbers, key, sizeof key, int);
  *number = WF_LACKING;
  if (wf_target_runs(d->target, wf_program_of_one(d->arena, &bare), &reason)) {
    assert(d->table.count < UINT16_MAX);
    *number = d->table.count;
    *WF_PUSH(d->arena, &d->table) = bare;
  }
  return *number;
}

int wf_number_plain(wf_drafter *d, wf_operation operation, unsigned space,
                    wf_pointer pointer, wf_ordering ordering, wf_scope scope) {
  wf_bare_statement bare = {wf_new_statement(operation), space};
  bare.statement.pointer = pointer;
  bare.statement.ordering = ordering;
  bare.statement.scope = ordering == WF_PLAIN ? WF_SINGLETHREAD : scope;
  if (wf_takes(operation, WF_TAKES_RMW))
    bare.statement.rmw = WF_RMW_ADD;
  if (wf_row_of(operation)->result == WF_RESULT_REQUIRED)
    bare.statement.result = 0;
  return wf_number_statement(d, bare);
}

void wf_start_outline(wf_drafter *d) {
  d->outline = (wf_outline){.thread_count = 1, .free = (uint16_t)d->free};
  d->spoilt = false;
}

void wf_add_outline_thread(wf_drafter *d, wf_scope distance) {
  wf_outline *outline = &d->outline;
  uint8_t thread = outline->thread_count++;
  assert(thread < WF_MOST_OUTLINE_THREADS && distance >= WF_WORKGROUP);
  outline->seats[thread] = outline->seats[thread - 1];
  if (distance == WF_SYSTEM)
    outline->seats[thread].agent = thread;
  if (distance > WF_WORKGROUP)
    outline->seats[thread].workgroup = distance == WF_SYSTEM ? 0 : thread;
}

void wf_add_outline_step(wf_drafter *d, int statement, wf_outline_step step,
                         bool raw) {
  wf_outline *outline = &d->outline;
  d->spoilt |= statement == WF_LACKING;
  if (statement < 0)
    return;
  assert(outline->step_count < WF_MOST_OUTLINE_STEPS);
  step.statement = (uint16_t)statement;
  step.thread = outline->thread_count - 1;
  outline->steps[outline->step_count++] = step;
  if (raw || wf_bare_of(d, statement)->statement.operation != WF_DMA_ASYNC)
    return;
  for (wf_operation each = WF_ASYNCMARK; each <= WF_WAIT_ASYNCMARK; each++)
    wf_add_outline_step(
        d, wf_number_plain(d, each, WF_GLOBAL, WF_POINTER_DIRECT, WF_PLAIN, 0),
        step, true);
}

void wf_cut_outline(wf_drafter *d, wf_outline_control control) {
  d->outline.control = (uint8_t)control;
  d->outline.cut = d->outline.step_count;
}

void wf_end_outline(wf_drafter *d) {
  if (!d->spoilt)
    *WF_PUSH(d->arena, &d->outlines) = d->outline;
}
