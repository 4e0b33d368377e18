// The inside of an engine.
#ifndef WF_LOWER_PARTS_H
#define WF_LOWER_PARTS_H

#include "lower/engine.h"
#include "waitcnt/hardware.h"

struct wf_engine {
  wf_lowering lowering;
  wf_counting counting;
  const wf_spelling *spelling;
};

#endif
