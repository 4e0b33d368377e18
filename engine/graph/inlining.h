// Putting callees into an open function, where the compiler did.
#ifndef WF_GRAPH_INLINING_H
#define WF_GRAPH_INLINING_H

#include "graph/labels.h"

// `calls` has the labels of the calls to replace, at any depth.
wf_open_function wf_inline_calls(wf_arena *arena,
                                 const wf_open_functions *module,
                                 const wf_open_function *function,
                                 const wf_label_list *calls);
// NULL if the module does not define it.
const wf_open_function *wf_find_open_function(const wf_open_functions *module,
                                              const char *name);

#endif
