// Splitting, checking and merging the flags that llc is run with.
#include "llc/flags.h"

#include "base/text.h"
#include <ctype.h>
#include <string.h>

bool wf_split_words(wf_arena *arena, const char *text, wf_strings *words,
                    wf_error *error) {
  for (const char *at = text ? text : ""; *at;) {
    if (isspace((unsigned char)*at)) {
      at++;
      continue;
    }
    wf_text word = {.arena = arena};
    char quote = 0;
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
      if (*at == quote)
        quote = 0;
      else if (!quote && (*at == '"' || *at == '\''))
        quote = *at;
      else
        wf_append_bytes(&word, at, 1);
    }
    if (quote)
      return wf_fail(error, "llc arguments: a %c is not closed", quote);
    if (word.length)
      *WF_PUSH(arena, words) = wf_text_string(&word);
  }
  return true;
}

const char *wf_flag_name(wf_arena *arena, const char *word) {
  if (word[0] != '-')
    return "";
  word += strspn(word, "-");
  if (word[0] == 'O' && isdigit((unsigned char)word[1]))
    return "O";
  return wf_copy_text(arena, word, strcspn(word, "="));
}

const char *wf_flag_value(wf_arena *arena, const wf_strings *flags,
                          const char *name) {
  const char *value = NULL;
  for (int i = 0; i < flags->count; i++)
    if (strcmp(wf_flag_name(arena, flags->items[i]), name) == 0)
      value =
          strchr(flags->items[i], '=') ? strchr(flags->items[i], '=') + 1 : "";
  return value;
}

// The oracles must judge the code for the target that it was made for.
static bool check_target_flag(const char *name, const char *word,
                              wf_error *error) {
  static const char *const ours[] = {"mcpu", "mtriple", "march"};
  static const char *const modes[] = {"cumode", "tgsplit", "precise-memory"};
  for (int i = 0; i < WF_COUNT(ours); i++)
    if (strcmp(name, ours[i]) == 0)
      return wf_fail(error, "llc argument '%s': name the target with --mcpu",
                     word);
  for (int i = 0; i < WF_COUNT(modes); i++)
    if ((strcmp(name, "mattr") == 0 || !*name) && strstr(word, modes[i]))
      return wf_fail(error,
                     "llc argument '%s': name the feature with --mcpu, as in "
                     "--mcpu PROCESSOR+%s",
                     word, modes[i]);
  if (strcmp(name, "o") == 0 || strcmp(name, "filetype") == 0)
    return wf_fail(error,
                   "llc argument '%s': llc must print assembly on its "
                   "standard output",
                   word);
  return true;
}

bool wf_flag_names_file(const char *name, const char *word) {
  static const char *const signs[] = {"file",   "output", "path",  "dir",
                                      "plugin", "dot-",   "view-", "trace"};
  bool names_file = !*name || strchr(word, '/') || strcmp(name, "load") == 0;
  for (int i = 0; i < WF_COUNT(signs); i++)
    names_file |= strstr(name, signs[i]) != NULL;
  return names_file;
}

static bool check_test_flag(const char *name, const char *word,
                            wf_error *error) {
  return !wf_flag_names_file(name, word) ||
         wf_fail(error,
                 "llc argument '%s': a test may hold only flags of the form "
                 "-NAME or -NAME=VALUE that name no file; give it with "
                 "--llc-args",
                 word);
}

void wf_set_flag(wf_arena *arena, wf_strings *flags, const char *word) {
  const char *name = wf_flag_name(arena, word);
  bool replaces = *name && strcmp(name, "mattr") != 0;
  for (int i = 0; replaces && i < flags->count; i++) {
    if (strcmp(wf_flag_name(arena, flags->items[i]), name) == 0) {
      flags->items[i] = word;
      return;
    }
  }
  *WF_PUSH(arena, flags) = word;
}

static bool add_arguments(wf_arena *arena, wf_strings *flags, const char *text,
                          bool from_test, wf_error *error) {
  wf_strings words = {0};
  if (!wf_split_words(arena, text, &words, error))
    return false;
  for (int i = 0; i < words.count; i++) {
    const char *word = words.items[i], *name = wf_flag_name(arena, word);
    if (!check_target_flag(name, word, error) ||
        (from_test && !check_test_flag(name, word, error)))
      return false;
    wf_set_flag(arena, flags, word);
  }
  return true;
}

bool wf_add_test_flags(wf_arena *arena, wf_strings *flags, const char *text,
                       wf_error *error) {
  return add_arguments(arena, flags, text, true, error);
}

bool wf_add_user_flags(wf_arena *arena, wf_strings *flags, const char *text,
                       wf_error *error) {
  return add_arguments(arena, flags, text, false, error);
}

void wf_add_target_flags(wf_arena *arena, const wf_target *target,
                         wf_strings *flags) {
  *WF_PUSH(arena, flags) = wf_format(arena, "-mcpu=%s", target->processor);
  const char *features =
      wf_format(arena, "%s%s%s", target->cumode ? ",+cumode" : "",
                target->tgsplit ? ",+tgsplit" : "",
                target->precise_memory ? ",+precise-memory" : "");
  if (*features)
    *WF_PUSH(arena, flags) = wf_format(arena, "-mattr=%s", features + 1);
}
