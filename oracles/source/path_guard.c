// Decides the tests on a path, and forks only where both ways are still open.
#include "source/walker.h"

bool wf_take_fork(wf_forks *forks) {
  if (forks->passed == forks->ways.count)
    *WF_PUSH(forks->arena, &forks->ways) = false;
  return forks->ways.items[forks->passed++];
}

// A racing read still follows the value that it would have had.
static bool follows_value(const wf_source_path *path, wf_path_guard guard) {
  const wf_expression *expressions = path->expressions.items;
  return guard.is_branch || guard.is_exact ||
         !(expressions[guard.left].may_be_undefined ||
           expressions[guard.right].may_be_undefined);
}

// The read that the guard compares with a number, if its cell's values are
// known.
static wf_expression *listed_read(const wf_source_path *path,
                                  wf_path_guard guard) {
  wf_expression *left = &path->expressions.items[guard.left];
  wf_expression *right = &path->expressions.items[guard.right];
  if (left->candidates && right->kind == WF_EXPRESSION_NUMBER)
    return left;
  return right->candidates && left->kind == WF_EXPRESSION_NUMBER ? right : NULL;
}

static bool decide_by_values(wf_path_walker *w, wf_path_guard guard,
                             wf_expression *read) {
  const wf_expression *left = &w->path->expressions.items[guard.left];
  const wf_expression *right = &w->path->expressions.items[guard.right];
  const wf_cell_use *use =
      &w->survey->cells[w->path->events.items[read->left].cell];
  unsigned holding = 0;
  for (int i = 0; i < use->value_count; i++)
    if (wf_test_holds(guard.test, read == left ? use->values[i] : left->number,
                      read == left ? right->number : use->values[i]))
      holding |= 1U << i;
  holding &= read->candidates;
  bool holds =
      holding && (holding == read->candidates || wf_take_fork(w->forks));
  read->candidates = (uint8_t)(holds ? holding : read->candidates & ~holding);
  return holds;
}

static bool compares(const wf_source_path *path, const wf_path_guard *guard,
                     int left, int right) {
  return wf_same_expressions(&path->expressions, guard->left, left) &&
         wf_same_expressions(&path->expressions, guard->right, right);
}

static const wf_path_guard *earlier_guard(const wf_source_path *path,
                                          wf_path_guard guard) {
  for (int i = path->guards.count - 1; i >= 0; i--) {
    const wf_path_guard *other = &path->guards.items[i];
    // A branch may follow a cmpxchg that went against an undef, since it then
    // allows anything.
    if (other->test == guard.test &&
        (guard.is_branch || follows_value(path, *other)) &&
        (compares(path, other, guard.left, guard.right) ||
         (guard.test == WF_TEST_EQUAL &&
          compares(path, other, guard.right, guard.left))))
      return other;
  }
  return NULL;
}

bool wf_decide_guard(wf_path_walker *w, wf_path_guard guard) {
  wf_source_path *path = w->path;
  const wf_expression *left = &path->expressions.items[guard.left];
  const wf_expression *right = &path->expressions.items[guard.right];
  if (left->kind == WF_EXPRESSION_NUMBER && right->kind == left->kind)
    return wf_test_holds(guard.test, left->number, right->number);
  bool follows = follows_value(path, guard);
  const wf_path_guard *earlier = follows ? earlier_guard(path, guard) : NULL;
  wf_expression *read = follows ? listed_read(path, guard) : NULL;
  if (earlier && earlier->is_branch)
    return earlier->holds;
  if (earlier)
    guard.holds = earlier->holds;
  else if (follows && left->is_fixed && right->is_fixed)
    guard.holds = wf_test_holds(guard.test, left->number, right->number);
  else
    guard.holds =
        read ? decide_by_values(w, guard, read) : wf_take_fork(w->forks);
  *WF_PUSH(path->arena, &path->guards) = guard;
  return guard.holds;
}
