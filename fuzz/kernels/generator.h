// Random kernels for one wave. A batch keeps to a swarm: some flags, and a few
// phrases or instructions that each of the compilers was seen to take.
#ifndef WF_KERNELS_GENERATOR_H
#define WF_KERNELS_GENERATOR_H

#include "base/random.h"
#include "kernels/compile.h"
#include "kernels/phrases.h"

// It remembers what the compilers take, and may serve several threads at once.
typedef struct wf_kernel_generator wf_kernel_generator;

// The first llc is the one to be judged. Each is copied; its target is ignored.
wf_kernel_generator *
wf_new_kernel_generator(const wf_kernel_compiler *compilers, int count);
void wf_free_kernel_generator(wf_kernel_generator *generator);

typedef struct wf_kernel_swarm {
  wf_target target;
  const char *flags;
  bool shades;
  wf_phrases phrases;
  wf_strings instructions; // of MIR; with none, kernels are of IR
  int batch_size;          // that is worth a run of llc
} wf_kernel_swarm;

// It may run llc. It lasts as long as both the arena and the generator.
wf_kernel_swarm wf_pick_kernel_swarm(wf_kernel_generator *generator,
                                     wf_arena *arena, wf_random *random,
                                     const wf_target *target);
// Kernels of one swarm share a run of llc.
wf_kernel_text wf_generate_kernel(wf_arena *arena, wf_random *random,
                                  const wf_kernel_swarm *swarm);

#endif
