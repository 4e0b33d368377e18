// The shapes of one wave: registers, counters, and its own accesses in order.
#include "prove/shapes.h"

static int plain(wf_drafter *d, wf_operation operation, unsigned space,
                 wf_pointer pointer) {
  return wf_number_plain(d, operation, space, pointer, WF_PLAIN,
                         WF_SINGLETHREAD);
}

static int varied(wf_drafter *d, int number, bool is_volatile, int result) {
  if (number < 0)
    return number;
  wf_bare_statement bare = *wf_bare_of(d, number);
  bare.statement.is_volatile = is_volatile;
  bare.statement.result = result;
  return wf_number_statement(d, bare);
}

static bool has_result(const wf_drafter *d, int number) {
  return number >= 0 &&
         wf_bare_of(d, number)->statement.result != WF_NO_REGISTER;
}

static void add_use(wf_drafter *d) {
  wf_bare_statement use = {wf_new_statement(WF_USE), WF_GLOBAL};
  use.statement.value.kind = WF_VALUE_REGISTER;
  wf_add_outline_step(d, wf_number_statement(d, use), (wf_outline_step){0},
                      true);
}

// `second` says where the later one is, and whether it reuses the register.
static void add_pair(wf_drafter *d, int before, int first, int later,
                     wf_outline_step second) {
  wf_start_outline(d);
  wf_add_outline_step(
      d, before, (wf_outline_step){.site = WF_SITE_SECOND_FLAG, .value = 3},
      false);
  wf_add_outline_step(d, first,
                      (wf_outline_step){.value = 1, .expected = WF_FIRST_DATA},
                      false);
  second.value = 2;
  second.expected = 1;
  wf_add_outline_step(d, later, second, false);
  if (has_result(d, first))
    add_use(d);
  wf_end_outline(d);
}

// An image is not in order with what is written, and volatile order is of two
// locations.
static void add_both_orders(wf_drafter *d, int other) {
  if (other < 0)
    return;
  const wf_statement *neighbour = &wf_bare_of(d, other)->statement;
  bool apart = neighbour->is_volatile ||
               wf_is_image_access(neighbour->operation) ||
               wf_is_image_access(wf_free_statement(d)->operation);
  wf_outline_step second = {.site = apart ? WF_SITE_FLAG : WF_SITE_DATA};
  for (int reuses = 0;
       reuses <= (has_result(d, other) && has_result(d, d->free)); reuses++) {
    second.reuses = reuses;
    add_pair(d, WF_NO_STATEMENT, other, d->free, second);
    add_pair(d, WF_NO_STATEMENT, d->free, other, second);
  }
}

// The later one's result goes to the register that the earlier one sends.
static void add_overwrite(wf_drafter *d, int sender, int later) {
  wf_bare_statement bare = *wf_bare_of(d, sender);
  if (!wf_takes(bare.statement.operation, WF_TAKES_VALUE) ||
      has_result(d, sender) || !has_result(d, later))
    return;
  bare.statement.value.kind = WF_VALUE_REGISTER;
  wf_start_outline(d);
  wf_add_outline_step(d, plain(d, WF_SET, WF_GLOBAL, WF_POINTER_DIRECT),
                      (wf_outline_step){.value = 1}, false);
  wf_add_outline_step(d, wf_number_statement(d, bare), (wf_outline_step){0},
                      false);
  wf_add_outline_step(
      d, later,
      (wf_outline_step){.site = WF_SITE_FLAG, .value = 2, .reuses = true},
      false);
  wf_end_outline(d);
}

static void add_triple(wf_drafter *d, int first, int middle, int last) {
  wf_start_outline(d);
  wf_add_outline_step(d, first, (wf_outline_step){.value = 1}, false);
  wf_add_outline_step(
      d, middle, (wf_outline_step){.site = WF_SITE_FLAG, .value = 1}, false);
  wf_add_outline_step(d, last, (wf_outline_step){.value = 2}, false);
  wf_end_outline(d);
}

void wf_draft_neighbours(wf_drafter *d) {
  int store = plain(d, WF_STORE, WF_GLOBAL, WF_POINTER_DIRECT);
  int load = plain(d, WF_LOAD, WF_GLOBAL, WF_POINTER_DIRECT);
  int lds_store = plain(d, WF_STORE, WF_LOCAL, WF_POINTER_DIRECT);
  int lds_load = plain(d, WF_LOAD, WF_LOCAL, WF_POINTER_DIRECT);
  int copy = plain(d, WF_DMA, WF_GLOBAL, WF_POINTER_DIRECT);
  int update = wf_number_plain(d, WF_ATOMICRMW, WF_GLOBAL, WF_POINTER_DIRECT,
                               WF_MONOTONIC, WF_AGENT);
  const int neighbours[] = {store,
                            load,
                            lds_store,
                            lds_load,
                            copy,
                            update,
                            plain(d, WF_LOAD, WF_GLOBAL, WF_POINTER_FLAT),
                            plain(d, WF_LOAD, WF_GLOBAL, WF_POINTER_UNIFORM),
                            plain(d, WF_STORE, WF_LOCAL, WF_POINTER_FLAT),
                            plain(d, WF_SAMPLE, WF_GLOBAL, WF_POINTER_DIRECT),
                            plain(d, WF_BARRIER, WF_GLOBAL, WF_POINTER_DIRECT)};
  add_pair(d, WF_NO_STATEMENT, d->free, WF_NO_STATEMENT, (wf_outline_step){0});
  for (int i = 0; i < WF_COUNT(neighbours); i++)
    add_both_orders(d, neighbours[i]);
  add_overwrite(d, store, d->free);
  add_overwrite(d, d->free, load);
  if (wf_free_statement(d)->is_volatile) {
    add_both_orders(d, varied(d, store, true, WF_NO_REGISTER));
    add_both_orders(d, varied(d, load, true, 0));
  }
  if (wf_is_update(wf_free_statement(d)->operation))
    add_pair(d, store, update, d->free, (wf_outline_step){0});
  if (!wf_releases(wf_free_statement(d)->ordering))
    return;
  const int copies[] = {copy,
                        plain(d, WF_DMA_ASYNC, WF_GLOBAL, WF_POINTER_DIRECT)};
  for (int i = 0; i < WF_COUNT(copies); i++) {
    add_triple(d, lds_load, d->free, copies[i]);
    add_triple(d, lds_store, d->free, copies[i]);
  }
  add_triple(d, copy, d->free, lds_load);
}

static int counted(wf_drafter *d, wf_operation operation, wf_counter counter,
                   int count) {
  wf_bare_statement bare = {wf_new_statement(operation), WF_GLOBAL};
  bare.statement.counter = counter;
  bare.statement.count = count;
  return wf_number_statement(d, bare);
}

// A copy, then up to four more copies, marks and waits, then a wait and the
// reads.
static void add_marks(wf_drafter *d, int length, int word,
                      wf_outline_control control, int cut) {
  const int copy = plain(d, WF_DMA_ASYNC, WF_GLOBAL, WF_POINTER_DIRECT);
  const int letters[] = {counted(d, WF_WAIT_ASYNCMARK, 0, 0),
                         counted(d, WF_WAIT_ASYNCMARK, 0, 1),
                         counted(d, WF_ASYNCMARK, 0, 0), copy};
  wf_start_outline(d);
  wf_add_outline_step(d, copy, (wf_outline_step){0}, true);
  for (int i = 0; i <= length; i++, word /= WF_COUNT(letters)) {
    if (i == cut)
      wf_cut_outline(d, control);
    wf_add_outline_step(d, letters[word % WF_COUNT(letters)],
                        (wf_outline_step){.site = WF_SITE_FLAG}, true);
  }
  wf_add_outline_step(d, plain(d, WF_LOAD, WF_LOCAL, WF_POINTER_DIRECT),
                      (wf_outline_step){0}, true);
  wf_end_outline(d);
}

void wf_draft_marks_and_waits(wf_drafter *d) {
  for (int length = 1, words = 8; length <= 4; length++, words *= 4)
    for (int word = 0; word < words; word++) {
      add_marks(d, length, word, WF_STRAIGHT, 0);
      for (int cut = 0; cut <= length && length < 4; cut++) {
        add_marks(d, length, word, WF_ACROSS_BRANCH, cut);
        add_marks(d, length, word, WF_AROUND_LOOP, cut);
      }
    }
  for (wf_counter counter = 0; counter < WF_COUNTER_COUNT; counter++)
    for (wf_operation each = WF_LOAD; each <= WF_DMA; each++)
      if (wf_is_load_or_store(each) || each == WF_DMA)
        add_pair(d, WF_NO_STATEMENT,
                 plain(d, each, WF_GLOBAL, WF_POINTER_DIRECT),
                 counted(d, WF_SOFTWAIT, counter, 0), (wf_outline_step){0});
}
