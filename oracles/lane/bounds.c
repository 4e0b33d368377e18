// Hardware drops an access that is out of range, and a load then gives 0.
#include "lane/bounds.h"

#include "lane/registers.h"
#include "lane/world.h"
#include "opcodes/families.h"

#include <inttypes.h>

bool wf_find_cell(wf_lane_machine *machine, wf_word address, int *cell) {
  if (!wf_require_known(machine, address, "the address"))
    return false;
  *cell = wf_cell_at_address(machine, address.bits);
  if (machine->finding_lds)
    return true;
  const wf_function *kernel = &machine->kernel->code->functions[0];
  unsigned offset = (unsigned)address.bits;
  if (*cell != WF_NO_CELL)
    return !kernel->is_kernel || !wf_is_allocated_by_kernel(address.bits) ||
           (int)(offset & ~3U) + WF_WORD_BYTES <= kernel->lds_bytes ||
           wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                         "out of range: LDS address %u, where the kernel's "
                         "descriptor allocates %d bytes",
                         offset, kernel->lds_bytes);
  if (address.bits >> 32 != WF_REGION_LDS_APERTURE)
    return wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                         "wild address: no location is at 0x%" PRIx64,
                         address.bits);
  if (!machine->kernel->has_placed_locals)
    return wf_give_up(machine, "no '; lds NAME REGISTER' comment says which "
                               "local is at this LDS address");
  return wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                       "wild address: no local is at LDS address %u", offset);
}

// Up to gfx8, M0 is the end of the LDS that a ds instruction can reach
// (AMDGPUUsage, "M0").
static bool check_m0(wf_lane_machine *machine, const wf_lane_request *r) {
  wf_word limit = wf_read_sgprs(machine, WF_SGPR_M0, 32);
  return wf_require_known(machine, limit, "M0, the limit of LDS,") &&
         ((uint32_t)r->address.bits < limit.bits ||
          wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                        "out of range: M0 limits LDS to %u bytes",
                        (unsigned)limit.bits));
}

// gfx6 and gfx7 reach global memory through descriptors that the kernel makes:
// those of a buffer, with a data format, and without the lane's number added.
static bool is_plain_buffer(wf_family family, uint32_t flags) {
  const uint32_t type = 3U << 30, adds_lane = 1U << 23, data_format = 15U << 15;
  return wf_family_has(family, WF_HAS_ADDR64) &&
         !(flags & (type | adds_lane)) && flags & data_format;
}

static bool check_descriptor(wf_lane_machine *machine,
                             const wf_lane_request *r) {
  enum { MOST_WORDS = 8, SIZE = 2, FLAGS = 3 };
  const wf_instruction *in = machine->current->instruction;
  bool is_buffer = in->opcode->unit != WF_UNIT_IMAGE;
  uint32_t words[MOST_WORDS] = {0};
  int count = r->descriptor->width;
  if (r->descriptor->kind != WF_OPERAND_SGPR || count <= FLAGS ||
      count > MOST_WORDS)
    return wf_not_followed(machine);
  for (int i = 0; i < count; i++) {
    wf_word word = wf_read_sgprs(machine, (int)r->descriptor->number + i, 32);
    if (!wf_require_known(machine, word, "the descriptor"))
      return false;
    words[i] = (uint32_t)word.bits;
  }
  uint64_t base = (uint64_t)(words[1] & 0xffff) << 32 | words[0];
  for (int i = 1; i < count; i++)
    if (words[i] != wf_given_descriptor(machine->family, is_buffer, base,
                                        (uint32_t)i) &&
        !(is_buffer &&
          (i == SIZE ||
           (i == FLAGS && is_plain_buffer(machine->family, words[i])))))
      return wf_give_up(
          machine,
          "the oracles have no meaning for 0x%x as word %d of a descriptor",
          words[i], i);
  uint64_t size =
      (uint64_t)words[SIZE]
      << (wf_wave_facts_of(machine->family)->wide_descriptors ? 7 : 0);
  return !is_buffer || in->bits & WF_BIT_ADDR64 ||
         r->address.bits - base + (uint64_t)r->bytes <= size ||
         wf_wrong_code(machine, WF_OBLIGATION_BOUNDS,
                       "out of range: the buffer's descriptor gives it %" PRIu64
                       " bytes",
                       size);
}

bool wf_check_range(wf_lane_machine *machine, const wf_lane_request *r) {
  if (machine->current->instruction->opcode->unit == WF_UNIT_DS &&
      wf_wave_facts_of(machine->family)->lds_limit_in_m0)
    return check_m0(machine, r);
  return !r->descriptor || check_descriptor(machine, r);
}
