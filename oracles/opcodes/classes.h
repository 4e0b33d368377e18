// What the opcode table says of one instruction, once its bits, its operands
// and the family are taken into account.
#ifndef WF_OPCODES_CLASSES_H
#define WF_OPCODES_CLASSES_H

#include "opcodes/index.h"
#include "opcodes/table.h"

// Never NULL. An opcode that is unknown, or that the target lacks, has row 0.
static inline const wf_opcode_class *wf_class_of(const wf_opcode *opcode) {
  if (opcode->unit == WF_UNIT_UNKNOWN)
    return &wf_opcode_classes[0];
  unsigned slot = wf_find_index_slot(wf_opcode_index, opcode->hash);
  return &wf_opcode_classes[wf_opcode_index[slot].row];
}

// The queue of the vector ALU's pipe that runs the opcode.
static inline wf_queue wf_pipe_of(const wf_opcode *opcode) {
  return (wf_queue)
      wf_opcode_index[wf_find_index_slot(wf_opcode_index, opcode->hash)]
          .pipe;
}

// Whether the instruction's class has any of these WF_CLASS_ traits.
static inline bool wf_has_trait(const wf_instruction *instruction,
                                unsigned traits) {
  return wf_class_of(instruction->opcode)->traits & traits;
}

// Whether a row explains this instruction, with its bits and its second half.
// If none does, what the other functions say of it means nothing.
bool wf_is_explained(wf_family family, const wf_instruction *instruction);
// Of one half of a dual instruction.
wf_roles wf_roles_of(wf_family family, const wf_instruction *instruction);
// The `results` of its roles, which are the same in every family.
unsigned wf_results_of(const wf_instruction *instruction);
wf_traffic wf_traffic_of(const wf_instruction *instruction);

// Whether the instruction moves data between memory and LDS, either way.
bool wf_is_lds_dma(const wf_instruction *instruction);
// What it does to LDS, or for a flat access may do; 0 for nothing.
enum { WF_READS_FROM_LDS = 1, WF_WRITES_TO_LDS = 2, WF_COPIES_LDS = 4 };
unsigned wf_lds_use_of(const wf_instruction *instruction);
// The VGPR operand that has each lane's address in LDS, or -1.
int wf_lds_address_operand(const wf_instruction *instruction);
// Whether it makes a request whose result goes to its first operand.
bool wf_returns_value(const wf_instruction *instruction);
// The barrier that it signals or waits at, if that is one of these; else 0.
enum { WF_WORKGROUP_BARRIER_ID = -1, WF_CLUSTER_BARRIER_ID = -3 };
int wf_barrier_of(const wf_instruction *instruction);
// Whether it is the message MSG_DEALLOC_VGPRS, by name or by number.
bool wf_frees_vgprs(wf_family family, const wf_instruction *instruction);

#endif
