// The machine IR: what selection produces, and what the legalizer and waitcnt
// insertion rewrite. Registers are physical. An instruction carries its
// spelling, but the passes go by the fields beside it, so any opcode will do.
#ifndef WF_SELECT_MACHINE_H
#define WF_SELECT_MACHINE_H

#include "rules/facts.h"

typedef enum wf_machine_kind {
  WF_MACHINE_SCALAR_ALU, // and whatever is nothing below
  WF_MACHINE_VECTOR_ALU,
  WF_MACHINE_INLINE,  // inline assembly, such as the markers of program/abi.h
  WF_MACHINE_META,    // takes no time and needs no wait: a label, KILL
  WF_MACHINE_ACCESS,  // a load, store, atomic, DMA, sample or BVH instruction
  WF_MACHINE_FENCE,   // the legalizer removes it
  WF_MACHINE_BARRIER, // s_barrier, or s_barrier_signal
  WF_MACHINE_BARRIER_LEAVE, // s_barrier_wait
  WF_MACHINE_MESSAGE,       // s_sendmsg
  WF_MACHINE_WAIT,          // code.wait, which is kept
  WF_MACHINE_SOFT_WAIT,     // code.wait, which may be relaxed or dropped
  WF_MACHINE_CACHE,         // an invalidate or a write-back
  WF_MACHINE_PSEUDO,        // from the legalizer; waitcnt insertion removes it
  WF_MACHINE_MARK, // asyncmark; waitcnt insertion removes it, and the next
  WF_MACHINE_MARK_WAIT,
  WF_MACHINE_BRANCH,
  WF_MACHINE_CALL,
  WF_MACHINE_RETURN, // or a tail call
  WF_MACHINE_END,    // s_endpgm
} wf_machine_kind;

// Beside WF_GLOBAL and WF_LOCAL: scratch memory.
enum { WF_PRIVATE = 4 };

// The memory operand of an access, or the operands of a fence.
typedef struct wf_access {
  // An access or WF_FENCE. An atomic returns a value if it writes a register.
  wf_operation operation;
  // WF_UNIT_SMEM, _BUFFER, _GLOBAL, _FLAT, _SCRATCH, _IMAGE or _DS.
  wf_unit unit;
  wf_ordering ordering, failure_ordering;
  wf_scope scope;
  // What the address may be in. A generic pointer has all three spaces, and a
  // DMA is WF_GLOBAL | WF_LOCAL. A fence has its as(...) tag, or 0.
  unsigned spaces;
  bool one_as, is_volatile, nontemporal;
  bool
      is_av; // it has a scope, and is marked monotonic to get that scope's bits
  bool av_none;    // the tag that keeps it from making anything available or
                   // visible
  bool is_async;   // a copy that only marks wait for
  bool is_tensor;  // such a copy, by the tensor unit
  bool leaves_lds; // a copy from LDS to global memory
  bool invariant;  // a load of memory that never changes: a kernel argument
  // The LDS array touched, from 1, or 0 if that is not known. Accesses to two
  // different arrays do not alias.
  int array;
  bool has_alias_data; // on its LDS operand, whether or not that gave an array
  bool only_moves_lanes; // a DS instruction that leaves LDS alone
  // Its address can be seen not to be the one where a DMA's first lane writes.
  bool past_first_lane;
  // Its array is first written by a DS instruction, at another address.
  bool apart_from_first_store;
  bool is_filtered; // a sample that no hardware can make a plain load
} wf_access;

typedef struct wf_machine_instruction {
  wf_machine_kind kind;
  // The passes set its bits, scope, hint and wait, and read nothing else. After
  // them a WF_MACHINE_WAIT has a `wait` and no opcode, and what the legalizer
  // added has a full spelling.
  wf_instruction code;
  // Implicit operands too. Those that are no registers are ignored.
  const wf_operand *writes, *reads;
  int write_count, read_count;
  const wf_operand *data; // what a store or an atomic sends to memory, or NULL
  wf_access access;
  int marks;  // that a wait for marks lets stay
  int origin; // the maker's to use; 0 in what the passes add
  const struct wf_rule_step *step; // of the design, if the legalizer added this
  // The legalizer's: what rules see of it, or the operands of a pseudo. NULL if
  // no rule can apply to it.
  const wf_facts *facts;
  unsigned leaves, assumes; // by the rules of waitcnt insertion
} wf_machine_instruction;

typedef WF_LIST(wf_machine_instruction *) wf_machine_instructions;

typedef struct wf_machine_block {
  wf_machine_instructions instructions;
  WF_LIST(int) successors; // a fall-through too
  const wf_facts *facts;   // the legalizer's: what rules see of the block
} wf_machine_block;

typedef struct wf_machine_function {
  WF_LIST(wf_machine_block) blocks; // in layout order; the first is the entry
  bool callable;                    // not a kernel: anything may be in flight
  bool single_wave;                 // its workgroup is known to be one wave
} wf_machine_function;

// A zeroed instruction, at the end of the list.
wf_machine_instruction *wf_append_machine(wf_arena *arena,
                                          wf_machine_instructions *list,
                                          wf_machine_kind kind);
// Adds what rules may ask about the instruction to the target's facts. False if
// it is not the kind of instruction that rules apply to.
bool wf_add_machine_facts(const wf_machine_instruction *instruction,
                          wf_facts *facts);
// Gives each block its facts, which start from the target's.
void wf_add_block_facts(wf_arena *arena, wf_machine_function *function,
                        const wf_facts *target);

// The instruction that a step of a specialized design stands for, unless it is
// a `retire` or a fence.
wf_machine_instruction *
wf_new_step_instruction(wf_arena *arena, const struct wf_rule_step *step);

#endif
