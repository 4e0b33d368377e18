// The memory model of LLVM IR for AMDGPU, after the LangRef's "Memory Model for
// Concurrent Operations" and AMDGPUUsage's "Memory Scopes". seq_cst is C++20's,
// in the form of Lahav et al., "Repairing Sequential Consistency in C/C++11".
// docs/models.md reads beside this file.
#include "source/axioms.h"

#include "source/ground.h"
#include <string.h>

#define COMBINE(kind, ...)                                                     \
  wf_combine(WF_RELATION_##kind, (wf_relation *[]){__VA_ARGS__},               \
             WF_COUNT(((wf_relation *[]){__VA_ARGS__})))
#define OR(...) COMBINE(UNION, __VA_ARGS__)
#define AND(...) COMBINE(INTERSECTION, __VA_ARGS__)
#define MINUS(...) COMBINE(DIFFERENCE, __VA_ARGS__)
#define SEQ(...) COMBINE(SEQUENCE, __VA_ARGS__)
#define INVERSE(relation) COMBINE(INVERSE, relation)
#define PLUS(relation) COMBINE(CLOSURE, relation)
#define RANGE(relation) COMBINE(RANGE, relation)
#define MAYBE(relation) OR(relation, ground->algebra->identity)

typedef struct derived {
  const wf_ground *ground;
  const wf_source_model *model;
  wf_relation *write_pairs, *write_read_pairs; // distinct, in one cell
  wf_relation *monotonic_pairs;
  wf_relation *hb_both, *hb_global, *hb_local;
  wf_relation *hb; // between accesses to one cell, in the view of its space
  // The parts of that which order a write before a write, and before a read.
  // Without av and av(none), each is all of it.
  wf_relation *before_write, *before_read;
  wf_relation *may_see, *fr, *eco;
} derived;

// Happens-before, for data in the view's address spaces.
static wf_relation *happens_before(const wf_ground *ground, const wf_view *view,
                                   wf_relation *release_sequence,
                                   bool mixed_orders_all) {
  wf_relation *flag =
      !mixed_orders_all
          ? SEQ(view->release, release_sequence, view->acquire)
          : OR(SEQ(view->release, release_sequence, view->loose_acquire),
               SEQ(view->loose_release, release_sequence, view->acquire));
  wf_relation *sw = AND(OR(flag, view->barrier),
                        MINUS(ground->inclusive, ground->same_thread));
  return PLUS(OR(ground->sequenced, SEQ(sw, MAYBE(ground->po))));
}

static void derive_happens_before(derived *d, wf_assumptions assumptions) {
  const wf_ground *ground = d->ground;
  wf_relation *links = d->monotonic_pairs;
  if (!wf_assumes(assumptions, WF_ASSUME_NARROW_FLAG_PAIRS_FENCES))
    links = AND(links, ground->inclusive);
  // Only an RMW both ends a link and starts one.
  wf_relation *sequence = PLUS(AND(d->model->rf, links));
  bool mixed = wf_assumes(assumptions, WF_ASSUME_MIXED_ONE_AS_ORDERS_ALL);
  wf_relation *hb = d->hb_both =
      happens_before(ground, &ground->both, sequence, mixed);
  if (ground->spaces_differ) {
    d->hb_global = happens_before(ground, &ground->global, sequence, mixed);
    d->hb_local = happens_before(ground, &ground->local, sequence, mixed);
    hb = OR(SEQ(ground->global.accesses, d->hb_global),
            SEQ(ground->local.accesses, d->hb_local));
  }
  d->hb = AND(hb, ground->same_cell);
}

// From a write to each operation that makes it available in the instance of
// that operation's scope, and in the narrower ones that hold the write. A
// release that is no wider than an earlier one adds nothing to it.
static wf_relation *made_available(const wf_ground *ground, wf_relation *hb) {
  const wf_availability *sets = &ground->availability;
  wf_relation *own =
      SEQ(ground->writes,
          OR(sets->scoped, SEQ(AND(hb, ground->same_thread), sets->releases)));
  wf_relation *widens = SEQ(AND(hb, sets->within), sets->releases);
  return SEQ(own, MAYBE(PLUS(widens)));
}

// From a write to each operation that makes it visible to its own thread. What
// is visible in one instance can be passed on within each narrower one.
static wf_relation *made_visible(const wf_ground *ground, wf_relation *hb,
                                 wf_relation *available) {
  const wf_availability *sets = &ground->availability;
  wf_relation *can = OR(wf_product(ground->writes, sets->acquires),
                        SEQ(ground->same_cell, sets->scoped, ground->reads));
  wf_relation *visible = ground->algebra->nothing;
  for (int scope = WF_SYSTEM; scope >= WF_SINGLETHREAD; scope--) {
    wf_relation *wide = sets->at_least[scope];
    wf_relation *same = sets->same_instance[scope];
    wf_relation *reached =
        OR(AND(SEQ(available, wide, hb), same), SEQ(visible, AND(hb, same)));
    visible = OR(visible, AND(reached, SEQ(can, wide)));
  }
  return visible;
}

// After AMDGPUMemoryModel, "Availability and Visibility".
static void derive_location_order(derived *d) {
  const wf_ground *ground = d->ground;
  const wf_availability *sets = &ground->availability;
  d->before_write = d->before_read = d->hb;
  if (!sets->exempt)
    return;
  wf_relation *hb = ground->spaces_differ ? d->hb_global : d->hb_both;
  wf_relation *available = made_available(ground, hb);
  wf_relation *given =
      OR(SEQ(sets->exempt, d->hb), AND(d->hb, ground->same_thread));
  d->before_write = PLUS(AND(OR(given, SEQ(available, AND(hb, sets->holds))),
                             d->hb, d->write_pairs));
  d->before_read = AND(d->hb, OR(given, SEQ(made_visible(ground, hb, available),
                                            MAYBE(ground->po))));
}

// What a read may see, and when that makes it, or a final value, undefined.
static void derive_races(derived *d, wf_source_model *model) {
  const wf_ground *ground = d->ground;
  wf_relation *hb_inverse = INVERSE(d->hb);
  wf_relation *after_write =
      d->before_write == d->hb ? hb_inverse : INVERSE(d->before_write);
  wf_relation *hidden =
      SEQ(AND(d->before_write, d->write_pairs), d->before_read);
  d->may_see = MINUS(d->write_read_pairs, hidden, hb_inverse);
  wf_relation *concurrent = MINUS(d->write_pairs, d->before_write, after_write);
  wf_relation *foreign = MINUS(d->may_see, ground->inclusive);
  // It may see a write that is not inclusive with it, and is concurrent with it
  // or with another such write; or two writes that race with each other.
  model->racing = RANGE(OR(
      MINUS(foreign, d->before_read), AND(foreign, SEQ(concurrent, d->may_see)),
      AND(d->may_see, SEQ(MINUS(concurrent, ground->inclusive), d->may_see))));

  wf_relation *visible = AND(d->may_see, d->before_read);
  wf_relation *latest = MINUS(visible, SEQ(ground->earlier, visible));
  model->source =
      OR(model->rf, SEQ(latest, MINUS(ground->reads, RANGE(model->rf))));

  wf_relation *last =
      MINUS(ground->writes, RANGE(AND(after_write, d->write_pairs)));
  wf_relation *unordered =
      MINUS(d->write_pairs, AND(d->monotonic_pairs, ground->inclusive));
  model->contested = RANGE(SEQ(last, unordered, last));
}

static void derive_coherence(derived *d, wf_source_model *model) {
  const wf_ground *ground = d->ground;
  model->mo = PLUS(OR(model->co, AND(OR(d->hb, model->rf), d->write_pairs)));
  model->overwritten = RANGE(INVERSE(model->mo));
  d->fr = AND(SEQ(INVERSE(model->rf), model->mo),
              MINUS(d->monotonic_pairs, ground->algebra->identity));
  wf_relation *rf = AND(model->rf, d->monotonic_pairs);
  d->eco =
      OR(rf, SEQ(OR(AND(model->mo, d->monotonic_pairs), d->fr), MAYBE(rf)));
}

// The pairs that a view's seq_cst order must hold. An edge from fence to fence
// by happens-before alone is left out: its neighbours in a cycle absorb it.
static wf_relation *psc(const derived *d, const wf_view *view,
                        wf_relation *hb) {
  const wf_ground *ground = d->ground;
  if (!hb || RANGE(view->seq_cst) == ground->algebra->nothing)
    return ground->algebra->nothing;
  wf_relation *fences = AND(view->seq_cst, ground->fences);
  wf_relation *accesses = MINUS(view->seq_cst, fences);
  wf_relation *hop = MINUS(ground->po, ground->same_cell);
  wf_relation *from_fence = SEQ(fences, hb);
  wf_relation *to_fence = SEQ(hb, fences);
  wf_relation *by_fences = SEQ(from_fence, view->accesses, d->eco, to_fence);
  wf_relation *scb =
      OR(ground->po, SEQ(hop, hb, hop), AND(hb, ground->same_cell),
         SEQ(view->accesses, OR(AND(d->model->mo, d->monotonic_pairs), d->fr)));
  return AND(OR(SEQ(accesses, scb, OR(view->seq_cst, to_fence)),
                SEQ(OR(fences, from_fence), scb, accesses), by_fences),
             ground->inclusive);
}

// A read takes its value from a write that it may see.
static wf_relation *visibility(const derived *d) {
  return MINUS(d->model->rf, d->may_see);
}

// Only a race excuses an atomic read from having a source.
static wf_relation *definedness(const derived *d) {
  return MINUS(d->model->unsourced, d->model->racing);
}

// The writes to a cell have an order, which agrees with happens-before.
static wf_relation *modification_order(const derived *d) {
  return d->model->mo;
}

// No write comes between an RMW and the write that it reads.
static wf_relation *atomicity(const derived *d) {
  return SEQ(d->fr, OR(d->model->mo, d->fr));
}

// Happens-before never goes back in the modification order.
static wf_relation *coherence(const derived *d) {
  return OR(d->hb, SEQ(d->hb, d->eco));
}

// The words of a wide atomic are read together, and written together.
static wf_relation *no_tearing(const derived *d) {
  wf_relation *twin = d->ground->same_access, *mo = d->model->mo;
  if (RANGE(twin) == d->ground->algebra->nothing)
    return d->ground->algebra->nothing;
  wf_relation *rf = AND(d->model->rf, d->ground->inclusive);
  return OR(SEQ(rf, twin, INVERSE(d->model->rf), mo, twin),
            SEQ(mo, twin, mo, twin));
}

static wf_relation *seq_cst(const derived *d) {
  return psc(d, &d->ground->both, d->hb_both);
}

// One-as and tagged operations are in the order of a single space only.
static wf_relation *seq_cst_global(const derived *d) {
  return psc(d, &d->ground->global, d->hb_global);
}

static wf_relation *seq_cst_local(const derived *d) {
  return psc(d, &d->ground->local, d->hb_local);
}

// Load buffering is allowed, but no value is computed from itself.
static wf_relation *no_thin_air(const derived *d) {
  return SEQ(d->ground->data, d->model->source);
}

static const struct {
  const char *name;
  wf_demand demand;
  wf_relation *(*relation)(const derived *d);
} axioms[] = {
    {"visibility", WF_EMPTY, visibility},
    {"definedness", WF_EMPTY, definedness},
    {"modification-order", WF_IRREFLEXIVE, modification_order},
    {"atomicity", WF_IRREFLEXIVE, atomicity},
    {"coherence", WF_IRREFLEXIVE, coherence},
    {"no-tearing", WF_IRREFLEXIVE, no_tearing},
    {"seq-cst", WF_ACYCLIC, seq_cst},
    {"seq-cst-global", WF_ACYCLIC, seq_cst_global},
    {"seq-cst-local", WF_ACYCLIC, seq_cst_local},
    {"no-thin-air", WF_ACYCLIC, no_thin_air},
};

const char *wf_source_axiom_name(int index) {
  return index < WF_COUNT(axioms) ? axioms[index].name : NULL;
}

wf_source_model wf_path_model(const wf_launch *launch,
                              const wf_source_path *path,
                              const wf_source_options *options) {
  const wf_ground ground = wf_path_ground(launch, path, options->assumptions);
  wf_source_model model = {.algebra = ground.algebra};
  wf_relation *others = MINUS(ground.same_cell, ground.algebra->identity);
  derived d = {
      .ground = &ground,
      .model = &model,
      .write_pairs = AND(wf_product(ground.writes, ground.writes), others),
      .write_read_pairs = AND(wf_product(ground.writes, ground.reads), others),
      .monotonic_pairs = wf_product(ground.monotonic, ground.monotonic)};
  model.rf = wf_variable_relation(SEQ(d.write_read_pairs, ground.atomic));
  model.unsourced = wf_variable_relation(AND(ground.reads, ground.atomic));
  model.co = wf_variable_relation(
      AND(d.write_pairs, d.monotonic_pairs, ground.inclusive));
  derive_happens_before(&d, options->assumptions);
  derive_location_order(&d);
  derive_races(&d, &model);
  derive_coherence(&d, &model);
  for (int i = 0; i < WF_COUNT(axioms); i++) {
    if (options->dropped_axiom &&
        !strcmp(options->dropped_axiom, axioms[i].name))
      continue;
    wf_constraint axiom = {axioms[i].demand, axioms[i].relation(&d)};
    if (axiom.relation != ground.algebra->nothing)
      *WF_PUSH(path->arena, &model.axioms) = axiom;
  }
  return model;
}
