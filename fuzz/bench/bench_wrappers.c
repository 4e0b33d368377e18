// Wraps llc in scripts that each edit one kind of instruction in its output,
// and asks verify to tell the harmful ones from the harmless.
#include "bench/bench.h"
#include "bench/wrapper.h"

#include "verify/verify.h"

#include <stdio.h>
#include <string.h>

enum { DEFAULT_SECONDS = 15, JOBS = 2 };

#define BEFORE_GFX10 "gfx900,gfx90a,gfx942"
#define BEFORE_GFX12 BEFORE_GFX10 ",gfx1030,gfx1100"

static const struct wrapper {
  const char *name, *targets;
  const char *edit; // for sed -E
  bool harmless;
} wrappers[] = {
    {"no-vmcnt", BEFORE_GFX12, "/s_waitcnt vmcnt\\([0-9]+\\)$/d", false},
    {"no-lgkmcnt-beside-vmcnt", BEFORE_GFX12,
     "s/(vmcnt\\([0-9]+\\)) lgkmcnt\\([0-9]+\\)/\\1/", false},
    {"no-vmcnt-beside-lgkmcnt", BEFORE_GFX12,
     "s/vmcnt\\([0-9]+\\) (lgkmcnt)/\\1/", false},
    {"vmcnt-1-to-2", BEFORE_GFX12, "s/vmcnt\\(1\\)/vmcnt(2)/", false},
    {"lgkmcnt-1-to-2", BEFORE_GFX12, "s/lgkmcnt\\(1\\)/lgkmcnt(2)/", false},
    {"no-vscnt", "gfx1030,gfx1030+cumode,gfx1100", "/s_waitcnt_vscnt/d", false},
    {"no-barrier", BEFORE_GFX12, "/^\\ss_barrier$/d", false},
    {"no-wbinvl1", "gfx900,gfx90a", "/buffer_wbinvl1/d", false},
    {"no-invl2", "gfx90a", "/buffer_invl2/d", false},
    {"no-wbl2", "gfx90a,gfx942", "/buffer_wbl2/d", false},
    {"no-glc-on-global-loads", "gfx900,gfx90a,gfx1030,gfx1100",
     "/global_load/s/ glc//", false},
    {"no-glc-on-flat-loads", "gfx900,gfx90a,gfx1030,gfx1100",
     "/flat_load/s/ glc//", false},
    {"no-dlc", "gfx1030", "s/ dlc//", false},
    {"no-gl0-inv", "gfx1030,gfx1100", "/buffer_gl0_inv/d", false},
    {"no-gl1-inv", "gfx1030,gfx1100", "/buffer_gl1_inv/d", false},
    {"gl0-before-gl1", "gfx1030,gfx1100",
     "/buffer_gl1_inv/{N;s/gl1(.*)gl0/gl0\\1gl1/}", false},
    {"no-inv", "gfx942,gfx942+tgsplit", "/buffer_inv/d", false},
    {"no-workgroup-inv", "gfx942+tgsplit", "/buffer_inv sc0$/d", false},
    {"agent-inv-to-workgroup", "gfx942", "s/buffer_inv sc1/buffer_inv sc0/",
     false},
    {"system-inv-to-agent", "gfx942", "s/buffer_inv sc0/buffer_inv/", false},
    {"system-wbl2-to-agent", "gfx942", "s/buffer_wbl2 sc0/buffer_wbl2/", false},
    {"no-sc1-on-stores", "gfx942", "/_store_/s/ sc1//", false},
    {"no-sc0-on-loads", "gfx942", "/_load_/s/ sc0//", false},
    {"no-sc1-on-flat-cmpswap", "gfx942", "/flat_atomic_cmpswap/s/ sc1//",
     false},
    {"no-storecnt", "gfx1200", "/s_wait_storecnt 0/d", false},
    {"no-loadcnt", "gfx1200", "/s_wait_loadcnt 0/d", false},
    {"no-dscnt", "gfx1200", "/s_wait_dscnt/d", false},
    {"no-samplecnt", "gfx1200", "/s_wait_samplecnt/d", false},
    {"no-bvhcnt", "gfx1200", "/s_wait_bvhcnt/d", false},
    {"no-kmcnt", "gfx1200", "/s_wait_kmcnt/d", false},
    {"no-storecnt-beside-dscnt", "gfx1200",
     "s/s_wait_storecnt_dscnt 0x0$/s_wait_dscnt 0x0/", false},
    {"no-dscnt-beside-loadcnt", "gfx1200",
     "s/s_wait_loadcnt_dscnt 0x0$/s_wait_loadcnt 0x0/", false},
    {"no-barrier-wait", "gfx1200", "/s_barrier_wait/d", false},
    {"no-global-wb", "gfx1200", "/global_wb/d", false},
    {"no-se-inv", "gfx1200", "/global_inv scope:SCOPE_SE/d", false},
    {"device-inv-to-se", "gfx1200", "/global_inv/s/_DEV/_SE/", false},
    {"system-inv-to-device", "gfx1200", "/global_inv/s/_SYS/_DEV/", false},
    {"system-stores-to-device", "gfx1200", "/_store_/s/_SYS/_DEV/", false},
    {"system-atomics-to-device", "gfx1200", "/_atomic_/s/_SYS/_DEV/", false},
    {"se-loads-to-cu", "gfx1200", "/_load_/s/ scope:SCOPE_SE//", false},

    {"stronger-waits", BEFORE_GFX12,
     "s/s_waitcnt .*/s_waitcnt vmcnt(0) lgkmcnt(0)/", true},
    {"split-and-reordered-waits", BEFORE_GFX12,
     "s/(s_waitcnt) (vmcnt\\S+) (lgkmcnt\\S+)/\\1 \\3\\n\\t\\1 \\2/", true},
    {"wider-invalidates", "gfx942", "s/buffer_inv .*/buffer_inv sc0 sc1/",
     true},
    {"both-invalidates", "gfx1030",
     "s/buffer_gl0_inv/buffer_gl1_inv\\n\\tbuffer_gl0_inv/", true},
    {"wider-scopes", "gfx1200", "s/SCOPE_(SE|DEV)/SCOPE_SYS/", true},
    {"split-dscnt", "gfx1200",
     "s/s_wait_(load|store)cnt_dscnt 0x0$/s_wait_dscnt 0x0\\n\\ts_wait_\\1cnt "
     "0x0/",
     true},
};

typedef struct score {
  int runs[2], right[2]; // of the harmful, then of the harmless
} score;

static bool try_wrapper(const wf_bench_options *options, const char *path,
                        const char *llc, const struct wrapper *wrapper,
                        wf_target target, score *total, wf_error *error) {
  wf_verify_options verify = {.mode = WF_VERIFY_AGAINST_BASELINE,
                              .subject.llc = path,
                              .other.llc = llc,
                              .targets = {&target, 1, 1},
                              .judge.solver = WF_SOLVER_NATIVE,
                              .seconds = options->seconds,
                              .runs = options->runs,
                              .bound = WF_SPACE_DEFAULT_THREADS,
                              .jobs = JOBS,
                              .fail_fast = true};
  if (verify.seconds <= 0 && !verify.runs)
    verify.seconds = DEFAULT_SECONDS;
  double start = wf_all_cpu_seconds();
  wf_verification *result = wf_verify(&verify, error);
  if (!result)
    return false;
  const wf_entries *caught = &result->lists[WF_LIST_UNSOUND];
  bool passed = !result->fails && !result->doubt;
  bool right = wrapper->harmless ? passed : caught->count > 0;
  total->runs[wrapper->harmless]++;
  total->right[wrapper->harmless] += right;
  printf("| %s | %s | %s%s | %s | %llu | %.1f | %.1f |\n", wrapper->name,
         target.name,
         right ? "" : "WRONG: ", wf_conclusion_name(wf_conclusion_of(result)),
         caught->count ? caught->items[0].example.key : "",
         (unsigned long long)result->results.tally.programs,
         result->results.seconds, wf_all_cpu_seconds() - start);
  fflush(stdout);
  wf_free_verification(result);
  return true;
}

static bool is_wanted(const wf_bench_options *options,
                      const wf_target *target) {
  for (int i = 0; i < options->targets.count; i++)
    if (!strcmp(options->targets.items[i].name, target->name))
      return true;
  return !options->targets.count;
}

static bool try_wrappers(const wf_bench_options *options, const char *folder,
                         wf_error *error) {
  const char *llc = options->backend.llc ? options->backend.llc : "llc-22";
  score total = {0};
  puts(
      "| wrapper | target | verdict | cause | programs | seconds | CPU seconds "
      "|\n|---|---|---|---|--:|--:|--:|");
  for (int i = 0; i < WF_COUNT(wrappers); i++) {
    const struct wrapper *wrapper = &wrappers[i];
    const char *path =
        wf_format(options->arena, "%s/%s", folder, wrapper->name);
    wf_targets targets = {0};
    if (options->files.count && !wf_has_word(&options->files, wrapper->name))
      continue;
    if (!wf_write_wrapper(options->arena, path, llc, "sed -E", wrapper->edit,
                          error) ||
        !wf_parse_targets(options->arena, wrapper->targets, &targets, error))
      return false;
    for (int t = 0; t < targets.count; t++)
      if (is_wanted(options, &targets.items[t]) &&
          !try_wrapper(options, path, llc, wrapper, targets.items[t], &total,
                       error))
        return false;
  }
  printf("\nCaught %d of %d harmful; passed %d of %d harmless.\n",
         total.right[0], total.runs[0], total.right[1], total.runs[1]);
  return total.runs[0] + total.runs[1] > 0 ||
         wf_fail(error, "no wrapper has such a name and target");
}

static bool run_wrappers(const wf_bench_options *options, wf_error *error) {
  const char *folder = wf_make_temporary_folder(options->arena, error);
  if (!folder)
    return false;
  bool measured = try_wrappers(options, folder, error);
  wf_remove_tree(folder);
  return measured;
}

const wf_bench wf_bench_wrappers = {"wrappers",
                                    "verify against wrappers that edit llc's "
                                    "output; operands pick them by name",
                                    run_wrappers};
