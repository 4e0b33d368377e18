// The instructions by which machine IR and assembly are laid side by side.
// Private to alignment.c.
#ifndef WF_LLC_ANCHORS_H
#define WF_LLC_ANCHORS_H

#include "isa/assembly.h"
#include "llc/listing.h"

typedef enum wf_anchor_kind {
  WF_ANCHOR_NONE,
  WF_ANCHOR_MAJOR, // an access, a barrier or a call
  WF_ANCHOR_CACHE,
  WF_ANCHOR_REQUEST, // an export, a parameter load or a message
  WF_ANCHOR_EXEC,    // it writes that
  WF_ANCHOR_SKIP, // s_cbranch_execz, which a late pass removes if it is short
  WF_ANCHOR_BRANCH,
  WF_ANCHOR_TARGET, // of some branch
  WF_ANCHOR_FENCE,  // These two are only in machine IR, and have no partner.
  WF_ANCHOR_WAIT,
} wf_anchor_kind;

typedef struct wf_anchor {
  wf_anchor_kind kind;
  int instruction;
  int place;     // the block or label that it is, or branches to
  uint64_t sort; // the same for two spellings of one kind of instruction
  uint64_t key;  // of its sort and its registers
  int partner;   // on the other side, or -1
  int length;    // how many more instructions it takes
} wf_anchor;

typedef WF_LIST(wf_anchor) wf_anchors;

wf_anchors wf_anchors_of_listing(wf_arena *arena, const wf_listing *listing);
wf_anchors wf_anchors_of_code(wf_arena *arena, const wf_function *code);

#endif
