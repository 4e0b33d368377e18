// The variables of a C thread, and its operators as statements.
#include "program/c_values.h"

#include <string.h>

void wf_c_unsupported(wf_scanner *scanner, const char *what) {
  if (scanner->token.kind == WF_TOKEN_END)
    wf_scan_unexpected(scanner, "more of the test", NULL, 0);
  wf_scan_fail(scanner, scanner->token, "unsupported: %s", what);
}

int wf_find_c_variable(const wf_c_thread *thread, wf_token name) {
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
  int index = name ? wf_find_c_variable(thread, *name) : WF_NO_REGISTER;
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

wf_program_value wf_c_assign(wf_c_thread *thread, int target,
                             wf_program_value value) {
  if (value.kind != WF_VALUE_REGISTER || (int)value.number != target) {
    wf_statement set = wf_new_statement(WF_SET);
    set.result = target;
    set.value = value;
    wf_add_statement(thread->reader, set);
  }
  return wf_in_register(target);
}

static wf_program_value number(uint32_t value) {
  return (wf_program_value){WF_VALUE_NUMBER, value};
}

static bool is_unsigned(const wf_c_thread *thread, wf_program_value value) {
  return value.kind == WF_VALUE_REGISTER &&
         thread->unsigned_registers[value.number];
}

wf_program_value wf_c_compute(wf_c_thread *thread, wf_rmw rmw,
                              wf_program_value left, wf_program_value right) {
  if (left.kind == WF_VALUE_NUMBER && right.kind == WF_VALUE_NUMBER)
    return number(wf_apply_rmw(rmw, left.number, right.number));
  wf_statement sum = wf_new_statement(WF_COMPUTE);
  sum.result = wf_c_variable(thread, NULL);
  sum.rmw = rmw;
  sum.value = left;
  sum.expected = right;
  thread->unsigned_registers[sum.result] =
      is_unsigned(thread, left) || is_unsigned(thread, right);
  wf_add_statement(thread->reader, sum);
  return wf_in_register(sum.result);
}

wf_program_value wf_c_multiply(wf_c_thread *thread, wf_program_value left,
                               wf_program_value right) {
  if (left.kind != WF_VALUE_NUMBER && right.kind != WF_VALUE_NUMBER)
    wf_c_unsupported(&thread->reader->scanner, "a product of two variables");
  uint32_t factor = left.kind == WF_VALUE_NUMBER ? left.number : right.number;
  wf_program_value power = left.kind == WF_VALUE_NUMBER ? right : left;
  wf_program_value product = number(0);
  for (; factor; factor >>= 1) {
    if (factor & 1)
      product = wf_c_compute(thread, WF_RMW_ADD, product, power);
    if (factor > 1)
      power = wf_c_compute(thread, WF_RMW_ADD, power, power);
  }
  return product;
}

// With their sign bits flipped, two ints compare as unsigned words do.
wf_statement wf_c_compare(wf_c_thread *thread, wf_test_kind comparison,
                          wf_program_value left, wf_program_value right) {
  if (comparison != WF_IS_EQUAL && !is_unsigned(thread, left) &&
      !is_unsigned(thread, right)) {
    left = wf_c_compute(thread, WF_RMW_XOR, left, number(1U << 31));
    right = wf_c_compute(thread, WF_RMW_XOR, right, number(1U << 31));
  }
  wf_statement test = wf_new_statement(WF_IF);
  test.comparison = comparison;
  test.value = right;
  if (left.kind != WF_VALUE_REGISTER) {
    test.value = left;
    left = right;
    if (comparison != WF_IS_EQUAL)
      test.comparison = comparison == WF_IS_LESS ? WF_IS_GREATER : WF_IS_LESS;
  }
  if (left.kind != WF_VALUE_REGISTER)
    left = wf_c_assign(thread, wf_c_variable(thread, NULL), left);
  test.tested = (int)left.number;
  return test;
}

wf_statement wf_c_as_test(wf_c_thread *thread, wf_c_result result) {
  if (result.is_test)
    return result.test;
  wf_statement test =
      wf_c_compare(thread, WF_IS_EQUAL, result.value, number(0));
  test.negated = true;
  return test;
}

wf_program_value wf_c_as_value(wf_c_thread *thread, wf_c_result result) {
  if (!result.is_test)
    return result.value;
  int truth = wf_c_variable(thread, NULL);
  wf_add_statement(thread->reader, result.test);
  wf_c_assign(thread, truth, number(1));
  wf_add_statement(thread->reader, wf_new_statement(WF_ELSE));
  wf_c_assign(thread, truth, number(0));
  wf_add_statement(thread->reader, wf_new_statement(WF_END));
  return wf_in_register(truth);
}
