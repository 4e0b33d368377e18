// Reads the AMDGPU litmus format, which docs/formats.md describes.
#include "program/litmus.h"
#include "program/reader.h"

#include <string.h>

static bool at_statement_end(wf_token token) {
  return token.kind == WF_TOKEN_END || token.starts_line ||
         wf_token_is(token, ";") || wf_token_is(token, "}");
}

// Blames the line that stops short, not the one after it.
static void expect_more(wf_scanner *scanner, const char *what) {
  if (at_statement_end(scanner->token))
    wf_scan_fail(scanner, scanner->previous, "expected %s after '%s'", what,
                 wf_token_text(scanner, scanner->previous));
}

static void read_forms(wf_reader *reader) {
  const char *names[WF_FORM_COUNT];
  for (int i = 0; i < WF_FORM_COUNT; i++)
    names[i] = wf_form_name(i);
  do
    reader->program->form |=
        1U << wf_scan_one_of(&reader->scanner, "a form", names, WF_FORM_COUNT);
  while (wf_scan_if(&reader->scanner, ","));
}

static void read_settings(wf_reader *reader) {
  enum { FORMAT, LLC_ARGS, FORM };
  static const char *const keys[] = {"format", "llc-args", "form"};
  wf_scanner *scanner = &reader->scanner;
  unsigned given = 0;
  while (scanner->token.kind == WF_TOKEN_WORD) {
    wf_token token = scanner->token;
    int key = wf_scan_one_of(scanner, "format, llc-args or form", keys,
                             WF_COUNT(keys));
    if (given >> key & 1)
      wf_scan_fail(scanner, token, "%s is given twice", keys[key]);
    given |= 1U << key;
    wf_scan_expect(scanner, "=");
    if (key == LLC_ARGS) {
      reader->program->llc_args = wf_scan_string(scanner);
    } else if (key == FORM) {
      read_forms(reader);
    } else {
      int format = wf_scan_bounded(scanner, "the format's number", INT32_MAX);
      if (format != WF_LITMUS_FORMAT)
        wf_scan_fail(scanner, token,
                     "the test is in format %d, and this wavefence reads "
                     "format %d%s",
                     format, WF_LITMUS_FORMAT,
                     format > WF_LITMUS_FORMAT ? "; use a newer one" : "");
    }
    wf_scan_if(scanner, ";");
  }
}

static unsigned read_space(wf_scanner *scanner) {
  static const char *const spaces[] = {"global", "local"};
  return wf_scan_one_of(scanner, "global or local", spaces, WF_COUNT(spaces))
             ? WF_LOCAL
             : WF_GLOBAL;
}

static void read_locations(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  if (!wf_scan_if(scanner, "{"))
    wf_scan_unexpected(scanner, "the locations, as in '{ global x; }'",
                       (const char *const[]){"with"}, 1);
  while (!scanner->failed && !wf_scan_if(scanner, "}")) {
    if (wf_scan_if(scanner, ";"))
      continue;
    unsigned space = read_space(scanner);
    do {
      int index = wf_read_new_location(reader, space);
      if (wf_scan_if(scanner, "["))
        reader->program->locations.items[index].length =
            wf_read_array_length(scanner);
      if (wf_scan_if(scanner, "="))
        reader->program->locations.items[index].initial =
            wf_scan_number(scanner);
    } while (wf_scan_if(scanner, ","));
    if (!at_statement_end(scanner->token))
      wf_scan_unexpected(scanner, "',' or ';'", NULL, 0);
  }
}

// Every word that may stand between an operation and its pointer.
enum {
  FIRST_SCOPE = WF_ORDERING_COUNT,
  FIRST_ONE_AS = FIRST_SCOPE + WF_SCOPE_COUNT,
  ONE_AS = FIRST_ONE_AS + WF_SCOPE_COUNT,
  SYNCSCOPE,
  VOLATILE,
  NONTEMPORAL,
  ATOMIC,
  TAG,
  WEAK,
  AVAILABLE,
  FIRST_WIDTH,
  MODIFIER_COUNT = FIRST_WIDTH + 5,
  RELAXED = WF_PLAIN, // which has no word of its own
};

// clang-format off
static const char *const modifiers[] = {
    "relaxed", "unordered", "monotonic", "acquire", "release", "acq_rel",
    "seq_cst",
    "singlethread", "wavefront", "workgroup", "cluster", "agent", "system",
    "singlethread-one-as", "wavefront-one-as", "workgroup-one-as",
    "cluster-one-as", "agent-one-as", "system-one-as", "one-as",
    "syncscope", "volatile", "nontemporal", "atomic", "as", "weak", "av",
    "b8", "b16", "b32", "b64", "b128"};
// clang-format on
static_assert(WF_COUNT(modifiers) == MODIFIER_COUNT, "a word for each");

// Reads ("agent"), and returns the modifier that it stands for.
static int read_syncscope(wf_scanner *scanner) {
  wf_scan_expect(scanner, "(");
  wf_token token = scanner->token;
  const char *name = wf_scan_string(scanner);
  wf_scan_expect(scanner, ")");
  const char *const *scopes = &modifiers[FIRST_SCOPE];
  wf_token word = {WF_TOKEN_WORD, name, (int)strlen(name), 0, false};
  int index =
      *name ? wf_token_among(word, scopes, SYNCSCOPE - FIRST_SCOPE) : WF_SYSTEM;
  if (index >= 0)
    return FIRST_SCOPE + index;
  wf_scan_fail(
      scanner, token, "unknown scope '%s'%s", name,
      wf_suggestion(scanner->arena, name, scopes, SYNCSCOPE - FIRST_SCOPE));
  return FIRST_SCOPE;
}

static void read_tag(wf_scanner *scanner, wf_statement *statement) {
  wf_scan_expect(scanner, "(");
  do
    statement->tag |= read_space(scanner);
  while (wf_scan_if(scanner, ","));
  wf_scan_expect(scanner, ")");
}

static void set_ordering(wf_scanner *scanner, wf_statement *statement,
                         int word) {
  wf_ordering ordering = word == RELAXED ? WF_MONOTONIC : (wf_ordering)word;
  if (statement->ordering == WF_PLAIN)
    statement->ordering = ordering;
  else if (wf_row_of(statement->operation)->failure_orderings &&
           statement->failure_ordering == WF_PLAIN)
    statement->failure_ordering = ordering;
  else
    wf_scan_fail(scanner, scanner->previous, "one ordering too many");
}

// A location may be called "agent" or "release": the last word is the pointer.
static bool at_pointer(wf_reader *reader, const wf_statement *statement) {
  if (!wf_accesses_memory(statement) ||
      wf_find_location(reader, reader->scanner.token) < 0)
    return false;
  wf_token next = wf_peek_token(&reader->scanner);
  return at_statement_end(next) || wf_token_is(next, ",") ||
         wf_token_is(next, "[");
}

static void read_availability(wf_scanner *scanner, wf_statement *statement) {
  if (!wf_scan_if(scanner, "(")) {
    statement->available = true;
    return;
  }
  wf_scan_expect(scanner, "none");
  wf_scan_expect(scanner, ")");
  statement->av_none = true;
}

// The tokens that gave these, where any did.
typedef struct modifier_tokens {
  wf_token scope, atomic, width;
} modifier_tokens;

static void read_modifier(wf_scanner *scanner, wf_statement *statement,
                          modifier_tokens *seen) {
  wf_token token = scanner->token;
  int word = wf_scan_one_of(scanner, "an ordering or a scope", modifiers,
                            MODIFIER_COUNT);
  if (word == SYNCSCOPE)
    word = read_syncscope(scanner);
  if (word < FIRST_SCOPE) {
    set_ordering(scanner, statement, word);
  } else if (word <= ONE_AS) {
    if (seen->scope.start)
      wf_scan_fail(scanner, token, "one scope too many");
    seen->scope = token;
    statement->one_as = word >= FIRST_ONE_AS;
    statement->scope = word == ONE_AS
                           ? WF_SYSTEM
                           : (wf_scope)((word - FIRST_SCOPE) % WF_SCOPE_COUNT);
  } else if (word == TAG) {
    read_tag(scanner, statement);
  } else if (word == ATOMIC) {
    seen->atomic = token;
  } else if (word == AVAILABLE) {
    read_availability(scanner, statement);
  } else if (word >= FIRST_WIDTH) {
    if (seen->width.start)
      wf_scan_fail(scanner, token, "one width too many");
    seen->width = token;
    int bytes = 1 << (word - FIRST_WIDTH);
    statement->width = bytes == WF_WORD_BYTES ? 0 : bytes;
  }
  statement->is_volatile |= word == VOLATILE;
  statement->nontemporal |= word == NONTEMPORAL;
  statement->weak |= word == WEAK;
}

static void read_modifiers(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  modifier_tokens seen = {0};
  while (!at_statement_end(scanner->token) && !at_pointer(reader, statement)) {
    wf_token token = scanner->token;
    if (wf_token_among(token, modifiers, MODIFIER_COUNT) < 0 &&
        wf_accesses_memory(statement)) {
      wf_token next = wf_peek_token(scanner);
      if (next.kind != WF_TOKEN_WORD || next.starts_line ||
          wf_find_location(reader, token) >= 0)
        break;
    }
    read_modifier(scanner, statement, &seen);
  }
  if (seen.scope.start && !statement->available)
    seen.atomic = seen.scope;
  if (statement->ordering == WF_PLAIN && seen.atomic.start)
    wf_scan_fail(scanner, seen.atomic,
                 "'%s' needs an ordering, such as monotonic",
                 wf_token_text(scanner, seen.atomic));
  if ((statement->ordering != WF_PLAIN || statement->available) &&
      !seen.scope.start)
    statement->scope = WF_SYSTEM;
}

static bool at_value(wf_token token) {
  return token.kind == WF_TOKEN_NUMBER || wf_token_is(token, "-") ||
         wf_token_is(token, "trip") || wf_token_is(token, "lane") ||
         wf_token_numbered(token, 'r') >= 0;
}

static wf_program_value read_value(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  expect_more(scanner, "a value");
  if (!at_value(scanner->token))
    wf_scan_unexpected(scanner, "a number, a register, trip or lane",
                       (const char *const[]){"trip", "lane"}, 2);
  if (wf_scan_if(scanner, "lane"))
    return (wf_program_value){WF_VALUE_LANE, 0};
  if (wf_scan_if(scanner, "trip"))
    return (wf_program_value){WF_VALUE_TRIP, 0};
  if (scanner->token.kind == WF_TOKEN_WORD)
    return (wf_program_value){WF_VALUE_REGISTER,
                              (uint32_t)wf_read_register(reader)};
  return (wf_program_value){WF_VALUE_NUMBER, wf_scan_number(scanner)};
}

// One side of an access, as in flat(a[2]).
typedef struct written_place {
  wf_token start;
  wf_pointer pointer;
  int location;
  wf_program_value index;
} written_place;

static wf_pointer read_pointer_kind(wf_scanner *scanner) {
  if (!wf_token_is(wf_peek_token(scanner), "("))
    return WF_POINTER_DIRECT;
  const char *names[WF_POINTER_COUNT - 1];
  for (int i = 0; i < WF_COUNT(names); i++)
    names[i] = wf_pointer_name((wf_pointer)(i + 1));
  int kind = 1 + wf_scan_one_of(scanner, "flat, buffer or uniform", names,
                                WF_COUNT(names));
  wf_scan_expect(scanner, "(");
  return (wf_pointer)kind;
}

static written_place read_access_place(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  expect_more(scanner, "a location");
  written_place place = {.start = scanner->token};
  place.pointer = read_pointer_kind(scanner);
  place.location = wf_read_location(reader);
  bool wrapped = place.pointer != WF_POINTER_DIRECT;
  if (wrapped && wf_token_is(wf_peek_token(scanner), "[") &&
      wf_scan_if(scanner, ")"))
    wrapped = false;
  if (wf_open_index(reader, place.location)) {
    place.index = read_value(reader);
    wf_scan_expect(scanner, "]");
  }
  if (wrapped)
    wf_scan_expect(scanner, ")");
  return place;
}

// A DMA's pointer is that of its global side.
static void read_side(wf_reader *reader, wf_statement *statement, int *location,
                      wf_program_value *index) {
  written_place place = read_access_place(reader);
  *location = place.location;
  *index = place.index;
  if (reader->scanner.failed || place.pointer == WF_POINTER_DIRECT)
    return;
  statement->pointer = place.pointer;
  bool other_side = location == &statement->destination
                        ? !wf_copies_out(reader->program, statement)
                        : wf_copies_out(reader->program, statement);
  if (other_side)
    wf_scan_fail(&reader->scanner, place.start,
                 "the LDS side of a DMA is a local's plain name");
}

static void read_rmw(wf_scanner *scanner, wf_statement *statement) {
  const char *names[WF_RMW_COUNT];
  for (int i = 0; i < WF_RMW_COUNT; i++)
    names[i] = wf_rmw_name((wf_rmw)i);
  statement->is_volatile = wf_scan_if(scanner, "volatile");
  statement->rmw = (wf_rmw)wf_scan_one_of(
      scanner, "an update, such as xchg, add or fadd", names, WF_RMW_COUNT);
}

static void read_wait(wf_scanner *scanner, wf_statement *statement) {
  const char *names[WF_COUNTER_COUNT];
  for (int i = 0; i < WF_COUNTER_COUNT; i++)
    names[i] = wf_counter_name((wf_counter)i);
  statement->counter = (wf_counter)wf_scan_one_of(
      scanner, "a counter, such as vmcnt", names, WF_COUNTER_COUNT);
  wf_scan_expect(scanner, "(");
  statement->count = wf_scan_bounded(scanner, "a wait's count", UINT8_MAX);
  wf_scan_expect(scanner, ")");
}

static void read_comparison(wf_scanner *scanner, wf_statement *statement) {
  static const struct {
    const char *sign;
    wf_test_kind comparison;
    bool negated;
  } signs[] = {{"=", WF_IS_EQUAL, false},  {"==", WF_IS_EQUAL, false},
               {"!=", WF_IS_EQUAL, true},  {"<", WF_IS_LESS, false},
               {">=", WF_IS_LESS, true},   {">", WF_IS_GREATER, false},
               {"<=", WF_IS_GREATER, true}};
  for (int i = 0; i < WF_COUNT(signs); i++)
    if (wf_scan_if(scanner, signs[i].sign)) {
      statement->comparison = signs[i].comparison;
      statement->negated = signs[i].negated;
      return;
    }
  wf_scan_unexpected(scanner, "'=', '!=', '<', '<=', '>' or '>='", NULL, 0);
}

static void read_test(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  bool parenthesis = wf_scan_if(scanner, "(");
  bool may_choose = statement->operation == WF_IF;
  if (may_choose && wf_scan_if(scanner, "choice")) {
    statement->operation = WF_IF_CHOICE;
  } else {
    statement->tests_lane = wf_scan_if(scanner, "lane");
    if (!statement->tests_lane && wf_token_numbered(scanner->token, 'r') < 0)
      wf_scan_unexpected(
          scanner,
          may_choose ? "a register, lane or choice" : "a register or lane",
          (const char *const[]){"lane", "choice"}, 1 + may_choose);
    if (!statement->tests_lane)
      statement->tested = wf_read_register(reader);
    read_comparison(scanner, statement);
    statement->value = read_value(reader);
  }
  if (parenthesis)
    wf_scan_expect(scanner, ")");
}

// Makes a sum of `rN = VALUE`, if a sign follows.
static void read_sum(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  for (wf_rmw rmw = WF_RMW_ADD; rmw <= WF_RMW_XOR; rmw++)
    if (!scanner->token.starts_line && wf_scan_if(scanner, wf_sum_sign(rmw))) {
      statement->operation = WF_COMPUTE;
      statement->rmw = rmw;
      statement->expected = read_value(reader);
      return;
    }
}

static void read_barrier_number(wf_scanner *scanner, wf_statement *statement) {
  wf_token token = scanner->token;
  statement->count = wf_scan_bounded(scanner, "a named barrier's number",
                                     WF_MAX_NAMED_BARRIERS);
  if (!statement->count)
    wf_scan_fail(scanner, token, "named barriers are numbered from 1");
}

static void read_operand(wf_reader *reader, wf_statement *statement,
                         unsigned operand) {
  wf_scanner *scanner = &reader->scanner;
  switch (operand) {
  case WF_TAKES_DESTINATION:
    read_side(reader, statement, &statement->destination,
              &statement->destination_index);
    break;
  case WF_TAKES_POINTER:
    read_side(reader, statement, &statement->location, &statement->index);
    break;
  case WF_TAKES_EXPECTED:
    statement->expected = read_value(reader);
    break;
  case WF_TAKES_VALUE:
  case WF_TAKES_REGISTER:
    statement->value = read_value(reader);
    break;
  case WF_TAKES_WAIT:
    read_wait(scanner, statement);
    break;
  case WF_TAKES_TEST:
    if (statement->operation != WF_DO) // whose test follows its block
      read_test(reader, statement);
    break;
  case WF_TAKES_MARKS:
    wf_scan_expect(scanner, "(");
    statement->count = wf_scan_bounded(scanner, "a count of marks", UINT8_MAX);
    wf_scan_expect(scanner, ")");
    break;
  case WF_TAKES_BARRIER:
    if (scanner->token.kind == WF_TOKEN_NUMBER && !scanner->token.starts_line)
      read_barrier_number(scanner, statement);
    break;
  default:
    assert(operand == WF_TAKES_TRIPS);
    statement->count = wf_scan_bounded(scanner, "a trip count", WF_MAX_TRIPS);
  }
}

// Modifiers that the operation does not take are read, for the validator to
// name.
static void read_operands(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  const wf_operation_row *row = wf_row_of(statement->operation);
  if (row->operands & WF_TAKES_RMW)
    read_rmw(scanner, statement);
  if (row->orderings || wf_accesses_memory(statement))
    read_modifiers(reader, statement);
  bool first = true;
  for (unsigned operand = WF_TAKES_DESTINATION; operand < WF_TAKES_WIDTH;
       operand <<= 1) {
    if (!(row->operands & operand))
      continue;
    if (!first) {
      expect_more(scanner, operand == WF_TAKES_POINTER ? "',' and a global"
                                                       : "',' and a value");
      wf_scan_expect(scanner, ",");
    }
    read_operand(reader, statement, operand);
    first = false;
  }
}

// Takes the operation's name. Of two words, the first may be a name too.
static void read_name(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  const char *words[WF_OPERATION_COUNT];
  wf_operation named[WF_OPERATION_COUNT];
  int count = 0;
  for (wf_operation each = 0; each < WF_OPERATION_COUNT; each++) {
    const wf_operation_row *row = wf_row_of(each);
    const char *space = strchr(row->name, ' ');
    if (row->spelling)
      continue;
    named[count] = each;
    words[count++] = space ? wf_copy_text(scanner->arena, row->name,
                                          (size_t)(space - row->name))
                           : row->name;
  }
  int first = wf_scan_one_of(scanner, "a statement or '}'", words, count);
  statement->operation = named[first];
  const char *missing = strchr(wf_operation_name(named[first]), ' ');
  if (!at_statement_end(scanner->token) && !at_pointer(reader, statement))
    for (int i = first; i < count; i++) {
      const char *space = strchr(wf_operation_name(named[i]), ' ');
      if (space && !strcmp(words[i], words[first]) &&
          wf_scan_if(scanner, space + 1)) {
        statement->operation = named[i];
        return;
      }
    }
  if (missing)
    wf_scan_expect(scanner, missing + 1);
}

static wf_statement read_statement(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  wf_statement statement = wf_new_statement(WF_SET);
  statement.line = scanner->token.line;
  wf_token next = wf_peek_token(scanner);
  bool assigns = wf_token_is(next, "=") || wf_token_is(next, ",");
  if (assigns) {
    statement.result = wf_read_register(reader);
    statement.has_success = wf_scan_if(scanner, ",");
    if (statement.has_success)
      statement.success = wf_read_register(reader);
    wf_scan_expect(scanner, "=");
    expect_more(scanner, "an operation");
  }
  if (!assigns || !at_value(scanner->token))
    read_name(reader, &statement);
  statement.tensor = statement.operation == WF_DMA &&
                     !at_pointer(reader, &statement) &&
                     wf_scan_if(scanner, "tensor");
  if (statement.tensor)
    statement.operation = WF_DMA_ASYNC;
  read_operands(reader, &statement);
  if (statement.operation == WF_SET)
    read_sum(reader, &statement);
  return statement;
}

// The test is kept in the loop's first statement, at `index` of the thread.
static void read_while(wf_reader *reader, int index) {
  wf_scan_expect(&reader->scanner, "while");
  read_test(reader, &wf_thread_being_read(reader)->statements.items[index]);
}

static void read_block(wf_reader *reader, int depth) {
  wf_scanner *scanner = &reader->scanner;
  if (!wf_may_nest(reader, depth))
    return;
  wf_scan_expect(scanner, "{");
  while (!scanner->failed && !wf_scan_if(scanner, "}")) {
    if (wf_scan_if(scanner, ";"))
      continue;
    wf_statement statement = read_statement(reader);
    int index = wf_thread_being_read(reader)->statements.count;
    bool spins = statement.operation == WF_DO;
    wf_add_statement(reader, statement);
    if (wf_opens_block(&statement)) {
      read_block(reader, depth + 1);
      if (spins) {
        read_while(reader, index);
      } else if (wf_scan_if(scanner, "else")) {
        wf_add_statement(reader, wf_new_statement(WF_ELSE));
        read_block(reader, depth + 1);
      }
      wf_add_statement(reader, wf_new_statement(WF_END));
    }
    if ((spins || !wf_opens_block(&statement)) &&
        !at_statement_end(scanner->token))
      wf_scan_unexpected(scanner, "the end of the statement", NULL, 0);
  }
}

static void read_lanes(wf_scanner *scanner, wf_thread *thread) {
  wf_token token = scanner->token;
  thread->more_lanes =
      wf_scan_bounded(scanner, "a count of lanes", WF_MAX_LANES) - 1;
  if (thread->more_lanes < 0)
    wf_scan_fail(scanner, token, "a thread has at least one lane");
}

static void read_place(wf_reader *reader, wf_thread *thread) {
  wf_scanner *scanner = &reader->scanner;
  if (!wf_scan_if(scanner, "@"))
    wf_scan_unexpected(scanner, "the thread's place, as in '@ agent 0, wg 0'",
                       NULL, 0);
  wf_scan_expect(scanner, "agent");
  thread->agent = wf_scan_bounded(scanner, "an agent's number", WF_MAX_PLACE);
  wf_scan_if(scanner, ",");
  if (wf_scan_if(scanner, "cluster")) {
    reader->program->has_clusters = true;
    thread->cluster =
        wf_scan_bounded(scanner, "a cluster's number", WF_MAX_PLACE);
    wf_scan_if(scanner, ",");
  }
  if (!wf_scan_if(scanner, "workgroup"))
    wf_scan_expect(scanner, "wg");
  thread->workgroup =
      wf_scan_bounded(scanner, "a workgroup's number", WF_MAX_PLACE);
  if (wf_scan_if(scanner, ",") || wf_token_is(scanner->token, "lanes")) {
    wf_scan_expect(scanner, "lanes");
    read_lanes(scanner, thread);
  }
}

void wf_read_amdgpu(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  wf_program *program = reader->program;
  wf_scan_if(scanner, ";");
  if (wf_scan_if(scanner, "with"))
    read_settings(reader);
  read_locations(reader);
  wf_scan_if(scanner, ";");
  while (wf_read_thread_name(reader)) {
    read_place(reader, &program->threads.items[program->threads.count - 1]);
    read_block(reader, 0);
    wf_scan_if(scanner, ";");
  }
}
