// A word and two numbers, on one line.
#include "drivers/recipe.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define OPENING "kernels "

const char *wf_recipe_text(wf_arena *arena, wf_recipe recipe) {
  return wf_format(arena, OPENING "%016" PRIx64 " %016" PRIx64 "\n",
                   recipe.swarm, recipe.kernels);
}

bool wf_read_recipe(wf_bytes input, wf_recipe *recipe) {
  char text[sizeof OPENING + 34] = "", *rest;
  if (input.size != sizeof text - 1)
    return false;
  memcpy(text, input.data, input.size);
  if (!wf_starts_with(text, OPENING))
    return false;
  recipe->swarm = strtoull(text + strlen(OPENING), &rest, 16);
  recipe->kernels = strtoull(rest, NULL, 16);
  return true;
}
