// Charts of a survey's progress, as inline SVG for its page.
#ifndef WF_REPORTS_CHART_H
#define WF_REPORTS_CHART_H

#include "reports/survey.h"

typedef enum wf_measure { WF_MEASURE_PROGRAMS, WF_MEASURE_CAUSES } wf_measure;

// The measure against time, with a line for each run.
void wf_print_chart(wf_text *text, const wf_survey *survey, wf_measure measure);
// The CSS colour of a run's line.
const char *wf_run_colour(int run);

#endif
