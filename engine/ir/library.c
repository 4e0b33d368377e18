// The library stays loaded until the program ends.
#include "ir/api.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

const wf_llvm *wf_open_llvm(wf_arena *arena, wf_error *error) {
  static const struct {
    const char *name;
    size_t offset;
  } functions[] = {
#define WF_ROW(name) {"LLVM" #name, offsetof(wf_llvm, name)},
      WF_LLVM_FUNCTIONS(WF_ROW)
#undef WF_ROW
  };
  wf_llvm *llvm = WF_NEW(arena, wf_llvm, 1);
  void *library = dlopen(WAVEFENCE_LLVM_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  for (int i = 0; i < WF_COUNT(functions); i++) {
    void *address = library ? dlsym(library, functions[i].name) : NULL;
    if (!address) {
      wf_fail(error, "reading IR needs LLVM 22's library (libllvm22): %s",
              dlerror());
      return NULL;
    }
    memcpy((char *)llvm + functions[i].offset, &address, sizeof address);
  }
  // Otherwise the parser runs the verifier, and ends the program on bad IR.
  static const char *const options[] = {"wavefence",
                                        "-disable-auto-upgrade-debug-info"};
  llvm->ParseCommandLineOptions(WF_COUNT(options), options, "");
  return llvm;
}
