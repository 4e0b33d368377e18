#include "oracles/tests/edited_code.h"

#include "pipeline/backend.h"

static const char *replace_all(wf_arena *arena, const char *text,
                               const char *from, const char *to) {
  wf_text result = {.arena = arena};
  assert_non_null(strstr(text, from));
  for (const char *hit; (hit = strstr(text, from)); text = hit + strlen(from)) {
    wf_append_bytes(&result, text, (size_t)(hit - text));
    wf_append(&result, to);
  }
  wf_append(&result, text);
  return result.data;
}

wf_verdict judge_edited(wf_arena *arena, edited_code t, wf_depth depth) {
  wf_error error;
  wf_target target;
  assert_true(wf_parse_target(t.target, &target, &error));
  const wf_program *program = wf_read_litmus(arena, "test", t.litmus, &error);
  assert_non_null(program);
  wf_backend *backend =
      wf_new_backend(&(wf_backend_options){.design = t.design}, &error);
  wf_lowered lowered = wf_lower_one(backend, arena, &target, program);
  assert_int_equal(lowered.status, WF_LOWERED);
  wf_text text = {.arena = arena};
  wf_print_assembly(&text, &target, lowered.threads, program->threads.count);
  wf_free_backend(backend);

  wf_module module;
  assert_true(wf_read_assembly(
      arena, "test",
      t.from ? replace_all(arena, text.data, t.from, t.to) : text.data, &target,
      &module, &error));
  wf_code threads[WF_MAX_THREADS];
  for (int i = 0; i < program->threads.count; i++)
    assert_true(wf_extract_code(arena, &module, wf_format(arena, "P%d", i),
                                &threads[i]));
  wf_judge_options options = {.dropped_axioms = t.dropped_axioms};
  assert_true(wf_parse_assumptions(t.assume ? t.assume : "",
                                   &options.assumptions, &error));
  wf_judge *judge = wf_new_judge(&options);
  wf_verdict verdict =
      wf_judge_program(judge, arena, program, &target, threads, depth);
  wf_free_judge(judge);
  assert_false(verdict.own_bug);
  return verdict;
}
