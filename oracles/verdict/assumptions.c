// The table of assumptions, and its spelling on the command line.
#include "verdict/assumptions.h"

#include "base/text.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
  NOWHERE = 0,
  EVERYWHERE = WF_ALL_FAMILIES,
  BEFORE_GFX1250 = WF_FAMILIES(WF_GFX6, WF_GFX12),
};

static const struct {
  const char *name;
  unsigned families; // on which it holds by default
  const char *summary;
} table[] = {
    [WF_ASSUME_ISSUE_ORDER] =
        {"issue-order", BEFORE_GFX1250,
         "vector instructions reach the CU's cache in the order of issue, "
         "across waves (by default not on gfx1250)"},
    [WF_ASSUME_WRITEBACK_COVERS_STORES] =
        {"writeback-covers-stores", BEFORE_GFX1250,
         "a write-back covers the CU's earlier stores, even those that nobody "
         "waited for (by default not on gfx1250)"},
    [WF_ASSUME_CU_COMPLETION] =
        {"cu-completion", WF_FAMILIES(WF_GFX6, WF_GFX942),
         "a CU's vector accesses complete in the order of issue, across waves "
         "(by default only up to gfx950)"},
    [WF_ASSUME_STORE_ACK_AT_L2] =
        {"store-ack-at-l2", EVERYWHERE,
         "a store is acknowledged no nearer than L2, whatever its scope"},
    [WF_ASSUME_BYPASS_NO_FORWARDING] =
        {"bypass-no-forwarding", EVERYWHERE,
         "a load that bypasses a cache takes no pending store's data from it"},
    [WF_ASSUME_FINE_GRAINED_SYSTEM] =
        {"fine-grained-system", EVERYWHERE,
         "on gfx90a, a location of a system-scope atomic is fine-grained "
         "memory, which L2 keeps coherent"},
    [WF_ASSUME_BYPASS_REFRESHES] =
        {"bypass-refreshes", EVERYWHERE,
         "a load that bypasses a cache leaves no older line in it"},
    [WF_ASSUME_DMA_IN_ORDER] =
        {"dma-in-order", EVERYWHERE,
         "a wave's DMAs of one kind write in the order of issue"},
    [WF_ASSUME_INVALIDATE_IN_ORDER] =
        {"invalidate-in-order", BEFORE_GFX1250,
         "a wave's later loads stay behind its invalidate of L2 (by default "
         "not on gfx1250)"},
    [WF_ASSUME_CU_REQUESTS_IN_ORDER] =
        {"cu-requests-in-order", NOWHERE,
         "a CU's vector accesses reach L2 in the order in which they leave it"},
    [WF_ASSUME_PENDING_STORES_UNSEEN] =
        {"pending-stores-unseen", WF_FAMILIES(WF_GFX1250, WF_GFX1250),
         "no cache nearer than L2 gives another wave a store that is still on "
         "its way (by default only on gfx1250)"},
    [WF_ASSUME_WRITEBACK_FOLLOWS_READS] =
        {"writeback-follows-reads", NOWHERE,
         "a write-back starts only when its wave's earlier reads are complete"},
    [WF_ASSUME_LDS_IN_ORDER] =
        {"lds-in-order", NOWHERE,
         "a wave's flat accesses to LDS, and its later DMAs, keep their order "
         "with its ds instructions"},
    [WF_ASSUME_FLAT_RESULTS_IN_ORDER] = {"flat-results-in-order", NOWHERE,
                                         "a flat load writes its result before "
                                         "a later sample or BVH read does"},
    [WF_ASSUME_FLAT_COUNTS_IN_ORDER] =
        {"flat-counts-in-order", WF_FAMILIES(WF_GFX10, WF_GFX1250),
         "a flat access keeps its place on both of its counters, whichever "
         "space it reaches (by default from gfx10)"},
    [WF_ASSUME_FULL_COUNTER_STALLS] =
        {"full-counter-stalls", WF_FAMILIES(WF_GFX942, WF_GFX942),
         "an access does not issue while its counter is full (by default only "
         "on gfx942 and gfx950)"},
    [WF_ASSUME_FULL_EXPCNT_STALLS] = {"full-expcnt-stalls", EVERYWHERE,
                                      "an instruction that counts on expcnt "
                                      "does not issue while that is full"},
    [WF_ASSUME_ALL_ONES_IS_A_BOUND] =
        {"all-ones-is-a-bound", EVERYWHERE,
         "after an s_waitcnt, a counter whose field is all ones is at most "
         "that number"},
    [WF_ASSUME_BRANCH_DRAINS_XCNT] =
        {"branch-drains-xcnt", EVERYWHERE,
         "on gfx1250, a branch waits for xcnt even if it is not taken"},
    [WF_ASSUME_NEVER_REPLAYED] = {"never-replayed", NOWHERE,
                                  "on gfx1250, no access is replayed after a "
                                  "page fault, so xcnt does not matter"},
    [WF_ASSUME_RESULTS_IN_ORDER] =
        {"results-in-order", EVERYWHERE,
         "two parameter loads, and up to gfx11 two vector accesses of one "
         "class, write a register in the order of issue"},
    [WF_ASSUME_FLAT_IS_GLOBAL] =
        {"flat-is-global", EVERYWHERE,
         "on gfx7 and gfx8, a flat access whose address is not known does not "
         "reach LDS"},
    [WF_ASSUME_HALVES_ARE_APART] =
        {"halves-are-apart", EVERYWHERE,
         "from gfx11, a 16-bit load or store leaves the other half of its "
         "register to other accesses"},
    [WF_ASSUME_EXPORTS_IN_ORDER] = {"exports-in-order", EVERYWHERE,
                                    "GDS accesses, and exports of one kind, "
                                    "complete in the order of issue"},
    [WF_ASSUME_OVERWRITE_AWAITS_XCNT] =
        {"overwrite-awaits-xcnt", EVERYWHERE,
         "on gfx1250, a vector access writes its result only after earlier "
         "ones have translated their addresses"},
    [WF_ASSUME_COPIES_NOT_REPLAYED] =
        {"copies-not-replayed", EVERYWHERE,
         "on gfx1250, the registers of an asynchronous copy may be overwritten "
         "with no wait on xcnt"},
    [WF_ASSUME_FULL_VA_VDST_STALLS] =
        {"full-va-vdst-stalls", EVERYWHERE,
         "in expert scheduling mode, an ALU instruction is complete once 15 "
         "more of its pipe have issued"},
    [WF_ASSUME_ATOMIC_RUNS_ARE_SAFE] =
        {"atomic-runs-are-safe", EVERYWHERE,
         "on gfx1250, a read-modify-write needs no wait on xcnt after another"},
    [WF_ASSUME_NARROW_FLAG_PAIRS_FENCES] =
        {"narrow-flag-pairs-fences", NOWHERE,
         "two fences synchronize through a flag of a narrower scope"},
    [WF_ASSUME_LDS_FLAG_KEEPS_SCOPE] =
        {"lds-flag-keeps-scope", NOWHERE,
         "an atomic on LDS keeps a scope wider than the workgroup"},
    [WF_ASSUME_MIXED_ONE_AS_ORDERS_ALL] =
        {"mixed-one-as-orders-all", NOWHERE,
         "a pair with one one-as or tagged end orders every space that either "
         "end names"},
    [WF_ASSUME_TAG_IGNORES_FLAG] =
        {"tag-ignores-flag", EVERYWHERE,
         "a tagged fence pairs through a flag in any address space"},
    [WF_ASSUME_VOLATILE_FLAGS] =
        {"volatile-flags", EVERYWHERE,
         "in validate, a volatile access can be the flag of a fence, as in "
         "HIP's __threadfence idiom"},
    [WF_ASSUME_DMA_AFTER_STORE] =
        {"dma-after-store", EVERYWHERE,
         "a DMA sees its wave's earlier global store"},
    [WF_ASSUME_DMA_BEFORE_STORE] =
        {"dma-before-store", EVERYWHERE,
         "a DMA does not see its wave's later global store"},
    [WF_ASSUME_DMA_AFTER_DMA] =
        {"dma-after-dma", EVERYWHERE,
         "a wave's DMAs to one local are ordered as in the program"},
    [WF_ASSUME_GLOBAL_RELEASE_ORDERS_DMA_READ] =
        {"global-release-orders-dma-read", NOWHERE,
         "a release of global memory alone orders an earlier DMA's read"},
    [WF_ASSUME_DMA_AFTER_LDS_PO] =
        {"dma-after-lds=po", NOWHERE,
         "a DMA is ordered after its wave's earlier LDS accesses, with no "
         "fence"},
    [WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE] =
        {"dma-after-lds=any-release", NOWHERE,
         "a release of any scope orders a DMA after its wave's earlier LDS "
         "accesses"},
};

static_assert(WF_COUNT(table) == WF_ASSUMPTION_COUNT, "a row for each");
static_assert(WF_ASSUMPTION_COUNT <= 64, "a set is one word");

// The third value of dma-after-lds, which is neither of the other two.
static const char workgroup_value[] = "dma-after-lds=workgroup";
static const wf_assumption_set dma_after_lds =
    UINT64_C(1) << WF_ASSUME_DMA_AFTER_LDS_PO |
    UINT64_C(1) << WF_ASSUME_DMA_AFTER_LDS_ANY_RELEASE;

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
    char label[16];
    snprintf(label, sizeof label, "A%d", i + 1);
    if (strcasecmp(name, table[i].name) != 0 &&
        (!wf_is_about_hardware((wf_assumption)i) ||
         strcasecmp(name, label) != 0))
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
  wf_assumption_set bit = wf_assumption_bit(assumption);
  assumptions.on &= ~(holds && (bit & dma_after_lds) ? dma_after_lds : bit);
  assumptions.off &= ~bit;
  *(holds ? &assumptions.on : &assumptions.off) |= bit;
  return assumptions;
}

bool wf_assumes(wf_assumptions assumptions, wf_assumption assumption) {
  assert(!wf_is_about_hardware(assumption));
  if (assumptions.off >> assumption & 1)
    return false;
  return (assumptions.on >> assumption & 1) || table[assumption].families;
}

wf_device wf_describe_device(const wf_target *target,
                             wf_assumptions assumptions) {
  wf_assumption_set defaults = 0;
  for (int i = 0; i < WF_ASSUMPTION_COUNT; i++)
    defaults |= (wf_assumption_set)(table[i].families >> target->family & 1)
                << i;
  if (target->tgsplit) // A workgroup's waves then share no CU's queue.
    defaults &= ~wf_assumption_bit(WF_ASSUME_CU_COMPLETION);
  return (wf_device){*target, (defaults | assumptions.on) & ~assumptions.off};
}

const char *wf_assumption_name(wf_assumption assumption) {
  return table[assumption].name;
}

const char *wf_assumption_summary(wf_assumption assumption) {
  return table[assumption].summary;
}
