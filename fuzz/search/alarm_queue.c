// Dealing alarms into their queues, and taking them out in order.
#include "search/alarm_queue.h"

#include <assert.h>
#include <string.h>

static bool has_alarms_like(const wf_alarm_queue *queue, wf_list list,
                            const char *signature) {
  return queue->list == list && strcmp(queue->signature, signature) == 0;
}

static wf_alarm_queue *find_queue(wf_arena *arena, wf_alarm_queues *all,
                                  wf_list list, int target,
                                  const char *signature) {
  for (int i = 0; i < all->queues.count; i++) {
    wf_alarm_queue *queue = all->queues.items[i];
    if (queue->target == target && has_alarms_like(queue, list, signature))
      return queue;
  }
  wf_alarm_queue *queue = WF_NEW(arena, wf_alarm_queue, 1);
  *queue = (wf_alarm_queue){.list = list,
                            .target = target,
                            .signature = wf_format(arena, "%s", signature)};
  return *WF_PUSH(arena, &all->queues) = queue;
}

static wf_alarm_batch *batch_for(wf_alarm_queues *all, wf_alarm_queue *queue,
                                 uint64_t number) {
  assert(!queue->first || queue->last->number <= number);
  if (queue->first && queue->last->number == number)
    return queue->last;
  wf_arena *arena = wf_arena_new();
  wf_alarm_batch *added = WF_NEW(arena, wf_alarm_batch, 1);
  *added = (wf_alarm_batch){.queue = queue, .arena = arena, .number = number};
  *(queue->first ? &queue->last->next : &queue->first) = added;
  all->backlog++;
  return queue->last = added;
}

void wf_queue_alarms(wf_arena *arena, wf_alarm_queues *all,
                     const wf_batch *batch) {
  for (int i = 0; i < batch->alarms.count; i++) {
    const wf_raised_alarm *raised = &batch->alarms.items[i];
    assert(raised->item < batch->items.count);
    wf_alarm alarm = raised->alarm;
    wf_alarm_queue *queue =
        find_queue(arena, all, raised->list, batch->target, alarm.signature);
    wf_alarm_batch *to = batch_for(all, queue, batch->number);
    alarm.signature = queue->signature;
    alarm.blame = wf_copy_blame(to->arena, &alarm.blame);
    alarm.subject = wf_copy_case(to->arena, alarm.subject);
    int size = wf_case_size(alarm.subject);
    wf_alarm *at = WF_PUSH(to->arena, &to->alarms);
    for (; at > to->alarms.items && wf_case_size(at[-1].subject) > size; at--)
      *at = at[-1];
    *at = alarm;
  }
}

static bool is_busy_on_any_target(const wf_alarm_queues *all,
                                  const wf_alarm_queue *queue) {
  for (int i = 0; i < all->queues.count; i++) {
    const wf_alarm_queue *other = all->queues.items[i];
    if (other->busy && has_alarms_like(other, queue->list, queue->signature))
      return true;
  }
  return false;
}

wf_alarm_batch *wf_take_alarms(wf_alarm_queues *all, bool across_targets) {
  wf_alarm_queue *oldest = NULL;
  for (int i = 0; all->backlog && i < all->queues.count; i++) {
    wf_alarm_queue *queue = all->queues.items[i];
    if (queue->first && !queue->busy &&
        (!oldest || queue->first->number < oldest->first->number) &&
        !(across_targets && is_busy_on_any_target(all, queue)))
      oldest = queue;
  }
  if (!oldest)
    return NULL;
  wf_alarm_batch *taken = oldest->first;
  assert(taken->queue == oldest && taken->alarms.count);
  oldest->first = taken->next;
  oldest->busy = true;
  return taken;
}

void wf_finish_alarms(wf_alarm_queues *all, wf_alarm_batch *alarms) {
  assert(alarms->queue->busy && all->backlog > 0);
  alarms->queue->busy = false;
  all->backlog--;
  wf_arena_free(alarms->arena);
}
