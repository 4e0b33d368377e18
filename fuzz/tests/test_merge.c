// A kernel means the same in a module of many as it does alone.
#include "../../engine/tests/fixture.h"

#include "kernels/merge.h"

#include <string.h>

static wf_kernel_text machine_kernel(wf_arena *arena, const char *body) {
  return (wf_kernel_text){
      true,
      wf_format(arena,
                "--- |\n  define void @test() { ret void }\n...\n---\n"
                "name: test\nbody: |\n  bb.0:\n    %s\n...\n",
                body),
      ""};
}

// LLVM numbers the scopes that a text names from 2, and then its own: agent,
// workgroup and the rest.
static void a_fence_keeps_its_scope(void **state) {
  wf_arena *arena = *state;
  wf_kernel_text names_one = machine_kernel(
      arena, "ATOMIC_FENCE 4, 2\n    DS_WRITE_B32 $vgpr0, $vgpr0, 0, 0 :: "
             "(store syncscope(\"wavefront\") monotonic (s32))");
  wf_kernel_text names_none = machine_kernel(arena, "ATOMIC_FENCE 5, 3");
  const wf_kernel_text *both[] = {&names_none, &names_one};
  const char *text = wf_merge_kernels(arena, both, 2, 22).text;
  assert_non_null(strstr(text, "ATOMIC_FENCE 5, 4\n"));
  assert_non_null(strstr(text, "ATOMIC_FENCE 4, 2\n"));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_fence_keeps_its_scope)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
