// What commands share: exit codes, complaints and the values of their options.
#include "cli/command.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wf_exit wf_worse_exit(wf_exit a, wf_exit b) {
  static const int rank[] = {[WF_EXIT_SOUND] = 0,
                             [WF_EXIT_INCONCLUSIVE] = 1,
                             [WF_EXIT_BAD_INPUT] = 2,
                             [WF_EXIT_FINDING] = 3};
  return rank[a] >= rank[b] ? a : b;
}

const char *wf_option_text(const wf_invocation *invocation, const char *name) {
  const wf_strings *given = &invocation->given;
  for (int i = given->count - 2; i >= 0; i -= 2)
    if (strcmp(given->items[i], name) == 0)
      return given->items[i + 1];
  return NULL;
}

bool wf_option_number(const wf_invocation *invocation, const char *name,
                      uint64_t least, uint64_t most, uint64_t *value) {
  const char *text = wf_option_text(invocation, name);
  if (!text)
    return true;
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, wf_starts_with(text, "0x") ? 16 : 10);
  if (!isdigit((unsigned char)text[0]) || *end || errno || number < least ||
      number > most) {
    wf_complain("%s takes a whole number from %" PRIu64 " to %" PRIu64
                ", not '%s'",
                name, least, most, text);
    return false;
  }
  *value = number;
  return true;
}

wf_targets wf_targets_or(const wf_invocation *invocation,
                         const char *fallback) {
  if (invocation->targets.count)
    return invocation->targets;
  wf_targets targets = {0};
  wf_error error;
  bool parsed = wf_parse_targets(invocation->arena, fallback, &targets, &error);
  assert(parsed);
  (void)parsed;
  return targets;
}

bool wf_option_baseline(const wf_invocation *invocation,
                        const wf_backend_options *subject,
                        wf_backend_options *baseline, wf_error *error) {
  const char *name = wf_option_text(invocation, "--baseline");
  const char *flags = wf_option_text(invocation, "--baseline-args");
  *baseline = (wf_backend_options){0};
  if (flags && (!name || !subject->llc))
    return wf_fail(error, "--baseline-args needs --llc and --baseline");
  if (!name)
    return true;
  *baseline = *subject;
  baseline->design = subject->llc ? NULL : name;
  baseline->llc = subject->llc ? name : NULL;
  if (flags)
    baseline->llc_args = *flags ? flags : NULL;
  return *name || wf_fail(error, "--baseline: the name is empty");
}

wf_exit wf_complain(const char *format, ...) {
  char message[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fflush(stdout);
  // A message with a place starts its line, where an editor looks for one.
  const char *prefix = strstr(message, ": error: ") ? "" : "wavefence: error: ";
  fprintf(stderr, "%s%s\n", prefix, message);
  return WF_EXIT_BAD_INPUT;
}

wf_exit wf_flush_output(wf_exit code) {
  if (fflush(stdout) == 0 && !ferror(stdout))
    return code;
  return wf_worse_exit(
      code, wf_complain("cannot write the output: %s", strerror(errno)));
}
