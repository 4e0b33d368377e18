// Runs the steps on what is known, and guesses the lane's bit of a mask only
// when that meets EXEC. Other lanes are never known to be on.
#include "pairs/lanes.h"

#include "base/map.h"
#include "opcodes/classes.h"
#include "pairs/mask_slice.h"

#include <assert.h>
#include <limits.h>
#include <string.h>

// With many visits, a stretch keeps only the lane's bit of the lasting values.
// With too many, a new one is merged with the nearest. Either only adds paths.
enum { MANY_VISITS = 32, TOO_MANY_VISITS = 96, MOST_VISITS = 2048 };

enum {
  WHOLE = 1 << 0,   // otherwise only bit 0 is known
  UNIFORM = 1 << 1, // of a VGPR: all lanes that are on agree
  GUESSED = 1 << 2, // and is forgotten at the next branch
};

typedef struct value {
  wf_mask_store store;
  uint32_t bits, flags;
} value;

typedef WF_LIST(value) values; // sorted by store

typedef struct follower {
  wf_arena *arena;
  const wf_layout *layout;
  const wf_mask_steps *steps;
  const wf_store_needs *needs;
  wf_lane_graph *graph;
  WF_LIST(values) entries; // of each visit
  WF_LIST(wf_indexes) successors;
  wf_map *numbers; // for each stretch, of its visits by their values
  values kept;
  bool overflowed;
} follower;

#define EXEC wf_own_store(WF_SGPR_EXEC)

static value *find(const values *known, wf_mask_store store) {
  for (int i = 0; i < known->count; i++)
    if (known->items[i].store == store)
      return &known->items[i];
  return NULL;
}

static void forget(values *known, wf_mask_store first, wf_mask_store end) {
  int kept = 0;
  for (int i = 0; i < known->count; i++)
    if (known->items[i].store < first || known->items[i].store >= end)
      known->items[kept++] = known->items[i];
  known->count = kept;
}

static void set(follower *f, values *known, value added) {
  forget(known, added.store, added.store + 1);
  value *slot = WF_PUSH(f->arena, known);
  for (; slot > known->items && slot[-1].store > added.store; slot--)
    slot[0] = slot[-1];
  *slot = added;
}

static void set_word(follower *f, values *known, wf_mask_store store,
                     wf_word word, uint32_t flags) {
  bool whole = (uint32_t)word.known == UINT32_MAX &&
               (store != EXEC || !(uint32_t)word.bits);
  if (word.known & 1)
    set(f, known,
        (value){store, (uint32_t)word.bits & (whole ? UINT32_MAX : 1),
                whole ? WHOLE | flags : 0});
  else
    forget(known, store, store + 1);
}

static wf_word word_of(const values *known, wf_mask_operand operand) {
  if (operand.is_number)
    return wf_known_word(operand.number);
  const value *held = find(known, operand.store);
  return wf_narrow(
      held ? (wf_word){.bits = held->bits,
                       .known = held->flags & WHOLE ? UINT64_MAX : 1}
           : (wf_word){0},
      32);
}

static bool is_uniform(const values *known, wf_mask_operand operand) {
  const value *held = find(known, operand.store);
  return operand.is_number ||
         (held && held->flags & WHOLE &&
          (held->flags & UNIFORM || wf_holder_of(held->store) < WF_SGPR_COUNT));
}

static bool is_active(const values *known) {
  const value *exec = find(known, EXEC);
  return exec && exec->bits & 1;
}

// The lanes that are off get 0, but only this lane's matters.
static wf_word compare_lanes(const values *known, const wf_mask_step *step,
                             wf_word result) {
  bool uniform = is_uniform(known, step->operands[0]) &&
                 is_uniform(known, step->operands[1]);
  if (!is_active(known))
    return (wf_word){.known = 1};
  if (uniform && wf_is_known(result))
    return wf_known_word(result.bits ? UINT32_MAX : 0);
  return (wf_word){.bits = result.bits & 1, .known = result.known & 1};
}

static void copy_holder(follower *f, values *known, const wf_mask_step *step) {
  wf_mask_store to = step->result - WF_OWN_PART,
                from = step->operands[1].store - WF_OWN_PART;
  wf_mask_store parts = WF_OWN_PART + is_active(known);
  f->kept.count = 0;
  for (int i = 0; i < known->count; i++)
    if (known->items[i].store - from < parts)
      *WF_PUSH(f->arena, &f->kept) = known->items[i];
  forget(known, to, to + parts);
  for (int i = 0; i < f->kept.count; i++) {
    f->kept.items[i].store += to - from;
    set(f, known, f->kept.items[i]);
  }
}

static wf_word result_of(const values *known, const wf_mask_step *step) {
  wf_word a = word_of(known, step->operands[0]),
          b = word_of(known, step->operands[1]);
  if (step->kind == WF_MASK_SELECT)
    return wf_select_word(word_of(known, step->operands[2]), a, b);
  if (step->kind == WF_MASK_TEST)
    return wf_compute(WF_ALU_UNEQUAL, WF_U32, a, wf_known_word(0));
  wf_word result = wf_compute(step->function, step->type, a, b);
  return step->kind == WF_MASK_COMPARE ? compare_lanes(known, step, result)
                                       : result;
}

static void take_step(follower *f, values *known, const wf_mask_step *step) {
  wf_mask_store first = step->result - WF_OWN_PART;
  if (step->kind == WF_MASK_FORGET) {
    forget(known, first, first + (wf_mask_store)step->holders * WF_STORE_PARTS);
  } else if (step->kind == WF_MASK_COPY) {
    copy_holder(f, known, step);
  } else if (!step->per_lane || is_active(known)) {
    bool uniform = step->kind == WF_MASK_SELECT && step->per_lane &&
                   is_uniform(known, step->operands[2]);
    set_word(f, known, step->result, result_of(known, step),
             uniform ? UNIFORM : 0);
  }
}

// The operand whose bit must be guessed before the step, or -1.
static int operand_to_guess(const values *known, const wf_mask_step *step) {
  bool meets_exec = step->result == EXEC || step->operands[0].store == EXEC ||
                    step->operands[1].store == EXEC;
  if (step->kind != WF_MASK_COMPUTE || !meets_exec ||
      result_of(known, step).known & 1 || step->function >= WF_ALU_EQUAL)
    return -1;
  for (int i = 0; i < 2; i++)
    if (step->operands[i].store != WF_NO_STORE &&
        !find(known, step->operands[i].store))
      return i;
  return -1;
}

static values copy_values(const follower *f, const values *known) {
  return (values){WF_COPY(f->arena, known->items, known->count), known->count,
                  known->count};
}

static bool holds(const values *known, value wanted) {
  const value *found = find(known, wanted.store);
  return found && found->bits == wanted.bits && found->flags == wanted.flags;
}

// Leaves in `kept` what it has in common with the nearest visit of the stretch.
static void merge_with_nearest(follower *f, const wf_map *numbers) {
  const values *nearest = NULL;
  int fewest = INT_MAX;
  for (const int *number = NULL;
       fewest && (number = wf_map_next(numbers, number));) {
    const values *other = &f->entries.items[*number - 1];
    int differences = is_active(other) == is_active(&f->kept) ? 0 : INT_MAX;
    for (int i = 0; i < other->count && differences < fewest; i++)
      differences += !holds(&f->kept, other->items[i]);
    nearest = differences < fewest ? other : nearest;
    fewest = differences < fewest ? differences : fewest;
  }
  int count = 0;
  for (int i = 0; i < f->kept.count; i++)
    if (!nearest || f->kept.items[i].store == EXEC ||
        holds(nearest, f->kept.items[i]))
      f->kept.items[count++] = f->kept.items[i];
  f->kept.count = count;
}

static int visit_for(follower *f, int stretch, const values *known,
                     bool branched) {
  wf_map *numbers = &f->numbers[stretch];
  bool crowded = wf_map_count(numbers) >= MANY_VISITS;
  f->kept.count = 0;
  for (int i = 0; i < known->count; i++) {
    const wf_store_need *need =
        wf_find_store_need(&f->needs[stretch], known->items[i].store);
    if (need && (need->lasting ||
                 !(crowded || (branched && known->items[i].flags & GUESSED))))
      *WF_PUSH(f->arena, &f->kept) =
          crowded ? (value){need->store, known->items[i].bits & 1, 0}
                  : known->items[i];
  }
  if (wf_map_count(numbers) >= TOO_MANY_VISITS)
    merge_with_nearest(f, numbers);
  assert(f->kept.count); // EXEC
  int *number = WF_MAP_GET(f->arena, numbers, f->kept.items,
                           (size_t)f->kept.count * sizeof(value), int);
  if (!*number) {
    f->overflowed |= wf_map_count(numbers) > MOST_VISITS;
    *WF_PUSH(f->arena, &f->graph->visits) =
        (wf_visit){stretch, is_active(known)};
    *WF_PUSH(f->arena, &f->entries) = copy_values(f, &f->kept);
    *WF_PUSH(f->arena, &f->successors) = (wf_indexes){0};
    *number = f->graph->visits.count;
  }
  return *number - 1;
}

static void go_to(follower *f, int visit, int stretch, const values *known,
                  bool branched) {
  if (stretch < 0)
    return;
  int next = visit_for(f, stretch, known, branched);
  wf_indexes *successors = &f->successors.items[visit];
  for (int i = 0; i < successors->count; i++)
    if (successors->items[i] == next)
      return;
  *WF_PUSH(f->arena, successors) = next;
}

static void leave(follower *f, int visit, const values *known) {
  const wf_stretch *stretch =
      &f->layout->stretches.items[f->graph->visits.items[visit].stretch];
  wf_mask_store tested = wf_tested_store(f->layout, stretch);
  wf_word taken = {0};
  if (tested != WF_NO_STORE)
    taken = wf_compute(
        wf_class_of(f->layout->code[stretch->end - 1].opcode)->meaning.first,
        WF_U32, word_of(known, (wf_mask_operand){.store = tested}),
        wf_known_word(0));
  bool branched = stretch->how != WF_BLOCK_RUNS_ON;
  if (!(taken.known & 1) || taken.bits)
    go_to(f, visit, stretch->taken, known, branched);
  if (!(taken.known & 1) || !taken.bits)
    go_to(f, visit, stretch->next, known, branched);
}

// `guesses` counts those made on the way here.
static void run(follower *f, int visit, values known, int first_step,
                int guesses) {
  enum { MOST_GUESSES = 6 };
  const wf_mask_steps *steps = &f->steps[f->graph->visits.items[visit].stretch];
  for (int i = first_step; i < steps->count; i++) {
    const wf_mask_step *step = &steps->items[i];
    int operand = guesses < MOST_GUESSES ? operand_to_guess(&known, step) : -1;
    if (operand >= 0) {
      values other = copy_values(f, &known);
      set(f, &other, (value){step->operands[operand].store, 1, GUESSED});
      set(f, &known, (value){step->operands[operand].store, 0, GUESSED});
      run(f, visit, other, i--, ++guesses);
      continue;
    }
    take_step(f, &known, step);
  }
  if (!find(&known, EXEC)) {
    set(f, &known, (value){EXEC, 0, 0});
    leave(f, visit, &known);
    set(f, &known, (value){EXEC, 1, 0});
  }
  leave(f, visit, &known);
}

bool wf_follow_lane(wf_arena *arena, const wf_device *device,
                    const wf_layout *layout, const wf_labels *labels,
                    wf_lane_graph *graph) {
  *graph = (wf_lane_graph){0};
  wf_mask_steps *steps = wf_find_mask_steps(arena, device, layout, labels);
  follower f = {.arena = arena,
                .layout = layout,
                .steps = steps,
                .needs = wf_slice_mask_steps(arena, layout, steps),
                .graph = graph,
                .numbers = WF_NEW(arena, wf_map, layout->stretches.count)};
  values start = {0};
  set(&f, &start, (value){EXEC, 1, 0});
  visit_for(&f, 0, &start, false);
  for (int visit = 0; visit < graph->visits.count && !f.overflowed; visit++)
    run(&f, visit, copy_values(&f, &f.entries.items[visit]), 0, 0);
  if (!f.overflowed)
    graph->order =
        wf_sort_blocks(arena, f.successors.items, graph->visits.count);
  return !f.overflowed;
}
