// What many cmocka tests start from: an arena as the group's state, and inputs
// that must parse.
#ifndef WF_TESTS_FIXTURE_H
#define WF_TESTS_FIXTURE_H

#include "base/process.h"
#include "base/text.h"
#include "program/litmus.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

enum { SKIPPED = 77 }; // as ctest reads an exit code

static inline bool lacks_program(const char *name) {
  bool lacks = !wf_program_exists(name);
  if (lacks)
    printf("skipped: %s is absent\n", name);
  return lacks;
}

static inline int open_arena(void **state) {
  *state = wf_arena_new();
  return 0;
}

static inline int close_arena(void **state) {
  wf_arena_free(*state);
  return 0;
}

static inline wf_target target_named(const char *name) {
  wf_target target;
  wf_error error;
  if (!wf_parse_target(name, &target, &error))
    fail_msg("%s", error.message);
  return target;
}

// One thread, with the globals x, y and z and the locals s and t.
static inline wf_program *thread_of(wf_arena *arena, const char *statements) {
  wf_error error;
  wf_program *program =
      wf_read_litmus(arena, "test",
                     wf_format(arena,
                               "AMDGPU test\n{ global x, y, z; local s, t; }\n"
                               "P0 @ agent 0, wg 0 {\n%s\n}\n",
                               statements),
                     &error);
  if (!program)
    fail_msg("%s", error.message);
  return program;
}

#define assert_holds(text, part)                                               \
  do {                                                                         \
    const char *whole_text = (text);                                           \
    if (!whole_text || !strstr(whole_text, part))                              \
      fail_msg("'%s' is not in: %s", part, whole_text ? whole_text : "NULL");  \
  } while (0)

#endif
