// A program as machine IR that starts at the legalizer. The engine selects its
// instructions, so llc runs only its last passes.
#ifndef WF_LLC_MIR_PRINT_H
#define WF_LLC_MIR_PRINT_H

#include "base/file.h"
#include "isa/assembly.h"
#include "program/program.h"

// The `llc-args` of a test that llc is to be given in this way.
#define WF_FROM_MIR_FLAG "-start-before=si-memory-legalizer"

bool wf_starts_from_mir(const wf_program *program);

// It lives in the arena, and serves one thread.
typedef struct wf_mir_printer wf_mir_printer;

wf_mir_printer *wf_new_mir_printer(wf_arena *arena, const wf_target *target,
                                   int llvm_major);
// Whether each thread can be printed. The target must run the program.
bool wf_mir_expresses(const wf_mir_printer *printer, wf_arena *scratch,
                      const wf_program *program);

// Start one as `wf_mir_file file = {printer, .kernels.arena = arena}`.
typedef struct wf_mir_file {
  const wf_mir_printer *printer;
  wf_text kernels;
  wf_strings names;
} wf_mir_file;

// False, and nothing is added, if the thread has what only IR can say or an
// opcode that is `refused`, which may be NULL.
bool wf_add_mir_kernel(wf_mir_file *file, const char *name,
                       const wf_program *program, int thread,
                       const wf_strings *refused);
const char *wf_mir_file_text(const wf_mir_file *file);
// What llc is given for a program that it has lowered: IR or MIR, with the
// kernels P0, P1, ...
void wf_print_llc_input(wf_text *text, const wf_program *program,
                        const wf_target *target, int llvm_major);

// Whether llc has set the kernel up as its instructions assume: a script may
// have changed the size of a wave, or a release the registers at entry.
bool wf_fits_mir_entry(const wf_mir_printer *printer,
                       const wf_function *kernel);
// The opcode that llc's `errors` object to in the text `mir`, or NULL.
const char *wf_refused_opcode(wf_arena *arena, const char *mir,
                              const char *errors);

#endif
