// The source's obligations are listed first, and each is held only if every
// check has run to its end and left it alone.
#include "pairs/open_judge.h"

#include "hardware/precautions.h"
#include "pairs/motion.h"
#include "pairs/partners.h"
#include "pairs/presence.h"
#include "pairs/registers.h"
#include "pairs/ties.h"
#include "pairs/traffic.h"

#include <assert.h>

// Memory grows with the square of each.
enum { MOST_BLOCKS = 30000, MOST_EFFECTS = 50000 };

// Only a kernel has scalar loads of memory that can change.
bool wf_needs_labels(const wf_open_function *function) {
  bool loads = false, writes = false;
  for (const wf_effect *effect = function->effects.items;
       effect < function->effects.items + function->effects.count; effect++) {
    if (effect->ordering >= WF_MONOTONIC || effect->is_volatile ||
        (effect->kind >= WF_EFFECT_COPY && effect->kind <= WF_EFFECT_WAIT))
      return true;
    loads |= effect->kind == WF_EFFECT_LOAD && effect->spaces & WF_GLOBAL;
    writes |=
        (effect->kind == WF_EFFECT_STORE || effect->kind == WF_EFFECT_UPDATE) &&
        effect->spaces & WF_GLOBAL;
  }
  return function->is_kernel && loads && writes;
}

static wf_fence_rules rules_of(const wf_open_subject *subject) {
  int lanes = subject->source->most_lanes;
  bool one_wave = subject->source->is_one_wave ||
                  (lanes > 0 && lanes <= (subject->code->wave32 ? 32 : 64));
  return (wf_fence_rules){subject->assumptions,
                          !one_wave                           ? WF_WORKGROUP
                          : wf_has_clusters(&subject->target) ? WF_CLUSTER
                                                              : WF_AGENT,
                          !subject->target.tgsplit};
}

static void list_pairs(wf_inquiry *q, int second, wf_scope *onward,
                       wf_bits *acquiring) {
  const wf_arrivals *arrivals = &q->demands.at[second];
  bool hands_over = false;
  for (const wf_arrival *each = arrivals->items;
       each < arrivals->items + arrivals->count; each++)
    for (wf_side_of_pair side = 0; side < WF_SIDE_COUNT; side++) {
      wf_demand_of_pair demand = wf_demand_between(
          &q->source.rules, &each->fencing, &q->effects[second], side);
      if (demand.scope && demand.kind == WF_OBLIGATION_ACQUIRE)
        *acquiring = wf_bits_with(q->arena, *acquiring, each->firsts);
      else if (demand.scope)
        wf_check_of(q, demand.kind, second);
      hands_over |= demand.kind == WF_OBLIGATION_RELEASE &&
                    demand.scope == WF_WORKGROUP &&
                    each->fencing.side == WF_IN_GLOBAL;
    }
  onward[second] = hands_over ? wf_onward_scope(q, second) : WF_SINGLETHREAD;
  if (onward[second])
    wf_check_of(q, WF_OBLIGATION_ONWARD, second);
}

// Which loads are scalar is the one thing that the source does not say.
static wf_scope *list_obligations(wf_inquiry *q) {
  wf_scope *onward = WF_NEW(q->arena, wf_scope, q->effect_count);
  wf_bits acquiring = {0};
  bool volatile_before = false;
  for (int e = 0; e < q->effect_count; e++) {
    const wf_effect *effect = &q->effects[e];
    wf_obligation_kind kind = wf_presence_obligation(q, effect);
    if (q->source.order.rank[q->source.spots[e].block] < 0)
      continue;
    if (kind != WF_OBLIGATION_KIND_COUNT)
      wf_check_of(q, kind, e);
    if (effect->is_volatile && volatile_before)
      wf_check_of(q, WF_OBLIGATION_VOLATILE_ORDER, e);
    volatile_before |= effect->is_volatile;
    if ((effect->signals || effect->is_volatile) &&
        wf_has_precautions(&q->subject->target))
      wf_check_of(q, WF_OBLIGATION_PRECAUTIONS, WF_NO_EFFECT);
    for (int i = 0; q->sites.of_effect && i < q->sites.of_effect[e].count; i++)
      if (q->sites.all.items[q->sites.of_effect[e].items[i]].end.route ==
          WF_ROUTE_SCALAR)
        wf_check_of(q, WF_OBLIGATION_SCALAR_LOAD, e);
    list_pairs(q, e, onward, &acquiring);
  }
  WF_EACH_BIT (first, acquiring)
    wf_check_of(q, WF_OBLIGATION_ACQUIRE, first);
  return onward;
}

// Returns NULL, or why the code cannot be tied to its source.
static const char *find_sites(wf_inquiry *q) {
  const wf_open_subject *subject = q->subject;
  if (!subject->labels)
    return subject->why_unlabelled;
  if (subject->code->stated_modes & WF_STATES_UNORDERED_RETURNS)
    return "the model has no meaning for .amdhsa_memory_ordered 0";
  const char *trouble = wf_lay_out_code(
      q->arena, &q->machine.device, subject->code, subject->labels, &q->layout);
  if (trouble)
    return trouble;
  if (q->layout.stretches.count > MOST_BLOCKS)
    return wf_format(q->arena, "its code has more blocks than the limit of %d",
                     MOST_BLOCKS);
  wf_find_reach(q->arena, &q->layout.order);
  q->sites = wf_find_sites(q->arena, &q->layout, subject->labels);
  wf_tie_sites(q->arena, &q->source, &q->layout, &q->sites);
  return NULL;
}

static const char *check_source(wf_inquiry *q) {
  const wf_open_function *source = q->subject->source;
  if (source->blocks.count > MOST_BLOCKS || q->effect_count > MOST_EFFECTS)
    return wf_format(q->arena,
                     "it is past the limits of %d blocks and %d accesses",
                     MOST_BLOCKS, MOST_EFFECTS);
  q->source = wf_find_source_flow(q->arena, source, rules_of(q->subject));
  wf_find_reach(q->arena, &q->source.order);
  const char *trouble = find_sites(q);
  int *names =
      trouble ? WF_NEW(q->arena, int, q->effect_count) : q->sites.names;
  for (int e = 0; trouble && e < q->effect_count; e++)
    names[e] = e;
  q->demands = wf_find_demands(q->arena, &q->source, names);
  const wf_scope *onward = list_obligations(q);
  if (trouble)
    return trouble;
  wf_check_presence(q);
  wf_check_motion(q);
  return wf_check_traffic(q, onward);
}

static void conclude(wf_open_verdict *verdict, const char *source_trouble,
                     const char *wait_trouble) {
  bool broken = false;
  verdict->vacuous = true;
  for (wf_obligation *check = verdict->checks.items;
       check < verdict->checks.items + verdict->checks.count; check++) {
    const char *trouble =
        check->kind == WF_OBLIGATION_REGISTER_WAITS || !source_trouble
            ? wait_trouble
            : source_trouble;
    if (trouble)
      wf_doubt_obligation(check, trouble);
    wf_hold_obligation(check);
    broken |= check->state == WF_BROKEN;
    verdict->reason = verdict->reason ? verdict->reason : check->reason;
    verdict->vacuous &= check->first.node == WF_NO_EFFECT;
  }
  assert(broken == (verdict->faults.count > 0));
  verdict->soundness = broken            ? WF_UNSOUND
                       : verdict->reason ? WF_INCONCLUSIVE
                                         : WF_SOUND;
  verdict->reason = broken ? NULL : verdict->reason;
  verdict->vacuous &= verdict->soundness == WF_SOUND;
}

wf_open_verdict wf_judge_open_function(wf_arena *arena,
                                       const wf_open_subject *subject) {
  assert(subject->labels || subject->why_unlabelled ||
         !wf_needs_labels(subject->source));
  wf_inquiry q = {
      .arena = arena,
      .subject = subject,
      .effects = subject->source->effects.items,
      .effect_count = subject->source->effects.count,
      .machine = wf_describe_machine(&subject->target, subject->assumptions)};
  wf_check_of(&q, WF_OBLIGATION_MEANING, WF_NO_EFFECT);
  wf_check_of(&q, WF_OBLIGATION_REGISTER_WAITS, WF_NO_EFFECT);
  const char *trouble = wf_needs_labels(subject->source)
                            ? check_source(&q)
                            : subject->why_unlabelled;
  conclude(&q.verdict, trouble, wf_check_open_waits(&q));
  return q.verdict;
}
