// A search of generated programs that keeps its findings, its corpus and its
// counts in a folder. Open it, poll it until it is over, and read its summary.
// One thread does all of that.
#ifndef WF_CAMPAIGN_CAMPAIGN_H
#define WF_CAMPAIGN_CAMPAIGN_H

#include "campaign/options.h"
#include "campaign/summary.h"
#include "kernels/judging.h"
#include "search/pool.h"

typedef struct wf_campaign wf_campaign;

// Takes the folder and starts the workers. NULL for bad options.
wf_campaign *wf_open_campaign(const wf_campaign_options *options,
                              wf_error *error);
// To stop it, or to submit programs to it.
wf_pool *wf_campaign_pool(const wf_campaign *campaign);
// NULL if it has only litmus tests.
wf_kernel_judge *wf_campaign_kernel_judge(const wf_campaign *campaign);
// Waits for at most `seconds`, and saves what is due. False once the campaign
// is over, and all is saved.
bool wf_poll_campaign(wf_campaign *campaign, double seconds);
// At any time. It lasts as long as both the arena and the campaign.
wf_summary wf_summarize(const wf_campaign *campaign, wf_arena *arena);
void wf_free_campaign(wf_campaign *campaign);

#endif
