// The kernels that a batch of programs needs from llc, grouped by their flags.
#ifndef WF_PIPELINE_LLC_PLAN_H
#define WF_PIPELINE_LLC_PLAN_H

#include "base/map.h"
#include "pipeline/kernel_cache.h"

// An llc, and what is kept from one of its batches to the next.
typedef struct wf_llc_backend {
  wf_llc compiler;
  const char *args;       // the user's, or NULL
  wf_kernel_cache *cache; // NULL if threads are not reused
  wf_llc_cost cost;
  wf_arena *arena;   // of the next
  wf_map mir_limits; // by the target's name
} wf_llc_backend;

typedef struct wf_flag_group {
  const char *test_args;
  const wf_error *refusal; // of those arguments, or NULL
  uint64_t seed;           // of its kernels' keys
  wf_llc_batch batch;
  WF_LIST(uint64_t) keys; // of the batch's kernels
} wf_flag_group;

// A thread that waits for a kernel.
typedef struct wf_kernel_request {
  int program, thread;
  int group, kernel;
} wf_kernel_request;

// Start one with its first three fields.
typedef struct wf_llc_plan {
  wf_arena *arena;
  wf_llc_backend *backend;
  wf_target target;
  WF_LIST(wf_flag_group) groups;
  WF_LIST(wf_kernel_request) requests;
} wf_llc_plan;

// The program's group, or -1 with the reason that llc cannot lower it.
int wf_plan_group(wf_llc_plan *plan, const wf_program *program,
                  wf_error *reason);
// Equal for threads that get the same code.
uint64_t wf_kernel_key(const wf_llc_plan *plan, int group,
                       const wf_program *program, int thread);
// Adds the request, and fills in its kernel.
void wf_plan_request(wf_llc_plan *plan, const wf_program *program, uint64_t key,
                     wf_kernel_request request);
// Adds what the groups' batches have cost to the backend's.
void wf_account_plan(const wf_llc_plan *plan);

#endif
