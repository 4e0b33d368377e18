// Starts llc, and says in one line what went wrong when something did.
#include "llc/compiler.h"

#include "base/clock.h"
#include "llc/flags.h"
#include "llc/mir_print.h"
#include "program/ir.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
  BASE_SECONDS = 10,
  BYTES_A_SECOND = 20000, // of IR; a release build reads 20 times as much
  QUOTE_LIMIT = 240,
};

// The line of `text` that holds `at`, safe to print.
static const char *line_at(wf_arena *arena, const char *text, const char *at) {
  while (at > text && at[-1] != '\n')
    at--;
  size_t length = strcspn(at, "\r\n");
  char *line =
      wf_copy_text(arena, at, length < QUOTE_LIMIT ? length : QUOTE_LIMIT);
  for (char *letter = line; *letter; letter++)
    if (*letter < ' ' || *letter > '~')
      *letter = *letter == '\t' ? ' ' : '?';
  return line;
}

static const char *line_with(wf_arena *arena, const char *text,
                             const char *const *signs, int count) {
  for (int i = 0; i < count; i++) {
    const char *at = strstr(text, signs[i]);
    if (at)
      return line_at(arena, text, at);
  }
  return NULL;
}

// llc only warns of the first two, and goes on with some other target.
static const char *refusal(wf_arena *arena, const char *errors) {
  static const char *const signs[] = {
      "is not a recognized processor", "is not a recognized feature",
      "Unknown command line argument", ": for the -",
      "invalid optimization level",    "Too many positional arguments"};
  return line_with(arena, errors, signs, WF_COUNT(signs));
}

static const char *complaint(wf_arena *arena, const char *errors) {
  static const char *const signs[] = {"LLVM ERROR", "Assertion", "UNREACHABLE",
                                      "error:"};
  const char *line = line_with(arena, errors, signs, WF_COUNT(signs));
  if (line)
    return wf_format(arena, ": %s", line);
  const char *pass = NULL, *word = "Running pass '";
  for (const char *at = errors; (at = strstr(at, word)); at++)
    pass = at + strlen(word);
  if (pass) {
    pass = line_at(arena, pass, pass);
    return wf_format(arena, " in the pass '%.*s'", (int)strcspn(pass, "'"),
                     pass);
  }
  errors += strspn(errors, " \t\r\n");
  return *errors ? wf_format(arena, ": %s", line_at(arena, errors, errors))
                 : "";
}

static wf_llc_run judge_ending(wf_arena *arena, const char *path,
                               const wf_process_result *result,
                               double seconds) {
  wf_llc_run run = {.status = WF_LLC_CRASHED,
                    .output = result->output,
                    .errors = result->errors,
                    .cpu_seconds = result->cpu_seconds};
  const char *refused = refusal(arena, result->errors);
  if (refused) {
    run.status = WF_LLC_UNSUPPORTED;
    run.reason = wf_format(arena, "%s says: %s", path, refused);
  } else if (result->end == WF_PROCESS_TIMED_OUT) {
    run.status = WF_LLC_HUNG;
    run.reason =
        wf_format(arena, "%s hung: it was stopped at its time limit of %.3g s",
                  path, seconds);
  } else if (result->end == WF_PROCESS_FLOODED) {
    run.status = WF_LLC_UNREADABLE;
    run.reason = wf_format(arena, "%s printed more than %d MiB", path,
                           WF_PROCESS_OUTPUT_LIMIT >> 20);
  } else if (result->end == WF_PROCESS_SIGNALLED) {
    run.reason = wf_format(arena, "%s crashed (signal %d)%s", path,
                           result->code, complaint(arena, result->errors));
  } else if (result->code) {
    run.reason = wf_format(arena, "%s failed (exit code %d)%s", path,
                           result->code, complaint(arena, result->errors));
  } else if (strstr(result->errors, "PLEASE submit a bug report") ||
             wf_starts_with(result->errors, "error: ") ||
             strstr(result->errors, "\nerror: ") ||
             strstr(result->errors, ": error: ") ||
             strstr(result->errors, "LLVM ERROR")) {
    // A wrapper's pipeline loses llc's exit code.
    run.reason =
        wf_format(arena, "%s failed%s", path, complaint(arena, result->errors));
  } else if (strlen(result->output) != result->output_length) {
    run.status = WF_LLC_UNREADABLE;
    run.reason = wf_format(arena, "%s printed binary data, not text", path);
  } else {
    run.status = WF_LLC_DONE;
  }
  return run;
}

static wf_llc_run run_program(wf_arena *arena, const wf_llc *llc,
                              const char *const *argv, const char *input) {
  const wf_llc_run late = {.status = WF_LLC_OUT_OF_TIME,
                           .reason = "the time ran out before llc finished",
                           .output = "",
                           .errors = ""};
  double seconds = llc->seconds > 0
                       ? llc->seconds
                       : BASE_SECONDS + (double)strlen(input) / BYTES_A_SECOND;
  double left = llc->deadline > 0 ? llc->deadline - wf_wall_seconds() : seconds;
  double cutoff = llc->cutoff ? *llc->cutoff : 0;
  if (left <= 0 || (cutoff > 0 && wf_wall_seconds() > cutoff))
    return late;
  if (llc->always_hangs)
    return (wf_llc_run){.status = WF_LLC_HUNG,
                        .reason =
                            wf_format(arena,
                                      "%s hung on every input, even an empty "
                                      "kernel, and was not run again",
                                      llc->path),
                        .output = "",
                        .errors = ""};
  wf_process_result result;
  wf_error error;
  if (!wf_run_process_until(arena, argv, input, left < seconds ? left : seconds,
                            llc->cutoff, &result, &error))
    return (wf_llc_run){.status = WF_LLC_NOT_STARTED,
                        .reason = wf_format(arena, "%s", error.message),
                        .output = "",
                        .errors = ""};
  if (result.end == WF_PROCESS_TIMED_OUT && (left < seconds || result.cut_off))
    return late;
  return judge_ending(arena, llc->path, &result, seconds);
}

bool wf_llc_flags(wf_arena *arena, const wf_llc *llc, const wf_target *target,
                  const char *test_args, const char *user_args,
                  wf_strings *flags, wf_error *error) {
  *flags = (wf_strings){0};
  *WF_PUSH(arena, flags) = "-mtriple=" WF_TRIPLE;
  wf_add_target_flags(arena, target, flags);
  if (llc->major == 14)
    *WF_PUSH(arena, flags) = "-opaque-pointers";
  if (llc->major == 19 && wf_ends_with(target->processor, "-generic"))
    *WF_PUSH(arena, flags) = "-amdhsa-code-object-version=6";
  if (test_args && strcmp(test_args, WF_FROM_MIR_FLAG) == 0)
    *WF_PUSH(arena, flags) = "-x=mir";
  return wf_add_test_flags(arena, flags, test_args, error) &&
         wf_add_user_flags(arena, flags, user_args, error);
}

// The intrinsic that llc did not know, whether it said so or not; or NULL.
static const char *unknown_intrinsic(const wf_llc_run *run) {
  const char *sign = "unknown intrinsic '", *at = strstr(run->errors, sign);
  if (run->status == WF_LLC_CRASHED && at)
    return at + strlen(sign);
  return run->status == WF_LLC_DONE ? wf_called_intrinsic(run->output) : NULL;
}

static void name_what_is_lacking(wf_arena *arena, const wf_llc *llc,
                                 wf_llc_run *run) {
  const char *intrinsic = unknown_intrinsic(run);
  const char *sign = strstr(run->errors, "' is not a recognized processor");
  if (intrinsic) {
    run->status = WF_LLC_UNSUPPORTED;
    run->lacks_intrinsic = true;
    run->reason = wf_release_lacks(arena, llc->version, intrinsic);
  } else if (sign && run->status == WF_LLC_UNSUPPORTED) {
    const char *quote =
        memrchr(run->errors, '\'', (size_t)(sign - run->errors));
    if (quote)
      run->reason = wf_format(arena, "%s: %s", run->reason,
                              wf_release_lacks(arena, llc->version, quote + 1));
  }
}

wf_llc_run wf_run_llc(wf_arena *arena, const wf_llc *llc,
                      const wf_strings *flags, const char *ir) {
  wf_strings adapted = *flags;
  wf_adapt_to_dialect(arena, llc->dialect, &adapted, &ir);
  const char **argv = WF_NEW(arena, const char *, adapted.count + 4);
  int count = 0;
  argv[count++] = llc->path;
  for (int i = 0; i < adapted.count; i++)
    argv[count++] = adapted.items[i];
  argv[count++] = "-o";
  argv[count] = "-";
  uint64_t key = llc->memo ? wf_key_of_run(argv, ir) : 0;
  wf_llc_run run;
  if (llc->memo && wf_recall_run(llc->memo, key, arena, &run))
    return run;
  run = run_program(arena, llc, argv, ir);
  name_what_is_lacking(arena, llc, &run);
  if (llc->memo)
    wf_remember_run(llc->memo, key, &run);
  return run;
}

static bool prints_for(wf_arena *arena, const wf_llc *llc, const char *triple,
                       const char *attribute, const char *wanted) {
  const char *const argv[] = {llc->path,
                              wf_format(arena, "-mtriple=%s", triple),
                              "-mcpu=gfx942",
                              "-o",
                              "-",
                              NULL};
  wf_llc_run run = run_program(
      arena, llc, argv,
      wf_format(arena,
                "define amdgpu_kernel void @probe() %s {\n  ret void\n}\n",
                attribute));
  return run.status == WF_LLC_DONE && strstr(run.output, wanted);
}

// A build between two releases, or a vendor's, may have any part of the next,
// so its number is no guide.
static void probe_dialect(wf_arena *arena, wf_llc *llc) {
  if (llc->major < WF_NEWEST_LLVM ||
      (llc->major == WF_NEWEST_LLVM && !strstr(llc->version, "git")))
    return;
  llc->dialect = (wf_llc_dialect){
      .processor_triples =
          prints_for(arena, llc, "amdgpu9.42-amd-amdhsa", "", "s_endpgm"),
      .tg_split_attribute = prints_for(
          arena, llc, WF_TRIPLE, "\"amdgpu-tg-split\"", ".amdhsa_tg_split 1")};
}

bool wf_open_llc(wf_arena *arena, const char *path, double seconds, wf_llc *llc,
                 wf_error *error) {
  *llc = (wf_llc){.path = wf_format(arena, "%s", path), .seconds = seconds};
  if (!wf_program_exists(path))
    return wf_fail(error, "cannot run llc: '%s' %s", path,
                   strchr(path, '/') ? "is not an executable file"
                                     : "was not found on PATH");
  const char *const argv[] = {path, "--version", NULL};
  wf_llc_run run = run_program(arena, llc, argv, "");
  if (run.status != WF_LLC_DONE)
    return wf_fail(error, "cannot learn llc's version from --version: %s",
                   run.reason);
  const char *text = wf_format(arena, "%s%s", run.output, run.errors);
  const char *word = "LLVM version ", *at = strstr(text, word);
  if (!at || !isdigit((unsigned char)at[strlen(word)]))
    return wf_fail(
        error, "'%s' is no llc: its --version does not say \"LLVM version\"",
        path);
  at += strlen(word);
  at = line_at(arena, at, at);
  llc->version = wf_copy_text(arena, at, strcspn(at, " "));
  long major = strtol(at, NULL, 10);
  if (major < WF_OLDEST_LLVM || major > 1000)
    return wf_fail(error, "'%s' is LLVM %s; wavefence needs LLVM %d or later",
                   path, llc->version, WF_OLDEST_LLVM);
  llc->major = (int)major;
  if (strstr(text, "Registered Targets") && !strstr(text, "amdgcn") &&
      !strstr(text, "amdgpu"))
    return wf_fail(error, "'%s' was built without the AMDGPU target", path);
  probe_dialect(arena, llc);
  return true;
}
