// Setting a search to verify, and seeing it through.
#include "verify/verify.h"

#include "base/clock.h"
#include "reports/finding_folder.h"
#include "search/example_folder.h"
#include "search/litmus_case.h"

#include <assert.h>
#include <inttypes.h>

static wf_search_options search_for(wf_arena *arena,
                                    const wf_verify_options *options) {
  wf_search_options search = {.targets = options->targets,
                              .sides[WF_SUBJECT] = options->subject,
                              .judge = options->judge,
                              .probe = wf_smallest_litmus_case(arena),
                              .only_compare = options->mode == WF_VERIFY_PATCH,
                              .failing = WF_LIST_BIT(WF_LIST_UNSOUND) |
                                         WF_LIST_BIT(WF_LIST_NEW_CRASHES) |
                                         WF_LIST_BIT(WF_LIST_BROKEN_PROMISES) |
                                         WF_LIST_BIT(WF_LIST_MISMATCHES),
                              .fail_fast = options->fail_fast,
                              .seconds = options->seconds,
                              .triage_share =
                                  0.6, // the rest goes to covering the space
                              .jobs = options->jobs};
  if (options->mode != WF_VERIFY_ALONE)
    search.sides[search.only_compare ? WF_INTENT : WF_BASELINE] =
        options->other;
  // A patch answers only for what it changes; a design, for all of itself, even
  // what it has from a design that it extends or was copied from.
  if (!options->subject.llc)
    search.sides[WF_REFERENCE].design = "sound";
  if (options->regressions)
    search.failing &= ~WF_LIST_BIT(WF_LIST_BROKEN_PROMISES);
  else if (!options->subject.llc)
    search.failing |= WF_LIST_BIT(WF_LIST_SHARED);
  return search;
}

static const char *progress_line(wf_arena *arena, wf_pool *pool,
                                 const wf_verify_stream *stream) {
  wf_results results = wf_read_results(pool, arena);
  bool failing = false;
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    failing |=
        wf_list_fails(wf_pool_options(pool), list) && results.lists[list].cases;
  return wf_format(arena, "%.0f s, %" PRIu64 " programs%s: %s", results.seconds,
                   results.tally.programs, failing ? ", some failing" : "",
                   wf_current_stage(stream));
}

// Programs are made for what both sides can compile.
static int oldest_llvm(const wf_pool *pool, const wf_verify_options *options) {
  if (!options->subject.llc)
    return 0;
  int ours = wf_backend_llc(wf_pool_backend(pool, WF_SUBJECT))->major;
  int theirs = options->other.llc
                   ? wf_backend_llc(wf_pool_backend(pool, WF_BASELINE))->major
                   : ours;
  return ours < theirs ? ours : theirs;
}

static void find_slack(wf_verification *result, const wf_design *design) {
  const wf_verify_options *options = &result->options;
  wf_slack_options slack = {options->judge, true, options->jobs, 0};
  if (options->seconds > 0)
    slack.deadline =
        wf_wall_seconds() + options->seconds - result->results.seconds;
  if (options->watch)
    options->watch(options->context, NULL, "Proved; trying each weakening");
  for (int i = 0; i < result->coverage.count; i++)
    wf_decide_weakenings(result->arena, design,
                         &result->coverage.items[i].target, &slack,
                         &result->weakenings);
}

wf_verification *wf_verify(const wf_verify_options *options, wf_error *error) {
  assert((options->mode == WF_VERIFY_ALONE) ==
         (!options->other.llc && !options->other.design));
  wf_arena *arena = wf_arena_new();
  wf_search_options search = search_for(arena, options);
  wf_pool *pool = wf_open_pool(&search, error);
  if (!pool) {
    wf_arena_free(arena);
    return NULL;
  }
  const wf_design *design =
      wf_backend_design(wf_pool_backend(pool, WF_SUBJECT));
  wf_verification *result = WF_NEW(arena, wf_verification, 1);
  *result =
      (wf_verification){.arena = arena,
                        .options = *options,
                        .pool = pool,
                        .promises = design ? wf_design_promises(design) : 0};
  result->options.llvm_major = oldest_llvm(pool, options);
  wf_verify_stream *stream = wf_new_verify_stream(
      arena, &result->options, &wf_pool_options(pool)->targets, design);
  wf_stream batches = wf_as_stream(stream);
  if (!wf_start_pool(pool, &batches, error)) {
    wf_free_verification(result);
    return NULL;
  }
  while (wf_poll_pool(pool, 0.1)) {
    wf_arena *scratch = wf_arena_new();
    if (options->watch)
      options->watch(options->context, pool,
                     progress_line(scratch, pool, stream));
    wf_arena_free(scratch);
  }
  wf_conclude_verification(result, stream);
  if (options->slack && wf_conclusion_of(result) == WF_CONCLUDED_PROVED)
    find_slack(result, design);
  return result;
}

static bool write_entry(const wf_verification *result, const wf_entry *entry,
                        const char *out, wf_error *error) {
  wf_arena *arena = result->arena;
  if (entry->saved)
    return wf_write_finding(
        wf_format(arena, "%s/findings/%s", out, entry->saved->id),
        entry->saved->finding, error);
  return entry->group->name.list != WF_LIST_NEW_CRASHES ||
         wf_write_example(wf_format(arena, "%s/crashes/%s", out,
                                    wf_group_folder_name(arena, entry->group)),
                          wf_pool_backend(result->pool, WF_SUBJECT),
                          &entry->example, error);
}

bool wf_write_verification(const wf_verification *result, const char *out,
                           wf_error *error) {
  for (wf_list list = 0; list < WF_LIST_COUNT; list++)
    for (int i = 0; i < result->lists[list].count; i++)
      if (wf_fails_verification(result, list) &&
          !write_entry(result, &result->lists[list].items[i], out, error))
        return false;
  return true;
}

void wf_free_verification(wf_verification *result) {
  wf_free_pool(result->pool);
  wf_arena_free(result->arena);
}
