// How often `validate` on a program's IR agrees with `check` on the program.
#include "bench/bench.h"

#include "bench/pair_agreement.h"

#include <stdio.h>

enum { DEFAULT_PROGRAMS = 10000 };

static bool run_pairs(const wf_bench_options *options, wf_error *error) {
  static const char *const names[] = {[WF_SOUND] = "sound",
                                      [WF_UNSOUND] = "unsound",
                                      [WF_INCONCLUSIVE] = "inconclusive"};
  wf_pair_trial trial = {options->backend, options->targets, options->seed,
                         options->runs ? (int)options->runs : DEFAULT_PROGRAMS,
                         true};
  wf_pair_agreement result;
  if ((!trial.targets.count &&
       !wf_parse_targets(options->arena, "all", &trial.targets, error)) ||
      !wf_measure_pair_agreement(options->arena, &trial, &result, error))
    return false;
  puts("| Code | `check` | `validate`: sound | Unsound | Inconclusive "
       "|\n|---|---|--:|--:|--:|");
  for (int weakened = 0; weakened < 2; weakened++)
    for (wf_soundness checked = 0; checked < WF_SOUNDNESS_COUNT; checked++) {
      const int *row = result.programs[weakened][checked];
      if (row[WF_SOUND] + row[WF_UNSOUND] + row[WF_INCONCLUSIVE])
        printf("| %s | %s | %d | %d | %d |\n",
               weakened ? "weakened" : "as lowered", names[checked],
               row[WF_SOUND], row[WF_UNSOUND], row[WF_INCONCLUSIVE]);
    }
  puts("\n| Missed | Programs |\n|---|--:|");
  for (const wf_counted_word *each = NULL;
       (each = wf_map_next(&result.misses, each));)
    printf("| `%s` | %d |\n", each->word, each->count);
  return true;
}

const wf_bench wf_bench_pairs = {
    "pairs",
    "How often validate, on the IR of generated programs, agrees with check; "
    "disagreements go to standard error",
    run_pairs};
