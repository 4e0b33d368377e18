// The litmus test of a question. P0 has the pair, and the other threads are the
// partners that would notice if it were out of order.
#ifndef WF_VALIDATE_WITNESS_TEST_H
#define WF_VALIDATE_WITNESS_TEST_H

#include "base/text.h"
#include "verdict/question.h"

// P0's first statement is the first end, and its last the second, if there is
// one. The test `as_compiled` is the one to lower: it has a load where the
// compiler made one of an update.
const char *wf_write_witness_test(wf_arena *arena,
                                  const wf_pair_question *question,
                                  bool as_compiled);

#endif
