// Reads and spells steps and cache bits.
#include "rules/step.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const wf_rule_cache_action wf_cache_actions[] = {
    [WF_BUFFER_WBINVL1] = {"buffer_wbinvl1", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_BUFFER_WBINVL1_VOL] = {"buffer_wbinvl1_vol",
                               WF_RULE_TRAFFIC_INVALIDATE},
    [WF_BUFFER_INVL2] = {"buffer_invl2", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_BUFFER_WBL2] = {"buffer_wbl2", WF_RULE_TRAFFIC_WRITEBACK},
    [WF_BUFFER_INV] = {"buffer_inv", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_BUFFER_GL0_INV] = {"buffer_gl0_inv", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_BUFFER_GL1_INV] = {"buffer_gl1_inv", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_GLOBAL_INV] = {"global_inv", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_GLOBAL_WB] = {"global_wb", WF_RULE_TRAFFIC_WRITEBACK},
    [WF_GLOBAL_WBINV] = {"global_wbinv", WF_RULE_TRAFFIC_WRITEBACK},
    [WF_S_DCACHE_INV] = {"s_dcache_inv", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_S_DCACHE_INV_VOL] = {"s_dcache_inv_vol", WF_RULE_TRAFFIC_INVALIDATE},
    [WF_S_GL1_INV] = {"s_gl1_inv", WF_RULE_TRAFFIC_INVALIDATE},
};
static_assert(WF_COUNT(wf_cache_actions) == WF_CACHE_ACTION_COUNT,
              "a row for each");

static const struct {
  const char *word;
  wf_cache_bits bits;
  wf_capability needs;
} bit_words[] = {
    {"glc", {.bits = WF_BIT_GLC}, WF_HAS_GLC_SLC},
    {"slc", {.bits = WF_BIT_SLC}, WF_HAS_GLC_SLC},
    {"dlc", {.bits = WF_BIT_DLC}, WF_HAS_DLC},
    {"sc0", {.bits = WF_BIT_SC0}, WF_HAS_SC_BITS},
    {"sc1", {.bits = WF_BIT_SC1}, WF_HAS_SC_BITS},
    {"nt", {.bits = WF_BIT_NT}, WF_HAS_SC_BITS},
    {"th:NT", {.nontemporal = true}, WF_HAS_SCOPE},
    {"scope:SCOPE_CU", {.scope = WF_SCOPE_CU}, WF_HAS_SCOPE},
    {"scope:SCOPE_SE", {.scope = WF_SCOPE_SE}, WF_HAS_SCOPE},
    {"scope:SCOPE_DEV", {.scope = WF_SCOPE_DEV}, WF_HAS_SCOPE},
    {"scope:SCOPE_SYS", {.scope = WF_SCOPE_SYS}, WF_HAS_SCOPE},
};

static const char *const keywords[] = {[WF_RULE_STEP_WAIT] = "wait",
                                       [WF_RULE_STEP_SOFT_WAIT] = "soft-wait",
                                       [WF_RULE_STEP_RETIRE] = "retire",
                                       [WF_RULE_STEP_CACHE] = "",
                                       [WF_RULE_STEP_FENCE] = "fence",
                                       [WF_RULE_STEP_PAD] = "pad",
                                       [WF_RULE_STEP_WAIT_ALU] = "wait-alu",
                                       [WF_RULE_STEP_SCHEDULING_MODE] =
                                           "scheduling-mode"};
static const char *const alu_fields[] = {"va_vdst", "vm_vsrc"};
static_assert(WF_COUNT(alu_fields) == WF_ALU_FIELD_COUNT, "a name for each");

static const char *const traffic_words[] = {
    "load",         "store",     "sample",      "bvh", "lds",
    "scalar",       "writeback", "invalidate",  "dma", "async-dma",
    "aliasing-dma", "marked",    "last-marked", "all"};

static_assert(WF_COUNT(keywords) == WF_RULE_STEP_PSEUDO,
              "one for each other step");
static_assert(WF_COUNT(traffic_words) == WF_RULE_TRAFFIC_COUNT + 1,
              "and `all`");
static_assert(WF_RULE_TRAFFIC_COUNT <= 16, "a plan has 16 bits for the set");

static int find_word(const char *word, const char *const *words, int count) {
  for (int i = 0; i < count; i++)
    if (!strcasecmp(word, words[i]))
      return i;
  return -1;
}

// The next word of `*text`, or NULL.
static char *take_word(wf_arena *arena, const char **text) {
  static const char blanks[] = " \t\n,";
  const char *start = *text + strspn(*text, blanks);
  size_t length = strcspn(start, blanks);
  *text = start + length;
  return length ? wf_copy_text(arena, start, length) : NULL;
}

bool wf_read_cache_bits(wf_arena *arena, wf_site site, const char *text,
                        wf_cache_bits *bits, wf_error *error) {
  const char *words[WF_COUNT(bit_words)];
  for (int i = 0; i < WF_COUNT(words); i++)
    words[i] = bit_words[i].word;
  for (const char *word; (word = take_word(arena, &text));) {
    int found = find_word(word, words, WF_COUNT(words));
    if (found < 0)
      return WF_FAIL_AT_SITE(
          error, site, "unknown cache bit '%s'%s", word,
          wf_suggestion(arena, word, words, WF_COUNT(words)));
    wf_cache_bits more = bit_words[found].bits;
    if (bits->scope && wf_starts_with(words[found], "scope:"))
      return WF_FAIL_AT_SITE(error, site, "an instruction has one scope:");
    bits->bits |= more.bits;
    bits->scope |= more.scope;
    bits->nontemporal |= more.nontemporal;
  }
  return true;
}

bool wf_read_traffic(wf_arena *arena, wf_site site, const char *text,
                     unsigned *traffic, wf_error *error) {
  for (const char *word; (word = take_word(arena, &text));) {
    int found = find_word(word, traffic_words, WF_COUNT(traffic_words));
    if (found < 0)
      return WF_FAIL_AT_SITE(
          error, site, "unknown kind of traffic '%s'%s", word,
          wf_suggestion(arena, word, traffic_words, WF_COUNT(traffic_words)));
    *traffic |= found == WF_RULE_TRAFFIC_COUNT
                    ? (1U << WF_RULE_TRAFFIC_ALIASING_DMA) - 1
                    : 1U << found;
  }
  return true;
}

static bool read_counter(wf_arena *arena, wf_site site, const char *text,
                         wf_counter *counter, wf_error *error) {
  const char *names[WF_COUNTER_COUNT];
  for (int i = 0; i < WF_COUNTER_COUNT; i++)
    names[i] = wf_counter_name((wf_counter)i);
  int found = find_word(text, names, WF_COUNTER_COUNT);
  *counter = (wf_counter)found;
  if (find_word(text, alu_fields, WF_ALU_FIELD_COUNT) >= 0)
    return WF_FAIL_AT_SITE(error, site, "this wait is written 'wait-alu %s(0)'",
                           text);
  return found >= 0 ||
         WF_FAIL_AT_SITE(error, site, "unknown counter '%s'%s", text,
                         wf_suggestion(arena, text, names, WF_COUNTER_COUNT));
}

// Cuts "vmcnt(0)" down to its name.
static bool read_count(wf_site site, char *word, int largest, int *count,
                       wf_error *error) {
  char *open = strchr(word, '('), *end = NULL;
  long number = open ? strtol(open + 1, &end, 0) : 0;
  if (!open || end == open + 1 || strcmp(end, ")") != 0)
    return WF_FAIL_AT_SITE(
        error, site, "expected a count such as vmcnt(0), found '%s'", word);
  if (number < 0 || number > largest)
    return WF_FAIL_AT_SITE(error, site,
                           "a count runs from 0 to %d, but this is '%s'",
                           largest, word);
  *open = '\0';
  *count = (int)number;
  return true;
}

static bool read_wait(wf_arena *arena, const char *text, wf_rule_step *step,
                      wf_error *error) {
  enum { LARGEST_COUNT = 63 };
  for (char *word; (word = take_word(arena, &text));) {
    wf_counter counter = WF_VMCNT;
    int count = 0;
    if (!read_count(step->site, word, LARGEST_COUNT, &count, error) ||
        !read_counter(arena, step->site, word, &counter, error))
      return false;
    wf_tighten_wait(&step->wait, counter, count);
  }
  return step->wait.counters || step->kind == WF_RULE_STEP_SOFT_WAIT ||
         WF_FAIL_AT_SITE(error, step->site,
                         "'wait' needs a count, such as vmcnt(0)");
}

static bool read_alu_wait(wf_arena *arena, const char *text, wf_rule_step *step,
                          wf_error *error) {
  static const int largest[] = {[WF_ALU_VA_VDST] = 15, [WF_ALU_VM_VSRC] = 7};
  int given = 0;
  memset(step->alu, -1, sizeof step->alu);
  for (char *word; (word = take_word(arena, &text)); given++) {
    const char *name = wf_copy_text(arena, word, strcspn(word, "("));
    int field = find_word(name, alu_fields, WF_ALU_FIELD_COUNT), count = 0;
    if (field < 0)
      return WF_FAIL_AT_SITE(
          error, step->site,
          "'wait-alu' takes va_vdst(N) and vm_vsrc(N), not '%s'", word);
    if (!read_count(step->site, word, largest[field], &count, error))
      return false;
    step->alu[field] = (int8_t)count;
  }
  return given ||
         WF_FAIL_AT_SITE(error, step->site,
                         "'wait-alu' needs a count, such as va_vdst(0)");
}

static bool read_mode(wf_arena *arena, const char *text, wf_rule_step *step,
                      wf_error *error) {
  static const char *const modes[] = {"0", "1", "2"};
  const char *word = take_word(arena, &text);
  step->mode = word ? find_word(word, modes, WF_COUNT(modes)) : -1;
  return (step->mode >= 0 && !take_word(arena, &text)) ||
         WF_FAIL_AT_SITE(
             error, step->site,
             "'scheduling-mode' takes 0, 1 or 2, which is expert mode");
}

// -1 if the word is none.
static int find_action(const char *word) {
  int action = WF_CACHE_ACTION_COUNT - 1;
  while (action >= 0 && strcasecmp(word, wf_cache_actions[action].name) != 0)
    action--;
  return action;
}

static bool read_padding(wf_arena *arena, const char *text, wf_rule_step *step,
                         wf_error *error) {
  const char *word = take_word(arena, &text);
  step->action = word ? find_action(word) : -1;
  if (step->action < 0)
    return WF_FAIL_AT_SITE(error, step->site,
                           "'pad' takes a cache action, such as buffer_inv");
  return wf_read_cache_bits(arena, step->site, text, &step->bits, error);
}

static bool read_fence(wf_arena *arena, const char *text, wf_rule_step *step,
                       wf_error *error) {
  const char *word = take_word(arena, &text);
  for (int ordering = WF_ACQUIRE; word && ordering <= WF_SEQ_CST; ordering++)
    if (!strcasecmp(word, wf_ordering_name((wf_ordering)ordering)))
      step->ordering = (wf_ordering)ordering;
  return (step->ordering && !take_word(arena, &text)) ||
         WF_FAIL_AT_SITE(error, step->site,
                         "'fence' takes one ordering: acquire, release, "
                         "acq_rel or seq_cst");
}

void wf_step_words(const char *words[WF_STEP_WORD_COUNT]) {
  int count = 0;
  for (int i = 0; i < WF_CACHE_ACTION_COUNT; i++)
    words[count++] = wf_cache_actions[i].name;
  for (int i = 0; i < WF_COUNT(keywords); i++)
    if (i != WF_RULE_STEP_CACHE)
      words[count++] = keywords[i];
  assert(count == WF_STEP_WORD_COUNT);
}

static bool refuse_step(wf_arena *arena, wf_site site, const char *word,
                        wf_error *error) {
  const char *words[WF_STEP_WORD_COUNT];
  wf_step_words(words);
  bool is_wait = !strncasecmp(word, "s_wait", strlen("s_wait"));
  return WF_FAIL_AT_SITE(
      error, site, "unknown step '%s'%s", word,
      is_wait ? "; a wait is written 'wait vmcnt(0)' or 'soft-wait vmcnt(0)'"
              : wf_suggestion(arena, word, words, WF_STEP_WORD_COUNT));
}

bool wf_read_step(wf_arena *arena, wf_site site, const char *text,
                  wf_rule_step *step, wf_error *error) {
  step->site = site;
  const char *word = take_word(arena, &text);
  if (!word)
    return WF_FAIL_AT_SITE(error, site, "an empty step");
  if (find_action(word) >= 0) {
    step->kind = WF_RULE_STEP_CACHE;
    step->action = find_action(word);
    return wf_read_cache_bits(arena, site, text, &step->bits, error);
  }
  int kind = find_word(word, keywords, WF_COUNT(keywords));
  step->kind = kind < 0 ? WF_RULE_STEP_PSEUDO : (wf_rule_step_kind)kind;
  switch (step->kind) {
  case WF_RULE_STEP_RETIRE:
    return wf_read_traffic(arena, site, text, &step->traffic, error) &&
           (step->traffic ||
            WF_FAIL_AT_SITE(error, site,
                            "'retire' needs a kind of traffic, such as dma"));
  case WF_RULE_STEP_FENCE:
    return read_fence(arena, text, step, error);
  case WF_RULE_STEP_PAD:
    return read_padding(arena, text, step, error);
  case WF_RULE_STEP_WAIT_ALU:
    return read_alu_wait(arena, text, step, error);
  case WF_RULE_STEP_SCHEDULING_MODE:
    return read_mode(arena, text, step, error);
  case WF_RULE_STEP_PSEUDO:
    step->name = word;
    return !take_word(arena, &text) || refuse_step(arena, site, word, error);
  case WF_RULE_STEP_WAIT:
  case WF_RULE_STEP_SOFT_WAIT:
  case WF_RULE_STEP_CACHE:
    break;
  }
  assert(step->kind != WF_RULE_STEP_CACHE); // its keyword is no word
  return read_wait(arena, text, step, error);
}

static bool includes(wf_cache_bits bits, wf_cache_bits one) {
  return (bits.bits & one.bits) || (one.scope && bits.scope == one.scope) ||
         (one.nontemporal && bits.nontemporal);
}

bool wf_has_cache_bits(wf_cache_bits bits) {
  return bits.bits || bits.scope || bits.nontemporal;
}

unsigned wf_cache_bits_families(wf_cache_bits bits) {
  unsigned needs = 0;
  for (int i = 0; i < WF_COUNT(bit_words); i++)
    if (includes(bits, bit_words[i].bits))
      needs |= bit_words[i].needs;
  unsigned renamed =
      needs & WF_HAS_GLC_SLC ? wf_families_with(WF_HAS_SC_BITS) : 0;
  return wf_families_with(needs) & ~renamed;
}

const char *wf_spell_cache_bits(wf_arena *arena, wf_cache_bits bits) {
  wf_text text = {.arena = arena};
  for (int i = 0; i < WF_COUNT(bit_words); i++)
    if (includes(bits, bit_words[i].bits))
      wf_appendf(&text, "%s%s", text.length ? " " : "", bit_words[i].word);
  return wf_text_string(&text);
}

const char *wf_traffic_name(wf_rule_traffic traffic) {
  assert(traffic < WF_RULE_TRAFFIC_COUNT);
  return traffic_words[traffic];
}

const char *wf_alu_field_name(int field) {
  assert(0 <= field && field < WF_ALU_FIELD_COUNT);
  return alu_fields[field];
}

const char *wf_spell_step(wf_arena *arena, const wf_rule_step *step) {
  if (step->kind == WF_RULE_STEP_PSEUDO)
    return step->name;
  wf_text text = {.arena = arena};
  wf_append(&text, step->kind == WF_RULE_STEP_CACHE
                       ? wf_cache_actions[step->action].name
                       : keywords[step->kind]);
  if (step->kind == WF_RULE_STEP_PAD)
    wf_appendf(&text, " %s", wf_cache_actions[step->action].name);
  if (step->kind == WF_RULE_STEP_SCHEDULING_MODE)
    wf_appendf(&text, " %d", step->mode);
  for (int field = 0; field < WF_ALU_FIELD_COUNT; field++)
    if (step->kind == WF_RULE_STEP_WAIT_ALU && step->alu[field] >= 0)
      wf_appendf(&text, " %s(%d)", alu_fields[field], step->alu[field]);
  if (wf_has_cache_bits(step->bits))
    wf_appendf(&text, " %s", wf_spell_cache_bits(arena, step->bits));
  if (step->kind == WF_RULE_STEP_FENCE)
    wf_appendf(&text, " %s", wf_ordering_name(step->ordering));
  for (unsigned left = step->wait.counters; left;) {
    wf_counter counter = (wf_counter)wf_take_bit(&left);
    wf_appendf(&text, " %s(%d)", wf_counter_name(counter),
               step->wait.count[counter]);
  }
  for (unsigned left = step->traffic; left;)
    wf_appendf(&text, " %s", traffic_words[wf_take_bit(&left)]);
  return wf_text_string(&text);
}

unsigned wf_native_counters(wf_family family, wf_counter counter) {
  // gfx10 split vscnt from vmcnt, and gfx12 split vmcnt and lgkmcnt further.
  static const uint16_t across_gfx12[WF_COUNTER_COUNT] = {
      [WF_VMCNT] = 1 << WF_LOADCNT | 1 << WF_SAMPLECNT | 1 << WF_BVHCNT,
      [WF_VSCNT] = 1 << WF_STORECNT,
      [WF_LGKMCNT] = 1 << WF_DSCNT | 1 << WF_KMCNT,
      [WF_LOADCNT] = 1 << WF_VMCNT,
      [WF_STORECNT] = 1 << WF_VSCNT,
      [WF_SAMPLECNT] = 1 << WF_VMCNT,
      [WF_BVHCNT] = 1 << WF_VMCNT,
      [WF_DSCNT] = 1 << WF_LGKMCNT,
      [WF_KMCNT] = 1 << WF_LGKMCNT,
  };
  if (wf_counter_limit(family, counter))
    return 1U << counter;
  bool counts_stores_apart = wf_counter_limit(family, WF_VSCNT) ||
                             wf_counter_limit(family, WF_STORECNT);
  if (!counts_stores_apart && (counter == WF_VSCNT || counter == WF_STORECNT))
    return 1U << WF_VMCNT;
  unsigned counters = 0;
  for (unsigned left = across_gfx12[counter]; left;) {
    int other = wf_take_bit(&left);
    if (wf_counter_limit(family, (wf_counter)other))
      counters |= 1U << other;
  }
  return counters;
}

wf_wait wf_native_wait(wf_family family, wf_wait wait) {
  wf_wait native = {0};
  for (unsigned named = wait.counters; named;) {
    wf_counter name = (wf_counter)wf_take_bit(&named);
    for (unsigned left = wf_native_counters(family, name); left;) {
      wf_counter counter = (wf_counter)wf_take_bit(&left);
      // A field of all ones waits for nothing.
      if (wait.count[name] < wf_counter_limit(family, counter))
        wf_tighten_wait(&native, counter, wait.count[name]);
    }
  }
  return native;
}

void wf_tighten_wait(wf_wait *wait, wf_counter counter, int count) {
  assert(counter < WF_COUNTER_COUNT && 0 <= count && count <= UINT8_MAX);
  if (!(wait->counters >> counter & 1) || count < wait->count[counter])
    wait->count[counter] = (uint8_t)count;
  wait->counters |= (uint16_t)(1U << counter);
}

void wf_combine_waits(wf_wait *wait, const wf_wait *other) {
  for (unsigned left = other->counters; left;) {
    wf_counter counter = (wf_counter)wf_take_bit(&left);
    wf_tighten_wait(wait, counter, other->count[counter]);
  }
}
