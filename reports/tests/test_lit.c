// Whatever one instruction is deleted from llc's code or weakened in it, the
// lit test for the edit that restores it fails on that code and passes on llc's
// own.
#include "../../engine/tests/fixture.h"

#include "base/process.h"
#include "pipeline/backend.h"
#include "program/litmus.h"
#include "reports/code.h"
#include "reports/lit.h"

#include <stdio.h>
#include <string.h>

typedef struct bench {
  wf_arena *arena;
  const char *test_path;
  wf_finding sound; // with llc's own code
  int mutants;
} bench;

static int file_check(const bench *state, const wf_code *threads) {
  wf_text assembly = {.arena = state->arena};
  wf_print_assembly(&assembly, &state->sound.target, threads,
                    state->sound.program->threads.count);
  const char *argv[] = {"FileCheck-22", state->test_path, NULL};
  wf_process_result result;
  wf_error error;
  assert_true(
      wf_run_process(state->arena, argv, assembly.data, 60, &result, &error));
  assert_int_equal(result.end, WF_PROCESS_EXITED);
  return result.code;
}

// With no `weaker` instruction, the one at `place` is deleted.
static void try_mutant(bench *state, wf_place place,
                       const wf_instruction *weaker) {
  wf_arena *arena = state->arena;
  wf_finding finding = state->sound;
  wf_code *threads =
      WF_COPY(arena, finding.threads, finding.program->threads.count);
  threads[place.thread] = wf_copy_code(arena, &threads[place.thread]);
  wf_instructions *list =
      &threads[place.thread].functions[place.function].instructions;
  wf_instruction *at = &list->items[place.instruction];
  wf_fault fault = {
      .signature = "", .summary = "RUN: CHECK: x", .place = place};
  *WF_PUSH(arena, &fault.repair) =
      (wf_edit){weaker ? WF_EDIT_REPLACE : WF_EDIT_INSERT_BEFORE, place, *at};
  if (weaker)
    *at = *weaker;
  else
    memmove(at, at + 1,
            (size_t)(--list->count - place.instruction) * sizeof *at);

  wf_verdict verdict = {0};
  finding.threads = threads;
  finding.verdict = &verdict;
  finding.fault = &fault;
  wf_record record = wf_record_finding(arena, &finding);
  wf_text test = {.arena = arena};
  wf_print_lit_test(&test, &finding, &record);
  assert_null(strstr(strchr(test.data, '\n'), "RUN:"));
  wf_error error;
  assert_true(wf_write_text(state->test_path, test.data, &error));
  if (file_check(state, threads) != 1 ||
      file_check(state, state->sound.threads) != 0)
    fail_msg("%s\n%s", record.repair.items[0], test.data);
  state->mutants++;
}

static void try_instruction(bench *state, wf_place place) {
  wf_instruction weaker = *wf_found_instruction(&state->sound, place);
  const wf_opcode *opcode = weaker.opcode;
  if (opcode->unit == WF_UNIT_WAIT || opcode->verb == WF_VERB_CACHE)
    try_mutant(state, place, NULL);
  if (opcode->unit == WF_UNIT_WAIT)
    for (int c = 0; c < WF_COUNTER_COUNT; c++)
      weaker.wait.count[c]++;
  else if (weaker.scope)
    weaker.scope--;
  else if (weaker.bits & ~(uint32_t)(WF_BIT_OFFEN | WF_BIT_LDS))
    weaker.bits &= weaker.bits - 1;
  else
    return;
  try_mutant(state, place, &weaker);
}

static void try_program(bench *state, const char *name, const char *mcpu,
                        unsigned form) {
  wf_arena *arena = state->arena;
  wf_error error;
  wf_program *program = wf_read_litmus_file(
      arena, wf_format(arena, "corpus/litmus/%s.litmus", name), &error);
  assert_non_null(program);
  program->form = form;
  wf_finding *sound = &state->sound;
  *sound = (wf_finding){.program = program};
  assert_true(wf_parse_target(mcpu, &sound->target, &error));
  wf_backend *backend =
      wf_new_backend(&(wf_backend_options){.llc = "llc-22"}, &error);
  assert_non_null(backend);
  sound->threads =
      wf_lower_one(backend, arena, &sound->target, program).threads;
  assert_non_null(sound->threads);
  sound->origin = wf_backend_origin(backend, arena, &sound->target, program);
  for (int t = 0; t < program->threads.count; t++)
    for (int f = 0; f < sound->threads[t].count; f++)
      for (wf_place place = {t, f, 0}; wf_found_instruction(sound, place);
           place.instruction++)
        try_instruction(state, place);
  wf_free_backend(backend);
}

static void checks_tell_each_mutant_from_its_repair(void **unused) {
  (void)unused;
  wf_error error;
  bench state = {.arena = wf_arena_new()};
  const char *folder = wf_make_temporary_folder(state.arena, &error);
  assert_non_null(folder);
  state.test_path = wf_format(state.arena, "%s/repro.ll", folder);
  try_program(&state, "message-passing", "gfx1030", 0);
  try_program(&state, "message-passing", "gfx942", WF_FORM_CALL);
  try_program(&state, "system-writeback-not-awaited", "gfx1200", 0);
  try_program(&state, "release-in-loop", "gfx900", 0);
  try_program(&state, "dma-then-barrier", "gfx90a", 0);
  assert_in_range(state.mutants, 60, 1000);
  wf_remove_tree(folder);
  wf_arena_free(state.arena);
}

int main(void) {
  if (lacks_program("llc-22") || lacks_program("FileCheck-22"))
    return SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(checks_tell_each_mutant_from_its_repair)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
