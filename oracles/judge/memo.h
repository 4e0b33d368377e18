// What a judge remembers between programs, by hash, in bounded memory.
#ifndef WF_JUDGE_MEMO_H
#define WF_JUDGE_MEMO_H

#include "source/source.h"
#include "verdict/verdict.h"

typedef struct wf_memo wf_memo;

wf_memo *wf_new_memo(void);
void wf_free_memo(wf_memo *memo);

// Only conclusive verdicts are kept, and none of their faults.
bool wf_recall_verdict(const wf_memo *memo, uint64_t key, wf_verdict *verdict);
void wf_remember_verdict(wf_memo *memo, uint64_t key,
                         const wf_verdict *verdict);

// A program is often judged again with other code or for another target. The
// racing reads are not kept.
bool wf_recall_outcomes(const wf_memo *memo, uint64_t key, int slots,
                        wf_arena *arena, wf_allowed *allowed);
void wf_remember_outcomes(wf_memo *memo, uint64_t key, int slots,
                          const wf_allowed *allowed);

#endif
