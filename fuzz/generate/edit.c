// The mutator's edits, and crossover.
#include "generate/edit.h"

#include "generate/decorate.h"
#include "generate/flow.h"
#include "generate/random_rewrite.h"
#include "program/registers.h"

#include <string.h>

static bool is_control(const wf_statement *statement) {
  return wf_does(statement->operation,
                 WF_DOES_BRANCH | WF_DOES_LOOP | WF_DOES_CLOSE);
}

static bool is_shared(const wf_program *program, int location) {
  return __builtin_popcount(wf_users_of(program, location)) > 1;
}

// Whether other threads rely on it: to weaken it leaves nothing forbidden.
static bool communicates(const wf_program *program,
                         const wf_statement *statement) {
  if (!wf_accesses_memory(statement))
    return program->threads.count > 1 &&
           wf_does(statement->operation, WF_DOES_ORDER | WF_DOES_MEET);
  return is_shared(program, statement->location) ||
         (wf_does(statement->operation, WF_DOES_COPY) &&
          is_shared(program, statement->destination));
}

// Each edit is given the gap before a statement.
static void tweak(wf_picker picker, wf_cursor gap) {
  wf_statement *statement = wf_statement_at(&gap), old = *statement;
  wf_tweak(picker, gap.sketch.program, statement);
  bool weaker = statement->scope < old.scope ||
                wf_acquires(statement->ordering) < wf_acquires(old.ordering) ||
                wf_releases(statement->ordering) < wf_releases(old.ordering);
  if (weaker && communicates(gap.sketch.program, &old) &&
      wf_random_percent(picker.random, 75))
    *statement = old;
}

// Another operation in the place of a load or a store.
static void restyle(wf_picker picker, wf_cursor gap) {
  wf_statement old = *wf_statement_at(&gap);
  if (!wf_is_load_or_store(old.operation) || old.width)
    return;
  wf_action action = wf_restyle(
      picker,
      (wf_action){.operation = old.operation,
                  .space =
                      gap.sketch.program->locations.items[old.location].space,
                  .ordering = old.ordering,
                  .one_as = old.one_as});
  action.scope = action.scope > old.scope ? action.scope : old.scope;
  wf_remove_statements(wf_cursor_thread(&gap), gap.index, 1);
  if (action.fenced && old.operation == WF_STORE)
    wf_put_fence(&gap, &action);
  wf_statement *access = wf_put_action(&gap, &action, old.location);
  *(access->location == old.location ? &access->index
                                     : &access->destination_index) = old.index;
  if (old.operation == WF_STORE &&
      wf_takes(access->operation, WF_TAKES_VALUE)) {
    access->value = old.value;
    access->expected.number = 0;
  }
  if (old.operation == WF_LOAD && access->result != WF_NO_REGISTER)
    access->result = old.result;
  if (action.fenced && old.operation == WF_LOAD)
    wf_put_fence(&gap, &action);
}

// Takes away the branch or the loop at the gap, and keeps its first block.
static void unwrap(wf_cursor gap) {
  wf_thread *thread = wf_cursor_thread(&gap);
  int end = wf_matching_end(thread, gap.index), kept = gap.index + 1;
  while (kept < end && thread->statements.items[kept].operation != WF_ELSE)
    kept = 1 + (is_control(&thread->statements.items[kept])
                    ? wf_matching_end(thread, kept)
                    : kept);
  for (int i = gap.index + 1;
       wf_statement_at(&gap)->operation == WF_REPEAT && i < kept; i++)
    if (thread->statements.items[i].value.kind == WF_VALUE_TRIP)
      thread->statements.items[i].value =
          (wf_program_value){WF_VALUE_NUMBER, 1};
  wf_remove_statements(thread, kept, end + 1 - kept);
  wf_remove_statements(thread, gap.index, 1);
}

static void drop(wf_picker picker, wf_cursor gap) {
  const wf_statement *statement = wf_statement_at(&gap);
  if (wf_does(statement->operation, WF_DOES_CLOSE))
    return;
  if (is_control(statement))
    unwrap(gap);
  else if (!communicates(gap.sketch.program, statement) ||
           wf_random_percent(picker.random, 10))
    wf_remove_statements(wf_cursor_thread(&gap), gap.index, 1);
}

// Moves a statement anywhere in its thread, also into or out of a block.
static void move(wf_picker picker, wf_cursor gap) {
  wf_statement statement = *wf_statement_at(&gap);
  wf_thread *thread = wf_cursor_thread(&gap);
  if (is_control(&statement) || (communicates(gap.sketch.program, &statement) &&
                                 wf_random_percent(picker.random, 85)))
    return;
  wf_remove_statements(thread, gap.index, 1);
  gap.index = wf_random_below(picker.random, thread->statements.count + 1);
  wf_put(&gap, statement);
}

// An earlier look at a location warms the caches; a later one meets the first.
static void read_again(wf_picker picker, wf_cursor gap) {
  const wf_statement *access = wf_statement_at(&gap);
  if (!wf_accesses_memory(access) || wf_is_image_access(access->operation))
    return;
  int location = wf_does(access->operation, WF_DOES_COPY) ? access->destination
                                                          : access->location;
  wf_action load = {.operation = WF_LOAD,
                    .space =
                        gap.sketch.program->locations.items[location].space,
                    .ordering = access->ordering ? WF_MONOTONIC : WF_PLAIN,
                    .scope = access->scope};
  load.pointer = wf_pick_pointer(picker, &load);
  wf_program_value index =
      location == access->location ? access->index : access->destination_index;
  gap.index = wf_random_below(picker.random,
                              wf_cursor_thread(&gap)->statements.count + 1);
  wf_put_action(&gap, &load, location)->index = index;
}

// Hands the second half of a thread to a new wave of its workgroup.
static void add_relay(wf_picker picker, wf_cursor gap) {
  wf_sketch sketch = gap.sketch;
  wf_thread old = *wf_cursor_thread(&gap);
  if (sketch.program->threads.count >= 4 || !gap.index ||
      wf_half_start(&gap) != 0 || wf_half_end(&gap) != old.statements.count)
    return;
  unsigned space = wf_picks(picker, WF_FEATURE_LDS, 70) ? WF_LOCAL : WF_GLOBAL;
  int flag =
      wf_add_location(sketch, space == WF_LOCAL ? "ready" : "flag", space);
  wf_action action = {.operation = WF_LOAD,
                      .space = space,
                      .ordering = WF_ACQUIRE,
                      .scope = WF_WORKGROUP};
  wf_cursor relay = wf_add_thread(sketch, old.agent, old.workgroup);
  wf_cursor_thread(&relay)->cluster = old.cluster;
  wf_cursor_thread(&relay)->more_lanes = old.more_lanes;
  for (int i = gap.index; i < old.statements.count; i++)
    wf_put(&relay, old.statements.items[i]);
  relay.index = 0;
  wf_put_action(&relay, &action, flag);
  wf_cursor_thread(&gap)->statements.count = gap.index;
  action.operation = WF_STORE;
  action.ordering = WF_RELEASE;
  wf_put_action(&gap, &action, flag);
}

static void rewrite(wf_picker picker, wf_cursor gap) {
  wf_rewrite_at_random(picker, gap.sketch);
}

void wf_edit_program(wf_picker picker, wf_sketch sketch) {
  static void (*const edits[])(wf_picker, wf_cursor) = {
      drop, wf_decorate, tweak, restyle, move, read_again, add_relay, rewrite};
  wf_cursor gap = wf_pick_gap(picker, sketch);
  int length = wf_cursor_thread(&gap)->statements.count;
  // Long threads shrink, so that a corpus stays cheap to judge.
  const int weights[] = {
      4 * length, 30, 25, 20, 8, 6, 4, wf_has_rewrites(picker.swarm) ? 15 : 0};
  if (length)
    edits[wf_pick_weighted(picker, weights, WF_COUNT(weights))](picker, gap);
}

static int find_location(const wf_program *program, const wf_location *like) {
  for (int i = 0; i < program->locations.count; i++)
    if (program->locations.items[i].space == like->space &&
        program->locations.items[i].length == like->length &&
        !strcmp(program->locations.items[i].name, like->name))
      return i;
  return -1;
}

typedef struct graft {
  wf_sketch sketch;
  const wf_program *donor;
  bool joins; // what the donor's threads share is matched by name
  int locations[WF_MAX_LOCATIONS]; // one more than the new index, or 0
} graft;

static int graft_location(graft *state, int location) {
  assert(0 <= location && location < state->donor->locations.count);
  const wf_location *like = &state->donor->locations.items[location];
  int *mapped = &state->locations[location];
  if (!*mapped && state->joins && is_shared(state->donor, location))
    *mapped = find_location(state->sketch.program, like) + 1;
  if (!*mapped) {
    *mapped = 1 + wf_add_location(state->sketch,
                                  like->space == WF_LOCAL ? "tile" : "other",
                                  like->space);
    wf_location *added = &state->sketch.program->locations.items[*mapped - 1];
    added->initial = like->initial;
    added->length = like->length;
  }
  return *mapped - 1;
}

// Whether the two threads reach the same shared locations, by name.
static bool plays_same_part(const wf_program *program, int thread,
                            const wf_program *donor, int donor_thread) {
  int matched = 0;
  for (int i = 0; i < donor->locations.count; i++) {
    if (!is_shared(donor, i) || !(wf_users_of(donor, i) >> donor_thread & 1))
      continue;
    int location = find_location(program, &donor->locations.items[i]);
    if (location < 0 || !(wf_users_of(program, location) >> thread & 1))
      return false;
    matched++;
  }
  return matched && (thread == 0) == (donor_thread == 0) &&
         wf_scope_around(program, (1U << program->threads.count) - 1) <=
             wf_scope_around(donor, (1U << donor->threads.count) - 1);
}

// The donor's thread takes the place of one that plays the same part, or else
// becomes unrelated work within one.
void wf_graft(wf_picker picker, wf_sketch sketch, const wf_program *donor) {
  wf_cursor gap = wf_pick_gap(picker, sketch);
  int chosen = wf_random_below(picker.random, donor->threads.count);
  const wf_thread *piece = &donor->threads.items[chosen];
  graft state = {.sketch = sketch, .donor = donor};
  state.joins = plays_same_part(sketch.program, gap.thread, donor, chosen);
  if (state.joins) {
    gap.index = wf_cursor_thread(&gap)->statements.count = 0;
    wf_cursor_thread(&gap)->more_lanes = piece->more_lanes;
  }
  int shifted[WF_MAX_REGISTERS] = {wf_free_register(wf_cursor_thread(&gap))};
  for (int i = 1; i < WF_MAX_REGISTERS; i++)
    shifted[i] = shifted[0] + i;
  for (int i = 0; i < piece->statements.count; i++) {
    wf_statement statement = piece->statements.items[i];
    if (wf_does(statement.operation, WF_DOES_MEET) && !state.joins)
      continue;
    if (wf_accesses_memory(&statement))
      statement.location = graft_location(&state, statement.location);
    if (wf_takes(statement.operation, WF_TAKES_DESTINATION))
      statement.destination = graft_location(&state, statement.destination);
    wf_renumber_registers(&statement, shifted);
    wf_put(&gap, statement);
  }
}
