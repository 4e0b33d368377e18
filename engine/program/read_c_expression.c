// Turns the expressions of C and OpenCL litmus tests into statements, as clang
// would for AMDGPU.
#include "program/read_c_expression.h"

#include <string.h>
#include <strings.h>

enum { DISCARDED = -2, DEEPEST_EXPRESSION = 64 };

typedef struct function {
  const char *name;
  wf_operation operation;
  wf_rmw rmw;
} function;

// Those that access memory also have a form that ends in "_explicit".
static const function functions[] = {
    {"atomic_load", WF_LOAD, 0},
    {"atomic_store", WF_STORE, 0},
    {"atomic_exchange", WF_ATOMICRMW, WF_RMW_XCHG},
    {"atomic_fetch_add", WF_ATOMICRMW, WF_RMW_ADD},
    {"atomic_fetch_sub", WF_ATOMICRMW, WF_RMW_SUB},
    {"atomic_fetch_and", WF_ATOMICRMW, WF_RMW_AND},
    {"atomic_fetch_or", WF_ATOMICRMW, WF_RMW_OR},
    {"atomic_fetch_xor", WF_ATOMICRMW, WF_RMW_XOR},
    {"atomic_fetch_max", WF_ATOMICRMW, WF_RMW_MAX},
    {"atomic_fetch_min", WF_ATOMICRMW, WF_RMW_MIN},
    {"atomic_compare_exchange_strong", WF_CMPXCHG, 0},
    {"atomic_compare_exchange_weak", WF_CMPXCHG, 0},
    {"atomic_thread_fence", WF_FENCE, 0},
    {"atomic_signal_fence", WF_FENCE, 0},
    {"atomic_work_item_fence", WF_FENCE, 0},
    {"barrier", WF_BARRIER, 0},
    {"work_group_barrier", WF_BARRIER, 0},
};

static wf_program_value add_reading(wf_c_thread *thread, wf_statement statement,
                                    int target) {
  if (target >= 0)
    statement.result = target;
  else if (target != DISCARDED || statement.operation == WF_LOAD)
    statement.result = wf_c_variable(thread, NULL);
  if (target < 0 && statement.result != WF_NO_REGISTER)
    thread->unsigned_registers[statement.result] =
        thread->unsigned_locations[statement.location];
  wf_add_statement(thread->reader, statement);
  return wf_in_register(statement.result);
}

static void read_index(wf_c_thread *thread, wf_statement *statement) {
  wf_reader *reader = thread->reader;
  if (!reader->scanner.failed &&
      !reader->program->locations.items[statement->location].length)
    wf_c_unsupported(&reader->scanner, "an offset from what is no array");
  statement->index = wf_read_c_expression(thread, WF_NO_REGISTER);
}

static wf_statement read_name(wf_c_thread *thread, wf_operation operation) {
  wf_statement statement = wf_new_statement(operation);
  statement.location = wf_read_location(thread->reader);
  statement.is_volatile = thread->is_volatile[statement.location];
  return statement;
}

// x[i].
static wf_statement read_element(wf_c_thread *thread, wf_operation operation) {
  wf_statement statement = read_name(thread, operation);
  wf_scan_expect(&thread->reader->scanner, "[");
  read_index(thread, &statement);
  wf_scan_expect(&thread->reader->scanner, "]");
  return statement;
}

// x, x + i or &x[i].
static wf_statement read_address(wf_c_thread *thread, wf_operation operation) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (wf_token_is(scanner->token, "("))
    wf_c_unsupported(scanner, "a computed address");
  if (wf_scan_if(scanner, "&"))
    return read_element(thread, operation);
  wf_statement statement = read_name(thread, operation);
  if (wf_scan_if(scanner, "+"))
    read_index(thread, &statement);
  return statement;
}

static bool at_place(const wf_c_thread *thread) {
  const wf_scanner *scanner = &thread->reader->scanner;
  return wf_token_is(scanner->token, "*") ||
         (scanner->token.kind == WF_TOKEN_WORD &&
          wf_token_is(wf_peek_token(scanner), "["));
}

// *x, *(ADDRESS) or x[i].
static wf_statement read_place(wf_c_thread *thread, wf_operation operation) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (!wf_scan_if(scanner, "*"))
    return read_element(thread, operation);
  if (!wf_scan_if(scanner, "("))
    return read_name(thread, operation);
  wf_statement statement = read_address(thread, operation);
  wf_scan_expect(scanner, ")");
  return statement;
}

static wf_ordering read_order(wf_scanner *scanner) {
  static const char *const names[] = {
      "memory_order_relaxed", "memory_order_consume", "memory_order_acquire",
      "memory_order_release", "memory_order_acq_rel", "memory_order_seq_cst"};
  static const wf_ordering orderings[] = {WF_MONOTONIC, WF_ACQUIRE, WF_ACQUIRE,
                                          WF_RELEASE,   WF_ACQ_REL, WF_SEQ_CST};
  return orderings[wf_scan_one_of(scanner, "a memory order", names,
                                  WF_COUNT(names))];
}

static wf_scope read_optional_scope(wf_scanner *scanner, wf_scope fallback) {
  static const char *const names[] = {
      "memory_scope_work_item",       "memory_scope_sub_group",
      "memory_scope_work_group",      "memory_scope_device",
      "memory_scope_all_svm_devices", "memory_scope_all_devices"};
  static const wf_scope scopes[] = {WF_SINGLETHREAD, WF_WAVEFRONT, WF_WORKGROUP,
                                    WF_AGENT,        WF_SYSTEM,    WF_SYSTEM};
  if (!wf_scan_if(scanner, ","))
    return fallback;
  return scopes[wf_scan_one_of(scanner, "a memory scope", names,
                               WF_COUNT(names))];
}

static unsigned read_fence_flags(wf_scanner *scanner) {
  static const char *const names[] = {"CLK_GLOBAL_MEM_FENCE",
                                      "CLK_LOCAL_MEM_FENCE", "0"};
  static const unsigned spaces[] = {WF_GLOBAL, WF_LOCAL, 0};
  unsigned flags = 0;
  do
    flags |=
        spaces[wf_scan_one_of(scanner, "a fence flag", names, WF_COUNT(names))];
  while (wf_scan_if(scanner, "|"));
  return flags;
}

static void add_fence(wf_c_thread *thread, wf_ordering ordering, wf_scope scope,
                      unsigned spaces) {
  wf_statement fence = wf_new_statement(WF_FENCE);
  fence.ordering = ordering;
  fence.scope = scope;
  fence.tag = spaces == (WF_GLOBAL | WF_LOCAL) ? 0 : spaces;
  if (spaces && ordering != WF_MONOTONIC)
    wf_add_statement(thread->reader, fence);
}

static void read_fence(wf_c_thread *thread, const function *called) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (called->operation == WF_BARRIER) {
    unsigned spaces = read_fence_flags(scanner);
    wf_scope scope = read_optional_scope(scanner, WF_WORKGROUP);
    add_fence(thread, WF_RELEASE, scope, spaces);
    wf_add_statement(thread->reader, wf_new_statement(WF_BARRIER));
    add_fence(thread, WF_ACQUIRE, scope, spaces);
    return;
  }
  unsigned spaces = WF_GLOBAL | WF_LOCAL;
  if (strstr(called->name, "work_item")) {
    spaces = read_fence_flags(scanner);
    wf_scan_expect(scanner, ",");
  }
  wf_ordering ordering = read_order(scanner);
  wf_scope scope = strstr(called->name, "signal") ? WF_SINGLETHREAD : WF_SYSTEM;
  add_fence(thread, ordering, read_optional_scope(scanner, scope), spaces);
}

// C's form takes the expected value by address, stores the value that it found
// there on failure, and says whether it succeeded.
static wf_program_value add_compare_exchange(wf_c_thread *thread,
                                             wf_statement exchange,
                                             wf_statement expected,
                                             int target) {
  exchange.expected = add_reading(thread, expected, WF_NO_REGISTER);
  exchange.has_success = exchange.weak;
  if (exchange.weak)
    exchange.success = wf_c_variable(thread, NULL);
  wf_program_value old = add_reading(thread, exchange, WF_NO_REGISTER);
  if (target < 0)
    target = wf_c_variable(thread, NULL);
  wf_statement test = wf_new_statement(WF_IF);
  test.tested = exchange.weak ? exchange.success : (int)old.number;
  test.value = exchange.weak ? (wf_program_value){WF_VALUE_NUMBER, 1}
                             : exchange.expected;
  wf_add_statement(thread->reader, test);
  wf_c_assign(thread, target, (wf_program_value){WF_VALUE_NUMBER, 1});
  wf_add_statement(thread->reader, wf_new_statement(WF_ELSE));
  expected.operation = WF_STORE;
  expected.value = old;
  wf_add_statement(thread->reader, expected);
  wf_c_assign(thread, target, (wf_program_value){WF_VALUE_NUMBER, 0});
  wf_add_statement(thread->reader, wf_new_statement(WF_END));
  return wf_in_register(target);
}

static wf_program_value read_atomic(wf_c_thread *thread, const function *called,
                                    bool is_explicit, int target) {
  wf_scanner *scanner = &thread->reader->scanner;
  wf_statement access = read_address(thread, called->operation);
  wf_statement expected = {0};
  bool compares = access.operation == WF_CMPXCHG;
  if (!wf_scan_if(scanner, ",") && !wf_token_is(scanner->token, ")"))
    wf_c_unsupported(scanner, "a computed address");
  if (compares) {
    expected = read_address(thread, WF_LOAD);
    wf_scan_expect(scanner, ",");
  }
  if (access.operation != WF_LOAD) {
    access.value = wf_read_c_expression(thread, WF_NO_REGISTER);
    if (is_explicit)
      wf_scan_expect(scanner, ",");
  }
  access.rmw = called->rmw;
  access.weak = wf_ends_with(called->name, "weak");
  if (thread->unsigned_locations[access.location] && access.rmw >= WF_RMW_MAX)
    access.rmw = access.rmw == WF_RMW_MAX ? WF_RMW_UMAX : WF_RMW_UMIN;
  access.ordering = is_explicit ? read_order(scanner) : WF_SEQ_CST;
  if (compares && is_explicit)
    wf_scan_expect(scanner, ",");
  if (compares)
    access.failure_ordering = is_explicit ? read_order(scanner) : WF_SEQ_CST;
  // C forbids a failure that releases; clang makes it relaxed.
  if (access.failure_ordering == WF_RELEASE ||
      access.failure_ordering == WF_ACQ_REL)
    access.failure_ordering = WF_MONOTONIC;
  access.scope =
      read_optional_scope(scanner, thread->opencl ? WF_AGENT : WF_SYSTEM);
  // In OpenCL only seq_cst orders the other address space too.
  access.one_as = thread->opencl && access.ordering != WF_SEQ_CST;
  if (compares)
    return add_compare_exchange(thread, access, expected, target);
  if (access.operation != WF_STORE)
    return add_reading(thread, access, target);
  wf_add_statement(thread->reader, access);
  return access.value;
}

static const function *find_function(wf_scanner *scanner, bool *is_explicit) {
  static const char suffix[] = "_explicit";
  wf_token name = scanner->token;
  int stem = name.length - (int)strlen(suffix);
  *is_explicit =
      stem > 0 && !strncasecmp(name.start + stem, suffix, strlen(suffix));
  if (*is_explicit)
    name.length = stem;
  const char *names[WF_COUNT(functions)];
  for (int i = 0; i < WF_COUNT(functions); i++) {
    if (wf_token_is(name, functions[i].name))
      return &functions[i];
    names[i] = functions[i].name;
  }
  const char *near =
      wf_nearest_word(wf_token_text(scanner, name), names, WF_COUNT(names));
  wf_scan_fail(scanner, name, "unsupported: the function %.60s%s",
               wf_token_text(scanner, scanner->token),
               near ? wf_format(scanner->arena, "; did you mean '%s%s'?", near,
                                *is_explicit ? suffix : "")
                    : "");
  return &functions[0];
}

static wf_program_value read_call(wf_c_thread *thread, int target) {
  wf_scanner *scanner = &thread->reader->scanner;
  bool is_explicit;
  const function *called = find_function(scanner, &is_explicit);
  bool fences =
      called->operation == WF_FENCE || called->operation == WF_BARRIER;
  if (target != DISCARDED && (fences || called->operation == WF_STORE))
    wf_scan_fail(scanner, scanner->token, "%s gives no value", called->name);
  wf_scan(scanner);
  wf_scan_expect(scanner, "(");
  wf_program_value value = {0};
  if (fences)
    read_fence(thread, called);
  else
    value = read_atomic(thread, called, is_explicit, target);
  wf_scan_expect(scanner, ")");
  return value;
}

static wf_program_value read_operand(wf_c_thread *thread, int target) {
  wf_scanner *scanner = &thread->reader->scanner;
  wf_token token = scanner->token;
  if (at_place(thread))
    return add_reading(thread, read_place(thread, WF_LOAD), target);
  if (token.kind != WF_TOKEN_WORD)
    return (wf_program_value){WF_VALUE_NUMBER, wf_scan_number(scanner)};
  if (wf_token_is(wf_peek_token(scanner), "("))
    return read_call(thread, target);
  int variable = wf_find_c_variable(thread, token);
  if (variable == WF_NO_REGISTER &&
      wf_find_location(thread->reader, token) >= 0)
    wf_c_unsupported(scanner, "a pointer used as a value");
  if (variable == WF_NO_REGISTER)
    wf_scan_unexpected(scanner, "a declared variable", NULL, 0);
  wf_scan(scanner);
  return wf_in_register(variable);
}

// From the loosest binding to the tightest.
enum {
  EITHER,
  BOTH,
  BIT_OR,
  BIT_XOR,
  BIT_AND,
  EQUALITY,
  ORDER,
  SUM,
  PRODUCT,
  UNARY
};

typedef struct binary_operator {
  const char *sign;
  int level;
  wf_rmw rmw;
  wf_test_kind comparison;
  bool negated;
} binary_operator;

static const binary_operator *find_operator(wf_token token) {
  static const binary_operator operators[] = {
      {"||", .level = EITHER},
      {"&&", .level = BOTH},
      {"|", BIT_OR, .rmw = WF_RMW_OR},
      {"^", BIT_XOR, .rmw = WF_RMW_XOR},
      {"&", BIT_AND, .rmw = WF_RMW_AND},
      {"==", EQUALITY, .comparison = WF_IS_EQUAL},
      {"!=", EQUALITY, .comparison = WF_IS_EQUAL, .negated = true},
      {"<", ORDER, .comparison = WF_IS_LESS},
      {">=", ORDER, .comparison = WF_IS_LESS, .negated = true},
      {">", ORDER, .comparison = WF_IS_GREATER},
      {"<=", ORDER, .comparison = WF_IS_GREATER, .negated = true},
      {"+", SUM, .rmw = WF_RMW_ADD},
      {"-", SUM, .rmw = WF_RMW_SUB},
      {"*", .level = PRODUCT}};
  for (int i = 0; i < WF_COUNT(operators); i++)
    if (wf_token_is(token, operators[i].sign))
      return &operators[i];
  return NULL;
}

static wf_c_result read_operators(wf_c_thread *thread, int level, int target);

static wf_c_result read_unary(wf_c_thread *thread, int target) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (wf_scan_if(scanner, "(")) {
    wf_c_result inner = read_operators(thread, EITHER, target);
    wf_scan_expect(scanner, ")");
    return inner;
  }
  if (wf_scan_if(scanner, "!")) {
    wf_statement test =
        wf_c_as_test(thread, read_operators(thread, UNARY, WF_NO_REGISTER));
    test.negated = !test.negated;
    return (wf_c_result){.is_test = true, .test = test};
  }
  if (!wf_scan_if(scanner, "-") && !wf_scan_if(scanner, "~"))
    return (wf_c_result){.value = read_operand(thread, target)};
  wf_program_value from = {
      WF_VALUE_NUMBER, wf_token_is(scanner->previous, "-") ? 0 : UINT32_MAX};
  wf_program_value value =
      wf_c_as_value(thread, read_operators(thread, UNARY, WF_NO_REGISTER));
  return (wf_c_result){.value = wf_c_compute(thread, WF_RMW_SUB, from, value)};
}

// The right side of && or || is read only if the left does not decide.
static wf_c_result read_logical(wf_c_thread *thread, wf_c_result left,
                                int level) {
  wf_program_value decided = {WF_VALUE_NUMBER, level == EITHER};
  wf_statement test = wf_c_as_test(thread, left);
  int truth = wf_c_variable(thread, NULL);
  wf_c_assign(thread, truth, decided);
  test.negated ^= level == EITHER;
  wf_add_statement(thread->reader, test);
  test =
      wf_c_as_test(thread, read_operators(thread, level + 1, WF_NO_REGISTER));
  test.negated ^= level == EITHER;
  wf_add_statement(thread->reader, test);
  wf_c_assign(thread, truth,
              (wf_program_value){WF_VALUE_NUMBER, !decided.number});
  for (int i = 0; i < 2; i++)
    wf_add_statement(thread->reader, wf_new_statement(WF_END));
  return (wf_c_result){.value = wf_in_register(truth)};
}

static wf_c_result read_right_side(wf_c_thread *thread, wf_c_result left,
                                   const binary_operator *sign) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (sign->level <= BOTH)
    return read_logical(thread, left, sign->level);
  if (sign->level == ORDER && wf_token_is(scanner->token, sign->sign))
    wf_c_unsupported(scanner, "a shift");
  wf_program_value first = wf_c_as_value(thread, left);
  wf_program_value second = wf_c_as_value(
      thread, read_operators(thread, sign->level + 1, WF_NO_REGISTER));
  if (sign->level == PRODUCT)
    return (wf_c_result){.value = wf_c_multiply(thread, first, second)};
  if (sign->level != EQUALITY && sign->level != ORDER)
    return (wf_c_result){.value =
                             wf_c_compute(thread, sign->rmw, first, second)};
  wf_statement test = wf_c_compare(thread, sign->comparison, first, second);
  test.negated = sign->negated;
  return (wf_c_result){.is_test = true, .test = test};
}

// Of `level` and tighter.
static wf_c_result read_operators(wf_c_thread *thread, int level, int target) {
  static const char *const others[] = {"/", "%", "?"};
  wf_scanner *scanner = &thread->reader->scanner;
  if (++thread->depth > DEEPEST_EXPRESSION)
    wf_scan_fail(scanner, scanner->token,
                 "the expression nests deeper than the limit of %d",
                 DEEPEST_EXPRESSION);
  wf_c_result result = read_unary(thread, target);
  for (const binary_operator *sign = find_operator(scanner->token);
       sign && sign->level >= level; sign = find_operator(scanner->token)) {
    wf_scan(scanner);
    result = read_right_side(thread, result, sign);
  }
  if (wf_token_among(scanner->token, others, WF_COUNT(others)) >= 0)
    wf_c_unsupported(scanner, "a division or a ?:");
  thread->depth--;
  return result;
}

// Whether the statement goes on to a binary operator, whose other side might
// read the target.
static bool has_operator(const wf_scanner *scanner) {
  wf_scanner ahead = *scanner;
  for (wf_scan(&ahead);
       ahead.token.kind != WF_TOKEN_END && !wf_token_is(ahead.token, ";");
       wf_scan(&ahead))
    if (find_operator(ahead.token) &&
        (ahead.previous.kind != WF_TOKEN_SYMBOL ||
         wf_token_is(ahead.previous, ")") || wf_token_is(ahead.previous, "]")))
      return true;
  return false;
}

wf_program_value wf_read_c_expression(wf_c_thread *thread, int target) {
  if (target >= 0 && has_operator(&thread->reader->scanner))
    target = WF_NO_REGISTER;
  return wf_c_as_value(thread, read_operators(thread, EITHER, target));
}

wf_statement wf_read_c_test(wf_c_thread *thread) {
  return wf_c_as_test(thread, read_operators(thread, EITHER, WF_NO_REGISTER));
}

void wf_read_c_effect(wf_c_thread *thread) {
  if (!at_place(thread)) {
    wf_scanner *scanner = &thread->reader->scanner;
    bool calls = wf_token_is(wf_peek_token(scanner), "(");
    read_unary(thread, calls ? DISCARDED : WF_NO_REGISTER);
    return;
  }
  wf_statement store = read_place(thread, WF_STORE);
  wf_scan_expect(&thread->reader->scanner, "=");
  store.value = wf_read_c_expression(thread, WF_NO_REGISTER);
  wf_add_statement(thread->reader, store);
}
