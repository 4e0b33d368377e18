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
    {"atomic_thread_fence", WF_FENCE, 0},
    {"atomic_signal_fence", WF_FENCE, 0},
    {"atomic_work_item_fence", WF_FENCE, 0},
    {"barrier", WF_BARRIER, 0},
    {"work_group_barrier", WF_BARRIER, 0},
};

void wf_c_unsupported(wf_scanner *scanner, const char *what) {
  if (scanner->token.kind == WF_TOKEN_END)
    wf_scan_unexpected(scanner, "more of the test", NULL, 0);
  wf_scan_fail(scanner, scanner->token, "unsupported: %s", what);
}

static int find_variable(const wf_c_thread *thread, wf_token name) {
  for (int i = 0; i < WF_MAX_REGISTERS; i++) {
    const char *known = thread->variables[i];
    if (known && !strncmp(known, name.start, (size_t)name.length) &&
        !known[name.length])
      return i;
  }
  return WF_NO_REGISTER;
}

int wf_c_variable(wf_c_thread *thread, const wf_token *name) {
  wf_scanner *scanner = &thread->reader->scanner;
  int index = name ? find_variable(thread, *name) : WF_NO_REGISTER;
  if (index != WF_NO_REGISTER)
    return index;
  index = name ? wf_token_numbered(*name, 'r') : -1;
  if (index < 0 || index >= WF_MAX_REGISTERS || thread->variables[index])
    for (index = 0; index < WF_MAX_REGISTERS &&
                    (thread->reserved[index] || thread->variables[index]);)
      index++;
  if (index == WF_MAX_REGISTERS) {
    wf_scan_fail(scanner, scanner->token,
                 "the thread passes the limit of %d registers",
                 WF_MAX_REGISTERS);
    return 0;
  }
  thread->variables[index] = name ? wf_token_text(scanner, *name) : "";
  return index;
}

static wf_program_value in_register(int index) {
  return (wf_program_value){WF_VALUE_REGISTER, (uint32_t)index};
}

wf_program_value wf_c_assign(wf_c_thread *thread, int target,
                             wf_program_value value) {
  if (value.kind != WF_VALUE_REGISTER || (int)value.number != target) {
    wf_statement set = wf_new_statement(WF_SET);
    set.result = target;
    set.value = value;
    wf_add_statement(thread->reader, set);
  }
  return in_register(target);
}

static wf_program_value add_reading(wf_c_thread *thread, wf_statement statement,
                                    int target) {
  if (target >= 0)
    statement.result = target;
  else if (target != DISCARDED || statement.operation == WF_LOAD)
    statement.result = wf_c_variable(thread, NULL);
  wf_add_statement(thread->reader, statement);
  return in_register(statement.result);
}

static wf_statement read_address(wf_c_thread *thread, wf_operation operation) {
  wf_scanner *scanner = &thread->reader->scanner;
  wf_statement statement = wf_new_statement(operation);
  if (wf_token_is(scanner->token, "(") || wf_token_is(scanner->token, "&"))
    wf_c_unsupported(scanner, "a computed address");
  statement.location = wf_read_location(thread->reader);
  statement.is_volatile = thread->is_volatile[statement.location];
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
  wf_program_value old = add_reading(thread, exchange, WF_NO_REGISTER);
  if (target < 0)
    target = wf_c_variable(thread, NULL);
  wf_statement test = wf_new_statement(WF_IF);
  test.tested = (int)old.number;
  test.value = exchange.expected;
  wf_add_statement(thread->reader, test);
  wf_c_assign(thread, target, (wf_program_value){WF_VALUE_NUMBER, 1});
  wf_add_statement(thread->reader, wf_new_statement(WF_ELSE));
  expected.operation = WF_STORE;
  expected.value = old;
  wf_add_statement(thread->reader, expected);
  wf_c_assign(thread, target, (wf_program_value){WF_VALUE_NUMBER, 0});
  wf_add_statement(thread->reader, wf_new_statement(WF_END));
  return in_register(target);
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
  if (wf_token_is(name, "atomic_compare_exchange_weak"))
    wf_c_unsupported(scanner, "a compare-exchange that may fail spuriously");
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
  if (wf_scan_if(scanner, "(")) {
    wf_program_value value = wf_read_c_expression(thread, target);
    if (!wf_scan_if(scanner, ")"))
      wf_c_unsupported(scanner, "a comparison inside an expression");
    return value;
  }
  if (wf_scan_if(scanner, "*"))
    return add_reading(thread, read_address(thread, WF_LOAD), target);
  if (token.kind != WF_TOKEN_WORD)
    return (wf_program_value){WF_VALUE_NUMBER, wf_scan_number(scanner)};
  if (wf_token_is(wf_peek_token(scanner), "("))
    return read_call(thread, target);
  int variable = find_variable(thread, token);
  if (variable == WF_NO_REGISTER &&
      wf_find_location(thread->reader, token) >= 0)
    wf_c_unsupported(scanner, "a pointer used as a value");
  if (variable == WF_NO_REGISTER)
    wf_scan_unexpected(scanner, "a declared variable", NULL, 0);
  wf_scan(scanner);
  return in_register(variable);
}

wf_program_value wf_read_c_expression(wf_c_thread *thread, int target) {
  static const char *const operators[] = {"+", "-", "*", "/", "%",
                                          "&", "|", "^", "[", "?"};
  wf_scanner *scanner = &thread->reader->scanner;
  if (++thread->depth > DEEPEST_EXPRESSION)
    wf_scan_fail(scanner, scanner->token,
                 "the expression nests deeper than the limit of %d",
                 DEEPEST_EXPRESSION);
  wf_program_value value = read_operand(thread, target);
  if (wf_token_among(scanner->token, operators, WF_COUNT(operators)) >= 0)
    wf_c_unsupported(scanner, "arithmetic");
  thread->depth--;
  return value;
}

void wf_read_c_effect(wf_c_thread *thread) {
  wf_scanner *scanner = &thread->reader->scanner;
  if (!wf_scan_if(scanner, "*")) {
    wf_read_c_expression(thread, DISCARDED);
    return;
  }
  wf_statement store = read_address(thread, WF_STORE);
  wf_scan_expect(scanner, "=");
  store.value = wf_read_c_expression(thread, WF_NO_REGISTER);
  wf_add_statement(thread->reader, store);
}
