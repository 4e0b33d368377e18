// Enumerating the systematic space as short recipes, and writing the program of
// one on demand.
#include "generate/space.h"

#include "base/map.h"
#include "generate/fit.h"
#include "generate/idiom.h"
#include "generate/pair.h"
#include "generate/rewrite.h"
#include "generate/spelling.h"
#include "program/ir.h"

#include <assert.h>

enum { PAIR_OR_CYCLE, IDIOM, REWRITTEN };

// Kept small, since there are hundreds of thousands for each target.
typedef struct recipe {
  uint8_t kind;
  uint8_t threads;
  uint8_t flow; // WF_FLOW_COUNT for none
  union {
    struct {
      uint16_t skeleton, spelling, end;
    };
    struct {
      int16_t first, second; // actions; the second may be -1
      uint8_t pairing;
    };
    struct {
      uint16_t code;        // of the idiom, or the recipe that is rewritten
      uint8_t plan, member; // which idiom or rewrite
      uint8_t thread, statement, variant;
    };
  };
} recipe;

struct wf_space {
  wf_arena *arena;
  wf_target target;
  int llvm_major;
  uint64_t offered; // features
  wf_generate_spellings spellings;
  wf_actions actions;
  WF_LIST(const wf_cycle *) skeletons;
  WF_LIST(recipe) recipes;
  wf_stages stages;
};

typedef enum family {
  SINGLES = 1 << 0,
  PAIRS = 1 << 1,
  ONE_LOCATION = 1 << 2,
  MESSAGE_PASSING = 1 << 3,
  OTHER_CYCLES = 1 << 4,
  FLOWS = 1 << 5, // of all before it with that many threads
  SIMPLE = ONE_LOCATION | MESSAGE_PASSING,
} family;

enum { ANY = 99, MOST_MEMBERS = 8 };

#define DATA_REWRITES                                                          \
  &wf_to_array, &wf_to_narrow, &wf_to_wide, &wf_to_arithmetic,                 \
      &wf_to_rare_update, &wf_to_float, &wf_to_weak, &wf_to_lanes

// `least` and `most` bound the departures from the plainest spelling.
static const struct plan {
  const char *name;
  int threads;
  unsigned families;
  int least, most;
  enum { ANY_POINTER, DIRECT, INDIRECT } pointers;
  const wf_idiom *idioms[MOST_MEMBERS];
  const wf_rewrite *rewrites[MOST_MEMBERS]; // of the plain spellings
  uint64_t needs; // features that all its programs have
} plans[] = {
    {"each operation and its use", 1, SINGLES, 0, ANY, .pointers = ANY_POINTER},
    {"two threads, plain spellings", 2, SIMPLE, 0, 0, .pointers = ANY_POINTER},
    {"message passing through a relay", 3, MESSAGE_PASSING, 0, 0,
     .pointers = ANY_POINTER},
    {"two threads, other pointers", 2, SIMPLE, 1, 1, .pointers = INDIRECT},
    {"single-wave pairs, direct pointers", 1, PAIRS, 0, ANY,
     .pointers = DIRECT},
    {"plain spellings, branches and loops", 2, FLOWS, 0, 0,
     .pointers = ANY_POINTER},
    {"other cycles of two threads", 2, OTHER_CYCLES, 0, 0,
     .pointers = ANY_POINTER},
    {"two threads, one departure", 2, SIMPLE, 1, 1, .pointers = DIRECT},
    {"DMA across a fence, and runs of updates", 1,
     .idioms = {&wf_fenced_copies, &wf_update_runs}},
    {"each operation in a called function", 1, .rewrites = {&wf_to_call}},
    {"two threads in called functions", 2, .rewrites = {&wf_to_call}},
    {"two groups of copies and marks", 1,
     .idioms = {&wf_two_marks, &wf_copy_pipelines},
     .needs = WF_FEATURE_BIT(WF_FEATURE_ASYNC)},
    {"two threads, av and asynchronous copies", 2,
     .rewrites = {&wf_to_av_none, &wf_to_av, &wf_to_async, &wf_to_tensor}},
    {"spins, locks, split barriers and clusters", 2,
     .idioms = {&wf_locks, &wf_grid_barriers},
     .rewrites = {&wf_to_spin, &wf_to_split_barrier, &wf_to_named_barrier,
                  &wf_to_clusters, &wf_to_cluster_barrier}},
    {"single-wave pairs, other pointers", 1, PAIRS, 0, ANY,
     .pointers = INDIRECT},
    {"one wave, other data and lanes", 1, .idioms = {&wf_wave_counts},
     .rewrites = {DATA_REWRITES}},
    {"two threads, other data and lanes", 2, .rewrites = {DATA_REWRITES}},
    {"other cycles of three threads", 3, OTHER_CYCLES, 0, 0,
     .pointers = ANY_POINTER},
    {"a relay, one departure", 3, MESSAGE_PASSING, 1, 1,
     .pointers = ANY_POINTER},
    {"other cycles of two threads, one departure", 2, OTHER_CYCLES, 1, 1,
     .pointers = ANY_POINTER},
    {"message passing, every spelling", 2, MESSAGE_PASSING, 2, ANY,
     .pointers = ANY_POINTER},
    {"single-wave pairs, branches and loops", 1, FLOWS, 0, ANY,
     .pointers = ANY_POINTER},
    {"a relay, av, split barriers and clusters", 3,
     .rewrites = {&wf_to_av_none, &wf_to_split_barrier, &wf_to_named_barrier,
                  &wf_to_clusters, &wf_to_cluster_barrier}},
    {"three groups of copies and marks", 1, .idioms = {&wf_three_marks},
     .needs = WF_FEATURE_BIT(WF_FEATURE_ASYNC)},
    {"other cycles of three threads, one departure", 3, OTHER_CYCLES, 1, 1,
     .pointers = ANY_POINTER},
    {"two threads, branches and loops", 2, FLOWS, 1, ANY,
     .pointers = ANY_POINTER},
    {"three threads, branches and loops", 3, FLOWS, 0, ANY,
     .pointers = ANY_POINTER},
    {"cycles of four threads", 4, MESSAGE_PASSING | OTHER_CYCLES, 0, 0,
     .pointers = ANY_POINTER},
    {"four threads, branches and loops", 4, FLOWS, 0, ANY,
     .pointers = ANY_POINTER},
};

static bool takes_pointers(const struct plan *plan, bool indirect) {
  return plan->pointers != (indirect ? DIRECT : INDIRECT);
}

static family family_of(const wf_cycle *cycle) {
  const wf_edge *last = &cycle->edges[cycle->threads - 1];
  if (cycle->one_location)
    return ONE_LOCATION;
  return wf_is_chain(cycle) && last->link == WF_LINK_FROM_READ &&
                 !last->passes_on
             ? MESSAGE_PASSING
             : OTHER_CYCLES;
}

static void add_skeleton(wf_space *space, wf_cycle cycle) {
  const wf_edge *last = &cycle.edges[cycle.threads - 1];
  if (wf_target_takes(&space->target, &last->from) &&
      wf_target_takes(&space->target, &last->to))
    *WF_PUSH(space->arena, &space->skeletons) =
        WF_COPY(space->arena, &cycle, 1);
}

// A chain hands over through LDS where it can, which leaves the next thread
// with nothing in flight. Its data is global, then in LDS, then written by a
// DMA.
static void add_chains(wf_space *space, wf_cycle cycle) {
  int last = cycle.threads - 1;
  wf_edge *data = &cycle.edges[last];
  const wf_action lds = {.operation = WF_LOAD, .space = WF_LOCAL};
  for (int i = data->passes_on; i < last; i++)
    if (wf_edge_is_local(&cycle, i) && wf_target_takes(&space->target, &lds))
      cycle.edges[i].from.space = cycle.edges[i].to.space = WF_LOCAL;
  add_skeleton(space, cycle);
  if (data->passes_on || !wf_edge_is_local(&cycle, last))
    return;
  data->from.space = data->to.space = WF_LOCAL;
  add_skeleton(space, cycle);
  (data->link == WF_LINK_FROM_READ ? &data->to : &data->from)->operation =
      WF_DMA;
  add_skeleton(space, cycle);
}

static int power(int base, int exponent) {
  return exponent ? base * power(base, exponent - 1) : 1;
}

static void add_placements(wf_space *space, wf_cycle cycle) {
  for (int code = 0; code < power(WF_DISTANCE_COUNT, cycle.threads - 1);
       code++) {
    for (int i = 0; i < cycle.threads; i++)
      cycle.edges[i].distance =
          (wf_distance)(code / power(WF_DISTANCE_COUNT, i) % WF_DISTANCE_COUNT);
    (wf_is_chain(&cycle) ? add_chains : add_skeleton)(space, cycle);
  }
}

// A digit of a shape is an edge: its link, and then whether its target, a
// write, is also the source of the next.
enum { PASSING_FROM_READ = WF_LINK_COUNT, PASSING_COHERENCE, DIGIT_COUNT };

static bool decode_shape(int code, wf_cycle *cycle) {
  int threads = cycle->threads, accesses = 0;
  // Of its rotations, keep the one with the reads-from edges first.
  for (int turn = 1, turned = code; turn < threads; turn++) {
    turned = turned / DIGIT_COUNT +
             turned % DIGIT_COUNT * power(DIGIT_COUNT, threads - 1);
    if (turned < code)
      return false;
  }
  for (int i = threads - 1; i >= 0; i--, code /= DIGIT_COUNT) {
    int digit = code % DIGIT_COUNT;
    cycle->edges[i].passes_on = digit >= PASSING_FROM_READ;
    cycle->edges[i].link = (wf_link)(digit < WF_LINK_COUNT ? digit : digit - 2);
    accesses += cycle->edges[i].passes_on ? 1 : 2;
  }
  for (int i = 0; i < threads; i++)
    if (cycle->edges[i].passes_on &&
        cycle->edges[(i + 1) % threads].link != WF_LINK_READS_FROM)
      return false;
  cycle->one_location = accesses == 3;
  return true;
}

static void add_skeletons(wf_space *space, int threads) {
  for (int code = 0; code < power(DIGIT_COUNT, threads); code++) {
    wf_cycle cycle = {.threads = threads};
    if (!decode_shape(code, &cycle))
      continue;
    wf_choose_plain_actions(&cycle);
    add_placements(space, cycle);
  }
  if (threads != 2)
    return;
  // Atomicity: an update against a write, which must not be lost.
  wf_cycle cycle = {2,
                    true,
                    {{WF_LINK_READS_FROM, .passes_on = true},
                     {WF_LINK_COHERENCE, .passes_on = true}}};
  wf_choose_plain_actions(&cycle);
  cycle.edges[0].to.operation = WF_ATOMICRMW;
  cycle.edges[0].to.rmw = WF_RMW_ADD;
  add_placements(space, cycle);
  // A volatile write, which a volatile read must come to see.
  cycle.edges[1].link = WF_LINK_FROM_READ;
  cycle.edges[0].to = (wf_action){WF_LOAD, WF_GLOBAL, .is_volatile = true};
  cycle.edges[1].to = (wf_action){WF_STORE, WF_GLOBAL, .is_volatile = true};
  add_placements(space, cycle);
}

static void add_cycles(wf_space *space, const struct plan *plan, int skeleton) {
  bool has_plain = false;
  for (int i = 0; i < space->spellings.count; i++) {
    const wf_generate_spelling *spelling = &space->spellings.items[i];
    if (spelling->departures > plan->most)
      break;
    if (spelling->departures < plan->least ||
        !takes_pointers(plan, spelling->pointer))
      continue;
    for (int end = 0; end < 2 * plan->threads; end++) {
      wf_cycle cycle = *space->skeletons.items[skeleton];
      // The first spelling changes nothing, so one end of it is enough.
      if ((i == 0 && has_plain) ||
          !wf_respell(&cycle, end, *spelling, &space->target))
        continue;
      has_plain = true;
      *WF_PUSH(space->arena, &space->recipes) =
          (recipe){PAIR_OR_CYCLE,           (uint8_t)plan->threads,
                   WF_FLOW_COUNT,           .skeleton = (uint16_t)skeleton,
                   .spelling = (uint16_t)i, .end = (uint16_t)end};
    }
  }
}

static wf_pair pair_of(const wf_space *space, const recipe *entry) {
  const wf_action *actions = space->actions.items;
  return (wf_pair){&actions[entry->first],
                   entry->second < 0 ? NULL : &actions[entry->second],
                   entry->pairing};
}

static void add_pair(wf_space *space, int first, int second,
                     wf_pairing pairing) {
  recipe entry = {PAIR_OR_CYCLE,
                  1,
                  WF_FLOW_COUNT,
                  .first = (int16_t)first,
                  .second = (int16_t)second,
                  .pairing = (uint8_t)pairing};
  if (wf_pair_is_meaningful(pair_of(space, &entry)))
    *WF_PUSH(space->arena, &space->recipes) = entry;
}

static void add_pairs(wf_space *space, const struct plan *plan) {
  const wf_action *actions = space->actions.items;
  for (int a = 0; a < space->actions.count; a++) {
    if (plan->families & SINGLES)
      add_pair(space, a, -1, WF_PAIR_UNRELATED);
    for (int b = 0; plan->families & PAIRS && b < space->actions.count; b++) {
      if (!takes_pointers(plan, actions[a].pointer || actions[b].pointer))
        continue;
      for (wf_pairing pairing = 0; pairing < WF_PAIRING_COUNT; pairing++)
        add_pair(space, a, b, pairing);
    }
  }
}

// The thread that holds the varied end.
static int varied_thread(const recipe *entry) {
  return (entry->end + 1) / 2 % entry->threads;
}

static bool has_two_accesses(const wf_space *space, const recipe *entry) {
  if (entry->threads == 1)
    return entry->second >= 0 && entry->pairing != WF_PAIR_UNCONSUMED;
  int before = (varied_thread(entry) + entry->threads - 1) % entry->threads;
  return !space->skeletons.items[entry->skeleton]->edges[before].passes_on;
}

// The early stage of flows takes message passing in its plain spellings, and
// the late one all that is left.
static bool is_planned(const wf_space *space, const struct plan *plan,
                       const recipe *entry) {
  if (entry->kind != PAIR_OR_CYCLE || entry->flow != WF_FLOW_COUNT ||
      entry->threads != plan->threads)
    return false;
  if (entry->threads != 2)
    return true;
  bool early =
      !space->spellings.items[entry->spelling].departures &&
      family_of(space->skeletons.items[entry->skeleton]) == MESSAGE_PASSING;
  return early == !plan->most;
}

static void add_flows(wf_space *space, const struct plan *plan) {
  for (int i = 0, count = space->recipes.count; i < count; i++) {
    recipe entry = space->recipes.items[i];
    if (!is_planned(space, plan, &entry) || !has_two_accesses(space, &entry))
      continue;
    entry.flow =
        entry.threads > 1 ? WF_FLOW_BRANCH_BEFORE : WF_FLOW_BRANCH_AFTER;
    *WF_PUSH(space->arena, &space->recipes) = entry;
    entry.flow = WF_FLOW_LOOP_CARRIED;
    *WF_PUSH(space->arena, &space->recipes) = entry;
  }
}

// The making of a stage whose programs must be written to learn if they exist.
typedef struct trial {
  wf_space *space;
  const struct plan *plan;
  wf_arena *scratch, *lasting;
  wf_map seen; // hashes of programs
} trial;

static void offer(trial *t, recipe entry, const wf_program *program) {
  wf_space *space = t->space;
  uint64_t hash = wf_hash_program(program);
  if (wf_map_find(&t->seen, &hash, sizeof hash))
    return;
  wf_map_add(t->lasting, &t->seen, &hash, sizeof hash, 1);
  if (wf_program_features(program) & ~space->offered ||
      !wf_suits(program, &space->target, space->llvm_major))
    return;
  entry.threads = (uint8_t)t->plan->threads;
  entry.flow = WF_FLOW_COUNT;
  entry.plan = (uint8_t)(t->plan - plans);
  *WF_PUSH(space->arena, &space->recipes) = entry;
}

static void add_idiom(trial *t, int member) {
  const wf_idiom *idiom = t->plan->idioms[member];
  assert(idiom->codes <= UINT16_MAX);
  for (int code = 0; code < idiom->codes; code++) {
    wf_arena_reset(t->scratch);
    wf_sketch sketch = wf_new_sketch(t->scratch, idiom->name);
    if (idiom->write(sketch, code))
      offer(t,
            (recipe){IDIOM, .code = (uint16_t)code, .member = (uint8_t)member},
            sketch.program);
  }
}

// At each statement of one thread of the program.
static void add_rewrite(trial *t, recipe entry, const wf_program *program) {
  const wf_rewrite *rewrite = t->plan->rewrites[entry.member];
  if (!(t->space->offered & WF_FEATURE_BIT(rewrite->feature)))
    return;
  wf_sketch sketch = {t->scratch, wf_copy_program(t->scratch, program)};
  int count = program->threads.items[entry.thread].statements.count;
  for (int index = 0; index < count; index++)
    for (int variant = 0; variant < rewrite->variants; variant++) {
      if (!rewrite->apply((wf_cursor){sketch, entry.thread, index}, variant))
        continue;
      entry.statement = (uint8_t)index;
      entry.variant = (uint8_t)variant;
      offer(t, entry, sketch.program);
      sketch.program = wf_copy_program(t->scratch, program);
    }
}

// They are made from the first stages: single operations, and the plain
// spellings of the simplest cycles. Only the varied thread is rewritten.
static void add_rewritten(trial *t) {
  enum { PLAIN_STAGES = 3 };
  const wf_stages *stages = &t->space->stages;
  int end = stages
                ->items[(t->plan->threads < PLAIN_STAGES ? t->plan->threads
                                                         : PLAIN_STAGES) -
                        1]
                .end;
  for (int index = 0; index < end; index++) {
    recipe base = t->space->recipes.items[index];
    if (base.threads != t->plan->threads)
      continue;
    wf_arena_reset(t->scratch);
    const wf_program *program = wf_space_program(t->scratch, t->space, index);
    recipe entry = {REWRITTEN, .code = (uint16_t)index};
    for (entry.thread = 0; entry.thread < base.threads; entry.thread++) {
      if (base.threads > 1 && base.spelling &&
          entry.thread != varied_thread(&base))
        continue;
      for (entry.member = 0;
           entry.member < MOST_MEMBERS && t->plan->rewrites[entry.member];
           entry.member++)
        add_rewrite(t, entry, program);
    }
  }
}

static void add_by_trial(wf_space *space, const struct plan *plan) {
  trial t = {space, plan, wf_arena_new(), wf_arena_new(), {0}};
  for (int i = 0; i < MOST_MEMBERS && plan->idioms[i]; i++)
    add_idiom(&t, i);
  if (plan->rewrites[0])
    add_rewritten(&t);
  wf_arena_free(t.scratch);
  wf_arena_free(t.lasting);
}

static void add_stage(wf_space *space, const struct plan *plan) {
  int start = space->recipes.count;
  add_pairs(space, plan);
  for (int i = 0; i < space->skeletons.count; i++) {
    const wf_cycle *skeleton = space->skeletons.items[i];
    if (skeleton->threads == plan->threads &&
        family_of(skeleton) & plan->families)
      add_cycles(space, plan, i);
  }
  if (plan->families & FLOWS)
    add_flows(space, plan);
  if (!plan->families && !(plan->needs & ~space->offered))
    add_by_trial(space, plan);
  if (space->recipes.count > start)
    *WF_PUSH(space->arena, &space->stages) =
        (wf_stage){plan->name, space->recipes.count};
}

const wf_space *wf_new_space_for(wf_arena *arena, const wf_target *target,
                                 int threads, int llvm_major) {
  assert(threads >= 1 && threads <= WF_SPACE_MOST_THREADS);
  wf_space *space = WF_NEW(arena, wf_space, 1);
  *space = (wf_space){.arena = arena,
                      .target = *target,
                      .llvm_major = llvm_major,
                      .offered = wf_offered_features(target, llvm_major) |
                                 WF_FEATURE_BIT(WF_FEATURE_FORM),
                      .spellings = wf_all_spellings(arena),
                      .actions = wf_all_wave_actions(
                          arena, target, llvm_major == WF_FOR_DESIGN)};
  for (int i = 2; i <= threads; i++)
    add_skeletons(space, i);
  for (int i = 0; i < WF_COUNT(plans); i++)
    if (plans[i].threads <= threads)
      add_stage(space, &plans[i]);
  return space;
}

const wf_space *wf_new_space(wf_arena *arena, const wf_target *target,
                             int threads, bool for_llc) {
  return wf_new_space_for(arena, target, threads,
                          for_llc ? WF_NEWEST_LLVM : WF_FOR_DESIGN);
}

int wf_space_size(const wf_space *space) {
  return space->recipes.count;
}

wf_stages wf_space_stages(const wf_space *space) {
  return space->stages;
}

static wf_program *write_tried(wf_arena *arena, const wf_space *space,
                               const recipe *entry) {
  const struct plan *plan = &plans[entry->plan];
  if (entry->kind == IDIOM) {
    wf_sketch sketch = wf_new_sketch(arena, plan->idioms[entry->member]->name);
    plan->idioms[entry->member]->write(sketch, entry->code);
    return sketch.program;
  }
  wf_sketch sketch = {arena, wf_space_program(arena, space, entry->code)};
  plan->rewrites[entry->member]->apply(
      (wf_cursor){sketch, entry->thread, entry->statement}, entry->variant);
  return sketch.program;
}

wf_program *wf_space_program(wf_arena *arena, const wf_space *space,
                             int index) {
  assert(index >= 0 && index < space->recipes.count);
  const recipe *entry = &space->recipes.items[index];
  if (entry->kind != PAIR_OR_CYCLE)
    return write_tried(arena, space, entry);
  if (entry->threads == 1)
    return wf_write_pair(arena, pair_of(space, entry), entry->flow).program;
  wf_cycle cycle = *space->skeletons.items[entry->skeleton];
  wf_respell(&cycle, entry->end, space->spellings.items[entry->spelling],
             &space->target);
  int middles[WF_CYCLE_THREADS], thread = varied_thread(entry);
  wf_sketch sketch = wf_write_cycle(arena, &cycle, middles);
  wf_cursor gap = {sketch, thread, middles[thread]};
  if (entry->flow != WF_FLOW_COUNT) {
    wf_add_flow(gap, entry->flow);
    wf_drop_empty_blocks(wf_cursor_thread(&gap));
  }
  return sketch.program;
}
