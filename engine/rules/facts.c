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
static const char *const functions[] = {"kernel", "callable", NULL};
// The last is no value: it stands for endpgm, call and return.
static const char *const subjects[] = {
    "load",   "store",   "atomicrmw", "cmpxchg",   "fence",
    "dma",    "barrier", "sample",    "bvh",       "argument",
    "endpgm", "call",    "return",    "async-dma", "wait-asyncmark",
    "none",   "end",     NULL};

static const struct {
  const char *name;
  const char *const *words; // NULL where another table has them
} table[] = {
    [WF_FACT_FAMILY] = {"family", NULL},
    [WF_FACT_MODE] = {"mode", modes},
    [WF_FACT_PRECISE_MEMORY] = {"precise-memory", truths},
    [WF_FACT_FUNCTION] = {"function", functions},
    [WF_FACT_SINGLE_WAVE] = {"single-wave", truths},
    [WF_FACT_HAS_DMA] = {"has-dma", truths},
    [WF_FACT_IN_LOOP] = {"in-loop", truths},
    [WF_FACT_OPERATION] = {"operation", subjects},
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
    [WF_FACT_AV] = {"av", truths},
    [WF_FACT_AV_NONE] = {"av-none", truths},
    [WF_FACT_FROM_LDS] = {"from-lds", truths},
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

static_assert(WF_COUNT(subjects) == WF_SUBJECT_COUNT + 2, "and `end`");

const wf_facts wf_no_instruction = {
    .bit = {[WF_FACT_OPERATION] = 1U << WF_SUBJECT_NONE,
            [WF_FACT_INSTRUCTION] = 1U << (WF_UNIT_DS + 1 - WF_UNIT_SMEM),
            [WF_FACT_ORDERING] = 1,
            [WF_FACT_FAILURE_ORDERING] = 1,
            [WF_FACT_SCOPE] = 1,
            [WF_FACT_RELEASES] = 1,
            [WF_FACT_ACQUIRES] = 1,
            [WF_FACT_ONE_AS] = 1,
            [WF_FACT_ACCESSES] = 1,
            [WF_FACT_ORDERS] = 1,
            [WF_FACT_TAGGED] = 1,
            [WF_FACT_RETURNS] = 1,
            [WF_FACT_VOLATILE] = 1,
            [WF_FACT_NONTEMPORAL] = 1,
            [WF_FACT_AV] = 1,
            [WF_FACT_AV_NONE] = 1,
            [WF_FACT_FROM_LDS] = 1}};

wf_subject wf_subject_of(wf_operation operation) {
  if (wf_does(operation, WF_DOES_ORDER))
    return WF_SUBJECT_FENCE;
  if (wf_does(operation, WF_DOES_COPY))
    return WF_SUBJECT_DMA;
  if (wf_is_image_access(operation))
    return operation == WF_BVH ? WF_SUBJECT_BVH : WF_SUBJECT_SAMPLE;
  if (wf_is_update(operation))
    return wf_takes(operation, WF_TAKES_EXPECTED) ? WF_SUBJECT_CMPXCHG
                                                  : WF_SUBJECT_ATOMICRMW;
  return wf_does(operation, WF_DOES_WRITE) ? WF_SUBJECT_STORE : WF_SUBJECT_LOAD;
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

  int count = 0;
  if (fact == WF_FACT_FAMILY)
    for (; count < WF_FAMILY_COUNT; count++)
      words[count] = wf_family_name((wf_family)count);
  else
    for (; table[fact].words[count]; count++)
      words[count] = table[fact].words[count];
  return count;
}

static int count_values(wf_fact fact) {
  const char *words[WF_FACT_VALUES];
  if (table[fact].words == spaces)
    return SPACE_SETS;
  return fact == WF_FACT_OPERATION ? WF_SUBJECT_COUNT
                                   : wf_fact_words(fact, words);
}

unsigned wf_all_values(wf_fact fact) {
  return (1U << count_values(fact)) - 1;
}

static unsigned word_values(wf_fact fact, const char *text, size_t length) {
  const char *words[WF_FACT_VALUES];
  int word = wf_fact_words(fact, words) - 1;
  while (word >= 0 && (strlen(words[word]) != length ||
                       strncasecmp(words[word], text, length) != 0))
    word--;
  if (word < count_values(fact))
    return word < 0 ? 0 : 1U << word;
  if (fact == WF_FACT_OPERATION)
    return (2U << WF_SUBJECT_RETURN) - (1U << WF_SUBJECT_ENDPGM);
  return 1U << (word - SPACE_SETS + WF_GLOBAL) | 1U << (WF_GLOBAL | WF_LOCAL);
}

unsigned wf_fact_values(wf_fact fact, const char *text) {
  const char *dots = strstr(text, "..");
  if (!dots || table[fact].words == spaces)
    return word_values(fact, text, strlen(text));
  unsigned from = word_values(fact, text, (size_t)(dots - text));
  unsigned to = word_values(fact, dots + 2, strlen(dots + 2));
  if (!from || !to)
    return 0;
  int first = __builtin_ctz(from), last = 31 - __builtin_clz(to);
  return last < first ? 0 : (2U << last) - (1U << first);
}

const char *wf_fact_value_name(const wf_facts *facts, wf_fact fact) {
  const char *words[WF_FACT_VALUES];
  assert(facts->bit[fact]);
  wf_fact_words(fact, words);
  return words[__builtin_ctz(facts->bit[fact])];
}
