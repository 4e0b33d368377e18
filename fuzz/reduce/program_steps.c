// Steps that reach over a whole program: its spelling, threads, locations and
// placement.
#include "reduce/steps.h"

#include "base/text.h"
#include "program/registers.h"

#include "reports/prose.h"

#include <assert.h>
#include <string.h>

#define EACH_STATEMENT(statement, thread)                                      \
  for (wf_statement * (statement) = (thread)->statements.items;                \
       (statement) &&                                                          \
       (statement) < (thread)->statements.items + (thread)->statements.count;  \
       (statement)++)

wf_draft wf_new_draft(wf_arena *arena, const wf_program *program, int thread) {
  wf_draft draft = {arena, wf_copy_program(arena, program), thread};
  draft.program->condition = NULL; // it names what the steps remove
  return draft;
}

static void erase(void *items, int *count, int index, size_t size) {
  assert(0 <= index && index < *count);
  char *gap = (char *)items + (size_t)index * size;
  memmove(gap, gap + size, (size_t)(--*count - index) * size);
}

#define ERASE(list, index)                                                     \
  erase((list)->items, &(list)->count, index, sizeof *(list)->items)

bool wf_drop_all_spelling(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  if (spot.index || !(program->llc_args || program->form))
    return false;
  program->llc_args = NULL;
  program->form = 0;
  return true;
}

bool wf_drop_flag(wf_draft *draft, wf_spot spot) {
  wf_strings flags = wf_split_flags(draft->arena, draft->program->llc_args);
  if (spot.index >= flags.count)
    return false;
  ERASE(&flags, spot.index);
  draft->program->llc_args =
      flags.count ? wf_joined(draft->arena, &flags, " ") : NULL;
  return true;
}

bool wf_drop_form(wf_draft *draft, wf_spot spot) {
  if (spot.index >= WF_FORM_COUNT || !(draft->program->form >> spot.index & 1))
    return false;
  draft->program->form &= ~(1U << spot.index);
  return true;
}

bool wf_remove_thread(wf_draft *draft, wf_spot spot) {
  if (spot.index >= draft->program->threads.count ||
      spot.index == draft->thread)
    return false;
  ERASE(&draft->program->threads, spot.index);
  draft->thread -= spot.index < draft->thread;
  return true;
}

// With every access to it.
bool wf_remove_location(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  if (spot.index >= program->locations.count)
    return false;
  ERASE(&program->locations, spot.index);
  for (int i = 0; i < program->threads.count; i++) {
    wf_thread *thread = &program->threads.items[i];
    for (int at = thread->statements.count; at--;)
      if (wf_touches(&thread->statements.items[at], spot.index))
        ERASE(&thread->statements, at);
    EACH_STATEMENT(statement, thread) {
      statement->location -= statement->location > spot.index;
      statement->destination -= statement->destination > spot.index;
    }
  }
  return true;
}

bool wf_clear_initial_value(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  if (spot.index >= program->locations.count ||
      !program->locations.items[spot.index].initial)
    return false;
  program->locations.items[spot.index].initial = 0;
  return true;
}

// Barriers pair up, so the Nth of every thread must go at once. A wait belongs
// to the round of the signal before it.
bool wf_remove_barrier_round(wf_draft *draft, wf_spot spot) {
  int removed = 0;
  for (int i = 0; i < draft->program->threads.count; i++) {
    wf_thread *thread = &draft->program->threads.items[i];
    for (int at = 0, round = -1; at < thread->statements.count; at++) {
      wf_operation operation = thread->statements.items[at].operation;
      if (!wf_does(operation, WF_DOES_MEET))
        continue;
      round += operation != WF_BARRIER_WAIT;
      if (round == spot.index) {
        ERASE(&thread->statements, at--);
        removed++;
      }
    }
  }
  return removed > 1;
}

static bool join_barriers(wf_thread *thread, wf_operation kept) {
  bool changed = false;
  for (int at = thread->statements.count; at--;) {
    wf_statement *half = &thread->statements.items[at];
    if (!wf_takes(half->operation, WF_TAKES_BARRIER))
      continue;
    changed = true;
    if (half->operation == kept)
      *half = wf_new_statement(WF_BARRIER);
    else
      ERASE(&thread->statements, at);
  }
  return changed;
}

// A thread's split barriers become whole ones, where they wait or where they
// signal. The spot after the last thread is all of them, as named ones need.
bool wf_join_barriers(wf_draft *draft, wf_spot spot) {
  int count = draft->program->threads.count;
  bool changed = false;
  for (int i = 0; i < count; i++)
    if (spot.index == i || spot.index == count)
      changed |=
          join_barriers(&draft->program->threads.items[i],
                        spot.variant ? WF_BARRIER_SIGNAL : WF_BARRIER_WAIT);
  return changed;
}

// The agent and the workgroup's barrier take the cluster's place.
bool wf_drop_clusters(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  if (spot.index || !program->has_clusters)
    return false;
  program->has_clusters = false;
  for (int i = 0; i < program->threads.count; i++) {
    program->threads.items[i].cluster = 0;
    EACH_STATEMENT(statement, &program->threads.items[i]) {
      if (statement->scope == WF_CLUSTER)
        statement->scope = WF_AGENT;
      if (statement->operation == WF_BARRIER_CLUSTER)
        statement->operation = WF_BARRIER;
    }
  }
  return true;
}

static bool passes_test(const wf_statement *test, uint32_t tested) {
  uint32_t bound = test->value.number;
  return test->negated != (test->comparison == WF_IS_LESS ? tested < bound
                           : test->comparison == WF_IS_GREATER
                               ? tested > bound
                               : tested == bound);
}

bool wf_drop_lanes(wf_draft *draft, wf_spot spot) {
  if (spot.index >= draft->program->threads.count ||
      !draft->program->threads.items[spot.index].more_lanes)
    return false;
  wf_thread *thread = &draft->program->threads.items[spot.index];
  thread->more_lanes = 0;
  for (int at = thread->statements.count; at--;) {
    wf_statement *statement = &thread->statements.items[at];
    wf_fix_value(statement, WF_VALUE_LANE, spot.variant);
    if (statement->tests_lane && statement->value.kind == WF_VALUE_NUMBER)
      wf_flatten_branch(draft,
                        (wf_spot){spot.index, at,
                                  passes_test(statement, (uint32_t)spot.variant)
                                      ? WF_KEEP_THEN
                                      : WF_KEEP_ELSE});
  }
  return true;
}

// Atomics of different sizes race, so those of a location change together.
bool wf_drop_widths(wf_draft *draft, wf_spot spot) {
  int changed = 0;
  for (int i = 0; i < draft->program->threads.count; i++)
    EACH_STATEMENT(statement, &draft->program->threads.items[i]) {
      if (statement->width && statement->location == spot.index) {
        statement->width = 0;
        changed++;
      }
    }
  return changed > 1;
}

typedef struct array_words {
  wf_draft *draft;
  int array;
  bool apart;
  int locations[WF_MAX_LENGTH]; // one more than each word's, or 0
  bool array_is_taken;          // by the first word that was met
} array_words;

static void give_own_location(array_words *words, int *location,
                              wf_program_value *index) {
  wf_program *program = words->draft->program;
  if (*location != words->array)
    return;
  int word =
      words->apart && index->kind == WF_VALUE_NUMBER ? (int)index->number : 0;
  if (!words->locations[word] && words->array_is_taken) {
    wf_location added = program->locations.items[words->array];
    added.name = wf_format(words->draft->arena, "%s_%d", added.name,
                           program->locations.count);
    *WF_PUSH(words->draft->arena, &program->locations) = added;
    words->locations[word] = program->locations.count;
  } else if (!words->locations[word]) {
    words->locations[word] = words->array + 1;
    words->array_is_taken = true;
  }
  *location = words->locations[word] - 1;
  *index = (wf_program_value){0};
}

// Each word becomes a location of its own, or else all become one.
bool wf_undo_array(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  if (spot.index >= program->locations.count ||
      !program->locations.items[spot.index].length)
    return false;
  program->locations.items[spot.index].length = 0;
  array_words words = {draft, spot.index, .apart = !spot.variant};
  for (int i = 0; i < program->threads.count; i++)
    EACH_STATEMENT(statement, &program->threads.items[i]) {
      if (statement->location == spot.index && statement->width > WF_WORD_BYTES)
        statement->width = 0;
      if (wf_accesses_memory(statement))
        give_own_location(&words, &statement->location, &statement->index);
      if (wf_takes(statement->operation, WF_TAKES_DESTINATION))
        give_own_location(&words, &statement->destination,
                          &statement->destination_index);
    }
  return true;
}

// Numbers the agents, and each one's workgroups, in the order of the threads.
static void place_threads(wf_draft *draft, bool one_agent) {
  wf_program *program = draft->program;
  wf_thread *threads = program->threads.items;
  const wf_thread *old = WF_COPY(draft->arena, threads, program->threads.count);
  int agents = 0, workgroups[WF_MAX_THREADS] = {0};
  for (int i = 0; i < program->threads.count; i++) {
    int neighbour = 0, mate = 0;
    while (!one_agent && old[neighbour].agent != old[i].agent)
      neighbour++;
    while (old[mate].agent != old[i].agent ||
           old[mate].workgroup != old[i].workgroup)
      mate++;
    threads[i].agent = neighbour < i ? threads[neighbour].agent : agents++;
    threads[i].workgroup =
        mate < i ? threads[mate].workgroup : workgroups[threads[i].agent]++;
  }
}

// After this, each system scope can be narrowed in its turn.
bool wf_merge_agents(wf_draft *draft, wf_spot spot) {
  const wf_program *program = draft->program;
  bool several = false;
  for (int i = 1; i < program->threads.count; i++)
    several |= program->threads.items[i].agent != program->threads.items->agent;
  if (spot.index || !several)
    return false;
  place_threads(draft, true);
  return true;
}

// In the order of their first assignments, from `count` on. Returns the next
// number.
static int renumber_registers(wf_thread *thread, int count) {
  int numbers[WF_MAX_REGISTERS] = {0}, results[WF_MAX_RESULTS];
  bool numbered[WF_MAX_REGISTERS] = {false};
  EACH_STATEMENT(statement, thread) {
    for (int i = 0, assigned = wf_list_results(statement, results);
         i < assigned; i++)
      if (!numbered[results[i]]) {
        numbered[results[i]] = true;
        numbers[results[i]] = count++;
      }
  }
  EACH_STATEMENT(statement, thread) {
    wf_renumber_registers(statement, numbers);
  }
  return count;
}

bool wf_renumber(wf_draft *draft, wf_spot spot) {
  if (spot.index)
    return false;
  uint64_t before = wf_hash_program(draft->program);
  place_threads(draft, false);
  for (int i = 0; i < draft->program->threads.count; i++)
    renumber_registers(&draft->program->threads.items[i], 0);
  return wf_hash_program(draft->program) != before;
}

// One thread does the work of two that hand over to each other, which takes a
// relay out of a chain. The variant gives the second, and whose place to take.
bool wf_fuse_threads(wf_draft *draft, wf_spot spot) {
  wf_program *program = draft->program;
  int first = spot.index, second = spot.variant / 2;
  if (first >= program->threads.count || second >= program->threads.count ||
      first == second || first == draft->thread || second == draft->thread)
    return false;
  wf_thread a = program->threads.items[first],
            b = program->threads.items[second];
  bool together = a.agent == b.agent && a.workgroup == b.workgroup;
  if ((together && spot.variant % 2) || a.more_lanes != b.more_lanes)
    return false;
  renumber_registers(&b, renumber_registers(&a, 0));
  wf_thread fused = spot.variant % 2 ? b : a;
  memset(&fused.statements, 0, sizeof fused.statements);
  EACH_STATEMENT(statement, &a) {
    *WF_PUSH(draft->arena, &fused.statements) = *statement;
  }
  EACH_STATEMENT(statement, &b) {
    // A barrier that both reach has been passed.
    if (!together || !wf_does(statement->operation, WF_DOES_MEET))
      *WF_PUSH(draft->arena, &fused.statements) = *statement;
  }
  program->threads.items[first] = fused;
  return wf_remove_thread(draft, (wf_spot){.index = second});
}
