// Adding tallies up, and their members in JSON.
#include "reports/tally.h"

void wf_add_tally(wf_tally *sum, const wf_tally *more) {
  sum->programs += more->programs;
  sum->vacuous += more->vacuous;
  sum->inconclusive += more->inconclusive;
  sum->unsound += more->unsound;
  sum->crashes += more->crashes;
  sum->unsupported += more->unsupported;
}

json_t *wf_tally_json(const wf_tally *tally) {
  return json_pack(
      "{sI sI sI sI sI sI}", "programs", (json_int_t)tally->programs, "vacuous",
      (json_int_t)tally->vacuous, "inconclusive",
      (json_int_t)tally->inconclusive, "unsound", (json_int_t)tally->unsound,
      "unsupported", (json_int_t)tally->unsupported, "crashes",
      (json_int_t)tally->crashes);
}

wf_tally wf_read_tally(const json_t *object) {
  return (wf_tally){.programs = wf_count_member(object, "programs"),
                    .vacuous = wf_count_member(object, "vacuous"),
                    .inconclusive = wf_count_member(object, "inconclusive"),
                    .unsound = wf_count_member(object, "unsound"),
                    .crashes = wf_count_member(object, "crashes"),
                    .unsupported = wf_count_member(object, "unsupported")};
}
