// Each cache has a line for each word, and a queue of requests on their way to
// the next level, in which those for one word keep their order. A write updates
// the line as it leaves. A read is answered by a write ahead of it or by the
// line, or it moves on, and then its answer fills the lines that it passed. A
// line may be fetched again at any time, for no reason.
#include "oracles/tests/simulator.h"

#include <string.h>
#include <xxhash.h>

// Where an operation is, when no cache's queue holds it.
enum { ISSUED = 0xfd, NOT_ISSUED = 0xfe, GONE = 0xff };
enum { INVALID = 0xff };

typedef struct state {
  uint32_t ahead[SIM_OPERATIONS]; // those in its queue that it may not pass
  uint32_t older[SIM_OPERATIONS]; // other waves' that its CU returns first
  sim_outcome values;
  uint8_t level[SIM_OPERATIONS]; // where it is queued
  uint8_t fills[SIM_OPERATIONS]; // levels whose line awaits this read
  uint8_t line[SIM_LEVELS][SIM_PORTS][SIM_GLOBALS];
  uint8_t next[SIM_WAVES], signals[SIM_WAVES], unused[2];
} state;

_Static_assert(sizeof(state) == offsetof(state, unused) + 2,
               "it is hashed whole, so it has no padding");

typedef struct search {
  wf_arena *arena;
  const sim_program *program;
  uint64_t *seen; // hashes of states
  int size, count, limit;
  sim_outcomes *outcomes;
} search;

static bool is_queued(const state *s, int i) {
  return s->level[i] < ISSUED;
}

static bool is_access(const sim_operation *o) {
  return o->kind == SIM_READ || o->kind == SIM_WRITE;
}

static bool in_lds(const sim_operation *o) {
  return is_access(o) && o->word >= SIM_GLOBALS;
}

static bool ends_copy(const sim_operation *o) {
  return o->path == SIM_COPY && o->kind == SIM_WRITE;
}

static int port_of(const sim_operation *o) {
  return o->wave + (o->path == SIM_SCALAR ? SIM_WAVES : 0);
}

static bool shares(const sim_program *p, int level, int a, int b) {
  return p->cache[a][level] == p->cache[b][level];
}

static uint8_t *line(const sim_program *p, state *s, int level, int port,
                     int word) {
  if (level == p->memory_level)
    return &s->values.globals[word];
  return &s->line[level][p->cache[port][level]][word];
}

static uint8_t written(const sim_program *p, const state *s, int i) {
  return ends_copy(&p->operations[i]) ? s->values.read[i - 1]
                                      : p->operations[i].value;
}

// Whether operation `i` is for `word`, and its way leads through this cache.
static bool passes(const sim_program *p, int i, int level, int port, int word) {
  const sim_operation *o = &p->operations[i];
  return is_access(o) && o->word == word && shares(p, level, port_of(o), port);
}

static bool is_complete(const sim_program *p, const state *s, int i) {
  const sim_operation *o = &p->operations[i];
  return s->level[i] == GONE || (o->kind == SIM_WRITE && !in_lds(o) &&
                                 is_queued(s, i) && s->level[i] >= o->level);
}

static void leave_queue(const sim_program *p, state *s, int i) {
  s->level[i] = GONE;
  s->ahead[i] = 0;
  for (int other = 0; other < p->operation_count; other++)
    s->ahead[other] &= ~(1U << i);
}

static void answer(const sim_program *p, state *s, int i, uint8_t value) {
  const sim_operation *o = &p->operations[i];
  s->values.read[i] = value;
  for (int level = 0; level < p->memory_level; level++)
    if (s->fills[i] >> level & 1)
      *line(p, s, level, port_of(o), o->word) = value;
  s->fills[i] = 0;
  leave_queue(p, s, i);
}

// LDS has a queue for each wave's ds instructions, one for its flat ones, and
// one for the writes of its copies. Only the first two compare addresses.
static bool queues_behind_in_lds(const sim_operation *o,
                                 const sim_operation *other) {
  if (!in_lds(o) || !in_lds(other) || other->wave != o->wave)
    return false;
  if (o->path == SIM_COPY || other->path == SIM_COPY)
    return ends_copy(o) && ends_copy(other);
  return o->path == other->path || o->word == other->word;
}

static bool queues_behind(const sim_program *p, int i, int j, int level) {
  const sim_operation *o = &p->operations[i], *other = &p->operations[j];
  if (in_lds(o) || in_lds(other))
    return queues_behind_in_lds(o, other);
  if (o->kind == SIM_WRITE_BACK)
    return other->kind == SIM_WRITE && shares(p, level, o->wave, other->wave) &&
           (level > 0 || !p->has_wgp_cache);
  return is_access(o) && passes(p, j, level, port_of(o), o->word);
}

static void arrive(const sim_program *p, state *s, int i, int level) {
  const sim_operation *o = &p->operations[i];
  leave_queue(p, s, i);
  if (o->kind == SIM_WRITE_BACK && level == o->level)
    return;
  if (level == p->memory_level) {
    if (o->kind == SIM_READ)
      answer(p, s, i, s->values.globals[o->word]);
    else
      s->values.globals[o->word] = written(p, s, i);
    return;
  }
  for (int j = 0; j < p->operation_count; j++)
    if (s->level[j] == level && queues_behind(p, i, j, level))
      s->ahead[i] |= 1U << j;
  s->level[i] = (uint8_t)level;
}

// An answer that is on its way must not overwrite what comes after it.
static void set_line(const sim_program *p, state *s, int level, int port,
                     int word, uint8_t value) {
  *line(p, s, level, port, word) = value;
  for (int i = 0; i < p->operation_count; i++)
    if (s->fills[i] && passes(p, i, level, port, word))
      s->fills[i] &= (uint8_t)~(1U << level);
}

static void invalidate(const sim_program *p, state *s, int port, int levels) {
  for (int level = 0; level < p->memory_level; level++)
    for (int word = 0; levels >> level & 1 && word < SIM_GLOBALS; word++)
      set_line(p, s, level, port, word, INVALID);
}

// The halves of a swap travel together to the level that performs it.
static void move_up(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  int level = s->level[i];
  if (is_access(o))
    set_line(p, s, level, port_of(o), o->word,
             o->kind == SIM_WRITE ? written(p, s, i) : INVALID);
  if (o->kind == SIM_READ)
    s->fills[i] |= (uint8_t)(1U << level);
  bool with_write = o->kind == SIM_READ && o->swaps && level < o->level;
  if (with_write)
    set_line(p, s, level, port_of(o), o->word, o[1].value);
  arrive(p, s, i, level + 1);
  if (with_write)
    arrive(p, s, i + 1, level + 1);
}

static void access_lds(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  uint8_t *word =
      &s->values.lds[p->waves[o->wave].workgroup][o->word - SIM_GLOBALS];
  leave_queue(p, s, i);
  if (o->kind == SIM_WRITE)
    *word = written(p, s, i);
  else
    s->values.read[i] = *word;
  if (o->kind == SIM_READ && o->swaps)
    access_lds(p, s, i + 1);
}

// What a cache answers to a read that comes after the requests `ahead` in its
// queue. It has no answer while an earlier read of the word awaits one.
static uint8_t look_up(const sim_program *p, state *s, int level, int port,
                       int word, unsigned ahead) {
  int latest = -1;
  for (int i = 0; level < p->memory_level && i < p->operation_count; i++) {
    if (!is_queued(s, i) || !passes(p, i, level, port, word) ||
        (s->level[i] == level ? !(ahead >> i & 1) : s->level[i] < level))
      continue;
    if (p->operations[i].kind == SIM_READ)
      return INVALID;
    if (s->level[i] != level)
      continue;
    if (level == 0 && p->has_wgp_cache && p->operations[i].wave != port)
      return INVALID;
    if (latest < 0 || s->ahead[i] >> latest & 1)
      latest = i;
  }
  return latest < 0 ? *line(p, s, level, port, word) : written(p, s, latest);
}

// The operation reaches the first cache, or LDS.
static void enter(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  arrive(p, s, i, 0);
  if (o->kind == SIM_READ && o->swaps)
    arrive(p, s, i + 1, 0);
  if (o->kind != SIM_INVALIDATE)
    return;
  bool goes_on = p->has_wgp_cache && o->level > 1;
  invalidate(p, s, port_of(o), goes_on ? 1 : o->level);
  if (!goes_on)
    leave_queue(p, s, i);
}

static bool is_returned_by_cu(const sim_operation *o) {
  return o->stream != SIM_UNCOUNTED && o->kind != SIM_INVALIDATE &&
         o->path != SIM_SCALAR && (!in_lds(o) || o->path == SIM_COPY);
}

static void note_older(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  for (int j = 0; is_returned_by_cu(o) && j < p->operation_count; j++) {
    const sim_operation *other = &p->operations[j];
    if (is_queued(s, j) && is_returned_by_cu(other) && other->wave != o->wave &&
        shares(p, 0, o->wave, other->wave))
      s->older[i] |= 1U << j;
  }
}

// A copy's write to memory goes through its wave's queue like any other, and
// then steps aside to wait for its data. Only later ones of its kind wait too.
static void issue(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  if (p->completes_in_order)
    note_older(p, s, i);
  if (!p->has_wgp_cache || in_lds(o) || o->path == SIM_SCALAR) {
    enter(p, s, i);
  } else {
    for (int j = 0; j < i; j++)
      if (s->level[j] == ISSUED && p->operations[j].wave == o->wave &&
          (ends_copy(o) || !ends_copy(&p->operations[j])))
        s->ahead[i] |= 1U << j;
    s->level[i] = ISSUED;
  }
  if (o->path == SIM_COPY && o->kind == SIM_READ)
    issue(p, s, i + 1);
}

// How many of a wave's operations the stream has not yet reported.
static int in_flight(const sim_program *p, const state *s, int wave,
                     sim_stream stream) {
  int count = 0;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    if (o->wave != wave || s->level[i] == NOT_ISSUED ||
        (o->stream != stream && o->idle_stream != stream))
      continue;
    count += (count && stream != SIM_SCALARS) ||
             (o->stream == stream && (!is_complete(p, s, i) || s->older[i]));
  }
  return count;
}

// False if the wave is stalled.
static bool execute(const sim_program *p, state *s, int wave) {
  sim_instruction in = p->waves[wave].instructions[s->next[wave]];
  switch (in.kind) {
  case SIM_ISSUE:
    issue(p, s, (int)in.argument);
    break;
  case SIM_WAIT:
    for (sim_stream stream = SIM_LOADS; stream < SIM_STREAMS; stream++)
      if (in.argument >> stream & 1)
        in.left -= in_flight(p, s, wave, stream);
    if (in.left < 0)
      return false;
    break;
  case SIM_SIGNAL:
    s->signals[wave]++;
    break;
  case SIM_LEAVE:
    for (int other = 0; other < p->wave_count; other++)
      if (p->waves[other].workgroup == p->waves[wave].workgroup &&
          s->signals[other] < in.argument)
        return false;
    break;
  }
  s->next[wave]++;
  return true;
}

static uint64_t line_bit(int level, int cache, int word) {
  return (uint64_t)1 << ((level * SIM_PORTS + cache) * SIM_GLOBALS + word);
}

// The lines that a read may still look at, or at a copy of.
static uint64_t lines_that_matter(const sim_program *p, const state *s) {
  uint64_t lines = 0;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    if (o->kind != SIM_READ || in_lds(o) || s->level[i] == GONE)
      continue;
    for (int level = o->level; level < p->memory_level; level++)
      if (!is_queued(s, i) || s->level[i] <= level)
        lines |= line_bit(level, p->cache[port_of(o)][level], o->word);
  }
  return lines;
}

// Makes more states equal: it forgets what can no longer be observed, and takes
// each wave past the waits that would not hold it.
static void tidy(const sim_program *p, state *s) {
  uint64_t matter = lines_that_matter(p, s);
  unsigned complete = 0;
  for (int i = 0; i < p->operation_count; i++)
    complete |= (unsigned)is_complete(p, s, i) << i;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    s->older[i] &= ~complete;
    for (int level = 0; s->fills[i] >> level; level++)
      if (!(matter & line_bit(level, p->cache[port_of(o)][level], o->word)))
        s->fills[i] &= (uint8_t)~(1U << level);
  }
  for (int level = 0; level < p->memory_level; level++)
    for (int port = 0; port < SIM_PORTS; port++)
      for (int word = 0; word < SIM_GLOBALS; word++)
        if (!(matter & line_bit(level, port, word)))
          s->line[level][port][word] = INVALID;
  for (int wave = 0; wave < p->wave_count; wave++)
    while (s->next[wave] < p->waves[wave].count &&
           p->waves[wave].instructions[s->next[wave]].kind == SIM_WAIT &&
           execute(p, s, wave))
      continue;
}

static bool is_new(search *z, const state *s) {
  uint64_t hash = XXH3_64bits(s, sizeof *s) | 1;
  int slot = (int)(hash >> 33) % z->size;
  for (; z->seen[slot]; slot = (slot + 1) % z->size)
    if (z->seen[slot] == hash)
      return false;
  z->seen[slot] = hash;
  return ++z->count <= z->limit;
}

static void visit(search *z, state s);

static void try_hit(search *z, const state *s, int i) {
  const sim_operation *o = &z->program->operations[i];
  state after = *s;
  uint8_t value = look_up(z->program, &after, s->level[i], port_of(o), o->word,
                          s->ahead[i]);
  if (value != INVALID) {
    answer(z->program, &after, i, value);
    visit(z, after);
  }
}

static void try_move(search *z, const state *s, int i) {
  const sim_program *p = z->program;
  const sim_operation *o = &p->operations[i];
  if (s->ahead[i] || (ends_copy(o) && s->level[i - 1] != GONE))
    return;
  state after = *s;
  if (s->level[i] == ISSUED) {
    enter(p, &after, i);
  } else if (o->kind == SIM_INVALIDATE) {
    invalidate(p, &after, port_of(o), o->level);
    leave_queue(p, &after, i);
  } else if (in_lds(o)) {
    access_lds(p, &after, i);
  } else {
    move_up(p, &after, i);
  }
  visit(z, after);
}

static void try_requests(search *z, const state *s) {
  for (int i = 0; i < z->program->operation_count; i++) {
    const sim_operation *o = &z->program->operations[i];
    if (is_queued(s, i) && o->kind == SIM_READ && !in_lds(o) &&
        s->level[i] >= o->level)
      try_hit(z, s, i);
    if (s->level[i] <= ISSUED)
      try_move(z, s, i);
  }
}

static void try_prefetches(search *z, const state *s) {
  const sim_program *p = z->program;
  uint64_t matter = lines_that_matter(p, s);
  for (int level = 0; level < p->memory_level; level++)
    for (int port = 0; port < SIM_PORTS; port++)
      for (int word = 0; word < SIM_GLOBALS; word++) {
        if (!(matter & line_bit(level, port, word)))
          continue;
        state after = *s;
        uint8_t value = look_up(p, &after, level + 1, port, word, ~0U);
        uint8_t *held = line(p, &after, level, port, word);
        if (value != INVALID && value != *held) {
          *held = value;
          visit(z, after);
        }
      }
}

static void visit(search *z, state s) {
  const sim_program *p = z->program;
  tidy(p, &s);
  if (z->count > z->limit || !is_new(z, &s))
    return;
  bool finished = true;
  for (int i = 0; i < p->operation_count; i++)
    finished &= s.level[i] == GONE;
  for (int wave = 0; wave < p->wave_count; wave++) {
    if (s.next[wave] == p->waves[wave].count)
      continue;
    finished = false;
    state after = s;
    if (execute(p, &after, wave))
      visit(z, after);
  }
  if (finished)
    *WF_PUSH(z->arena, z->outcomes) = s.values;
  try_requests(z, &s);
  try_prefetches(z, &s);
}

bool sim_explore(wf_arena *arena, const sim_program *program, int state_limit,
                 sim_outcomes *outcomes) {
  search z = {.arena = arena,
              .program = program,
              .seen = WF_NEW(arena, uint64_t, 2 * state_limit),
              .size = 2 * state_limit,
              .limit = state_limit,
              .outcomes = outcomes};
  state start = {0};
  memset(start.level, NOT_ISSUED, sizeof start.level);
  for (int level = 0; level <= program->memory_level; level++)
    for (int port = 0; port < SIM_PORTS; port++)
      for (int word = 0; word < SIM_GLOBALS; word++)
        *line(program, &start, level, port, word) = program->initial[word];
  visit(&z, start);
  return z.count <= state_limit;
}
