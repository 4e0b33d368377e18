// A wave does its barriers and marks as a whole, and the halves of a barrier in
// turn. A word that is shared is written at one width.
#include "program/validate_waves.h"

// What a wave may be, as a set.
enum { NOT_ARRIVED = 1, ARRIVED = 2 };

typedef struct wave_checker {
  const wf_thread *thread;
  const char *path;
  wf_error *error;
  bool varies[WF_MAX_REGISTERS]; // from lane to lane
  bool grew, failed;
} wave_checker;

typedef struct wave_context {
  bool divergent, spinning;
} wave_context;

static bool value_varies(const wave_checker *checker, wf_program_value value) {
  return checker->thread->more_lanes &&
         (value.kind == WF_VALUE_LANE ||
          (value.kind == WF_VALUE_REGISTER && checker->varies[value.number]));
}

// Each lane reads memory for itself, so what it finds may differ.
static void note_results(wave_checker *checker, const wf_statement *statement,
                         wave_context context) {
  if (!context.divergent && !wf_accesses_memory(statement) &&
      !value_varies(checker, statement->value) &&
      !value_varies(checker, statement->expected))
    return;
  int results[WF_MAX_RESULTS];
  for (int i = wf_list_results(statement, results) - 1; i >= 0; i--) {
    checker->grew |= !checker->varies[results[i]];
    checker->varies[results[i]] = true;
  }
}

static const char *fault_of(wf_operation operation, wave_context context,
                            unsigned arrivals) {
  bool meets = wf_does(operation, WF_DOES_MEET);
  if (context.divergent &&
      (meets || operation == WF_ASYNCMARK || operation == WF_WAIT_ASYNCMARK))
    return "is for a whole wave, but its lanes may differ in a test around it";
  if (!meets)
    return NULL;
  if (context.spinning)
    return "cannot be in a spin loop";
  if (operation == WF_BARRIER_WAIT)
    return arrivals & NOT_ARRIVED
               ? "would never end: it needs a 'barrier signal' of its own "
                 "thread before it, on every path"
               : NULL;
  return arrivals & ARRIVED
             ? "may follow a 'barrier signal' that no 'barrier wait' has ended"
             : NULL;
}

static void check_simple(wave_checker *checker, const wf_statement *statement,
                         wave_context context, unsigned *arrivals) {
  wf_operation operation = statement->operation;
  const char *fault = fault_of(operation, context, *arrivals);
  if (fault && !checker->failed)
    wf_fail_at(checker->error, checker->path, statement->line, 0, "'%s' %s",
               wf_operation_name(operation), fault);
  checker->failed |= fault != NULL;
  if (wf_does(operation, WF_DOES_MEET))
    *arrivals = operation == WF_BARRIER_SIGNAL ? ARRIVED : NOT_ARRIVED;
  if (checker->thread->more_lanes)
    note_results(checker, statement, context);
}

static int check_statements(wave_checker *checker, int index,
                            wave_context context, unsigned *arrivals);

// Returns the index of its `end`.
static int check_block(wave_checker *checker, int index, wave_context context,
                       unsigned *arrivals) {
  const wf_statement *all = checker->thread->statements.items;
  const wf_statement *statement = &all[index];
  context.spinning |= statement->operation == WF_DO;
  if (wf_takes(statement->operation, WF_TAKES_TEST))
    context.divergent |= value_varies(checker, wf_tested_value(statement)) ||
                         value_varies(checker, statement->value);
  unsigned before = *arrivals;
  int end = check_statements(checker, index + 1, context, arrivals);
  if (wf_does(statement->operation, WF_DOES_LOOP)) {
    if (*arrivals != before && statement->count > 1)
      check_statements(checker, index + 1, context, arrivals);
    return end;
  }
  if (all[end].operation == WF_ELSE)
    end = check_statements(checker, end + 1, context, &before);
  *arrivals |= before;
  return end;
}

// Goes on to an `else`, an `end` or the thread's end, and returns its index.
static int check_statements(wave_checker *checker, int index,
                            wave_context context, unsigned *arrivals) {
  for (; index < checker->thread->statements.count; index++) {
    const wf_statement *statement = &checker->thread->statements.items[index];
    if (wf_does(statement->operation, WF_DOES_CLOSE))
      break;
    if (wf_opens_block(statement))
      index = check_block(checker, index, context, arrivals);
    else
      check_simple(checker, statement, context, arrivals);
  }
  return index;
}

static bool check_wave(const wf_thread *thread, const char *path,
                       wf_error *error) {
  wave_checker checker = {.thread = thread, .path = path, .error = error};
  do {
    unsigned arrivals = NOT_ARRIVED;
    checker.grew = false;
    check_statements(&checker, 0, (wave_context){0}, &arrivals);
  } while (checker.grew && !checker.failed);
  return !checker.failed;
}

static bool is_narrow_store(const wf_statement *statement) {
  return statement->operation == WF_STORE && statement->width &&
         statement->width < WF_WORD_BYTES;
}

// Whether that lane may write that word in the statement.
static bool may_write_word(const wf_statement *statement, int lane,
                           int location, int word) {
  if (!wf_writes_to(statement, location))
    return false;
  wf_program_value index = wf_does(statement->operation, WF_DOES_COPY)
                               ? statement->destination_index
                               : statement->index;
  if (index.kind == WF_VALUE_NUMBER)
    return word >= (int)index.number &&
           word < (int)index.number + wf_statement_words(statement);
  if (index.kind == WF_VALUE_LANE)
    return word == lane;
  return index.kind == WF_VALUE_REGISTER || word > 0;
}

// Among the threads that share the word with `thread`.
static bool mixes_widths(const wf_program *program, int thread, int location,
                         int word) {
  bool local = program->locations.items[location].space == WF_LOCAL;
  int writers = 0;
  unsigned widths = 0;
  for (int t = 0; t < program->threads.count; t++) {
    const wf_thread *other = &program->threads.items[t];
    if (local && !wf_scope_holds(program, WF_WORKGROUP, thread, t))
      continue;
    for (int lane = 0; lane <= other->more_lanes; lane++) {
      unsigned own = 0;
      for (int i = 0; i < other->statements.count; i++) {
        const wf_statement *each = &other->statements.items[i];
        if (may_write_word(each, lane, location, word))
          own |= is_narrow_store(each) ? (unsigned)each->width : WF_WORD_BYTES;
      }
      writers += own != 0;
      widths |= own;
    }
  }
  return writers > 1 && widths & (widths - 1);
}

static bool check_widths(const wf_program *program, int thread,
                         const char *path, wf_error *error) {
  const wf_thread *body = &program->threads.items[thread];
  uint64_t checked[WF_MAX_LOCATIONS] = {0};
  for (int i = 0; i < body->statements.count; i++) {
    const wf_statement *store = &body->statements.items[i];
    if (!is_narrow_store(store))
      continue;
    const wf_location *location = &program->locations.items[store->location];
    for (int word = 0; word < wf_location_words(location); word++) {
      int lane = word <= body->more_lanes ? word : 0;
      if (checked[store->location] >> word & 1 ||
          !may_write_word(store, lane, store->location, word))
        continue;
      checked[store->location] |= (uint64_t)1 << word;
      if (mixes_widths(program, thread, store->location, word))
        return wf_fail_at(error, path, store->line, 0,
                          "several threads or lanes write a word of '%s', so "
                          "all must write it at one width",
                          location->name);
    }
  }
  return true;
}

bool wf_validate_waves(const wf_program *program, const char *path,
                       wf_error *error) {
  for (int t = 0; t < program->threads.count; t++)
    if (!check_wave(&program->threads.items[t], path, error) ||
        !check_widths(program, t, path, error))
      return false;
  return true;
}
