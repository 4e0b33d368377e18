// What each kind of statement is: its syntax, its operands, its effects and
// what it needs. Code asks the row, and names an operation only to do what is
// particular to it.
#ifndef WF_PROGRAM_OPERATION_H
#define WF_PROGRAM_OPERATION_H

#include "graph/graph.h"
#include "isa/target.h"

#include <assert.h>

typedef enum wf_operation {
#define WF_OPERATION(enumerator, ...) enumerator,
#include "program/operations.inc"
  WF_OPERATION_COUNT
} wf_operation;

typedef enum wf_pointer {
  WF_POINTER_DIRECT,
  WF_POINTER_FLAT,
  WF_POINTER_BUFFER,
  WF_POINTER_UNIFORM,
  WF_POINTER_COUNT
} wf_pointer;

// A kernel's arguments; see program/abi.h.
typedef enum wf_argument_kind {
  WF_ARGUMENT_GLOBAL,  // 8 bytes: the address of a global
  WF_ARGUMENT_FLAT,    // 8: the flat address of a global or a local
  WF_ARGUMENT_BUFFER,  // 16: a buffer descriptor, for buffer(x)
  WF_ARGUMENT_DMA,     // 16: the same, as the source of a DMA
  WF_ARGUMENT_IMAGE,   // 32: an image descriptor; words 0 and 1 are the address
  WF_ARGUMENT_SAMPLER, // 16
  WF_ARGUMENT_BVH,     // 16: words 0 and 1 are the address
  WF_ARGUMENT_CHOICE,  // 4: not 0 takes the `if choice`
  WF_ARGUMENT_COUNT,   // 4: the trips of a `repeat`
} wf_argument_kind;

// What follows the operation's name, in the order in which it is written. The
// orderings and the scope come before the tag.
enum {
  WF_TAKES_RMW = 1 << 0, // add
  WF_TAKES_VOLATILE = 1 << 1,
  WF_TAKES_NONTEMPORAL = 1 << 2,
  WF_TAKES_TAG = 1 << 3, // as(local)
  // The next have commas between them.
  WF_TAKES_DESTINATION = 1 << 4, // a local
  WF_TAKES_POINTER = 1 << 5,     // flat(x): `pointer` and `location`
  WF_TAKES_EXPECTED = 1 << 6,
  WF_TAKES_VALUE = 1 << 7,
  WF_TAKES_REGISTER = 1 << 8, // as its `value`
  WF_TAKES_WAIT = 1 << 9,     // vmcnt(0): `counter` and `count`
  WF_TAKES_TEST = 1 << 10,    // r0 != 1: `tested`, `negated` and `value`
  WF_TAKES_TRIPS = 1 << 11,   // as its `count`
  WF_TAKES_MARKS = 1 << 12,   // (2), as its `count`
  WF_TAKES_SUM = 1 << 13,     // A + B: `value`, `rmw` and `expected`
  WF_TAKES_BARRIER = 1 << 14, // a named barrier, 1 to 16, as its `count`, or 0
  // These are written among the first.
  WF_TAKES_WIDTH = 1 << 15, // b64
  WF_TAKES_WEAK = 1 << 16,
};

enum {
  WF_DOES_READ = 1 << 0,  // its location
  WF_DOES_WRITE = 1 << 1, // its location
  WF_DOES_UPDATE = WF_DOES_READ | WF_DOES_WRITE,
  WF_DOES_COPY = 1 << 2,  // what it reads, to its destination
  WF_DOES_LAG = 1 << 3,   // it may be unordered against its own wave's accesses
  WF_DOES_ORDER = 1 << 4, // other accesses, and makes none
  WF_DOES_MEET = 1 << 5,  // the other waves of its workgroup
  WF_DOES_BRANCH = 1 << 6, // this and the next open a block
  WF_DOES_LOOP = 1 << 7,
  WF_DOES_CLOSE = 1 << 8, // a block, or its first arm
};

enum { WF_NOT_IN_IR = -1 };

typedef struct wf_operation_row {
  const char *name;     // one or two words, with which the statement starts
  const char *spelling; // what is written in their place, or NULL
  unsigned operands, effects;
  wf_node_kind node; // that the oracles see; 0 if it leaves no memory node
  enum { WF_RESULT_NEVER, WF_RESULT_OPTIONAL, WF_RESULT_REQUIRED } result;
  unsigned orderings, failure_orderings; // a bit for each that is legal
  unsigned spaces, pointers;             // the same, for its location
  wf_argument_kind descriptor;           // behind a buffer pointer
  // An image descriptor, a choice or a count. It stands for any pointer.
  bool has_own_argument;
  wf_argument_kind own_argument;
  unsigned needs;      // a set of wf_capability
  const char *lacking; // what a target without them has not
  int since;           // the first LLVM whose IR has it, or 0 for all
  const char *title;   // for an older LLVM's refusal
} wf_operation_row;

extern const wf_operation_row wf_operations[];

static inline const wf_operation_row *wf_row_of(wf_operation operation) {
  assert(operation < WF_OPERATION_COUNT);
  return &wf_operations[operation];
}

// Whether it takes any of these operands.
static inline bool wf_takes(wf_operation operation, unsigned operands) {
  return wf_row_of(operation)->operands & operands;
}

// Whether it has any of these effects.
static inline bool wf_does(wf_operation operation, unsigned effects) {
  return wf_row_of(operation)->effects & effects;
}

// Whether it reads and writes its location at once.
static inline bool wf_is_update(wf_operation operation) {
  return (wf_row_of(operation)->effects & WF_DOES_UPDATE) == WF_DOES_UPDATE;
}

static inline bool wf_is_load_or_store(wf_operation operation) {
  return operation == WF_LOAD || operation == WF_STORE;
}

// Whether it is an access that goes by its own descriptor, and has no address.
static inline bool wf_is_image_access(wf_operation operation) {
  return wf_takes(operation, WF_TAKES_POINTER) &&
         wf_row_of(operation)->has_own_argument;
}

const char *wf_operation_name(wf_operation operation);
const char *wf_pointer_name(wf_pointer pointer);
// "+" for WF_RMW_ADD, and so on to WF_RMW_XOR.
const char *wf_sum_sign(wf_rmw rmw);

#endif
