// The rows of operations.inc, and the shorthand that they are written in.
#include "program/operation.h"

#define BIT(number) (1U << (number))
enum {
  WEAK = BIT(WF_PLAIN) | BIT(WF_UNORDERED),
  READING = BIT(WF_MONOTONIC) | BIT(WF_ACQUIRE) | BIT(WF_SEQ_CST),
  WRITING = BIT(WF_MONOTONIC) | BIT(WF_RELEASE) | BIT(WF_SEQ_CST),
  UPDATING = READING | WRITING | BIT(WF_ACQ_REL),
  ANY_POINTER = BIT(WF_POINTER_COUNT) - 1,
};

#define ANY_ADDRESS                                                            \
  .spaces = WF_GLOBAL | WF_LOCAL, .pointers = ANY_POINTER,                     \
  .descriptor = WF_ARGUMENT_BUFFER
#define OWN_ARGUMENT(kind) .has_own_argument = true, .own_argument = (kind)

const wf_operation_row wf_operations[] = {
#define WF_OPERATION(enumerator, ...) {__VA_ARGS__},
#include "program/operations.inc"
};
static_assert(WF_COUNT(wf_operations) == WF_OPERATION_COUNT, "a row for each");

const char *wf_operation_name(wf_operation operation) {
  return wf_row_of(operation)->name;
}

const char *wf_pointer_name(wf_pointer pointer) {
  static const char *const names[] = {"direct", "flat", "buffer", "uniform"};
  static_assert(WF_COUNT(names) == WF_POINTER_COUNT, "a name for each");
  assert(pointer < WF_POINTER_COUNT);
  return names[pointer];
}

const char *wf_sum_sign(wf_rmw rmw) {
  static const char *const signs[] = {[WF_RMW_ADD] = "+",
                                      [WF_RMW_SUB] = "-",
                                      [WF_RMW_AND] = "&",
                                      [WF_RMW_OR] = "|",
                                      [WF_RMW_XOR] = "^"};
  assert(WF_RMW_ADD <= rmw && rmw <= WF_RMW_XOR);
  return signs[rmw];
}
