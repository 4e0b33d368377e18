// Reads the AMDGPU litmus format, which docs/litmus.md describes.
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
  MODIFIER_COUNT,
  RELAXED = WF_PLAIN, // which has no word of its own
};

// clang-format off
static const char *const modifiers[] = {
    "relaxed", "unordered", "monotonic", "acquire", "release", "acq_rel",
    "seq_cst",
    "singlethread", "wavefront", "workgroup", "cluster", "agent", "system",
    "singlethread-one-as", "wavefront-one-as", "workgroup-one-as",
    "cluster-one-as", "agent-one-as", "system-one-as", "one-as",
    "syncscope", "volatile", "nontemporal", "atomic", "as"};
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
  return at_statement_end(next) || wf_token_is(next, ",");
}

static void read_modifiers(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  wf_token scope = {0};
  wf_token atomic = {0};
  while (!at_statement_end(scanner->token) && !at_pointer(reader, statement)) {
    wf_token token = scanner->token;
    if (wf_token_among(token, modifiers, MODIFIER_COUNT) < 0 &&
        wf_accesses_memory(statement)) {
      wf_token next = wf_peek_token(scanner);
      if (next.kind != WF_TOKEN_WORD || next.starts_line ||
          wf_find_location(reader, token) >= 0)
        break;
    }
    int word = wf_scan_one_of(scanner, "an ordering or a scope", modifiers,
                              MODIFIER_COUNT);
    if (word == SYNCSCOPE)
      word = read_syncscope(scanner);
    if (word < FIRST_SCOPE) {
      set_ordering(scanner, statement, word);
    } else if (word <= ONE_AS) {
      if (scope.start)
        wf_scan_fail(scanner, token, "one scope too many");
      scope = atomic = token;
      statement->one_as = word >= FIRST_ONE_AS;
      statement->scope =
          word == ONE_AS ? WF_SYSTEM
                         : (wf_scope)((word - FIRST_SCOPE) % WF_SCOPE_COUNT);
    } else if (word == TAG) {
      read_tag(scanner, statement);
    } else if (word == ATOMIC) {
      atomic = token;
    }
    statement->is_volatile |= word == VOLATILE;
    statement->nontemporal |= word == NONTEMPORAL;
  }
  if (statement->ordering == WF_PLAIN && atomic.start)
    wf_scan_fail(scanner, atomic, "'%s' needs an ordering, such as monotonic",
                 wf_token_text(scanner, atomic));
  if (statement->ordering != WF_PLAIN && !scope.start)
    statement->scope = WF_SYSTEM;
}

static void read_pointer(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  expect_more(scanner, "a location");
  if (!wf_token_is(wf_peek_token(scanner), "(")) {
    statement->location = wf_read_location(reader);
    return;
  }
  const char *names[WF_POINTER_COUNT - 1];
  for (int i = 0; i < WF_COUNT(names); i++)
    names[i] = wf_pointer_name((wf_pointer)(i + 1));
  statement->pointer =
      (wf_pointer)(1 + wf_scan_one_of(scanner, "flat, buffer or uniform", names,
                                      WF_COUNT(names)));
  wf_scan_expect(scanner, "(");
  statement->location = wf_read_location(reader);
  wf_scan_expect(scanner, ")");
}

static bool at_value(wf_token token) {
  return token.kind == WF_TOKEN_NUMBER || wf_token_is(token, "-") ||
         wf_token_is(token, "trip") || wf_token_numbered(token, 'r') >= 0;
}

static wf_program_value read_value(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  expect_more(scanner, "a value");
  if (!at_value(scanner->token))
    wf_scan_unexpected(scanner, "a number, a register or trip",
                       (const char *const[]){"trip"}, 1);
  if (wf_scan_if(scanner, "trip"))
    return (wf_program_value){WF_VALUE_TRIP, 0};
  if (scanner->token.kind == WF_TOKEN_WORD)
    return (wf_program_value){WF_VALUE_REGISTER,
                              (uint32_t)wf_read_register(reader)};
  return (wf_program_value){WF_VALUE_NUMBER, wf_scan_number(scanner)};
}

static void read_rmw(wf_scanner *scanner, wf_statement *statement) {
  const char *names[WF_BASIC_RMW_COUNT];
  for (int i = 0; i < WF_BASIC_RMW_COUNT; i++)
    names[i] = wf_rmw_name((wf_rmw)i);
  statement->is_volatile = wf_scan_if(scanner, "volatile");
  statement->rmw = (wf_rmw)wf_scan_one_of(
      scanner, "xchg, add, sub, and, or, xor, max, min, umax or umin", names,
      WF_BASIC_RMW_COUNT);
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

static void read_test(wf_reader *reader, wf_statement *statement) {
  wf_scanner *scanner = &reader->scanner;
  bool parenthesis = wf_scan_if(scanner, "(");
  if (wf_scan_if(scanner, "choice")) {
    statement->operation = WF_IF_CHOICE;
  } else {
    if (wf_token_numbered(scanner->token, 'r') < 0)
      wf_scan_unexpected(scanner, "a register or choice",
                         (const char *const[]){"choice"}, 1);
    statement->tested = wf_read_register(reader);
    statement->negated = wf_scan_if(scanner, "!=");
    if (!statement->negated && !wf_scan_if(scanner, "=="))
      wf_scan_expect(scanner, "=");
    statement->value = read_value(reader);
  }
  if (parenthesis)
    wf_scan_expect(scanner, ")");
}

static void read_operand(wf_reader *reader, wf_statement *statement,
                         unsigned operand) {
  wf_scanner *scanner = &reader->scanner;
  switch (operand) {
  case WF_TAKES_DESTINATION:
    expect_more(scanner, "a local");
    statement->destination = wf_read_location(reader);
    break;
  case WF_TAKES_POINTER:
    read_pointer(reader, statement);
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
    read_test(reader, statement);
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
  for (unsigned operand = WF_TAKES_DESTINATION; operand <= row->operands;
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
  bool assigns = wf_token_is(wf_peek_token(scanner), "=");
  if (assigns) {
    statement.result = wf_read_register(reader);
    wf_scan(scanner);
    expect_more(scanner, "an operation");
  }
  if (!assigns || !at_value(scanner->token))
    read_name(reader, &statement);
  read_operands(reader, &statement);
  return statement;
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
    wf_add_statement(reader, statement);
    if (wf_opens_block(&statement)) {
      read_block(reader, depth + 1);
      if (wf_scan_if(scanner, "else")) {
        wf_add_statement(reader, wf_new_statement(WF_ELSE));
        read_block(reader, depth + 1);
      }
      wf_add_statement(reader, wf_new_statement(WF_END));
    } else if (!at_statement_end(scanner->token)) {
      wf_scan_unexpected(scanner, "the end of the statement", NULL, 0);
    }
  }
}

static void read_place(wf_scanner *scanner, wf_thread *thread) {
  if (!wf_scan_if(scanner, "@"))
    wf_scan_unexpected(scanner, "the thread's place, as in '@ agent 0, wg 0'",
                       NULL, 0);
  wf_scan_expect(scanner, "agent");
  thread->agent = wf_scan_bounded(scanner, "an agent's number", WF_MAX_PLACE);
  wf_scan_if(scanner, ",");
  if (!wf_scan_if(scanner, "workgroup"))
    wf_scan_expect(scanner, "wg");
  thread->workgroup =
      wf_scan_bounded(scanner, "a workgroup's number", WF_MAX_PLACE);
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
    read_place(scanner, &program->threads.items[program->threads.count - 1]);
    read_block(reader, 0);
    wf_scan_if(scanner, ";");
  }
}
