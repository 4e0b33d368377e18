// Files and folders.
#include "base/file.h"

#include "base/text.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(wf_error *error, const char *path,
                            const char *action) {
  return wf_fail_at(error, path, 0, 0, "cannot %s: %s", action,
                    strerror(errno));
}

static bool fail_too_large(wf_error *error, const char *path, size_t limit) {
  bool mebibytes = limit % (1 << 20) == 0;
  return wf_fail_at(
      error, path, 0, 0, "the file is larger than the size limit of %zu %s",
      mebibytes ? limit >> 20 : limit, mebibytes ? "MiB" : "bytes");
}

// A pipe has no size, so the limit is also checked while reading.
static bool read_all(int file, const char *path, size_t limit, wf_text *text,
                     wf_error *error) {
  struct stat status;
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    if ((size_t)status.st_size > limit)
      return fail_too_large(error, path, limit);
    text->capacity = (size_t)status.st_size + 1;
    text->data = wf_allocate(text->arena, text->capacity, 1);
  }
  for (;;) {
    char chunk[1 << 16];
    ssize_t count = read(file, chunk, sizeof chunk);
    if (count < 0 && errno == EINTR)
      continue;
    if (count < 0)
      return fail_with_errno(error, path, "read it");
    if (text->length + (size_t)count > limit)
      return fail_too_large(error, path, limit);
    wf_append_bytes(text, chunk, (size_t)count);
    if (count == 0)
      return true;
  }
}

char *wf_read_bytes(wf_arena *arena, const char *path, size_t limit,
                    size_t *length, wf_error *error) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    fail_with_errno(error, path, "read it");
    return NULL;
  }
  wf_text text = {.arena = arena};
  bool whole = read_all(file, path, limit, &text, error);
  close(file);
  *length = text.length;
  return whole ? text.data : NULL;
}

char *wf_read_text(wf_arena *arena, const char *path, size_t limit,
                   wf_error *error) {
  wf_arena *scratch = wf_arena_new();
  size_t length;
  const char *bytes = wf_read_bytes(scratch, path, limit, &length, error);
  char *text = bytes ? wf_clean_text(arena, path, bytes, length, error) : NULL;
  wf_arena_free(scratch);
  return text;
}

static bool write_all(int file, const char *bytes, size_t length) {
  while (length) {
    ssize_t count = write(file, bytes, length);
    if (count < 0 && errno == EINTR)
      continue;
    if (count < 0)
      return false;
    bytes += count;
    length -= (size_t)count;
  }
  return true;
}

static bool write_in_place(const char *path, const void *bytes, size_t length) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0)
    return false;
  bool written = write_all(file, bytes, length);
  return close(file) == 0 && written;
}

bool wf_write_file(const char *path, const void *bytes, size_t length,
                   wf_error *error) {
  struct stat status;
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) // a device or pipe
    return write_in_place(path, bytes, length) ||
           fail_with_errno(error, path, "write it");
  const char *slash = strrchr(path, '/');
  char draft[PATH_MAX + 32];
  snprintf(draft, sizeof draft, "%.*s.draft-%d",
           slash ? (int)(slash - path) + 1 : 0, path, (int)gettid());
  if (write_in_place(draft, bytes, length) && rename(draft, path) == 0)
    return true;
  fail_with_errno(error, path, "write it");
  unlink(draft);
  return false;
}

bool wf_write_text(const char *path, const char *text, wf_error *error) {
  return wf_write_file(path, text, strlen(text), error);
}

bool wf_make_folders(const char *path, wf_error *error) {
  char prefix[PATH_MAX];
  size_t length = strlen(path);
  if (length == 0 || length >= sizeof prefix)
    return wf_fail(error, "a folder's name is empty or too long");
  for (size_t end = 1; end <= length; end++) {
    if (end < length && path[end] != '/')
      continue;
    memcpy(prefix, path, end);
    prefix[end] = '\0';
    if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
      return fail_with_errno(error, path, "make the folder");
  }
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
    return wf_fail_at(error, path, 0, 0, "it exists, and is not a folder");
  return true;
}

char *wf_make_temporary_folder(wf_arena *arena, wf_error *error) {
  const char *parent = getenv("TMPDIR");
  if (!parent || !*parent)
    parent = P_tmpdir;
  char *path = mkdtemp(wf_format(arena, "%s/wavefence-XXXXXX", parent));
  if (!path)
    fail_with_errno(error, parent, "make a temporary folder");
  return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind,
                        struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void wf_remove_tree(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

wf_strings wf_list_folder(wf_arena *arena, const char *path) {
  wf_strings names = {0};
  DIR *folder = opendir(path);
  if (!folder)
    return names;
  for (struct dirent *entry; (entry = readdir(folder));)
    if (entry->d_name[0] != '.')
      *WF_PUSH(arena, &names) =
          wf_copy_text(arena, entry->d_name, strlen(entry->d_name));
  closedir(folder);
  if (names.count)
    qsort(names.items, (size_t)names.count, sizeof *names.items, compare_names);
  return names;
}

bool wf_has_word(const wf_strings *words, const char *word) {
  for (int i = 0; i < words->count; i++)
    if (strcmp(words->items[i], word) == 0)
      return true;
  return false;
}

wf_strings wf_split_lines(wf_arena *arena, const char *block) {
  wf_strings lines = {0};
  while (*block) {
    size_t length = strcspn(block, "\n");
    *WF_PUSH(arena, &lines) = wf_copy_text(arena, block, length);
    block += length + (block[length] == '\n');
  }
  return lines;
}
