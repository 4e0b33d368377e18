// Lowering batches with llc, and with scripts that misbehave in its place.
#include "../../engine/tests/fixture.h"

#include "base/clock.h"
#include "base/process.h"
#include "generate/generate.h"
#include "pipeline/backend.h"
#include "pipeline/kernel_cache.h"
#include <stdio.h>
#include <sys/stat.h>

enum { BATCH = 12, BAD = 7 };

typedef struct batch {
  const wf_program *programs[BATCH];
  wf_lowered results[BATCH];
  wf_backend_counters counters;
} batch;

static wf_backend *open_backend(wf_backend_options options) {
  wf_error error;
  wf_backend *backend = wf_new_backend(&options, &error);
  if (!backend)
    fail_msg("%s", error.message);
  return backend;
}

// Lowers stores of 1 to BATCH with llc-22 behind a script, which runs `action`
// first if the IR holds `trigger`.
static batch lower_with_script(wf_arena *arena, const char *trigger,
                               const char *action, double seconds) {
  wf_error error;
  const char *folder = wf_make_temporary_folder(arena, &error);
  const char *path = wf_format(arena, "%s/llc", folder);
  assert_true(wf_write_text(
      path,
      wf_format(
          arena,
          "#!/bin/bash\n[[ $1 = --version ]] && exec echo LLVM version 22.1\n"
          "ir=$(cat)\nif [[ $ir = *'%s'* ]]; then %s; fi\n"
          "exec llc-22 \"$@\" <<<\"$ir\"\n",
          trigger, action),
      &error));
  assert_int_equal(chmod(path, 0700), 0);
  batch work;
  for (int i = 0; i < BATCH; i++)
    work.programs[i] = thread_of(arena, wf_format(arena, "store x, %d", i));
  wf_backend *backend =
      open_backend((wf_backend_options){.llc = path, .llc_seconds = seconds});
  wf_target target = target_named("gfx942");
  wf_lower_batch(backend, arena, &target, work.programs, BATCH, work.results);
  work.counters = wf_count_backend(backend);
  wf_free_backend(backend);
  wf_remove_tree(folder);
  return work;
}

static void one_bad_kernel_does_not_take_its_batch_along(void **state) {
  static const struct {
    const char *action;
    unsigned status;
    const char *reason;
    double seconds;
  } rows[] = {
      {"kill -KILL $$", WF_LOWER_CRASHED, "crashed (signal 9)", 0},
      {"echo \"LLVM ERROR: no, in function kernel7\" >&2; exit 1",
       WF_LOWER_CRASHED, "failed (exit code 1): LLVM ERROR: no", 0},
      {"echo 'error: lost by a pipe' >&2", WF_LOWER_CRASHED, "lost by a pipe",
       0},
      {"echo hello; exit", WF_LOWER_UNREADABLE, "printed", 0},
      {"exit", WF_LOWER_UNREADABLE, "printed nothing", 0},
      {"printf 'a\\0b'; exit", WF_LOWER_UNREADABLE, "binary", 0},
      {"llc-22 \"$@\" <<<\"$ir\" | sed '/s_endpgm/,$d'; exit",
       WF_LOWER_UNREADABLE, "printed", 0},
      {"sleep 600", WF_LOWER_HUNG, "hung", 2},
  };
  for (int row = 0; row < WF_COUNT(rows); row++) {
    batch work = lower_with_script(*state, "store i32 7,", rows[row].action,
                                   rows[row].seconds);
    for (int i = 0; i < BATCH; i++)
      assert_int_equal(work.results[i].status,
                       i == BAD ? rows[row].status : WF_LOWERED);
    assert_holds(work.results[BAD].reason, rows[row].reason);
  }
}

static void an_llc_that_never_works_is_not_run_for_each_kernel(void **state) {
  batch work = lower_with_script(*state, "define", "exit 1", 0);
  for (int i = 0; i < BATCH; i++)
    assert_int_equal(work.results[i].status, WF_LOWER_CRASHED);
  assert_int_equal(work.counters.llc.runs, 2);
}

static void what_a_release_lacks_is_unsupported(void **state) {
  batch work =
      lower_with_script(*state, "define", "set -- \"$@\" -mcpu=gfx9999", 0);
  assert_int_equal(work.results[0].status, WF_LOWER_UNSUPPORTED);
  assert_holds(work.results[0].reason, "not a recognized processor");
  work = lower_with_script(
      *state, "define",
      "llc-22 \"$@\" <<<\"$ir\" | sed 's/s_endpgm/s_add_u32 s0, s0, "
      "llvm.amdgcn.new@gotpcrel32@lo+4\\n&/'; exit",
      0);
  assert_int_equal(work.results[0].status, WF_LOWER_UNSUPPORTED);
  assert_holds(work.results[0].reason, "has no llvm.amdgcn.new");
}

static void a_thread_is_compiled_once_for_each_target_and_flags(void **state) {
  wf_program *slow = thread_of(*state, "store x, 1");
  slow->llc_args = "-O0";
  const wf_program *programs[] = {thread_of(*state, "store x, 1"),
                                  thread_of(*state, "store y, 1"), slow};
  wf_target first = target_named("gfx1030"),
            second = target_named("gfx1030+cumode");
  for (int reuse = 0; reuse < 2; reuse++) {
    wf_backend *backend = open_backend(
        (wf_backend_options){.llc = "llc-22", .no_thread_reuse = !reuse});
    wf_lowered results[2][3];
    wf_lower_batch(backend, *state, &first, programs, 3, results[0]);
    wf_lower_batch(backend, *state, &second, programs, 3, results[1]);
    wf_lowered again = wf_lower_one(backend, *state, &first, programs[1]);
    assert_int_equal(wf_count_backend(backend).threads, 7);
    assert_int_equal(wf_count_backend(backend).llc.kernels, reuse ? 4 : 7);
    wf_free_backend(backend);
    assert_string_equal(again.threads->functions[0].name, "P0");
    assert_true(wf_hash_code(again.threads) ==
                wf_hash_code(results[0][0].threads));
    assert_true(wf_hash_code(again.threads) !=
                wf_hash_code(results[0][2].threads));
  }
}

static void running_out_of_time_is_not_remembered(void **state) {
  wf_backend *backend = open_backend((wf_backend_options){.llc = "llc-22"});
  const wf_program *program = thread_of(*state, "store x, 1");
  wf_target target = target_named("gfx900");
  wf_set_backend_deadline(backend, wf_wall_seconds());
  assert_int_equal(wf_lower_one(backend, *state, &target, program).status,
                   WF_LOWER_OUT_OF_TIME);
  wf_set_backend_deadline(backend, 0);
  assert_int_equal(wf_lower_one(backend, *state, &target, program).status,
                   WF_LOWERED);
  wf_free_backend(backend);
}

// What a search finds in a batch must be there when `check` replays it.
static void a_kernel_s_code_does_not_depend_on_its_batch(void **state) {
  static const char *const compilers[] = {"llc-16", "llc-19", "llc-22"};
  wf_target target = target_named("gfx1030");
  wf_random random = {3};
  for (int c = 0; c < WF_COUNT(compilers); c++) {
    if (!wf_program_exists(compilers[c]))
      continue;
    wf_backend *backend = open_backend(
        (wf_backend_options){.llc = compilers[c], .no_thread_reuse = true});
    batch work;
    for (int i = 0; i < BATCH; i++) {
      wf_swarm swarm = wf_pick_swarm(&random, &target, true);
      swarm.llc_args = NULL;
      wf_program *program = wf_generate(*state, &random, &swarm);
      program->form = (unsigned)wf_random_below(&random, 1 << WF_FORM_COUNT);
      work.programs[i] = program;
    }
    wf_lower_batch(backend, *state, &target, work.programs, BATCH,
                   work.results);
    int lowered = 0;
    for (int i = 0; i < BATCH; i++) {
      wf_lowered alone =
          wf_lower_one(backend, *state, &target, work.programs[i]);
      assert_int_equal(alone.status, work.results[i].status);
      lowered += alone.status == WF_LOWERED;
      for (int t = 0;
           alone.status == WF_LOWERED && t < work.programs[i]->threads.count;
           t++)
        assert_true(wf_hash_code(&alone.threads[t]) ==
                    wf_hash_code(&work.results[i].threads[t]));
    }
    assert_true(lowered >= BATCH / 3);
    wf_free_backend(backend);
  }
}

static void the_cache_drops_what_is_not_asked_for(void **state) {
  wf_kernel_cache *cache = wf_new_kernel_cache(1 << 20);
  const wf_llc_kernel kernel = {.status = WF_LLC_CRASHED,
                                .reason = wf_format(*state, "%1000s", "")};
  for (uint64_t key = 0; key < 5000; key++) {
    wf_keep_kernel(cache, key, &kernel);
    assert_non_null(wf_find_kernel(cache, 0));
  }
  assert_null(wf_find_kernel(cache, 1));
  assert_string_equal(wf_find_kernel(cache, 4999)->reason, kernel.reason);
  wf_free_kernel_cache(cache);
}

int main(void) {
  if (lacks_program("llc-22"))
    return SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_bad_kernel_does_not_take_its_batch_along),
      cmocka_unit_test(an_llc_that_never_works_is_not_run_for_each_kernel),
      cmocka_unit_test(what_a_release_lacks_is_unsupported),
      cmocka_unit_test(a_thread_is_compiled_once_for_each_target_and_flags),
      cmocka_unit_test(running_out_of_time_is_not_remembered),
      cmocka_unit_test(a_kernel_s_code_does_not_depend_on_its_batch),
      cmocka_unit_test(the_cache_drops_what_is_not_asked_for),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
