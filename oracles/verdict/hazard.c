// The names of the kinds of hazard, which reports and their readers rely on.
#include "verdict/hazard.h"

#include <assert.h>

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
  };
  static_assert(WF_COUNT(names) == WF_HAZARD_KIND_COUNT, "a name for each");
  assert(kind < WF_HAZARD_KIND_COUNT);
  return names[kind];
}
