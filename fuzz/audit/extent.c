// Reads with pread, so that a file that shrinks is an error and not a signal.
// Only libelf is given a mapping, for as long as it takes to list symbols.
#include "audit/extent.h"

#include "isa/assembly.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 1 << 16 };

static bool write_all(int file, const char *bytes, size_t size) {
  while (size) {
    ssize_t written = write(file, bytes, size);
    if (written <= 0)
      return false;
    bytes += written;
    size -= (size_t)written;
  }
  return true;
}

static bool spool(const char *path, int pipe, wf_extent *extent,
                  wf_error *error) {
  *extent = (wf_extent){.file = memfd_create("audit", MFD_CLOEXEC)};
  char piece[PIECE];
  ssize_t count = read(pipe, piece, sizeof piece);
  for (; count > 0 && extent->size <= WF_ASSEMBLY_SIZE_LIMIT;
       count = read(pipe, piece, sizeof piece)) {
    if (!write_all(extent->file, piece, (size_t)count))
      break;
    extent->size += (uint64_t)count;
  }
  if (count == 0 && extent->size <= WF_ASSEMBLY_SIZE_LIMIT)
    return true;
  if (extent->size > WF_ASSEMBLY_SIZE_LIMIT)
    wf_fail_at(error, path, 0, 0,
               "more than %d MB from a pipe, which is the limit; save it to a "
               "file",
               WF_ASSEMBLY_SIZE_LIMIT >> 20);
  else
    wf_fail_at(error, path, 0, 0, "cannot read it: %s", strerror(errno));
  wf_close_extent(*extent);
  return false;
}

bool wf_open_extent(const char *path, wf_extent *extent, wf_error *error) {
  int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO)
                                    : open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return wf_fail_at(error, path, 0, 0, "cannot read it: %s", strerror(errno));
  struct stat status;
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    *extent = (wf_extent){file, 0, (uint64_t)status.st_size};
    return true;
  }
  bool ok = spool(path, file, extent, error);
  close(file);
  return ok;
}

void wf_close_extent(wf_extent extent) {
  if (extent.file >= 0)
    close(extent.file);
}

bool wf_extent_holds(wf_extent extent, uint64_t offset, uint64_t size) {
  return offset <= extent.size && size <= extent.size - offset;
}

bool wf_read_extent(wf_extent extent, uint64_t offset, void *bytes,
                    uint64_t size) {
  return wf_extent_holds(extent, offset, size) &&
         pread(extent.file, bytes, size, (off_t)(extent.start + offset)) ==
             (ssize_t)size;
}

char *wf_load_extent(wf_arena *arena, wf_extent extent, uint64_t offset,
                     uint64_t size) {
  if (!wf_extent_holds(extent, offset, size))
    return NULL;
  char *bytes = wf_allocate(arena, size + 1, 1);
  return wf_read_extent(extent, offset, bytes, size) ? bytes : NULL;
}

static uint64_t page_offset(wf_extent extent) {
  return extent.start % (uint64_t)sysconf(_SC_PAGESIZE);
}

char *wf_map_extent(wf_extent extent) {
  uint64_t before = page_offset(extent);
  char *pages = mmap(NULL, before + extent.size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_NORESERVE, extent.file,
                     (off_t)(extent.start - before));
  return pages == MAP_FAILED ? NULL : pages + before;
}

void wf_unmap_extent(wf_extent extent, char *image) {
  munmap(image - page_offset(extent), page_offset(extent) + extent.size);
}

bool wf_extent_has(wf_extent extent, uint64_t offset, const char *text) {
  char bytes[64];
  size_t length = strlen(text);
  return length <= sizeof bytes &&
         wf_read_extent(extent, offset, bytes, length) &&
         memcmp(bytes, text, length) == 0;
}

static uint64_t piece_at(wf_extent extent, uint64_t offset) {
  return extent.size - offset < PIECE ? extent.size - offset : PIECE;
}

uint64_t wf_search_extent(wf_extent extent, uint64_t from, const char *text) {
  char piece[PIECE];
  size_t length = strlen(text);
  for (; from < extent.size; from += PIECE - length) {
    uint64_t size = piece_at(extent, from);
    if (!wf_read_extent(extent, from, piece, size))
      break;
    const char *found = memmem(piece, size, text, length);
    if (found)
      return from + (uint64_t)(found - piece);
  }
  return extent.size;
}

bool wf_save_extent(wf_extent extent, const char *path, wf_error *error) {
  int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  bool ok = file >= 0;
  char piece[PIECE];
  for (uint64_t at = 0; ok && at < extent.size; at += PIECE)
    ok = wf_read_extent(extent, at, piece, piece_at(extent, at)) &&
         write_all(file, piece, piece_at(extent, at));
  if (!ok)
    wf_fail(error, "cannot write %s: %s", path, strerror(errno));
  if (file >= 0)
    close(file);
  return ok;
}
