// Making programs: around cycles that the source model forbids, and around the
// dependencies of a single wave.
#ifndef WF_GENERATE_GENERATE_H
#define WF_GENERATE_GENERATE_H

#include "generate/swarm.h"

// Each result is valid, and the swarm's target runs it.
wf_program *wf_generate(wf_arena *arena, wf_random *random,
                        const wf_swarm *swarm);
wf_program *wf_mutate(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                      const wf_program *program);
wf_program *wf_cross(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                     const wf_program *first, const wf_program *second);

#endif
