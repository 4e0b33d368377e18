// Makes cycles of accesses with random cache bits, and puts random waits,
// invalidates and write-backs between them. What each spelling does is restated
// here from AMDGPUUsage, "Memory Model", and not taken from oracles/hardware.
#include "oracles/tests/simulated_case.h"

#include "base/text.h"

typedef struct spelling {
  const char *text;
  int level; // for an invalidate, a set of levels
} spelling;

enum { SPELLINGS = 4 };
enum { LOADS, STORES, LDS, COUNTERS };

typedef struct processor {
  const char *name;
  int memory_level, workgroup_level, agent_level;
  bool completes_in_order, no_lds, split_barriers, new_names;
  const char *waits[COUNTERS]; // stores count as loads if theirs is NULL
  const char *returns;         // what makes an atomic return the old value
  spelling loads[SPELLINGS], stores[SPELLINGS], swaps[SPELLINGS];
  spelling invalidates[SPELLINGS], write_backs[SPELLINGS];
} processor;

#define GFX9_WAITS {"s_waitcnt vmcnt(%)", NULL, "s_waitcnt lgkmcnt(%)"}
#define GFX10_WAITS                                                            \
  {"s_waitcnt vmcnt(%)", "s_waitcnt_vscnt null, %", "s_waitcnt lgkmcnt(%)"}
#define GFX10(processor_name, workgroup)                                       \
  .name = (processor_name), .memory_level = 2, .workgroup_level = (workgroup), \
  .agent_level = 2, .waits = GFX10_WAITS, .returns = "glc",                    \
  .stores = {{"", 2}}, .swaps = {{"", 2}},                                     \
  .invalidates = {{"buffer_gl0_inv", 1}, {"buffer_gl1_inv", 2}}
#define GFX942(processor_name, workgroup)                                      \
  .name = (processor_name), .memory_level = 3, .workgroup_level = (workgroup), \
  .agent_level = 2, .waits = GFX9_WAITS, .returns = "sc0",                     \
  .loads = {{"", 0}, {"sc0", workgroup}, {"sc1", 2}, {"sc0 sc1", 3}},          \
  .stores = {{"", 1}, {"sc0", 1}, {"sc1", 2}, {"sc0 sc1", 3}},                 \
  .swaps = {{"", 2}, {"sc1", 3}},                                              \
  .invalidates = {{"buffer_inv sc0", 1},                                       \
                  {"buffer_inv sc1", 3},                                       \
                  {"buffer_inv sc0 sc1", 7}},                                  \
  .write_backs = {{"buffer_wbl2 sc1", 2}, {"buffer_wbl2 sc0 sc1", 3}}
#define GFX12(processor_name, workgroup)                                       \
  .name = (processor_name), .memory_level = 3, .workgroup_level = (workgroup), \
  .agent_level = 2, .split_barriers = true, .new_names = true,                 \
  .waits = {"s_wait_loadcnt %", "s_wait_storecnt %", "s_wait_dscnt %"},        \
  .returns = "th:TH_ATOMIC_RETURN",                                            \
  .loads = {{"", 0},                                                           \
            {"scope:SCOPE_SE", 1},                                             \
            {"scope:SCOPE_DEV", 2},                                            \
            {"scope:SCOPE_SYS", 3}},                                           \
  .stores = {{"", 2}, {"scope:SCOPE_DEV", 2}, {"scope:SCOPE_SYS", 3}},         \
  .swaps = {{"", 2}, {"scope:SCOPE_SYS", 3}},                                  \
  .invalidates = {{"global_inv scope:SCOPE_SE", 1},                            \
                  {"global_inv scope:SCOPE_DEV", 3},                           \
                  {"global_inv scope:SCOPE_SYS", 7}},                          \
  .write_backs = {{"global_wb scope:SCOPE_DEV", 2},                            \
                  {"global_wb scope:SCOPE_SYS", 3}}

static const processor processors[] = {
    {.name = "gfx900",
     .memory_level = 1,
     .agent_level = 1,
     .completes_in_order = true,
     .waits = GFX9_WAITS,
     .returns = "glc",
     .loads = {{"", 0}, {"glc", 1}},
     .stores = {{"", 1}},
     .swaps = {{"", 1}},
     .invalidates = {{"buffer_wbinvl1_vol", 1}}},
    {.name = "gfx90a",
     .memory_level = 2,
     .agent_level = 1,
     .completes_in_order = true,
     .waits = GFX9_WAITS,
     .returns = "glc",
     .loads = {{"", 0}, {"glc", 1}},
     .stores = {{"", 1}},
     .swaps = {{"", 1}},
     .invalidates = {{"buffer_wbinvl1_vol", 1}, {"buffer_invl2", 2}},
     .write_backs = {{"buffer_wbl2", 2}}},
    {GFX942("gfx942", 0), .completes_in_order = true},
    {GFX942("gfx942+tgsplit", 1), .no_lds = true},
    {GFX10("gfx1030", 1), .loads = {{"", 0}, {"glc", 1}, {"glc dlc", 2}}},
    {GFX10("gfx1030+cumode", 0),
     .loads = {{"", 0}, {"glc", 1}, {"glc dlc", 2}}},
    {GFX10("gfx1100", 1), .new_names = true, .loads = {{"", 0}, {"glc", 2}}},
    {GFX12("gfx1200", 1)},
    {GFX12("gfx1200+cumode", 0)},
};

typedef struct writer {
  wf_random *random;
  const processor *processor;
  sim_program *program;
  wf_text litmus, assembly;
  uint8_t last_value[SIM_GLOBALS + 1];
  int agents[SIM_WAVES];
  // Of the wave being written:
  int wave;
  int argument_of[SIM_GLOBALS], arguments;
  struct {
    int operations[SIM_INSTRUCTIONS]; // -1 for one that is done at once
    int count;
  } counted[COUNTERS];
} writer;

static int below(writer *w, int bound) {
  return wf_random_below(w->random, bound);
}

// Half of the picks are the strongest, or few programs would forbid anything.
static const spelling *pick(writer *w, const spelling *choices) {
  int count = 0;
  while (count < SPELLINGS && choices[count].text)
    count++;
  if (!count)
    return NULL;
  return &choices[below(w, 2) ? count - 1 : below(w, count)];
}

static void add_instruction(writer *w, sim_instruction instruction) {
  int *count = &w->program->waves[w->wave].count;
  w->program->waves[w->wave].instructions[(*count)++] = instruction;
}

static void count_on(writer *w, int counter, int operation) {
  if (!w->processor->waits[counter])
    counter = LOADS;
  w->counted[counter].operations[w->counted[counter].count++] = operation;
}

static int add_operation(writer *w, sim_operation operation, int counter) {
  int number = w->program->operation_count++;
  operation.wave = w->wave;
  w->program->operations[number] = operation;
  if (operation.kind != SIM_WRITE || !operation.swaps) {
    add_instruction(w, (sim_instruction){SIM_ISSUE, (unsigned)number});
    count_on(w, counter, number);
  }
  return number;
}

static void add_wait(writer *w, int counter, int left) {
  const char *text = w->processor->waits[counter];
  if (!text || !w->counted[counter].count)
    return;
  for (; *text; text++)
    wf_appendf(&w->assembly, "%c", *text == '%' ? '0' + left : *text);
  wf_append(&w->assembly, "\n");
  unsigned completed = 0;
  for (int i = 0; i < w->counted[counter].count - left; i++)
    if (w->counted[counter].operations[i] >= 0)
      completed |= 1U << w->counted[counter].operations[i];
  add_instruction(w, (sim_instruction){SIM_WAIT, completed});
}

static void add_waits(writer *w, int percent) {
  for (int counter = 0; counter < COUNTERS; counter++)
    if (wf_random_percent(w->random, percent))
      add_wait(w, counter, below(w, 8) == 0);
}

static void add_invalidate(writer *w) {
  const spelling *invalidate = pick(w, w->processor->invalidates);
  wf_appendf(&w->assembly, "%s\n", invalidate->text);
  add_instruction(
      w, (sim_instruction){SIM_INVALIDATE, (unsigned)invalidate->level});
  if (wf_starts_with(invalidate->text, "global_inv") ||
      wf_starts_with(invalidate->text, "buffer_inv "))
    count_on(w, LOADS, -1);
}

static void add_fence(writer *w) {
  const spelling *write_back = pick(w, w->processor->write_backs);
  if (write_back && below(w, 3) == 0) {
    wf_appendf(&w->assembly, "%s\n", write_back->text);
    add_operation(
        w, (sim_operation){.kind = SIM_WRITE_BACK, .level = write_back->level},
        STORES);
  }
  add_waits(w, 80);
  for (int count = below(w, 3); count > 0; count--)
    add_invalidate(w);
}

static void add_barrier(writer *w) {
  wf_append(&w->litmus, "barrier\n");
  wf_append(&w->assembly, w->processor->split_barriers
                              ? "s_barrier_signal -1\ns_barrier_wait -1\n"
                              : "s_barrier\n");
  add_instruction(w, (sim_instruction){SIM_SIGNAL, 0});
  add_instruction(w, (sim_instruction){SIM_LEAVE, 1});
}

typedef enum access_kind { LOAD, STORE, SWAP } access_kind;

// v0 is 0, v1 holds the value to write, and operation N reads into v(N+2).
static void spell_access(writer *w, access_kind kind, int word, int number,
                         const char *bits) {
  static const char *const names[2][2][3] = {
      {{"global_load_dword", "global_store_dword", "global_atomic_swap"},
       {"global_load_b32", "global_store_b32", "global_atomic_swap_b32"}},
      {{"ds_read_b32", "ds_write_b32", "ds_wrxchg_rtn_b32"},
       {"ds_load_b32", "ds_store_b32", "ds_storexchg_rtn_b32"}}};
  bool lds = word == SIM_LDS_WORD;
  wf_text *text = &w->assembly;
  wf_appendf(text, "%s ", names[lds][w->processor->new_names][kind]);
  if (kind != STORE)
    wf_appendf(text, "v%d, ", number + 2);
  wf_append(text, kind == LOAD ? "v0" : "v0, v1");
  if (!lds) {
    if (!w->argument_of[word])
      w->argument_of[word] = ++w->arguments;
    int first = 2 + 2 * w->argument_of[word];
    wf_appendf(text, ", s[%d:%d] %s %s", first, first + 1,
               kind == SWAP ? w->processor->returns : "", bits);
  }
  wf_append(text, "\n");
}

static void add_access(writer *w, access_kind kind, int word) {
  const processor *p = w->processor;
  const spelling *bits = pick(w, kind == LOAD    ? p->loads
                                 : kind == STORE ? p->stores
                                                 : p->swaps);
  sim_operation operation = {.kind = kind == STORE ? SIM_WRITE : SIM_READ,
                             .word = word,
                             .level = bits->level,
                             .swaps = kind == SWAP};
  if (kind != LOAD) {
    operation.value = ++w->last_value[word];
    wf_appendf(&w->assembly, "v_mov_b32 v1, %d\n", operation.value);
  }
  int counter = word == SIM_LDS_WORD ? LDS : kind == STORE ? STORES : LOADS;
  int number = add_operation(w, operation, counter);
  operation.kind = SIM_WRITE;
  if (kind == SWAP)
    add_operation(w, operation, counter);
  spell_access(w, kind, word, number, bits->text);
  char name = "xyl"[word];
  if (kind == LOAD)
    wf_appendf(&w->litmus, "r%d = load %c\n", number, name);
  else if (kind == STORE)
    wf_appendf(&w->litmus, "store %c, %d\n", name, operation.value);
  else
    wf_appendf(&w->litmus, "r%d = atomicrmw xchg monotonic agent %c, %d\n",
               number, name, operation.value);
}

static access_kind random_kind(writer *w) {
  int roll = below(w, 9);
  return roll < 4 ? LOAD : roll < 8 ? STORE : SWAP;
}

static void begin_wave(writer *w, int wave) {
  w->wave = wave;
  w->arguments = w->argument_of[0] = w->argument_of[1] = 0;
  for (int counter = 0; counter < COUNTERS; counter++)
    w->counted[counter].count = 0;
  wf_appendf(&w->litmus, "P%d @ agent %d, wg %d {\n", wave, w->agents[wave],
             w->program->waves[wave].workgroup);
  wf_appendf(&w->assembly, "P%d:\ns_load_%s s[4:7], s[0:1], 0\n%s\n", wave,
             w->processor->new_names ? "b128" : "dwordx4",
             w->processor->split_barriers ? "s_wait_kmcnt 0"
                                          : "s_waitcnt lgkmcnt(0)");
}

static void end_wave(writer *w) {
  add_wait(w, LOADS, 0);
  add_wait(w, LDS, 0);
  for (int i = 0; i < w->program->operation_count; i++)
    if (w->program->operations[i].wave == w->wave &&
        w->program->operations[i].kind == SIM_READ)
      wf_appendf(&w->assembly, "; out r%d v%d\n", i, i + 2);
  wf_append(&w->litmus, "}\n");
  wf_appendf(&w->assembly,
             "; lds l v0\ns_endpgm\n.amdhsa_kernel P%d\n"
             ".amdhsa_group_segment_fixed_size 4\n"
             ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n",
             w->wave);
}

// Each wave joins the caches of an earlier one from some level on.
static void place_waves(writer *w, sim_case *made) {
  const processor *p = w->processor;
  sim_program *program = w->program;
  for (int wave = 1; wave < program->wave_count; wave++) {
    int mate = below(w, wave), distance = below(w, 3);
    int level = distance == 0   ? below(w, p->workgroup_level + 1)
                : distance == 1 ? below(w, p->agent_level + 1)
                                : p->memory_level;
    w->agents[wave] = distance < 2 ? w->agents[mate] : wave;
    program->waves[wave].workgroup =
        distance == 0 ? program->waves[mate].workgroup : wave;
    for (int k = 0; k < SIM_LEVELS; k++)
      program->waves[wave].cache[k] =
          k >= level ? program->waves[mate].cache[k] : wave;
  }
  for (int a = 0; a < program->wave_count; a++)
    for (int b = 0; b < program->wave_count; b++)
      for (int k = 0; k < p->memory_level; k++)
        if (program->waves[a].cache[k] != program->waves[b].cache[k])
          made->placement[a * program->wave_count + b]++;
}

// A wave begins on the word that the one before it ended on, and the last ends
// on the first's word. Two neighbours on one word do not both only read.
static void write_waves(writer *w) {
  int waves = w->program->wave_count, spare = 6 - waves;
  int words =
      w->processor->no_lds || below(w, 3) ? SIM_GLOBALS : SIM_GLOBALS + 1;
  bool barrier = !w->processor->no_lds && below(w, 8) == 0;
  int word = 0;
  access_kind kind = STORE;
  for (int wave = 0; wave < waves; wave++) {
    begin_wave(w, wave);
    int more = waves == 2 ? 1 + (below(w, 5) == 0) : below(w, 4) > 0;
    more = more < spare ? more : spare;
    spare -= more;
    kind = kind == LOAD ? STORE : random_kind(w);
    add_access(w, kind, word);
    if (barrier) {
      add_waits(w, 50);
      add_barrier(w);
    }
    for (; more > 0; more--) {
      add_fence(w);
      if (below(w, 8))
        word = wave == waves - 1 && more == 1
                   ? 0
                   : (word + 1 + below(w, words - 1)) % words;
      kind = random_kind(w);
      add_access(w, kind, word);
    }
    end_wave(w);
  }
}

void sim_random_case(wf_arena *arena, wf_random *random, sim_case *made) {
  const processor *p =
      &processors[wf_random_below(random, WF_COUNT(processors))];
  *made = (sim_case){.target = p->name};
  writer w = {.random = random,
              .processor = p,
              .program = &made->program,
              .litmus = {.arena = arena},
              .assembly = {.arena = arena}};
  made->program.memory_level = p->memory_level;
  made->program.completes_in_order = p->completes_in_order;
  made->program.wave_count = 2 + below(&w, 2) + (below(&w, 10) == 0);
  place_waves(&w, made);
  wf_append(&w.litmus, "AMDGPU simulated\n{ global x, y; local l; }\n");
  write_waves(&w);
  made->litmus = wf_text_string(&w.litmus);
  made->assembly = wf_text_string(&w.assembly);
}
