// Formatting errors.
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool wf_fail(wf_error *error, const char *format, ...) {
  wf_error fresh; // an argument may be the old message
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  memcpy(error->message, fresh.message, strlen(fresh.message) + 1);
  return false;
}

bool wf_fail_at(wf_error *error, const char *file, int line, int column,
                const char *format, ...) {
  wf_error cause;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause.message, sizeof cause.message, format, arguments);
  va_end(arguments);
  if (line && column)
    return wf_fail(error, "%s:%d:%d: error: %s", file, line, column,
                   cause.message);
  if (line)
    return wf_fail(error, "%s:%d: error: %s", file, line, cause.message);
  return wf_fail(error, "%s: error: %s", file, cause.message);
}
