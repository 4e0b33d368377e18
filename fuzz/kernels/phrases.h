// The phrases that a target's functions can be made of.
#ifndef WF_KERNELS_PHRASES_H
#define WF_KERNELS_PHRASES_H

#include "base/file.h"
#include "isa/target.h"

typedef enum wf_phrase_group {
  WF_PHRASES_GLOBAL,
  WF_PHRASES_FLAT,
  WF_PHRASES_SCRATCH,
  WF_PHRASES_SCALAR,
  WF_PHRASES_BUFFER,
  WF_PHRASES_IMAGE,
  WF_PHRASES_SAMPLE,
  WF_PHRASES_RAY,
  WF_PHRASES_ATOMIC,
  WF_PHRASES_FLAT_ATOMIC,
  WF_PHRASES_ORDERING,
  WF_PHRASES_LANES,
  WF_PHRASES_GDS,
  WF_PHRASES_GRAPHICS, // only for a pixel shader
  WF_PHRASES_MESSAGE,
  WF_PHRASES_MATRIX,
  WF_PHRASES_ALU,
  WF_PHRASES_ASSEMBLY,
  WF_PHRASES_SPILL,
  WF_PHRASES_CALL,
  WF_PHRASES_WAIT,
  // The rest need a workgroup that has LDS.
  WF_PHRASES_LDS,
  WF_PHRASES_LDS_ATOMIC,
  WF_PHRASES_BARRIER,
  WF_PHRASES_DMA,
  WF_PHRASES_COPY,
  WF_PHRASE_GROUP_COUNT
} wf_phrase_group;

// phrases.inc has the notation of the text.
typedef struct wf_phrase {
  wf_phrase_group group;
  const char *text;
} wf_phrase;

typedef WF_LIST(wf_phrase) wf_phrases;

// A row has the phrases that differ only in a type or a function.
typedef struct wf_phrase_book {
  WF_LIST(wf_strings) rows[WF_PHRASE_GROUP_COUNT];
  const wf_strings *mnemonics; // as wf_mnemonics_by_row gives them
  WF_LIST(wf_strings) forms;   // of MIR, for each row that has any
} wf_phrase_book;

wf_phrase_book wf_list_phrases(wf_arena *arena, const wf_target *target);

#endif
