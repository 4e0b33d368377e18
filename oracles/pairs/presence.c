// A compiler may drop code that cannot run, so an effect is called lost only if
// something shows that its place is still there.
#include "pairs/presence.h"

#include "opcodes/classes.h"
#include "pairs/updates.h"

wf_obligation_kind wf_presence_obligation(const wf_inquiry *q,
                                          const wf_effect *effect) {
  if (effect->kind == WF_EFFECT_BARRIER &&
      effect->scope >= q->source.rules.narrowest)
    return WF_OBLIGATION_BARRIER;
  return effect->kind == WF_EFFECT_WAIT   ? WF_OBLIGATION_WAIT
         : effect->kind == WF_EFFECT_COPY ? WF_OBLIGATION_DMA
         : wf_is_atomic_access(effect)    ? WF_OBLIGATION_SCOPE
         : effect->is_volatile            ? WF_OBLIGATION_VOLATILE_NUMBER
                                          : WF_OBLIGATION_KIND_COUNT;
}

static bool was_dropped(const wf_inquiry *q, const wf_effect *effect) {
  const wf_label_list *dropped = &q->subject->labels->dropped;
  for (int i = 0; effect->label && i < dropped->count; i++)
    if (dropped->items[i] == effect->label)
      return true;
  return false;
}

// llc puts a trap in place of what it cannot compile.
static bool surely_runs(const wf_inquiry *q, int effect) {
  const wf_open_block *block =
      &q->source.function->blocks.items[q->source.spots[effect].block];
  for (int i = 0; i < q->layout.count; i++)
    if (wf_class_of(q->layout.code[i].opcode)->control == WF_CONTROL_TRAP)
      return false;
  for (int s = 0; s < q->sites.all.count; s++)
    for (int e = block->first; e < block->end; e++)
      if (q->effects[e].label &&
          q->sites.all.items[s].note.label == q->effects[e].label)
        return true;
  return q->source.spots[effect].block == 0;
}

static void report_lost(wf_inquiry *q, wf_obligation_kind kind, int index,
                        const char *part) {
  const wf_effect *effect = &q->effects[index];
  if (kind == WF_OBLIGATION_WAIT)
    wf_doubt(q, kind, index, "its place in the code was not found");
  else if (!was_dropped(q, effect) && !surely_runs(q, index))
    wf_doubt(q, kind, index,
             "no instruction was found for it, and it may never run");
  else
    wf_add_wrong_code(q, kind, index, (int[]){index, WF_NO_EFFECT}, NULL, NULL,
                      kind == WF_OBLIGATION_BARRIER    ? "barrier"
                      : effect->kind == WF_EFFECT_LOAD ? "lost-load"
                                                       : "lost-write",
                      wf_format(q->arena, "No instruction %s the %s.", part,
                                wf_describe_effect(q->arena, effect)));
}

static void check_scope(wf_inquiry *q, wf_obligation_kind kind, int index,
                        const wf_code_site *site) {
  const wf_effect *effect = &q->effects[index];
  wf_pair_question question = {
      .kind = (uint8_t)kind,
      .scope =
          (uint8_t)(kind == WF_OBLIGATION_SCOPE ? effect->scope : WF_SYSTEM),
      .is_volatile = kind != WF_OBLIGATION_SCOPE,
      .first = site->end};
  question.first.space = WF_GLOBAL;
  if (!(site->spaces & effect->spaces & WF_GLOBAL) ||
      question.scope < q->source.rules.narrowest)
    return;
  wf_reply reply =
      q->subject->examiner.ask(q->subject->examiner.context, &question);
  if (reply.soundness == WF_INCONCLUSIVE)
    wf_doubt(q, kind, index, "%s", reply.reason);
  wf_open_fault *fault =
      reply.soundness == WF_UNSOUND
          ? wf_new_open_fault(q, kind, index, &question, sizeof question)
          : NULL;
  if (!fault)
    return;
  fault->effects[0] = index;
  fault->question = WF_COPY(q->arena, &question, 1);
  *WF_PUSH(q->arena, &fault->path) = *WF_PUSH(q->arena, &fault->landmarks) =
      site->instruction;
}

static void check_effect(wf_inquiry *q, wf_obligation_kind kind, int index) {
  const wf_effect *effect = &q->effects[index];
  const wf_indexes *sites = &q->sites.of_effect[index];
  bool signals = false, leaves = false, repeats = false;
  if (kind == WF_OBLIGATION_BARRIER && q->subject->target.tgsplit)
    wf_doubt(q, kind, index,
             "the waves of a workgroup cannot use a barrier under tgsplit");
  for (int i = 0; i < sites->count; i++) {
    const wf_code_site *site = &q->sites.all.items[sites->items[i]];
    if (site->leaves && effect->signals && !site->signals && !signals &&
        effect->scope == WF_WORKGROUP)
      break; // It waits before it has signalled.
    signals |= site->signals;
    leaves |= site->leaves;
    repeats |= wf_reaches(&q->layout.order, site->spot, site->spot);
    if (kind == WF_OBLIGATION_SCOPE ||
        (kind == WF_OBLIGATION_VOLATILE_NUMBER &&
         effect->ordering == WF_PLAIN && effect->kind != WF_EFFECT_UPDATE))
      check_scope(q, kind, index, site);
  }
  if (effect->kind == WF_EFFECT_UPDATE)
    wf_check_update(q, kind, index);
  if (!sites->count && (q->sites.covered[index] ||
                        (effect->optional && !was_dropped(q, effect))))
    return;
  if (!sites->count || signals < effect->signals || leaves < effect->leaves)
    report_lost(q, kind, index,
                !sites->count ? "performs"
                : signals     ? "waits at"
                              : "first signals");
  else if (!repeats && wf_reaches(&q->source.order, q->source.spots[index],
                                  q->source.spots[index]))
    wf_doubt(q, kind, index,
             "it is in a loop of the source, and in none of the code");
}

// The loads of preloaded arguments are added after the listing is made.
static void check_site(wf_inquiry *q, const wf_code_site *site, bool orders) {
  if (site->is_mark || site->kind == WF_EFFECT_ENTRY ||
      site->kind == WF_EFFECT_RETURN)
    return;
  const wf_instruction *instruction = &q->layout.code[site->instruction];
  if (instruction->inline_assembly && orders)
    wf_doubt(
        q, WF_OBLIGATION_MEANING, WF_NO_EFFECT,
        "inline assembly has a %s, and the IR does not say what orders that",
        instruction->opcode->name);
  else if (!instruction->inline_assembly && !site->note.listed &&
           site->end.route != WF_ROUTE_SCALAR)
    wf_doubt(q, WF_OBLIGATION_MEANING, WF_NO_EFFECT,
             "the %s at line %d of the assembly is not in llc's machine IR",
             instruction->opcode->name, instruction->line);
  else if (site->effects.count && orders && instruction->bits & WF_BIT_NV)
    wf_doubt(q, WF_OBLIGATION_MEANING, WF_NO_EFFECT,
             "%s has the bit nv, which the model has no meaning for",
             wf_name_effect(q, site->effects.items[0]));
}

void wf_check_presence(wf_inquiry *q) {
  bool orders = false;
  for (int e = 0; e < q->effect_count; e++) {
    wf_obligation_kind kind = wf_presence_obligation(q, &q->effects[e]);
    if (q->source.order.rank[q->source.spots[e].block] < 0)
      continue;
    orders |= wf_effect_orders(&q->effects[e]);
    if (kind != WF_OBLIGATION_KIND_COUNT)
      check_effect(q, kind, e);
  }
  for (int s = 0; s < q->sites.all.count; s++)
    check_site(q, &q->sites.all.items[s], orders);
}
