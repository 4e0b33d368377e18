// What all of the source's paths demand of a pair, every path of the code must
// give. What only some demand, the paths that pass those fences must give.
#include "pairs/fenced_pairs.h"

#include "pairs/partners.h"

#include <string.h>

typedef struct meeting {
  const wf_airspace *air;
  wf_inquiry *q;
  const wf_station *station;
  const wf_code_site *site;
  const wf_flight *flight;
  wf_side_of_pair side; // of the second end
} meeting;

typedef struct answer {
  wf_reply reply;
  wf_pair_question question; // the widest that is not answered yes
} answer;

static wf_demand_of_pair lesser(wf_demand_of_pair a, wf_demand_of_pair b) {
  a.scope = a.scope < b.scope ? a.scope : b.scope;
  a.acquired = a.acquired < b.acquired ? a.acquired : b.acquired;
  return a;
}

static wf_demand_of_pair greater(wf_demand_of_pair a, wf_demand_of_pair b) {
  a.kind = a.scope ? a.kind : b.kind;
  a.scope = a.scope > b.scope ? a.scope : b.scope;
  a.acquired = a.acquired > b.acquired ? a.acquired : b.acquired;
  return a;
}

static bool exceeds(wf_demand_of_pair a, wf_demand_of_pair b) {
  return a.scope > b.scope || a.acquired > b.acquired;
}

// A barrier that is wider than the workgroup is taken for a perfect flag.
static wf_end widened(wf_end end, wf_end_kind kind, unsigned scope) {
  return end.kind == WF_END_BARRIER && scope > WF_WORKGROUP
             ? (wf_end){.kind = (uint8_t)kind,
                        .space = WF_GLOBAL,
                        .widest = true}
             : end;
}

static bool ask(const meeting *m, wf_pair_question question, answer *result) {
  const wf_examiner *examiner = &m->q->subject->examiner;
  question.first =
      widened(question.first, WF_END_LOAD,
              question.kind == WF_OBLIGATION_RELAY ? question.other_scope
                                                   : question.scope);
  question.second = widened(question.second, WF_END_STORE, question.scope);
  *result = (answer){examiner->ask(examiner->context, &question), question};
  return result->reply.soundness == WF_SOUND;
}

// Another function may go on with any access.
static int list_second_ends(const meeting *m, wf_obligation_kind kind,
                            wf_end ends[2]) {
  uint8_t space = (uint8_t)wf_space_of_side(m->side);
  if (m->site->kind != WF_EFFECT_CALL && m->site->kind != WF_EFFECT_RETURN) {
    ends[0] = m->site->end;
    ends[0].space = space;
    if (space == WF_LOCAL && ends[0].kind != WF_END_COPY)
      ends[0].bits = ends[0].scope = 0;
    return 1;
  }
  bool acquires = kind == WF_OBLIGATION_ACQUIRE;
  ends[1] = (wf_end){.kind = WF_END_LOAD, .space = space};
  ends[0] = (wf_end){.kind = !space                          ? WF_END_BARRIER
                             : kind == WF_OBLIGATION_SEQ_CST ? WF_END_LOAD
                                                             : WF_END_STORE,
                     .space = space,
                     .widest = !acquires && space == WF_GLOBAL};
  return 1 + acquires;
}

// Without clusters of its own, a target's cluster is its agent.
static wf_scope next_narrower(const meeting *m, wf_scope scope) {
  return scope == WF_AGENT && !wf_has_clusters(&m->q->subject->target)
             ? WF_WORKGROUP
             : scope - 1;
}

static bool ask_onward(const meeting *m, wf_pair_question question,
                       answer *result) {
  const wf_fencing *first = &m->flight->shape.fencing;
  question.kind = WF_OBLIGATION_ONWARD;
  question.other_scope = (uint8_t)m->air->onward[m->site->effects.items[0]];
  return first->side != WF_IN_GLOBAL || !question.other_scope ||
         ask(m, question, result);
}

// A partner may synchronize at any narrower scope too.
static answer ask_all(const meeting *m, wf_demand_of_pair demand) {
  wf_scope narrowest = demand.kind == WF_OBLIGATION_DMA
                           ? WF_WORKGROUP
                           : m->q->source.rules.narrowest;
  bool relays = demand.kind == WF_OBLIGATION_RELAY;
  answer result = {.reply.soundness = WF_SOUND};
  wf_end ends[2];
  for (int e = list_second_ends(m, demand.kind, ends) - 1; e >= 0; e--)
    for (wf_scope scope = demand.scope; scope >= narrowest;
         scope = next_narrower(m, scope))
      for (wf_scope other = relays ? demand.acquired : narrowest;
           other >= narrowest; other = next_narrower(m, other)) {
        wf_pair_question question = {
            (uint8_t)demand.kind,          (uint8_t)scope,
            (uint8_t)(relays ? other : 0), false,
            m->flight->shape.first,        ends[e],
            m->flight->shape.residue};
        if (!ask(m, question, &result) ||
            (demand.kind == WF_OBLIGATION_RELEASE &&
             demand.scope == WF_WORKGROUP && !ask_onward(m, question, &result)))
          return result;
      }
  return result;
}

static bool is_alike(const wf_fencing *a, const wf_fencing *b) {
  return a->role == b->role && a->side == b->side && a->is_copy == b->is_copy;
}

typedef struct source_demands {
  wf_demand_of_pair least, most;
  int second; // the effect that demands most
} source_demands;

// Of the first end `name`, or of any in the flight if that is WF_NO_EFFECT.
static source_demands find_source_demands(const meeting *m, int name) {
  const wf_inquiry *q = m->q;
  source_demands found = {.least = {.scope = WF_SYSTEM, .acquired = WF_SYSTEM}};
  for (int i = 0; i < m->site->effects.count; i++) {
    int second = m->site->effects.items[i];
    const wf_arrivals *arrivals = &q->demands.at[second];
    bool arrives = false;
    for (const wf_arrival *each = arrivals->items;
         each < arrivals->items + arrivals->count; each++) {
      if (!is_alike(&each->fencing, &m->flight->shape.fencing) ||
          !(name == WF_NO_EFFECT ? wf_bits_meet(each->firsts, m->flight->firsts)
                                 : wf_has_bit(each->firsts, name)))
        continue;
      wf_demand_of_pair demand = wf_demand_between(
          &q->source.rules, &each->fencing, &q->effects[second], m->side);
      found.second = exceeds(demand, found.most) ? second : found.second;
      found.least = lesser(found.least, demand);
      found.most = greater(found.most, demand);
      arrives = true;
    }
    if (!arrives && name != WF_NO_EFFECT &&
        wf_reaches(&q->source.order, q->source.spots[name],
                   q->source.spots[second]))
      found.least = (wf_demand_of_pair){0};
  }
  found.least = lesser(found.most, found.least);
  return found;
}

// What the fences on this very path demand.
static wf_demand_of_pair demand_of_path(const meeting *m) {
  const wf_inquiry *q = m->q;
  wf_fencing passed = m->flight->shape.fencing;
  for (int i = 0; i < m->site->overtaken.count; i++)
    wf_pass_effect(&q->source.rules, &q->effects[m->site->overtaken.items[i]],
                   &passed);
  wf_demand_of_pair least = {.scope = WF_SYSTEM, .acquired = WF_SYSTEM};
  for (int i = 0; i < m->site->effects.count; i++)
    least = lesser(wf_demand_between(&q->source.rules, &passed,
                                     &q->effects[m->site->effects.items[i]],
                                     m->side),
                   least);
  return least;
}

static bool lies_between(const wf_inquiry *q, int first, int fence,
                         const wf_code_site *second) {
  for (int f = 0; f < q->sites.of_effect[fence].count; f++)
    for (int i = 0; i < q->sites.of_effect[first].count; i++) {
      wf_flow_spot middle =
          q->sites.all.items[q->sites.of_effect[fence].items[f]].spot;
      if (wf_reaches(
              &q->layout.order,
              q->sites.all.items[q->sites.of_effect[first].items[i]].spot,
              middle) &&
          wf_reaches(&q->layout.order, middle, second->spot))
        return true;
    }
  return false;
}

// A fence that the source has between the two, and that the code has there too
// if `placed`, and nowhere otherwise. WF_NO_EFFECT if there is none.
static int find_fence(const meeting *m, int first, int second, bool placed) {
  const wf_inquiry *q = m->q;
  for (int e = 0; e < q->effect_count; e++) {
    if (q->effects[e].kind != WF_EFFECT_FENCE ||
        !wf_reaches(&q->source.order, q->source.spots[first],
                    q->source.spots[e]) ||
        !wf_reaches(&q->source.order, q->source.spots[e],
                    q->source.spots[second]))
      continue;
    wf_fencing passed = m->flight->shape.fencing;
    wf_pass_effect(&q->source.rules, &q->effects[e], &passed);
    if (memcmp(&passed, &m->flight->shape.fencing, sizeof passed) != 0 &&
        (placed ? lies_between(q, first, e, m->site)
                : !q->sites.of_effect[e].count))
      return e;
  }
  return WF_NO_EFFECT;
}

// Whether the failed question is about something that no program can show.
static bool is_moot(const meeting *m, const wf_pair_question *question,
                    int first, int second) {
  bool acquires = question->kind == WF_OBLIGATION_ACQUIRE;
  if (question->kind == WF_OBLIGATION_ONWARD &&
      wf_stands_for_others(&m->q->effects[first]))
    return true;
  if (question->kind == WF_OBLIGATION_DMA)
    return !wf_effects_overlap(m->q, first, second, WF_LOCAL);
  return question->scope == WF_WORKGROUP &&
         (acquires ? question->second.route : question->first.route) ==
             WF_ROUTE_SCALAR &&
         !wf_workgroup_may_write(m->q, acquires ? second : first,
                                 acquires ? first : second, acquires);
}

// Why a failure is no proof of a fault, or NULL.
static const char *find_doubt(const meeting *m, const answer *failure,
                              int first, int second) {
  const wf_inquiry *q = m->q;
  if (failure->reply.soundness == WF_INCONCLUSIVE)
    return failure->reply.reason;
  if (m->flight->shape.truncated)
    return wf_format(q->arena,
                     "more than %d cache actions lie between %s and %s",
                     WF_LONGEST_RESIDUE, wf_name_effect(q, first),
                     wf_name_effect(q, second));
  if (failure->question.kind == WF_OBLIGATION_DMA &&
      wf_effects_overlap(q, first, second, WF_LOCAL) != WF_OVERLAP_CERTAIN)
    return wf_format(q->arena,
                     "it does not wait for %s, which it may or may not overlap",
                     wf_name_effect(q, first));
  return NULL;
}

// Returns whether it has broken an obligation.
static bool check_first(const meeting *m, int first,
                        wf_demand_of_pair of_path) {
  wf_inquiry *q = m->q;
  source_demands source = find_source_demands(m, first);
  int second = source.second, fence = WF_NO_EFFECT;
  bool skips = false;
  answer failure = ask_all(m, lesser(source.most, of_path));
  if (failure.reply.soundness == WF_SOUND && exceeds(source.least, of_path)) {
    failure = ask_all(m, source.least);
    fence = failure.reply.soundness == WF_SOUND
                ? WF_NO_EFFECT
                : find_fence(m, first, second, true);
    skips = true;
  }
  if (failure.reply.soundness == WF_SOUND && exceeds(source.most, of_path)) {
    fence = find_fence(m, first, second, false);
    if (fence != WF_NO_EFFECT) {
      failure = ask_all(m, source.most);
      skips = false;
    }
  }
  if (failure.reply.soundness == WF_SOUND ||
      is_moot(m, &failure.question, first, second))
    return false;
  wf_obligation_kind kind = failure.question.kind;
  int owner = wf_owner_of_pair(kind, first, second);
  const char *doubt = find_doubt(m, &failure, first, second);
  if (fence != WF_NO_EFFECT && skips)
    wf_doubt(q, kind, owner,
             "the code has a path from %s to %s that skips %s, and perhaps no "
             "lane takes it",
             wf_name_effect(q, first), wf_name_effect(q, second),
             wf_name_effect(q, fence));
  else if (fence != WF_NO_EFFECT)
    wf_doubt(q, kind, owner,
             "only some paths from %s to %s pass %s, whose place in the code "
             "was not found",
             wf_name_effect(q, first), wf_name_effect(q, second),
             wf_name_effect(q, fence));
  else if (doubt)
    wf_doubt(q, kind, owner, "%s", doubt);
  if (fence != WF_NO_EFFECT || doubt)
    return false;
  wf_open_fault *fault = wf_new_open_fault(q, kind, owner, &failure.question,
                                           sizeof failure.question);
  if (fault) {
    fault->effects[0] = first;
    fault->effects[1] = second;
    fault->question = WF_COPY(q->arena, &failure.question, 1);
    wf_find_route(m->air, m->flight, first, m->station, fault);
  }
  return true;
}

static bool is_on_side(const wf_code_site *site, wf_side_of_pair side) {
  if (site->kind == WF_EFFECT_CALL || site->kind == WF_EFFECT_RETURN)
    return true;
  return side == WF_IN_BARRIER ? site->signals
                               : site->spaces & wf_space_of_side(side);
}

void wf_check_fenced_pair(const wf_airspace *air, const wf_station *station,
                          const wf_flight *flight) {
  meeting m = {air, air->q, station, station->site, flight, 0};
  for (; m.side < WF_SIDE_COUNT; m.side++) {
    wf_demand_of_pair most = is_on_side(m.site, m.side)
                                 ? find_source_demands(&m, WF_NO_EFFECT).most
                                 : (wf_demand_of_pair){0};
    if (!most.scope || ask_all(&m, most).reply.soundness == WF_SOUND)
      continue;
    wf_demand_of_pair of_path = demand_of_path(&m);
    // Where the obligation is the second end's, one first end is enough, and
    // the nearest shows it best.
    int nearest = wf_next_bit(flight->firsts, 0);
    WF_EACH_BIT (first, flight->firsts)
      nearest = first < m.site->effects.items[0] ? first : nearest;
    bool broken = check_first(&m, nearest, of_path);
    WF_EACH_BIT (first, flight->firsts)
      if (first != nearest && (!broken || most.kind == WF_OBLIGATION_ACQUIRE))
        broken = check_first(&m, first, of_path);
  }
}
