// Gathers distinct outcomes, the observation and the racing reads.
#include "source/inquiry.h"

#include "base/clock.h"
#include "program/condition.h"
#include <string.h>
#include <xxhash.h>

enum { WORDS_PER_THREAD = WF_MAX_STATEMENTS / 64, FIRST_TABLE_SIZE = 64 };

static size_t state_size(const wf_source_inquiry *inquiry) {
  return (size_t)inquiry->layout->slots.count *
         (sizeof(uint32_t) + sizeof(bool));
}

wf_state wf_new_state(wf_arena *arena, const wf_source_inquiry *inquiry) {
  uint32_t *values = wf_allocate(arena, 1, state_size(inquiry) + 1);
  return (wf_state){values, (bool *)(values + inquiry->layout->slots.count)};
}

int wf_term_slot(const wf_program *program, const wf_layout *layout,
                 const wf_term *term) {
  if (term->kind == WF_TERM_MEMORY)
    return wf_memory_slot(layout, program, term->thread, term->index);
  for (int i = layout->first_slot[term->thread];
       term->kind == WF_TERM_REGISTER &&
       i < layout->first_slot[term->thread + 1];
       i++)
    if (layout->slots.items[i].kind == WF_SLOT_REGISTER &&
        layout->slots.items[i].index == term->index)
      return i;
  return -1;
}

static double time_limit(const wf_source_inquiry *inquiry) {
  double seconds = inquiry->options->seconds;
  return seconds > 0 ? seconds : WF_SOURCE_DEFAULT_SECONDS;
}

void wf_start_inquiry(wf_source_inquiry *inquiry) {
  wf_arena *arena = inquiry->arena;
  const wf_program *program = inquiry->program;
  inquiry->deadline = wf_wall_seconds() + time_limit(inquiry);
  inquiry->racing =
      WF_NEW(arena, uint64_t, program->threads.count *WORDS_PER_THREAD);
  inquiry->table_size = FIRST_TABLE_SIZE;
  inquiry->table = WF_NEW(arena, int, inquiry->table_size);
  if (inquiry->wants_outcomes || !program->condition)
    return;
  int count = program->condition->terms.count;
  inquiry->term_slots = WF_NEW(arena, int, count);
  inquiry->term_observations = WF_NEW(arena, uint8_t, count);
  for (int i = 0; i < count; i++)
    inquiry->term_slots[i] = wf_term_slot(program, inquiry->layout,
                                          &program->condition->terms.items[i]);
}

bool wf_inquiry_has_time(wf_source_inquiry *inquiry) {
  if (!inquiry->failed && wf_wall_seconds() > inquiry->deadline)
    inquiry->failed =
        !wf_fail(inquiry->reason, "the source model passed its limit of %g s",
                 time_limit(inquiry));
  return !inquiry->failed;
}

static unsigned observe_term(const wf_source_inquiry *inquiry, wf_state state,
                             int index) {
  const wf_term *term = &inquiry->program->condition->terms.items[index];
  unsigned left = inquiry->term_observations[term->left];
  unsigned right = inquiry->term_observations[term->right];
  int slot = inquiry->term_slots[index];
  switch (term->kind) {
  case WF_TERM_TRUE:
    return WF_ALWAYS;
  case WF_TERM_NOT:
    return left == WF_SOMETIMES ? left : left ^ WF_SOMETIMES;
  case WF_TERM_AND:
    return (left & right & WF_ALWAYS) | ((left | right) & WF_NEVER);
  case WF_TERM_OR:
    return ((left | right) & WF_ALWAYS) | (left & right & WF_NEVER);
  default:
    if (slot >= 0 && state.undefined[slot])
      return WF_SOMETIMES;
    return (slot < 0 ? 0 : state.values[slot]) == term->value ? WF_ALWAYS
                                                              : WF_NEVER;
  }
}

unsigned wf_observe_state(wf_source_inquiry *inquiry, wf_state state) {
  const wf_condition *condition = inquiry->program->condition;
  unsigned observation = WF_ALWAYS;
  for (int i = 0; condition && i < condition->terms.count; i++) {
    observation = observe_term(inquiry, state, i);
    inquiry->term_observations[i] = (uint8_t)observation;
  }
  return observation;
}

// The entry that holds the state, or the empty one where it belongs.
static int *table_entry(const wf_source_inquiry *inquiry,
                        const uint32_t *block) {
  size_t size = state_size(inquiry);
  for (uint64_t at = XXH3_64bits(block, size);; at++) {
    int *entry = &inquiry->table[at & (uint64_t)(inquiry->table_size - 1)];
    if (!*entry || !memcmp(inquiry->allowed.outcomes.items[*entry - 1].values,
                           block, size))
      return entry;
  }
}

bool wf_state_is_news(wf_source_inquiry *inquiry, wf_state state) {
  if (inquiry->wants_outcomes)
    return !*table_entry(inquiry, state.values);
  return wf_observe_state(inquiry, state) & ~inquiry->observation;
}

static void grow_table(wf_source_inquiry *inquiry) {
  const wf_outcomes *outcomes = &inquiry->allowed.outcomes;
  inquiry->table_size *= 4;
  inquiry->table = WF_NEW(inquiry->arena, int, inquiry->table_size);
  for (int i = 0; i < outcomes->count; i++)
    *table_entry(inquiry, outcomes->items[i].values) = i + 1;
}

void wf_record_state(wf_source_inquiry *inquiry, wf_state state) {
  if (!inquiry->wants_outcomes) {
    inquiry->observation |= wf_observe_state(inquiry, state);
    return;
  }
  wf_outcomes *outcomes = &inquiry->allowed.outcomes;
  int *entry = table_entry(inquiry, state.values);
  if (*entry)
    return;
  if (outcomes->count == WF_SOURCE_MAX_OUTCOMES) {
    inquiry->failed = !wf_fail(
        inquiry->reason, "the source allows more than the limit of %d outcomes",
        WF_SOURCE_MAX_OUTCOMES);
    return;
  }
  wf_state copy = wf_new_state(inquiry->arena, inquiry);
  memcpy(copy.values, state.values, state_size(inquiry));
  bool any = memchr(copy.undefined, true, (size_t)inquiry->layout->slots.count);
  *WF_PUSH(inquiry->arena, outcomes) =
      (wf_outcome){copy.values, any ? copy.undefined : NULL};
  *entry = outcomes->count;
  if (outcomes->count * 2 > inquiry->table_size)
    grow_table(inquiry);
}

void wf_undefine_state(const wf_source_inquiry *inquiry, wf_state state) {
  for (int i = 0; i < inquiry->layout->slots.count; i++)
    if (inquiry->layout->slots.items[i].kind != WF_SLOT_CHOICE) {
      state.values[i] = 0;
      state.undefined[i] = true;
    }
}

static uint64_t *racing_word(const wf_source_inquiry *inquiry,
                             const wf_suspect *suspect) {
  return &inquiry->racing[suspect->thread * WORDS_PER_THREAD +
                          suspect->statement / 64];
}

bool wf_known_to_race(const wf_source_inquiry *inquiry,
                      const wf_suspect *suspect) {
  return *racing_word(inquiry, suspect) >> suspect->statement % 64 & 1;
}

void wf_record_race(wf_source_inquiry *inquiry, const wf_suspect *suspect) {
  *racing_word(inquiry, suspect) |= UINT64_C(1) << suspect->statement % 64;
  inquiry->allowed.races = true;
}

// Whether the outcome is still there with the slots of `mask` undefined too.
static bool is_covered(const wf_source_inquiry *inquiry, wf_outcome outcome,
                       const bool *mask, wf_state probe) {
  bool wider = false;
  for (int i = 0; i < inquiry->layout->slots.count; i++) {
    bool undefined = outcome.undefined && outcome.undefined[i];
    if (undefined && !mask[i])
      return false;
    wider |= mask[i] && !undefined;
    probe.values[i] = mask[i] ? 0 : outcome.values[i];
    probe.undefined[i] = mask[i];
  }
  return wider && *table_entry(inquiry, probe.values);
}

static void drop_covered_outcomes(wf_source_inquiry *inquiry) {
  wf_outcomes *outcomes = &inquiry->allowed.outcomes;
  size_t slots = (size_t)inquiry->layout->slots.count;
  WF_LIST(const bool *) masks = {0};
  for (int i = 0; i < outcomes->count; i++) {
    const bool *mask = outcomes->items[i].undefined;
    for (int j = 0; mask && j < masks.count; j++)
      if (!memcmp(mask, masks.items[j], slots))
        mask = NULL;
    if (mask)
      *WF_PUSH(inquiry->arena, &masks) = mask;
  }
  if (!masks.count)
    return;
  wf_state probe = wf_new_state(inquiry->arena, inquiry);
  wf_outcomes kept = {0};
  for (int i = 0; i < outcomes->count; i++) {
    bool covered = false;
    for (int j = 0; !covered && j < masks.count; j++)
      covered = is_covered(inquiry, outcomes->items[i], masks.items[j], probe);
    if (!covered)
      *WF_PUSH(inquiry->arena, &kept) = outcomes->items[i];
    if (i % 1024 == 1023 && !wf_inquiry_has_time(inquiry))
      return;
  }
  *outcomes = kept;
}

void wf_finish_inquiry(wf_source_inquiry *inquiry) {
  drop_covered_outcomes(inquiry);
  for (int i = 0; i < inquiry->program->threads.count * WORDS_PER_THREAD; i++)
    for (uint64_t bits = inquiry->racing[i]; bits; bits &= bits - 1)
      *WF_PUSH(inquiry->arena, &inquiry->allowed.racing_reads) =
          (wf_source_read){i / WORDS_PER_THREAD,
                           i % WORDS_PER_THREAD * 64 + __builtin_ctzll(bits)};
}
