// Sources are compiled with line tables, so that a finding can show their
// lines.
#include "validate/front_end.h"

#include "base/process.h"
#include "base/text.h"
#include "llc/flags.h"
#include "validate/tools.h"

#include <string.h>

enum { TOOL_SECONDS = 1800 };

const char *wf_clang_level(wf_arena *arena,
                           const wf_validate_options *options) {
  wf_strings words = {0};
  wf_error error;
  const char *level = "-O2";
  wf_split_words(arena, options->clang_args, &words, &error);
  for (int i = 0; i < words.count; i++)
    if (wf_starts_with(words.items[i], "-O"))
      level = strcmp(wf_flag_name(arena, words.items[i]), "O") == 0
                  ? words.items[i]
                  : "-O2";
  return level;
}

// NULL on failure, when `errors` has what the tool said.
static const char *run_tool(wf_arena *arena, wf_strings words, const char *path,
                            const char **errors, wf_error *error) {
  wf_strings command = {WF_COPY(arena, words.items, words.count), words.count,
                        words.count};
  *WF_PUSH(arena, &command) =
      *path == '-' ? wf_format(arena, "./%s", path) : path;
  *WF_PUSH(arena, &command) = "-o";
  *WF_PUSH(arena, &command) = "-";
  *WF_PUSH(arena, &command) = NULL;
  wf_process_result result;
  *errors = "";
  if (!wf_run_process(arena, command.items, NULL, TOOL_SECONDS, &result, error))
    return NULL;
  if (result.end == WF_PROCESS_EXITED && !result.code)
    return result.output;
  const char *complaint = strstr(*errors = result.errors, "error: ");
  while (complaint && complaint > result.errors && complaint[-1] != '\n')
    complaint--;
  wf_fail_at(error, path, 0, 0, "%s failed: %.*s", words.items[0],
             complaint ? (int)strcspn(complaint, "\n") : 0,
             complaint ? complaint : "");
  return NULL;
}

static bool list_clang_words(wf_arena *arena,
                             const wf_validate_options *options,
                             wf_language language, const wf_target *target,
                             wf_strings *words, wf_error *error) {
  const char *clang = options->clang
                          ? options->clang
                          : wf_tool_beside(arena, &options->llc, "clang");
  if (!clang)
    return wf_fail(error,
                   "there is no clang beside %s; install clang-%d, or name one "
                   "with --clang",
                   options->llc.path, options->llc.major);
  *WF_PUSH(arena, words) = clang;
  const char *ours =
      wf_format(arena, "%s%s -O2 -gline-tables-only -S -emit-llvm%s%s",
                language == WF_LANGUAGE_HIP
                    ? "-x hip --cuda-device-only --offload-arch="
                    : "-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu=",
                target->processor, target->cumode ? " -mcumode" : "",
                target->tgsplit ? " -mtgsplit" : "");
  return wf_split_words(arena, ours, words, error) &&
         wf_split_words(arena, options->clang_args, words, error);
}

// Without ROCm's headers or its libraries, clang names the flag that does
// without. A file that uses nothing of ROCm's is spared the attempt.
static const char *compile(wf_arena *arena, const wf_validate_options *options,
                           const char *path, const wf_target *target,
                           wf_error *error) {
  static const char *const flags[] = {"-nogpulib", "-nogpuinc"};
  static const char *const signs[] = {"#include", "__global__", "__device__"};
  wf_language language = wf_language_of(path);
  const char *source = wf_read_text(arena, path, WF_VALIDATE_SIZE_LIMIT, error),
             *errors;
  wf_strings words = {0};
  if (!source ||
      !list_clang_words(arena, options, language, target, &words, error))
    return NULL;
  bool needs_rocm = language != WF_LANGUAGE_HIP;
  for (int i = 0; i < WF_COUNT(signs); i++)
    needs_rocm |= strstr(source, signs[i]) != NULL;
  for (int i = 0; !needs_rocm && i < WF_COUNT(flags); i++)
    *WF_PUSH(arena, &words) = flags[i];
  for (int tries = 0;; tries++) {
    const char *ir = run_tool(arena, words, path, &errors, error);
    int before = words.count;
    for (int i = 0; !ir && i < WF_COUNT(flags); i++)
      if (strstr(errors, flags[i]))
        *WF_PUSH(arena, &words) = flags[i];
    if (words.count == before || tries == WF_COUNT(flags))
      return ir;
  }
}

const char *wf_text_for_llc(wf_arena *arena, const wf_validate_options *options,
                            const char *path, const wf_target *target,
                            wf_error *error) {
  wf_language language = wf_language_of(path);
  if (language == WF_LANGUAGE_HIP || language == WF_LANGUAGE_OPENCL)
    return compile(arena, options, path, target, error);
  if (language != WF_LANGUAGE_BITCODE)
    return wf_read_text(arena, path, WF_VALIDATE_SIZE_LIMIT, error);
  const char *tool = wf_tool_beside(arena, &options->llc, "llvm-dis"), *errors;
  if (!tool)
    wf_fail_at(error, path, 0, 0, "there is no llvm-dis beside %s",
               options->llc.path);
  return tool ? run_tool(arena, (wf_strings){&tool, 1, 1}, path, &errors, error)
              : NULL;
}

const char *wf_extract_function(wf_arena *arena, const wf_llc *llc,
                                const char *ir, const char *name) {
  const char *words[] = {wf_tool_beside(arena, llc, "llvm-extract"),
                         "-S",
                         "--recursive",
                         "--keep-const-init",
                         "--rglob=.",
                         wf_format(arena, "--func=%s", name),
                         NULL};
  wf_process_result result;
  wf_error error;
  return words[0] &&
                 wf_run_process(arena, words, ir, TOOL_SECONDS, &result,
                                &error) &&
                 result.end == WF_PROCESS_EXITED && !result.code
             ? result.output
             : NULL;
}
