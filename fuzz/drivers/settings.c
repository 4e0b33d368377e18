// Reading a driver's settings.
#include "drivers/settings.h"

#include <stdlib.h>
#include <strings.h>

const char *wf_setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

int wf_number_setting(const char *name, int fallback) {
  const char *value = wf_setting(name);
  return value ? (int)strtol(value, NULL, 10) : fallback;
}

bool wf_targets_setting(wf_arena *arena, wf_targets *targets, wf_error *error) {
  const char *names = wf_setting(WF_SETTING_MCPU);
  return wf_parse_targets(arena, names ? names : "all", targets, error);
}

static bool programs_are(const char *name) {
  const char *given = wf_setting(WF_SETTING_PROGRAMS);
  return given && strcasecmp(given, name) == 0;
}

bool wf_wants_kernels(void) {
  return wf_setting(WF_SETTING_LLC) &&
         (programs_are("isa") || programs_are("all"));
}

bool wf_wants_litmus(void) {
  return !wf_wants_kernels() || programs_are("all");
}
