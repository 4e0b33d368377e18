// What an instruction is called, and which operands and bits it has. What it
// does to caches and counters is not said here: the engine and the oracles each
// keep their own account of that.
#ifndef WF_ISA_INSTRUCTION_H
#define WF_ISA_INSTRUCTION_H

#include "isa/target.h"

typedef enum wf_unit {
  WF_UNIT_UNKNOWN,
  WF_UNIT_LABEL,  // no instruction: operand 0 is the label defined here
  WF_UNIT_MARKER, // the comment "; out r0 v1": see program/abi.h
  WF_UNIT_SALU,
  WF_UNIT_VALU,
  WF_UNIT_CONTROL, // branches, calls, s_endpgm, barriers, messages, no-ops
  WF_UNIT_WAIT,    // counter waits only; s_wait_alu is control
  WF_UNIT_SMEM,
  WF_UNIT_BUFFER,
  WF_UNIT_GLOBAL,
  WF_UNIT_FLAT,
  WF_UNIT_SCRATCH,
  WF_UNIT_IMAGE,
  WF_UNIT_DS,
  WF_UNIT_EXPORT,
  WF_UNIT_INTERPOLATE,
} wf_unit;

// The verb in a memory instruction's name.
typedef enum wf_verb {
  WF_VERB_NONE,
  WF_VERB_LOAD,
  WF_VERB_STORE,
  WF_VERB_ATOMIC,
  WF_VERB_SAMPLE,
  WF_VERB_BVH,
  WF_VERB_CACHE, // invalidates and write-backs
  WF_VERB_OTHER,
} wf_verb;

typedef struct wf_opcode {
  const char *name; // as written, in lower case
  const char *stem; // without _e32, _e64, _dpp, _sdwa
  uint64_t hash;    // XXH3 of the stem
  wf_unit unit;
  wf_verb verb;
  int bytes;         // of one access, where the name says
  uint16_t families; // a bit for each wf_family that has it
} wf_opcode;

// The name of the opcode of WF_UNIT_LABEL.
#define WF_LABEL_OPCODE "label"

// Never NULL: a name that is not known gives WF_UNIT_UNKNOWN. It parses the
// name, so callers keep the result. The known names are those of llvm-mc 22.
const wf_opcode *wf_opcode_named(wf_arena *arena, const char *name);
// Of a memory instruction, under its name in assembly or in machine IR.
wf_verb wf_verb_in_name(const char *stem, wf_unit unit);
// Whether it is an LDS instruction with offset0: and offset1:.
bool wf_has_two_offsets(const wf_opcode *opcode);

typedef enum wf_operand_kind {
  WF_OPERAND_OFF, // "off"
  WF_OPERAND_SGPR,
  WF_OPERAND_VGPR,
  WF_OPERAND_AGPR,
  WF_OPERAND_NUMBER,
  WF_OPERAND_LABEL,  // of this function; `number` is unique within it
  WF_OPERAND_SYMBOL, // anything else: x@rel32@lo+4, src_shared_base, hwreg(..)
} wf_operand_kind;

// Named scalar registers are SGPRs with these numbers.
enum {
  WF_SGPR_VCC = 106,  // and 107
  WF_SGPR_TTMP = 108, // to 123
  WF_SGPR_M0 = 124,
  WF_SGPR_NULL = 125,
  WF_SGPR_EXEC = 126,         // and 127
  WF_SGPR_FLAT_SCRATCH = 128, // and 129
  WF_SGPR_XNACK_MASK = 130,   // and 131
  WF_SGPR_SCC = 132,
  WF_SGPR_COUNT = 133,
};

typedef enum wf_half { WF_WHOLE, WF_LOW_HALF, WF_HIGH_HALF } wf_half;

typedef struct wf_operand {
  wf_operand_kind kind;
  uint8_t width;  // in registers
  uint8_t half;   // wf_half: v0.l, v0.h
  int64_t number; // the first register, the value, or the label
  // The spelling, where the fields above do not give it: labels, symbols,
  // floats, -|v0|.
  const char *text;
} wf_operand;

// Modifiers that are one word.
enum {
  WF_BIT_GLC = 1 << 0,
  WF_BIT_SLC = 1 << 1,
  WF_BIT_DLC = 1 << 2,
  WF_BIT_SCC = 1 << 3,
  WF_BIT_SC0 = 1 << 4,
  WF_BIT_SC1 = 1 << 5,
  WF_BIT_NT = 1 << 6,
  WF_BIT_NV = 1 << 7,
  WF_BIT_LDS = 1 << 8,
  WF_BIT_GDS = 1 << 9,
  WF_BIT_OFFEN = 1 << 10,
  WF_BIT_IDXEN = 1 << 11,
  WF_BIT_ADDR64 = 1 << 12,
  WF_BIT_SCALE_OFFSET = 1 << 13,
};

// The value of gfx12's scope: modifier.
enum { WF_SCOPE_CU, WF_SCOPE_SE, WF_SCOPE_DEV, WF_SCOPE_SYS };

// Counters by the name that a wait spells.
typedef enum wf_counter {
  WF_VMCNT,
  WF_VSCNT,
  WF_LGKMCNT,
  WF_EXPCNT,
  WF_LOADCNT,
  WF_STORECNT,
  WF_SAMPLECNT,
  WF_BVHCNT,
  WF_DSCNT,
  WF_KMCNT,
  WF_XCNT,
  WF_ASYNCCNT,
  WF_TENSORCNT,
  WF_COUNTER_COUNT,
  // Two fields of s_wait_alu, which count no access to memory.
  WF_VA_VDST = WF_COUNTER_COUNT,
  WF_VM_VSRC,
  WF_WAITABLE_COUNT
} wf_counter;

// All zeros waits for nothing. The reader leaves out a field of all ones.
typedef struct wf_wait {
  uint16_t counters; // a bit for each wf_counter that is waited for
  uint8_t count[WF_WAITABLE_COUNT];
} wf_wait;

// Where debug information says that an instruction came from.
typedef struct wf_source_line {
  const char *path;
  int line;
} wf_source_line;

typedef struct wf_instruction {
  const wf_opcode *opcode;
  const wf_operand *operands; // in the order written; [v0, v2] gives two
  int operand_count;
  uint32_t bits;
  uint8_t scope;
  bool inline_assembly;    // between ;;#ASMSTART and ;;#ASMEND
  wf_wait wait;            // of a WF_UNIT_WAIT, which then has no operands
  int32_t offset, offset1; // offset: or offset0:, and offset1:
  const char *hint;        // the value of th:, or NULL
  const char *modifiers;   // all others as written, or NULL
  const struct wf_instruction *dual; // the half after "::"
  int line;                          // in the text that was read, or 0
  uint32_t address;                  // in a listing, or 0
  const wf_source_line *source;      // or NULL
} wf_instruction;

const char *wf_counter_name(wf_counter counter);
bool wf_counter_named(const char *name, wf_counter *counter);
// The all-ones value of the counter's field; 0 if the family has no such field.
int wf_counter_limit(wf_family family, wf_counter counter);
// The va_vdst and vm_vsrc of an s_wait_alu, however they are written.
wf_wait wf_alu_wait_of(const wf_instruction *instruction);
// Spells `wait` in the family's instructions, and returns how many it took.
int wf_spell_wait(wf_arena *arena, wf_family family, wf_wait wait,
                  wf_instruction out[WF_COUNTER_COUNT]);

#endif
