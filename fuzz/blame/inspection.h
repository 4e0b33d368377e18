// One run of llc that stops early, for the machine IR of a module's functions
// and for what some passes did to them on the way.
#ifndef WF_BLAME_INSPECTION_H
#define WF_BLAME_INSPECTION_H

#include "llc/compiler.h"
#include "llc/history.h"
#include "llc/listing.h"
#include "llc/mir.h"

typedef struct wf_inspection {
  wf_llc_status status;
  const wf_mir_module *module;
  wf_listing_texts functions; // none, unless llc printed machine IR
  const char *labelled_ir, *dumps;
} wf_inspection;

typedef struct wf_stop {
  const char *flag;
  wf_inspection inspection;
} wf_stop;

// Runs that stop one module at various places, each made when first asked for.
// Start it with its first two fields.
typedef struct wf_stops {
  wf_arena *arena;
  const char *ir;
  WF_LIST(wf_stop *) made;
} wf_stops;

// `flags` with more at their end. Those replace any of their names.
wf_strings wf_with_flags(wf_arena *arena, const wf_strings *flags,
                         const char *const *more);
// `stop` is a flag such as "-stop-after=si-insert-waitcnts".
wf_inspection wf_stop_llc(wf_arena *arena, const wf_llc *llc,
                          const wf_strings *flags, const char *ir,
                          const char *stop);
// The llc and its flags must be the same each time.
const wf_inspection *wf_stop_once(wf_stops *stops, const wf_llc *llc,
                                  const wf_strings *flags, const char *stop);
// Stops before the legalizer. It follows every pass if it is `thorough`, and
// otherwise only the few whose deeds are common, which costs next to nothing.
wf_inspection wf_inspect(wf_arena *arena, const wf_llc *llc,
                         const wf_strings *flags, const char *ir,
                         bool thorough);
// The same for MIR that starts at the legalizer, which takes no run of llc.
wf_inspection wf_inspect_as_given(wf_arena *arena, const wf_llc *llc,
                                  const char *mir);

// False if there is no such function, or it cannot be read.
bool wf_inspected_function(wf_arena *arena, const wf_inspection *inspection,
                           const char *name, wf_family family,
                           wf_machine_function *function);
wf_deeds wf_inspected_deeds(wf_arena *arena, const wf_inspection *inspection,
                            const char *name);

#endif
