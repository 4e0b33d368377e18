// Distributions put a release's number after its programs' names.
#include "validate/tools.h"

#include "base/process.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST = 14, NEWEST_LOOKED_FOR = 40 };

bool wf_choose_llc(wf_arena *arena, const char *named, double seconds,
                   wf_llc *llc, wf_error *error) {
  if (named)
    return wf_open_llc(arena, named, seconds, llc, error);
  int major = NEWEST_LOOKED_FOR;
  while (major >= OLDEST &&
         !wf_program_exists(wf_format(arena, "llc-%d", major)))
    major--;
  if (wf_program_exists("llc") &&
      wf_open_llc(arena, "llc", seconds, llc, error) && llc->major >= major)
    return true;
  return major >= OLDEST ? wf_open_llc(arena, wf_format(arena, "llc-%d", major),
                                       seconds, llc, error)
                         : wf_fail(error,
                                   "there is no llc of LLVM %d or later on "
                                   "PATH; name one with --llc",
                                   OLDEST);
}

// The folder that llc really is in, past any links; or NULL.
static const char *home_of(wf_arena *arena, const char *program) {
  const char *folders = strchr(program, '/') ? "." : getenv("PATH");
  for (const char *at = folders ? folders : ""; *at;
       at += strcspn(at, ":"), at += *at == ':') {
    const char *path =
        *program == '/'
            ? program
            : wf_format(arena, "%.*s/%s", (int)strcspn(at, ":"), at, program);
    char *real = wf_program_exists(path) ? realpath(path, NULL) : NULL;
    const char *folder =
        real ? wf_copy_text(arena, real, (size_t)(strrchr(real, '/') - real))
             : NULL;
    free(real);
    if (folder)
      return folder;
  }
  return NULL;
}

const char *wf_tool_beside(wf_arena *arena, const wf_llc *llc,
                           const char *name) {
  const char *home = home_of(arena, llc->path);
  const char *const candidates[] = {
      home ? wf_format(arena, "%s/%s", home, name) : "",
      wf_format(arena, "%s-%d", name, llc->major), name};
  for (int i = 0; i < WF_COUNT(candidates); i++)
    if (*candidates[i] && wf_program_exists(candidates[i]))
      return candidates[i];
  return NULL;
}
