// Each operation has an identity, which it keeps from dump to dump by its label
// or, where a pass drops that, by its kind and address. A deed is a change in
// one of them, or the loss of an order between two that held so far.
#include "llc/history.h"

#include "base/text.h"
#include "llc/snapshot.h"

#include <assert.h>
#include <string.h>

// Beyond these, the order of operations is not followed.
enum { IDENTITY_LIMIT = 512, BLOCK_LIMIT = 1024 };

// How one operation can come before another.
enum { ON_SOME_PATH = 1, WITHIN_ONE_TRIP = 2 };

typedef struct identity {
  wf_seen_operation last; // as it was last seen
  int line;
  bool present, was_present;
} identity;

typedef struct historian {
  wf_arena *arena, *scratch;
  WF_LIST(identity) identities;
  int input_count;
  uint8_t *owed; // for each two identities, the orders that have always held
  int owed_count;
  unsigned flaws;
  bool is_machine;
  wf_deed next; // with its pass, which is NULL if it is no one's
  wf_deeds deeds;
} historian;

// ---- Words

static const char *const nouns[] = {
    [WF_SEEN_LOAD] = "load",     [WF_SEEN_STORE] = "store",
    [WF_SEEN_UPDATE] = "update", [WF_SEEN_DMA] = "DMA",
    [WF_SEEN_FENCE] = "fence",   [WF_SEEN_BARRIER] = "barrier"};
static_assert(WF_COUNT(nouns) == WF_SEEN_KIND_COUNT, "a noun for each");

static const char *const flaw_words[] = {
    [WF_FLAW_FIXED_ADDRESS] = "loads from a fixed address",
    [WF_FLAW_SCALAR_JOIN] = "keeps a divergent join in a scalar register",
    [WF_FLAW_POISON_FLAG] = "leaves the flag of a cmpxchg poison",
    [WF_FLAW_NO_LANES] = "sets a vector register while EXEC is 0"};
static_assert(WF_COUNT(flaw_words) == WF_FLAW_COUNT, "words for each");

static bool acquires(const wf_seen_operation *operation) {
  return operation->kind != WF_SEEN_STORE &&
         (wf_acquires(operation->ordering) ||
          wf_acquires(operation->failure_ordering));
}

static bool releases(const wf_seen_operation *operation) {
  return operation->kind != WF_SEEN_LOAD && wf_releases(operation->ordering);
}

static bool is_plain(const wf_seen_operation *operation) {
  return operation->kind < WF_SEEN_FENCE && !operation->is_volatile &&
         operation->ordering <= WF_UNORDERED;
}

// "an atomic load"; `quality` is "" or ends with a space.
static const char *named(const historian *h, const char *quality,
                         const wf_seen_operation *operation) {
  const char *words =
      wf_format(h->scratch, "%s%s", quality, nouns[operation->kind]);
  return wf_format(h->scratch, "%s %s", strchr("aeiou", *words) ? "an" : "a",
                   words);
}

static const char *plainly(const historian *h,
                           const wf_seen_operation *operation) {
  bool has_choice = operation->kind <= WF_SEEN_STORE;
  return named(h,
               has_choice && operation->ordering > WF_UNORDERED ? "atomic "
               : has_choice && operation->is_volatile           ? "volatile "
                                                                : "",
               operation);
}

static const char *as_acquire(const historian *h,
                              const wf_seen_operation *operation) {
  return wf_acquires(operation->ordering)
             ? named(h, "acquire ", operation)
             : "a cmpxchg that acquires only on failure";
}

// `other` may be -1.
static void add_deed(historian *h, wf_deed_kind kind, bool suspect, int which,
                     int other, const char *words) {
  if (!h->next.pass)
    return;
  wf_deed deed = h->next;
  deed.kind = kind;
  deed.suspect = suspect;
  deed.words = wf_format(h->arena, "%s", words);
  for (int i = 0; i < WF_COUNT(deed.lines); i++, which = other) {
    deed.operations[i] = which < h->input_count ? which : -1;
    deed.lines[i] = which < 0 ? 0 : h->identities.items[which].line;
  }
  *WF_PUSH(h->arena, &h->deeds) = deed;
}

// ---- Identities

// A fence that a pass adds takes the label of the access beside it.
static bool is_labelled_as(const identity *known,
                           const wf_seen_operation *operation) {
  bool fence = operation->kind == WF_SEEN_FENCE;
  return known->line == operation->line &&
         fence == (known->last.kind == WF_SEEN_FENCE) &&
         (!fence || acquires(operation) == acquires(&known->last) ||
          releases(operation) == releases(&known->last));
}

static bool resembles(const identity *known, const wf_seen_operation *operation,
                      int round) {
  if (round == 0)
    return operation->line && is_labelled_as(known, operation);
  // A copy of one that has no label is only known by its address.
  return !operation->line && known->was_present &&
         known->last.kind == operation->kind &&
         (!known->present || round == 3) &&
         (round == 2 || strcmp(known->last.address, operation->address) == 0);
}

static void identify(historian *h, wf_dump_snapshot *now) {
  enum { ROUNDS = 4 };
  for (int i = 0; i < h->identities.count; i++) {
    identity *known = &h->identities.items[i];
    known->was_present = known->present;
    known->present = false;
  }
  for (int i = 0; i < now->operations.count; i++)
    now->operations.items[i].identity = -1;
  for (int round = 0; round <= ROUNDS; round++)
    for (int i = 0; i < now->operations.count; i++) {
      wf_seen_operation *operation = &now->operations.items[i];
      if (operation->identity >= 0)
        continue;
      int k = round < ROUNDS ? 0 : h->identities.count;
      while (k < h->identities.count &&
             !resembles(&h->identities.items[k], operation, round))
        k++;
      if (round == ROUNDS)
        *WF_PUSH(h->arena, &h->identities) =
            (identity){.last = *operation, .line = operation->line};
      if (k == h->identities.count)
        continue;
      operation->identity = k;
      h->identities.items[k].present = true;
    }
}

// Only IR is compared with IR: selection marks some accesses volatile, and has
// no place for a fence's scope or tag.
static void note_changes(historian *h, const wf_seen_operation *now,
                         bool is_machine) {
  int which = now->identity;
  const wf_seen_operation *was = &h->identities.items[which].last;
  const char *name = named(h, "", was);
  if (was->ordering && !now->ordering)
    add_deed(h, WF_DEED_DROPS_ORDERING, true, which, -1,
             wf_format(h->scratch, "drops the ordering of %s",
                       was->in_buffer ? named(h, "buffer ", was) : name));
  else if (was->kind == WF_SEEN_UPDATE && now->kind == WF_SEEN_LOAD)
    add_deed(h, was->is_volatile ? WF_DEED_DROPS_VOLATILE : WF_DEED_WEAKENS,
             was->is_volatile || releases(was), which, -1,
             was->is_volatile ? "makes a volatile update a load"
             : releases(was)  ? "makes a release update a load"
                              : "makes an update a load");
  else if ((acquires(was) && !acquires(now)) ||
           (releases(was) && !releases(now)) ||
           (was->ordering == WF_SEQ_CST && now->ordering != WF_SEQ_CST))
    add_deed(h, WF_DEED_WEAKENS, true, which, -1,
             wf_format(h->scratch, "weakens the ordering of %s", name));
  else if (was->ordering && was->scope && now->scope &&
           strcmp(was->scope, now->scope) != 0)
    add_deed(h, WF_DEED_WEAKENS, false, which, -1,
             wf_format(h->scratch, "changes the scope of %s", name));
  if (was->is_volatile && !now->is_volatile && !is_machine)
    add_deed(h, WF_DEED_DROPS_VOLATILE, true, which, -1,
             wf_format(h->scratch, "drops the volatile of %s", name));
  if (was->tagged != now->tagged && now->kind == WF_SEEN_FENCE && !is_machine)
    add_deed(h, WF_DEED_WEAKENS, now->tagged, which, -1,
             "changes the tag of a fence");
}

// ---- Order

typedef struct flow {
  const wf_dump_snapshot *snapshot;
  uint8_t *reach; // for each two blocks
  int *finished;  // when a depth-first walk left each, from 1; -1 while in it
  int clock;
} flow;

static void number_blocks(flow *f, int block) {
  f->finished[block] = -1;
  const wf_indexes *next = &f->snapshot->successors.items[block];
  for (int i = 0; i < next->count; i++)
    if (!f->finished[next->items[i]])
      number_blocks(f, next->items[i]);
  f->finished[block] = ++f->clock;
}

static void mark_reach(flow *f, uint8_t *row, int block, uint8_t way) {
  const wf_indexes *next = &f->snapshot->successors.items[block];
  for (int i = 0; i < next->count; i++) {
    int to = next->items[i];
    if (row[to] & way ||
        (way == WITHIN_ONE_TRIP && f->finished[to] >= f->finished[block]))
      continue;
    row[to] |= way;
    mark_reach(f, row, to, way);
  }
}

// For each two identities, or NULL for a function that is too large.
static uint8_t *find_orders(const historian *h, const wf_dump_snapshot *now) {
  int blocks = now->successors.count, count = h->identities.count;
  if (!blocks || blocks > BLOCK_LIMIT || count > IDENTITY_LIMIT)
    return NULL;
  flow f = {now, WF_NEW(h->scratch, uint8_t, blocks *blocks),
            WF_NEW(h->scratch, int, blocks), 0};
  number_blocks(&f, 0);
  for (int b = 0; b < blocks; b++) {
    uint8_t *row = f.reach + (ptrdiff_t)b * blocks;
    mark_reach(&f, row, b, ON_SOME_PATH);
    mark_reach(&f, row, b, WITHIN_ONE_TRIP);
  }
  uint8_t *orders = WF_NEW(h->scratch, uint8_t, count *count);
  const wf_seen_operation *all = now->operations.items;
  for (int a = 0; a < now->operations.count; a++)
    for (int b = 0; b < now->operations.count; b++)
      orders[all[a].identity * count + all[b].identity] |=
          all[a].block == all[b].block && a < b
              ? ON_SOME_PATH | WITHIN_ONE_TRIP
              : f.reach[all[a].block * blocks + all[b].block];
  return orders;
}

static bool was_owed(const historian *h, int a, int b) {
  return a != b && a < h->owed_count && b < h->owed_count &&
         h->owed[a * h->owed_count + b];
}

static bool is_lost(const historian *h, const uint8_t *orders, int a, int b) {
  int count = h->identities.count;
  if (!was_owed(h, a, b) || !h->identities.items[a].present ||
      !h->identities.items[b].present)
    return false;
  unsigned owed = h->owed[a * h->owed_count + b];
  // A loop that never went round has been removed.
  if (!(owed & WITHIN_ONE_TRIP) && !orders[a * count + a] &&
      !orders[b * count + b])
    return false;
  unsigned lost = owed & ~(unsigned)orders[a * count + b];
  return lost & ON_SOME_PATH ||
         (lost && orders[b * count + a] & WITHIN_ONE_TRIP);
}

// `a` no longer comes before `b`. One deed tells of each operation that passed
// an acquire or a release, and `told` gets its words. False if it passed none.
static bool note_move(historian *h, int a, int b, const char **told) {
  const wf_seen_operation *first = &h->identities.items[a].last,
                          *second = &h->identities.items[b].last;
  bool sank = releases(second) || (acquires(second) && !is_plain(first) &&
                                   second->kind == WF_SEEN_FENCE);
  bool rose = acquires(first) || (releases(first) && !is_plain(second) &&
                                  first->kind == WF_SEEN_FENCE);
  int moved = sank ? a : b;
  if ((!sank && !rose) || told[moved])
    return sank || rose;
  told[moved] =
      sank ? wf_format(h->scratch, "moves %s below %s", plainly(h, first),
                       releases(second) ? named(h, "release ", second)
                                        : as_acquire(h, second))
           : wf_format(h->scratch, "moves %s above %s", plainly(h, second),
                       acquires(first) ? as_acquire(h, first)
                                       : named(h, "release ", first));
  add_deed(h, WF_DEED_MOVES, true, moved, sank ? b : a, told[moved]);
  return true;
}

// To pass a barrier with its fence is one deed.
static void note_swap(historian *h, int a, int b, const char *const *told) {
  const wf_seen_operation *first = &h->identities.items[a].last,
                          *second = &h->identities.items[b].last;
  const char *words = second->kind == WF_SEEN_BARRIER  ? told[a]
                      : first->kind == WF_SEEN_BARRIER ? told[b]
                                                       : NULL;
  bool ordered = !is_plain(first) && !is_plain(second);
  if (ordered || first->kind != WF_SEEN_LOAD || second->kind != WF_SEEN_LOAD)
    add_deed(h, WF_DEED_MOVES, ordered, a, b,
             words ? words
                   : wf_format(h->scratch, "swaps %s and %s", plainly(h, first),
                               plainly(h, second)));
}

// A load may take the value of an earlier access, unless an acquire is between
// them; and a store may be overwritten, unless a release is.
static void note_removal(historian *h, int which) {
  const wf_seen_operation *gone = &h->identities.items[which].last;
  bool load = gone->kind == WF_SEEN_LOAD;
  int bound = -1;
  for (int k = 0; is_plain(gone) && k < h->identities.count; k++) {
    const wf_seen_operation *other = &h->identities.items[k].last;
    if (load ? acquires(other) && was_owed(h, k, which)
             : releases(other) && was_owed(h, which, k))
      bound = k;
  }
  add_deed(h, WF_DEED_REMOVES, bound >= 0 || !is_plain(gone), which, bound,
           wf_format(h->scratch, "removes %s%s", plainly(h, gone),
                     bound < 0 ? ""
                     : load    ? " that follows an acquire"
                               : " that comes before a release"));
}

// An order that is lost is owed no more, and one of a new identity is owed.
static void follow_orders(historian *h, const wf_dump_snapshot *now) {
  int count = h->identities.count;
  uint8_t *orders = find_orders(h, now);
  if (!orders) {
    h->owed_count = 0;
    return;
  }
  const char **told = WF_NEW(h->scratch, const char *, count);
  wf_indexes swaps = {0};
  uint8_t *owed = WF_COPY(h->scratch, orders, count * count);
  for (int a = 0; a < h->owed_count; a++)
    for (int b = 0; b < h->owed_count; b++) {
      if (is_lost(h, orders, a, b) && !note_move(h, a, b, told))
        *WF_PUSH(h->scratch, &swaps) = a * count + b;
      owed[a * count + b] &= h->owed[a * h->owed_count + b];
    }
  for (int i = 0; i < swaps.count; i++)
    note_swap(h, swaps.items[i] / count, swaps.items[i] % count, told);
  if (count != h->owed_count)
    h->owed = WF_NEW(h->arena, uint8_t, count *count);
  h->owed_count = count;
  if (count)
    memcpy(h->owed, owed, (size_t)count * (size_t)count);
}

// ---- Dumps

static const char *kept(const historian *h, const char *old, const char *now) {
  return !now || (old && strcmp(old, now) == 0)
             ? old
             : wf_format(h->arena, "%s", now);
}

// The operation that stands for an identity. An update that becomes a loop
// lives on in its cmpxchg, and not in the plain load before that.
static int heir_of(const wf_dump_snapshot *now, int which) {
  const wf_seen_operation *all = now->operations.items;
  int heir = -1;
  for (int i = 0; i < now->operations.count; i++)
    if (all[i].identity == which &&
        (heir < 0 ||
         (all[i].kind == WF_SEEN_UPDATE && all[heir].kind == WF_SEEN_LOAD)))
      heir = i;
  return heir;
}

static void enter_snapshot(historian *h, wf_dump_snapshot *now) {
  int known = h->identities.count;
  identify(h, now);
  for (int k = known; k < h->identities.count; k++) {
    wf_seen_operation *added = &h->identities.items[k].last;
    added->scope = kept(h, NULL, added->scope);
    added->address = kept(h, NULL, added->address);
  }
  for (int k = 0; k < known; k++)
    if (h->identities.items[k].was_present && !h->identities.items[k].present)
      note_removal(h, k);
  follow_orders(h, now);
  for (int i = 0; i < now->operations.count; i++) {
    wf_seen_operation operation = now->operations.items[i];
    wf_seen_operation *last = &h->identities.items[operation.identity].last;
    if (heir_of(now, operation.identity) != i)
      continue;
    note_changes(h, &operation, now->is_machine);
    operation.scope = kept(h, last->scope, operation.scope);
    operation.address = kept(h, last->address, operation.address);
    if (now->is_machine)
      operation.is_volatile = last->is_volatile;
    *last = operation;
  }
  for (wf_flaw flaw = 0; flaw < WF_FLAW_COUNT; flaw++)
    if ((now->flaws & ~h->flaws) >> flaw & 1)
      add_deed(h, WF_DEED_MISCOMPILES, true, -1, -1, flaw_words[flaw]);
  h->flaws |= now->flaws;
  h->is_machine = now->is_machine;
}

// `heading` is "After Code sinking (sink) ***", and the rest of its dump.
static wf_deed name_pass(wf_arena *arena, const char *heading) {
  const char *end = memmem(heading, strcspn(heading, "\n"), ") ***", 5);
  if (!end || !wf_starts_with(heading, "After "))
    return (wf_deed){0};
  const char *title = heading + strlen("After ");
  const char *name = memrchr(title, '(', (size_t)(end - title));
  if (!name || name == title)
    return (wf_deed){0};
  return (wf_deed){
      .pass = wf_copy_text(arena, name + 1, (size_t)(end - name - 1)),
      .title = wf_copy_text(arena, title, (size_t)(name - 1 - title))};
}

wf_deeds wf_read_deeds(wf_arena *arena, const char *labelled_ir,
                       const char *dumps, const char *function) {
  static const char opening[] = "*** IR Dump ";
  historian h = {.arena = arena, .scratch = wf_arena_new()};
  wf_dump_snapshot now;
  bool found =
      wf_take_snapshot(h.scratch, labelled_ir,
                       labelled_ir + strlen(labelled_ir), function, &now);
  if (found)
    enter_snapshot(&h, &now);
  h.input_count = h.identities.count;
  for (const char *at = strstr(dumps, opening), *next; found && at; at = next) {
    next = strstr(at + 1, opening);
    wf_arena_reset(h.scratch);
    // The IR stays in the module while other functions go through the passes.
    if (!wf_take_snapshot(h.scratch, at, next ? next : at + strlen(at),
                          function, &now) ||
        (h.is_machine && !now.is_machine))
      continue;
    h.next = name_pass(arena, at + strlen(opening));
    enter_snapshot(&h, &now);
  }
  wf_arena_free(h.scratch);
  return h.deeds;
}
