// Letter case plays no part.
#include "base/language.h"

#include "base/arena.h"

#include <string.h>
#include <strings.h>

wf_language wf_language_of(const char *path) {
  static const char *const endings[] = {[WF_LANGUAGE_IR] = ".ll",
                                        [WF_LANGUAGE_BITCODE] = ".bc",
                                        [WF_LANGUAGE_MIR] = ".mir",
                                        [WF_LANGUAGE_HIP] = ".hip",
                                        [WF_LANGUAGE_OPENCL] = ".cl"};
  const char *ending = strrchr(path, '.');
  for (int i = WF_LANGUAGE_IR; ending && i < WF_COUNT(endings); i++)
    if (strcasecmp(ending, endings[i]) == 0)
      return (wf_language)i;
  return WF_LANGUAGE_UNKNOWN;
}
