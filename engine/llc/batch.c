// One crash loses a whole module, so a module that fails is cut up and its
// pieces are compiled again: around the kernel that llc names, if it names one.
#include "llc/batch.h"

#include "llc/mir_print.h"
#include "program/ir.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
  // Beyond this, llc's passes over the whole module cost more than a new
  // process.
  KERNELS_A_RUN = 256,
  MIR_KERNELS_A_RUN = 1024, // no such pass runs on MIR
  CRASH_PIECES = 2,
  HANG_PIECES = 16, // each level of cutting waits out the time limit once
};

#define KERNEL_PREFIX "kernel"

typedef struct job {
  wf_arena *arena, *scratch;
  wf_llc_batch *batch;
  wf_strings flags;
  const wf_mir_printer *printer; // if llc is given MIR
  bool wants_mir;
  bool probed;
} job;

static wf_llc_run probe_with(wf_arena *arena, const wf_llc *llc,
                             const wf_strings *flags, const char *input) {
  wf_llc_run run = wf_run_llc(arena, llc, flags, input);
  if (run.status == WF_LLC_DONE && !strcasestr(run.output, "s_endpgm")) {
    run.status = WF_LLC_UNREADABLE;
    run.reason = wf_format(arena, "%s printed %s", llc->path,
                           *run.output ? "something that is not AMDGPU assembly"
                                       : "nothing on its standard output");
  }
  return run;
}

wf_llc_run wf_probe_llc(wf_arena *arena, const wf_llc *llc,
                        const wf_strings *flags) {
  return probe_with(arena, llc, flags,
                    "define amdgpu_kernel void @probe() {\n  ret void\n}\n");
}

// Of MIR, whose kernels fail one by one while the rest go on together.
static bool is_left_out(const job *work, int index) {
  return work->printer && work->batch->kernels.items[index].reason;
}

static void fail_range(job *work, int first, int end, const wf_llc_run *run) {
  const char *reason = wf_format(work->arena, "%s", run->reason);
  for (int i = first; i < end; i++) {
    work->batch->kernels.items[i].status = run->status;
    work->batch->kernels.items[i].reason = reason;
  }
}

static void mark_unreadable(job *work, wf_llc_run *run, const char *cause) {
  run->status = WF_LLC_UNREADABLE;
  run->reason =
      wf_format(work->scratch, "%s printed %s", work->batch->llc.path,
                *run->output ? cause : "nothing on its standard output");
}

static const char *called_intrinsic(const wf_code *code) {
  for (int f = 0; f < code->count; f++) {
    const wf_instructions *instructions = &code->functions[f].instructions;
    for (int i = 0; i < instructions->count; i++) {
      const wf_instruction *instruction = &instructions->items[i];
      for (int o = 0; o < instruction->operand_count; o++) {
        const char *text = instruction->operands[o].text;
        if (text && wf_starts_with(text, "llvm."))
          return text;
      }
    }
  }
  return NULL;
}

static void read_assembly(job *work, int first, int end, wf_llc_run *run) {
  wf_module module;
  wf_error error;
  if (!wf_read_assembly(work->arena, "its output", run->output,
                        &work->batch->target, &module, &error)) {
    mark_unreadable(work, run,
                    wf_format(work->scratch,
                              "assembly that cannot be read (%s)",
                              error.message));
    return;
  }
  for (int i = first; i < end; i++) {
    wf_llc_kernel *kernel = &work->batch->kernels.items[i];
    if (is_left_out(work, i))
      continue;
    if (!wf_extract_code(work->arena, &module, kernel->name, &kernel->code) ||
        !kernel->code.functions[0].is_kernel) {
      mark_unreadable(work, run, "something other than the kernel's assembly");
      return;
    }
    const char *intrinsic = called_intrinsic(&kernel->code);
    kernel->status = intrinsic ? WF_LLC_UNSUPPORTED : WF_LLC_DONE;
    if (intrinsic)
      kernel->reason =
          wf_release_lacks(work->arena, work->batch->llc.version, intrinsic);
    if (work->printer &&
        !wf_fits_mir_entry(work->printer, kernel->code.functions)) {
      kernel->status = WF_LLC_UNSUPPORTED;
      kernel->reason = work->batch->from_mir->all =
          "this llc starts a kernel otherwise than its MIR assumes";
    }
  }
}

// The kernel whose name starts at `name`, or -1.
static int kernel_named(const char *name, int first, int end) {
  if (!wf_starts_with(name, KERNEL_PREFIX))
    return -1;
  long index = strtol(name + strlen(KERNEL_PREFIX), NULL, 10);
  return index >= first && index < end ? (int)index : -1;
}

static void read_mir(job *work, int first, int end, const char *ir,
                     wf_llc_run *run) {
  wf_llc_kernel *kernels = work->batch->kernels.items;
  const wf_mir_module *module =
      wf_read_mir_module(work->arena, run->output, ir, work->batch->llc.major);
  for (int i = first; i < end; i++) {
    kernels[i].status = WF_LLC_DONE;
    kernels[i].module = module;
    kernels[i].documents = (wf_strings){0};
  }
  const char *opening = "\n---\nname:";
  for (const char *at = run->output; (at = strstr(at, opening));) {
    const char *name = at + strlen(opening), *last = strstr(name, "\n...\n");
    if (!last)
      break;
    int index = kernel_named(name + strspn(name, " "), first, end);
    if (index >= 0)
      *WF_PUSH(work->arena, &kernels[index].documents) =
          wf_copy_text(work->arena, at + 1, (size_t)(last - at));
    at = last;
  }
  for (int i = first; i < end; i++)
    if (!kernels[i].documents.count) {
      mark_unreadable(work, run, "something other than the kernel's MIR");
      return;
    }
}

static void account(job *work, const wf_llc_run *run) {
  work->batch->cost.runs++;
  work->batch->cost.hangs += run->status == WF_LLC_HUNG;
  work->batch->cost.cpu_seconds += run->cpu_seconds;
}

// NULL if no kernel is left.
static const char *print_mir_range(job *work, int first, int end) {
  wf_mir_file file = {work->printer, .kernels.arena = work->scratch};
  for (int i = first; i < end; i++) {
    wf_llc_kernel *kernel = &work->batch->kernels.items[i];
    if (is_left_out(work, i) ||
        wf_add_mir_kernel(&file, kernel->name, kernel->program, kernel->thread,
                          &work->batch->from_mir->opcodes))
      continue;
    kernel->status = WF_LLC_UNSUPPORTED;
    kernel->reason = "this llc cannot be given the test as MIR";
  }
  return file.names.count ? wf_mir_file_text(&file) : NULL;
}

// Each opcode that llc refuses costs one short run, once.
static wf_llc_run run_mir_range(job *work, int first, int end) {
  wf_mir_limits *limits = work->batch->from_mir;
  for (;;) {
    wf_arena_reset(work->scratch);
    const char *mir = print_mir_range(work, first, end);
    if (!mir)
      return (wf_llc_run){.status = WF_LLC_DONE};
    wf_llc_run run =
        wf_run_llc(work->scratch, &work->batch->llc, &work->flags, mir);
    account(work, &run);
    if (run.status == WF_LLC_DONE)
      read_assembly(work, first, end, &run);
    const char *opcode = run.status == WF_LLC_CRASHED
                             ? wf_refused_opcode(work->scratch, mir, run.errors)
                             : NULL;
    if (!opcode || wf_has_word(&limits->opcodes, opcode))
      return run;
    *WF_PUSH(limits->arena, &limits->opcodes) =
        wf_format(limits->arena, "%s", opcode);
  }
}

// The result is valid until the next run.
static wf_llc_run run_range(job *work, int first, int end) {
  if (work->printer)
    return run_mir_range(work, first, end);
  wf_arena_reset(work->scratch);
  wf_llc_batch *batch = work->batch;
  wf_ir_module module = {.functions.arena = work->scratch,
                         .llvm_major = batch->llc.major,
                         .target = &batch->target};
  for (int i = first; i < end; i++) {
    const wf_llc_kernel *kernel = &batch->kernels.items[i];
    wf_add_ir_kernel(&module, kernel->name, kernel->program, kernel->thread);
  }
  wf_text ir = {.arena = work->scratch};
  wf_print_ir_module(&ir, &module);
  wf_llc_run run =
      wf_run_llc(work->scratch, &batch->llc, &work->flags, wf_text_string(&ir));
  account(work, &run);
  // If there is code, it shows which kernels use the intrinsic.
  if (run.lacks_intrinsic && wf_called_intrinsic(run.output))
    run.status = WF_LLC_DONE;
  if (run.status == WF_LLC_DONE && work->wants_mir)
    read_mir(work, first, end, wf_text_string(&ir), &run);
  else if (run.status == WF_LLC_DONE)
    read_assembly(work, first, end, &run);
  return run;
}

static int suspect(const wf_llc_run *run, int first, int end) {
  static const char *const signs[] = {"on function '@", "in function ",
                                      "In function: ", "(in function: "};
  for (int i = 0; i < WF_COUNT(signs); i++) {
    const char *at = strstr(run->errors, signs[i]);
    int index = at ? kernel_named(at + strlen(signs[i]), first, end) : -1;
    if (index >= 0)
      return index;
  }
  return -1;
}

static wf_llc_run probe_mir(job *work) {
  wf_program empty = {0};
  WF_PUSH(work->scratch, &empty.threads);
  wf_mir_file file = {work->printer, .kernels.arena = work->scratch};
  wf_add_mir_kernel(&file, "probe", &empty, 0, NULL);
  wf_llc_run run = probe_with(work->scratch, &work->batch->llc, &work->flags,
                              wf_mir_file_text(&file));
  wf_mir_limits *limits = work->batch->from_mir;
  if (run.status != WF_LLC_DONE && run.status < WF_LLC_NOT_STARTED) {
    run.status = WF_LLC_UNSUPPORTED;
    run.reason = limits->all =
        wf_format(limits->arena, "this llc takes no MIR: %s", run.reason);
  }
  return run;
}

// False if no kernel can be compiled, whatever it holds; `run` then says why.
static bool llc_works(job *work, wf_llc_run *run) {
  if ((run->status == WF_LLC_UNSUPPORTED && !run->lacks_intrinsic) ||
      run->status == WF_LLC_OUT_OF_TIME)
    return false;
  if (work->probed)
    return true;
  work->probed = true;
  wf_llc_run probe =
      work->printer
          ? probe_mir(work)
          : wf_probe_llc(work->scratch, &work->batch->llc, &work->flags);
  account(work, &probe);
  if (probe.status != WF_LLC_DONE)
    *run = probe;
  return probe.status == WF_LLC_DONE;
}

// False once it has given up on all the kernels that are left.
static bool compile_range(job *work, int first, int end) {
  if (first == end)
    return true;
  wf_llc_run run = run_range(work, first, end);
  if (run.status == WF_LLC_DONE)
    return true;
  int count = end - first, named = suspect(&run, first, end);
  // IR is tried next, so a kernel that llc names need not crash it again.
  if (work->printer && named >= 0 && !is_left_out(work, named) &&
      run.status == WF_LLC_CRASHED) {
    fail_range(work, named, named + 1, &run);
    return compile_range(work, first, (first + end) / 2) &&
           compile_range(work, (first + end) / 2, end);
  }
  if (count > 1 && named >= 0 && run.status == WF_LLC_CRASHED)
    return compile_range(work, first, named) &&
           compile_range(work, named, named + 1) &&
           compile_range(work, named + 1, end);
  if ((count > 1 || run.status == WF_LLC_HUNG) && !llc_works(work, &run)) {
    fail_range(work, first, work->batch->kernels.count, &run);
    return false;
  }
  if (count == 1) {
    fail_range(work, first, end, &run);
    return true;
  }
  int pieces = run.status == WF_LLC_HUNG ? HANG_PIECES : CRASH_PIECES;
  for (int i = 0; i < pieces; i++)
    if (!compile_range(work, first + count * i / pieces,
                       first + count * (i + 1) / pieces))
      return false;
  return true;
}

static void compile(wf_arena *arena, wf_llc_batch *batch, const char *stop) {
  job work = {.arena = arena,
              .scratch = wf_arena_new(),
              .batch = batch,
              .wants_mir = stop != NULL};
  for (int i = 0; i < batch->flags.count; i++)
    *WF_PUSH(arena, &work.flags) = batch->flags.items[i];
  if (stop)
    *WF_PUSH(arena, &work.flags) = stop;
  int count = batch->kernels.count;
  for (int i = 0; i < count; i++)
    batch->kernels.items[i].name = wf_format(arena, KERNEL_PREFIX "%d", i);
  if (batch->from_mir)
    work.printer = wf_new_mir_printer(arena, &batch->target, batch->llc.major);
  int most = batch->from_mir ? MIR_KERNELS_A_RUN : KERNELS_A_RUN;
  int runs = (count + most - 1) / most;
  for (int i = 0; i < runs; i++)
    if (!compile_range(&work, (int)((int64_t)count * i / runs),
                       (int)((int64_t)count * (i + 1) / runs)))
      break;
  batch->cost.kernels += (uint64_t)count;
  wf_arena_free(work.scratch);
}

void wf_compile_to_code(wf_arena *arena, wf_llc_batch *batch) {
  compile(arena, batch, NULL);
}

void wf_compile_to_mir(wf_arena *arena, wf_llc_batch *batch, const char *stop) {
  assert(!batch->from_mir);
  compile(arena, batch, stop);
}
