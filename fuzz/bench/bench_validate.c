// The cost of `validate` beside llc's own, and how it grows with the size of a
// function.
#include "bench/bench.h"

#include "base/clock.h"
#include "validate/tools.h"
#include "validate/validate.h"

#include <stdio.h>
#include <sys/resource.h>

static double children_seconds(void) {
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// Runs on which llc itself fails count on both sides.
static void measure(const char *name, const wf_validate_options *options) {
  double own = wf_cpu_seconds(), others = children_seconds(), llc = 0;
  wf_validator *validator = wf_validate(options, (wf_validation_progress){0});
  own = wf_cpu_seconds() - own;
  others = children_seconds() - others;
  const wf_validation *validation = wf_validation_of(validator);
  wf_validation_tally total = wf_tally_validation(validation);
  for (int i = 0; i < validation->compilations.count; i++)
    llc += validation->compilations.items[i].llc_seconds;
  printf("| %s | %d | %d | %d | %d | %d | %.2f s | %.2f s | %.2f s | %.1f |\n",
         name, total.functions, total.verdicts[WF_UNSOUND],
         total.verdicts[WF_INCONCLUSIVE], total.failures + total.errors,
         total.obligations[WF_HELD] + total.obligations[WF_BROKEN] +
             total.obligations[WF_OPEN],
         llc, own, own + others, (own + others) / llc);
  wf_free_validator(validator);
}

// A loop that fills a tile under a divergent branch, meets at a barrier, reads
// the tile, and publishes its sum.
static void add_stage(wf_text *ir, int n) {
  enum { WORDS = 4 };
  wf_appendf(ir,
             "br label %%head%d\nhead%d:\n%%trip%d = phi i32 [0, %%stage%d], "
             "[%%next%d, %%meet%d]\n"
             "%%in%d = icmp ult i32 %%id, %%trip%d\nbr i1 %%in%d, label "
             "%%fill%d, label %%meet%d\nfill%d:\n",
             n, n, n, n, n, n, n, n, n, n, n, n);
  for (int w = 0; w < WORDS; w++)
    wf_appendf(
        ir,
        "%%from%d.%d = getelementptr i32, ptr addrspace(1) %%mine, i32 %d\n"
        "%%v%d.%d = load i32, ptr addrspace(1) %%from%d.%d\n"
        "%%to%d.%d = getelementptr i32, ptr addrspace(3) %%slot, i32 %d\n"
        "store i32 %%v%d.%d, ptr addrspace(3) %%to%d.%d\n",
        n, w, 64 * w + n, n, w, n, w, n, w, 256 * w, n, w, n, w);
  wf_appendf(
      ir,
      "br label %%meet%d\nmeet%d:\nfence syncscope(\"workgroup\") release\n"
      "call void @llvm.amdgcn.s.barrier()\nfence syncscope(\"workgroup\") "
      "acquire\n"
      "%%sum%d = load i32, ptr addrspace(3) %%slot\nstore i32 %%sum%d, ptr "
      "addrspace(1) %%mine\n"
      "%%next%d = atomicrmw add ptr addrspace(1) %%flag, i32 1 "
      "syncscope(\"agent\") acq_rel\n"
      "%%more%d = icmp ult i32 %%next%d, 100\nbr i1 %%more%d, label %%head%d, "
      "label %%stage%d\nstage%d:\n",
      n, n, n, n, n, n, n, n, n, n + 1, n + 1);
}

static bool measure_kernel(wf_arena *arena, wf_validate_options options,
                           const char *folder, int stages, wf_error *error) {
  wf_text ir = {.arena = arena};
  wf_append(&ir,
            "@tile = internal addrspace(3) global [2048 x i32] poison\n"
            "declare i32 @llvm.amdgcn.workitem.id.x()\ndeclare void "
            "@llvm.amdgcn.s.barrier()\n"
            "define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr "
            "addrspace(1) %flag) {\nstage0:\n"
            "%id = call i32 @llvm.amdgcn.workitem.id.x()\n"
            "%mine = getelementptr i32, ptr addrspace(1) %data, i32 %id\n"
            "%slot = getelementptr i32, ptr addrspace(3) @tile, i32 %id\n");
  for (int n = 0; n < stages; n++)
    add_stage(&ir, n);
  wf_append(&ir, "ret void\n}\n");
  const char *path = wf_format(arena, "%s/kernel.ll", folder);
  options.paths = (wf_strings){&path, 1, 1};
  if (!wf_write_text(path, ir.data, error))
    return false;
  measure(wf_format(arena, "a kernel of %d accesses", 11 * stages), &options);
  return true;
}

static bool run_validate(const wf_bench_options *bench, wf_error *error) {
  wf_arena *arena = bench->arena;
  wf_validate_options options = {.paths = bench->files,
                                 .targets = bench->targets,
                                 .llc_args = bench->backend.llc_args,
                                 .jobs = 1};
  if (!wf_choose_llc(arena, bench->backend.llc, 0, &options.llc, error))
    return false;
  options.llvm = wf_open_llvm(arena, error);
  if (!options.llvm)
    return false;
  puts("| Input | Functions | Unsound | Inconclusive | Runs that failed | "
       "Obligations | llc alone | wavefence alone | "
       "In all | Times llc |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
  if (options.paths.count) {
    measure("the files", &options);
    return true;
  }
  const char *folder = wf_make_temporary_folder(arena, error);
  bool measured =
      folder && (options.targets.count ||
                 wf_parse_targets(arena, "gfx1100", &options.targets, error));
  for (int stages = 6; measured && stages <= 600; stages *= 10)
    measured = measure_kernel(arena, options, folder, stages, error);
  if (folder)
    wf_remove_tree(folder);
  return measured;
}

const wf_bench wf_bench_validate = {"validate",
                                    "The CPU time of validating FILEs beside "
                                    "llc's own, or of ever larger kernels",
                                    run_validate};
