// Where to point when code is wrong and no repair shows the place. This is a
// hint for the reader: no verdict depends on it.
#ifndef WF_JUDGE_SUSPECT_H
#define WF_JUDGE_SUSPECT_H

#include "hardware/questions.h"

wf_place wf_suspect_place(const wf_traced_program *subject,
                          const wf_events *events,
                          const wf_questions *question);

#endif
