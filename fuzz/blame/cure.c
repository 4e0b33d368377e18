// Comparing symptoms, and the greedy search for a cure.
#include "blame/cure.h"

#include <assert.h>
#include <string.h>

bool wf_has_symptom(const wf_symptoms *symptoms, const char *name) {
  for (int i = 0; i < symptoms->list.count; i++)
    if (strcmp(symptoms->list.items[i].name, name) == 0)
      return true;
  return false;
}

static bool has_all(const wf_symptoms *whole, const wf_symptoms *part) {
  for (int i = 0; i < part->list.count; i++)
    if (!wf_has_symptom(whole, part->list.items[i].name))
      return false;
  return true;
}

bool wf_relieves(const wf_symptoms *before, const wf_symptoms *after) {
  return !after->undecided && !has_all(after, before);
}

bool wf_no_worse(const wf_symptoms *before, const wf_symptoms *after) {
  return !after->undecided && has_all(before, after);
}

void wf_diagnose(wf_arena *arena, wf_diagnoses *diagnoses,
                 const wf_symptoms *before, const wf_symptoms *after,
                 wf_blame blame) {
  for (int i = 0; i < before->list.count; i++) {
    const char *name = before->list.items[i].name;
    if (!wf_has_symptom(after, name))
      *WF_PUSH(arena, diagnoses) = (wf_diagnosis){wf_format(arena, "%s", name),
                                                  wf_copy_blame(arena, &blame)};
  }
}

wf_cure wf_find_cure(const wf_symptoms *before, int count,
                     wf_symptoms (*attempt)(void *context, uint64_t remedies),
                     void *context) {
  assert(0 <= count && count <= WF_REMEDY_LIMIT);
  wf_cure cure = {.left = *before};
  if (!count || !before->list.count)
    return cure;
  uint64_t all = UINT64_MAX >> (WF_REMEDY_LIMIT - count);
  wf_symptoms left = attempt(context, all);
  if (left.undecided)
    return cure;
  cure.left = left;
  if (!wf_relieves(before, &left))
    return cure;
  cure.needed = all;
  for (int i = 0; i < count; i++) {
    uint64_t others = cure.needed & ~(UINT64_C(1) << i);
    cure.without[i] = others ? attempt(context, others) : *before;
    if (wf_no_worse(&left, &cure.without[i]))
      cure.needed = others;
    else if (cure.without[i].undecided)
      cure.without[i] = *before;
  }
  return cure;
}
