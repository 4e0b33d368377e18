// Steps, which rules put around an instruction, and the cache bits that they
// put on it: their types and their text.
#ifndef WF_RULES_STEP_H
#define WF_RULES_STEP_H

#include "rules/facts.h"
#include "rules/family.h"
#include "rules/tree.h"

typedef struct wf_cache_bits {
  uint32_t bits;    // WF_BIT_GLC and the like
  uint8_t scope;    // gfx12's scope:
  bool nontemporal; // gfx12's th:NT
} wf_cache_bits;

// What waitcnt insertion can tell apart among the things in flight.
typedef enum wf_rule_traffic {
  WF_RULE_TRAFFIC_LOAD, // a vector load, or an atomic that returns
  WF_RULE_TRAFFIC_STORE,
  WF_RULE_TRAFFIC_SAMPLE,
  WF_RULE_TRAFFIC_BVH,
  WF_RULE_TRAFFIC_LDS,
  WF_RULE_TRAFFIC_SCALAR,
  WF_RULE_TRAFFIC_WRITEBACK,
  WF_RULE_TRAFFIC_INVALIDATE,
  WF_RULE_TRAFFIC_DMA,
  WF_RULE_TRAFFIC_ASYNC_DMA,
  // The rest are parts of those, which depend on the instruction.
  WF_RULE_TRAFFIC_ALIASING_DMA, // into the LDS that it may touch
  WF_RULE_TRAFFIC_MARKED,       // copies from before any mark that it removes
  WF_RULE_TRAFFIC_LAST_MARKED,  // only those since the mark before the last one
  WF_RULE_TRAFFIC_COUNT
} wf_rule_traffic;

typedef struct wf_rule_cache_action {
  const char *name;
  wf_rule_traffic traffic;

} wf_rule_cache_action;

extern const wf_rule_cache_action wf_cache_actions[];

typedef enum wf_rule_step_kind {
  WF_RULE_STEP_WAIT,
  WF_RULE_STEP_SOFT_WAIT,
  WF_RULE_STEP_RETIRE,
  WF_RULE_STEP_CACHE,
  WF_RULE_STEP_FENCE,
  WF_RULE_STEP_PAD, // a cache action, as often as evens out a join
  WF_RULE_STEP_WAIT_ALU,
  WF_RULE_STEP_SCHEDULING_MODE,
  WF_RULE_STEP_PSEUDO,
} wf_rule_step_kind;

// The fields of s_wait_alu that guard VGPRs.
enum { WF_ALU_VA_VDST, WF_ALU_VM_VSRC, WF_ALU_FIELD_COUNT };

typedef struct wf_rule_step {
  wf_rule_step_kind kind;
  wf_site site;
  wf_wait wait;
  unsigned traffic; // what `retire` waits for: a bit for each wf_rule_traffic
  int action;       // in wf_cache_actions
  wf_cache_bits bits;
  int8_t alu[WF_ALU_FIELD_COUNT]; // the counts of `wait-alu`; -1 for none
  int mode;                       // of `scheduling-mode`
  wf_ordering ordering;           // of a fence
  const char *name;               // of a pseudo
  const char *rule;               // that it is in, once specialized
  // In a pseudo: the step is there only when this holds of its operands, and,
  // unless `in_flight` is 0, some of that traffic is in flight.
  wf_when when;
  unsigned in_flight;
  // Filled in for a target: see rules/table.h.
  const wf_opcode *opcode;
  const struct wf_pseudo *pseudo;
} wf_rule_step;

typedef WF_LIST(wf_rule_step) wf_rule_steps;

// Each reads text that was written at `site`. One word that starts no other
// step is taken for the name of a pseudo.
bool wf_read_step(wf_arena *arena, wf_site site, const char *text,
                  wf_rule_step *step, wf_error *error);
bool wf_read_cache_bits(wf_arena *arena, wf_site site, const char *text,
                        wf_cache_bits *bits, wf_error *error);
// Adds to `traffic`.
bool wf_read_traffic(wf_arena *arena, wf_site site, const char *text,
                     unsigned *traffic, wf_error *error);
// The words that start a step, but for pseudos. `words` has room for them all.
enum { WF_STEP_WORD_COUNT = WF_CACHE_ACTION_COUNT + WF_RULE_STEP_PSEUDO - 1 };
void wf_step_words(const char *words[WF_STEP_WORD_COUNT]);

// As a design spells them.
const char *wf_spell_step(wf_arena *arena, const wf_rule_step *step);
const char *wf_spell_cache_bits(wf_arena *arena, wf_cache_bits bits);
const char *wf_traffic_name(wf_rule_traffic traffic);
const char *wf_alu_field_name(int field);

bool wf_has_cache_bits(wf_cache_bits bits);
// The families that have all of these.
unsigned wf_cache_bits_families(wf_cache_bits bits);

// A design may name any counter on any family. It stands for the counters, a
// bit for each, on which the family counts the same instructions.
unsigned wf_native_counters(wf_family family, wf_counter counter);
wf_wait wf_native_wait(wf_family family, wf_wait wait);
// Makes `wait` wait for `counter` to be at most `count`, as well.
void wf_tighten_wait(wf_wait *wait, wf_counter counter, int count);
void wf_combine_waits(wf_wait *wait, const wf_wait *other);

// Takes the lowest bit out of a set that is not empty, and gives its index.
static inline int wf_take_bit(unsigned *set) {
  assert(*set);
  int index = __builtin_ctz(*set);
  *set &= *set - 1;
  return index;
}

#endif
