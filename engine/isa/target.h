// Processors, their families, and the features that change the memory model.
#ifndef WF_ISA_TARGET_H
#define WF_ISA_TARGET_H

#include "base/arena.h"
#include "base/error.h"

// In order of generation.
typedef enum wf_family {
  WF_GFX6,
  WF_GFX7,
  WF_GFX8,
  WF_GFX9,
  WF_GFX90A,
  WF_GFX942, // and gfx950
  WF_GFX10,
  WF_GFX11,
  WF_GFX11_5,
  WF_GFX12,
  WF_GFX1250,
  WF_FAMILY_COUNT
} wf_family;

// Sets of families, a bit for each.
#define WF_FAMILIES(first, last) ((2U << (last)) - (1U << (first)))
enum { WF_ALL_FAMILIES = (1 << WF_FAMILY_COUNT) - 1 };

typedef struct wf_target {
  const char *processor; // "gfx1030"; static storage
  wf_family family;
  bool cumode, tgsplit, precise_memory;
  char name[56]; // "gfx1030+cumode", as --mcpu spells it
} wf_target;

typedef WF_LIST(wf_target) wf_targets;

bool wf_parse_target(const char *text, wf_target *target, wf_error *error);
// A comma-separated list. "all" is one processor of each family in each of its
// modes (cumode, tgsplit).
bool wf_parse_targets(wf_arena *arena, const char *text, wf_targets *targets,
                      wf_error *error);
// `machine` is the low byte of the e_flags of a code object.
bool wf_target_of_elf_machine(unsigned machine, wf_target *target);
const char *wf_family_name(wf_family family);
// The processor that stands for its family.
wf_target wf_family_target(wf_family family);
bool wf_family_has_cumode(wf_family family);
bool wf_family_has_tgsplit(wf_family family);
// Sets `name` from the other fields.
void wf_name_target(wf_target *target);

#endif
