#include "base/fatal.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { INCONCLUSIVE = 3 };

// Other threads may be anywhere, so no exit handler may run.
void wf_cannot_go_on(const char *cause, const char *detail) {
  char message[512];
  snprintf(message, sizeof message, "wavefence: inconclusive: %s%s%s\n", cause,
           detail ? ": " : "", detail ? detail : "");
  if (ftrylockfile(stdout) == 0)
    fflush(stdout);
  ssize_t written = write(STDERR_FILENO, message, strlen(message));
  (void)written; // There is nowhere left to complain.
  _exit(INCONCLUSIVE);
}
