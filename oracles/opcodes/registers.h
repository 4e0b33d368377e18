// The registers that an instruction reads and writes, in one numbering of
// 16-bit halves.
#ifndef WF_OPCODES_REGISTERS_H
#define WF_OPCODES_REGISTERS_H

#include "isa/instruction.h"
#include "verdict/assumptions.h"

// Register N of a file has the halves 2 * (start + N) and the one after.
enum {
  WF_FILE_SGPR = 0,
  WF_FILE_VGPR = 256, // 1,024 of them on gfx1250
  WF_FILE_AGPR = WF_FILE_VGPR + 1024 + 32,
  WF_FILE_END = WF_FILE_AGPR + 256,
};

typedef struct wf_halves {
  uint16_t first, end;
} wf_halves;

typedef struct wf_touch {
  wf_halves halves;
  bool reads, writes;
} wf_touch;

// Enough for the operands and the implicit registers of both halves.
enum { WF_TOUCH_LIMIT = 72 };

static inline wf_halves wf_whole_registers(int first, int count) {
  return (wf_halves){(uint16_t)(2 * first), (uint16_t)(2 * (first + count))};
}

static inline wf_halves wf_all_vector_registers(void) {
  return wf_whole_registers(WF_FILE_VGPR, WF_FILE_END - WF_FILE_VGPR);
}

// The whole registers that the halves are in.
static inline wf_halves wf_widen_halves(wf_halves halves) {
  return (wf_halves){(uint16_t)(halves.first & ~1U),
                     (uint16_t)((halves.end + 1U) & ~1U)};
}

static inline bool wf_halves_overlap(wf_halves a, wf_halves b) {
  return a.first < b.end && b.first < a.end;
}

// Those of one register operand. `banks` is the low byte of the last
// s_set_vgpr_msb.
wf_halves wf_operand_halves(const wf_instruction *instruction, int index,
                            unsigned banks);
// The registers that the operands name, without their roles: enough to see that
// an instruction is harmless. Returns how many there are.
int wf_named_registers_of(const wf_instruction *instruction, unsigned banks,
                          wf_touch touches[WF_TOUCH_LIMIT]);
// The same with their roles, and with the VCC, SCC, EXEC and M0 that it
// implies. WF_CLASS_INDEXES_RESULT and its neighbours say when it reaches more.
int wf_touches_of(const wf_device *device, const wf_instruction *instruction,
                  unsigned banks, wf_touch touches[WF_TOUCH_LIMIT]);
const char *wf_register_name(wf_arena *arena, wf_halves halves);

#endif
