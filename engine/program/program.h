// A litmus program. A thread is a flat list of statements, in which `if`,
// `else`, `repeat`, `do` and `end` are statements too.
#ifndef WF_PROGRAM_PROGRAM_H
#define WF_PROGRAM_PROGRAM_H

#include "isa/instruction.h"
#include "program/operation.h"
#include "program/term.h"

enum {
  WF_MAX_LOCATIONS = 64,
  WF_MAX_STATEMENTS = 512, // in a thread
  WF_MAX_REGISTERS = 128,  // r0 to r127
  WF_MAX_NESTING = 8,
  WF_MAX_TRIPS = 64,
  WF_MAX_UNROLLED = 4096, // statements in a thread, with its loops unrolled
  WF_MAX_PLACE = 1023,    // an agent's or a workgroup's number
  WF_MAX_NAME = 200,      // bytes in the name of a test or a location
  WF_MAX_CHOICES = 8,     // in a thread
  WF_MAX_LENGTH = 64,     // words in an array
  WF_MAX_NAMED_BARRIERS = WF_MAX_BARRIERS - WF_FIRST_NAMED_BARRIER,
  WF_NO_REGISTER = -1,
};

typedef struct wf_program_value {
  // `trip` is that of the innermost `repeat`, and starts at 1.
  enum {
    WF_VALUE_NUMBER,
    WF_VALUE_REGISTER,
    WF_VALUE_TRIP,
    WF_VALUE_LANE
  } kind;
  uint32_t number; // the number or the register
} wf_program_value;

// Unsigned. With `negated`, these are !=, >= and <=.
typedef enum wf_test_kind {
  WF_IS_EQUAL,
  WF_IS_LESS,
  WF_IS_GREATER
} wf_test_kind;

// Fields that an operation does not use are 0, but `result` is WF_NO_REGISTER:
// start from wf_new_statement. A new field joins wf_pack_statement's list.
typedef struct wf_statement {
  wf_operation operation;
  int result;
  int location;       // accessed; a DMA's source
  wf_pointer pointer; // of a DMA, to its global side
  int destination;    // that a DMA writes
  wf_ordering ordering, failure_ordering;
  wf_scope scope;
  bool one_as, is_volatile, nontemporal, negated;
  unsigned tag; // a fence's as(...) spaces, or 0 for none
  wf_rmw rmw;
  wf_program_value value, expected;
  int tested; // the register that an `if` or a `do` tests
  int count;
  wf_counter counter;
  // Of `location` and of `destination`, in words. A register's value is cut
  // down to the array's last word; any other index must lie within it.
  wf_program_value index, destination_index;
  // In bytes, of a load or a store: 1, 2, 8 or 16, or 0 for a word. A wide one
  // has a constant index, to which it is aligned. It writes its value to each
  // word, or fills `result` and the registers after it.
  int width;
  wf_test_kind comparison;
  int success; // with `has_success`: the register of a cmpxchg's flag
  bool has_success, weak;
  bool tests_lane; // it tests `lane`, in place of `tested`
  bool available;  // `av`: a plain access that has a `scope`
  bool av_none;    // `av(none)`
  bool tensor;     // an asynchronous copy that the tensor unit makes
  int line;
} wf_statement;

typedef struct wf_thread {
  int agent, workgroup; // workgroup numbers are per agent
  WF_LIST(wf_statement) statements;
  int more_lanes; // `lanes 2` is 1
  int cluster;    // per agent; see `has_clusters`
} wf_thread;

typedef struct wf_location {
  const char *name;
  unsigned space;   // WF_GLOBAL or WF_LOCAL
  uint32_t initial; // of each word
  int length;       // of an array, in words, or 0 for one word with no index
} wf_location;

// Departures from the default IR spelling: form=call,symbols.
enum {
  WF_FORM_CALL = 1 << 0,          // call: the body is in a called function
  WF_FORM_ALIAS_SCOPES = 1 << 1,  // alias-scopes: metadata as clang emits it
  WF_FORM_ADDRSPACECAST = 1 << 2, // addrspacecast: how flat(x) is made
  WF_FORM_SYMBOLS = 1 << 3,       // symbols: globals are symbols, not arguments
  WF_FORM_UNPINNED = 1 << 4,      // unpinned: arguments load where llc likes
  WF_FORM_COUNT = 5,
};

typedef struct wf_program {
  const char *name, *description; // the description may be NULL
  const char *llc_args;           // or NULL
  unsigned form;
  WF_LIST(wf_location) locations;
  WF_LIST(wf_thread) threads;
  const wf_condition *condition; // or NULL
  bool has_clusters;             // its threads say which they are in
} wf_program;

wf_statement wf_new_statement(wf_operation operation);

// Whether it has a `location`.
static inline bool wf_accesses_memory(const wf_statement *statement) {
  return wf_takes(statement->operation, WF_TAKES_POINTER);
}

// Whether an `end` closes it.
static inline bool wf_opens_block(const wf_statement *statement) {
  return wf_does(statement->operation, WF_DOES_BRANCH | WF_DOES_LOOP);
}

static inline int wf_location_words(const wf_location *location) {
  return location->length ? location->length : 1;
}

// How many words it accesses, and how many registers a load of them fills.
static inline int wf_statement_words(const wf_statement *statement) {
  return statement->width > WF_WORD_BYTES ? statement->width / WF_WORD_BYTES
                                          : 1;
}

static inline bool wf_assigns(const wf_statement *statement, int number) {
  return (statement->has_success && statement->success == number) ||
         (statement->result != WF_NO_REGISTER && number >= statement->result &&
          number < statement->result + wf_statement_words(statement));
}

// What an `if` or a `do` compares with its `value`.
static inline wf_program_value wf_tested_value(const wf_statement *statement) {
  return statement->tests_lane
             ? (wf_program_value){WF_VALUE_LANE, 0}
             : (wf_program_value){WF_VALUE_REGISTER,
                                  (uint32_t)statement->tested};
}

// The registers that it assigns. Returns how many there are.
enum { WF_MAX_RESULTS = 4 };
int wf_list_results(const wf_statement *statement, int results[WF_MAX_RESULTS]);
bool wf_thread_assigns(const wf_thread *thread, int number);

// Whether it is a DMA from a local to a global.
static inline bool wf_copies_out(const wf_program *program,
                                 const wf_statement *statement) {
  return wf_does(statement->operation, WF_DOES_COPY) &&
         program->locations.items[statement->destination].space == WF_GLOBAL;
}

// The location that its `pointer` reaches.
static inline int wf_addressed_location(const wf_program *program,
                                        const wf_statement *statement) {
  return wf_copies_out(program, statement) ? statement->destination
                                           : statement->location;
}

// The other side of a DMA.
static inline int wf_copied_local(const wf_program *program,
                                  const wf_statement *statement) {
  return wf_copies_out(program, statement) ? statement->location
                                           : statement->destination;
}

// The index of each of those two.
static inline wf_program_value
wf_addressed_index(const wf_program *program, const wf_statement *statement) {
  return wf_copies_out(program, statement) ? statement->destination_index
                                           : statement->index;
}

static inline wf_program_value wf_copied_index(const wf_program *program,
                                               const wf_statement *statement) {
  return wf_copies_out(program, statement) ? statement->index
                                           : statement->destination_index;
}

// As its `location` or as its `destination`.
bool wf_touches(const wf_statement *statement, int location);
bool wf_writes_to(const wf_statement *statement, int location);
// How many threads of this one's workgroup signal the named barrier.
int wf_count_members(const wf_program *program, int thread, int barrier);
// The named barriers that the thread signals, a bit for each from bit 1.
unsigned wf_named_barriers(const wf_thread *thread);
// Whether it begins by waiting for named barriers to be set up; see abi.h.
bool wf_awaits_named_barriers(const wf_program *program, int thread);
// The index of the `end` that closes the block at `index`.
int wf_matching_end(const wf_thread *thread, int index);
// Whether the instance of `scope` around thread `a` holds thread `b`.
bool wf_scope_holds(const wf_program *program, wf_scope scope, int a, int b);

wf_program *wf_copy_program(wf_arena *arena, const wf_program *program);
// Writes the statement's fields but its line, for a hash, and returns how many
// words they took.
enum { WF_MAX_STATEMENT_WORDS = 4 };
int wf_pack_statement(const wf_statement *statement,
                      uint64_t words[WF_MAX_STATEMENT_WORDS]);
// Of a canonical form, which leaves out names, lines and the condition.
uint64_t wf_hash_program(const wf_program *program);
// The rules of the format that the types do not enforce, and the limits.
bool wf_validate_program(const wf_program *program, const char *path,
                         wf_error *error);

const char *wf_form_name(int bit_index);

#endif
