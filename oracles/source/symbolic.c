// The search for a path's executions by Z3. Sources, the order of writes and
// all values are unknowns, and each solution must tell the query something
// new.
#include "source/search.h"

#include "solver/relation_terms.h"

typedef struct symbol {
  wf_formula *word, *undefined;
} symbol;

typedef struct encoder {
  wf_source_query *asked;
  const wf_source_path *path;
  const wf_source_model *model;
  wf_query *query;
  wf_relation_terms *terms;
  symbol *expressions, *slots;
  wf_formula *branches_on_undef;
  wf_formula *racing_writes;       // false once that is no news
  wf_formula *may_hold, *may_fail; // the proposition
  wf_formula *new_outcome;         // true if no known outcome covers this one
} encoder;

static wf_formula *pair(encoder *state, const wf_relation *relation, int from,
                        int to) {
  return wf_pair_formula(state->terms, relation, from, to);
}

static wf_formula *equal(encoder *state, wf_formula *a, wf_formula *b) {
  return wf_word_operation(state->query, WF_WORD_EQUAL, a, b);
}

// Adds one more alternative to those of which exactly one must hold.
static wf_formula *exclusive_or(encoder *state, wf_formula *earlier,
                                wf_formula *next) {
  wf_query *query = state->query;
  wf_require(query, wf_not(query, wf_and(query, earlier, next)));
  return wf_or(query, earlier, next);
}

static void require_execution(encoder *state) {
  const wf_source_model *model = state->model;
  for (int event = 0; event < state->path->events.count; event++) {
    wf_formula *sourced = pair(state, model->unsourced, event, event);
    for (int write = 0; write < state->path->events.count; write++) {
      sourced =
          exclusive_or(state, sourced, pair(state, model->rf, write, event));
      if (write < event && wf_may_relate(model->co, write, event)) {
        wf_formula *before = pair(state, model->co, write, event);
        wf_formula *after = pair(state, model->co, event, write);
        wf_require(state->query, exclusive_or(state, before, after));
      }
    }
    if (wf_may_relate(model->unsourced, event, event))
      wf_require(state->query, sourced);
  }
  for (int i = 0; i < model->axioms.count; i++)
    wf_require_constraint(state->terms, &model->axioms.items[i]);
}

static wf_formula *apply_rmw(wf_query *query, wf_rmw rmw, wf_formula *old,
                             wf_formula *change) {
  static const wf_word_operator operators[WF_BASIC_RMW_COUNT] = {
      [WF_RMW_ADD] = WF_WORD_ADD,
      [WF_RMW_SUB] = WF_WORD_SUBTRACT,
      [WF_RMW_AND] = WF_WORD_AND,
      [WF_RMW_OR] = WF_WORD_OR,
      [WF_RMW_XOR] = WF_WORD_XOR,
      [WF_RMW_MAX] = WF_WORD_SIGNED_LESS,
      [WF_RMW_MIN] = WF_WORD_SIGNED_LESS,
      [WF_RMW_UMAX] = WF_WORD_UNSIGNED_LESS,
      [WF_RMW_UMIN] = WF_WORD_UNSIGNED_LESS};
  if ((int)rmw >= WF_BASIC_RMW_COUNT)
    return wf_unknown_word(query); // see mend_updates
  wf_formula *result = wf_word_operation(query, operators[rmw], old, change);
  if (rmw == WF_RMW_MAX || rmw == WF_RMW_UMAX)
    return wf_if_else(query, result, change, old);
  if (rmw == WF_RMW_MIN || rmw == WF_RMW_UMIN)
    return wf_if_else(query, result, old, change);
  return result;
}

static symbol encode_expression(encoder *state,
                                const wf_expression *expression) {
  wf_query *query = state->query;
  if (expression->kind == WF_EXPRESSION_READ)
    return (symbol){wf_unknown_word(query), wf_unknown_truth(query)};
  if (expression->kind != WF_EXPRESSION_RMW)
    return (symbol){wf_word(query, expression->number),
                    wf_truth(query, expression->kind == WF_EXPRESSION_UNDEF)};
  symbol old = state->expressions[expression->left];
  symbol change = state->expressions[expression->right];
  return (symbol){apply_rmw(query, expression->rmw, old.word, change.word),
                  wf_or(query, old.undefined, change.undefined)};
}

// What `write` writes if `test` holds, and otherwise `other`, if there is one.
static symbol written_if(encoder *state, wf_formula *test, int write,
                         symbol other) {
  symbol written = state->expressions[state->path->events.items[write].written];
  if (!other.word)
    return written;
  return (symbol){
      wf_if_else(state->query, test, written.word, other.word),
      wf_if_else(state->query, test, written.undefined, other.undefined)};
}

static void require_read_value(encoder *state, int read, symbol result) {
  wf_query *query = state->query;
  symbol seen = {0};
  for (int write = 0; write < state->path->events.count; write++)
    if (wf_may_relate(state->model->source, write, read))
      seen = written_if(state, pair(state, state->model->source, write, read),
                        write, seen);
  if (!seen.word)
    return;
  wf_formula *undefined = wf_or(query, seen.undefined,
                                pair(state, state->model->racing, read, read));
  wf_require(query, equal(state, result.word, seen.word));
  wf_require(query, wf_if_else(query, result.undefined, undefined,
                               wf_not(query, undefined)));
}

static void encode_values(encoder *state) {
  const wf_expression *expressions = state->path->expressions.items;
  int count = state->path->expressions.count;
  state->expressions = WF_NEW(state->path->arena, symbol, count);
  for (int i = 0; i < count; i++)
    state->expressions[i] = encode_expression(state, &expressions[i]);
  for (int i = 0; i < count; i++)
    if (expressions[i].kind == WF_EXPRESSION_READ)
      require_read_value(state, expressions[i].left, state->expressions[i]);
}

static void require_guards(encoder *state) {
  wf_query *query = state->query;
  state->branches_on_undef = wf_truth(query, false);
  for (int i = 0; i < state->path->guards.count; i++) {
    const wf_path_guard *guard = &state->path->guards.items[i];
    symbol left = state->expressions[guard->left];
    symbol right = state->expressions[guard->right];
    wf_formula *undefined = wf_or(query, left.undefined, right.undefined);
    wf_formula *holds = wf_word_operation(
        query,
        guard->test == WF_TEST_EQUAL ? WF_WORD_EQUAL : WF_WORD_UNSIGNED_LESS,
        left.word, right.word);
    if (!guard->holds)
      holds = wf_not(query, holds);
    if (guard->is_branch)
      state->branches_on_undef =
          wf_or(query, state->branches_on_undef, undefined);
    wf_require(query, guard->is_branch || guard->is_exact
                          ? holds
                          : wf_or(query, holds, undefined));
  }
}

static symbol final_value(encoder *state, int cell) {
  wf_query *query = state->query;
  const wf_source_model *model = state->model;
  symbol last = {0};
  wf_formula *contested = wf_truth(query, false);
  for (int i = 0; i < state->path->events.count; i++) {
    const wf_source_event *event = &state->path->events.items[i];
    if (!event->writes || event->cell != cell)
      continue;
    last = written_if(
        state, wf_not(query, pair(state, model->overwritten, i, i)), i, last);
    contested = wf_or(query, contested, pair(state, model->contested, i, i));
  }
  last.undefined = wf_or(query, last.undefined, contested);
  return last;
}

static void encode_slots(encoder *state) {
  const wf_launch *launch = state->asked->launch;
  state->slots = WF_NEW(state->path->arena, symbol, launch->slots.count);
  for (int i = 0; i < launch->slots.count; i++) {
    int expression = state->path->slots[i];
    symbol *slot = &state->slots[i];
    *slot =
        expression < 0 ? final_value(state, i) : state->expressions[expression];
    if (launch->slots.items[i].kind != WF_SLOT_CHOICE)
      slot->undefined =
          wf_or(state->query, slot->undefined, state->branches_on_undef);
  }
}

static void encode_proposition(encoder *state) {
  wf_query *query = state->query;
  const wf_proposition *proposition = state->asked->proposition;
  int count = proposition->count;
  wf_formula **holds = WF_NEW(state->path->arena, wf_formula *, count);
  wf_formula **fails = WF_NEW(state->path->arena, wf_formula *, count);
  for (int i = 0; i < count; i++) {
    const wf_proposition_term *term = &proposition->items[i];
    if (term->kind == WF_PROPOSITION_NOT) {
      holds[i] = fails[term->left];
      fails[i] = holds[term->left];
    } else if (term->kind == WF_PROPOSITION_AND) {
      holds[i] = wf_and(query, holds[term->left], holds[term->right]);
      fails[i] = wf_or(query, fails[term->left], fails[term->right]);
    } else if (term->kind == WF_PROPOSITION_OR) {
      holds[i] = wf_or(query, holds[term->left], holds[term->right]);
      fails[i] = wf_and(query, fails[term->left], fails[term->right]);
    } else if (term->kind == WF_PROPOSITION_TRUTH) {
      holds[i] = wf_truth(query, term->value);
      fails[i] = wf_not(query, holds[i]);
    } else {
      symbol value = state->slots[term->slot];
      wf_formula *same = equal(state, value.word, wf_word(query, term->value));
      holds[i] = wf_or(query, value.undefined, same);
      fails[i] = wf_or(query, value.undefined, wf_not(query, same));
    }
  }
  state->may_hold = count ? holds[count - 1] : wf_truth(query, true);
  state->may_fail = count ? fails[count - 1] : wf_truth(query, false);
}

static void rule_out(encoder *state, wf_outcome outcome) {
  wf_query *query = state->query;
  wf_formula *differs = wf_truth(query, false);
  for (int i = 0; i < state->asked->launch->slots.count &&
                  differs != wf_truth(query, true);
       i++) {
    if (outcome.undefined && outcome.undefined[i])
      continue;
    symbol slot = state->slots[i];
    wf_formula *same =
        equal(state, slot.word, wf_word(query, outcome.values[i]));
    differs = wf_or(query, differs, wf_implies(query, same, slot.undefined));
  }
  wf_require(query, wf_implies(query, state->new_outcome, differs));
}

static wf_formula *races(encoder *state, const wf_path_read *read) {
  return read->event == WF_NO_SOURCE_EVENT
             ? wf_truth(state->query, true)
             : pair(state, state->model->racing, read->event, read->event);
}

static wf_formula *finds_racing_writes(encoder *state) {
  wf_formula *any = wf_truth(state->query, false);
  if (wf_seeks_racing_writes(state->asked, state->path))
    for (int i = 0; i < state->path->events.count; i++)
      any =
          wf_or(state->query, any, pair(state, state->model->contested, i, i));
  return any;
}

static void require_news(encoder *state) {
  wf_query *query = state->query;
  const wf_source_query *asked = state->asked;
  wf_formula *news = state->new_outcome;
  if (asked->proposition && !(asked->observation & WF_ALWAYS))
    news = wf_or(query, news, state->may_hold);
  if (asked->proposition && !(asked->observation & WF_NEVER))
    news = wf_or(query, news, state->may_fail);
  if (state->path->ending != WF_PATH_ENDS)
    news = wf_if_else(query, state->branches_on_undef, news,
                      wf_truth(query, state->path->ending >= WF_PATH_IS_CUT));
  if (!asked->allowed.undefined_control)
    news = wf_or(query, news, state->branches_on_undef);
  for (int i = 0; i < state->path->reads.count; i++)
    if (!wf_known_to_race(asked, &state->path->reads.items[i]))
      news = wf_or(query, news, races(state, &state->path->reads.items[i]));
  wf_require(query, wf_or(query, news, state->racing_writes));
}

static wf_formula *has_value(encoder *state, int expression, uint32_t value) {
  return equal(state, state->expressions[expression].word,
               wf_word(state->query, value));
}

// Z3 guesses the result of an update that is not basic, such as fadd. For each
// guess that is wrong, it is told the result on those operands. Each value
// comes from the program's numbers in finitely many steps, so this ends.
static bool mend_updates(encoder *state) {
  wf_query *query = state->query;
  wf_formula *facts = wf_truth(query, true);
  for (int i = 0; i < state->path->expressions.count; i++) {
    const wf_expression *update = &state->path->expressions.items[i];
    if (update->kind != WF_EXPRESSION_RMW ||
        (int)update->rmw < WF_BASIC_RMW_COUNT)
      continue;
    uint32_t old = wf_word_found(query, state->expressions[update->left].word);
    uint32_t change =
        wf_word_found(query, state->expressions[update->right].word);
    uint32_t result = wf_apply_rmw(update->rmw, old, change);
    if (wf_word_found(query, state->expressions[i].word) == result)
      continue;
    wf_formula *given = wf_and(query, has_value(state, update->left, old),
                               has_value(state, update->right, change));
    facts = wf_and(query, facts,
                   wf_implies(query, given, has_value(state, i, result)));
  }
  if (facts == wf_truth(query, true))
    return false;
  wf_require(query, facts);
  return true;
}

static void record_solution(encoder *state, wf_state found) {
  wf_query *query = state->query;
  wf_source_query *asked = state->asked;
  for (int i = 0; i < asked->launch->slots.count; i++) {
    found.undefined[i] = wf_truth_found(query, state->slots[i].undefined);
    found.values[i] =
        found.undefined[i] ? 0 : wf_word_found(query, state->slots[i].word);
  }
  asked->allowed.writes_race |= wf_truth_found(query, state->racing_writes);
  wf_record_state(asked, state->path, found,
                  wf_truth_found(query, state->branches_on_undef));
  for (int i = 0; i < state->path->reads.count; i++)
    if (wf_truth_found(query, races(state, &state->path->reads.items[i])))
      wf_record_race(asked, &state->path->reads.items[i]);
}

void wf_solve_executions(wf_source_query *asked, const wf_source_path *path,
                         const wf_source_model *model) {
  wf_query *query = wf_begin_query(path->arena, asked->options->solver);
  encoder state = {.asked = asked,
                   .path = path,
                   .model = model,
                   .query = query,
                   .terms = wf_new_relation_terms(query, model->algebra),
                   .new_outcome = !asked->proposition ? wf_unknown_truth(query)
                                                      : wf_truth(query, false)};
  asked->allowed.used_z3 = true;
  require_execution(&state);
  encode_values(&state);
  require_guards(&state);
  encode_slots(&state);
  if (asked->proposition)
    encode_proposition(&state);
  wf_state found = wf_new_state(path->arena, asked);
  for (int ruled_out = 0; wf_query_has_time(asked);) {
    while (ruled_out < asked->allowed.outcomes.count)
      rule_out(&state, asked->allowed.outcomes.items[ruled_out++]);
    state.racing_writes = finds_racing_writes(&state);
    require_news(&state);
    wf_answer answer = wf_solve_query(query, asked->deadline);
    if (answer == WF_UNKNOWN)
      asked->failed =
          !wf_fail(asked->reason, "the source model is undecided: %s",
                   wf_why_unknown(asked->options->solver));
    if (answer != WF_SATISFIABLE)
      break;
    if (!mend_updates(&state))
      record_solution(&state, found);
  }
  wf_end_query(query);
}
