// Processors, their families, and the features that change the memory model.
#ifndef WF_ISA_TARGET_H
#define WF_ISA_TARGET_H

#include "base/arena.h"
#include "base/error.h"

typedef enum wf_family {
#define WF_FAMILY(enumerator, ...) enumerator,
#include "isa/families.inc"
  WF_FAMILY_COUNT
} wf_family;

// What a family's assembly has. Code asks for these, and never for a family.
typedef enum wf_capability {
  WF_HAS_CUMODE = 1 << 0, // and so a WGP of two CUs
  WF_HAS_TGSPLIT = 1 << 1,
  WF_HAS_WAVE32 = 1 << 2, // which is then the default
  WF_HAS_ADDR64 = 1 << 3, // on buffer instructions
  WF_HAS_FLAT = 1 << 4,
  WF_HAS_GLOBAL = 1 << 5,
  WF_HAS_LDS_DMA = 1 << 6, // of the synchronous kind
  WF_HAS_SAMPLER = 1 << 7,
  WF_HAS_RAY_UNIT = 1 << 8,
  WF_HAS_GLC_SLC = 1 << 9,
  WF_HAS_DLC = 1 << 10,
  WF_HAS_SCC = 1 << 11,
  WF_HAS_SC_BITS = 1 << 12, // sc0, sc1 and nt, for vector accesses' glc and slc
  WF_HAS_SCOPE = 1 << 13,   // scope: and th:
  WF_HAS_SCALE_OFFSET = 1 << 14,
  // Accesses are named as in "load_b32", s_waitcnt's fields have moved, and an
  // LDS compare-and-store takes the new value first.
  WF_HAS_GFX11_ENCODING = 1 << 15,
  WF_HAS_SPLIT_COUNTERS = 1 << 16, // s_wait_loadcnt and the like
  WF_HAS_SPLIT_BARRIER = 1 << 17,
  WF_HAS_CLUSTERS = 1 << 18,
  WF_HAS_ASYNC_COPY = 1 << 19, // to and from LDS, on a counter of its own
  WF_HAS_NAMED_BARRIERS = 1 << 20,
} wf_capability;

// Sets of families, a bit for each.
#define WF_FAMILIES(first, last) ((2U << (last)) - (1U << (first)))
enum { WF_ALL_FAMILIES = (1 << WF_FAMILY_COUNT) - 1 };
_Static_assert(WF_FAMILY_COUNT <= 16, "a wf_opcode has 16 bits for the set");

typedef struct wf_target {
  const char *processor; // "gfx1030"; static storage
  wf_family family;
  bool cumode, tgsplit, precise_memory;
  char name[56]; // "gfx1030+cumode", as --mcpu spells it
} wf_target;

typedef WF_LIST(wf_target) wf_targets;

bool wf_parse_target(const char *text, wf_target *target, wf_error *error);
// The processor of a triple such as "amdgcn-amd-amdhsa--gfx90a:xnack-".
bool wf_parse_target_id(const char *id, wf_target *target, wf_error *error);
typedef char wf_processor_name[24];
// What a triple such as "amdgpu9.42-amd-amdhsa" implies, known to us or not.
bool wf_processor_of_triple(const char *triple, wf_processor_name name);
// A comma-separated list. "all" is one processor of each family in each of its
// modes (cumode, tgsplit).
bool wf_parse_targets(wf_arena *arena, const char *text, wf_targets *targets,
                      wf_error *error);
// `machine` is the low byte of the e_flags of a code object.
bool wf_target_of_elf_machine(unsigned machine, wf_target *target);
// The name of a processor that has no documented memory model, or NULL.
const char *wf_unmodelled_processor(unsigned machine);
const char *wf_family_name(wf_family family);
// The processor that stands for its family.
wf_target wf_family_target(wf_family family);
// Each asks for all of a set of wf_capability.
bool wf_family_has(wf_family family, unsigned capabilities);
bool wf_processor_has(const wf_target *target, unsigned capabilities);
unsigned wf_families_with(unsigned capabilities);
bool wf_family_has_cumode(wf_family family);
bool wf_family_has_tgsplit(wf_family family);
// Sets `name` from the other fields.
void wf_name_target(wf_target *target);

#endif
