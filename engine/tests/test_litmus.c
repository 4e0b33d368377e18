// The litmus readers and the printer: what they take, and what they say of the
// rest.
#include "program/litmus.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define HEAD "AMDGPU t\n{ global x, y; local l; }\n"
#define ARRAYS(lanes, body)                                                    \
  "AMDGPU t\n{ global x, a[4]; local t[2]; }\nP0 @ agent 0, wg 0, "            \
  "lanes " #lanes " {\n" body "\n}\n"
#define THREAD(body) HEAD "P0 @ agent 0, wg 0 {\n" body "\n}\n"
#define C_THREAD(body) "C t\n{}\nP0 (atomic_int* x, int *y) {\n" body "\n}\n"
#define OPENCL_THREAD(body)                                                    \
  "OPENCL t\n{}\nP0@wg 0, dev 0 (global atomic_int* x, volatile global int* "  \
  "y, local int* l) {\n" body "\n}\n"

static const char everything[] =
    "AMDGPU a+b/\xc3\xa9\n"
    "\"Says \\\"x /\\ y\\\" and \\\\n.\"\n"
    "with format=1 llc-args=\"-O0 -global-isel\" form=call,symbols\n"
    "{ global x, release = -1; local l = 7; global z; }\n"
    "\n"
    "P0 @ agent 1, wg 2 {\n"
    "  r0 = load volatile nontemporal acquire agent-one-as flat(x)\n"
    "  store release one-as release, r0\n"
    "  atomicrmw umax volatile seq_cst cluster buffer(x), 3\n"
    "  r127 = cmpxchg acq_rel acquire wavefront uniform(z), r0, -5\n"
    "  fence release workgroup as(local)\n"
    "  fence seq_cst system as(local, global)\n"
    "  repeat 3 {\n"
    "    if r0 != trip {\n"
    "      dma volatile l, buffer(x)\n"
    "    } else {\n"
    "      r1 = trip\n"
    "    }\n"
    "  }\n"
    "}\n"
    "P1 @ agent 0, wg 0 {\n"
    "  if choice {\n"
    "    barrier\n"
    "  }\n"
    "  r0 = sample z\n"
    "  r1 = bvh z\n"
    "  softwait vmcnt(3)\n"
    "  use r1\n"
    "  store unordered singlethread l, 1\n"
    "}\n"
    "~exists ((0:r0=1 \\/ ~[x]=2) /\\ ~(1:[l]=1 /\\ true) \\/ 1:r9=0)\n";

static const char kernels[] =
    "AMDGPU kernels\n"
    "with format=1\n"
    "{ global a[8] = 3, lane; local t[4]; }\n"
    "\n"
    "P0 @ agent 0, cluster 1, wg 2, lanes 2 {\n"
    "  do {\n"
    "    r0, r1 = cmpxchg weak acquire monotonic agent av(none) lane, 0, lane\n"
    "  } while r1 <= 0\n"
    "  if lane >= r0 {\n"
    "    r2 = r0 - -1\n"
    "    dma async t[lane], uniform(a[r2])\n"
    "  }\n"
    "  asyncmark\n"
    "  wait asyncmark(1)\n"
    "  dma async uniform(a[7]), t[lane]\n"
    "  barrier signal\n"
    "  barrier wait\n"
    "  barrier cluster\n"
    "}\n"
    "P1 @ agent 0, cluster 0, wg 0 {\n"
    "  r0 = load b128 av agent flat(a[4])\n"
    "  repeat 3 {\n"
    "    store b8 volatile t[trip], r3\n"
    "  }\n"
    "  barrier signal 16\n"
    "  dma tensor a[7], t[0]\n"
    "  barrier wait 16\n"
    "  wait loadcnt(0)\n"
    "  atomicrmw fadd monotonic agent a[0], -1.5\n"
    "  atomicrmw fmax monotonic agent a[0], 0x7fc00000\n"
    "  fence release agent av(none) as(global)\n"
    "}\n"
    "exists (0.1:r0=1 /\\ [a[2]]=1 /\\ 1:[t[3]]=0)\n";

static wf_program *read_good(wf_arena *arena, const char *text) {
  wf_error error;
  wf_program *program = wf_read_litmus(arena, "t", text, &error);
  if (!program)
    fail_msg("%s\n%s", error.message, text);
  return program;
}

static const char *printed(wf_arena *arena, const wf_program *program) {
  wf_text text = {.arena = arena};
  wf_print_litmus(&text, program);
  return wf_text_string(&text);
}

static void expect_error(wf_arena *arena, const char *text, const char *words) {
  wf_error error = {"no error"};
  if (wf_read_litmus(arena, "t", text, &error) || !strstr(error.message, words))
    fail_msg("wanted \"%s\", got \"%s\"", words, error.message);
}

static void the_whole_format_prints_as_it_reads(void **arena) {
  wf_arena *other = wf_arena_new();
  wf_program *copy = wf_copy_program(*arena, read_good(other, everything));
  wf_arena_free(other);
  assert_string_equal(printed(*arena, copy), everything);
  assert_string_equal(printed(*arena, read_good(*arena, kernels)), kernels);
  assert_string_equal(copy->description, "Says \"x /\\ y\" and \\n.");
}

static void other_spellings_read_the_same(void **arena) {
  static const char *const pairs[][2] = {
      {"// a\n(* b (* c *) *) /* d */ amdgpu t\n{GLOBAL x,y\nLOCAL l}"
       "p0@AGENT 0,WG 0{R0=LOAD Acquire AGENT x;;STORE y,0x10;};EXISTS 0:R0=1",
       THREAD("r0 = load acquire agent x\nstore y, 16") "exists (0:r0=1)"},
      {THREAD("r0 = load atomic syncscope(\"agent\") relaxed x"),
       THREAD("r0 = load monotonic agent x")},
      {THREAD("fence syncscope(\xe2\x80\x9cone-as\xe2\x80\x9d) release"),
       THREAD("fence release system-one-as")},
      {THREAD("fence acquire syncscope(\"\")"), THREAD("fence acquire")},
      {THREAD("r0 = load x\nif (r0 == 1)\n{\n}\nelse\n{\n}"),
       THREAD("r0 = load x; if r0 = 1 { } else { }")},
      {ARRAYS(1, "r0 = LOAD B32 flat(a)[1]; r1 = r0-r0; r2 = lane-r1; store x, "
                 "1.0f") "exists a[2]=1 /\\ 0.0:r0=0.5",
       ARRAYS(1, "r0 = load flat(a[1]); r1 = r0 - r0; r2 = lane - r1; store x, "
                 "0x3f800000") "exists [a[2]]=1 /\\ 0:r0=0x3f000000"},
      {THREAD("store l, 4294967295") "forall l != 1 && not (x = 1 || false)",
       THREAD("store l, -1") "forall (~[l]=1 /\\ ~([x]=1 \\/ ~true))"},
      {THREAD("store x, 1") "locations [x; 0:r0;] exists x=1",
       THREAD("store x, 1") "exists x=1"},
  };
  for (int i = 0; i < WF_COUNT(pairs); i++)
    assert_string_equal(printed(*arena, read_good(*arena, pairs[i][0])),
                        printed(*arena, read_good(*arena, pairs[i][1])));
}

static void c_and_opencl_become_statements(void **arena) {
  static const char *const pairs[][2] = {
      {C_THREAD("int r1 = atomic_load_explicit(x, memory_order_consume);"),
       "  r1 = load acquire system x\n}"},
      {C_THREAD("atomic_fetch_or(x, *y); int r0 = 1;"),
       "  r1 = load y\n  atomicrmw or seq_cst system x, r1\n  r0 = 1\n}"},
      {C_THREAD("int t = *y; if (!t) *y = 1; else if (2 == t) {}"),
       "  if r0 = 0 {\n    store y, 1\n  } else {\n    if r0 = 2 {\n"},
      {C_THREAD("int ok = atomic_compare_exchange_strong(x, y, 5);"),
       "  r1 = load y\n  r2 = cmpxchg seq_cst seq_cst system x, r1, 5\n"
       "  if r2 = r1 {\n    r0 = 1\n  } else {\n    store y, r2\n    r0 = 0\n"},
      {C_THREAD("atomic_thread_fence(memory_order_relaxed);"), "wg 0 {\n}"},
      {"C t\nCycle=Rfe PodRR\n{ int x = 3; [y] = 4; }\nP0() {}\n"
       "P1(int *x) { int r0; int a = *x; }\nexists (1:a=3)",
       "x = 3, y = 4; }\n\nP0 @ agent 0, wg 0 {\n}\nP1 @ agent 1, wg 0 {\n"
       "  r1 = load x\n}\nexists (1:r1=3)"},
      {OPENCL_THREAD("atomic_store_explicit(x, 1, memory_order_release);"
                     "*y = 1; atomic_store(x, 2);"),
       "release agent-one-as x, 1\n  store volatile y, 1\n"
       "  store seq_cst agent x, 2"},
      {C_THREAD("while (atomic_load(x) == 0) {}"),
       "  do {\n    r0 = load seq_cst system x\n  } while r0 = 0\n"},
      {OPENCL_THREAD("B0: barrier(CLK_LOCAL_MEM_FENCE);"),
       "  fence release workgroup as(local)\n  barrier\n"
       "  fence acquire workgroup as(local)\n"},
  };
  for (int i = 0; i < WF_COUNT(pairs); i++) {
    const char *text = printed(*arena, read_good(*arena, pairs[i][0]));
    if (!strstr(text, pairs[i][1]))
      fail_msg("wanted\n%s\nin\n%s", pairs[i][1], text);
    read_good(*arena, text);
  }
}

static void bad_input_gets_its_place_and_cause(void **arena) {
  static const char *const cases[][2] = {
      {"", "t:1:1: error: expected a litmus header"},
      {"AMDGUP t", "did you mean 'AMDGPU'?"},
      {"AMDGPU\n{}", "needs the test's name"},
      {"AMDGPU t\n\"open\n", "t:2:1: error: this quote is not closed"},
      {"AMDGPU t (* open", "t:1:10: error: this comment is never closed"},
      {"AMDGPU t\nwith format=2 new=1", "format 2, and this wavefence reads"},
      {"AMDGPU t\nwith form=cal", "did you mean 'call'?"},
      {"AMDGPU t\nwith llc=\"llc-22\"", "expected format, llc-args or form"},
      {"AMDGPU t\n{ global x, x }", "t:2:13: error: 'x' is declared twice"},
      {HEAD, "expected thread P0"},
      {THREAD("") "P2 @ agent 0, wg 0 {}", "expected thread P1, found 'P2'"},
      {HEAD "P0 @ agent 0, wg 0 {", "found the end of the file"},
      {THREAD("stor x, 1"), "t:4:1: error: expected a statement or '}', found "
                            "'stor'; did you mean 'store'?"},
      {THREAD("r0 = load aquire agent x"), "t:4:11: error: expected an order"},
      {THREAD("fence release workgrup"), "did you mean 'workgroup'?"},
      {THREAD("fence release syncscope(\"agnet\")"), "did you mean 'agent'?"},
      {THREAD("store bufer(x), 1"), "did you mean 'buffer'?"},
      {THREAD("store w, 1"), "expected a declared location, found 'w'"},
      {THREAD("store x\nbarrier"), "t:4:7: error: expected ',' and a value"},
      {THREAD("store x, 1 2"), "expected the end of the statement"},
      {THREAD("store x, 4294967296"), "does not fit in 32 bits"},
      {THREAD("store x, 1x"), "expected a number, found '1x'"},
      {THREAD("store agent x, 1"), "'agent' needs an ordering"},
      {THREAD("store x, trip"), "only inside a repeat"},
      {THREAD("store x, r3"), "t:4: error: P0 never assigns r3"},
      {THREAD("load x"), "load needs a register"},
      {THREAD("r0 = store x, 1"), "store gives no value"},
      {THREAD("r0 = load release x"), "load cannot be release"},
      {THREAD("store acq_rel x, 1"), "store cannot be acq_rel"},
      {THREAD("atomicrmw add unordered x, 1"), "cannot be unordered"},
      {THREAD("atomicrmw add x, 1"), "atomicrmw needs an ordering"},
      {THREAD("cmpxchg acquire x, 0, 1"), "failure of a cmpxchg needs"},
      {THREAD("cmpxchg seq_cst release x, 0, 1"), "cannot be release"},
      {THREAD("fence monotonic"), "fence cannot be monotonic"},
      {THREAD("fence release acquire"), "one ordering too many"},
      {THREAD("store release as(local) x, 1"), "only a fence takes as"},
      {THREAD("store buffer(l), 1"), "'l' is local"},
      {THREAD("dma x, y"), "'x' is global"},
      {THREAD("dma l, flat(x)"), "cannot read through a flat pointer"},
      {THREAD("r0 = sample l"), "'l' is local"},
      {THREAD("repeat 0 {}"), "from 1 trip"},
      {THREAD("repeat 2 {} else {}"), "this else has no if"},
      {THREAD("") "exists 1:r0=0", "there is no thread P1"},
      {THREAD("") "exist x=0", "did you mean 'exists'?"},
      {THREAD("") "exists x=0 y=0", "expected the end of the test"},
      {THREAD("store l, 1") "P1 @ agent 0, wg 1 { store l, 1 } exists l=1",
       "several workgroups"},
      {C_THREAD("for (;;) {}"), "t:4:1: error: unsupported: a for loop"},
      {C_THREAD("*y = *y / 2;"), "unsupported: a division"},
      {C_THREAD("*y = *y << 2;"), "unsupported: a shift"},
      {C_THREAD("*y = *y * *y;"), "unsupported: a product of two"},
      {C_THREAD("y[1] = 0;"), "unsupported: an offset from what is no array"},
      {C_THREAD("atomic_stor(x, 1);"), "did you mean 'atomic_store'?"},
      {C_THREAD("*y = t;"), "expected a declared variable"},
      {"C t\n{ int x[2] = {1}; }", "unsupported: an array whose words"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++)
    expect_error(*arena, cases[i][0], cases[i][1]);
}

static void what_the_models_cannot_mean_is_refused(void **arena) {
  static const char *const cases[][2] = {
      {THREAD("do { r0 = load x }"), "expected 'while'"},
      {THREAD("do { } while choice"), "expected a register or lane"},
      {THREAD("r0 = 1; if r0 ~ 1 {}"), "expected '=', '!=', '<'"},
      {THREAD("store x[0], 1"), "t:4:8: error: 'x' is one word"},
      {THREAD("store x, 1.0e99"), "does not fit in a float"},
      {THREAD("atomicrmw add b64 monotonic x, 1"),
       "t:4: error: atomicrmw takes no width"},
      {THREAD("store b64 x, 1"), "passes the end of 'x'"},
      {THREAD("store weak x, 1"), "only a cmpxchg can be weak"},
      {THREAD("r0, r1 = load x"), "only a cmpxchg assigns two"},
      {THREAD("r0, r0 = cmpxchg seq_cst seq_cst x, 0, 1"), "a register each"},
      {THREAD("store av(none) x, 1"), "only an atomic or a fence"},
      {THREAD("store av release x, 1"), "with no ordering takes av"},
      {THREAD("store av l, 1"), "av is for global memory"},
      {THREAD("dma async l, l"), "writes a global, but 'l' is local"},
      {THREAD("dma async flat(l), x"), "a local's plain name"},
      {THREAD("r0 = 0; do { barrier } while r0 != 0"),
       "cannot be in a spin loop"},
      {THREAD("barrier wait"), "t:4: error: 'barrier wait' would never end"},
      {THREAD("if choice { barrier signal }; barrier wait"), "would never end"},
      {THREAD("barrier signal 0"), "numbered from 1"},
      {THREAD("barrier signal 17"), "past the limit of 16"},
      {THREAD("barrier signal 1; barrier signal 2; barrier wait 1"),
       "would never end"},
      {THREAD("r0 = load x; if r0 = 0 { dma tensor l, x }"), "ignores EXEC"},
      {ARRAYS(1, "r0 = 1; dma tensor t[r0], x"), "its indices are numbers"},
      {THREAD("repeat 2 { barrier signal }"), "may follow a 'barrier signal'"},
      {THREAD("store b8 x, 1") "P1 @ agent 0, wg 1 { store x, 1 }",
       "t:4: error: several threads or lanes write"},
      {THREAD("") "P1 @ agent 0, cluster 1, wg 0 { barrier }",
       "one workgroup but in two clusters"},
      {ARRAYS(1, "store a, 1"), "'a' is an array"},
      {ARRAYS(1, "store a[4], 1"), "a[4] is outside the array's 4 words"},
      {ARRAYS(1, "repeat 4 { store a[trip], 1 }"), "'trip' reaches 4"},
      {ARRAYS(3, "store t[lane], 1"), "'lane' reaches 2"},
      {ARRAYS(1, "store b64 a[1], 1"), "a multiple of 2"},
      {ARRAYS(1, "store b128 release a[0], 1"), "an atomic is at most b64"},
      {ARRAYS(1, "r125 = load b128 a[0]"), "r128 is past the limit"},
      {ARRAYS(1, "r0 = sample a[0]"), "'a' is an array"},
      {ARRAYS(1, "") "exists a[4]=0", "past the array's 4 words"},
      {ARRAYS(2, "") "exists 0.2:r0=0", "P0 has no lane 2"},
      {ARRAYS(5, ""), "past the limit of 4"},
      {ARRAYS(2, "dma t[0], x"), "an array's [lane]"},
      {ARRAYS(2, "store b8 x, 1; store x, 1"), "at one width"},
      {ARRAYS(2, "r0 = 0; r1 = 0; repeat 2 { if r1 = 0 { barrier }; r1 = r0; "
                 "r0 = lane }"),
       "is for a whole wave"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++)
    expect_error(*arena, cases[i][0], cases[i][1]);
}

static void input_past_a_limit_is_refused(void **arena) {
  static const struct {
    const char *before, *repeated; // which may take its index
    int count;
    const char *after, *limit;
  } cases[] = {
      {HEAD, "P%d @ agent 0, wg 0 {}", 33, "", "limit of 32 threads"},
      {"AMDGPU t {", "global x%d;", 65, "}", "limit of 64 locations"},
      {HEAD "P0 @ agent 0, wg 0 {", "barrier;", 513, "}", "limit of 512"},
      {HEAD "P0 @ agent 0, wg 0 {", "r%d = 0;", 129, "}", "limit of 128"},
      {HEAD "P0 @ agent 0, wg 0 {", "if choice {", 99999, "", "limit of 8"},
      {HEAD "P0 @ agent 0, wg 0 {", "if choice {}", 9, "}", "limit of 8"},
      {HEAD "P0 @ agent 0, wg 0 {", "repeat 65 {", 1, "}}", "limit of 64"},
      {HEAD "P0 @ agent 0, wg 0 {", "repeat 64 {", 8, "}}}}}}}}}", "of 4096"},
      {THREAD("") "exists", "(", 99999, "", "limit of 200"},
      {THREAD("") "exists", " x=1 /\\", 9999, " x=1", "limit of 16384"},
      {"AMDGPU ", "n", 201, "", "limit of 200 bytes"},
      {"C t {} P0() { int a = ", "(", 99999, "", "limit of 64"},
      {"C t {} P0() {", "if (1) ", 99999, "", "limit of 8"},
  };
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_text text = {.arena = *arena};
    wf_append(&text, cases[i].before);
    for (int j = 0; j < cases[i].count; j++)
      wf_appendf(&text, cases[i].repeated, j);
    wf_append(&text, cases[i].after);
    expect_error(*arena, text.data, cases[i].limit);
  }
}

static void every_cut_of_a_test_is_read_or_refused(void **arena) {
  const char *const tests[] = {everything, kernels};
  for (int i = 0; i < WF_COUNT(tests); i++)
    for (size_t length = 0; length <= strlen(tests[i]); length++) {
      wf_error error = {""};
      const char *text = wf_copy_text(*arena, tests[i], length);
      if (!wf_read_litmus(*arena, "t", text, &error))
        assert_true(wf_starts_with(error.message, "t:"));
    }
}

static void the_hash_sees_meaning_and_not_names(void **arena) {
  static const char *const different[] = {
      THREAD("store x, 1"),
      THREAD("store x, 2"),
      THREAD("store y, 1"),
      THREAD("store flat(x), 1"),
      THREAD("store volatile x, 1"),
      THREAD("store release x, 1"),
      THREAD("store release one-as x, 1"),
      THREAD("store release agent x, 1"),
      THREAD("r0 = load x"),
      THREAD("r1 = load x"),
      THREAD("r0 = sample x"),
      THREAD("repeat 2 {}"),
      THREAD("repeat 3 {}"),
      THREAD("store x, 1") "P1 @ agent 0, wg 0 {}",
      THREAD("store x, 1") "P1 @ agent 0, wg 1 {}",
      THREAD("") "P1 @ agent 0, wg 0 { store x, 1 }"};
  uint64_t hashes[WF_COUNT(different)];
  for (int i = 0; i < WF_COUNT(different); i++) {
    hashes[i] = wf_hash_program(read_good(*arena, different[i]));
    for (int j = 0; j < i; j++)
      assert_true(hashes[i] != hashes[j]);
  }
  const char renamed[] = "AMDGPU u \"d\" { global a, b; local c }"
                         "P0 @ agent 0, wg 0 { store a, 1 } exists a=1";
  assert_true(wf_hash_program(read_good(*arena, renamed)) == hashes[0]);
}

int main(void) {
  wf_arena *arena = wf_arena_new();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(the_whole_format_prints_as_it_reads, arena),
      cmocka_unit_test_prestate(other_spellings_read_the_same, arena),
      cmocka_unit_test_prestate(c_and_opencl_become_statements, arena),
      cmocka_unit_test_prestate(bad_input_gets_its_place_and_cause, arena),
      cmocka_unit_test_prestate(what_the_models_cannot_mean_is_refused, arena),
      cmocka_unit_test_prestate(input_past_a_limit_is_refused, arena),
      cmocka_unit_test_prestate(every_cut_of_a_test_is_read_or_refused, arena),
      cmocka_unit_test_prestate(the_hash_sees_meaning_and_not_names, arena),
  };
  int failures = cmocka_run_group_tests(tests, NULL, NULL);
  wf_arena_free(arena);
  return failures;
}
