// libFuzzer's target for the readers, chosen by --reader=litmus, assembly or
// yaml. What a reader accepts is also printed and read again, or put to use.
#include "isa/assembly.h"
#include "lower/engine.h"
#include "program/litmus.h"
#include "reduce/known.h"
#include "waits/waits.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_litmus(wf_arena *arena, const char *text) {
  wf_error error;
  const wf_program *program = wf_read_litmus(arena, "input", text, &error);
  if (!program)
    return;
  wf_text printed = {.arena = arena};
  wf_print_litmus(&printed, program);
  const wf_program *again =
      wf_read_litmus(arena, "printed", printed.data, &error);
  if (!again)
    fprintf(stderr, "%s%s\n", printed.data, error.message);
  assert(again && wf_hash_program(again) == wf_hash_program(program));
}

static void read_assembly(wf_arena *arena, const char *text) {
  wf_target target =
      wf_family_target((wf_family)(strlen(text) % WF_FAMILY_COUNT));
  wf_module module = {0};
  wf_error error;
  if (!wf_read_assembly(arena, "input", text, NULL, &module, &error) &&
      !wf_read_assembly(arena, "input", text, &target, &module, &error))
    return;
  for (int i = 0; i < module.functions.count; i++) {
    wf_text printed = {.arena = arena};
    wf_code code = {&module.functions.items[i], 1};
    wf_print_assembly(&printed, &module.target, &code, 1);
    wf_wait_report report = {0};
    wf_check_waits(arena, WF_DEFAULT_DEVICE(&module.target), code.functions,
                   &report);
  }
}

static void read_yaml(wf_arena *arena, const char *text) {
  static const char sample[] = "AMDGPU sample { global x; local y; }\n"
                               "P0 @ agent 0, wg 0 {\n"
                               "  dma y, x\n"
                               "  fence acq_rel workgroup\n"
                               "  r0 = load acquire agent x\n"
                               "  store release system flat(x), r0\n"
                               "}\n";
  wf_error error;
  wf_known known = {0};
  wf_parse_known(arena, "input", text, &known, &error);
  const wf_design *design = wf_read_design(arena, "input", text, &error);
  if (!design)
    return;
  const wf_program *program = wf_read_litmus(arena, "sample", sample, &error);
  assert(program);
  wf_target target = wf_family_target(WF_GFX942);
  wf_code code;
  wf_engine_lower(wf_new_engine(arena, design, &target), arena, program, 0,
                  &code, &error);
}

static const struct {
  const char *option;
  void (*read)(wf_arena *arena, const char *text);
} readers[] = {{"--reader=litmus", read_litmus},
               {"--reader=assembly", read_assembly},
               {"--reader=yaml", read_yaml}};

static int chosen = -1;

// libFuzzer leaves alone the options that start with two dashes.
int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  for (int i = 1; i < *argc; i++)
    for (int reader = 0; reader < WF_COUNT(readers); reader++)
      if (strcmp((*argv)[i], readers[reader].option) == 0)
        chosen = reader;
  if (chosen < 0) {
    fputs("give --reader=litmus, --reader=assembly or --reader=yaml\n", stderr);
    exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  wf_arena *arena = wf_arena_new();
  wf_error error;
  const char *text = wf_clean_text(arena, "input", data, size, &error);
  if (text)
    readers[chosen].read(arena, text);
  wf_arena_free(arena);
  return 0;
}
