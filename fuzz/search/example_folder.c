// The files of an example's folder.
#include "search/example_folder.h"

#include "reports/folder.h"

#define REASON_FILE "reason.txt"

const char *wf_group_folder_name(wf_arena *arena, const wf_group *group) {
  return wf_format(arena, "%s-%08x", group->example.target.name,
                   (unsigned)group->name.kind);
}

static const char *input_file(const wf_example *example) {
  return wf_is_from_mir(example->subject) ? "repro.mir" : "repro.ll";
}

static const char *reason_text(wf_arena *arena, const wf_example *example,
                               const wf_origin *origin, const char *input) {
  wf_text text = {.arena = arena};
  wf_appendf(&text, "%s\n", example->detail ? example->detail : example->key);
  if (example->listing)
    wf_appendf(&text, "\nIn P%d:\n%s", example->thread, example->listing);
  if (origin->kind != WF_ORIGIN_LLC)
    return wf_text_string(&text);
  wf_append(&text, "\n");
  wf_append_shell_word(&text, origin->name);
  for (int i = 0; i < origin->llc_flags.count; i++) {
    wf_append(&text, " ");
    wf_append_shell_word(&text, origin->llc_flags.items[i]);
  }
  wf_appendf(&text, " %s -o -\n", input);
  return wf_text_string(&text);
}

bool wf_write_example(const char *folder, const wf_backend *backend,
                      const wf_example *example, wf_error *error) {
  wf_arena *arena = wf_arena_new();
  wf_case subject = example->subject;
  wf_text input = {.arena = arena};
  wf_origin origin =
      subject.kind->reproduce(&input, backend, &example->target, subject.body);
  wf_folder_files files = {0};
  wf_add_folder_file(
      arena, &files, REASON_FILE,
      reason_text(arena, example, &origin,
                  input.length ? input_file(example) : subject.kind->file));
  wf_add_folder_file(arena, &files, subject.kind->file,
                     wf_case_text(arena, subject));
  if (input.length)
    wf_add_folder_file(arena, &files, input_file(example), input.data);
  bool written = wf_write_folder(folder, &files, REASON_FILE, error);
  wf_arena_free(arena);
  return written;
}
