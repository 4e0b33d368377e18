// How a thread becomes a kernel. The IR printer and the engine follow this, and
// the lane executor relies on it.
//
// Thread N is the kernel PN, with the arguments below. A global may also be
// reached as the symbol "wf.NAME" (uniform(x), form=symbols), which has the
// argument's address. Four comments in the code are read as instructions of
// WF_UNIT_MARKER, whose opcode is named "out", "use", "lds" or "pin". Each
// reads its register operands:
//
//   ; out r3 v1     the final value of r3     operands: symbol, register
//   ; use v1        a `use` statement         operands: register
//   ; lds tile s2   the address of a local    operands: symbol, register
//   ; pin s[0:1]    an argument is loaded     operands: registers
//
// Every register that a thread assigns has an `out`, and every local that it
// reaches by its LDS address has an `lds`, both at the kernel's end.
//
// The lanes that run have workitem.id.x 0, 1, ..., which is `lane`, and each
// has its own value in the one VGPR of an `out`. In a thread of one lane, a
// pointer that is not uniform(x) is its base plus 4 * (index + id), so that the
// compiler takes it to vary. With several lanes it is its base plus 4 * index.
// A register that is an index is first cut down, by umin, to the array's last
// word. Arrays are aligned to 16 bytes.
//
// A DMA's pointer and argument are of its global side. Its LDS side is the
// local's address plus 4 * index. On gfx9 and gfx10 that goes in M0 and the
// hardware adds 4 * id, so for a[lane] M0 is the address of a[0].
//
// A tensor copy has a tile of one word, whose addresses are in its descriptor.
//
// `barrier signal N` joins the hardware's named barrier N and signals it. In a
// workgroup that has one, each thread begins by initializing those that it
// signals, and then passes the workgroup's barrier.
//
// A `sample` or a `bvh` reads the word that its descriptor names, whatever its
// coordinates are, into the first register of its result.
#ifndef WF_PROGRAM_ABI_H
#define WF_PROGRAM_ABI_H

#include "graph/launch.h"
#include "program/program.h"

// The descriptor of such a tile, as MLIR's AMDGPU dialect lays it out. The
// first group is a valid bit, the LDS address, and the global one under a type.
// The second says 4-byte elements, and 1 for each size and for the first
// stride.
enum { WF_TENSOR_VALID = 1, WF_TENSOR_SHAPE_WORDS = 8 };
#define WF_TENSOR_TYPE (2U << 30)
#define WF_TENSOR_SHAPE {2 << 16, 1 << 16, 1 << 16, 1 << 16, 1, 1, 0, 0}

typedef struct wf_argument {
  wf_argument_kind kind;
  int location;  // or -1
  int statement; // of a choice or a count, or -1
  int offset, size;
} wf_argument;

typedef WF_LIST(wf_argument) wf_kernel_arguments;

// In the order of their first use, each at its natural alignment. They are the
// same in every form, so a form may leave some unread.
wf_kernel_arguments wf_thread_arguments(wf_arena *arena,
                                        const wf_program *program, int thread);
// The argument that holds the address, the descriptor, the choice or the count
// of the statement at `index`. NULL if it has none: a symbol needs no argument.
const wf_argument *wf_statement_argument(const wf_kernel_arguments *arguments,
                                         const wf_program *program, int thread,
                                         int index);
// Whether the IR reaches wf_addressed_location by its name.
bool wf_reaches_by_name(const wf_program *program,
                        const wf_statement *statement);
// Equal for two threads that give the same kernel, in whatever program.
uint64_t wf_hash_thread(const wf_program *program, int thread);

#endif
