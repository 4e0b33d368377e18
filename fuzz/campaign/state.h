// What the parts of a campaign share. A seed and a number of runs fix the
// result, whatever the number of workers, because
//  - a batch depends on its number and on the corpus as it was `window` batches
//    earlier, and batches are admitted and committed in order;
//  - the leads of one target and signature form a lane, which is worked in
//    order, and looks at no other lane's causes.
#ifndef WF_CAMPAIGN_STATE_H
#define WF_CAMPAIGN_STATE_H

#include "campaign/campaign.h"
#include "campaign/known.h"
#include "campaign/seen.h"
#include "campaign/steering.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { WF_CORPUS_LIMIT = 4096 }; // programs in memory, for each target

// A file that was in the corpus when the campaign was opened.
typedef struct wf_stored {
  const char *path;
  const wf_program *program;
  int replays_left; // one for each target that it serves
  bool dealt, useful;
} wf_stored;

typedef struct wf_item {
  const wf_program *program;
  uint64_t hash;
  wf_stored *stored; // if it is replayed from the corpus
  wf_tally outcome;  // 0 or 1 of each; all 0 if time ran out
  const char *reason;
  int first_lead;         // of the batch's
  const char *difference; // under --differential; the first line is its kind
  wf_steering_features features; // that were new when it was judged
} wf_item;

typedef struct wf_batch {
  wf_arena *arena; // holds the batch itself
  uint64_t number;
  int target;
  WF_LIST(wf_item) items;
  WF_LIST(wf_lead) leads;
} wf_batch;

// The leads that one batch gave to one lane.
typedef struct wf_parcel {
  struct wf_parcel *next;
  wf_arena *arena; // holds the parcel itself
  uint64_t batch;
  WF_LIST(wf_lead) leads;
} wf_parcel;

typedef struct wf_lane {
  int target;
  const char *signature;
  wf_parcel *first, *last;
  bool busy;
  int wasted;      // reductions since the last that gave a new cause
  int passed_over; // leads since the last reduction
  int failures;    // reductions in a row that Z3 did not confirm
} wf_lane;

// A cause on one target.
typedef struct wf_sighting {
  wf_cause cause;
  const char *id, *target;
  wf_status status;
  const wf_known_entry *entry; // if --known lists it
  bool resumed;                // an earlier run has reported it
  bool merged;                 // into a cause found later, which covers it
  const char *sibling;         // the id that it is reported under, or NULL
  uint64_t hits;
  double found_after;
} wf_sighting;

// The folder of a cause, which its targets share.
typedef struct wf_exhibit {
  const char *id;
  wf_cause cause;
  const wf_program *program;
  uint64_t batch; // that it came from: of two targets' tests, the earlier stays
  bool minimal, saved, shelved;
  const char *printed[2];
} wf_exhibit;

typedef struct wf_steering_map {
  _Atomic uint8_t bits[WF_STEERING_FEATURES / 8];
} wf_steering_map;

typedef struct wf_target_state {
  wf_target target;
  wf_tally tally;
  wf_steering_map *map;
  const wf_program **corpus; // only grows, so workers read it with no lock
  int corpus_count;
  WF_LIST(wf_stored *) replays;
  int replayed;
  wf_batch *inbox; // what a driver has submitted
} wf_target_state;

typedef struct wf_slot_state {
  wf_batch *done;   // waiting for its turn to be committed
  int corpus_count; // that the next batch in this slot may see
} wf_slot_state;

typedef struct wf_moment {
  double seconds;
  uint64_t programs;
  int causes, corpus;
} wf_moment;

typedef struct wf_worker {
  wf_campaign *campaign;
  pthread_t thread;
  wf_backend *backend;
  wf_backend *engine; // to compare llc with, or NULL
  wf_judge *judge;
  wf_arena *scratch;
} wf_worker;

struct wf_campaign {
  // Fixed once the workers have started.
  wf_campaign_options options;
  wf_origin origin;
  wf_known known;
  wf_target_state *targets; // as options.targets
  wf_worker *workers;
  int worker_count, window, folder_lock;
  double started, search_deadline, deadline; // the last two are 0 for none
  bool resumed;
  struct json_t *earlier; // the record that the counts go on from, or NULL

  sem_t llc_turns;
  atomic_bool aborted;

  // Under the lock, as are `targets` and the arena.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  wf_arena *arena;
  wf_seen seen;
  uint64_t next_batch, next_admitted, next_committed;
  uint64_t admitted;  // programs, less those that turned out to be unsupported
  uint64_t committed; // programs
  wf_slot_state *slots; // `window` of them
  WF_LIST(wf_stored *) stored;
  WF_LIST(wf_lane *) lanes;
  WF_LIST(wf_sighting) sightings;
  WF_LIST(wf_exhibit) exhibits;
  WF_LIST(wf_moment) progress;
  wf_piles crashes, differences;
  wf_strings warnings;
  int parcels, working, running, known_replayed;
  int barren; // batches in a row with nothing to judge
  bool search_stopped, own_bug;
  uint64_t unreduced;
  const char *inconclusive_reason, *unconfirmed, *failure;
  double ended, saved_at;
};

// Functions marked "Locked" are called with the lock held.

// campaign.c
const char *wf_campaign_path(const wf_campaign *campaign, wf_arena *arena,
                             const char *name);
// Locked.
void wf_abort_campaign(wf_campaign *campaign, const char *message,
                       bool own_bug);
wf_reducer wf_worker_reducer(wf_worker *worker, const wf_target *target);

// workers.c
void *wf_work(void *argument);

// batch.c
wf_batch *wf_new_batch(int target);
void wf_add_item(wf_batch *batch, const wf_program *program);
int wf_batch_size(const wf_campaign *campaign);
void wf_generate_batch(const wf_campaign *campaign, wf_batch *batch,
                       int corpus_count);
// Locked. Drops the programs that were seen before.
void wf_admit_batch(wf_campaign *campaign, wf_batch *batch);
void wf_judge_batch(wf_worker *worker, wf_batch *batch);

// commit.c
void wf_commit_batch(wf_campaign *campaign, wf_batch *batch); // Locked.
void wf_stop_for_own_bug(wf_campaign *campaign, const wf_target *target,
                         const wf_program *program, const char *reason);
void wf_add_outcome(wf_tally *tally, const wf_tally *outcome,
                    uint64_t features);

// triage.c
void wf_queue_leads(wf_campaign *campaign, const wf_batch *batch); // Locked.
void wf_triage(wf_worker *worker, wf_lane *lane, const wf_parcel *parcel);

// ledger.c
// Whether a lead on the target that has this cause is nothing new.
bool wf_silences(const wf_sighting *sighting, const wf_target *target);
void wf_list_known(wf_campaign *campaign);
void wf_replay_known(wf_worker *worker, int target);
// Locked. NULL if the target had the cause already.
wf_sighting *wf_enter_cause(wf_campaign *campaign, const wf_cause *cause,
                            const wf_target *target, bool minimal);
// Locked. False if the target had the cause already.
bool wf_enter_finding(wf_campaign *campaign, wf_arena *arena,
                      wf_finding *finding, uint64_t batch, bool minimal);
// Enters an earlier run's finding, unless it is known now. NULL if it is.
wf_sighting *wf_restore_sighting(wf_campaign *campaign, const wf_cause *cause,
                                 const wf_target *target);
// At the end, makes one finding of siblings, and moves aside the folders of the
// causes that no target reports any more.
void wf_shelve_merged(wf_campaign *campaign);
wf_exhibit *wf_find_exhibit(const wf_campaign *campaign, const char *id);

// corpus.c
void wf_load_corpus(wf_campaign *campaign);
bool wf_feature_is_new(const wf_steering_map *map, uint16_t feature);
void wf_offer_to_corpus(wf_campaign *campaign, const wf_batch *batch,
                        const wf_item *item); // Locked.
bool wf_save_steering(const wf_campaign *campaign, wf_arena *arena,
                      wf_error *error);
void wf_prune_corpus(wf_campaign *campaign);

// folder.c
// Moves findings/ID to SHELF/ID.
bool wf_shelve_finding(wf_campaign *campaign, const char *id, const char *shelf,
                       wf_error *error);
bool wf_take_folder(wf_campaign *campaign, wf_error *error);
bool wf_resume(wf_campaign *campaign, wf_error *error);

// summary.c. Locked.
wf_summary wf_summarize_locked(const wf_campaign *campaign, wf_arena *arena);

// record.c
enum { WF_CAMPAIGN_FORMAT = 1 };
void wf_save_record(wf_campaign *campaign); // Locked.
struct json_t *wf_origin_json(const wf_campaign *campaign, wf_arena *arena);
const char *wf_shard_name(const wf_campaign *campaign, wf_arena *arena);

#endif
