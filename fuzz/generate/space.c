// Enumerating the systematic space as short recipes, and writing the program of
// one on demand.
#include "generate/space.h"

#include "generate/pair.h"
#include "generate/spelling.h"

#include <assert.h>

// Kept small, since there are hundreds of thousands for each target.
typedef struct recipe {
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
  };
} recipe;

struct wf_space {
  wf_arena *arena;
  wf_target target;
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

enum { ANY = 99 };

// `least` and `most` bound the departures from the plainest spelling.
static const struct plan {
  const char *name;
  int threads;
  unsigned families;
  int least, most;
  enum { ANY_POINTER, DIRECT, INDIRECT } pointers;
} plans[] = {
    {"each operation and its use", 1, SINGLES, 0, ANY, ANY_POINTER},
    {"two threads, plain spellings", 2, SIMPLE, 0, 0, ANY_POINTER},
    {"message passing through a relay", 3, MESSAGE_PASSING, 0, 0, ANY_POINTER},
    {"two threads, other pointers", 2, SIMPLE, 1, 1, INDIRECT},
    {"single-wave pairs, direct pointers", 1, PAIRS, 0, ANY, DIRECT},
    {"plain spellings, branches and loops", 2, FLOWS, 0, 0, ANY_POINTER},
    {"other cycles of two threads", 2, OTHER_CYCLES, 0, 0, ANY_POINTER},
    {"two threads, one departure", 2, SIMPLE, 1, 1, DIRECT},
    {"single-wave pairs, other pointers", 1, PAIRS, 0, ANY, INDIRECT},
    {"other cycles of three threads", 3, OTHER_CYCLES, 0, 0, ANY_POINTER},
    {"a relay, one departure", 3, MESSAGE_PASSING, 1, 1, ANY_POINTER},
    {"other cycles of two threads, one departure", 2, OTHER_CYCLES, 1, 1,
     ANY_POINTER},
    {"message passing, every spelling", 2, MESSAGE_PASSING, 2, ANY,
     ANY_POINTER},
    {"single-wave pairs, branches and loops", 1, FLOWS, 0, ANY, ANY_POINTER},
    {"other cycles of three threads, one departure", 3, OTHER_CYCLES, 1, 1,
     ANY_POINTER},
    {"two threads, branches and loops", 2, FLOWS, 1, ANY, ANY_POINTER},
    {"three threads, branches and loops", 3, FLOWS, 0, ANY, ANY_POINTER},
    {"cycles of four threads", 4, MESSAGE_PASSING | OTHER_CYCLES, 0, 0,
     ANY_POINTER},
    {"four threads, branches and loops", 4, FLOWS, 0, ANY, ANY_POINTER},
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
      *WF_PUSH(space->arena, &space->recipes) = (recipe){
          (uint8_t)plan->threads, WF_FLOW_COUNT, .skeleton = (uint16_t)skeleton,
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
  recipe entry = {1, WF_FLOW_COUNT, .first = (int16_t)first,
                  .second = (int16_t)second, .pairing = (uint8_t)pairing};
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
  if (entry->flow != WF_FLOW_COUNT || entry->threads != plan->threads)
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

const wf_space *wf_new_space(wf_arena *arena, const wf_target *target,
                             int threads, bool for_llc) {
  assert(threads >= 1 && threads <= WF_SPACE_MOST_THREADS);
  wf_space *space = WF_NEW(arena, wf_space, 1);
  *space = (wf_space){.arena = arena,
                      .target = *target,
                      .spellings = wf_all_spellings(arena),
                      .actions = wf_all_wave_actions(arena, target, !for_llc)};
  for (int i = 2; i <= threads; i++)
    add_skeletons(space, i);
  for (const struct plan *plan = plans; plan < plans + WF_COUNT(plans);
       plan++) {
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
    if (space->recipes.count > start)
      *WF_PUSH(arena, &space->stages) =
          (wf_stage){plan->name, space->recipes.count};
  }
  return space;
}

int wf_space_size(const wf_space *space) {
  return space->recipes.count;
}

wf_stages wf_space_stages(const wf_space *space) {
  return space->stages;
}

wf_program *wf_space_program(wf_arena *arena, const wf_space *space,
                             int index) {
  assert(index >= 0 && index < space->recipes.count);
  const recipe *entry = &space->recipes.items[index];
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
