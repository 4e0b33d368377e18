// Pairs the barriers of two waves, in the order in which they can pass them,
// and sets what one has in flight against what the other does next.
#include "waits/rivals.h"

#include "waits/hazards.h"

#include <assert.h>
#include <limits.h>

enum { START = -1, STEPS_FOR_EACH_INSTRUCTION = 20000 };

typedef WF_LIST(int) site_list;

// What follows one signal of a wave, or its start.
typedef struct phase {
  bool found;
  site_list signals;       // the next ones
  site_list reads, writes; // after its wait, and before the next wait
} phase;

typedef struct phases {
  wf_checker *checker;
  phase *of_site; // the start comes first
  int *stamps;    // of each block and stage
  int stamp;
} phases;

// How far a path from a signal has come.
typedef enum stage { SIGNALLED, PASSED, SIGNALLED_AGAIN, STAGE_COUNT } stage;

typedef struct position {
  int block, site;
  stage stage;
} position;

typedef struct site_pair {
  int own, other;
} site_pair;

typedef struct pairing {
  wf_arena *arena;
  phases *own, *other;
  wf_map seen;
  WF_LIST(site_pair) pairs;
  int64_t budget;
} pairing;

static const wf_unfolding *unfolding_of(const phases *wave) {
  return &wave->checker->wave->unfolding;
}

static const wf_lds_site *site_at(const phases *wave, int site) {
  return &unfolding_of(wave)->sites.items[site];
}

static wf_shape shape_at(const phases *wave, int site) {
  return wf_class_of(
             wave->checker->code[site_at(wave, site)->instruction].opcode)
      ->meaning.shape;
}

// Goes to the end of the block. False if the phase ends before that.
static bool walk(wf_arena *arena, const phases *wave, position *at,
                 phase *found) {
  for (; at->site < unfolding_of(wave)->copies[at->block + 1].first_site;
       at->site++) {
    const wf_lds_site *site = site_at(wave, at->site);
    const wf_instruction *instruction = &wave->checker->code[site->instruction];
    wf_shape shape = shape_at(wave, at->site);
    if (site->reach) {
      site_list *list = wf_lds_use_of(instruction) & WF_WRITES_TO_LDS
                            ? &found->writes
                            : &found->reads;
      if (at->stage != SIGNALLED && instruction->opcode->unit != WF_UNIT_FLAT)
        *WF_PUSH(arena, list) = at->site;
      continue;
    }
    if (shape != WF_SHAPE_LEAVE && at->stage != SIGNALLED_AGAIN)
      *WF_PUSH(arena, &found->signals) = at->site;
    if (at->stage != (shape == WF_SHAPE_SIGNAL ? PASSED : SIGNALLED) ||
        shape == WF_SHAPE_BARRIER)
      return false;
    at->stage++;
  }
  return true;
}

static const phase *phase_after(pairing *with, phases *wave, int signal) {
  phase *found = &wave->of_site[signal - START];
  if (found->found)
    return found;
  found->found = true;
  wave->stamp++;
  WF_LIST(position) work = {0};
  *WF_PUSH(with->arena, &work) =
      signal == START
          ? (position){0, 0, PASSED}
          : (position){site_at(wave, signal)->block, signal + 1,
                       shape_at(wave, signal) == WF_SHAPE_BARRIER ? PASSED
                                                                  : SIGNALLED};
  while (work.count && with->budget >= 0) {
    position at = work.items[--work.count];
    const wf_block *block = &unfolding_of(wave)->flow.blocks.items[at.block];
    with->budget -=
        1 + unfolding_of(wave)->copies[at.block + 1].first_site - at.site;
    const int successors[] = {block->next, block->taken};
    bool goes_on = walk(with->arena, wave, &at, found);
    for (int i = 0; goes_on && i < WF_COUNT(successors); i++) {
      int to = successors[i];
      if (to < 0 ||
          wave->stamps[to * STAGE_COUNT + (int)at.stage] == wave->stamp)
        continue;
      wave->stamps[to * STAGE_COUNT + (int)at.stage] = wave->stamp;
      *WF_PUSH(with->arena, &work) =
          (position){to, unfolding_of(wave)->copies[to].first_site, at.stage};
    }
  }
  return found;
}

// Whether the waves got there by different outcomes of a test that is the same
// in both.
static bool contradict(const pairing *with, site_pair pair) {
  const int32_t *own = unfolding_of(with->own)
                           ->copies[site_at(with->own, pair.own)->block]
                           .outcomes.tests;
  const int32_t *other = unfolding_of(with->other)
                             ->copies[site_at(with->other, pair.other)->block]
                             .outcomes.tests;
  for (int i = 0; i < WF_OUTCOME_LIMIT && own[i]; i++) {
    const wf_number_term *test = &with->own->checker->reaches->numbers.terms
                                      .items[own[i] < 0 ? -own[i] : own[i]];
    for (int j = 0; j < WF_OUTCOME_LIMIT && other[j]; j++)
      if (own[i] == -other[j] && !test->of_one_wave)
        return true;
  }
  return false;
}

static bool has_instruction(const phases *wave, const site_list *sites,
                            int instruction) {
  for (int i = 0; i < sites->count; i++)
    if (site_at(wave, sites->items[i])->instruction == instruction)
      return true;
  return false;
}

// How many of the barrier instructions come before `end`, of those that the
// other wave cannot go on to.
static int rank_of(const phases *wave, const site_list *sites,
                   const phases *other, const site_list *others, int end) {
  int rank = 0;
  for (int i = 0; i < sites->count; i++) {
    int instruction = site_at(wave, sites->items[i])->instruction;
    rank +=
        instruction < end && !has_instruction(other, others, instruction) &&
        !has_instruction(wave, &(site_list){.items = sites->items, .count = i},
                         instruction);
  }
  return rank;
}

// Two waves that can both go on to one barrier instruction are taken to. Two in
// different code that have as many choices are taken to choose alike, as when
// each has its own copy of a loop.
static bool can_meet(const pairing *with, const site_list *own,
                     const site_list *other, site_pair pair) {
  int mine = site_at(with->own, pair.own)->instruction,
      theirs = site_at(with->other, pair.other)->instruction;
  if (has_instruction(with->other, other, mine) ||
      has_instruction(with->own, own, theirs))
    return mine == theirs;
  return rank_of(with->own, own, with->other, other, INT_MAX) !=
             rank_of(with->other, other, with->own, own, INT_MAX) ||
         rank_of(with->own, own, with->other, other, mine) ==
             rank_of(with->other, other, with->own, own, theirs);
}

// How many of the first `end` sites are copies of the same instruction as site
// `index`.
static int count_copies(const phases *wave, const site_list *sites, int index,
                        int end) {
  int count = 0;
  for (int i = 0; i < end; i++)
    count += site_at(wave, sites->items[i])->instruction ==
             site_at(wave, sites->items[index])->instruction;
  return count;
}

// Two waves with as many ways to their barriers are taken to go the same way.
static bool go_alike(const pairing *with, const site_list *own, int i,
                     const site_list *other, int j) {
  return count_copies(with->own, own, i, i) ==
             count_copies(with->other, other, j, j) ||
         count_copies(with->own, own, i, own->count) !=
             count_copies(with->other, other, j, other->count);
}

static void pair_next_signals(pairing *with, const site_list *own,
                              const site_list *other) {
  with->budget -=
      (int64_t)own->count * other->count * (own->count + other->count);
  for (int i = 0; i < own->count && with->budget >= 0; i++)
    for (int j = 0; j < other->count; j++) {
      site_pair pair = {own->items[i], other->items[j]};
      if (!go_alike(with, own, i, other, j) || contradict(with, pair) ||
          wf_map_find(&with->seen, &pair, sizeof pair) ||
          !can_meet(with, own, other, pair))
        continue;
      WF_MAP_ADD(with->arena, &with->seen, &pair, sizeof pair, bool);
      *WF_PUSH(with->arena, &with->pairs) = pair;
    }
}

// The instruction among `sites` that may touch the claim's bytes, or -1.
static int find_rival(pairing *with, const wf_wait_claim *claim,
                      const site_list *sites) {
  with->budget -= sites->count;
  for (int i = 0; i < sites->count; i++) {
    const wf_lds_site *site = site_at(with->other, sites->items[i]);
    if (wf_lds_overlap(with->own->checker->reaches, claim->key.owner,
                       site->reach, false))
      return site->instruction;
  }
  return -1;
}

// A claim that has had its hazard is dropped from the barrier's list.
static void check_pair(pairing *with, int signal, const phase *after) {
  wf_checker *checker = with->own->checker;
  wf_pending *in_flight = &checker->wave->in_flight[signal];
  const wf_lds_site *barrier = site_at(with->own, signal);
  int kept = 0;
  checker->block = barrier->block;
  for (int c = 0; c < in_flight->count; c++) {
    const wf_wait_claim *claim = &in_flight->items[c];
    int rival = find_rival(with, claim, &after->writes);
    if (rival < 0 && claim->key.order & WF_WRITES_TO_LDS)
      rival = find_rival(with, claim, &after->reads);
    if (rival < 0)
      in_flight->items[kept++] = *claim;
    else
      wf_note_lds_hazard(checker, claim,
                         (wf_hazard){WF_HAZARD_LDS_ACROSS_BARRIER, true,
                                     .consumer = barrier->instruction,
                                     .rival = rival});
  }
  in_flight->count = kept;
}

static void pair_waves(pairing *with) {
  with->seen = (wf_map){0};
  with->pairs.count = 0;
  *WF_PUSH(with->arena, &with->pairs) = (site_pair){START, START};
  for (int p = 0; p < with->pairs.count && with->budget >= 0; p++) {
    site_pair pair = with->pairs.items[p];
    const phase *own = phase_after(with, with->own, pair.own);
    const phase *other = phase_after(with, with->other, pair.other);
    if (pair.own != START)
      check_pair(with, pair.own, other);
    pair_next_signals(with, &own->signals, &other->signals);
  }
}

static bool has_any_in_flight(const wf_wave_run *wave) {
  for (int site = 0; site < wave->unfolding.sites.count; site++)
    if (wave->in_flight[site].count)
      return true;
  return false;
}

bool wf_find_rivals(wf_checker *waves, int count) {
  assert(count > 0);
  pairing with = {waves->arena,
                  .budget = (int64_t)STEPS_FOR_EACH_INSTRUCTION *
                            (waves->function->instructions.count + 1000)};
  phases *all = WF_NEW(with.arena, phases, count);
  for (int w = 0; w < count; w++) {
    const wf_unfolding *unfolding = &waves[w].wave->unfolding;
    all[w] = (phases){
        &waves[w], WF_NEW(with.arena, phase, unfolding->sites.count + 1),
        .stamps =
            WF_NEW(with.arena, int, unfolding->flow.blocks.count *STAGE_COUNT)};
  }
  for (with.own = all; with.own < all + count; with.own++)
    for (with.other = all;
         with.other < all + count && has_any_in_flight(with.own->checker->wave);
         with.other++)
      if (with.other != with.own || count == 1)
        pair_waves(&with);
  return with.budget >= 0;
}
