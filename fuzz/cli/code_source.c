// Where a command gets the code of a test.
#include "cli/code_source.h"

#include "program/support.h"
#include "reports/prose.h"

static bool read_assembly(const wf_invocation *invocation,
                          wf_code_source *source, wf_error *error) {
  const wf_backend_options *backend = &invocation->backend;
  wf_arena *arena = invocation->arena;
  if (backend->llc || backend->llc_args || backend->design)
    return wf_fail(error, "--asm is judged as it is, so it takes no --llc, "
                          "--llc-args or --design");
  if (invocation->files.count > 1 || invocation->targets.count > 1)
    return wf_fail(error, "--asm is the code of one test for one target");
  const char *path = source->assembly_path;
  const char *text = wf_read_text(arena, path, WF_ASSEMBLY_SIZE_LIMIT, error);
  const wf_target *target =
      invocation->targets.count ? invocation->targets.items : NULL;
  if (!text ||
      !wf_read_assembly(arena, path, text, target, &source->module, error))
    return false;
  *WF_PUSH(arena, &source->targets) = target ? *target : source->module.target;
  for (int i = 0; i < source->module.functions.count; i++) {
    const wf_function *kernel = &source->module.functions.items[i];
    const char *conflict =
        wf_descriptor_conflict(kernel, source->targets.items);
    if (conflict)
      return wf_fail_at(error, path, kernel->instructions.items[0].line, 0,
                        "the descriptor of %s %s, but %s %s", kernel->name,
                        conflict, target ? "--mcpu says" : "the last one says",
                        source->targets.items->name);
  }
  return true;
}

bool wf_open_code_source(const wf_invocation *invocation,
                         const char *default_targets, wf_code_source *source,
                         wf_error *error) {
  const wf_backend_options *backend = &invocation->backend;
  *source =
      (wf_code_source){.assembly_path = wf_option_text(invocation, "--asm")};
  if (source->assembly_path)
    return read_assembly(invocation, source, error);
  if (!wf_check_backend_options(backend, error))
    return false;
  source->targets = wf_targets_or(invocation, default_targets);
  source->backend = wf_new_backend(backend, error);
  return source->backend != NULL;
}

static bool extract_threads(const wf_code_source *source, wf_arena *arena,
                            const wf_program *program, wf_code *threads,
                            wf_error *error) {
  int count = program->threads.count;
  for (int t = 0; t <= count; t++) {
    wf_code extra;
    bool found =
        wf_extract_code(arena, &source->module, wf_format(arena, "P%d", t),
                        t < count ? &threads[t] : &extra);
    if (found != (t < count))
      return wf_fail_at(error, source->assembly_path, 0, 0,
                        "it has %s kernel P%d, and the test has %s; thread N "
                        "is the kernel PN, as 'wavefence lower' prints it",
                        found ? "a" : "no", t,
                        wf_counted(arena, count, "thread"));
  }
  return true;
}

bool wf_obtain_code(const wf_code_source *source, wf_arena *arena,
                    wf_finding *subject, wf_lowered *lowered, wf_error *error) {
  const wf_program *program = subject->program;
  if (source->backend) {
    *lowered = wf_lower_one(source->backend, arena, &subject->target, program);
    subject->origin =
        wf_backend_origin(source->backend, arena, &subject->target, program);
    subject->threads = lowered->threads;
    return true;
  }
  wf_code *threads = WF_NEW(arena, wf_code, program->threads.count);
  subject->threads = threads;
  subject->origin =
      (wf_origin){.kind = WF_ORIGIN_ASSEMBLY, .name = source->assembly_path};
  if (!wf_target_runs(&subject->target, program, error)) {
    *lowered = (wf_lowered){.status = WF_LOWER_UNSUPPORTED,
                            .reason = wf_format(arena, "%s", error->message)};
    return true;
  }
  *lowered = (wf_lowered){.status = WF_LOWERED};
  return extract_threads(source, arena, program, threads, error);
}

void wf_close_code_source(wf_code_source *source) {
  if (source->backend)
    wf_free_backend(source->backend);
}
