// Compiling many kernels with few runs of llc.
#ifndef WF_LLC_BATCH_H
#define WF_LLC_BATCH_H

#include "isa/assembly.h"
#include "llc/compiler.h"
#include "llc/mir.h"

typedef struct wf_llc_kernel {
  const wf_program *program;
  int thread;
  // What compiling it gave.
  const char *name;
  wf_llc_status status;
  const char *reason; // unless it is done
  wf_code code;       // of wf_compile_to_code
  // Of wf_compile_to_mir: the kernel's YAML document, and its callee's.
  wf_strings documents;
  const wf_mir_module *module;
} wf_llc_kernel;

typedef struct wf_llc_cost {
  uint64_t runs, kernels;
  uint64_t hangs; // of those runs
  double cpu_seconds;
} wf_llc_cost;

// What an llc has been seen to refuse for one target. Start one with its arena.
typedef struct wf_mir_limits {
  wf_arena *arena;
  wf_strings opcodes;
  const char *all; // why it takes no MIR at all, or NULL
} wf_mir_limits;

typedef struct wf_llc_batch {
  wf_llc llc;
  wf_target target;
  wf_strings flags;
  // Unless it is NULL, llc is given MIR, and this gains what it will not take.
  wf_mir_limits *from_mir;
  WF_LIST(wf_llc_kernel) kernels;
  wf_llc_cost cost; // grows with each run
} wf_llc_batch;

// Both give every kernel a status. A crash or a hang is narrowed down to the
// kernels that cause it.
void wf_compile_to_code(wf_arena *arena, wf_llc_batch *batch);
// `stop` is a flag such as "-stop-after=si-insert-waitcnts".
void wf_compile_to_mir(wf_arena *arena, wf_llc_batch *batch, const char *stop);

// Compiles an empty kernel, to learn whether llc works at all with these flags.
wf_llc_run wf_probe_llc(wf_arena *arena, const wf_llc *llc,
                        const wf_strings *flags);

#endif
