// Mutating litmus text, by way of the generator's mutations of programs. For
// llc, the mutants of a batch share a target and flags, and so one run.
#include "drivers/mutator.h"

#include "drivers/recipe.h"
#include "drivers/upcoming.h"
#include "generate/generate.h"
#include "program/ir.h"
#include "program/litmus.h"
#include "search/aim.h"

#include <string.h>
#include <unistd.h>

enum { FRESH_PERCENT = 50, CROSSED_PERCENT = 30, ATTEMPTS = 8 };
enum { SWARM_SIZE = 40, MIR_SWARMS = 7, MIR_PERCENT = 60, PARENTS = 64 };
enum { SAME_SWARM_PERCENT = 50 };

typedef struct parent_pair {
  char texts[2][WF_INPUT_LIMIT];
  size_t sizes[2];
} parent_pair;

struct wf_mutator {
  wf_arena *arena; // holds the mutator itself
  wf_arena *scratch;
  wf_targets targets;
  int llvm_major;
  // The rest is for llc.
  bool takes_mir;
  int upcoming; // a descriptor
  wf_arena *batch_arena;
  wf_strings batch;
  int handed_out;
  parent_pair *parents; // that were last offered, in a ring
  uint64_t offers;
  bool has_recipe; // one has been offered since the last batch
  wf_recipe recipe;
};

const wf_program *wf_read_input(wf_arena *arena, wf_bytes input) {
  wf_error ignored;
  const char *text = input.size ? wf_clean_text(arena, "input", input.data,
                                                input.size, &ignored)
                                : NULL;
  return text ? wf_read_litmus(arena, "input", text, &ignored) : NULL;
}

wf_mutator *wf_new_mutator(wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_mutator *mutator = WF_NEW(arena, wf_mutator, 1);
  bool for_llc = wf_setting(WF_SETTING_LLC) != NULL;
  *mutator = (wf_mutator){
      .arena = arena,
      .scratch = wf_arena_new(),
      .llvm_major = for_llc ? wf_number_setting(WF_SETTING_LLVM, WF_NEWEST_LLVM)
                            : WF_FOR_DESIGN,
      .takes_mir = !wf_setting(WF_SETTING_LLC_ARGS) &&
                   wf_setting(WF_SETTING_CHANNEL), // to confirm from IR
      .upcoming = for_llc ? wf_open_upcoming(error) : -1,
      .batch_arena = wf_arena_new(),
      .parents = WF_NEW(arena, parent_pair, for_llc ? PARENTS : 0)};
  if ((!for_llc || mutator->upcoming >= 0) &&
      wf_targets_setting(arena, &mutator->targets, error))
    return mutator;
  wf_free_mutator(mutator);
  return NULL;
}

void wf_free_mutator(wf_mutator *mutator) {
  if (mutator->upcoming >= 0)
    close(mutator->upcoming);
  wf_arena_free(mutator->batch_arena);
  wf_arena_free(mutator->scratch);
  wf_arena_free(mutator->arena);
}

static wf_program *make_program(wf_arena *arena, wf_random *random,
                                const wf_swarm *swarm, wf_bytes first,
                                wf_bytes second) {
  const wf_program *parent = wf_random_percent(random, FRESH_PERCENT)
                                 ? NULL
                                 : wf_read_input(arena, first);
  if (!parent)
    return wf_generate(arena, random, swarm);
  const wf_program *other = wf_random_percent(random, CROSSED_PERCENT)
                                ? wf_read_input(arena, second)
                                : NULL;
  return other ? wf_cross(arena, random, swarm, parent, other)
               : wf_mutate(arena, random, swarm, parent);
}

// "" if nothing that suits came up. The description tells the harness the
// target.
static const char *make_text(wf_mutator *mutator, wf_random *random,
                             const wf_swarm *swarm, bool for_mir,
                             const wf_bytes parents[2], size_t limit) {
  for (int i = 0; i < ATTEMPTS; i++) {
    wf_arena_reset(mutator->scratch);
    wf_program *program =
        make_program(mutator->scratch, random, swarm, parents[0], parents[1]);
    if (for_mir && !wf_may_suit_mir(program))
      continue;
    if (mutator->llvm_major != WF_FOR_DESIGN)
      program->description = swarm->target.name;
    wf_text text = {.arena = mutator->scratch};
    wf_print_litmus(&text, program);
    if (text.length <= limit)
      return text.data;
  }
  return "";
}

static const wf_target *pick_target(const wf_mutator *mutator,
                                    wf_random *random) {
  return &mutator->targets
              .items[wf_random_below(random, mutator->targets.count)];
}

// ---- Batches

static void keep_parents(wf_mutator *mutator, const wf_bytes parents[2]) {
  parent_pair *kept = &mutator->parents[mutator->offers++ % PARENTS];
  mutator->has_recipe |= wf_read_recipe(parents[0], &mutator->recipe);
  for (int i = 0; i < 2; i++) {
    kept->sizes[i] = parents[i].size <= WF_INPUT_LIMIT ? parents[i].size : 0;
    if (kept->sizes[i])
      memcpy(kept->texts[i], parents[i].data, kept->sizes[i]);
  }
}

static void add_swarm(wf_mutator *mutator, wf_random *random,
                      const wf_target *target, bool for_mir, size_t limit) {
  wf_swarm swarm = wf_pick_swarm_for(random, target, mutator->llvm_major);
  if (for_mir)
    wf_aim_at_mir(&swarm);
  else if (mutator->takes_mir)
    wf_aim_at_ir(&swarm, random);
  int offered = mutator->offers < PARENTS ? (int)mutator->offers : PARENTS;
  for (int i = 0; i < SWARM_SIZE; i++) {
    const parent_pair *pair =
        &mutator->parents[wf_random_below(random, offered)];
    const wf_bytes parents[] = {
        {(const uint8_t *)pair->texts[0], pair->sizes[0]},
        {(const uint8_t *)pair->texts[1], pair->sizes[1]}};
    *WF_PUSH(mutator->batch_arena, &mutator->batch) =
        wf_format(mutator->batch_arena, "%s",
                  make_text(mutator, random, &swarm, for_mir, parents, limit));
  }
}

// It costs about as much as a batch of litmus tests.
static void add_recipe(wf_mutator *mutator, wf_random *random) {
  wf_recipe recipe = {wf_random_next(random), 0};
  recipe.kernels = wf_random_next(random);
  if (mutator->has_recipe && wf_random_percent(random, SAME_SWARM_PERCENT))
    recipe.swarm = mutator->recipe.swarm;
  mutator->has_recipe = false;
  *WF_PUSH(mutator->batch_arena, &mutator->batch) =
      wf_recipe_text(mutator->batch_arena, recipe);
}

static void make_batch(wf_mutator *mutator, wf_random *random, size_t limit) {
  wf_arena_reset(mutator->batch_arena);
  mutator->batch = (wf_strings){0};
  mutator->handed_out = 0;
  const wf_target *target = pick_target(mutator, random);
  bool for_mir = mutator->takes_mir && wf_random_percent(random, MIR_PERCENT);
  for (int i = 0; wf_wants_litmus() && i < (for_mir ? MIR_SWARMS : 1); i++)
    add_swarm(mutator, random, target, for_mir, limit);
  wf_announce_upcoming(mutator->upcoming, mutator->scratch, &mutator->batch);
  if (wf_wants_kernels())
    add_recipe(mutator, random);
}

wf_bytes wf_mutate_input(wf_mutator *mutator, uint64_t seed, wf_bytes first,
                         wf_bytes second, size_t limit) {
  wf_random random = {seed};
  const wf_bytes parents[] = {first, second};
  const char *text;
  if (mutator->llvm_major == WF_FOR_DESIGN) {
    wf_swarm swarm = wf_pick_swarm_for(&random, pick_target(mutator, &random),
                                       WF_FOR_DESIGN);
    text = make_text(mutator, &random, &swarm, false, parents, limit);
  } else {
    keep_parents(mutator, parents);
    if (mutator->handed_out == mutator->batch.count)
      make_batch(mutator, &random, limit);
    text = mutator->batch.items[mutator->handed_out++];
  }
  size_t size = strlen(text);
  return (wf_bytes){(const uint8_t *)text, size <= limit ? size : 0};
}
