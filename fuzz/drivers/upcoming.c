// Each input is followed by a zero byte. Mutator and harness take turns, so the
// file needs no lock.
#include "drivers/upcoming.h"

#include "base/text.h"
#include "drivers/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// Such a name is no use to a child, such as a job of libFuzzer's -fork.
#define OWN_FILES "/proc/self/fd/"

enum { SIZE_LIMIT = 16 << 20 };

int wf_open_upcoming(wf_error *error) {
  const char *named = wf_setting(WF_SETTING_UPCOMING);
  int file = named && !wf_starts_with(named, OWN_FILES)
                 ? open(named, O_RDWR | O_CREAT | O_CLOEXEC, 0666)
                 : memfd_create("upcoming", MFD_CLOEXEC);
  if (file < 0) {
    wf_fail(error, "cannot open %s: %s", named ? named : "a file in memory",
            strerror(errno));
  } else if (!named || wf_starts_with(named, OWN_FILES)) {
    char path[sizeof OWN_FILES + 16];
    snprintf(path, sizeof path, OWN_FILES "%d", file);
    setenv(WF_SETTING_UPCOMING, path, 1);
  }
  return file;
}

bool wf_announce_upcoming(int file, wf_arena *scratch,
                          const wf_strings *inputs) {
  wf_text all = {.arena = scratch};
  for (int i = 0; i < inputs->count; i++)
    wf_append_bytes(&all, inputs->items[i], strlen(inputs->items[i]) + 1);
  return ftruncate(file, 0) == 0 &&
         pwrite(file, all.data, all.length, 0) == (ssize_t)all.length;
}

wf_strings wf_read_upcoming(wf_arena *arena) {
  wf_strings inputs = {0};
  const char *path = wf_setting(WF_SETTING_UPCOMING);
  wf_error ignored;
  size_t size;
  const char *all =
      path ? wf_read_bytes(arena, path, SIZE_LIMIT, &size, &ignored) : NULL;
  for (const char *at = all; all && at < all + size; at += strlen(at) + 1)
    *WF_PUSH(arena, &inputs) = at;
  return inputs;
}
