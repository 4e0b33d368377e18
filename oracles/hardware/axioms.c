// The axioms of the hardware model, as docs/models.md states them. Each
// is a function of the same name, which adds its clauses: `before` for a < b,
// and `implies` for a < b => c < d.
//
// S(e) is the start of an event's instruction, I(e) its issue, A(e) its arrival
// at the CU's cache, and T(a, k) an access's point at level k. m is the lowest
// level that two threads share.
#include "hardware/axioms.h"

typedef wf_encoding model;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared here
#define FOR_EVENTS(e) for (int e = 0; e < m->events->events.count; e++)
#define FOR_ACCESSES(a)                                                        \
  for (int a##_place = 0, a = 0; a##_place < m->points.live.count &&           \
                                 (a = m->points.live.items[a##_place], true);  \
       a##_place++)
// NOLINTEND(bugprone-macro-parentheses)

static const wf_event *event(const model *m, int e) {
  return &m->events->events.items[e];
}
static const wf_cell_access *access(const model *m, int a) {
  return &m->events->accesses.items[a];
}
static const wf_event *event_of(const model *m, int a) {
  return event(m, access(m, a)->event);
}
static const wf_event_points *points(const model *m, int e) {
  return &m->points.events[e];
}
static int S(const model *m, int e) {
  return points(m, e)->start;
}
static int I(const model *m, int e) {
  return points(m, e)->issue;
}
static int A(const model *m, int e) {
  return points(m, e)->arrival;
}
static int T(const model *m, int a, int k) {
  return m->points.accesses[a].at[k];
}
static int shared(const model *m, const wf_event *a, const wf_event *b) {
  return wf_shared_level(m->placement, a->thread, b->thread);
}
static bool assumes(const model *m, wf_assumption assumption) {
  return wf_machine_assumes(m->machine, assumption);
}
static bool is_global_read(const model *m, int a) {
  return !access(m, a)->lds && !access(m, a)->writes;
}
static bool is_global_write(const model *m, int a) {
  return !access(m, a)->lds && access(m, a)->writes;
}
// Another instruction's access to the same cell.
static bool are_rivals(const model *m, int a, int b) {
  return access(m, a)->cell == access(m, b)->cell &&
         access(m, a)->event != access(m, b)->event;
}

static void add(model *m, wf_clauses *clauses, int a, int b, int c, int d) {
  *WF_PUSH(m->arena, clauses) =
      (wf_clause){(int16_t)a, (int16_t)b, (int16_t)c, (int16_t)d};
}
// One point is simultaneous with itself, so it needs no clause.
static void before(model *m, int a, int b) {
  if (a != b)
    add(m, &m->problem.clauses, 0, 0, a, b);
}
static void implies(model *m, int a, int b, int c, int d) {
  if (a != b && (a != c || b != d))
    add(m, &m->problem.clauses, a, b, c, d);
}

// A wave issues its instructions in order, and the words and lanes of one in
// any order.
static void issue(model *m) {
  FOR_EVENTS(e) {
    before(m, S(m, e), I(m, e));
    if (event(m, e)->next != WF_NO_EVENT)
      before(m, I(m, e), S(m, event(m, e)->next));
  }
}

// A wave's vector instructions reach the CU's cache in order, after their
// issue.
static void arrival(model *m) {
  int last = WF_NO_EVENT, previous = WF_NO_EVENT; // as first events
  FOR_EVENTS(e) {
    if (A(m, e) == I(m, e))
      continue;
    before(m, I(m, e), A(m, e));
    if (event(m, e)->first != last)
      previous = last;
    last = event(m, e)->first;
    for (int p = previous; p != WF_NO_EVENT && event(m, p)->first == previous &&
                           event(m, p)->thread == event(m, e)->thread;
         p++)
      if (A(m, p) != I(m, p))
        before(m, A(m, p), A(m, e));
  }
}

// A write moves towards the root one level at a time.
static void store(model *m) {
  FOR_ACCESSES(w) {
    for (int k = 0; is_global_write(m, w) && k < m->machine->root; k++)
      before(m, T(m, w, k), T(m, w, k + 1));
  }
}

// A read passes the levels that it bypasses in order. Its later points are
// free: one in the past is a stale hit, and one in the future is a miss.
static void load(model *m) {
  FOR_ACCESSES(r) {
    for (int k = 0; is_global_read(m, r) && k < event_of(m, r)->level; k++)
      before(m, T(m, r, k), T(m, r, k + 1));
  }
}

// Beyond the level that performs it, an atomic's read comes before its write.
static void atomic(model *m) {
  FOR_ACCESSES(w) {
    const wf_event *x = event_of(m, w);
    if (x->kind == WF_EVENT_ATOMIC && is_global_write(m, w))
      for (int k = x->level + 1; k <= m->machine->root; k++)
        before(m, T(m, x->read, k), T(m, w, k));
  }
}

// A write-back pushes ahead of it every write that it finds on its way. It does
// not hold back later ones. Without A2 it finds a write that is short of L2
// only if that has been waited for.
static void writeback(model *m) {
  FOR_EVENTS(b) {
    const int *at = points(m, b)->at;
    if (event(m, b)->action.writes_back_to)
      before(m, A(m, b), at[0]);
    for (int k = 0; k < event(m, b)->action.writes_back_to; k++) {
      before(m, at[k], at[k + 1]);
      FOR_ACCESSES(w) {
        const wf_event *write = event_of(m, w);
        if (!is_global_write(m, w) || k < shared(m, write, event(m, b)))
          continue;
        if (assumes(m, WF_ASSUME_WRITEBACK_COVERS_STORES) ||
            k >= m->machine->l2_level || write->done == b)
          implies(m, T(m, w, k), at[k], T(m, w, k + 1), at[k + 1]);
        else if (write->done != WF_NO_EVENT)
          implies(m, S(m, write->done), I(m, b), T(m, w, k + 1), at[k + 1]);
      }
    }
  }
}

// A write-back starts when its wave's earlier reads are finished.
static void writeback_order(model *m) {
  FOR_EVENTS(b) {
    if (!event(m, b)->action.writes_back_to ||
        !assumes(m, WF_ASSUME_WRITEBACK_FOLLOWS_READS))
      continue;
    for (int e = b - 1; e >= 0 && event(m, e)->thread == event(m, b)->thread;
         e--)
      for (int f = 0; event(m, e)->read >= 0 && f < points(m, e)->finish_count;
           f++)
        before(m, points(m, e)->finish[f], points(m, b)->at[0]);
  }
}

// What a read finds in a level after an invalidate was fetched after it too.
// Without A9, an invalidate of L2 acts at some time V(i) after its arrival. On
// the nearer levels it acts on arrival too, as a narrower one would.
static void invalidate(model *m) {
  FOR_EVENTS(i) {
    const wf_event *inv = event(m, i);
    int V = points(m, i)->invalidation;
    if (inv->action.invalidates)
      before(m, A(m, i), V);
    for (int k = 0; inv->action.invalidates >> k; k++) {
      if (!(inv->action.invalidates >> k & 1))
        continue;
      FOR_ACCESSES(r) {
        const wf_event *read = event_of(m, r);
        if (is_global_read(m, r) && k >= read->level &&
            k >= shared(m, inv, read) &&
            (k > 0 || inv->scalar == read->scalar)) {
          implies(m, V, T(m, r, k), V, T(m, r, k + 1));
          if (V != A(m, i) && k < m->machine->l2_level)
            implies(m, A(m, i), T(m, r, k), A(m, i), T(m, r, k + 1));
        }
      }
    }
  }
}

// Whether the read b, behind a at level k, need not follow it to the next.
static bool may_pass(const model *m, int a, int b, int k) {
  if (access(m, b)->writes)
    return false;
  bool hits = k >= event_of(m, b)->level;
  if (!access(m, a)->writes)
    return hits && k < event_of(m, a)->level &&
           !assumes(m, WF_ASSUME_BYPASS_REFRESHES);
  if (k < m->machine->l2_level &&
      event_of(m, a)->thread != event_of(m, b)->thread &&
      assumes(m, WF_ASSUME_PENDING_STORES_UNSEEN))
    return false;
  bool has_data =
      event_of(m, a)->kind != WF_EVENT_ATOMIC || k >= event_of(m, a)->level;
  return has_data && (hits || !assumes(m, WF_ASSUME_BYPASS_NO_FORWARDING));
}

// Accesses to one address keep their order from level to level, unless a read
// takes a write's data on the way.
static void fifo(model *m) {
  FOR_ACCESSES(a) FOR_ACCESSES(b) {
    if (access(m, a)->lds || !are_rivals(m, a, b))
      continue;
    for (int k = wf_meeting_level(m->events, m->placement, a, b);
         k < m->machine->root; k++)
      if (!may_pass(m, a, b, k))
        implies(m, T(m, a, k), T(m, b, k), T(m, a, k + 1), T(m, b, k + 1));
  }
}

// Whether the access goes on from level k, whatever that level holds.
static bool travels(const model *m, int a, int k) {
  return !access(m, a)->lds && !event_of(m, a)->scalar &&
         (access(m, a)->writes || k < event_of(m, a)->level);
}

// The accesses of one CU keep their order as far as L2, whatever their address.
static void cu_order(model *m) {
  if (!assumes(m, WF_ASSUME_CU_REQUESTS_IN_ORDER))
    return;
  FOR_ACCESSES(a) FOR_ACCESSES(b) {
    if (shared(m, event_of(m, a), event_of(m, b)) > 0)
      continue;
    for (int k = 0; k < m->machine->l2_level; k++)
      if (travels(m, a, k) && travels(m, b, k))
        implies(m, T(m, a, k), T(m, b, k), T(m, a, k + 1), T(m, b, k + 1));
  }
}

// Within an instruction, only one lane's accesses to one cell have an order.
static bool is_earlier_in_wave(const model *m, int a, int b) {
  const wf_event *first = event_of(m, a), *second = event_of(m, b);
  return first < second && first->thread == second->thread &&
         (first->first != second->first ||
          (first->lane == second->lane && are_rivals(m, a, b)));
}

static bool is_of_dma(const model *m, int a) {
  return event_of(m, a)->kind == WF_EVENT_DMA;
}

// LDS acts on a wave's ds instructions in order, and on its flat ones; between
// the two kinds, only for one address.
static void lds(model *m) {
  FOR_ACCESSES(b) {
    if (!event_of(m, b)->lds)
      continue;
    before(m, I(m, access(m, b)->event), T(m, b, 0));
    FOR_ACCESSES(a) {
      if (event_of(m, a)->lds && is_earlier_in_wave(m, a, b) &&
          (event_of(m, a)->flat == event_of(m, b)->flat || are_rivals(m, a, b)))
        before(m, T(m, a, 0), T(m, b, 0));
    }
  }
}

// Flat accesses to LDS and later DMAs are in that order too.
static void lds_order(model *m) {
  if (!assumes(m, WF_ASSUME_LDS_IN_ORDER))
    return;
  FOR_ACCESSES(a) FOR_ACCESSES(b) {
    if (event_of(m, a)->lds && access(m, b)->lds && is_earlier_in_wave(m, a, b))
      before(m, T(m, a, 0), T(m, b, 0));
  }
}

// A DMA writes once its read is complete. It stands outside the order of `lds`,
// and a write to global memory outside that of `arrival`.
static void dma(model *m) {
  FOR_ACCESSES(w) {
    const wf_event *d = event_of(m, w);
    if (d->kind != WF_EVENT_DMA || w != d->write)
      continue;
    if (access(m, d->read)->lds) {
      before(m, A(m, access(m, w)->event), T(m, d->read, 0));
      before(m, T(m, d->read, 0), T(m, w, 0));
    }
    for (int k = d->level; access(m, w)->lds && k <= m->machine->root; k++)
      before(m, T(m, d->read, k), T(m, w, 0));
  }
}

// A wave's DMAs of one direction and one counter write in order.
static void dma_order(model *m) {
  FOR_ACCESSES(b) {
    if (!is_of_dma(m, b) || !access(m, b)->writes ||
        !assumes(m, WF_ASSUME_DMA_IN_ORDER))
      continue;
    FOR_ACCESSES(a) {
      if (is_of_dma(m, a) && access(m, a)->writes &&
          access(m, a)->lds == access(m, b)->lds &&
          event_of(m, a)->counter == event_of(m, b)->counter &&
          is_earlier_in_wave(m, a, b))
        before(m, T(m, a, 0), T(m, b, 0));
    }
  }
}

// An event is finished before anything issues after the wait that completes it.
static void wait(model *m) {
  FOR_EVENTS(e) {
    int done = event(m, e)->done;
    for (int f = 0; done != WF_NO_EVENT && f < points(m, e)->finish_count; f++)
      before(m, points(m, e)->finish[f], S(m, done));
  }
}

// A wave's Nth leave of a barrier follows every Nth signal of it.
static void barrier(model *m) {
  FOR_EVENTS(s) {
    if (event(m, s)->kind != WF_EVENT_SIGNAL)
      continue;
    FOR_EVENTS(l) {
      if (wf_awaits_signal(event(m, l), event(m, s)))
        before(m, I(m, s), I(m, l));
    }
  }
}

// A global access or a write-back of the vector unit.
static bool leaves_cu(const wf_event *e) {
  if (e->kind == WF_EVENT_CACHE)
    return e->action.writes_back_to > 0;
  return (e->read >= 0 || e->write >= 0) && !e->scalar && !e->lds;
}

// Whoever waits for a vector access also waits for those that other waves of
// its CU issued before it.
static void cu_completion(model *m) {
  FOR_EVENTS(b) {
    const wf_event *awaited = event(m, b);
    if (!assumes(m, WF_ASSUME_CU_COMPLETION) || awaited->done == WF_NO_EVENT ||
        !leaves_cu(awaited))
      continue;
    FOR_EVENTS(a) {
      if (event(m, a)->thread == awaited->thread ||
          shared(m, event(m, a), awaited) > 0 || !leaves_cu(event(m, a)))
        continue;
      for (int f = 0; f < points(m, a)->finish_count; f++)
        implies(m, I(m, a), I(m, b), points(m, a)->finish[f],
                S(m, awaited->done));
    }
  }
}

// a ~> b: a comes first where the two meet. With a `premise` p, p ~> q is the
// condition; it is -1 for none.
static void claim_first(model *m, int p, int q, int a, int b) {
  int k = wf_meeting_level(m->events, m->placement, a, b);
  int j = p < 0 ? 0 : wf_meeting_level(m->events, m->placement, p, q);
  add(m, &m->problem.option_clauses, p < 0 ? 0 : T(m, p, j),
      p < 0 ? 0 : T(m, q, j), T(m, a, k), T(m, b, k));
}

// w ~> r. In a relaxed placement the two may meet nearer, where the axioms only
// add clauses. By `fifo` they then keep their order up to the farthest level,
// as every other pair in a claim does, unless the read takes the data on the
// way. If it can, all that is sure is that w gets so far before r is finished.
static void claim_source(model *m, int w, int r) {
  int farthest = wf_meeting_level(m->events, m->placement, w, r);
  int k = wf_meeting_level(m->events, wf_nearest(m->placement), w, r);
  while (k < farthest && !may_pass(m, w, r, k))
    k++;
  m->loose |= k < farthest;
  if (k == farthest)
    claim_first(m, -1, -1, w, r);
  else if (event_of(m, r)->done != WF_NO_EVENT)
    add(m, &m->problem.option_clauses, 0, 0, T(m, w, k),
        S(m, event_of(m, r)->done));
}

static void encode_claim(model *m, wf_claim claim) {
  int r = claim.read, w = claim.write;
  if (claim.kind == WF_CLAIM_OVERTAKES) {
    const wf_event_points *earlier = points(m, access(m, w)->event);
    add(m, &m->problem.option_clauses, 0, 0, I(m, access(m, r)->event),
        earlier->finish[earlier->finish_count - 1]);
    return;
  }
  if (claim.kind == WF_CLAIM_MISSES) {
    add(m, &m->problem.option_clauses, 0, 0, T(m, w, event_of(m, w)->level),
        I(m, access(m, r)->event));
    for (int b = access(m, w)->event;
         b < m->events->events.count &&
         event(m, b)->thread == event_of(m, w)->thread &&
         event(m, b)->kind != WF_EVENT_LEAVE;
         b++)
      if (event(m, b)->action.writes_back_to && event(m, b)->step >= 0)
        add(m, &m->problem.option_clauses, 0, 0,
            points(m, b)->at[event(m, b)->action.writes_back_to],
            I(m, access(m, r)->event));
    claim_first(m, -1, -1, r, w);
    return;
  }
  if (r >= 0 && w >= 0)
    claim_source(m, w, r);
  FOR_ACCESSES(v) {
    if (!access(m, v)->writes || v == w || !are_rivals(m, v, r >= 0 ? r : w))
      continue;
    if (w < 0)
      claim_first(m, -1, -1, r, v);
    else
      claim_first(m, r >= 0 ? v : -1, r, v, w);
  }
}

// A read returns the last of the writes that come before it, and a cell ends
// with its last write.
static void outcome(model *m) {
  for (int i = 0; i < m->questions->claims.count; i++) {
    int first = m->problem.option_clauses.count;
    encode_claim(m, m->questions->claims.items[i]);
    m->problem.options.items[i] =
        (wf_range){first, m->problem.option_clauses.count};
  }
}

static const struct {
  const char *name;
  void (*encode)(model *m);
  bool placed; // depends on the placement
} axioms[WF_AXIOM_COUNT] = {
    [WF_AXIOM_ISSUE] = {"issue", issue, false},
    [WF_AXIOM_ARRIVAL] = {"arrival", arrival, false},
    [WF_AXIOM_STORE] = {"store", store, false},
    [WF_AXIOM_LOAD] = {"load", load, false},
    [WF_AXIOM_ATOMIC] = {"atomic", atomic, false},
    [WF_AXIOM_WRITEBACK] = {"write-back", writeback, true},
    [WF_AXIOM_WRITEBACK_ORDER] = {"write-back-order", writeback_order, false},
    [WF_AXIOM_INVALIDATE] = {"invalidate", invalidate, true},
    [WF_AXIOM_FIFO] = {"fifo", fifo, true},
    [WF_AXIOM_CU_ORDER] = {"cu-order", cu_order, true},
    [WF_AXIOM_LDS] = {"lds", lds, false},
    [WF_AXIOM_LDS_ORDER] = {"lds-order", lds_order, false},
    [WF_AXIOM_DMA] = {"dma", dma, false},
    [WF_AXIOM_DMA_ORDER] = {"dma-order", dma_order, false},
    [WF_AXIOM_WAIT] = {"wait", wait, false},
    [WF_AXIOM_BARRIER] = {"barrier", barrier, false},
    [WF_AXIOM_CU_COMPLETION] = {"cu-completion", cu_completion, true},
    [WF_AXIOM_OUTCOME] = {"outcome", outcome, true},
};

const char *wf_axiom_name(wf_axiom axiom) {
  return axioms[axiom].name;
}

static void encode_axioms(model *m, bool placed) {
  for (int i = 0; i < WF_AXIOM_COUNT; i++)
    if (axioms[i].placed == placed && !(m->machine->dropped_axioms >> i & 1))
      axioms[i].encode(m);
}

bool wf_encode(wf_arena *arena, const wf_traced_launch *subject,
               const wf_events *events, const wf_questions *questions,
               wf_encoding *encoding) {
  *encoding = (wf_encoding){
      .arena = arena,
      .machine = &subject->machine,
      .events = events,
      .questions = questions,

      .points = wf_assign_points(arena, subject, events, questions)};
  if (encoding->points.count > WF_MAX_POINTS)
    return false;
  int claims = questions->claims.count;
  encoding->problem = (wf_order_problem){
      .points = encoding->points.count,
      .options = {WF_NEW(arena, wf_range, claims), claims, claims},
      .goals = &questions->goals,
      .asked = {0, questions->questions.count}};
  encode_axioms(encoding, false);
  encoding->unplaced_clauses = encoding->problem.clauses.count;
  return true;
}

void wf_encode_placement(wf_encoding *encoding, wf_placement placement) {
  encoding->placement = placement;
  encoding->loose = false;
  encoding->problem.clauses.count = encoding->unplaced_clauses;
  encoding->problem.option_clauses.count = 0;
  encode_axioms(encoding, true);
}
