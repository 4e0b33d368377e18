// Judging one compiled function, and putting the verdict in words.
#ifndef WF_VALIDATE_FUNCTION_H
#define WF_VALIDATE_FUNCTION_H

#include "base/map.h"
#include "pairs/open_judge.h"
#include "validate/examiner.h"

// What the functions of one compilation share.
typedef struct wf_function_judge {
  wf_arena *arena; // of the results
  wf_examiners *examiners;
  wf_assumptions assumptions;
  wf_strings lines;        // of the IR or MIR, from 1
  const char *source_path; // of the HIP or OpenCL file, or NULL
  wf_strings source_lines;
  bool brief;      // the assumptions that a fault rests on are not wanted
  wf_map rests_on; // what was found for the first fault of each signature
} wf_function_judge;

// The subject's examiner and assumptions are filled in here.
wf_function_result wf_validate_function(wf_function_judge *judge,
                                        wf_open_subject subject);

#endif
