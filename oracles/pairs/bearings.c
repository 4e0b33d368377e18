// Bearings follow no back edge, so one pass each way finds those of all blocks.
#include "pairs/bearings.h"

static void set_bit(uint64_t *bits, int index) {
  bits[index / 64] |= UINT64_C(1) << index % 64;
}

static size_t size_of(const wf_atlas *atlas) {
  return 2 * (size_t)atlas->words * sizeof(uint64_t);
}

static uint64_t *half_of(const wf_atlas *atlas, const wf_chart *chart,
                         int block, bool after) {
  return chart->of_blocks + (ptrdiff_t)(2 * block + after) * atlas->words;
}

static wf_chart new_chart(wf_arena *arena, const wf_atlas *atlas, int blocks) {
  return (wf_chart){WF_NEW(arena, uint64_t, 2 * blocks * atlas->words),
                    WF_NEW(arena, wf_indexes, blocks),
                    WF_NEW(arena, wf_indexes, blocks)};
}

static void add_landmark(wf_arena *arena, wf_chart *chart, int landmark,
                         wf_flow_spot spot) {
  *WF_PUSH(arena, &chart->landmarks[spot.block]) = landmark;
  *WF_PUSH(arena, &chart->indexes[spot.block]) = spot.index;
}

static void inherit(const wf_atlas *atlas, wf_chart *chart, int block, int from,
                    bool after) {
  uint64_t *bits = half_of(atlas, chart, block, after);
  for (int w = 0; w < atlas->words; w++)
    bits[w] |= half_of(atlas, chart, from, after)[w];
  for (int i = 0; i < chart->landmarks[from].count; i++)
    set_bit(bits, chart->landmarks[from].items[i]);
}

static void spread(const wf_atlas *atlas, wf_chart *chart,
                   const wf_block_order *order) {
  for (int after = 0; after < 2; after++)
    for (int i = 0; i < order->sorted.count; i++) {
      int block = order->sorted.items[after ? order->sorted.count - 1 - i : i];
      for (int s = 0; s < order->successors[block].count; s++) {
        int next = order->successors[block].items[s];
        if (order->rank[next] > order->rank[block])
          inherit(atlas, chart, after ? block : next, after ? next : block,
                  after);
      }
    }
}

static wf_bearings bearings_at(wf_arena *arena, const wf_atlas *atlas,
                               const wf_chart *chart, wf_flow_spot spot) {
  uint64_t *bits = wf_copy(arena, half_of(atlas, chart, spot.block, false), 1,
                           size_of(atlas));
  for (int i = 0; i < chart->landmarks[spot.block].count; i++) {
    int index = chart->indexes[spot.block].items[i];
    if (index != spot.index)
      set_bit(index < spot.index ? bits : bits + atlas->words,
              chart->landmarks[spot.block].items[i]);
  }
  return bits;
}

wf_atlas wf_make_atlas(wf_arena *arena, const wf_source_flow *source,
                       const wf_layout *layout, const wf_sites *sites) {
  const wf_effect *effects = source->function->effects.items;
  wf_indexes landmarks = {0};
  for (int e = 0; e < source->function->effects.count; e++)
    if (sites->of_effect[e].count && (wf_effect_orders(&effects[e]) ||
                                      effects[e].kind == WF_EFFECT_BARRIER ||
                                      effects[e].kind == WF_EFFECT_CALL))
      *WF_PUSH(arena, &landmarks) = e;
  wf_atlas atlas = {.words = landmarks.count / 64 + 1};
  atlas.binding = WF_NEW(arena, uint64_t, 2 * atlas.words);
  atlas.source = new_chart(arena, &atlas, source->order.count);
  wf_chart code = new_chart(arena, &atlas, layout->order.count);
  for (int i = 0; i < landmarks.count; i++) {
    int e = landmarks.items[i];
    if (effects[e].scope >= WF_WORKGROUP && wf_effect_acquires(&effects[e]))
      set_bit(atlas.binding, i);
    if (effects[e].scope >= WF_WORKGROUP && wf_effect_releases(&effects[e]))
      set_bit(atlas.binding + atlas.words, i);
    add_landmark(arena, &atlas.source, i, source->spots[e]);
    for (int s = 0; s < sites->of_effect[e].count; s++)
      add_landmark(arena, &code, i,
                   sites->all.items[sites->of_effect[e].items[s]].spot);
  }
  spread(&atlas, &atlas.source, &source->order);
  spread(&atlas, &code, &layout->order);
  for (int s = 0; s < sites->all.count; s++) {
    wf_bearings bearings =
        bearings_at(arena, &atlas, &code, sites->all.items[s].spot);
    wf_bearing_region *region = WF_MAP_GET(arena, &atlas.regions, bearings,
                                           size_of(&atlas), wf_bearing_region);
    region->bearings = bearings;
    *WF_PUSH(arena, &region->sites) = s;
  }
  return atlas;
}

wf_bearings wf_bearings_of_effect(wf_arena *arena, const wf_atlas *atlas,
                                  wf_flow_spot spot) {
  return bearings_at(arena, atlas, &atlas->source, spot);
}

const wf_bearing_region *wf_find_region(const wf_atlas *atlas,
                                        wf_bearings wanted) {
  return wf_map_find(&atlas->regions, wanted, size_of(atlas));
}

wf_fit wf_fit_of_region(const wf_atlas *atlas, const wf_bearing_region *region,
                        wf_bearings wanted) {
  wf_fit fit = WF_FIT_EXACT;
  for (int w = 0; w < 2 * atlas->words; w++) {
    uint64_t missing = wanted[w] & ~region->bearings[w];
    if (missing & atlas->binding[w])
      return WF_FIT_MOVED;
    wf_fit each = missing                            ? WF_FIT_LEGAL
                  : region->bearings[w] != wanted[w] ? WF_FIT_WITHIN
                                                     : WF_FIT_EXACT;
    fit = each < fit ? each : fit;
  }
  return fit;
}
