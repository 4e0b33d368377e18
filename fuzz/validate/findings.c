// A fault is told by its repair, by whether it rests on an assumption, and by
// whether it needs a loop. One dropped wait breaks a release here and a relay
// there, so the obligation plays no part, bar those that have a cause of their
// own.
#include "validate/findings.h"

#include "base/map.h"

#include <ctype.h>
#include <string.h>

static const char *id_of(wf_arena *arena, const wf_function_fault *fault) {
  wf_obligation_kind kind = fault->obligation.kind;
  bool own_cause = kind == WF_OBLIGATION_ONWARD || kind == WF_OBLIGATION_DMA ||
                   kind == WF_OBLIGATION_SCALAR_LOAD;
  wf_text id = {.arena = arena};
  wf_appendf(&id, "%s%s%s", own_cause ? wf_obligation_kind_name(kind) : "",
             own_cause ? "-" : "",
             kind == WF_OBLIGATION_ONWARD ? "release" : fault->signature);
  wf_assumption_set doubts =
      fault->witness && !own_cause ? fault->witness->record.rests_on : 0;
  if (doubts)
    wf_appendf(&id, "-%s",
               wf_assumption_name((wf_assumption)__builtin_ctzll(doubts)));
  if (fault->in_loop)
    wf_append(&id, "-in-loop");
  for (char *letter = id.data; *letter; letter++)
    *letter = isalnum((unsigned char)*letter) ? *letter : '-';
  return id.data;
}

// The user's own code shows a fault best, and a short function.
static bool shows_better(wf_fault_place a, wf_fault_place b) {
  if (a.fault->padded != b.fault->padded)
    return b.fault->padded;
  return a.function->instructions < b.function->instructions;
}

static void add_place(wf_arena *arena, wf_validation *validation,
                      wf_map *numbers, wf_fault_place place) {
  const char *id = id_of(arena, place.fault);
  const char *key = wf_format(arena, "%d %s", (int)place.fault->standing, id);
  int *number = WF_MAP_GET(arena, numbers, key, strlen(key), int);
  if (!*number) {
    *WF_PUSH(arena, &validation->findings) =
        (wf_validation_finding){.id = id, .standing = place.fault->standing};
    *number = validation->findings.count;
  }
  wf_validation_finding *finding = &validation->findings.items[*number - 1];
  *WF_PUSH(arena, &finding->places) = place;
}

static void choose_example(wf_validation_finding *finding) {
  wf_fault_place *places = finding->places.items;
  int best = 0;
  for (int i = 1; i < finding->places.count; i++)
    best = shows_better(places[i], places[best]) ? i : best;
  wf_fault_place example = places[best];
  memmove(places + 1, places, (size_t)best * sizeof *places);
  places[0] = example;
}

void wf_gather_findings(wf_arena *arena, wf_validation *validation) {
  wf_map numbers = {0};
  for (int c = 0; c < validation->compilations.count; c++) {
    const wf_compilation *compilation = &validation->compilations.items[c];
    for (int f = 0; f < compilation->functions.count; f++) {
      const wf_function_result *function = &compilation->functions.items[f];
      for (int i = 0; i < function->faults.count; i++)
        add_place(arena, validation, &numbers,
                  (wf_fault_place){compilation, function,
                                   &function->faults.items[i]});
    }
  }
  for (int i = 0; i < validation->findings.count; i++)
    choose_example(&validation->findings.items[i]);
}

static bool is_same_finding(const wf_validation_finding *a,
                            const wf_validation_finding *b) {
  return a->standing == b->standing && a->blame.kind != WF_BLAME_UNEXPLAINED &&
         wf_is_same_fault(&a->blame, &b->blame);
}

void wf_merge_findings(wf_arena *arena, wf_validation *validation) {
  wf_validation_finding *all = validation->findings.items;
  int kept = 0;
  for (int i = 0; i < validation->findings.count; i++) {
    int same = 0;
    while (same < kept && !is_same_finding(&all[same], &all[i]))
      same++;
    if (same == kept)
      all[kept++] = all[i];
    else
      for (int p = 0; p < all[i].places.count; p++)
        *WF_PUSH(arena, &all[same].places) = all[i].places.items[p];
  }
  validation->findings.count = kept;
}
