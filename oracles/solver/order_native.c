// The native solver for problems of order. It keeps the transitive closure as a
// row of bits for each point, and sweeps the open clauses: when one side of a
// clause is refuted, the other is added. At a fixed point it branches. The
// clauses are propagated once, and each goal starts from that state.
#include "solver/order.h"

#include <string.h>

enum { BRANCH_LIMIT = 20000, MEMORY_LIMIT = 64 << 20 };

typedef struct state {
  uint64_t *after; // bit b of row a: a < b
  wf_clause *open;
  int open_count;
  struct state *child; // storage for the next level of the search
} state;

typedef struct search {
  wf_arena *arena;
  const wf_order_problem *problem;
  int points, words, clause_room;
  int branches;
  size_t memory;
  bool gave_up;
  const state *solved;
} search;

static inline bool precedes(const search *s, const state *at, int a, int b) {
  return at->after[a * s->words + (b >> 6)] >> (b & 63) & 1;
}

static bool add_edge(const search *s, state *at, int a, int b) {
  if (a == b || precedes(s, at, b, a))
    return false;
  if (precedes(s, at, a, b))
    return true;
  uint64_t *rows = at->after;
  int points = s->points, words = s->words;
  if (words == 1) {
    uint64_t gained = rows[b] | (uint64_t)1 << b;
    for (int p = 0; p < points; p++)
      rows[p] |= gained & -(rows[p] >> a & 1);
    rows[a] |= gained;
    return true;
  }
  for (int p = 0; p < points; p++) {
    if (p != a && !precedes(s, at, p, a))
      continue;
    for (int w = 0; w < words; w++)
      rows[p * words + w] |= rows[b * words + w];
    rows[p * words + (b >> 6)] |= (uint64_t)1 << (b & 63);
  }
  return true;
}

static bool add_clauses(const search *s, state *at, const wf_clauses *clauses,
                        wf_range range) {
  for (int i = range.first; i < range.end; i++) {
    wf_clause clause = clauses->items[i];
    if (clause.a != clause.b)
      at->open[at->open_count++] = clause;
    else if (!add_edge(s, at, clause.c, clause.d))
      return false;
  }
  return true;
}

static bool propagate(const search *s, state *at) {
  for (bool changed = true; changed;) {
    changed = false;
    int kept = 0;
    for (int i = 0; i < at->open_count; i++) {
      wf_clause c = at->open[i];
      if (precedes(s, at, c.b, c.a) || precedes(s, at, c.c, c.d))
        continue;
      bool premise = precedes(s, at, c.a, c.b);
      if (!premise && c.c != c.d && !precedes(s, at, c.d, c.c)) {
        at->open[kept++] = c;
        continue;
      }
      if (!(premise ? add_edge(s, at, c.c, c.d) : add_edge(s, at, c.b, c.a)))
        return false;
      changed = true;
    }
    at->open_count = kept;
  }
  return true;
}

static state *new_state(search *s) {
  state *fresh = WF_NEW(s->arena, state, 1);
  fresh->after = WF_NEW(s->arena, uint64_t, s->points * s->words);
  fresh->open = WF_NEW(s->arena, wf_clause, s->clause_room);
  s->memory += (size_t)(s->points * s->words) * sizeof *fresh->after +
               (size_t)s->clause_room * sizeof *fresh->open;
  return fresh;
}

// NULL once the search has given up.
static state *branch_from(search *s, state *at) {
  s->gave_up |= ++s->branches > BRANCH_LIMIT || s->memory > MEMORY_LIMIT;
  if (s->gave_up)
    return NULL;
  if (!at->child)
    at->child = new_state(s);
  state *child = at->child;
  memcpy(child->after, at->after,
         (size_t)(s->points * s->words) * sizeof *at->after);
  memcpy(child->open, at->open, (size_t)at->open_count * sizeof *at->open);
  child->open_count = at->open_count;
  return child;
}

static bool close_clauses(search *s, state *at) {
  while (propagate(s, at)) {
    if (at->open_count == 0) {
      s->solved = at;
      return true;
    }
    wf_clause clause = at->open[0];
    state *child = branch_from(s, at);
    if (!child)
      return false;
    if (add_edge(s, child, clause.a, clause.b) && close_clauses(s, child))
      return true;
    if (!add_edge(s, at, clause.b, clause.a))
      return false;
  }
  return false;
}

static bool add_option(const search *s, state *at, int index) {
  const wf_order_problem *problem = s->problem;
  int option = problem->goals->options.items[index];
  return add_clauses(s, at, &problem->option_clauses,
                     problem->options.items[option]);
}

// Meets the demands that have several options; the others are already added.
static bool choose_options(search *s, state *at, wf_range demands) {
  const wf_range *all = s->problem->goals->demands.items;
  while (demands.first < demands.end &&
         all[demands.first].end - all[demands.first].first == 1)
    demands.first++;
  if (demands.first == demands.end)
    return close_clauses(s, at);
  if (!propagate(s, at))
    return false;
  wf_range demand = all[demands.first++];
  for (int o = demand.first; o < demand.end; o++) {
    state *child = branch_from(s, at);
    if (child && add_option(s, child, o) && choose_options(s, child, demands))
      return true;
  }
  return false;
}

static bool reach_goal(search *s, state *base, wf_range demands) {
  s->branches = 0;
  state *at = branch_from(s, base);
  if (!at)
    return false;
  for (int d = demands.first; d < demands.end; d++) {
    wf_range demand = s->problem->goals->demands.items[d];
    if (demand.end - demand.first == 1 && !add_option(s, at, demand.first))
      return false;
  }
  return choose_options(s, at, demands);
}

// A point with more successors comes first, which extends the closure.
static int *rank_points(const search *s) {
  int *successors = WF_NEW(s->arena, int, s->points);
  int *next = WF_NEW(s->arena, int, s->points + 1);
  for (int p = 0; p < s->points; p++) {
    for (int w = 0; w < s->words; w++)
      successors[p] += __builtin_popcountll(s->solved->after[p * s->words + w]);
    next[s->points - successors[p]]++;
  }
  for (int i = 0; i < s->points; i++)
    next[i + 1] += next[i];
  int *rank = WF_NEW(s->arena, int, s->points);
  for (int p = 0; p < s->points; p++)
    rank[p] = next[s->points - 1 - successors[p]]++;
  return rank;
}

wf_answer wf_solve_order_natively(wf_arena *arena,
                                  const wf_order_problem *problem,
                                  wf_order *order) {
  // No option appears twice in a goal, so this is room for any goal.
  search s = {.arena = arena,
              .problem = problem,
              .points = problem->points,
              .words = (problem->points + 63) / 64,
              .clause_room =
                  problem->clauses.count + problem->option_clauses.count};
  state *base = new_state(&s);
  if (!add_clauses(&s, base, &problem->clauses,
                   (wf_range){0, problem->clauses.count}) ||
      !propagate(&s, base))
    return WF_UNSATISFIABLE;
  for (int goal = problem->asked.first; goal < problem->asked.end; goal++) {
    if (reach_goal(&s, base, problem->goals->goals.items[goal])) {
      *order = (wf_order){goal, rank_points(&s)};
      return WF_SATISFIABLE;
    }
    if (s.gave_up)
      return WF_UNKNOWN;
  }
  return WF_UNSATISFIABLE;
}
