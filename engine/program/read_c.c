// Reads herd's C litmus format and Dartagnan's OpenCL one: the frame, and the
// control flow of a thread. read_c_expression.c has the operations.
#include "program/read_c_expression.h"

static bool skip_type_word(wf_scanner *scanner, bool *is_unsigned) {
  static const char *const words[] = {
      "unsigned", "uint",    "atomic_uint", "uint32_t", "int",      "signed",
      "const",    "_Atomic", "atomic_int",  "int32_t",  "restrict", "private"};
  enum { FIRST_SIGNED = 4 };
  int index = wf_token_among(scanner->token, words, WF_COUNT(words));
  *is_unsigned |= 0 <= index && index < FIRST_SIGNED;
  return index >= 0 && wf_scan_if(scanner, words[index]);
}

static bool skip_type(wf_scanner *scanner, bool *is_unsigned) {
  bool found = false;
  while (skip_type_word(scanner, is_unsigned))
    found = true;
  return found;
}

static int read_any_location(wf_reader *reader) {
  if (wf_find_location(reader, reader->scanner.token) >= 0)
    return wf_read_location(reader);
  return wf_read_new_location(reader, WF_GLOBAL);
}

// {1, 1}. The words that it leaves out are 0.
static uint32_t read_array_value(wf_scanner *scanner, int length) {
  uint32_t first = wf_scan_number(scanner);
  bool same = true;
  for (; wf_scan_if(scanner, ","); length--)
    same &= wf_scan_number(scanner) == first;
  if (!same || (first && length > 1))
    wf_c_unsupported(scanner,
                     "an array whose words start with different values");
  wf_scan_expect(scanner, "}");
  return first;
}

static void read_initial_values(wf_reader *reader) {
  wf_scanner *scanner = &reader->scanner;
  // The generators leave lines such as "Cycle=Rfe PodRR Fre PodWW" here.
  while (scanner->token.kind == WF_TOKEN_WORD &&
         wf_token_is(wf_peek_token(scanner), "="))
    wf_scan_next_line(scanner);
  wf_scan_expect(scanner, "{");
  while (!scanner->failed && !wf_scan_if(scanner, "}")) {
    if (wf_scan_if(scanner, ";"))
      continue;
    wf_scan_if(scanner, "volatile");
    bool typed = skip_type(scanner, &(bool){false});
    if (scanner->token.kind == WF_TOKEN_NUMBER)
      wf_c_unsupported(scanner, "a register's initial value");
    bool bracket = wf_scan_if(scanner, "[");
    int index = read_any_location(reader);
    if (bracket)
      wf_scan_expect(scanner, "]");
    if (scanner->failed)
      return;
    wf_location *location = &reader->program->locations.items[index];
    if (wf_token_is(scanner->token, "[") && (location->length || !typed))
      wf_c_unsupported(scanner, "an initial value for one word of an array");
    if (wf_scan_if(scanner, "["))
      location->length = wf_read_array_length(scanner);
    if (!wf_scan_if(scanner, "="))
      continue;
    if (scanner->token.kind == WF_TOKEN_WORD ||
        wf_token_is(scanner->token, "&"))
      wf_c_unsupported(scanner, "a pointer in memory");
    if (location->length)
      wf_scan_expect(scanner, "{");
    location->initial = location->length
                            ? read_array_value(scanner, location->length)
                            : wf_scan_number(scanner);
  }
}

// `spaces` holds, for each location, the space that an earlier thread gave it.
static void read_parameter(wf_c_thread *thread, unsigned *spaces) {
  wf_scanner *scanner = &thread->reader->scanner;
  unsigned space = 0;
  bool is_volatile = false, is_unsigned = false;
  while (!scanner->failed && !wf_scan_if(scanner, "*")) {
    if (wf_scan_if(scanner, "volatile"))
      is_volatile = true;
    else if (wf_scan_if(scanner, "local") || wf_scan_if(scanner, "__local"))
      space = WF_LOCAL;
    else if (wf_scan_if(scanner, "global") || wf_scan_if(scanner, "__global"))
      space = WF_GLOBAL;
    else if (!skip_type_word(scanner, &is_unsigned))
      wf_c_unsupported(scanner, "a parameter that is no pointer to an int");
  }
  if (wf_token_is(scanner->token, "*"))
    wf_c_unsupported(scanner, "a pointer in memory");
  wf_token name = scanner->token;
  int index = read_any_location(thread->reader);
  if (scanner->failed)
    return;
  thread->is_volatile[index] = is_volatile;
  thread->unsigned_locations[index] = is_unsigned;
  if (space && spaces[index] && space != spaces[index])
    wf_scan_fail(scanner, name, "unsupported: '%s' is both global and local",
                 wf_token_text(scanner, name));
  if (space)
    thread->reader->program->locations.items[index].space = spaces[index] =
        space;
}

// A variable called rN keeps its number, so others must not take it first.
static void reserve_registers(wf_c_thread *thread) {
  wf_scanner ahead = thread->reader->scanner;
  for (int depth = 0; ahead.token.kind != WF_TOKEN_END; wf_scan(&ahead)) {
    int number = wf_token_numbered(ahead.token, 'r');
    if (number >= 0 && number < WF_MAX_REGISTERS)
      thread->reserved[number] = true;
    depth += wf_token_is(ahead.token, "{");
    if (wf_token_is(ahead.token, "}") && --depth == 0)
      return;
  }
}

static void read_statement(wf_c_thread *thread, int depth);

static void read_arm(wf_c_thread *thread, int depth) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (!wf_may_nest(thread->reader, depth))
    return;
  if (!wf_scan_if(scanner, "{")) {
    read_statement(thread, depth);
    return;
  }
  while (!scanner->failed && !wf_token_is(scanner->token, "}"))
    read_statement(thread, depth);
  scanner->dereferences = depth > 0;
  wf_scan_expect(scanner, "}");
}

static wf_statement read_test(wf_c_thread *thread) {
  wf_scan_expect(&thread->reader->scanner, "(");
  wf_statement test = wf_read_c_test(thread);
  wf_scan_expect(&thread->reader->scanner, ")");
  return test;
}

static void read_if(wf_c_thread *thread, int depth) {
  wf_scanner *scanner = &thread->reader->scanner;
  wf_add_statement(thread->reader, read_test(thread));
  read_arm(thread, depth + 1);
  if (wf_scan_if(scanner, "else")) {
    wf_add_statement(thread->reader, wf_new_statement(WF_ELSE));
    read_arm(thread, depth + 1);
  }
  wf_add_statement(thread->reader, wf_new_statement(WF_END));
}

// The body of `while (a) b` is `if (a) { b; again = 1 } else { again = 0 }`.
static wf_statement read_while_body(wf_c_thread *thread, int depth) {
  wf_reader *reader = thread->reader;
  wf_statement test = read_test(thread);
  int count = wf_thread_being_read(reader)->statements.count;
  wf_add_statement(reader, test);
  read_arm(thread, depth + 1);
  if (wf_thread_being_read(reader)->statements.count == count + 1) {
    wf_thread_being_read(reader)->statements.count = count;
    return test;
  }
  int again = wf_c_variable(thread, NULL);
  wf_c_assign(thread, again, (wf_program_value){WF_VALUE_NUMBER, 1});
  wf_add_statement(reader, wf_new_statement(WF_ELSE));
  wf_c_assign(thread, again, (wf_program_value){WF_VALUE_NUMBER, 0});
  wf_add_statement(reader, wf_new_statement(WF_END));
  return wf_c_as_test(thread, (wf_c_result){.value = wf_in_register(again)});
}

static void read_loop(wf_c_thread *thread, int depth) {
  wf_reader *reader = thread->reader;
  int index = wf_thread_being_read(reader)->statements.count;
  int line = reader->scanner.token.line;
  wf_add_statement(reader, wf_new_statement(WF_DO));
  bool body_first = wf_scan_if(&reader->scanner, "do");
  if (body_first)
    read_arm(thread, depth + 1);
  wf_scan_expect(&reader->scanner, "while");
  wf_statement loop =
      body_first ? read_test(thread) : read_while_body(thread, depth);
  loop.operation = WF_DO;
  loop.line = line;
  wf_thread_being_read(reader)->statements.items[index] = loop;
  wf_add_statement(reader, wf_new_statement(WF_END));
}

static void read_assignment(wf_c_thread *thread, bool is_unsigned) {
  wf_scanner *scanner = &thread->reader->scanner;
  wf_token name = scanner->token;
  if (name.kind != WF_TOKEN_WORD)
    wf_c_unsupported(scanner, "a variable that is no int");
  int variable = wf_c_variable(thread, &name);
  thread->unsigned_registers[variable] |= is_unsigned;
  wf_scan(scanner);
  if (wf_scan_if(scanner, "="))
    wf_c_assign(thread, variable, wf_read_c_expression(thread, variable));
}

// Reads `r += a` and its like, `r++` or `r--`, if one comes next.
static bool read_compound_assignment(wf_c_thread *thread) {
  wf_scanner *scanner = &thread->reader->scanner;
  int variable = scanner->token.kind == WF_TOKEN_WORD
                     ? wf_find_c_variable(thread, scanner->token)
                     : WF_NO_REGISTER;
  wf_rmw rmw = WF_RMW_ADD;
  while (rmw <= WF_RMW_XOR &&
         !wf_token_is(wf_peek_token(scanner), wf_sum_sign(rmw)))
    rmw++;
  if (variable == WF_NO_REGISTER || rmw > WF_RMW_XOR)
    return false;
  wf_scan(scanner);
  wf_scan(scanner);
  wf_program_value change = {WF_VALUE_NUMBER, 1};
  if (rmw > WF_RMW_SUB || !wf_scan_if(scanner, wf_sum_sign(rmw))) {
    wf_scan_expect(scanner, "=");
    change = wf_read_c_expression(thread, WF_NO_REGISTER);
  }
  wf_c_assign(thread, variable,
              wf_c_compute(thread, rmw, wf_in_register(variable), change));
  return true;
}

static void read_statement(wf_c_thread *thread, int depth) {
  static const char *const jumps[] = {"for",   "goto",     "switch",
                                      "break", "continue", "return"};
  wf_scanner *scanner = &thread->reader->scanner;
  if (scanner->token.kind == WF_TOKEN_WORD &&
      wf_token_is(wf_peek_token(scanner), ":")) { // a barrier's label
    wf_scan(scanner);
    wf_scan(scanner);
  }
  if (wf_token_among(scanner->token, jumps, WF_COUNT(jumps)) >= 0)
    wf_c_unsupported(scanner, "a for loop or a jump");
  if (wf_scan_if(scanner, ";"))
    return;
  if (wf_scan_if(scanner, "if")) {
    read_if(thread, depth);
    return;
  }
  if (wf_token_is(scanner->token, "while")) {
    read_loop(thread, depth);
    return;
  }
  bool is_unsigned = false;
  if (wf_token_is(scanner->token, "do")) {
    read_loop(thread, depth);
  } else if (skip_type(scanner, &is_unsigned) ||
             wf_token_is(wf_peek_token(scanner), "=")) {
    do
      read_assignment(thread, is_unsigned);
    while (wf_scan_if(scanner, ","));
  } else if (!read_compound_assignment(thread)) {
    wf_read_c_effect(thread);
  }
  wf_scan_expect(scanner, ";");
}

static void read_place(wf_scanner *scanner, wf_thread *thread) {
  wf_scan_expect(scanner, "@");
  wf_scan_expect(scanner, "wg");
  thread->workgroup =
      wf_scan_bounded(scanner, "a workgroup's number", WF_MAX_PLACE);
  wf_scan_expect(scanner, ",");
  wf_scan_expect(scanner, "dev");
  thread->agent = wf_scan_bounded(scanner, "a device's number", WF_MAX_PLACE);
}

void wf_read_c(wf_reader *reader, bool opencl) {
  wf_scanner *scanner = &reader->scanner;
  unsigned spaces[WF_MAX_LOCATIONS] = {0};
  reader->variables =
      wf_allocate(scanner->arena, WF_MAX_THREADS, sizeof *reader->variables);
  read_initial_values(reader);
  while (wf_read_thread_name(reader)) {
    int index = reader->program->threads.count - 1;
    wf_c_thread thread = {.reader = reader,
                          .opencl = opencl,
                          .variables = reader->variables[index]};
    // C has no scopes, so its threads are as far apart as threads can be.
    reader->program->threads.items[index].agent = index;
    if (opencl)
      read_place(scanner, &reader->program->threads.items[index]);
    wf_scan_expect(scanner, "(");
    wf_scan_if(scanner, "void");
    while (!scanner->failed && !wf_scan_if(scanner, ")")) {
      read_parameter(&thread, spaces);
      wf_scan_if(scanner, ",");
    }
    scanner->dereferences = true;
    reserve_registers(&thread);
    if (!wf_token_is(scanner->token, "{"))
      wf_scan_expect(scanner, "{");
    read_arm(&thread, 0);
  }
}
