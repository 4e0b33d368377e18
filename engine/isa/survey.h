// A quick look through assembly before it is read: whether it needs other tools
// first, and what its end says of the functions before it.
#ifndef WF_ISA_SURVEY_H
#define WF_ISA_SURVEY_H

#include "base/text.h"

// Start one as `wf_assembly_survey survey = {.arena = arena}`.
typedef struct wf_assembly_survey {
  wf_arena *arena;
  bool is_listing;
  bool expands;          // macros, conditions, repeats or included files
  bool has_raw_code;     // data among instructions
  bool may_preprocess;   // a line reads like the C preprocessor's
  bool must_preprocess;  // and not like a comment
  const char *target_id; // of the first .amdgcn_target, or NULL
  bool has_many_targets;
  wf_text metadata;    // the YAML of .amdgpu_metadata
  wf_text descriptors; // the target, and those that are far from their kernels
  // Where the survey is.
  wf_text label; // the last
  const char *block_end;
  wf_text *block; // gathers the lines up to `block_end`, or NULL
  bool section_has_code, section_has_data, in_comment;
} wf_assembly_survey;

// Any number of whole lines.
void wf_survey_assembly(wf_assembly_survey *survey, const char *text);

typedef enum wf_line_role {
  WF_LINE_OTHER,
  WF_LINE_TARGET, // .amdgcn_target
  WF_LINE_INCLUDE,
  WF_LINE_MACRO,
  WF_LINE_END_MACRO,
  WF_LINE_DEBUG, // .file or .loc
} wf_line_role;

// What a line's directive is. `*directive` is where it starts, after any
// labels, and `*argument` is its first word, without quotes.
wf_line_role wf_role_of_line(wf_arena *arena, const char *line,
                             const char **directive, const char **argument);

#endif
