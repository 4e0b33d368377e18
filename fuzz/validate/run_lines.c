// Only an llc that reads the test itself counts: what another tool has made of
// the test is not at hand.
#include "validate/run_lines.h"

#include "base/text.h"
#include "llc/flags.h"

#include <fnmatch.h>
#include <string.h>

static bool matches(const char *pattern, const char *word) {
  return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
}

wf_strings wf_flags_without(wf_arena *arena, const wf_strings *flags,
                            const char *pattern) {
  wf_strings kept = {0};
  for (int i = 0; i < flags->count; i++)
    if (!matches(pattern, wf_flag_name(arena, flags->items[i])))
      *WF_PUSH(arena, &kept) = flags->items[i];
  return kept;
}

// These change what llc prints or checks, and not the code.
static const char unwanted[] =
    "@(o|debug?(-only)|print*|filter-*|verify*|disable-verify|show-*|asm-*|"
    "stats|time-*|pass-remarks*|"
    "simplify-mir|debug-pass*|amdgpu-dump-*|amdgpu-verify-*|x|help*|version|"
    "compile-twice)";

static void read_arguments(wf_arena *arena, const wf_strings *words, int at,
                           wf_run_line *run) {
  bool reads_test = false;
  for (; at < words->count && !matches("@([|]*|&&|;)", words->items[at]);
       at++) {
    const char *word = words->items[at], *name = wf_flag_name(arena, word);
    bool has_next = at + 1 < words->count;
    reads_test |= matches("?(<)%s", word);
    if (!*name) {
      at += matches("?([12])>?(>)", word);
      continue;
    }
    // A value may be a word of its own.
    if (!strchr(word, '=') && has_next &&
        (strcmp(name, "o") == 0 || strcmp(name, "mattr") == 0 ||
         !matches("@(-*|%*|<*|>*|[12]>*|[|]*|&&|;)", words->items[at + 1])))
      word = wf_format(arena, "%s=%s", word, words->items[++at]);
    if (matches(unwanted, name) || wf_flag_names_file(name, word) ||
        strchr(word, '%'))
      continue;
    if (strcmp(name, "run-pass") == 0 &&
        wf_flag_value(arena, &run->flags, name))
      word = wf_format(arena, "-run-pass=%s,%s",
                       wf_flag_value(arena, &run->flags, name),
                       strchr(word, '=') + 1);
    wf_set_flag(arena, &run->flags, word);
  }
  if (!reads_test)
    run->skipped = "its llc reads another file";
  else if (wf_flag_value(arena, &run->flags, "amdgcn-skip-cache-invalidations"))
    run->skipped = "it asks llc to leave out the invalidates";
}

static void read_command(wf_arena *arena, const char *command,
                         wf_run_line *run) {
  wf_strings words = {0};
  wf_error error;
  int at = 0;
  if (!wf_split_words(arena, command, &words, &error))
    words.count = 0;
  while (at < words.count &&
         !matches("?(*/|%)llc?(-+([0-9]))", words.items[at]))
    at++;
  if (at == words.count)
    run->skipped = "it does not run llc";
  else if (at && strcmp(words.items[0], "not") == 0)
    run->skipped = "it expects an error";
  else
    read_arguments(arena, &words, at + 1, run);
}

// A line that ends in a backslash goes on in the next RUN line.
wf_run_lines wf_read_run_lines(wf_arena *arena, const char *text) {
  wf_run_lines runs = {0};
  wf_text command = {.arena = arena};
  int line = 1, first = 0;
  for (const char *at = text, *found; (found = strstr(at, "RUN:"));) {
    for (; at < found; at++)
      line += *at == '\n';
    at += strlen("RUN:");
    size_t length = strcspn(at, "\n");
    while (length && strchr(" \t", at[length - 1]))
      length--;
    bool goes_on = length && at[length - 1] == '\\';
    if (found > text && !strchr(" \t;#\n", found[-1]))
      continue;
    first = command.length ? first : line;
    wf_appendf(&command, " %.*s", (int)length - goes_on, at);
    at += length;
    if (goes_on)
      continue;
    *WF_PUSH(arena, &runs) = (wf_run_line){.line = first};
    read_command(arena, command.data, &runs.items[runs.count - 1]);
    command = (wf_text){.arena = arena};
  }
  return runs;
}
