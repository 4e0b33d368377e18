// Builds expressions, and folds those that need not wait for a read.
#include "source/expression.h"

enum { NOT_FOLDED = -1 };

int wf_add_expression(wf_arena *arena, wf_expressions *list,
                      wf_expression expression) {
  *WF_PUSH(arena, list) = expression;
  return list->count - 1;
}

int wf_number_expression(wf_arena *arena, wf_expressions *list,
                         uint32_t number) {
  if (!number && list->count)
    return WF_ZERO_EXPRESSION;
  return wf_add_expression(
      arena, list,
      (wf_expression){.number = number, .zeros = ~number, .is_fixed = true});
}

static bool same_leaves(const wf_expressions *list, int a, int b) {
  return a == b || (wf_is_number_expression(list, a) &&
                    wf_is_number_expression(list, b) &&
                    list->items[a].number == list->items[b].number);
}

bool wf_same_expressions(const wf_expressions *list, int a, int b) {
  const wf_expression *first = &list->items[a], *second = &list->items[b];
  return same_leaves(list, a, b) ||
         (first->kind == WF_EXPRESSION_RMW && second->kind == first->kind &&
          first->rmw == second->rmw &&
          same_leaves(list, first->left, second->left) &&
          same_leaves(list, first->right, second->right));
}

static uint32_t known_zeros(wf_rmw rmw, uint32_t left, uint32_t right) {
  if (rmw == WF_RMW_AND)
    return left | right;
  return rmw == WF_RMW_OR || rmw == WF_RMW_XOR ? left & right : 0;
}

int wf_update_expression(wf_arena *arena, wf_expressions *list, wf_rmw rmw,
                         int old, int change) {
  wf_expression left = list->items[old], right = list->items[change];
  if (rmw == WF_RMW_XCHG)
    return change;
  if (left.kind == WF_EXPRESSION_NUMBER && right.kind == left.kind)
    return wf_number_expression(arena, list,
                                wf_apply_rmw(rmw, left.number, right.number));
  return wf_add_expression(
      arena, list,
      (wf_expression){.kind = WF_EXPRESSION_RMW,
                      .rmw = rmw,
                      .left = old,
                      .right = change,
                      .zeros = known_zeros(rmw, left.zeros, right.zeros),
                      .may_be_undefined =
                          left.may_be_undefined || right.may_be_undefined});
}

int wf_fixed_expression(wf_arena *arena, wf_expressions *list, uint32_t number,
                        int cause) {
  int fixed = wf_number_expression(arena, list, number);
  if (!list->items[cause].may_be_undefined)
    return fixed;
  int zero =
      wf_update_expression(arena, list, WF_RMW_AND, cause, WF_ZERO_EXPRESSION);
  fixed = wf_update_expression(arena, list, WF_RMW_OR, zero, fixed);
  list->items[fixed].number = number;
  list->items[fixed].is_fixed = true;
  return fixed;
}

// If `whole` is that operation of `part` and something else, the something.
static int other_operand(const wf_expressions *list, wf_rmw rmw, int whole,
                         int part) {
  const wf_expression *expression = &list->items[whole];
  if (expression->kind != WF_EXPRESSION_RMW || expression->rmw != rmw)
    return NOT_FOLDED;
  if (wf_same_expressions(list, expression->left, part))
    return expression->right;
  return wf_same_expressions(list, expression->right, part) ? expression->left
                                                            : NOT_FOLDED;
}

static bool is_all_ones(const wf_expressions *list, int index) {
  return wf_is_number_expression(list, index) &&
         list->items[index].number == UINT32_MAX;
}

static int fold(const wf_expressions *list, wf_rmw rmw, int left, int right) {
  if (known_zeros(rmw, list->items[left].zeros, list->items[right].zeros) ==
          UINT32_MAX ||
      (rmw == WF_RMW_UMIN && right == WF_ZERO_EXPRESSION))
    return WF_ZERO_EXPRESSION;
  if (rmw == WF_RMW_OR && (is_all_ones(list, left) || is_all_ones(list, right)))
    return is_all_ones(list, left) ? left : right;
  if (rmw != WF_RMW_SUB && rmw != WF_RMW_XOR)
    return NOT_FOLDED;
  if (wf_same_expressions(list, left, right))
    return WF_ZERO_EXPRESSION;
  if (rmw == WF_RMW_SUB)
    return other_operand(list, WF_RMW_ADD, left, right);
  int rest = other_operand(list, rmw, left, right);
  return rest != NOT_FOLDED ? rest : other_operand(list, rmw, right, left);
}

int wf_computed_expression(wf_arena *arena, wf_expressions *list, wf_rmw rmw,
                           int left, int right) {
  int folded = fold(list, rmw, left, right);
  return folded != NOT_FOLDED
             ? folded
             : wf_update_expression(arena, list, rmw, left, right);
}
