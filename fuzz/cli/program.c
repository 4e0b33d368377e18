// Both standard streams are tapped, so that a command may complain anywhere,
// even before its options have been read.
#include "cli/program.h"

#include "base/fatal.h"
#include "reports/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { COMPLAINTS_LIMIT = 16 << 10 };

typedef struct tap {
  FILE *stream; // that gets all that is written
  size_t written;
  wf_text complaints;
} tap;

static ssize_t pass_on(void *cookie, const char *bytes, size_t size) {
  tap *own = cookie;
  own->written += size;
  if (own->complaints.arena && own->complaints.length < COMPLAINTS_LIMIT &&
      memmem(bytes, size, ": error: ", strlen(": error: ")))
    wf_append_bytes(&own->complaints, bytes, size);
  size_t passed = fwrite(bytes, 1, size, own->stream);
  return fflush(own->stream) == 0 ? (ssize_t)passed : 0;
}

static FILE *open_tap(tap *own) {
  FILE *file = fopencookie(own, "w", (cookie_io_functions_t){.write = pass_on});
  if (!file)
    wf_cannot_go_on("out of memory", NULL);
  return file;
}

static bool asks_for_json(int count, const char *const *words) {
  for (int i = 1; i < count && strcmp(words[i], "--") != 0; i++) {
    const char *name = words[i] + strspn(words[i], "-");
    if (name != words[i] &&
        (!strcmp(name, "json") || !strcasecmp(name, "format=json") ||
         (!strcmp(name, "format") && i + 1 < count &&
          !strcasecmp(words[i + 1], "json"))))
      return true;
  }
  return false;
}

static wf_exit run_tapped(wf_arena *arena, wf_program_body *body, int count,
                          const char *const *words) {
  wf_arena *own = wf_arena_new();
  tap output = {.stream = stdout},
      errors = {.stream = stderr, .complaints.arena = own};
  stdout = open_tap(&output);
  stderr = open_tap(&errors);
  setvbuf(stderr, NULL, _IONBF, 0); // so each complaint is one write
  wf_exit code = body(arena, count, words);
  fclose(stdout);
  fclose(stderr);
  stdout = output.stream;
  stderr = errors.stream;
  const char *said = wf_text_string(&errors.complaints);
  if (code != WF_EXIT_SOUND && !output.written)
    wf_print_json(
        json_pack("{si so}", "format", 1, "error",
                  wf_json_text(*said ? wf_copy_text(own, said, strlen(said) - 1)
                                     : "see standard error")));
  wf_arena_free(own);
  return code;
}

// jansson would leave out what it cannot allocate.
static void *allocate_json(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    wf_cannot_go_on("out of memory", "while making JSON");
  return memory;
}

int wf_run_program(wf_program_body *body, int count, const char *const *words) {
  json_set_alloc_funcs(allocate_json, free);
  // Naming the frames of a crash of llc takes four times as long as the run.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", 0);
  wf_arena *arena = wf_arena_new();
  wf_exit code = asks_for_json(count, words)
                     ? run_tapped(arena, body, count, words)
                     : body(arena, count, words);
  wf_arena_free(arena);
  return (int)wf_flush_output(code);
}
