// Reading text files as people save them, and writing files whole or not at
// all.
#ifndef WF_BASE_FILE_H
#define WF_BASE_FILE_H

#include "base/arena.h"
#include "base/encoding.h"
#include "base/error.h"

// As wf_clean_text leaves it. NULL on failure, which includes a file of more
// than `limit` bytes.
char *wf_read_text(wf_arena *arena, const char *path, size_t limit,
                   wf_error *error);
// The bytes as they are, with a NUL after them.
char *wf_read_bytes(wf_arena *arena, const char *path, size_t limit,
                    size_t *length, wf_error *error);

// Writes beside `path` and renames, so that no reader sees half a file.
bool wf_write_file(const char *path, const void *bytes, size_t length,
                   wf_error *error);
bool wf_write_text(const char *path, const char *text, wf_error *error);
bool wf_make_folders(const char *path, wf_error *error);
// A new private folder under TMPDIR, or NULL.
char *wf_make_temporary_folder(wf_arena *arena, wf_error *error);
void wf_remove_tree(const char *path);

typedef WF_LIST(const char *) wf_strings;
bool wf_has_word(const wf_strings *words, const char *word);
// The lines of `block`, without their newlines.
wf_strings wf_split_lines(wf_arena *arena, const char *block);
// The entries' names, sorted, without hidden ones. Empty if there is no folder.
wf_strings wf_list_folder(wf_arena *arena, const char *path);

#endif
