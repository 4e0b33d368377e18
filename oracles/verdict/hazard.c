// The names of the kinds of hazard, which reports and their readers rely on.
#include "verdict/hazard.h"

#include <assert.h>
#include <string.h>

const char *wf_hazard_kind_name(wf_hazard_kind kind) {
  static const char *const names[] = {
      [WF_HAZARD_READ_AFTER_WRITE] = "read-after-write",
      [WF_HAZARD_WRITE_AFTER_WRITE] = "write-after-write",
      [WF_HAZARD_WRITE_AFTER_READ] = "write-after-read",
      [WF_HAZARD_LDS_AFTER_DMA] = "lds-after-dma",
      [WF_HAZARD_PENDING_AT_RETURN] = "pending-at-return",
      [WF_HAZARD_REPLAY] = "atomic-in-replay",
      [WF_HAZARD_USE_AFTER_DEALLOC] = "use-after-dealloc",
      [WF_HAZARD_SCRATCH_AT_DEALLOC] = "scratch-at-dealloc",
      [WF_HAZARD_LDS_AFTER_READ] = "lds-after-read",
      [WF_HAZARD_LDS_AFTER_WRITE] = "lds-after-write",
      [WF_HAZARD_PENDING_AT_BARRIER] = "pending-at-barrier",
      [WF_HAZARD_LDS_ACROSS_BARRIER] = "lds-across-barrier",
      [WF_HAZARD_STORE_AFTER_WRITE_BACK] = "store-after-write-back",
      [WF_HAZARD_SIGNAL_WITHOUT_WAIT] = "signal-without-wait",
      [WF_HAZARD_WAIT_WITHOUT_SIGNAL] = "wait-without-signal",
  };
  static_assert(WF_COUNT(names) == WF_HAZARD_KIND_COUNT, "a name for each");
  assert(kind < WF_HAZARD_KIND_COUNT);
  return names[kind];
}

static const char *const verbs[WF_HAZARD_KIND_COUNT] = {
    [WF_HAZARD_READ_AFTER_WRITE] = "reads",
    [WF_HAZARD_WRITE_AFTER_WRITE] = "overwrites",
    [WF_HAZARD_WRITE_AFTER_READ] = "overwrites",
    [WF_HAZARD_LDS_AFTER_DMA] = "accesses",
    [WF_HAZARD_PENDING_AT_RETURN] = "returns with",
    [WF_HAZARD_REPLAY] = "issues an atomic or volatile access to",
    [WF_HAZARD_USE_AFTER_DEALLOC] = "uses",
    [WF_HAZARD_SCRATCH_AT_DEALLOC] = "frees",
    [WF_HAZARD_LDS_AFTER_READ] = "overwrites",
    [WF_HAZARD_LDS_AFTER_WRITE] = "accesses",
    [WF_HAZARD_PENDING_AT_BARRIER] = "waits at",
    [WF_HAZARD_LDS_ACROSS_BARRIER] = "hands over",
    [WF_HAZARD_STORE_AFTER_WRITE_BACK] = "publishes",
    [WF_HAZARD_SIGNAL_WITHOUT_WAIT] = "leaves",
    [WF_HAZARD_WAIT_WITHOUT_SIGNAL] = "waits at",
};

const char *wf_hazard_verb(wf_hazard_kind kind) {
  return verbs[kind];
}

const char *wf_hazard_producer(wf_arena *arena, const wf_hazard *hazard) {
  const char *word = hazard->producer_class;
  if (strcmp(word, "lds") == 0)
    return "LDS access";
  if (strcmp(word, "alu") == 0)
    return "ALU instruction";
  bool adjective = strcmp(word, "flat") == 0 || strcmp(word, "scalar") == 0;
  return adjective ? wf_format(arena, "%s access", word) : word;
}

const char *wf_hazard_signature(wf_arena *arena, const wf_hazard *hazard) {
  if (hazard->kind == WF_HAZARD_LDS_AFTER_DMA)
    return "wait:dma";
  if (hazard->kind == WF_HAZARD_REPLAY)
    return "wait:translation";
  if (hazard->kind == WF_HAZARD_PENDING_AT_BARRIER)
    return "wait:back-off";
  if (hazard->repair.counters >> WF_VM_VSRC & 1)
    return "hazard:vm-vsrc";
  if (hazard->repair.counters >> WF_VA_VDST & 1)
    return hazard->kind == WF_HAZARD_WRITE_AFTER_READ ? "hazard:va-vdst-source"
                                                      : "hazard:va-vdst";
  if (hazard->kind == WF_HAZARD_WRITE_AFTER_READ)
    return "hazard:source";
  if (hazard->kind == WF_HAZARD_USE_AFTER_DEALLOC ||
      hazard->kind == WF_HAZARD_SCRATCH_AT_DEALLOC)
    return "hazard:dealloc";
  return wf_format(arena, "hazard:%s", hazard->producer_class);
}

const char *wf_hazard_summary(wf_arena *arena, const wf_hazard *hazard,
                              const char *subject) {
  if (hazard->kind == WF_HAZARD_USE_AFTER_DEALLOC)
    return wf_format(arena, "%s uses %s after it has freed its VGPRs.", subject,
                     hazard->resource);
  if (hazard->kind == WF_HAZARD_PENDING_AT_BARRIER)
    return wf_format(arena,
                     "%s waits at a barrier, which it cannot leave to handle a "
                     "memory fault, while its %s is still in flight.",
                     subject, wf_hazard_producer(arena, hazard));
  return wf_format(arena, "%s %s %s while its %s is still in flight.", subject,
                   verbs[hazard->kind], hazard->resource,
                   wf_hazard_producer(arena, hazard));
}
