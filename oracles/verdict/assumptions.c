// The table of assumptions, and its spelling on the command line.
#include "verdict/assumptions.h"

#include "base/text.h"
#include <string.h>
#include <strings.h>

static const struct {
  const char *name, *label;
  bool by_default;
  const char *summary;
} table[WF_ASSUMPTION_COUNT] = {
    [WF_ASSUME_ISSUE_ORDER] =
        {"issue-order", "A1", true,
         "vector instructions reach the CU's cache in the order of issue, "
         "across waves (by default not on gfx1250)"},
    [WF_ASSUME_WRITEBACK_COVERS_STORES] =
        {"writeback-covers-stores", "A2", true,
         "a write-back covers the CU's earlier stores, even those that nobody "
         "waited for"},
    [WF_ASSUME_CU_COMPLETION] =
        {"cu-completion", "A3", true,
         "a CU's vector accesses complete in the order of issue, across waves "
         "(by default only up to gfx950)"},
    [WF_ASSUME_STORE_ACK_AT_L2] =
        {"store-ack-at-l2", "A4", true,
         "a store is acknowledged no nearer than L2, whatever its scope"},
    [WF_ASSUME_BYPASS_NO_FORWARDING] =
        {"bypass-no-forwarding", "A5", true,
         "a load that bypasses a cache takes no pending store's data from it"},
    [WF_ASSUME_FINE_GRAINED_SYSTEM] =
        {"fine-grained-system", "A6", true,
         "on gfx90a, a location of a system-scope atomic is fine-grained "
         "memory, which L2 keeps coherent"},
    [WF_ASSUME_BYPASS_REFRESHES] =
        {"bypass-refreshes", "A7", true,
         "a load that bypasses a cache leaves no older line in it"},
    [WF_ASSUME_DMA_IN_ORDER] =
        {"dma-in-order", "A8", true,
         "a wave's DMAs write LDS in the order of issue"},
    [WF_ASSUME_NARROW_FLAG_PAIRS_FENCES] =
        {"narrow-flag-pairs-fences", NULL, false,
         "two fences synchronize through a flag of a narrower scope"},
    [WF_ASSUME_LDS_FLAG_KEEPS_SCOPE] =
        {"lds-flag-keeps-scope", NULL, false,
         "an atomic on LDS keeps a scope wider than the workgroup"},
    [WF_ASSUME_MIXED_ONE_AS_ORDERS_ALL] =
        {"mixed-one-as-orders-all", NULL, false,
         "a pair with one one-as or tagged end orders every space that either "
         "end names"},
    [WF_ASSUME_TAG_IGNORES_FLAG] =
        {"tag-ignores-flag", NULL, true,
         "a tagged fence pairs through a flag in any address space"},
    [WF_ASSUME_DMA_AFTER_STORE] =
        {"dma-after-store", NULL, true,
         "a DMA sees its wave's earlier global store"},
    [WF_ASSUME_DMA_BEFORE_STORE] =
        {"dma-before-store", NULL, true,
         "a DMA does not see its wave's later global store"},
    [WF_ASSUME_DMA_AFTER_DMA] =
        {"dma-after-dma", NULL, true,
         "a wave's DMAs to one local are ordered as in the program"},
    [WF_ASSUME_GLOBAL_RELEASE_ORDERS_DMA_READ] =
        {"global-release-orders-dma-read", NULL, false,
         "a release of global memory alone orders an earlier DMA's read"},
    [WF_ASSUME_DMA_AFTER_LDS_PO] =
        {"dma-after-lds=po", NULL, false,
         "a DMA is ordered after its wave's earlier LDS accesses, with no "
         "fence"},
    [WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE] =
        {"dma-after-lds=any-release", NULL, false,
         "a release of any scope orders a DMA after its wave's earlier LDS "
         "accesses"},
};

// The third value of dma-after-lds, which is neither of the other two.
static const char workgroup_value[] = "dma-after-lds=workgroup";
static const uint32_t dma_after_lds = 1U << WF_ASSUME_DMA_AFTER_LDS_PO |
                                      1U << WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE;

static bool fail_unknown(const char *word, wf_error *error) {
  const char *names[WF_ASSUMPTION_COUNT + 1] = {workgroup_value};
  wf_arena *arena = wf_arena_new();
  wf_text all = {.arena = arena};
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++) {
    names[i + 1] = table[i].name;
    wf_appendf(&all, "%s, ", table[i].name);
  }
  wf_fail(error,
          "unknown assumption '%s'%s\nThey are: %s%s; no-NAME denies one.",
          word, wf_suggestion(arena, word, names, WF_COUNT(names)), all.data,
          workgroup_value);
  wf_arena_free(arena);
  return false;
}

static bool parse_word(const char *word, wf_assumptions *assumptions,
                       wf_error *error) {
  if (strcasecmp(word, workgroup_value) == 0) {
    assumptions->on &= ~dma_after_lds;
    return true;
  }
  bool denied = strncasecmp(word, "no-", 3) == 0;
  const char *name = denied ? word + 3 : word;
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++) {
    if (strcasecmp(name, table[i].name) != 0 &&
        (!table[i].label || strcasecmp(name, table[i].label) != 0))
      continue;
    *assumptions = wf_assuming(*assumptions, (wf_assumption)i, !denied);
    return true;
  }
  return fail_unknown(name, error);
}

bool wf_parse_assumptions(const char *text, wf_assumptions *assumptions,
                          wf_error *error) {
  while (*(text += strspn(text, ", "))) {
    char word[64] = {0};
    size_t length = strcspn(text, ", ");
    memcpy(word, text, length < sizeof word ? length : sizeof word - 1);
    if (!parse_word(word, assumptions, error))
      return false;
    text += length;
  }
  return true;
}

const char *wf_spell_assumptions(wf_arena *arena, wf_assumptions assumptions) {
  wf_text text = {.arena = arena};
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++)
    if ((assumptions.on | assumptions.off) >> i & 1)
      wf_appendf(&text, "%s%s%s", text.length ? "," : "",
                 assumptions.off >> i & 1 ? "no-" : "", table[i].name);
  return wf_text_string(&text);
}

wf_assumptions wf_assuming(wf_assumptions assumptions, wf_assumption assumption,
                           bool holds) {
  uint32_t bit = 1U << assumption;
  assumptions.on &= ~(holds && (bit & dma_after_lds) ? dma_after_lds : bit);
  assumptions.off &= ~bit;
  *(holds ? &assumptions.on : &assumptions.off) |= bit;
  return assumptions;
}

bool wf_assumes(wf_assumptions assumptions, wf_assumption assumption) {
  if (assumptions.off >> assumption & 1)
    return false;
  return (assumptions.on >> assumption & 1) || table[assumption].by_default;
}

const char *wf_assumption_name(wf_assumption assumption) {
  return table[assumption].name;
}

const char *wf_assumption_summary(wf_assumption assumption) {
  return table[assumption].summary;
}
