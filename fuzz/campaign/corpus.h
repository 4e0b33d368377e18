// The corpus: programs whose assembly had a feature that no earlier one had. A
// file named TARGET_HASH.litmus serves that target; any other, such as a user's
// seed or a driver's input, serves all.
#ifndef WF_CAMPAIGN_CORPUS_H
#define WF_CAMPAIGN_CORPUS_H

#include "campaign/options.h"
#include "campaign/steering.h"
#include "campaign/store.h"

#include <stdatomic.h>

// For each target. Further programs steer only the run that made them.
enum { WF_CORPUS_FILE_LIMIT = 200 };

// A file that was in the corpus when the campaign was opened.
typedef struct wf_corpus_file {
  const char *path;
  const wf_program *program;
  int replays_left; // one for each target that it serves
  bool dealt, useful;
} wf_corpus_file;

// One thread at a time changes it. What is atomic, any thread may read.
typedef struct wf_target_corpus {
  wf_target target;
  _Atomic uint8_t map[WF_STEERING_FEATURES / 8]; // the features that were met
  const wf_program **programs; // it only grows, and never moves
  atomic_int count;
  WF_LIST(wf_corpus_file *) replays; // whose features are not in the map yet
  atomic_int replayed;
  int files, useful_files; // that are named for it
} wf_target_corpus;

typedef struct wf_corpus {
  wf_arena *arena; // its own, which holds it
  const wf_store *store;
  wf_target_corpus *targets;
  int target_count;
  WF_LIST(wf_corpus_file *) files;
  wf_strings warnings;
} wf_corpus;

// Unless `maps_hold`, the saved maps are deleted, and every file is to be
// replayed.
wf_corpus *wf_load_corpus(const wf_store *store,
                          const wf_campaign_options *options, bool maps_hold);
void wf_free_corpus(wf_corpus *corpus);
int wf_corpus_size(const wf_corpus *corpus);
bool wf_feature_is_new(const wf_target_corpus *target, uint16_t feature);
// Keeps the program if one of the features is new. `file` is NULL, or where it
// was read from.
bool wf_offer_to_corpus(wf_corpus *corpus, int target,
                        const wf_program *program, wf_corpus_file *file,
                        const wf_steering_features *features, wf_error *error);
bool wf_save_steering(const wf_corpus *corpus, wf_error *error);
// Deletes the files that were replayed and added nothing.
void wf_prune_corpus(const wf_corpus *corpus);

#endif
