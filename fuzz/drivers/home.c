// In a build they are beside the program, and once installed under libexec.
#include "drivers/home.h"

#include "base/text.h"

#include <string.h>
#include <unistd.h>

const char *wf_home_of(wf_arena *arena, const char *program_path,
                       const char *file) {
  const char *slash = strrchr(program_path, '/');
  const char *beside =
      slash ? wf_copy_text(arena, program_path, (size_t)(slash - program_path))
            : ".";
  return access(wf_format(arena, "%s/%s", beside, file), F_OK) == 0
             ? beside
             : wf_format(arena, "%s/" WAVEFENCE_DRIVER_FOLDER, beside);
}
