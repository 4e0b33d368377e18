// The values of a path, in terms of what its reads give.
#ifndef WF_SOURCE_EXPRESSION_H
#define WF_SOURCE_EXPRESSION_H

#include "base/arena.h"
#include "graph/memory.h"

enum { WF_ZERO_EXPRESSION }; // the first of a list

typedef struct wf_expression {
  enum {
    WF_EXPRESSION_NUMBER,
    WF_EXPRESSION_UNDEF, // `number` if nothing had raced
    WF_EXPRESSION_READ,  // what the event `left` reads
    WF_EXPRESSION_RMW,   // of two earlier expressions
  } kind;
  uint32_t number;
  wf_rmw rmw;
  int left, right;
  uint32_t zeros; // bits that are known to be 0
  // Of a read, a bit for each of its cell's values that the path still allows.
  uint8_t candidates;
  bool may_be_undefined;
  bool is_fixed; // it is `number`, unless it is undef
} wf_expression;

typedef WF_LIST(wf_expression) wf_expressions;

// These return an index of the list.
int wf_add_expression(wf_arena *arena, wf_expressions *list,
                      wf_expression expression);
int wf_number_expression(wf_arena *arena, wf_expressions *list,
                         uint32_t number);
int wf_update_expression(wf_arena *arena, wf_expressions *list, wf_rmw rmw,
                         int old, int change);
// The same for arithmetic, which an optimizer may fold: r ^ r depends on
// nothing.
int wf_computed_expression(wf_arena *arena, wf_expressions *list, wf_rmw rmw,
                           int left, int right);
// That number, but undef whenever `cause` is.
int wf_fixed_expression(wf_arena *arena, wf_expressions *list, uint32_t number,
                        int cause);
// False may mean that it is not known.
bool wf_same_expressions(const wf_expressions *list, int a, int b);

static inline bool wf_is_number_expression(const wf_expressions *list,
                                           int index) {
  return list->items[index].kind == WF_EXPRESSION_NUMBER;
}

#endif
