// Telling where a place in the source is in the code, by the landmarks before
// and after it: the atomics, fences, barriers and calls that kept their labels.
// Private to this room.
#ifndef WF_PAIRS_BEARINGS_H
#define WF_PAIRS_BEARINGS_H

#include "base/map.h"
#include "pairs/sites.h"

// A bit for each landmark: those before, and then those after.
typedef const uint64_t *wf_bearings;

typedef struct wf_chart {
  uint64_t *of_blocks;             // without their own landmarks
  wf_indexes *landmarks, *indexes; // in each block, and where
} wf_chart;

// The sites that have the same bearings.
typedef struct wf_bearing_region {
  wf_bearings bearings;
  wf_indexes sites;
} wf_bearing_region;

typedef struct wf_atlas {
  int words; // of half the bearings
  uint64_t
      *binding; // acquires before and releases after, which nothing may cross
  wf_chart source;
  wf_map regions;
} wf_atlas;

// From the worst.
typedef enum wf_fit {
  WF_FIT_MOVED,
  WF_FIT_LEGAL,
  WF_FIT_WITHIN,
  WF_FIT_EXACT
} wf_fit;

wf_atlas wf_make_atlas(wf_arena *arena, const wf_source_flow *source,
                       const wf_layout *layout, const wf_sites *sites);
wf_bearings wf_bearings_of_effect(wf_arena *arena, const wf_atlas *atlas,
                                  wf_flow_spot spot);
// The region with just those bearings, or NULL.
const wf_bearing_region *wf_find_region(const wf_atlas *atlas,
                                        wf_bearings wanted);
wf_fit wf_fit_of_region(const wf_atlas *atlas, const wf_bearing_region *region,
                        wf_bearings wanted);

#endif
