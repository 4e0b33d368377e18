// The scoreboard's operations: issue, retire and join.
#include "waitcnt/scoreboard.h"

enum { SATURATED = 64 }; // more than any counter can count

void wf_count_operation(wf_scoreboard *board, wf_counter counter,
                        bool ordered) {
  assert(counter < WF_COUNTER_COUNT);
  for (int i = 0; i < board->entries.count; i++) {
    wf_in_flight *entry = &board->entries.items[i];
    if (entry->counter == counter && entry->younger < SATURATED - 1)
      entry->younger++;
  }
  if (board->depth[counter] < SATURATED)
    board->depth[counter]++;
  *(ordered ? &board->ordered : &board->unordered) |= (uint16_t)(1U << counter);
}

static wf_in_flight *find_entry(const wf_scoreboard *board, unsigned counter,
                                wf_held held) {
  for (int i = 0; i < board->entries.count; i++) {
    wf_in_flight *entry = &board->entries.items[i];
    if (entry->counter == counter && entry->held.first == held.first &&
        entry->held.last == held.last)
      return entry;
  }
  return NULL;
}

void wf_hold(wf_arena *arena, wf_scoreboard *board, wf_counter counter,
             wf_held held, unsigned paths) {
  assert(held.first <= held.last && paths <= UINT8_MAX);
  assert(board->depth[counter] > 0);
  wf_in_flight *entry = find_entry(board, counter, held);
  if (entry)
    paths |= entry->paths;
  else
    entry = WF_PUSH(arena, &board->entries);
  *entry = (wf_in_flight){held, (uint8_t)counter, 0, (uint8_t)paths};
}

void wf_retire(wf_scoreboard *board, wf_counter counter, int count) {
  assert(counter < WF_COUNTER_COUNT && count >= 0);
  uint16_t bit = (uint16_t)(1U << counter);
  if (count >= board->depth[counter] || (count && board->unordered & bit))
    return;
  board->depth[counter] = (uint8_t)count;
  if (!count) {
    board->ordered &= (uint16_t)~bit;
    board->unordered &= (uint16_t)~bit;
  }
  int kept = 0;
  for (int i = 0; i < board->entries.count; i++) {
    wf_in_flight entry = board->entries.items[i];
    if (entry.counter != counter || entry.younger < count)
      board->entries.items[kept++] = entry;
  }
  board->entries.count = kept;
}

void wf_count_mark(wf_scoreboard *board) {
  const uint16_t oldest = WF_HELD_MARKS + WF_OLDEST_MARK;
  int count = board->entries.count;
  board->entries.count = 0;
  for (int i = 0; i < count; i++) {
    wf_in_flight entry = board->entries.items[i];
    if (WF_HELD_MARKS <= entry.held.first && entry.held.first < oldest)
      entry.held.last = ++entry.held.first;
    wf_in_flight *same = entry.held.first == oldest
                             ? find_entry(board, entry.counter, entry.held)
                             : NULL;
    if (!same)
      board->entries.items[board->entries.count++] = entry;
    else if (entry.younger < same->younger)
      same->younger = entry.younger;
  }
}

bool wf_is_held(const wf_scoreboard *board, wf_held held, unsigned counters) {
  for (int i = 0; i < board->entries.count; i++) {
    const wf_in_flight *entry = &board->entries.items[i];
    if (counters >> entry->counter & 1 && wf_overlap(entry->held, held))
      return true;
  }
  return false;
}

void wf_relax_wait(const wf_scoreboard *board, wf_wait *wait) {
  for (unsigned left = wait->counters; left;) {
    int counter = wf_take_bit(&left);
    if (wait->count[counter] >= board->depth[counter]) {
      wait->counters &= (uint16_t)~(1U << counter);
      wait->count[counter] = 0;
    }
  }
}

void wf_copy_scoreboard(wf_arena *arena, wf_scoreboard *to,
                        const wf_scoreboard *from) {
  assert(to != from);
  wf_scoreboard copy = *from;
  copy.entries = to->entries;
  copy.entries.count = 0;
  for (int i = 0; i < from->entries.count; i++)
    *WF_PUSH(arena, &copy.entries) = from->entries.items[i];
  *to = copy;
}

bool wf_join_scoreboards(wf_arena *arena, wf_scoreboard *board,
                         const wf_scoreboard *other, bool depth_matters) {
  bool changed =
      other->ordered & ~board->ordered || other->unordered & ~board->unordered;
  board->ordered |= other->ordered;
  board->unordered |= other->unordered;
  for (int counter = 0; counter < WF_COUNTER_COUNT; counter++)
    if (other->depth[counter] > board->depth[counter]) {
      board->depth[counter] = other->depth[counter];
      changed |= depth_matters;
    }
  for (int i = 0; i < other->entries.count; i++) {
    const wf_in_flight *theirs = &other->entries.items[i];
    wf_in_flight *ours = find_entry(board, theirs->counter, theirs->held);
    changed |= !ours || theirs->younger < ours->younger ||
               theirs->paths & ~ours->paths;
    assert(theirs->younger < SATURATED);
    if (!ours) {
      *WF_PUSH(arena, &board->entries) = *theirs;
      continue;
    }
    if (theirs->younger < ours->younger)
      ours->younger = theirs->younger;
    ours->paths |= theirs->paths;
  }
  return changed;
}
