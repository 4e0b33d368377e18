// Each unit has its own order of operands, and its own way to form an address.
#include "lane/request.h"

#include "lane/registers.h"
#include "lane/world.h"
#include "opcodes/families.h"

#include <string.h>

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
  const wf_instruction *in = machine->current->instruction;
  if (in->bits & WF_BIT_SCALE_OFFSET)
    return wf_compute(WF_ALU_MULTIPLY, WF_U64, index,
                      wf_known_word((uint64_t)in->opcode->bytes));
  return index;
}

static bool asks_for_old_value(const wf_instruction *atomic) {
  return atomic->bits & (WF_BIT_GLC | WF_BIT_SC0) ||
         (atomic->hint && strstr(atomic->hint, "RETURN"));
}

// result, base [, offset]. Before gfx8 an immediate offset counts words.
static bool scalar_request(wf_lane_machine *machine, const wf_instruction *in,
                           wf_lane_request *r) {
  if (in->operand_count < 2)
    return false;
  r->result.operand = &in->operands[0];
  r->address = machine->current->meaning->traits & WF_TRAIT_DESCRIPTOR
                   ? descriptor_base(machine, &in->operands[1])
                   : wf_read_operand(machine, &in->operands[1], 64);
  if (machine->current->meaning->traits & WF_TRAIT_DESCRIPTOR)
    r->descriptor = &in->operands[1];
  if (in->operand_count > 2) {
    const wf_operand *offset = &in->operands[2];
    if (offset->kind == WF_OPERAND_NUMBER)
      r->address =
          offset_by(r->address, (int64_t)((uint64_t)offset->number
                                          << (wf_wave_facts_of(machine->family)
                                                      ->scalar_offsets_in_words
                                                  ? 2
                                                  : 0)));
    else
      r->address = plus(r->address, index_operand(machine, offset));
  }
  r->address = offset_by(r->address, in->offset);
  return true;
}

// [result,] address, [data,] [scalar base]: global, flat and scratch.
static bool flat_request(wf_lane_machine *machine, const wf_instruction *in,
                         wf_lane_request *r) {
  const wf_operand *next = in->operands, *end = next + in->operand_count;
  wf_word base = wf_known_word(0);
  if (end > next && !wf_is_vector(end - 1))
    base = wf_read_operand(machine, --end, 64);
  unsigned traits = machine->current->meaning->traits;
  bool has_data = r->shape != WF_SHAPE_LOAD && r->shape != WF_SHAPE_DMA;
  if (traits & WF_TRAIT_OUTWARD && end > next) // its LDS address comes second
    r->result.operand = --end;
  if (has_data && end > next)
    r->data.operand = --end;
  if (end - next == 2)
    r->result.operand = next++;
  if (end - next != 1 || (r->shape == WF_SHAPE_LOAD && !r->result.operand))
    return false;
  if (has_data && r->shape != WF_SHAPE_STORE &&
      !r->result.operand == asks_for_old_value(in))
    return false;
  r->address = offset_by(plus(base, index_operand(machine, next)), in->offset);
  if (in->opcode->unit == WF_UNIT_SCRATCH)
    r->address = in_region(WF_REGION_SCRATCH_APERTURE, r->address);
  if (traits & WF_TRAIT_ASYNC && r->result.operand)
    r->lds_address = wf_read_operand(machine, r->result.operand, 32);
  return true;
}

// [data,] address, descriptor, scalar offset. An atomic returns into its data.
static bool buffer_request(wf_lane_machine *machine, const wf_instruction *in,
                           wf_lane_request *r) {
  if (in->operand_count < (r->shape == WF_SHAPE_DMA ? 3 : 4) ||
      in->bits & WF_BIT_IDXEN)
    return false;
  const wf_operand *last = &in->operands[in->operand_count - 1];
  if (r->shape == WF_SHAPE_LOAD ||
      (r->shape != WF_SHAPE_STORE && asks_for_old_value(in)))
    r->result.operand = &in->operands[0];
  if (r->shape != WF_SHAPE_LOAD)
    r->data.operand = &in->operands[0];
  wf_word base = descriptor_base(machine, last - 1);
  wf_word wave_offset = wf_read_operand(machine, last, 32);
  wf_word lane_offset = wf_known_word((uint64_t)in->offset);
  if (in->bits & (WF_BIT_OFFEN | WF_BIT_ADDR64))
    lane_offset = plus(lane_offset, wf_read_operand(machine, last - 2, 64));
  if (base.bits >> 32 != WF_REGION_SCRATCH) {
    r->descriptor = last - 1;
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
                        int half, wf_lane_request *r) {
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
    r->result = (wf_operand_part){&in->operands[0], half * r->bytes / 4};
  if (data)
    r->data.operand = &in->operands[address + 1 + half];
  if (r->shape == WF_SHAPE_COMPARE_SWAP)
    r->second_data.operand = &in->operands[address + 2];
  int64_t offset = half ? in->offset1 : in->offset;
  if (pair)
    offset *= (int64_t)r->bytes * (traits & WF_TRAIT_STRIDE_64 ? 64 : 1);
  r->address = in_region(
      WF_REGION_LDS_APERTURE,
      offset_by(wf_read_operand(machine, &in->operands[address], 32), offset));
  return true;
}

// result, coordinates..., descriptor [, sampler]. The image is one word.
static bool image_request(wf_lane_machine *machine, const wf_instruction *in,
                          wf_lane_request *r) {
  for (int i = 1; i < in->operand_count; i++)
    if (in->operands[i].kind == WF_OPERAND_SGPR) {
      r->result.operand = &in->operands[0];
      r->descriptor = &in->operands[i];
      r->address = descriptor_base(machine, r->descriptor);
      return true;
    }
  return false;
}

// Whether the bits of `mask` in that word of a group of SGPRs are `bits`.
static bool group_has(const wf_lane_machine *machine, const wf_operand *group,
                      int word, uint32_t mask, uint32_t bits) {
  wf_word held = wf_read_sgprs(machine, (int)group->number + word, 32);
  return (held.known & mask) == mask && (held.bits & mask) == bits;
}

// Addresses, sizes [, further sizes]. The fields are as MLIR's AMDGPU dialect
// sets them, and only a tensor and a tile of one 4-byte element are followed.
static bool tensor_request(wf_lane_machine *machine, const wf_instruction *in,
                           wf_lane_request *r) {
  enum { ADDRESS_BITS = 57 };
  static const uint32_t sizes[] = {2 << 16, 1 << 16, 1 << 16, 1 << 16, 1};
  const wf_operand *groups = in->operands;
  for (int i = 0; i < in->operand_count; i++)
    for (int word = 0; word < (i == 1 ? WF_COUNT(sizes) : 4); word++)
      if (groups[i].kind != WF_OPERAND_SGPR ||
          (i && !group_has(machine, &groups[i], word, UINT32_MAX,
                           i == 1 ? sizes[word] : 0)))
        return false;
  if (in->operand_count < 2 || !group_has(machine, groups, 0, UINT32_MAX, 1) ||
      !group_has(machine, groups, 3, 3U << 30, 2U << 30))
    return false;
  r->bytes = WF_WORD_BYTES;
  r->lds_address = wf_read_sgprs(machine, (int)groups->number + 1, 32);
  r->address = wf_narrow(wf_read_sgprs(machine, (int)groups->number + 2, 64),
                         ADDRESS_BITS);
  return true;
}

static bool fill_request(wf_lane_machine *machine, int half,
                         wf_lane_request *r) {
  const wf_instruction *in = machine->current->instruction;
  *r = (wf_lane_request){.shape = machine->current->meaning->shape,
                         .lds_address = wf_read_sgprs(machine, WF_SGPR_M0, 32)};
  if (machine->current->meaning->traits & WF_TRAIT_TENSOR)
    return tensor_request(machine, in, r);
  if (in->bits & WF_BIT_LDS) {
    if (r->shape != WF_SHAPE_LOAD && r->shape != WF_SHAPE_DMA)
      return false;
    r->shape = WF_SHAPE_DMA;
  }
  bool transfers = r->shape != WF_SHAPE_ATOMIC &&
                   r->shape != WF_SHAPE_COMPARE_SWAP &&
                   in->opcode->unit != WF_UNIT_IMAGE;
  r->bytes = transfers ? in->opcode->bytes : 4;
  if (r->shape == WF_SHAPE_DMA) // A lane's data has its own place after M0.
    r->lds_address =
        offset_by(r->lds_address, (int64_t)machine->lane * r->bytes);
  wf_unit unit = in->opcode->unit;
  return unit == WF_UNIT_SMEM     ? scalar_request(machine, in, r)
         : unit == WF_UNIT_BUFFER ? buffer_request(machine, in, r)
         : unit == WF_UNIT_DS     ? lds_request(machine, in, half, r)
         : unit == WF_UNIT_IMAGE  ? image_request(machine, in, r)
                                  : flat_request(machine, in, r);
}

bool wf_make_request(wf_lane_machine *machine, int half, wf_lane_request *r) {
  if (!fill_request(machine, half, r) || r->bytes < 1)
    return false;
  if (r->shape == WF_SHAPE_DMA)
    r->lds_address = in_region(
        WF_REGION_LDS_APERTURE,
        offset_by(r->lds_address, machine->current->instruction->offset));
  return true;
}

int wf_register_of_part(const wf_lane_machine *machine, wf_operand_part of,
                        int word) {
  return of.operand ? wf_register_of(machine, of.operand, of.word + word) : -1;
}
