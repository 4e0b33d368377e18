// What a memory instruction asks for, in one form for all units. Private to
// this room.
#ifndef WF_LANE_REQUEST_H
#define WF_LANE_REQUEST_H

#include "lane/state.h"

// One word of a register operand, and those after it.
typedef struct wf_operand_part {
  const wf_operand *operand; // NULL if there is none
  int word;
} wf_operand_part;

typedef struct wf_lane_request {
  wf_shape shape;
  wf_word address;
  int bytes;
  wf_operand_part result, data, second_data;
  wf_word lds_address;          // of a DMA, in the LDS aperture
  const wf_operand *descriptor; // or NULL
} wf_lane_request;

// Of the current instruction; `half` picks an access of a pair. False if its
// operands are not those of its unit.
bool wf_make_request(wf_lane_machine *machine, int half, wf_lane_request *r);

// The register of the part's `word`th word, or -1 if it has none.
int wf_register_of_part(const wf_lane_machine *machine, wf_operand_part of,
                        int word);

#endif
