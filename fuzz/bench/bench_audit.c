// The cost of an audit beside llvm-objdump's, and how it grows with the size of
// a function.
#include "bench/audited.h"

#include "base/clock.h"
#include "waits/waits.h"

#include <stdio.h>
#include <sys/resource.h>

typedef struct tally {
  double checking_seconds;
  long long instructions;
  int largest;
} tally;

static void check_function(void *context, wf_arena *arena,
                           const wf_audit_source *source,
                           const wf_function *function) {
  tally *sum = context;
  wf_wait_report report;
  double start = wf_cpu_seconds();
  wf_check_waits(arena, WF_DEFAULT_DEVICE(&source->target), function, &report);
  sum->checking_seconds += wf_cpu_seconds() - start;
  sum->instructions += function->instructions.count;
  if (function->instructions.count > sum->largest)
    sum->largest = function->instructions.count;
}

static bool measure_files(const wf_bench_options *options, wf_error *error) {
  tally sum = {0};
  double listing = 0;
  double start = wf_cpu_seconds();
  if (!wf_audit_for_bench(options, check_function, &sum, &listing, error))
    return false;
  double own = wf_cpu_seconds() - start;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf(
      "| Instructions and labels | Largest function | llvm-objdump | Reading "
      "and checking | Checking alone | Peak memory |\n"
      "|--:|--:|--:|--:|--:|--:|\n"
      "| %lld | %d | %.2f s | %.2f s | %.3f s | %ld MB |\n\n",
      sum.instructions, sum.largest, listing, own, sum.checking_seconds,
      usage.ru_maxrss / 1024);
  return true;
}

// One outer loop around many inner ones, each with a branch and with loads that
// stay in flight across its back edge.
static const char *kernel_of(wf_arena *arena, int loops) {
  wf_text text = {.arena = arena};
  wf_append(&text, "kernel:\n.Louter:\n");
  for (int i = 0; i < loops; i++) {
    int v = 8 + i % 100 * 2;
    wf_appendf(
        &text,
        "global_load_dword v%d, v[0:1], off\n.Lloop%d:\n"
        "ds_read_b32 v%d, v2\ns_load_dword s8, s[0:1], 0\n"
        "s_cbranch_execz .Lskip%d\nglobal_store_dword v[0:1], v3, off\n"
        ".Lskip%d:\ns_waitcnt vmcnt(0) lgkmcnt(0)\n"
        "v_fma_f32 v3, v%d, v%d, s8\nglobal_load_dword v%d, v[0:1], off\n"
        "s_cbranch_scc1 .Lloop%d\n",
        v, i, v + 1, i, i, v, v + 1, v, i);
  }
  wf_append(&text, "s_cbranch_vccnz .Louter\ns_endpgm\n");
  return wf_text_string(&text);
}

static bool measure_kernel(wf_arena *arena, int loops, wf_error *error) {
  wf_target target = wf_family_target(WF_GFX942);
  const char *text = kernel_of(arena, loops);
  size_t before = wf_arena_size(arena);
  wf_module module;
  wf_wait_report report;
  double start = wf_cpu_seconds();
  if (!wf_read_assembly(arena, "kernel", text, &target, &module, error))
    return false;
  double read = wf_cpu_seconds();
  wf_check_waits(arena, WF_DEFAULT_DEVICE(&target), module.functions.items,
                 &report);
  double checked = wf_cpu_seconds();
  if (report.not_checked || report.hazards.count)
    return wf_fail(error, "the generated kernel did not pass");
  printf("| %d | %.1f ms | %.1f ms | %.1f MB |\n",
         module.functions.items[0].instructions.count, 1e3 * (read - start),
         1e3 * (checked - read), (double)(wf_arena_size(arena) - before) / 1e6);
  return true;
}

static bool run_audit(const wf_bench_options *options, wf_error *error) {
  if (options->files.count && !measure_files(options, error))
    return false;
  puts("| Instructions and labels in one kernel | Reading | Checking | Memory |"
       "\n|--:|--:|--:|--:|");
  bool ok = true;
  for (int loops = 1000; ok && loops <= 100000; loops *= 10) {
    wf_arena *arena = wf_arena_new();
    ok = measure_kernel(arena, loops, error);
    wf_arena_free(arena);
  }
  return ok;
}

const wf_bench wf_bench_audit = {
    "audit",
    "The CPU time of auditing FILEs beside llvm-objdump's, and of ever larger "
    "kernels",
    run_audit};
