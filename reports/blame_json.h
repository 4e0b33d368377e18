// A blame as members of a JSON object.
#ifndef WF_REPORTS_BLAME_JSON_H
#define WF_REPORTS_BLAME_JSON_H

#include "reports/blame.h"
#include "reports/json.h"

// Sets "pass", "fault", "title" and "upstream", each of which may be null.
void wf_name_blame_in_json(json_t *object, const wf_blame *blame);
// Those, and the rest of it.
void wf_put_blame_in_json(json_t *object, const wf_blame *blame);
// A member that is absent says nothing.
wf_blame wf_read_blame(wf_arena *arena, const json_t *object);

#endif
