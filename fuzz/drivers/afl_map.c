// Reaching AFL++'s coverage map, which code that it instruments cannot name.
#include "drivers/harness.h"

extern uint8_t *__afl_area_ptr; // NOLINT(bugprone-reserved-identifier)
extern uint32_t __afl_map_size; // NOLINT(bugprone-reserved-identifier)

void wf_count_for_afl(uint16_t feature) {
  __afl_area_ptr[feature % __afl_map_size] |= 1;
}
