// The cases of a campaign: generated programs, mutants of the corpus, and the
// files that are to be replayed.
#ifndef WF_CAMPAIGN_STREAM_H
#define WF_CAMPAIGN_STREAM_H

#include "campaign/corpus.h"
#include "search/batch.h"

// `window` is the pool's. The options and the corpus must outlast the stream.
wf_stream wf_campaign_stream(wf_arena *arena,
                             const wf_campaign_options *options,
                             wf_corpus *corpus, uint64_t first_batch,
                             int window);

#endif
