// Finding the instructions in IR as people write it.
#include "fixture.h"
#include "ir/lines.h"

static void an_instruction_may_span_lines(void **state) {
  static const char text[] = "define { i32 } @\"f {\"( ; define\n"
                             "    ptr %p) #0 {\n"
                             "\"a label\":\n"
                             "  %x = call i32 asm sideeffect\n"
                             "    \"s_nop 0\n"
                             "     store ; }\", \"=s\"()\n"
                             "  store atomic i32 %x, ptr\n"
                             "    %p\n"
                             "    release, align 4\n"
                             "  switch i32 %x, label %end [\n"
                             "    i32 0, label %end ]\n"
                             "end: %y =\n"
                             "  tail call i32 @g()\n"
                             "  fence acquire ; the last\n"
                             "  ret { i32 } poison }\n";
  static const struct {
    const char *opcode;
    int line;
  } expected[] = {{"define", 1}, {"call", 4},   {"store", 7}, {"switch", 10},
                  {"call", 12},  {"fence", 14}, {"ret", 15}};
  wf_ir_layout layout = wf_find_ir_layout(*state, text);
  assert_int_equal(layout.pieces.count, WF_COUNT(expected));
  for (int i = 0; i < WF_COUNT(expected); i++) {
    assert_true(wf_piece_is(&layout.pieces.items[i], expected[i].opcode));
    assert_int_equal(layout.pieces.items[i].line, expected[i].line);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_instruction_may_span_lines)};
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
