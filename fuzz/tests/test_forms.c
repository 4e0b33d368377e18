// The instructions of MIR that are written from the opcode table.
#include "../../engine/tests/fixture.h"

#include "kernels/compile.h"
#include "kernels/forms.h"
#include "kernels/machine.h"
#include "kernels/phrases.h"

static const char *form_of(wf_arena *arena, const char *target,
                           const char *mnemonic) {
  wf_strings forms = wf_machine_forms(arena, target_named(target).family,
                                      &(wf_strings){&mnemonic, 1, 1});
  return forms.count ? forms.items[0] : "";
}

static void the_row_gives_results_and_implicit_registers(void **state) {
  assert_string_equal(form_of(*state, "gfx900", "s_nand_b64"),
                      "$sgpr16_sgpr17 = S_NAND_B64 $sgpr20_sgpr21, "
                      "$sgpr24_sgpr25, implicit-def $scc");
  assert_string_equal(form_of(*state, "gfx803", "ds_rsub_u32"),
                      "DS_RSUB_U32 $vgpr8, $vgpr20, 0, 0, implicit $exec, "
                      "implicit $m0 :: (load store (s32), addrspace 3)");
  assert_string_equal(form_of(*state, "gfx1030", "v_cmpx_eq_i32"),
                      "V_CMPX_EQ_I32_nosdst_e32 $vgpr20, $vgpr24, "
                      "implicit-def $exec, implicit $exec");
  assert_string_equal(form_of(*state, "gfx900", "s_cbranch_scc0"), "");
}

// Each refusal costs the search a run of llc.
static void llc_takes_most(void **state) {
  wf_arena *arena = *state;
  static const char *const targets[] = {"gfx900", "gfx1200"};
  wf_llc llc;
  wf_error error;
  assert_true(wf_open_llc(arena, "llc-22", 60, &llc, &error));
  for (int t = 0; t < WF_COUNT(targets); t++) {
    wf_kernel_compiler compiler = {&llc, NULL, target_named(targets[t])};
    wf_phrase_book book = wf_list_phrases(arena, &compiler.target);
    int count = book.forms.count, taken = 0;
    wf_kernel_text *kernels = WF_NEW(arena, wf_kernel_text, count);
    wf_kernel_status *statuses = WF_NEW(arena, wf_kernel_status, count);
    wf_random random = {0};
    for (int i = 0; i < count; i++) {
      wf_strings first = {book.forms.items[i].items, 1, 1};
      kernels[i] = (wf_kernel_text){
          true, wf_write_machine_sampler(arena, &random, &first), ""};
    }
    wf_compile_kernels(arena, &compiler, kernels, count, NULL, NULL, statuses);
    for (int i = 0; i < count; i++)
      taken += statuses[i].status == WF_LLC_DONE;
    assert_true(count > 150 && taken * 10 >= count * 9);
  }
}

int main(void) {
  if (lacks_program("llc-22"))
    return SKIPPED;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_row_gives_results_and_implicit_registers),
      cmocka_unit_test(llc_takes_most),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
