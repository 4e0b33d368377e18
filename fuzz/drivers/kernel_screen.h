// Making and judging the kernels of a recipe, in one run of llc.
#ifndef WF_DRIVERS_KERNEL_SCREEN_H
#define WF_DRIVERS_KERNEL_SCREEN_H

#include "drivers/recipe.h"
#include "drivers/screen.h"

typedef struct wf_kernel_screen wf_kernel_screen;

// It borrows the screen's targets and its llc, which there must be.
wf_kernel_screen *wf_new_kernel_screen(const wf_screen *screen,
                                       wf_error *error);
void wf_free_kernel_screen(wf_kernel_screen *screen);

typedef struct wf_screened_kernel {
  wf_screening result;
  wf_bytes text; // as it follows a notice
} wf_screened_kernel;

typedef WF_LIST(wf_screened_kernel) wf_screened_kernels;

wf_screened_kernels wf_screen_recipe(wf_kernel_screen *screen, wf_arena *arena,
                                     wf_recipe recipe);

#endif
