// Judging one input. The campaign judges again whatever is not sound, so this
// need only be quick.
#include "drivers/harness.h"

#include "campaign/options.h"
#include "generate/features.h"
#include "program/support.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>

struct wf_harness {
  wf_arena *arena, *scratch;
  wf_targets targets;
  wf_backend *backend;
  wf_judge *judge;
  int channel, shard, shards;
};

static bool open_oracles(wf_harness *harness, wf_error *error) {
  const char *solver = wf_setting(WF_SETTING_SOLVER);
  const char *assumed = wf_setting(WF_SETTING_ASSUME);
  wf_campaign_options options = {
      .backend = {.llc = wf_setting(WF_SETTING_LLC),
                  .llc_args = wf_setting(WF_SETTING_LLC_ARGS),
                  .design = wf_setting(WF_SETTING_DESIGN),
                  .llc_seconds = wf_number_setting(WF_SETTING_LLC_TIME, 0)},
      .judge.solver = solver && strcasecmp(solver, "z3") == 0
                          ? WF_SOLVER_Z3
                          : WF_SOLVER_NATIVE};
  if (assumed &&
      !wf_parse_assumptions(assumed, &options.judge.assumptions, error))
    return false;
  wf_judge_options judge =
      wf_search_judge_options(options.judge, options.backend.llc != NULL, 0);
  harness->judge = wf_new_judge(&judge);
  harness->backend = wf_new_backend(&options.backend, error);
  return harness->backend != NULL;
}

wf_harness *wf_new_harness(wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_harness *harness = WF_NEW(arena, wf_harness, 1);
  *harness = (wf_harness){.arena = arena,
                          .scratch = wf_arena_new(),
                          .channel = wf_number_setting(WF_SETTING_CHANNEL, -1),
                          .shard = wf_number_setting(WF_SETTING_SHARD, 0),
                          .shards = wf_number_setting(WF_SETTING_SHARDS, 0)};
  if (wf_targets_setting(arena, &harness->targets, error) &&
      open_oracles(harness, error))
    return harness;
  wf_free_harness(harness);
  return NULL;
}

void wf_free_harness(wf_harness *harness) {
  if (harness->judge)
    wf_free_judge(harness->judge);
  wf_free_backend(harness->backend);
  wf_arena_free(harness->scratch);
  wf_arena_free(harness->arena);
}

// By its hash, so that an input always does the same; -1 if none runs it.
static int choose_target(const wf_harness *harness, const wf_program *program,
                         uint64_t hash) {
  int count = harness->targets.count;
  wf_error ignored;
  for (int i = 0; i < count; i++) {
    int target = ((int)(hash >> 48) + i) % count;
    if (wf_target_runs(&harness->targets.items[target], program, &ignored))
      return target;
  }
  return -1;
}

static bool send_notice(const wf_harness *harness, const wf_notice *notice,
                        wf_bytes text, wf_error *error) {
  struct iovec parts[] = {{(void *)notice, sizeof *notice},
                          {(void *)text.data, text.size}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = WF_COUNT(parts)};
  while (sendmsg(harness->channel, &message, MSG_NOSIGNAL) < 0)
    if (errno != EINTR)
      return wf_fail(error, "the campaign has gone: %s", strerror(errno));
  return true;
}

bool wf_run_input(wf_harness *harness, wf_bytes input,
                  wf_steering_features *features, wf_error *error) {
  wf_arena *arena = harness->scratch;
  wf_arena_reset(arena);
  *features = (wf_steering_features){0};
  const wf_program *program =
      input.size <= WF_INPUT_LIMIT ? wf_read_input(arena, input) : NULL;
  if (!program)
    return true;
  wf_notice notice = {.hash = wf_hash_program(program),
                      .features = wf_program_features(program)};
  notice.target = choose_target(harness, program, notice.hash);
  if (notice.target < 0 ||
      !wf_in_shard(notice.hash, harness->shard, harness->shards))
    return true;
  assert(notice.target < harness->targets.count);
  const wf_target *target = &harness->targets.items[notice.target];
  wf_lowered lowered = wf_lower_one(harness->backend, arena, target, program);
  wf_verdict verdict = {.soundness = WF_INCONCLUSIVE};
  if (lowered.status == WF_LOWERED) {
    verdict = wf_judge_program(harness->judge, arena, program, target,
                               lowered.threads, WF_DEPTH_SCREEN);
    for (int i = 0; i < program->threads.count; i++)
      wf_add_steering_features(arena, &lowered.threads[i], features);
  }
  notice.vacuous = verdict.vacuous;
  notice.unsupported = lowered.status == WF_LOWER_UNSUPPORTED;
  if (verdict.own_bug)
    return wf_fail(error, "a bug in wavefence, on %s: %s", target->name,
                   verdict.reason);
  if (harness->channel < 0)
    return verdict.soundness != WF_UNSOUND ||
           wf_fail(error, "this test is unsound on %s", target->name);
  bool settled = verdict.soundness == WF_SOUND || notice.unsupported;
  return send_notice(harness, &notice, settled ? (wf_bytes){0} : input, error);
}
