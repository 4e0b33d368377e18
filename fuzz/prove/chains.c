// The shapes in which one access is ordered before another by one flag or
// barrier, or by two in turn.
#include "prove/shapes.h"

// A flag's access or a barrier, and the fence beside it.
typedef struct half {
  int access, fence;
} half;

typedef struct hop {
  wf_scope distance;
  half halves[2]; // the writer's, and the reader's
} hop;

typedef struct chain {
  int ends[2];
  hop hops[2];
  int hop_count;
  int cut_side; // of the first hop, for a control
  wf_outline_control control;
  bool flag_is_data; // the first flag, in place of the first end
  bool comes_back;   // the last thread is in the first one's workgroup
} chain;

enum { WRITER, READER };

// The plain accesses.
typedef enum datum {
  STORE,
  FLAT_STORE,
  LOAD,
  FLAT_LOAD,
  UNIFORM_LOAD,
  COPY,
  LDS_STORE,
  FLAT_LDS_STORE,
  LDS_LOAD,
  FLAT_LDS_LOAD,
} datum;

static int number_of(wf_drafter *d, datum which) {
  static const struct {
    wf_operation operation;
    wf_pointer pointer;
  } rows[] = {[STORE] = {WF_STORE, WF_POINTER_DIRECT},
              [FLAT_STORE] = {WF_STORE, WF_POINTER_FLAT},
              [LOAD] = {WF_LOAD, WF_POINTER_DIRECT},
              [FLAT_LOAD] = {WF_LOAD, WF_POINTER_FLAT},
              [UNIFORM_LOAD] = {WF_LOAD, WF_POINTER_UNIFORM},
              [COPY] = {WF_DMA, WF_POINTER_DIRECT},
              [LDS_STORE] = {WF_STORE, WF_POINTER_DIRECT},
              [FLAT_LDS_STORE] = {WF_STORE, WF_POINTER_FLAT},
              [LDS_LOAD] = {WF_LOAD, WF_POINTER_DIRECT},
              [FLAT_LDS_LOAD] = {WF_LOAD, WF_POINTER_FLAT}};
  return wf_number_plain(d, rows[which].operation,
                         which >= LDS_STORE ? WF_LOCAL : WF_GLOBAL,
                         rows[which].pointer, WF_PLAIN, WF_SINGLETHREAD);
}

// The ends that each side is tried with. The first three also go with a
// control.
enum { PAIRS = 11, BASIC_PAIRS = 3 };
static const datum pairs[2][PAIRS][2] = {
    [WRITER] = {{STORE, LOAD},
                {LDS_STORE, LDS_LOAD},
                {COPY, LDS_LOAD},
                {FLAT_STORE, LOAD},
                {STORE, STORE},
                {LOAD, STORE},
                {UNIFORM_LOAD, STORE},
                {COPY, STORE},
                {FLAT_LDS_STORE, LDS_LOAD},
                {LDS_LOAD, LDS_STORE},
                {LDS_STORE, FLAT_LDS_LOAD}},
    [READER] = {{STORE, LOAD},
                {LDS_STORE, LDS_LOAD},
                {STORE, UNIFORM_LOAD},
                {STORE, FLAT_LOAD},
                {STORE, STORE},
                {LOAD, STORE},
                {STORE, COPY},
                {LDS_STORE, COPY},
                {LDS_STORE, FLAT_LDS_LOAD},
                {LDS_LOAD, LDS_STORE},
                {FLAT_LDS_STORE, LDS_LOAD}}};

// The plain ways to hand over. The first two need no fence.
typedef enum way {
  FLAG,
  LDS_FLAG,
  FLAT_FLAG,
  UPDATED_FLAG,
  BARRIER,
  FLAT_LDS_FLAG,
  UPDATED_LDS_FLAG,
  WAYS
} way;

static bool needs_workgroup(way how) {
  return how == LDS_FLAG || how >= BARRIER;
}

static int fence_of(wf_drafter *d, int side, wf_scope scope) {
  return wf_number_plain(d, WF_FENCE, WF_GLOBAL, WF_POINTER_DIRECT,
                         side == WRITER ? WF_RELEASE : WF_ACQUIRE, scope);
}

// It has the ordering itself, unless it is `fenced`.
static half plain_half(wf_drafter *d, way how, int side, wf_scope scope,
                       bool fenced) {
  if (how == BARRIER)
    return (half){wf_number_plain(d, WF_BARRIER, WF_GLOBAL, WF_POINTER_DIRECT,
                                  WF_PLAIN, scope),
                  fence_of(d, side, scope)};
  wf_operation operation = how == UPDATED_FLAG || how == UPDATED_LDS_FLAG
                               ? WF_ATOMICRMW
                           : side == WRITER ? WF_STORE
                                            : WF_LOAD;
  return (half){wf_number_plain(d, operation,
                                needs_workgroup(how) ? WF_LOCAL : WF_GLOBAL,
                                how == FLAT_FLAG || how == FLAT_LDS_FLAG
                                    ? WF_POINTER_FLAT
                                    : WF_POINTER_DIRECT,
                                fenced           ? WF_MONOTONIC
                                : side == WRITER ? WF_RELEASE
                                                 : WF_ACQUIRE,
                                scope),
                fenced ? fence_of(d, side, scope) : WF_NO_STATEMENT};
}

// Only that side goes the given way; the other is as plain as fits.
static hop plain_hop(wf_drafter *d, way how, int side, wf_scope distance) {
  hop made = {.distance = distance};
  made.halves[side] = plain_half(d, how, side, distance, false);
  made.halves[!side] = plain_half(d,
                                  how == BARRIER         ? BARRIER
                                  : needs_workgroup(how) ? LDS_FLAG
                                                         : FLAG,
                                  !side, distance, false);
  return made;
}

static bool is_fence(const wf_drafter *d) {
  return wf_does(wf_free_statement(d)->operation, WF_DOES_ORDER);
}

// Whether the free statement orders anything on that side.
static bool orders(const wf_drafter *d, int side) {
  const wf_statement *s = wf_free_statement(d);
  return side == WRITER
             ? wf_releases(s->ordering) && s->operation != WF_LOAD
             : (wf_acquires(s->ordering) || wf_acquires(s->failure_ordering)) &&
                   s->operation != WF_STORE;
}

static bool is_flag(const wf_drafter *d, int side) {
  const wf_statement *s = wf_free_statement(d);
  return s->ordering >= WF_MONOTONIC &&
         wf_does(s->operation, side == WRITER ? WF_DOES_WRITE : WF_DOES_READ);
}

// The hops that have the free statement on that side: an atomic has one, and a
// fence one for each of the first `ways`. False after the last.
static bool next_free_hop(wf_drafter *d, int side, wf_scope distance, way ways,
                          int *turn, hop *made) {
  if (!is_fence(d)) {
    *made = plain_hop(
        d, wf_bare_of(d, d->free)->space == WF_LOCAL ? LDS_FLAG : FLAG, side,
        distance);
    made->halves[side].access = d->free;
    return !(*turn)++;
  }
  while (*turn < (int)ways && needs_workgroup((way)*turn) &&
         distance > WF_WORKGROUP)
    ++*turn;
  if (*turn == (int)ways)
    return false;
  way how = (way)(*turn)++;
  *made = plain_hop(d, how, side, distance);
  made->halves[side] =
      (half){plain_half(d, how, side, distance, true).access, d->free};
  return true;
}

static bool is_local(const wf_drafter *d, int number) {
  return number >= 0 && wf_bare_of(d, number)->space == WF_LOCAL;
}

static void write_chain(wf_drafter *d, const chain *c, uint8_t expected) {
  wf_start_outline(d);
  if (!c->flag_is_data)
    wf_add_outline_step(d, c->ends[0],
                        (wf_outline_step){.value = 1,
                                          .expected = is_local(d, c->ends[0])
                                                          ? 0
                                                          : WF_FIRST_DATA},
                        false);
  for (int i = 0; i < c->hop_count; i++) {
    const half *writer = &c->hops[i].halves[WRITER],
               *reader = &c->hops[i].halves[READER];
    uint8_t site = (uint8_t)(WF_SITE_FLAG + i);
    if (!i && c->cut_side == WRITER)
      wf_cut_outline(d, c->control);
    wf_add_outline_step(d, writer->fence, (wf_outline_step){0}, false);
    wf_add_outline_step(d, writer->access,
                        (wf_outline_step){.site = site, .value = 1}, false);
    wf_add_outline_thread(d, c->hops[i].distance);
    wf_add_outline_step(
        d, reader->access,
        (wf_outline_step){.site = site, .value = 2, .expected = expected},
        false);
    if (!i && c->cut_side == READER)
      wf_cut_outline(d, c->control);
    wf_add_outline_step(d, reader->fence, (wf_outline_step){0}, false);
  }
  if (c->comes_back)
    d->outline.seats[c->hop_count] = d->outline.seats[0];
  wf_add_outline_step(
      d, c->ends[1],
      (wf_outline_step){.site = c->flag_is_data ? WF_SITE_FLAG : WF_SITE_DATA,
                        .value = 2,
                        .expected = 1},
      false);
  wf_end_outline(d);
}

// A cmpxchg that reads the flag succeeds on it, and in a second program fails.
static void add_chain(wf_drafter *d, const chain *c) {
  const wf_statement *s = wf_free_statement(d);
  bool apart = false, may_fail = false;
  for (int i = 0; i < c->hop_count; i++) {
    apart |= c->hops[i].distance > WF_WORKGROUP && !c->comes_back;
    may_fail |= c->hops[i].halves[READER].access == d->free &&
                s->operation == WF_CMPXCHG && s->result != WF_NO_REGISTER;
  }
  if (apart && (is_local(d, c->ends[0]) || is_local(d, c->ends[1])))
    return;
  write_chain(d, c, 1);
  if (may_fail)
    write_chain(d, c, 7);
}

static void add_with_ends(wf_drafter *d, chain c, int first, int last) {
  c.ends[0] = first;
  c.ends[1] = last;
  add_chain(d, &c);
}

static void add_with_pair(wf_drafter *d, chain c, const datum *pair) {
  add_with_ends(d, c, number_of(d, pair[0]), number_of(d, pair[1]));
}

static int available(wf_drafter *d, wf_operation operation, wf_scope scope) {
  wf_bare_statement bare =
      *wf_bare_of(d, number_of(d, operation == WF_STORE ? STORE : LOAD));
  bare.statement.available = true;
  bare.statement.scope = scope;
  return wf_number_statement(d, bare);
}

static void add_messages(wf_drafter *d, int side, wf_scope distance) {
  chain c = {.hop_count = 1};
  for (int turn = 0; next_free_hop(d, side, distance, WAYS, &turn, c.hops);) {
    for (int i = 0; i < PAIRS && orders(d, side); i++)
      add_with_pair(d, c, pairs[side][i]);
    if (orders(d, side) && wf_free_statement(d)->av_none)
      add_with_ends(d, c, available(d, WF_STORE, distance),
                    available(d, WF_LOAD, distance));
    if (is_fence(d))
      continue;
    c.hops[0].halves[side].fence = fence_of(d, side, distance);
    add_with_pair(d, c, pairs[side][0]);
    add_with_pair(d, c, pairs[side][1]);
  }
}

void wf_draft_messages(wf_drafter *d) {
  for (int side = WRITER; side <= READER; side++)
    if (orders(d, side) || is_flag(d, side))
      WF_EACH_DISTANCE(distance, d, wf_reach_of_free(d))
  add_messages(d, side, distance);
}

static void drop_availability(wf_drafter *d, hop *changed) {
  for (int side = WRITER; side <= READER; side++) {
    wf_bare_statement bare = *wf_bare_of(d, changed->halves[side].access);
    bare.statement.av_none = true;
    changed->halves[side].access = wf_number_statement(d, bare);
  }
}

// The free statement is one end, and the other is a plain access that
// conflicts.
static void add_as_data(wf_drafter *d, chain c, unsigned space, bool writes) {
  for (int other_writes = !writes; other_writes < 2; other_writes++) {
    int other =
        number_of(d, space == WF_LOCAL ? (other_writes ? LDS_STORE : LDS_LOAD)
                                       : (other_writes ? STORE : LOAD));
    if (space == WF_LOCAL && c.hops[0].distance > WF_WORKGROUP)
      return;
    add_with_ends(d, c, d->free, other);
    add_with_ends(d, c, other, d->free);
  }
}

void wf_draft_data(wf_drafter *d) {
  wf_bare_statement free = *wf_bare_of(d, d->free);
  wf_operation operation = free.statement.operation;
  if (is_fence(d) || wf_is_image_access(operation))
    return;
  chain c = {.hop_count = 1};
  WF_EACH_DISTANCE(distance, d, WF_SYSTEM)
  for (way how = FLAG; how <= (distance == WF_WORKGROUP ? LDS_FLAG : FLAG);
       how++) {
    c.hops[0] = plain_hop(d, how, WRITER, distance);
    add_as_data(d, c, free.space, wf_does(operation, WF_DOES_WRITE));
    if (wf_does(operation, WF_DOES_COPY))
      add_as_data(d, c, free.space ^ (WF_GLOBAL | WF_LOCAL), true);
    if (how != FLAG || free.space == WF_LOCAL ||
        distance > free.statement.scope)
      continue;
    drop_availability(d, c.hops);
    if (wf_does(operation, WF_DOES_WRITE))
      add_with_ends(d, c, d->free, available(d, WF_LOAD, distance));
    else
      add_with_ends(d, c, available(d, WF_STORE, distance), d->free);
  }
}

// The data is global, or the first flag itself, or in the LDS that the chain
// comes back to.
static void add_relay(wf_drafter *d, chain c, bool with_variants) {
  add_with_pair(d, c, pairs[WRITER][0]);
  if (!with_variants)
    return;
  int flag = c.hops[0].halves[WRITER].access;
  if (flag >= 0 && wf_accesses_memory(&wf_bare_of(d, flag)->statement) &&
      !is_local(d, flag)) {
    c.flag_is_data = true;
    add_with_ends(d, c, WF_NO_STATEMENT, number_of(d, LOAD));
    c.flag_is_data = false;
  }
  c.comes_back = true;
  if ((c.hops[0].distance == WF_SYSTEM) == (c.hops[1].distance == WF_SYSTEM) &&
      (c.hops[0].distance == WF_WORKGROUP) ==
          (c.hops[1].distance == WF_WORKGROUP))
    add_with_pair(d, c, pairs[WRITER][1]);
}

// The middle thread only reads what the first wrote, and passes that on.
static void add_read_relay(wf_drafter *d, chain c) {
  wf_scope scope = c.hops[0].distance > c.hops[1].distance ? c.hops[0].distance
                                                           : c.hops[1].distance;
  c.hops[0].halves[WRITER] =
      (half){plain_half(d, FLAG, WRITER, scope, true).access, WF_NO_STATEMENT};
  c.hops[0].halves[READER].fence = WF_NO_STATEMENT;
  c.flag_is_data = true;
  add_with_ends(d, c, WF_NO_STATEMENT,
                plain_half(d, FLAG, READER, scope, true).access);
}

// The free statement is in hop `at`, on that side.
static void add_relays(wf_drafter *d, int at, int side) {
  bool in_middle = at != side;
  wf_scope own = wf_reach_of_free(d);
  chain c = {.hop_count = 2};
  WF_EACH_DISTANCE(near, d, own)
  for (int turn = 0;
       (near == own || is_fence(d)) &&
       next_free_hop(d, side, near,
                     in_middle || side == READER ? FLAT_LDS_FLAG : FLAT_FLAG,
                     &turn, &c.hops[at]);)
    WF_EACH_DISTANCE(distance, d, WF_SYSTEM)
  for (way how = FLAG; how <= (in_middle ? BARRIER : FLAG); how++) {
    if ((needs_workgroup(how) && distance > WF_WORKGROUP) || how == FLAT_FLAG ||
        (how == UPDATED_FLAG && side == READER) ||
        (!in_middle && distance < near))
      continue;
    c.hops[!at] = plain_hop(d, how, !side, distance);
    add_relay(d, c, how == FLAG);
    if (in_middle && is_fence(d) && side == WRITER && orders(d, READER) &&
        distance <= own) {
      chain shared = c;
      shared.hops[0].halves[READER] = (half){
          plain_half(d, how, READER, distance, true).access, WF_NO_STATEMENT};
      add_relay(d, shared, how == FLAG);
    }
    if (in_middle && side == WRITER && how == FLAG) {
      chain reading = c;
      reading.hops[0].halves[READER] =
          plain_half(d, FLAG, READER, distance, true);
      add_read_relay(d, reading);
    }
  }
}

void wf_draft_relays(wf_drafter *d) {
  for (int side = WRITER; side <= READER; side++)
    for (int at = 0; at < 2 && orders(d, side); at++)
      add_relays(d, at, side);
  if (!is_flag(d, READER) || is_local(d, d->free))
    return;
  chain c = {.hop_count = 2};
  wf_scope own = wf_reach_of_free(d);
  for (int turn = 0; own >= WF_WORKGROUP &&
                     next_free_hop(d, READER, own, WAYS, &turn, c.hops);)
    WF_EACH_DISTANCE(distance, d, WF_SYSTEM) {
      c.hops[1] = plain_hop(d, FLAG, WRITER, distance);
      if (distance >= own)
        add_read_relay(d, c);
    }
}

void wf_draft_controls(wf_drafter *d) {
  wf_scope own = wf_reach_of_free(d);
  chain c = {.hop_count = 1};
  for (c.cut_side = WRITER; c.cut_side <= READER && own >= WF_WORKGROUP;
       c.cut_side++)
    for (int turn = 0;
         orders(d, c.cut_side) &&
         next_free_hop(d, c.cut_side, own, FLAT_FLAG, &turn, c.hops);)
      for (c.control = WF_ACROSS_BRANCH; c.control < WF_CONTROL_KINDS;
           c.control++)
        for (int i = 0; i < BASIC_PAIRS; i++)
          add_with_pair(d, c, pairs[c.cut_side][i]);
}
