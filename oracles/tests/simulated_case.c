// Makes cycles of accesses with random paths and cache bits, and puts random
// waits, invalidates and write-backs between them.
#include "oracles/tests/simulated_case.h"

#include "base/text.h"
#include "oracles/tests/simulated_processors.h"
#include <assert.h>

enum { WORDS = SIM_GLOBALS + SIM_LOCALS };
static const char word_names[WORDS] = {'x', 'y', 'l', 'm'};
// v0 is 0, and v30 is 4. v1 holds the value to write, and v[26:27] a flat
// address. Operation N reads into v(N+2) or s(N+20).
static const char *const lds_addresses[SIM_LOCALS] = {"v0", "v30"};

typedef struct writer {
  wf_random *random;
  const sim_processor *processor;
  sim_case *made;
  sim_program *program;
  wf_text litmus, assembly;
  unsigned paths;  // that this case may use, a bit for each
  int words;       // likewise, how many
  bool hands_over; // it passes a message, and its fences lack little
  uint8_t last_value[WORDS];
  int agents[SIM_WAVES];
  // Of the wave being written:
  int wave;
  int argument_of[SIM_GLOBALS], arguments;
  unsigned streams; // that it has used
} writer;

static int below(writer *w, int bound) {
  return wf_random_below(w->random, bound);
}

// Half of the picks are the strongest, or few programs would forbid anything.
static const sim_spelling *pick(writer *w, const sim_spelling *choices) {
  int count = 0;
  while (count < SIM_SPELLINGS && choices[count].text)
    count++;
  if (!count)
    return NULL;
  return &choices[below(w, 2) ? count - 1 : below(w, count)];
}

static void add_instruction(writer *w, sim_instruction instruction) {
  int *count = &w->program->waves[w->wave].count;
  assert(*count < SIM_INSTRUCTIONS);
  w->program->waves[w->wave].instructions[(*count)++] = instruction;
}

// The second half of a swap or a copy issues with the first.
static int add_operation(writer *w, sim_operation operation) {
  int number = w->program->operation_count++;
  assert(number < SIM_OPERATIONS);
  operation.wave = w->wave;
  w->program->operations[number] = operation;
  w->streams |= 1U << operation.stream | 1U << operation.idle_stream;
  if (operation.kind != SIM_WRITE ||
      !(operation.swaps || operation.path == SIM_COPY))
    add_instruction(w, (sim_instruction){SIM_ISSUE, (unsigned)number, 0});
  return number;
}

static sim_stream store_stream(const writer *w) {
  return w->processor->counts_stores_apart ? SIM_STORES : SIM_LOADS;
}

static void add_wait(writer *w, int counter, int left) {
  unsigned streams = w->processor->counters[counter].streams & w->streams;
  if (!streams)
    return;
  for (const char *at = w->processor->counters[counter].wait; *at; at++)
    wf_appendf(&w->assembly, "%c", *at == '%' ? '0' + left : *at);
  wf_append(&w->assembly, "\n");
  add_instruction(w, (sim_instruction){SIM_WAIT, streams, left});
  if (left && (streams & (streams - 1) || streams == 1U << SIM_SCALARS))
    w->made->is_loose = true;
}

static void add_waits(writer *w, int percent) {
  for (int counter = 0; counter < SIM_COUNTERS; counter++)
    if (wf_random_percent(w->random, percent))
      add_wait(w, counter, below(w, 6) == 0);
}

static void add_invalidate(writer *w) {
  static const sim_spelling of_scalars = {"s_dcache_inv", 1};
  bool scalar = w->paths >> SIM_SCALAR & 1 && below(w, 2);
  const sim_spelling *invalidate =
      scalar ? &of_scalars : pick(w, w->processor->invalidates);
  bool counted = wf_starts_with(invalidate->text, "global_inv") ||
                 wf_starts_with(invalidate->text, "buffer_inv ");
  wf_appendf(&w->assembly, "%s\n", invalidate->text);
  add_operation(w,
                (sim_operation){.kind = SIM_INVALIDATE,
                                .path = scalar ? SIM_SCALAR : SIM_USUAL,
                                .level = invalidate->level,
                                .stream = counted ? SIM_LOADS : SIM_UNCOUNTED});
}

static void add_fence(writer *w) {
  const sim_spelling *write_back = pick(w, w->processor->write_backs);
  if (write_back && below(w, 3) <= w->hands_over) {
    if (w->processor->has_wgp_cache)
      add_waits(w, 50);
    wf_appendf(&w->assembly, "%s\n", write_back->text);
    add_operation(w, (sim_operation){.kind = SIM_WRITE_BACK,
                                     .level = write_back->level,
                                     .stream = store_stream(w)});
  }
  add_waits(w, w->hands_over ? 95 : 75);
  int count = w->hands_over ? 1 + below(w, 2) : below(w, 3);
  for (int i = 0; i < count; i++)
    add_invalidate(w);
  if (count && w->processor->has_wgp_cache)
    add_waits(w, 50);
}

static void add_barrier(writer *w) {
  wf_append(&w->litmus, "barrier\n");
  wf_append(&w->assembly, w->processor->split_barriers
                              ? "s_barrier_signal -1\ns_barrier_wait -1\n"
                              : "s_barrier\n");
  add_instruction(w, (sim_instruction){SIM_SIGNAL, 0, 0});
  add_instruction(w, (sim_instruction){SIM_LEAVE, 1, 0});
}

// The first of the two SGPRs that hold a global's address.
static int base_of(writer *w, int word) {
  if (!w->argument_of[word])
    w->argument_of[word] = ++w->arguments;
  return 2 + 2 * w->argument_of[word];
}

static void add_copy(writer *w, int from, int to) {
  const sim_processor *p = w->processor;
  bool in = from < SIM_GLOBALS;
  int local = (in ? to : from) - SIM_GLOBALS, base = base_of(w, in ? from : to);
  const sim_spelling *bits = pick(w, in ? p->loads : p->stores);
  add_operation(w, (sim_operation){SIM_READ, SIM_COPY, .word = from,
                                   .level = bits->level});
  add_operation(w, (sim_operation){SIM_WRITE, SIM_COPY, .word = to,
                                   .level = bits->level,
                                   .stream = !p->copy_out ? SIM_LOADS
                                             : in         ? SIM_COPIES_IN
                                                          : SIM_COPIES_OUT});
  wf_appendf(&w->assembly, "s_mov_b32 m0, %d\n", 4 * local);
  for (const char *at = in ? p->copy_in : p->copy_out; *at; at++)
    if (*at == '#')
      wf_appendf(&w->assembly, "s[%d:%d]", base, base + 1);
    else if (*at == '@')
      wf_append(&w->assembly, lds_addresses[local]);
    else
      wf_append_bytes(&w->assembly, at, 1);
  wf_appendf(&w->assembly, " %s\n", bits->text);
  wf_appendf(&w->litmus, "dma %s%c, %c\n", p->copy_out ? "async " : "",
             word_names[to], word_names[from]);
}

typedef enum access_kind { LOAD, STORE, SWAP } access_kind;

static void spell_flat_address(writer *w, int word) {
  if (word >= SIM_GLOBALS)
    wf_appendf(&w->assembly,
               "s_mov_b64 s[8:9], src_shared_base\nv_mov_b32 v26, "
               "%s\nv_mov_b32 v27, s9\n",
               lds_addresses[word - SIM_GLOBALS]);
  else
    wf_appendf(&w->assembly, "v_mov_b32 v26, s%d\nv_mov_b32 v27, s%d\n",
               base_of(w, word), base_of(w, word) + 1);
}

static void spell_access(writer *w, access_kind kind, int number,
                         const char *bits) {
  static const char *const names[2][2][3] = {
      {{"load_dword", "store_dword", "atomic_swap"},
       {"load_b32", "store_b32", "atomic_swap_b32"}},
      {{"read_b32", "write_b32", "wrxchg_rtn_b32"},
       {"load_b32", "store_b32", "storexchg_rtn_b32"}}};
  const sim_operation *o = &w->program->operations[number];
  bool flat = o->path == SIM_FLAT, ds = !flat && o->word >= SIM_GLOBALS;
  const char *name = names[ds][w->processor->new_names][kind];
  int base = o->word < SIM_GLOBALS ? base_of(w, o->word) : 0;
  wf_text *text = &w->assembly;
  if (o->path == SIM_SCALAR) {
    wf_appendf(text, "s_%s s%d, s[%d:%d], 0 %s\n", name, number + 20, base,
               base + 1, bits);
    return;
  }
  if (flat)
    spell_flat_address(w, o->word);
  wf_appendf(text, "%s_%s ", flat ? "flat" : ds ? "ds" : "global", name);
  if (kind != STORE)
    wf_appendf(text, "v%d, ", number + 2);
  wf_append(text, flat ? "v[26:27]"
                  : ds ? lds_addresses[o->word - SIM_GLOBALS]
                       : "v0");
  wf_append(text, kind == LOAD ? "" : ", v1");
  if (!flat && !ds)
    wf_appendf(text, ", s[%d:%d]", base, base + 1);
  if (!ds)
    wf_appendf(text, " %s %s", kind == SWAP ? w->processor->returns : "", bits);
  wf_append(text, "\n");
}

static void state_access(writer *w, access_kind kind, int number) {
  const sim_operation *o = &w->program->operations[number];
  char name = word_names[o->word];
  if (kind == LOAD)
    wf_appendf(&w->litmus, "r%d = load %c\n", number, name);
  else if (kind == STORE)
    wf_appendf(&w->litmus, "store %c, %d\n", name, o->value);
  else
    wf_appendf(&w->litmus, "r%d = atomicrmw xchg monotonic agent %c, %d\n",
               number, name, o->value);
}

static sim_path pick_path(writer *w, access_kind kind, bool lds) {
  bool copies_in = (kind == STORE) == lds;
  if (w->paths >> SIM_COPY & 1 && kind != SWAP &&
      (copies_in || w->processor->copy_out) && below(w, 5) < 3)
    return SIM_COPY;
  if (w->paths >> SIM_SCALAR & 1 && kind == LOAD && !lds && below(w, 4))
    return SIM_SCALAR;
  return w->paths >> SIM_FLAT & 1 && below(w, 2) ? SIM_FLAT : SIM_USUAL;
}

static void choose_streams(const writer *w, sim_operation *o) {
  sim_stream vector = o->kind == SIM_WRITE ? store_stream(w) : SIM_LOADS;
  bool lds = o->word >= SIM_GLOBALS;
  o->stream = lds ? SIM_LDS : o->path == SIM_SCALAR ? SIM_SCALARS : vector;
  if (o->path == SIM_FLAT && w->processor->flat_counts_in_turn)
    o->idle_stream = lds ? vector : SIM_LDS;
}

static void note_scalar_read(writer *w, int word) {
  const sim_program *program = w->program;
  for (int i = 0; i < program->operation_count; i++) {
    const sim_operation *o = &program->operations[i];
    w->made->is_loose |=
        o->kind == SIM_READ && o->path == SIM_SCALAR && o->word == word &&
        program->cache[o->wave][0] == program->cache[w->wave][0];
  }
}

static void add_access(writer *w, access_kind kind, int word) {
  const sim_processor *p = w->processor;
  sim_path path = pick_path(w, kind, word >= SIM_GLOBALS);
  w->made->paths |= 1U << path;
  if (path == SIM_COPY) {
    int other = word < SIM_GLOBALS ? SIM_GLOBALS + (below(w, 5) == 0)
                                   : below(w, SIM_GLOBALS);
    add_copy(w, kind == LOAD ? word : other, kind == LOAD ? other : word);
    return;
  }
  if (path == SIM_SCALAR)
    note_scalar_read(w, word);
  const sim_spelling *bits = pick(w, path == SIM_SCALAR ? p->scalar_loads
                                     : kind == LOAD     ? p->loads
                                     : kind == STORE    ? p->stores
                                                        : p->swaps);
  sim_operation operation = {kind == STORE ? SIM_WRITE : SIM_READ, path,
                             .word = word, .level = bits->level,
                             .swaps = kind == SWAP};
  choose_streams(w, &operation);
  if (kind != LOAD) {
    operation.value = ++w->last_value[word];
    wf_appendf(&w->assembly, "v_mov_b32 v1, %d\n", operation.value);
  }
  int number = add_operation(w, operation);
  operation.kind = SIM_WRITE;
  operation.stream = operation.idle_stream = SIM_UNCOUNTED;
  if (kind == SWAP)
    add_operation(w, operation);
  spell_access(w, kind, number, bits->text);
  state_access(w, kind, number);
}

static access_kind random_kind(writer *w) {
  int roll = below(w, 9);
  return roll < 4 ? LOAD : roll < 8 ? STORE : SWAP;
}

static void begin_wave(writer *w, int wave) {
  w->wave = wave;
  w->arguments = w->argument_of[0] = w->argument_of[1] = 0;
  w->streams = 0;
  wf_appendf(&w->litmus, "P%d @ agent %d, wg %d {\n", wave, w->agents[wave],
             w->program->waves[wave].workgroup);
  wf_appendf(
      &w->assembly, "P%d:\ns_load_%s s[4:7], s[0:1], 0\n%s\nv_mov_b32 v30, 4\n",
      wave, w->processor->new_names ? "b128" : "dwordx4",
      w->processor->split_barriers ? "s_wait_kmcnt 0" : "s_waitcnt lgkmcnt(0)");
}

static void end_wave(writer *w) {
  for (int counter = 0; counter < SIM_COUNTERS; counter++)
    add_wait(w, counter, 0);
  for (int i = 0; i < w->program->operation_count; i++) {
    const sim_operation *o = &w->program->operations[i];
    bool scalar = o->path == SIM_SCALAR;
    if (o->wave == w->wave && o->kind == SIM_READ && o->path != SIM_COPY)
      wf_appendf(&w->assembly, "; out r%d %c%d\n", i, scalar ? 's' : 'v',
                 i + (scalar ? 20 : 2));
  }
  wf_append(&w->litmus, "}\n");
  wf_appendf(&w->assembly,
             "; lds l v0\n; lds m v30\ns_endpgm\n.amdhsa_kernel P%d\n"
             ".amdhsa_group_segment_fixed_size 8\n"
             ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n",
             w->wave);
}

// Each wave joins the caches of an earlier one from some level on. Waves that
// share a CU share its scalar cache too.
static void place_waves(writer *w) {
  const sim_processor *p = w->processor;
  sim_program *program = w->program;
  for (int wave = 1; wave < program->wave_count; wave++) {
    int mate = below(w, wave);
    bool relays = w->hands_over && wave == 1 && program->wave_count == 3;
    int distance =
        (relays || w->words > SIM_GLOBALS) && below(w, 2) ? 0 : below(w, 3);
    int level = distance == 0   ? below(w, p->workgroup_level + 1)
                : distance == 1 ? below(w, p->agent_level + 1)
                                : p->memory_level;
    w->agents[wave] = distance < 2 ? w->agents[mate] : wave;
    program->waves[wave].workgroup =
        distance == 0 ? program->waves[mate].workgroup : wave;
    for (int k = 0; k < SIM_LEVELS; k++)
      program->cache[wave][k] = k >= level ? program->cache[mate][k] : wave;
  }
  for (int a = 0; a < program->wave_count; a++) {
    for (int k = 0; k < SIM_LEVELS; k++)
      program->cache[SIM_WAVES + a][k] =
          program->cache[a][k] + (k ? 0 : SIM_WAVES);
    for (int b = 0; b < program->wave_count; b++)
      for (int k = 0; k < p->memory_level; k++)
        if (program->cache[a][k] != program->cache[b][k])
          w->made->placement[a * program->wave_count + b]++;
  }
}

// A wave begins on the word that the one before it ended on, and the last ends
// on the first's word. Two neighbours on one word do not both only read.
static void write_waves(writer *w) {
  int waves = w->program->wave_count, spare = 6 - waves;
  bool barrier = !w->processor->no_lds && below(w, 8) == 0;
  int first = below(w, w->words), word = first;
  access_kind kind = STORE;
  for (int wave = 0; wave < waves; wave++) {
    begin_wave(w, wave);
    int more = waves == 2 ? 1 + (below(w, 4) == 0) : below(w, 4) > 0;
    more = more < spare ? more : spare;
    spare -= more;
    kind = kind == LOAD ? STORE : random_kind(w);
    add_access(w, kind, word);
    if (barrier) {
      add_waits(w, 50);
      add_barrier(w);
    }
    for (; more > 0; more--) {
      if (below(w, 8))
        add_fence(w);
      if (below(w, 6))
        word = wave == waves - 1 && more == 1
                   ? first
                   : (word + 1 + below(w, w->words - 1)) % w->words;
      kind = random_kind(w);
      add_access(w, kind, word);
    }
    end_wave(w);
  }
}

// Message passing, or with three waves, write-to-read causality. Few random
// cycles are ordered well enough for one missing step to show.
static void write_handover(writer *w) {
  int waves = w->program->wave_count;
  for (int wave = 0; wave < waves; wave++) {
    bool last = wave == waves - 1;
    begin_wave(w, wave);
    add_access(w, wave ? LOAD : STORE, last);
    if (wave || waves == 2) {
      add_fence(w);
      add_access(w, last ? LOAD : STORE, !last);
    }
    end_wave(w);
  }
}

static void choose_paths(writer *w) {
  const sim_processor *p = w->processor;
  bool copies = p->copy_in && below(w, 5) < 2, flat = below(w, 4) == 0;
  w->paths = (unsigned)copies << SIM_COPY | (unsigned)flat << SIM_FLAT |
             (unsigned)(below(w, 4) == 0) << SIM_SCALAR;
  w->words =
      !p->no_lds && !w->hands_over && below(w, 4) < (copies || flat ? 3 : 1)
          ? WORDS
          : SIM_GLOBALS;
}

// No two words ever hold the same value, unless a copy makes them.
void sim_random_case(wf_arena *arena, wf_random *random, sim_case *made) {
  const sim_processor *p = sim_random_processor(random);
  *made = (sim_case){.target = p->name,
                     .program = {.memory_level = p->memory_level,
                                 .completes_in_order = p->completes_in_order,
                                 .has_wgp_cache = p->has_wgp_cache,
                                 .initial = {10, 20}}};
  writer w = {.random = random,
              .processor = p,
              .made = made,
              .program = &made->program,
              .litmus = {.arena = arena},
              .assembly = {.arena = arena},
              .last_value = {10, 20, 30, 40}};
  w.hands_over = below(&w, 5) < 1 + p->has_wgp_cache;
  made->program.wave_count =
      2 + (below(&w, 5) < 2) + (!w.hands_over && below(&w, 12) == 0);
  choose_paths(&w);
  place_waves(&w);
  wf_append(&w.litmus,
            "AMDGPU simulated\n{ global x = 10, y = 20; local l, m; }\n");
  (w.hands_over ? write_handover : write_waves)(&w);
  made->litmus = wf_text_string(&w.litmus);
  made->assembly = wf_text_string(&w.assembly);
}
