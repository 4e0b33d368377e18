// llc mostly names what it failed on: a function, a line or an intrinsic.
// Otherwise the module is cut in two.
#include "kernels/compile.h"

#include "llc/flags.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
  wf_arena *arena;
  const wf_kernel_compiler *compiler;
  const wf_kernel_text *kernels;
  wf_module_runner runner;
  void *context;
  wf_kernel_status *statuses;
  wf_strings flags;
} job;

bool wf_kernel_flags(wf_arena *arena, const wf_kernel_compiler *compiler,
                     const wf_kernel_text *kernel, wf_strings *flags,
                     wf_error *error) {
  *flags = (wf_strings){0};
  *WF_PUSH(arena, flags) =
      wf_format(arena, "-mtriple=%s", wf_kernel_triple(arena, kernel));
  wf_add_target_flags(arena, &compiler->target, flags);
  if (compiler->llc->major == 14 && strstr(kernel->text, "ptr "))
    *WF_PUSH(arena, flags) = "-opaque-pointers";
  if (!wf_add_test_flags(arena, flags, kernel->flags, error) ||
      !wf_add_user_flags(arena, flags, compiler->args, error))
    return false;
  bool has_stage = false;
  for (int i = 0; i < flags->count; i++)
    has_stage |=
        strstr(flags->items[i], "-pass") || strstr(flags->items[i], "-start-");
  if (kernel->is_mir && !has_stage)
    *WF_PUSH(arena, flags) = "-start-before=si-memory-legalizer";
  return true;
}

// llc aborts on some input that it lacks a lowering for, and says so.
static bool is_rejection(const wf_llc_run *run) {
  static const char *const signs[] = {
      "<stdin>:",          "error: <unknown>",       "error: label:",
      "Cannot select",     "cannot select",          "unable to ",
      "Bad machine code",  "Do not know how to",     "not supported",
      "unsupported",       "cannot be verified",     "Broken module",
      "ran out of regist", "target-specific version"};
  for (int i = 0; run->status == WF_LLC_CRASHED && i < WF_COUNT(signs); i++)
    if (strstr(run->errors, signs[i]) && !strstr(run->errors, "Assertion"))
      return true;
  return false;
}

static void settle(const job *work, int member, const wf_llc_run *run) {
  work->statuses[member] = (wf_kernel_status){
      is_rejection(run) ? WF_LLC_UNSUPPORTED : run->status,
      run->reason ? wf_format(work->arena, "%s", run->reason) : NULL};
}

// Marks the kernels that llc's words point to, and returns how many.
static int find_culprits(const job *work, const wf_merged_kernels *module,
                         const int *members, const wf_llc_run *run,
                         bool *guilty) {
  static const char *const signs[] = {
      "on function '@", "in function ",
      "In function: ", "(in function: ", "- function:    "};
  const char *intrinsic =
      run->lacks_intrinsic ? strstr(run->reason, "llvm.") : NULL;
  const char *place = strstr(run->errors, "<stdin>:");
  long line = place ? strtol(place + strlen("<stdin>:"), NULL, 10) : 0;
  if (intrinsic) {
    const char *name = wf_format(work->arena, "%.*s(",
                                 (int)strcspn(intrinsic, " ,;"), intrinsic);
    for (int i = 0; i < module->count; i++)
      guilty[i] = strstr(work->kernels[members[i]].text, name);
  } else if (line > 0 && line <= module->line_count) {
    guilty[module->owners[line - 1]] = true;
  }
  for (int i = 0; !intrinsic && !line && i < WF_COUNT(signs); i++)
    for (const char *at = run->errors; (at = strstr(at, signs[i])); at++) {
      int owner = wf_owner_of_name(module, at + strlen(signs[i]));
      if (owner >= 0)
        guilty[owner] = true;
    }
  int count = 0;
  for (int i = 0; i < module->count; i++)
    count += guilty[i];
  return count;
}

static wf_llc_run run_module(const job *work, wf_arena *scratch,
                             const wf_merged_kernels *module,
                             const int *members) {
  if (work->runner)
    return work->runner(work->context, module, &work->flags, members);
  wf_strings flags = {WF_COPY(scratch, work->flags.items, work->flags.count),
                      work->flags.count, work->flags.count};
  if (work->kernels[*members].is_mir)
    wf_set_flag(scratch, &flags, "-x=mir");
  return wf_run_llc(scratch, work->compiler->llc, &flags, module->text);
}

static void compile_members(const job *work, int *members, int count) {
  if (!count)
    return;
  wf_arena *scratch = wf_arena_new();
  const wf_kernel_text **kernels =
      WF_NEW(scratch, const wf_kernel_text *, count);
  for (int i = 0; i < count; i++)
    kernels[i] = &work->kernels[members[i]];
  wf_merged_kernels module =
      wf_merge_kernels(scratch, kernels, count, work->compiler->llc->major);
  wf_llc_run run = run_module(work, scratch, &module, members);
  bool of_some = run.lacks_intrinsic || run.status == WF_LLC_CRASHED ||
                 run.status == WF_LLC_HUNG || run.status == WF_LLC_UNREADABLE;
  bool *guilty = WF_NEW(scratch, bool, count);
  int half = 0, left = 0;
  if (count == 1 || !of_some)
    memset(guilty, true, (size_t)count);
  else if (!find_culprits(work, &module, members, &run, guilty))
    half = count / 2;
  for (int i = 0; i < count; i++)
    if (guilty[i])
      settle(work, members[i], &run);
    else
      members[left++] = members[i];
  wf_arena_free(scratch);
  assert(left < count || half > 0);
  compile_members(work, members, half);
  compile_members(work, members + half, left - half);
}

void wf_compile_kernels(wf_arena *arena, const wf_kernel_compiler *compiler,
                        const wf_kernel_text *kernels, int count,
                        wf_module_runner runner, void *context,
                        wf_kernel_status *statuses) {
  job work = {arena, compiler, kernels, runner, context, statuses, {0}};
  uint64_t *keys = WF_NEW(arena, uint64_t, count);
  bool *taken = WF_NEW(arena, bool, count);
  int *members = WF_NEW(arena, int, count);
  for (int i = 0; i < count; i++)
    keys[i] = wf_merging_key(&kernels[i]);
  for (int first = 0; first < count; first++) {
    int size = 0;
    for (int i = first; i < count; i++)
      if (!taken[i] && keys[i] == keys[first])
        taken[members[size++] = i] = true;
    wf_error error;
    if (!size)
      continue;
    if (!wf_kernel_flags(arena, compiler, &kernels[first], &work.flags, &error))
      while (size)
        statuses[members[--size]] = (wf_kernel_status){
            WF_LLC_UNSUPPORTED, wf_format(arena, "%s", error.message)};
    // Naming the frames of a crash takes as long as a hundred kernels.
    wf_set_flag(arena, &work.flags, "-disable-symbolication");
    compile_members(&work, members, size);
  }
}
