// Engines are made as they are asked for, and all dropped once they are many.
#include "blame/variants.h"

#include "base/map.h"

#include <assert.h>
#include <string.h>

enum { CACHE_BYTES = 16 << 20 };

// `sound` never loads a program's data through the scalar cache, and so has no
// rule for code that does.
static const char reference_text[] =
    "format: 1\n"
    "extends: sound\n"
    "pseudos:\n"
    "  RETIRE_SCALAR_LOADS: {becomes: retire scalar}\n"
    "legalizer:\n"
    "  release-wait-scalar:\n"
    "    when: {releases: true, orders: global, scope: workgroup..system}\n"
    "    before: RETIRE_SCALAR_LOADS\n";

typedef struct aim {
  wf_target target;
  wf_design_differences differences;
  wf_map engines;
} aim;

struct wf_variants {
  wf_arena *home, *cache;
  const wf_design *design, *reference;
  wf_map aims; // by the target's name
  aim *aimed;
};

wf_variants *wf_new_variants(const wf_design *design) {
  wf_arena *home = wf_arena_new();
  wf_variants *variants = WF_NEW(home, wf_variants, 1);
  wf_error error;
  *variants = (wf_variants){
      .home = home,
      .cache = wf_arena_new(),
      .design = design ? design : wf_load_design(home, "llvm-22", &error),
      .reference = wf_read_design(home, "sound", reference_text, &error)};
  assert(variants->design && variants->reference);
  return variants;
}

void wf_free_variants(wf_variants *variants) {
  if (!variants)
    return;
  wf_arena_free(variants->cache);
  wf_arena_free(variants->home);
}

const wf_design_differences *wf_aim_variants(wf_variants *variants,
                                             const wf_target *target) {
  if (wf_arena_size(variants->cache) > CACHE_BYTES) {
    wf_arena_reset(variants->cache);
    variants->aims = (wf_map){0};
  }
  aim *at = WF_MAP_GET(variants->cache, &variants->aims, target->name,
                       strlen(target->name), aim);
  if (!at->differences.design) {
    at->target = *target;
    at->differences = wf_compare_designs(variants->cache, variants->design,
                                         variants->reference, target);
  }
  variants->aimed = at;
  return &at->differences;
}

wf_engine *wf_variant_engine(wf_variants *variants, uint64_t undone) {
  aim *at = variants->aimed;
  wf_arena *arena = variants->cache;
  wf_engine **engine =
      WF_MAP_GET(arena, &at->engines, &undone, sizeof undone, wf_engine *);
  if (!*engine)
    *engine = wf_new_engine(
        arena, wf_undo_differences(arena, &at->differences, undone),
        &at->target);
  return *engine;
}

const char *wf_cite_sequences(wf_arena *arena, const wf_variants *variants) {
  static const char *const tables[] = {
      [WF_GFX6] = "GFX6-GFX9",      [WF_GFX7] = "GFX6-GFX9",
      [WF_GFX8] = "GFX6-GFX9",      [WF_GFX9] = "GFX6-GFX9",
      [WF_GFX90A] = "GFX90A",       [WF_GFX942] = "GFX942",
      [WF_GFX10] = "GFX10-GFX11",   [WF_GFX11] = "GFX10-GFX11",
      [WF_GFX11_5] = "GFX10-GFX11", [WF_GFX12] = "GFX12",
      [WF_GFX1250] = "GFX125x"};
  static_assert(WF_COUNT(tables) == WF_FAMILY_COUNT, "a table for each");
  return wf_format(arena,
                   "AMDGPUUsage, \"AMDHSA Memory Model Code Sequences %s\"",
                   tables[variants->aimed->target.family]);
}

const char *wf_cite_rule(wf_arena *arena, const wf_variants *variants,
                         const char *rule) {
  if (!rule)
    return "AMDGPUUsage, \"Memory Model\": waits must see to it that a "
           "register is defined before it is used.";
  const wf_design *base = variants->aimed->differences.base;
  wf_rule_source source = {0};
  for (int i = 0; i < wf_design_rule_count(base); i++)
    if (strcmp(wf_design_rule(base, i).name, rule) == 0)
      source = wf_design_rule(base, i).source;
  if (source.tables.count)
    return wf_format(arena, "%s, as in the row %s.",
                     wf_cite_sequences(arena, variants), source.row);
  return wf_format(
      arena,
      "LangRef, \"Memory Model for Concurrent Operations\". The "
      "code sequences of AMDGPUUsage 22 lack this step%s.",
      source.change
          ? wf_format(arena, ", which llvm-project#%d adds", source.change)
          : "");
}

wf_blame wf_blame_difference(wf_arena *arena, const wf_variants *variants,
                             int difference) {
  static const char *const passes[] = {[WF_TABLE_SELECT] = NULL,
                                       [WF_TABLE_LEGALIZER] = WF_LEGALIZER_PASS,
                                       [WF_TABLE_WAITCNT] = WF_WAITCNT_PASS};
  static_assert(WF_COUNT(passes) == WF_TABLE_COUNT, "a pass for each");
  const wf_design_difference *which =
      &variants->aimed->differences.list.items[difference];
  return (wf_blame){
      .kind = WF_BLAME_DIFFERENCE,
      .pass = passes[which->table],
      .fault = wf_format(arena, WF_DIFFERENCE_PREFIX "%s", which->name),
      .evidence = wf_format(
          arena,
          "The design %s has the fault, and is rid of it once `%s` is %s.",
          wf_design_name(variants->design), which->name,
          which->kind != WF_DIFFERS_IN_RULE ? "as in a sound design"
          : which->wanted                   ? "put right"
                                            : "taken out"),
      .rule =
          which->wanted ? wf_cite_rule(arena, variants, which->name) : NULL};
}
