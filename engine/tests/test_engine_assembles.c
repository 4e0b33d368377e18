// llvm-mc-22 assembles the engine's output: every statement that each family
// has, generated programs, and a thread with more arguments than SGPRs.
#include "base/process.h"
#include "engine/tests/fixture.h"
#include "generate/generate.h"
#include "lower/engine.h"
#include "program/support.h"

#include <stdio.h>

enum { GENERATED = 40 };

typedef struct batch {
  wf_arena *arena;
  wf_target target;
  wf_engine *engines[3];
  WF_LIST(wf_code) kernels;
} batch;

static void add_program(batch *b, const wf_program *program) {
  wf_error error;
  if (!wf_target_runs(&b->target, program, &error))
    return;
  for (int e = 0; e < WF_COUNT(b->engines); e++)
    for (int thread = 0; thread < program->threads.count; thread++) {
      wf_code *code = WF_PUSH(b->arena, &b->kernels);
      assert_true(wf_engine_lower(b->engines[e], b->arena, program, thread,
                                  code, &error));
    }
}

static void add_accesses(batch *b, const char *pointer) {
  wf_text text = {.arena = b->arena};
  wf_appendf(&text, "r0 = load %s\nr1 = load volatile nontemporal %s\n",
             pointer, pointer);
  wf_appendf(&text, "store nontemporal %s, -1\nstore volatile %s, r0\n",
             pointer, pointer);
  wf_appendf(&text, "r2 = load seq_cst %s\nstore release agent %s, 4096\n",
             pointer, pointer);
  for (int returns = 0; returns < 2; returns++) {
    const char *result = returns ? "r3 = " : "";
    for (int rmw = 0; rmw < WF_RMW_COUNT; rmw++)
      wf_appendf(&text, "%satomicrmw %s acq_rel %s %s, r1\n", result,
                 wf_rmw_name((wf_rmw)rmw),
                 wf_scope_name((wf_scope)(rmw % WF_SCOPE_COUNT)), pointer);
    wf_appendf(&text, "%scmpxchg release acquire %s, r1, 7\n", result, pointer);
  }
  wf_appendf(&text, "r1, r4 = cmpxchg weak acq_rel acquire %s, r1, 700\n",
             pointer);
  add_program(b, thread_of(b->arena, text.data));
}

// `head` is what comes between the test's name and its locations.
static void add_thread(batch *b, const char *head, const char *seat,
                       const char *statements) {
  wf_error error;
  const wf_program *program =
      wf_read_litmus(b->arena, "arrays",
                     wf_format(b->arena,
                               "AMDGPU arrays\n%s\n{ global g[64], x; local s, "
                               "l[64]; }\nP0 @ agent 0, %s {\n%s\n}\n",
                               head, seat, statements),
                     &error);
  if (!program)
    fail_msg("%s", error.message);
  add_program(b, program);
}

// The words of a pointer go before and after its index.
static void add_elements(batch *b, const char *before, const char *after) {
  static const char *const indexes[] = {"0", "63", "r0", "trip", "lane"};
  wf_text text = {.arena = b->arena};
  wf_append(&text, "r0 = load x\nrepeat 2 {\n");
  for (int i = 0; i < WF_COUNT(indexes); i++) {
    const char *at = wf_format(b->arena, "%s[%s]%s", before, indexes[i], after);
    wf_appendf(
        &text,
        "r1 = load %s\nstore %s, lane\nr0 = atomicrmw nand release %s, trip\n",
        at, at, at);
  }
  wf_append(&text, "}\n");
  add_thread(b, "with form=call", "wg 0, lanes 4", text.data);
  for (int bits = 8; bits <= 128; bits *= 2) {
    const char *at = wf_format(b->arena, "%s[60]%s", before, after);
    wf_appendf(&text,
               "r2 = load b%d %s\nr3 = load b%d %s\nstore b%d %s, 1000\n", bits,
               at, bits, at, bits, at);
  }
  add_thread(b, "", "wg 0", text.data);
}

static void add_kernel_idioms(batch *b) {
  static const char *const pointers[][2] = {
      {"g", ""},          {"flat(g", ")"}, {"buffer(g", ")"},
      {"uniform(g", ")"}, {"l", ""},       {"flat(l", ")"}};
  static const char *const others[] = {
      ("do {\nr0 = load acquire x\nr1 = 1000 - r0\nr2 = r1 ^ lane\nr2 = r2 + "
       "1000\n"
       "if r2 <= 1000 { r1 = r1 & 6 }\nif lane > r1 { r1 = r1 | r2 }\n} while "
       "r0 < 2"),
      "r0 = load x\nrepeat 2 {\ndma l[r0], g[trip]\ndma l[trip], "
      "buffer(g[r0])\ndma l[9], uniform(g[9])\n}",
      "r0 = load x\ndma async l[r0], g[3]\nasyncmark\ndma async l[lane], "
      "uniform(g[r0])\nwait asyncmark(0)",
      "dma async g[lane], l[2]\nwait asynccnt(0)",
      "barrier signal\nbarrier wait",
      "store av agent x, 1\nr0 = load av workgroup flat(x)\nfence acq_rel "
      "agent av(none)"};
  for (int i = 0; i < WF_COUNT(pointers); i++)
    add_elements(b, pointers[i][0], pointers[i][1]);
  for (int i = 0; i < WF_COUNT(others); i++)
    add_thread(b, "", "wg 0", others[i]);
  add_thread(b, "", "cluster 0, wg 0", "barrier cluster");
}

static void add_crowd(batch *b) {
  wf_text text = {.arena = b->arena};
  wf_append(&text, "AMDGPU crowd\n{ global x0");
  for (int i = 1; i < WF_MAX_LOCATIONS; i++)
    wf_appendf(&text, ", x%d", i);
  wf_append(&text, "; }\nP0 @ agent 0, wg 0 {\n");
  for (int i = 0; i < WF_MAX_LOCATIONS; i++)
    wf_appendf(&text, "store x%d, 1\nr%d = load buffer(x%d)\n", i, i, i);
  wf_append(&text, "repeat 2 {\nstore x0, trip\n}\n}\n");
  wf_error error;
  const wf_program *program =
      wf_read_litmus(b->arena, "crowd", text.data, &error);
  assert_non_null(program);
  add_program(b, program);
}

static void fill(batch *b, wf_random *random) {
  static const char *const pointers[] = {"x",          "flat(x)", "buffer(x)",
                                         "uniform(x)", "s",       "flat(s)"};
  static const char *const others[] = {
      "dma s, x\ndma t, buffer(y)\ndma s, uniform(z)\ndma volatile t, x",
      "r0 = sample x", "r0 = bvh x", "fence seq_cst\nbarrier",
      ("r0 = load x\nrepeat 2 {\nif r0 = trip {\nr1 = 1000\n} else {\n"
       "if choice {\nuse r1\n} else {\nstore y, trip\n}\n}\n}")};
  for (int i = 0; i < WF_COUNT(pointers); i++)
    add_accesses(b, pointers[i]);
  for (int i = 0; i < WF_COUNT(others); i++)
    add_program(b, thread_of(b->arena, others[i]));
  add_crowd(b);
  add_kernel_idioms(b);
  for (int i = 0; i < GENERATED; i++) {
    wf_swarm swarm = wf_pick_swarm(random, &b->target, false);
    add_program(b, wf_generate(b->arena, random, &swarm));
  }
}

static void every_family_assembles(void **state) {
  wf_arena *arena = *state;
  wf_targets targets = {0};
  wf_error error;
  wf_random random = {1};
  assert_true(
      wf_parse_targets(arena, "all,gfx908,gfx950,gfx1010", &targets, &error));
  const wf_design *sound = wf_load_design(arena, "sound", &error);
  const wf_design *llvm = wf_load_design(arena, "llvm-22", &error);
  const wf_design *expert = wf_load_design(
      arena, "corpus/designs/examples/expert-scheduling.yaml", &error);
  const wf_design *padded =
      wf_load_design(arena, "corpus/designs/examples/pad-vmcnt.yaml", &error);
  for (int t = 0; t < targets.count; t++) {
    batch b = {.arena = wf_arena_new(), .target = targets.items[t]};
    b.engines[0] = wf_new_engine(b.arena, sound, &b.target);
    b.engines[1] = wf_new_engine(b.arena, llvm, &b.target);
    b.engines[2] = wf_new_engine(
        b.arena, wf_family_has(b.target.family, WF_HAS_SCOPE) ? expert : padded,
        &b.target);
    fill(&b, &random);
    wf_text text = {.arena = b.arena};
    wf_print_assembly(&text, &b.target, b.kernels.items, b.kernels.count);
    const char *const argv[] = {
        "llvm-mc-22",
        "-triple=amdgcn-amd-amdhsa",
        wf_format(arena, "-mcpu=%s", b.target.processor),
        "-filetype=obj",
        "-o",
        "-",
        NULL};
    wf_process_result result;
    assert_true(wf_run_process(b.arena, argv, text.data, 120, &result, &error));
    if (result.end != WF_PROCESS_EXITED || result.code || *result.errors)
      fail_msg("%s: %.700s", b.target.name, result.errors);
    wf_arena_free(b.arena);
  }
}

int main(void) {
  if (lacks_program("llvm-mc-22"))
    return SKIPPED;
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_family_assembles)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
