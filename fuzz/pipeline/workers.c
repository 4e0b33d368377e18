#include "pipeline/workers.h"

#include <pthread.h>

void wf_run_workers(wf_arena *arena, void *(*work)(void *), void *contexts,
                    size_t size, int count) {
  pthread_t *threads = WF_NEW(arena, pthread_t, count);
  int started = 1;
  while (started < count &&
         pthread_create(&threads[started], NULL, work,
                        (char *)contexts + (size_t)started * size) == 0)
    started++;
  work(contexts);
  while (--started > 0)
    pthread_join(threads[started], NULL);
}
