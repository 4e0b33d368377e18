// What a swarm would use for the first time is compiled first: all in one
// function, and only if that fails, each in its own.
#include "kernels/generator.h"

#include "base/map.h"
#include "kernels/function.h"
#include "kernels/machine.h"
#include "llc/flags.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>

enum { IR_BATCH_SIZE = 48, MIR_BATCH_SIZE = 160, MIR_PERCENT = 50 };
enum { FORMS_A_SWARM = 8, FORMS_PERCENT = 60 };

typedef enum acceptance { UNTRIED, TAKEN, REFUSED } acceptance;

struct wf_kernel_generator {
  wf_arena *arena;
  WF_LIST(wf_kernel_compiler) compilers;
  pthread_mutex_t lock; // of the arena and the maps
  wf_map books, acceptances;
};

wf_kernel_generator *
wf_new_kernel_generator(const wf_kernel_compiler *compilers, int count) {
  wf_arena *arena = wf_arena_new();
  wf_kernel_generator *generator = WF_NEW(arena, wf_kernel_generator, 1);
  *generator = (wf_kernel_generator){arena, .lock = PTHREAD_MUTEX_INITIALIZER};
  for (int i = 0; i < count; i++) {
    wf_llc *llc = WF_COPY(arena, compilers[i].llc, 1);
    llc->memo = NULL; // which would serve only one thread
    *WF_PUSH(arena, &generator->compilers) =
        (wf_kernel_compiler){.llc = llc, .args = compilers[i].args};
  }
  return generator;
}

void wf_free_kernel_generator(wf_kernel_generator *generator) {
  if (generator)
    wf_arena_free(generator->arena);
}

static const wf_phrase_book *book_of(wf_kernel_generator *generator,
                                     const wf_target *target) {
  pthread_mutex_lock(&generator->lock);
  wf_phrase_book *book =
      WF_MAP_GET(generator->arena, &generator->books, target->name,
                 strlen(target->name), wf_phrase_book);
  if (!book->rows[WF_PHRASES_GLOBAL].count)
    *book = wf_list_phrases(generator->arena, target);
  pthread_mutex_unlock(&generator->lock);
  return book;
}

// ---- Probing

typedef struct prober {
  wf_kernel_generator *generator;
  wf_arena *arena;
  const wf_kernel_swarm *swarm;
  bool is_mir;
  bool guesses; // so that one opcode's operands may be right or wrong
} prober;

// Of the flags, few decide what can be selected.
static acceptance *entry_of(const prober *p, const char *text) {
  const char *flags = p->swarm->flags;
  bool matters = !*text || strstr(flags, "isel") ||
                 strstr(flags, "wavefront") ||
                 (p->is_mir && strstr(flags, "true16"));
  const char *key = wf_format(
      p->arena, "%s %s\n%s", p->swarm->target.processor, matters ? flags : "",
      p->is_mir && !p->guesses ? wf_instruction_kind(p->arena, text) : text);
  return WF_MAP_GET(p->generator->arena, &p->generator->acceptances, key,
                    strlen(key), acceptance);
}

// Enters `learnt`, unless it is UNTRIED.
static acceptance recall(const prober *p, const char *text, acceptance learnt) {
  pthread_mutex_lock(&p->generator->lock);
  acceptance *entry = entry_of(p, text);
  *entry = *entry ? *entry : learnt;
  acceptance known = *entry;
  pthread_mutex_unlock(&p->generator->lock);
  return known;
}

static wf_kernel_text sampler_of(const prober *p, wf_phrase *items, int count) {
  wf_random random = {0};
  wf_strings lines = {0};
  for (int i = 0; i < count; i++)
    *WF_PUSH(p->arena, &lines) = items[i].text;
  return (wf_kernel_text){
      p->is_mir,
      p->is_mir ? wf_write_machine_sampler(p->arena, &random, &lines)
                : wf_write_sampler(p->arena, &random,
                                   &(wf_phrases){items, count, count},
                                   p->swarm->shades),
      p->swarm->flags};
}

// A run that the system or the deadline stopped says nothing.
static void try_kernels(const prober *p, wf_kernel_compiler compiler,
                        const wf_kernel_text *kernels, int count,
                        acceptance *found) {
  wf_kernel_status *statuses = WF_NEW(p->arena, wf_kernel_status, count);
  compiler.target = p->swarm->target;
  wf_compile_kernels(p->arena, &compiler, kernels, count, NULL, NULL, statuses);
  for (int i = 0; i < count; i++)
    if (statuses[i].status >= WF_LLC_NOT_STARTED)
      found[i] = found[i] == TAKEN ? UNTRIED : found[i];
    else if (statuses[i].status != WF_LLC_DONE)
      found[i] = REFUSED;
}

static void probe(const prober *p, const wf_phrases *untried) {
  int count = untried->count;
  acceptance *found = WF_NEW(p->arena, acceptance, count);
  wf_kernel_text whole = sampler_of(p, untried->items, count);
  wf_kernel_text *parts = WF_NEW(p->arena, wf_kernel_text, count);
  for (int i = 0; i < count; i++) {
    found[i] = TAKEN;
    parts[i] = sampler_of(p, &untried->items[i], 1);
  }
  for (int c = 0; c < p->generator->compilers.count; c++) {
    wf_kernel_compiler compiler = p->generator->compilers.items[c];
    acceptance all = count > 1 ? TAKEN : UNTRIED;
    if (all)
      try_kernels(p, compiler, &whole, 1, &all);
    if (all != TAKEN)
      try_kernels(p, compiler, parts, count, found);
  }
  for (int i = 0; i < count; i++)
    recall(p, untried->items[i].text, found[i]);
}

static wf_phrases keep_taken(const prober *p, const wf_phrases *wanted) {
  wf_phrases untried = {0}, taken = {0};
  for (int i = 0; i < wanted->count; i++)
    if (!recall(p, wanted->items[i].text, UNTRIED))
      *WF_PUSH(p->arena, &untried) = wanted->items[i];
  if (untried.count)
    probe(p, &untried);
  for (int i = 0; i < wanted->count; i++)
    if (recall(p, wanted->items[i].text, UNTRIED) == TAKEN)
      *WF_PUSH(p->arena, &taken) = wanted->items[i];
  return taken;
}

static bool takes_flags(const prober *p) {
  wf_kernel_text empty = {
      false,
      "target triple = \"" WF_HSA_TRIPLE "\"\n"
      "define amdgpu_kernel void @test() {\n  ret void\n}\n",
      p->swarm->flags};
  acceptance found = recall(p, "", UNTRIED);
  if (found)
    return found == TAKEN;
  found = TAKEN;
  for (int c = 0; c < p->generator->compilers.count; c++)
    try_kernels(p, p->generator->compilers.items[c], &empty, 1, &found);
  return recall(p, "", found) == TAKEN;
}

// ---- Swarms

static const char *pick_flags(wf_arena *arena, wf_random *random,
                              const wf_target *target, bool for_mir) {
  static const struct {
    const char *flags;
    int percent;
    unsigned needs, lacks; // capabilities
    bool early;            // it acts only before the legalizer
  } rows[] = {
      {"-mattr=+real-true16", 30, WF_HAS_GFX11_ENCODING, 0, false},
      {"-mattr=-real-true16", 10, WF_HAS_GFX11_ENCODING, 0, false},
      {"-mattr=+wavefrontsize64", 10, WF_HAS_CUMODE, 0, false},
      {"-mattr=+enable-flat-scratch", 10, WF_HAS_GLOBAL, WF_HAS_GFX11_ENCODING,
       false},
      {"-amdgpu-expert-scheduling-mode", 12, WF_HAS_SPLIT_COUNTERS, 0, false},
      {"-mattr=+block-vgpr-csr", 15, WF_HAS_SPLIT_COUNTERS, 0, true},
      {"-amdgpu-s-branch-bits=5", 4, 0, 0, true},
      {"-global-isel -global-isel-abort=0", 6, 0, 0, true},
      {"-O0", 3, 0, 0, true},
      {"-O1", 3, 0, 0, true},
      {"-O3", 5, 0, 0, true},
      {"-enable-misched=0 -enable-post-misched=0", 15, 0, 0, true}};
  wf_text flags = {.arena = arena};
  for (int i = 0; i < WF_COUNT(rows); i++) {
    bool repeats =
        flags.length &&
        ((strstr(flags.data, "true16") && strstr(rows[i].flags, "true16")) ||
         (strstr(flags.data, "-O") && rows[i].flags[1] == 'O'));
    if (wf_random_percent(random, rows[i].percent) && !repeats &&
        !(for_mir && rows[i].early) &&
        wf_processor_has(target, rows[i].needs) &&
        !(rows[i].lacks && wf_processor_has(target, rows[i].lacks)))
      wf_appendf(&flags, " %s", rows[i].flags);
  }
  return flags.length ? flags.data + 1 : "";
}

// How often a swarm has a group. Those that cost much, or drain the counters,
// are rare.
static int share_of(wf_phrase_group group, const wf_kernel_swarm *swarm,
                    bool for_mir) {
  static const int percents[WF_PHRASE_GROUP_COUNT] = {
      [WF_PHRASES_GLOBAL] = 90,     [WF_PHRASES_FLAT] = 30,
      [WF_PHRASES_SCRATCH] = 25,    [WF_PHRASES_SCALAR] = 50,
      [WF_PHRASES_BUFFER] = 35,     [WF_PHRASES_IMAGE] = 30,
      [WF_PHRASES_SAMPLE] = 50,     [WF_PHRASES_RAY] = 25,
      [WF_PHRASES_ATOMIC] = 20,     [WF_PHRASES_FLAT_ATOMIC] = 12,
      [WF_PHRASES_ORDERING] = 12,   [WF_PHRASES_LANES] = 20,
      [WF_PHRASES_GDS] = 10,        [WF_PHRASES_GRAPHICS] = 60,
      [WF_PHRASES_MESSAGE] = 20,    [WF_PHRASES_MATRIX] = 20,
      [WF_PHRASES_ALU] = 75,        [WF_PHRASES_ASSEMBLY] = 15,
      [WF_PHRASES_SPILL] = 10,      [WF_PHRASES_CALL] = 15,
      [WF_PHRASES_WAIT] = 35,       [WF_PHRASES_LDS] = 70,
      [WF_PHRASES_LDS_ATOMIC] = 20, [WF_PHRASES_BARRIER] = 35,
      [WF_PHRASES_DMA] = 55,        [WF_PHRASES_COPY] = 35};
  bool only_in_ir = group == WF_PHRASES_ASSEMBLY || group == WF_PHRASES_SPILL ||
                    group == WF_PHRASES_CALL || group == WF_PHRASES_ORDERING;
  if ((group == WF_PHRASES_GRAPHICS && !swarm->shades) ||
      (for_mir && only_in_ir))
    return 0;
  return percents[group];
}

static wf_phrases pick_phrases(wf_arena *arena, wf_random *random,
                               const wf_phrase_book *book,
                               const wf_kernel_swarm *swarm, bool for_mir) {
  wf_phrases phrases = {0};
  for (wf_phrase_group group = 0; group < WF_PHRASE_GROUP_COUNT; group++) {
    int rows = book->rows[group].count;
    if (!rows || (!wf_random_percent(random, share_of(group, swarm, for_mir)) &&
                  (phrases.count || group != WF_PHRASES_ALU)))
      continue;
    for (int left = rows > 2 ? 2 + wf_random_below(random, 3) : 1; left--;) {
      const wf_strings *row =
          &book->rows[group].items[wf_random_below(random, rows)];
      *WF_PUSH(arena, &phrases) =
          (wf_phrase){group, row->items[wf_random_below(random, row->count)]};
    }
  }
  return phrases;
}

static wf_strings keep_instructions(prober p, const wf_strings *lines) {
  wf_phrases wanted = {0};
  for (int i = 0; i < lines->count; i++)
    *WF_PUSH(p.arena, &wanted) = (wf_phrase){.text = lines->items[i]};
  p.is_mir = true;
  wf_phrases taken = keep_taken(&p, &wanted);
  wf_strings kept = {0};
  for (int i = 0; i < taken.count; i++)
    *WF_PUSH(p.arena, &kept) = taken.items[i].text;
  return kept;
}

// Of what llc makes of the swarm's phrases.
static wf_strings pick_instructions(prober p) {
  wf_kernel_compiler compiler = p.generator->compilers.items[0];
  compiler.target = p.swarm->target;
  wf_kernel_text sampler =
      sampler_of(&p, p.swarm->phrases.items, p.swarm->phrases.count);
  wf_strings flags, harvest = {0};
  wf_error error;
  if (!wf_kernel_flags(p.arena, &compiler, &sampler, &flags, &error))
    return harvest;
  wf_set_flag(p.arena, &flags, "-stop-before=si-memory-legalizer");
  wf_llc_run run = wf_run_llc(p.arena, compiler.llc, &flags, sampler.text);
  wf_harvest_instructions(p.arena, run.output, &harvest);
  return keep_instructions(p, &harvest);
}

// From any rows of the opcode table.
static void add_forms(prober p, wf_random *random, const wf_phrase_book *book,
                      wf_strings *instructions) {
  wf_strings forms = {0};
  while (forms.count < FORMS_A_SWARM) {
    const wf_strings *row =
        &book->forms.items[wf_random_below(random, book->forms.count)];
    *WF_PUSH(p.arena, &forms) = row->items[wf_random_below(random, row->count)];
  }
  p.guesses = true;
  forms = keep_instructions(p, &forms);
  for (int i = 0; i < forms.count; i++)
    *WF_PUSH(p.arena, instructions) = forms.items[i];
}

wf_kernel_swarm wf_pick_kernel_swarm(wf_kernel_generator *generator,
                                     wf_arena *arena, wf_random *random,
                                     const wf_target *target) {
  assert(generator->compilers.count > 0);
  bool for_mir = wf_random_percent(random, MIR_PERCENT);
  wf_kernel_swarm swarm = {.target = *target};
  swarm.flags = pick_flags(arena, random, target, for_mir);
  swarm.shades = wf_random_percent(random, 55);
  prober p = {generator, arena, &swarm, false, false};
  if (*swarm.flags && !takes_flags(&p))
    swarm.flags = "";
  const wf_phrase_book *book = book_of(generator, target);
  wf_phrases wanted = pick_phrases(arena, random, book, &swarm, for_mir);
  swarm.phrases = keep_taken(&p, &wanted);
  if (!swarm.phrases.count) // The search is to say what is wrong with llc.
    swarm.phrases = wanted;
  else if (for_mir)
    swarm.instructions = pick_instructions(p);
  if (swarm.instructions.count && wf_random_percent(random, FORMS_PERCENT))
    add_forms(p, random, book, &swarm.instructions);
  swarm.batch_size = swarm.instructions.count ? MIR_BATCH_SIZE : IR_BATCH_SIZE;
  return swarm;
}

wf_kernel_text wf_generate_kernel(wf_arena *arena, wf_random *random,
                                  const wf_kernel_swarm *swarm) {
  if (swarm->instructions.count)
    return (wf_kernel_text){true,
                            wf_write_machine_function(arena, random,
                                                      &swarm->target,
                                                      &swarm->instructions),
                            swarm->flags};
  wf_phrases subset = {0};
  for (int left = 2 + wf_random_below(random, 4); left--;)
    *WF_PUSH(arena, &subset) =
        swarm->phrases.items[wf_random_below(random, swarm->phrases.count)];
  return (wf_kernel_text){
      false,
      wf_write_function(arena, random, &swarm->target, &subset, swarm->shades),
      swarm->flags};
}
