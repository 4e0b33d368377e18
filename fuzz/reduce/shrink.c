// Greedy shrinking. A round tries a group of steps at every spot in one batch,
// and then those that kept the fault together, in a second batch. So llc runs
// about twice for each group and not once for each step.
#include "reduce/shrink.h"

#include "program/to_graph.h"
#include "reduce/traits.h"
#include "source/source.h"

#include <assert.h>
#include <limits.h>

enum { GROUP_SIZE = 6, PROGRAM_SPOTS = WF_MAX_LOCATIONS };
enum { LOOK_AHEAD_STATEMENTS = 12 };

// The bold steps come first, so that the many small ones have less to try.
// Steps that renumber what others point at have a group to themselves.
static const wf_shrink_step groups[][GROUP_SIZE] = {
    {{WF_AT_PROGRAM, 1, wf_drop_all_spelling}},
    {{WF_AT_PROGRAM, 1, wf_remove_thread}},
    {{WF_AT_PROGRAM, WF_FUSE_VARIANTS, wf_fuse_threads}},
    {{WF_AT_PROGRAM, 1, wf_remove_location}},
    {{WF_AT_PROGRAM, 2, wf_drop_lanes},
     {WF_AT_PROGRAM, 1, wf_drop_widths},
     {WF_AT_PROGRAM, 2, wf_undo_array},
     {WF_AT_PROGRAM, 1, wf_drop_clusters},
     {WF_AT_PROGRAM, 2, wf_join_barriers}},
    {{WF_AT_STATEMENT, 1, wf_remove_statement},
     {WF_AT_STATEMENT, WF_FLATTEN_VARIANTS, wf_flatten_branch},
     {WF_AT_STATEMENT, 3, wf_shorten_loop},
     {WF_AT_STATEMENT, 1, wf_unroll_loop},
     {WF_AT_STATEMENT, 1, wf_remove_mark}},
    {{WF_AT_PROGRAM, 1, wf_remove_barrier_round},
     {WF_AT_PROGRAM, 1, wf_drop_flag},
     {WF_AT_PROGRAM, 1, wf_drop_form},
     {WF_AT_PROGRAM, 1, wf_merge_agents},
     {WF_AT_PROGRAM, 1, wf_clear_initial_value}},
    {{WF_AT_STATEMENT, WF_ATTRIBUTE_VARIANTS, wf_drop_attribute},
     {WF_AT_STATEMENT, 4, wf_plain_operation},
     {WF_AT_STATEMENT, WF_VARIANT_VARIANTS, wf_plain_variant}},
    {{WF_AT_STATEMENT, 1, wf_absorb_fence}},
    {{WF_AT_STATEMENT, WF_ORDERING_COUNT, wf_weaken_ordering},
     {WF_AT_STATEMENT, WF_SCOPE_COUNT, wf_narrow_scope},
     {WF_AT_STATEMENT, 1, wf_plain_value}},
    {{WF_AT_PROGRAM, 1, wf_renumber}},
};

// It could bring in a fault of its own, so it is tried only on statements that
// have been shown to be needed.
static const wf_shrink_step last_resort[GROUP_SIZE] = {
    {WF_AT_STATEMENT, 1, wf_drain_with_fence}};

typedef struct move {
  const wf_shrink_step *step;
  wf_spot spot;
} move;

typedef WF_LIST(move) move_list;

typedef struct search {
  const wf_reducer *reducer;
  const char *signature;
  wf_arena *keep;    // of the result
  wf_arena *scratch; // of one round
  wf_solver *solver; // NULL if races do not matter
  int races;         // of the result
  wf_shrunk result;
} search;

// How many reads can race; INT_MAX if that is not known.
static int count_races(const search *state, const wf_program *program) {
  const wf_launch *launch = wf_launch_program(state->scratch, program);
  wf_source_options options = {.solver = state->solver,
                               .assumptions = state->reducer->assumptions};
  wf_allowed allowed;
  wf_error ignored;
  if (!wf_source_outcomes(state->scratch, launch, &options, &allowed, &ignored))
    return INT_MAX;
  return allowed.racing_reads.count + allowed.undefined_control;
}

static bool acceptable(search *state, const wf_reduce_candidate *candidate) {
  if (!wf_candidate_fails(state->reducer, candidate, state->signature))
    return false;
  if (!state->solver ||
      count_races(state, candidate->draft.program) <= state->races)
    return true;
  state->result.held_by_a_race = true;
  return false;
}

static void adopt(search *state, const wf_draft *draft) {
  state->result.draft =
      wf_new_draft(state->keep, draft->program, draft->thread);
  if (state->solver)
    state->races = count_races(state, draft->program);
}

static wf_draft copy_of(const search *state, const wf_draft *draft) {
  return wf_new_draft(state->scratch, draft->program, draft->thread);
}

static void add_moves(search *state, const wf_shrink_step *group, wf_spot spot,
                      move_list *moves, wf_reduce_candidates *candidates) {
  wf_draft draft = copy_of(state, &state->result.draft);
  for (const wf_shrink_step *step = group; step->take; step++)
    for (spot.variant = 0; spot.variant < step->variants; spot.variant++) {
      if (!step->take(&draft, spot))
        continue;
      if (wf_offer_draft(state->reducer, candidates, draft))
        *WF_PUSH(state->scratch, moves) = (move){step, spot};
      draft = copy_of(state, &state->result.draft);
    }
}

// Each step of the group on its own, from the last spot to the first.
static move_list list_moves(search *state, const wf_shrink_step *group,
                            wf_reduce_candidates *candidates) {
  const wf_program *program = state->result.draft.program;
  bool whole = group->reach == WF_AT_PROGRAM;
  move_list moves = {0};
  for (int thread = whole ? 1 : program->threads.count; thread--;)
    for (int index = whole ? PROGRAM_SPOTS
                           : program->threads.items[thread].statements.count;
         index--;)
      add_moves(state, group, (wf_spot){thread, index, 0}, &moves, candidates);
  return moves;
}

static bool same_spot(wf_spot a, wf_spot b) {
  return a.thread == b.thread && a.index == b.index;
}

// Which of the candidates the reducer's keeper would keep.
static bool *ask_keeper(const search *state,
                        const wf_reduce_candidate *candidates, int count) {
  const wf_reducer *reducer = state->reducer;
  const void **programs = WF_NEW(state->scratch, const void *, count);
  wf_lowered *lowered = WF_NEW(state->scratch, wf_lowered, count);
  bool *kept = WF_NEW(state->scratch, bool, count);
  for (int i = 0; i < count; i++) {
    programs[i] = candidates[i].draft.program;
    lowered[i] = candidates[i].lowered;
    kept[i] = true;
  }
  if (reducer->keeps && count)
    reducer->keeps(reducer->keeper, programs, lowered, count, kept);
  return kept;
}

// The first move, then the first two, and so on. Only one move is taken at a
// spot.
static wf_reduce_candidates take_in_turn(search *state, const move_list *moves,
                                         const wf_reduce_candidate *first) {
  wf_reduce_candidates more = {0}, all = {0};
  wf_draft last = first->draft;
  for (int i = 1; i < moves->count; i++) {
    wf_draft draft = copy_of(state, &last);
    if (!same_spot(moves->items[i - 1].spot, moves->items[i].spot) &&
        moves->items[i].step->take(&draft, moves->items[i].spot) &&
        wf_offer_draft(state->reducer, &more, draft))
      last = draft;
  }
  wf_lower_candidates(state->reducer, state->scratch, &more);
  *WF_PUSH(state->scratch, &all) = *first;
  for (int i = 0; i < more.count; i++)
    *WF_PUSH(state->scratch, &all) = more.items[i];
  return all;
}

// The keeper is costly and rarely objects, so it is asked only about the
// result. False if it does object.
static bool take_boldly(search *state, const move_list *moves,
                        const wf_reduce_candidate *first) {
  wf_reduce_candidates turns = take_in_turn(state, moves, first);
  int best = turns.count - 1;
  while (best > 0 && !acceptable(state, &turns.items[best]))
    best--;
  if (!*ask_keeper(state, &turns.items[best], 1))
    return false;
  adopt(state, &turns.items[best].draft);
  return true;
}

static bool take_warily(search *state, const move_list *moves,
                        const wf_reduce_candidates *candidates) {
  wf_reduce_candidates failing = {0};
  move_list offered = {0}, good = {0};
  for (int i = 0; i < moves->count; i++)
    if (acceptable(state, &candidates->items[i])) {
      *WF_PUSH(state->scratch, &failing) = candidates->items[i];
      *WF_PUSH(state->scratch, &offered) = moves->items[i];
    }
  const bool *kept = ask_keeper(state, failing.items, failing.count);
  const wf_reduce_candidate *first = NULL;
  for (int i = 0; i < failing.count; i++)
    if (kept[i]) {
      *WF_PUSH(state->scratch, &good) = offered.items[i];
      first = first ? first : &failing.items[i];
    }
  if (first && (good.count == 1 || !take_boldly(state, &good, first)))
    adopt(state, &first->draft);
  return first != NULL;
}

static bool try_group(search *state, const wf_shrink_step *group) {
  wf_arena_reset(state->scratch);
  wf_reduce_candidates candidates = {0};
  move_list moves = list_moves(state, group, &candidates), good = {0};
  wf_lower_candidates(state->reducer, state->scratch, &candidates);
  assert(moves.count == candidates.count);
  const wf_reduce_candidate *first = NULL;
  for (int i = 0; i < moves.count; i++) {
    if ((good.count &&
         same_spot(good.items[good.count - 1].spot, moves.items[i].spot)) ||
        !acceptable(state, &candidates.items[i]))
      continue;
    *WF_PUSH(state->scratch, &good) = moves.items[i];
    first = first ? first : &candidates.items[i];
  }
  return first && (take_boldly(state, &good, first) ||
                   take_warily(state, &moves, &candidates));
}

// Starting llc costs as much as a dozen kernels. So where few steps are likely
// to be taken, all are compiled at once, and wait in the backend's cache.
static void look_ahead(search *state) {
  wf_backend *backend = state->reducer->backend;
  if (!wf_backend_llc(backend) || !wf_backend_llc_state(backend)->cache ||
      wf_count_statements(state->result.draft.program) > LOOK_AHEAD_STATEMENTS)
    return;
  wf_arena_reset(state->scratch);
  wf_reduce_candidates candidates = {0};
  for (int i = 0; i < WF_COUNT(groups); i++)
    list_moves(state, groups[i], &candidates);
  list_moves(state, last_resort, &candidates);
  wf_lower_candidates(state->reducer, state->scratch, &candidates);
}

wf_shrunk wf_shrink(const wf_reducer *reducer, wf_arena *arena,
                    wf_litmus_alarm alarm, bool may_race, bool nearly_minimal) {
  search state = {
      .reducer = reducer,
      .signature = alarm.signature,
      .keep = arena,
      .scratch = wf_arena_new(),
      .solver = may_race ? NULL : wf_new_solver(),
  };
  wf_draft start = wf_new_draft(arena, alarm.program, alarm.thread);
  adopt(&state, &start);
  int idle = 0; // groups in a row that could do nothing
  for (int i = 0; idle < WF_COUNT(groups) && !wf_out_of_time(reducer);) {
    if (!i && nearly_minimal)
      look_ahead(&state);
    nearly_minimal |= i == WF_COUNT(groups) - 1;
    bool shrank = try_group(&state, groups[i]);
    idle = shrank ? 0 : idle + 1;
    i = (i + !shrank) % WF_COUNT(groups);
    if (idle == WF_COUNT(groups) && try_group(&state, last_resort))
      idle = 0;
  }
  state.result.finished = !wf_out_of_time(reducer);
  if (state.solver)
    wf_free_solver(state.solver);
  wf_arena_free(state.scratch);
  return state.result;
}
