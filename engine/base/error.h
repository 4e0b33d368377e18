// Errors in what the user gave us: a message with its place, for the caller to
// print. Our own bugs are asserts.
#ifndef WF_BASE_ERROR_H
#define WF_BASE_ERROR_H

#include <stdbool.h>

#define WF_PRINTF(text, first) __attribute__((format(printf, text, first)))

typedef struct wf_error {
  char message[1024]; // "file:line:column: error: cause", or just the cause
} wf_error;

// Both return false, so that a reader can `return wf_fail(...)`.
bool wf_fail(wf_error *error, const char *format, ...) WF_PRINTF(2, 3);
// A line or column of 0 is left out.
bool wf_fail_at(wf_error *error, const char *file, int line, int column,
                const char *format, ...) WF_PRINTF(5, 6);

#endif
