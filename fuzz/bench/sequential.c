// An interpreter of litmus statements, and the replay of traced runs beside it.
#include "bench/sequential.h"

#include <string.h>

typedef struct wave {
  int number, next;
  unsigned choices;
  uint32_t registers[WF_MAX_REGISTERS];
  struct {
    int opener;
    uint32_t trip; // of the innermost loop
  } blocks[WF_MAX_NESTING + 1];
  int depth;
  int barriers; // that it has reached
  bool at_barrier;
} wave;

typedef struct world {
  const wf_program *program;
  const wf_launch *launch;
  uint32_t *slots;
  wave *waves;
} world;

static uint32_t *word(const world *w, int thread, int location) {
  return &w->slots[wf_cell_at(w->launch, thread,
                              (wf_address){.object = location})];
}

static uint32_t evaluate(const wave *v, wf_program_value value) {
  if (value.kind == WF_VALUE_TRIP)
    return v->blocks[v->depth].trip;
  return value.kind == WF_VALUE_REGISTER ? v->registers[value.number]
                                         : value.number;
}

static bool enters(const wave *v, const wf_thread *thread, int index) {
  const wf_statement *statement = &thread->statements.items[index];
  if (statement->operation == WF_REPEAT)
    return statement->count > 0;
  if (statement->operation == WF_IF)
    return (v->registers[statement->tested] == evaluate(v, statement->value)) !=
           statement->negated;
  int choice = 0;
  for (int i = 0; i < index; i++)
    choice += thread->statements.items[i].operation == WF_IF_CHOICE;
  return v->choices >> choice & 1;
}

static void open_block(wave *v, const wf_thread *thread, int index) {
  const wf_statement *statements = thread->statements.items;
  bool entered = enters(v, thread, index);
  bool loops = statements[index].operation == WF_REPEAT;
  v->blocks[v->depth + 1].trip = loops ? 1 : v->blocks[v->depth].trip;
  v->blocks[++v->depth].opener = index;
  if (entered)
    return;
  int end = wf_matching_end(thread, index);
  while (v->next < end && statements[v->next].operation != WF_ELSE)
    v->next = 1 + (wf_opens_block(&statements[v->next])
                       ? wf_matching_end(thread, v->next)
                       : v->next);
  v->next += v->next < end;
}

static void close_block(wave *v, const wf_thread *thread) {
  int opener = v->blocks[v->depth].opener;
  const wf_statement *statement = &thread->statements.items[opener];
  if (statement->operation == WF_REPEAT &&
      v->blocks[v->depth].trip++ < (uint32_t)statement->count)
    v->next = opener + 1;
  else
    v->depth--;
}

static uint32_t access_memory(const world *w, const wave *v,
                              const wf_statement *statement) {
  uint32_t *target = word(w, v->number, statement->location), old = *target;
  uint32_t value = evaluate(v, statement->value);
  if (statement->operation == WF_DMA)
    *word(w, v->number, statement->destination) = old;
  else if (statement->operation == WF_ATOMICRMW)
    *target = wf_apply_rmw(statement->rmw, old, value);
  else if (statement->operation == WF_STORE ||
           (statement->operation == WF_CMPXCHG &&
            old == evaluate(v, statement->expected)))
    *target = value;
  return old;
}

static bool has_ended(const world *w, const wave *v) {
  return v->next == w->program->threads.items[v->number].statements.count;
}

static void step(const world *w, wave *v) {
  const wf_thread *thread = &w->program->threads.items[v->number];
  const wf_statement *statement = &thread->statements.items[v->next++];
  uint32_t result = 0;
  v->at_barrier = statement->operation == WF_BARRIER;
  v->barriers += v->at_barrier;
  if (wf_accesses_memory(statement))
    result = access_memory(w, v, statement);
  else if (statement->operation == WF_SET)
    result = evaluate(v, statement->value);
  else if (wf_opens_block(statement))
    open_block(v, thread, v->next - 1);
  else if (statement->operation == WF_ELSE)
    v->next = wf_matching_end(thread, v->blocks[v->depth].opener);
  else if (statement->operation == WF_END)
    close_block(v, thread);
  if (statement->result != WF_NO_REGISTER)
    v->registers[statement->result] = result;
}

static world start(wf_arena *arena, wf_random *random,
                   const wf_program *program, const wf_launch *launch,
                   uint32_t *slots) {
  world w = {program, launch, slots,
             WF_NEW(arena, wave, program->threads.count)};
  for (int t = 0; t < program->threads.count; t++)
    w.waves[t] =
        (wave){.number = t, .choices = (unsigned)wf_random_next(random)};
  for (int i = launch->first_slot[program->threads.count];
       i < launch->slots.count; i++)
    slots[i] = program->locations.items[launch->slots.items[i].index].initial;
  return w;
}

static void report(const world *w, const wave *v) {
  for (int i = w->launch->first_slot[v->number];
       i < w->launch->first_slot[v->number + 1]; i++) {
    const wf_slot *slot = &w->launch->slots.items[i];
    w->slots[i] = slot->kind == WF_SLOT_CHOICE ? v->choices >> slot->index & 1
                                               : v->registers[slot->index];
  }
}

static bool is_held(const world *w, const wave *v) {
  for (int t = 0; v->at_barrier && t < w->program->threads.count; t++)
    if (wf_scope_holds(w->program, WF_WORKGROUP, v->number, t) &&
        w->waves[t].barriers < v->barriers)
      return true;
  return false;
}

bool wf_run_interleaved(wf_arena *arena, wf_random *random,
                        const wf_program *program, const wf_launch *launch,
                        uint32_t *slots) {
  world w = start(arena, random, program, launch, slots);
  for (;;) {
    int ready[WF_MAX_THREADS], count = 0, held = 0;
    for (int t = 0; t < program->threads.count; t++)
      if (is_held(&w, &w.waves[t]))
        held++;
      else if (!has_ended(&w, &w.waves[t]))
        ready[count++] = t;
    if (held && !count)
      return false;
    if (!count)
      break;
    step(&w, &w.waves[ready[wf_random_below(random, count)]]);
  }
  for (int t = 0; t < program->threads.count; t++)
    report(&w, &w.waves[t]);
  return true;
}

// Plays the run on `w`. False if it is not the one that `w` would take.
static bool replay(const world *w, int thread, const wf_path *path,
                   const wf_lane_run *run) {
  int first = w->launch->first_slot[thread];
  for (int i = first; i < w->launch->first_slot[thread + 1]; i++) {
    w->slots[i] = run->slots[i - first];
    const wf_slot *slot = &w->launch->slots.items[i];
    if (slot->kind == WF_SLOT_CHOICE &&
        w->slots[i] != (w->waves[thread].choices >> slot->index & 1))
      return false;
  }
  for (int i = 0; i < path->steps.count; i++) {
    const wf_step *at = &path->steps.items[i];
    if (at->cell == WF_NO_CELL)
      continue;
    bool open = run->open && run->open[i];
    if (at->kind != WF_STEP_STORE && !open &&
        run->read[i] != w->slots[at->cell])
      return false;
    for (int slot = first; open && slot < w->launch->first_slot[thread + 1];
         slot++)
      if (run->shown[slot - first] == i)
        w->slots[slot] = w->slots[at->cell];
    if (at->writes)
      w->slots[at->kind == WF_STEP_DMA ? at->destination : at->cell] =
          run->written[i];
  }
  return true;
}

// Whether the thread has a run from `before`, and each such run ends as `after`
// does. `trial` has slots to work in.
static bool runs_agree(const world *trial, const uint32_t *before,
                       const uint32_t *after, int thread,
                       const wf_paths *paths) {
  size_t size = (size_t)trial->launch->slots.count * sizeof *before;
  bool found = false;
  for (int p = 0; p < paths->count; p++)
    for (int r = 0; r < paths->items[p].runs.count; r++) {
      memcpy(trial->slots, before, size);
      if (!replay(trial, thread, &paths->items[p],
                  &paths->items[p].runs.items[r]))
        continue;
      if (memcmp(trial->slots, after, size) != 0)
        return false;
      found = true;
    }
  return found;
}

int wf_find_unfaithful_thread(wf_arena *arena, wf_random *random,
                              const wf_program *program,
                              const wf_launch *launch,
                              const wf_traces *traces) {
  int count = program->threads.count, slot_count = launch->slots.count;
  world source = start(arena, random, program, launch,
                       WF_NEW(arena, uint32_t, slot_count));
  world trial = source;
  trial.slots = WF_NEW(arena, uint32_t, slot_count);
  int order[WF_MAX_THREADS] = {0};
  for (int i = 1; i < count; i++) {
    int other = wf_random_below(random, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  for (int i = 0; i < count; i++) {
    wave *v = &source.waves[order[i]];
    const uint32_t *before = WF_COPY(arena, source.slots, slot_count);
    while (!has_ended(&source, v))
      step(&source, v);
    report(&source, v);
    if (!runs_agree(&trial, before, source.slots, v->number,
                    &traces->threads[v->number]))
      return v->number;
  }
  return -1;
}
