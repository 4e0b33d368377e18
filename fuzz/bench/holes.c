#include "bench/holes.h"

#include "generate/generate.h"
#include "pipeline/judging.h"
#include "program/litmus.h"
#include "program/support.h"
#include "prove/variant.h"
#include "rules/table.h"

enum { MOST_ATTRIBUTES = 4 };

typedef struct cutter {
  wf_arena *arena, *scratch; // for one hole, and for one program
  const wf_target *target;
  const wf_design *design;
  wf_engine *whole, *holed;
  wf_judge *judge;
  wf_bare_statements all;
  wf_random random;
  wf_text words;
} cutter;

static int pick_value(cutter *c, wf_fact fact, const wf_pattern *pattern) {
  unsigned left = wf_all_values(fact) & ~pattern->refused[fact];
  for (int skip = wf_random_below(&c->random, __builtin_popcount(left));
       skip > 0; skip--)
    wf_take_bit(&left);
  return wf_take_bit(&left);
}

// What is left of a pattern is one for each attribute, which refuses its value.
static const wf_design *cut_hole(cutter *c) {
  wf_design *design = wf_copy_design(c->arena, c->design);
  wf_rules *legalizer = &design->rules[WF_TABLE_LEGALIZER];
  int index = wf_random_below(
      &c->random, legalizer->count + design->rules[WF_TABLE_WAITCNT].count);
  wf_rule *rule =
      index < legalizer->count
          ? &legalizer->items[index]
          : &design->rules[WF_TABLE_WAITCNT].items[index - legalizer->count];
  const wf_when whole = rule->when;
  const wf_pattern *within =
      &whole.items[wf_random_below(&c->random, whole.count)];
  rule->when = (wf_when){0};
  c->words = (wf_text){.arena = c->arena};
  wf_appendf(&c->words, "%s, but for", rule->name);
  for (int left = 1 + wf_random_below(&c->random, MOST_ATTRIBUTES); left > 0;
       left--) {
    wf_fact fact = WF_FACT_OPERATION +
                   (wf_fact)wf_random_below(&c->random, WF_FACT_POINTER -
                                                            WF_FACT_OPERATION);
    wf_facts facts = {0};
    wf_set_fact(&facts, fact, (unsigned)pick_value(c, fact, within));
    wf_appendf(&c->words, " %s:%s", wf_fact_name(fact),
               wf_fact_value_name(&facts, fact));
    for (int i = 0; i < whole.count; i++) {
      wf_pattern *rest = WF_PUSH(c->arena, &rule->when);
      *rest = whole.items[i];
      rest->refused[fact] |= facts.bit[fact];
    }
  }
  return design;
}

static uint64_t lower(const cutter *c, wf_engine *engine,
                      const wf_program *program, wf_code *threads) {
  uint64_t hash = 0;
  wf_error error;
  for (int t = 0; t < program->threads.count; t++) {
    if (!wf_engine_lower(engine, c->scratch, program, t, &threads[t], &error))
      return 0;
    hash = 31 * hash + wf_hash_code(&threads[t]);
  }
  return hash;
}

// Each statement comes after one in either space, so that its waits are kept.
static wf_bare_statements list_changed(cutter *c) {
  enum { STRIDE = 7 };
  wf_bare_statements changed = {0};
  wf_bare_statement table[3] = {
      {wf_new_statement(WF_STORE), WF_GLOBAL},
      {wf_new_statement(WF_STORE), c->target->tgsplit ? WF_GLOBAL : WF_LOCAL}};
  const wf_outline outline = {.steps = {{.statement = 0},
                                        {.statement = 1},
                                        {.statement = 2, .site = WF_SITE_FLAG}},
                              .step_count = 3,
                              .thread_count = 1};
  for (int i = 0; i < c->all.count; i++) {
    wf_code code;
    table[2] = c->all.items[i];
    if (wf_is_update(table[2].statement.operation) &&
        wf_random_below(&c->random, STRIDE))
      continue;
    wf_arena_reset(c->scratch);
    const wf_program *program = wf_fill_outline(c->scratch, table, &outline);
    if (lower(c, c->whole, program, &code) !=
        lower(c, c->holed, program, &code))
      *WF_PUSH(c->arena, &changed) = table[2];
  }
  return changed;
}

// Gives the attributes of `bare` to each statement of that operation and space,
// at even odds.
static void implant(cutter *c, wf_program *program,
                    const wf_bare_statement *bare) {
  const wf_statement *from = &bare->statement;
  for (int t = 0; t < program->threads.count; t++)
    for (int i = 0; i < program->threads.items[t].statements.count; i++) {
      wf_statement *to = &program->threads.items[t].statements.items[i];
      if (to->operation != from->operation ||
          wf_random_percent(&c->random, 50) ||
          (wf_accesses_memory(to) &&
           program->locations.items[to->location].space != bare->space))
        continue;
      to->pointer = from->pointer;
      to->ordering = from->ordering;
      to->failure_ordering = from->failure_ordering;
      to->scope = from->scope;
      to->one_as = from->one_as;
      to->is_volatile = from->is_volatile;
      to->nontemporal = from->nontemporal;
      to->available = from->available;
      to->av_none = from->av_none;
      to->tag = from->tag;
    }
}

static wf_soundness judge(const cutter *c, const wf_program *program,
                          const wf_code *threads) {
  return wf_judge_program(c->judge, c->scratch, program, c->target, threads,
                          WF_DEPTH_SCREEN)
      .soundness;
}

static const wf_program *search(cutter *c, const wf_bare_statements *changed,
                                int searches, wf_hole_tally *tally) {
  for (int i = 0; i < searches; i++) {
    wf_code before[WF_MAX_THREADS], after[WF_MAX_THREADS];
    wf_error error;
    wf_arena_reset(c->scratch);
    wf_swarm swarm = wf_pick_swarm(&c->random, c->target, false);
    wf_program *program = wf_generate(c->scratch, &c->random, &swarm);
    implant(c, program,
            &changed->items[wf_random_below(&c->random, changed->count)]);
    if (!wf_validate_program(program, NULL, &error) ||
        !wf_target_runs(c->target, program, &error) ||
        lower(c, c->whole, program, before) ==
            lower(c, c->holed, program, after))
      continue;
    tally->searched++;
    if (judge(c, program, after) == WF_UNSOUND &&
        judge(c, program, before) == WF_SOUND)
      return program;
  }
  return NULL;
}

void wf_cut_holes(const wf_design *design, const wf_target *target, int holes,
                  int searches, uint64_t seed, FILE *log,
                  wf_hole_tally *tally) {
  wf_arena *home = wf_arena_new();
  wf_variant_prover *prover =
      wf_new_variant_prover(design, target, (wf_judge_options){0});
  cutter c = {.arena = wf_arena_new(),
              .scratch = wf_arena_new(),
              .target = target,
              .design = wf_specialize_design(home, design, target),
              .whole = wf_new_engine(home, design, target),
              .judge = wf_new_judge(&(wf_judge_options){0}),
              .all = wf_list_statements(home, target),
              .random = {seed}};
  while (holes > 0) {
    wf_arena_reset(c.arena);
    const wf_design *holed = cut_hole(&c);
    c.holed = wf_new_engine(c.arena, holed, target);
    wf_bare_statements changed = list_changed(&c);
    if (!changed.count)
      continue;
    holes--;
    wf_soundness soundness =
        wf_decide_variant(prover, c.arena, holed, false, 0).soundness;
    tally->refuted += soundness == WF_UNSOUND;
    tally->harmless += soundness == WF_SOUND;
    tally->undecided += soundness == WF_INCONCLUSIVE;
    if (soundness == WF_UNSOUND)
      continue;
    const wf_program *found = search(&c, &changed, searches, tally);
    wf_appendf(&c.words, ": %s\n",
               found                   ? "MISSED"
               : soundness == WF_SOUND ? "harmless"
                                       : "undecided");
    if (found)
      wf_print_litmus(&c.words, found);
    tally->contradicted += found != NULL;
    fprintf(log, "%s: %s", target->name, wf_text_string(&c.words));
  }
  wf_free_variant_prover(prover);
  wf_free_judge(c.judge);
  wf_arena_free(c.scratch);
  wf_arena_free(c.arena);
  wf_arena_free(home);
}
