// Puts a question to the source model, one path at a time.
#include "source/inquiry.h"

static void search_path(wf_source_inquiry *inquiry,
                        const wf_source_path *path) {
  const wf_source_options *options = inquiry->options;
  bool native = options->kind == WF_SOLVER_NATIVE;
  int limit = native ? WF_MAX_RELATION_SIZE : WF_SOURCE_MAX_Z3_EVENTS;
  if (path->events.count > limit) {
    inquiry->failed =
        !wf_fail(inquiry->reason,
                 "%d fences and shared accesses pass the source "
                 "model's limit of %d%s",
                 path->events.count, limit, native ? "" : " under Z3");
    return;
  }
  wf_source_model model = wf_path_model(inquiry->program, path, options);
  bool z3_can =
      options->solver && path->events.count <= WF_SOURCE_MAX_Z3_EVENTS;
  if (!native || !wf_enumerate_executions(inquiry, path, &model, z3_can))
    wf_solve_executions(inquiry, path, &model);
}

static bool inquire(wf_source_inquiry *inquiry, wf_allowed *allowed) {
  wf_start_inquiry(inquiry);
  wf_unroller *unroller =
      wf_new_unroller(inquiry->arena, inquiry->program, inquiry->layout);
  wf_arena *scratch = wf_arena_new();
  for (int count = 0; !inquiry->failed; count++) {
    wf_source_path *path = wf_unroll_next_path(unroller, scratch);
    if (!path)
      break;
    if (count == WF_SOURCE_MAX_PATHS)
      inquiry->failed = !wf_fail(
          inquiry->reason, "the branches give more than the limit of %d paths",
          WF_SOURCE_MAX_PATHS);
    else if (count == 0 || wf_inquiry_has_time(inquiry))
      search_path(inquiry, path);
    wf_arena_reset(scratch);
  }
  wf_arena_free(scratch);
  if (!inquiry->failed)
    wf_finish_inquiry(inquiry);
  *allowed = inquiry->allowed;
  return !inquiry->failed;
}

bool wf_source_outcomes(wf_arena *arena, const wf_program *program,
                        const wf_layout *layout,
                        const wf_source_options *options, wf_allowed *allowed,
                        wf_error *reason) {
  wf_source_inquiry inquiry = {
      arena,           program, layout, options, .wants_outcomes = true,
      .reason = reason};
  return inquire(&inquiry, allowed);
}

bool wf_source_observe(wf_arena *arena, const wf_program *program,
                       const wf_layout *layout,
                       const wf_source_options *options, wf_allowed *allowed,
                       wf_observation *observation, wf_error *reason) {
  wf_source_inquiry inquiry = {arena, program, layout, options,
                               .reason = reason};
  bool answered = inquire(&inquiry, allowed);
  *observation = (wf_observation)inquiry.observation;
  return answered;
}

const char *wf_observation_name(wf_observation observation) {
  return observation == WF_SOMETIMES ? "Sometimes"
         : observation == WF_ALWAYS  ? "Always"
                                     : "Never";
}

// The scope at which an access is made available or visible, if it is at any.
static bool reaches(const wf_program *program, const wf_statement *access,
                    int thread, int other) {
  if (access->ordering >= WF_MONOTONIC)
    return wf_scope_holds(program, access->scope, thread, other);
  return access->ordering == WF_PLAIN && access->is_volatile &&
         access->operation != WF_DMA;
}

bool wf_source_promises_visibility(const wf_program *program, int writer,
                                   const wf_statement *write, int reader,
                                   const wf_statement *read) {
  if (!wf_accesses_memory(write) || !wf_accesses_memory(read) ||
      write->operation == WF_LOAD || read->operation == WF_STORE ||
      write->location != read->location)
    return false;
  if (program->locations.items[write->location].space == WF_LOCAL &&
      !wf_scope_holds(program, WF_WORKGROUP, writer, reader))
    return false;
  return reaches(program, write, writer, reader) &&
         reaches(program, read, reader, writer);
}
