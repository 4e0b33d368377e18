// Mechanical edits of sound code. An edit that still passes must have a reason,
// which is worked out from the statements and from interleavings of the source
// with the same edit, and not by the oracles that passed it.
#include "bench/sequential.h"
#include "engine/tests/fixture.h"
#include "generate/generate.h"
#include "pipeline/backend.h"
#include "pipeline/judging.h"
#include "source/source.h"

#include <stdio.h>
#include <stdlib.h>

enum { PROGRAMS = 6000, INTERLEAVINGS = 40 };

// An edit is mirrored in the source, which takes one instruction of one word
// for each access, and a barrier that is one statement.
static const uint64_t beyond_edits =
    WF_FEATURE_BIT(WF_FEATURE_RARE_RMW) | WF_FEATURE_BIT(WF_FEATURE_FLOAT) |
    WF_FEATURE_BIT(WF_FEATURE_WIDE) | WF_FEATURE_BIT(WF_FEATURE_SPLIT_BARRIER) |
    WF_FEATURE_BIT(WF_FEATURE_CLUSTER_BARRIER);

typedef enum edit_kind {
  DROP,
  DOUBLE,
  SWAP,
  RETARGET,
  HALVE_BARRIER,
  MOVE_BITS,
  EDIT_KINDS
} edit_kind;

static const char *const edit_names[] = {
    "drop", "double", "swap", "retarget", "halve a barrier", "move bits"};

// One access, and the next in its thread.
typedef struct edit {
  wf_arena *arena;
  wf_random *random;
  const wf_target *target;
  const wf_program *program;
  wf_program *mirror; // with the same edit
  wf_code *threads;
  edit_kind kind;
  int thread, statements[2], instructions[2];
} edit;

static const wf_statement *statement_of(const edit *e, int which) {
  return &e->program->threads.items[e->thread]
              .statements.items[e->statements[which]];
}

static wf_instructions *body_of(const edit *e) {
  return &e->threads[e->thread].functions[0].instructions;
}

static bool is_access(const wf_instruction *instruction) {
  return instruction->opcode->unit >= WF_UNIT_BUFFER &&
         instruction->opcode->verb != WF_VERB_CACHE;
}

// The engine emits one access for each statement that has one, in order.
static bool pick_accesses(edit *e) {
  const wf_thread *thread = &e->program->threads.items[e->thread];
  const wf_instructions *body = body_of(e);
  int statements[WF_MAX_STATEMENTS], instructions[WF_MAX_STATEMENTS], count = 0;
  for (int s = 0, i = 0; s < thread->statements.count; s++)
    if (wf_accesses_memory(&thread->statements.items[s])) {
      while (!is_access(&body->items[i]))
        i++;
      statements[count] = s;
      instructions[count++] = i++;
    }
  bool needs_two =
      e->kind == SWAP || e->kind == RETARGET || e->kind == MOVE_BITS;
  if (count <= needs_two)
    return false;
  int first = wf_random_below(e->random, count - needs_two);
  bool backwards =
      e->kind != SWAP && needs_two && wf_random_percent(e->random, 50);
  for (int i = 0; i < 2; i++) {
    e->statements[i] = statements[first + (needs_two && i != backwards)];
    e->instructions[i] = instructions[first + (needs_two && i != backwards)];
  }
  return true;
}

#define INSERT(arena, list, index, item)                                       \
  ((void)WF_PUSH(arena, list),                                                 \
   memmove((list)->items + (index) + 1, (list)->items + (index),               \
           (size_t)((list)->count - (index) - 1) * sizeof *(list)->items),     \
   (list)->items[index] = (item))
#define ERASE(list, index)                                                     \
  memmove((list)->items + (index), (list)->items + (index) + 1,                \
          (size_t)(--(list)->count - (index)) * sizeof *(list)->items)

static void drop(edit *e, wf_thread *mirror) {
  wf_instruction *access = &body_of(e)->items[e->instructions[0]];
  wf_statement *statement = &mirror->statements.items[e->statements[0]];
  int result = statement->result;
  if (result == WF_NO_REGISTER) {
    ERASE(body_of(e), e->instructions[0]);
    ERASE(&mirror->statements, e->statements[0]);
    return;
  }
  wf_operand operands[] = {access->operands[0], {.kind = WF_OPERAND_NUMBER}};
  operands[0].width = 1;
  *access = (wf_instruction){.opcode = wf_opcode_named(e->arena, "v_mov_b32"),
                             .operands = WF_COPY(e->arena, operands, 2),
                             .operand_count = 2};
  *statement = wf_new_statement(WF_SET);
  statement->result = result;
}

static bool is_in_one_block(const edit *e) {
  for (const wf_statement *at = statement_of(e, 0); at < statement_of(e, 1);
       at++)
    if (wf_does(at->operation, WF_DOES_BRANCH | WF_DOES_LOOP | WF_DOES_CLOSE))
      return false;
  return true;
}

// Whether the first access would find other values in its registers, further
// down.
static bool is_clobbered(const edit *e) {
  const wf_instruction *code = body_of(e)->items,
                       *access = &code[e->instructions[0]];
  for (const wf_instruction *at = access + 1; at <= &code[e->instructions[1]];
       at++)
    for (int i = 0; at->operand_count && at->opcode->verb != WF_VERB_STORE &&
                    i < access->operand_count;
         i++) {
      wf_operand written = at->operands[0], read = access->operands[i];
      if (written.kind == read.kind &&
          written.number < read.number + read.width &&
          read.number < written.number + written.width)
        return true;
    }
  return false;
}

// Only plain loads and stores of one kind have their addresses in the same
// place.
static bool retarget(edit *e, wf_thread *mirror) {
  wf_instruction *access = &body_of(e)->items[e->instructions[0]];
  const wf_instruction *other = &body_of(e)->items[e->instructions[1]];
  const wf_statement *from = statement_of(e, 0), *to = statement_of(e, 1);
  if (access->opcode->unit != other->opcode->unit ||
      from->location == to->location || from->pointer != WF_POINTER_DIRECT ||
      to->pointer != WF_POINTER_DIRECT ||
      !wf_is_load_or_store(from->operation) ||
      !wf_is_load_or_store(to->operation))
    return false;
  if (access->opcode->unit == WF_UNIT_GLOBAL) {
    wf_operand *operands =
        WF_COPY(e->arena, access->operands, access->operand_count);
    operands[access->operand_count - 1] =
        other->operands[other->operand_count - 1];
    access->operands = operands;
  }
  access->offset = other->offset;
  mirror->statements.items[e->statements[0]].location = to->location;
  mirror->statements.items[e->statements[0]].index = to->index;
  return access->opcode->unit == WF_UNIT_GLOBAL ||
         access->opcode->unit == WF_UNIT_DS;
}

static bool move_bits(edit *e) {
  wf_instruction *from = &body_of(e)->items[e->instructions[0]],
                 *to = &body_of(e)->items[e->instructions[1]];
  uint32_t bits =
      from->bits & (WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1);
  if ((!bits && !from->scope) || from->opcode->verb == WF_VERB_ATOMIC ||
      to->opcode->verb == WF_VERB_ATOMIC || to->opcode->unit == WF_UNIT_DS)
    return false;
  to->bits |= bits;
  to->scope = from->scope > to->scope ? from->scope : to->scope;
  from->bits &= ~bits;
  from->scope = 0;
  return true;
}

static bool halve_barrier(edit *e) {
  const wf_thread *thread = &e->program->threads.items[e->thread];
  const char *half =
      wf_random_percent(e->random, 50) ? "s_barrier_signal" : "s_barrier_wait";
  for (int i = 0; i < body_of(e)->count; i++)
    if (strcmp(body_of(e)->items[i].opcode->name, half) == 0) {
      ERASE(body_of(e), i);
      for (e->statements[0] = 0;
           thread->statements.items[e->statements[0]].operation != WF_BARRIER;)
        e->statements[0]++;
      return true;
    }
  return false;
}

// False if the edit does not apply here.
static bool make_edit(edit *e) {
  if (e->kind == HALVE_BARRIER)
    return halve_barrier(e);
  if (!pick_accesses(e))
    return false;
  wf_thread *mirror = &e->mirror->threads.items[e->thread];
  wf_instruction access = body_of(e)->items[e->instructions[0]];
  wf_statement statement = *statement_of(e, 0);
  if (e->kind == RETARGET || e->kind == MOVE_BITS)
    return e->kind == RETARGET ? retarget(e, mirror) : move_bits(e);
  if (e->kind == DROP) {
    drop(e, mirror);
    return true;
  }
  // A buffer atomic returns into its own data, so a second does something else.
  if (!is_in_one_block(e) || is_clobbered(e) ||
      (access.opcode->unit == WF_UNIT_BUFFER &&
       access.opcode->verb == WF_VERB_ATOMIC))
    return false;
  INSERT(e->arena, body_of(e), e->instructions[1] + 1, access);
  INSERT(e->arena, &mirror->statements, e->statements[1] + 1, statement);
  if (e->kind == SWAP) {
    ERASE(body_of(e), e->instructions[0]);
    ERASE(&mirror->statements, e->statements[0]);
  }
  return true;
}

static bool is_under_a_test(const edit *e, int number, int statement) {
  const wf_thread *thread = &e->program->threads.items[number];
  for (int i = 0; i < statement; i++)
    if (thread->statements.items[i].operation == WF_IF &&
        wf_matching_end(thread, i) > statement)
      return true;
  return false;
}

static bool is_volatile(const wf_statement *access) {
  return access->is_volatile && access->operation != WF_DMA;
}

static bool reaches(const edit *e, const wf_statement *access, int from,
                    int to) {
  return access->ordering >= WF_MONOTONIC
             ? wf_scope_holds(e->program, access->scope, from, to)
             : access->ordering == WF_PLAIN && is_volatile(access);
}

static bool is_same_word(const wf_statement *a, const wf_statement *b) {
  return a->location == b->location && a->index.kind == WF_VALUE_NUMBER &&
         b->index.kind == WF_VALUE_NUMBER && a->index.number == b->index.number;
}

// The narrowest scope that holds every thread that must see the access, or
// whose writes it must see. WF_SINGLETHREAD if there is none.
// A write that may never happen does not count.
static wf_scope partners_within(const edit *e) {
  const wf_statement *access = statement_of(e, 0);
  bool local = e->program->locations.items[access->location].space == WF_LOCAL;
  wf_scope within = WF_SINGLETHREAD;
  for (int t = 0; t < e->program->threads.count; t++)
    for (int i = 0;
         t != e->thread && i < e->program->threads.items[t].statements.count;
         i++) {
      const wf_statement *other =
          &e->program->threads.items[t].statements.items[i];
      bool pair =
          wf_accesses_memory(other) && !is_under_a_test(e, t, i) &&
          (other->operation != WF_CMPXCHG || access->operation != WF_LOAD) &&
          is_same_word(other, access) &&
          (other->operation != access->operation ||
           wf_is_update(other->operation)) &&
          (!local || wf_scope_holds(e->program, WF_WORKGROUP, t, e->thread)) &&
          reaches(e, access, e->thread, t) && reaches(e, other, t, e->thread);
      while (pair && !wf_scope_holds(e->program, within, t, e->thread))
        within++;
    }
  return within;
}

// Whether the thread has another access to the location, with these effects.
static bool has_twin(const edit *e, unsigned effects) {
  const wf_thread *thread = &e->program->threads.items[e->thread];
  for (int i = 0; i < thread->statements.count; i++)
    if (i != e->statements[0] &&
        wf_does(thread->statements.items[i].operation, effects) &&
        thread->statements.items[i].location == statement_of(e, 0)->location)
      return true;
  return false;
}

static bool is_overwritten(const edit *e) {
  const wf_thread *thread = &e->program->threads.items[e->thread];
  for (int i = e->statements[0] + 1; i < thread->statements.count; i++)
    if (thread->statements.items[i].result == statement_of(e, 0)->result)
      return statement_of(e, 0)->operation == WF_LOAD;
  return false;
}

static bool has_later_writeback(const edit *e) {
  for (int i = e->instructions[0]; i < body_of(e)->count; i++)
    if (strstr(body_of(e)->items[i].opcode->name, "_wb") &&
        !strstr(body_of(e)->items[i].opcode->name, "_wbinvl1"))
      return true;
  return false;
}

static bool follows_barrier(const edit *e) {
  for (const wf_statement *at = statement_of(e, 0) - e->statements[0];
       at < statement_of(e, 0); at++)
    if (at->operation == WF_BARRIER)
      return true;
  return false;
}

static bool interleavings_are_allowed(const edit *e) {
  const wf_launch *launch = wf_launch_program(e->arena, e->program);
  wf_allowed allowed;
  wf_error error;
  assert_true(wf_source_outcomes(e->arena, launch, &(wf_source_options){0},
                                 &allowed, &error));
  uint32_t *values = WF_NEW(e->arena, uint32_t, launch->slots.count);
  for (int i = 0; i < INTERLEAVINGS; i++)
    if (wf_run_interleaved(e->arena, e->random, e->mirror, launch, values) &&
        !wf_covers_outcomes(launch, &allowed.outcomes,
                            &(wf_outcomes){&(wf_outcome){values, NULL}, 1, 1}))
      return false;
  return true;
}

static const char *reason_to_move_bits(const edit *e) {
  bool stores = statement_of(e, 0)->operation == WF_STORE;
  wf_scope within = partners_within(e);
  wf_family family = e->target->family;
  bool one_cu = !e->target->tgsplit &&
                (e->target->cumode || !wf_family_has_cumode(family));
  if (within == WF_SINGLETHREAD ||
      e->program->locations.items[statement_of(e, 0)->location].space ==
          WF_LOCAL)
    return "no other thread is promised the access through a cache";
  if (within == WF_WORKGROUP && (one_cu || stores))
    return "all its partners share the cache that it still reaches";
  if (stores && family != WF_GFX942 && family != WF_GFX1250 &&
      (within < WF_SYSTEM || family != WF_GFX12))
    return "a store reaches L2 with no bits, and its partners share that";
  if (stores && family == WF_GFX1250 && statement_of(e, 0)->scope <= WF_CLUSTER)
    return "a store reaches a cluster's cache with no bits";
  if (!stores && within == WF_WORKGROUP && follows_barrier(e))
    return "a barrier and an acquire have already brought its partners' writes";
  if (stores && has_later_writeback(e))
    return "a later write-back takes the store the rest of the way";
  return NULL;
}

// For an access that was dropped, or that now goes elsewhere.
static const char *reason_to_lose(const edit *e) {
  const wf_statement *access = statement_of(e, 0);
  if (is_volatile(access))
    return has_twin(e, wf_row_of(access->operation)->effects)
               ? "a plain access to the location, which may be dropped, does "
                 "the same"
               : NULL;
  if (partners_within(e) == WF_SINGLETHREAD)
    return "it is promised to nobody, and no outcome needs it";
  if (is_overwritten(e))
    return "the load's value is never used";
  if (has_twin(e, wf_row_of(access->operation)->effects))
    return "another access to the location stands for it";
  return NULL;
}

// NULL if the edit should not have passed.
static const char *reason_to_pass(const edit *e) {
  if (is_under_a_test(e, e->thread, e->statements[0]))
    return "it is under a test of a register, which may never let it run";
  if (e->kind == HALVE_BARRIER || !interleavings_are_allowed(e))
    return NULL;
  if (e->kind == MOVE_BITS)
    return reason_to_move_bits(e);
  if (e->kind == SWAP)
    return is_volatile(statement_of(e, 0)) && is_volatile(statement_of(e, 1)) &&
                   !has_twin(e, WF_DOES_UPDATE)
               ? NULL
               : "the source does not order the two, or they do the same";
  if (e->kind == DOUBLE && is_volatile(statement_of(e, 0)))
    return has_twin(e, WF_DOES_READ)
               ? "a plain load of the location may be repeated"
               : NULL;
  return e->kind == DOUBLE
             ? "it is not volatile, and no outcome shows the second"
             : reason_to_lose(e);
}

static void show(const edit *e) {
  wf_text text = {.arena = e->arena};
  wf_print_litmus(&text, e->program);
  printf("%s: %s of statement %d of P%d passes for no reason\n%s\n",
         e->target->name, edit_names[e->kind], e->statements[0], e->thread,
         text.data);
}

static void each_edit_that_passes_has_a_reason(void **state) {
  wf_error error;
  wf_targets targets;
  assert_true(wf_parse_targets(*state, "all", &targets, &error));
  wf_backend *engine = wf_new_backend(&(wf_backend_options){0}, &error);
  wf_judge *judge = wf_new_judge(&(wf_judge_options){0});
  wf_arena *arena = wf_arena_new();
  wf_random random = {13};
  int made[EDIT_KINDS] = {0}, caught[EDIT_KINDS] = {0}, unexplained = 0;
  int programs = getenv("WAVEFENCE_EDITS")
                     ? (int)strtol(getenv("WAVEFENCE_EDITS"), NULL, 10)
                     : PROGRAMS;
  for (int i = 0; i < programs; i++) {
    wf_arena_reset(arena);
    const wf_target *target = &targets.items[i % targets.count];
    wf_swarm swarm = wf_pick_swarm(&random, target, false);
    swarm.features &= ~beyond_edits;
    const wf_program *program = wf_generate(arena, &random, &swarm);
    const wf_code *sound = wf_lower_one(engine, arena, target, program).threads;
    for (edit_kind kind = 0; sound && kind < EDIT_KINDS; kind++) {
      edit e = {arena,
                &random,
                target,
                program,
                wf_copy_program(arena, program),
                WF_COPY(arena, sound, program->threads.count),
                kind,
                .thread = wf_random_below(&random, program->threads.count)};
      e.threads[e.thread] = wf_copy_code(arena, &sound[e.thread]);
      if (!make_edit(&e))
        continue;
      made[kind]++;
      if (wf_judge_program(judge, arena, program, target, e.threads,
                           WF_DEPTH_SCREEN)
              .soundness != WF_SOUND)
        caught[kind]++;
      else if (!reason_to_pass(&e) && unexplained++ < 8)
        show(&e);
    }
  }
  for (int kind = 0; kind < EDIT_KINDS; kind++) {
    printf("%s: %d of %d do not pass\n", edit_names[kind], caught[kind],
           made[kind]);
    assert_true(caught[kind] > 0);
  }
  wf_arena_free(arena);
  wf_free_judge(judge);
  wf_free_backend(engine);
  assert_int_equal(unexplained, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_edit_that_passes_has_a_reason)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
