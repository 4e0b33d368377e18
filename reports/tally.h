// What came of the programs of a search, in numbers.
#ifndef WF_REPORTS_TALLY_H
#define WF_REPORTS_TALLY_H

#include "reports/json.h"

typedef struct wf_tally {
  uint64_t programs; // distinct, and judged or lost to llc
  uint64_t vacuous, inconclusive, unsound;
  uint64_t crashes;     // among the inconclusive
  uint64_t unsupported; // not among `programs`
} wf_tally;

void wf_add_tally(wf_tally *sum, const wf_tally *more);
// An object with a member for each count.
json_t *wf_tally_json(const wf_tally *tally);
wf_tally wf_read_tally(const json_t *object);

#endif
