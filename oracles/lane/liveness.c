#include "lane/liveness.h"

#include "lane/registers.h"
#include "opcodes/classes.h"

void wf_note_use(wf_lane_machine *machine, int index, bool reads) {
  wf_liveness *liveness = machine->liveness;
  int count = machine->state.checkpoints;
  if (!reads && index >= WF_SGPR_COUNT &&
      wf_active_lanes(machine) != wf_low_bits(machine->kernel->lanes))
    return;
  for (int i = liveness->settled[index]; reads && i < count; i++) {
    wf_loop_liveness *loop = &liveness->loops[liveness->loop_of[i]];
    liveness->outgrown |= loop->relied_on && !loop->live[index];
    loop->live[index] = true;
  }
  liveness->settled[index] = (uint16_t)count;
}

static void note_implicit(wf_lane_machine *machine, unsigned set, bool reads) {
  static const struct {
    unsigned name;
    int first;
    bool is_mask;
  } registers[] = {{WF_IMPLICIT_VCC, WF_SGPR_VCC, true},
                   {WF_IMPLICIT_EXEC, WF_SGPR_EXEC, true},
                   {WF_IMPLICIT_SCC, WF_SGPR_SCC, false},
                   {WF_IMPLICIT_M0, WF_SGPR_M0, false}};
  for (int i = 0; i < WF_COUNT(registers); i++) {
    if (!(set & registers[i].name))
      continue;
    wf_note_use(machine, registers[i].first, reads);
    if (registers[i].is_mask && machine->kernel->wave_size == 64)
      wf_note_use(machine, registers[i].first + 1, reads);
  }
}

// A write to a half of a register leaves the other as it was.
static void note_operands(wf_lane_machine *machine, const wf_instruction *in,
                          bool reads) {
  wf_roles roles = wf_roles_of(machine->family, in);
  bool fills_half = wf_has_trait(in, WF_CLASS_LOW_HALF | WF_CLASS_HIGH_HALF);
  for (int i = 0; i < in->operand_count; i++) {
    const wf_operand *operand = &in->operands[i];
    bool written = i < 8 && roles.results >> i & 1;
    if (reads ? written && !(roles.updates >> i & 1)
              : !written || fills_half || operand->half != WF_WHOLE)
      continue;
    for (int word = 0; wf_register_of(machine, operand, word) >= 0; word++)
      wf_note_use(machine, wf_register_of(machine, operand, word), reads);
  }
  // M0 also bounds LDS in the old families, and places a DMA.
  bool on_lds = in->opcode->unit == WF_UNIT_DS || in->bits & WF_BIT_LDS;
  note_implicit(machine,
                reads ? roles.reads | (on_lds ? WF_IMPLICIT_M0 : 0U)
                      : roles.writes,
                reads);
}

void wf_note_uses(wf_lane_machine *machine, const wf_decoded *decoded) {
  if (decoded->meaning->shape == WF_SHAPE_UNKNOWN)
    return;
  for (int reads = 1; reads >= 0; reads--)
    for (const wf_instruction *in = decoded->instruction; in; in = in->dual)
      note_operands(machine, in, reads);
}
