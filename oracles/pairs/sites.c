// What an instruction is comes from the table of opcodes. Only the space of a
// scalar or a buffer access has to be taken from its note.
#include "pairs/sites.h"

#include "opcodes/classes.h"

static void describe_access(const wf_instruction *instruction,
                            wf_code_site *site) {
  enum { SCOPE_BITS = WF_BIT_GLC | WF_BIT_DLC | WF_BIT_SC0 | WF_BIT_SC1 };
  wf_unit unit = instruction->opcode->unit;
  bool reads = wf_has_trait(instruction, WF_CLASS_READS_MEMORY);
  bool writes = wf_has_trait(instruction, WF_CLASS_WRITES_MEMORY);
  site->kind = wf_is_lds_dma(instruction) ? WF_EFFECT_COPY
               : reads && writes          ? WF_EFFECT_UPDATE
               : writes                   ? WF_EFFECT_STORE
                                          : WF_EFFECT_LOAD;
  static const wf_end_kind ends[] = {[WF_EFFECT_LOAD] = WF_END_LOAD,
                                     [WF_EFFECT_STORE] = WF_END_STORE,
                                     [WF_EFFECT_UPDATE] = WF_END_UPDATE,
                                     [WF_EFFECT_COPY] = WF_END_COPY};
  bool updates = site->kind == WF_EFFECT_UPDATE;
  site->spaces = unit == WF_UNIT_DS ? WF_LOCAL
                 : unit == WF_UNIT_FLAT || site->kind == WF_EFFECT_COPY
                     ? WF_GLOBAL | WF_LOCAL
                     : WF_GLOBAL;
  site->end = (wf_end){.kind = (uint8_t)ends[site->kind],
                       .route = unit == WF_UNIT_FLAT   ? WF_ROUTE_FLAT
                                : unit == WF_UNIT_SMEM ? WF_ROUTE_SCALAR
                                                       : WF_ROUTE_DIRECT,
                       .bits = (uint8_t)(instruction->bits &
                                         (updates ? WF_BIT_SC1 : SCOPE_BITS)),
                       .scope = instruction->scope,
                       .returns = updates && wf_returns_value(instruction)};
}

// False if the instruction is no site.
static bool describe(const wf_instruction *instruction, wf_block_end how,
                     wf_code_site *site) {
  wf_shape shape = wf_class_of(instruction->opcode)->meaning.shape;
  bool in_gds = wf_traffic_of(instruction) == WF_TRAFFIC_GDS;
  bool accesses =
      wf_has_trait(instruction, WF_CLASS_READS_MEMORY | WF_CLASS_WRITES_MEMORY);
  site->signals = shape == WF_SHAPE_BARRIER || shape == WF_SHAPE_SIGNAL ||
                  (in_gds && !accesses);
  site->leaves = shape == WF_SHAPE_BARRIER || shape == WF_SHAPE_LEAVE ||
                 (in_gds && !accesses);
  if (site->signals || site->leaves) {
    site->kind = WF_EFFECT_BARRIER;
    site->end.kind = WF_END_BARRIER;
  } else if (how == WF_BLOCK_CALLS || how == WF_BLOCK_TAIL_CALLS) {
    site->kind = WF_EFFECT_CALL;
  } else if (how == WF_BLOCK_RETURNS ||
             wf_class_of(instruction->opcode)->control == WF_CONTROL_END) {
    site->kind = WF_EFFECT_RETURN;
  } else if (accesses && !in_gds &&
             instruction->opcode->unit != WF_UNIT_SCRATCH &&
             instruction->opcode->unit != WF_UNIT_INTERPOLATE) {
    describe_access(instruction, site);
  } else {
    return false;
  }
  return true;
}

static void add_stretch(wf_arena *arena, const wf_layout *layout,
                        const wf_labels *labels, int index, wf_sites *sites) {
  const wf_stretch *stretch = &layout->stretches.items[index];
  for (int at = stretch->first, mark = stretch->first_mark; at <= stretch->end;
       at++) {
    for (; mark < stretch->end_mark && layout->marks.items[mark].before == at;
         mark++)
      *WF_PUSH(arena, &sites->all) = (wf_code_site){
          .kind = layout->marks.items[mark].kind,
          .instruction = at,
          .spot = wf_spot_of_mark(layout, index, mark),
          .spaces = WF_GLOBAL | WF_LOCAL,
          .is_mark = true,
          .note = {layout->marks.items[mark].label, .listed = true}};
    if (at == stretch->end)
      break;
    wf_code_site site = {.instruction = at,
                         .spot = wf_spot_of_instruction(layout, at),
                         .spaces = WF_GLOBAL | WF_LOCAL,
                         .note = labels->notes[at]};
    if (!describe(&layout->code[at],
                  at + 1 == stretch->end ? stretch->how : WF_BLOCK_RUNS_ON,
                  &site))
      continue;
    sites->of_instruction[at] = sites->all.count;
    *WF_PUSH(arena, &sites->all) = site;
  }
}

wf_sites wf_find_sites(wf_arena *arena, const wf_layout *layout,
                       const wf_labels *labels) {
  wf_sites sites = {.of_instruction = WF_NEW(arena, int, layout->count)};
  for (int i = 0; i < layout->count; i++)
    sites.of_instruction[i] = -1;
  *WF_PUSH(arena, &sites.all) = (wf_code_site){.kind = WF_EFFECT_ENTRY,
                                               .spot = {0, -1},
                                               .spaces = WF_GLOBAL | WF_LOCAL,
                                               .note.listed = true};
  for (int s = 0; s < layout->stretches.count; s++)
    if (layout->order.rank[s] >= 0)
      add_stretch(arena, layout, labels, s, &sites);
  return sites;
}

// An update may do an atomic load or store, and a load an update that changes
// nothing.
bool wf_site_fits(const wf_code_site *site, const wf_effect *effect) {
  if (!(site->spaces & effect->spaces))
    return false;
  if (site->kind == WF_EFFECT_BARRIER && effect->kind == WF_EFFECT_BARRIER)
    return (site->signals && effect->signals) ||
           (site->leaves && effect->leaves);
  if (site->kind == WF_EFFECT_UPDATE)
    return effect->kind == WF_EFFECT_UPDATE ||
           (effect->ordering != WF_PLAIN && wf_is_access(effect));
  if (site->kind == WF_EFFECT_LOAD && effect->kind == WF_EFFECT_UPDATE)
    return effect->idempotent && !effect->is_volatile &&
           !wf_effect_releases(effect);
  return site->kind == effect->kind;
}
