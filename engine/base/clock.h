// Clocks, in seconds.
#ifndef WF_BASE_CLOCK_H
#define WF_BASE_CLOCK_H

double wf_wall_seconds(void);
double wf_cpu_seconds(void); // of the calling thread

#endif
