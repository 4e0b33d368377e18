// The inside of a design: its three tables of rules, its pseudo-instructions,
// and what it tells waitcnt insertion. docs/designs.md is the language.
#ifndef WF_RULES_TABLE_H
#define WF_RULES_TABLE_H

#include "base/file.h"
#include "rules/design.h"
#include "rules/step.h"

typedef enum wf_table {
  WF_TABLE_SELECT,
  WF_TABLE_LEGALIZER,
  WF_TABLE_WAITCNT,
  WF_TABLE_COUNT
} wf_table;

enum { WF_RULE_LIMIT = 256 }; // in one table; and of pseudos

// What selection may make of an access.
enum { WF_BECOMES_SCALAR = 1, WF_BECOMES_PLAIN = 2 };

// Where a rule of waitcnt insertion applies.
typedef enum wf_rule_place {
  WF_AT_INSTRUCTION,
  WF_AT_JOIN,  // of two paths, other than a loop's
  WF_AT_ENTRY, // of a function
} wf_rule_place;

// What waitcnt insertion may be told to take for granted of an access.
enum {
  WF_ASSUMES_RESULT_IN_ORDER = 1, // with that of any later vector access
  WF_ASSUMES_SOURCES_RETIRED = 2, // of the accesses whose sources it overwrites
};

typedef struct wf_rule {
  const char *name;
  wf_site site;
  wf_rule_source source;
  wf_when when;
  wf_rule_steps before, after;
  wf_cache_bits bits;
  wf_site bits_site;
  unsigned becomes;
  wf_rule_place place;
  bool sets_scope; // before any other rule is asked
  wf_scope scope;
  unsigned leaves; // traffic that the instruction's own wait leaves in flight
  unsigned assumes;
  wf_strings overrides; // the rules that do not apply where this one does
  bool is_added;        // by the design's own file, to one that it extends
  int number;           // among all of the design's rules
} wf_rule;

typedef WF_LIST(wf_rule) wf_rules;

// Whether it has an effect other than steps and overriding.
static inline bool wf_rule_changes(const wf_rule *rule) {
  return rule->becomes || rule->sets_scope || rule->leaves || rule->assumes ||
         wf_has_cache_bits(rule->bits);
}

// When waitcnt insertion settles what a soft wait or a pseudo needs.
typedef enum wf_consumed {
  WF_AT_FIXED_POINT,
  WF_AT_FIRST_VISIT, // before a loop's back edge is seen
  WF_CONSUMED_NEVER, // soft waits are kept as they are
} wf_consumed;

typedef struct wf_pseudo {
  const char *name;
  wf_site site;
  unsigned operands; // a bit for each wf_fact that it carries
  wf_rule_steps becomes;
  wf_consumed consumed;
  bool is_deferred; // to the next instruction of which this holds:
  wf_when until;
} wf_pseudo;

// What a design books on counters: each of wf_cache_actions, and these.
enum {
  WF_BOOKED_GLOBAL_DMA = WF_CACHE_ACTION_COUNT,
  WF_BOOKED_BUFFER_DMA,
  WF_BOOKED_COUNT
};

// What waitcnt insertion does or leaves.
typedef enum wf_switch {
  WF_FLUSH_BEFORE_LOOPS,

  WF_JOIN_DMAS_BY_POSITION,
  WF_ALIAS_DATA_HIDES_DMA,
  WF_SCALAR_WAIT_RETIRES_XCNT,
  WF_FULL_COUNT_RETIRES,
  WF_DMA_COVERS_ONE_LANE,
  WF_COUNT_RETIRES_FLAT,
  WF_FIRST_STORE_STANDS_FOR_ARRAY,
  WF_SWITCH_COUNT
} wf_switch;

struct wf_design {
  const char *name, *description, *text;
  unsigned promises;
  wf_rules rules[WF_TABLE_COUNT];
  WF_LIST(wf_pseudo) pseudos;
  wf_consumed soft_waits_consumed;
  wf_when soft_waits_kept;    // as they are, in a block of which this holds
  unsigned soft_waits_retire; // a bit for each wf_rule_traffic
  unsigned counters[WF_BOOKED_COUNT]; // a bit for each wf_counter
  unsigned awaiting_loads;            // a bit for each of wf_cache_actions
  bool switches[WF_SWITCH_COUNT];
};

// The language's words for bits and values above. Each list ends with NULL.
extern const char *const wf_promise_words[],
    *const wf_becomes_words[], *const wf_consumed_words[],
                                   *const wf_switch_words[],
                                       *const wf_place_words[],
                                           *const wf_assumes_words[];

const char *wf_table_name(wf_table table);
const char *wf_booked_name(int booked);
bool wf_family_has_booked(wf_family family, int booked);
wf_pseudo *wf_find_pseudo(const wf_design *design, const char *name);
// Its index, or -1.
int wf_find_rule(const wf_rules *rules, const char *name);
bool wf_overrides(const wf_rule *rule, const char *name);

// Switches that are short for a rule of waitcnt insertion with the same name.
enum {
  WF_OVERWRITE_IGNORES_FLAT,
  WF_OVERWRITE_RETIRES_XCNT,
  WF_SHORTHAND_COUNT
};
extern const char *const wf_shorthand_words[];
void wf_set_shorthand(wf_arena *arena, wf_design *design, int shorthand,
                      bool on, wf_site site);

// A copy whose rules, pseudos and steps can be changed.
wf_design *wf_copy_design(wf_arena *arena, const wf_design *design);
// What is left of a design on one target: the rules that can apply there and
// the pseudos that they use, in the target's own counters, and with each step's
// `opcode` or `pseudo`. It is a design too, and can be specialized again.
wf_design *wf_specialize_design(wf_arena *arena, const wf_design *design,
                                const wf_target *target);

#endif
