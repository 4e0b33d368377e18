// The weakenings of the design `sound` that no program can show, and why. The
// steps stay in the design, since the manual or llc has them. Nothing here
// bears on a verdict: it only sorts the mutants that have already survived.
#include "bench/mutation.h"

#include "base/text.h"

#include <string.h>

enum {
  SAME_CODE,
  NARROW_WRITE,
  HINT,
  BARRIER,
  SYSTEM_STORE,
  IMAGE,
  ONE_CACHE,
  UNCOUNTED_INVALIDATE,

  EXCUSE_COUNT
};

const wf_excuse wf_excuses[EXCUSE_COUNT] = {
    [SAME_CODE] =
        {"same code",
         "The mutant lowers every program as the design does: the step never "
         "applies (LDS under `+tgsplit`), or another asks for the same wait"},
    [NARROW_WRITE] = {"write that reaches L2 anyway",
                      "On gfx12 a store or an atomic goes to L2 whatever its "
                      "scope (`store-ack-at-l2`)"},
    [HINT] = {"cache hint",
              "Nontemporal bits, and `dlc` on gfx11, choose what a cache keeps "
              "and not what a read may return"},
    [BARRIER] = {"barrier drain",
                 "The wait before a barrier on gfx6 to gfx9 lets a memory "
                 "fault be handled; a barrier orders no memory"},
    [SYSTEM_STORE] = {"wait before a volatile store",
                      "llc puts it before a system-scope store on gfx12; the "
                      "source orders no other access with a volatile one"},
    [IMAGE] = {"image counter",
               "The source model leaves a sample or BVH read of written "
               "memory undefined, and neither is volatile"},
    [ONE_CACHE] = {"one CU",
                   "A workgroup on one CU shares its first cache and that "
                   "cache's queue, so the two accesses meet in order"},
    [UNCOUNTED_INVALIDATE] = {"uncounted invalidate",
                              "On gfx12 an invalidate acts as it issues "
                              "(`issue-order`), so no wait needs to cover it"},

};

const int wf_excuse_count = EXCUSE_COUNT;

enum { ANY_MODE, ONE_CU };

static const struct {
  const char *start; // of the mutant's description
  wf_family first, last;
  int mode, excuse;
} patterns[] = {
    {"nontemporal-", WF_GFX6, WF_GFX1250, ANY_MODE, HINT},
    {"volatile-dlc", WF_GFX11, WF_GFX11_5, ANY_MODE, HINT},
    {"barrier-drain", WF_GFX6, WF_GFX9, ANY_MODE, BARRIER},
    {"volatile-gfx12-store-wait", WF_GFX12, WF_GFX12, ANY_MODE, SYSTEM_STORE},
    {"gfx942-workgroup-bits", WF_GFX942, WF_GFX942, ONE_CU, ONE_CACHE},
    {"gfx12-engine-bits", WF_GFX12, WF_GFX12, ANY_MODE, NARROW_WRITE},
    // At wider scopes, the invalidate that follows has the same wait.
    {"acquire-wait-load", WF_GFX10, WF_GFX11_5, ONE_CU, ONE_CACHE},
    {"acquire-wait-load: not at workgroup", WF_GFX12, WF_GFX12, ONE_CU,
     ONE_CACHE},
    {"acquire-wait-store: not at workgroup", WF_GFX10, WF_GFX12, ONE_CU,
     ONE_CACHE},
    {"waitcnt: global_inv is not", WF_GFX12, WF_GFX12, ANY_MODE,
     UNCOUNTED_INVALIDATE},
};

// If these change no program's code, it is not for want of the right program.
static const char *const without_effect[] = {
    "acquire-wait-load", // waitcnt insertion waits before the invalidate too
    "acquire-wait-store",
    "gfx10-load-bypass-l0", // this and the next set the same bit
    "workgroup-load-bypass-gfx10",

    "waitcnt: an overwrite ignores flat", // where there is no sampler
};

static bool is_in_mode(const wf_target *target, int mode) {
  bool one_cu =
      wf_family_has_cumode(target->family) ? target->cumode : !target->tgsplit;
  return mode == ANY_MODE || one_cu;
}

// "RULE: NEW for OLD", where NEW keeps all that OLD says of loads and stores.
static bool changes_only_image_counters(const char *description) {
  const char *old = strstr(description, " for soft-wait ");
  const char *images = old ? strstr(old, " samplecnt") : NULL;
  if (!images)
    return false;
  old += strlen(" for ");
  return strncmp(strstr(description, ": ") + 2, old, (size_t)(images - old)) ==
         0;
}

const wf_excuse *wf_excuse_for(const wf_target *target,
                               const wf_mutant_fate *fate) {
  const char *description = fate->mutant.description;
  for (int i = 0; i < WF_COUNT(patterns); i++)
    if (wf_starts_with(description, patterns[i].start) &&
        patterns[i].first <= target->family &&
        target->family <= patterns[i].last &&
        is_in_mode(target, patterns[i].mode))
      return &wf_excuses[patterns[i].excuse];
  for (int i = 0; !fate->changed && i < WF_COUNT(without_effect); i++)
    if (wf_starts_with(description, without_effect[i]))
      return &wf_excuses[SAME_CODE];
  if (target->tgsplit && !fate->changed &&
      (strstr(description, "lds") || strstr(description, "dma")))
    return &wf_excuses[SAME_CODE];
  return changes_only_image_counters(description) ? &wf_excuses[IMAGE] : NULL;
}
