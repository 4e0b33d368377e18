// Reading a driver's settings.
#include "drivers/settings.h"

#include <stdlib.h>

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
