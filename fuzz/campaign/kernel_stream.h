// The kernels of a campaign: generated ones, the corpus's .ll and .mir files,
// and mutants of those.
#ifndef WF_CAMPAIGN_KERNEL_STREAM_H
#define WF_CAMPAIGN_KERNEL_STREAM_H

#include "campaign/options.h"
#include "campaign/store.h"
#include "kernels/generator.h"
#include "search/batch.h"
#include "search/kernel_case.h"

typedef WF_LIST(wf_kernel_text) wf_seed_kernels;

// A file that cannot be used adds a warning.
wf_seed_kernels wf_load_seed_kernels(wf_arena *arena, const wf_store *store,
                                     const wf_kernel_judge *judge,
                                     wf_strings *warnings);

// All that it points to must outlast the stream.
typedef struct wf_kernel_source {
  const wf_campaign_options *options;
  wf_kernel_generator *generator;
  wf_kernel_judge *judge;
  wf_seed_kernels seeds;
} wf_kernel_source;

// If the options ask for litmus tests too, it takes turns with their stream.
wf_stream wf_kernel_stream(wf_arena *arena, wf_kernel_source source,
                           wf_stream litmus);

#endif
