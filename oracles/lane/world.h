// The world that a kernel starts in. Private to this room.
#ifndef WF_LANE_WORLD_H
#define WF_LANE_WORLD_H

#include "lane/state.h"

// Addresses are told apart by their high word.
typedef enum wf_region {
  WF_REGION_ARGUMENTS = 0x1000,
  WF_REGION_GLOBALS = 0x2000,
  WF_REGION_SCRATCH = 0x3000,
  WF_REGION_QUEUE = 0x4000,
  WF_REGION_OFFSET_TABLE = 0x5000,
  WF_REGION_CODE = 0x6000,
  WF_REGION_LDS_APERTURE = 0x10000,
  WF_REGION_SCRATCH_APERTURE = 0x20000,
} wf_region;

static inline uint64_t wf_address_in(wf_region region, uint32_t offset) {
  return (uint64_t)region << 32 | offset;
}

// Puts the machine at the kernel's entry.
void wf_start_kernel(wf_lane_machine *machine);
bool wf_symbol_value(const wf_lane_machine *machine, const char *text,
                     uint64_t *value);
// Or -1.
int wf_object_named(const wf_graph *graph, const char *name, size_t length);
// The cell that holds a global address or at one in the LDS aperture, or
// WF_NO_CELL.
int wf_cell_at_address(const wf_lane_machine *machine, uint64_t address);
// False for an address that an argument gave, which is in no kernel's own LDS.
bool wf_is_allocated_by_kernel(uint64_t address);
// A word of the descriptor of the buffer or the image at `address`.
uint32_t wf_given_descriptor(wf_family family, bool is_buffer, uint64_t address,
                             uint32_t word);
// False if the address is not in the arguments or another constant region.
bool wf_read_constant(const wf_lane_machine *machine, uint64_t address,
                      wf_word *word);

#endif
