// Watching a search from a terminal: a line of progress, and the signals that
// end it.
#ifndef WF_CLI_WATCH_H
#define WF_CLI_WATCH_H

#include "search/pool.h"

typedef struct wf_watch {
  bool live;         // standard error is a terminal that can rewrite a line
  double stopped_at; // 0 until a signal comes
} wf_watch;

// Before there are threads, so that none of them takes a signal.
wf_watch wf_start_watch(void);
// In place of the one before, if the watch is live. "" clears it.
void wf_show_live_line(const wf_watch *watch, const char *line);
// The first SIGINT, SIGTERM or SIGHUP ends the search in good order, and prints
// `words`. One that comes a second later ends the process.
void wf_heed_signals(wf_watch *watch, wf_pool *pool, const char *words);

// For work that has nothing to sum up: a signal now ends the program.
void wf_stop_holding_signals(void);

#endif
