// A kernel: a module of IR or MIR that `validate` can judge, and llc's flags
// for it. Most have one function.
#ifndef WF_KERNELS_KERNEL_H
#define WF_KERNELS_KERNEL_H

#include "base/file.h"
#include "base/text.h"
#include "isa/target.h"

#define WF_HSA_TRIPLE "amdgcn-amd-amdhsa"
#define WF_PAL_TRIPLE "amdgcn-amd-amdpal"

enum { WF_KERNEL_SIZE_LIMIT = 4 << 20 };

typedef struct wf_kernel_text {
  bool is_mir;
  const char *text;  // it states its triple, unless it is MIR with no module
  const char *flags; // as a litmus test's own; "" for none
} wf_kernel_text;

// Whether the name is that of a .ll or a .mir file.
bool wf_names_kernel(const char *path);
// The flags are those of its first RUN line that calls llc, less the target.
// `target` may be NULL; it gets that line's target, or else no processor. In
// IR, comments go, and numbered values get names, so that lines can be cut.
bool wf_read_kernel(wf_arena *arena, const char *path, wf_kernel_text *kernel,
                    wf_target *target, wf_error *error);
// Without the "target-cpu" and "target-features" that tie it to one processor.
wf_kernel_text wf_untargeted_kernel(wf_arena *arena, wf_kernel_text kernel);
wf_kernel_text wf_copy_kernel(wf_arena *arena, const wf_kernel_text *kernel);
uint64_t wf_hash_kernel(const wf_kernel_text *kernel);
const char *wf_kernel_triple(wf_arena *arena, const wf_kernel_text *kernel);
// "repro.ll" or "repro.mir".
const char *wf_kernel_file(const wf_kernel_text *kernel);

// The length of the name at `at`, which is past its sigil.
size_t wf_name_length(const char *at);
// Whether this line of a kernel is an instruction.
bool wf_is_instruction_line(bool is_mir, const char *line);
int wf_count_instructions(const wf_kernel_text *kernel);

#endif
