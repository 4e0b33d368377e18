// A random single wave: accesses are issued, and then what they produced is
// consumed, in another order and with other work between.
#include "generate/shapes.h"

enum { MOST_ARRAYS = 16 };

static void consume_register(wf_picker picker, wf_cursor *cursor,
                             const wf_statement *producer) {
  enum { USE, STORE, OVERWRITE, COUNT };
  static const int weights[COUNT] = {55, 30, 15};
  int way = wf_pick_weighted(picker, weights, COUNT);
  if (way == USE) {
    wf_put_use(cursor, producer->result);
    return;
  }
  wf_action action = wf_pick_access(picker);
  wf_statement *consumer = wf_put_unrelated(cursor, &action);
  if (way == OVERWRITE && consumer->result != WF_NO_REGISTER)
    consumer->result = producer->result;
  else if (wf_writes_to(consumer, consumer->location))
    consumer->value =
        (wf_program_value){WF_VALUE_REGISTER, (uint32_t)producer->result};
  else
    wf_put_use(cursor, producer->result);
}

// An access to the same location, through any pointer.
static void revisit(wf_picker picker, wf_cursor *cursor, int location,
                    bool writes) {
  wf_action action = {
      .operation = writes ? WF_STORE : WF_LOAD,
      .space = cursor->sketch.program->locations.items[location].space,
      .ordering =
          wf_random_percent(picker.random, 40) ? WF_MONOTONIC : WF_PLAIN,
      .scope = wf_pick_scope(picker)};
  action = wf_restyle(picker, action);
  if (wf_does(action.operation, WF_DOES_COPY) && writes) {
    // Only a workgroup release orders an LDS access before a DMA over it.
    wf_put_fence(cursor,
                 &(wf_action){.ordering = WF_RELEASE, .scope = WF_WORKGROUP});
  }
  wf_put_action(cursor, &action, location);
}

static void consume(wf_picker picker, wf_cursor *cursor,
                    const wf_statement *producer) {
  if (wf_does(producer->operation, WF_DOES_COPY)) {
    bool at_source = wf_random_percent(picker.random, 8);
    revisit(picker, cursor,
            at_source ? producer->location : producer->destination,
            at_source || wf_random_percent(picker.random, 20));
  } else if (producer->result != WF_NO_REGISTER) {
    consume_register(picker, cursor, producer);
  } else {
    revisit(picker, cursor, producer->location,
            wf_random_percent(picker.random, 15));
  }
}

// The waitcnt pass tracks DMAs by array, in a bounded number of slots.
static int issue_many_dmas(wf_picker picker, wf_cursor *cursor,
                           wf_statement *issued) {
  int count = 3 + wf_random_below(picker.random, MOST_ARRAYS - 2);
  assert(count <= MOST_ARRAYS);
  wf_action dma = {.operation = WF_DMA, .space = WF_LOCAL};
  dma.pointer = wf_pick_pointer(picker, &dma);
  for (int i = 0; i < count; i++)
    issued[i] = *wf_put_unrelated(cursor, &dma);
  return count;
}

static int issue_accesses(wf_picker picker, wf_cursor *cursor,
                          wf_statement *issued) {
  static const int weights[] = {0, 15, 45, 28, 12};
  int count = wf_pick_weighted(picker, weights, WF_COUNT(weights));
  for (int i = 0; i < count; i++) {
    wf_action action = wf_pick_access(picker);
    issued[i] = *wf_put_unrelated(cursor, &action);
  }
  return count;
}

wf_cursor wf_random_wave(wf_arena *arena, wf_picker picker) {
  wf_cursor cursor = wf_add_thread(wf_new_sketch(arena, "one-wave"), 0, 0);
  wf_statement issued[MOST_ARRAYS];
  bool many = wf_picks(picker, WF_FEATURE_DMA, 100) &&
              wf_picks(picker, WF_FEATURE_MANY_ARRAYS, 35);
  int count = many ? issue_many_dmas(picker, &cursor, issued)
                   : issue_accesses(picker, &cursor, issued);
  wf_cursor gap = cursor;
  wf_statement oldest = issued[0];
  for (int left = 1 + wf_random_below(picker.random, 3); left && count;
       left--) {
    // Consuming the youngest first would wait for all the others too.
    int index = wf_random_below(picker.random, count);
    if (!many && wf_random_percent(picker.random, 50))
      index = 0;
    consume(picker, &cursor, &issued[index]);
    for (count--; index < count; index++)
      issued[index] = issued[index + 1];
  }
  // A later value, which the first load must not see.
  if (oldest.operation == WF_LOAD)
    revisit(picker, &cursor, oldest.location, true);
  return gap;
}
