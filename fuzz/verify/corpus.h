// The tests of corpus/litmus and corpus/regressions, as they were at build
// time.
#ifndef WF_VERIFY_CORPUS_H
#define WF_VERIFY_CORPUS_H

#include "base/arena.h"

typedef struct wf_corpus_test {
  const char *path, *text;
} wf_corpus_test;

extern const wf_corpus_test wf_corpus_tests[];
extern const int wf_corpus_test_count;

#endif
