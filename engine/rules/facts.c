// The names of facts and of their values.
#include "rules/facts.h"

#include <assert.h>
#include <string.h>
#include <strings.h>

static const char *const truths[] = {"false", "true", NULL};
static const char *const modes[] = {"cu", "wgp", "tgsplit", NULL};
static const char *const units[] = {"scalar", "buffer",  "global",
                                    "flat",   "scratch", "image",
                                    "ds",     "none",    NULL};
static const char *const orderings[] = {"plain",   "unordered", "monotonic",
                                        "acquire", "release",   "acq_rel",
                                        "seq_cst", NULL};
static const char *const scopes[] = {
    "singlethread", "wavefront", "workgroup", "cluster",
    "agent",        "system",    NULL};
static const char *const pointers[] = {"direct", "flat", "buffer", "uniform",
                                       NULL};
// The first four are values. `global` and `local` are each two of those.
static const char *const spaces[] = {
    "nothing", "only-global", "only-local", "both", "global", "local", NULL};
enum { SPACE_SETS = 4 };

static const struct {
  const char *name;
  const char *const *words; // NULL where another table has them
} table[] = {
    [WF_FACT_FAMILY] = {"family", NULL},
    [WF_FACT_MODE] = {"mode", modes},
    [WF_FACT_PRECISE_MEMORY] = {"precise-memory", truths},
    [WF_FACT_OPERATION] = {"operation", NULL},
    [WF_FACT_INSTRUCTION] = {"instruction", units},
    [WF_FACT_ORDERING] = {"ordering", orderings},
    [WF_FACT_FAILURE_ORDERING] = {"failure-ordering", orderings},
    [WF_FACT_SCOPE] = {"scope", scopes},
    [WF_FACT_RELEASES] = {"releases", truths},
    [WF_FACT_ACQUIRES] = {"acquires", truths},
    [WF_FACT_ONE_AS] = {"one-as", truths},
    [WF_FACT_ACCESSES] = {"accesses", spaces},
    [WF_FACT_ORDERS] = {"orders", spaces},
    [WF_FACT_TAGGED] = {"tagged", truths},
    [WF_FACT_RETURNS] = {"returns", truths},
    [WF_FACT_VOLATILE] = {"volatile", truths},
    [WF_FACT_NONTEMPORAL] = {"nontemporal", truths},
    [WF_FACT_POINTER] = {"pointer", pointers},
    [WF_FACT_CLOBBERED] = {"clobbered", truths},
    [WF_FACT_AFTER_ACQUIRE] = {"after-acquire", truths},
};

static_assert(WF_COUNT(table) == WF_FACT_COUNT, "a row for each");
static_assert(WF_COUNT(orderings) == WF_ORDERING_COUNT + 1, "a word for each");
static_assert(WF_COUNT(scopes) == WF_SCOPE_COUNT + 1, "a word for each");
static_assert(WF_COUNT(pointers) == WF_POINTER_COUNT + 1, "a word for each");
static_assert(WF_COUNT(units) == WF_UNIT_DS - WF_UNIT_SMEM + 3,
              "a word for each, and for none");

static bool is_subject(int subject) {
  return subject >= WF_OPERATION_COUNT ||
         wf_does((wf_operation)subject,
                 WF_DOES_UPDATE | WF_DOES_ORDER | WF_DOES_MEET);
}

unsigned wf_subject_value(int subject) {
  assert(0 <= subject && subject < WF_SUBJECT_COUNT && is_subject(subject));
  unsigned value = 0;
  for (int earlier = 0; earlier < subject; earlier++)
    value += is_subject(earlier);
  return value;
}

static int subject_words(const char *words[WF_FACT_VALUES]) {
  int count = 0;
  for (wf_operation each = 0; each < WF_OPERATION_COUNT; each++)
    if (is_subject((int)each)) {
      assert(count + 3 < WF_FACT_VALUES);
      words[count++] = wf_operation_name(each);
    }
  words[count++] = "argument";
  words[count++] = "end";
  return count;
}

static wf_mode target_mode(const wf_target *target) {
  if (target->tgsplit)
    return WF_MODE_TGSPLIT;
  // gfx1250 has one vector cache for the whole WGP, so it behaves as one CU.
  bool has_wgp = wf_family_has(target->family, WF_HAS_CUMODE);
  return has_wgp && !target->cumode ? WF_MODE_WGP : WF_MODE_CU;
}

wf_facts wf_target_facts(const wf_target *target) {
  wf_facts facts = {0};
  wf_set_fact(&facts, WF_FACT_FAMILY, target->family);
  wf_set_fact(&facts, WF_FACT_MODE, target_mode(target));
  wf_set_fact(&facts, WF_FACT_PRECISE_MEMORY, target->precise_memory);
  return facts;
}

unsigned wf_when_families(const wf_when *when) {
  unsigned families = 0;
  for (int i = 0; i < when->count; i++)
    for (int family = 0; family < WF_FAMILY_COUNT; family++) {
      wf_target target = wf_family_target((wf_family)family);
      unsigned has_modes =
          1U << WF_MODE_CU | 1U << target_mode(&target) |
          (wf_family_has_tgsplit(target.family) ? 1U << WF_MODE_TGSPLIT : 0);
      const uint32_t *refused = when->items[i].refused;
      if (!(refused[WF_FACT_FAMILY] >> family & 1) &&
          (has_modes & ~refused[WF_FACT_MODE]))
        families |= 1U << family;
    }
  return families;
}

const char *wf_fact_name(wf_fact fact) {
  assert(fact < WF_FACT_COUNT);
  return table[fact].name;
}

int wf_fact_words(wf_fact fact, const char *words[WF_FACT_VALUES]) {
  if (fact == WF_FACT_OPERATION)
    return subject_words(words);
  int count = 0;
  if (fact == WF_FACT_FAMILY)
    for (; count < WF_FAMILY_COUNT; count++)
      words[count] = wf_family_name((wf_family)count);
  else
    for (; table[fact].words[count]; count++)
      words[count] = table[fact].words[count];
  return count;
}

unsigned wf_all_values(wf_fact fact) {
  const char *words[WF_FACT_VALUES];
  int count =
      table[fact].words == spaces ? SPACE_SETS : wf_fact_words(fact, words);
  return (1U << count) - 1;
}

static int find_word(wf_fact fact, const char *text, size_t length) {
  const char *words[WF_FACT_VALUES];
  int count = wf_fact_words(fact, words);
  for (int i = 0; i < count; i++)
    if (strlen(words[i]) == length && !strncasecmp(words[i], text, length))
      return i;
  return -1;
}

unsigned wf_fact_values(wf_fact fact, const char *text) {
  const char *dots = strstr(text, "..");
  bool is_spaces = table[fact].words == spaces;
  if (dots && !is_spaces) {
    int first = find_word(fact, text, (size_t)(dots - text));
    int last = find_word(fact, dots + 2, strlen(dots + 2));
    return first < 0 || last < first ? 0 : (2U << last) - (1U << first);
  }
  int value = find_word(fact, text, strlen(text));
  if (is_spaces && value >= SPACE_SETS)
    return 1U << (value - SPACE_SETS + WF_GLOBAL) |
           1U << (WF_GLOBAL | WF_LOCAL);
  return value < 0 ? 0 : 1U << value;
}

const char *wf_fact_value_name(const wf_facts *facts, wf_fact fact) {
  const char *words[WF_FACT_VALUES];
  assert(facts->bit[fact]);
  wf_fact_words(fact, words);
  return words[__builtin_ctz(facts->bit[fact])];
}
