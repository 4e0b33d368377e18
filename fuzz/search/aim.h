// Swarms for each of the two ways in which llc is given a program.
#ifndef WF_SEARCH_AIM_H
#define WF_SEARCH_AIM_H

#include "generate/swarm.h"

// Keeps the swarm to what MIR can say, and marks its programs to go that way.
void wf_aim_at_mir(wf_swarm *swarm);
// Leans it to what only IR can say.
void wf_aim_at_ir(wf_swarm *swarm, wf_random *random);
// False for a program that surely needs IR; a mutant may have any feature.
bool wf_may_suit_mir(const wf_program *program);

#endif
