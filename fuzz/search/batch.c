// Filling a batch with cases, and with notes on them.
#include "search/batch.h"

#include <assert.h>
#include <string.h>

wf_batch *wf_new_batch(void) {
  wf_arena *arena = wf_arena_new();
  wf_batch *batch = WF_NEW(arena, wf_batch, 1);
  batch->arena = arena;
  return batch;
}

wf_item *wf_add_item(wf_batch *batch, wf_case subject) {
  assert(!batch->items.count ||
         batch->items.items->subject.kind == subject.kind);
  assert(!batch->notes.count && !batch->alarms.count);
  wf_item *item = WF_PUSH(batch->arena, &batch->items);
  *item =
      (wf_item){.subject = subject, .hash = subject.kind->hash(subject.body)};
  return item;
}

static const char *keep(wf_batch *batch, const char *text) {
  return text ? wf_copy_text(batch->arena, text, strlen(text)) : NULL;
}

void wf_add_note(wf_batch *batch, wf_item *item, wf_list list, uint64_t kind,
                 wf_example example) {
  int index = (int)(item - batch->items.items);
  assert(0 <= index && index < batch->items.count && !item->repeated);
  assert(example.subject.body == item->subject.body);
  example.key = keep(batch, example.key);
  example.detail = keep(batch, example.detail);
  example.listing = keep(batch, example.listing);
  item->lists |= WF_LIST_BIT(list);
  *WF_PUSH(batch->arena, &batch->notes) =
      (wf_note){index, {list, batch->target, kind}, example};
}

bool wf_was_cut_short(const wf_batch *batch) {
  for (int i = 0; i < batch->items.count; i++) {
    const wf_item *item = &batch->items.items[i];
    if (!item->repeated && !item->outcome.programs &&
        !item->outcome.unsupported)
      return true;
  }
  return false;
}
