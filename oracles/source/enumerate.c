// The native search for a path's executions. It gives each atomic read a
// source, picks each cell's last write, and then needs just one order of the
// other writes. A partial execution is dropped as soon as it breaks an axiom
// that no further choice can mend, or can tell the query nothing new.
#include "source/search.h"

// Rows of a matrix, summed over the steps since the last news.
enum { PATIENCE = 1 << 20, STEPS_BETWEEN_CLOCKS = 256 };
// Z3 is slower than this search at ordering so many updates.
enum { MANY_UPDATES = 6, PATIENCE_WITH_UPDATES = 1 << 27 };

// What is known of an expression. While sources are open, `undefined` means
// that it may turn out so.
typedef struct value {
  uint32_t number;
  bool known, undefined;
  unsigned round;
} value;

typedef struct write_pair {
  int first, second;
} write_pair;

typedef struct search {
  wf_source_query *query;
  const wf_source_path *path;
  const wf_source_model *model;
  const wf_source_event *events;
  int count;
  bool may_give_up, stopped;
  unsigned steps, effort, patience;

  WF_LIST(int) atomic_reads;
  int telling_reads; // the first of those, on which a value or a guard depends
  WF_LIST(write_pair) pairs; // that co orders
  int *next_write;           // in the same cell, or WF_NO_SOURCE_EVENT
  int *readers;              // how many reads have each write as their source
  int *sources;
  bool sources_open;
  value *values;
  unsigned round;
  bool branches_on_undef;
  wf_state state;
} search;

static bool is_consistent(search *state, unsigned open_variables) {
  state->effort += (unsigned)state->count;
  if (++state->steps % STEPS_BETWEEN_CLOCKS == 0)
    wf_query_has_time(state->query);
  state->stopped |= state->query->failed || state->query->reached ||
                    (state->may_give_up && state->effort > state->patience);
  for (int i = 0; !state->stopped && i < state->model->axioms.count; i++) {
    const wf_constraint *axiom = &state->model->axioms.items[i];
    if (!(axiom->relation->falls & open_variables) &&
        !wf_constraint_holds(axiom))
      return false;
  }
  return !state->stopped;
}

static bool writes_are_consistent(search *state) {
  return is_consistent(state, state->model->co->rises);
}

static int initial_write(const search *state, int event) {
  int write = 0;
  while (state->events[write].cell != state->events[event].cell)
    write++;
  return write;
}

static int source_of(const search *state, int read) {
  if (state->sources_open || state->sources[read] != WF_NO_SOURCE_EVENT)
    return state->sources[read];
  int write = initial_write(state, read);
  while (write != WF_NO_SOURCE_EVENT &&
         !wf_related(state->model->source, write, read))
    write = state->next_write[write];
  return write;
}

static value evaluate(search *state, int index) {
  const wf_expression *expression = &state->path->expressions.items[index];
  if (expression->kind <= WF_EXPRESSION_UNDEF)
    return (value){expression->number, true,
                   expression->kind == WF_EXPRESSION_UNDEF, 0};
  if (state->values[index].round == state->round)
    return state->values[index];
  value result = {.undefined = true, .round = state->round};
  state->values[index] = result; // what a cycle gives
  if (expression->kind == WF_EXPRESSION_RMW) {
    value old = evaluate(state, expression->left);
    value change = evaluate(state, expression->right);
    result.number = wf_apply_rmw(expression->rmw, old.number, change.number);
    result.known = old.known && change.known;
    result.undefined = old.undefined || change.undefined;
  } else {
    int read = expression->left;
    int source = source_of(state, read);
    if (source != WF_NO_SOURCE_EVENT)
      result = evaluate(state, state->events[source].written);
    result.undefined |= wf_related(state->model->racing, read, read);
    result.round = state->round;
  }
  return state->values[index] = result;
}

// A branch follows the value that a racing read would have had, so that no race
// is caused by the branch that it decides.
static bool guards_may_hold(search *state) {
  state->round++;
  state->branches_on_undef = false;
  for (int i = 0; i < state->path->guards.count; i++) {
    const wf_path_guard *guard = &state->path->guards.items[i];
    value left = evaluate(state, guard->left);
    value right = evaluate(state, guard->right);
    bool undefined = left.undefined || right.undefined;
    state->branches_on_undef |= undefined && guard->is_branch;
    if (left.known && right.known &&
        (guard->is_branch || guard->is_exact || !undefined) &&
        wf_test_holds(guard->test, left.number, right.number) != guard->holds)
      return false;
  }
  return true;
}

static void set_slot(search *state, int slot, value result) {
  state->state.undefined[slot] = result.undefined;
  state->state.values[slot] = result.undefined ? 0 : result.number;
}

// Cells that have events are left undefined.
static void fill_state(search *state) {
  for (int i = 0; i < state->query->launch->slots.count; i++) {
    int expression = state->path->slots[i];
    set_slot(state, i,
             expression < 0 ? (value){.undefined = true}
                            : evaluate(state, expression));
  }
  if (state->branches_on_undef)
    wf_undefine_state(state->query, state->state);
}

static bool races(const search *state, const wf_path_read *read) {
  return read->event == WF_NO_SOURCE_EVENT ||
         wf_related(state->model->racing, read->event, read->event);
}

// While sources are open, whether it may turn out so.
static bool finds_racing_writes(const search *state) {
  const wf_source_query *query = state->query;
  if (!wf_seeks_racing_writes(query, state->path))
    return false;
  for (int i = 0; i < state->count; i++)
    if (wf_related(state->model->contested, i, i))
      return true;
  return false;
}

static bool may_bring_news(search *state) {
  wf_source_query *query = state->query;
  if (wf_state_is_news(query, state->path, state->state,
                       state->branches_on_undef) ||
      (state->sources_open && state->path->ending >= WF_PATH_IS_CUT) ||
      (state->branches_on_undef && !query->allowed.undefined_control &&
       (query->allowed.races || !state->sources_open)))
    return true;
  for (int i = 0; i < state->path->reads.count; i++) {
    const wf_path_read *read = &state->path->reads.items[i];
    if (races(state, read) && !wf_known_to_race(query, read))
      return true;
  }
  return finds_racing_writes(state);
}

static void record(search *state) {
  state->query->allowed.writes_race |= finds_racing_writes(state);
  wf_record_state(state->query, state->path, state->state,
                  state->branches_on_undef);
  for (int i = 0; i < state->path->reads.count; i++)
    if (races(state, &state->path->reads.items[i]))
      wf_record_race(state->query, &state->path->reads.items[i]);
  state->effort = 0;
}

// Writes that are read are the likeliest to conflict, so they go first.
static const write_pair *next_open_pair(search *state) {
  const wf_algebra *algebra = state->model->algebra;
  const uint64_t *mo = wf_evaluate(state->model->mo);
  const write_pair *best = NULL;
  int best_score = -1;
  for (int i = 0; i < state->pairs.count && best_score < 2; i++) {
    const write_pair *pair = &state->pairs.items[i];
    int score =
        (state->readers[pair->first] > 0) + (state->readers[pair->second] > 0);
    if (score > best_score &&
        !wf_matrix_has(algebra, mo, pair->first, pair->second) &&
        !wf_matrix_has(algebra, mo, pair->second, pair->first)) {
      best = pair;
      best_score = score;
    }
  }
  return best;
}

static bool can_order_writes(search *state) {
  const write_pair *pair = state->pairs.count ? next_open_pair(state) : NULL;
  bool found = !pair;
  for (int reversed = 0; !found && reversed < 2; reversed++) {
    int from = reversed ? pair->second : pair->first;
    int to = reversed ? pair->first : pair->second;
    wf_assign_pair(state->model->co, from, to, true);
    found = writes_are_consistent(state) && can_order_writes(state);
    wf_assign_pair(state->model->co, from, to, false);
  }
  return found;
}

static void make_last(search *state, const int *rivals, int count, int last,
                      bool holds) {
  for (int i = 0; i < count; i++)
    if (rivals[i] != last)
      wf_assign_pair(state->model->co, rivals[i], last, holds);
}

// The cells are numbered by their initial writes, which are the first events.
static void choose_last_writes(search *state, int initial) {
  const wf_source_model *model = state->model;
  if (state->branches_on_undef || state->path->ending != WF_PATH_ENDS ||
      initial == state->count ||
      state->events[initial].thread != WF_NO_THREAD) {
    if (may_bring_news(state) && can_order_writes(state))
      record(state);
    return;
  }
  int cell = state->events[initial].cell;
  int rivals[WF_MAX_RELATION_SIZE];
  int count = 0;
  bool contested = false;
  for (int i = initial; i != WF_NO_SOURCE_EVENT; i = state->next_write[i]) {
    contested |= wf_related(model->contested, i, i);
    if (!wf_related(model->overwritten, i, i))
      rivals[count++] = i;
  }
  if (contested || count == 0) {
    choose_last_writes(state, initial + 1);
    return;
  }
  for (int i = 0; i < count && !state->stopped; i++) {
    set_slot(state, cell, evaluate(state, state->events[rivals[i]].written));
    if (state->query->proposition && !may_bring_news(state))
      continue;
    make_last(state, rivals, count, rivals[i], true);
    if (count == 1 || writes_are_consistent(state))
      choose_last_writes(state, initial + 1);
    make_last(state, rivals, count, rivals[i], false);
  }
  set_slot(state, cell, (value){.undefined = true});
}

// Fills in the cells that have events. False if some has a choice of last
// writes.
static bool fill_settled_cells(search *state) {
  for (int initial = 0;
       initial < state->count && state->events[initial].thread == WF_NO_THREAD;
       initial++) {
    int last = initial, count = 0;
    for (int i = initial; i != WF_NO_SOURCE_EVENT; i = state->next_write[i])
      if (!wf_related(state->model->overwritten, i, i)) {
        last = i;
        count++;
      }
    if (count != 1 || wf_related(state->model->contested, last, last))
      return false;
    set_slot(state, state->events[initial].cell,
             evaluate(state, state->events[last].written));
  }
  return true;
}

// Once the telling reads have sources, the others can only make the outcome
// less undefined, so a known one covers all that they can give.
static bool can_tell_news(const search *state, int sourced) {
  return state->query->proposition || state->path->ending != WF_PATH_ENDS ||
         (state->sources_open && sourced >= state->telling_reads);
}

static bool is_promising(search *state, int sourced) {
  if (!guards_may_hold(state))
    return false;
  if (can_tell_news(state, sourced)) {
    fill_state(state);
    bool lists = !state->query->proposition && !state->branches_on_undef &&
                 state->path->ending == WF_PATH_ENDS;
    if ((!lists || fill_settled_cells(state)) && !may_bring_news(state))
      return false;
  }
  return state->sources_open ? is_consistent(state, ~0U)
                             : writes_are_consistent(state);
}

static void choose_sources(search *state, int index) {
  const wf_source_model *model = state->model;
  state->sources_open = index < state->atomic_reads.count;
  if (state->stopped || !is_promising(state, index))
    return;
  if (!state->sources_open) {
    fill_state(state);
    choose_last_writes(state, 0);
    return;
  }
  int read = state->atomic_reads.items[index];
  bool may_race = wf_related(model->racing, read, read);
  for (int write = initial_write(state, read); write != WF_NO_SOURCE_EVENT;
       write = state->next_write[write]) {
    if (write == read)
      continue;
    state->sources[read] = write;
    state->readers[write]++;
    wf_assign_pair(model->rf, write, read, true);
    choose_sources(state, index + 1);
    wf_assign_pair(model->rf, write, read, false);
    state->readers[write]--;
  }
  state->sources[read] = WF_NO_SOURCE_EVENT;
  if (may_race) {
    wf_assign_pair(model->unsourced, read, read, true);
    choose_sources(state, index + 1);
    wf_assign_pair(model->unsourced, read, read, false);
  }
}

// An expression comes after its operands.
static const bool *find_telling_reads(const wf_source_path *path, int slots) {
  bool *needed = WF_NEW(path->arena, bool, path->expressions.count);
  bool *telling = WF_NEW(path->arena, bool, path->events.count);
  for (int i = 0; i < slots; i++)
    if (path->slots[i] >= 0)
      needed[path->slots[i]] = true;
  for (int i = 0; i < path->guards.count; i++)
    needed[path->guards.items[i].left] = needed[path->guards.items[i].right] =
        true;
  for (int i = 0; i < path->events.count; i++) {
    needed[path->events.items[i].written] = true;
    telling[i] = path->events.items[i].writes;
  }
  for (int i = path->expressions.count - 1; i >= 0; i--) {
    const wf_expression *expression = &path->expressions.items[i];
    if (needed[i] && expression->kind == WF_EXPRESSION_READ)
      telling[expression->left] = true;
    if (needed[i] && expression->kind == WF_EXPRESSION_RMW)
      needed[expression->left] = needed[expression->right] = true;
  }
  return telling;
}

static void list_atomic_reads(search *state) {
  const bool *telling =
      find_telling_reads(state->path, state->query->launch->slots.count);
  for (int first = 1; first >= 0; first--) {
    state->telling_reads = state->atomic_reads.count;
    for (int i = 0; i < state->count; i++)
      if (telling[i] == first && wf_may_relate(state->model->unsourced, i, i))
        *WF_PUSH(state->path->arena, &state->atomic_reads) = i;
  }
}

static void index_events(search *state) {
  wf_arena *arena = state->path->arena;
  for (int i = 0; i < state->count; i++) {
    state->sources[i] = state->next_write[i] = WF_NO_SOURCE_EVENT;
    if (!state->events[i].writes || state->events[i].thread == WF_NO_THREAD)
      continue;
    int last = initial_write(state, i);
    while (state->next_write[last] != WF_NO_SOURCE_EVENT) {
      last = state->next_write[last];
      if (wf_may_relate(state->model->co, last, i))
        *WF_PUSH(arena, &state->pairs) = (write_pair){last, i};
    }
    state->next_write[last] = i;
  }
}

bool wf_enumerate_executions(wf_source_query *query, const wf_source_path *path,
                             const wf_source_model *model, bool may_give_up) {
  wf_arena *arena = path->arena;
  int count = path->events.count;
  search state = {.query = query,
                  .path = path,
                  .model = model,
                  .events = path->events.items,
                  .count = count,
                  .may_give_up = may_give_up,
                  .next_write = WF_NEW(arena, int, count),
                  .readers = WF_NEW(arena, int, count),
                  .sources = WF_NEW(arena, int, count),
                  .values = WF_NEW(arena, value, path->expressions.count),
                  .state = wf_new_state(arena, query)};
  index_events(&state);
  list_atomic_reads(&state);
  int updates = 0;
  for (int i = 0; i < count; i++)
    updates += state.events[i].reads && state.events[i].writes;
  state.patience = updates < MANY_UPDATES ? PATIENCE : PATIENCE_WITH_UPDATES;
  choose_sources(&state, 0);
  return !state.stopped || query->failed || query->reached;
}
