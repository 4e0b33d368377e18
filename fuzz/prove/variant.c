#include "prove/variant.h"

#include "base/clock.h"
#include "base/map.h"
#include "pipeline/judging.h"
#include "program/abi.h"

// Of the changed programs, how many are judged again for each assumption.
enum { SAMPLE = 400 };

struct wf_variant_prover {
  wf_arena *home, *work, *scratch;
  const wf_target *target;
  wf_judge_options options;
  wf_judge *screen, *z3;
  wf_engine *proved;
  wf_bare_statements all;
  wf_map codes; // the hash of the proved design's code, by that of a thread
};

typedef struct trial {
  wf_variant_prover *prover;
  wf_arena *arena;
  wf_engine *engine;
  wf_proof_class class;
  wf_map alike; // whether the two lower a thread alike, by its hash
  WF_LIST(int) changed;
  wf_variant_verdict verdict;
} trial;

wf_variant_prover *wf_new_variant_prover(const wf_design *proved,
                                         const wf_target *target,
                                         wf_judge_options options) {
  wf_arena *home = wf_arena_new();
  wf_variant_prover *prover = WF_NEW(home, wf_variant_prover, 1);
  wf_judge_options exact = options;
  exact.solver = WF_SOLVER_Z3;
  *prover = (wf_variant_prover){.home = home,
                                .work = wf_arena_new(),
                                .scratch = wf_arena_new(),
                                .target = target,
                                .options = options,
                                .screen = wf_new_judge(&options),
                                .z3 = wf_new_judge(&exact),
                                .proved = wf_new_engine(home, proved, target),
                                .all = wf_list_statements(home, target)};
  return prover;
}

void wf_free_variant_prover(wf_variant_prover *prover) {
  wf_free_judge(prover->screen);
  wf_free_judge(prover->z3);
  wf_arena_free(prover->scratch);
  wf_arena_free(prover->work);
  wf_arena_free(prover->home);
}

static wf_code lower(wf_engine *engine, wf_arena *arena,
                     const wf_program *program, int thread) {
  wf_code code;
  wf_error error;
  bool lowered = wf_engine_lower(engine, arena, program, thread, &code, &error);
  assert(lowered && "these programs need few registers");
  return code;
}

static bool lowers_alike(trial *t, const wf_program *program, int thread) {
  wf_variant_prover *prover = t->prover;
  int waves = 0;
  for (int other = 0; other < program->threads.count; other++)
    waves += wf_scope_holds(program, WF_WORKGROUP, thread, other);
  uint64_t key = wf_hash_thread(program, thread) + (waves == 1);
  bool *alike = wf_map_find(&t->alike, &key, sizeof key);
  if (alike)
    return *alike;
  uint64_t *before =
      WF_MAP_GET(prover->home, &prover->codes, &key, sizeof key, uint64_t);
  if (!*before) {
    wf_code code = lower(prover->proved, prover->scratch, program, thread);
    *before = wf_hash_code(&code);
  }
  wf_code code = lower(t->engine, prover->scratch, program, thread);
  alike = WF_MAP_ADD(prover->work, &t->alike, &key, sizeof key, bool);
  *alike = wf_hash_code(&code) == *before;
  return *alike;
}

static wf_verdict judge(const trial *t, wf_judge *by, wf_engine *engine,
                        const wf_program *program) {
  wf_arena *scratch = t->prover->scratch;
  wf_code threads[WF_MOST_OUTLINE_THREADS];
  for (int i = 0; i < program->threads.count; i++)
    threads[i] = lower(engine, scratch, program, i);
  return wf_judge_program(by, scratch, program, t->prover->target, threads,
                          WF_DEPTH_SCREEN);
}

static const wf_program *program_at(const trial *t, int index) {
  wf_arena_reset(t->prover->scratch);
  return wf_class_program(t->prover->scratch, &t->class, index);
}

static void try_program(trial *t, int index) {
  const wf_program *program = program_at(t, index);
  bool alike = true;
  for (int i = 0; i < program->threads.count && alike; i++)
    alike = lowers_alike(t, program, i);
  if (alike)
    return;
  *WF_PUSH(t->prover->work, &t->changed) = index;
  wf_verdict verdict = judge(t, t->prover->screen, t->engine, program);
  if (verdict.soundness == WF_UNSOUND) {
    verdict = judge(t, t->prover->z3, t->engine, program);
    if (verdict.soundness == WF_SOUND)
      verdict = (wf_verdict){.reason = "the native solver and Z3 disagree"};
  }
  if (verdict.soundness == WF_SOUND ||
      (verdict.soundness == WF_INCONCLUSIVE && t->verdict.program))
    return;
  t->verdict.soundness = verdict.soundness;
  t->verdict.program = wf_copy_program(t->arena, program);
  t->verdict.reason =
      verdict.reason ? wf_format(t->arena, "%s", verdict.reason) : NULL;
}

// A refutation is likeliest where the free statement itself is lowered
// otherwise. A stride spreads the first tries over the shapes.
static void try_class(trial *t, double deadline) {
  enum { STRIDE = 16 };
  const wf_proof_class *class = &t->class;
  bool *suspect = WF_NEW(t->prover->work, bool, class->kinds);
  for (int i = 0; i < class->size; i++) {
    const wf_outline *outline = &class->outlines[i];
    if (outline->thread_count == 1 && !suspect[outline->free])
      suspect[outline->free] = !lowers_alike(t, program_at(t, i), 0);
  }
  for (int pass = 0; pass <= STRIDE; pass++)
    for (int i = 0; i < class->size && t->verdict.soundness != WF_UNSOUND;
         i++) {
      if (pass != (suspect[class->outlines[i].free] ? i % STRIDE : STRIDE))
        continue;
      if (deadline > 0 && wf_wall_seconds() > deadline) {
        t->verdict = (wf_variant_verdict){.reason = "the time ran out"};
        return;
      }
      try_program(t, i);
    }
}

static bool needs_assumption(const trial *t, wf_assumption assumption) {
  wf_judge_options options = t->prover->options;
  options.assumptions = wf_assuming(options.assumptions, assumption, false);
  wf_judge *denying = wf_new_judge(&options);
  bool needs = false;
  for (int i = 0; i < t->changed.count && !needs;
       i += 1 + t->changed.count / SAMPLE) {
    const wf_program *program = program_at(t, t->changed.items[i]);
    needs = judge(t, denying, t->engine, program).soundness == WF_UNSOUND &&
            judge(t, denying, t->prover->proved, program).soundness == WF_SOUND;
  }
  wf_free_judge(denying);
  return needs;
}

wf_variant_verdict wf_decide_variant(wf_variant_prover *prover, wf_arena *arena,
                                     const wf_design *variant,
                                     bool with_assumptions, double deadline) {
  wf_arena_reset(prover->work);
  trial t = {.prover = prover,
             .arena = arena,
             .engine = wf_new_engine(prover->work, variant, prover->target),
             .verdict.soundness = WF_SOUND};
  t.class =
      wf_make_proof_class(prover->work, t.engine, prover->target, &prover->all);
  try_class(&t, deadline);
  t.verdict.changed = t.changed.count;
  wf_device device =
      wf_describe_device(prover->target, prover->options.assumptions);
  for (wf_assumption each = 0;
       with_assumptions && t.verdict.soundness == WF_SOUND && t.changed.count &&
       wf_is_about_hardware(each);
       each++)
    if (wf_device_assumes(&device, each) && needs_assumption(&t, each))
      t.verdict.rests_on |= wf_assumption_bit(each);
  return t.verdict;
}
