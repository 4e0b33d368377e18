// A wave does its barriers and marks as a whole, and the halves of a barrier in
// turn. A word that is shared is written at one width.
#include "program/validate_waves.h"

// What may be so of a wave, with a bit for each barrier: 0 is the workgroup's.
typedef struct arrival_sets {
  unsigned signalled; // and not yet waited at
  // It cannot be waited at. A wave hears only the named one that it joined
  // last.
  unsigned unheard;
} arrival_sets;

typedef struct wave_checker {
  const wf_thread *thread;
  const char *path;
  wf_error *error;
  bool varies[WF_MAX_REGISTERS]; // from lane to lane
  bool grew, failed;
} wave_checker;

typedef struct wave_context {
  bool divergent, spinning;
  bool tested; // so that the compiler may switch its lanes off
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

static unsigned barrier_bit(const wf_statement *statement) {
  return wf_takes(statement->operation, WF_TAKES_BARRIER)
             ? 1U << statement->count
             : 1;
}

static const char *fault_of(const wf_statement *statement, wave_context context,
                            arrival_sets arrivals) {
  wf_operation operation = statement->operation;
  bool meets = wf_does(operation, WF_DOES_MEET);
  if (context.divergent &&
      (meets || operation == WF_ASYNCMARK || operation == WF_WAIT_ASYNCMARK))
    return "is for a whole wave, but its lanes may differ in a test around it";
  if (statement->tensor && context.tested)
    return "of a tensor ignores EXEC, so no test of a register may be around "
           "it";
  if (!meets)
    return NULL;
  if (context.spinning)
    return "cannot be in a spin loop";
  if (operation == WF_BARRIER_WAIT)
    return arrivals.unheard & barrier_bit(statement)
               ? "would never end: it needs its own thread's 'barrier signal' "
                 "before it on every path, and no other named one between"
               : NULL;
  return arrivals.signalled & barrier_bit(statement)
             ? "may follow a 'barrier signal' that no 'barrier wait' has ended"
             : NULL;
}

static void note_barrier(const wf_statement *statement,
                         arrival_sets *arrivals) {
  unsigned bit = barrier_bit(statement);
  if (statement->operation != WF_BARRIER_SIGNAL) {
    *arrivals =
        (arrival_sets){arrivals->signalled & ~bit, arrivals->unheard | bit};
    return;
  }
  arrivals->signalled |= bit;
  arrivals->unheard = (arrivals->unheard | (statement->count ? ~1U : 0)) & ~bit;
}

static void check_simple(wave_checker *checker, const wf_statement *statement,
                         wave_context context, arrival_sets *arrivals) {
  wf_operation operation = statement->operation;
  const char *fault = fault_of(statement, context, *arrivals);
  if (fault && !checker->failed)
    wf_fail_at(checker->error, checker->path, statement->line, 0, "'%s' %s",
               wf_operation_name(operation), fault);
  checker->failed |= fault != NULL;
  if (wf_does(operation, WF_DOES_MEET))
    note_barrier(statement, arrivals);
  if (checker->thread->more_lanes)
    note_results(checker, statement, context);
}

static int check_statements(wave_checker *checker, int index,
                            wave_context context, arrival_sets *arrivals);

// Returns the index of its `end`.
static int check_block(wave_checker *checker, int index, wave_context context,
                       arrival_sets *arrivals) {
  const wf_statement *all = checker->thread->statements.items;
  const wf_statement *statement = &all[index];
  context.spinning |= statement->operation == WF_DO;
  context.tested |= wf_takes(statement->operation, WF_TAKES_TEST);
  if (wf_takes(statement->operation, WF_TAKES_TEST))
    context.divergent |= value_varies(checker, wf_tested_value(statement)) ||
                         value_varies(checker, statement->value);
  arrival_sets before = *arrivals;
  int end = check_statements(checker, index + 1, context, arrivals);
  if (wf_does(statement->operation, WF_DOES_LOOP)) {
    if (statement->count > 1 && (arrivals->signalled != before.signalled ||
                                 arrivals->unheard != before.unheard))
      check_statements(checker, index + 1, context, arrivals);
    return end;
  }
  if (all[end].operation == WF_ELSE)
    end = check_statements(checker, end + 1, context, &before);
  arrivals->signalled |= before.signalled;
  arrivals->unheard |= before.unheard;
  return end;
}

// Goes on to an `else`, an `end` or the thread's end, and returns its index.
static int check_statements(wave_checker *checker, int index,
                            wave_context context, arrival_sets *arrivals) {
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
    arrival_sets arrivals = {.unheard = ~0U};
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
