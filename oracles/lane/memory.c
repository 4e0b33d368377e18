// Executes memory instructions. The address says what is touched: a cell,
// scratch, or a constant such as an argument.
#include "lane/memory.h"

#include "lane/bounds.h"
#include "lane/explained.h"
#include "lane/registers.h"
#include "lane/world.h"

// NULL if the operand is too narrow, or is no register.
static wf_lane_register *register_of(wf_lane_machine *machine,
                                     wf_operand_part of, int word) {
  int held =
      of.operand ? wf_register_of(machine, of.operand, of.word + word) : -1;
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
  if (offset % 4 || (!loads && r->shape != WF_SHAPE_STORE))
    return wf_not_followed(machine);
  if (offset / 4 + (uint32_t)r->words > WF_MAX_SCRATCH_WORDS)
    return wf_give_up(machine, "the stack is larger than %d bytes",
                      4 * WF_MAX_SCRATCH_WORDS);
  int first = machine->kernel->first_scratch + (int)(offset / 4);
  while (machine->state.register_count < first + r->words)
    machine->registers[machine->state.register_count++] = (wf_lane_register){0};
  for (int word = 0; word < r->words; word++) {
    wf_lane_register *slot = &machine->registers[first + word];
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
  for (int word = 0; word < r->words; word++) {
    wf_word value;
    wf_lane_register *held = register_of(machine, r->result, word);
    if (!held)
      return wf_not_followed(machine);
    wf_read_constant(machine, r->address.bits + 4 * (uint64_t)word, &value);
    wf_set_register(held, value);
  }
  return true;
}

static bool read_data(wf_lane_machine *machine, const wf_lane_request *r,
                      wf_pending_access *access) {
  const wf_lane_register *data = register_of(machine, r->data, 0);
  const wf_lane_register *expected = data;
  if (r->shape == WF_SHAPE_COMPARE_SWAP)
    expected = r->second_data.operand ? register_of(machine, r->second_data, 0)
                                      : register_of(machine, r->data, 1);
  if (!data || !expected)
    return wf_not_followed(machine);
  bool swapped = access->meaning->traits & WF_TRAIT_SWAPPED;
  access->data = wf_register_word(swapped ? *expected : *data);
  access->expected = wf_register_word(swapped ? *data : *expected);
  return wf_require_known(machine, access->data, "the value written") &&
         wf_require_known(machine, access->expected, "the value expected");
}

static bool issue(wf_lane_machine *machine, const wf_lane_request *r,
                  int half) {
  const wf_instruction *in = machine->current->instruction;
  wf_unit unit = in->opcode->unit;
  wf_lane_step_kind kind = r->shape == WF_SHAPE_LOAD    ? WF_STEP_LOAD
                           : r->shape == WF_SHAPE_STORE ? WF_STEP_STORE
                           : r->shape == WF_SHAPE_DMA   ? WF_STEP_DMA
                                                        : WF_STEP_ATOMIC;
  wf_pending_access access = {
      .step = wf_plain_step(machine, kind),
      .meaning = machine->current->meaning,
      .result = -1,
      .bypasses_queue = unit == WF_UNIT_SMEM || unit == WF_UNIT_IMAGE,
  };
  access.step.second = half;
  if (wf_exec(machine).bits > 1)
    return wf_give_up(machine, "lanes that the test does not have are active");
  if (!wf_explains_modifiers(in, true))
    return wf_not_followed(machine);
  if (!wf_find_cell(machine, r->address, &access.step.cell) ||
      !wf_check_range(machine, r))
    return false;
  if (r->words != 1)
    return wf_give_up(machine, "the access is wider than its location");
  if (kind == WF_STEP_DMA) {
    if (!wf_find_cell(machine, r->lds_address, &access.step.destination))
      return false;
  } else if (r->result.operand) {
    access.result = wf_register_of(machine, r->result.operand, r->result.word);
  }
  if ((kind == WF_STEP_STORE || kind == WF_STEP_ATOMIC) &&
      !read_data(machine, r, &access))
    return false;
  for (int word = 1;
       unit == WF_UNIT_IMAGE && register_of(machine, r->result, word); word++)
    wf_set_register(register_of(machine, r->result, word), (wf_word){0});
  machine->state.pending[machine->state.pending_count++] = access;
  return true;
}

static bool serve(wf_lane_machine *machine, const wf_lane_request *r,
                  int half) {
  bool runs = wf_lane_is_active(machine) ||
              machine->current->instruction->opcode->unit == WF_UNIT_SMEM;
  bool known = wf_is_known(r->address);
  wf_word constant;
  if (known && r->address.bits >> 32 == WF_REGION_SCRATCH_APERTURE) {
    if (!access_scratch(machine, r))
      return false;
  } else if (runs && known && r->shape == WF_SHAPE_LOAD &&
             wf_read_constant(machine, r->address.bits, &constant)) {
    if (!load_constants(machine, r))
      return false;
  } else if (runs) {
    return issue(machine, r, half);
  }
  return half || wf_add_step(machine, wf_plain_step(machine, WF_STEP_PRIVATE));
}

bool wf_execute_memory(wf_lane_machine *machine) {
  if (!wf_require_known(machine, wf_narrow(wf_exec(machine), 1), "EXEC"))
    return false;
  int halves = machine->current->meaning->traits & WF_TRAIT_PAIR ? 2 : 1;
  for (int half = 0; half < halves; half++) {
    wf_lane_request r;
    if (!wf_explains_modifiers(machine->current->instruction, false) ||
        !wf_make_request(machine, half, &r))
      return wf_not_followed(machine);
    if (wf_failed(machine) || !serve(machine, &r, half))
      return false;
  }
  return !wf_failed(machine);
}
