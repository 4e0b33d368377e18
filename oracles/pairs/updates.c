// An update whose result is used must return it, and a volatile one must be
// performed by each lane, and not by one lane for all.
#include "pairs/updates.h"

#include "opcodes/classes.h"
#include "opcodes/registers.h"

// The last instruction before `at`, in the text, that writes a register which
// `at` reads, other than EXEC; or -1.
static int last_feeder(const wf_inquiry *q, int at) {
  enum { SEARCH_LIMIT = 256 };
  wf_touch sources[WF_TOUCH_LIMIT], results[WF_TOUCH_LIMIT];
  int source_count =
      wf_touches_of(&q->machine.device, &q->layout.code[at], 0, sources);
  for (int before = at - 1; before >= 0 && at - before < SEARCH_LIMIT;
       before--) {
    int count =
        wf_touches_of(&q->machine.device, &q->layout.code[before], 0, results);
    for (const wf_touch *result = results; result < results + count; result++)
      for (const wf_touch *source = sources; source < sources + source_count;
           source++)
        if (result->writes && source->reads &&
            source->halves.first != 2 * WF_SGPR_EXEC &&
            wf_halves_overlap(result->halves, source->halves))
          return before;
  }
  return -1;
}

static wf_meaning meaning_at(const wf_inquiry *q, int at) {
  return at < 0 ? (wf_meaning){0}
                : wf_class_of(q->layout.code[at].opcode)->meaning;
}

// Whether EXEC was last cut down to the lane whose rank equals some constant.
static bool runs_in_one_lane(const wf_inquiry *q, int at) {
  const wf_instruction *code = q->layout.code;
  do
    at--;
  while (at >= 0 && !wf_writes_exec(&q->machine.device, &code[at]));
  if (meaning_at(q, at).shape == WF_SHAPE_SAVE_EXEC &&
      meaning_at(q, at).first == WF_ALU_AND)
    at = last_feeder(q, at);
  if (meaning_at(q, at).first != WF_ALU_EQUAL ||
      code[at].opcode->unit != WF_UNIT_VALU)
    return false;
  at = last_feeder(q, at);
  return at >= 0 && !code[at].inline_assembly &&
         wf_has_trait(&code[at],
                      WF_CLASS_COUNTS_LOW_LANES | WF_CLASS_COUNTS_HIGH_LANES);
}

void wf_check_update(wf_inquiry *q, wf_obligation_kind kind, int index) {
  const wf_effect *effect = &q->effects[index];
  const wf_indexes *sites = &q->sites.of_effect[index];
  const int effects[] = {index, WF_NO_EFFECT};
  const wf_code_site *site = NULL;
  bool returns = false;
  for (int i = 0; i < sites->count; i++) {
    site = &q->sites.all.items[sites->items[i]];
    returns |= wf_returns_value(&q->layout.code[site->instruction]);
    if (effect->lanes_are_alike && site->effects.count == 1 &&
        runs_in_one_lane(q, site->instruction))
      wf_add_wrong_code(
          q, WF_OBLIGATION_VOLATILE_NUMBER, index, effects, site, NULL,
          "merged-lanes",
          wf_format(q->arena, "One lane performs the %s for its whole wave.",
                    wf_describe_effect(q->arena, effect)));
  }
  if (site && effect->result_shows && !returns)
    wf_add_wrong_code(
        q, kind, index, effects, site, NULL, "lost-result",
        wf_format(
            q->arena,
            "The result of the %s is used, and its instruction returns none.",
            wf_describe_effect(q->arena, effect)));
}
