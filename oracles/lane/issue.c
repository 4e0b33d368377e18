#include "lane/issue.h"

#include "lane/bounds.h"
#include "lane/explained.h"
#include "lane/registers.h"
#include "lane/world.h"
#include "opcodes/classes.h"

static wf_word word_after(wf_word address, int word) {
  address.bits += (uint64_t)word * WF_WORD_BYTES;
  return address;
}

// The half of a register that a narrow access takes or fills.
static wf_half half_of(const wf_instruction *in, const wf_operand *operand) {
  if (wf_has_trait(in, WF_CLASS_HIGH_HALF) || operand->half == WF_HIGH_HALF)
    return WF_HIGH_HALF;
  return wf_has_trait(in, WF_CLASS_LOW_HALF) ? WF_LOW_HALF : WF_WHOLE;
}

static wf_word lane_word(const wf_lane_machine *machine, int held) {
  return wf_register_word(
      wf_read_lane(machine, machine->registers[held], machine->lane));
}

static bool read_data(wf_lane_machine *machine, const wf_lane_request *r,
                      int word, wf_pending_access *access) {
  int data = wf_register_of_part(machine, r->data, word), expected = data;
  if (r->shape == WF_SHAPE_COMPARE_SWAP)
    expected = r->second_data.operand
                   ? wf_register_of_part(machine, r->second_data, 0)
                   : wf_register_of_part(machine, r->data, 1);
  if (data < 0 || expected < 0)
    return wf_not_followed(machine);
  bool swapped = access->meaning->traits & WF_TRAIT_SWAPPED;
  access->data =
      lane_word(machine, swapped && data != expected ? expected : data);
  access->expected = lane_word(machine, swapped ? data : expected);
  if (access->bits) {
    bool high =
        half_of(machine->current->instruction, r->data.operand) == WF_HIGH_HALF;
    access->data.bits >>= high ? 16 : 0;
    access->data.known >>= high ? 16 : 0;
    access->expected = access->data = wf_narrow(access->data, access->bits);
  }
  return wf_require_known(machine, access->data, "the value written") &&
         wf_require_known(machine, access->expected, "the value expected");
}

// A compiler may widen a load as far as the alignment of an array allows.
static bool is_padding(const wf_lane_machine *machine, const wf_lane_request *r,
                       int word) {
  enum { ALIGNMENT = 16 };
  uint64_t address = word_after(r->address, word).bits;
  if (!word || r->shape != WF_SHAPE_LOAD ||
      address / ALIGNMENT != r->address.bits / ALIGNMENT ||
      wf_cell_at_address(machine, address) != WF_NO_CELL)
    return false;
  int first = wf_cell_at_address(machine, r->address.bits);
  return first != WF_NO_CELL &&
         wf_object_of_cell(machine->launch, first)->is_array;
}

static bool find_cells(wf_lane_machine *machine, const wf_lane_request *r,
                       int word, wf_step *step) {
  wf_word address = word_after(r->address, word);
  if (word && !machine->finding_lds &&
      wf_cell_at_address(machine, address.bits) == WF_NO_CELL)
    return wf_give_up(machine, "the access is wider than its location");
  if (!wf_find_cell(machine, address, &step->cell))
    return false;
  if (step->kind != WF_STEP_DMA)
    return true;
  if (!wf_find_cell(machine, word_after(r->lds_address, word),
                    &step->destination))
    return false;
  if (machine->current->meaning->traits & WF_TRAIT_OUTWARD) {
    int global = step->cell;
    step->cell = step->destination;
    step->destination = global;
  }
  return true;
}

static wf_pending_access start_access(const wf_lane_machine *machine,
                                      const wf_lane_request *r, int word) {
  const wf_instruction *in = machine->current->instruction;
  wf_unit unit = in->opcode->unit;
  wf_lane_step_kind kind = r->shape == WF_SHAPE_LOAD    ? WF_STEP_LOAD
                           : r->shape == WF_SHAPE_STORE ? WF_STEP_STORE
                           : r->shape == WF_SHAPE_DMA   ? WF_STEP_DMA
                                                        : WF_STEP_ATOMIC;
  wf_pending_access access = {
      .step = wf_plain_step(machine, kind),
      .meaning = machine->current->meaning,
      .result = kind == WF_STEP_DMA
                    ? -1
                    : wf_register_of_part(machine, r->result, word),
      .bypasses_queue = unit == WF_UNIT_SMEM || unit == WF_UNIT_IMAGE ||
                        machine->current->meaning->traits & WF_TRAIT_ASYNC,
  };
  access.step.lane = (uint8_t)machine->lane;
  access.step.scalar = unit == WF_UNIT_SMEM;
  access.step.untorn = r->bytes == 8 && word == 1 && r->address.bits % 8 == 0;
  if (r->bytes < WF_WORD_BYTES) {
    access.bits = (uint8_t)(8 * r->bytes);
    access.shift = (uint8_t)(8 * (r->address.bits % WF_WORD_BYTES));
    access.half = r->result.operand ? half_of(in, r->result.operand) : WF_WHOLE;
  }
  return access;
}

// The lanes that load one address get one value, which compilers rely on.
static bool joins_earlier_lane(wf_lane_machine *machine,
                               const wf_pending_access *access) {
  for (int i = 0;
       access->step.kind == WF_STEP_LOAD && i < machine->state.pending_count;
       i++) {
    wf_pending_access *earlier = &machine->pending[i];
    if (earlier->step.cell == access->step.cell &&
        earlier->result == access->result && earlier->shift == access->shift &&
        earlier->step.lane != access->step.lane) {
      earlier->more_lanes |= (uint8_t)(1U << access->step.lane);
      earlier->step.scalar = true;
      return true;
    }
  }
  return false;
}

static bool issue_word(wf_lane_machine *machine, const wf_lane_request *r,
                       int word) {
  wf_pending_access access = start_access(machine, r, word);
  if (is_padding(machine, r, word)) {
    if (access.result >= 0)
      wf_fill_register(machine, access.result, machine->lane, WF_WHOLE,
                       (wf_word){0});
    return true;
  }
  if (machine->state.pending_count == WF_MAX_PENDING)
    return wf_give_up(machine, "an instruction accesses over %d words",
                      WF_MAX_PENDING);
  if (!find_cells(machine, r, word, &access.step) ||
      (!word && !wf_check_range(machine, r)))
    return false;
  if ((access.step.kind == WF_STEP_STORE ||
       access.step.kind == WF_STEP_ATOMIC) &&
      !read_data(machine, r, word, &access))
    return false;
  if (!joins_earlier_lane(machine, &access))
    machine->pending[machine->state.pending_count++] = access;
  return true;
}

bool wf_issue_request(wf_lane_machine *machine, const wf_lane_request *r) {
  const wf_instruction *in = machine->current->instruction;
  uint64_t alignment =
      (uint64_t)(r->bytes < WF_WORD_BYTES ? r->bytes : WF_WORD_BYTES);
  if (wf_exec(machine).bits >> machine->kernel->lanes)
    return wf_give_up(machine, "lanes that the test does not have are active");
  if (!wf_explains_modifiers(in, true) ||
      (r->shape == WF_SHAPE_DMA && r->bytes != WF_WORD_BYTES))
    return wf_not_followed(machine);
  if (wf_is_known(r->address) &&
      (r->address.bits % alignment ||
       (r->shape == WF_SHAPE_DMA && r->lds_address.bits % alignment)))
    return wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                         "wild address: the access is not aligned");
  for (int word = 0; word * WF_WORD_BYTES < r->bytes; word++)
    if (!issue_word(machine, r, word))
      return false;
  for (int word = 1; in->opcode->unit == WF_UNIT_IMAGE &&
                     wf_register_of_part(machine, r->result, word) >= 0;
       word++)
    wf_fill_register(machine, wf_register_of_part(machine, r->result, word),
                     machine->lane, WF_WHOLE, (wf_word){0});
  return true;
}
