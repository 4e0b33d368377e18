// A measurement of part of a file would mislead, so here a skipped code object
// is an error.
#include "bench/audited.h"

typedef struct relay {
  wf_audit_visitor *visit;
  void *context;
  wf_error skipped;
} relay;

static void pass_on(void *context, wf_arena *arena,
                    const wf_audit_source *source,
                    const wf_function *function) {
  const relay *to = context;
  to->visit(to->context, arena, source, function);
}

static void remember_skip(void *context, const wf_audit_source *source,
                          const char *reason) {
  wf_fail_at(&((relay *)context)->skipped, source->name, 0, 0, "%s", reason);
}

bool wf_audit_for_bench(const wf_bench_options *options,
                        wf_audit_visitor *visit, void *context,
                        double *objdump_seconds, wf_error *error) {
  const wf_backend_options *backend = &options->backend;
  wf_llc llc;
  if (!options->files.count)
    return wf_fail(error, "name the files to measure, such as librocrand.so.1");
  if (backend->llc && !wf_open_llc(options->arena, backend->llc,
                                   backend->llc_seconds, &llc, error))
    return false;
  relay to = {.visit = visit, .context = context};
  wf_auditor auditor = {.targets = options->targets,
                        .llc = backend->llc ? &llc : NULL,
                        .llc_args = backend->llc_args,
                        .visit = pass_on,
                        .skip = remember_skip,
                        .context = &to};
  for (int i = 0; i < options->files.count; i++)
    if (!wf_audit_file(&auditor, options->files.items[i], error))
      return false;
  if (objdump_seconds)
    *objdump_seconds = auditor.objdump_seconds;
  return !*to.skipped.message || wf_fail(error, "%s", to.skipped.message);
}
