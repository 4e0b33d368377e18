// Measures one batch for bench/fidelity.h.
#include "bench/fidelity.h"

#include "base/clock.h"
#include "bench/sequential.h"
#include "generate/generate.h"
#include "program/litmus.h"
#include "program/to_graph.h"

enum { ORDERS_TRIED = 8, MUTATIONS = 6 };

// NULL if the traces agree with the source.
static const char *compare(wf_arena *arena, wf_random *random,
                           const wf_program *program, const wf_launch *launch,
                           const wf_traces *traces, wf_fidelity *totals) {
  totals->programs++;
  totals->threads += program->threads.count;
  totals->inconclusive += traces->status == WF_TRACE_INCONCLUSIVE;
  totals->wrong_code += traces->status == WF_TRACE_WRONG_CODE;
  if (traces->status != WF_TRACED)
    return wf_format(arena, "%s (P%d)", traces->reason, traces->thread);
  for (int t = 0; t < program->threads.count; t++)
    for (int p = 0; p < traces->threads[t].count; p++)
      totals->runs += traces->threads[t].items[p].runs.count;
  for (int i = 0; i < ORDERS_TRIED; i++) {
    int thread = wf_find_unfaithful_thread(arena, random, launch, traces);
    if (thread >= 0) {
      totals->unfaithful++;
      return wf_format(arena, "the code differs from the source (P%d)", thread);
    }
  }
  return NULL;
}

void wf_measure_fidelity(wf_backend *backend, const wf_target *target,
                         uint64_t seed, int count, wf_fidelity *totals,
                         wf_text *log) {
  wf_arena *arena = wf_arena_new();
  wf_tracer *tracer = wf_new_tracer();
  wf_random random = {seed};
  wf_swarm swarm = wf_pick_swarm(&random, target, wf_backend_llc(backend));
  const wf_program **programs = WF_NEW(arena, const wf_program *, count);
  for (int i = 0; i < count; i++) {
    programs[i] = wf_generate(arena, &random, &swarm);
    // Mutants have the odd shapes that the generator does not make.
    for (int edits = i % 2 * MUTATIONS; edits > 0; edits--)
      programs[i] = wf_mutate(arena, &random, &swarm, programs[i]);
  }
  wf_lowered *lowered = WF_NEW(arena, wf_lowered, count);
  wf_lower_batch(backend, arena, target, programs, count, lowered);
  for (int i = 0; i < count; i++) {
    if (lowered[i].status != WF_LOWERED)
      continue;
    const wf_launch *launch = wf_launch_program(arena, programs[i]);
    wf_traces traces;
    double started = wf_cpu_seconds();
    wf_trace_launch(tracer, arena, launch, target, lowered[i].threads, &traces);
    totals->cpu_seconds += wf_cpu_seconds() - started;
    const char *complaint =
        compare(arena, &random, programs[i], launch, &traces, totals);
    if (complaint) {
      wf_appendf(log, "// %s: %s\n", target->name, complaint);
      wf_print_litmus(log, programs[i]);
    }
  }
  wf_free_tracer(tracer);
  wf_arena_free(arena);
}
