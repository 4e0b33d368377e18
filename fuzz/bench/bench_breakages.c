// Breaks llc in narrow ways that each look like a known fault, and asks fuzz to
// tell them from it: once by the list of known faults, once by a baseline.
#include "bench/bench.h"
#include "bench/search.h"
#include "bench/wrapper.h"
#include "reports/prose.h"

#include <stdio.h>

enum { DEFAULT_CPU_SECONDS = 60 /* thirty seconds of two cores */ };

// An edit sees an instruction's `line`, the lines `before` and `after` it, the
// last memory `access`, all that the function has `had`, and whether it is in a
// `loop`.
#define AWK_START                                                              \
  "/^[A-Za-z_][^ ]*:/ { start[NR] = 1 }\n"                                     \
  "/^[A-Za-z_][^ ]*:|^\\.LBB|^; %bb/ { loop = 0 }\n"                           \
  "/in Loop:|Loop Header:/ { loop = 1 }\n"                                     \
  "{ text[NR] = $0; loops[NR] = loop }\n"                                      \
  "/^\\t[a-z]|^\\.LBB/ { next_of[last] = $0; last = NR }\n"                    \
  "END { for (i = 1; i <= NR; i++) {\n"                                        \
  "  line = text[i]; after = next_of[i]; loop = loops[i]\n"                    \
  "  if (start[i]) had = access = \"\"\n"                                      \
  "  if (!(i in next_of) || after == \"\") { print line; continue }\n"
#define AWK_END                                                                \
  "\n  print line; before = text[i]; had = had before \"\\n\"\n"               \
  "  if (before ~ /_(load|store|atomic|read|write)/) access = before } }"

#define DROP ") line = \"\""
#define DROP_VMCNT                                                             \
  ") { sub(/ vmcnt\\([0-9]+\\)/, \"\", line); sub(/s_waitcnt$/, \"\", line) }"

static const struct breakage {
  const char *name, *target;
  const char *like; // the known fault
  const char *edit;
} breakages[] = {
    {"acquire-wait-in-loop", "gfx900", "Release in a loop",
     "if (loop && after ~ /buffer_wbinvl1/ && access ~ /atomic/" DROP_VMCNT},
    {"lds-wait-in-loop", "gfx942", "Release in a loop",
     "if (loop && line ~ /s_waitcnt lgkmcnt.0.$/ && access ~ /ds_write/" DROP},
    {"storecnt-in-loop", "gfx1200", "Release in a loop",
     "if (loop && line ~ /s_wait_storecnt 0x0/" DROP},
    {"writeback-wait-before-atomic", "gfx942", "Write-back not awaited",
     "if (before ~ /buffer_wbl2/ && after ~ /_atomic/" DROP_VMCNT},
    {"writeback-in-loop", "gfx90a", "Write-back not awaited",
     "if (loop && line ~ /buffer_wbl2/" DROP},
    {"invalidate-after-buffer", "gfx1030", "Buffer atomics lose their scope",
     "if (line ~ /buffer_gl0_inv/ && had ~ /buffer_(load|store|atomic)/" DROP},
    {"scope-beside-buffer", "gfx942", "Buffer atomics lose their scope",
     "if (line ~ /global_load/ && had ~ /buffer_(load|store|atomic)/) "
     "sub(/ sc1$/, \"\", line)"},
    {"invalidate-beside-uniform", "gfx942", "Scalar load after an acquire",
     "if (line ~ /buffer_inv/ && had ~ /s_getpc/" DROP},
    {"dma-wait-at-barrier", "gfx900", "Wider release does not wait for a DMA",
     "if (had ~ / lds\\n/ && after ~ /s_barrier/" DROP_VMCNT},
    {"dma-wait-after-branch", "gfx90a", "DMA forgotten at a join",
     "if (had ~ /LBB/ && after ~ /ds_read/" DROP_VMCNT},
    {"dma-wait-off-by-one", "gfx1030", "DMA forgotten under alias metadata",
     "if (had ~ / lds\\n.* lds\\n/ && after ~ /ds_read/) "
     "sub(/vmcnt.0./, \"vmcnt(1)\", line)"},
    {"lds-wait-beside-dma", "gfx900", "DMA counted on lgkmcnt",
     "if (had ~ / lds\\n/ && access ~ /ds_read/) "
     "sub(/lgkmcnt.0./, \"lgkmcnt(1)\", line)"},
    {"flat-atomic-on-vmcnt-alone", "gfx803",
     "Flat access to LDS counted as a younger load",
     "if (before ~ /flat_atomic/) sub(/. lgkmcnt.0./, \")\", line)"},
    {"xcnt-after-branch", "gfx1250", "Scalar wait taken for xcnt",
     "if (had ~ /LBB/ && line ~ /s_wait_xcnt/ && after ~ /^\\tv_/" DROP},
    {"wait-after-writeback", "gfx1250",
     "Write-back and invalidate lack their waits",
     "if (before ~ /global_wb/ && line ~ /s_wait_storecnt 0x0/" DROP},
    {"narrow-invalidate-in-loop", "gfx1250",
     "Write-back and invalidate lack their waits",
     "if (loop && line ~ /global_inv/) sub(/_DEV/, \"_SE\", line)"},
    {"flat-load-bypass", "gfx1100", "Forwarded store not passed on",
     "if (line ~ /flat_load/) sub(/ glc$/, \"\", line)"},
    {"store-wait-before-lds", "gfx1030+cumode",
     "Workgroup release not passed on",
     "if (line ~ /s_waitcnt_vscnt/ && after ~ /ds_/" DROP},
    {"lds-flag-wait", "gfx1200", "Tagged fence does not wait for its flag",
     "if (line ~ /s_wait_dscnt/ && after ~ /global_inv/" DROP},
    {"idle-update-lost", "gfx942", "Volatile update made a load",
     "if (line ~ /global_atomic_or / && line !~ /sc0/" DROP},
};

typedef struct hunt {
  wf_arena *arena;
  double cpu_deadline;
  const char *fault; // that was reported, or NULL
} hunt;

// No pass of llc is to blame for a script's edit. A finding with a pass is a
// fault of llc itself, and does not count. A fault that is new is reported even
// if time cuts its reduction short, so the search need not wait for that.
static bool watch(void *context, const wf_summary *summary) {
  hunt *search = context;
  const wf_blame *newest = &summary->results.newest;
  if (!search->fault && newest->fault && !newest->pass)
    search->fault = wf_format(search->arena, "%s", newest->fault);
  for (int i = 0; !search->fault && i < summary->causes.count; i++) {
    const wf_cause_row *row = &summary->causes.items[i];
    if (row->status == WF_STATUS_NEW && !row->cause.blame.pass)
      search->fault = wf_format(search->arena, "%s", row->cause.signature);
  }
  return search->fault || wf_all_cpu_seconds() > search->cpu_deadline;
}

// Prints two cells, and counts the breakage if it was reported.
static bool try_way(const wf_bench_options *options,
                    wf_campaign_options campaign, int *reported,
                    wf_error *error) {
  double limit = options->seconds > 0 ? options->seconds : DEFAULT_CPU_SECONDS;
  hunt search = {options->arena, wf_all_cpu_seconds() + limit, NULL};
  wf_search_cost cost;
  if (!wf_time_search(campaign, watch, &search, &cost, error))
    return false;
  *reported += search.fault != NULL;
  printf(" %s | %.1f |", search.fault ? search.fault : "MISSED",
         cost.own_cpu + cost.llc_cpu);
  fflush(stdout);
  return true;
}

static bool try_breakage(const wf_bench_options *options, const char *folder,
                         const struct breakage *breakage, int *reported,
                         wf_error *error) {
  wf_arena *arena = options->arena;
  const char *llc = options->backend.llc ? options->backend.llc : "llc-22";
  wf_campaign_options listed = {
      .backend.llc = wf_format(arena, "%s/%s", folder, breakage->name),
      .judge.solver = WF_SOLVER_NATIVE,
      .runs = options->runs,
      .seed = options->seed,
      .seed_given = true,
      .jobs = 1};
  if (!wf_write_wrapper(
          arena, listed.backend.llc, llc, "awk",
          wf_format(arena, "%s%s%s", AWK_START, breakage->edit, AWK_END),
          error) ||
      !wf_parse_targets(arena, breakage->target, &listed.targets, error))
    return false;
  wf_campaign_options paired = listed;
  listed.known = "corpus/known.yaml";
  paired.baseline.llc = llc;
  printf("| %s | %s | %s |", breakage->name, breakage->target, breakage->like);
  return try_way(options, listed, &reported[0], error) &&
         try_way(options, paired, &reported[1], error) && puts("");
}

static bool run_breakages(const wf_bench_options *options, wf_error *error) {
  const char *folder = wf_make_temporary_folder(options->arena, error);
  if (!folder)
    return false;
  int tried = 0, reported[2] = {0};
  bool measured = true;
  puts(
      "| breakage | target | looks like | --known | CPU seconds | --baseline | "
      "CPU seconds |\n|---|---|---|---|--:|---|--:|");
  for (int i = 0; measured && i < WF_COUNT(breakages); i++)
    if (!options->files.count ||
        wf_has_word(&options->files, breakages[i].name)) {
      tried++;
      measured = try_breakage(options, folder, &breakages[i], reported, error);
    }
  wf_remove_tree(folder);
  if (!measured)
    return false;
  printf("\nOf %d, --known reported %d and --baseline %d.\n", tried,
         reported[0], reported[1]);
  return tried || wf_fail(error, "no breakage has such a name");
}

const wf_bench wf_bench_breakages = {
    "breakages",
    "fuzz against narrow breakages that look like known faults; operands pick "
    "them by name, and --time is of the CPU",
    run_breakages};
