#include "prove/kinds.h"

#include "base/map.h"
#include "program/support.h"

// The attributes, as the digits of one number.
enum {
  SPACE,
  POINTER,
  ORDERING,
  FAILURE,
  SCOPE,
  ONE_AS,
  AV,
  VOLATILE,
  NONTEMPORAL,
  TAG,
  RETURNS,
  EXPANDED,
  ATTRIBUTES
};

static void count_values(wf_operation operation, int *counts) {
  const wf_operation_row *row = wf_row_of(operation);
  bool accesses = wf_takes(operation, WF_TAKES_POINTER);
  counts[SPACE] = accesses ? 2 : 1;
  counts[POINTER] =
      accesses && !wf_is_image_access(operation) ? WF_POINTER_COUNT : 1;
  counts[ORDERING] = row->orderings ? WF_ORDERING_COUNT : 1;
  counts[FAILURE] = row->failure_orderings ? WF_ORDERING_COUNT : 1;
  counts[SCOPE] = row->orderings ? WF_SCOPE_COUNT : 1;
  counts[ONE_AS] = counts[AV] = row->orderings ? 2 : 1;
  counts[VOLATILE] = 1 + wf_takes(operation, WF_TAKES_VOLATILE);
  counts[NONTEMPORAL] = 1 + wf_takes(operation, WF_TAKES_NONTEMPORAL);
  counts[TAG] = wf_takes(operation, WF_TAKES_TAG) ? 4 : 1;
  counts[RETURNS] = 1 + (row->result == WF_RESULT_OPTIONAL);
  counts[EXPANDED] = 1 + wf_takes(operation, WF_TAKES_RMW);
}

// False if the digits spell nothing, or what others spell too.
static bool spell(wf_operation operation, const int *digits,
                  wf_bare_statement *bare) {
  const wf_operation_row *row = wf_row_of(operation);
  bool plain = digits[ORDERING] == WF_PLAIN;
  if ((row->orderings && !(row->orderings >> digits[ORDERING] & 1)) ||
      (row->failure_orderings &&
       !(row->failure_orderings >> digits[FAILURE] & 1)) ||
      (plain && (digits[ONE_AS] || (digits[SCOPE] && !digits[AV]))))
    return false;
  wf_statement *s = &bare->statement;
  *s = wf_new_statement(operation);
  bare->space = digits[SPACE] ? WF_LOCAL : WF_GLOBAL;
  s->pointer = (wf_pointer)digits[POINTER];
  s->ordering = (wf_ordering)digits[ORDERING];
  s->failure_ordering = (wf_ordering)digits[FAILURE];
  s->scope = (wf_scope)digits[SCOPE];
  s->one_as = digits[ONE_AS];
  s->available = digits[AV] && plain;
  s->av_none = digits[AV] && !plain;
  s->is_volatile = digits[VOLATILE];
  s->nontemporal = digits[NONTEMPORAL];
  s->tag = (unsigned)digits[TAG];
  if (digits[RETURNS] || row->result == WF_RESULT_REQUIRED)
    s->result = 0;
  if (wf_takes(operation, WF_TAKES_RMW))
    s->rmw = digits[EXPANDED] ? WF_RMW_NAND : WF_RMW_ADD;
  return true;
}

static bool count_up(int *digits, const int *counts) {
  for (int i = 0; i < ATTRIBUTES; i++) {
    if (++digits[i] < counts[i])
      return true;
    digits[i] = 0;
  }
  return false;
}

static bool is_legal(wf_arena *scratch, const wf_target *target,
                     const wf_bare_statement *bare) {
  wf_error error;
  wf_arena_reset(scratch);
  const wf_program *program = wf_program_of_one(scratch, bare);
  return wf_target_runs(target, program, &error) &&
         wf_validate_program(program, NULL, &error);
}

wf_bare_statements wf_list_statements(wf_arena *arena,
                                      const wf_target *target) {
  wf_bare_statements all = {0};
  wf_arena *scratch = wf_arena_new();
  for (wf_operation operation = 0; operation < WF_OPERATION_COUNT;
       operation++) {
    if (!wf_takes(operation, WF_TAKES_POINTER) &&
        !wf_does(operation, WF_DOES_ORDER))
      continue;
    int counts[ATTRIBUTES], digits[ATTRIBUTES] = {0};
    count_values(operation, counts);
    do {
      wf_bare_statement bare;
      if (spell(operation, digits, &bare) && is_legal(scratch, target, &bare))
        *WF_PUSH(arena, &all) = bare;
    } while (count_up(digits, counts));
  }
  wf_arena_free(scratch);
  return all;
}

static bool orders_as_much(wf_ordering a, wf_ordering b) {
  return a >= b && !(a == WF_RELEASE && b == WF_ACQUIRE);
}

bool wf_promises_as_much(const wf_statement *a, const wf_statement *b) {
  return orders_as_much(a->ordering, b->ordering) &&
         orders_as_much(a->failure_ordering, b->failure_ordering) &&
         a->scope >= b->scope && a->one_as <= b->one_as &&
         a->av_none <= b->av_none && a->available == b->available &&
         a->is_volatile >= b->is_volatile && (!a->tag || a->tag == b->tag) &&
         // A volatile access has promises of its own only if it is not atomic.
         (!b->is_volatile ||
          (a->ordering == WF_PLAIN) == (b->ordering == WF_PLAIN));
}

// Indexes into the list of all statements.
typedef WF_LIST(int) kind;

static void add_to_kind(wf_arena *arena, const wf_bare_statements *all,
                        kind *alike, int index) {
  const wf_statement *added = &all->items[index].statement;
  int kept = 0;
  for (int i = 0; i < alike->count; i++)
    if (wf_promises_as_much(&all->items[alike->items[i]].statement, added))
      return;
  for (int i = 0; i < alike->count; i++)
    if (!wf_promises_as_much(added, &all->items[alike->items[i]].statement))
      alike->items[kept++] = alike->items[i];
  alike->count = kept;
  *WF_PUSH(arena, alike) = index;
}

wf_bare_statements wf_keep_strongest(wf_arena *arena, wf_engine *engine,
                                     const wf_bare_statements *all) {
  wf_arena *scratch = wf_arena_new();
  wf_map kinds = {0};
  for (int i = 0; i < all->count; i++) {
    const wf_bare_statement *bare = &all->items[i];
    wf_arena_reset(scratch);
    const uint64_t key[] = {
        wf_engine_likeness(engine, scratch, wf_program_of_one(scratch, bare)),
        bare->statement.operation, bare->space,
        (uint64_t)bare->statement.result};
    add_to_kind(arena, all, WF_MAP_GET(arena, &kinds, key, sizeof key, kind),
                i);
  }
  wf_arena_free(scratch);
  wf_bare_statements kept = {0};
  for (const kind *each = NULL; (each = wf_map_next(&kinds, each));)
    for (int i = 0; i < each->count; i++)
      *WF_PUSH(arena, &kept) = all->items[each->items[i]];
  return kept;
}
