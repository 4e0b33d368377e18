// Writing programs statement by statement.
#include "generate/draft.h"

#include "base/text.h"
#include "program/support.h"

#include <string.h>

enum { NEVER_STORED = 63 };

wf_draft wf_new_draft(wf_arena *arena, const char *name) {
  wf_draft draft = {arena, WF_NEW(arena, wf_program, 1)};
  draft.program->name = name;
  return draft;
}

wf_cursor wf_add_thread(wf_draft draft, int agent, int workgroup) {
  *WF_PUSH(draft.arena, &draft.program->threads) =
      (wf_thread){.agent = agent, .workgroup = workgroup};
  return (wf_cursor){draft, draft.program->threads.count - 1, 0};
}

static bool name_is_taken(const wf_program *program, const char *name) {
  for (int i = 0; i < program->locations.count; i++)
    if (!strcmp(program->locations.items[i].name, name))
      return true;
  return false;
}

int wf_add_location(wf_draft draft, const char *stem, unsigned space) {
  const char *name = stem;
  for (int number = 2; name_is_taken(draft.program, name); number++)
    name = wf_format(draft.arena, "%s%d", stem, number);
  *WF_PUSH(draft.arena, &draft.program->locations) =
      (wf_location){.name = name, .space = space};
  return draft.program->locations.count - 1;
}

static void renumber_above(wf_thread *thread, int dropped) {
  for (int i = 0; i < thread->statements.count; i++) {
    wf_statement *statement = &thread->statements.items[i];
    statement->location -= statement->location > dropped;
    statement->destination -= statement->destination > dropped;
  }
}

void wf_drop_unused_locations(wf_program *program) {
  wf_location *locations = program->locations.items;
  for (int i = program->locations.count - 1; i >= 0; i--) {
    if (wf_users_of(program, i))
      continue;
    memmove(&locations[i], &locations[i + 1],
            (size_t)(--program->locations.count - i) * sizeof *locations);
    for (int thread = 0; thread < program->threads.count; thread++)
      renumber_above(&program->threads.items[thread], i);
  }
}

wf_thread *wf_cursor_thread(const wf_cursor *cursor) {
  return &cursor->draft.program->threads.items[cursor->thread];
}

int wf_free_register(const wf_thread *thread) {
  int next = 0;
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].result >= next)
      next = thread->statements.items[i].result + 1;
  return next;
}

wf_statement *wf_put(wf_cursor *cursor, wf_statement statement) {
  wf_thread *thread = wf_cursor_thread(cursor);
  *WF_PUSH(cursor->draft.arena, &thread->statements) = statement;
  wf_statement *slot = &thread->statements.items[cursor->index++];
  memmove(slot + 1, slot,
          (size_t)(thread->statements.count - cursor->index) * sizeof *slot);
  *slot = statement;
  return slot;
}

wf_statement *wf_put_keyword(wf_cursor *cursor, wf_operation operation) {
  return wf_put(cursor, wf_new_statement(operation));
}

void wf_put_use(wf_cursor *cursor, int register_number) {
  wf_put_keyword(cursor, WF_USE)->value =
      (wf_value){WF_VALUE_REGISTER, (uint32_t)register_number};
}

void wf_remove_statements(wf_thread *thread, int index, int count) {
  wf_statement *first = &thread->statements.items[index];
  thread->statements.count -= count;
  memmove(first, first + count,
          (size_t)(thread->statements.count - index) * sizeof *first);
}

// The greatest number that the program has put in the location so far.
static uint32_t latest_value(const wf_program *program, int location) {
  const wf_location *locations = program->locations.items;
  uint32_t latest = locations[location].initial;
  for (int index = 0; index < program->threads.count; index++) {
    const wf_thread *thread = &program->threads.items[index];
    for (int i = 0; i < thread->statements.count; i++) {
      const wf_statement *write = &thread->statements.items[i];
      if (!wf_writes_to(write, location))
        continue;
      uint32_t value = write->operation == WF_DMA
                           ? locations[write->location].initial
                           : write->value.number;
      latest = value > latest ? value : latest;
    }
  }
  return latest;
}

static void set_dma_ends(wf_draft draft, wf_statement *dma, int location) {
  if (draft.program->locations.items[location].space == WF_GLOBAL) {
    dma->destination = wf_add_location(draft, "tile", WF_LOCAL);
    return;
  }
  dma->destination = location;
  dma->location = wf_add_location(draft, "source", WF_GLOBAL);
  draft.program->locations.items[dma->location].initial =
      latest_value(draft.program, location) + 1;
}

static void set_values(wf_statement *write, const wf_step *step,
                       uint32_t latest) {
  write->value.number = latest + 1;
  if (write->operation == WF_ATOMICRMW) {
    write->rmw = step->inert ? WF_RMW_OR : step->rmw;
    write->value.number = step->inert ? 0 : latest + 1;
  } else if (write->operation == WF_CMPXCHG) {
    write->expected.number = step->inert ? NEVER_STORED : latest;
    write->failure_ordering = WF_MONOTONIC;
    if (step->inert && wf_acquires(write->ordering)) {
      write->failure_ordering =
          write->ordering == WF_SEQ_CST ? WF_SEQ_CST : WF_ACQUIRE;
      write->ordering =
          write->ordering == WF_ACQ_REL ? WF_RELEASE : WF_MONOTONIC;
    }
  }
}

wf_statement *wf_put_step(wf_cursor *cursor, const wf_step *step,
                          int location) {
  wf_statement statement = wf_new_statement(step->operation);
  if (step->operation == WF_FENCE) {
    statement.tag = step->tag;
  } else if (step->operation == WF_SOFTWAIT) {
    statement.counter = step->counter;
  } else if (step->operation == WF_BARRIER) {
    return wf_put(cursor, statement);
  }
  if (step->ordering != WF_PLAIN) {
    statement.ordering = step->fenced ? WF_MONOTONIC : step->ordering;
    statement.scope = step->scope;
    statement.one_as = step->one_as;
  }
  if (!wf_accesses_memory(&statement))
    return wf_put(cursor, statement);

  statement.location = location;
  statement.pointer = step->pointer;
  statement.is_volatile = step->is_volatile;
  statement.nontemporal = step->nontemporal;
  if (step->operation == WF_DMA)
    set_dma_ends(cursor->draft, &statement, location);
  else if (wf_writes_to(&statement, location))
    set_values(&statement, step, latest_value(cursor->draft.program, location));
  if (step->operation != WF_STORE && step->operation != WF_DMA && !step->silent)
    statement.result = wf_free_register(wf_cursor_thread(cursor));
  return wf_put(cursor, statement);
}

wf_statement *wf_put_unrelated(wf_cursor *cursor, const wf_step *step) {
  wf_statement kind = wf_new_statement(step->operation);
  if (!wf_accesses_memory(&kind))
    return wf_put_step(cursor, step, 0);
  const char *stem = step->space == WF_LOCAL ? "tile" : "other";
  return wf_put_step(cursor, step,
                     wf_add_location(cursor->draft, stem, step->space));
}

void wf_put_fence(wf_cursor *cursor, const wf_step *step) {
  wf_step fence = *step;
  fence.operation = WF_FENCE;
  fence.fenced = false;
  wf_put_step(cursor, &fence, 0);
}

bool wf_target_takes(const wf_target *target, const wf_step *step) {
  unsigned space = step->operation == WF_DMA ? WF_GLOBAL : step->space;
  if (space == WF_LOCAL && step->pointer > WF_POINTER_FLAT)
    return false;
  return wf_target_has(target, step->operation, step->pointer, space);
}

bool wf_touches(const wf_statement *statement, int location) {
  return wf_accesses_memory(statement) &&
         (statement->location == location ||
          (statement->operation == WF_DMA &&
           statement->destination == location));
}

bool wf_writes_to(const wf_statement *statement, int location) {
  switch (statement->operation) {
  case WF_STORE:
  case WF_ATOMICRMW:
  case WF_CMPXCHG:
    return statement->location == location;
  case WF_DMA:
    return statement->destination == location;
  default:
    return false;
  }
}

uint32_t wf_users_of(const wf_program *program, int location) {
  uint32_t users = 0;
  for (int index = 0; index < program->threads.count; index++) {
    const wf_thread *thread = &program->threads.items[index];
    for (int i = 0; i < thread->statements.count; i++)
      if (wf_touches(&thread->statements.items[i], location)) {
        users |= 1U << index;
        break;
      }
  }
  return users;
}

wf_scope wf_scope_around(const wf_program *program, uint32_t threads) {
  wf_scope scope = WF_WORKGROUP;
  for (int i = 0; i < program->threads.count; i++)
    while (threads >> i & 1 &&
           !wf_scope_holds(program, scope, __builtin_ctz(threads), i))
      scope = scope == WF_WORKGROUP ? WF_AGENT : WF_SYSTEM;
  return scope;
}
