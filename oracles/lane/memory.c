// Executes memory instructions. Each unit has its own order of operands and its
// own way to form an address; the address then says what is touched: a location
// of the program, scratch, or a constant such as an argument.
#include "lane/machine.h"

#include <inttypes.h>
#include <string.h>

// One word of a register operand, and those after it.
typedef struct part {
  const wf_operand *operand; // NULL if there is none
  int word;
} part;

typedef struct request {
  wf_shape shape;
  wf_word address;
  int words;
  part result, data, second_data;
  wf_word lds_address; // of a DMA
} request;

static wf_word plus(wf_word a, wf_word b) {
  return wf_compute(WF_ALU_ADD, WF_U64, a, b);
}

static wf_word offset_by(wf_word address, int64_t offset) {
  return plus(address, wf_known_word((uint64_t)offset));
}

static wf_word in_region(wf_region region, wf_word offset) {
  return plus(wf_narrow(offset, 32), wf_known_word(wf_address_in(region, 0)));
}

// A descriptor begins with a 48-bit address.
static wf_word descriptor_base(wf_lane_machine *machine,
                               const wf_operand *operand) {
  return wf_narrow(wf_read_operand(machine, operand, 64), 48);
}

static wf_word index_operand(wf_lane_machine *machine,
                             const wf_operand *operand) {
  wf_word index = wf_read_operand(machine, operand, 64);
  if (machine->current->instruction->bits & WF_BIT_SCALE_OFFSET)
    return wf_compute(WF_ALU_SHIFT_LEFT, WF_U64, index, wf_known_word(2));
  return index;
}

// result, base [, offset]. Before gfx8 an immediate offset counts words.
static bool scalar_request(wf_lane_machine *machine, const wf_instruction *in,
                           request *r) {
  if (in->operand_count < 2)
    return false;
  r->result.operand = &in->operands[0];
  r->address = machine->current->meaning->traits & WF_TRAIT_DESCRIPTOR
                   ? descriptor_base(machine, &in->operands[1])
                   : wf_read_operand(machine, &in->operands[1], 64);
  if (in->operand_count > 2) {
    const wf_operand *offset = &in->operands[2];
    if (offset->kind == WF_OPERAND_NUMBER)
      r->address = offset_by(r->address,
                             (int64_t)((uint64_t)offset->number
                                       << (machine->family < WF_GFX8 ? 2 : 0)));
    else
      r->address = plus(r->address, index_operand(machine, offset));
  }
  r->address = offset_by(r->address, in->offset);
  return true;
}

// [result,] address, [data,] [scalar base]: global, flat and scratch.
static bool flat_request(wf_lane_machine *machine, const wf_instruction *in,
                         request *r) {
  const wf_operand *next = in->operands, *end = next + in->operand_count;
  wf_word base = wf_known_word(0);
  if (end > next && !wf_is_vector(end - 1))
    base = wf_read_operand(machine, --end, 64);
  bool has_data = r->shape != WF_SHAPE_LOAD && r->shape != WF_SHAPE_DMA;
  if (has_data && end > next)
    r->data.operand = --end;
  if (end - next == 2)
    r->result.operand = next++;
  if (end - next != 1 || (r->shape == WF_SHAPE_LOAD && !r->result.operand))
    return false;
  r->address = offset_by(plus(base, index_operand(machine, next)), in->offset);
  if (in->opcode->unit == WF_UNIT_SCRATCH)
    r->address = in_region(WF_REGION_SCRATCH_APERTURE, r->address);
  if (machine->current->meaning->traits & WF_TRAIT_ASYNC && r->result.operand)
    r->lds_address = wf_read_operand(machine, r->result.operand, 32);
  return true;
}

// [data,] address, descriptor, scalar offset. An atomic returns into its data.
static bool buffer_request(wf_lane_machine *machine, const wf_instruction *in,
                           request *r) {
  if (in->operand_count < (r->shape == WF_SHAPE_DMA ? 3 : 4) ||
      in->bits & WF_BIT_IDXEN)
    return false;
  const wf_operand *last = &in->operands[in->operand_count - 1];
  bool returns = in->bits & (WF_BIT_GLC | WF_BIT_SC0) ||
                 (in->hint && strstr(in->hint, "RETURN"));
  if (r->shape == WF_SHAPE_LOAD || (r->shape != WF_SHAPE_STORE && returns))
    r->result.operand = &in->operands[0];
  if (r->shape != WF_SHAPE_LOAD)
    r->data.operand = &in->operands[0];
  wf_word base = descriptor_base(machine, last - 1);
  wf_word wave_offset = wf_read_operand(machine, last, 32);
  wf_word lane_offset = wf_known_word((uint64_t)in->offset);
  if (in->bits & (WF_BIT_OFFEN | WF_BIT_ADDR64))
    lane_offset = plus(lane_offset, wf_read_operand(machine, last - 2, 64));
  if (base.bits >> 32 != WF_REGION_SCRATCH) {
    r->address = plus(plus(base, wave_offset), lane_offset);
    return true;
  }
  // Scratch is interleaved, and the scalar offset counts the bytes of all
  // lanes.
  wave_offset = wf_compute(WF_ALU_SHIFT_RIGHT, WF_U32, wave_offset,
                           wf_known_word(machine->kernel->wave_size / 32 + 4));
  r->address =
      in_region(WF_REGION_SCRATCH_APERTURE, plus(wave_offset, lane_offset));
  return true;
}

// [result,] address [, data [, data]]. `half` picks an access of a pair.
static bool lds_request(wf_lane_machine *machine, const wf_instruction *in,
                        int half, request *r) {
  unsigned traits = machine->current->meaning->traits;
  bool pair = traits & WF_TRAIT_PAIR;
  int data = r->shape == WF_SHAPE_LOAD                   ? 0
             : pair || r->shape == WF_SHAPE_COMPARE_SWAP ? 2
                                                         : 1;
  int address = in->operand_count - data - 1;
  if (address < (r->shape == WF_SHAPE_LOAD) || address > 1 ||
      in->bits & WF_BIT_GDS)
    return false;
  if (address == 1)
    r->result = (part){&in->operands[0], half};
  if (data)
    r->data.operand = &in->operands[address + 1 + half];
  if (r->shape == WF_SHAPE_COMPARE_SWAP)
    r->second_data.operand = &in->operands[address + 2];
  int64_t offset = half ? in->offset1 : in->offset;
  if (pair)
    offset *= traits & WF_TRAIT_STRIDE_64 ? 4 * 64 : 4;
  r->address = in_region(
      WF_REGION_LDS_APERTURE,
      offset_by(wf_read_operand(machine, &in->operands[address], 32), offset));
  return true;
}

// result, coordinates..., descriptor [, sampler]. The image is one word.
static bool image_request(wf_lane_machine *machine, const wf_instruction *in,
                          request *r) {
  for (int i = 1; i < in->operand_count; i++)
    if (in->operands[i].kind == WF_OPERAND_SGPR) {
      r->result.operand = &in->operands[0];
      r->address = descriptor_base(machine, &in->operands[i]);
      return true;
    }
  return false;
}

static bool make_request(wf_lane_machine *machine, int half, request *r) {
  const wf_instruction *in = machine->current->instruction;
  *r = (request){.shape = machine->current->meaning->shape,
                 .lds_address = wf_read_sgprs(machine, WF_SGPR_M0, 32)};
  if (in->bits & WF_BIT_LDS) {
    if (r->shape != WF_SHAPE_LOAD && r->shape != WF_SHAPE_DMA)
      return false;
    r->shape = WF_SHAPE_DMA;
  }
  bool transfers = r->shape != WF_SHAPE_ATOMIC &&
                   r->shape != WF_SHAPE_COMPARE_SWAP &&
                   in->opcode->unit != WF_UNIT_IMAGE;
  r->words = transfers ? in->opcode->bytes / 4 : 1;
  switch (in->opcode->unit) {
  case WF_UNIT_SMEM:
    return scalar_request(machine, in, r);
  case WF_UNIT_BUFFER:
    return buffer_request(machine, in, r);
  case WF_UNIT_DS:
    return lds_request(machine, in, half, r);
  case WF_UNIT_IMAGE:
    return image_request(machine, in, r);
  default:
    return flat_request(machine, in, r);
  }
}

// NULL if the operand is too narrow, or is no register.
static wf_cell *cell_of(wf_lane_machine *machine, part of, int word) {
  int cell = of.operand ? wf_cell_of(machine, of.operand, of.word + word) : -1;
  return cell < 0 ? NULL : &machine->cells[cell];
}

// Between a taken s_cbranch_execz and the restoring of EXEC, the code is meant
// for the lanes that join there. A spill or reload that they miss leaves junk.
static void miss_spill(wf_lane_machine *machine, wf_cell *to, wf_cell from) {
  if (to->bits == from.bits && to->known == from.known &&
      to->other_lanes == from.other_lanes)
    return;
  *to = (wf_cell){0};
  if (!machine->state.missed_spill)
    machine->state.missed_spill =
        (int)(machine->current - machine->kernel->instructions) + 1;
}

static bool access_scratch(wf_lane_machine *machine, const request *r) {
  uint32_t offset = (uint32_t)r->address.bits;
  bool loads = r->shape == WF_SHAPE_LOAD;
  if (offset % 4 || (!loads && r->shape != WF_SHAPE_STORE))
    return wf_not_followed(machine);
  if (offset / 4 + (uint32_t)r->words > WF_MAX_SCRATCH_WORDS)
    return wf_give_up(machine, "the stack is larger than %d bytes",
                      4 * WF_MAX_SCRATCH_WORDS);
  int first = machine->kernel->first_scratch + (int)(offset / 4);
  while (machine->state.cell_count < first + r->words)
    machine->cells[machine->state.cell_count++] = (wf_cell){0};
  for (int word = 0; word < r->words; word++) {
    wf_cell *slot = &machine->cells[first + word];
    wf_cell *cell = cell_of(machine, loads ? r->result : r->data, word);
    if (!cell)
      return wf_not_followed(machine);
    wf_cell *to = loads ? cell : slot, from = loads ? *slot : *cell;
    if (machine->state.skipping && !wf_exec(machine).bits)
      miss_spill(machine, to, from);
    else
      wf_move_active_lanes(machine, to, from);
  }
  return true;
}

static bool load_constants(wf_lane_machine *machine, const request *r) {
  for (int word = 0; word < r->words; word++) {
    wf_word value;
    wf_cell *cell = cell_of(machine, r->result, word);
    if (!cell)
      return wf_not_followed(machine);
    wf_read_constant(machine, r->address.bits + 4 * (uint64_t)word, &value);
    wf_set_cell(cell, value);
  }
  return true;
}

static bool find_location(wf_lane_machine *machine, wf_word address,
                          int *location) {
  if (!wf_require_known(machine, address, "the address"))
    return false;
  *location = wf_location_at(machine, address.bits);
  if (*location >= 0 || machine->scouting)
    return true;
  if (address.bits >> 32 != WF_REGION_LDS_APERTURE)
    return wf_wrong_code(machine, "wild address: no location is at 0x%" PRIx64,
                         address.bits);
  if (!machine->kernel->placed_locals)
    return wf_give_up(machine, "no '; lds NAME REGISTER' comment says which "
                               "local is at this LDS address");
  return wf_wrong_code(machine, "wild address: no local is at LDS address %u",
                       (unsigned)address.bits);
}

static bool read_data(wf_lane_machine *machine, const request *r,
                      wf_pending_access *access) {
  const wf_cell *data = cell_of(machine, r->data, 0);
  const wf_cell *expected = data;
  if (r->shape == WF_SHAPE_COMPARE_SWAP)
    expected = r->second_data.operand ? cell_of(machine, r->second_data, 0)
                                      : cell_of(machine, r->data, 1);
  if (!data || !expected)
    return wf_not_followed(machine);
  bool swapped = access->meaning->traits & WF_TRAIT_SWAPPED;
  access->data = wf_cell_word(swapped ? *expected : *data);
  access->expected = wf_cell_word(swapped ? *data : *expected);
  return wf_require_known(machine, access->data, "the value written") &&
         wf_require_known(machine, access->expected, "the value expected");
}

static bool issue(wf_lane_machine *machine, const request *r, int half) {
  const wf_instruction *in = machine->current->instruction;
  wf_unit unit = in->opcode->unit;
  wf_step_kind kind = r->shape == WF_SHAPE_LOAD    ? WF_STEP_LOAD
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
  if (!find_location(machine, r->address, &access.step.location))
    return false;
  if (r->words != 1)
    return wf_give_up(machine, "the access is wider than its location");
  if (kind == WF_STEP_DMA) {
    wf_word to = in_region(WF_REGION_LDS_APERTURE,
                           offset_by(r->lds_address, in->offset));
    if (!find_location(machine, to, &access.step.destination))
      return false;
  } else if (r->result.operand) {
    access.result = wf_cell_of(machine, r->result.operand, r->result.word);
  }
  if ((kind == WF_STEP_STORE || kind == WF_STEP_ATOMIC) &&
      !read_data(machine, r, &access))
    return false;
  for (int word = 1; unit == WF_UNIT_IMAGE && cell_of(machine, r->result, word);
       word++)
    wf_set_cell(cell_of(machine, r->result, word), (wf_word){0});
  machine->state.pending[machine->state.pending_count++] = access;
  return true;
}

static bool serve(wf_lane_machine *machine, const request *r, int half) {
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
    request r;
    if (!make_request(machine, half, &r))
      return wf_not_followed(machine);
    if (wf_failed(machine) || !serve(machine, &r, half))
      return false;
  }
  return !wf_failed(machine);
}
