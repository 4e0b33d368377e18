// Executes memory instructions. The address says what is touched: a cell,
// scratch, or a constant such as an argument.
#include "lane/memory.h"

#include "lane/explained.h"
#include "lane/issue.h"
#include "lane/liveness.h"
#include "lane/registers.h"
#include "lane/world.h"

static wf_lane_register *register_of(wf_lane_machine *machine,
                                     wf_operand_part of, int word) {
  int held = wf_register_of_part(machine, of, word);
  return held < 0 ? NULL : &machine->registers[held];
}

// Between a taken s_cbranch_execz and the restoring of EXEC, the code is meant
// for the lanes that join there. A spill or reload that they miss leaves junk.
static void miss_spill(wf_lane_machine *machine, wf_lane_register *to,
                       wf_lane_register from) {
  if (to->bits == from.bits && to->known == from.known &&
      to->other_lanes == from.other_lanes)
    return;
  *to = (wf_lane_register){0};
  if (!machine->state.missed_spill)
    machine->state.missed_spill =
        (int)(machine->current - machine->kernel->instructions) + 1;
}

static bool access_scratch(wf_lane_machine *machine, const wf_lane_request *r) {
  uint32_t offset = (uint32_t)r->address.bits;
  bool loads = r->shape == WF_SHAPE_LOAD;
  int words = r->bytes / 4;
  if (offset % 4 || !words || (!loads && r->shape != WF_SHAPE_STORE))
    return wf_not_followed(machine);
  if (offset / 4 + (uint32_t)words > WF_MAX_SCRATCH_WORDS)
    return wf_give_up(machine, "the stack is larger than %d bytes",
                      4 * WF_MAX_SCRATCH_WORDS);
  int first = machine->kernel->first_scratch + (int)(offset / 4);
  while (machine->state.register_count < first + words)
    machine->registers[machine->state.register_count++] = (wf_lane_register){0};
  for (int word = 0; word < words; word++) {
    wf_lane_register *slot = &machine->registers[first + word];
    if (machine->liveness)
      wf_note_use(machine, first + word, loads);
    wf_lane_register *held =
        register_of(machine, loads ? r->result : r->data, word);
    if (!held)
      return wf_not_followed(machine);
    wf_lane_register *to = loads ? held : slot, from = loads ? *slot : *held;
    if (machine->state.skipping && !wf_exec(machine).bits)
      miss_spill(machine, to, from);
    else
      wf_move_active_lanes(machine, to, from);
  }
  return true;
}

static bool load_constants(wf_lane_machine *machine, const wf_lane_request *r) {
  if (r->bytes < 4)
    return wf_not_followed(machine);
  for (int word = 0; word < r->bytes / 4; word++) {
    wf_word value;
    int held = wf_register_of_part(machine, r->result, word);
    if (held < 0)
      return wf_not_followed(machine);
    wf_read_constant(machine, r->address.bits + 4 * (uint64_t)word, &value);
    wf_fill_register(machine, held, machine->lane, WF_WHOLE, value);
  }
  return true;
}

// All lanes spill at once, to the address of the first.
static bool serve(wf_lane_machine *machine, const wf_lane_request *r, bool runs,
                  bool is_first) {
  bool known = wf_is_known(r->address);
  wf_word constant;
  if (known && r->address.bits >> 32 == WF_REGION_SCRATCH_APERTURE)
    return !is_first || access_scratch(machine, r);
  if (runs && known && r->shape == WF_SHAPE_LOAD &&
      wf_read_constant(machine, r->address.bits, &constant))
    return load_constants(machine, r);
  return !runs || wf_issue_request(machine, r);
}

static bool serve_lane(wf_lane_machine *machine, bool runs, bool is_first) {
  int halves = machine->current->meaning->traits & WF_TRAIT_PAIR ? 2 : 1;
  for (int half = 0; half < halves; half++) {
    wf_lane_request r;
    if (!wf_make_request(machine, half, &r))
      return wf_not_followed(machine);
    if (wf_failed(machine) || !serve(machine, &r, runs, is_first))
      return false;
  }
  return true;
}

bool wf_execute_memory(wf_lane_machine *machine) {
  const wf_instruction *in = machine->current->instruction;
  if (!wf_require_known(
          machine, wf_narrow(wf_exec(machine), machine->kernel->lanes), "EXEC"))
    return false;
  if (!wf_explains_modifiers(in, false))
    return wf_not_followed(machine);
  bool ignores_exec = in->opcode->unit == WF_UNIT_SMEM ||
                      machine->current->meaning->traits & WF_TRAIT_TENSOR;
  uint32_t lanes = ignores_exec ? 1 : wf_active_lanes(machine);
  if (!lanes)
    serve_lane(machine, false, true);
  for (uint32_t left = lanes; left && !wf_failed(machine); left &= left - 1) {
    machine->lane = (unsigned)__builtin_ctz(left);
    serve_lane(machine, true, left == lanes);
  }
  machine->lane = 0;
  return !wf_failed(machine) &&
         (machine->state.pending_count ||
          wf_add_step(machine, wf_plain_step(machine, WF_STEP_PRIVATE)));
}
