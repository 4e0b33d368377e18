// The cases of a verification: the shipped corpus, then the systematic space,
// then random programs. A design's promises are checked on the code of each.
#ifndef WF_VERIFY_STREAM_H
#define WF_VERIFY_STREAM_H

#include "generate/space.h"
#include "verify/options.h"

// How far a target has come, with nothing left out before that.
typedef struct wf_target_progress {
  wf_stages stages;
  bool corpus_finished;
  int completed;         // programs of the space
  uint64_t random;       // programs that were judged
  int statements, kinds; // of a proof's class
} wf_target_progress;

int wf_completed_stages(const wf_target_progress *progress);

typedef struct wf_verify_stream wf_verify_stream;

// For the pool's targets. The options and the subject's design, which is NULL
// for an llc, must outlast it.
wf_verify_stream *wf_new_verify_stream(wf_arena *arena,
                                       const wf_verify_options *options,
                                       const wf_targets *targets,
                                       const wf_design *design);
wf_stream wf_as_stream(wf_verify_stream *from);
// What the last batch was of. Any thread may ask.
const char *wf_current_stage(const wf_verify_stream *from);
// Once the search is over.
wf_target_progress wf_stream_progress(const wf_verify_stream *from, int target);
// The names of the rules that the design adds, by whether they had an effect on
// some program.
wf_strings wf_added_rules(wf_arena *arena, const wf_verify_stream *from,
                          bool fired);

#endif
