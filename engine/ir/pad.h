// Giving a kernel's lone ordering something to order: accesses at its entry,
// and before its returns.
#ifndef WF_IR_PAD_H
#define WF_IR_PAD_H

#include "graph/open.h"
#include "ir/lines.h"

enum {
  WF_PAD_STORE_BEFORE = 1 << 0,
  WF_PAD_FLAG_BEFORE = 1 << 1, // a monotonic load, for a fence to acquire by
  WF_PAD_FLAG_AFTER = 1 << 2,
  WF_PAD_LOAD_AFTER = 1 << 3,
  WF_PAD_LDS = 1 << 4, // the store and the load have a twin in LDS
};

// What the function lacks, or 0.
unsigned wf_padding_for(const wf_open_function *function);

typedef struct wf_padded_ir {
  const char *text;
  wf_indexes lines; // of the original, for each line from 1; 0 for an added one
} wf_padded_ir;

// `padding` has an entry for each definition.
wf_padded_ir wf_pad_ir(wf_arena *arena, const char *text,
                       const wf_ir_layout *layout, const unsigned *padding);

#endif
