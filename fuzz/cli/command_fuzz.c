// wavefence fuzz: runs a campaign, shows its progress and sums it up.
#include "cli/command.h"

#include "campaign/output.h"
#include "cli/watch.h"
#include "drivers/driver.h"
#include "reports/escape.h"
#include "reports/prose.h"
#include "reports/terminal.h"
#include "reports/wording.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60 };
// A log gets a line at twice the time of the last, or this much later. Findings
// are announced only in a run that is long enough for someone to wait for them.
enum {
  FIRST_LINE_SECONDS = 20,
  LOG_PERIOD_SECONDS = 300,
  LONG_RUN_SECONDS = 300
};

static bool read_driver(const wf_invocation *invocation,
                        wf_campaign_options *options) {
  static const char *const names[] = {"builtin", "libfuzzer", "afl"};
  const char *name = wf_option_text(invocation, "--driver");
  for (int i = 0; name && i < WF_COUNT(names); i++)
    if (strcasecmp(name, names[i]) == 0) {
      options->driver = i ? names[i] : NULL;
      return true;
    }
  if (name)
    wf_complain("--driver is builtin, libfuzzer or afl, not '%s'%s", name,
                wf_suggestion(invocation->arena, name, names, WF_COUNT(names)));
  return !name;
}

static bool read_programs(const wf_invocation *invocation,
                          wf_campaign_options *options) {
  const char *const names[] = {wf_programs_name(WF_PROGRAMS_MEMORY),
                               wf_programs_name(WF_PROGRAMS_ISA),
                               wf_programs_name(WF_PROGRAMS_ALL)};
  const char *name = wf_option_text(invocation, "--programs");
  for (int i = 0; name && i < WF_COUNT(names); i++)
    if (strcasecmp(name, names[i]) == 0) {
      options->programs = (wf_programs)i;
      return true;
    }
  if (name)
    wf_complain("--programs is memory, isa or all, not '%s'%s", name,
                wf_suggestion(invocation->arena, name, names, WF_COUNT(names)));
  return !name;
}

// Shards count from 0 or from 1, as the caller's tool does: N is 0.
static bool read_shard(const char *text, wf_campaign_options *options) {
  char *end;
  long shard = strtol(text, &end, 10), shards = 0;
  if (isdigit((unsigned char)*text) && *end == '/')
    shards = strtol(end + 1, &end, 10);
  if (*end || shards < 1 || shards > WF_MAX_SHARDS || shard > shards) {
    wf_complain("--shard is I/N, with I at most N and N from 1 to %d, not '%s'",
                WF_MAX_SHARDS, text);
    return false;
  }
  options->shards = (int)shards;
  options->shard = (int)(shard % shards);
  return true;
}

static const char *find_clash(const wf_invocation *invocation,
                              const wf_campaign_options *options) {
  const wf_backend_options *backend = &options->backend;
  if (invocation->files.count)
    return "fuzz takes no files; to start from your own tests, put them in "
           "DIR/corpus and give --out DIR";
  if (backend->llc && backend->design && !options->differential)
    return "either --llc or --design lowers the programs, not both";
  if (!backend->llc && (backend->llc_args || options->differential))
    return backend->llc_args ? "--llc-args needs --llc"
                             : "--differential needs --llc";
  if (options->driver && (options->differential || options->minimize_corpus))
    return "--differential and --minimize-corpus need the builtin driver";
  if (options->programs == WF_PROGRAMS_ISA &&
      (!backend->llc || options->differential))
    return backend->llc ? "--differential compares litmus tests, which "
                          "--programs isa has none of"
                        : "--programs isa needs --llc";
  if (options->minimize_corpus && options->fresh)
    return "--minimize-corpus needs --out";
  return NULL;
}

static bool read_options(const wf_invocation *invocation,
                         wf_campaign_options *options) {
  const char *out = wf_option_text(invocation, "--out");
  const char *shard = wf_option_text(invocation, "--shard");
  *options = (wf_campaign_options){
      .targets = wf_targets_or(invocation, "all"),
      .backend = invocation->backend,
      .judge = invocation->judge,
      .folder = out ? out : "wavefence-out",
      .fresh = !out,
      .known = wf_option_text(invocation, "--known"),
      .seconds = invocation->seconds,
      .seed_given = wf_option_text(invocation, "--seed"),
      .differential = wf_option_text(invocation, "--differential"),
      .minimize_corpus = wf_option_text(invocation, "--minimize-corpus"),
  };
  uint32_t seed;
  options->seed = getrandom(&seed, sizeof seed, 0) == sizeof seed
                      ? seed
                      : (uint64_t)getpid();
  uint64_t jobs = (uint64_t)wf_available_cores();
  if (!wf_option_number(invocation, "--runs", 1, INT64_MAX, &options->runs) ||
      !wf_option_number(invocation, "--seed", 0, UINT64_MAX, &options->seed) ||
      !wf_option_number(invocation, "--jobs", 1, WF_MAX_JOBS, &jobs) ||
      !read_driver(invocation, options) ||
      !read_programs(invocation, options) ||
      (shard && !read_shard(shard, options)))
    return false;
  options->jobs = (int)jobs;
  if (options->seconds <= 0 && !options->runs && !options->minimize_corpus)
    options->seconds = DEFAULT_SECONDS;
  wf_error error;
  const char *clash = wf_option_baseline(invocation, &options->backend,
                                         &options->baseline, &error)
                          ? find_clash(invocation, options)
                          : error.message;
  if (clash)
    wf_complain("%s", clash);
  return !clash;
}

// On standard error: a line that is rewritten on a terminal, and plain lines in
// a log.
typedef struct display {
  wf_watch watch;
  wf_arena *arena; // of `announced`
  double next_line;
  bool announces;
  wf_strings announced;
} display;

static void show_start(wf_arena *arena, const wf_summary *summary,
                       const wf_campaign_options *options) {
  const wf_results *results = &summary->results;
  for (int i = 0; i < summary->warnings.count; i++)
    fprintf(stderr, "note: %s\n",
            wf_one_line(arena, summary->warnings.items[i]));
  int targets = results->targets.count;
  const wf_origin *baseline = &results->origins[WF_BASELINE];
  fprintf(
      stderr, "%s %s%s%s on %s, with %s and the seed %" PRIu64 "\n",
      summary->resumed ? "Resuming with" : "Fuzzing",
      wf_one_line(arena, wf_origin_words(arena, &results->origins[WF_SUBJECT])),
      baseline->name ? " against " : "",
      baseline->name ? wf_one_line(arena, wf_origin_words(arena, baseline))
                     : "",
      targets == 1 ? results->targets.items->target.name
                   : wf_counted(arena, targets, "target"),
      wf_counted(arena, options->jobs, "job"), summary->seed);
}

static void show_progress(display *screen, const wf_campaign *campaign) {
  wf_arena *arena = wf_arena_new();
  wf_summary summary = wf_summarize(campaign, arena);
  wf_show_live_line(&screen->watch, "");
  screen->announces |= summary.results.seconds > LONG_RUN_SECONDS;
  for (int i = 0; screen->announces && i < summary.causes.count; i++) {
    const wf_cause_row *row = &summary.causes.items[i];
    const char *title = wf_row_title(arena, row);
    if (!row->saved || !row->saved->finding ||
        wf_has_word(&screen->announced, title))
      continue;
    *WF_PUSH(screen->arena, &screen->announced) =
        wf_format(screen->arena, "%s", title);
    fprintf(stderr, "%5.0f s  found on %s: %s\n", row->found_after,
            row->targets.items[0], wf_one_line(arena, title));
  }
  const char *line = wf_progress_line(arena, &summary);
  wf_show_live_line(&screen->watch, line);
  if (!screen->watch.live && summary.results.seconds >= screen->next_line) {
    fprintf(stderr, "%s\n", line);
    screen->next_line += fmin(screen->next_line, LOG_PERIOD_SECONDS);
  }
  wf_arena_free(arena);
}

static void follow(display *screen, wf_campaign *campaign, wf_driver *driver) {
  while (wf_poll_campaign(campaign,
                          driver && wf_relay_driver(driver, 0.1) ? 0 : 0.1)) {
    show_progress(screen, campaign);
    wf_heed_signals(&screen->watch, wf_campaign_pool(campaign),
                    "Interrupted; saving the campaign.");
  }
  while (driver && wf_relay_driver(driver, 0))
    ;
  wf_show_live_line(&screen->watch, "");
}

static wf_exit conclude(const wf_invocation *invocation,
                        wf_campaign *campaign) {
  wf_arena *arena = invocation->arena;
  wf_summary summary = wf_summarize(campaign, arena);
  if (invocation->json)
    wf_print_json(wf_summary_json(arena, &summary));
  else
    wf_print_document(wf_campaign_document(arena, &summary),
                      invocation->colour);
  fflush(stdout);
  const wf_results *results = &summary.results;
  wf_exit code = wf_has_finding(&summary) ? WF_EXIT_FINDING : WF_EXIT_SOUND;
  for (int i = 0; i < summary.damaged.count; i++)
    code = wf_worse_exit(code, wf_complain("%s", summary.damaged.items[i]));
  if (results->failure && !results->own_bug)
    return wf_worse_exit(code, wf_complain("%s", results->failure));
  const char *doubt = wf_summary_doubt(arena, &summary);
  if (!doubt)
    return code;
  fprintf(stderr, "inconclusive: %s\n", wf_one_line(arena, doubt));
  return wf_worse_exit(code, WF_EXIT_INCONCLUSIVE);
}

static wf_exit run_campaign(const wf_invocation *invocation,
                            const wf_campaign_options *options,
                            wf_driver *driver) {
  display screen = {.watch = wf_start_watch(),
                    .arena = invocation->arena,
                    .next_line = FIRST_LINE_SECONDS,
                    .announces = options->seconds > LONG_RUN_SECONDS};
  wf_error error;
  wf_campaign *campaign = wf_open_campaign(options, &error);
  if (!campaign)
    return wf_complain("%s", error.message);
  wf_summary start = wf_summarize(campaign, invocation->arena);
  show_start(invocation->arena, &start, options);
  if (driver)
    wf_start_driver(driver, campaign, options);
  follow(&screen, campaign, driver);
  wf_exit code = conclude(invocation, campaign);
  wf_free_campaign(campaign);
  return code;
}

static wf_exit run_fuzz(const wf_invocation *invocation) {
  wf_campaign_options options;
  if (!read_options(invocation, &options))
    return WF_EXIT_BAD_INPUT;
  if (!options.driver)
    return run_campaign(invocation, &options, NULL);
  wf_error error;
  wf_driver *driver =
      wf_find_driver(options.driver, invocation->program_path, &error);
  if (!driver)
    return wf_complain("%s", error.message);
  wf_exit code = run_campaign(invocation, &options, driver);
  wf_free_driver(driver);
  return code;
}

static const wf_option options[] = {
    {"--time", "SECONDS",
     "the budget of the whole run, minimizing included (default 60, or none "
     "with --runs)"},
    {"--programs", "KIND",
     "memory (litmus tests; the default), isa (one wave's IR and MIR, with "
     "every kind of access, and mutants of the .ll and .mir files in "
     "DIR/corpus) or all"},
    {"--runs", "N", "stop after N distinct programs"},
    {"--seed", "N", "with --runs, the same seed gives the same result"},
    {"--jobs", "N", "how many cores to use (default: all)"},
    {"--out", "DIR",
     "keep the campaign here, and resume the one that is there (default: a new "
     "one in wavefence-out)"},
    {"--known", "FILE",
     "do not report what the faults in this YAML file explain"},
    {"--baseline", "NAME_OR_FILE",
     "report only what this llc gets right; with no --llc, this design"},
    {"--baseline-args", "ARGS", "for the baseline llc, in place of --llc-args"},
    {"--shard", "I/N", "search part I of N; no two parts share a program"},
    {"--driver", "NAME", "builtin (the default), libfuzzer or afl"},
    {"--differential", NULL,
     "also keep programs on which llc's waits differ from the design's "
     "(default llvm-22)"},
    {"--minimize-corpus", NULL,
     "do not search: replay DIR/corpus, and delete the programs that add "
     "nothing"},
    {0},
};

const wf_command wf_command_fuzz = {
    .name = "fuzz",
    .operands = "",
    .summary = "Search for programs that are lowered unsoundly",
    .description =
        "Generates programs, lowers them with the engine or with llc, and "
        "judges the code. Each fault is reported once, with its pass, as a "
        "minimized test in DIR/findings. Without --mcpu, the time is shared "
        "among all families. Using up the time is no failure; the exit code is "
        "3 if some target had no verdict, if an alarm was left unclassified, "
        "or if over 5% of the programs were inconclusive.",
    .options = options,
    .examples =
        "wavefence fuzz --llc llc-22 --mcpu gfx942 --time 60\n"
        "wavefence fuzz --llc llc-22 --known corpus/known.yaml --out "
        "nightly --shard 1/4 --time 3600\n"
        "wavefence fuzz --programs all --llc build/bin/llc --baseline llc-22 "
        "--time 10m\n"
        "wavefence fuzz --design llvm-22 --driver libfuzzer --time 30\n",
    .run = run_fuzz,
};
