// Running libFuzzer or AFL++ for a campaign, which counts what they judge and
// reduces what they find.
#ifndef WF_DRIVERS_DRIVER_H
#define WF_DRIVERS_DRIVER_H

#include "campaign/campaign.h"

typedef struct wf_driver wf_driver;

// Finds the files of the driver "libfuzzer" or "afl", near this executable.
// NULL if it is absent.
wf_driver *wf_find_driver(const char *name, const char *program_path,
                          wf_error *error);
// Starts a process for each job. A failure is the campaign's.
void wf_start_driver(wf_driver *driver, wf_campaign *campaign,
                     const wf_campaign_options *options);
// Passes on what they report for `seconds`. When the search is over it ends
// them, and stops the campaign; after that it returns false at once.
bool wf_relay_driver(wf_driver *driver, double seconds);
void wf_free_driver(wf_driver *driver);

#endif
