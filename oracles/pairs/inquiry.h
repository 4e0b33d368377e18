// What the parts of the judge share while they work on one function, and how
// they record what they find. Private to this room.
#ifndef WF_PAIRS_INQUIRY_H
#define WF_PAIRS_INQUIRY_H

#include "base/map.h"
#include "hardware/machine.h"
#include "pairs/lanes.h"
#include "pairs/sites.h"
#include "pairs/subject.h"
#include "verdict/open_verdict.h"
#include "waits/facts.h"

typedef struct wf_inquiry {
  wf_arena *arena;
  const wf_open_subject *subject;
  const wf_effect *effects;
  int effect_count;
  wf_machine machine;
  wf_source_flow source;
  wf_layout layout;
  wf_sites sites;
  wf_demands demands;
  struct {
    bool asked, followed;
    wf_lane_graph graph;
  } lanes; // see journeys.h
  wf_open_verdict verdict;
  wf_map checks; // their numbers, by kind and effect
  wf_map faults; // that are already recorded
} wf_inquiry;

// The obligation of that kind on the effect, or on the whole function for
// WF_NO_EFFECT. It is added if it is new.
wf_obligation *wf_check_of(wf_inquiry *q, wf_obligation_kind kind, int effect);
// Of a pair, the end whose obligation it is.
int wf_owner_of_pair(wf_obligation_kind kind, int first, int second);
// "the store at line 7".
const char *wf_name_effect(const wf_inquiry *q, int effect);
void wf_doubt(wf_inquiry *q, wf_obligation_kind kind, int effect,
              const char *format, ...) WF_PRINTF(4, 5);
// Breaks the obligation. Returns a fault to fill in, or NULL if the obligation
// already has one with this key.
wf_open_fault *wf_new_open_fault(wf_inquiry *q, wf_obligation_kind kind,
                                 int effect, const void *key, size_t length);
// For what no wait or cache action mends. A site may be NULL.
void wf_add_wrong_code(wf_inquiry *q, wf_obligation_kind kind, int owner,
                       const int effects[2], const wf_code_site *from,
                       const wf_code_site *to, const char *word,
                       const char *summary);

// Whether two effects reach the same bytes of that space, if the second can
// follow the first.
wf_overlap wf_effects_overlap(const wf_inquiry *q, int first, int second,
                              unsigned space);
// The same of all that two sites stand for. It is certain only if it is so for
// whichever they are.
wf_overlap wf_sites_overlap(const wf_inquiry *q, const wf_code_site *first,
                            const wf_code_site *second, unsigned space);
// Lowers an overlap of a scalar load with a write from certain to possible,
// where the instruction may not read what the source's load does.
wf_overlap wf_overlap_as_scalar(const wf_inquiry *q, const wf_code_site *load,
                                int write, wf_overlap overlap);

#endif
