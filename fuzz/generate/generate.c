// Generating, mutating and crossing programs. Each tries until it has a program
// that is fit to judge.
#include "generate/generate.h"

#include "generate/decorate.h"
#include "generate/edit.h"
#include "generate/fit.h"
#include "generate/flow.h"
#include "generate/random_rewrite.h"
#include "generate/shapes.h"

enum { MOST_TRIES = 20 };

static void drop_what_ir_lacks(wf_thread *thread) {
  for (int i = thread->statements.count - 1; i >= 0; i--)
    if (wf_row_of(thread->statements.items[i].operation)->since == WF_NOT_IN_IR)
      wf_remove_statements(thread, i, 1);
}

static bool finish(wf_program *program, const wf_swarm *swarm) {
  program->description = NULL;
  program->condition = NULL;
  program->llc_args = swarm->llc_args;
  program->form = (unsigned)(swarm->features >> WF_FEATURE_FORM) &
                  ((1U << WF_FORM_COUNT) - 1);
  for (int i = 0; i < program->threads.count; i++) {
    wf_thread *thread = &program->threads.items[i];
    if (swarm->llvm_major != WF_FOR_DESIGN)
      drop_what_ir_lacks(thread);
    wf_drop_empty_blocks(thread);
    if (!thread->statements.count)
      return false;
  }
  wf_drop_unused_locations(program);
  return program->locations.count &&
         wf_suits(program, &swarm->target, swarm->llvm_major);
}

wf_program *wf_generate(wf_arena *arena, wf_random *random,
                        const wf_swarm *swarm) {
  wf_picker picker = {random, swarm};
  const int weights[] = {0, wf_weight_if(picker, WF_FEATURE_ONE_THREAD, 36),
                         1 + wf_weight_if(picker, WF_FEATURE_TWO_THREADS, 45),
                         wf_weight_if(picker, WF_FEATURE_THREE_THREADS, 40),
                         wf_weight_if(picker, WF_FEATURE_FOUR_THREADS, 10)};
  for (;;) {
    int threads = wf_pick_weighted(picker, weights, WF_COUNT(weights));
    wf_cursor gap;
    if (!wf_random_idiom(arena, picker, threads, &gap))
      gap = threads == 1 ? wf_random_wave(arena, picker)
                         : wf_random_cycle(arena, picker, threads);
    // A bare relay is a case of its own, so many cycles stay as they are.
    for (int percent = threads <= 2 ? 75 : 50;
         wf_random_percent(random, percent); percent = 35) {
      wf_decorate(picker, gap);
      gap = wf_pick_gap(picker, gap.sketch);
    }
    for (int percent = 60;
         wf_has_rewrites(swarm) && wf_random_percent(random, percent);
         percent = 40)
      wf_rewrite_at_random(picker, gap.sketch);
    if (finish(gap.sketch.program, swarm))
      return gap.sketch.program;
  }
}

wf_program *wf_mutate(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                      const wf_program *program) {
  wf_picker picker = {random, swarm};
  uint64_t original = wf_hash_program(program);
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    wf_sketch sketch = {arena, wf_copy_program(arena, program)};
    do
      wf_edit_program(picker, sketch);
    while (wf_random_percent(random, 30));
    if (finish(sketch.program, swarm) &&
        wf_hash_program(sketch.program) != original)
      return sketch.program;
  }
  return wf_generate(arena, random, swarm);
}

wf_program *wf_cross(wf_arena *arena, wf_random *random, const wf_swarm *swarm,
                     const wf_program *first, const wf_program *second) {
  for (int tries = 0; tries < MOST_TRIES; tries++) {
    wf_sketch sketch = {arena, wf_copy_program(arena, first)};
    wf_graft((wf_picker){random, swarm}, sketch, second);
    if (finish(sketch.program, swarm))
      return sketch.program;
  }
  return wf_mutate(arena, random, swarm, first);
}
