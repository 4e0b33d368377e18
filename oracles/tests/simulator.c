// Each cache has a line for each word, and a queue of requests on their way to
// the next level, in which those for one word keep their order. A write updates
// the line as it leaves. A read is answered by a write ahead of it or by the
// line, or it moves on, and then its answer fills the lines that it passed. A
// line may be fetched again at any time, for no reason.
#include "oracles/tests/simulator.h"

#include <string.h>
#include <xxhash.h>

enum { NOT_ISSUED = 0xfe, GONE = 0xff, INVALID = 0xff };

typedef struct state {
  sim_outcome values;
  uint16_t ahead[SIM_OPERATIONS]; // those in its queue that it may not pass
  uint16_t older[SIM_OPERATIONS]; // other waves' that its CU returns first
  uint8_t level[SIM_OPERATIONS];  // where it is queued
  uint8_t fills[SIM_OPERATIONS];  // levels whose line awaits this read
  uint8_t line[SIM_LEVELS][SIM_WAVES][SIM_GLOBALS];
  uint8_t next[SIM_WAVES], signals[SIM_WAVES];
} state;

typedef struct search {
  wf_arena *arena;
  const sim_program *program;
  uint64_t *seen; // hashes of states
  int size, count, limit;
  sim_outcomes *outcomes;
} search;

static bool is_queued(const state *s, int i) {
  return s->level[i] < NOT_ISSUED;
}

static bool in_lds(const sim_operation *o) {
  return o->kind != SIM_WRITE_BACK && o->word == SIM_LDS_WORD;
}

static bool shares(const sim_program *p, int level, int a, int b) {
  return p->waves[a].cache[level] == p->waves[b].cache[level];
}

static uint8_t *line(const sim_program *p, state *s, int level, int wave,
                     int word) {
  if (level == p->memory_level)
    return &s->values.globals[word];
  return &s->line[level][p->waves[wave].cache[level]][word];
}

// Whether operation `i` is for `word`, and its way leads through this cache.
static bool passes(const sim_program *p, int i, int level, int wave, int word) {
  const sim_operation *o = &p->operations[i];
  return o->kind != SIM_WRITE_BACK && o->word == word &&
         shares(p, level, o->wave, wave);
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
    s->ahead[other] &= (uint16_t)~(1U << i);
}

static void answer(const sim_program *p, state *s, int i, uint8_t value) {
  const sim_operation *o = &p->operations[i];
  s->values.read[i] = value;
  for (int level = 0; level < p->memory_level; level++)
    if (s->fills[i] >> level & 1)
      *line(p, s, level, o->wave, o->word) = value;
  s->fills[i] = 0;
  leave_queue(p, s, i);
}

static bool queues_behind(const sim_program *p, int i, int j, int level) {
  const sim_operation *o = &p->operations[i], *other = &p->operations[j];
  if (in_lds(o) || in_lds(other))
    return in_lds(o) && in_lds(other) && other->wave == o->wave;
  if (o->kind == SIM_WRITE_BACK)
    return other->kind == SIM_WRITE && shares(p, level, o->wave, other->wave);
  return passes(p, j, level, o->wave, o->word);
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
      s->values.globals[o->word] = o->value;
    return;
  }
  for (int j = 0; j < p->operation_count; j++)
    if (s->level[j] == level && queues_behind(p, i, j, level))
      s->ahead[i] |= (uint16_t)(1U << j);
  s->level[i] = (uint8_t)level;
}

// An answer that is on its way must not overwrite what comes after it.
static void set_line(const sim_program *p, state *s, int level, int wave,
                     int word, uint8_t value) {
  *line(p, s, level, wave, word) = value;
  for (int i = 0; i < p->operation_count; i++)
    if (s->fills[i] && passes(p, i, level, wave, word))
      s->fills[i] &= (uint8_t)~(1U << level);
}

// The halves of a swap travel together to the level that performs it.
static void move_up(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  int level = s->level[i];
  if (o->kind != SIM_WRITE_BACK)
    set_line(p, s, level, o->wave, o->word,
             o->kind == SIM_WRITE ? o->value : INVALID);
  if (o->kind == SIM_READ)
    s->fills[i] |= (uint8_t)(1U << level);
  bool with_write = o->kind == SIM_READ && o->swaps && level < o->level;
  if (with_write)
    set_line(p, s, level, o->wave, o->word, o[1].value);
  arrive(p, s, i, level + 1);
  if (with_write)
    arrive(p, s, i + 1, level + 1);
}

static void access_lds(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  uint8_t *word = &s->values.lds[p->waves[o->wave].workgroup];
  leave_queue(p, s, i);
  if (o->kind == SIM_WRITE)
    *word = o->value;
  else
    s->values.read[i] = *word;
  if (o->kind == SIM_READ && o->swaps)
    access_lds(p, s, i + 1);
}

// What a cache answers to a read that comes after the requests `ahead` in its
// queue. It has no answer while an earlier read of the word awaits one.
static uint8_t look_up(const sim_program *p, state *s, int level, int wave,
                       int word, unsigned ahead) {
  int latest = -1;
  for (int i = 0; level < p->memory_level && i < p->operation_count; i++) {
    if (!is_queued(s, i) || !passes(p, i, level, wave, word) ||
        (s->level[i] == level ? !(ahead >> i & 1) : s->level[i] < level))
      continue;
    if (p->operations[i].kind == SIM_READ)
      return INVALID;
    if (s->level[i] == level && (latest < 0 || s->ahead[i] >> latest & 1))
      latest = i;
  }
  return latest < 0 ? *line(p, s, level, wave, word)
                    : p->operations[latest].value;
}

static void issue(const sim_program *p, state *s, int i) {
  const sim_operation *o = &p->operations[i];
  for (int j = 0; p->completes_in_order && j < p->operation_count; j++) {
    const sim_operation *other = &p->operations[j];
    if (is_queued(s, j) && !in_lds(o) && !in_lds(other) &&
        other->wave != o->wave && shares(p, 0, o->wave, other->wave))
      s->older[i] |= (uint16_t)(1U << j);
  }
  arrive(p, s, i, 0);
  if (o->kind == SIM_READ && o->swaps)
    arrive(p, s, i + 1, 0);
}

// False if the wave is stalled.
static bool execute(const sim_program *p, state *s, int wave) {
  sim_instruction in = p->waves[wave].instructions[s->next[wave]];
  switch (in.kind) {
  case SIM_ISSUE:
    issue(p, s, (int)in.argument);
    break;
  case SIM_INVALIDATE:
    for (int level = 0; level < p->memory_level; level++)
      for (int word = 0; in.argument >> level & 1 && word < SIM_GLOBALS; word++)
        set_line(p, s, level, wave, word, INVALID);
    break;
  case SIM_WAIT:
    for (int i = 0; i < p->operation_count; i++)
      if (in.argument >> i & 1 && (!is_complete(p, s, i) || s->older[i]))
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

static unsigned line_bit(int level, int cache, int word) {
  return 1U << ((level * SIM_WAVES + cache) * SIM_GLOBALS + word);
}

// The lines that a read may still look at, or at a copy of.
static unsigned lines_that_matter(const sim_program *p, const state *s) {
  unsigned lines = 0;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    if (o->kind != SIM_READ || in_lds(o))
      continue;
    for (int level = o->level; level < p->memory_level; level++)
      if (s->level[i] == NOT_ISSUED || s->level[i] <= level)
        lines |= line_bit(level, p->waves[o->wave].cache[level], o->word);
  }
  return lines;
}

// Makes more states equal: it forgets what can no longer be observed, and takes
// each wave past the waits that would not hold it.
static void tidy(const sim_program *p, state *s) {
  unsigned complete = 0, matter = lines_that_matter(p, s);
  for (int i = 0; i < p->operation_count; i++)
    complete |= (unsigned)is_complete(p, s, i) << i;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    s->older[i] &= (uint16_t)~complete;
    for (int level = 0; s->fills[i] >> level; level++)
      if (!(matter & line_bit(level, p->waves[o->wave].cache[level], o->word)))
        s->fills[i] &= (uint8_t)~(1U << level);
  }
  for (int wave = 0; wave < p->wave_count; wave++) {
    for (int level = 0; level < p->memory_level; level++)
      for (int word = 0; word < SIM_GLOBALS; word++)
        if (!(matter & line_bit(level, wave, word)))
          s->line[level][wave][word] = INVALID;
    while (s->next[wave] < p->waves[wave].count &&
           p->waves[wave].instructions[s->next[wave]].kind == SIM_WAIT &&
           execute(p, s, wave))
      continue;
  }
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

static void try_requests(search *z, const state *s) {
  const sim_program *p = z->program;
  for (int i = 0; i < p->operation_count; i++) {
    const sim_operation *o = &p->operations[i];
    if (!is_queued(s, i))
      continue;
    state after = *s;
    if (o->kind == SIM_READ && !in_lds(o) && s->level[i] >= o->level) {
      uint8_t value =
          look_up(p, &after, s->level[i], o->wave, o->word, s->ahead[i]);
      if (value != INVALID) {
        answer(p, &after, i, value);
        visit(z, after);
        after = *s;
      }
    }
    if (s->ahead[i])
      continue;
    if (in_lds(o))
      access_lds(p, &after, i);
    else
      move_up(p, &after, i);
    visit(z, after);
  }
}

static void try_prefetches(search *z, const state *s) {
  const sim_program *p = z->program;
  unsigned matter = lines_that_matter(p, s);
  for (int level = 0; level < p->memory_level; level++)
    for (int wave = 0; wave < p->wave_count; wave++)
      for (int word = 0; word < SIM_GLOBALS; word++) {
        if (!(matter & line_bit(level, wave, word)))
          continue;
        state after = *s;
        uint8_t value = look_up(p, &after, level + 1, wave, word, ~0U);
        uint8_t *held = line(p, &after, level, wave, word);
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
  visit(&z, start);
  return z.count <= state_limit;
}
