// Reaching AFL++'s coverage map, which code that it instruments cannot name.
#include "drivers/harness.h"

#include <string.h>

extern uint8_t *__afl_area_ptr; // NOLINT(bugprone-reserved-identifier)
extern uint32_t __afl_map_size; // NOLINT(bugprone-reserved-identifier)

// AFL++ gives each word of this section a place in its map, as it does for the
// compiler's own. So a feature shares its place with nothing.
__attribute__((section("__sancov_guards"),
               used)) static uint32_t places[WF_STEERING_FEATURES];

void wf_count_for_afl(uint16_t feature) {
  __afl_area_ptr[((volatile uint32_t *)places)[feature]] = 1;
}

// The first place tells afl-fuzz that the target ran.
void wf_clear_for_afl(void) {
  memset(__afl_area_ptr + 1, 0, __afl_map_size - 1);
}
