// Listing the spellings of an end, and applying one.
#include "generate/spelling.h"

enum { SHARED_FENCE = 2 };
enum { NO_HINT, VOLATILE, NONTEMPORAL, HINT_COUNT };
enum { READS = 1, WRITES = 2, ON_ONE_LOCATION = 4, MOST_DEPARTURES = 8 };

static const struct carrier {
  wf_operation operation; // WF_LOAD keeps the end's own load or store
  wf_rmw rmw;
  bool silent, inert;
  unsigned roles;
  int departures;
} carriers[] = {
    {WF_LOAD, 0, false, false, READS | WRITES, 0},
    {WF_BARRIER, 0, false, false, READS | WRITES, 0},
    {WF_DMA, 0, false, false, READS | WRITES, 0},
    {WF_ATOMICRMW, WF_RMW_XCHG, false, false, READS | WRITES, 0},
    {WF_ATOMICRMW, WF_RMW_ADD, true, false, READS | WRITES, 0},
    {WF_CMPXCHG, 0, false, false, READS | WRITES, 0},
    {WF_CMPXCHG, 0, false, true, READS, 1},
    {WF_CMPXCHG, 0, true, false, READS | WRITES, 1},
    {WF_ATOMICRMW, WF_RMW_XCHG, true, false, READS | WRITES, 1},
    {WF_ATOMICRMW, WF_RMW_ADD, false, false, READS | WRITES, 1},
    {WF_ATOMICRMW, WF_RMW_OR, false, true, READS, 1},
    {WF_ATOMICRMW, WF_RMW_SUB, false, false, WRITES | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_OR, false, false, WRITES | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_XOR, false, false, WRITES | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_MAX, false, false, WRITES | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_UMAX, false, false, WRITES | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_AND, false, false, READS | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_MIN, false, false, READS | ON_ONE_LOCATION, 1},
    {WF_ATOMICRMW, WF_RMW_UMIN, false, false, READS | ON_ONE_LOCATION, 1},
};

static const uint8_t orderings[] = {WF_PLAIN,   WF_UNORDERED, WF_MONOTONIC,
                                    WF_ACQUIRE, WF_ACQ_REL,   WF_SEQ_CST};
static const uint8_t scopes[] = {0, WF_CLUSTER, WF_AGENT, WF_SYSTEM};

static uint8_t take(int *number, int radix) {
  return (uint8_t)wf_take_digit(number, radix);
}

// False once `number` is past the last spelling.
static bool decode(int number, wf_generate_spelling *spelling) {
  spelling->carrier = take(&number, WF_COUNT(carriers));
  spelling->other_space = take(&number, 2);
  spelling->fenced = take(&number, SHARED_FENCE + 1);
  spelling->ordering = orderings[take(&number, WF_COUNT(orderings))];
  spelling->pointer = take(&number, WF_POINTER_COUNT);
  spelling->one_as = take(&number, 2);
  spelling->tagged = take(&number, 2);
  spelling->scope = scopes[take(&number, WF_COUNT(scopes))];
  spelling->hint = take(&number, HINT_COUNT);
  const struct carrier *carrier = &carriers[spelling->carrier];
  // After a silent update, a fence must wait on the counter of stores.
  bool usual_fence =
      !spelling->carrier || (carrier->silent && !carrier->departures);
  // A tag changes most at the wider scopes, so the two together count once.
  spelling->departures =
      (uint8_t)(carrier->departures + (spelling->fenced && !usual_fence) +
                !!spelling->ordering + !!spelling->pointer + spelling->one_as +
                (spelling->tagged || spelling->scope) + !!spelling->hint);
  return number == 0;
}

// Leaves out what no end could take, and the products that exercise no rule of
// their own: a fence is lowered without regard to the access beside it.
static bool is_listed(wf_generate_spelling spelling) {
  const struct carrier *carrier = &carriers[spelling.carrier];
  if (carrier->operation == WF_BARRIER)
    return spelling.fenced != 1 && !spelling.pointer && !spelling.hint &&
           !spelling.one_as && !spelling.other_space;
  if (spelling.tagged && !spelling.fenced)
    return false;
  bool side_issue = spelling.hint || carrier->departures ||
                    (spelling.fenced && (spelling.carrier || spelling.pointer));
  return !side_issue || spelling.departures <= 2;
}

wf_generate_spellings wf_all_spellings(wf_arena *arena) {
  wf_generate_spellings listed = {0}, sorted = {0};
  wf_generate_spelling spelling;
  for (int number = 0; decode(number, &spelling); number++)
    if (is_listed(spelling))
      *WF_PUSH(arena, &listed) = spelling;
  for (int departures = 0; departures <= MOST_DEPARTURES; departures++)
    for (int i = 0; i < listed.count; i++)
      if (listed.items[i].departures == departures)
        *WF_PUSH(arena, &sorted) = listed.items[i];
  return sorted;
}

// One end of an edge, and what it does in its cycle.
typedef struct site {
  wf_cycle *cycle;
  int edge;
  wf_action *action, *peer; // at the two ends of the edge
  wf_action *sibling;       // the thread's other access, or NULL
  bool writes, hands_over, shares_location;
} site;

static site find_site(wf_cycle *cycle, int end) {
  assert(0 <= end && end < 2 * cycle->threads);
  int edge = end / 2, threads = cycle->threads;
  wf_edge *own = &cycle->edges[edge];
  wf_edge *previous = &cycle->edges[(edge + threads - 1) % threads];
  site at = {cycle, edge, &own->from, &own->to, &previous->to, 0, 0, 0};
  if (end % 2) {
    at.action = &own->to;
    at.peer = &own->from;
    at.sibling =
        own->passes_on ? NULL : &cycle->edges[(edge + 1) % threads].from;
  } else if (previous->passes_on) {
    at.action = NULL;
    return at;
  }
  at.writes = at.action->operation != WF_LOAD;
  at.hands_over = at.peer->ordering == (at.writes ? WF_ACQUIRE : WF_RELEASE);
  at.shares_location =
      cycle->one_location || own->passes_on || previous->passes_on;
  return at;
}

static bool apply_space(site *at) {
  if (!wf_edge_is_local(at->cycle, at->edge) ||
      (wf_is_chain(at->cycle) && !at->hands_over) ||
      (at->shares_location && !at->cycle->one_location))
    return false;
  unsigned space = at->action->space ^ (WF_GLOBAL | WF_LOCAL);
  for (int i = 0; i < at->cycle->threads; i++)
    if (i == at->edge || at->cycle->one_location)
      at->cycle->edges[i].from.space = at->cycle->edges[i].to.space = space;
  return true;
}

static bool apply_carrier(site *at, const struct carrier *carrier) {
  wf_action *action = at->action;
  if (!(carrier->roles & (at->writes ? WRITES : READS)) ||
      (carrier->roles & ON_ONE_LOCATION && !at->cycle->one_location))
    return false;
  if (carrier->operation == WF_LOAD)
    return true;
  action->operation = carrier->operation;
  if (wf_does(carrier->operation, WF_DOES_COPY))
    return action->ordering == WF_PLAIN &&
           at->writes == (action->space == WF_LOCAL);
  if (carrier->operation == WF_BARRIER) {
    at->peer->operation = WF_BARRIER;
    action->fenced = at->peer->fenced = true;
    return at->hands_over && !at->shares_location &&
           wf_edge_is_local(at->cycle, at->edge);
  }
  action->rmw = carrier->rmw;
  action->silent = carrier->silent;
  action->inert = carrier->inert;
  if (action->ordering == WF_PLAIN)
    action->ordering = WF_MONOTONIC;
  return true;
}

static bool apply_ordering(site *at, wf_generate_spelling spelling) {
  wf_action *action = at->action;
  wf_ordering ordering = spelling.ordering == WF_ACQUIRE && at->writes
                             ? WF_RELEASE
                             : spelling.ordering;
  bool carries_data = wf_is_chain(at->cycle) && !at->hands_over;
  if (spelling.ordering) {
    if (ordering <= action->ordering ||
        wf_does(action->operation, WF_DOES_COPY) ||
        (carries_data && ordering > WF_MONOTONIC))
      return false;
    action->ordering = ordering;
  }
  if (spelling.fenced) {
    if (action->ordering <= WF_MONOTONIC || at->cycle->one_location ||
        !at->sibling)
      return false;
    action->fenced = true;
  }
  return action->ordering != WF_ACQ_REL || action->fenced ||
         !wf_is_load_or_store(action->operation);
}

static bool share_fence(site *at) {
  if (!at->hands_over || !at->writes || at->sibling->ordering != WF_ACQUIRE ||
      at->action->ordering == WF_ACQ_REL)
    return false;
  if (at->action->ordering != WF_SEQ_CST)
    at->action->ordering = WF_ACQ_REL;
  at->sibling->ordering = at->action->ordering;
  return true;
}

static bool apply_reach(site *at, wf_generate_spelling spelling) {
  wf_action *action = at->action;
  const wf_cycle *cycle = at->cycle;
  unsigned data_space = cycle->edges[cycle->threads - 1].from.space;
  action->one_as = spelling.one_as;
  action->tag = spelling.tagged ? data_space : 0;
  action->scope = spelling.scope;
  if ((spelling.one_as || spelling.scope) && action->ordering == WF_PLAIN)
    return false;
  for (int i = 0; i < cycle->threads; i++)
    if ((spelling.one_as || (spelling.tagged && !at->hands_over)) &&
        (i == at->edge || !at->hands_over) &&
        cycle->edges[i].from.space != data_space)
      return false;
  if (spelling.fenced == SHARED_FENCE &&
      (!share_fence(at) ||
       (spelling.one_as && at->sibling->space != data_space)))
    return false;
  // In a total order too, the thread's one fence stands for both its accesses.
  if (action->fenced && (!at->hands_over || spelling.fenced == SHARED_FENCE)) {
    at->sibling->fenced = true;
    at->sibling->one_as = action->one_as;
    at->sibling->tag = action->tag;
    at->sibling->scope = action->scope;
  }
  // Farther placements bring the wider scopes, but for what a workgroup keeps
  // to itself.
  bool local = wf_edge_is_local(cycle, at->edge);
  if (spelling.scope == WF_CLUSTER)
    return at->edge < cycle->threads - 1
               ? cycle->edges[at->edge].distance <= WF_SAME_AGENT
               : local;
  return !spelling.scope ||
         (local && (data_space == WF_LOCAL || action->space == WF_LOCAL));
}

bool wf_respell(wf_cycle *cycle, int end, wf_generate_spelling spelling,
                const wf_target *target) {
  site at = find_site(cycle, end);
  if (!at.action || (spelling.other_space && !apply_space(&at)) ||
      !apply_carrier(&at, &carriers[spelling.carrier]) ||
      !apply_ordering(&at, spelling) || !apply_reach(&at, spelling))
    return false;
  if (spelling.hint == NONTEMPORAL &&
      !wf_takes(at.action->operation, WF_TAKES_NONTEMPORAL))
    return false;
  at.action->pointer = spelling.pointer;
  at.action->is_volatile |= spelling.hint == VOLATILE;
  at.action->nontemporal = spelling.hint == NONTEMPORAL;
  return wf_target_takes(target, at.action);
}
