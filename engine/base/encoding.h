// Turning the bytes of a text file into clean UTF-8.
#ifndef WF_BASE_ENCODING_H
#define WF_BASE_ENCODING_H

#include "base/arena.h"
#include "base/error.h"

// Terminated UTF-8 with LF line ends and a last newline, from UTF-8, UTF-16,
// UTF-32 or Latin-1. Byte order marks go, and no-break spaces become spaces.
// NULL on failure, which includes a NUL byte.
char *wf_clean_text(wf_arena *arena, const char *path, const void *bytes,
                    size_t length, wf_error *error);

#endif
