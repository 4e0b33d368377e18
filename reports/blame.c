// Comparing and keeping blames.
#include "reports/blame.h"

#include <string.h>

bool wf_is_same_fault(const wf_blame *a, const wf_blame *b) {
  return a->fault && b->fault ? strcmp(a->fault, b->fault) == 0
                              : a->fault == b->fault;
}

const char *wf_blame_title(const wf_blame *blame) {
  return blame->name ? blame->name : blame->fault;
}

wf_blame wf_copy_blame(wf_arena *arena, const wf_blame *blame) {
  wf_blame copy = *blame;
  const char **words[] = {&copy.pass, &copy.fault, &copy.evidence,
                          &copy.rule, &copy.name,  &copy.releases};
  for (int i = 0; i < WF_COUNT(words); i++)
    if (*words[i])
      *words[i] = wf_format(arena, "%s", *words[i]);
  return copy;
}
