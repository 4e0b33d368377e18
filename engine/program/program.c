// What can be asked of a program: its words, its structure, a copy and a hash.
#include "program/program.h"

#include <assert.h>
#include <string.h>
#include <xxhash.h>

wf_statement wf_new_statement(wf_operation operation) {
  return (wf_statement){.operation = operation, .result = WF_NO_REGISTER};
}

int wf_list_results(const wf_statement *statement,
                    int results[WF_MAX_RESULTS]) {
  int count = 0;
  if (statement->result != WF_NO_REGISTER)
    for (; count < wf_statement_words(statement); count++)
      results[count] = statement->result + count;
  if (statement->has_success && count < WF_MAX_RESULTS)
    results[count++] = statement->success;
  return count;
}

bool wf_thread_assigns(const wf_thread *thread, int number) {
  for (int i = 0; i < thread->statements.count; i++)
    if (wf_assigns(&thread->statements.items[i], number))
      return true;
  return false;
}

bool wf_touches(const wf_statement *statement, int location) {
  return (wf_accesses_memory(statement) && statement->location == location) ||
         (wf_takes(statement->operation, WF_TAKES_DESTINATION) &&
          statement->destination == location);
}

bool wf_writes_to(const wf_statement *statement, int location) {
  return (wf_does(statement->operation, WF_DOES_WRITE) &&
          statement->location == location) ||
         (wf_does(statement->operation, WF_DOES_COPY) &&
          statement->destination == location);
}

int wf_matching_end(const wf_thread *thread, int index) {
  assert(0 <= index && index < thread->statements.count);
  for (int depth = 1;;) {
    index++;
    assert(index < thread->statements.count);
    const wf_statement *statement = &thread->statements.items[index];
    depth += wf_opens_block(statement);
    if (statement->operation == WF_END && --depth == 0)
      return index;
  }
}

bool wf_scope_holds(const wf_program *program, wf_scope scope, int a, int b) {
  assert(0 <= a && a < program->threads.count);
  assert(0 <= b && b < program->threads.count);
  const wf_thread *first = &program->threads.items[a];
  const wf_thread *second = &program->threads.items[b];
  if (a == b || scope == WF_SYSTEM)
    return true;
  if (scope < WF_WORKGROUP || first->agent != second->agent)
    return false;
  if (scope == WF_WORKGROUP)
    return first->workgroup == second->workgroup;
  return scope == WF_AGENT || first->cluster == second->cluster;
}

unsigned wf_named_barriers(const wf_thread *thread) {
  unsigned barriers = 0;
  for (int i = 0; i < thread->statements.count; i++)
    if (thread->statements.items[i].operation == WF_BARRIER_SIGNAL)
      barriers |= 1U << thread->statements.items[i].count;
  return barriers & ~1U;
}

int wf_count_members(const wf_program *program, int thread, int barrier) {
  int members = 0;
  for (int other = 0; other < program->threads.count; other++)
    members += wf_scope_holds(program, WF_WORKGROUP, thread, other) &&
               wf_named_barriers(&program->threads.items[other]) >> barrier & 1;
  return members;
}

bool wf_awaits_named_barriers(const wf_program *program, int thread) {
  for (int other = 0; other < program->threads.count; other++)
    if (wf_scope_holds(program, WF_WORKGROUP, thread, other) &&
        wf_named_barriers(&program->threads.items[other]))
      return program->threads.items[thread].statements.count > 0;
  return false;
}

static const char *copy_string(wf_arena *arena, const char *text) {
  return text ? wf_copy_text(arena, text, strlen(text)) : NULL;
}

#define OWN_LIST(arena, list)                                                  \
  ((list)->items = WF_COPY(arena, (list)->items, (list)->count),               \
   (list)->capacity = (list)->count)

wf_program *wf_copy_program(wf_arena *arena, const wf_program *program) {
  wf_program *copy = WF_COPY(arena, program, 1);
  copy->name = copy_string(arena, program->name);
  copy->description = copy_string(arena, program->description);
  copy->llc_args = copy_string(arena, program->llc_args);
  OWN_LIST(arena, &copy->locations);
  for (int i = 0; i < copy->locations.count; i++)
    copy->locations.items[i].name =
        copy_string(arena, copy->locations.items[i].name);
  OWN_LIST(arena, &copy->threads);
  for (int i = 0; i < copy->threads.count; i++)
    OWN_LIST(arena, &copy->threads.items[i].statements);
  if (program->condition) {
    wf_condition *condition = WF_COPY(arena, program->condition, 1);
    OWN_LIST(arena, &condition->terms);
    for (int i = 0; i < condition->terms.count; i++)
      condition->terms.items[i].name =
          copy_string(arena, condition->terms.items[i].name);
    copy->condition = condition;
  }
  return copy;
}

// Each field and its bits, from the top of the first word. None lies across two
// words. Campaigns store the hashes, so a new field goes at the end, and is 0
// in the statements that can be written without it.
#define STATEMENT_FIELDS(FIELD)                                                \
  FIELD(statement->operation, 8)                                               \
  FIELD(statement->result + 1, 8)                                              \
  FIELD(statement->location, 6)                                                \
  FIELD(statement->destination, 6)                                             \
  FIELD(statement->pointer, 2)                                                 \
  FIELD(statement->ordering, 3)                                                \
  FIELD(statement->failure_ordering, 3)                                        \
  FIELD(statement->ordering ? statement->scope : 0, 3)                         \
  FIELD(statement->ordering && statement->one_as, 1)                           \
  FIELD(statement->is_volatile, 1)                                             \
  FIELD(statement->nontemporal, 1)                                             \
  FIELD(statement->negated, 1)                                                 \
  FIELD(statement->tag, 2)                                                     \
  FIELD(statement->rmw & 15, 4)                                                \
  FIELD(statement->value.kind, 2)                                              \
  FIELD(statement->expected.kind, 2)                                           \
  FIELD(statement->tested, 7)                                                  \
  FIELD(statement->counter, 4)                                                 \
  FIELD(statement->value.number, 32)                                           \
  FIELD(statement->expected.number, 32)                                        \
  FIELD(statement->count, 64)                                                  \
  FIELD(statement->rmw >> 4, 1)                                                \
  FIELD(statement->index.kind, 2)                                              \
  FIELD(statement->index.number, 7)                                            \
  FIELD(statement->destination_index.kind, 2)                                  \
  FIELD(statement->destination_index.number, 7)                                \
  FIELD(statement->width, 5)                                                   \
  FIELD(statement->comparison, 2)                                              \
  FIELD(statement->has_success ? statement->success + 1 : 0, 8)                \
  FIELD(statement->weak, 1)                                                    \
  FIELD(statement->tests_lane, 1)                                              \
  FIELD(statement->available ? statement->scope + 1 : 0, 3)                    \
  FIELD(statement->av_none, 1)                                                 \
  FIELD(statement->tensor, 1)

static_assert(sizeof(wf_statement) == 112, "is a field missing from the list?");
static_assert(WF_OPERATION_COUNT <= 1 << 8 && WF_MAX_REGISTERS <= 1 << 7 &&
                  WF_MAX_LOCATIONS <= 1 << 6 && WF_POINTER_COUNT <= 1 << 2 &&
                  WF_ORDERING_COUNT <= 1 << 3 && WF_SCOPE_COUNT <= 1 << 3 &&
                  WF_MAX_LENGTH <= 1 << 7 && WF_RMW_COUNT <= 1 << 5 &&
                  WF_COUNTER_COUNT <= 1 << 4,
              "each field fits its bits");

static inline void pack(uint64_t *words, int *used, uint64_t field, int bits) {
  assert(*used % 64 + bits <= 64 && *used < 64 * WF_MAX_STATEMENT_WORDS);
  words[*used / 64] |= field << (64 - *used % 64 - bits);
  *used += bits;
}

int wf_pack_statement(const wf_statement *statement,
                      uint64_t words[WF_MAX_STATEMENT_WORDS]) {
  enum { ALWAYS_HASHED = 3 };
  int used = 0, count = WF_MAX_STATEMENT_WORDS;
  memset(words, 0, WF_MAX_STATEMENT_WORDS * sizeof *words);
#define PACK(field, bits) pack(words, &used, (uint64_t)(field), bits);
  STATEMENT_FIELDS(PACK)
#undef PACK
  while (count > ALWAYS_HASHED && !words[count - 1])
    count--;
  return count;
}

uint64_t wf_hash_program(const wf_program *program) {
  uint64_t words[1 + WF_MAX_STATEMENT_WORDS * WF_MAX_STATEMENTS];
  assert(program->locations.count <= WF_MAX_LOCATIONS);
  size_t count = 0;
  words[count++] = program->form;
  for (int i = 0; i < program->locations.count; i++) {
    const wf_location *location = &program->locations.items[i];
    words[count++] = (uint64_t)location->length << 40 |
                     (uint64_t)location->space << 32 | location->initial;
  }
  uint64_t hash = XXH3_64bits(words, count * sizeof *words);
  if (program->llc_args && *program->llc_args)
    hash = XXH3_64bits_withSeed(program->llc_args, strlen(program->llc_args),
                                hash);
  for (int i = 0; i < program->threads.count; i++) {
    const wf_thread *thread = &program->threads.items[i];
    assert(thread->statements.count <= WF_MAX_STATEMENTS);
    words[0] =
        hash ^ ((uint64_t)thread->agent << 32) ^ (uint64_t)thread->workgroup ^
        ((uint64_t)thread->more_lanes << 16) ^
        (program->has_clusters ? (uint64_t)(thread->cluster + 1) << 48 : 0);
    count = 1;
    for (int j = 0; j < thread->statements.count; j++)
      count += (size_t)wf_pack_statement(&thread->statements.items[j],
                                         &words[count]);
    hash = XXH3_64bits(words, count * sizeof *words);
  }
  return hash;
}

const char *wf_form_name(int bit_index) {
  static const char *const names[] = {"call", "alias-scopes", "addrspacecast",
                                      "symbols", "unpinned"};
  static_assert(WF_COUNT(names) == WF_FORM_COUNT, "a name for each");
  assert(0 <= bit_index && bit_index < WF_FORM_COUNT);
  return names[bit_index];
}
