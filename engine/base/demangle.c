// Calls the C++ runtime's demangler (Itanium C++ ABI, section 3.4).
#include "base/demangle.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): the ABI's name
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

// Before GCC 13 the runtime misreads the 16-bit floats, which kernels are full
// of. The decimal floats, which no GPU has, stand in for them.
static const struct {
  const char *code, *stand_in_code, *stand_in, *type;
} floats[] = {{"DF16_", "Df", "decimal32", "_Float16"},
              {"DF16b", "Dd", "decimal64", "__bf16"}};

static const char *replaced(wf_arena *arena, const char *words,
                            const char *from, const char *to) {
  wf_text text = {.arena = arena};
  for (const char *at = strstr(words, from); at; at = strstr(words, from)) {
    wf_appendf(&text, "%.*s%s", (int)(at - words), words, to);
    words = at + strlen(from);
  }
  wf_append(&text, words);
  return wf_text_string(&text);
}

static const char *ask_runtime(wf_arena *arena, const char *name) {
  char *answer = __cxa_demangle(name, NULL, NULL, NULL);
  const char *copy = answer ? wf_format(arena, "%s", answer) : NULL;
  free(answer);
  return copy;
}

const char *wf_demangle(wf_arena *arena, const char *name) {
  if (!wf_starts_with(name, "_Z"))
    return name;
  const char *older = name;
  for (int i = 0; i < WF_COUNT(floats); i++)
    older = replaced(arena, older, floats[i].code, floats[i].stand_in_code);
  const char *plain =
      strcmp(older, name) != 0 ? ask_runtime(arena, older) : NULL;
  for (int i = 0; plain && i < WF_COUNT(floats); i++)
    plain = replaced(arena, plain, floats[i].stand_in, floats[i].type);
  plain = plain ? plain : ask_runtime(arena, name);
  return plain ? plain : name;
}
