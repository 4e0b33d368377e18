// Accesses, barriers and calls are paired first, and then the lesser anchors
// between them. A fence or a wait is marked beside its nearest paired anchor.
#include "llc/alignment.h"

#include "base/diff.h"
#include "llc/anchors.h"

#include <stdlib.h>
#include <string.h>

// A script that edits the assembly changes a few registers. More than that
// means that the labels changed the code.
enum { MOST_EDITED = 8 };

typedef struct aligner {
  wf_arena *arena;
  const wf_listing *listing;
  const wf_function *code;
  wf_anchors listed, found;
  wf_labels *labels;
} aligner;

typedef struct stretch {
  int first, end;
} stretch;

static bool is_lesser(wf_anchor_kind kind) {
  return kind > WF_ANCHOR_MAJOR && kind < WF_ANCHOR_FENCE;
}

static wf_keys keys_of(wf_arena *arena, const wf_anchors *anchors, stretch part,
                       bool major, wf_indexes *indexes) {
  wf_keys keys = {0};
  for (int i = part.first; i < part.end; i++)
    if (major ? anchors->items[i].kind == WF_ANCHOR_MAJOR
              : is_lesser(anchors->items[i].kind)) {
      *WF_PUSH(arena, &keys) = anchors->items[i].key;
      *WF_PUSH(arena, indexes) = i;
    }
  return keys;
}

static void pair(aligner *a, int listed, int found) {
  a->listed.items[listed].partner = found;
  a->found.items[found].partner = listed;
}

static void pair_in_order(aligner *a, stretch listed, stretch found,
                          bool major) {
  wf_indexes from = {0}, to = {0};
  wf_keys old = keys_of(a->arena, &a->listed, listed, major, &from);
  wf_keys new = keys_of(a->arena, &a->found, found, major, &to);
  if (!old.count || !new.count)
    return;
  const int *partners = wf_pair_keys(a->arena, &old, &new);
  for (int i = 0; i < old.count; i++)
    if (partners[i] >= 0)
      pair(a, from.items[i], to.items[partners[i]]);
}

static void pair_lesser_anchors(aligner *a) {
  stretch listed = {0}, found = {0};
  for (; listed.end <= a->listed.count; listed.end++) {
    found.end = listed.end < a->listed.count
                    ? a->listed.items[listed.end].partner
                    : a->found.count;
    if (found.end < 0)
      continue;
    pair_in_order(a, listed, found, false);
    listed.first = listed.end + 1;
    found.first = found.end + 1;
  }
}

// All targets look alike, so one that a paired branch contradicts is unpaired.
static void check_targets(aligner *a) {
  for (int i = 0; i < a->listed.count; i++) {
    const wf_anchor *branch = &a->listed.items[i];
    if (branch->partner < 0 ||
        (branch->kind != WF_ANCHOR_BRANCH && branch->kind != WF_ANCHOR_SKIP))
      continue;
    for (wf_anchor *target = a->listed.items;
         target < a->listed.items + a->listed.count; target++)
      if (target->kind == WF_ANCHOR_TARGET && target->partner >= 0 &&
          (target->place == branch->place) !=
              (a->found.items[target->partner].place ==
               a->found.items[branch->partner].place))
        target->partner = a->found.items[target->partner].partner = -1;
  }
}

static bool is_unpaired(const wf_anchor *anchor) {
  return anchor->kind == WF_ANCHOR_MAJOR && anchor->partner < 0;
}

// Pairs what was moved, by its key, or else what was edited, by its sort.
static int pair_strays(aligner *a, bool by_key) {
  wf_indexes strays = {0};
  for (int j = 0; j < a->found.count; j++)
    if (is_unpaired(&a->found.items[j]))
      *WF_PUSH(a->arena, &strays) = j;
  int paired = 0;
  for (int i = 0; i < a->listed.count; i++)
    for (int j = 0; j < strays.count && is_unpaired(&a->listed.items[i]); j++) {
      const wf_anchor *old = &a->listed.items[i],
                      *new = &a->found.items[strays.items[j]];
      if (is_unpaired(new) &&
          (by_key ? old->key == new->key : old->sort == new->sort)) {
        pair(a, i, strays.items[j]);
        paired++;
      }
    }
  return paired;
}

static bool is_mark(const wf_anchor *anchor) {
  return anchor->kind >= WF_ANCHOR_FENCE;
}

// The instruction of the nearest paired anchor in that direction. `clear` says
// whether it is surely in one straight line with the mark.
static int neighbour(const aligner *a, int mark, int step, bool *clear) {
  *clear = true;
  for (int i = mark + step; i >= 0 && i < a->listed.count; i += step) {
    const wf_anchor *anchor = &a->listed.items[i];
    if (anchor->partner >= 0) {
      const wf_anchor *found = &a->found.items[anchor->partner];
      return found->instruction + (step < 0 ? found->length : 0);
    }
    *clear &= is_mark(anchor) || anchor->kind == WF_ANCHOR_MAJOR ||
              anchor->kind == WF_ANCHOR_CACHE ||
              anchor->kind == WF_ANCHOR_REQUEST ||
              anchor->kind == (step < 0 ? WF_ANCHOR_SKIP : WF_ANCHOR_TARGET);
  }
  return step < 0 ? -1 : a->code->instructions.count;
}

// After the last wait that can be this one, or where it would have to be.
static int place_of_wait(const aligner *a, int after, int before) {
  const wf_instruction *code = a->code->instructions.items;
  int place = -1, end = after + 1;
  for (; end < before && !wf_starts_with(code[end].opcode->name, "s_endpgm") &&
         !strstr(code[end].opcode->name, "pc_");
       end++)
    if (code[end].opcode->unit == WF_UNIT_WAIT)
      place = end + 1;
  for (int i = after + 1; place < 0 && i < end; i++)
    if (code[i].opcode->unit >= WF_UNIT_SMEM)
      place = i;
  return place < 0 ? end : place;
}

static void add_mark(aligner *a, int index) {
  const wf_anchor *mark = &a->listed.items[index];
  bool clear_back, clear_on, is_wait = mark->kind == WF_ANCHOR_WAIT;
  int after = neighbour(a, index, -1, &clear_back);
  int before = neighbour(a, index, 1, &clear_on);
  if (is_wait ? !clear_back || !clear_on : !clear_back && !clear_on)
    return;
  *WF_PUSH(a->arena, &a->labels->marks) =
      (wf_mark){is_wait ? WF_EFFECT_WAIT : WF_EFFECT_FENCE,
                a->listing->instructions.items[mark->instruction].label,
                is_wait      ? place_of_wait(a, after, before)
                : clear_back ? after + 1
                             : before};
}

// "%stack.3", but not "%stack.3 + 4" or the "%stack.3.name" of a variable.
static int spill_slot(const wf_listed_instruction *listed) {
  const char *slot = strstr(listed->memory, "(s32) ");
  slot = slot ? strstr(slot, " %stack.") : NULL;
  char *end = NULL;
  long number = slot ? strtol(slot + strlen(" %stack."), &end, 10) : 0;
  return end && *end == ',' ? (int)number + 1 : 0;
}

static void add_note(aligner *a, const wf_anchor *anchor) {
  enum { FLAT = 1 << 0, LOCAL = 1 << 3 };
  const wf_listed_instruction *listed =
      &a->listing->instructions.items[anchor->instruction];
  bool unshared = wf_is_listed_unshared(listed);
  unsigned spaces = wf_listed_spaces(listed);
  if (anchor->partner >= 0)
    a->labels->notes[a->found.items[anchor->partner].instruction] =
        (wf_instruction_note){.label = listed->label,
                              .listed = true,
                              .unshared = unshared,
                              .atomic =
                                  wf_listed_ordering(listed, 0) >= WF_MONOTONIC,
                              .in_lds = spaces == LOCAL,
                              .is_volatile = wf_listed_says(listed, "volatile"),
                              .invariant = wf_listed_says(listed, "invariant"),
                              .never_lds = spaces && !(spaces & (FLAT | LOCAL)),
                              .spill_slot = spill_slot(listed)};
  else if (!unshared)
    *WF_PUSH(a->arena, &a->labels->dropped) = listed->label;
}

bool wf_align_listing(wf_arena *arena, const wf_listing *listing,
                      const wf_function *code, wf_labels *labels) {
  *labels = (wf_labels){
      .notes = WF_NEW(arena, wf_instruction_note, code->instructions.count),
      .inlined = listing->inlined};
  aligner a = {arena,
               listing,
               code,
               wf_anchors_of_listing(arena, listing),
               wf_anchors_of_code(arena, code),
               labels};
  pair_in_order(&a, (stretch){0, a.listed.count}, (stretch){0, a.found.count},
                true);
  pair_lesser_anchors(&a);
  check_targets(&a);
  for (int i = 0; i < a.listed.count; i++)
    if (is_mark(&a.listed.items[i]))
      add_mark(&a, i);
  pair_strays(&a, true);
  if (pair_strays(&a, false) > MOST_EDITED)
    return false;
  for (int i = 0; i < a.listed.count; i++)
    if (a.listed.items[i].kind == WF_ANCHOR_MAJOR)
      add_note(&a, &a.listed.items[i]);
  return true;
}
