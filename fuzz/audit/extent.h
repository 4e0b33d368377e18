// A part of an open file, read a piece at a time so that a library of any size
// takes little memory. Private to the audit.
#ifndef WF_AUDIT_EXTENT_H
#define WF_AUDIT_EXTENT_H

#include "base/arena.h"
#include "base/error.h"

typedef struct wf_extent {
  int file;
  uint64_t start, size;
} wf_extent;

// A pipe is first copied to a temporary file.
bool wf_open_extent(const char *path, wf_extent *extent, wf_error *error);
void wf_close_extent(wf_extent extent);
bool wf_extent_holds(wf_extent extent, uint64_t offset, uint64_t size);
// False unless all of the bytes are in the extent.
bool wf_read_extent(wf_extent extent, uint64_t offset, void *bytes,
                    uint64_t size);
// With a NUL after them; NULL as above.
char *wf_load_extent(wf_arena *arena, wf_extent extent, uint64_t offset,
                     uint64_t size);
// A private image, of which only what is touched is read; or NULL, with errno.
char *wf_map_extent(wf_extent extent);
void wf_unmap_extent(wf_extent extent, char *image);
bool wf_extent_has(wf_extent extent, uint64_t offset, const char *text);
// The offset of the first `text` at or after `from`, or the extent's size.
uint64_t wf_search_extent(wf_extent extent, uint64_t from, const char *text);
bool wf_save_extent(wf_extent extent, const char *path, wf_error *error);

#endif
