// Reading and writing registers and operands. Private to this room.
#ifndef WF_LANE_REGISTERS_H
#define WF_LANE_REGISTERS_H

#include "lane/state.h"

bool wf_is_vector(const wf_operand *operand);
// The register of a register's `word`th part, or -1 for other operands.
int wf_register_of(const wf_lane_machine *machine, const wf_operand *operand,
                   int word);
wf_word wf_register_word(wf_lane_register held);
// Sets lane 0, whatever EXEC is.
void wf_set_register(wf_lane_register *held, wf_word word);
wf_word wf_read_sgprs(const wf_lane_machine *machine, int first,
                      unsigned width);
void wf_write_sgprs(wf_lane_machine *machine, int first, unsigned width,
                    wf_word word);
wf_word wf_exec(const wf_lane_machine *machine);
// Those of the launch's lanes that EXEC names.
uint32_t wf_active_lanes(const wf_lane_machine *machine);
wf_word wf_read_operand(wf_lane_machine *machine, const wf_operand *operand,
                        unsigned width);
// A register that a load fills, or a half of it, whatever EXEC is.
void wf_fill_register(wf_lane_machine *machine, int index, unsigned lane,
                      wf_half half, wf_word word);
// Operands are those of the machine's lane. A vector register changes only if
// EXEC names the lane.
void wf_write_operand(wf_lane_machine *machine, const wf_operand *operand,
                      unsigned width, wf_word word);
void wf_move_active_lanes(wf_lane_machine *machine, wf_lane_register *to,
                          wf_lane_register from);
wf_lane_register wf_read_lane(const wf_lane_machine *machine,
                              wf_lane_register held, unsigned lane);
void wf_write_lane(wf_lane_machine *machine, wf_lane_register *held,
                   unsigned lane, wf_word word);

// Gives the lanes after the first their work-item ids, as a kernel starts.
void wf_number_lanes(wf_lane_machine *machine);

#endif
