// Writing a script around llc, and counting the time of both.
#include "bench/wrapper.h"

#include "base/text.h"

#include <sys/resource.h>
#include <sys/stat.h>

bool wf_write_wrapper(wf_arena *arena, const char *path, const char *llc,
                      const char *editor, const char *edit, wf_error *error) {
  wf_text script = {.arena = arena};
  wf_append(&script, "#!/bin/bash\nset -o pipefail\n");
  wf_append_shell_word(&script, llc);
  wf_appendf(&script, " \"$@\" | %s ", editor);
  wf_append_shell_word(&script, edit);
  wf_append(&script, "\n");
  return wf_write_text(path, wf_text_string(&script), error) &&
         (!chmod(path, S_IRWXU) || wf_fail(error, "cannot run %s", path));
}

double wf_all_cpu_seconds(void) {
  static const int whose[] = {RUSAGE_SELF, RUSAGE_CHILDREN};
  double seconds = 0;
  for (int i = 0; i < WF_COUNT(whose); i++) {
    struct rusage usage;
    getrusage(whose[i], &usage);
    seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
  }
  return seconds;
}
