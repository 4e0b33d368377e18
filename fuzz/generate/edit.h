// Random changes to a valid program. The result is well nested, but may be
// unfit in any other way.
#ifndef WF_GENERATE_EDIT_H
#define WF_GENERATE_EDIT_H

#include "generate/pick.h"

void wf_edit_program(wf_picker picker, wf_sketch sketch);
// Takes a piece of one of the donor's threads.
void wf_graft(wf_picker picker, wf_sketch sketch, const wf_program *donor);

#endif
