// `wavefence bench mutation`: how many single weakenings of a design the
// oracles catch on each target. Each survivor is listed on standard error, and
// so is the program that catches each mutant of a rule named as an operand.
#include "bench/bench.h"
#include "bench/survivors.h"
#include "program/litmus.h"

#include <stdio.h>

enum { DEFAULT_RUNS = 6000 };

typedef struct tally {
  int weakenings, caught, explained, strengthenings, alarms;
} tally;

// `reason` is why it survived, or -1.
static void count_fate(const wf_mutant_fate *fate, int reason, tally *sum) {
  if (fate->mutant.mutation == WF_MUTATION_STRENGTHEN) {
    sum->strengthenings++;
    sum->alarms += fate->killer != NULL;
    return;
  }

  sum->weakenings++;
  sum->caught += fate->killer != NULL;
  sum->explained += reason >= 0;
}

static bool is_asked_for(const wf_strings *rules, const wf_mutant_fate *fate) {
  for (int i = 0; i < rules->count; i++)
    if (wf_starts_with(fate->mutant.description, rules->items[i]))
      return true;
  return false;
}

static void log_fate(const wf_bench_options *options, const wf_target *target,
                     const wf_mutant_fate *fate, const char *reason) {
  bool stronger = fate->mutant.mutation == WF_MUTATION_STRENGTHEN;
  if (fate->killer && (stronger || is_asked_for(&options->files, fate))) {
    wf_text text = {.arena = options->arena};
    wf_print_litmus(&text, fate->killer);
    fprintf(stderr, "%s: %s: %s\n%s", target->name, fate->mutant.description,
            stronger ? "FALSE ALARM on" : "caught by", wf_text_string(&text));
  } else if (!stronger && !fate->killer) {

    fprintf(stderr, "%s: %s: survives %d programs that it changes: %s\n",
            target->name, fate->mutant.description, fate->changed, reason);
  }
}

static double percent(int part, int whole) {
  return whole ? 100.0 * part / whole : 100;
}

static void print_row(const char *name, const tally *t) {
  printf("| %s | %d | %d | %.1f%% | %d | %d | %.1f%% | %d | %d |\n", name,
         t->weakenings, t->caught, percent(t->caught, t->weakenings),
         t->explained, t->weakenings - t->caught - t->explained,
         percent(t->caught, t->weakenings - t->explained), t->strengthenings,
         t->alarms);
  fflush(stdout);
}

static bool run(const wf_bench_options *options, wf_error *error) {
  wf_targets targets = options->targets;
  if (options->backend.llc)
    return wf_fail(error, "mutation changes a design, so it takes no --llc");
  const char *name =
      options->backend.design ? options->backend.design : "sound";
  const wf_design *design = wf_load_design(options->arena, name, error);
  if (!design || (!targets.count &&
                  !wf_parse_targets(options->arena, "all", &targets, error)))
    return false;
  int runs = !options->runs              ? DEFAULT_RUNS
             : options->runs > INT32_MAX ? INT32_MAX
                                         : (int)options->runs;
  wf_mutation_plan plan = {
      .systematic = runs, .random = runs / 3, .seed = options->seed};
  wf_survivors survivors;
  if (!wf_read_directed_tests(options->arena, &plan.directed, error) ||
      !wf_read_survivors(options->arena, WF_SURVIVORS_FILE, &survivors, error))
    return false;
  puts("| Target | Weakenings | Caught | Of all | Explained | Unexplained | Of "
       "the rest | Strengthenings | False alarms |\n"
       "|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  const wf_survivor_reason *reasons = survivors.reasons.items;
  int *explained = WF_NEW(options->arena, int, survivors.reasons.count);
  tally all = {0};
  for (const wf_target *target = targets.items;
       target < targets.items + targets.count; target++) {
    wf_arena *arena = wf_arena_new();
    wf_mutant_fates fates = wf_run_mutants(arena, design, target, plan);
    tally here = {0};
    for (int i = 0; i < fates.count; i++) {
      const wf_mutant_fate *fate = &fates.items[i];
      int reason = fate->killer ? -1 : wf_reason_for(&survivors, target, fate);
      count_fate(fate, reason, &here);
      count_fate(fate, reason, &all);
      if (reason >= 0)
        explained[reason]++;
      log_fate(options, target, fate,
               reason < 0 ? "UNEXPLAINED" : reasons[reason].name);
    }
    print_row(target->name, &here);
    wf_arena_free(arena);
  }
  print_row("all", &all);
  puts("\n| Survivors | Kind | Why no program shows them |\n|--:|---|---|");
  for (int i = 0; i < survivors.reasons.count; i++)
    if (explained[i])
      printf("| %d | %s | %s |\n", explained[i], reasons[i].name,
             reasons[i].explanation);
  return true;
}

const wf_bench wf_bench_mutation = {
    "mutation",
    "weaken each rule of a design, and count what the oracles catch", run};
