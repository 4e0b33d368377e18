// Going over a benchmark's files as `audit` does.
#ifndef WF_BENCH_AUDITED_H
#define WF_BENCH_AUDITED_H

#include "audit/inputs.h"
#include "bench/bench.h"

// False unless all of the code was read. `objdump_seconds` may be NULL.
bool wf_audit_for_bench(const wf_bench_options *options,
                        wf_audit_visitor *visit, void *context,
                        double *objdump_seconds, wf_error *error);

#endif
