// finding.json: writing a record, and reading it back.
#ifndef WF_REPORTS_RECORD_JSON_H
#define WF_REPORTS_RECORD_JSON_H

#include "reports/json.h"
#include "reports/record.h"

// The caller releases these. The second also has the command that replays it.
json_t *wf_record_json(const wf_record *record);
json_t *wf_finding_json(const wf_finding *finding);

// Whether `path` is a folder or a .json file, and so no litmus test.
bool wf_names_finding(const char *path);
// A file in the folder of the finding that `path` names.
const char *wf_beside_record(wf_arena *arena, const char *path,
                             const char *name);
// As wf_test_file, by the files that are there.
const char *wf_test_in_folder(wf_arena *arena, const char *folder);
// Reads a finding's folder, or its finding.json. For the program, give `litmus`
// to wf_read_litmus.
bool wf_read_record(wf_arena *arena, const char *path, wf_record *record,
                    wf_error *error);

#endif
