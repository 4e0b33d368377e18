#include "prove/class.h"

#include "prove/shapes.h"

static const struct {
  const char *name;
  void (*draft)(wf_drafter *d);
} shapes[] = {
    {"one wave", wf_draft_neighbours},
    {"one location", wf_draft_coherence},
    {"message passing", wf_draft_messages},
    {"as the message", wf_draft_data},
    {"relays", wf_draft_relays},
    {"the total order", wf_draft_total_order},
    {"branches, loops and calls", wf_draft_controls},
};

wf_proof_class wf_make_proof_class(wf_arena *arena, wf_engine *engine,
                                   const wf_target *target,
                                   const wf_bare_statements *all) {
  wf_bare_statements kinds = wf_keep_strongest(arena, engine, all);
  wf_drafter d = {.arena = arena, .target = target};
  wf_proof_class class = {.statements = all->count, .kinds = kinds.count};
  for (int i = 0; i < kinds.count; i++) {
    int number = wf_number_statement(&d, kinds.items[i]);
    assert(number == i);
  }
  wf_draft_marks_and_waits(&d);
  *WF_PUSH(arena, &class.stages) =
      (wf_stage){"marks and soft waits", d.outlines.count};
  for (int i = 0; i < WF_COUNT(shapes); i++) {
    for (d.free = 0; d.free < kinds.count; d.free++)
      shapes[i].draft(&d);
    *WF_PUSH(arena, &class.stages) =
        (wf_stage){shapes[i].name, d.outlines.count};
  }
  class.table = d.table.items;
  class.outlines = d.outlines.items;
  class.size = d.outlines.count;
  return class;
}
