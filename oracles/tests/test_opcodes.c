// The oracles' tables: that they are complete, that they agree with each other,
// and that operand roles are those of LLVM's manual.
#include "opcodes/classes.h"
#include "opcodes/families.h"
#include "opcodes/meaning.h"

#include "base/file.h"
#include "engine/tests/fixture.h"

#include <string.h>
#include <unistd.h>

static const struct {
  const char *name;
  unsigned families;
} mnemonics[] = {
#include "isa/mnemonics.inc"
};

static int row_of(const wf_opcode *opcode) {
  return (int)(wf_class_of(opcode) - wf_opcode_classes);
}

static void every_mnemonic_has_a_row_and_every_row_a_mnemonic(void **state) {
  static const char *const markers[] = {WF_LABEL_OPCODE, "out", "use", "lds",
                                        "pin"};
  bool *used = WF_NEW(*state, bool, wf_opcode_class_count);
  for (int i = 0; i < WF_COUNT(mnemonics) + WF_COUNT(markers); i++) {
    const char *name = i < WF_COUNT(markers)
                           ? markers[i]
                           : mnemonics[i - WF_COUNT(markers)].name;
    int row = row_of(wf_opcode_named(*state, name));
    if (!row)
      fail_msg("%s has no row", name);
    used[row] = true;
  }
  for (int row = 1; row < wf_opcode_class_count; row++)
    if (!used[row])
      fail_msg("no mnemonic reaches '%s'", wf_opcode_classes[row].names);
}

static void what_has_no_row_is_not_explained(void **state) {
  wf_opcode opcode = *wf_opcode_named(*state, "v_invented_b32");
  opcode.unit = WF_UNIT_VALU; // as if mnemonics.inc had got it
  assert_int_equal(row_of(&opcode), 0);
  assert_false(wf_is_explained(WF_GFX9, &(wf_instruction){.opcode = &opcode}));
  assert_int_equal(wf_meaning_of(&opcode).shape, WF_SHAPE_UNKNOWN);
}

// The reader takes a unit and a verb from the parts of a name, by itself.
static bool agrees_with_its_name(const wf_opcode *opcode) {
  enum { READS = WF_CLASS_READS_MEMORY, WRITES = WF_CLASS_WRITES_MEMORY };
  static const unsigned traits[] = {[WF_VERB_LOAD] = READS,
                                    [WF_VERB_STORE] = WRITES,
                                    [WF_VERB_ATOMIC] = READS | WRITES,
                                    [WF_VERB_SAMPLE] = READS,
                                    [WF_VERB_BVH] = READS,
                                    [WF_VERB_CACHE] = WF_CLASS_ACTS_ON_CACHE,
                                    [WF_VERB_OTHER] = 0};
  const wf_opcode_class *row = wf_class_of(opcode);
  unsigned found = row->traits & (READS | WRITES | WF_CLASS_ACTS_ON_CACHE);
  return found == traits[opcode->verb] &&
         (row->traffic || !(found & (READS | WRITES))) &&
         (opcode->unit >= WF_UNIT_CONTROL || !row->traffic) &&
         (opcode->unit == WF_UNIT_CONTROL || row->control == WF_CONTROL_NEXT) &&
         (opcode->unit == WF_UNIT_WAIT) ==
             (row->meaning.shape == WF_SHAPE_WAIT) &&
         wf_has_two_offsets(opcode) == !!(row->traits & WF_CLASS_TWO_ADDRESSES);
}

static void rows_agree_with_names_and_families(void **state) {
  for (int i = 0; i < WF_COUNT(mnemonics); i++) {
    const wf_opcode *opcode = wf_opcode_named(*state, mnemonics[i].name);
    wf_traffic traffic = wf_class_of(opcode)->traffic;
    if (!agrees_with_its_name(opcode))
      fail_msg("the row of %s does not fit its name", opcode->name);
    for (wf_family family = 0; traffic && family < WF_FAMILY_COUNT; family++)
      if (mnemonics[i].families >> family & 1 &&
          !wf_queues_of_traffic(family, traffic))
        fail_msg("%s has no queue for %s", wf_family_name(family),
                 opcode->name);
  }
}

static void meanings_agree_with_roles(void **state) {
  (void)state;
  for (int i = 1; i < wf_opcode_class_count; i++) {
    const wf_opcode_class *row = &wf_opcode_classes[i];
    wf_meaning meaning = row->meaning;
    if (row->roles.updates & ~row->roles.results ||
        (meaning.traits & (WF_TRAIT_SETS_SCC | WF_TRAIT_JUNKS_SCC) &&
         !(row->roles.writes & WF_IMPLICIT_SCC)) ||
        (meaning.shape == WF_SHAPE_UPDATE && !row->roles.updates) ||
        (meaning.shape == WF_SHAPE_LOAD && row->roles.results != 1) ||
        (meaning.shape == WF_SHAPE_STORE && row->roles.results))
      fail_msg("'%s' contradicts itself", row->names);
  }
}

static void every_queue_is_on_a_counter_of_its_family(void **state) {
  (void)state;
  for (wf_family family = 0; family < WF_FAMILY_COUNT; family++)
    for (wf_queue queue = 0; queue < WF_QUEUE_COUNT; queue++)
      if (wf_wave_facts_of(family)->queues >> queue & 1)
        assert_true(wf_counter_limit(family, wf_queue_counter(family, queue)));
}

static void a_rule_that_llc_vouches_for_is_a_switch(void **state) {
  (void)state;
  for (wf_counter_rule rule = 0; rule < WF_COUNTER_RULE_COUNT; rule++) {
    const wf_counter_rule_row *row = &wf_counter_rule_rows[rule];
    assert_non_null(row->source);
    assert_true(row->in_doubt || !strstr(row->source, "llc"));
    int families = 0;
    for (wf_family family = 0; family < WF_FAMILY_COUNT; family++)
      families += wf_family_has_rule(family, rule);
    assert_true(families > 0);
  }
}

static void atomics_wrap_and_clamp(void **state) {
  static const struct {
    const char *name;
    uint32_t old, data, written;
  } cases[] = {
      {"global_atomic_inc", 4, 5, 5},
      {"flat_atomic_inc_u32", 5, 5, 0},
      {"ds_inc_rtn_u32", 0x80000000, 5, 0},
      {"buffer_atomic_inc", 0x80000000, UINT32_MAX, 0x80000001},
      {"global_atomic_dec", 5, 5, 4},
      {"ds_dec_u32", 0, 7, 7},
      {"global_atomic_dec_u32", 0x80000000, 7, 7},
      {"ds_cond_sub_u32", 5, 5, 0},
      {"global_atomic_cond_sub_u32", 4, 5, 4},
      {"global_atomic_csub", 4, 5, 0},
      {"ds_sub_clamp_rtn_u32", UINT32_MAX, 5, UINT32_MAX - 5},
      {"global_atomic_smin", UINT32_MAX, 5, UINT32_MAX},
      {"ds_min_i32", UINT32_MAX, 5, UINT32_MAX},
      {"global_atomic_umin", UINT32_MAX, 5, 5},
  };
  for (int i = 0; i < WF_COUNT(cases); i++) {
    wf_meaning meaning = wf_meaning_of(wf_opcode_named(*state, cases[i].name));
    assert_int_equal(meaning.shape, WF_SHAPE_ATOMIC);
    wf_word written =
        wf_compute(meaning.first, meaning.type, wf_known_word(cases[i].old),
                   wf_known_word(cases[i].data));
    assert_true(wf_is_known(written));
    assert_int_equal(written.bits, cases[i].written);
  }
}

// A line of a syntax page as it is shown, with no markup.
static const char *shown(wf_arena *arena, const char *line) {
  wf_text text = {.arena = arena};
  while (*line) {
    if (wf_starts_with(line, ":ref:`"))
      line += strlen(":ref:`");
    else if (*line == '<')
      line += strcspn(line, "`");
    else if (*line == '`' || *line == '*')
      line++;
    else
      wf_append_bytes(&text, line++, 1);
  }
  return wf_text_string(&text);
}

// Compares one instruction of a page. Its results stand left of the column
// `sources`, or are tagged ":dst". An atomic returns its value if it can.
static bool agrees_with_line(wf_arena *arena, const char *line, size_t sources,
                             size_t modifiers) {
  size_t at = strspn(line, " "), length = strcspn(line + at, " ");
  wf_instruction instruction = {
      .opcode = wf_opcode_named(arena, wf_copy_text(arena, line + at, length)),
      .bits =
          strstr(line, " glc") || strstr(line, " sc0") || strstr(line, " th")
              ? WF_BIT_GLC
              : 0};
  unsigned results = 0;
  for (at += length; at += strspn(line + at, " "), line[at] && at < modifiers;
       at += length) {
    length = strcspn(line + at, " ");
    const char *word = wf_copy_text(arena, line + at, length);
    bool is_register = *word == 'v' || *word == 's';
    if (is_register && (at < sources || strstr(word, ":dst")))
      results |= 1U << instruction.operand_count;
    instruction.operand_count++;
  }
  // The pages do not say that a later source comes back changed.
  unsigned unsaid = wf_class_of(instruction.opcode)->roles.updates & ~1U;
  return instruction.opcode->unit == WF_UNIT_UNKNOWN ||
         (wf_results_of(&instruction) & ~unsaid) == (results & ~unsaid);
}

// The page for gfx12 puts whatever is encoded in the place of a result under
// DST, even the data of a store.
static bool is_misprinted(const char *page, const char *line) {
  static const char *const parts[] = {"buffer_store_", "image_store",
                                      "s_atc_probe",   "s_cmpk_",
                                      "s_setreg_",     "v_illegal"};
  for (int i = 0; i < WF_COUNT(parts); i++)
    if (strstr(line, parts[i]))
      return strcmp(page, "12") == 0;
  return false;
}

static size_t column_of(const char *heading, const char *word) {
  const char *found = strstr(heading, word);
  return found ? (size_t)(found - heading) : SIZE_MAX;
}

static void results_are_those_of_the_manual(void **state) {
  static const char *const pages[] = {"7",    "8",    "9",   "900", "906",
                                      "908",  "90a",  "940", "10",  "1011",
                                      "1013", "1030", "11",  "12"};
  int compared = 0, wrong = 0;
  for (int i = 0; i < WF_COUNT(pages); i++) {
    const char *path = wf_format(*state,
                                 "/usr/share/doc/llvm-22-doc/html/_sources/"
                                 "AMDGPU/AMDGPUAsmGFX%s.rst.txt",
                                 pages[i]);
    if (access(path, R_OK) != 0) {
      print_message("llvm-22-doc is not installed\n");
      skip();
    }
    wf_error error;
    char *rest = wf_read_text(*state, path, 1 << 24, &error);
    assert_non_null(rest);
    size_t sources = 0, modifiers = 0;
    while (rest) {
      const char *line = shown(*state, strsep(&rest, "\n"));
      if (strstr(line, "INSTRUCTION")) {
        sources = column_of(line, "SRC");
        modifiers = column_of(line, "MODIFIERS");
      } else if (sources && wf_starts_with(line, "    ") && line[4] >= 'a' &&
                 !is_misprinted(pages[i], line)) {
        compared++;
        if (!agrees_with_line(*state, line, sources, modifiers)) {
          print_error("gfx%s: %s\n", pages[i], line);
          wrong++;
        }
      }
    }
  }
  print_message("%d forms compared\n", compared);
  assert_true(compared > 10000);
  assert_int_equal(wrong, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_mnemonic_has_a_row_and_every_row_a_mnemonic),
      cmocka_unit_test(what_has_no_row_is_not_explained),
      cmocka_unit_test(rows_agree_with_names_and_families),
      cmocka_unit_test(meanings_agree_with_roles),
      cmocka_unit_test(every_queue_is_on_a_counter_of_its_family),
      cmocka_unit_test(a_rule_that_llc_vouches_for_is_a_switch),
      cmocka_unit_test(atomics_wrap_and_clamp),
      cmocka_unit_test(results_are_those_of_the_manual),
  };
  return cmocka_run_group_tests(tests, open_arena, close_arena);
}
