// What `fuzz --programs isa` reaches: the rows of the opcode table that are in
// judged code, outside inline assembly, and the pairs of queues that are joined
// one after the other with no wait between that empties the first.
#include "bench/bench.h"

#include "bench/search.h"
#include "kernels/mnemonics.h"
#include "reports/prose.h"
#include "waits/counters.h"

#include <stdatomic.h>
#include <stdio.h>

enum { DEFAULT_SECONDS = 600, CORES = 2 };

typedef struct reach {
  atomic_bool *rows;
  _Atomic wf_queues followers[WF_FAMILY_COUNT][WF_QUEUE_COUNT];
} reach;

static void note_function(reach *reached, const wf_device *device,
                          const wf_instructions *code) {
  wf_family family = device->target.family;
  wf_queues pending = 0;
  for (const wf_instruction *each = code->items;
       each < code->items + code->count; each++) {
    if (each->inline_assembly)
      continue;
    for (const wf_instruction *half = each; half; half = half->dual)
      reached->rows[wf_class_of(half->opcode) - wf_opcode_classes] = true;
    wf_wait wait = wf_awaited_by(device, each);
    wf_queues joins = wf_counting_of(device, each, WF_FLAT_UNKNOWN).joins;
    for (wf_queue queue = 0; queue < WF_QUEUE_COUNT; queue++) {
      if (pending >> queue & 1 && wf_has_left(device, queue, 0, wait))
        pending &= ~((wf_queues)1 << queue);
      if (pending >> queue & 1)
        reached->followers[family][queue] |= joins;
    }
    pending |= joins;
  }
}

static void observe(void *context, const wf_lowered_item *seen) {
  const wf_code *code = seen->lowered->threads;
  for (int f = 0; !seen->item->outcome.inconclusive && f < code->count; f++)
    note_function(context, WF_DEFAULT_DEVICE(seen->target),
                  &code->functions[f].instructions);
}

static void print_share(const char *what, int reached, int all) {
  printf("| %s | %d | %d | %.1f%% |\n", what, reached, all,
         all ? 100.0 * reached / all : 0);
}

// The rows that each family has a mnemonic of. The queues are those that these
// join, with every kind of export that the family counts.
static void print_reach(wf_arena *arena, const reach *reached,
                        const wf_targets *targets) {
  const char **examples = WF_NEW(arena, const char *, wf_opcode_class_count);
  int pairs = 0, all_pairs = 0, rows[2] = {0}, all_rows[2] = {0};
  unsigned families = 0;
  wf_strings missed = {0};
  for (const wf_target *each = targets->items;
       each < targets->items + targets->count; each++) {
    if (families >> each->family & 1)
      continue;
    families |= 1U << each->family;
    const wf_strings *names = wf_mnemonics_by_row(arena, each->family);
    wf_queues queues = 0;
    for (int row = 1; row < wf_opcode_class_count; row++) {
      wf_traffic traffic = wf_opcode_classes[row].traffic;
      if (!names[row].count)
        continue;
      examples[row] = names[row].items[0];
      queues |= wf_queues_of_traffic(each->family, traffic) |
                (traffic == WF_TRAFFIC_EXPORT_COLOUR ? WF_EXPORT_QUEUES : 0);
    }
    for (wf_queue queue = 0; queue < WF_QUEUE_COUNT; queue++)
      if (queues >> queue & 1) {
        pairs += __builtin_popcount(reached->followers[each->family][queue] &
                                    queues);
        all_pairs += __builtin_popcount(queues);
      }
  }
  for (int row = 1; row < wf_opcode_class_count; row++) {
    bool counts = wf_opcode_classes[row].traffic != WF_TRAFFIC_NONE;
    all_rows[counts] += examples[row] != NULL;
    rows[counts] += examples[row] && reached->rows[row];
    if (examples[row] && !reached->rows[row])
      *WF_PUSH(arena, &missed) = examples[row];
  }
  puts("| | Reached | Of | Share |\n|---|--:|--:|--:|");
  print_share("Rows that the assembler has an instruction of",
              rows[0] + rows[1], all_rows[0] + all_rows[1]);
  print_share("Those with a counter", rows[1], all_rows[1]);
  print_share("Ordered pairs of queues, family by family", pairs, all_pairs);
  printf("\nNot reached, by one name of each row: %s.\n",
         missed.count ? wf_joined(arena, &missed, ", ") : "none");
}

static bool run_reach(const wf_bench_options *options, wf_error *error) {
  wf_arena *arena = options->arena;
  reach *reached = WF_NEW(arena, reach, 1);
  reached->rows = WF_NEW(arena, atomic_bool, wf_opcode_class_count);
  wf_campaign_options search = {.targets = options->targets,
                                .programs = WF_PROGRAMS_ISA,
                                .backend = options->backend,
                                .seconds = options->seconds > 0 || options->runs
                                               ? options->seconds
                                               : DEFAULT_SECONDS,
                                .runs = options->runs,
                                .seed = options->seed,
                                .jobs = CORES,
                                .observe_kernel = observe,
                                .observer = reached};
  search.backend.llc = search.backend.llc ? search.backend.llc : "llc-22";
  wf_search_cost cost;
  // Two processors have instructions that the rest of their families lack.
  if ((!search.targets.count &&
       !wf_parse_targets(arena, "all,gfx908,gfx950", &search.targets, error)) ||
      !wf_time_search(search, NULL, NULL, &cost, error))
    return false;
  printf("%s kernels in %.0f s, with %.0f s of CPU; %s were inconclusive.\n\n",
         wf_grouped(arena, (double)cost.tally.programs), cost.seconds,
         cost.own_cpu + cost.llc_cpu,
         wf_grouped(arena, (double)cost.tally.inconclusive));
  print_reach(arena, reached, &search.targets);
  return true;
}

const wf_bench wf_bench_reach = {
    "reach",
    "The share of the opcode table's rows, and of pairs of queues, that fuzz "
    "--programs isa reaches in --time",
    run_reach};
