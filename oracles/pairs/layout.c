// A mark belongs to what runs straight on from the instruction before it. If a
// label follows, that is an edge, and the mark gets an empty stretch.
#include "pairs/layout.h"

#include "opcodes/registers.h"

#include <assert.h>

typedef struct cutter {
  wf_arena *arena;
  const wf_device *device;
  wf_layout *layout;
  int mark; // the first that has no stretch yet
} cutter;

bool wf_writes_exec(const wf_device *device,
                    const wf_instruction *instruction) {
  wf_unit unit = instruction->opcode->unit;
  wf_touch touches[WF_TOUCH_LIMIT];
  int count = unit == WF_UNIT_SALU || unit == WF_UNIT_VALU
                  ? wf_touches_of(device, instruction, 0, touches)
                  : 0;
  for (int i = 0; i < count; i++)
    if (touches[i].writes &&
        wf_halves_overlap(touches[i].halves,
                          wf_whole_registers(WF_SGPR_EXEC, 1)))
      return true;
  return false;
}

static void sort_marks(wf_arena *arena, const wf_labels *labels,
                       wf_layout *layout) {
  for (int i = 0; labels && i < labels->marks.count; i++) {
    wf_mark *slot = WF_PUSH(arena, &layout->marks);
    for (; slot > layout->marks.items &&
           slot[-1].before > labels->marks.items[i].before;
         slot--)
      slot[0] = slot[-1];
    *slot = labels->marks.items[i];
  }
}

static bool has_mark_at(const cutter *c, int place) {
  return c->mark < c->layout->marks.count &&
         c->layout->marks.items[c->mark].before == place;
}

static wf_stretch *open_stretch(cutter *c, int first) {
  wf_stretch *stretch = WF_PUSH(c->arena, &c->layout->stretches);
  *stretch = (wf_stretch){first,
                          first,
                          c->mark,
                          c->mark,
                          WF_BLOCK_RUNS_ON,
                          c->layout->stretches.count,
                          -1};
  return stretch;
}

static void take_marks(cutter *c, wf_stretch *stretch) {
  while (has_mark_at(c, stretch->end))
    stretch->end_mark = ++c->mark;
}

static void cut_block(cutter *c, const wf_block *block) {
  wf_layout *layout = c->layout;
  wf_stretch *stretch = open_stretch(c, block->first);
  for (int at = block->first; at < block->end; at++) {
    bool marked = has_mark_at(c, at);
    take_marks(c, stretch);
    if (marked && layout->code[at].opcode->unit == WF_UNIT_LABEL)
      stretch = open_stretch(c, at);
    layout->stretch_of[at] = layout->stretches.count - 1;
    stretch->end = at + 1;
    if (at + 1 < block->end && wf_writes_exec(c->device, &layout->code[at]))
      stretch = open_stretch(c, at + 1);
  }
  stretch->how = block->how;
  stretch->next =
      block->next < 0 && block->how != WF_BLOCK_RUNS_ON ? -1 : stretch->next;
  stretch->taken = block->taken; // a block, until all are cut
}

// A block may open with several labels, and marks between them.
static int target_of(const wf_layout *layout, const wf_instruction *branch,
                     const wf_block *block) {
  const wf_operand *to = &branch->operands[branch->operand_count - 1];
  for (int at = block->first; to->kind == WF_OPERAND_LABEL && at < block->end &&
                              layout->code[at].opcode->unit == WF_UNIT_LABEL;
       at++)
    if (layout->code[at].operands->number == to->number)
      return layout->stretch_of[at];
  return layout->stretch_of[block->first];
}

static void connect(wf_arena *arena, const wf_wait_flow *flow,
                    wf_layout *layout) {
  wf_indexes *successors = WF_NEW(arena, wf_indexes, layout->stretches.count);
  for (int s = 0; s < layout->stretches.count; s++) {
    wf_stretch *stretch = &layout->stretches.items[s];
    if (stretch->taken >= 0)
      *WF_PUSH(arena, &successors[s]) = stretch->taken =
          target_of(layout, &layout->code[stretch->end - 1],
                    &flow->blocks.items[stretch->taken]);
    if (stretch->next >= 0)
      *WF_PUSH(arena, &successors[s]) = stretch->next;
  }
  layout->order = wf_sort_blocks(arena, successors, layout->stretches.count);
}

const char *wf_lay_out_code(wf_arena *arena, const wf_device *device,
                            const wf_function *function,
                            const wf_labels *labels, wf_layout *layout) {
  wf_wait_flow flow;
  wf_wait_report report = {0};
  if (!wf_find_flow(arena, &device->target, function, &flow, &report))
    return report.not_checked;
  *layout = (wf_layout){.code = function->instructions.items,
                        .count = function->instructions.count,
                        .callable = flow.callable,
                        .stretch_of =
                            WF_NEW(arena, int, function->instructions.count)};
  sort_marks(arena, labels, layout);
  cutter c = {arena, device, layout, 0};
  open_stretch(&c, 0); // No branch leads to the entry.
  for (int b = 0; b < flow.blocks.count; b++)
    cut_block(&c, &flow.blocks.items[b]);
  wf_stretch *last = open_stretch(&c, layout->count);
  take_marks(&c, last);
  last->next = -1;
  assert(c.mark == layout->marks.count);
  connect(arena, &flow, layout);
  return NULL;
}

wf_flow_spot wf_spot_of_instruction(const wf_layout *layout, int instruction) {
  return (wf_flow_spot){layout->stretch_of[instruction], 2 * instruction + 1};
}

wf_flow_spot wf_spot_of_mark(const wf_layout *layout, int stretch, int mark) {
  return (wf_flow_spot){stretch, 2 * layout->marks.items[mark].before};
}
