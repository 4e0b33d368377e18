// Facts: what a rule may ask about a target and an instruction. Each fact has
// one value, and a pattern says which values it accepts.
#ifndef WF_RULES_FACTS_H
#define WF_RULES_FACTS_H

#include "base/text.h"
#include "program/program.h"

typedef enum wf_fact {
  WF_FACT_FAMILY, // wf_family
  WF_FACT_MODE,   // wf_mode
  WF_FACT_PRECISE_MEMORY,
  WF_FACT_FUNCTION, // whether it is callable
  WF_FACT_SINGLE_WAVE,
  WF_FACT_HAS_DMA,
  WF_FACT_IN_LOOP,
  WF_FACT_OPERATION,   // wf_subject
  WF_FACT_INSTRUCTION, // wf_unit, from WF_UNIT_SMEM
  WF_FACT_ORDERING,    // wf_ordering
  WF_FACT_FAILURE_ORDERING,
  WF_FACT_SCOPE, // wf_scope
  WF_FACT_RELEASES,
  WF_FACT_ACQUIRES,
  WF_FACT_ONE_AS,
  WF_FACT_ACCESSES, // a set of WF_GLOBAL and WF_LOCAL
  WF_FACT_ORDERS,   // the same
  WF_FACT_TAGGED,
  WF_FACT_RETURNS,
  WF_FACT_VOLATILE,
  WF_FACT_NONTEMPORAL,
  WF_FACT_AV,
  WF_FACT_AV_NONE,
  WF_FACT_FROM_LDS,
  WF_FACT_POINTER, // wf_pointer
  WF_FACT_CLOBBERED,
  WF_FACT_AFTER_ACQUIRE,
  WF_FACT_COUNT
} wf_fact;

// Sets of facts, by who knows them.
enum {
  WF_TARGET_FACTS = (1 << WF_FACT_FUNCTION) - 1,
  WF_FUNCTION_FACTS = (1 << WF_FACT_IN_LOOP) - 1,
  WF_BLOCK_FACTS = (1 << WF_FACT_OPERATION) - 1,
  WF_MACHINE_FACTS = (1 << WF_FACT_POINTER) - 1,
  WF_SELECT_FACTS = ((1 << WF_FACT_COUNT) - 1) & ~(1 << WF_FACT_INSTRUCTION),
  WF_PREVIOUS_FACTS = 1 << WF_FACT_COUNT, // those of the instruction before
};

// Where the waves of a workgroup run: on one CU, on the two CUs of a WGP, or
// anywhere.
typedef enum wf_mode { WF_MODE_CU, WF_MODE_WGP, WF_MODE_TGSPLIT } wf_mode;

// What rules apply to. Stored designs have ranges of these, so a new one goes
// last.
typedef enum wf_subject {
  WF_SUBJECT_LOAD,
  WF_SUBJECT_STORE,
  WF_SUBJECT_ATOMICRMW,
  WF_SUBJECT_CMPXCHG,
  WF_SUBJECT_FENCE,
  WF_SUBJECT_DMA,
  WF_SUBJECT_BARRIER,
  WF_SUBJECT_SAMPLE,
  WF_SUBJECT_BVH,
  WF_SUBJECT_ARGUMENT, // the load of a kernel argument
  WF_SUBJECT_ENDPGM,
  WF_SUBJECT_CALL,
  WF_SUBJECT_RETURN,
  WF_SUBJECT_ASYNC_DMA,
  WF_SUBJECT_WAIT_ASYNCMARK,
  WF_SUBJECT_NONE, // what comes before the first of a block
  WF_SUBJECT_COUNT
} wf_subject;

enum { WF_FACT_VALUES = 32 }; // of one fact
enum { WF_FACT_SLOTS = 28 };  // whole vector registers
static_assert((int)WF_FACT_COUNT <= WF_FACT_SLOTS, "a slot for each");

// Of an instruction, the bit of each fact's value.
typedef struct wf_facts {
  uint32_t bit[WF_FACT_SLOTS];
  const struct wf_facts *previous; // in its block; NULL if that is not known
} wf_facts;

// The bits of the values that do not match; all zeros matches everything.
typedef struct wf_pattern {
  uint32_t
      looks_back; // whether it refuses any fact of the previous instruction
  uint32_t refused[2 * WF_FACT_SLOTS]; // those come second
} wf_pattern;

// A rule's `when`: it holds if any of its patterns matches.
typedef WF_LIST(wf_pattern) wf_when;

static inline void wf_set_fact(wf_facts *facts, wf_fact fact, unsigned value) {
  assert(fact < WF_FACT_COUNT && value < WF_FACT_VALUES);
  facts->bit[fact] = 1U << value;
}

static inline bool wf_clashes(const uint32_t *refused, const wf_facts *facts) {
  uint32_t clash = 0;
  for (int i = 0; i < WF_FACT_SLOTS; i++)
    clash |= refused[i] & facts->bit[i];
  return clash;
}

static inline bool wf_matches(const wf_pattern *pattern,
                              const wf_facts *facts) {
  return !wf_clashes(pattern->refused, facts) &&
         !(pattern->looks_back && facts->previous &&
           wf_clashes(pattern->refused + WF_FACT_SLOTS, facts->previous));
}

static inline bool wf_when_holds(const wf_when *when, const wf_facts *facts) {
  for (int i = 0; i < when->count; i++)
    if (wf_matches(&when->items[i], facts))
      return true;
  return false;
}

// The target's facts; no pattern refuses the others, which are left unset.
wf_facts wf_target_facts(const wf_target *target);
// The families, a bit for each, on which it can hold.
unsigned wf_when_families(const wf_when *when);

// Of an operation that accesses memory or orders it.
wf_subject wf_subject_of(wf_operation operation);
// What a block's first instruction has as its previous one.
extern const wf_facts wf_no_instruction;
const char *wf_fact_name(wf_fact fact);
// The words for a fact's values, in order, and then those for several at once.
int wf_fact_words(wf_fact fact, const char *words[WF_FACT_VALUES]);
// The bits of the values that a word or a range "a..b" names; 0 if it is none.
unsigned wf_fact_values(wf_fact fact, const char *text);
unsigned wf_all_values(wf_fact fact);
const char *wf_fact_value_name(const wf_facts *facts, wf_fact fact);

#endif
